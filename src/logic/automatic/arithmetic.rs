//! Integer terms, and the formulas that compare them.
//!
//! The logic has only natural variables. So a quotient, a floor or a xor becomes a natural variable
//! with a definition, which each comparison that uses it binds, and a conditional value becomes a
//! case split in each comparison.

use std::collections::BTreeSet;
use std::ops::Range;

use dashu_base::{DivEuclid, RemEuclid};
use dashu_int::IBig;
use rustc_hash::FxHashMap;

use super::sum::{Sum, Symbol};
use super::{BitOp, Builder, Formula, MAX_BASE, Machine, Numeration, Relation, Variable};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::number::{Number, gcd, pay_for_fraction};

/// What one case of a comparison costs. Each is an automaton for the prover to build.
const STEPS_PER_CASE: usize = 5_000;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Meaning {
    Variable(Variable),
    Choice(Formula, Sum, Sum),
    /// The rest hold no choice. This one has no value where the sum is negative, and a comparison
    /// that uses it is false there, so every use must be guarded.
    Equal(Sum),
    /// Every number in the sum is at least zero and below the divisor.
    Quotient(Sum, IBig),
    Golden(Symbol),
    Bits(BitOp, Symbol, Symbol),
    /// It has no value at zero.
    FloorPower(Symbol, u64),
}

type Operation<'a> = &'a dyn Fn(&mut Arithmetic, &Sum) -> Result<Sum>;

struct Entry {
    meaning: Meaning,
    /// Unused for a choice.
    variable: Variable,
    definition: Formula,
    /// The symbols in the definition.
    uses: Vec<Symbol>,
    /// For a choice, bounds on the nodes of its test and of all those inside it.
    tests: Range<usize>,
}

#[derive(Default)]
pub struct Arithmetic {
    pub logic: Builder,
    entries: Vec<Entry>,
    symbols: FxHashMap<Meaning, Symbol>,
    compared: FxHashMap<(Sum, Option<IBig>), Formula>,
    assumed: FxHashMap<(Symbol, Formula), Sum>,
    /// The digits that some term needs, and a name for that term.
    needed: Option<(Numeration, String)>,
}

impl Arithmetic {
    pub fn numeration(&self) -> Numeration {
        self.needed.as_ref().map_or(Numeration::Base(2), |(numeration, _)| *numeration)
    }

    fn need(&mut self, numeration: Numeration, term: String) -> Result<()> {
        match self.needed.get_or_insert((numeration, term.clone())) {
            (chosen, _) if *chosen == numeration => Ok(()),
            (_, other) => Err(Fault::unknown(format!(
                "the prover cannot mix {term} with {other}: they need different digits"
            ))),
        }
    }

    fn need_powers_of(&mut self, k: u64) -> Result<()> {
        let mut bases = (2..=MAX_BASE).map(Numeration::Base);
        let base = bases.find(|base| base.exponent_of(k).is_some()).ok_or_else(|| {
            Fault::unknown(format!("the prover knows only powers of the numbers up to {MAX_BASE}"))
        })?;
        self.need(base, format!("powers of {k}"))
    }

    pub fn variable(&mut self, name: &str) -> Result<(Variable, Sum)> {
        let variable = self.logic.variable(name);
        Ok((variable, self.symbol(Meaning::Variable(variable))?.into()))
    }

    fn symbol(&mut self, meaning: Meaning) -> Result<Symbol> {
        if let Some(&known) = self.symbols.get(&meaning) {
            return Ok(known);
        }
        let (symbol, definition) = (Symbol(self.entries.len()), Formula::TRUE);
        let (name, uses) = match &meaning {
            Meaning::Variable(_) | Meaning::Choice(..) => ("", Vec::new()),
            Meaning::Equal(sum) => ("s", sum.parts.keys().copied().collect()),
            Meaning::Quotient(sum, _) => ("q", sum.parts.keys().copied().collect()),
            Meaning::Golden(x) => ("a", vec![*x]),
            Meaning::Bits(_, x, y) => ("b", vec![*x, *y]),
            Meaning::FloorPower(x, _) => ("p", vec![*x]),
        };
        let variable = match meaning {
            Meaning::Variable(variable) => variable,
            _ => self.logic.variable(name),
        };
        let mut arguments: Vec<_> = uses.iter().map(|used| self.entries[used.0].variable).collect();
        arguments.push(variable);
        let mut tests = 0..0;
        if let Meaning::Choice(test, yes, no) = &meaning {
            let inner = yes.parts.keys().chain(no.parts.keys()).map(|s| &self.entries[s.0].tests);
            let widen = |all: Range<usize>, more: &Range<usize>| {
                all.start.min(more.start)..all.end.max(more.end)
            };
            tests = inner.filter(|tests| !tests.is_empty()).fold(test.node..test.node + 1, widen);
        }
        self.entries.push(Entry { meaning: meaning.clone(), variable, definition, uses, tests });
        let own = Sum::from(symbol);
        self.entries[symbol.0].definition = match &meaning {
            Meaning::Variable(_) | Meaning::Choice(..) => Formula::TRUE,
            Meaning::Equal(sum) => self.bare(&own.minus(sum), Some(IBig::ZERO))?,
            Meaning::Quotient(sum, by) => self.bare(&sum.minus(&own.times(by)), Some(by - 1))?,
            Meaning::Golden(_) => self.logic.atom(Relation::Golden, arguments),
            Meaning::Bits(op, ..) => self.logic.atom(Relation::Bits(*op), arguments),
            &Meaning::FloorPower(x, k) => {
                let parts = [
                    self.logic.atom(Relation::Power(k), vec![variable]),
                    self.bare(&Sum::from(x).minus(&own), None)?,
                    !self.bare(&Sum::from(x).minus(&own.times(&k.into())), None)?,
                ];
                self.logic.and(parts)
            }
        };
        self.symbols.insert(meaning, symbol);
        Ok(symbol)
    }

    /// A symbol for a sum with no choice in it, wherever that sum is not negative.
    fn natural(&mut self, sum: &Sum) -> Result<Symbol> {
        sum.as_symbol().map_or_else(|| self.symbol(Meaning::Equal(sum.clone())), Ok)
    }

    /// `0 <= sum <= most`, leaving the symbols of the sum undefined.
    fn bare(&mut self, sum: &Sum, most: Option<IBig>) -> Result<Formula> {
        pay_for_fraction(sum.bits(), sum.bits())?;
        let parts =
            sum.parts.iter().map(|(s, factor)| (self.entries[s.0].variable, factor.clone()));
        let high = most.map(|most| most - &sum.constant);
        self.logic.linear(parts.collect(), Some(-&sum.constant), high)
    }

    /// Binds and defines the symbols that `formula` mentions.
    fn defining(&mut self, mut pending: Vec<Symbol>, formula: Formula) -> Result<Formula> {
        if formula.node == Formula::TRUE.node {
            return Ok(formula);
        }
        let mut defined = BTreeSet::new();
        while let Some(symbol) = pending.pop() {
            meter::spend(100 + defined.len())?;
            let entry = &self.entries[symbol.0];
            if !matches!(entry.meaning, Meaning::Variable(_)) && defined.insert(symbol) {
                pending.extend(&entry.uses);
            }
        }
        let entries = defined.iter().map(|symbol| &self.entries[symbol.0]);
        let (bound, parts): (_, Vec<_>) = entries.map(|e| (e.variable, e.definition)).unzip();
        Ok(self.logic.exists(bound, parts.into_iter().chain([formula])))
    }

    pub fn is_natural(&mut self, sum: &Sum) -> Result<Formula> {
        self.within(sum, None)
    }

    pub fn is_zero(&mut self, sum: &Sum) -> Result<Formula> {
        self.within(sum, Some(IBig::ZERO))
    }

    /// `0 <= sum <= most`.
    fn within(&mut self, sum: &Sum, most: Option<IBig>) -> Result<Formula> {
        let key = (sum.clone(), most.clone());
        if let Some(&known) = self.compared.get(&key) {
            return Ok(known);
        }
        let formula = if let Some((test, then, otherwise)) = self.split(sum)? {
            let (then, otherwise) =
                (self.within(&then, most.clone())?, self.within(&otherwise, most)?);
            self.logic.choose(test, then, otherwise)
        } else if let Some((sum, most)) = self.without_quotient(sum, &most) {
            self.within(&sum, most)?
        } else {
            let formula = self.bare(sum, most)?;
            self.defining(sum.parts.keys().copied().collect(), formula)?
        };
        self.compared.insert(key, formula);
        Ok(formula)
    }

    /// Multiplies a comparison out if its only quotient stands alone: `x <= y // 2` is `2x <= y`.
    fn without_quotient(&self, sum: &Sum, most: &Option<IBig>) -> Option<(Sum, Option<IBig>)> {
        let mut quotients = sum.parts.iter().filter_map(|(&symbol, factor)| {
            let Meaning::Quotient(inner, by) = &self.entries[symbol.0].meaning else { return None };
            Some((Sum::from(symbol), factor, inner, by))
        });
        let (quotient, factor, inner, by) =
            quotients.next().filter(|_| quotients.next().is_none())?;
        let rest = sum.minus(&quotient.times(factor)).times(by);
        let numerator = match i8::try_from(factor) {
            Ok(1) => rest.plus(inner),
            Ok(-1) => rest.minus(inner).plus(&Sum::of(by - 1)),
            _ => return None,
        };
        Some((numerator, most.as_ref().map(|most| (most + 1) * by - 1)))
    }

    pub fn choice(&mut self, test: Formula, then: Sum, otherwise: Sum) -> Result<Sum> {
        Ok(match test {
            _ if test == Formula::TRUE || then == otherwise => then,
            Formula::FALSE => otherwise,
            _ if test.negated => self.symbol(Meaning::Choice(!test, otherwise, then))?.into(),
            _ => self.symbol(Meaning::Choice(test, then, otherwise))?.into(),
        })
    }

    /// The test of the newest choice in the sum, and the sum where it holds and where it does not.
    fn split(&mut self, sum: &Sum) -> Result<Option<(Formula, Sum, Sum)>> {
        meter::check_stack()?;
        meter::spend(STEPS_PER_CASE + sum.bits())?;
        let test_of = |symbol: &Symbol| match self.entries[symbol.0].meaning {
            Meaning::Choice(test, ..) => Some(test),
            _ => None,
        };
        let Some(test) = sum.parts.keys().rev().find_map(test_of) else { return Ok(None) };
        Ok(Some((test, self.assuming(sum, test)?, self.assuming(sum, !test)?)))
    }

    /// Settles every choice by that test, however deep, so that no case contradicts an earlier one.
    fn assuming(&mut self, sum: &Sum, fact: Formula) -> Result<Sum> {
        meter::check_stack()?;
        meter::spend(100 + sum.bits())?;
        let mut result = sum.clone();
        for (&symbol, factor) in &sum.parts {
            let entry = &self.entries[symbol.0];
            let Meaning::Choice(test, yes, no) = &entry.meaning else { continue };
            let settled = match self.assumed.get(&(symbol, fact)) {
                _ if !entry.tests.contains(&fact.node) => continue,
                Some(known) => known.clone(),
                None => {
                    let (test, yes, no) = (*test, yes.clone(), no.clone());
                    let (yes, no) = (self.assuming(&yes, fact)?, self.assuming(&no, fact)?);
                    let test = if test.node == fact.node { (test == fact).into() } else { test };
                    let settled = self.choice(test, yes, no)?;
                    self.assumed.insert((symbol, fact), settled.clone());
                    settled
                }
            };
            result = result.plus(&settled.minus(&symbol.into()).times(factor));
        }
        Ok(result)
    }

    /// Applies `operation` to each case of the sum, in none of which is a choice left.
    fn by_cases(&mut self, sum: &Sum, operation: Operation) -> Result<Sum> {
        self.by_new_cases(sum, operation, &mut FxHashMap::default())
    }

    /// Many paths through the choices may end at one sum, as when truths are counted.
    fn by_new_cases(
        &mut self,
        sum: &Sum,
        operation: Operation,
        done: &mut FxHashMap<Sum, Sum>,
    ) -> Result<Sum> {
        if let Some(known) = done.get(sum) {
            return Ok(known.clone());
        }
        let Some((test, then, otherwise)) = self.split(sum)? else { return operation(self, sum) };
        let then = self.by_new_cases(&then, operation, done)?;
        let otherwise = self.by_new_cases(&otherwise, operation, done)?;
        let result = self.choice(test, then, otherwise)?;
        done.insert(sum.clone(), result.clone());
        Ok(result)
    }

    /// `sum // divisor`, for a positive divisor.
    pub fn quotient(&mut self, sum: &Sum, divisor: &IBig) -> Result<Sum> {
        if divisor.is_one() {
            return Ok(sum.clone());
        }
        // Taking whole multiples out of each number leaves a dividend that is never negative.
        self.by_cases(sum, &|this, sum| {
            pay_for_fraction(sum.bits(), sum.bits())?;
            let whole = sum.map(|number| number.div_euclid(divisor));
            let rest = sum.map(|number| number.rem_euclid(divisor).into());
            if rest.parts.is_empty() {
                return Ok(whole);
            }
            let common = rest.parts.values().fold(divisor.clone(), |all, a| gcd(&all, a).into());
            let meaning = Meaning::Quotient(rest.map(|number| number / &common), divisor / &common);
            Ok(whole.plus(&this.symbol(meaning)?.into()))
        })
    }

    /// `floor(sum * phi)`.
    pub fn golden(&mut self, sum: &Sum) -> Result<Sum> {
        self.by_cases(sum, &|this, sum| {
            if let Some(constant) = sum.as_constant() {
                return Ok(Sum::of(Number::Int(constant.clone()).mul(&Number::phi())?.floor()?));
            }
            this.need(Numeration::Zeckendorf, "φ or √5".into())?;
            let mut of =
                |sum: &Sum| this.natural(sum).and_then(|x| this.symbol(Meaning::Golden(x)));
            let (ahead, behind) = (of(sum)?.into(), Sum::of(-1).minus(&of(&sum.negated())?.into()));
            let test = this.is_natural(sum)?;
            this.choice(test, ahead, behind)
        })
    }

    /// The same value as one symbol where that is possible, which keeps later comparisons narrow.
    pub fn gathered(&mut self, sum: &Sum) -> Result<Sum> {
        let is_choice =
            |symbol: &Symbol| matches!(self.entries[symbol.0].meaning, Meaning::Choice(..));
        let is_plain = sum.numbers().all(|n| *n >= IBig::ZERO) && !sum.parts.keys().any(is_choice);
        if is_plain && sum.parts.len() > 1 {
            Ok(self.natural(sum)?.into())
        } else {
            Ok(sum.clone())
        }
    }

    /// It means nothing where either side is negative.
    pub fn bits(&mut self, op: BitOp, left: &Sum, right: &Sum) -> Result<Sum> {
        self.by_cases(left, &|this, left| {
            this.by_cases(right, &|this, right| {
                if left == right {
                    return Ok(if op == BitOp::Xor { Sum::of(0) } else { left.clone() });
                }
                this.need(Numeration::Base(2), format!("`{}`", op.symbol()))?;
                let (x, y) = (this.natural(left)?, this.natural(right)?);
                if x == y {
                    return this.bits(op, &x.into(), &y.into());
                }
                Ok(this.symbol(Meaning::Bits(op, x.min(y), x.max(y)))?.into())
            })
        })
    }

    /// The largest power of `k` that is at most `sum`. It means nothing below 1.
    pub fn floor_power(&mut self, sum: &Sum, k: u64) -> Result<Sum> {
        self.need_powers_of(k)?;
        self.by_cases(sum, &|this, sum| {
            let x = this.natural(sum)?;
            Ok(this.symbol(Meaning::FloorPower(x, k))?.into())
        })
    }

    pub fn is_power(&mut self, sum: &Sum, k: u64) -> Result<Formula> {
        self.need_powers_of(k)?;
        self.is_among(sum, &Relation::Power(k))
    }

    pub fn is_accepted(&mut self, sum: &Sum, machine: &Machine) -> Result<Formula> {
        self.need(
            Numeration::Base(machine.base),
            format!("a recursion on digits in base {}", machine.base),
        )?;
        self.is_among(sum, &Relation::Digits(machine.clone()))
    }

    fn is_among(&mut self, sum: &Sum, set: &Relation) -> Result<Formula> {
        if let Some((test, then, otherwise)) = self.split(sum)? {
            let (then, otherwise) = (self.is_among(&then, set)?, self.is_among(&otherwise, set)?);
            return Ok(self.logic.choose(test, then, otherwise));
        }
        // Where the sum is negative the symbol has no value, and the answer is rightly false.
        let x = self.natural(sum)?;
        let formula = self.logic.atom(set.clone(), vec![self.entries[x.0].variable]);
        self.defining(vec![x], formula)
    }
}
