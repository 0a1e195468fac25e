//! Arguments that many figures share.

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::{Body, Colour, Figure, Point, label};
use crate::lang::resolve::no_parameter;
use crate::lang::syntax::Name;
use crate::lang::value::Args;
use crate::lang::value::Value;
use crate::number::Notation;

pub const CAPTION: &[&str] = &["caption", "wide"];
pub const PICTURE: &[&str] = &["caption", "wide", "alt"];

/// Arguments that can only be given by name.
pub struct Options(Vec<(Name, Value)>);

/// How a figure stands on the page.
#[derive(Clone, Default)]
pub struct Setting {
    pub caption: Option<String>,
    pub wide: bool,
}

impl Setting {
    pub fn around(&self, body: Body) -> Figure {
        Figure { caption: self.caption.clone(), wide: self.wide, body }
    }

    /// Keeps this caption unless `other` has one.
    pub fn merge(&mut self, other: &Self) {
        self.caption = other.caption.clone().or(self.caption.take());
        self.wide |= other.wide;
    }
}

fn british(keyword: &str) -> &str {
    match keyword {
        "color" => "colour",
        "colors" => "colours",
        "center" => "centre",
        _ => keyword,
    }
}

/// As [`Args::bind`], with groups of further keywords.
pub fn bind<const R: usize, const O: usize>(
    args: Args,
    required: [&str; R],
    optional: [&str; O],
    groups: &[&[&str]],
) -> Result<([Value; R], [Option<Value>; O], Options)> {
    let (mut own, mut shared) = (Vec::new(), Vec::<(Name, Value)>::new());
    for (keyword, value) in args.keywords {
        let name = british(keyword);
        if required.contains(&name) || optional.contains(&name) {
            own.push((name.into(), value.clone()));
        } else if shared.iter().any(|(other, _)| **other == *name) {
            bail!("`{}` got `{name}` twice", args.name);
        } else if groups.iter().any(|group| group.contains(&name)) {
            shared.push((name.into(), value.clone()));
        } else {
            let names = [&required[..], &optional, &groups.concat()].concat();
            let fault = no_parameter(args.name, keyword, names.iter().copied());
            return Err(fault.note(format!("it takes {}", names.join(", "))));
        }
    }
    let (required, optional) = Args { keywords: &own, ..args }.bind(required, optional)?;
    Ok((required.map(Value::clone), optional.map(|given| given.cloned()), Options(shared)))
}

pub fn variadic<'a>(args: Args<'a>, groups: &[&[&str]]) -> Result<(&'a [Value], Options)> {
    Ok((args.positional, bind(Args { positional: &[], ..args }, [], [], groups)?.2))
}

impl Options {
    pub fn get(&self, name: &str) -> Option<&Value> {
        let (_, value) = self.0.iter().find(|(keyword, _)| **keyword == *name)?;
        (!value.is_none()).then_some(value)
    }

    pub fn switch(&self, name: &str) -> Result<Option<bool>> {
        self.get(name).map(|value| value.to_bool(&format!("`{name}`"))).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.switch(name)?.unwrap_or(false))
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        self.get(name).map(text_of).transpose()
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        self.get(name).map(|value| to_float(value, &format!("`{name}`"))).transpose()
    }

    pub fn colour(&self) -> Result<Option<Colour>> {
        self.get("colour").map(to_colour).transpose()
    }

    pub fn setting(&self) -> Result<Setting> {
        Ok(Setting { caption: self.text("caption")?, wide: self.flag("wide")? })
    }
}

/// A value as the reader sees it, short enough to be a label or a caption.
pub fn text_of(value: &Value) -> Result<String> {
    const MAX_BYTES: usize = 5_000;
    let text = value.shown("", Notation::default())?.text;
    if text.len() > MAX_BYTES {
        bail!("text in a figure may be at most {MAX_BYTES} bytes long, and this is {}", text.len());
    }
    if let Some(letter) = label::eaten_command(&text) {
        return Err(Fault::new(format!(
            "`\\{letter}` in this formula is an escape of the string, and not TeX"
        ))
        .help("put `r` before the string, as in `r\"$\\theta$\"`"));
    }
    Ok(text)
}

pub fn to_float(value: &Value, what: &str) -> Result<f64> {
    let float = value.to_f64(what)?;
    if float.is_nan() || float.abs() > 1e300 {
        return Err(Fault::new(format!("{what} is past 10^300, which is too large to draw"))
            .help("draw its logarithm instead"));
    }
    Ok(float)
}

pub fn to_point(value: &Value, what: &str) -> Result<Point> {
    if value.as_str().is_some() || value.iterate().is_err() {
        return Err(value.mismatch(what, "a pair such as (3, 5)"));
    }
    let [x, y] = value.unpack(what)?;
    Ok((to_float(&x, "a coordinate")?, to_float(&y, "a coordinate")?))
}

pub fn to_colour(value: &Value) -> Result<Colour> {
    match value.as_str().and_then(Colour::named) {
        Some(colour) => Ok(colour),
        None => value.to_choice("a colour", &Colour::ALL.map(|colour| (colour.name(), colour))),
    }
}

/// A colour that a rule gave: `True` stands for `usual`, and `False` and `None` for no colour.
pub fn to_optional_colour(value: &Value, usual: Colour) -> Result<Option<Colour>> {
    match value.plain()? {
        Value::None | Value::False => Ok(None),
        Value::True => Ok(Some(usual)),
        _ => to_colour(value).map(Some),
    }
}

pub fn is_collection(value: &Value) -> bool {
    value.acts_as_list()
        || matches!(
            value,
            Value::Tuple(_)
                | Value::Set(_)
                | Value::FrozenSet(_)
                | Value::Range(_)
                | Value::Stream(_)
        )
}

/// Visits each part, opening lists of parts and passing over `None`.
pub fn for_each_part(parts: &[Value], visit: &mut dyn FnMut(&Value) -> Result<()>) -> Result<()> {
    meter::check_stack()?;
    parts.iter().try_for_each(|part| {
        meter::spend(8)?;
        match part {
            Value::None => Ok(()),
            _ if is_collection(part) => part.for_each(|item| for_each_part(&[item], visit)),
            _ => visit(part),
        }
    })
}

/// Something said of each cell or node: by a function, a dict, or a list of those it is true of.
pub enum Rule {
    /// `False`: nothing, for any.
    Off,
    Function(Value),
    Dict(Value),
    Members(Value),
}

impl Rule {
    pub fn new(options: &Options, name: &str) -> Result<Option<Self>> {
        let Some(value) = options.get(name) else { return Ok(None) };
        Ok(Some(match value {
            Value::True if name == "labels" => return Ok(None),
            Value::False => Self::Off,
            Value::Dict(_) => Self::Dict(value.clone()),
            _ if value.is_callable() => Self::Function(value.clone()),
            _ if is_collection(value) && matches!(name, "colours" | "pieces") => {
                Self::Members(Value::set(value.to_vec()?)?)
            }
            _ => return Err(value.mismatch(&format!("`{name}`"), "a dict or a function")),
        }))
    }

    /// `None` if it says nothing of `key`.
    pub fn of(&self, key: &Value) -> Result<Value> {
        match self {
            Self::Function(function) => function.call(std::slice::from_ref(key)),
            Self::Dict(dict) if dict.contains(key)? => dict.item(key),
            Self::Members(set) if set.contains(key)? => Ok(true.into()),
            _ => Ok(Value::None),
        }
    }
}
