//! Named tuples and dataclasses.

use std::rc::Rc;

use super::builtin;
use super::classes::to_class;
use super::core::Mark;
use crate::base::fault::{Result, bail, raise};
use crate::base::meter;
use crate::lang::resolve::{self, Passed};
use crate::lang::syntax::{CompareOp, ParameterKind};
use crate::lang::value::{
    Args, Class, Descriptor, Field, Given, Handle, Members, Object, Record, Tuple, Value, builtins,
};

builtins! {
    pub static BUILTINS;

    /// A class of tuples whose items have names.
    fn namedtuple(typename: &str, field_names: &Value, defaults: Option<&Value>) {
        named_tuple(typename, field_names, defaults)
    }

    /// What `typing.NamedTuple` is.
    fn _named_tuple(typename: &str, fields: &Value, defaults: Option<&Value>) {
        let name = |field: Value| {
            if field.as_str().is_some() { Ok(field) } else { field.item(&Value::Int(0)) }
        };
        let names = fields.to_vec()?.into_iter().map(name).collect::<Result<Vec<_>>>()?;
        named_tuple(typename, &Value::list(names), defaults)
    }

    /// Says how a dataclass treats one field.
    fn _field(
        default: Given,
        default_factory: Option<&Value>,
        init: Option<bool>,
        repr: Option<bool>,
        compare: Option<bool>,
    ) {
        Ok(Value::object(Field {
            name: "".into(),
            default: default_factory.or(default.0).cloned(),
            is_factory: default_factory.is_some(),
            is_given: init.unwrap_or(true),
            is_shown: repr.unwrap_or(true),
            is_compared: compare.unwrap_or(true),
        }))
    }

    /// Makes a dataclass, with those of the named methods that it does not define itself.
    fn _dataclass(class: &Value, frozen: bool, methods: &Value) {
        dataclass(to_class(class)?, frozen, methods).map(|()| class.clone())
    }
}

builtins! {
    static METHODS;

    /// A named tuple of these items.
    fn __new__(class: &Value, args: Args) {
        let class = to_class(class)?;
        let fields = record_of(class)?;
        let items = match args {
            Args { positional, keywords: [], .. } if positional.len() == fields.fields.len() => {
                Tuple::joined(positional, &[])
            }
            _ => Tuple::joined(&values_of(class, &fields, args)?, &[]),
        };
        Ok(Value::Tuple(items.of_class(class.clone())))
    }

    /// A named tuple of the items of a collection.
    fn _make(class: &Value, items: &Value) { class.call(&items.to_vec()?) }

    /// A copy with other values for some fields.
    fn _replace(this: &Value, args: Args) {
        let (class, _) = parts(this)?;
        let mut items = this.to_vec()?;
        for (name, value) in args.keywords {
            let Some(at) = class.slots.borrow().get_index_of(name).filter(|at| *at < items.len())
            else {
                raise!(Value, "`{}` has no field `{name}`", class.name)
            };
            items[at] = value.clone();
        }
        Ok(Value::Tuple(Tuple::joined(&items, &[]).of_class(class.clone())))
    }

    /// A dict from the name of each field to its value.
    fn _asdict(this: &Value) {
        let (_, record) = parts(this)?;
        Value::dict(record.fields.iter().map(|field| Value::from(&*field.name)).zip(this.to_vec()?))
    }

    /// Sets the fields of a dataclass.
    fn __init__(this: &Value, args: Args) {
        let (class, record) = parts(this)?;
        let values = values_of(class, &record, args)?;
        if let Some(instance) = this.instance() {
            values
                .into_iter()
                .enumerate()
                .try_for_each(|(at, value)| instance.set_field(at, value))?;
        }
        this.special("__post_init__", &[]).map(drop)
    }

    /// The class's name, and each field with its value.
    fn __repr__(this: &Value) {
        meter::check_stack()?;
        let (class, record) = parts(this)?;
        let shown = record.fields.iter().enumerate().filter(|(_, field)| field.is_shown);
        let shown =
            shown.map(|(at, field)| Ok(format!("{}={}", field.name, field_of(this, at)?.repr()?)));
        Ok(format!("{}({})", class.name, shown.collect::<Result<Vec<_>>>()?.join(", ")))
    }

    /// The hash of the fields.
    fn __hash__(this: &Value) { Ok(Value::object(Mark(compared(this)?.hash_part()?))) }

    /// Compares the fields.
    fn __eq__(this: &Value, other: &Value) { compare(this, CompareOp::Eq, other) }

    /// Compares the fields in order.
    fn __lt__(this: &Value, other: &Value) { compare(this, CompareOp::Lt, other) }

    /// Compares the fields in order.
    fn __le__(this: &Value, other: &Value) { compare(this, CompareOp::Le, other) }

    /// Compares the fields in order.
    fn __gt__(this: &Value, other: &Value) { compare(this, CompareOp::Gt, other) }

    /// Compares the fields in order.
    fn __ge__(this: &Value, other: &Value) { compare(this, CompareOp::Ge, other) }
}

impl Object for Field {
    fn type_name(&self) -> &'static str {
        "field"
    }
}

fn method(name: &str) -> Value {
    METHODS.iter().find(|each| each.name == name).map_or(Value::None, Value::Builtin)
}

fn record_of(class: &Class) -> Result<Rc<Record>> {
    let Some(record) = class.record() else { raise!(Type, "`{}` has no fields", class.name) };
    Ok(record)
}

fn parts(this: &Value) -> Result<(&Handle<Class>, Rc<Record>)> {
    let class =
        this.class().ok_or_else(|| this.mismatch("this", "a named tuple or a dataclass"))?;
    Ok((class, record_of(class)?))
}

fn field_of(this: &Value, at: usize) -> Result<Value> {
    let found = if let Value::Tuple(items) = this {
        items.get(at).cloned()
    } else {
        this.instance().and_then(|own| own.field(at))
    };
    let Some(found) = found else { raise!(Attribute, "a field of {} has no value", this.kind()) };
    Ok(found)
}

/// A value for each field, from the arguments and the defaults.
fn values_of(class: &Class, record: &Record, args: Args) -> Result<Vec<Value>> {
    let given = record
        .fields
        .iter()
        .filter(|field| field.is_given)
        .map(|field| (&*field.name, ParameterKind::Plain));
    let mut passed = resolve::bind(&class.name, given, args.positional, args.keywords)?.into_iter();
    meter::spend(4 * record.fields.len())?;
    let value =
        |field: &Field| match (field.is_given.then(|| passed.next()).flatten(), &field.default) {
            (Some(Passed::One(value)), _) => Ok(value.clone()),
            (_, Some(factory)) if field.is_factory => factory.call(&[]),
            (_, Some(default)) => Ok(default.clone()),
            (Some(_), None) => raise!(Type, "`{}` needs `{}`", class.name, field.name),
            (None, None) => Ok(Value::Unset),
        };
    record.fields.iter().map(value).collect()
}

fn compared(this: &Value) -> Result<Value> {
    let (_, record) = parts(this)?;
    let mut places = (0..record.fields.len()).filter(|&at| record.fields[at].is_compared);
    let count = places.clone().count();
    Tuple::try_from_fn(count, || field_of(this, places.next().unwrap_or_default()))
        .map(Value::Tuple)
}

fn compare(this: &Value, op: CompareOp, other: &Value) -> Result<Value> {
    if !this.class().zip(other.class()).is_some_and(|(a, b)| a.is(b)) {
        return Ok(builtin("NotImplemented"));
    }
    compared(this)?.compare(op, &compared(other)?).map(Value::from)
}

fn plain_field(name: &str, default: Option<Value>) -> Field {
    Field {
        name: name.into(),
        default,
        is_factory: false,
        is_given: true,
        is_shown: true,
        is_compared: true,
    }
}

fn names_of<'a>(fields: impl Iterator<Item = &'a Field>) -> Value {
    Value::tuple(fields.map(|field| Value::from(&*field.name)))
}

fn named_tuple(name: &str, names: &Value, defaults: Option<&Value>) -> Result<Value> {
    let names = match names.as_str() {
        Some(text) => text.replace(',', " ").split_whitespace().map(Value::from).collect(),
        None => names.to_vec()?,
    };
    meter::spend(50 * names.len())?;
    let mut defaults = defaults.map_or(Ok(Vec::new()), Value::to_vec)?;
    let field = |name: &Value| Ok(plain_field(name.to_str("the name of a field")?, defaults.pop()));
    let mut fields = names.iter().rev().map(field).collect::<Result<Vec<_>>>()?;
    fields.reverse();
    let mut members = Members::from_iter(
        ["__new__", "__repr__", "_replace", "_asdict"].map(|own| (own.into(), method(own))),
    );
    members.insert("_make".into(), Value::object(Descriptor::OfClass(method("_make"))));
    members.extend(["_fields", "__match_args__"].map(|own| (own.into(), names_of(fields.iter()))));
    let class = Class::new(name.into(), &builtin("tuple"), members, Vec::new())?;
    class.set_record(Rc::new(Record { fields, is_frozen: true })).map(|()| Value::Class(class))
}

fn dataclass(class: &Handle<Class>, is_frozen: bool, methods: &Value) -> Result<()> {
    if class.native.is_some() {
        bail!("a dataclass cannot derive from a built-in type");
    }
    let mut fields = class.record().map_or(Vec::new(), |inherited| inherited.fields.clone());
    let mut members = class.members.read().clone();
    for (name, _) in class.annotations.iter().filter(|(_, text)| !text.contains("ClassVar")) {
        let field = match members.get(name).cloned() {
            Some(Value::List(_) | Value::Dict(_) | Value::Set(_)) => raise!(
                Value,
                "the default of `{name}` could change: use `field(default_factory=…)`"
            ),
            Some(ref given) if let Some(field) = given.downcast::<Field>() => {
                let field = Field { name: name.clone(), ..field.clone() };
                match field.default.clone().filter(|_| !field.is_factory) {
                    Some(default) => members.insert(name.clone(), default),
                    None => members.shift_remove(name),
                };
                field
            }
            default => plain_field(name, default),
        };
        match fields.iter_mut().find(|inherited| inherited.name == *name) {
            Some(inherited) => *inherited = field,
            None => fields.push(field),
        }
    }
    for name in methods.to_vec()? {
        let name = name.to_str("a method")?;
        members.entry(name.into()).or_insert_with(|| method(name));
    }
    members.insert("__match_args__".into(), names_of(fields.iter().filter(|field| field.is_given)));
    members.insert("__dataclass_fields__".into(), names_of(fields.iter()));
    *class.members.write()? = members;
    class.set_record(Rc::new(Record { fields, is_frozen }))
}
