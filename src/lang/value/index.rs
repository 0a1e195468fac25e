//! Indexing and slicing.

use super::{Object, Text, Tuple, Value};
use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;

/// The indices that a slice picks from a sequence of known length.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
    pub count: usize,
}

/// The start, stop and step of a slice, as `slice` gives them and `__getitem__` takes them.
pub struct Bounds(pub [Value; 3]);

impl Object for Bounds {
    fn type_name(&self) -> &'static str {
        "slice"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["start", "stop", "step"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        Ok(self.attributes().iter().position(|own| *own == name).map(|at| self.0[at].clone()))
    }

    fn repr(&self) -> Result<Option<String>> {
        Ok(Some(format!("slice{}", Value::tuple(self.0.clone()).repr()?)))
    }

    fn held(&self) -> Vec<Value> {
        self.0.to_vec()
    }
}

impl Slice {
    #[inline]
    pub fn new([start, stop, step]: &[Value; 3], length: usize) -> Result<Self> {
        let length = length as i64;
        let step = bound(step)?.unwrap_or(1);
        if step == 0 {
            raise!(Value, "the step of a slice must not be zero");
        }
        let (least, most) = if step > 0 { (0, length) } else { (-1, length - 1) };
        let place = |at: i64| (if at < 0 { at + length } else { at }).clamp(least, most);
        let start = bound(start)?.map_or(if step > 0 { least } else { most }, place);
        let stop = bound(stop)?.map_or(if step > 0 { most } else { least }, place);
        let reach = ((stop - start) * step.signum()).max(0) as usize;
        let count = if step == 1 { reach } else { reach.div_ceil(step.unsigned_abs() as usize) };
        Ok(Self { start, stop, step, count })
    }

    pub fn indices(self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.count).map(move |taken| (self.start + taken as i64 * self.step) as usize)
    }
}

#[inline]
fn bound(value: &Value) -> Result<Option<i64>> {
    const FAR: i64 = i64::MAX;
    Ok(match value {
        Value::None => None,
        Value::Int(small) => Some((*small).max(-FAR)),
        _ => {
            let whole = value.to_big("a bound of a slice")?.clamp((-FAR).into(), FAR.into());
            i64::try_from(whole).ok()
        }
    })
}

impl Value {
    /// This value as an index into `length` items; a negative one counts from the end.
    #[inline]
    pub fn to_index(&self, length: usize) -> Result<usize> {
        let index = match self {
            Self::Int(small) => *small,
            _ if let Ok(small) = i64::try_from(self.to_big("an index")?) => small,
            _ => raise!(Index, "an index is too large"),
        };
        let place = if index < 0 { index.wrapping_add(length as i64) } else { index } as usize;
        if place < length { Ok(place) } else { Err(out_of_range(index, length)) }
    }

    #[inline]
    pub fn item(&self, index: &Self) -> Result<Self> {
        if self.class().is_some()
            && let Some(item) = self.special("__getitem__", std::slice::from_ref(index))?
        {
            return Ok(item);
        }
        self.own_item(index)
    }

    /// What the built-in type would give, whatever its class says.
    #[inline]
    pub fn own_item(&self, index: &Self) -> Result<Self> {
        match (self, index) {
            (Self::Dict(dict), _) => {
                let found = dict.read().get(index)?.cloned();
                found.map_or_else(|| self.missing_item(index), Ok)
            }
            (_, Self::Object(_)) if let Some(Bounds(bounds)) = index.downcast() => {
                self.own_slice(bounds)
            }
            (Self::Tuple(items), _) => Ok(items[index.to_index(items.len())?].clone()),
            (Self::List(list), _) => {
                let items = list.read();
                Ok(items[index.to_index(items.len())?].clone())
            }
            _ => self.other_item(index),
        }
    }

    fn missing_item(&self, key: &Self) -> Result<Self> {
        self.special("__missing__", std::slice::from_ref(key))?.ok_or_else(|| self.no_key(key))
    }

    #[cold]
    pub fn no_key(&self, key: &Self) -> Fault {
        let fault = Fault::new(format!("this {} has no key {}", self.type_name(), key.brief()));
        let fault = fault.raising(Raised::Key).carrying(vec![key.clone()]);
        let Some((name, table)) = key.as_str().zip(self.as_table()) else { return fault };
        fault.suggest(name, table.read().keys().take(50).filter_map(Self::as_str))
    }

    fn other_item(&self, index: &Self) -> Result<Self> {
        match self.base() {
            Self::Str(text) => {
                let at = index.to_index(text.length())?;
                if text.is_ascii() {
                    return Ok(Self::Str(Text::of_ascii(text.as_bytes()[at])));
                }
                meter::spend(at / 16).map(|()| text.chars().nth(at).into())
            }
            Self::Range(range) => range.item(index),
            Self::Object(object) => match object.len() {
                Some(length) if index.as_str().is_none() => object.item(index.to_index(length)?),
                _ => object.keyed_item(index),
            },
            Self::Class(class) if let Some(members @ Self::Dict(_)) = class.find("__members__") => {
                members.item(index)
            }
            // As in `list[int]`, which says nothing that matters to running.
            Self::Class(_) => Ok(self.clone()),
            _ if self.meaning().is_type() => Ok(self.clone()),
            _ => raise!(Type, "{} cannot be indexed", self.plain()?.kind()),
        }
    }

    #[inline]
    pub fn set_item(&self, index: &Self, value: Self) -> Result<()> {
        if self.class().is_some()
            && self.special("__setitem__", &[index.clone(), value.clone()])?.is_some()
        {
            return Ok(());
        }
        self.own_set_item(index, value)
    }

    #[inline]
    pub fn own_set_item(&self, index: &Self, value: Self) -> Result<()> {
        match self {
            Self::Dict(dict) => dict.insert(index.clone(), value),
            Self::List(_) if let Some(Bounds(bounds)) = index.downcast() => {
                self.own_set_slice(bounds, &value)
            }
            Self::List(list) => {
                let length = list.read().len();
                let at = index.to_index(length)?;
                list.write()?[at].put(value);
                Ok(())
            }
            Self::Object(object) => object.set_item(index, value),
            _ => Err(self.unchangeable()),
        }
    }

    pub fn own_delete_item(&self, index: &Self) -> Result<()> {
        let Self::List(list) = self else {
            return match self {
                Self::Dict(dict) => dict.remove(index)?.map(drop).ok_or_else(|| self.no_key(index)),
                Self::Object(object) => object.delete_item(index),
                _ => Err(self.unchangeable()),
            };
        };
        let length = list.read().len();
        let mut doomed = match index.downcast() {
            Some(Bounds(bounds)) => Vec::from_iter(Slice::new(bounds, length)?.indices()),
            None => vec![index.to_index(length)?],
        };
        doomed.sort_unstable();
        let first = doomed.first().map_or(length, |first| *first);
        meter::spend(length - first)?;
        let mut places = first..;
        let is_doomed =
            |_: &mut Self| places.next().is_some_and(|at| doomed.binary_search(&at).is_ok());
        list.write()?.extract_if(first.., is_doomed).for_each(drop);
        Ok(())
    }

    fn unchangeable(&self) -> Fault {
        let fault = Fault::new(format!("the items of {} cannot be changed", self.kind()));
        self.plain()
            .err()
            .unwrap_or(fault.help("copy it with `list(…)` first").raising(Raised::Type))
    }

    #[inline]
    pub fn slice(&self, bounds: &[Self; 3]) -> Result<Self> {
        match self.class() {
            Some(_) => self.item(&Self::object(Bounds(bounds.clone()))),
            None => self.own_slice(bounds),
        }
    }

    #[inline]
    fn own_slice(&self, bounds: &[Self; 3]) -> Result<Self> {
        let run = |length: usize| {
            let end = |bound: &Self, default: usize| match bound {
                Self::None => Some(default),
                Self::Int(at) => usize::try_from(*at).ok().map(|at| at.min(length)),
                _ => None,
            };
            let (start, stop) = (end(&bounds[0], 0)?, end(&bounds[1], length)?);
            bounds[2].is_none().then_some(start..stop.max(start))
        };
        match self {
            Self::Tuple(items) if let Some(run) = run(items.len()) => {
                meter::allocate(run.len(), size_of::<Self>())?;
                Ok(Self::Tuple(Tuple::joined(&items[run], &[])))
            }
            Self::List(list) if let Some(run) = run(list.read().len()) => {
                meter::allocate(run.len(), size_of::<Self>())?;
                Ok(Self::list(list.read()[run].to_vec()))
            }
            Self::Str(text)
                if text.is_ascii()
                    && let Some(run) = run(text.length()) =>
            {
                meter::allocate(run.len(), 1)?;
                Ok(Self::Str(Text::with_length(&text[run.clone()], run.len())))
            }
            _ => self.base().other_slice(bounds),
        }
    }

    fn other_slice(&self, bounds: &[Self; 3]) -> Result<Self> {
        let length = match self {
            Self::Dict(_) | Self::Set(_) | Self::FrozenSet(_) | Self::Class(_) => None,
            _ => self.known_length(),
        };
        let Some(length) = length else {
            raise!(Type, "{} cannot be sliced", self.plain()?.kind())
        };
        let slice = Slice::new(bounds, length)?;
        match self {
            Self::Range(range) => return range.slice(slice),
            Self::Object(object) => return object.slice(slice),
            Self::Str(_) => meter::allocate(slice.count, 1)?,
            _ => meter::allocate(slice.count, size_of::<Self>())?,
        }
        let pick = |items: &[Self]| Vec::from_iter(slice.indices().map(|at| items[at].clone()));
        Ok(match self {
            Self::Tuple(items) => Self::tuple_of(pick(items)),
            Self::List(items) => Self::list(pick(&items.read())),
            Self::Str(text) if text.is_ascii() => {
                String::from_iter(slice.indices().map(|at| char::from(text.as_bytes()[at]))).into()
            }
            _ => {
                meter::allocate(length, size_of::<char>())?;
                let letters: Vec<char> = self.to_str("this")?.chars().collect();
                String::from_iter(slice.indices().map(|at| letters[at])).into()
            }
        })
    }

    pub fn own_set_slice(&self, bounds: &[Self; 3], replacement: &Self) -> Result<()> {
        let Self::List(list) = self else { return Err(self.unchangeable()) };
        let new = replacement.to_vec()?;
        let length = list.read().len();
        let slice = Slice::new(bounds, length)?;
        let mut items = list.write()?;
        if slice.step == 1 {
            let start = slice.start as usize;
            meter::spend(if new.len() == slice.count { 0 } else { (length - start) / 8 })?;
            items.splice(start..start + slice.count, new);
        } else if new.len() == slice.count {
            slice.indices().zip(new).for_each(|(at, item)| items[at] = item);
        } else {
            raise!(
                Value,
                "this slice has {} places, but there are {} items",
                slice.count,
                new.len()
            );
        }
        Ok(())
    }
}

#[cold]
fn out_of_range(index: i64, length: usize) -> Fault {
    Fault::new(format!("index {index} is out of range, since the length is {length}"))
        .raising(Raised::Index)
}
