//! Tuples, lists and generators whose items depend on quantified variables.

use super::form::{Form, Kind};
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::value::{Slice, Value, journal};
use crate::logic::term::{Formula, Term};

/// Every item becomes a case in the formula, so more than this could never be decided.
pub const MOST_ITEMS: usize = 100_000;

/// Items, each with the condition under which it is there.
pub type Entries = Vec<(Formula, Form)>;

impl Translator {
    pub fn sequence(&mut self, kind: Kind, items: Vec<Form>) -> Result<Form> {
        self.collection(kind, items.into_iter().map(|item| (Formula::from(true), item)).collect())
    }

    pub fn collection(&mut self, kind: Kind, entries: Entries) -> Result<Form> {
        if entries.len() > MOST_ITEMS {
            return Err(too_many());
        }
        entries.iter().try_for_each(|(_, item)| meter::spend(20).and_then(|()| self.keep(item)))?;
        if kind == Kind::Set {
            entries.iter().try_for_each(|(_, item)| self.require_key(item))?;
        }
        let known = entries
            .iter()
            .map(|(is_there, item)| item.as_known().filter(|_| is_there.is_true()).cloned());
        Ok(match (kind, known.collect::<Option<Vec<_>>>()) {
            (Kind::Tuple, Some(values)) => Form::Known(Value::tuple(values)),
            (Kind::List, Some(values)) => Form::Known(Value::list(values)),
            _ => Form::Items(kind, entries.into()),
        })
    }

    /// Call on whatever is stored, and so may be read more than once.
    pub fn keep(&mut self, form: &Form) -> Result<()> {
        meter::check_stack()?;
        meter::spend(1)?;
        match form {
            Form::Either(_, sides) => sides.iter().try_for_each(|side| self.keep(side)),
            Form::Items(Kind::Stream, _) => Err(beyond("keep a generator for later")),
            _ => Ok(()),
        }
    }

    /// What a `for` over it would give, if that is a list that can be written out.
    pub fn entries(&mut self, form: &Form) -> Result<Entries> {
        let entries = self.families(form)?;
        match entries.iter().any(|(_, item)| matches!(item, Form::Family(_))) {
            true => Err(beyond("do this with a range that has variable bounds")),
            false => Ok(entries),
        }
    }

    /// The same, but an item may be a family.
    pub fn families(&mut self, form: &Form) -> Result<Entries> {
        self.contents(form, false)
    }

    /// The same, for a use to which order and repeats make no difference.
    pub fn members(&mut self, form: &Form) -> Result<Entries> {
        self.contents(form, true)
    }

    fn contents(&mut self, form: &Form, allows_sets: bool) -> Result<Entries> {
        meter::check_stack()?;
        match form {
            Form::Items(Kind::Set, _) if !allows_sets => {
                Err(beyond("count or order a set of variables"))
            }
            Form::Items(_, entries) => meter::spend(entries.len()).map(|()| entries.to_vec()),
            Form::Known(value) => {
                let values = journal::leaving_no_trace(|| items_of(value));
                let values = values.or_else(|fault| self.fail(fault).map(|_| Vec::new()))?;
                values
                    .into_iter()
                    .map(|item| Ok((Formula::from(true), Form::known(item)?)))
                    .collect()
            }
            Form::Either(test, sides) => {
                let mut all = Entries::new();
                for (test, side) in [test.clone(), !test].into_iter().zip(&**sides) {
                    let entries = self
                        .given(&test, |this| this.contents(side, allows_sets))?
                        .into_iter()
                        .flatten();
                    all.extend(entries.map(|(is_there, item)| (&test & is_there, item)));
                }
                Ok(all)
            }
            Form::Range(range) => self.family_of(range),
            Form::Failed => Ok(Vec::new()),
            _ => self.fail(Fault::new("this has no items")).map(|_| Vec::new()),
        }
    }

    /// `None` if the number of items varies.
    pub fn fixed_items(&mut self, form: &Form) -> Result<Option<Vec<Form>>> {
        let fixed = |(is_there, item): (Formula, Form)| {
            (is_there.is_true() && !matches!(item, Form::Family(_))).then_some(item)
        };
        Ok(self.families(form)?.into_iter().map(fixed).collect())
    }

    pub fn items(&mut self, form: &Form) -> Result<Vec<Form>> {
        self.fixed_items(form)?.ok_or_else(|| beyond("do this with a varying number of items"))
    }

    pub fn index(&mut self, owner: &Form, index: &Form) -> Result<Form> {
        self.each_pair(owner, index, |this, owner, index| match (owner, index) {
            (Form::Known(owner), Form::Known(index)) => this.attempt(|| owner.item(index)),
            (Form::Known(owner), _) if owner.class().is_some() => {
                Err(beyond("index an object with a variable"))
            }
            (Form::Known(Value::Dict(table)), _) => {
                this.require_key(index)?;
                let pairs: Vec<_> =
                    table.read().iter().map(|(k, v)| (k.clone(), v.clone())).collect();
                let (mut found, mut matches) = (Form::Failed, Vec::new());
                for (key, value) in pairs {
                    let is_key = this.equal(index, &Form::known(key)?)?;
                    found = this.choose(&is_key, Form::known(value)?, found)?;
                    matches.push(is_key);
                }
                let is_missing = !Term::any(matches);
                this.hazard(is_missing, Fault::new("this dict has no such key"));
                Ok(found)
            }
            _ if owner.sequence_kind().is_some() || matches!(owner, Form::Known(Value::Str(_))) => {
                let (items, index) = (this.items(owner)?, this.integer(index, "an index")?);
                let count = Term::of(items.len());
                let place = Term::choose(&index.non_negative(), &index, &(&index + &count));
                let is_outside = !(place.non_negative() & place.below(&count));
                this.hazard(is_outside, Fault::new("this index is out of range"));
                this.item_at(&items, &place)
            }
            _ => Err(beyond("index this")),
        })
    }

    /// Halving keeps the nesting of the choices shallow.
    fn item_at(&mut self, items: &[Form], place: &Term) -> Result<Form> {
        if items.len() < 2 {
            return Ok(items.first().cloned().unwrap_or(Form::Failed));
        }
        let (early, late) = items.split_at(items.len() / 2);
        let late_place = place - Term::of(early.len());
        let is_late = late_place.non_negative();
        self.branch(&is_late, |this, is_late| {
            if is_late { this.item_at(late, &late_place) } else { this.item_at(early, place) }
        })
    }

    pub fn slice(&mut self, owner: &Form, bounds: &[Value; 3]) -> Result<Form> {
        self.each_kind(owner, &mut |this, owner| match (owner, owner.sequence_kind()) {
            (Form::Known(owner), _) => this.attempt(|| owner.slice(bounds)),
            (_, Some(kind)) => {
                let items = this.items(owner)?;
                match Slice::new(bounds, items.len()) {
                    Ok(slice) => {
                        this.sequence(kind, slice.indices().map(|at| items[at].clone()).collect())
                    }
                    Err(fault) => this.fail(fault),
                }
            }
            _ => Err(beyond("slice this")),
        })
    }

    /// Refuses whatever a set or dict might refuse as a key.
    pub fn require_key(&mut self, form: &Form) -> Result<()> {
        meter::check_stack()?;
        meter::spend(1)?;
        match form {
            Form::Truth(_) | Form::Number(_) | Form::Failed => Ok(()),
            Form::Known(value) => {
                value.hash().map(drop).or_else(|fault| self.fail(fault).map(drop))
            }
            Form::Either(_, sides) => sides.iter().try_for_each(|side| self.require_key(side)),
            Form::Items(Kind::Tuple, items) => {
                items.iter().try_for_each(|(_, item)| self.require_key(item))
            }
            Form::Family(family) => {
                family.entries.iter().try_for_each(|(_, item)| self.require_key(item))
            }
            _ => Err(beyond("use this as a key")),
        }
    }
}

pub fn too_many() -> Fault {
    beyond(&format!("go through more than {MOST_ITEMS} items one by one"))
}

pub fn items_of(collection: &Value) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    collection.for_each(|item| {
        values.push(item);
        if values.len() > MOST_ITEMS { Err(too_many()) } else { meter::spend(20) }
    })?;
    Ok(values)
}
