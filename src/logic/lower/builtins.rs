//! The built-ins that the prover can follow when an argument depends on a variable.

use std::rc::Rc;

use super::form::{Form, Kind, Progression};
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::lang::syntax::{BinaryOp, CompareOp, Name};
use crate::lang::value::{Meaning, Value};
use crate::logic::term::{Binder, Formula, Term};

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
        let parameters: &[&str] = match function.meaning() {
            Meaning::IsPower | Meaning::FloorPower => &["n", "k"],
            Meaning::Sum | Meaning::Prod => &["iterable", "start"],
            _ => &[],
        };
        if let Some(positional) = arguments.in_order(parameters)
            && let Some(result) = self.built_in(function, name, &positional)?
        {
            return Ok(result);
        }
        if let (Meaning::Min | Meaning::Max, [items], [(keyword, default)]) =
            (function.meaning(), &arguments.positional[..], &arguments.keywords[..])
            && &**keyword == "default"
        {
            return self.extreme(name, items, Some(default));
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
        let meaning = function.meaning();
        if arguments.iter().all(Form::is_numeric)
            && let Some(result) = self.of_numbers(meaning, arguments)?
        {
            return Ok(Some(result));
        }
        Ok(Some(match (meaning, arguments) {
            (Meaning::Bool, [x]) => Form::truth(self.truth(x)?),
            (Meaning::Min | Meaning::Max, [items]) => self.extreme(name, items, None)?,
            (Meaning::Min | Meaning::Max, [_, _, ..]) => {
                let items = self.sequence(Kind::Tuple, arguments.to_vec())?;
                self.extreme(name, &items, None)?
            }
            (Meaning::Sum | Meaning::Prod, [items, start @ ..])
                if start.len() < 2 && start.iter().all(Form::is_numeric) =>
            {
                let (binder, op) = if meaning == Meaning::Sum {
                    (Binder::Sum, BinaryOp::Add)
                } else {
                    (Binder::Product, BinaryOp::Mul)
                };
                let entries = self.families(items)?;
                let all = self.fold(binder, entries, &mut Self::term)?.into();
                start.first().map_or(Ok(Form::clone(&all)), |start| self.binary(op, start, &all))?
            }
            (
                Meaning::Len,
                [items @ (Form::Items(Kind::Tuple | Kind::List, _) | Form::Range(_))],
            ) => {
                let entries = self.families(items)?;
                self.fold(Binder::Sum, entries, &mut |_, _| Ok(Term::of(1)))?.into()
            }
            (Meaning::Any, [items]) => Form::truth(self.has_item(items, &mut Self::truth)?),
            (Meaning::All, [items]) => {
                Form::truth(!self.has_item(items, &mut |this, item| Ok(!this.truth(item)?))?)
            }
            (Meaning::Set | Meaning::FrozenSet, [items]) => {
                let entries = self.members(items)?;
                self.collection(Kind::Set, entries)?
            }
            (Meaning::Tuple | Meaning::List, [items]) => {
                let entries = self.families(items)?;
                self.collection(
                    if meaning == Meaning::Tuple { Kind::Tuple } else { Kind::List },
                    entries,
                )?
            }
            (Meaning::Sorted, [items]) => self.sorted(items)?,
            (Meaning::Reversed, [items @ Form::Items(Kind::Tuple | Kind::List, _)]) => {
                Form::Items(Kind::Stream, self.entries(items)?.into_iter().rev().collect())
            }
            (Meaning::Enumerate, [items]) => {
                let items = self.items(items)?;
                self.zipped(vec![
                    (0..items.len()).map(|at| Form::Known(at.into())).collect(),
                    items,
                ])?
            }
            (Meaning::Zip, _) => {
                let columns =
                    arguments.iter().map(|items| self.items(items)).collect::<Result<_>>()?;
                self.zipped(columns)?
            }
            (Meaning::Map, [mapping, items]) if mapping.is_callable() => {
                let mut entries = self.entries(items)?;
                for (is_there, item) in &mut entries {
                    let arguments =
                        Arguments { positional: vec![item.clone()], keywords: Vec::new() };
                    let mapped = self.given(is_there, |this| this.call(mapping, &arguments))?;
                    *item = mapped.unwrap_or(Form::Failed);
                }
                self.collection(Kind::Stream, entries)?
            }
            (Meaning::Selection, [items, rest @ ..]) => self.rearranged(function, items, rest)?,
            (Meaning::Range, [stop]) => self.range(&zero, stop, &Value::Int(1))?,
            (Meaning::Range, [start, stop]) => self.range(start, stop, &Value::Int(1))?,
            (Meaning::Range, [start, stop, Form::Known(step)]) => self.range(start, stop, step)?,
            _ => return Ok(None),
        }))
    }

    /// Of equal items, the first wins.
    fn extreme(&mut self, name: &str, items: &Form, default: Option<&Form>) -> Result<Form> {
        let beats = if name == "min" { CompareOp::Lt } else { CompareOp::Gt };
        let (mut best, mut has_any) =
            (default.cloned().unwrap_or(Form::Failed), Formula::from(false));
        for (is_there, item) in self.entries(items)? {
            let is_better =
                self.given(&(&is_there & &has_any), |this| this.compare(beats, &item, &best))?;
            let leads = &is_there & (!&has_any | is_better.unwrap_or_default());
            best = self.choose(&leads, item, best)?;
            has_any = has_any | is_there;
        }
        if default.is_none() {
            self.hazard(!has_any, Fault::new(format!("`{name}` needs at least one item")));
        }
        Ok(best)
    }

    fn sorted(&mut self, items: &Form) -> Result<Form> {
        let mut items = self.items(items)?;
        if items.len() > MOST_SORTED || !items.iter().all(Form::is_numeric) {
            return Err(beyond(&format!("sort anything but up to {MOST_SORTED} numbers")));
        }
        for at in (1..items.len()).flat_map(|end| (1..=end).rev()) {
            let (early, late) = (items[at - 1].clone(), items[at].clone());
            let swaps = self.compare(CompareOp::Lt, &late, &early)?;
            items[at - 1] = self.choose(&swaps, late.clone(), early.clone())?;
            items[at] = self.choose(&swaps, early, late)?;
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
