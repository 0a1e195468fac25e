//! What each statement leans on, directly or not.

use super::Verdict;
use super::labels::Labels;
use super::outline::{Grounds, Premises};
use super::phrase::{Face, Phrase, Piece};
use super::references::Index;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;

/// A statement names this many of its weakest supports, and says if there are more.
const NAMED: usize = 6;

/// The verdicts that weaken whatever leans on them, worst first, each with its label.
const WEAK: [(Verdict, &str); 4] = [
    (Verdict::Refuted, "is_refuted"),
    (Verdict::Unknown, "state_unknown"),
    (Verdict::Unchecked, "is_unchecked"),
    (Verdict::Tested, "state_tested"),
];

/// What one statement leans on.
pub struct Support {
    /// All of it, in sentences.
    pub account: Phrase,
    /// Only what is weak or unchecked.
    pub caution: String,
    /// The worst verdict among its weak supports.
    pub weakest: Option<Verdict>,
}

/// All the book's statements, page after page.
pub struct Graph<'a> {
    nodes: Vec<Node<'a>>,
    /// Where each page's statements start.
    starts: Vec<usize>,
}

struct Node<'a> {
    page: usize,
    statement: &'a Premises,
    uses: Vec<(usize, Span)>,
    /// Places in [`WEAK`] and in the graph, in order.
    weak: Vec<(usize, usize)>,
}

impl<'a> Graph<'a> {
    pub fn new(index: &Index<'a>, errors: &mut Vec<Diagnostic>) -> Self {
        let mut graph = Self { nodes: Vec::new(), starts: Vec::new() };
        for (page, outline) in index.outlines.iter().enumerate() {
            graph.starts.push(graph.nodes.len());
            let node = |statement| Node { page, statement, uses: Vec::new(), weak: Vec::new() };
            graph.nodes.extend(outline.statements.iter().map(node));
        }
        for node in &mut graph.nodes {
            for label in &node.statement.uses {
                let Some((page, target)) = index.labels.get(label.name.as_str()) else {
                    errors.push(index.unknown_label(label, "statement labelled"));
                    continue;
                };
                match target.statement.map(|place| graph.starts[*page] + place) {
                    Some(used) if node.uses.iter().any(|(known, _)| *known == used) => {}
                    Some(used) => node.uses.push((used, label.span)),
                    None => {
                        let (label, name, span) = (&label.name, &target.name, label.span);
                        let message = format!("`uses` names statements, but `{label}` is {name}");
                        errors.push(Diagnostic::error(span, message));
                    }
                }
            }
        }
        graph.spread(errors);
        graph
    }

    /// A depth-first search with its own stack, since a chain of lemmas may be of any length.
    fn spread(&mut self, errors: &mut Vec<Diagnostic>) {
        let mut seen = vec![false; self.nodes.len()];
        let mut open = seen.clone();
        for start in 0..self.nodes.len() {
            let mut path = Vec::from_iter((!seen[start]).then_some((start, 0)));
            while let Some((node, edge)) = path.pop() {
                (seen[node], open[node]) = (true, true);
                let Some(&(used, span)) = self.nodes[node].uses.get(edge) else {
                    open[node] = false;
                    self.gather(node);
                    continue;
                };
                path.push((node, edge + 1));
                if open[used] {
                    errors.push(self.cycle(&path, used, span));
                } else if !seen[used] {
                    path.push((used, 0));
                }
            }
        }
    }

    fn gather(&mut self, node: usize) {
        let mut weak = Vec::new();
        for &(used, _) in &self.nodes[node].uses {
            let verdict = self.nodes[used].statement.verdict;
            let rank = WEAK.iter().position(|(weak, _)| Some(*weak) == verdict);
            weak.extend(rank.map(|rank| (rank, used)));
            weak.extend(&self.nodes[used].weak);
        }
        weak.sort_unstable();
        weak.dedup();
        weak.truncate(NAMED + 1);
        self.nodes[node].weak = weak;
    }

    fn cycle(&self, path: &[(usize, usize)], start: usize, span: Span) -> Diagnostic {
        let circle = path.iter().map(|(node, _)| *node).skip_while(|node| *node != start);
        let name = |node: usize| format!("`{}`", self.nodes[node].statement.anchor);
        let mut names: Vec<_> = circle.take(NAMED + 1).map(name).collect();
        if let Some(more) = names.get_mut(NAMED) {
            *more = "…".into();
        }
        let message = format!("a cycle of `uses`: {} uses {}", names.join(" uses "), name(start));
        Diagnostic::error(span, message).help("a statement cannot lean on itself, even indirectly")
    }

    pub fn support(&self, index: &Index, page: usize, statement: usize) -> Option<Support> {
        let node = &self.nodes[self.starts[page] + statement];
        if node.uses.is_empty() && node.statement.grounds.is_none() {
            return None;
        }
        let labels = &index.outlines[page].labels;
        let mention = |used: usize| {
            let Node { page: other, statement, .. } = &self.nodes[used];
            index.mention(page, *other, &statement.anchor, &statement.name)
        };
        let is_weak = |used: usize| node.weak.iter().take(NAMED).any(|(_, weak)| *weak == used);
        let sound = node.uses.iter().filter(|(used, _)| !is_weak(*used));
        let sound: Vec<_> =
            sound.map(|(used, _)| (mention(*used), self.nodes[*used].statement.verdict)).collect();
        let mut sentences = Vec::from_iter(
            node.statement.grounds.and_then(|grounds| argument(grounds, &sound, labels)),
        );
        for &(rank, weak) in node.weak.iter().take(NAMED) {
            let is_direct = node.uses.iter().any(|(used, _)| *used == weak);
            let key = if is_direct { "leans" } else { "leans_indirectly" };
            let state = Piece::Styled(Face::Bold, labels[WEAK[rank].1].into());
            sentences.push(labels.phrase(key, [("name", mention(weak)), ("state", state.into())]));
        }
        let caution = Phrase::join(sentences.clone(), " ").plain();
        if node.statement.grounds.is_none() && !sound.is_empty() {
            let names = sound.into_iter().map(|(name, _)| name).collect();
            sentences.insert(0, labels.phrase("uses", [("names", labels.series(names))]));
        }
        if node.weak.len() > NAMED {
            sentences.push(labels["leans_on_more"].into());
        }
        let weakest = node.weak.first().map(|(rank, _)| WEAK[*rank].0);
        Some(Support { account: Phrase::join(sentences, " "), caution, weakest })
    }
}

/// Says how a statement with no `check` is supported, and how far each support was checked.
fn argument(
    grounds: Grounds,
    supports: &[(Phrase, Option<Verdict>)],
    labels: &Labels,
) -> Option<Phrase> {
    let runs = supports.chunk_by(|a, b| a.1 == b.1).map(|run| {
        let names = run.iter().map(|(name, _)| name.clone()).collect();
        let state = run[0].1.map(|verdict| match labels.verdict(verdict) {
            name if run.len() > 1 => format!(" ({})", labels.fill("each", [("verdict", name)])),
            name => format!(" ({name})"),
        });
        labels.series(names) + state.unwrap_or_default()
    });
    let from = runs.reduce(|first, last| labels.series(vec![first, last]));
    match (grounds, from) {
        (Grounds::Proof, None) => Some(labels["argued"].into()),
        (Grounds::Proof, Some(names)) => Some(labels.phrase("argued_from", [("names", names)])),
        (Grounds::Premises, names) => Some(labels.phrase("drawn_from", [("names", names?)])),
    }
}
