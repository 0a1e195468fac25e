//! Labels across the book, and what each reference and citation reads as.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bibliography::{Bibliography, Work};
use super::outline::{Mention, Outline, Style, Target};
use super::phrase::{Destination, Phrase, Piece};
use super::text::without_holes;
use crate::base::diagnostic::Diagnostic;
use crate::essay::{Cite, Label};

/// What one page may ask about the rest of the book.
pub struct Index<'a> {
    pub outlines: &'a [Arc<Outline>],
    bibliography: &'a Bibliography,
    /// Each with its page.
    pub labels: FxHashMap<&'a str, (usize, &'a Target)>,
    lone_file: bool,
}

impl<'a> Index<'a> {
    pub fn new(
        outlines: &'a [Arc<Outline>],
        bibliography: &'a Bibliography,
        lone_file: bool,
        errors: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut labels = FxHashMap::default();
        for (page, outline) in outlines.iter().enumerate() {
            for target in &outline.targets {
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
        Self { outlines, bibliography, labels, lone_file }
    }

    pub fn unknown_label(&self, label: &Label, what: &str) -> Diagnostic {
        let known = self.labels.keys().copied().chain(self.bibliography.keys());
        Diagnostic::error(label.span, format!("there is no {what} `{}`", label.name))
            .suggest(&label.name, known)
    }

    /// A link from page `from`, which names the essay too if it is another.
    pub fn mention(&self, from: usize, to: usize, anchor: &str, name: &str) -> Phrase {
        let title = without_holes(&self.outlines[to].title);
        let is_elsewhere = from != to && !title.is_empty();
        link(if is_elsewhere { format!("{name} of “{title}”") } else { name.into() }, to, anchor)
    }
}

fn link(text: String, chapter: usize, anchor: &str) -> Phrase {
    Piece::Link(text, Destination::Anchor { chapter, anchor: anchor.into() }).into()
}

/// Answers the mentions of one page.
pub struct Resolver<'a> {
    index: &'a Index<'a>,
    page: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// By their places in the bibliography.
    pub cited: BTreeMap<usize, &'a Arc<Work>>,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index<'a>, page: usize) -> Self {
        Self { index, page, diagnostics: Vec::new(), cited: BTreeMap::new() }
    }

    pub fn answer(&mut self, mention: &Mention) -> Phrase {
        match mention {
            Mention::Reference(label, style) => self.reference(label, *style),
            Mention::Citation(cites) => self.citation(cites),
            Mention::Page(wiki) => match Outline::follow(wiki, self.page, self.index.outlines) {
                Ok((page, anchor)) => link(wiki.text.clone(), page, &anchor),
                Err(fault) => {
                    self.diagnostics.extend((!self.index.lone_file).then_some(*fault));
                    wiki.text.clone().into()
                }
            },
            Mention::Formula(formula) => {
                let numbers = formula.references.iter().map(|each| self.number(&each.label));
                let numbers = numbers.map(|found| found.unwrap_or_default().1).collect();
                Piece::Formula(formula.clone(), numbers).into()
            }
        }
    }

    fn reference(&mut self, label: &Label, style: Style) -> Phrase {
        if style == Style::Named {
            let words = |work: &Work| format!("{} ({})", work.names, work.year);
            return self
                .label(label)
                .unwrap_or_else(|| self.cite(label, "label or citation", words));
        }
        let Some((page, number)) = self.number(label) else { return Phrase::default() };
        link(if style == Style::Bare { number } else { format!("({number})") }, page, &label.name)
    }

    /// What `@id` reads as, if it names a label or one of this page's headings.
    fn label(&self, label: &Label) -> Option<Phrase> {
        let (index, anchor) = (self.index, &label.name);
        if let Some((page, target)) = index.labels.get(anchor.as_str()) {
            return Some(index.mention(self.page, *page, anchor, &target.name));
        }
        let headings = &index.outlines[self.page].headings;
        let heading = headings.iter().find(|heading| heading.anchor == *anchor)?;
        let name = format!("“{}”", without_holes(&heading.title));
        index.bibliography.get(anchor).is_none().then(|| link(name, self.page, anchor))
    }

    fn number(&mut self, label: &Label) -> Option<(usize, String)> {
        let found = self.index.labels.get(label.name.as_str());
        if found.is_none() {
            self.diagnostics.push(self.index.unknown_label(label, "label"));
        }
        found.map(|(page, target)| (*page, target.number.clone()))
    }

    fn cite(&mut self, key: &Label, what: &str, words: fn(&Work) -> String) -> Phrase {
        let index = self.index;
        if let Some((place, work)) = index.bibliography.get(&key.name) {
            self.cited.insert(place, work);
            return Piece::Link(words(work), Destination::Work(key.name.clone())).into();
        }
        let mut error = index.unknown_label(key, what);
        if error.help.is_none() && index.lone_file {
            // It is no misspelling, so it may be for a bibliography that another tool holds.
            error = Diagnostic::warning(error.span, error.message);
        }
        let advice = "citations come from the book's `.bib` files; write `\\@` for a plain at sign";
        error.help.get_or_insert(advice.into());
        self.diagnostics.extend((!index.bibliography.is_damaged()).then_some(error));
        format!("@{}", key.name).into()
    }

    fn citation(&mut self, cites: &[Cite]) -> Phrase {
        let mut parts = Vec::new();
        let mut has_works = false;
        for Cite { key, prefix, suffix } in cites {
            let is_work = self.index.bibliography.get(&key.name).is_some();
            let middle = self.label(key).filter(|_| !is_work).unwrap_or_else(|| {
                has_works = true;
                self.cite(key, "citation or label", |work| format!("{} {}", work.names, work.year))
            });
            let before = format!("{} ", prefix.trim());
            let after = suffix.trim();
            let gap = match after.chars().next() {
                None | Some(',' | ':' | '.') => "",
                Some(_) if suffix.starts_with(' ') => " ",
                Some(_) => ", ",
            };
            parts.push(Phrase::from(before.trim_start()) + middle + gap + after);
        }
        let joined = Phrase::join(parts, "; ");
        if has_works { Phrase::from("(") + joined + ")" } else { joined }
    }
}
