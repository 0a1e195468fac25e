//! Functions made from functions.

use std::cell::RefCell;

use crate::budget;
use crate::eval::freeze::Freeze;
use crate::eval::native::{Args, Builtin, Object};
use crate::eval::run::{self, Evidence};
use crate::eval::symbolic::hold_still;
use crate::eval::value::{Entries, Value};
use crate::fault::{Result, bail};
use crate::syntax::Name;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("cache", |args| Cached::value(args.exactly(["function"])?[0])),
    Builtin::new("lru_cache", |args| match args.bind([], ["maxsize"])?.1 {
        [Some(function)] if function.is_callable() => Cached::value(function),
        _ => Ok(super::lookup("cache").unwrap_or_default()),
    }),
    Builtin::new("partial", |args| {
        let [function, positional @ ..] = args.positional else {
            bail!("`partial` needs a function")
        };
        let function = function.to_function("what `partial` takes first")?;
        Ok(Value::object(Partial {
            function,
            positional: positional.into(),
            keywords: args.keywords.into(),
        }))
    }),
];

pub struct Cached {
    pub function: Value,
    /// Apart for each shape of call, so that `f((1, 2))` is not taken for `f(1, 2)`.
    results: [RefCell<Entries>; 4],
    /// What any of the results rests on.
    evidence: RefCell<Evidence>,
    freeze: Freeze,
}

impl Cached {
    fn value(function: &Value) -> Result<Value> {
        let function = function.to_function("what `cache` takes")?;
        budget::allocate(1, size_of::<Self>())?;
        let freeze = Freeze::of([&function])?;
        Ok(Value::object(Self {
            function,
            results: Default::default(),
            evidence: RefCell::default(),
            freeze,
        }))
    }

    pub fn freeze(&self) -> &Freeze {
        &self.freeze
    }
}

impl Drop for Cached {
    fn drop(&mut self) {
        budget::release((std::mem::take(&mut self.function), std::mem::take(&mut self.results)));
    }
}

impl Object for Cached {
    fn type_name(&self) -> &'static str {
        "cached function"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        let positional = || Value::tuple(args.positional.iter().map(Value::copy));
        let (shape, key): (usize, Value) = match args {
            Args { positional: [only], keywords: [], .. } => (0, only.copy()),
            Args { keywords: [], .. } => (1, positional()),
            Args { keywords, .. } => {
                let named = keywords.iter().map(|(name, value)| (&**name, value.clone()).into());
                (2, (positional(), Value::tuple(named)).into())
            }
        };
        let mut truths = Vec::new();
        mark_truths(&key, &mut 0, &mut truths)?;
        let (results, key) = match truths.is_empty() {
            true => (&self.results[shape], key),
            false => (&self.results[3], Value::tuple([shape.into(), key, Value::tuple(truths)])),
        };
        budget::spend(8)?;
        if let Some(known) = results.borrow().get(&key)? {
            run::recall(&self.evidence.borrow());
            return hold_still(known).map(|()| known.copy());
        }
        self.freeze.mark_used();
        self.freeze.reach(&key)?;
        let (result, evidence) = run::gather(|| self.function.call_with(args));
        self.evidence.borrow_mut().absorb(&evidence);
        let result = result?;
        self.freeze.reach(&result)?;
        results.borrow_mut().insert(key, result.copy())?;
        hold_still(&result).map(|()| result)
    }

    fn held(&self) -> Vec<Value> {
        vec![self.function.clone()]
    }
}

/// Lists where a key holds a bool. `True == 1`, but a function can tell them apart.
fn mark_truths(key: &Value, place: &mut usize, truths: &mut Vec<Value>) -> Result<()> {
    *place += 1;
    match key {
        Value::False | Value::True | Value::Truth(_) => truths.push((*place).into()),
        Value::Tuple(items) => {
            budget::check_stack()?;
            budget::spend(items.len())?;
            items.iter().try_for_each(|item| mark_truths(item, place, truths))?;
        }
        Value::FrozenSet(set)
            if set.read().keys().any(|member| !matches!(member, Value::Int(_))) =>
        {
            key.for_each(|member| mark_truths(&member, place, truths))?;
        }
        _ => {}
    }
    Ok(())
}

struct Partial {
    function: Value,
    positional: Vec<Value>,
    keywords: Vec<(Name, Value)>,
}

impl Drop for Partial {
    fn drop(&mut self) {
        let Self { function, positional, keywords } = self;
        budget::release((
            std::mem::take(function),
            std::mem::take(positional),
            std::mem::take(keywords),
        ));
    }
}

impl Object for Partial {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        budget::allocate(self.positional.len() + self.keywords.len(), size_of::<Value>())?;
        let is_kept =
            |(name, _): &&(Name, Value)| args.keywords.iter().all(|(given, _)| given != name);
        let keywords: Vec<_> =
            self.keywords.iter().filter(is_kept).chain(args.keywords).cloned().collect();
        let positional = [&self.positional[..], args.positional].concat();
        self.function.call_with(Args { positional: &positional, keywords: &keywords, ..args })
    }

    fn held(&self) -> Vec<Value> {
        let named = self.keywords.iter().map(|(_, value)| value);
        self.positional.iter().chain(named).chain([&self.function]).cloned().collect()
    }
}
