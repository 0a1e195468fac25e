//! Functions that go through items.

use smallvec::SmallVec;

use crate::base::fault::{Fault, Raised, Result, raise};
use crate::lang::machine::{beats, better, no_items};
use crate::lang::syntax::BinaryOp;
use crate::lang::value::{Given, Iter, Meaning, Value, builtins};

/// A tuple in the making.
pub type Row = SmallVec<[Value; 4]>;

builtins! {
    pub static BUILTINS;

    /// The sum of the items.
    #[means(Sum)]
    fn sum(iterable: &Value, start: Option<&Value>) {
        fold(iterable, BinaryOp::Add, start.unwrap_or(&Value::Int(0)))
    }

    /// The product of the items.
    #[means(Prod)]
    fn prod(iterable: &Value, start: Option<&Value>) {
        fold(iterable, BinaryOp::Mul, start.unwrap_or(&Value::Int(1)))
    }

    /// The first least item.
    #[means(Min)]
    fn min(items: &[Value], key: Option<&Value>, default: Given) {
        extreme(Meaning::Min, items, key, default.0)
    }

    /// The first greatest item.
    #[means(Max)]
    fn max(items: &[Value], key: Option<&Value>, default: Given) {
        extreme(Meaning::Max, items, key, default.0)
    }

    /// A list of the items in order.
    #[means(Sorted)]
    fn sorted(iterable: &Value, none: &[Value], key: Option<&Value>, reverse: Option<bool>) {
        if !none.is_empty() {
            raise!(Type, "`sorted` takes its items, then only `key=` and `reverse=`");
        }
        sorted(iterable.to_vec()?, key, reverse).map(Value::list)
    }

    /// The items from the last to the first.
    #[means(Reversed)]
    fn reversed(sequence: &Value) { reversed(sequence) }

    /// Each item after its place.
    #[means(Enumerate)]
    fn enumerate(iterable: &Value, start: Option<dashu_int::IBig>) {
        let mut items = iterable.iterate()?;
        let mut indices = counter(start.unwrap_or_default().into(), Value::Int(1));
        Ok(Value::stream(move || {
            items.advance()?.map(|item| Ok(Value::pair(indices()?, item))).transpose()
        }))
    }

    /// A tuple of the first items, one of the second, and so on.
    #[means(Zip)]
    fn zip(iterables: &[Value], strict: Option<bool>) {
        let mut sources = open_all(iterables)?;
        Ok(Value::stream(move || match (&mut sources[..], strict) {
            ([left, right], None) => match left.advance()? {
                Some(first) => Ok(right.advance()?.map(|second| Value::pair(first, second))),
                None => Ok(None),
            },
            (sources, _) => Ok(abreast(sources, strict == Some(true))?.map(Value::tuple)),
        }))
    }

    /// What a function gives for each item.
    #[means(Map)]
    fn map(function: &Value, iterable: &Value, more: &[Value]) {
        let function = function.to_function("what `map` takes first")?;
        let mut sources = open_all(&[std::slice::from_ref(iterable), more].concat())?;
        Ok(Value::stream(move || {
            abreast(&mut sources, false)?.map(|row| function.call(&row)).transpose()
        }))
    }

    /// The items that pass a test.
    fn filter(function: &Value, iterable: &Value) { selected(function, iterable, false) }

    /// An iterator over the items, or over what a function gives until it gives `sentinel`.
    fn iter(iterable: &Value, sentinel: Given) {
        if let Some(last) = sentinel.0.cloned() {
            let function = iterable.to_function("with a sentinel, what `iter` takes")?;
            return Ok(Value::stream(move || {
                function.call(&[]).and_then(|item| Ok((!item.equals(&last)?).then_some(item)))
            }));
        }
        iterable
            .special("__iter__", &[])?
            .map_or_else(|| iterable.iterate().map(Iter::into_stream), Ok)
    }

    /// An iterator's next item, or else a default.
    fn next(iterator: &Value, default: Given) { next_of(iterator, default.0) }

    /// Combines the items, from the left, with a function of two.
    fn reduce(function: &Value, iterable: &Value, initial: Given) {
        let mut total = initial.0.cloned();
        iterable.for_each(|item| {
            total = Some(match total.take() {
                Some(total) => function.call(&[total, item])?,
                None => item,
            });
            Ok(())
        })?;
        total.ok_or_else(|| {
            Fault::new("`reduce` got no items and no initial value").raising(Raised::Type)
        })
    }
}

pub fn next_of(iterator: &Value, default: Option<&Value>) -> Result<Value> {
    let Value::Stream(stream) = iterator else {
        return match (iterator.special("__next__", &[]), default) {
            (Err(fault), Some(default)) if fault.raised() == Some(Raised::StopIteration) => {
                Ok(default.clone())
            }
            (item, _) => item?.ok_or_else(|| {
                iterator.mismatch("what `next` takes", "a generator").help("wrap it in `iter(…)`")
            }),
        };
    };
    stream.advance()?.or_else(|| default.cloned()).ok_or_else(|| {
        Fault::new("`next` found no more items")
            .help("give it a default as its second argument")
            .raising(Raised::StopIteration)
            .carrying(Vec::from_iter(Some(stream.result()).filter(|result| !result.is_none())))
    })
}

pub fn counter(mut next: Value, step: Value) -> impl FnMut() -> Result<Value> {
    move || {
        let following = next.binary(BinaryOp::Add, &step)?;
        Ok(std::mem::replace(&mut next, following))
    }
}

/// What `key=` makes of an item.
pub fn keyed(key: Option<&Value>, item: &Value) -> Result<Value> {
    key.map_or_else(|| Ok(item.clone()), |key| key.call(std::slice::from_ref(item)))
}

pub fn open_all(sources: &[Value]) -> Result<Vec<Iter>> {
    sources.iter().map(Value::iterate).collect()
}

/// The next item of each source.
#[inline]
fn abreast(sources: &mut [Iter], strict: bool) -> Result<Option<Row>> {
    let mut row = Row::new();
    for source in sources.iter_mut() {
        match source.advance()? {
            Some(item) => row.push(item),
            None if strict => {}
            None => return Ok(None),
        }
    }
    if !row.is_empty() && row.len() < sources.len() {
        raise!(Value, "the arguments of `zip` differ in length");
    }
    Ok((!row.is_empty()).then_some(row))
}

fn fold(items: &Value, op: BinaryOp, start: &Value) -> Result<Value> {
    let mut total = start.clone();
    items.for_each(|item| total.absorb(op, item)).map(|()| total)
}

#[inline(always)]
fn extreme(
    which: Meaning,
    given: &[Value],
    key: Option<&Value>,
    default: Option<&Value>,
) -> Result<Value> {
    match (given, key, default) {
        ([first, second], None, None) => better(which, second, first),
        _ => extreme_of_many(which, given, key, default),
    }
}

fn extreme_of_many(
    which: Meaning,
    given: &[Value],
    key: Option<&Value>,
    default: Option<&Value>,
) -> Result<Value> {
    let mut best: Option<(Value, Value)> = None;
    let mut offer = |item: Value| {
        if let (None, Some((_, old))) = (key, &mut best) {
            return better(which, &item, old).map(|new| old.put(new));
        }
        let key = keyed(key, &item)?;
        if best.as_ref().map_or(Ok(true), |(old, _)| beats(which, &key, old))? {
            best = Some((key, item));
        } else {
            key.discard();
            item.discard();
        }
        Ok(())
    };
    match given {
        [items] => items.for_each(offer)?,
        _ if default.is_some() => raise!(Type, "`default=` goes only with one collection of items"),
        items => items.iter().try_for_each(|item| offer(item.clone()))?,
    }
    best.map(|(_, item)| item).or_else(|| default.cloned()).ok_or_else(|| no_items(which))
}

pub fn sorted(items: Vec<Value>, key: Option<&Value>, reverse: Option<bool>) -> Result<Vec<Value>> {
    let keys =
        key.map(|key| items.iter().map(|item| keyed(Some(key), item)).collect()).transpose()?;
    Value::sort(items, keys, reverse == Some(true))
}

fn reversed(sequence: &Value) -> Result<Value> {
    match sequence {
        _ if let Some(own) = sequence.special("__reversed__", &[])? => Ok(own),
        Value::Range(range) => Ok(range.reversed()?.iterate()?.into_stream()),
        Value::Stream(_) | Value::Set(_) | Value::FrozenSet(_) => {
            Err(sequence.mismatch("what `reversed` takes", "a sequence"))
        }
        Value::List(list) => {
            let mut places = (0..list.read().len()).rev();
            let list = list.clone();
            Ok(Value::stream(move || Ok(places.next().and_then(|at| list.read().get(at).cloned()))))
        }
        _ => {
            let mut items = sequence.to_vec()?;
            Ok(Value::stream(move || Ok(items.pop())))
        }
    }
}

pub fn selected(test: &Value, items: &Value, stops_at_failure: bool) -> Result<Value> {
    let (test, mut items) = (test.clone(), items.iterate()?);
    Ok(Value::stream(move || {
        while let Some(item) = items.advance()? {
            let answer =
                if test.is_none() { item.clone() } else { test.call(std::slice::from_ref(&item))? };
            if test.is_none() && answer.is_lazy() || answer.truthy()? {
                return Ok(Some(item));
            } else if stops_at_failure {
                break;
            }
        }
        Ok(None)
    }))
}
