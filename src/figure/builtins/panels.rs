//! `panels`.

use super::options;
use super::plot::Chart;
use super::sketch::Sketch;
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::scene::{Scene, Subject};
use crate::figure::{Body, Drawing, Figure};
use crate::lang::value::{Args, Object, Value};

const MAX_PANELS: usize = 200;

/// A row of panels, drawn, and ready to be drawn again to another measure.
struct Row {
    figure: Figure,
    scenes: Vec<Scene>,
}

impl Object for Row {
    fn type_name(&self) -> &'static str {
        "row of panels"
    }

    fn exhibit(&self) -> Result<Option<Box<dyn std::any::Any>>> {
        meter::allocate(self.figure.weight(), 2)?;
        Ok(Some(Box::new(self.figure.clone())))
    }
}

/// A value that shows as `figure`, before it is drawn.
pub fn scene(value: &Value, figure: &Figure) -> Result<Scene> {
    let subject = if let Some(chart) = value.downcast::<Chart>() {
        Subject::Plot(Box::new(chart.whole()))
    } else if let Some(sketch) = value.downcast::<Sketch>() {
        Subject::Drawing(sketch.copy()?)
    } else if let (Some(row), Body::Panels { columns, .. }) =
        (value.downcast::<Row>(), &figure.body)
    {
        Subject::Panels { panels: row.scenes.clone(), columns: *columns }
    } else {
        Subject::Finished(figure.body.clone())
    };
    Ok(Scene { caption: figure.caption.clone(), wide: figure.wide, subject })
}

/// Drawings side by side, each over its caption.
pub fn captioned_panels(drawings: Vec<(Drawing, String)>) -> Result<Value> {
    admit(drawings.len())?;
    let mut panels = Vec::new();
    let mut scenes = Vec::new();
    for (drawing, caption) in drawings {
        let body = Body::Picture(drawing.picture()?);
        panels.push(Figure { caption: Some(caption.clone()), wide: false, body });
        scenes.push(Scene {
            caption: Some(caption),
            wide: false,
            subject: Subject::Drawing(drawing),
        });
    }
    let figure =
        Figure { caption: None, wide: false, body: Body::Panels { panels, columns: None } };
    Ok(Value::object(Row { figure, scenes }))
}

fn admit(count: usize) -> Result<()> {
    if count > MAX_PANELS {
        bail!("a figure may have at most {MAX_PANELS} panels");
    }
    Ok(())
}

fn panel(part: &Value, caption: Option<String>) -> Result<Figure> {
    let Some(figure) = Figure::of(part)? else {
        return Err(part.mismatch("a panel", "a table, a plot or a drawing"));
    };
    let is_row = |figure: &Figure| matches!(figure.body, Body::Panels { .. });
    match &figure.body {
        Body::Panels { panels, .. } if panels.iter().any(is_row) => {
            bail!("panels may hold panels, but no deeper")
        }
        Body::Explore(_) => Err(Fault::new("an explorable figure cannot be a panel")
            .help("give `explore` a function that returns the panels")),
        _ => Ok(Figure { caption: caption.or(figure.caption), wide: false, body: figure.body }),
    }
}

pub fn panels(args: Args) -> Result<Value> {
    let (parts, options) = options::variadic(args, &[&["columns"], options::CAPTION])?;
    let columns = options.get("columns").map(|count| count.to_count("`columns`")).transpose()?;
    if let Some(count) = columns.filter(|count| !(1..=MAX_PANELS).contains(count)) {
        bail!("`columns` must be from 1 to {MAX_PANELS}, but it is {count}");
    }
    let mut panels = Vec::new();
    let mut scenes = Vec::new();
    let mut add = |part: &Value, caption: Option<String>| {
        let panel = panel(part, caption)?;
        admit(panels.len() + 1)?;
        scenes.push(scene(part, &panel)?);
        panels.push(panel);
        Ok(())
    };
    options::for_each_part(parts, &mut |part| match part {
        Value::Dict(_) => {
            part.for_each(|key| add(&part.item(&key)?, Some(options::text_of(&key)?)))
        }
        _ => add(part, None),
    })?;
    let (body, scenes) = match (panels.as_slice(), scenes.as_slice()) {
        ([], _) => bail!("`panels` needs at least one figure"),
        // This is how a row that a game has drawn gets a caption.
        (
            [Figure { caption: None, body: Body::Panels { panels, columns: own }, .. }],
            [Scene { subject: Subject::Panels { panels: scenes, .. }, .. }],
        ) => (Body::Panels { panels: panels.clone(), columns: columns.or(*own) }, scenes.clone()),
        _ => (Body::Panels { panels, columns }, scenes),
    };
    Ok(Value::object(Row { figure: options.setting()?.around(body), scenes }))
}
