//! Labels across the book, and the answers to a draft's holes.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Book;
use super::bibliography::Library;
use super::draft::{Draft, Hole, Phrase, Style, Target};
use super::markup::{Escaped, fill, fragment};
use super::routes::Routes;
use super::tex::{self, Formula, Typesetter};
use super::uses::Graph;
use crate::base::diagnostic::Diagnostic;
use crate::essay::{Cite, Label};

/// What one page may ask about the rest of the book.
pub struct Index<'a> {
    pub book: &'a Book<'a>,
    pub routes: &'a Routes<'a>,
    pub drafts: &'a [&'a Draft],
    pub library: &'a Library,
    /// Each with its page.
    pub labels: FxHashMap<&'a str, (usize, &'a Target)>,
    pub assets: FxHashSet<&'a str>,
}

impl<'a> Index<'a> {
    pub fn new(
        book: &'a Book,
        routes: &'a Routes,
        drafts: &'a [&'a Draft],
        library: &'a Library,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut labels = FxHashMap::default();
        for (page, draft) in drafts.iter().enumerate() {
            for target in &draft.targets {
                let Label { name, span } = &target.label;
                let (_, first) = *labels.entry(name.as_str()).or_insert((page, target));
                if !std::ptr::eq(first, target) {
                    let error = Diagnostic::error(*span, format!("the label `{name}` is repeated"))
                        .label(first.label.span, "first used here")
                        .help("a label names one thing in the whole book");
                    errors.push(error);
                }
            }
        }
        let assets = drafts.iter().flat_map(|draft| &draft.assets).map(|asset| &*asset.path);
        Self { book, routes, drafts, library, labels, assets: assets.collect() }
    }

    pub fn unknown_label(&self, label: &Label, what: &str) -> Diagnostic {
        let known = self.labels.keys().copied().chain(self.library.keys());
        Diagnostic::error(label.span, format!("there is no {what} `{}`", label.name))
            .suggest(&label.name, known)
    }

    /// A link from page `from`, which names the essay too if it is another.
    pub fn mention(
        &self,
        from: usize,
        to: usize,
        anchor: &str,
        name: &str,
        linked: bool,
    ) -> Phrase {
        let mut text = name.to_owned();
        let title = fill(&self.drafts[to].listed_title.text, |_| Some(""));
        if from != to && !title.is_empty() {
            text = format!("{name} of “{title}”");
        }
        link(&(self.routes.between(from, to) + &fragment(anchor)), text, linked)
    }
}

fn link(url: &str, text: String, linked: bool) -> Phrase {
    let html = match linked {
        true => format!("<a class=\"ref\" href=\"{url}\">{}</a>", Escaped(&text)),
        false => Escaped(&text).to_string(),
    };
    Phrase { html, text }
}

/// Answers the holes of one page.
pub struct Resolver<'a> {
    pub index: &'a Index<'a>,
    pub page: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// The files of `content/` that the page links to, by their paths in the site and the book.
    pub files: Vec<(String, String)>,
    /// Places in the library.
    pub cited: BTreeSet<usize>,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index<'a>, page: usize) -> Self {
        Self { index, page, diagnostics: Vec::new(), files: Vec::new(), cited: BTreeSet::new() }
    }

    pub fn answer(&mut self, hole: &Hole, graph: &Graph, typesetter: &mut Typesetter) -> Phrase {
        match hole {
            Hole::Reference { label, style, linked } => self.reference(label, *style, *linked),
            Hole::Citation { cites, linked } => self.citation(cites, *linked),
            Hole::Url { written, span, image } => {
                let html = Escaped(&self.url(written, *span, *image)).to_string();
                Phrase { html, text: String::new() }
            }
            Hole::Formula(formula) => self.formula(formula, typesetter),
            Hole::Uses(statement) => graph.describe(self.index, self.page, *statement),
        }
    }

    fn reference(&mut self, label: &Label, style: Style, linked: bool) -> Phrase {
        if style == Style::Named {
            return self.label(label, linked).unwrap_or_else(|| {
                let work = self.work(label, "label or citation");
                let text = work.map(|(names, year)| format!("{names} ({year})"));
                self.cite(label, text, linked)
            });
        }
        let Some((page, number)) = self.number(label) else { return Phrase::default() };
        let text = if style == Style::Bare { number } else { format!("({number})") };
        link(&(self.index.routes.between(self.page, page) + &fragment(&label.name)), text, linked)
    }

    /// What `@id` reads as, if it names a label or one of this page's headings.
    fn label(&self, label: &Label, linked: bool) -> Option<Phrase> {
        let (index, anchor) = (self.index, &label.name);
        if let Some((page, target)) = index.labels.get(anchor.as_str()) {
            return Some(index.mention(self.page, *page, anchor, &target.name, linked));
        }
        let headings = &index.drafts[self.page].headings;
        let heading = headings.iter().find(|heading| heading.anchor == *anchor)?;
        let name = format!("“{}”", fill(&heading.title.text, |_| Some("")));
        index.library.get(anchor).is_none().then(|| link(&fragment(anchor), name, linked))
    }

    fn number(&mut self, label: &Label) -> Option<(usize, String)> {
        let found = self.index.labels.get(label.name.as_str());
        if found.is_none() {
            self.diagnostics.push(self.index.unknown_label(label, "label"));
        }
        found.map(|(page, target)| (*page, target.number.clone()))
    }

    fn formula(&mut self, formula: &Formula, typesetter: &mut Typesetter) -> Phrase {
        let numbers = formula.references.iter().map(|reference| self.number(&reference.label));
        let numbers: Vec<_> = numbers.map(|found| found.unwrap_or_default().1).collect();
        let html = typesetter.formula(formula, &numbers).unwrap_or_else(|error| {
            self.diagnostics.push(*error);
            String::new()
        });
        Phrase { html, text: tex::plain(&formula.complete(&numbers)) }
    }

    /// The names and the year that a work is cited by.
    fn work(&mut self, key: &Label, what: &str) -> Option<(&'a str, &'a str)> {
        let index = self.index;
        if let Some((place, work)) = index.library.get(&key.name) {
            self.cited.insert(place);
            return Some((&work.names, &work.year));
        }
        let mut error = index.unknown_label(key, what);
        if error.help.is_none() && index.book.settings.lone_file {
            // It is no misspelling, so it may be for a bibliography that another tool holds.
            error = Diagnostic::warning(error.span, error.message);
        }
        let advice = "citations come from the book's `.bib` files; write `\\@` for a plain at sign";
        error.help.get_or_insert(advice.into());
        self.diagnostics.extend((!index.library.is_damaged()).then_some(error));
        None
    }

    fn cite(&self, key: &Label, text: Option<String>, linked: bool) -> Phrase {
        match text {
            Some(text) => link(&fragment(&format!("ref-{}", key.name)), text, linked),
            None => link("", format!("@{}", key.name), false),
        }
    }

    fn citation(&mut self, cites: &[Cite], linked: bool) -> Phrase {
        let (mut html, mut text, mut works) = (Vec::new(), Vec::new(), false);
        for Cite { key, prefix, suffix } in cites {
            let known = self.index.library.get(&key.name).is_some();
            let middle = self.label(key, linked).filter(|_| !known).unwrap_or_else(|| {
                works = true;
                let work = self.work(key, "citation or label");
                self.cite(key, work.map(|(names, year)| format!("{names} {year}")), linked)
            });
            let before = format!("{} ", prefix.trim());
            let (before, after) = (before.trim_start(), suffix.trim());
            let gap = match after.chars().next() {
                None | Some(',' | ':' | '.') => "",
                Some(_) if suffix.starts_with(' ') => " ",
                Some(_) => ", ",
            };
            html.push(format!("{}{}{gap}{}", Escaped(before), middle.html, Escaped(after)));
            text.push(format!("{before}{}{gap}{after}", middle.text));
        }
        let join = |parts: Vec<String>| match works {
            true => format!("({})", parts.join("; ")),
            false => parts.join("; "),
        };
        Phrase { html: join(html), text: join(text) }
    }
}
