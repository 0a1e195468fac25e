use super::*;

#[test]
fn only_what_an_edit_touches_is_new() {
    let mut book = Fixture::new(&[("content/a.md", "One.\n\nTwo."), ("content/b.md", "$x$")]);
    let mut memo = Memo::default();
    let before = book.render_with(&mut memo);
    let draft = memo.html.pages["content/b.md"].draft.clone();
    book.write("content/a.md", "One.\n\nThree.");
    let after = book.render_with(&mut memo);
    let changed =
        after.files.iter().filter(|(path, bytes)| !Arc::ptr_eq(bytes, &before.files[*path]));
    assert!(changed.map(|(path, _)| path).eq(["a/index.html", "search.json"]));
    assert!(Arc::ptr_eq(&draft, &memo.html.pages["content/b.md"].draft));
}

fn random_page(random: &mut fastrand::Rng, own: usize) -> String {
    let place = ["", "menu: true", "tags: [t]", "slug: s", "permalink: /a/b.html", "aliases: o"];
    let (title, order, place) = (random.u8(..2), random.u8(..3), random.choice(place).unwrap());
    let mut text = format!("---\ntitle: T{title}\norder: {order}\n{place}\n---\n");
    for _ in 0..random.usize(..5) {
        let other = random.usize(..4);
        text += &match random.u8(..8) {
            0 => {
                statement(&format!(".lemma #s{own} uses=s{other}"), ["tested", "proved"][other % 2])
            }
            1 => statement(".remark", ""),
            2 => format!("$$\\m \\label{{e{own}}}$$\n\n"),
            3 => format!("@s{other} and $x \\eqref{{e{other}}}$ [1]{{= 1}}\n\n"),
            4 => format!("[link]({other}.md#part) ![x](x.png)\n\n"),
            5 => "## Part\n\n".into(),
            6 => "[@key]\n\n".into(),
            _ => "$$y \\tag{Q}$$\n\n```quod\npicture\n```\n\n".into(),
        };
    }
    text
}

#[test]
fn warm_equals_cold_after_any_edit() {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut book, mut memo) = (Fixture::new(&[]), Memo::default());
    for step in 0..150 {
        let page = random.usize(..4);
        match random.u8(..16) {
            0 => book.pages.retain(|old| old.source.path != format!("content/{page}.md")),
            1 => book.write("refs.bib", &format!("@book{{key, title={{B}}, year={page}}}")),
            2 => book.settings.title = format!("Book {page}"),
            3 => {
                let macros = format!("\\def\\m{{{page}}}");
                book.macros =
                    Some(crate::base::source::Excerpt::new(book.settings.config.file, 0, macros));
            }
            4 => {
                let heads =
                    ["", "{% for e in essays %}{{ e.title }}{% endfor %}", "{{ nosuch }}", "{% if"];
                book.write("templates/head.html", heads[page]);
            }
            5 => book.files = BTreeSet::from_iter((page > 1).then(|| "content/x.png".into())),
            6 => book.write("templates/head.html", ""),
            _ => book.write(&format!("content/{page}.md"), &random_page(&mut random, page)),
        }
        let (warm, cold) = (book.render_with(&mut memo), book.render_with(&mut Memo::default()));
        assert_eq!(book.tell(&warm), book.tell(&cold), "step {step}");
        assert!(warm.files == cold.files && warm.used_files == cold.used_files, "step {step}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_run_or_the_threads() {
    let text = r"$$\begin{array}{c|c} \sqrt{x} & \cancel{y} \\ \overrightarrow{ab} & \color{red}\boxed{z}
        \end{array} \left(\rule{1em}{2em}\right) \vec{v} \xrightarrow{f} \widehat{abc} \tag{1}$$";
    let book = Fixture::new(&[("content/a.md", text), ("content/b.md", text)]);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| book.site())
    };
    let first = on(1);
    assert!([1, 2, 3, 4].into_iter().all(|threads| on(threads).files == first.files));
}
