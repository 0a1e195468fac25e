//! The built-ins that the prover can follow when an argument depends on a variable.

use std::rc::Rc;

use super::form::{Form, Kind, Progression};
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::lang::syntax::{BinaryOp, CompareOp, Name, UnaryOp};
use crate::lang::value::Value;
use crate::logic::automatic::{Formula, Sum};
use crate::number::Number;

/// Sorting takes a case for each order of the items.
const MOST_SORTED: usize = 5;

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Form>,
    pub keywords: Vec<(Name, Form)>,
}

type KnownArguments = (Vec<Value>, Vec<(Name, Value)>);

impl Arguments {
    pub fn all(&self) -> impl Iterator<Item = &Form> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, form)| form))
    }

    pub fn known(&self) -> Option<KnownArguments> {
        let positional = self.positional.iter().map(|form| form.as_known().cloned());
        let keywords =
            self.keywords.iter().map(|(name, form)| Some((name.clone(), form.as_known()?.clone())));
        positional.collect::<Option<_>>().zip(keywords.collect())
    }

    /// By position, after any keywords that carry on where the positional ones stop.
    fn in_order(&self, parameters: &[&str]) -> Option<Vec<Form>> {
        let named = parameters.iter().skip(self.positional.len()).take(self.keywords.len());
        let named = named.map(|wanted| self.keywords.iter().find(|(name, _)| &**name == *wanted));
        let named = named.map(|found| found.map(|(_, form)| form.clone()));
        let all: Vec<_> =
            self.positional.iter().cloned().map(Some).chain(named).collect::<Option<_>>()?;
        (all.len() == self.all().count()).then_some(all)
    }
}

impl Translator {
    /// Calls a function that is written in Rust.
    pub fn call_native(&mut self, function: &Value, arguments: &Arguments) -> Result<Form> {
        if arguments.all().any(|argument| matches!(argument, Form::Failed)) {
            return Ok(Form::Failed);
        }
        let name = if let Value::Builtin(builtin) = function { builtin.name } else { "" };
        let parameters: &[&str] = if name.ends_with("_power") { &["n", "k"] } else { &[] };
        if let Some(positional) = arguments.in_order(parameters)
            && let Some(result) = self.built_in(function, name, &positional)?
        {
            return Ok(result);
        }
        // Any function can be run on each value of an argument that takes only a few.
        for (at, argument) in arguments.positional.iter().enumerate() {
            let is_split = matches!(argument, Form::Either(..));
            let Some(few) =
                (if is_split { Some(argument.clone()) } else { self.enumerated(argument)? })
            else {
                continue;
            };
            return self.each_kind(&few, &mut |this, value| {
                let mut arguments = arguments.clone();
                arguments.positional[at] = value.clone();
                this.call(&Form::Known(function.clone()), &arguments)
            });
        }
        Err(beyond(&match name {
            "" => "call this with a variable".into(),
            _ => format!("follow this use of `{name}` on a variable"),
        }))
    }

    fn built_in(
        &mut self,
        function: &Value,
        name: &str,
        arguments: &[Form],
    ) -> Result<Option<Form>> {
        let zero = Form::Known(Value::Int(0));
        Ok(Some(match (name, arguments) {
            ("bool", [x]) => self.truth(x)?.into(),
            ("floor", [x]) => self.floor(x)?,
            ("ceil", [x]) => self.ceiling(x)?,
            ("int" | "trunc", [x]) if x.is_numeric() => {
                let is_negative = self.compare(CompareOp::Lt, x, &zero)?;
                self.branch(
                    is_negative,
                    |this, up| if up { this.ceiling(x) } else { this.floor(x) },
                )?
            }
            ("abs", [x]) => {
                let is_negative = self.compare(CompareOp::Lt, x, &zero)?;
                let sign = |is_negative| if is_negative { UnaryOp::Minus } else { UnaryOp::Plus };
                self.branch(is_negative, |this, is_negative| this.unary(sign(is_negative), x))?
            }
            ("round", [x]) if x.is_numeric() => self.round(x)?,
            ("divmod", [a, b]) => {
                let both =
                    vec![self.binary(BinaryOp::FloorDiv, a, b)?, self.binary(BinaryOp::Mod, a, b)?];
                self.sequence(Kind::Tuple, both)?
            }
            ("min" | "max", [items]) => self.extreme(name, items)?,
            ("min" | "max", [_, _, ..]) => {
                let items = self.sequence(Kind::Tuple, arguments.to_vec())?;
                self.extreme(name, &items)?
            }
            ("sum", [items]) => self.total(items, zero)?,
            ("sum", [items, start]) if start.is_numeric() => self.total(items, start.clone())?,
            ("len", [Form::Items(Kind::Tuple | Kind::List, entries)]) => {
                let ones =
                    entries.iter().map(|(is_there, _)| (Formula::TRUE, Form::from(*is_there)));
                self.total(&Form::Items(Kind::List, ones.collect()), zero)?
            }
            ("len", [Form::Range(range)]) if let Some(stop) = &range.stop => {
                let (sign, is_inhabited) =
                    (range.step.signum(), self.is_before_stop(range, &range.start)?);
                let behind = self
                    .terms
                    .quotient(&range.start.minus(stop).times(&sign), &(&range.step * sign))?;
                self.terms.choice(is_inhabited, behind.negated(), Sum::of(0))?.into()
            }
            ("all" | "any", [items]) => {
                let mut deciding = Vec::new();
                for (is_there, item) in self.entries(items)? {
                    let holds =
                        self.given(is_there, |this| this.truth(&item))?.unwrap_or(Formula::FALSE);
                    deciding.push(
                        self.terms
                            .logic
                            .and([is_there, if name == "any" { holds } else { !holds }]),
                    );
                }
                let is_decided = self.terms.logic.or(deciding);
                Form::from(if name == "any" { is_decided } else { !is_decided })
            }
            ("tuple" | "list", [items]) => {
                let entries = self.entries(items)?;
                self.collection(if name == "tuple" { Kind::Tuple } else { Kind::List }, entries)?
            }
            ("sorted", [items]) => self.sorted(items)?,
            ("reversed", [items @ Form::Items(Kind::Tuple | Kind::List, _)]) => {
                Form::Items(Kind::Stream, self.entries(items)?.into_iter().rev().collect())
            }
            ("enumerate", [items]) => {
                let items = self.items(items)?;
                self.zipped(vec![
                    (0..items.len()).map(|at| Form::Known(at.into())).collect(),
                    items,
                ])?
            }
            ("zip", _) => {
                let columns =
                    arguments.iter().map(|items| self.items(items)).collect::<Result<_>>()?;
                self.zipped(columns)?
            }
            ("map", [mapping, items]) if mapping.is_callable() => {
                let mut entries = self.entries(items)?;
                for (is_there, item) in &mut entries {
                    let arguments =
                        Arguments { positional: vec![item.clone()], keywords: Vec::new() };
                    let mapped = self.given(*is_there, |this| this.call(mapping, &arguments))?;
                    *item = mapped.unwrap_or(Form::Failed);
                }
                self.collection(Kind::Stream, entries)?
            }
            ("combinations" | "permutations" | "pairwise", [items, rest @ ..]) => {
                self.rearranged(function, items, rest)?
            }
            ("range", [stop]) => self.range(&zero, stop, &Value::Int(1))?,
            ("range", [start, stop]) => self.range(start, stop, &Value::Int(1))?,
            ("range", [start, stop, Form::Known(step)]) => self.range(start, stop, step)?,
            ("is_power" | "floor_power", [n, Form::Known(Value::Int(k @ 2..))]) => {
                let n = self.integer(n, "`n`")?;
                if name == "is_power" {
                    return Ok(Some(self.terms.is_power(&n, *k as u64)?.into()));
                }
                let is_small = self.terms.is_natural(&n.negated())?;
                self.hazard(is_small, Fault::new("no power is as small as this"));
                self.terms.floor_power(&n, *k as u64)?.into()
            }
            _ => return Ok(None),
        }))
    }

    fn ceiling(&mut self, form: &Form) -> Result<Form> {
        let negated = self.unary(UnaryOp::Minus, form)?;
        let floor = self.floor(&negated)?;
        self.unary(UnaryOp::Minus, &floor)
    }

    /// A tie goes to the even integer.
    fn round(&mut self, form: &Form) -> Result<Form> {
        let half = self.term(&Form::Known(Number::fraction(1.into(), 2.into())?.into()))?;
        let raised = self.term(form)?.plus(&half)?;
        let nearest = self.terms.floor(&raised)?;
        let parity = nearest.minus(&self.terms.quotient(&nearest, &2.into())?.times(&2.into()));
        let is_tie = self.terms.equal(&raised, &nearest.clone().into())?;
        Ok(self.terms.choice(is_tie, nearest.minus(&parity), nearest)?.into())
    }

    /// Of equal items, the first wins.
    fn extreme(&mut self, name: &str, items: &Form) -> Result<Form> {
        let beats = if name == "min" { CompareOp::Lt } else { CompareOp::Gt };
        let (mut best, mut has_any) = (Form::Failed, Formula::FALSE);
        for (is_there, item) in self.entries(items)? {
            let are_rivals = self.terms.logic.and([is_there, has_any]);
            let is_better = self.given(are_rivals, |this| this.compare(beats, &item, &best))?;
            let leads = self.terms.logic.or([!has_any, is_better.unwrap_or(Formula::FALSE)]);
            let leads = self.terms.logic.and([is_there, leads]);
            best = self.choose(leads, item, best)?;
            has_any = self.terms.logic.or([has_any, is_there]);
        }
        self.hazard(!has_any, Fault::new(format!("`{name}` needs at least one item")));
        Ok(best)
    }

    fn total(&mut self, items: &Form, mut total: Form) -> Result<Form> {
        for (is_there, item) in self.entries(items)? {
            let added = self.choose(is_there, item, Form::Known(Value::Int(0)))?;
            total = self.binary(BinaryOp::Add, &total, &added)?;
        }
        Ok(total)
    }

    fn sorted(&mut self, items: &Form) -> Result<Form> {
        let mut items = self.items(items)?;
        if items.len() > MOST_SORTED || !items.iter().all(Form::is_numeric) {
            return Err(beyond(&format!("sort anything but up to {MOST_SORTED} numbers")));
        }
        for at in (1..items.len()).flat_map(|end| (1..=end).rev()) {
            let (early, late) = (items[at - 1].clone(), items[at].clone());
            let swaps = self.compare(CompareOp::Lt, &late, &early)?;
            items[at - 1] = self.choose(swaps, late.clone(), early.clone())?;
            items[at] = self.choose(swaps, early, late)?;
        }
        self.sequence(Kind::List, items)
    }

    fn zipped(&mut self, columns: Vec<Vec<Form>>) -> Result<Form> {
        let rows = 0..columns.iter().map(Vec::len).min().unwrap_or(0);
        let row = |at: usize| {
            self.sequence(Kind::Tuple, columns.iter().map(|items| items[at].clone()).collect())
        };
        let rows = rows.map(row).collect::<Result<_>>()?;
        self.sequence(Kind::Stream, rows)
    }

    /// For a function that makes tuples of some items without looking at them. It runs on their places.
    fn rearranged(&mut self, function: &Value, items: &Form, rest: &[Form]) -> Result<Form> {
        let items = self.items(items)?;
        let places = Form::Known(Value::list((0..items.len()).map(Value::from)));
        let arguments = Arguments { positional: [&[places], rest].concat(), keywords: Vec::new() };
        let Some((positional, _)) = arguments.known() else {
            return Err(beyond("pick a variable number of items"));
        };
        let (picks, mut rows) = (self.attempt(|| function.call(&positional))?, Vec::new());
        for pick in self.items(&picks)? {
            let places = pick.as_known().map_or(Ok(Vec::new()), Value::to_vec)?;
            let row = places.iter().map(|place| Ok(items[place.to_index(items.len())?].clone()));
            rows.push(self.sequence(Kind::Tuple, row.collect::<Result<_>>()?)?);
        }
        self.sequence(Kind::Stream, rows)
    }

    fn range(&mut self, start: &Form, stop: &Form, step: &Value) -> Result<Form> {
        const BOUND: &str = "a bound of `range`";
        let (start, stop) = (self.integer(start, BOUND)?, Some(self.integer(stop, BOUND)?));
        match step.to_big(BOUND) {
            Ok(step) if !step.is_zero() => {
                Ok(Form::Range(Rc::new(Progression { start, stop, step })))
            }
            _ => self.fail(Fault::new("the step of a range must be an integer other than zero")),
        }
    }
}
