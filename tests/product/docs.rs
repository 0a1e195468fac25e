//! Runs the manual's examples. A page's `quod` fences run in order and share their names, and in
//! them `EXPR  # gives TEXT` must print TEXT. A `markdown` fence of four marks is a whole essay.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Book, repository, tree};

/// Each fenced block's language and text. The language of a long fence starts with `+`.
fn fences(page: &str) -> Vec<(String, String)> {
    let (mut fences, mut is_inside) = (Vec::<(String, String)>::new(), false);
    for (event, place) in Parser::new(page).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let mark = if page[place].starts_with("````") { "+" } else { "" };
                fences.push((format!("{mark}{info}"), String::new()));
                is_inside = true;
            }
            Event::Text(text) if is_inside => fences.last_mut().unwrap().1 += &text,
            _ => is_inside = false,
        }
    }
    fences
}

fn with_assertions(code: &str) -> String {
    let line = |line: &str| match line.split_once("  # gives ") {
        Some((expr, text)) => {
            let text = serde_json::to_string(text.trim_end()).unwrap();
            format!("printed = str(({expr}))\nassert printed == {text}, printed\n")
        }
        None => format!("{line}\n"),
    };
    code.lines().map(line).collect()
}

fn pages() -> Vec<(String, String)> {
    let mut pages = tree(&repository().join("docs"));
    pages.retain(|name, _| name.ends_with(".md") && !name.contains('/'));
    pages.insert("../README.md".into(), std::fs::read(repository().join("README.md")).unwrap());
    pages.into_iter().map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

#[test]
fn every_example_runs() {
    let (mut faults, mut examples) = (String::new(), 0);
    for (name, page) in pages() {
        let (book, mut blocks, mut essays) = (Book::of(""), String::new(), Vec::new());
        for (language, text) in fences(&page) {
            match language.split_once(" file=") {
                Some((_, file)) => _ = book.write(&format!("content/{file}"), text),
                None if language == "quod" => {
                    blocks += &format!("~~~~quod\n{}~~~~\n\n", with_assertions(&text))
                }
                None if language == "+markdown" => essays.push(text),
                None => {}
            }
        }
        for essay in essays.into_iter().chain([blocks]).filter(|essay| !essay.is_empty()) {
            examples += 1;
            let run = book.write("content/a.md", essay).run(&["check"]);
            if run.status != 0 {
                faults += &format!("in {name}:\n{}", run.err);
            }
        }
    }
    assert!(faults.is_empty() && examples > 20, "{faults}");
}

#[test]
fn every_built_in_has_an_example() {
    let fenced = pages().into_iter().flat_map(|(_, page)| fences(&page));
    let code: String = fenced
        .filter(|(language, _)| language == "quod" || language == "+markdown")
        .map(|(_, text)| text)
        .collect();
    let words: Vec<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let mut sources = tree(&repository().join("src"));
    sources.retain(|name, _| name.ends_with(".rs"));
    let sources = String::from_utf8(sources.into_values().flatten().collect()).unwrap();
    let tables = sources.split("\nbuiltins! {").skip(1).filter_map(|rest| rest.split("\n}").next());
    let names: Vec<_> = tables
        .filter(|table| table.contains(" static BUILTINS;"))
        .flat_map(|table| table.split("\n    fn ").skip(1))
        .filter_map(|rest| rest.trim_start_matches("r#").split('(').next())
        .filter(|name| !name.starts_with('_'))
        .collect();
    let missing: Vec<_> = names.iter().filter(|name| !words.contains(name)).collect();
    assert!(missing.is_empty() && names.len() > 100, "{missing:?}");
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for (name, page) in pages() {
        for event in Parser::new_ext(&page, pulldown_cmark::Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let target = repository()
                .join("docs")
                .join(&name)
                .with_file_name(dest_url.split('#').next().unwrap());
            assert!(dest_url.contains("://") || target.exists(), "{name} links to {dest_url}");
        }
    }
}
