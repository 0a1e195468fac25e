//! `sum(… for …)` and its kin, which take each item as it is made.

use crate::base::fault::{Fault, Raised, Result};
use crate::lang::syntax::{BinaryOp, CompareOp};
use crate::lang::value::{Dict, Entries, Meaning, Value};

/// Adds to a list or a set in the making.
#[inline(always)]
pub fn gather(into: &Value, item: Value) -> Result<()> {
    match into {
        Value::List(list) => list.write().map(|mut items| items.push(item)),
        _ => add_member(into, item),
    }
}

#[inline(never)]
fn add_member(set: &Value, member: Value) -> Result<()> {
    set.as_table().map_or(Ok(()), |set| set.insert(member, Value::None))
}

#[inline(never)]
pub fn begin(callee: &Value) -> Value {
    match callee.meaning() {
        Meaning::Sum => Value::Int(0),
        Meaning::Min | Meaning::Max => Value::Unset,
        Meaning::Set => Value::Set(Dict::new(Entries::default())),
        Meaning::FrozenSet => Value::FrozenSet(Dict::new(Entries::default())),
        _ => Value::list([]),
    }
}

#[inline(never)]
pub fn add(callee: Meaning, total: &mut Value, item: &Value) -> Result<()> {
    match (callee, &*total, item) {
        (Meaning::Sum, Value::Int(_), Value::False) => {}
        (Meaning::Sum, Value::Int(_), Value::True) => total.absorb(BinaryOp::Add, Value::Int(1))?,
        (Meaning::Sum, ..) => total.absorb(BinaryOp::Add, item.clone())?,
        (Meaning::Min | Meaning::Max, ..) => {
            let best =
                total.if_set().map_or_else(|| Ok(item.clone()), |old| better(callee, item, old))?;
            total.put(best);
        }
        _ => gather(total, item.clone())?,
    }
    Ok(())
}

/// Whether `min` or `max` takes `new` over `old`. Of equal items, the first wins.
#[inline(always)]
pub fn beats(extreme: Meaning, new: &Value, old: &Value) -> Result<bool> {
    match (new, old, extreme == Meaning::Max) {
        (Value::Int(new), Value::Int(old), is_max) => {
            Ok(if is_max { new > old } else { new < old })
        }
        (.., is_max) => new.in_order(if is_max { CompareOp::Gt } else { CompareOp::Lt }, old),
    }
}

/// What `min` or `max` gives for two items. Numbers have one even if their order is unknown.
#[inline(always)]
pub fn better(extreme: Meaning, new: &Value, old: &Value) -> Result<Value> {
    match beats(extreme, new, old) {
        Err(fault) if fault.is_unknown() && (new.is_interval() || old.is_interval()) => {
            let (a, b) = new.as_number().zip(old.as_number()).ok_or(fault)?;
            if extreme == Meaning::Max { a.larger(&b) } else { a.smaller(&b) }.map(Value::from)
        }
        is_new => Ok(if is_new? { new } else { old }.clone()),
    }
}

#[cold]
pub fn no_items(extreme: Meaning) -> Fault {
    let name = if extreme == Meaning::Max { "max" } else { "min" };
    Fault::new(format!("`{name}` got no items"))
        .help("give it a `default=` for that case")
        .raising(Raised::Value)
}

#[inline(never)]
pub fn end(callee: &Value, total: Value) -> Result<Value> {
    match callee.meaning() {
        extreme @ (Meaning::Min | Meaning::Max) if total.if_set().is_none() => {
            Err(no_items(extreme))
        }
        Meaning::Sum
        | Meaning::Min
        | Meaning::Max
        | Meaning::Set
        | Meaning::FrozenSet
        | Meaning::List => Ok(total),
        Meaning::Tuple => total.to_tuple(),
        _ if matches!(callee, Value::Builtin(_)) => callee.call(&[total]),
        // The author has taken over the name, and gets the items as if from a generator.
        _ => callee.call(&[total.iterate()?.into_stream()]),
    }
}
