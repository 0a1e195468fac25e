//! Sums of chosen integers. They stay unexpanded, since comparing one needs few of its values.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::circuit::Bit;
use super::concrete::MOST_CASES;
use super::form::Form;
use super::{Lowering, beyond};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::syntax::{BinaryOp, CompareOp};
use crate::lang::value::Value;

/// Within these, no total overflows.
const LARGEST: u64 = 1 << 40;
const MOST_TERMS: usize = 1 << 20;

/// One of some integers, in rising order.
type Term = Rc<[(i64, Bit)]>;

#[derive(Clone, Default)]
pub struct Sum {
    constant: i64,
    terms: Vec<Term>,
    spelt_out: OnceCell<Form>,
}

fn term(mut values: Vec<(i64, Bit)>) -> Option<Term> {
    values.sort_unstable();
    values.iter().all(|(value, _)| value.unsigned_abs() <= LARGEST).then(|| values.into())
}

impl Sum {
    fn new(constant: i64, terms: Vec<Term>) -> Option<Self> {
        let fits = constant.unsigned_abs() <= LARGEST && terms.len() <= MOST_TERMS;
        fits.then(|| Self { constant, terms, spelt_out: OnceCell::new() })
    }

    /// With `counts_truths`, `True` is 1.
    fn of(form: &Form, counts_truths: bool) -> Option<Self> {
        let integer = |form: &Form| match form {
            Form::Known(Value::Int(small)) => Some(*small),
            Form::Known(Value::True) if counts_truths => Some(1),
            Form::Known(Value::False) if counts_truths => Some(0),
            _ => None,
        };
        match form {
            Form::Sum(sum) => {
                meter::owe(sum.terms.len() as u64);
                Self::new(sum.constant, sum.terms.clone())
            }
            Form::Choice(alternatives) => {
                let values = alternatives.iter().map(|(bit, form)| Some((integer(form)?, *bit)));
                Self::new(0, vec![term(values.collect::<Option<_>>()?)?])
            }
            _ => Self::new(integer(form)?, Vec::new()),
        }
    }

    fn plus(mut self, other: Self) -> Option<Self> {
        self.terms.extend(other.terms);
        Self::new(self.constant + other.constant, self.terms)
    }

    fn times(&self, factor: i64) -> Option<Self> {
        let scaled = |values: &Term| {
            let each = values.iter().map(|&(value, bit)| Some((value.checked_mul(factor)?, bit)));
            term(each.collect::<Option<_>>()?)
        };
        let terms = self.terms.iter().map(scaled).collect::<Option<_>>()?;
        Self::new(self.constant.checked_mul(factor)?, terms)
    }

    /// At least the number of its values.
    pub fn count(&self) -> usize {
        let ways = self.terms.iter().fold(1usize, |ways, term| ways.saturating_mul(term.len()));
        ways.min(self.terms.iter().map(spread).sum::<i64>() as usize + 1)
    }
}

fn spread(term: &Term) -> i64 {
    term[term.len() - 1].0 - term[0].0
}

/// A decision diagram for "the terms from here on come to at most so much".
struct Diagram {
    /// For each term, each value with where the term is at least that.
    steps: Vec<Vec<(i64, Bit)>>,
    /// The least and the most that the terms from each place on can come to.
    bounds: Vec<(i64, i64)>,
    nodes: FxHashMap<(usize, i64), Bit>,
}

impl Lowering {
    /// `None` if the result is best worked out value by value.
    pub fn sum_binary(&mut self, op: BinaryOp, left: &Form, right: &Form) -> Result<Option<Form>> {
        let Some((a, b)) = Sum::of(left, true).zip(Sum::of(right, true)) else { return Ok(None) };
        let sum = match (op, a.terms.len(), b.terms.len()) {
            (_, 0, 0) => None,
            (BinaryOp::Add, ..) => a.plus(b),
            (BinaryOp::Sub, ..) => b.times(-1).and_then(|b| a.plus(b)),
            (BinaryOp::Mul, 2.., 0) => a.times(b.constant),
            (BinaryOp::Mul, 0, 2..) => b.times(a.constant),
            (BinaryOp::Mod, _, 0) if b.constant > 0 => {
                return self.added_up(&a, |total| total.rem_euclid(b.constant)).map(Some);
            }
            _ => None,
        };
        Ok(sum.map(|sum| Form::Sum(sum.into())))
    }

    /// A sum as a choice among its values. Any other form stands for itself.
    pub fn spelt_out(&mut self, form: &Form) -> Result<Form> {
        let Form::Sum(sum) = form else { return Ok(form.clone()) };
        if let Some(known) = sum.spelt_out.get() {
            return Ok(known.clone());
        }
        let values = self.added_up(sum, |total| total)?;
        Ok(sum.spelt_out.get_or_init(|| values).clone())
    }

    fn added_up(&mut self, sum: &Sum, reduce: impl Fn(i64) -> i64) -> Result<Form> {
        let mut totals = vec![(reduce(sum.constant), Bit::TRUE)];
        for term in &sum.terms {
            if totals.len() * term.len() > MOST_CASES {
                return Err(beyond("go through the values of so large a sum"));
            }
            meter::spend(totals.len())?;
            let mut ways = BTreeMap::<i64, Vec<Bit>>::new();
            for &(total, earlier) in &totals {
                for &(value, bit) in term.iter() {
                    let both = self.circuit.all([earlier, bit]);
                    ways.entry(reduce(total + value)).or_default().push(both);
                }
            }
            totals =
                ways.into_iter().map(|(total, bits)| (total, self.circuit.any(bits))).collect();
            if let [(_, first), (_, second)] = &mut totals[..] {
                *second = !*first;
            }
        }
        self.choose(
            totals.into_iter().map(|(total, bit)| (bit, Form::Known(total.into()))).collect(),
        )
    }

    /// Keeps the terms that the alternatives start with, as after `if …: count += 1`.
    pub fn choose_sum(&mut self, alternatives: &[(Bit, Form)]) -> Result<Option<Form>> {
        if !alternatives.iter().any(|(_, form)| matches!(form, Form::Sum(_))) {
            return Ok(None);
        }
        let sums = alternatives.iter().map(|(_, form)| Sum::of(form, false));
        let Some(sums) = sums.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let is_common =
            |&(at, term): &(usize, &Term)| sums.iter().all(|sum| sum.terms.get(at) == Some(term));
        let common = sums[0].terms.iter().enumerate().take_while(is_common).count();
        let mut tails = Vec::new();
        for ((bit, _), sum) in alternatives.iter().zip(&sums) {
            let tail = Sum { terms: sum.terms[common..].to_vec(), ..sum.clone() };
            tails.push((*bit, self.added_up(&tail, |total| total)?));
        }
        let tail = self.choose(tails)?;
        let head = Sum { terms: sums[0].terms[..common].to_vec(), ..Sum::default() };
        Ok(match common {
            0 => Some(tail),
            _ => Sum::of(&tail, false)
                .and_then(|tail| head.plus(tail))
                .map(|sum| Form::Sum(sum.into())),
        })
    }

    /// `None` unless they are sums with enough terms to be worth a diagram.
    pub fn sum_compare(&mut self, op: CompareOp, left: &Form, right: &Form) -> Result<Option<Bit>> {
        let difference = || Sum::of(left, true)?.plus(Sum::of(right, true)?.times(-1)?);
        let Some(mut sum) = difference().filter(|sum| sum.terms.len() > 2) else { return Ok(None) };
        sum.terms.sort_by_key(|term| -spread(term));
        let mut bounds = vec![(0, 0); sum.terms.len() + 1];
        let mut steps = Vec::new();
        for (at, term) in sum.terms.iter().enumerate().rev() {
            let (least, most) = bounds[at + 1];
            bounds[at] = (least + term[0].0, most + term[term.len() - 1].0);
            meter::spend(term.len())?;
            let mut at_least =
                self.circuit.any_from(&Vec::from_iter(term.iter().map(|(_, bit)| *bit)));
            at_least[0] = Bit::TRUE;
            steps.push(term.iter().map(|(value, _)| *value).zip(at_least).collect());
        }
        steps.reverse();
        let mut diagram = Diagram { steps, bounds, nodes: FxHashMap::default() };
        let mut at_most = |most: i64| self.at_most(&mut diagram, 0, most - sum.constant);
        Ok(Some(match op {
            CompareOp::Le => at_most(0)?,
            CompareOp::Lt => at_most(-1)?,
            CompareOp::Gt => !at_most(0)?,
            CompareOp::Ge => !at_most(-1)?,
            CompareOp::Eq | CompareOp::Ne => {
                let sides = [at_most(0)?, !at_most(-1)?];
                let is_equal = self.circuit.all(sides);
                if op == CompareOp::Eq { is_equal } else { !is_equal }
            }
            _ => return Ok(None),
        }))
    }

    fn at_most(&mut self, diagram: &mut Diagram, from: usize, most: i64) -> Result<Bit> {
        let (lowest, highest) = diagram.bounds[from];
        if most >= highest || most < lowest {
            return Ok((most >= highest).into());
        }
        if let Some(&known) = diagram.nodes.get(&(from, most)) {
            return Ok(known);
        }
        meter::check_stack().and_then(|()| meter::spend(20))?;
        let mut duties = Vec::new();
        for at in 0..diagram.steps[from].len() {
            let (value, is_reached) = diagram.steps[from][at];
            let rest = self.at_most(diagram, from + 1, most - value)?;
            duties.push(self.circuit.any([!is_reached, rest]));
        }
        let node = self.circuit.all(duties);
        diagram.nodes.insert((from, most), node);
        Ok(node)
    }
}
