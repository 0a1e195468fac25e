//! `graph`.

use std::collections::BTreeSet;

use super::options::{
    self, Options, PICTURE, Rule, is_collection, text_of, to_optional_colour, to_point,
};
use super::sketch::{Sketch, to_drawing};
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::{Colour, Edge, Graph, Layout, Node};
use crate::lang::value::Args;
use crate::lang::value::{Entries, Value};

const OWN: &[&str] = &["start", "nodes", "directed", "layout", "labels", "colours", "draw", "path"];

/// The author's nodes in order of appearance, and the edges between them, each once.
#[derive(Default)]
struct Gathered {
    nodes: Vec<Value>,
    indices: Entries,
    edges: Vec<Edge>,
    seen: BTreeSet<(usize, usize)>,
    directed: bool,
}

pub fn graph(args: Args) -> Result<Value> {
    let ([edges], [], options) = options::bind(args, ["edges"], [], &[OWN, PICTURE])?;
    let directed = options.switch("directed")?.unwrap_or(true);
    let mut gathered = Gathered { directed, ..Gathered::default() };
    if let Some(start) = options.get("start") {
        gathered.node(start)?;
    }
    if let Some(nodes) = options.get("nodes") {
        nodes.for_each(|node| gathered.node(&node).map(drop))?;
    }
    gathered.read(&edges)?;
    if let Some(path) = options.get("path") {
        gathered.stress(&path.to_vec()?)?;
    }
    let (nodes, layout) = (dress(&gathered.nodes, &options)?, layout(&gathered.nodes, &options)?);
    let graph = Graph { nodes, edges: gathered.edges, directed, layout };
    Sketch::value(graph.drawing()?, &options)
}

impl Gathered {
    fn node(&mut self, node: &Value) -> Result<usize> {
        meter::spend(8)?;
        if let Some(index) = self.indices.get(node)? {
            return index.to_count("an index");
        }
        Graph::admit(self.nodes.len() + 1, self.edges.len())?;
        self.indices.insert(node.clone(), self.nodes.len().into())?;
        self.nodes.push(node.clone());
        Ok(self.nodes.len() - 1)
    }

    fn ends(&self, from: usize, to: usize) -> (usize, usize) {
        if self.directed { (from, to) } else { (from.min(to), from.max(to)) }
    }

    fn edge(&mut self, from: &Value, to: &Value, label: Option<String>) -> Result<()> {
        let (from, to) = (self.node(from)?, self.node(to)?);
        let ends = self.ends(from, to);
        if self.seen.insert(ends) {
            self.edges.push(Edge { from, to, label, colour: None });
        } else if let Some(label) = label {
            // Edges that would lie on top of each other share one line and list their labels.
            meter::spend(self.edges.len())?;
            let index = self.edges.iter().position(|edge| self.ends(edge.from, edge.to) == ends);
            if let Some(edge) = index.map(|index| &mut self.edges[index]) {
                edge.label =
                    Some(edge.label.take().map_or(label.clone(), |first| first + ", " + &label));
            }
        }
        Graph::admit(self.nodes.len(), self.edges.len())
    }

    fn read(&mut self, source: &Value) -> Result<()> {
        match source {
            Value::Dict(_) => {
                source.for_each(|node| self.node(&node).map(drop))?;
                source.for_each(|from| match source.item(&from)? {
                    next if is_collection(&next) => next.for_each(|to| self.edge(&from, &to, None)),
                    next => Err(next
                        .mismatch(&format!("what {} leads to", from.brief()), "a list of nodes")
                        .help("for one edge from each key, pass the dict's `.items()`")),
                })
            }
            _ if source.is_callable() => self.explore(source),
            _ if is_collection(source) => source.for_each(|edge| {
                let parts = if is_collection(&edge) { edge.to_vec()? } else { Vec::new() };
                match parts.as_slice() {
                    [from, to] => self.edge(from, to, None),
                    [from, to, label] => self.edge(from, to, Some(text_of(label)?)),
                    _ => bail!(
                        "an edge must be (from, to) or (from, to, label), not {}",
                        edge.brief()
                    ),
                }
            }),
            _ => Err(source.mismatch("`edges`", "a list of pairs, a dict or a function")),
        }
    }

    fn explore(&mut self, moves: &Value) -> Result<()> {
        if self.nodes.is_empty() {
            return Err(Fault::new("the graph of a function needs a position to start from")
                .help("write `graph(moves, start=…)`"));
        }
        let mut done = 0;
        while let Some(from) = self.nodes.get(done).cloned() {
            done += 1;
            let next = moves.call(std::slice::from_ref(&from));
            next.and_then(|next| next.for_each(|to| self.edge(&from, &to, None)))
                .map_err(|fault| fault.note(format!("in the moves from {}", from.brief())))?;
        }
        Ok(())
    }

    fn stress(&mut self, path: &[Value]) -> Result<()> {
        let mut steps = BTreeSet::new();
        for step in path.windows(2) {
            let ends = (self.node(&step[0])?, self.node(&step[1])?);
            let ends = self.ends(ends.0, ends.1);
            if !self.seen.contains(&ends) {
                bail!(
                    "`path` goes from {} to {}, but no edge does",
                    step[0].brief(),
                    step[1].brief()
                );
            }
            steps.insert(ends);
        }
        for index in 0..self.edges.len() {
            if steps.contains(&self.ends(self.edges[index].from, self.edges[index].to)) {
                self.edges[index].colour = Some(Colour::Orange);
            }
        }
        Ok(())
    }
}

fn dress(nodes: &[Value], options: &Options) -> Result<Vec<Node>> {
    let labels = Rule::new(options, "labels")?;
    let colours = Rule::new(options, "colours")?.unwrap_or(Rule::Off);
    let draw = Rule::new(options, "draw")?.unwrap_or(Rule::Off);
    let dress = |node: &Value| {
        let (label, drawing) = match (&labels, draw.of(node)?) {
            (_, text @ Value::Str(_)) => (text, Value::None),
            (Some(labels), drawing) => (labels.of(node)?, drawing),
            (None, drawing) => (node.clone(), drawing),
        };
        Ok(Node {
            label: if label.is_none() { String::new() } else { text_of(&label)? },
            colour: to_optional_colour(&colours.of(node)?, Colour::Blue)?,
            drawing: (!drawing.is_none())
                .then(|| to_drawing(&drawing, "what `draw` gives"))
                .transpose()?,
        })
    };
    let place = |fault: Fault, node: &Value| fault.note(format!("at the node {}", node.brief()));
    nodes.iter().map(|node| dress(node).map_err(|fault| place(fault, node))).collect()
}

fn layout(nodes: &[Value], options: &Options) -> Result<Layout> {
    if let Some(word @ Value::Str(_)) = options.get("layout") {
        let choices = [
            ("layered", &Layout::Layered),
            ("sideways", &Layout::Sideways),
            ("circular", &Layout::Circular),
        ];
        return word.to_choice("`layout`", &choices).cloned();
    }
    let Some(rule) = Rule::new(options, "layout")? else { return Ok(Layout::Layered) };
    let place = |node: &Value| to_point(&rule.of(node)?, &format!("the place of {}", node.brief()));
    Ok(Layout::Given(nodes.iter().map(place).collect::<Result<_>>()?))
}
