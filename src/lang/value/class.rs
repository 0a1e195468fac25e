//! The author's classes and their instances.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::mutable::Contents;
use super::{
    Args, Builtin, Dict, Entries, Handle, List, Meaning, Mutable, Object, Portable, Value,
};
use crate::base::fault::{Fault, Result, raise};
use crate::base::meter;
use crate::lang::syntax::Name;

pub type Members = IndexMap<Name, Value, FxBuildHasher>;

impl Contents for Members {}

pub struct Class {
    /// No other class has it, even after this one is gone.
    pub id: u64,
    pub name: Name,
    pub parent: Option<Handle<Class>>,
    /// The built-in type that it derives from, unless that is `object`.
    pub native: Option<&'static Builtin>,
    pub members: Mutable<Members>,
    /// The names that its body annotates, with the text of each annotation.
    pub annotations: Vec<(Name, Name)>,
    /// The places of its instances' attributes. A record's fields come first.
    pub slots: RefCell<IndexSet<Name, FxBuildHasher>>,
    record: RefCell<Option<Rc<Record>>>,
}

/// What makes a class a named tuple or a dataclass.
#[derive(Clone)]
pub struct Record {
    pub fields: Vec<Field>,
    pub is_frozen: bool,
}

#[derive(Clone)]
pub struct Field {
    pub name: Name,
    pub default: Option<Value>,
    /// Whether the default is a function that makes the value.
    pub is_factory: bool,
    pub is_given: bool,
    pub is_shown: bool,
    pub is_compared: bool,
}

pub struct Instance {
    pub class: Handle<Class>,
    /// By the class's slots. One that this instance lacks is `Unset`, or past the end.
    pub fields: List,
    /// The number or string that it also is, or else `None`.
    pub base: Value,
}

impl Class {
    pub fn new(
        name: Name,
        base: &Value,
        members: Members,
        annotations: Vec<(Name, Name)>,
    ) -> Result<Handle<Self>> {
        static IDS: AtomicU64 = AtomicU64::new(1);
        use Meaning::{Dict, FrozenSet, Int, List, Set, Str, Tuple};
        let (parent, native) = match base {
            Value::Class(parent) => (Some(parent.clone()), parent.native),
            Value::Builtin(native)
                if matches!(native.meaning, Dict | FrozenSet | Int | List | Set | Str | Tuple) =>
            {
                (None, Some(*native))
            }
            _ if base.is_none() || base.meaning() == Meaning::Object => (None, None),
            _ => return Err(Fault::new(format!("a class cannot derive from {}", base.brief()))),
        };
        meter::spend(50 + parent.as_ref().map_or(0, |parent| parent.lineage().count()))?;
        let record = parent.as_ref().and_then(|parent| parent.record());
        let class = Handle::new(Self {
            id: IDS.fetch_add(1, Ordering::Relaxed),
            name,
            parent,
            native,
            members: Mutable::of(members),
            annotations,
            slots: RefCell::default(),
            record: RefCell::default(),
        });
        record.map_or(Ok(()), |record| class.set_record(record)).map(|()| class)
    }

    /// Itself, its parent, and so on.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |class| class.parent.as_deref())
    }

    pub fn derives_from(&self, other: &Self) -> bool {
        self.lineage().any(|class| class.id == other.id)
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<Value> {
        self.lineage().find_map(|class| class.members.read().get(name).cloned())
    }

    /// Its `__hash__`, which is `None` under a class that defines `__eq__` alone.
    pub fn hashing(&self) -> Option<Value> {
        self.lineage().find_map(|class| {
            let members = class.members.read();
            members
                .get("__hash__")
                .cloned()
                .or(members.contains_key("__eq__").then_some(Value::None))
        })
    }

    pub fn record(&self) -> Option<Rc<Record>> {
        self.record.borrow().clone()
    }

    pub fn is_frozen(&self) -> bool {
        self.record.borrow().as_ref().is_some_and(|record| record.is_frozen)
    }

    pub fn set_record(&self, record: Rc<Record>) -> Result<()> {
        if record.fields.iter().enumerate().any(|(at, field)| self.slot(&field.name) != at) {
            return Err(Fault::new(format!(
                "`{}` is in use already, or names a field twice",
                self.name
            )));
        }
        self.record.replace(Some(record));
        Ok(())
    }

    pub fn slot(&self, name: &Name) -> usize {
        let known = self.slots.borrow().get_index_of(name);
        known.unwrap_or_else(|| self.slots.borrow_mut().insert_full(name.clone()).0)
    }

    /// An instance that `__init__` has not seen. `args` make the value of an unchangeable type.
    pub fn blank(this: &Handle<Self>, args: Args) -> Result<Value> {
        let instance = |base| {
            let fields = List::of(Vec::with_capacity(this.slots.borrow().len()));
            Handle::new(Instance { class: this.clone(), fields, base })
        };
        let made = match this.native {
            None => return Ok(Value::Instance(instance(Value::None))),
            Some(native)
                if matches!(native.meaning, Meaning::List | Meaning::Dict | Meaning::Set) =>
            {
                Value::Builtin(native).call(&[])?
            }
            Some(native) => Value::Builtin(native).call_with(args)?,
        };
        Ok(match made {
            Value::Tuple(items) => Value::Tuple(items.of_class(this.clone())),
            Value::FrozenSet(set) => {
                let own = Dict::new(Entries::duplicate(&set.read())?);
                _ = own.dress.set(instance(Value::None));
                Value::FrozenSet(own)
            }
            Value::List(ref list) => {
                list.dress.set(instance(Value::None)).map_or(Value::None, |()| made.clone())
            }
            Value::Dict(ref table) | Value::Set(ref table) => {
                table.dress.set(instance(Value::None)).map_or(Value::None, |()| made.clone())
            }
            base => Value::Instance(instance(base)),
        })
    }

    pub(super) fn construct(this: &Handle<Self>, args: Args) -> Result<Value> {
        meter::check_stack()?;
        meter::spend(8)?;
        let maker = this.find("__new__");
        let made = match &maker {
            Some(maker) => maker.call_on(&Value::Class(this.clone()), args)?,
            None => Self::blank(this, args)?,
        };
        if !made.class().is_some_and(|class| class.derives_from(this)) {
            return Ok(made);
        }
        match this.find("__init__") {
            Some(initialise) => _ = initialise.call_on(&made, args)?,
            None if this.native.is_some() => made.fill_as_native(args)?,
            None if maker.is_none() && args.positional.len() + args.keywords.len() > 0 => {
                raise!(Type, "`{}` takes no arguments, since it has no `__init__`", this.name)
            }
            None => {}
        }
        Ok(made)
    }
}

impl Instance {
    #[inline(always)]
    pub fn field(&self, slot: usize) -> Option<Value> {
        self.fields.read().get(slot)?.if_set().cloned()
    }

    #[inline]
    pub fn set_field(&self, slot: usize, value: Value) -> Result<()> {
        let mut fields = self.fields.write()?;
        match fields.get_mut(slot) {
            Some(field) => field.put(value),
            None => {
                fields.resize(slot, Value::Unset);
                fields.push(value);
            }
        }
        Ok(())
    }

    /// Whether it is a frozen dataclass that is nothing but its fields, and equal when they are.
    pub fn is_value(&self) -> bool {
        self.class.record().is_some_and(|record| record.fields.len() == self.fields.read().len())
            && self.is_equal_by_fields()
    }

    /// As [`Instance::is_value`], but it may have other attributes too.
    pub fn is_equal_by_fields(&self) -> bool {
        let is_native = |method: Option<Value>| matches!(method, Some(Value::Builtin(_)));
        self.class.record.borrow().as_ref().is_some_and(|record| {
            let fields = self.fields.read();
            record.is_frozen
                && fields.len() >= record.fields.len()
                && record
                    .fields
                    .iter()
                    .zip(fields.iter())
                    .all(|(field, value)| field.is_compared && value.if_set().is_some())
        }) && is_native(self.class.find("__eq__"))
            && is_native(self.class.hashing())
    }
}

impl Value {
    /// What holds its attributes, if it is an instance of a class.
    #[inline(always)]
    pub fn instance(&self) -> Option<&Handle<Instance>> {
        match self {
            Self::Instance(instance) => Some(instance),
            Self::List(list) => list.dress.get(),
            Self::Dict(table) | Self::Set(table) | Self::FrozenSet(table) => table.dress.get(),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn class(&self) -> Option<&Handle<Class>> {
        match self {
            Self::Tuple(items) => items.class(),
            _ => self.instance().map(|instance| &instance.class),
        }
    }

    /// The number or string that it is as well as an instance, or else itself.
    #[inline(always)]
    pub fn base(&self) -> &Self {
        match self {
            Self::Instance(instance) if !instance.base.is_none() => &instance.base,
            _ => self,
        }
    }

    /// Their bases, if either has one.
    pub(super) fn bases<'a>(&'a self, other: &'a Self) -> Option<[&'a Self; 2]> {
        let bases = [self.base(), other.base()];
        (!std::ptr::eq(bases[0], self) || !std::ptr::eq(bases[1], other)).then_some(bases)
    }

    /// Does what `__init__` of `list`, `dict` or `set` does.
    pub fn fill_as_native(&self, args: Args) -> Result<()> {
        let Some(native) = self.class().and_then(|class| class.native) else { return Ok(()) };
        if !matches!(self, Self::List(_) | Self::Dict(_) | Self::Set(_)) {
            return Ok(());
        }
        match (self, Self::Builtin(native).call_with(args)?) {
            (Self::List(own), Self::List(new)) => {
                *own.write()? = std::mem::take(&mut *new.write()?)
            }
            (Self::Dict(own), Self::Dict(new)) | (Self::Set(own), Self::Set(new)) => {
                own.absorb(&new)?
            }
            _ => {}
        }
        Ok(())
    }

    /// Calls a method such as `__len__`, if its class has one.
    #[inline]
    pub fn special(&self, name: &str, positional: &[Self]) -> Result<Option<Self>> {
        match self.class().and_then(|class| class.find(name)) {
            Some(method) => {
                method.call_on(self, Args { name, positional, keywords: &[] }).map(Some)
            }
            None => Ok(None),
        }
    }

    /// The answer of the first method on `self`, or else of the second on `other`.
    pub fn either_special(&self, [left, right]: [&str; 2], other: &Self) -> Result<Option<Self>> {
        let ask = |owner: &Self, name, argument: &Self| -> Result<_> {
            let answer = owner.special(name, std::slice::from_ref(argument))?;
            Ok(answer.filter(|answer| answer.meaning() != Meaning::NotImplemented))
        };
        meter::check_stack()?;
        let mut turns = [(self, left, other), (other, right, self)];
        // A derived class goes first, unless all that it would do is to repeat its parent's
        // arithmetic.
        if let (Some(own), Some(derived)) = (self.class(), other.class())
            && !own.is(derived)
            && derived.derives_from(own)
        {
            let address = |class: &Class| class.find(right).and_then(|method| method.address());
            if !right.starts_with("__r") || address(own) != address(derived) {
                turns.reverse();
            }
        }
        for (owner, name, argument) in turns {
            if let Some(answer) = ask(owner, name, argument)? {
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }

    /// Calls it with `owner` before the other arguments.
    pub fn call_on(&self, owner: &Self, args: Args) -> Result<Self> {
        // A built-in may be a class's method, and lead straight back here with one more argument.
        meter::check_stack()?;
        meter::spend(args.positional.len())?;
        let all: SmallVec<[Self; 4]> =
            std::iter::once(owner).chain(args.positional).cloned().collect();
        self.call_with(Args { positional: &all, ..args })
    }

    /// Whether, as a member of a class, it takes the instance as its first argument.
    pub fn is_method(&self) -> bool {
        match self {
            Self::Function(_) => true,
            Self::Builtin(builtin) => {
                builtin.parameters.first().is_some_and(|first| first.name == "this")
            }
            Self::Object(object) => object.is_method(),
            _ => false,
        }
    }
}

/// A function with its first argument.
pub struct Bound {
    pub owner: Value,
    pub function: Value,
}

impl Bound {
    pub fn value(owner: Value, function: Value) -> Value {
        Value::object(Self { owner, function })
    }
}

impl Object for Bound {
    fn type_name(&self) -> &'static str {
        "method"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        self.function.call_on(&self.owner, args)
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        let is_same =
            |other: &Self| Ok(self.function.is(&other.function)? && self.owner.is(&other.owner)?);
        other.downcast().map(is_same).transpose()
    }

    fn key(&self) -> Option<u64> {
        self.function.address().map(|address| address as u64)
    }

    fn held(&self) -> Vec<Value> {
        vec![self.owner.clone(), self.function.clone()]
    }

    fn portable(&self) -> Option<Portable> {
        Some(Portable::new("bound", |_, held| Ok(Self::value(held[0].clone(), held[1].clone()))))
    }
}

/// What `property`, `staticmethod` and their kin make of a function.
#[derive(Clone)]
pub enum Descriptor {
    Property {
        get: Value,
        set: Value,
    },
    /// A property whose first value is kept.
    Kept(Value),
    Static(Value),
    OfClass(Value),
}

impl Object for Descriptor {
    fn type_name(&self) -> &'static str {
        "property"
    }

    fn methods(&self) -> &'static [&'static str] {
        &["setter"]
    }

    fn call_method(&self, _: &Value, args: Args) -> Result<Value> {
        let [set] = args.exactly(["function"])?;
        Ok(Value::object(Self::Property { get: self.held().swap_remove(0), set: set.clone() }))
    }

    fn is_callable(&self) -> bool {
        matches!(self, Self::Static(_))
    }

    fn call(&self, args: Args) -> Result<Value> {
        let Self::Static(function) = self else { raise!(Type, "a property cannot be called") };
        function.call_with(args)
    }

    fn held(&self) -> Vec<Value> {
        match self {
            Self::Property { get, set } => vec![get.clone(), set.clone()],
            Self::Kept(function) | Self::Static(function) | Self::OfClass(function) => {
                vec![function.clone()]
            }
        }
    }

    fn portable(&self) -> Option<Portable> {
        Some(match self {
            Self::Property { .. } => Portable::new("property", |_, held| {
                Ok(Value::object(Self::Property { get: held[0].clone(), set: held[1].clone() }))
            }),
            Self::Kept(_) => {
                Portable::new("kept", |_, held| Ok(Value::object(Self::Kept(held[0].clone()))))
            }
            Self::Static(_) => {
                Portable::new("static", |_, held| Ok(Value::object(Self::Static(held[0].clone()))))
            }
            Self::OfClass(_) => Portable::new("of class", |_, held| {
                Ok(Value::object(Self::OfClass(held[0].clone())))
            }),
        })
    }
}
