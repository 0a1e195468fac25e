//! Builds an automaton for each node, choosing the order of the steps and never repeating one.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::atoms::atom;
use super::meter::Meter;
use super::product::{Operand, product};
use super::project::project;
use crate::kernel::Failure;
use crate::kernel::proof::Step;
use crate::logic::automatic::{
    Automaton, Formula, MAX_TRACKS, Node, Numeration, Question, Relation, Variable,
};

/// What any step costs, however small its automaton.
const STEPS_PER_JOB: usize = 10_000;

pub struct Compiled {
    pub automata: Vec<Automaton>,
    pub steps: Vec<Vec<Step>>,
    /// The automaton of the last node, and the variables on its tracks.
    pub solutions: usize,
    pub variables: Vec<Variable>,
}

/// An automaton with variables on its tracks.
#[derive(Clone)]
struct Piece {
    automaton: usize,
    variables: Vec<Variable>,
    negated: bool,
}

/// A step without the names of its variables, so that each use of a function can share it.
#[derive(PartialEq, Eq, Hash)]
enum Job<'a> {
    Atom(&'a Relation, Vec<usize>),
    Product([(usize, bool, u32); 2], bool),
    Project(usize, usize, u32),
}

struct Compiler<'a, 'm, 'c> {
    numeration: Numeration,
    meter: &'m mut Meter<'c>,
    automata: Vec<Automaton>,
    by_content: HashTable<(u64, usize)>,
    by_job: FxHashMap<Job<'a>, usize>,
}

pub fn compile(question: &Question, meter: &mut Meter) -> Result<Compiled, Failure> {
    let (automata, by_content, by_job) = Default::default();
    let mut compiler =
        Compiler { numeration: question.numeration, meter, automata, by_content, by_job };
    let (mut pieces, mut all_steps) = (Vec::<Piece>::new(), Vec::new());
    for node in &question.nodes {
        let of = |part: &Formula| Piece { negated: part.negated, ..pieces[part.node].clone() };
        let mut steps = Vec::new();
        let piece = match node {
            Node::Atom(relation, arguments) => {
                let variables = union(arguments, &[]);
                let argument = |variable| arguments.iter().position(|other| other == variable);
                compiler.run(
                    Job::Atom(relation, variables.iter().filter_map(argument).collect()),
                    variables,
                )?
            }
            Node::Iff(left, right) => compiler.product(&of(left), &of(right), true)?,
            Node::Exists(bound, parts) => {
                compiler.exists(bound, parts.iter().map(of).collect(), &mut steps)?
            }
        };
        if !matches!(node, Node::Exists(..)) {
            steps.push(Step::Whole { witness: piece.automaton });
        }
        pieces.push(piece);
        all_steps.push(steps);
    }
    let last = pieces.pop().ok_or_else(|| Failure::Invalid("the formula is empty".into()))?;
    let (solutions, variables) = (last.automaton, last.variables);
    Ok(Compiled { automata: compiler.automata, steps: all_steps, solutions, variables })
}

impl<'a> Compiler<'a, '_, '_> {
    /// Bucket elimination: each variable is dropped as soon as one piece alone mentions it.
    fn exists(
        &mut self,
        bound: &[Variable],
        mut pool: Vec<Piece>,
        steps: &mut Vec<Step>,
    ) -> Result<Piece, Failure> {
        loop {
            self.meter.spend(20 * pool.len() * (pool.len() + bound.len()))?;
            let users = |variable: &Variable| -> Vec<usize> {
                (0..pool.len()).filter(|&i| pool[i].variables.contains(variable)).collect()
            };
            let buckets = bound.iter().map(users).filter(|bucket| !bucket.is_empty());
            let cheapest =
                buckets.min_by_key(|bucket| (bucket.len() > 1, self.cost(&pool, bucket)));
            let is_last = cheapest.is_none();
            let bucket = cheapest.unwrap_or_else(|| (0..pool.len()).collect());
            let (left, right) = match bucket[..] {
                [only] if pool[only].negated => (only, only),
                [only] if is_last => return Ok(pool.remove(only)),
                [operand] => {
                    let local = bound.iter().filter(|variable| users(variable) == [operand]);
                    let variables: Vec<_> = local.copied().collect();
                    let Piece { automaton, variables: mut kept, .. } = pool.remove(operand);
                    let job = Job::Project(automaton, kept.len(), mask(&variables, &kept));
                    kept.retain(|variable| !variables.contains(variable));
                    let piece = self.run(job, kept)?;
                    steps.push(Step::Project { operand, variables, witness: piece.automaton });
                    pool.push(piece);
                    continue;
                }
                _ => {
                    let pairs = bucket.iter().flat_map(|&i| bucket.iter().map(move |&j| (i, j)));
                    let pairs = pairs.filter(|(i, j)| i < j);
                    let best = pairs.min_by_key(|&(i, j)| self.cost(&pool, &[i, j]));
                    best.ok_or_else(|| Failure::Invalid("a conjunction is empty".into()))?
                }
            };
            let piece = self.product(&pool[left], &pool[right], false)?;
            steps.push(Step::Conjoin { left, right, witness: piece.automaton });
            pool.remove(right);
            if left != right {
                pool.remove(left);
            }
            pool.push(piece);
        }
    }

    /// A guess at how hard these pieces are to conjoin: their tracks, then a bound on the states.
    fn cost(&self, pool: &[Piece], chosen: &[usize]) -> (usize, usize) {
        let pieces = chosen.iter().map(|&index| &pool[index]);
        let tracks = pieces.clone().fold(Vec::new(), |all, piece| union(&all, &piece.variables));
        let sizes = pieces.map(|piece| self.automata[piece.automaton].states());
        (tracks.len(), sizes.fold(1, usize::saturating_mul))
    }

    fn product(&mut self, left: &Piece, right: &Piece, is_iff: bool) -> Result<Piece, Failure> {
        let all = union(&left.variables, &right.variables);
        let operands = [left, right].map(|p| (p.automaton, p.negated, mask(&p.variables, &all)));
        self.run(Job::Product(operands, is_iff), all)
    }

    fn run(&mut self, job: Job<'a>, variables: Vec<Variable>) -> Result<Piece, Failure> {
        if variables.len() > MAX_TRACKS {
            let reason = format!("the formula relates more than {MAX_TRACKS} numbers at once");
            return Err(Failure::Invalid(reason));
        }
        self.meter.spend(STEPS_PER_JOB)?;
        if let Some(&automaton) = self.by_job.get(&job) {
            return Ok(Piece { automaton, variables, negated: false });
        }
        let made = match job {
            Job::Atom(relation, ref order) => atom(self.numeration, relation, order, self.meter)?,
            Job::Product(operands, is_iff) => {
                let operands = operands.map(|(index, negated, tracks)| Operand {
                    automaton: &self.automata[index],
                    negated,
                    tracks,
                });
                product(self.numeration, operands, is_iff, self.meter)?
            }
            Job::Project(operand, tracks, dropped) => {
                project(&self.automata[operand], tracks, dropped, self.meter)?
            }
        };
        let automaton = self.intern(made);
        self.by_job.insert(job, automaton);
        Ok(Piece { automaton, variables, negated: false })
    }

    fn intern(&mut self, automaton: Automaton) -> usize {
        let hash = FxBuildHasher.hash_one(&automaton);
        let known = self.by_content.find(hash, |&(_, index)| self.automata[index] == automaton);
        known.map(|&(_, index)| index).unwrap_or_else(|| {
            self.meter.keep(&automaton);
            self.by_content.insert_unique(hash, (hash, self.automata.len()), |&(hash, _)| hash);
            self.automata.push(automaton);
            self.automata.len() - 1
        })
    }
}

fn union(first: &[Variable], second: &[Variable]) -> Vec<Variable> {
    let mut all = [first, second].concat();
    all.sort_unstable();
    all.dedup();
    all
}

/// The tracks of `all` on which one of `some` lies.
fn mask(some: &[Variable], all: &[Variable]) -> u32 {
    all.iter().rev().fold(0, |mask, variable| mask << 1 | u32::from(some.contains(variable)))
}
