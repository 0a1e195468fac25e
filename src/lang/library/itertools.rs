//! The lazy tools of Python's `itertools`, apart from its selections.

use std::cell::RefCell;
use std::rc::Rc;

use super::iterators::{Row, counter, keyed, open_all, selected};
use crate::base::fault::{Fault, Result, raise};
use crate::base::meter;
use crate::lang::syntax::BinaryOp;
use crate::lang::value::{Iter, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// The running totals.
    fn accumulate(iterable: &Value, func: Option<&Value>, initial: Option<&Value>) {
        accumulate(iterable.iterate()?, func.cloned(), initial.cloned())
    }

    /// The items of one collection after another.
    fn chain(iterables: &[Value]) { flatten(&Value::tuple(iterables.iter().cloned())) }

    /// The items of each of some collections in turn.
    fn _chain_from_iterable(iterable: &Value) { flatten(iterable) }

    /// Counts on for ever.
    fn count(start: Option<&Value>, step: Option<&Value>) {
        let mut terms = counter(
            start.map_or(Value::Int(0), Value::clone),
            step.map_or(Value::Int(1), Value::clone),
        );
        Ok(Value::stream(move || terms().map(Some)))
    }

    /// The items from a start up to a stop, in steps.
    fn islice(iterable: &Value, bounds: &[Value]) { islice(iterable, bounds) }

    /// Each item with the next.
    #[means(Selection)]
    fn pairwise(iterable: &Value) {
        let mut items = iterable.iterate()?;
        let mut previous = None;
        Ok(Value::stream(move || {
            if previous.is_none() {
                previous = items.advance()?;
            }
            let Some(item) = items.advance()? else { return Ok(None) };
            Ok(previous.replace(item.clone()).map(|first| Value::pair(first, item)))
        }))
    }

    /// The items before the first that fails a test.
    fn takewhile(function: &Value, iterable: &Value) { selected(function, iterable, true) }

    /// The items from the first that fails a test.
    fn dropwhile(function: &Value, iterable: &Value) { dropwhile(function, iterable) }

    /// The items, again and again.
    fn cycle(iterable: &Value) { cycle(iterable) }

    /// One value, again and again.
    fn repeat(object: &Value, times: Option<i64>) {
        let item = object.clone();
        let mut turns = 0..times.unwrap_or(i64::MAX);
        Ok(Value::stream(move || Ok(turns.next().map(|_| item.clone()))))
    }

    /// What a function gives for each row of arguments.
    fn starmap(function: &Value, iterable: &Value) {
        let function = function.clone();
        let mut rows = iterable.iterate()?;
        Ok(Value::stream(move || {
            rows.advance()?.map(|row| function.call(&row.to_vec()?)).transpose()
        }))
    }

    /// As `zip`, until the longest ends.
    fn zip_longest(iterables: &[Value], fillvalue: Option<&Value>) {
        zip_longest(iterables, fillvalue)
    }

    /// The runs of items with equal keys, each after its key.
    fn groupby(iterable: &Value, key: Option<&Value>) { groupby(iterable, key) }
}

fn accumulate(
    mut items: Iter,
    function: Option<Value>,
    mut initial: Option<Value>,
) -> Result<Value> {
    let mut total: Option<Value> = None;
    Ok(Value::stream(move || {
        let Some(item) = initial.take().map_or_else(|| items.advance(), |first| Ok(Some(first)))?
        else {
            return Ok(None);
        };
        total = Some(match (total.take(), &function) {
            (Some(total), Some(function)) => function.call(&[total, item])?,
            (Some(total), None) => total.binary(BinaryOp::Add, &item)?,
            (None, _) => item,
        });
        Ok(total.clone())
    }))
}

fn flatten(sources: &Value) -> Result<Value> {
    let (mut sources, mut current) = (sources.iterate()?, Value::tuple([]).iterate()?);
    Ok(Value::stream(move || {
        loop {
            if let Some(item) = current.advance()? {
                return Ok(Some(item));
            }
            let Some(source) = sources.advance()? else { return Ok(None) };
            current = source.iterate()?;
        }
    }))
}

fn islice(items: &Value, bounds: &[Value]) -> Result<Value> {
    let (start, stop, step) = match bounds {
        [stop] => (&Value::None, stop, &Value::None),
        [start, stop] => (start, stop, &Value::None),
        [start, stop, step] => (start, stop, step),
        _ => raise!(
            Type,
            "`islice` takes items and a stop; or items, a start, a stop and perhaps a step"
        ),
    };
    let bound = |given: &Value, default| {
        if given.is_none() { Ok(default) } else { given.to_count("a bound") }
    };
    let (mut wanted, stop, step) = (bound(start, 0)?, bound(stop, usize::MAX)?, bound(step, 1)?);
    if step == 0 {
        raise!(Value, "the step of `islice` must not be zero");
    }
    let (mut items, mut places) = (items.iterate()?, 0..stop);
    Ok(Value::stream(move || {
        for place in places.by_ref() {
            let Some(item) = items.advance()? else { break };
            if place == wanted {
                wanted = wanted.saturating_add(step);
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn dropwhile(test: &Value, items: &Value) -> Result<Value> {
    let (mut test, mut items) = (Some(test.clone()), items.iterate()?);
    Ok(Value::stream(move || {
        let Some(test) = test.take() else { return items.advance() };
        while let Some(item) = items.advance()? {
            if !test.call(std::slice::from_ref(&item))?.truthy()? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn cycle(items: &Value) -> Result<Value> {
    let mut first_round = Some(items.iterate()?);
    let (mut seen, mut turn) = (Vec::new(), 0);
    Ok(Value::stream(move || {
        match first_round.as_mut().map(Iter::advance).transpose()?.flatten() {
            Some(item) => seen.push(item),
            None => first_round = None,
        }
        turn += 1;
        Ok(usize::checked_rem(turn - 1, seen.len()).map(|at| seen[at].clone()))
    }))
}

fn zip_longest(sources: &[Value], filler: Option<&Value>) -> Result<Value> {
    let (mut sources, filler) = (open_all(sources)?, filler.cloned().unwrap_or_default());
    Ok(Value::stream(move || {
        let (mut row, mut has_item) = (Row::new(), false);
        for source in &mut sources {
            let item = source.advance()?;
            has_item |= item.is_some();
            row.push(item.unwrap_or_else(|| filler.clone()));
        }
        Ok(has_item.then(|| Value::tuple(row)))
    }))
}

/// What `groupby` shares with the runs that it gives out.
struct Runs {
    items: Iter,
    key: Option<Value>,
    /// An item that has been read and not yet given out, after its key.
    ahead: Option<(Value, Value)>,
    /// How many runs have begun. Only the latest still gives items.
    begun: u64,
}

impl Runs {
    fn next_key(&mut self) -> Result<Option<Value>> {
        if self.ahead.is_none()
            && let Some(item) = self.items.advance()?
        {
            self.ahead = Some((keyed(self.key.as_ref(), &item)?, item));
        }
        Ok(self.ahead.as_ref().map(|(key, _)| key.clone()))
    }

    fn take_if_keyed(&mut self, key: &Value) -> Result<Option<Value>> {
        let belongs = self.next_key()?.map_or(Ok(false), |next| next.equals(key))?;
        Ok(self.ahead.take_if(|_| belongs).map(|(_, item)| item))
    }
}

fn groupby(items: &Value, key: Option<&Value>) -> Result<Value> {
    let runs = Runs { items: items.iterate()?, key: key.cloned(), ahead: None, begun: 0 };
    let (shared, mut current) = (Rc::new(RefCell::new(runs)), None);
    let busy = |_| Fault::new("this generator is running already");
    Ok(Value::stream(move || {
        meter::spend(16)?;
        let mut runs = shared.try_borrow_mut().map_err(busy)?;
        runs.begun += 1;
        if let Some(key) = &current {
            while runs.take_if_keyed(key)?.is_some() {}
        }
        current = runs.next_key()?;
        let Some(key) = current.clone() else { return Ok(None) };
        let (shared, own_key, number) = (shared.clone(), key.clone(), runs.begun);
        let run = Value::stream(move || {
            let mut runs = shared.try_borrow_mut().map_err(busy)?;
            if runs.begun == number { runs.take_if_keyed(&own_key) } else { Ok(None) }
        });
        Ok(Some((key, run).into()))
    }))
}
