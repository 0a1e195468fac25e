//! Finds what follows a dot.

use super::Engine;
use super::modules::Module;
use super::stack::Frame;
use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;
use crate::lang::code::{Operand, Register};
use crate::lang::syntax::Name;
use crate::lang::value::{
    Args, Bound, Builtin, Class, Descriptor, Handle, Meaning, Object, Site, Unit, Value,
};
use crate::number::Number;

/// The table of the methods that any value may have, such as `__len__`.
const COMMON: usize = 6;

/// Which table holds a value's methods: those of lists, other sequences, dicts, sets, strings or
/// numbers.
#[inline(always)]
pub fn method_kind(value: &Value) -> Option<usize> {
    Some(match value.base() {
        Value::List(_) => 0,
        Value::Tuple(_) | Value::Range(_) => 1,
        Value::Object(object) if object.len().is_some() => 1,
        Value::Dict(_) => 2,
        Value::Set(_) | Value::FrozenSet(_) => 3,
        Value::Str(_) => 4,
        Value::Int(_) | Value::False | Value::True | Value::Number(_) => 5,
        _ => return None,
    })
}

fn kind_of_type(native: &Builtin) -> Option<usize> {
    use Meaning::*;
    [&[List][..], &[Tuple, Range], &[Dict], &[Set, FrozenSet], &[Str], &[Int, Fraction, Float]]
        .iter()
        .position(|kinds| kinds.contains(&native.meaning))
}

/// Whether Python's own type for this value has a method from the common table.
fn has_common(owner: &Value, name: &str) -> bool {
    let is_stream = matches!(owner, Value::Stream(_));
    match name {
        "__len__" | "__contains__" => owner.known_length().is_some(),
        "__iter__" => is_stream || owner.known_length().is_some(),
        "__getitem__" => matches!(method_kind(owner), Some(0..=2 | 4)),
        "__setitem__" | "__delitem__" => matches!(method_kind(owner), Some(0 | 2)),
        "__add__" | "__mul__" => matches!(method_kind(owner), Some(0 | 1 | 4 | 5)),
        "__next__" | "send" | "close" => is_stream,
        "__call__" => owner.is_callable(),
        _ => true,
    }
}

/// What `super()` gives.
pub struct Super {
    pub class: Handle<Class>,
    pub owner: Value,
}

impl Object for Super {
    fn type_name(&self) -> &'static str {
        "super"
    }

    fn held(&self) -> Vec<Value> {
        vec![Value::Class(self.class.clone()), self.owner.clone()]
    }
}

/// A method of an object that Rust code defines, as a value.
struct NativeMethod {
    owner: Value,
    name: Name,
}

impl Object for NativeMethod {
    fn type_name(&self) -> &'static str {
        "method"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        call_native(&self.owner, Args { name: &self.name, ..args })
    }

    fn held(&self) -> Vec<Value> {
        vec![self.owner.clone()]
    }
}

/// The same, as its type gives it out: `deque.pop`.
struct TypeMethod {
    kind: &'static str,
    name: Name,
}

impl Object for TypeMethod {
    fn type_name(&self) -> &'static str {
        "method"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, args: Args) -> Result<Value> {
        match args.positional {
            [owner @ Value::Object(_), positional @ ..] if owner.native_name() == self.kind => {
                call_native(owner, Args { name: &self.name, positional, ..args })
            }
            _ => raise!(Type, "`{}` acts on a {}", self.name, self.kind),
        }
    }
}

fn call_native(owner: &Value, args: Args) -> Result<Value> {
    let Value::Object(object) = owner else { unreachable!("only an object has such methods") };
    meter::check_stack()?;
    meter::spend(4)?;
    object.call_method(owner, args)
}

/// A class's member, as the class or an instance of it gives it out.
fn bound(member: Value, owner: &Value, name: &Name) -> Result<Value> {
    let is_class = matches!(owner, Value::Class(_));
    Ok(match member.downcast::<Descriptor>() {
        Some(Descriptor::Static(function)) => function.clone(),
        Some(Descriptor::OfClass(function)) => Bound::value(
            owner.class().map_or(owner.clone(), |class| Value::Class(class.clone())),
            function.clone(),
        ),
        _ if is_class || &**name == "__new__" => member,
        Some(Descriptor::Property { get, .. }) => get.call(std::slice::from_ref(owner))?,
        Some(Descriptor::Kept(get)) => {
            let value = get.call(std::slice::from_ref(owner))?;
            // A frozen object cannot keep it, and will give the same again.
            owner.instance().inspect(|own| _ = own.set_field(own.class.slot(name), value.clone()));
            value
        }
        None if member.is_method() => Bound::value(owner.clone(), member),
        None => member,
    })
}

/// What an instance or a named tuple itself holds under a name.
pub fn own_attribute(
    owner: &Value,
    class: &Class,
    name: &str,
    site: Option<&Site>,
) -> Option<Value> {
    let slot = match site.map(|site| site.slot.get()) {
        Some((id, slot)) if id == class.id => slot,
        _ => class.slots.borrow().get_index_of(name)?,
    };
    site.inspect(|site| site.slot.set((class.id, slot)));
    match owner {
        Value::Tuple(items) => items.get(slot).cloned(),
        _ => owner.instance()?.field(slot),
    }
}

impl Engine {
    fn method(&self, kind: Option<usize>, name: &str) -> Option<Value> {
        let find =
            |kind: usize| self.library().methods()[kind].iter().find(|each| each.name == name);
        kind.and_then(find).or_else(|| find(COMMON)).map(Value::Builtin)
    }

    /// Calls a method and gives nothing, or gives the author's method for the machine to enter.
    #[inline(never)]
    pub(super) fn call_method(
        &self,
        frame: Frame,
        site: u32,
        operands: &[Operand],
        to: Register,
    ) -> Result<Option<Value>> {
        let unit = &frame.function().unit;
        let name = &unit.code.attributes[site as usize];
        let own = &unit.sites[site as usize];
        let owner = frame.get(operands[0]);
        let mut is_native = true;
        if let Some(class) = owner.class() {
            let is_hidden = own_attribute(owner, class, name, None).is_some();
            match class.find(name) {
                Some(method) if !is_hidden && method.is_method() => return Ok(Some(method)),
                member => is_native = !is_hidden && member.is_none(),
            }
        }
        let result = frame.lend(operands, |positional| {
            let rest = Args { name, positional: &positional[1..], keywords: &[] };
            match (owner, method_kind(owner).and_then(|kind| own.methods[kind])) {
                (Value::Object(object), _) if object.methods().contains(&&**name) => {
                    call_native(owner, rest)
                }
                (_, Some(method)) if is_native => method.call(Args { positional, ..rest }),
                _ => self.attribute(owner, name)?.call_with(rest),
            }
        })?;
        frame.set(to, result);
        Ok(None)
    }

    #[inline(never)]
    pub(super) fn attribute_at(&self, unit: &Unit, site: u32, owner: &Value) -> Result<Value> {
        let name = &unit.code.attributes[site as usize];
        let own = owner
            .class()
            .and_then(|class| own_attribute(owner, class, name, Some(&unit.sites[site as usize])));
        own.map_or_else(|| self.attribute(owner, name), Ok)
    }

    pub fn attribute(&self, owner: &Value, name: &Name) -> Result<Value> {
        meter::spend(8)?;
        if let Some(class) = owner.class() {
            if let Some(value) = own_attribute(owner, class, name, None) {
                return Ok(value);
            }
            if let Some(member) = class.find(name) {
                return bound(member, owner, name);
            }
        }
        let found = match self.native_attribute(&owner.plain()?, name)? {
            None => owner.special("__getattr__", &[Value::from(&**name)])?,
            found => found,
        };
        found.ok_or_else(|| self.no_attribute(owner, name))
    }

    fn native_attribute(&self, owner: &Value, name: &Name) -> Result<Option<Value>> {
        let fraction = || owner.as_number().as_ref().and_then(Number::to_rational);
        let of_type = |native: Option<&Builtin>| {
            let own = native.and_then(|native| {
                self.library().lookup(self, &format!("_{}_{name}", native.name))
            });
            own.or_else(|| self.method(native.and_then(kind_of_type), name))
        };
        Ok(Some(match (owner, &**name) {
            _ if let Some(module) = owner.downcast::<Module>() => self.member(module, name)?,
            _ if let Some(Super { class, owner }) = owner.downcast() => {
                let inherited = class.parent.as_ref().and_then(|parent| parent.find(name));
                return inherited
                    .or_else(|| of_type(class.native))
                    .map(|member| bound(member, owner, name))
                    .transpose();
            }
            (Value::Object(object), _) if let Some(value) = object.attribute(name)? => value,
            (Value::Object(object), _) if object.methods().contains(&&**name) => {
                Value::object(NativeMethod { owner: owner.clone(), name: name.clone() })
            }
            (Value::Class(class), "__name__" | "__qualname__") => (*class.name).into(),
            (Value::Class(class), "fromkeys")
                if class.find(name).is_none() && of_type(class.native).is_some() =>
            {
                Bound::value(
                    owner.clone(),
                    self.library().lookup(self, "_fromkeys_as").unwrap_or_default(),
                )
            }
            (Value::Class(class), _) => {
                return class
                    .find(name)
                    .or_else(|| of_type(class.native))
                    .map(|member| bound(member, owner, name))
                    .transpose();
            }
            (Value::Function(function), _)
                if let Some(value) = function.attributes.read().get(name) =>
            {
                value.clone()
            }
            (Value::Function(function), "__name__" | "__qualname__") => {
                (*function.syntax().name).into()
            }
            (Value::Function(function), "__doc__") => function.syntax().doc().into(),
            (Value::Builtin(builtin), _)
                if builtin.name == "deque"
                    && let Value::Object(sample) = owner.call(&[])?
                    && sample.methods().contains(&&**name) =>
            {
                Value::object(TypeMethod { kind: builtin.name, name: name.clone() })
            }
            (Value::Builtin(builtin), "__name__") => builtin.name.into(),
            (Value::Builtin(builtin), "__doc__") => builtin.doc.trim().into(),
            (Value::Builtin(builtin), _)
                if name.starts_with("__") == builtin.meaning.is_type()
                    || !name.starts_with("__") =>
            {
                return Ok(of_type(Some(builtin)));
            }
            (_, "__class__") => self
                .library()
                .lookup(self, "type")
                .unwrap_or_default()
                .call(std::slice::from_ref(owner))?,
            (_, "__dict__") if let Some(instance) = owner.instance() => {
                let slots = instance.class.slots.borrow().clone();
                let entries = slots
                    .iter()
                    .enumerate()
                    .filter_map(|(at, name)| Some((Value::from(&**name), instance.field(at)?)));
                // It is a copy, so a change to it would be lost.
                Value::dict(entries)
                    .inspect(|copy| _ = copy.as_table().inspect(|table| table.guard.freeze()))?
            }
            (_, "numerator") if let Some(ratio) = fraction() => ratio.into_parts().0.into(),
            (_, "denominator") if let Some(ratio) = fraction() => {
                Number::Int(ratio.into_parts().1.into()).into()
            }
            (_, "real") if owner.is_numeric() => owner.clone(),
            (_, "imag") if owner.is_numeric() => Value::Int(0),
            (Value::Range(range), "start") => range.start.clone(),
            (Value::Range(range), "stop") => range.stop.clone(),
            (Value::Range(range), "step") => range.step.clone(),
            _ => {
                let method =
                    self.method(method_kind(owner), name).filter(|_| has_common(owner, name));
                return method.map(|method| bound(method, owner, name)).transpose();
            }
        }))
    }

    #[cold]
    fn no_attribute(&self, owner: &Value, name: &str) -> Fault {
        let table = method_kind(owner).map_or(&[][..], |kind| self.library().methods()[kind]);
        let mut known = Vec::from_iter(table.iter().map(|method| Name::from(method.name)));
        let mut fault = Fault::new(format!("{} has no attribute `{name}`", owner.kind()));
        if let Value::Object(object) = owner {
            known.extend(
                object.methods().iter().chain(object.attributes()).map(|own| Name::from(*own)),
            );
            if !known.is_empty() {
                fault = fault.note(format!("it has {}", known.join(", ")));
            }
        }
        for class in owner.class().iter().flat_map(|class| class.lineage()) {
            known.extend(class.members.read().keys().chain(class.slots.borrow().iter()).cloned());
        }
        // Python's type may well have it, and then `except` would hide the difference.
        let is_sure = !owner.is_interval() && self.library().refusal(&format!(".{name}")).is_none();
        let fault = fault.suggest(name, known.iter().map(|name| &**name));
        if is_sure
            || matches!(owner, Value::Instance(own) if own.base.is_none())
                && !name.starts_with("__")
        {
            fault.raising(Raised::Attribute)
        } else {
            fault
        }
    }

    #[inline(never)]
    pub(super) fn set_attribute_at(
        &self,
        unit: &Unit,
        site: u32,
        owner: &Value,
        value: Value,
    ) -> Result<()> {
        set_attribute(
            owner,
            &unit.code.attributes[site as usize],
            value,
            Some(&unit.sites[site as usize]),
        )
    }
}

/// `value` is `Unset` for `del`.
pub fn set_attribute(owner: &Value, name: &Name, value: Value, site: Option<&Site>) -> Result<()> {
    let Some(class) = owner.class() else { return set_own_attribute(owner, name, value) };
    if class.is_frozen() || owner.instance().is_none() {
        raise!(Attribute, "cannot assign to field '{name}'");
    }
    if let Some(Descriptor::Property { set, .. }) =
        class.find(name).as_ref().and_then(Value::downcast)
    {
        if set.is_none() || value.if_set().is_none() {
            raise!(Attribute, "the property `{name}` has no setter");
        }
        return set.call(&[owner.clone(), value]).map(drop);
    }
    if let Some(setter) = class.find("__setattr__").filter(|_| value.if_set().is_some()) {
        return setter.call(&[owner.clone(), Value::from(&**name), value]).map(drop);
    }
    site.inspect(|site| site.slot.set((class.id, class.slot(name))));
    set_own_attribute(owner, name, value)
}

/// What `object.__setattr__` does.
pub fn set_own_attribute(owner: &Value, name: &Name, value: Value) -> Result<()> {
    meter::spend(8)?;
    let mut members = match owner {
        _ if let Some(instance) = owner.instance() => {
            return instance.set_field(instance.class.slot(name), value);
        }
        Value::Class(class) => class.members.write()?,
        Value::Function(function) => function.attributes.write()?,
        // Python would allow it on a module or a cached function.
        Value::Object(_) => {
            return Err(Fault::new(format!("{} cannot be given attributes", owner.kind())));
        }
        _ => raise!(Attribute, "{} cannot be given attributes", owner.plain()?.kind()),
    };
    let old = if value.if_set().is_some() {
        members.insert(name.clone(), value)
    } else {
        members.shift_remove(name)
    };
    drop((members, old));
    Ok(())
}
