use crate::book::testing;
use crate::figure::{Align, Body, Figure, Picture};

/// The figure that `code` ends in, or the error's message and the code that it points at.
fn run(code: &str) -> Result<Figure, (String, String)> {
    let figure = testing::outcome(code, |value| Figure::of(&value));
    figure.map(Option::unwrap).map_err(|error| (error.message, code[error.span.range()].to_owned()))
}

fn svg(code: &str) -> String {
    match run(code).unwrap().body {
        Body::Picture(picture) => picture.svg,
        other => panic!("{other:?} is no picture"),
    }
}

fn cells(code: &str) -> (String, Vec<Align>) {
    let Body::Table(table) = run(code).unwrap().body else { panic!("{code} is no table") };
    let rows = table.rows.iter().map(|row| row.iter().map(|cell| cell.text.clone()).collect());
    let rows: Vec<_> = [table.headings].into_iter().chain(rows).map(|row| row.join("|")).collect();
    (rows.join(" / "), table.aligns)
}

#[test]
fn tables_are_formatted_and_aligned_by_column() {
    use Align::{Centre, Left, Right};
    let examples = [
        (
            r#"table([("a", 1/3), ("b", None)], columns=["x", "y"])"#,
            "x|y / a|1/3 / b|",
            [Left, Right],
        ),
        (r#"table([("a", 12345)], formats=",", align="cl")"#, " / a|12,345", [Centre, Left]),
        (
            r#"table([(1, 1/8), (2, "-")], formats=[hex, ".1%"])"#,
            " / 0x1|12.5% / 0x2|-",
            [Right, Right],
        ),
        (
            r#"table([{"n": 1, "p": 1/2}], formats={"p": ".2f"}, align="left")"#,
            "n|p / 1|0.50",
            [Left, Left],
        ),
        (r#"table([{"a": 1, "b": 2, "c": 3}], ["c", "a"])"#, "c|a / 3|1", [Right, Right]),
        (r#"table({"k": 7})"#, " / k|7", [Left, Right]),
    ];
    for (code, text, aligns) in examples {
        assert_eq!(cells(code), (text.to_owned(), aligns.to_vec()), "{code}");
    }
}

#[test]
fn each_way_to_say_a_picture_draws_the_same() {
    let groups: [&[&str]; 7] = [
        &[
            "line([(0, 0), (1, 1), (2, 4)])",
            "line([0, 1, 2], [0, 1, 4])",
            "line(range(3), lambda n: n * n)",
            "line([0, 1, 4])",
            "line({0: 0, 1: 1, 2: 4})",
            "line((n, n * n) for n in range(3))",
            "plot([None, [line((n for n in range(3)), (n * n for n in range(3)))]])",
        ],
        &["line((0, 1), (2, 5))", "line([0, 2], [1, 5])"],
        &[
            "plot(bars([1, 2], color='red'), guide(y=1), xlabel='n')",
            "bars([1, 2], colour='red', xlabel='n') + guide(y=1)",
        ],
        &["heatmap(lambda x, y: x + 2 * y, 2)", "heatmap([[0, 1], [2, 3]], up=True)"],
        &[
            "grid(2, colours={(0, 1): 'blue'}, pieces={(1, 0): 'disc'})",
            "grid(2, 2, colours=lambda x, y: x < y, pieces=[(1, 0)])",
            "grid(['#.', '.o'], colours={'#': 'blue'}, pieces={'o': 'first'}, labels=False)",
            "grid('''\n  ..\n  .o\n''', colours=[(0, 1)], pieces=lambda entry: entry == 'o')",
            "sum([grid(2, colours=[(0, 1)]), piece((1, 0))])",
        ],
        &[
            "graph([(2, 1), (2, 0), (1, 0), (1, 0)])",
            "graph({2: [1, 0], 1: [0]})",
            "graph(lambda n: reversed(range(n)), start=2)",
        ],
        &[
            "polygon((0, 0), (1, 0), (0, 1))",
            "drawing(polygon([(0, 0), (1, 0), (0, 1)]).shift(5, 5))",
        ],
    ];
    for group in groups {
        group[1..].iter().for_each(|code| assert_eq!(svg(code), svg(group[0]), "{code}"));
    }
}

#[test]
fn captions_and_alt_text_survive_composing() {
    let figure =
        run("grid(2, caption='Board', alt='My board', wide=True) + piece((0, 0))").unwrap();
    assert_eq!((figure.caption.as_deref(), figure.wide), (Some("Board"), true));
    assert!(
        svg("piece((0, 0)) + grid(2, alt='My board') + piece((1, 1))")
            .contains(r#"aria-label="My board""#)
    );

    let Body::Panels { panels, .. } =
        run("panels({1/2: piles([1])}, table([[1]], caption='T'))").unwrap().body
    else {
        panic!("no panels")
    };
    let captions: Vec<_> = panels.iter().map(|panel| panel.caption.as_deref()).collect();
    assert_eq!(captions, [Some("1/2"), Some("T")]);
}

#[test]
fn piles_with_room_to_spare_keep_one_size() {
    let size =
        |code| svg(code).split("viewBox").nth(1).unwrap().split('>').next().unwrap().to_owned();
    assert_eq!(size("piles([5, 1], height=5)"), size("piles([0, 2], height=5)"));
    assert_ne!(size("piles([5, 1])"), size("piles([0, 2])"));
    assert_eq!(size("piles([2], width=3)"), size("piles([2, 1, 1], width=3)"));
    assert_eq!(size("piles([2, 1, 1], width=2)"), size("piles([2, 1, 1])"));
    assert_ne!(size("piles([2])"), size("piles([2, 1, 1])"));
    assert!(run("piles([1], width=501)").unwrap_err().0.contains("at most 500 piles"));
}

#[test]
fn panels_keep_their_columns_when_captioned_again() {
    let columns = |code| match run(code).unwrap().body {
        Body::Panels { columns, .. } => columns,
        _ => panic!("no panels"),
    };
    assert_eq!(columns("panels(grid(1))"), None);
    assert_eq!(columns("panels(panels(grid(1), columns=2), caption='A')"), Some(2));
    assert_eq!(columns("panels(panels(grid(1), columns=2), columns=200)"), Some(200));
    for code in ["panels(grid(1), columns=0)", "panels(grid(1), columns=201)"] {
        assert!(run(code).unwrap_err().0.contains("from 1 to 200"));
    }
}

#[test]
fn a_gap_breaks_a_line() {
    let strokes = |code| svg(code).split("curve").nth(1).unwrap().matches("<polyline").count();
    assert_eq!(strokes("line([None, 1, 2, None, None, 3, None])"), 2);
    assert_eq!(strokes("line([1, 2, 3])"), 1);
}

#[test]
fn mistakes_are_named_and_placed() {
    let mistakes = [
        "table([])",
        "table([1, 2])",
        "table([(1, 2), (3,)])",
        "table([(1, 2)], columns=['a'])",
        "table([{'a': 1}, {'b': 1}])",
        "table([(1, 2)], formats=[','])",
        "table([(1,)], columns=['Wins'], align={'wins': 'left'})",
        "table([[n] for n in range(10 ** 5 + 1)])",
        "line([])",
        "line([1, 2, 3], [1, 2])",
        "line(range(3), (n for n in range(2)))",
        "line([(1, 2), 3])",
        "line([1, 'two'])",
        "line([10 ** 400])",
        "line(sqrt)",
        "scatter([(1, 2, 3)])",
        "bars([('a', 1), (2, 1)])",
        "bars([1], colour='teal')",
        "bars([1], xlable='n')",
        "plot()",
        "plot([1, 2], [3, 4])",
        "plot(line([0, 1]), ylog=True)",
        "plot(line([0, 1]), xlim=(3, 2))",
        "plot(bars({'a': 1}), line([1, 2]))",
        "guide(3)",
        "guide(x=1, y=2)",
        "shade(x=3)",
        "heatmap([])",
        "heatmap([[1, 2], [3]])",
        "heatmap(gcd)",
        "heatmap(gcd, 10 ** 4, 10 ** 4)",
        "grid(0)",
        "grid(10 ** 9)",
        "grid(['ab', 'c'])",
        "grid(3, pieces={(3, 0): 'disc'})",
        "grid(3, pieces={(0, 0): 'king'})",
        "piles([1, -1])",
        "piles([1, 2], colours=['red'])",
        "graph([])",
        "graph(lambda n: [n + 1], start=0)",
        "graph([(1, 2)], path=[2, 1])",
        "graph([(1, 2)], layout={1: (0, 0)})",
        "circle((0, 0), -1)",
        "polygon((0, 0), (1, 1))",
        "text('hello', (0, 0))",
        "drawing(grid(2), bars([1]))",
        "panels()",
        "panels(3)",
    ];
    let report = mistakes.map(|code| {
        let (message, place) = run(&format!("x = 1\n{code}")).unwrap_err();
        assert!(!place.is_empty() && code.contains(&place), "{code} is placed at {place:?}");
        format!("{code}\n    {message}")
    });
    insta::assert_snapshot!(report.join("\n"));
}

#[test]
fn every_kind_of_text_in_a_picture_keeps_its_maths_whole() {
    let label = r#"r'a "<" $\alpha < x^2$'"#;
    for code in [
        "text((0, 0), L)",
        "grid(1, labels={(0, 0): L})",
        "piles([1], labels=[L])",
        "graph([(L, 2)])",
        "graph([(1, 2, L)])",
        "line([1, 2], label=L)",
        "line([1, 2], xlabel=L)",
        "line([1, 2], ylabel='so many words that this must be wrapped ' + L)",
        "line([1, 2], yticks={1: L})",
        "bars({L: 1})",
        "line([1, 2]) + guide(y=1, label=L)",
    ] {
        let picture = Picture { svg: svg(&format!("L = {label}\n{code}")) };
        let texts = Vec::from_iter(picture.maths());
        assert!(texts.len() == 1 && texts[0].source.ends_with(r"$\alpha < x^2$"), "{code}");
        assert!(picture.svg[texts[0].range.clone()].ends_with("α &lt; x²</text>"), "{code}");
        assert_eq!(picture.svg.matches('$').count(), 2, "{code}");
    }
}

#[test]
fn a_small_heat_map_prints_its_values() {
    for (code, printed) in [
        ("heatmap([[1/2, 7/12], [1/3, 7/8]])", ">7/12<"),
        ("heatmap(lambda x, y: (x + y + 1) / 12, 8, 8)", ">11/12<"),
        ("heatmap([[0.1, 0.25], [0.5, 2]])", ">0.25<"),
        ("heatmap([[1/3, 100/701], [sqrt(2), 2]])", ">0.14<"),
    ] {
        assert!(svg(code).contains(printed), "{code}");
    }
}
