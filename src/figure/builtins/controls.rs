//! The sliders and menus of `explore`, read from its keywords.

use super::options::{Options, text_of};
use crate::base::fault::{Fault, Result, bail};
use crate::figure::{Control, Widget};
use crate::lang::syntax::{BinaryOp, Name};
use crate::lang::value::Value;
use crate::number::{Notation, group_digits};

const MAX_SETTINGS: usize = 2_000;

/// One keyword, and the values that it runs through.
pub struct Dial {
    pub name: Name,
    pub values: Vec<Value>,
    /// What the reader calls each value, if the author gave a dict.
    names: Option<Vec<Value>>,
}

fn too_many(how_many: String) -> Fault {
    Fault::new(format!("an explorable figure may have at most 2,000 settings, and {how_many}"))
        .help("every setting is drawn in advance: take larger steps, or make two figures")
}

pub fn count_settings(dials: &[Dial]) -> Result<usize> {
    let count = dials.iter().map(|dial| dial.values.len()).fold(1, usize::saturating_mul);
    if count <= MAX_SETTINGS {
        return Ok(count);
    }
    let sizes = dials.iter().map(|dial| format!("{} of `{}`", dial.values.len(), dial.name));
    let count = group_digits(&count.to_string(), ',', 3);
    Err(too_many(format!("this has {count}"))
        .note(format!("it has {}", Vec::from_iter(sizes).join(" times "))))
}

impl Dial {
    pub fn new(name: &Name, given: &Value) -> Result<Self> {
        let refusal = || {
            given
                .mismatch(&format!("`{name}`"), "a range, a list or a dict of its values")
                .help("each keyword becomes a slider or a menu, as in `n=range(3, 13)`")
        };
        let mut items =
            given.iterate().ok().filter(|_| given.as_str().is_none()).ok_or_else(refusal)?;
        let mut values = Vec::new();
        while let Some(value) = items.advance()? {
            if values.len() == MAX_SETTINGS {
                return Err(too_many(format!("`{name}` alone has more")));
            }
            values.push(value);
        }
        if values.is_empty() {
            bail!("`{name}` has no values to explore");
        }
        let Value::Dict(_) = given else {
            return Ok(Self { name: name.clone(), values, names: None });
        };
        let items = values.iter().map(|key| given.item(key)).collect::<Result<_>>()?;
        Ok(Self { name: name.clone(), values: items, names: Some(values) })
    }

    fn is_slider(&self) -> bool {
        let is_number = |value: &Value| matches!(value, Value::Int(_) | Value::Number(_));
        self.names.is_none() && self.values.iter().all(is_number)
    }

    /// The first place of `wanted` among its values, or among their names.
    fn place_of(&self, wanted: &Value) -> Result<Option<usize>> {
        let places = self.values.iter().enumerate().chain(self.names.iter().flatten().enumerate());
        for (place, value) in places {
            if value.equals(wanted)? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    fn choices(&self, notation: Notation) -> Result<Vec<String>> {
        if self.is_slider() {
            let spec = self.decimals()?.map_or(String::new(), |places| format!(".{places}f"));
            return self
                .values
                .iter()
                .map(|value| Ok(value.shown(&spec, notation)?.text))
                .collect();
        }
        let name = |value: &Value| match value {
            Value::Function(function) => Ok(function.syntax().name.to_string()),
            Value::Builtin(builtin) => Ok(builtin.name.to_owned()),
            _ => text_of(value).map_err(|fault| {
                fault.help(format!("name each choice with a dict: `{}={{\"Name\": …}}`", self.name))
            }),
        };
        self.names.as_ref().unwrap_or(&self.values).iter().map(name).collect()
    }

    /// The fewest places that show every value exactly, since 0.1, 0.2, 0.3 reads better on a
    /// slider than 1/10, 1/5, 3/10.
    fn decimals(&self) -> Result<Option<u32>> {
        'places: for places in 0..=4 {
            for value in &self.values {
                if value.binary(BinaryOp::Mul, &10_i64.pow(places).into())?.as_big().is_none() {
                    continue 'places;
                }
            }
            return Ok((places > 0).then_some(places));
        }
        Ok(None)
    }
}

/// `defaults` are those of the function's parameters.
pub fn controls(
    dials: &[Dial],
    defaults: &[(Name, Option<Value>)],
    options: &Options,
    notation: Notation,
) -> Result<Vec<Control>> {
    let starts = by_keyword(dials, options, "start")?;
    let labels = by_keyword(dials, options, "labels")?;
    let plays = plays(dials, options)?;
    let control = |(index, dial): (usize, &Dial)| {
        let default = defaults.iter().find(|(name, _)| *name == dial.name);
        let start = match (&starts[index], default) {
            (Some(start), _) => dial.place_of(start)?.ok_or_else(|| {
                let (name, start) = (&dial.name, start.brief());
                Fault::new(format!("`start` gives {start}, which is not a value of `{name}`"))
            })?,
            (None, Some((_, Some(default)))) => dial.place_of(default)?.unwrap_or(0),
            _ => 0,
        };
        Ok(Control {
            label: labels[index].as_ref().map_or_else(|| Ok(usual_label(&dial.name)), text_of)?,
            choices: dial.choices(notation)?,
            start,
            widget: if dial.is_slider() {
                Widget::Slider { has_play: plays[index] }
            } else {
                Widget::Menu
            },
        })
    };
    dials.iter().enumerate().map(control).collect()
}

fn usual_label(name: &str) -> String {
    let is_letter = name.len() == 1 && name != "_";
    if is_letter { format!("${name}$") } else { name.replace('_', " ") }
}

fn find(dials: &[Dial], key: &Value, option: &str) -> Result<usize> {
    dials.iter().position(|dial| key.as_str() == Some(&dial.name)).ok_or_else(|| {
        Fault::new(format!("`{option}` names {}, which is no slider or menu here", key.brief()))
            .suggest(key.as_str().unwrap_or(""), dials.iter().map(|dial| &*dial.name))
    })
}

/// What an option says of each dial: by a dict, or directly if there is only one.
fn by_keyword(dials: &[Dial], options: &Options, option: &str) -> Result<Vec<Option<Value>>> {
    let mut said = vec![None; dials.len()];
    match options.get(option) {
        None => {}
        Some(dict @ Value::Dict(_)) => {
            for key in dict.to_vec()? {
                said[find(dials, &key, option)?] = Some(dict.item(&key)?);
            }
        }
        Some(one) if dials.len() == 1 => said[0] = Some(one.clone()),
        Some(other) => {
            let wanted = format!("a dict such as {{\"{}\": …}}", dials[0].name);
            return Err(other.mismatch(&format!("`{option}`"), &wanted));
        }
    }
    Ok(said)
}

/// Whether each dial has a play button, if it is a slider.
fn plays(dials: &[Dial], options: &Options) -> Result<Vec<bool>> {
    let Some(name @ Value::Str(_)) = options.get("play") else {
        return Ok(vec![options.switch("play")?.unwrap_or(true); dials.len()]);
    };
    let place = find(dials, name, "play")?;
    if !dials[place].is_slider() {
        bail!("`play` names {}, which is a menu, and only a slider can play", name.brief());
    }
    Ok((0..dials.len()).map(|index| index == place).collect())
}
