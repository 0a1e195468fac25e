//! Small books, from Markdown to files. No code is run: each directive's text names its outcome.

mod blog;
mod citations;
mod evidence;
mod formulas;
mod links;
mod memo;
mod pages;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Book, Rendered, Settings, render};
use crate::base::asset::Asset;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, SourceFile, Sources, Span};
use crate::book::labels::Labels;
use crate::book::{Binder, CheckedPage, Claim, Manuscript, Outcome, Verdict};
use crate::essay::{self, DirectiveKind};
use crate::figure::{Align, Body, Figure, Picture, Play, Room, Table};
use crate::lang::machine::Certificate;
use crate::lang::value::Shown;

const HOSTILE: &str = "<b>*a* $x$ \\ & \"q\"</b>";
const HOSTILE_ESCAPED: &str = "&lt;b&gt;*a* $x$ \\ &amp; &quot;q&quot;&lt;/b&gt;";

fn shown(name: &str) -> Shown {
    let (text, tex, typeset, compound) = match name {
        "-1/2" => (name, "-\\frac{1}{2}", false, true),
        "surd" => ("1 + √5", "1+\\sqrt{5}", true, true),
        "hostile" => (HOSTILE, "\\text{<b>}", false, false),
        _ => (name, name, false, false),
    };
    Shown { text: text.into(), tex: tex.into(), typeset, compound }
}

fn asset(path: &str) -> Asset {
    Asset { path: path.into(), bytes: Arc::new(b"data".to_vec()) }
}

fn claim(name: &str) -> Outcome {
    let mut claim = Claim {
        verdict: Verdict::Verified,
        ok: true,
        formal: None,
        reading: None,
        cases: None,
        counterexample: Vec::new(),
        witness: Vec::new(),
        value: None,
        roundings: Vec::new(),
        ranges: Vec::new(),
        solved: Vec::new(),
        certified: name != "skipped",
        seeds: Vec::new(),
        definitions: Default::default(),
        certificates: Vec::new(),
    };
    match name {
        "" => claim.verdict = Verdict::Unchecked,
        "verified" => claim.definitions.nearest.push("def f(n):\n    return n < 'body'".into()),
        "skipped" => claim.solved.push("a table".into()),
        "proved" => {
            (claim.verdict, claim.solved) = (Verdict::Proved, vec!["a proof".into()]);
            let file = asset("proofs/1.proof");
            claim.certificates.push(Certificate { file, statement: "a < b".into(), holds: true });
        }
        "tested" => {
            (claim.verdict, claim.cases) = (Verdict::Tested, Some(1_000));
            claim.ranges.push("n from 1 to 1,000".into());
        }
        "failed" => (claim.verdict, claim.ok) = (Verdict::Refuted, false),
        "refuted" => {
            claim.verdict = Verdict::Refuted;
            claim.counterexample.push(("n".into(), "144".into()));
        }
        _ => claim.value = Some(shown(name)),
    }
    Outcome::Claim(Box::new(claim))
}

fn block(name: &str) -> Outcome {
    let picture = Picture { svg: "<svg class=\"picture\"></svg>".into() };
    let body = match name {
        "picture" => Body::Picture(picture),
        "panels" => {
            let body = Body::Picture(Picture { svg: "<svg class=\"panel\"></svg>".into() });
            Body::Panels {
                panels: vec![Figure { caption: None, wide: false, body }],
                columns: Some(2),
            }
        }
        "table" => Body::Table(Table {
            headings: vec![HOSTILE.into(), "n".into()],
            aligns: vec![Align::Left, Align::Right],
            rows: vec![vec![shown("hostile"), shown("84")]],
        }),
        "play" => {
            let (settings, assets) = ("{\"a\":\"<\"}".into(), vec![asset("games/1.bin")]);
            let room = Room { kind: "queen", board: (4, 3), extra: (2, 1) };
            Body::Play(Play {
                script: "queen",
                settings,
                opening: picture,
                maths: Vec::new(),
                room,
                assets,
            })
        }
        _ => return Outcome::Nothing,
    };
    let caption = (name == "table").then(|| HOSTILE.to_owned());
    Outcome::Figure(Arc::new(Figure { caption, wide: false, body }))
}

#[derive(Default)]
struct Memo {
    binder: Binder,
    html: super::Memo,
}

struct Fixture {
    macros: Option<Excerpt>,
    settings: Settings,
    sources: Sources,
    pages: Vec<CheckedPage>,
    templates: Vec<Arc<SourceFile>>,
    bibliographies: Vec<Arc<SourceFile>>,
    files: BTreeSet<String>,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let sources = Sources::default();
        let settings = Settings {
            title: "Book".into(),
            description: None,
            authors: Vec::new(),
            language: "en".into(),
            base_url: None,
            permalink: None,
            certified: true,
            limits: Limits::default(),
            extra: serde_json::Map::new(),
            config: sources.add("book.toml", "").span(0..0),
            lone_file: false,
        };
        let (pages, templates, bibliographies, others) = Default::default();
        let mut book = Self {
            macros: None,
            settings,
            sources,
            pages,
            templates,
            bibliographies,
            files: others,
        };
        files.iter().for_each(|(path, text)| book.write(path, text));
        book
    }

    fn write(&mut self, path: &str, text: &str) {
        let source = self.sources.add(path, text);
        if path.starts_with("templates/") {
            self.templates.retain(|old| old.path != path);
            self.templates.push(source);
        } else if path.ends_with(".bib") {
            self.bibliographies.retain(|old| old.path != path);
            self.bibliographies.push(source);
        } else if path.to_lowercase().ends_with(".md") {
            let (document, faults) = essay::parse(&source, &self.settings.limits);
            assert_eq!(faults, [], "{text}");
            let outcomes = document.directives.iter().map(|directive| match &directive.kind {
                DirectiveKind::Block { code, .. } => block(code.text.trim()),
                DirectiveKind::Fill { code, .. } => Outcome::Value(shown(code.text.trim())),
                DirectiveKind::Checked { code, .. } => claim(code.text.trim()),
                DirectiveKind::Statement(statement) => {
                    claim(statement.check.as_ref().map_or("", |check| check.text.trim()))
                }
            });
            let outcomes = Arc::new(outcomes.collect());
            self.pages.retain(|old| old.source.path != path);
            self.pages.push(CheckedPage { source, document: Arc::new(document), outcomes });
            self.pages.sort_by(|a, b| a.source.path.cmp(&b.source.path));
        } else {
            self.files.insert(path.into());
        }
    }

    fn render_with(&self, memo: &mut Memo) -> Rendered {
        let Self { macros, settings, sources, pages, templates, bibliographies, files } = self;
        let checked = memo.binder.bind(&Manuscript {
            pages,
            bibliographies,
            macros: macros.as_ref(),
            limits: &settings.limits,
            labels: &Labels::of(&settings.language),
            lone_file: settings.lone_file,
        });
        let mut site = render(
            &Book { settings, checked: &checked, templates, files, draft_folders: &[] },
            &mut memo.html,
        );
        site.diagnostics.splice(..0, checked.diagnostics);
        let place = |span: Span| (sources.get(span.file).path.clone(), span.start);
        site.diagnostics.sort_by_cached_key(|fault| place(fault.span));
        site
    }

    /// The site, which must have no faults.
    fn site(&self) -> Rendered {
        let site = self.render_with(&mut Memo::default());
        assert_eq!(self.tell(&site), [""; 0]);
        site
    }

    fn faults(&self) -> Vec<String> {
        self.tell(&self.render_with(&mut Memo::default()))
    }

    fn tell(&self, site: &Rendered) -> Vec<String> {
        let each = site.diagnostics.iter().map(|fault| {
            let file = self.sources.get(fault.span.file);
            let (line, column) = file.position(fault.span.start);
            let severity = if fault.is_error() { "" } else { "warning: " };
            format!("{}:{line}:{column}: {severity}{}", file.path, fault.summary())
        });
        each.collect()
    }
}

fn file<'a>(site: &'a Rendered, path: &str) -> &'a str {
    std::str::from_utf8(&site.files[path]).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// The `<article>` of a book's only essay.
fn essay(markdown: &str) -> String {
    let site = Fixture::new(&[("content/a.md", markdown)]).site();
    between(file(&site, "a/index.html"), "<article>", "</article>").concat()
}

fn faults(markdown: &str) -> Vec<String> {
    Fixture::new(&[("content/a.md", markdown)]).faults()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

fn statement(attributes: &str, check: &str) -> String {
    let check = if check.is_empty() { String::new() } else { format!("```check\n{check}\n```\n") };
    format!("::: {{{attributes}}}\nWords.\n\n{check}:::\n\n")
}
