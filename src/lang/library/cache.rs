//! Functions made from functions.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use crate::base::fault::{Result, raise};
use crate::base::meter;
use crate::lang::machine::{Engine, Evidence};
use crate::lang::syntax::Name;
use crate::lang::value::{Args, Entries, Freeze, Object, Portable, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// A function that remembers its results. What it captures, takes and gives is frozen.
    #[means(Cache)]
    fn cache(engine: &Engine, function: &Value) { Cached::value(engine, function) }

    /// The same as `cache`, whatever the size.
    #[means(Cache)]
    fn lru_cache(engine: &Engine, maxsize: Option<&Value>, typed: Option<bool>) {
        match (maxsize, typed) {
            (Some(function), _) if function.is_callable() => Cached::value(engine, function),
            _ => Ok(engine.library().lookup(engine, "cache").unwrap_or_default()),
        }
    }

    /// A function with some of its arguments given beforehand.
    fn partial(function: &Value, args: Args) {
        let function = function.to_function("what `partial` takes first")?;
        Ok(Value::object(Partial {
            function,
            positional: args.positional.into(),
            keywords: args.keywords.into(),
        }))
    }
}

/// The memos of one engine.
#[derive(Default)]
struct Memos {
    all: RefCell<Vec<Weak<Memo>>>,
    is_filling: Cell<bool>,
    steps: Cell<i64>,
}

/// A recursive function holds its own memo, so nothing else would free it.
impl Drop for Memos {
    fn drop(&mut self) {
        for memo in self.all.take().iter().filter_map(Weak::upgrade) {
            memo.results.take();
            memo.freeze.forget();
        }
    }
}

/// The steps that a worker has spent on filling memos. They depend on which worker got what.
pub fn memo_steps(engine: &Engine) -> i64 {
    engine.extension::<Memos>().steps.get()
}

struct Memo {
    /// Apart for each shape of call, so that `f((1, 2))` is not taken for `f(1, 2)`.
    results: RefCell<[Entries; 3]>,
    /// What any of the results rests on.
    evidence: RefCell<Evidence>,
    freeze: Freeze,
}

pub struct Cached {
    pub function: Value,
    engine: Rc<Engine>,
    memo: Rc<Memo>,
}

impl Cached {
    fn value(engine: &Engine, function: &Value) -> Result<Value> {
        let function = function.to_function("what `cache` takes")?;
        meter::allocate(1, size_of::<Memo>())?;
        let memo = Rc::new(Memo {
            results: RefCell::default(),
            evidence: RefCell::default(),
            freeze: Freeze::of([&function])?,
        });
        let memos = engine.extension::<Memos>();
        let mut all = memos.all.borrow_mut();
        if all.len() == all.capacity() {
            all.retain(|memo| memo.strong_count() > 0);
        }
        all.push(Rc::downgrade(&memo));
        Ok(Value::object(Self { function, engine: engine.handle(), memo }))
    }

    fn compute(&self, args: Args) -> Result<Value> {
        let run = || self.engine.remembering(|| self.function.call_with(args));
        let (result, evidence) = self.engine.gather(run);
        if !evidence.is_empty() {
            self.memo.evidence.borrow_mut().absorb(&evidence);
        }
        result
    }

    #[inline(never)]
    fn fill(&self, shape: usize, key: Value, args: Args) -> Result<Value> {
        let memos = self.engine.is_worker().then(|| self.engine.extension::<Memos>());
        let Some(memos) = memos.filter(|memos| !memos.is_filling.replace(true)) else {
            return self.file(shape, key, args);
        };
        let before = meter::steps_left();
        let result = self.file(shape, key, args);
        memos.steps.update(|steps| steps + before - meter::steps_left());
        memos.is_filling.set(false);
        result
    }

    #[inline(always)]
    fn file(&self, shape: usize, key: Value, args: Args) -> Result<Value> {
        self.memo.freeze.reach(&key)?;
        let result = self.compute(args)?;
        self.memo.freeze.reach(&result)?;
        let Ok(mut results) = self.memo.results.try_borrow_mut() else { return Ok(result) };
        results[shape].insert(key, result.clone()).map(|()| result)
    }
}

impl Object for Cached {
    fn type_name(&self) -> &'static str {
        "cached function"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn is_method(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        let (shape, key) = key_of(args)?;
        meter::spend(8)?;
        self.memo.freeze.mark_used();
        let known = match self.memo.results.try_borrow() {
            Ok(results) => results[shape].get(&key)?.cloned(),
            Err(_) => None,
        };
        let Some(known) = known else { return self.fill(shape, key, args) };
        key.discard();
        self.engine.recall(&self.memo.evidence.borrow());
        Ok(known)
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        match name {
            "__wrapped__" => Ok(Some(self.function.clone())),
            "__name__" | "__doc__" => {
                Engine::attribute(&self.engine, &self.function, &name.into()).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn methods(&self) -> &'static [&'static str] {
        &["cache_clear"]
    }

    fn call_method(&self, _: &Value, args: Args) -> Result<Value> {
        args.exactly([])?;
        self.forget();
        Ok(Value::None)
    }

    fn held(&self) -> Vec<Value> {
        vec![self.function.clone()]
    }

    fn own_freeze(&self) -> Option<&Freeze> {
        Some(&self.memo.freeze)
    }

    fn forget(&self) {
        _ = self.memo.results.try_borrow_mut().map(|mut results| std::mem::take(&mut *results));
    }

    fn portable(&self) -> Option<Portable> {
        Some(Portable::new("cache", |engine, held| match engine.downcast::<Rc<Engine>>() {
            Some(engine) => Self::value(engine, &held[0]),
            None => raise!(Type, "a cache needs an engine"),
        }))
    }
}

/// Which table a call is filed in, and under what.
#[inline]
fn key_of(args: Args) -> Result<(usize, Value)> {
    let positional = || Value::tuple(args.positional.iter().cloned());
    let mut spelling = Vec::new();
    for given in args.positional.iter().chain(args.keywords.iter().map(|(_, value)| value)) {
        if !spelling.is_empty() || !matches!(given, Value::Int(_) | Value::Str(_)) {
            spell(given, &mut spelling)?;
        }
    }
    let is_ordinary = spelling.is_empty();
    Ok(match args {
        Args { positional: [only], keywords: [], .. } if is_ordinary => (0, only.clone()),
        Args { keywords: [], .. } if is_ordinary => (1, positional()),
        Args { keywords, .. } => {
            let named = keywords.iter().map(|(name, value)| (&**name, value.clone()).into());
            (2, Value::tuple([positional(), Value::tuple(named), Value::tuple_of(spelling)]))
        }
    })
}

/// Notes what tells a key from those that equal it. `True == 1`, and a named tuple equals a plain
/// one, but a function can tell them apart. Each part gives a mark, from the first that is unusual.
fn spell(key: &Value, marks: &mut Vec<Value>) -> Result<()> {
    let mark = match key {
        Value::False | Value::True | Value::Truth(_) => Value::True,
        _ => key.class().map_or(Value::None, |class| Value::Class(class.clone())),
    };
    if !mark.is_none() || !marks.is_empty() {
        marks.push(mark);
    }
    let is_plain = |part: &Value| matches!(part, Value::Int(_) | Value::Str(_));
    let parts = match key {
        Value::Tuple(items) if marks.is_empty() && items.iter().all(is_plain) => return Ok(()),
        Value::Tuple(items) => &items[..],
        Value::FrozenSet(set) if !set.read().keys().all(is_plain) => &set.members()?,
        Value::Instance(instance) if instance.class.is_frozen() => &instance.fields.read().clone(),
        _ => return Ok(()),
    };
    meter::check_stack()?;
    meter::spend(parts.len())?;
    parts.iter().try_for_each(|part| spell(part, marks))
}

struct Partial {
    function: Value,
    positional: Vec<Value>,
    keywords: Vec<(Name, Value)>,
}

impl Object for Partial {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        meter::allocate(self.positional.len() + self.keywords.len(), size_of::<Value>())?;
        let is_kept =
            |(name, _): &&(Name, Value)| args.keywords.iter().all(|(given, _)| given != name);
        let keywords =
            Vec::from_iter(self.keywords.iter().filter(is_kept).chain(args.keywords).cloned());
        let positional = [&self.positional[..], args.positional].concat();
        self.function.call_with(Args { positional: &positional, keywords: &keywords, ..args })
    }

    fn held(&self) -> Vec<Value> {
        let named = self.keywords.iter().map(|(_, value)| value);
        [&self.function].into_iter().chain(&self.positional).chain(named).cloned().collect()
    }

    fn portable(&self) -> Option<Portable> {
        let make = |_: &Value, held: &[Value]| {
            Ok(Value::object(Self {
                function: held[0].clone(),
                positional: held[1..].into(),
                keywords: Vec::new(),
            }))
        };
        self.keywords.is_empty().then(|| Portable::new("partial", make))
    }
}
