use crate::support::Book;

fn error_of(template: &str) -> serde_json::Value {
    let book = Book::of("Words.");
    book.write("book.toml", "[limits]\nsteps = 20_000_000\nmemory = 20\n");
    book.write("templates/head.html", template).report(&[])["diagnostics"][0].clone()
}

#[test]
fn a_template_past_a_limit_is_an_error_at_its_tag() {
    let each = "{% for i in range(end=9999) %}";
    for (template, limit) in [
        (format!("\n{}{}", each.repeat(3), "{% endfor %}".repeat(3)), "`steps`"),
        (format!("{each}\n{{% set_global root = root ~ root ~ 1 %}}{{% endfor %}}"), "`memory`"),
    ] {
        let error = error_of(&template);
        assert!(error["file"] == "templates/head.html" && error["line"] == 2, "{error}");
        assert!(error["message"].as_str().unwrap().contains(limit), "{error}");
        assert_eq!(error, error_of(&template));
    }
}

#[test]
fn the_meter_does_not_move_an_error() {
    let error = error_of("{{ [n | abs for n in range(end=2)] | length }}{{ site.titel }}");
    assert!(error["line"] == 1 && error["column"] == 55, "{error}");
}

#[test]
fn a_map_is_listed_in_the_same_order_on_every_build() {
    let book = Book::of("Words.");
    book.write("book.toml", "extra = { a = 1, b = 2, c = 3, d = 4, e = 5, f = 6 }");
    book.write("templates/page.html", "{% for k, v in site.extra %}{{ k }}{{ v }}{% endfor %}");
    assert_eq!(book.site()["a/index.html"], b"a1b2c3d4e5f6");
}

const EXPLORABLE: &str = "```quod\nexplore(lambda n: text((0, 0), f'<b>$x^{n}$'), n=[1, 2])\n```\n";

#[test]
fn an_explorable_figure_brings_its_script_and_frames_to_any_theme() {
    let book = Book::of(EXPLORABLE.repeat(2));
    let bare = ["kind", "head", "main"].map(|name| format!("{{% block {name} %}}{{% endblock %}}"));
    let site = book.write("templates/base.html", bare.concat()).site();
    let page = book.read("public/a/index.html");
    assert_eq!(page.matches("src=\"../explore.js\"").count(), 1);
    assert!(page.contains("x^1") && !page.contains("x^2") && !page.contains("<b>"));

    let frames = Vec::from_iter(site.iter().filter(|(path, _)| path.starts_with("explore/")));
    let [(path, packed)] = frames[..] else { panic!("{} files of frames", frames.len()) };
    assert!(page.contains(&format!("data-frames=\"../{path}\"")));
    let frames = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    assert!(frames.contains("x^2</annotation>") && !frames.contains("<b>"));
}

#[test]
fn a_card_typesets_the_maths_in_its_words_and_its_picture() {
    let words = format!("So *$\\sum_k k^3$* is a square. {}$y^2$", "And more. ".repeat(30));
    let book = Book::of(format!("{words}\n\n{EXPLORABLE}"));
    book.site();
    let front = book.read("public/index.html");
    assert!(front.contains("\\sum_k k^3</annotation>") && front.contains("x^1</annotation>"));
    assert!(front.contains("…</p>") && !front.contains("y^2"));
    assert!(!book.read("public/a/index.html").contains("class=\"lede\""));
}
