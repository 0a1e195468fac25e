//! The methods of lists, tuples, dicts and sets.

use super::iterators::sorted;
use super::types::{entries, members};
use super::views::View;
use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;
use crate::lang::syntax::BinaryOp::{self, Add, And, Or, Sub, Xor};
use crate::lang::value::{Args, Dict, Given, Handle, List, Slice, Value, builtins, position};

builtins! {
    pub static BUILTINS;

    /// A dict with one value for all its keys.
    fn _dict_fromkeys(iterable: &Value, value: Option<&Value>) {
        Value::dict(
            iterable.to_vec()?.into_iter().map(|key| (key, value.cloned().unwrap_or_default())),
        )
    }

    /// What `fromkeys` is for a class that derives from `dict`.
    fn _fromkeys_as(class: &Value, iterable: &Value, value: Option<&Value>) {
        let made = class.call(&[])?;
        iterable.for_each(|key| made.set_item(&key, value.cloned().into())).map(|()| made)
    }
    /// Adds one to a counter for each item.
    fn _tally(counter: &Handle<Dict>, items: &Value) {
        items.for_each(|item| {
            let count = counter.read().get(&item)?.cloned().unwrap_or(Value::Int(0));
            counter.insert(item, count.binary(Add, &Value::Int(1))?)
        })
    }

    /// Takes out a dict's oldest entry.
    fn _pop_first(dict: &Handle<Dict>) {
        dict.write()?.remove_first().ok_or_else(|| empty("dict", Raised::Key))
    }
}

builtins! {
    pub static SEQUENCE;

    /// The first place of a value.
    fn index(this: &Value, value: &Value, start: Option<&Value>, stop: Option<&Value>) {
        index(this, value, start, stop)
    }

    /// How often a value occurs.
    fn count(this: &Value, value: &Value) { count(this, value) }
}

builtins! {
    pub static LIST;

    /// Adds an item at the end.
    fn append(this: &Handle<List>, item: &Value) {
        this.write().map(|mut items| items.push(item.clone()))
    }

    /// Adds items at the end.
    fn extend(this: &Handle<List>, iterable: &Value) {
        Value::List(this.clone()).own_update(Add, iterable).map(drop)
    }

    /// Adds an item before a place.
    fn insert(this: &Handle<List>, index: &Value, item: &Value) {
        let length = this.read().len();
        let at = Slice::new(&[index.to_big("an index")?.into(), Value::None, Value::None], length)?
            .start as usize;
        meter::spend((length - at) / 8)?;
        this.write().map(|mut items| items.insert(at, item.clone()))
    }

    /// Takes out the last item, or the one at a place.
    fn pop(this: &Handle<List>, index: Option<&Value>) {
        let length = this.read().len();
        match index {
            _ if length == 0 => Err(empty("list", Raised::Index)),
            None => Ok(this.write()?.pop().unwrap_or_default()),
            Some(index) => remove_at(this, index.to_index(length)?),
        }
    }

    /// Takes out the first item that equals a value.
    fn remove(this: &Handle<List>, value: &Value) {
        let place = index(&Value::List(this.clone()), value, None, None)?;
        remove_at(this, place.to_count("an index")?).map(drop)
    }

    /// The first place of a value.
    fn index(this: &Value, value: &Value, start: Option<&Value>, stop: Option<&Value>) {
        index(this, value, start, stop)
    }

    /// How often a value occurs.
    fn count(this: &Value, value: &Value) { count(this, value) }

    /// Puts the items in order.
    fn sort(this: &Handle<List>, none: &[Value], key: Option<&Value>, reverse: Option<bool>) {
        if !none.is_empty() {
            raise!(Type, "`sort` takes only `key=` and `reverse=`");
        }
        // A change that a comparison made to the list would be lost, so none is allowed.
        let reading = this.read();
        let items = sorted(copy_of(this)?, key, reverse)?;
        drop(reading);
        this.write().map(|mut own| *own = items)
    }

    /// Turns the items round.
    fn reverse(this: &Handle<List>) {
        meter::spend(this.read().len() / 4)?;
        this.write().map(|mut items| items.reverse())
    }

    /// A new list of the same items.
    fn copy(this: &Handle<List>) { copy_of(this).map(Value::list) }

    /// Takes out every item.
    fn clear(this: &Handle<List>) { this.write().map(|mut items| items.clear()) }
}

builtins! {
    pub static DICT;

    /// The value of a key, or else a default.
    fn get(this: &Handle<Dict>, key: &Value, default: Option<&Value>) {
        Ok(this.read().get(key)?.or(default).cloned())
    }

    /// A view of the keys.
    fn keys(this: &Handle<Dict>) { Ok(View::keys(this)) }

    /// A view of the values.
    fn values(this: &Handle<Dict>) { Ok(View::values(this)) }

    /// A view of the pairs of a key and its value.
    fn items(this: &Handle<Dict>) { Ok(View::items(this)) }

    /// The value of a key, which is first given the default if it has none.
    fn setdefault(this: &Handle<Dict>, key: &Value, default: Option<&Value>) {
        let known = this.read().get(key)?.cloned();
        let default = || default.cloned().unwrap_or_default();
        known.map_or_else(|| this.insert(key.clone(), default()).map(|()| default()), Ok)
    }

    /// Takes out a key and gives its value, or else a default.
    fn pop(this: &Handle<Dict>, key: &Value, default: Given) {
        this.remove(key)?
            .or_else(|| default.0.cloned())
            .ok_or_else(|| Value::Dict(this.clone()).no_key(key))
    }

    /// Takes out the newest entry.
    fn popitem(this: &Handle<Dict>) {
        this.write()?.remove_last().ok_or_else(|| empty("dict", Raised::Key))
    }

    /// Adds entries.
    fn update(this: &Handle<Dict>, args: Args) { this.absorb(&Dict::of(entries(args)?)) }

    /// A new dict of the same entries.
    fn copy(this: &Handle<Dict>) { Ok(Value::Dict(Dict::new(this.read().duplicate()?))) }

    /// Takes out every entry.
    fn clear(this: &Handle<Dict>) { this.write().map(|mut entries| entries.clear()) }
}

builtins! {
    pub static SET;

    /// Adds a member.
    fn add(this: &Value, member: &Value) { changeable(this)?.insert(member.clone(), Value::None) }

    /// Takes out a member, if it is there.
    fn discard(this: &Value, member: &Value) { changeable(this)?.remove(member).map(drop) }

    /// Takes out a member.
    fn remove(this: &Value, member: &Value) {
        let absent = || Fault::new(format!("{} is not in this set", member.brief()));
        changeable(this)?
            .remove(member)?
            .ok_or_else(|| absent().raising(Raised::Key).carrying(vec![member.clone()]))
    }

    /// Takes out some member.
    fn pop(this: &Value) {
        changeable(this)?
            .write()?
            .remove_last()
            .map(|(member, _)| member)
            .ok_or_else(|| empty("set", Raised::Key))
    }

    /// The members of any.
    fn union(this: &Value, others: &[Value]) { combine(this, others, Or) }

    /// The members of all.
    fn intersection(this: &Value, others: &[Value]) { combine(this, others, And) }

    /// The members that the others lack.
    fn difference(this: &Value, others: &[Value]) { combine(this, others, Sub) }

    /// The members of just one.
    fn symmetric_difference(this: &Value, other: &Value) { this.own_binary(Xor, &as_set(other)?) }

    /// Adds the members of others.
    fn update(this: &Value, others: &[Value]) { combine_in_place(this, others, Or) }

    /// Keeps the members of all.
    fn intersection_update(this: &Value, others: &[Value]) { combine_in_place(this, others, And) }

    /// Takes out the members of others.
    fn difference_update(this: &Value, others: &[Value]) { combine_in_place(this, others, Sub) }

    /// Keeps the members of just one.
    fn symmetric_difference_update(this: &Value, others: &[Value]) {
        combine_in_place(this, others, Xor)
    }

    /// Whether the other has every member.
    fn issubset(this: &Value, other: &Value) { this.precedes(&as_set(other)?, true) }

    /// Whether it has every member of the other.
    fn issuperset(this: &Value, other: &Value) { as_set(other)?.precedes(this, true) }

    /// Whether they share no member.
    fn isdisjoint(this: &Value, other: &Value) { are_disjoint(this, other) }

    /// A new set of the same members.
    fn copy(this: &Value) { combine(this, &[], Or) }

    /// Takes out every member.
    fn clear(this: &Value) { changeable(this)?.write().map(|mut members| members.clear()) }
}

pub fn empty(kind: &str, class: Raised) -> Fault {
    Fault::new(format!("an empty {kind} has nothing to pop")).raising(class)
}

fn copy_of(list: &List) -> Result<Vec<Value>> {
    let items = list.read();
    meter::allocate(items.len(), size_of::<Value>()).map(|()| items.clone())
}

#[inline]
fn changeable(this: &Value) -> Result<&Dict> {
    match this {
        Value::Set(set) => Ok(set),
        _ => Err(Fault::new(format!("{} cannot be changed", this.kind()))
            .help("make a new one with `|` or `-`")
            .raising(Raised::Attribute)),
    }
}

fn index(
    this: &Value,
    sought: &Value,
    start: Option<&Value>,
    stop: Option<&Value>,
) -> Result<Value> {
    let absent = || {
        Fault::new(format!("{} is not in this {}", sought.brief(), this.type_name()))
            .raising(Raised::Value)
    };
    let found = |items: &[Value]| position(items, sought)?.map(Value::from).ok_or_else(absent);
    match (this, start.or(stop)) {
        (Value::Range(range), None) => return range.position(sought)?.ok_or_else(absent),
        (Value::Tuple(items), None) => return found(items),
        (Value::List(items), None) => return found(&items.read()),
        _ => {}
    }
    let bounds = [start.cloned().into(), stop.cloned().into(), Value::None];
    for at in Slice::new(&bounds, this.known_length().unwrap_or(i64::MAX as usize))?.indices() {
        meter::spend(if let Value::Range(_) = this { 8 } else { 2 })?;
        if this.own_item(&at.into())?.is_or_equals(sought)? {
            return Ok(at.into());
        }
    }
    Err(absent())
}

fn count(this: &Value, sought: &Value) -> Result<i64> {
    let among = |items: &[Value]| {
        meter::spend(items.len() / 2)?;
        items.iter().try_fold(0, |total, item| Ok(total + i64::from(item.is_or_equals(sought)?)))
    };
    match this {
        Value::Range(_) => Ok(this.contains(sought)?.into()),
        Value::Tuple(items) => among(items),
        Value::List(items) => among(&items.read()),
        _ => among(&this.to_vec()?),
    }
}

fn remove_at(list: &List, at: usize) -> Result<Value> {
    let mut items = list.write()?;
    meter::spend((items.len() - at) / 8)?;
    Ok(items.remove(at))
}

pub fn as_set(items: &Value) -> Result<Value> {
    match items {
        Value::Set(_) | Value::FrozenSet(_) => Ok(items.clone()),
        _ => Ok(Value::Set(Dict::new(members(Some(items))?))),
    }
}

pub fn are_disjoint(this: &Value, other: &Value) -> Result<bool> {
    Ok(as_set(this)?.own_binary(And, &as_set(other)?)?.known_length() == Some(0))
}

fn combine(this: &Value, others: &[Value], op: BinaryOp) -> Result<Value> {
    let nothing = [Value::tuple([])];
    let (op, others) = if others.is_empty() { (Or, &nothing[..]) } else { (op, others) };
    others.iter().try_fold(this.clone(), |set, other| set.own_binary(op, &as_set(other)?))
}

fn combine_in_place(this: &Value, others: &[Value], op: BinaryOp) -> Result<()> {
    changeable(this)?;
    others.iter().try_for_each(|other| this.own_update(op, &as_set(other)?).map(drop))
}
