//! The built-ins that cannot be written out in `models.quod`.

use super::calls::Arguments;
use super::circuit::Bit;
use super::collections::is_dense;
use super::form::{Entry, Form, Kind};
use super::streams::Source;
use super::{Lowering, beyond};
use crate::base::fault::Result;
use crate::lang::value::{Meaning, Value, journal};

/// Whether it sorts among its like in one way only, whatever else is in the list.
fn is_totally_ordered(key: &Value) -> bool {
    match key {
        Value::Tuple(items) => key.class().is_none() && items.iter().all(is_totally_ordered),
        _ => key.is_numeric() || key.as_str().is_some(),
    }
}

impl Lowering {
    fn is_library(&self, function: &Value, name: &str) -> bool {
        let own = self.engine.variable(&self.built_ins, &name.into()).peek();
        own.is_some_and(|own| own.address() == function.address())
    }

    /// `None` for a function that can only be tabulated.
    pub fn built_in(&mut self, function: &Value, arguments: &Arguments) -> Result<Option<Form>> {
        let Value::Builtin(builtin) = function else { return Ok(None) };
        if !self.is_library(function, builtin.name) {
            return Ok(None);
        }
        let Arguments { positional, keywords } = arguments;
        let named =
            |name: &str| keywords.iter().find(|(own, _)| **own == *name).map(|(_, form)| form);
        let mut made =
            |kind, items| self.collect(items).and_then(|items| self.collection(kind, items));
        Ok(Some(match (builtin.meaning, &positional[..], keywords.len()) {
            (Meaning::Tuple, [items], 0) => made(Kind::Tuple, items)?,
            (Meaning::List, [items], 0) => made(Kind::List, items)?,
            (Meaning::Set, [items], 0) => made(Kind::Set, items)?,
            (Meaning::FrozenSet, [items], 0) => made(Kind::FrozenSet, items)?,
            (Meaning::Dict, [items], 0) => self.split(items, |this, items| match items.kind() {
                Some(kind) if kind.is_mapping() => {
                    this.entries(items).and_then(|own| this.collection(Kind::Dict, own.to_vec()))
                }
                None if items.is_atomic() => Err(beyond("make a dict of this")),
                _ => this.call_model("of_pairs", std::slice::from_ref(items)),
            })?,
            (Meaning::Bool, [value], 0) => self.truth(value)?.into(),
            (Meaning::Int, [sum @ Form::Sum(_)], 0) => sum.clone(),
            (Meaning::All, [items], 0) => self.quantify(false, items)?,
            (Meaning::Any, [items], 0) => self.quantify(true, items)?,
            (Meaning::Len, [items], 0) => self.split(items, |this, items| match items {
                Form::Items(..) => this.length(items),
                _ => this.tabulate(std::slice::from_ref(items), |items| function.call(items)),
            })?,
            (Meaning::Reversed, [items], 0) => {
                let (entries, watch) = self.early(|this| match this.contents(items)? {
                    items if items.kind().is_some_and(Kind::is_sequence) => this.entries(&items),
                    _ => Err(beyond("reverse this")),
                })?;
                self.stream(Source::Listed(entries.iter().rev().cloned().collect(), watch))
            }
            (Meaning::Sorted, [items], count)
                if count == named("key").iter().chain(&named("reverse")).count() =>
            {
                self.sorted(items, named("key"), named("reverse"))?
            }
            (Meaning::Zip, sources, 0) => self.zip(sources)?,
            (Meaning::Selection, [items, rest @ ..], 0) => self.selected(function, items, rest)?,
            (_, [Form::Stream(_), ..], 0) if builtin.name == "next" => {
                self.call_model("first_of", positional)?
            }
            _ => match self.model(builtin.name, None)? {
                Some(model) => self.call(&model, arguments)?,
                None => return Ok(None),
            },
        }))
    }

    /// A `Counter` or a `defaultdict` that is to hold chosen values, now or later.
    pub fn derived_dict(
        &mut self,
        class: &Value,
        arguments: &Arguments,
        is_few: bool,
    ) -> Result<Option<Form>> {
        let is = |name| {
            matches!(class, Value::Class(own) if &*own.name == name) && self.is_library(class, name)
        };
        match (&arguments.positional[..], &arguments.keywords[..]) {
            ([Form::Known(made)], [])
                if is("defaultdict")
                    && matches!(made.meaning(), Meaning::Int | Meaning::List | Meaning::Set) =>
            {
                return self.collection(Kind::Defaults(made.meaning()), Vec::new()).map(Some);
            }
            (_, []) if is("Counter") => {}
            _ => return Ok(None),
        }
        let counts = self.collection(Kind::Counter, Vec::new())?;
        let [items] = &arguments.positional[..] else {
            return Ok(arguments.positional.is_empty().then_some(counts));
        };
        let contents = self.contents(items)?;
        let is_plain = contents.kind().is_some_and(|kind| !kind.is_mapping());
        if is_few || !(is_plain || matches!(contents, Form::Stream(_))) {
            return Ok(None);
        }
        self.call_model("counted", &[counts, items.clone()]).map(Some)
    }

    /// Sorts every value that each item may have, and keeps those that the items do have.
    fn sorted(&mut self, items: &Form, key: Option<&Form>, reverse: Option<&Form>) -> Result<Form> {
        let items = self.collect(items)?;
        let cases = self.spread(&items)?;
        let mut keys = Vec::new();
        for (_, value) in &cases {
            let own = Form::Known(value.clone());
            keys.push(match key.filter(|key| !matches!(key, Form::Known(Value::None))) {
                Some(key) => self.early(|this| this.call(key, &Arguments::of(&[own])))?.0,
                None => own,
            });
        }
        let known = |key| match key {
            Form::Known(key) if is_totally_ordered(&key) => Ok(key),
            _ => Err(beyond("sort by these keys")),
        };
        let keys = keys.into_iter().map(known).collect::<Result<_>>()?;
        let is_reversed = match reverse.map(|reverse| self.truth(reverse)).transpose()? {
            None | Some(Bit::FALSE) => false,
            Some(Bit::TRUE) => true,
            _ => return Err(beyond("sort in an order that depends on the choices")),
        };
        let places = (0..cases.len()).map(Value::from).collect();
        let order = journal::leaving_no_trace(|| Value::sort(places, Some(keys), is_reversed))?;
        let entry = |place: &Value| {
            let (is_there, value) = cases[place.to_index(cases.len())?].clone();
            Ok(Entry { is_there, ..Form::Known(value).into() })
        };
        let entries = order.iter().map(entry).collect::<Result<Vec<_>>>()?;
        let mut entries = self.compact(&entries, items.len())?;
        if is_dense(&items) {
            entries.iter_mut().for_each(|entry| entry.is_there = Bit::TRUE);
        }
        self.collection(Kind::List, entries)
    }

    fn zip(&mut self, sources: &[Form]) -> Result<Form> {
        let collected = |this: &mut Self| -> Result<Vec<_>> {
            sources.iter().map(|source| this.collect_early(source)).collect()
        };
        let (columns, watch) = self.early(collected)?;
        let shortest = columns.iter().map(Vec::len).min().unwrap_or(0);
        let columns = columns.iter().map(|column| self.compact(column, shortest));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let shortest = columns.iter().map(Vec::len).min().unwrap_or(0);
        let row = |at: usize| {
            let is_there = self.circuit.all(columns.iter().map(|column| column[at].is_there));
            let items = columns.iter().map(|column| column[at].item.clone());
            Ok(Entry { is_there, ..self.tuple(items)?.into() })
        };
        let rows = (0..shortest).map(row).collect::<Result<_>>()?;
        Ok(self.stream(Source::Listed(rows, watch)))
    }

    /// For a function that makes tuples of items without looking at them. It runs on their places.
    fn selected(&mut self, function: &Value, items: &Form, rest: &[Form]) -> Result<Form> {
        let is_lazy = matches!(function, Value::Builtin(builtin) if builtin.name == "pairwise");
        let (items, watch) = self.early(|this| this.collect_early(items))?;
        // Where the size of a pick is given, it is there if all its members are.
        let has_size = matches!(rest, [Form::Known(Value::Int(_))]);
        let items = match is_lazy {
            true => self.compact(&items, items.len())?,
            false if has_size || is_dense(&items) => items,
            false => return Err(beyond("arrange items whose number depends on the choices")),
        };
        if self.count(rest)? > 1 {
            return Err(beyond("pick a chosen number of items"));
        }
        let places = Form::Known(Value::tuple((0..items.len()).map(Value::from)));
        let picks = self.tabulate(&[&[places], rest].concat(), |given| function.call(given))?;
        let mut rows = Vec::new();
        for pick in self.fixed_items(&picks)? {
            let places = self.cases(&pick)?.remove(0).1.to_vec()?;
            let picked = places.iter().map(|place| Ok(&items[place.to_index(items.len())?]));
            let picked = picked.collect::<Result<Vec<_>>>()?;
            let is_there = self.circuit.all(picked.iter().map(|entry| entry.is_there));
            let row = self.tuple(picked.iter().map(|entry| entry.item.clone()))?;
            rows.push(Entry { is_there, ..row.into() });
        }
        let watch = if is_lazy { watch } else { Default::default() };
        Ok(self.stream(Source::Listed(rows.into(), watch)))
    }

    /// `"".join(items)`, where each item is one letter.
    pub fn joined(&mut self, items: &Form) -> Result<Form> {
        let entries = self.collect(items)?;
        let is_letter =
            |value: &Value| matches!(value, Value::Str(text) if text.chars().count() == 1);
        for (bit, value) in self.spread(&entries)? {
            if !is_letter(&value) {
                self.hazard(bit, beyond("join anything but single letters"))?;
            }
        }
        self.collection(Kind::Str, entries)
    }
}
