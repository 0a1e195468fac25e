//! Making, indexing and changing tuples, lists, sets and dicts.

use std::rc::Rc;

use super::circuit::Bit;
use super::concrete::{MOST_CASES, listed, made};
use super::form::{Entry, Form, Kind};
use super::{Lowering, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::syntax::BinaryOp;
use crate::lang::value::{Meaning, Slice, Value, journal};

pub fn is_dense(entries: &[Entry]) -> bool {
    entries.iter().all(|entry| entry.is_there == Bit::TRUE)
}

impl Lowering {
    /// Of `Items` or a known collection. Those of a set are in no order.
    pub fn entries(&mut self, contents: &Form) -> Result<Rc<[Entry]>> {
        let known = |value: &Value| Form::Known(value.clone());
        match contents {
            Form::Items(_, entries) => Ok(entries.clone()),
            Form::Known(Value::Dict(dict)) if dict.is_plain() => {
                meter::spend(dict.read().len())?;
                let entry = |(key, value)| Entry { value: known(value), ..known(key).into() };
                Ok(dict.read().iter().map(entry).collect())
            }
            Form::Known(items) => {
                let items = journal::leaving_no_trace(|| listed(items))?;
                Ok(items.iter().map(|item| known(item).into()).collect())
            }
            _ => Err(beyond("go through this")),
        }
    }

    /// A new collection. Of equal keys, the first stays, with the last value.
    pub fn collection(&mut self, kind: Kind, given: Vec<Entry>) -> Result<Form> {
        meter::allocate(given.len(), size_of::<Entry>())?;
        let known = given.iter().map(|entry| match entry {
            Entry { is_there: Bit::TRUE, item: Form::Known(item), value: Form::Known(value) } => {
                Some((item.clone(), value.clone()))
            }
            _ => None,
        });
        let contents = if !kind.is_derived()
            && let Some(known) = known.collect()
        {
            Form::Known(made(kind, known)?)
        } else {
            let mut entries = Vec::new();
            given.into_iter().try_for_each(|entry| self.insert(kind, &mut entries, entry))?;
            Form::Items(kind, entries.into())
        };
        Ok(self.holding(kind, contents))
    }

    pub fn holding(&mut self, kind: Kind, contents: Form) -> Form {
        if kind.is_mutable() { Form::Shared(self.slot(contents)) } else { contents }
    }

    pub fn tuple(&mut self, items: impl IntoIterator<Item = Form>) -> Result<Form> {
        self.collection(Kind::Tuple, items.into_iter().map(Entry::from).collect())
    }

    pub fn insert(&mut self, kind: Kind, entries: &mut Vec<Entry>, mut new: Entry) -> Result<()> {
        if !kind.is_sequence() {
            let matches = self.matches(entries, &new.item)?;
            for (entry, &is_same) in entries.iter_mut().zip(&matches).filter(|_| kind.is_mapping())
            {
                let hits = self.circuit.all([new.is_there, is_same]);
                let values = vec![(hits, new.value.clone()), (!hits, entry.value.clone())];
                entry.value = self.choose(values)?;
            }
            new.is_there = self.circuit.all(matches.iter().map(|&bit| !bit).chain([new.is_there]));
        }
        entries.extend(Some(new).filter(|new| new.is_there != Bit::FALSE));
        Ok(())
    }

    /// The first entries that are there, moved to the front.
    pub fn compact(&mut self, entries: &[Entry], most: usize) -> Result<Vec<Entry>> {
        if is_dense(entries) {
            return Ok(entries.iter().take(most).cloned().collect());
        }
        // `beyond[k]` is where more than k of the entries so far are there.
        let mut beyond = vec![Bit::FALSE; most.min(entries.len())];
        let mut places = vec![Vec::new(); beyond.len()];
        for entry in entries {
            meter::spend(beyond.len())?;
            for at in (0..beyond.len()).rev() {
                let reaches = if at == 0 { Bit::TRUE } else { beyond[at - 1] };
                let lands = self.circuit.all([entry.is_there, reaches, !beyond[at]]);
                places[at].push((lands, entry.item.clone()));
                let passes = self.circuit.all([entry.is_there, reaches]);
                beyond[at] = self.circuit.any([beyond[at], passes]);
            }
        }
        let is_filled =
            |(_, items): &(Bit, Vec<(Bit, Form)>)| items.iter().any(|i| i.0 != Bit::FALSE);
        let filled = beyond.into_iter().zip(places).take_while(is_filled);
        filled
            .map(|(is_there, items)| Ok(Entry { is_there, ..self.choose(items)?.into() }))
            .collect()
    }

    /// Works on the items that are there, once for each number of them.
    pub fn each_length(
        &mut self,
        entries: &[Entry],
        mut work: impl FnMut(&mut Self, &[Entry]) -> Result<Form>,
    ) -> Result<Form> {
        if is_dense(entries) {
            return work(self, entries);
        }
        let mut entries = self.compact(entries, entries.len())?;
        let mut lengths = Vec::new();
        let mut reaches = Bit::TRUE;
        for (length, entry) in entries.iter_mut().enumerate() {
            lengths.push((self.circuit.all([reaches, !entry.is_there]), length));
            reaches = std::mem::replace(&mut entry.is_there, Bit::TRUE);
        }
        lengths.push((reaches, entries.len()));
        self.each(lengths, |this, length| work(this, &entries[..length]))
    }

    pub fn length(&mut self, contents: &Form) -> Result<Form> {
        let entries = self.entries(contents)?;
        let (sure, unsure) = entries.iter().partition::<Vec<_>, _>(|e| e.is_there == Bit::TRUE);
        let add =
            |total, entry: &&Entry| self.binary(BinaryOp::Add, &total, &entry.is_there.into());
        unsure.iter().try_fold(Form::Known(sure.len().into()), add)
    }

    pub fn index(&mut self, owner: &Form, index: &Form) -> Result<Form> {
        self.supply_default(owner, index)?;
        let is_few = self.count([index])? <= MOST_CASES;
        self.split(owner, |this, owner| match owner.kind() {
            Some(kind) if kind.is_mapping() && !(is_few && owner.is_atomic()) => {
                let entries = this.entries(owner)?;
                let matches = this.matches(&entries, index)?;
                let is_missing = !this.circuit.any(matches.iter().copied());
                let values = entries.iter().map(|entry| entry.value.clone());
                let mut values = Vec::from_iter(matches.into_iter().zip(values));
                match kind {
                    Kind::Counter => values.push((is_missing, Form::Known(Value::Int(0)))),
                    _ => this.hazard(is_missing, Fault::new("the dict has no such key"))?,
                }
                this.choose(values)
            }
            Some(kind) if kind.is_sequence() && !owner.is_atomic() => {
                let (entries, places) = (this.entries(owner)?, this.cases(index)?);
                this.each_length(&entries, |this, items| {
                    this.each(places.clone(), |_, at| {
                        Ok(items[at.to_index(items.len())?].item.clone())
                    })
                })
            }
            _ => this.tabulate(&[owner.clone(), index.clone()], |pair| pair[0].item(&pair[1])),
        })
    }

    /// A `defaultdict` gains the keys that it is asked for.
    fn supply_default(&mut self, owner: &Form, key: &Form) -> Result<()> {
        for (bit, owner) in owner.alternatives() {
            let Form::Items(Kind::Defaults(made), entries) = self.contents(&owner)? else {
                continue;
            };
            let matches = self.matches(&entries, key)?;
            let is_missing = self.circuit.all(matches.iter().map(|&bit| !bit).chain([bit]));
            self.when(is_missing, |this| {
                let default = match made {
                    Meaning::List => this.collection(Kind::List, Vec::new())?,
                    Meaning::Set => this.collection(Kind::Set, Vec::new())?,
                    _ => Form::Known(Value::Int(0)),
                };
                this.set_item(&owner, key, &default)
            })?;
        }
        Ok(())
    }

    pub fn slice(&mut self, owner: &Form, bounds: [Form; 3]) -> Result<Form> {
        let bounds = self.tuple(bounds).and_then(|bounds| self.cases(&bounds))?;
        self.each(bounds, |this, bounds| {
            let bounds = bounds.unpack("the bounds")?;
            this.split(owner, |this, owner| match owner {
                Form::Items(kind, entries) if kind.is_sequence() => {
                    this.each_length(entries, |this, items| {
                        let places = Slice::new(&bounds, items.len())?.indices();
                        this.collection(*kind, places.map(|at| items[at].clone()).collect())
                    })
                }
                _ => this.tabulate(std::slice::from_ref(owner), |owner| owner[0].slice(&bounds)),
            })
        })
    }

    /// Gives a collection the entries that `work` makes of its present ones.
    pub fn change(
        &mut self,
        owner: &Form,
        mut work: impl FnMut(&mut Self, Kind, Vec<Entry>) -> Result<Form>,
    ) -> Result<()> {
        let one = |this: &mut Self, owner: Form| {
            let Form::Shared(slot) = &owner else {
                return Err(beyond(
                    "change anything but a list, a set or a dict of its own making",
                ));
            };
            let contents = this.split(&owner, |this, contents| {
                let kind = contents.kind().ok_or_else(|| beyond("change this"))?;
                let entries = this.entries(contents)?;
                meter::spend(entries.len())?;
                work(this, kind, entries.to_vec())
            })?;
            this.write(slot, contents).map(|()| Form::NONE)
        };
        self.each(owner.alternatives(), one).map(drop)
    }

    pub fn set_item(&mut self, owner: &Form, index: &Form, value: &Form) -> Result<()> {
        self.change(owner, |this, kind, mut entries| match kind {
            Kind::List => this.each_length(&entries, |this, items| {
                let places = this.cases(index)?;
                this.each(places, |_, at| {
                    let mut items = items.to_vec();
                    let at = at.to_index(items.len())?;
                    items[at].item = value.clone();
                    Ok(Form::Items(kind, items.into()))
                })
            }),
            _ if kind.is_mapping() => {
                let entry = Entry { value: value.clone(), ..index.clone().into() };
                this.insert(kind, &mut entries, entry)?;
                Ok(Form::Items(kind, entries.into()))
            }
            _ => Err(beyond("set an item of a set")),
        })
    }
}
