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
