//! Between Rust's values and the language's. `what` names the value in an error.

use dashu_int::IBig;

use super::{Dict, Handle, Text, Value};
use crate::base::fault::{Fault, Raised, Result, raise};
use crate::number::Number;

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline]
            fn from(whole: $integer) -> Self {
                match i64::try_from(whole).ok() {
                    Some(small) => Self::Int(small),
                    None => Self::Number(Handle::new(Number::Int(whole.into()))),
                }
            }
        }
    )*};
}
from_integers!(u8, u16, i32, u32, i64, u64, usize, i128, u128);

impl From<IBig> for Value {
    fn from(whole: IBig) -> Self {
        Number::Int(whole).into()
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        if let Number::Int(whole) = &number
            && let Ok(small) = i64::try_from(whole)
        {
            return Self::Int(small);
        }
        Self::Number(Handle::new(number))
    }
}

impl From<()> for Value {
    #[inline(always)]
    fn from((): ()) -> Self {
        Self::None
    }
}

impl From<String> for Value {
    fn from(string: String) -> Self {
        Self::Str(string.into())
    }
}

impl From<&str> for Value {
    #[inline]
    fn from(string: &str) -> Self {
        Self::Str(string.into())
    }
}

impl From<char> for Value {
    #[inline]
    fn from(letter: char) -> Self {
        Self::Str(Text::with_length(letter.encode_utf8(&mut [0; 4]), 1))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::None, Into::into)
    }
}

impl<A: Into<Value>, B: Into<Value>> From<(A, B)> for Value {
    fn from((a, b): (A, B)) -> Self {
        Self::pair(a.into(), b.into())
    }
}

impl Value {
    /// A settled truth counts as 0 or 1.
    pub fn as_number(&self) -> Option<Number> {
        match self {
            Self::Int(small) => Some((*small).into()),
            Self::False => Some(0.into()),
            Self::True => Some(1.into()),
            Self::Truth(truth) => Some(i64::from(truth.settled().ok()?).into()),
            Self::Number(number) => Some((**number).clone()),
            Self::Instance(instance) => instance.base.as_number(),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(small) = self { Some(*small) } else { None }
    }

    pub fn as_big(&self) -> Option<IBig> {
        if let Number::Int(whole) = self.as_number()? { Some(whole) } else { None }
    }

    #[inline(always)]
    pub fn as_table(&self) -> Option<&Handle<Dict>> {
        let (Self::Dict(table) | Self::Set(table) | Self::FrozenSet(table)) = self else {
            return None;
        };
        Some(table)
    }

    pub fn is_interval(&self) -> bool {
        matches!(self, Self::Number(number) if !number.is_exact())
    }

    #[inline(always)]
    pub fn as_bool(&self) -> Option<bool> {
        matches!(self, Self::False | Self::True).then_some(matches!(self, Self::True))
    }

    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self.base() { Some(text) } else { None }
    }

    #[cold]
    pub fn mismatch(&self, what: &str, wanted: &str) -> Fault {
        let found = match self {
            Self::None => "None".into(),
            Self::Number(_) | Self::Int(_) | Self::False | Self::True | Self::Str(_) => {
                format!("the {} {}", self.type_name(), self.brief())
            }
            _ => self.kind(),
        };
        let fault = Fault::new(format!("{what} must be {wanted}, not {found}"));
        match self {
            Self::Truth(truth) if let Err(misuse) = truth.settled() => misuse,
            // Python would have a float here, or an interval may be what is wanted after all.
            Self::Infinity(_) => fault,
            _ if self.is_interval() => fault,
            _ if self.class().is_some_and(|class| {
                class.find("__index__").or(class.find("__float__")).is_some()
            }) =>
            {
                fault.help("convert it with `int(…)` or `float(…)`")
            }
            _ => fault.raising(Raised::Type),
        }
    }

    pub fn to_number(&self, what: &str) -> Result<Number> {
        self.as_number().ok_or_else(|| self.mismatch(what, "a number"))
    }

    pub fn to_big(&self, what: &str) -> Result<IBig> {
        self.as_big().ok_or_else(|| self.mismatch(what, "an integer"))
    }

    #[inline]
    pub fn to_int(&self, what: &str) -> Result<i64> {
        if let Self::Int(small) = self {
            return Ok(*small);
        }
        i64::try_from(self.to_big(what)?).map_err(|_| Fault::new(format!("{what} is too large")))
    }

    /// An integer from zero up.
    pub fn to_count(&self, what: &str) -> Result<usize> {
        let whole = self.to_int(what)?;
        let Ok(count) = usize::try_from(whole) else {
            raise!(Value, "{what} must not be negative, but it is {whole}")
        };
        Ok(count)
    }

    /// For drawing only: no verdict may depend on it.
    pub fn to_f64(&self, what: &str) -> Result<f64> {
        if let Self::Int(small) = self { Ok(*small as f64) } else { self.to_number(what)?.to_f64() }
    }

    pub fn to_bool(&self, what: &str) -> Result<bool> {
        match self.plain()? {
            Self::False => Ok(false),
            Self::True => Ok(true),
            _ => Err(self.mismatch(what, "True or False")),
        }
    }

    pub fn to_char(&self) -> Result<char> {
        let code = self.to_int("a character's code")?;
        let letter = u32::try_from(code).ok().and_then(char::from_u32);
        letter.ok_or_else(|| {
            Fault::new(format!("no character has the code {code}")).raising(Raised::Value)
        })
    }

    pub fn to_str(&self, what: &str) -> Result<&str> {
        self.as_str().ok_or_else(|| self.mismatch(what, "a string"))
    }

    /// The meaning of a string that must be one of a few words.
    pub fn to_choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let word = self.as_str();
        let chosen = choices.iter().find(|(name, _)| Some(*name) == word);
        chosen.map(|(_, meaning)| *meaning).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            self.mismatch(what, &format!("one of {}", names.join(", ")))
                .suggest(word.unwrap_or(""), choices.iter().map(|(name, _)| *name))
        })
    }
}
