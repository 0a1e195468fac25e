//! Prints what a checked certificate proves, in the language of the essays.

use std::collections::BTreeSet;

use super::Certificate;
use crate::logic::automatic::{Formula, Machine, Node, Question, Relation, Variable};

/// A part nested deeper than this gets a name, which also bounds the recursion here.
const MAX_DEPTH: usize = 8;

pub fn describe(certificate: &Certificate) -> String {
    let question = &certificate.question;
    let printer = Printer::new(question);
    let mut lines = Vec::new();
    for node in (0..question.nodes.len()).filter(|&node| printer.numbers[node].is_some()) {
        let body = printer.spelt_out(Formula { node, negated: false }).0;
        lines.push(format!("def {}: return {body}", printer.call(node)));
    }
    let whole = [Formula { node: question.nodes.len() - 1, negated: false }];
    let parts = match question.nodes.last() {
        Some(Node::Exists(bound, parts)) if bound.is_empty() => &parts[..],
        _ => &whole,
    };
    lines.push(printer.quantified(&question.unknowns, parts, question.is_universal).0);
    let holds = certificate.least.is_some() != question.is_universal;
    lines.push(format!("\nThis statement is {holds}."));
    if let Some(least) = certificate.least.as_ref().filter(|least| !least.is_empty()) {
        let pairs = question.unknowns.iter().zip(least);
        let pairs: Vec<_> =
            pairs.map(|(v, value)| format!("{} = {value}", printer.name(v))).collect();
        let kind = if holds { "witness" } else { "counterexample" };
        lines.push(format!("Its least {kind} is {}.", pairs.join(", ")));
    }
    if !certificate.wording.is_empty() {
        lines.push("\nThe author's wording, which is not what the kernel checked:".into());
        let is_safe = |c: char| c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric();
        let quote =
            |line: &str| format!("> {}", line.replace('\t', "    ").replace(|c| !is_safe(c), "?"));
        lines.extend(certificate.wording.lines().map(quote));
    }
    lines.join("\n")
}

/// How tightly a piece of text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Or,
    And,
    Comparison,
    Call,
}

struct Printer<'a> {
    question: &'a Question,
    free: Vec<BTreeSet<Variable>>,
    /// The number in the name of each node that has one.
    numbers: Vec<Option<usize>>,
}

impl<'a> Printer<'a> {
    fn new(question: &'a Question) -> Self {
        let mut uses = vec![0; question.nodes.len()];
        question.nodes.iter().flat_map(children).for_each(|child| uses[child] += 1);
        let mut printer = Self { question, free: Vec::new(), numbers: Vec::new() };
        let (mut depths, mut named) = (Vec::<usize>::new(), 0);
        for (node, uses) in question.nodes.iter().zip(uses) {
            let inner = children(node);
            let mut free: BTreeSet<_> =
                inner.iter().flat_map(|&i| &printer.free[i]).copied().collect();
            match node {
                Node::Atom(_, arguments) => free.extend(arguments),
                Node::Exists(bound, _) => bound.iter().for_each(|bound| _ = free.remove(bound)),
                Node::Iff(..) => {}
            }
            let depth = inner.iter().map(|&child| depths[child] + 1).max().unwrap_or(0);
            let is_short = depth == 0
                && !matches!(node, Node::Atom(Relation::Constant(_) | Relation::Above(_), _));
            let is_named = uses > 1 && !is_short || uses > 0 && depth > MAX_DEPTH;
            named += usize::from(is_named);
            depths.push(if is_named { 0 } else { depth });
            printer.numbers.push(is_named.then_some(named));
            printer.free.push(free);
        }
        printer
    }

    fn name(&self, variable: &Variable) -> &str {
        &self.question.names[variable.0]
    }

    fn call(&self, node: usize) -> String {
        let arguments: Vec<_> = self.free[node].iter().map(|free| self.name(free)).collect();
        format!("part{}({})", self.numbers[node].unwrap_or(0), arguments.join(", "))
    }

    /// In brackets, unless it holds together at least as tightly as `needed`.
    fn text(&self, formula: Formula, needed: Grip) -> String {
        let (text, grip) = match self.numbers[formula.node] {
            Some(_) => negatable(self.call(formula.node), formula.negated),
            None => self.spelt_out(formula),
        };
        if grip < needed { format!("({text})") } else { text }
    }

    fn joined(&self, parts: &[Formula], negated: bool) -> (String, Grip) {
        let (word, grip) = if negated { (" or ", Grip::Or) } else { (" and ", Grip::And) };
        let text = |&part: &Formula| self.text(if negated { !part } else { part }, Grip::And);
        (parts.iter().map(text).collect::<Vec<_>>().join(word), grip)
    }

    /// That some values satisfy all the parts, or, if `negated`, that none do.
    fn quantified(&self, bound: &[Variable], parts: &[Formula], negated: bool) -> (String, Grip) {
        let Some((&last, premises)) = parts.split_last().filter(|_| !bound.is_empty()) else {
            return self.joined(parts, negated);
        };
        let clauses: String =
            bound.iter().map(|v| format!(" for {} in naturals", self.name(v))).collect();
        let text = match (negated, premises) {
            (false, _) => format!("any({}{clauses})", self.joined(parts, false).0),
            (true, []) => format!("all({}{clauses})", self.text(!last, Grip::Or)),
            (true, _) => {
                let premises = self.joined(premises, false).0;
                format!("all({}{clauses} if {premises})", self.text(!last, Grip::Or))
            }
        };
        (text, Grip::Call)
    }

    fn spelt_out(&self, Formula { node, negated }: Formula) -> (String, Grip) {
        let equals = if negated { "!=" } else { "==" };
        let (relation, arguments) = match &self.question.nodes[node] {
            Node::Exists(bound, parts) => return self.quantified(bound, parts, negated),
            Node::Iff(left, right) => {
                let [left, right] = [left, right].map(|side| self.text(*side, Grip::Call));
                return (format!("{left} {equals} {right}"), Grip::Comparison);
            }
            Node::Atom(relation, arguments) => (relation, arguments),
        };
        let names: Vec<_> = arguments.iter().map(|argument| self.name(argument)).collect();
        let text = match relation {
            Relation::Constant(constant) => format!("{} {equals} {constant}", names[0]),
            Relation::Above(bound) if negated => format!("{} <= {bound}", names[0]),
            Relation::Above(bound) => format!("{} > {bound}", names[0]),
            Relation::Golden => format!("{} {equals} floor({} * phi)", names[1], names[0]),
            Relation::Bits(op) => {
                format!("{} {equals} {} {} {}", names[2], names[0], op.symbol(), names[1])
            }
            Relation::Digits(Machine { base, targets, accepting }) => {
                return negatable(
                    format!("accepts({base}, {targets:?}, {accepting:?}, {})", names[0]),
                    negated,
                );
            }
            Relation::Power(k) => {
                return negatable(format!("is_power({}, {k})", names[0]), negated);
            }
            Relation::Linear { low: None, high: 0, .. } if names.is_empty() => {
                return (if negated { "False" } else { "True" }.into(), Grip::Call);
            }
            Relation::Linear { coefficients, low, high } => {
                let side = |sign, constant| sum(coefficients, &names, sign, constant);
                let (left, right) = (side(1, 0), side(-1, *high));
                match (*low, negated) {
                    (None, false) if *high == -1 => format!("{left} < {}", side(-1, 0)),
                    (None, true) if *high == -1 => format!("{left} >= {}", side(-1, 0)),
                    (None, false) => format!("{left} <= {right}"),
                    (None, true) => format!("{left} > {right}"),
                    (Some(low), _) if low == *high => format!("{left} {equals} {right}"),
                    (Some(low), false) => format!("{} <= {left} <= {right}", side(-1, low)),
                    (Some(low), true) => format!("not ({} <= {left} <= {right})", side(-1, low)),
                }
            }
        };
        (text, Grip::Comparison)
    }
}

fn children(node: &Node) -> Vec<usize> {
    match node {
        Node::Atom(..) => Vec::new(),
        Node::Exists(_, parts) => parts.iter().map(|part| part.node).collect(),
        Node::Iff(left, right) => vec![left.node, right.node],
    }
}

fn negatable(call: String, negated: bool) -> (String, Grip) {
    if negated { (format!("not {call}"), Grip::Comparison) } else { (call, Grip::Call) }
}

/// The terms whose coefficients have this sign, without it, and a constant.
fn sum(coefficients: &[i64], names: &[&str], sign: i64, constant: i64) -> String {
    let terms = coefficients.iter().map(|a| a * sign).zip(names).filter(|(a, _)| *a > 0);
    let terms =
        terms.map(|(a, name)| if a == 1 { name.to_string() } else { format!("{a} * {name}") });
    let text = terms.collect::<Vec<_>>().join(" + ");
    match constant {
        _ if text.is_empty() => constant.to_string(),
        0 => text,
        1.. => format!("{text} + {constant}"),
        _ => format!("{text} - {}", -constant),
    }
}
