use crate::book::testing;
use crate::figure::{Body, Explore, Figure, Widget};

fn explored(code: &str) -> Explore {
    match testing::outcome(code, |value| Figure::of(&value)).unwrap().unwrap().body {
        Body::Explore(explore) => explore,
        other => panic!("{other:?} cannot be explored"),
    }
}

/// The error's message and notes.
fn refusal(code: &str) -> String {
    let error = testing::outcome(code, |value| Figure::of(&value)).unwrap_err();
    format!("{} / {}", error.message, error.notes.join(" / "))
}

fn pictures(figure: &Figure) -> Vec<&str> {
    match &figure.body {
        Body::Picture(picture) => vec![&picture.svg],
        Body::Panels { panels, .. } => panels.iter().flat_map(pictures).collect(),
        _ => Vec::new(),
    }
}

/// Each picture's size and margins, and the ticks of a plot.
fn measures(figure: &Figure) -> Vec<String> {
    let measure = |svg: &str| {
        let size = svg[svg.find(" width=").unwrap()..].split('>').next().unwrap();
        let ticks =
            svg.split(r#"<g class="ticks""#).skip(1).map(|g| g.split("</g>").next().unwrap());
        format!("{size} {}", ticks.collect::<String>())
    };
    pictures(figure).into_iter().map(measure).collect()
}

#[test]
fn every_setting_has_its_frame_with_the_last_keyword_fastest() {
    let explore = explored(
        "explore(lambda n, s: table([[s * n]], caption=s * n), n=[1, 2], s=['a', 'b', 'c'], start={'n': 2, 's': 'b'})",
    );
    let captions = explore.frames.iter().map(|frame| frame.caption.as_deref().unwrap());
    assert_eq!(Vec::from_iter(captions), ["a", "b", "c", "aa", "bb", "cc"]);
    assert_eq!(explore.opening().caption.as_deref(), Some("bb"));
    assert_eq!(explore.opening_setting(), "$n$ = 2, $s$ = b");
}

#[test]
fn values_choose_their_control() {
    let slider = Widget::Slider { has_play: true };
    for (arguments, widget, choices, start) in [
        ("v=range(3, 6)", slider, "3 4 5", 0),
        ("v=(k / 10 for k in range(1, 4)), start=0.3", slider, "0.1 0.2 0.3", 2),
        ("v=[1/3, 1/2], play=False", Widget::Slider { has_play: false }, "1/3 1/2", 0),
        ("v=[6, 7, 8]", slider, "6 7 8", 1),
        ("v=[False, True]", Widget::Menu, "False True", 0),
        ("v=[(1, 2), sqrt]", Widget::Menu, "(1, 2) sqrt", 0),
        ("v={'Few': 1, 'Many': 9}, start='Many'", Widget::Menu, "Few Many", 1),
    ] {
        let control = &explored(&format!("explore(lambda v=7: grid(1), {arguments})")).controls[0];
        assert_eq!(
            (control.widget, &*control.choices.join(" "), control.start),
            (widget, choices, start)
        );
    }
    assert_eq!(explored("explore(lambda start: grid(start), start=[1, 2])").frames.len(), 2);
}

#[test]
fn frames_keep_one_size_and_one_pair_of_axes() {
    for frame in [
        "line(range(n + 1), lambda x: x ** n, label='a long name ' * n)",
        "scatter([(1, 10 ** n)], ylog=True)",
        "bars({name: n for name in 'abcdefg'[n - 1:n + 1]})",
        "line([0, n], equal=True)",
        "heatmap(lambda x, y: x * y, n + 1)",
        "grid(n, axes=True)",
        "circle((n, 0), n) + text((0, 0), 'word ' * n)",
        "panels(piles([n]), panels(bars([n]), grid(n)))",
    ] {
        let frames = explored(&format!("explore(lambda n: {frame}, n=range(1, 6))")).frames;
        assert_ne!(pictures(&frames[0]), pictures(&frames[4]), "{frame}");
        frames.iter().for_each(|each| assert_eq!(measures(each), measures(&frames[0]), "{frame}"));
    }
}

#[test]
fn frames_keep_what_their_author_fixed_and_may_differ_in_kind() {
    let frames = explored("explore(lambda n: line([0, n], ylim=(0, n)), n=[1, 50])").frames;
    assert_ne!(measures(&frames[0]), measures(&frames[1]));
    let kinds = "[line([0, 1]), line([1, 9], ylog=True), bars({'a': 1}), grid(2), table([[1]])]";
    assert_eq!(explored(&format!("explore(lambda k: {kinds}[k], k=range(5))")).frames.len(), 5);
}

#[test]
fn a_figure_too_large_is_refused_before_the_work() {
    let never = "lambda **_: 1 // 0";
    assert!(
        refusal(&format!("explore({never}, a=range(3), b=range(667))")).contains("this has 2,001")
    );
    assert!(
        refusal(&format!("explore({never}, a=range(10 ** 30))")).contains("`a` alone has more")
    );
    assert_eq!(explored("explore(lambda a: table([[a]]), a=range(2000))").frames.len(), 2_000);
    let heavy =
        refusal("explore(lambda a: table([[1]] * 1000) if a == 0 else 1 // 0, a=range(2000))");
    assert!(heavy.contains("16 KB for each of these 2,000 settings"), "{heavy}");
}

#[test]
fn mistakes_are_named_with_their_setting() {
    for (arguments, wanted) in [
        ("lambda n, s: grid(6 // n), n=[1, 0], s=['x']", "was drawing n = 0, s = 'x'"),
        ("lambda n: line([n, 1], ylog=True), n=[1, 0]", "was drawing n = 0"),
        ("lambda n: n, n=[1]", "needs a table, a plot, a drawing or panels"),
        ("lambda n: explore(grid, width=[1]), n=[1]", "needs a table"),
        ("lambda n: grid(n), m=[1]", "`m`"),
        ("lambda n: grid(n), n=3", "a range, a list or a dict"),
        ("lambda n: grid(n), n=[]", "no values"),
        ("lambda n: grid(n), range(3)", "by name"),
        ("lambda: grid(1)", "something for the reader to change"),
        ("lambda n: grid(n), n=[1], start=2", "not a value of `n`"),
        ("lambda n: grid(n), n=[1], labels={'m': 'M'}", "no slider or menu"),
        ("lambda n: grid(1), n=['a'], play='n'", "only a slider can play"),
    ] {
        let found = refusal(&format!("explore({arguments})"));
        assert!(found.contains(wanted), "{arguments}: {found}");
    }
    assert!(refusal("panels(explore(grid, width=[1]))").contains("cannot be a panel"));
}

#[test]
fn a_frame_describes_its_own_data() {
    let explore = explored("explore(lambda n: line([0, n]), n=[3, 50])");
    assert!(pictures(explore.opening())[0].contains("Up: y, from 0 to 3."));
}
