//! Figures that are not yet drawn, so that several can be drawn to one measure.

use super::plot::Plot;
use super::{Body, Drawing, Figure, Mishap};

#[derive(Clone)]
pub struct Scene {
    pub caption: Option<String>,
    pub wide: bool,
    pub subject: Subject,
}

#[derive(Clone)]
pub enum Subject {
    Plot(Box<Plot>),
    Drawing(Drawing),
    Panels { panels: Vec<Scene>, columns: Option<usize> },
    Finished(Body),
}

/// Draws the scenes so that nothing jumps from one to the next. Plots share their axes, drawings
/// their bounds and scale, and each panel does so with those that stand in the same place.
pub fn steady(scenes: &[&Scene]) -> Result<Vec<Figure>, Mishap> {
    let mut bodies: Vec<Option<Body>> = vec![None; scenes.len()];
    let mut plots = Vec::new();
    let mut drawings = Vec::new();
    let mut rows = Vec::new();
    for (place, scene) in scenes.iter().enumerate() {
        match &scene.subject {
            Subject::Plot(plot) => plots.push((place, &**plot)),
            Subject::Drawing(drawing) => drawings.push((place, drawing)),
            Subject::Panels { panels, columns } => {
                bodies[place] = Some(Body::Panels { panels: Vec::new(), columns: *columns });
                rows.push((place, panels));
            }
            Subject::Finished(body) => bodies[place] = Some(body.clone()),
        }
    }

    plots.sort_by_key(|(_, plot)| plot.family());
    let mut pictures = together(&drawings, Drawing::pictures)?;
    for family in plots.chunk_by(|(_, a), (_, b)| a.family() == b.family()) {
        pictures.extend(together(family, Plot::pictures)?);
    }
    for (place, picture) in pictures {
        bodies[place] = Some(Body::Picture(picture));
    }

    for index in 0..rows.iter().map(|(_, panels)| panels.len()).max().unwrap_or(0) {
        let alike = rows.iter().filter_map(|(place, panels)| Some((*place, panels.get(index)?)));
        for (place, panel) in together(&alike.collect::<Vec<_>>(), steady)? {
            if let Some(Body::Panels { panels, .. }) = &mut bodies[place] {
                panels.push(panel);
            }
        }
    }
    let figure = |(scene, body): (&&Scene, Option<Body>)| {
        Some(Figure { caption: scene.caption.clone(), wide: scene.wide, body: body? })
    };
    Ok(scenes.iter().zip(bodies).filter_map(figure).collect())
}

/// Draws some of a list's members at once, and keeps the place of each in that list.
fn together<Member, Drawn>(
    members: &[(usize, &Member)],
    draw: fn(&[&Member]) -> Result<Vec<Drawn>, Mishap>,
) -> Result<Vec<(usize, Drawn)>, Mishap> {
    let (places, members): (Vec<_>, Vec<_>) = members.iter().copied().unzip();
    let drawn = draw(&members).map_err(|(index, fault)| (places[index], fault))?;
    Ok(places.into_iter().zip(drawn).collect())
}
