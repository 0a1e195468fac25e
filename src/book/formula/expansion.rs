//! Expands the author's macros in the formulas that are to be read.

use pulldown_cmark::Tag;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::limits::Limits;
use crate::base::source::Excerpt;
use crate::book::tex::{self, Fallible, Macros, PRELUDE, Token};
use crate::essay::{Document, Math, Node, NodeKind};

/// The prelude draws these with scripts and a slash.
const FRACTIONS: &str = r"\def\nicefrac#1#2{\frac{#1}{#2}}\def\sfrac#1#2{\frac{#1}{#2}}";

pub struct Expansion<'a> {
    pub math: &'a Math,
    /// Each `\val` is one token, `{?}`.
    pub tokens: Fallible<Vec<Token<'static>>>,
}

pub fn defines_macros(math: &Math) -> bool {
    let mut commands = math.tex.text.split('\\').skip(1);
    commands.any(|rest| {
        ["def", "gdef", "let", "newc", "renewc", "provide", "Declare"]
            .iter()
            .any(|start| rest.starts_with(start))
    })
}

/// Visits each formula in the order that a reader meets it, with the nodes around it.
pub fn each_formula<'a>(document: &'a Document, visit: &mut dyn FnMut(&'a Math, &[&'a Node])) {
    let mut walk =
        Walk { notes: FxHashMap::default(), seen: FxHashSet::default(), path: Vec::new(), visit };
    walk.find_notes(&document.body);
    let front = &document.front;
    for nodes in front.title.iter().chain(&front.description).chain([&document.body]) {
        walk.nodes(nodes);
    }
}

struct Walk<'a, 'v> {
    notes: FxHashMap<&'a str, &'a Node>,
    seen: FxHashSet<&'a str>,
    path: Vec<&'a Node>,
    visit: &'v mut dyn FnMut(&'a Math, &[&'a Node]),
}

impl<'a> Walk<'a, '_> {
    fn find_notes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            if let NodeKind::Element(Tag::FootnoteDefinition(name)) = &node.kind {
                self.notes.entry(name).or_insert(node);
            }
            self.find_notes(&node.children);
        }
    }

    /// A note is read where it is cited. One that a note cites is read where it stands.
    fn nodes(&mut self, nodes: &'a [Node]) {
        let is_note =
            |node: &&Node| matches!(node.kind, NodeKind::Element(Tag::FootnoteDefinition(_)));
        for node in nodes {
            match &node.kind {
                NodeKind::Math(math) => (self.visit)(math, &self.path),
                NodeKind::FootnoteReference(name) if !self.path.iter().any(is_note) => {
                    if let Some(note) = self.notes.get(&**name).copied() {
                        self.nodes(std::slice::from_ref(note));
                    }
                }
                NodeKind::Element(Tag::FootnoteDefinition(name)) if !self.seen.insert(name) => {}
                kind => {
                    self.path.push(node);
                    if let NodeKind::Statement(statement) = kind {
                        self.nodes(&statement.name);
                    }
                    if let NodeKind::Citation(cites) = kind {
                        for cite in cites {
                            self.nodes(&cite.prefix);
                            self.nodes(&cite.suffix);
                        }
                    }
                    self.nodes(&node.children);
                    self.path.pop();
                }
            }
        }
    }
}

/// `shared` holds the book's macros. Faults in definitions are left to the outline to report.
pub fn expand<'a>(
    document: &'a Document,
    shared: Option<&Excerpt>,
    limits: &Limits,
    is_wanted: &dyn Fn(&Math, &[&Node]) -> bool,
) -> Vec<Expansion<'a>> {
    let mut formulas = Vec::new();
    each_formula(document, &mut |math, around| formulas.push((math, is_wanted(math, around))));
    if formulas.iter().all(|(_, is_wanted)| !is_wanted) {
        return Vec::new();
    }
    let prelude = Excerpt::new(document.file, 0, [PRELUDE, FRACTIONS].concat());
    let mut macros = Macros::default();
    for source in [Some(&prelude), shared, document.front.macros.as_ref()].into_iter().flatten() {
        macros.load(source, limits);
    }
    formulas.retain(|(math, is_wanted)| *is_wanted || defines_macros(math));
    let expansions = formulas.into_iter().filter_map(|(math, is_wanted)| {
        let tokens = tex::expanded(math, document, &mut macros, limits);
        is_wanted.then_some(Expansion { math, tokens })
    });
    expansions.collect()
}
