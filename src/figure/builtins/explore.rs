//! `explore`.

use super::controls::{Dial, controls, count_settings};
use super::options::{self, text_of};
use super::panels::scene;
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::scene::{Scene, steady};
use crate::figure::{Body, Explore, Figure};
use crate::lang::syntax::Name;
use crate::lang::value::{Args, Object, Value};
use crate::number::{Notation, group_digits};

/// These are options, unless the function has a parameter of the same name.
const OPTIONS: [&str; 5] = ["start", "play", "labels", "caption", "wide"];
/// Before compression. A phone must hold it all.
const MAX_BYTES: usize = 32_000_000;

type Setting = Vec<(Name, Value)>;

struct Explorable {
    figure: Figure,
    settings: Vec<Setting>,
}

impl Object for Explorable {
    fn type_name(&self) -> &'static str {
        "figure to explore"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["settings"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        if name != "settings" {
            return Ok(None);
        }
        meter::allocate(self.settings.len(), 256)?;
        let entry = |(name, value): &(Name, Value)| (Value::from(&**name), value.clone());
        let dicts = self.settings.iter().map(|setting| Value::dict(setting.iter().map(entry)));
        Ok(Some(Value::list(dicts.collect::<Result<Vec<_>>>()?)))
    }

    fn held(&self) -> Vec<Value> {
        self.settings.iter().flatten().map(|(_, value)| value.clone()).collect()
    }

    fn exhibit(&self) -> Result<Option<Box<dyn std::any::Any>>> {
        if let Body::Explore(explore) = &self.figure.body {
            meter::allocate(explore.frames.iter().map(Figure::size).sum(), 2)?;
        }
        Ok(Some(Box::new(self.figure.clone())))
    }
}

pub fn explore(args: Args, notation: Notation) -> Result<Value> {
    let [draw] = args.positional else {
        return Err(Fault::new("`explore` takes a function, and then its values by name")
            .help("write, say, `explore(lambda n: grid(n), n=range(3, 13))`"));
    };
    let draw = draw.to_function("what `explore` draws with")?;
    let parameters = parameters(&draw);
    let (shared, own): (Setting, Setting) = args.keywords.iter().cloned().partition(|(name, _)| {
        OPTIONS.contains(&&**name) && parameters.iter().all(|(parameter, _)| parameter != name)
    });
    let (_, options) = options::variadic(Args { keywords: &shared, ..args }, &[&OPTIONS])?;
    let dials = own.iter().map(|(name, values)| Dial::new(name, values));
    let dials = dials.collect::<Result<Vec<_>>>()?;
    if dials.is_empty() {
        return Err(Fault::new("`explore` needs something for the reader to change")
            .help("give each of the function's parameters its values, as in `n=range(3, 13)`"));
    }
    let count = count_settings(&dials)?;
    let controls = controls(&dials, &parameters, &options, notation)?;
    let (caption, following) = match options.get("caption") {
        Some(function) if function.is_callable() => (None, Some(function)),
        _ => (options.text("caption")?, None),
    };

    let settings: Vec<_> = (0..count).map(|index| setting(&dials, index)).collect();
    let frame =
        |setting| frame(&draw, following, setting, count).map_err(|fault| at(setting, fault));
    let scenes = settings.iter().map(frame).collect::<Result<Vec<_>>>()?;
    let frames =
        steady(&Vec::from_iter(&scenes)).map_err(|(index, fault)| at(&settings[index], fault))?;
    let wide = options.flag("wide")? || frames.iter().any(|frame| frame.wide);
    let figure = Figure { caption, wide, body: Body::Explore(Explore { controls, frames }) };
    Ok(Value::object(Explorable { figure, settings }))
}

/// Each with its default, where the function is one of the author's.
fn parameters(function: &Value) -> Vec<(Name, Option<Value>)> {
    let Value::Function(function) = function else { return Vec::new() };
    let each = function.syntax().parameters.iter().zip(function.each_default());
    each.map(|(parameter, default)| (parameter.var.name.clone(), default.cloned())).collect()
}

/// The last dial changes fastest.
fn setting(dials: &[Dial], mut index: usize) -> Setting {
    let mut setting = Vec::new();
    for dial in dials.iter().rev() {
        setting.insert(0, (dial.name.clone(), dial.values[index % dial.values.len()].clone()));
        index /= dial.values.len();
    }
    setting
}

fn at(setting: &Setting, fault: Fault) -> Fault {
    let each = setting.iter().map(|(name, value)| format!("{name} = {}", value.brief()));
    fault.note(format!("`explore` was drawing {}", Vec::from_iter(each).join(", ")))
}

/// `count` frames share the room equally, so a heavy figure is refused at its first heavy frame.
fn frame(draw: &Value, caption: Option<&Value>, setting: &Setting, count: usize) -> Result<Scene> {
    let args = Args { name: "", positional: &[], keywords: setting };
    let drawn = draw.call_with(args)?;
    let Some(mut figure) = Figure::of(&drawn)?.filter(is_still) else {
        bail!(
            "`explore` needs a table, a plot, a drawing or panels, but the function gave {}",
            drawn.kind()
        )
    };
    if let Some(caption) = caption {
        figure.caption = Some(text_of(&caption.call_with(args)?)?);
    }
    let (weight, room) = (figure.weight(), MAX_BYTES / count);
    if weight > room {
        let [count, weight, room] = [count, weight.div_ceil(1000), room / 1000]
            .map(|n| group_digits(&n.to_string(), ',', 3));
        return Err(Fault::new(format!(
            "an explorable figure may take at most 32 MB, which is {room} KB for each of these \
             {count} settings, and this one takes {weight} KB"
        ))
        .help("use fewer settings, or draw less in each"));
    }
    scene(&drawn, &figure)
}

fn is_still(figure: &Figure) -> bool {
    match &figure.body {
        Body::Table(_) | Body::Picture(_) => true,
        Body::Panels { panels, .. } => panels.iter().all(is_still),
        Body::Play(_) | Body::Explore(_) => false,
    }
}
