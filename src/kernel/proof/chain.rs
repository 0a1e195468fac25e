//! Follows a certificate from the atoms of its formula to the whole.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::connectives::{Product, Projection};
use super::walk::Walk;
use super::{Certificate, Refusal, Step, atoms, require, samples};
use crate::logic::automatic::{Automaton, Formula, MAX_TRACKS, Node, Relation, Variable};

const MISFIT: &str = "the steps do not fit the formula";

/// The least that a node or a step costs. It also bounds the length of the printed statement.
const STEP: usize = 10_000;

/// An automaton known to accept exactly the well-written values of `variables` that satisfy some
/// formula, or, if `negated`, exactly those that do not.
#[derive(Clone)]
pub struct Fact {
    pub automaton: usize,
    /// In increasing order, one for each track.
    pub variables: Vec<Variable>,
    negated: bool,
}

/// All that the check of a step depends on, so that none is made twice. Numbers name automata.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Claim<'a> {
    Atom(&'a Relation, Vec<usize>),
    /// Each operand comes with whether it is negated, and with the tracks that it reads.
    Product {
        operands: [(usize, bool, u32); 2],
        is_iff: bool,
    },
    Projection {
        operand: usize,
        tracks: usize,
        dropped: u32,
    },
}

struct Chain<'a, 'b, 'c> {
    automata: &'a [Automaton],
    walk: &'b mut Walk<'c>,
    checked: FxHashSet<(Claim<'a>, usize)>,
}

/// Returns the fact for the last node, which is not negated.
pub fn check(certificate: &Certificate, walk: &mut Walk) -> Result<Fact, Refusal> {
    let mut chain = Chain { automata: &certificate.automata, walk, checked: FxHashSet::default() };
    let mut facts: Vec<Fact> = Vec::new();
    for (node, steps) in certificate.question.nodes.iter().zip(&certificate.steps) {
        chain.walk.spend(STEP * (1 + steps.len()))?;
        let of = |part: &Formula| Fact { negated: part.negated, ..facts[part.node].clone() };
        let fact = match (node, &steps[..]) {
            (Node::Atom(relation, arguments), &[Step::Whole { witness }]) => {
                let mut order: Vec<_> = (0..arguments.len()).collect();
                order.sort_by_key(|&index| arguments[index]);
                let variables = order.iter().map(|&index| arguments[index]).collect();
                chain.establish(Claim::Atom(relation, order), witness, variables)?
            }
            (Node::Iff(left, right), &[Step::Whole { witness }]) => {
                chain.product([&of(left), &of(right)], true, witness)?
            }
            (Node::Exists(bound, parts), _) => {
                chain.exists(bound.iter().collect(), parts.iter().map(of).collect(), steps)?
            }
            _ => return Err(Refusal(MISFIT.into())),
        };
        facts.push(fact);
    }
    facts.pop().ok_or_else(|| Refusal(MISFIT.into()))
}

impl<'a> Chain<'a, '_, '_> {
    /// After each step, the node still means that some values of `bound` satisfy the whole pool.
    fn exists(
        &mut self,
        bound: BTreeSet<&Variable>,
        mut pool: Vec<Fact>,
        steps: &[Step],
    ) -> Result<Fact, Refusal> {
        for step in steps {
            self.walk.spend(pool.len() * MAX_TRACKS)?;
            let result = match step {
                &Step::Conjoin { left, right, witness } if left <= right && right < pool.len() => {
                    let second = pool.remove(right);
                    let first = if left == right { second.clone() } else { pool.remove(left) };
                    self.product([&first, &second], false, witness)?
                }
                Step::Project { operand, variables, witness } if *operand < pool.len() => {
                    let fact = pool.remove(*operand);
                    let is_local = |variable: &Variable| {
                        bound.contains(variable)
                            && fact.variables.contains(variable)
                            && pool.iter().all(|other| !other.variables.contains(variable))
                    };
                    require(!fact.negated && variables.iter().all(is_local), MISFIT)?;
                    let (tracks, mut kept) = (fact.variables.len(), fact.variables);
                    let dropped = tracks_of(variables, &kept);
                    kept.retain(|variable| !variables.contains(variable));
                    let claim = Claim::Projection { operand: fact.automaton, tracks, dropped };
                    self.establish(claim, *witness, kept)?
                }
                _ => return Err(Refusal(MISFIT.into())),
            };
            pool.push(result);
        }
        let is_done =
            |last: &Fact| !last.negated && last.variables.iter().all(|v| !bound.contains(v));
        let last = pool.pop().filter(|last| pool.is_empty() && is_done(last));
        last.ok_or_else(|| Refusal(MISFIT.into()))
    }

    fn product(&mut self, pair: [&Fact; 2], is_iff: bool, witness: usize) -> Result<Fact, Refusal> {
        let all: BTreeSet<_> = pair.iter().flat_map(|fact| &fact.variables).copied().collect();
        let all = Vec::from_iter(all);
        require(all.len() <= MAX_TRACKS, MISFIT)?;
        let operands = pair.map(|f| (f.automaton, f.negated, tracks_of(&f.variables, &all)));
        self.establish(Claim::Product { operands, is_iff }, witness, all)
    }

    fn establish(
        &mut self,
        claim: Claim<'a>,
        automaton: usize,
        variables: Vec<Variable>,
    ) -> Result<Fact, Refusal> {
        let (witness, kept) = (&self.automata[automaton], variables.len());
        match &claim {
            _ if !self.checked.insert((claim.clone(), automaton)) => {}
            Claim::Atom(relation, arguments) => {
                atoms::check(relation, arguments, witness, self.walk)?;
                samples::check(relation, arguments, witness, self.walk)?;
            }
            &Claim::Product { operands, is_iff } => {
                let operands = operands.map(|(i, negated, set)| (&self.automata[i], negated, set));
                let product = Product { operands, is_iff };
                self.walk.compare(&product, product.start(), witness, kept, product.watched())?;
            }
            &Claim::Projection { operand, tracks, dropped } => {
                let projection = Projection::new(&self.automata[operand], tracks, dropped);
                let start = projection.start(self.walk)?;
                self.walk.compare(&projection, start, witness, kept, 0)?;
            }
        }
        Ok(Fact { automaton, variables, negated: false })
    }
}

/// The set of the places in `all` that hold one of `some`.
fn tracks_of(some: &[Variable], all: &[Variable]) -> u32 {
    (0..all.len()).filter(|&track| some.contains(&all[track])).map(|track| 1 << track).sum()
}
