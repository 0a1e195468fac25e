//! How Rust code offers functions to the language.
//!
//! Each is declared once, in [`builtins!`], with its doc, its typed parameters and what it means
//! to the machine and the prover. An error needs no place: it gains that of the call. Work and
//! memory that grow with the input are paid for through the meter. Whoever remembers what the
//! author's functions give must hold a [`Freeze`](super::Freeze) on them.

use dashu_int::IBig;

use super::{Dict, Handle, List, Value};
use crate::base::fault::{Fault, Raised, Result};
use crate::lang::resolve::{self, Passed};
use crate::lang::syntax::{Name, ParameterKind};
use crate::number::Number;

pub struct Builtin {
    pub name: &'static str,
    pub doc: &'static str,
    pub parameters: &'static [Parameter],
    pub meaning: Meaning,
    pub run: fn(&'static Builtin, Args) -> Result<Value>,
}

/// What the machine and the prover may take a built-in to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[rustfmt::skip]
pub enum Meaning {
    Opaque, NotImplemented, Cache, Inspect, Domain,
    All, Any, Len, Sum, Prod, Min, Max, Sorted, Reversed, Enumerate, Zip, Map, Selection,
    Abs, Floor, Ceil, Trunc, Round, DivMod, Pow, Sqrt, Isqrt, Gcd, Factorial, Comb, Perm,
    IsPower, FloorPower,
    Object, Type, Bool, Int, Float, Fraction, Str, Tuple, List, Dict, Set, FrozenSet, Range, Slice,
    OtherType,
}

impl Meaning {
    pub fn is_type(self) -> bool {
        self >= Self::Object
    }
}

pub struct Parameter {
    pub name: &'static str,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Required,
    Optional,
    /// Takes the remaining positional arguments, so that later parameters go by name.
    Rest,
    /// Takes all the remaining arguments as they are.
    Raw,
    /// The library passes it, and the author does not.
    Engine,
}

#[derive(Clone, Copy)]
pub struct Args<'a> {
    /// The name of the function or method that is called.
    pub name: &'a str,
    pub positional: &'a [Value],
    pub keywords: &'a [(Name, Value)],
}

/// Declares a table of built-ins. A body gives a `Result` of anything that becomes a [`Value`].
macro_rules! builtins {
    ($visibility:vis static $table:ident; $(
        $(#[doc = $doc:literal])+ $(#[means($meaning:ident)])?
        fn $name:ident($($parameter:ident: $kind:ty),* $(,)?) $body:block
    )*) => {
        $visibility static $table: &[$crate::lang::value::Builtin] = {
            // A built-in is known by its address, and only a named static surely has just one.
            use $crate::lang::value as value;
            static ALL: [value::Builtin; [$(stringify!($name)),*].len()] = [$({
                value::Builtin {
                    name: value::plain_name(stringify!($name)),
                    doc: concat!($($doc),+),
                    parameters: &[$(value::Parameter {
                        name: value::plain_name(stringify!($parameter)),
                        role: <$kind as value::Argument>::ROLE,
                    }),*],
                    meaning: [$(value::Meaning::$meaning,)? value::Meaning::Opaque][0],
                    run: |builtin, args| {
                        const ROLES: &[value::Role] = &[$(<$kind as value::Argument>::ROLE),*];
                        let _reader = &mut value::Reader::new(builtin, ROLES, args)?;
                        $(let $parameter: $kind = _reader.take()?;)*
                        let result: $crate::base::fault::Result<_> = $body;
                        result.map(Into::into)
                    },
                }
            }),*];
            &ALL
        };
    };
}
pub(crate) use builtins;

/// Without the `r#` that lets a keyword of Rust be a name.
pub const fn plain_name(name: &'static str) -> &'static str {
    if name.len() > 2 && name.as_bytes()[1] == b'#' { name.split_at(2).1 } else { name }
}

impl Builtin {
    #[inline(always)]
    pub fn call(&'static self, args: Args) -> Result<Value> {
        (self.run)(self, Args { name: self.name, ..args })
    }

    /// As `f(a, b=…)`.
    pub fn signature(&self) -> String {
        let spelt = self.parameters.iter().filter_map(|Parameter { name, role }| match role {
            Role::Required => (*name != "this").then(|| name.to_string()),
            Role::Optional => Some(format!("{name}=…")),
            Role::Rest => Some(format!("*{name}")),
            Role::Raw => Some("…".into()),
            Role::Engine => None,
        });
        format!("{}({})", self.name, Vec::from_iter(spelt).join(", "))
    }

    /// Refuses arguments that do not fit the parameters.
    #[cold]
    fn admit(&self, args: Args) -> Result<()> {
        let rest = self.parameters.iter().position(|parameter| parameter.role == Role::Rest);
        let is_raw = self.parameters.last().is_some_and(|last| last.role == Role::Raw);
        let kinds = self.parameters.iter().enumerate().map(|(at, parameter)| {
            let kind = match parameter.role {
                Role::Rest | Role::Raw => ParameterKind::Star,
                _ if rest.is_some_and(|rest| rest < at) => ParameterKind::KeywordOnly,
                _ if is_raw => ParameterKind::PositionOnly,
                _ => ParameterKind::Plain,
            };
            (parameter.name, kind)
        });
        let kinds = kinds.chain(is_raw.then_some(("", ParameterKind::DoubleStar)));
        let usage =
            |fault: Fault| fault.note(format!("the call is `{}`:{}", self.signature(), self.doc));
        // Python's function may take more than this one, and then `except` would hide the
        // difference.
        let is_sure = args.keywords.is_empty() && self.meaning != Meaning::Type;
        let passed = resolve::bind(self.name, kinds, args.positional, args.keywords)
            .map_err(|fault| usage(if is_sure { fault } else { fault.sealed() }))?;
        let is_lacking = |(parameter, passed): &(&Parameter, &Passed<Value>)| {
            matches!((parameter.role, passed), (Role::Required | Role::Engine, Passed::Nothing))
        };
        match self.parameters.iter().zip(&passed).find(is_lacking) {
            Some((parameter, _)) => Err(usage(lacking(self.name, parameter.name))),
            None => Ok(()),
        }
    }
}

fn lacking(function: &str, parameter: &str) -> Fault {
    Fault::new(format!("`{function}` needs `{parameter}`")).raising(Raised::Type)
}

/// Hands a built-in its arguments, a parameter at a time.
pub struct Reader<'a> {
    builtin: &'static Builtin,
    /// The positional ones are those not yet taken.
    args: Args<'a>,
    taken: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(builtin: &'static Builtin, roles: &[Role], args: Args<'a>) -> Result<Self> {
        let least =
            roles.iter().filter(|role| matches!(role, Role::Required | Role::Engine)).count();
        let is_open = roles.iter().any(|role| matches!(role, Role::Rest | Role::Raw));
        let given = args.positional.len();
        if !args.keywords.is_empty() || given < least || given > roles.len() && !is_open {
            builtin.admit(args)?;
        }
        Ok(Self { builtin, args, taken: 0 })
    }

    #[inline(always)]
    pub fn take<T: Argument<'a>>(&mut self) -> Result<T> {
        self.taken += 1;
        T::take(self)
    }

    #[inline(always)]
    fn next(&mut self) -> Option<&'a Value> {
        self.args.positional.split_off_first().or_else(|| {
            let is_named =
                |given: &&(Name, Value)| *given.0 == *self.builtin.parameters[self.taken - 1].name;
            self.args.keywords.iter().find(is_named).map(|(_, value)| value)
        })
    }

    /// The parameter being read, as a message names it.
    #[cold]
    pub fn what(&self) -> String {
        let own = self
            .builtin
            .parameters
            .iter()
            .filter(|each| each.role != Role::Engine && each.name != "this");
        match self.builtin.parameters[self.taken - 1].name {
            "this" => format!("what `{}` acts on", self.builtin.name),
            _ if own.count() == 1 => format!("what `{}` takes", self.builtin.name),
            name => format!("`{name}`"),
        }
    }
}

/// A type that a built-in's parameter may have.
pub trait Argument<'a>: Sized {
    const ROLE: Role = Role::Required;

    fn convert(value: &'a Value, reader: &Reader) -> Result<Self>;

    #[inline(always)]
    fn take(reader: &mut Reader<'a>) -> Result<Self> {
        Self::convert(reader.next().unwrap_or(&Value::None), reader)
    }
}

/// One given as `None` counts as left out.
impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    const ROLE: Role = Role::Optional;

    #[inline(always)]
    fn convert(value: &'a Value, reader: &Reader) -> Result<Self> {
        (!value.is_none()).then(|| T::convert(value, reader)).transpose()
    }
}

/// An optional argument that may well be `None`.
pub struct Given<'a>(pub Option<&'a Value>);

impl<'a> Argument<'a> for Given<'a> {
    const ROLE: Role = Role::Optional;

    fn convert(value: &'a Value, _: &Reader) -> Result<Self> {
        Ok(Self(Some(value)))
    }

    #[inline(always)]
    fn take(reader: &mut Reader<'a>) -> Result<Self> {
        Ok(Self(reader.next()))
    }
}

impl<'a> Argument<'a> for &'a [Value] {
    const ROLE: Role = Role::Rest;

    fn convert(value: &'a Value, _: &Reader) -> Result<Self> {
        Ok(std::slice::from_ref(value))
    }

    #[inline(always)]
    fn take(reader: &mut Reader<'a>) -> Result<Self> {
        Ok(std::mem::take(&mut reader.args.positional))
    }
}

impl<'a> Argument<'a> for Args<'a> {
    const ROLE: Role = Role::Raw;

    fn convert(value: &'a Value, _: &Reader) -> Result<Self> {
        Ok(Args { name: "", positional: std::slice::from_ref(value), keywords: &[] })
    }

    #[inline(always)]
    fn take(reader: &mut Reader<'a>) -> Result<Self> {
        Ok(reader.args)
    }
}

/// Each type, with its quick conversion and the one that names the parameter.
macro_rules! arguments {
    ($($kind:ty: |$value:ident| $quick:expr, |$what:ident| $slow:expr;)*) => {$(
        impl<'a> Argument<'a> for $kind {
            #[inline(always)]
            fn convert($value: &'a Value, reader: &Reader) -> Result<Self> {
                match $quick {
                    Some(converted) => Ok(converted),
                    None => {
                        let $what = &reader.what();
                        $slow
                    }
                }
            }
        }
    )*};
}

arguments! {
    &'a Value: |value| Some(value), |_what| Ok(value);
    &'a str: |value| value.as_str(), |what| value.to_str(what);
    Number: |value| value.as_number(), |what| value.to_number(what);
    IBig: |value| value.as_big(), |what| value.to_big(what);
    i64: |value| value.as_int(), |what| value.to_int(what);
    usize: |value| value.as_int().and_then(|n| n.try_into().ok()), |what| value.to_count(what);
    bool: |value| value.as_bool(), |_what| value.truthy();
    &'a Handle<List>: |value| if let Value::List(list) = value { Some(list) } else { None },
        |what| Err(value.mismatch(what, "a list"));
    &'a Handle<Dict>: |value| value.as_table(), |what| Err(value.mismatch(what, "a dict or a set"));
}

impl<'a> Args<'a> {
    /// For a method of an object. An optional argument given as `None` counts as left out.
    #[inline]
    pub fn bind<const R: usize, const O: usize>(
        self,
        required: [&str; R],
        optional: [&str; O],
    ) -> Result<([&'a Value; R], [Option<&'a Value>; O])> {
        let given = self.positional;
        let is_simple = self.keywords.is_empty() && (R..=R + O).contains(&given.len());
        let found = if is_simple {
            Vec::new()
        } else {
            self.match_names(&[&required[..], &optional].concat(), R)?
        };
        let at = |at: usize| if is_simple { given.get(at) } else { found[at] };
        Ok((
            std::array::from_fn(|place| at(place).unwrap_or(&Value::None)),
            std::array::from_fn(|place| at(R + place).filter(|value| !value.is_none())),
        ))
    }

    /// For a method whose parameters are all required.
    #[inline]
    pub fn exactly<const R: usize>(self, required: [&str; R]) -> Result<[&'a Value; R]> {
        Ok(self.bind(required, [])?.0)
    }

    /// An argument or none for each name; the first `required` are all there.
    #[inline(never)]
    fn match_names(self, names: &[&str], required: usize) -> Result<Vec<Option<&'a Value>>> {
        let usage = |fault: Fault| {
            let spelt = names
                .iter()
                .enumerate()
                .map(|(at, name)| format!("{name}{}", if at < required { "" } else { "=…" }));
            fault.note(format!("the call is `{}({})`", self.name, Vec::from_iter(spelt).join(", ")))
        };
        let kinds = names.iter().map(|name| (*name, ParameterKind::Plain));
        let passed =
            resolve::bind(self.name, kinds, self.positional, self.keywords).map_err(usage)?;
        let found = Vec::from_iter(
            passed
                .into_iter()
                .map(|each| if let Passed::One(value) = each { Some(value) } else { None }),
        );
        match found[..required].iter().position(Option::is_none) {
            Some(at) => Err(usage(lacking(self.name, names[at]))),
            None => Ok(found),
        }
    }
}
