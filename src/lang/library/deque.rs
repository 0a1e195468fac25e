//! A queue with two ends.

use std::cell::{Cell, Ref, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;

use super::collections::empty;
use crate::base::fault::{Raised, Result, raise};
use crate::base::meter;
use crate::lang::syntax::BinaryOp;
use crate::lang::value::{Args, Contents, Iter, Mutable, Object, Slice, Value, builtins, position};

builtins! {
    pub static BUILTINS;

    /// A queue with two ends, which drops items at the far one to stay within `maxlen`.
    #[means(OtherType)]
    fn deque(iterable: Option<&Value>, maxlen: Option<usize>) {
        let made = Deque { items: Rc::default(), most: maxlen };
        iterable.map_or(Ok(()), |items| made.extend(items, End::Back)).map(|()| Value::object(made))
    }
}

impl Contents for VecDeque<Value> {}

#[derive(Clone, Copy)]
enum End {
    Front,
    Back,
}

struct Deque {
    items: Rc<Items>,
    most: Option<usize>,
}

#[derive(Default)]
struct Items {
    queue: Mutable<VecDeque<Value>>,
    /// Counts the changes that move items, so that a loop can notice them.
    version: Cell<u64>,
}

impl Items {
    fn read(&self) -> Ref<'_, VecDeque<Value>> {
        self.queue.read()
    }

    fn reshape(&self) -> Result<RefMut<'_, VecDeque<Value>>> {
        self.version.update(|version| version + 1);
        self.queue.write()
    }
}

impl Deque {
    fn push(&self, item: Value, end: End) -> Result<()> {
        let mut items = self.items.reshape()?;
        match end {
            End::Front => items.push_front(item),
            End::Back => items.push_back(item),
        }
        if self.most.is_some_and(|most| items.len() > most) {
            if let End::Front = end {
                items.pop_back()
            } else {
                items.pop_front()
            };
        }
        Ok(())
    }

    fn extend(&self, items: &Value, end: End) -> Result<()> {
        match items.downcast::<Self>() {
            Some(_) => items.to_vec()?.into_iter().try_for_each(|item| self.push(item, end)),
            None => items.for_each(|item| self.push(item, end)),
        }
    }

    fn pop(&self, end: End) -> Result<Value> {
        let mut items = self.items.reshape()?;
        if let End::Front = end { items.pop_front() } else { items.pop_back() }
            .ok_or_else(|| empty("deque", Raised::Index))
    }

    fn rearrange(&self, change: impl FnOnce(&mut VecDeque<Value>)) -> Result<()> {
        meter::spend(self.items.read().len() / 8)?;
        self.items.reshape().map(|mut items| change(&mut items))
    }
}

impl Object for Deque {
    fn type_name(&self) -> &'static str {
        "deque"
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        Ok((name == "maxlen").then(|| self.most.into()))
    }

    fn methods(&self) -> &'static [&'static str] {
        &[
            "append",
            "popleft",
            "pop",
            "appendleft",
            "extend",
            "extendleft",
            "rotate",
            "reverse",
            "remove",
            "insert",
            "clear",
            "copy",
        ]
    }

    fn call_method(&self, this: &Value, args: Args) -> Result<Value> {
        let end = if args.name.ends_with("left") { End::Front } else { End::Back };
        match (args.name, args.positional) {
            ("append" | "appendleft", [item]) => self.push(item.clone(), end),
            ("pop" | "popleft", []) => return self.pop(end),
            ("extend" | "extendleft", [items]) => self.extend(items, end),
            ("rotate", [] | [_]) => {
                let steps = args
                    .positional
                    .first()
                    .map_or(Ok(1), |steps| steps.to_int("the number of steps"))?;
                let mut items = self.items.reshape()?;
                let steps = steps.checked_rem_euclid(items.len() as i64).unwrap_or(0) as usize;
                meter::spend(steps.min(items.len() - steps) / 8).map(|()| items.rotate_right(steps))
            }
            ("insert", [index, item]) => {
                let length = self.items.read().len();
                if self.most == Some(length) {
                    raise!(Index, "this deque is full");
                }
                let bounds = [index.to_big("an index")?.into(), Value::None, Value::None];
                let at = Slice::new(&bounds, length)?.start as usize;
                self.rearrange(|items| items.insert(at, item.clone()))
            }
            ("reverse", []) => self.rearrange(|items| items.make_contiguous().reverse()),
            ("clear", []) => self.rearrange(VecDeque::clear),
            ("remove", [value]) => match position(&this.to_vec()?, value)? {
                Some(at) => self.rearrange(|items| _ = items.remove(at)),
                None => raise!(Value, "{} is not in this deque", value.brief()),
            },
            ("copy", []) => {
                return Value::Builtin(&BUILTINS[0]).call(&[this.clone(), self.most.into()]);
            }
            (name, _) => raise!(Type, "these arguments do not fit `{name}`"),
        }
        .map(Value::from)
    }

    fn len(&self) -> Option<usize> {
        Some(self.items.read().len())
    }

    fn item(&self, index: usize) -> Result<Value> {
        let Some(item) = self.items.read().get(index).cloned() else {
            raise!(Runtime, "a deque lost an item while a loop went through it")
        };
        Ok(item)
    }

    fn iterate(&self) -> Result<Option<Iter>> {
        let (items, version, mut places) = (self.items.clone(), self.items.version.get(), 0..);
        Ok(Some(Iter::from_fn(move || {
            if items.version.get() != version {
                raise!(Runtime, "a deque changed while a loop went through it");
            }
            Ok(places.next().and_then(|at| items.read().get(at).cloned()))
        })))
    }

    fn set_item(&self, index: &Value, value: Value) -> Result<()> {
        let at = index.to_index(self.items.read().len())?;
        self.items.queue.write().map(|mut items| items[at] = value)
    }

    fn delete_item(&self, index: &Value) -> Result<()> {
        let at = index.to_index(self.items.read().len())?;
        self.rearrange(|items| _ = items.remove(at))
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        Ok(other.downcast::<Self>().is_none().then_some(false))
    }

    fn update(&self, op: BinaryOp, other: &Value) -> Result<bool> {
        if op == BinaryOp::Add { self.extend(other, End::Back).map(|()| true) } else { Ok(false) }
    }

    fn binary(&self, op: BinaryOp, other: &Value, reflected: bool) -> Result<Option<Value>> {
        if op != BinaryOp::Add || reflected || other.downcast::<Self>().is_none() {
            return Ok(None);
        }
        let items = Value::list([self.held(), other.to_vec()?].concat());
        Value::Builtin(&BUILTINS[0]).call(&[items, self.most.into()]).map(Some)
    }

    fn repr(&self) -> Result<Option<String>> {
        let most = self.most.map_or(String::new(), |most| format!(", maxlen={most}"));
        Ok(Some(format!("deque({}{most})", Value::list(self.held()).repr()?)))
    }

    fn held(&self) -> Vec<Value> {
        self.items.read().iter().cloned().collect()
    }

    fn freeze(&self) {
        self.items.queue.guard.freeze();
    }
}
