use std::collections::BTreeMap;

use tera::{Context, Tera};

use super::meter::{Cause, Metered};
use crate::base::limits::Limits;
use crate::base::source::Sources;

fn context() -> Context {
    let data = serde_json::json!({"s": "<a> b", "xs": [3, 1, 2], "m": {"for": 1, "if": [2]}});
    Context::from_serialize(&data).unwrap()
}

/// Renders the first of the files. An error is the text that it points at, and its message.
fn render(files: &[(&str, &str)]) -> Result<String, (String, String)> {
    let limits = Limits { steps: 20_000_000, memory: 20, file_size: 1, ..Limits::default() };
    let sources = Sources::default();
    let own: Vec<_> = files.iter().map(|(name, text)| sources.add(*name, *text)).collect();
    let metered = Metered::new(&BTreeMap::from_iter(files.iter().copied()), &own).unwrap();
    let stop = match metered.render(files[0].0, &context(), &limits) {
        Ok(html) => return Ok(String::from_utf8(html).unwrap()),
        Err(stop) => stop,
    };
    let span = stop.last_tag.unwrap();
    let message = match stop.cause {
        Cause::Limit(limit) => limit.message,
        Cause::Error(error) => error.to_string(),
    };
    Err((sources.get(span.file).text[span.range()].into(), message))
}

#[track_caller]
fn assert_stopped(limit: &str, files: &[(&str, &str)]) {
    let (_, message) = render(files).expect_err(files[0].1);
    assert!(message.contains(&format!("past the `{limit}` limit")), "{}: {message}", files[0].1);
}

#[test]
fn the_meter_changes_no_output() {
    let pieces = [
        " text { ",
        "\n ",
        "{{ s }}",
        "{{- s | safe -}}",
        "{# {{ s }} -#}",
        "{%- raw -%} {{ s | x }} {% for %} {%- endraw %}",
        "{{ '}} %} \\' |' ~ `[` ~ \"é\" }}",
        "{% if not s %} a {%- elif xs | length > 5 -%} b {% elif m?.if -%} c {%- else %} d {% endif %}",
        "{% for x in xs | sort %} {{ loop.index }}{% if x == 2 %}{% break %}{% endif %}{% else %}-{% endfor %}",
        "{% for k, v in m %}{{ k }}{% continue %}{% endfor %}",
        "{{ [x * m.for if x > 1 else 0 for x in xs if x == 1 or x == 3] }}",
        "{{ [[y for y in range(end=x)] for x in range(end=3)] }}{{ [v for k, v in m] }}",
        "{{ [x for x in m.if] | join(sep=s) }}{{ [...xs, xs[0]][1:] }}{{ range(end=4)|last }}",
        "{% filter upper %} a {{ s }}{% endfilter %}",
        "{% set t | trim %} <i>{{ s }} {% endset %}{{ t | replace(from='i', to=s) }}",
        "{{ gone | default(value=1.5) }}{{ gone is defined }}{{ -1 | abs }}",
        "{{ <tag s n={xs | first} /> }}{% <tag s='x'> %} in {% </tag> %}",
        "{% include 'part.html' %}",
    ];
    let base = "{% block b %} base {% endblock %} {";
    let part = "{% component tag(s, n=1) %}{{ s }}{{ n }}{{ body | default(value='') }}{% endcomponent tag %} p";
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..100 {
        let mut page: String = (0..6).map(|_| random.choice(pieces).unwrap()).collect();
        if round % 2 == 0 {
            page = format!(
                "{{% extends 'base.html' %}}\n{{% block b -%}}{page}{{{{ super() }}}}{{% endblock b %}}\n"
            );
        }
        let files = [("a.html", &*page), ("base.html", base), ("part.html", part)];
        let mut plain = Tera::new();
        plain.add_raw_templates(files).unwrap();
        assert_eq!(render(&files), Ok(plain.render("a.html", &context()).unwrap()), "{page}");
    }
}

#[test]
fn every_way_to_repeat_runs_out_of_steps() {
    let with_list = |rest: &str| format!("{{% set r = range(end=9999) %}}{rest}");
    for rest in [
        "{% for a in r %}{% for b in r %}{% for c in r %}{% endfor %}{% endfor %}{% endfor %}",
        "{% for a in r %}{% for b in r %}{% continue %}{% endfor %}{% endfor %}",
        "{% for a in r %}{% if false %}{% elif -1 in r %}{% endif %}{% endfor %}",
        "{% for a in r %}{% if range(end=9999) %}{% endif %}{% endfor %}",
        "{{ [1 for a in r if [1 for b in r if false]] }}",
        "{{ [1. for a in r if r != r] }}",
        "{{ r | unique | length }}",
        "{% component c(n) %}{% if n %}{{ <c n={n-1} /> }}{{ <c n={n-1} /> }}{{ <c n={n-1} /> }}\
         {% endif %}{% endcomponent %}{{ <c n={18} /> }}",
    ] {
        assert_stopped("steps", &[("a.html", &with_list(rest))]);
    }
    let chain = |link: fn(usize) -> String, last: &str| {
        let texts = (1..40).map(link).chain([last.to_owned()]);
        let files: Vec<_> = texts.enumerate().map(|(at, text)| (at.to_string(), text)).collect();
        let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
        assert_stopped("steps", &files);
    };
    chain(|next| format!("{{% include '{next}' %}}").repeat(2), "");
    chain(
        |next| {
            format!(
                "{{% extends '{next}' %}}{{% block b %}}{{{{ super() ~ super() }}}}{{% endblock %}}"
            )
        },
        "{% block b %}{% endblock %}",
    );
}

#[test]
fn every_way_to_grow_is_stopped() {
    for (limit, step) in [
        ("memory", "{% set_global s = s ~ s %}"),
        ("memory", "{% set t %}{{ s }}{{ s }}{% endset %}{% set_global s = t %}"),
        ("memory", "{% set_global s = s | replace(from='', to=s) %}"),
        ("memory", "{% set_global s = s | split(pat='') | join(sep=s) %}"),
        ("memory", "{% set_global s = s | replace(from=' ', to='\\n.') | indent(width=999) %}"),
        ("memory", "{% set_global xs = [...xs, ...xs] %}"),
        ("memory", "{% set_global xs = [xs, xs] %}"),
        ("memory", "{% set_global xs = [xs for x in xs] %}"),
        ("memory", "{% set_global m = {'a': m, 'b': m} %}"),
        ("memory", "{% set_global a = __tera_context %}{% set_global b = __tera_context %}"),
        ("nesting", "{% set_global xs = [xs] %}"),
        ("file_size", &"long ".repeat(1000)),
    ] {
        let page = format!("{{% for i in range(end=300) %}}{step}{{% endfor %}}");
        assert_stopped(limit, &[("a.html", &page)]);
    }
    let escaped = format!("{{{{ {}'\"'{} }}}}", "{1: ".repeat(30), "} ~ '' ".repeat(30));
    assert_stopped("memory", &[("a.html", &escaped)]);
    assert_stopped("memory", &[("a.html", &"{% set s = s ~ s %}".repeat(50))]);
}

#[test]
fn a_stop_is_placed_at_the_tag_that_ran_last() {
    let page = "a{% for i in range(end=99) %}\n{% set_global s = s ~ s %}\n{% endfor %}";
    assert_eq!(render(&[("a.html", page)]).unwrap_err().0, "{% set_global s = s ~ s %}");
    let page = "{% component c() %}{{ <c/> }}{% endcomponent %}{{ <c /> }}";
    let (place, message) = render(&[("a.html", page)]).unwrap_err();
    assert!(place == "{{ <c/> }}" && message.contains("recursion"), "{place}: {message}");
}
