//! What the commoner ops do beyond the machine's loop. Keeping these out of it keeps it small.

use super::stack::Frame;
use crate::base::fault::{Result, raise};
use crate::base::meter;
use crate::lang::code::{Lazy, Operand, Register, Update};
use crate::lang::syntax::{BinaryOp, CompareOp};
use crate::lang::value::{Bound, List, Meaning, Text, Tuple, Value, Variable};

#[inline(never)]
pub fn share(frame: Frame, register: Register, name: u32) {
    let name = frame.function().unit.code.locals[name as usize].clone();
    let value = std::mem::take(frame.at(register));
    frame.set(register, Value::Cell(Variable::new(name, value)));
}

#[inline(never)]
pub fn operate(
    frame: Frame,
    op: BinaryOp,
    update: Update,
    to: Register,
    a: Operand,
    b: Operand,
) -> Result<()> {
    if op == BinaryOp::Add && a == to.into() && a != b && frame.at(to).try_extend(frame.get(b))? {
        return Ok(());
    }
    let result = match update {
        Update::Fresh => frame.get(a).boxed_binary(op, frame.get(b)),
        Update::InPlace => frame.get(a).update(op, frame.get(b)),
    };
    result.map(|result| frame.set(to, result))
}

#[inline(always)]
pub fn test(value: &Value, lazy: Lazy) -> Result<bool> {
    match value {
        Value::True => Ok(true),
        Value::False | Value::None => Ok(false),
        Value::Int(small) => Ok(*small != 0),
        _ => test_other(value, lazy),
    }
}

#[inline(never)]
fn test_other(value: &Value, lazy: Lazy) -> Result<bool> {
    if let Some(length) = plain_length(value) {
        return Ok(length > 0);
    }
    // A method that was not called never stands for an option.
    let is_option = lazy == Lazy::Allowed
        && value.is_lazy()
        && !value
            .downcast::<Bound>()
            .is_some_and(|bound| matches!(bound.function, Value::Builtin(_)));
    Ok(is_option || value.truthy()?)
}

#[inline(always)]
pub fn plain_length(value: &Value) -> Option<usize> {
    match value {
        Value::List(list) if list.is_plain() => Some(list.read().len()),
        Value::Tuple(items) if items.class().is_none() => Some(items.len()),
        Value::Str(text) => Some(text.length()),
        Value::Dict(table) | Value::Set(table) if table.is_plain() => Some(table.read().len()),
        _ => None,
    }
}

#[inline(never)]
pub fn compare(a: &Value, op: CompareOp, b: &Value) -> Result<bool> {
    a.compare(op, b)
}

#[inline(never)]
pub fn contains(container: &Value, item: &Value) -> Result<bool> {
    container.contains(item)
}

#[inline(never)]
pub fn make_tuple(frame: Frame, to: Register, items: &[Operand]) {
    frame.set(to, Value::Tuple(Tuple::from_fn(items.len(), |at| frame.get(items[at]).clone())));
}

#[inline(never)]
pub fn make_list(frame: Frame, to: Register, items: &[Operand]) {
    frame.set(
        to,
        Value::List(List::new(items.iter().map(|item| frame.get(*item).clone()).collect())),
    );
}

#[inline(always)]
pub fn item_at(items: &[Value], index: i64) -> Option<Value> {
    let place = if index < 0 { index.wrapping_add(items.len() as i64) } else { index };
    items.get(place as usize).cloned()
}

#[inline(never)]
pub fn item(owner: &Value, index: &Value) -> Result<Value> {
    owner.item(index)
}

#[inline(always)]
pub fn set_item(owner: &Value, index: &Value, value: Value) -> Result<()> {
    if let (Value::List(list), &Value::Int(at)) = (owner, index)
        && list.is_plain()
        && let Some(place) = list.write()?.get_mut(at as usize)
    {
        place.put(value);
        return Ok(());
    }
    set_other_item(owner, index, value)
}

#[inline(never)]
fn set_other_item(owner: &Value, index: &Value, value: Value) -> Result<()> {
    owner.set_item(index, value)
}

#[inline(never)]
pub fn slice(frame: Frame, to: Register, parts: &[Operand]) -> Result<()> {
    let sliced = frame.lend(&parts[1..], |bounds| {
        frame.get(parts[0]).slice(bounds.try_into().expect("a slice has three bounds"))
    });
    sliced.map(|sliced| frame.set(to, sliced))
}

#[inline(never)]
pub fn unpack(frame: Frame, value: Value, into: &[Operand]) -> Result<()> {
    let fill = |items: &[Value]| {
        if items.len() != into.len() {
            let found = if items.len() > into.len() {
                "more".into()
            } else {
                format!("only {}", items.len())
            };
            raise!(Value, "expected {} values to unpack, but there are {found}", into.len());
        }
        into.iter().zip(items).for_each(|(to, item)| frame.set(to.register(), item.clone()));
        Ok(())
    };
    match &value {
        Value::Tuple(items) if items.class().is_none() => fill(items)?,
        Value::List(list) if list.is_plain() => fill(&list.read())?,
        _ => {
            let mut source = value.iterate()?;
            let items = std::iter::from_fn(|| source.advance().transpose()).take(into.len() + 1);
            fill(&items.collect::<Result<Vec<_>>>()?)?;
        }
    }
    value.discard();
    Ok(())
}

// A loop's state is its source, its place, and what else it needs. A range's source is its stop.

#[inline(always)]
pub fn begin_range(frame: Frame, state: Register, global: u32, bounds: &[Operand]) -> bool {
    let bound = |at: usize| frame.get(bounds[at]).as_int();
    let parts = match bounds.len() {
        1 => [bound(0), Some(0), Some(1)],
        2 => [bound(1), bound(0), Some(1)],
        _ => [bound(1), bound(0), bound(2).filter(|step| *step != 0)],
    };
    let is_range =
        frame.function().unit.globals[global as usize].look().meaning() == Meaning::Range;
    let ([Some(stop), Some(start), Some(step)], true) = (parts, is_range) else { return false };
    set_state(frame, state, [Value::Int(stop), Value::Int(start), Value::Int(step)]);
    true
}

#[inline(always)]
fn set_state(frame: Frame, state: Register, [source, place, extra]: [Value; 3]) {
    frame.set(state, source);
    frame.set(state.plus(1), place);
    frame.set(state.plus(2), extra);
}

#[inline(never)]
pub fn begin_loop(frame: Frame, state: Register, source: &Value) -> Result<()> {
    let from_start = |source: Value, extra| [source, Value::Int(0), extra];
    let parts = match source {
        _ if source.class().is_some() => from_start(source.iterate()?.into_stream(), Value::None),
        Value::List(_) | Value::Tuple(_) | Value::Stream(_) => {
            from_start(source.clone(), Value::None)
        }
        Value::Str(text) if text.is_ascii() => from_start(source.clone(), Value::None),
        Value::Dict(table) | Value::Set(table) | Value::FrozenSet(table) => {
            if !matches!(source, Value::Dict(_)) {
                table.sort_members()?;
            }
            from_start(source.clone(), table.read().version().into())
        }
        Value::Range(range)
            if [&range.stop, &range.start, &range.step]
                .iter()
                .all(|part| part.as_int().is_some()) =>
        {
            [range.stop.clone(), range.start.clone(), range.step.clone()]
        }
        _ => from_start(source.iterate()?.into_stream(), Value::None),
    };
    set_state(frame, state, parts);
    meter::spend(2)
}

#[inline(never)]
pub fn next_item(source: &Value, place: &mut i64, extra: &Value) -> Result<Option<Value>> {
    let mut at = *place as usize;
    let item = match source {
        Value::Stream(stream) => return stream.advance(),
        Value::Str(text) => {
            at += 1;
            text.as_bytes().get(at - 1).map(|&letter| Value::Str(Text::of_ascii(letter)))
        }
        _ if let (Some(table), Some(version)) = (source.as_table(), extra.as_int()) => {
            table.next_entry(version as u32, &mut at, |key, _| key.clone())?
        }
        _ => None,
    };
    *place = at as i64;
    Ok(item)
}
