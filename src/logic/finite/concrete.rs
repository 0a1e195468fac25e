//! Has the machine do an operation on each of the values that its operands can have.
//!
//! So the lowering need not know what most operations mean, and cannot disagree about it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::circuit::Bit;
use super::form::{Entry, Form, Kind};
use super::slots::Slot;
use super::streams::Source;
use super::{Lowering, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::value::{Selection, Value, journal};

pub const MOST_CASES: usize = 1 << 16;
const MOST_LISTED: usize = 1 << 21;

type Cases<T> = Vec<(Bit, T)>;

/// What was met while making a form of a result.
#[derive(Default)]
struct Adoption {
    /// The collections that the operation made, by address.
    made: FxHashMap<usize, (Value, Rc<Slot>)>,
    /// Whether it holds a collection that was there before, which may be a copy of an operand.
    has_old: bool,
    /// Whether it holds something that may hold anything.
    has_opaque: bool,
}

/// The items of a known collection or a new iterator.
pub fn listed(items: &Value) -> Result<Vec<Value>> {
    let mut listed = Vec::new();
    items.for_each(|item| {
        listed.push(item);
        if listed.len() > MOST_LISTED { Err(beyond("go through so many items")) } else { Ok(()) }
    })?;
    Ok(listed)
}

pub fn made(kind: Kind, entries: Vec<(Value, Value)>) -> Result<Value> {
    if kind == Kind::Dict {
        return Value::dict(entries);
    }
    let items = entries.into_iter().map(|(item, _)| item);
    Ok(match kind {
        Kind::Str => items.map(|letter| letter.to_text()).collect::<Result<String>>()?.into(),
        Kind::Tuple => Value::tuple_of(items.collect()),
        Kind::List => Value::list(items),
        _ => match Value::set(items)? {
            Value::Set(members) if kind == Kind::FrozenSet => Value::FrozenSet(members),
            set => set,
        },
    })
}

impl Lowering {
    /// At least the number of values that these can have together.
    pub fn count<'a>(&mut self, forms: impl IntoIterator<Item = &'a Form>) -> Result<usize> {
        meter::check_stack()?;
        let mut count = 1usize;
        for form in forms {
            meter::spend(1)?;
            count = count.saturating_mul(match form {
                Form::Known(_) => 1,
                Form::Sum(sum) => sum.count(),
                Form::Choice(alternatives) => {
                    alternatives.iter().try_fold(0, |sum, (_, form)| {
                        self.count([form]).map(|n| n.saturating_add(sum))
                    })?
                }
                Form::Items(kind, _) if kind.is_derived() => usize::MAX,
                Form::Stream(_) | Form::Closure(_) => usize::MAX,
                Form::Items(_, entries) => entries.iter().try_fold(1usize, |ways, entry| {
                    let own = self.count([&entry.item, &entry.value])?;
                    let own = own.saturating_add(usize::from(entry.is_there != Bit::TRUE));
                    Ok::<_, Fault>(ways.saturating_mul(own))
                })?,
                Form::Shared(slot) => self.read(slot).and_then(|form| self.count([&form]))?,
            });
        }
        Ok(count)
    }

    /// The values of a form that is not looked at again afterwards, such as an index.
    pub fn cases(&mut self, form: &Form) -> Result<Cases<Value>> {
        self.admit([form])?;
        let mut copied = Vec::new();
        let cases = self.cases_of(form, &mut copied)?;
        copied.iter().for_each(|slot| slot.seal());
        Ok(cases)
    }

    fn admit<'a>(&mut self, forms: impl IntoIterator<Item = &'a Form>) -> Result<()> {
        match self.count(forms)? {
            ..=MOST_CASES => Ok(()),
            _ => Err(beyond("do this with values that depend on so many choices")),
        }
    }

    fn cases_of(&mut self, form: &Form, copied: &mut Vec<Rc<Slot>>) -> Result<Cases<Value>> {
        let mut cases = Vec::new();
        match self.spelt_out(form)? {
            Form::Known(value) => cases.push((Bit::TRUE, value)),
            Form::Choice(alternatives) => {
                for (bit, form) in alternatives.iter() {
                    let inner = self.cases_of(form, copied)?.into_iter();
                    cases.extend(inner.map(|(own, value)| (self.circuit.all([*bit, own]), value)));
                }
            }
            Form::Shared(slot) => {
                copied.push(slot.clone());
                return self.read(&slot).and_then(|form| self.cases_of(&form, copied));
            }
            Form::Items(kind, entries) => {
                let mut columns = Vec::new();
                for Entry { is_there, item, value } in entries.iter() {
                    let mut column = vec![(!*is_there, None)];
                    for (bit, pair) in self.together(&[item.clone(), value.clone()], copied)? {
                        let pair = (pair[0].clone(), pair[1].clone());
                        column.push((self.circuit.all([*is_there, bit]), Some(pair)));
                    }
                    columns.push(column);
                }
                for (bit, row) in self.rows(columns)? {
                    meter::spend(row.len())?;
                    cases.push((bit, made(kind, row.into_iter().flatten().collect())?));
                }
            }
            _ => return Err(beyond("hand this to a built-in")),
        }
        Ok(cases)
    }

    fn together(
        &mut self,
        forms: &[Form],
        copied: &mut Vec<Rc<Slot>>,
    ) -> Result<Cases<Vec<Value>>> {
        let columns = forms.iter().map(|form| self.cases_of(form, copied));
        let columns = columns.collect::<Result<_>>()?;
        self.rows(columns)
    }

    /// Each way to take one case from each column.
    fn rows<T: Clone>(&mut self, columns: Vec<Cases<T>>) -> Result<Cases<Vec<T>>> {
        let mut rows = vec![(Bit::TRUE, Vec::new())];
        for mut column in columns {
            column.retain(|(bit, _)| *bit != Bit::FALSE);
            meter::spend(rows.len())?;
            if let [(Bit::TRUE, only)] = &column[..] {
                rows.iter_mut().for_each(|(_, row)| row.push(only.clone()));
                continue;
            }
            for (earlier, row) in std::mem::take(&mut rows) {
                meter::spend(column.len() * (4 + row.len()))?;
                for (own, case) in &column {
                    let longer = row.iter().chain([case]).cloned().collect();
                    rows.push((self.circuit.all([earlier, *own]), longer));
                }
            }
            rows.retain(|(bit, _)| *bit != Bit::FALSE);
        }
        Ok(rows)
    }

    pub fn tabulate(
        &mut self,
        operands: &[Form],
        work: impl Fn(&[Value]) -> Result<Value>,
    ) -> Result<Form> {
        self.admit(operands)?;
        let mut copied = Vec::new();
        let cases = self.together(operands, &mut copied)?;
        self.each(cases, |this, values| {
            let mut adoption = Adoption::default();
            let form =
                journal::leaving_no_trace(|| this.adopt_result(work(&values)?, &mut adoption));
            // What can be reached both as a known value and as a form must not change.
            if adoption.has_opaque {
                adoption.made.values().for_each(|(_, slot)| slot.seal());
            }
            if adoption.has_opaque || adoption.has_old {
                copied.iter().for_each(|slot| slot.seal());
            }
            form
        })
    }

    /// A new iterator can be drawn from only now, so it gives its items at once.
    fn adopt_result(&mut self, result: Value, adoption: &mut Adoption) -> Result<Form> {
        let Value::Stream(stream) = &result else { return self.adopt(result, adoption) };
        if !stream.guard.is_current() {
            return Err(beyond("draw from an iterator that the page made"));
        }
        // It would read its operands later, and they may have changed by then.
        adoption.has_old = true;
        if stream.is_long()
            && let Some(selection) = stream.selection(Selection::clone)
        {
            return Ok(self.stream(Source::Selection(selection)));
        }
        let items = listed(&result)?.into_iter().map(|item| self.adopt(item, adoption));
        let entries = items.map(|item| item.map(Entry::from)).collect::<Result<_>>()?;
        // It may have changed an item after giving it, or have seen the loop do so.
        if adoption.has_opaque || !adoption.made.is_empty() {
            return Err(beyond("go through an iterator that gives new lists or objects"));
        }
        Ok(self.stream(Source::Listed(entries, Default::default())))
    }

    /// Makes each new list, set and dict in a value one that the lowering can change.
    fn adopt(&mut self, value: Value, adoption: &mut Adoption) -> Result<Form> {
        meter::check_stack().and_then(|()| meter::spend(1))?;
        let known = Form::Known(value.clone());
        let guard = match &value {
            Value::List(list) => &list.guard,
            Value::Set(table) | Value::Dict(table) => &table.guard,
            Value::Instance(instance) => &instance.fields.guard,
            Value::Function(function) => &function.attributes.guard,
            Value::Tuple(items)
                if items.iter().all(|item| item.is_unboxed() || matches!(item, Value::Str(_))) =>
            {
                return Ok(known);
            }
            _ if known.kind().is_some_and(|kind| kind != Kind::Str) => {
                return self.adopt_items(known, adoption);
            }
            Value::Str(_) | Value::Number(_) | Value::Range(_) => return Ok(known),
            _ => {
                adoption.has_opaque |= !value.is_unboxed();
                return Ok(known);
            }
        };
        let is_new = guard.is_current();
        if is_new && known.kind().is_none() {
            adoption.has_opaque = true;
            return Ok(known);
        }
        let (true, Some(address)) = (is_new, value.address()) else {
            adoption.has_old = true;
            return Ok(known);
        };
        if let Some((_, slot)) = adoption.made.get(&address) {
            return Ok(Form::Shared(slot.clone()));
        }
        let slot = self.slot(known.clone());
        adoption.made.insert(address, (value, slot.clone()));
        let contents = self.adopt_items(known, adoption)?;
        self.write(&slot, contents)?;
        Ok(Form::Shared(slot))
    }

    fn adopt_items(&mut self, known: Form, adoption: &mut Adoption) -> Result<Form> {
        let mut entries = self.entries(&known)?.to_vec();
        let mut is_known = true;
        for part in entries.iter_mut().flat_map(|entry| [&mut entry.item, &mut entry.value]) {
            if let Form::Known(value) = part {
                *part = self.adopt(value.clone(), adoption)?;
                is_known &= matches!(part, Form::Known(_));
            }
        }
        Ok(match known.kind() {
            Some(kind) if !is_known => Form::Items(kind, entries.into()),
            _ => known,
        })
    }
}
