//! Puts a formula into the logic that automata decide, if it fits.

use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use super::{Arithmetic, Formula, Linear, Question, Sum, Variable};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::logic::term::{self, Atom, Grain, Kind, Sign, Sort, Term};
use crate::number::Number;

/// What becomes of an integer that automata cannot follow, such as a product of two variables.
#[derive(Clone, Copy, PartialEq)]
pub enum Strangers {
    Refused,
    /// Outside quantifiers it may take any value, so a formula with no solution has none in truth.
    Free,
}

pub struct Encoding {
    terms: Arithmetic,
    strangers: Strangers,
    /// Each natural variable is one unknown, and any other integer the difference of two.
    unknowns: Vec<Variable>,
    values: FxHashMap<Term, Linear>,
    formulas: FxHashMap<Atom, Formula>,
    /// The variables of the quantifiers that have been opened are newer than this.
    newest_free: u64,
    newest: u64,
}

const UNFIT: &str = "automata cannot read this statement";

fn unfit() -> Fault {
    Fault::unknown(UNFIT)
}

/// Whether the formula is of another kind, rather than too large.
pub fn is_unfit(fault: &Fault) -> bool {
    fault.message() == UNFIT
}

impl Encoding {
    /// The first unknowns are those of these variables, which must be all that the formulas have.
    pub fn new(variables: &[term::Variable], strangers: Strangers) -> Result<Self> {
        let newest = variables.iter().map(|variable| variable.serial).max().unwrap_or(0);
        let (terms, unknowns, values, formulas) = Default::default();
        let mut encoding =
            Self { terms, strangers, unknowns, values, formulas, newest_free: newest, newest };
        for variable in variables
            .iter()
            .filter(|variable| variable.sort.is_integer() || strangers == Strangers::Refused)
        {
            let own = encoding.declare(variable.into(), &variable.name)?;
            encoding.unknowns.extend(own);
        }
        Ok(encoding)
    }

    pub fn question(&mut self, formula: &Term, is_universal: bool) -> Result<Question> {
        let formula = self.formula(formula)?;
        Ok(self.terms.logic.question(
            self.terms.numeration(),
            &self.unknowns,
            &[formula],
            is_universal,
        ))
    }

    /// The values of the variables at a solution.
    pub fn point(variables: &[term::Variable], solution: &[UBig]) -> Vec<Number> {
        let mut numbers = solution.iter().cloned().map(IBig::from);
        let mut next = || numbers.next().unwrap_or_default();
        let value = |variable: &term::Variable| match variable.sort.sign {
            Sign::Any => next() - next(),
            Sign::NonNegative => next(),
            Sign::Positive => next() + 1,
        };
        variables.iter().map(value).map(Number::Int).collect()
    }

    fn declare(&mut self, term: Term, name: &str) -> Result<Vec<Variable>> {
        let Sort { grain, sign } = term.sort();
        // A step of a longer proof must ask the same question whatever its variables are called.
        let name = if self.strangers == Strangers::Free { "x" } else { name };
        let (first, mut value) = self.terms.variable(name)?;
        let mut own = vec![first];
        match (grain, sign) {
            (Grain::Real, _) | (Grain::Truth, Sign::Positive) => return Err(unfit()),
            (Grain::Truth, _) => {
                let is_zero = self.terms.is_zero(&value)?;
                value = self.terms.choice(is_zero, Sum::of(0), Sum::of(1))?;
            }
            (_, Sign::Positive) => value = value.plus(&Sum::of(1)),
            (_, Sign::NonNegative) => {}
            (_, Sign::Any) => {
                let (second, taken) = self.terms.variable(name)?;
                own.push(second);
                value = value.minus(&taken);
            }
        }
        self.values.insert(term, value.into());
        Ok(own)
    }

    pub fn formula(&mut self, formula: &Term) -> Result<Formula> {
        meter::check_stack()?;
        let formula = formula.truth();
        let Some((atom, affirms)) = formula.as_literal() else {
            return Ok(formula.is_true().into());
        };
        let own = match self.formulas.get(atom) {
            Some(known) => *known,
            None => self.proposition(atom)?,
        };
        self.formulas.insert(atom.clone(), own);
        Ok(if affirms { own } else { !own })
    }

    fn proposition(&mut self, atom: &Atom) -> Result<Formula> {
        let zero = Linear::from(Sum::of(0));
        match (atom.kind(), atom.parts()) {
            (Kind::Zero, [gap]) if let Some((a, b)) = two_truths(gap) => {
                let (a, b) = (self.formula(&a)?, self.formula(&b)?);
                Ok(self.terms.logic.iff(a, b))
            }
            (Kind::Zero, [gap]) => self.linear(gap).and_then(|gap| self.terms.equal(&gap, &zero)),
            (Kind::NonNegative, [gap]) => {
                self.linear(gap).and_then(|gap| self.terms.at_most(&zero, &gap))
            }
            (Kind::And, parts) => {
                let parts =
                    parts.iter().map(|part| self.formula(part)).collect::<Result<Vec<_>>>()?;
                Ok(self.terms.logic.and(parts))
            }
            (Kind::IsPower(k), [n]) => self.sum(n).and_then(|n| self.terms.is_power(&n, *k)),
            (Kind::Accepts(machine), [n]) => {
                self.sum(n).and_then(|n| self.terms.is_accepted(&n, machine))
            }
            _ if atom.is_universal() => {
                let (variable, body) = atom.opened(self.newest);
                self.newest = variable.serial;
                let own = self.declare((&variable).into(), &variable.name)?;
                let body = self.formula(&body)?;
                Ok(!self.terms.logic.exists(own, [!body]))
            }
            _ => self
                .stranger(&atom.term())
                .and_then(|value| Ok(!self.terms.equal(&value, &zero)?)),
        }
    }

    fn sum(&mut self, integer: &Term) -> Result<Sum> {
        self.linear(integer)?.as_sum().cloned().ok_or_else(unfit)
    }

    fn linear(&mut self, term: &Term) -> Result<Linear> {
        meter::check_stack()?;
        let mut total = Linear::from(Sum::of(0));
        for (monomial, factor) in term.parts() {
            let (roots, rest): (Vec<_>, Vec<_>) =
                monomial.iter().cloned().partition(|(atom, _)| atom.term().is_unit());
            let mut coefficient = Number::from(factor.clone());
            for (root, exponent) in roots {
                let square = Number::from(root.parts()[0].constant_part());
                coefficient = coefficient.mul(&square.sqrt()?.pow(&i64::from(exponent).into())?)?;
            }
            let coefficient = Linear::constant(&coefficient)?.ok_or_else(unfit)?;
            total = total.plus(&self.monomial(&rest)?.times(&coefficient)?.ok_or_else(unfit)?)?;
        }
        Ok(total)
    }

    fn monomial(&mut self, monomial: &[(Atom, u32)]) -> Result<Linear> {
        let whole = Term::of_monomial(monomial);
        if let Some(known) = self.values.get(&whole) {
            return Ok(known.clone());
        }
        let value = match monomial {
            [] => Sum::of(1).into(),
            [(atom, 1)] => self.atom(atom)?,
            _ => match self.product(monomial)? {
                Some(product) => product,
                None => self.stranger(&whole)?,
            },
        };
        self.values.insert(whole, value.clone());
        Ok(value)
    }

    /// A product is linear if one factor takes only a few values, and the rest is linear.
    fn product(&mut self, monomial: &[(Atom, u32)]) -> Result<Option<Linear>> {
        for (at, (atom, exponent)) in monomial.iter().enumerate() {
            let Some(cases) = atom.term().few_values() else { continue };
            let rest = self.monomial(&[&monomial[..at], &monomial[at + 1..]].concat())?;
            let mut product = Linear::from(Sum::of(0));
            for (test, value) in cases {
                let factor = self.linear(&Term::of(value).pow((*exponent).into()))?;
                let (test, case) = (self.formula(&test)?, rest.times(&factor)?.ok_or_else(unfit)?);
                product = self.terms.choose(test, &case, &product)?;
            }
            return Ok(Some(product));
        }
        Ok(None)
    }

    fn atom(&mut self, atom: &Atom) -> Result<Linear> {
        let (zero, one) = (Sum::of(0), Sum::of(1));
        Ok(Linear::from(match (atom.kind(), atom.parts()) {
            (Kind::If, [test, a, b]) => {
                let (test, a, b) = (self.formula(test)?, self.linear(a)?, self.linear(b)?);
                return self.terms.choose(test, &a, &b);
            }
            _ if atom.sort().grain == Grain::Truth => {
                let holds = self.formula(&atom.term())?;
                self.terms.choice(holds, one, zero)?
            }
            (Kind::Floor, [a]) if let Ok(a) = self.linear(a) => self.terms.floor(&a)?,
            (Kind::Remainder, [a, by])
                if let Some(by) = by.as_integer().filter(|by| *by > IBig::ZERO) =>
            {
                let a = self.sum(a)?;
                a.minus(&self.terms.quotient(&a, &by)?.times(&by))
            }
            (Kind::Power, [base, n]) if base.as_small() == Some(-1) => {
                let is_odd = self.formula(&n.remainder(&Term::of(2)))?;
                self.terms.choice(is_odd, Sum::of(-1), one)?
            }
            (Kind::Bits(op), [a, b]) => {
                let has_value = self.formula(&(a.non_negative() & b.non_negative()))?;
                let (a, b) = (self.sum(a)?, self.sum(b)?);
                let value = self.terms.bits(*op, &a, &b)?;
                self.terms.choice(has_value, value, zero)?
            }
            (Kind::FloorPower(k), [n]) => {
                let (has_value, n) = (self.formula(&n.plus(-1).non_negative())?, self.sum(n)?);
                let value = self.terms.floor_power(&n, *k)?;
                self.terms.choice(has_value, value, zero)?
            }
            _ => return self.stranger(&atom.term()),
        }))
    }

    fn stranger(&mut self, term: &Term) -> Result<Linear> {
        if !self.values.contains_key(term) {
            if self.strangers == Strangers::Refused || term.newest() > self.newest_free {
                return Err(unfit());
            }
            let own = self.declare(term.clone(), "t")?;
            self.unknowns.extend(own);
        }
        Ok(self.values[term].clone())
    }
}

/// The two formulas that agree just where `gap` is zero, if it has that form.
fn two_truths(gap: &Term) -> Option<(Term, Term)> {
    let first = gap.atoms().last().filter(|atom| atom.sort().grain == Grain::Truth)?.term();
    let second = &first - gap;
    second.as_literal().is_some().then_some((first, second))
}
