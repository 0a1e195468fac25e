//! The shape of the source: which module may import which.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::{repository, tree};

const TOP: [&str; 14] = [
    "base", "number", "data", "lang", "logic", "kernel", "prove", "figure", "kit", "games",
    "essay", "book", "output", "app",
];

/// Folders whose `mod.rs` declares their modules in order, as `lib.rs` does.
const ORDERED: [&str; 6] = ["lang", "kernel", "figure", "games", "book", "output"];

type Path = Vec<String>;

/// Each module's code, without comments and tests.
fn modules() -> BTreeMap<Path, String> {
    let files = tree(&repository().join("src")).into_iter().filter_map(|(file, bytes)| {
        let name = file.strip_suffix(".rs").filter(|name| !name.contains("test"))?;
        let path = name.split('/').filter(|part| !["mod", "lib"].contains(part));
        let text = String::from_utf8(bytes.to_vec()).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        Some((path.map(String::from).collect(), lines.collect::<Vec<_>>().join("\n")))
    });
    files.collect()
}

fn declared(code: &str) -> Vec<&str> {
    code.lines().filter_map(|line| line.split_once("mod ")?.1.strip_suffix(';')).collect()
}

/// Reads a path such as `a::{b, c::d}` from the start of `text`, and gives the rest of the text.
fn expand<'a>(text: &'a str, mut path: Path, found: &mut Vec<Path>) -> &'a str {
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.trim_start().starts_with('}') {
            rest = expand(rest.trim_start(), path.clone(), found);
            rest = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return &rest.trim_start()[1..];
    }
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    match &text[..text.len() - rest.len()] {
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" | "" => {}
        name => path.push(name.into()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => expand(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// All that the module at `own` names by way of `crate` or `super`.
fn imports(own: &Path, mut code: &str) -> Vec<Path> {
    let mut found = Vec::new();
    while let Some(at) = ["crate::", "super::"].iter().filter_map(|root| code.find(root)).min() {
        code = expand(&code[at..], own.clone(), &mut found);
    }
    found
}

/// The imports that go against the order in which `folder` declares its modules.
fn back_edges(modules: &BTreeMap<Path, String>, folder: &[String]) -> BTreeSet<String> {
    let order = declared(&modules[folder]);
    let mut exported = Vec::new();
    for export in modules[folder].split("pub use ").skip(1) {
        expand(export, Path::new(), &mut exported);
    }
    let rank = |path: &Path| {
        let name = path.strip_prefix(folder)?.first()?;
        let export = exported.iter().find(|export| export.last() == Some(name));
        let module = export.map_or(name, |export| &export[0]);
        order.iter().position(|each| each == module)
    };
    let mut edges = BTreeSet::new();
    for (own, code) in modules.iter().filter(|(own, _)| rank(own).is_some()) {
        for used in imports(own, code).iter().filter(|used| rank(used) > rank(own)) {
            edges.insert(format!("{} imports {}", own.join("::"), used.join("::")));
        }
    }
    edges
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let modules = modules();
    assert_eq!(declared(&modules[&Path::new()])[..TOP.len()], TOP);
    let mut edges = back_edges(&modules, &[]);
    edges.extend(ORDERED.iter().flat_map(|folder| back_edges(&modules, &[folder.to_string()])));
    assert!(edges.is_empty(), "{edges:#?}");
}

#[test]
fn a_back_edge_is_found_however_it_is_written() {
    for import in [
        "use crate::top::late::Thing;",
        "use crate::{other::{a, b}, top::{self, late as l}};",
        "use super::super::late::*;",
        "use crate::top::Thing;",
        "fn f() { crate::top::late::g() }",
    ] {
        let folder = "mod early;\nmod late;\npub use late::{Other, Thing};";
        let modules =
            [("top", folder), ("top/early/inner", import), ("top/late", "use super::early::X;")];
        let modules =
            modules.map(|(path, code)| (path.split('/').map(String::from).collect(), code.into()));
        assert_eq!(back_edges(&modules.into(), &["top".into()]).len(), 1, "{import}");
    }
}

#[test]
fn there_are_at_most_three_thread_locals() {
    let mut names = Vec::new();
    for code in modules().values() {
        for block in code.split("thread_local!").skip(1) {
            let lines = block.lines().take_while(|line| *line != "}");
            let statics = lines.filter(|line| line.split(' ').any(|word| word == "static"));
            names.extend(statics.map(|line| line.trim().to_owned()));
        }
    }
    assert!((1..=3).contains(&names.len()), "{names:#?}");
}
