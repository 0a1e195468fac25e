//! Labels across the book, and what each reference and citation reads as.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bibliography::{Bibliography, Work};
use super::outline::{Mention, Outline, Style, Target};
use super::phrase::{Destination, Phrase, Piece};
use super::tex::Formula;
use super::text::without_holes;
use crate::base::diagnostic::Diagnostic;
use crate::essay::{Cite, CiteMode, Label};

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
        if from == to || title.is_empty() {
            return link(name.into(), to, anchor);
        }
        let labels = &self.outlines[from].labels;
        link(labels.fill("elsewhere", [("name", name), ("title", &title)]), to, anchor)
    }

    fn has_label(&self, label: &Label) -> bool {
        self.labels.contains_key(label.name.as_str())
    }

    /// Outside brackets, a label counts before a work of the same name.
    fn leads_with_label(&self, cite: &Cite<Phrase>) -> bool {
        cite.mode == CiteMode::InText && self.has_label(&cite.key)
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
    /// Those that the page cites, in the order of a list of references.
    pub works: Vec<Work>,
    by_key: FxHashMap<String, usize>,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index<'a>, page: usize) -> Self {
        let mut keys = BTreeSet::new();
        for mention in &index.outlines[page].mentions {
            match mention {
                Mention::Reference(label, Style::Named) if !index.has_label(label) => {
                    keys.insert(label.name.as_str());
                }
                Mention::Citation(cites) => {
                    let works = cites.iter().filter(|cite| !index.leads_with_label(cite));
                    keys.extend(works.map(|cite| cite.key.name.as_str()));
                }
                Mention::Reference(..) | Mention::Formula(_) | Mention::Page(_) => {}
            }
        }
        let mut diagnostics = Vec::new();
        let works = index.bibliography.works(keys, &mut diagnostics);
        let by_key = works.iter().map(|work| work.key().to_owned()).zip(0..).collect();
        Self { index, page, diagnostics, works, by_key }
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
            Mention::Formula(formula) => self.formula(formula).into(),
        }
    }

    fn formula(&mut self, formula: &Arc<Formula>) -> Piece {
        let numbers = formula.references.iter().map(|each| self.number(&each.label));
        Piece::Formula(formula.clone(), numbers.map(|found| found.unwrap_or_default().1).collect())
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
        let outline = &index.outlines[self.page];
        let heading = outline.headings.iter().find(|heading| heading.anchor == *anchor)?;
        let name = outline.labels.fill("quoted", [("title", &without_holes(&heading.title))]);
        (!index.bibliography.has(anchor)).then(|| link(name, self.page, anchor))
    }

    fn number(&mut self, label: &Label) -> Option<(usize, String)> {
        let found = self.index.labels.get(label.name.as_str());
        if found.is_none() {
            self.diagnostics.push(self.index.unknown_label(label, "label"));
        }
        found.map(|(page, target)| (*page, target.number.clone()))
    }

    fn work(&self, key: &Label) -> Option<&Work> {
        self.by_key.get(&key.name).map(|&place| &self.works[place])
    }

    fn cite(&mut self, key: &Label, what: &str, words: fn(&Work) -> String) -> Phrase {
        let index = self.index;
        if let Some(work) = self.work(key) {
            return Piece::Link(words(work), Destination::Work(key.name.clone())).into();
        }
        let mut error = index.unknown_label(key, what);
        if error.help.is_none() && index.lone_file {
            // It is no misspelling, so it may be for a bibliography that another tool holds.
            error = Diagnostic::warning(error.span, error.message);
        }
        let advice = "citations come from the book's `.bib` files; write `\\@` for a plain at sign";
        error.help.get_or_insert(advice.into());
        self.diagnostics.push(error);
        format!("@{}", key.name).into()
    }

    fn citation(&mut self, cites: &[Cite<Phrase>]) -> Phrase {
        let Some((first, rest)) = cites.split_first() else { return Phrase::default() };
        if first.mode != CiteMode::InText {
            return self.bracketed(cites);
        }
        if let Some(work) = self.work(&first.key).filter(|_| !self.index.has_label(&first.key)) {
            return Phrase::from(format!("{} ", work.names)) + self.bracketed(cites);
        }
        // Only a work has a locator, so these brackets merely follow a reference.
        let reference = self.reference(&first.key, Style::Named) + " ";
        if first.suffix.is_empty() {
            return reference + self.bracketed(rest);
        }
        let mut parts = vec![self.words(&first.suffix)];
        parts.extend(rest.iter().map(|cite| self.part(cite)));
        reference + "[" + Phrase::join(parts, "; ") + "]"
    }

    /// Labels alone take no brackets.
    fn bracketed(&mut self, cites: &[Cite<Phrase>]) -> Phrase {
        let joined = Phrase::join(cites.iter().map(|cite| self.part(cite)), "; ");
        let has_works = cites
            .iter()
            .any(|cite| self.work(&cite.key).is_some() || self.label(&cite.key).is_none());
        if has_works { Phrase::from("(") + joined + ")" } else { joined }
    }

    fn part(&mut self, Cite { key, mode, prefix, gap, suffix }: &Cite<Phrase>) -> Phrase {
        let words: fn(&Work) -> String = match mode {
            CiteMode::Normal => |work| format!("{} {}", work.names, work.year),
            CiteMode::InText | CiteMode::YearOnly => |work| work.year.clone(),
        };
        let label = self.label(key).filter(|_| self.work(key).is_none());
        let middle = label.unwrap_or_else(|| self.cite(key, "citation or label", words));
        self.words(prefix)
            + if prefix.is_empty() { "" } else { " " }
            + middle
            + *gap
            + self.words(suffix)
    }

    /// The author's words, with the references in their formulas answered.
    fn words(&mut self, words: &Phrase) -> Phrase {
        let answered = words.0.iter().map(|piece| match piece {
            Piece::Formula(formula, _) => self.formula(formula),
            Piece::Styled(face, inside) => Piece::Styled(*face, self.words(inside)),
            other => other.clone(),
        });
        Phrase(answered.collect())
    }
}
