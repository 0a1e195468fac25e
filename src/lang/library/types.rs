//! The built-in types, and the questions about them.

use dashu_int::IBig;

use super::builtin;
use crate::base::fault::{Fault, Raised, Result, bail, raise};
use crate::base::meter;
use crate::lang::syntax::BinaryOp;
use crate::lang::value::{
    Args, Bounds, Class, Descriptor, Dict, Entries, Given, Meaning, Members, Range, Value, builtins,
};
use crate::number::{self, Number};

builtins! {
    pub static BUILTINS;

    /// A value's truth.
    #[means(Bool)]
    fn bool(value: Given) { value.0.map_or(Ok(false), Value::truthy) }

    /// A number without its fractional part, or the integer that a string spells.
    #[means(Int)]
    fn int(value: Given, base: Option<usize>) { integer(value.0.unwrap_or(&Value::Int(0)), base) }

    /// The same number exactly, or the one that a string spells.
    #[means(Float)]
    fn float(x: Given) {
        let x = x.0.unwrap_or(&Value::Int(0));
        match x.as_str().map(|text| text.trim().to_ascii_lowercase()).as_deref() {
            Some("inf" | "+inf" | "infinity") => Ok(Value::Infinity(1)),
            Some("-inf" | "-infinity") => Ok(Value::Infinity(-1)),
            Some("nan") => bail!("`nan` is not supported"),
            Some(text) => spelt(text, "/"),
            None if matches!(x, Value::Infinity(_)) => Ok(x.clone()),
            None => {
                let own = x.special("__float__", &[])?;
                own.as_ref().unwrap_or(x).to_number("what `float` takes").map(Value::from)
            }
        }
    }

    /// A quotient, or the number that a string spells.
    #[means(Fraction)]
    fn Fraction(numerator: Option<&Value>, denominator: Option<&Value>) {
        match (numerator.and_then(Value::as_str), denominator) {
            (Some(text), None) => spelt(text, ""),
            _ => numerator
                .unwrap_or(&Value::Int(0))
                .binary(BinaryOp::Div, denominator.unwrap_or(&Value::Int(1))),
        }
    }

    /// A value as text.
    #[means(Str)]
    fn str(value: Given) {
        match value.0 {
            Some(text @ Value::Str(_)) => Ok(text.clone()),
            value => value.map_or(Ok(String::new()), Value::to_text).map(Value::from),
        }
    }

    /// A tuple of some items.
    #[means(Tuple)]
    fn tuple(items: Given) { items.0.map_or(Ok(Value::tuple([])), Value::to_tuple) }

    /// A list of some items.
    #[means(List)]
    fn list(items: Given) { items.0.map_or(Ok(Vec::new()), Value::to_vec).map(Value::list) }

    /// A set of some items.
    #[means(Set)]
    fn set(items: Given) { Ok(Value::Set(Dict::new(members(items.0)?))) }

    /// A set of some items that cannot change.
    #[means(FrozenSet)]
    fn frozenset(items: Given) { Ok(Value::FrozenSet(Dict::new(members(items.0)?))) }

    /// A dict of some pairs, and of the keywords.
    #[means(Dict)]
    fn dict(args: Args) { Ok(Value::Dict(Dict::new(entries(args)?))) }

    /// The integers from a start up to a stop, in steps.
    #[means(Range)]
    fn range(bounds: &[Value]) {
        match bounds {
            [stop] => Range::value(&Value::Int(0), stop, &Value::Int(1)),
            [start, stop] => Range::value(start, stop, &Value::Int(1)),
            [start, stop, step] => Range::value(start, stop, step),
            _ => raise!(Type, "`range` takes a stop; or a start, a stop and perhaps a step"),
        }
    }

    /// What `a:b:c` means in square brackets.
    #[means(Slice)]
    fn slice(first: &Value, stop: Given, step: Given) {
        let (start, stop) = stop.0.map_or((&Value::None, first), |stop| (first, stop));
        Ok(Value::object(Bounds([start, stop, step.0.unwrap_or(&Value::None)].map(Value::clone))))
    }

    /// An object that equals only itself.
    #[means(Object)]
    fn object() {
        Value::Class(Class::new("object".into(), &Value::None, Members::default(), Vec::new())?)
            .call(&[])
    }

    /// The type or the class of a value.
    #[means(Type)]
    fn r#type(value: &Value) { type_of(&value.plain()?) }

    /// Whether a value is of a type, or of one in a tuple of them.
    fn isinstance(value: &Value, classinfo: &Value) { is_instance(&value.plain()?, classinfo) }

    /// Whether a class derives from another, or from one in a tuple of them.
    fn issubclass(class: &Value, classinfo: &Value) { is_subclass(class, classinfo) }
}

builtins! {
    static UNNAMED;

    /// The type of `None`.
    #[means(OtherType)]
    fn NoneType() { Ok(()) }

    /// The type of a quadratic irrational.
    #[means(OtherType)]
    fn surd() { unmade() }

    /// The type of a function.
    #[means(OtherType)]
    fn function() { unmade() }

    /// The type of an iterator.
    #[means(OtherType)]
    fn generator() { unmade() }
}

fn unmade() -> Result<()> {
    bail!("this type cannot be called")
}

/// The number that a string spells, which Python would not read with any of these marks.
fn spelt(text: &str, refused: &str) -> Result<Value> {
    let number =
        crate::data::read_number(text)?.filter(|_| !text.contains(|c| refused.contains(c)));
    number
        .map(Value::from)
        .ok_or_else(|| Fault::new(format!("`{text}` is no number")).raising(Raised::Value))
}

pub fn members(source: Option<&Value>) -> Result<Entries> {
    let mut members = Entries::default();
    match source {
        Some(Value::Set(set) | Value::FrozenSet(set)) if set.is_plain() => {
            members = set.read().duplicate()?
        }
        Some(items) => items.for_each(|member| members.insert(member, Value::None))?,
        None => {}
    }
    Ok(members)
}

/// The arguments of `dict` or of its `update`.
pub fn entries(args: Args) -> Result<Entries> {
    let mut entries = Entries::default();
    match args.positional {
        [] => {}
        [Value::Dict(dict)] => entries = dict.read().duplicate()?,
        [pairs] => pairs.for_each(|pair| {
            let [key, value] = pair.unpack("an entry of a dict")?;
            entries.insert(key, value)
        })?,
        more => return Err(crate::lang::resolve::too_many(args.name, 1, more.len())),
    }
    for (name, value) in args.keywords {
        entries.insert((&**name).into(), value.clone())?;
    }
    Ok(entries)
}

fn integer(value: &Value, base: Option<usize>) -> Result<Value> {
    match (value.as_str(), base) {
        (Some(_), Some(0)) => bail!("the base must be from 2 to 36"),
        (Some(_), Some(1 | 37..)) => raise!(Value, "the base must be from 2 to 36"),
        (Some(text), _) => {
            let base = base.unwrap_or(10);
            let wrong = || {
                Fault::new(format!("{} is no integer in base {base}", value.brief()))
                    .raising(Raised::Value)
            };
            read_integer(text, base as u32)?.ok_or_else(wrong)
        }
        (None, Some(_)) => raise!(Type, "`int` takes a base only with a string"),
        _ if value.as_int().is_some() => Ok(value.clone()),
        _ if matches!(value, Value::Infinity(_)) => raise!(Overflow, "infinity is no integer"),
        _ if let Some(whole) = value.special("__int__", &[])? => {
            whole.to_big("what `__int__` gives").map(Value::from)
        }
        _ => Ok(value.to_number("what `int` takes")?.truncate()?.into()),
    }
}

fn read_integer(text: &str, base: u32) -> Result<Option<Value>> {
    meter::spend(text.len() / 2)?;
    if let Ok(small) = i64::from_str_radix(text, base) {
        return Ok(Some(Value::Int(small)));
    }
    let text = text.trim();
    let digits = text.strip_prefix(['-', '−', '+']).unwrap_or(text).to_ascii_lowercase();
    let prefix = [(2, "0b"), (8, "0o"), (16, "0x")].into_iter().find(|(own, _)| *own == base);
    let digits = prefix.and_then(|(_, prefix)| digits.strip_prefix(prefix)).unwrap_or(&digits);
    if !digits.split('_').all(|group| !group.is_empty() && group.chars().all(|c| c.is_digit(base)))
    {
        return Ok(None);
    }
    let bits = digits.len() * base.ilog2() as usize;
    number::pay_for_product(bits / 2, bits / 2)?;
    let size = IBig::from_str_radix(digits, base).ok();
    Ok(size.map(|size| if text.starts_with(['-', '−']) { -size } else { size }.into()))
}

/// The name of its built-in type.
fn native_type(value: &Value) -> &str {
    match value.base() {
        Value::None => "NoneType",
        Value::Infinity(_) => "float",
        Value::Number(number) if matches!(**number, Number::Ratio(_)) => "Fraction",
        Value::Class(_) => "type",
        value if value.meaning().is_type() => "type",
        value if value.acts_as_list() && value.native_name() != "deque" => "list",
        value if value.is_callable() && value.class().is_none() => "function",
        value => value.native_name(),
    }
}

fn unsettled_kind() -> Fault {
    Fault::unknown("this number is known only as an interval, so its kind cannot be told")
        .note("an interval may stand for an integer or a fraction, as `log(8, 4)` does")
}

fn type_of(value: &Value) -> Result<Value> {
    match (value.class(), native_type(value)) {
        (Some(class), _) => Ok(Value::Class(class.clone())),
        (_, "interval") => Err(unsettled_kind()),
        (_, "deque") => Ok(builtin("deque")),
        (_, name) => {
            let found = BUILTINS.iter().chain(UNNAMED).find(|each| each.name == name);
            found
                .map(Value::Builtin)
                .ok_or_else(|| Fault::new(format!("the type of {} has no name", value.kind())))
        }
    }
}

fn any_of(types: &[Value], test: impl Fn(&Value) -> Result<bool>) -> Result<bool> {
    meter::check_stack()?;
    meter::spend(types.len())?;
    // One that is surely right makes up for one that cannot be told.
    types
        .iter()
        .try_fold(Ok(false), |so_far, each| match test(each) {
            Ok(true) => Err(Ok(true)),
            Err(fault) if !fault.is_unknown() => Err(Err(fault)),
            answer => Ok(so_far.and(answer)),
        })
        .unwrap_or_else(|settled| settled)
}

fn is_instance(value: &Value, types: &Value) -> Result<bool> {
    Ok(match (types, types.meaning()) {
        (Value::Tuple(types), _) => any_of(types, |each| is_instance(value, each))?,
        (Value::None, _) => value.is_none(),
        (Value::Class(class), _) => {
            let check = class.members.read().get("__instancecheck__").cloned();
            match check.as_ref().and_then(Value::downcast) {
                _ if value.class().is_some_and(|own| own.derives_from(class)) => true,
                Some(Descriptor::Static(check)) => {
                    check.call(std::slice::from_ref(value))?.truthy()?
                }
                _ => false,
            }
        }
        (_, Meaning::Object) => true,
        (_, Meaning::Int) if value.is_interval() => {
            value.equals(&value.to_number("this")?.floor()?.into())?
        }
        (_, Meaning::Int) if value.as_bool().is_some() => true,
        (_, Meaning::Float) => value.is_numeric() && !is_instance(value, &builtin("int"))?,
        (Value::Builtin(kind), _)
            if value.is_interval() && matches!(kind.name, "Fraction" | "surd") =>
        {
            return Err(unsettled_kind());
        }
        (Value::Builtin(kind), meaning) if meaning.is_type() => native_type(value) == kind.name,
        _ => return Err(types.mismatch("the second argument of `isinstance`", "a type")),
    })
}

fn is_subclass(class: &Value, types: &Value) -> Result<bool> {
    Ok(match (class, types) {
        (_, Value::Tuple(types)) => any_of(types, |each| is_subclass(class, each))?,
        (_, Value::Class(other)) if other.members.read().contains_key("__instancecheck__") => {
            bail!("`issubclass` cannot tell what counts as a `{}`", other.name)
        }
        (Value::Class(own), Value::Class(other)) => own.derives_from(other),
        (Value::Class(own), _) => {
            types.meaning() == Meaning::Object
                || own.native.is_some_and(|native| native.meaning == types.meaning())
        }
        _ if class.meaning().is_type() => {
            class.is(types)?
                || matches!(
                    (class.meaning(), types.meaning()),
                    (_, Meaning::Object) | (Meaning::Bool, Meaning::Int)
                )
        }
        _ => return Err(class.mismatch("what `issubclass` takes first", "a class")),
    })
}
