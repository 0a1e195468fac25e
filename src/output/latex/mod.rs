//! An essay as an `amsthm` article for pdflatex.
//!
//! LaTeX counts for itself, so that the author can go on editing. Wherever its next number would
//! not be the site's, its counter is set first.

mod appendix;
mod bibliography;
mod blocks;
mod characters;
mod escape;
mod floats;
mod html;
mod images;
mod inlines;
mod maths;
mod picture;
mod preamble;
mod statements;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use super::export::{Bundle, Essay, Printer};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use maths::Macros;

pub const PRINTER: Printer = Printer { print, keeps_tags: false };

struct Writer<'w, 'a> {
    essay: &'w Essay<'w>,
    bundle: &'w mut Bundle<'a>,
    macros: Macros,
    place: Place,
    /// Where LaTeX's counters stand.
    counters: BTreeMap<&'static str, usize>,
    /// Each kind of statement that is used, and its heading.
    theorems: BTreeMap<String, String>,
    /// The labels that have been set, and those that have been referred to.
    labels: BTreeSet<String>,
    references: BTreeSet<String>,
    /// The notes that have been marked, and those whose text waits for the end of a box.
    marked_notes: BTreeSet<usize>,
    late_notes: Vec<usize>,
    /// The characters that pdflatex does not know, and what to tell it.
    characters: BTreeMap<char, String>,
    /// How many of those it cannot set at all.
    lost_characters: usize,
}

/// What the surroundings allow.
#[derive(Clone, Copy, Default)]
struct Place {
    /// In a heading, a cell or a caption: there is no room for a note, a display or a new line.
    is_boxed: bool,
    /// In a command's argument, where nothing floats and nothing is verbatim.
    is_argument: bool,
    /// In a statement, a quotation or a list, which a figure must not float out of.
    is_nested: bool,
    lists: usize,
    enumerations: usize,
}

fn print(essay: &Essay, bundle: &mut Bundle) {
    let front = &essay.chapter.page.document.front;
    let setup = [bundle.export.macros, front.macros.as_ref()].into_iter().flatten();
    let macros = Macros::new(setup.map(|macros| &*macros.text), &essay.formulas);
    let mut writer = Writer {
        essay,
        bundle,
        macros,
        place: Place::default(),
        counters: BTreeMap::new(),
        theorems: BTreeMap::new(),
        labels: BTreeSet::new(),
        references: BTreeSet::new(),
        marked_notes: BTreeSet::new(),
        late_notes: Vec::new(),
        characters: BTreeMap::new(),
        lost_characters: 0,
    };
    let article = writer.article();
    bundle.files.push((format!("{}.tex", bundle.stem), article.into_bytes()));
}

impl Writer<'_, '_> {
    fn article(&mut self) -> String {
        let essay = self.essay;
        let title = self.title();
        let mut opening = format!("\\maketitle{}", self.notes_in_waiting());
        if !essay.description.is_empty() {
            let words = self.inlines(&essay.description);
            opening += &format!("\n\n\\begin{{abstract}}\n\\noindent {words}\n\\end{{abstract}}");
        }
        let body = [self.blocks(&essay.body), self.bibliography(), self.appendix()];
        // What LaTeX gave no label, such as an `id` in HTML, is taken to stand at the top.
        let unset: Vec<_> = self.references.difference(&self.labels).cloned().collect();
        opening.extend(unset.iter().map(|name| self.label_as(name)));
        let parts = [opening].into_iter().chain(body).filter(|part| !part.is_empty());
        let body = Vec::from_iter(parts).join("\n\n");
        let preamble = self.preamble(&[&title, &body]);
        format!("{preamble}\n{title}\n\\begin{{document}}\n{body}\n\n\\end{{document}}\n")
    }

    fn title(&mut self) -> String {
        let essay = self.essay;
        let front = &essay.chapter.page.document.front;
        let settings = self.bundle.export.book.settings;
        let authors = if front.authors.is_empty() { &settings.authors } else { &front.authors };
        let whole = self.whole();
        let authors = Vec::from_iter(authors.iter().map(|name| self.text(name, whole)));
        format!(
            "\\title{{{}}}\n\\author{{{}}}\n\\date{{{}}}\n",
            self.boxed(&essay.title),
            authors.join(" \\and "),
            front.date.as_deref().unwrap_or_default()
        )
    }

    /// One of the book's own words, in its language.
    fn word(&mut self, key: &str) -> String {
        self.text(&self.bundle.export.labels()[key], self.whole())
    }

    fn whole(&self) -> Span {
        let source = &self.essay.chapter.page.source;
        source.span(0..source.text.len())
    }

    fn within<T>(&mut self, place: Place, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place);
        let written = write(self);
        self.place = outer;
        written
    }

    /// What must come before a step of `counter`, for it to give the number in `name`.
    fn count(&mut self, counter: &'static str, name: &str) -> String {
        let own = self.counters.entry(counter).or_default();
        let last = *own;
        let digits = name.split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty());
        *own = digits.and_then(|digits| digits.parse().ok()).unwrap_or(last + 1);
        match *own == last + 1 {
            true => String::new(),
            false => format!("\\setcounter{{{counter}}}{{{}}}", own.saturating_sub(1)),
        }
    }

    /// Labels what LaTeX has just numbered.
    fn label(&mut self, name: &str) -> String {
        match self.labels.insert(name.into()) {
            true => format!("\\label{{{}}}", escape::key(name)),
            false => String::new(),
        }
    }

    /// Labels a place that LaTeX has not numbered.
    fn label_as(&mut self, name: &str) -> String {
        if !self.labels.insert(name.into()) {
            return String::new();
        }
        let number = self.number_of(name).unwrap_or_default().to_owned();
        format!("\\quodlabel{{{}}}{{{}}}", escape::key(name), self.text(&number, self.whole()))
    }

    /// What `\ref` gives for a label of this essay, if that is a number or a tag.
    fn number_of(&self, name: &str) -> Option<&str> {
        let mut targets = self.essay.chapter.outline.targets.iter();
        let target = targets.find(|target| target.label.name == name)?;
        (target.number != target.name).then_some(&target.number)
    }

    fn warn(&mut self, span: Span, message: String, help: &str) {
        self.bundle.diagnostics.push(Diagnostic::warning(span, message).help(help));
    }
}

fn environment(name: &str, opening: &str, body: &str) -> String {
    format!("\\begin{{{name}}}{opening}\n{}\n\\end{{{name}}}", body.trim_end())
}
