//! Types and conversions.

use dashu_int::IBig;

use crate::budget;
use crate::eval::native::{Args, Builtin};
use crate::eval::quantifier::over_items;
use crate::eval::value::{Dict, Entries, Range, Value};
use crate::fault::{Fault, Result, bail};
use crate::number::{self, Number};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("len", len),
    Builtin::new("range", range),
    Builtin::new("all", |args| Ok(over_items(false, args.exactly(["items"])?[0])?.finish(false))),
    Builtin::new("any", |args| Ok(over_items(true, args.exactly(["items"])?[0])?.finish(false))),
    Builtin::new("bool", |args| Ok(sole(args)?.map_or(Ok(false), Value::truthy)?.into())),
    Builtin::new("int", int),
    Builtin::new("str", |args| Ok(sole(args)?.map_or(Ok(String::new()), Value::to_text)?.into())),
    Builtin::new("repr", |args| Ok(args.exactly(["value"])?[0].repr()?.into())),
    Builtin::new("format", |args| {
        let ([value], [spec]) = args.bind(["value"], ["spec"])?;
        Ok(value.format(spec.map_or(Ok(""), |spec| spec.to_str("the spec"))?)?.into())
    }),
    Builtin::new("tuple", |args| Ok(Value::tuple_of(items(args)?))),
    Builtin::new("list", |args| Ok(Value::list(items(args)?))),
    Builtin::new("set", |args| Ok(Value::Set(Dict::new(members(sole(args)?)?)))),
    Builtin::new("frozenset", |args| Ok(Value::FrozenSet(Dict::new(members(sole(args)?)?)))),
    Builtin::new("dict", |args| Ok(Value::Dict(Dict::new(entries(args)?)))),
    Builtin::new("type", |args| type_of(args.exactly(["value"])?[0])),
    Builtin::new("isinstance", |args| {
        let [value, types] = args.exactly(["value", "type"])?;
        is_instance(&value.plain()?, types).map(Value::from)
    }),
    Builtin::new("callable", |args| Ok(args.exactly(["value"])?[0].is_callable().into())),
    Builtin::new("bin", |args| in_base(args, "#b")),
    Builtin::new("oct", |args| in_base(args, "#o")),
    Builtin::new("hex", |args| in_base(args, "#x")),
    Builtin::new("chr", |args| character(args.exactly(["code"])?[0]).map(Value::from)),
    Builtin::new("ord", |args| {
        let [text] = args.exactly(["character"])?;
        match text.to_str("what `ord` takes")?.parse::<char>() {
            Ok(letter) => Ok(u32::from(letter).into()),
            Err(_) => Err(text.mismatch("what `ord` takes", "one character")),
        }
    }),
];

const TYPES: &[&str] =
    &["bool", "int", "Fraction", "str", "tuple", "list", "dict", "set", "frozenset", "range"];

/// What `type` gives for values whose types have no name of their own.
static UNNAMED_TYPES: [Builtin; 4] =
    [unnamed("None"), unnamed("surd"), unnamed("function"), unnamed("generator")];

const fn unnamed(name: &'static str) -> Builtin {
    Builtin { name, run: |args| bail!("the type `{}` cannot be called", args.name) }
}

fn unnamed_type(name: &str) -> Option<Value> {
    UNNAMED_TYPES.iter().find(|known| known.name == name).map(Value::Builtin)
}

fn sole(args: Args<'_>) -> Result<Option<&Value>> {
    Ok(args.bind_keeping_none([], ["value"])?.1[0])
}

fn items(args: Args) -> Result<Vec<Value>> {
    sole(args)?.map_or(Ok(Vec::new()), Value::to_vec)
}

pub fn members(source: Option<&Value>) -> Result<Entries> {
    let mut members = Entries::default();
    match source {
        Some(Value::Set(set) | Value::FrozenSet(set)) => members = set.read().duplicate()?,
        Some(items) => items.for_each(|member| members.insert(member, Value::None))?,
        None => {}
    }
    Ok(members)
}

/// The arguments of `dict` or of its `update`.
pub fn entries(args: Args) -> Result<Entries> {
    let mut entries = Entries::default();
    match sole(Args { keywords: &[], ..args })? {
        Some(Value::Dict(dict)) => entries = dict.read().duplicate()?,
        Some(pairs) => pairs.for_each(|pair| {
            let [key, value] = pair.unpack("an entry of a dict")?;
            entries.insert(key, value)
        })?,
        None => {}
    }
    for (name, value) in args.keywords {
        entries.insert((&**name).into(), value.clone())?;
    }
    Ok(entries)
}

pub fn character(code: &Value) -> Result<char> {
    let code = code.to_int("a character's code")?;
    let letter = u32::try_from(code).ok().and_then(char::from_u32);
    letter.ok_or_else(|| Fault::new(format!("no character has the code {code}")))
}

fn len(args: Args) -> Result<Value> {
    let [value] = args.exactly(["items"])?;
    match (value, value.known_length()) {
        (_, Some(length)) => Ok(length.into()),
        (Value::Range(range), None) => range.count(),
        (Value::Stream(_), None) => {
            Err(Fault::new("a generator has no length").help("collect it with `list(…)` first"))
        }
        _ => bail!("{} has no length", value.kind()),
    }
}

fn range(args: Args) -> Result<Value> {
    let (zero, one) = (&Value::Int(0), &Value::Int(1));
    match args.variadic([])?.0 {
        [stop] => Range::value(zero, stop, one),
        [start, stop] => Range::value(start, stop, one),
        [start, stop, step] => Range::value(start, stop, step),
        _ => bail!("`range` takes a stop; or a start, a stop and perhaps a step"),
    }
}

fn int(args: Args) -> Result<Value> {
    let ([], [value, base]) = args.bind_keeping_none([], ["value", "base"])?;
    let Some(value) = value else { return Ok(Value::Int(0)) };
    match (value.as_str(), base) {
        (Some(text), _) => {
            let base = base.map_or(Ok(10), |base| base.to_count("the base"))?;
            if !(2..=36).contains(&base) {
                bail!("the base must be from 2 to 36");
            }
            let wrong = || Fault::new(format!("{} is no integer in base {base}", value.brief()));
            read_integer(text, base as u32)?.map(Value::from).ok_or_else(wrong)
        }
        (None, None) => Ok(value.to_number("what `int` takes")?.truncate()?.into()),
        (None, Some(_)) => bail!("`int` takes a base only with a string"),
    }
}

pub fn read_integer(text: &str, base: u32) -> Result<Option<IBig>> {
    budget::spend(text.len() / 2)?;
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
    Ok(size.map(|size| if text.starts_with(['-', '−']) { -size } else { size }))
}

fn in_base(args: Args, spec: &str) -> Result<Value> {
    let whole = args.exactly(["integer"])?[0].to_big("the number")?;
    Ok(Value::from(whole).format(spec)?.into())
}

fn type_name_of(value: &Value) -> &'static str {
    match value {
        Value::Number(number) if matches!(**number, Number::Ratio(_)) => "Fraction",
        _ if value.acts_as_list() => "list",
        _ => value.type_name(),
    }
}

fn is_interval(value: &Value) -> bool {
    matches!(value, Value::Number(number) if matches!(**number, Number::Real(_)))
}

fn unsettled_kind() -> Fault {
    Fault::unknown("this number is known only as an interval, so its kind cannot be told")
        .note("an interval may stand for an integer or a fraction, as `log(8, 4)` does")
}

fn type_of(value: &Value) -> Result<Value> {
    if is_interval(value) {
        return Err(unsettled_kind());
    }
    let name = type_name_of(&value.plain()?);
    let named = if TYPES.contains(&name) { super::lookup(name) } else { unnamed_type(name) };
    named.ok_or_else(|| Fault::new(format!("the type of {} has no name", value.kind())))
}

fn is_instance(value: &Value, types: &Value) -> Result<bool> {
    budget::check_stack()?;
    match types {
        Value::Tuple(types) => {
            budget::spend(types.len())?;
            types.iter().try_fold(false, |found, each| Ok(found || is_instance(value, each)?))
        }
        Value::Builtin(Builtin { name: "int", .. }) if is_interval(value) => {
            // It can be shown to lie between two integers, but never to be one.
            let whole = Value::from(value.to_number("this")?.floor()?);
            value.equals(&whole)
        }
        Value::Builtin(Builtin { name: "Fraction" | "surd", .. }) if is_interval(value) => {
            Err(unsettled_kind())
        }
        Value::Builtin(Builtin { name, .. })
            if TYPES.contains(name) || unnamed_type(name).is_some() =>
        {
            Ok(type_name_of(value) == *name || (*name == "int" && value.as_bool().is_some()))
        }
        _ => Err(types.mismatch("the second argument of `isinstance`", "a type")),
    }
}
