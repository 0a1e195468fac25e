//! Several plots on the same axes, as the frames of one explorable figure are.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::axis::Extent;
use super::frame::Margins;
use super::{Layer, Mark, Plot, Series};
use crate::base::fault::{Result, bail};
use crate::figure::svg::admit;
use crate::figure::{Mishap, Picture, each_in_place};

const MAX_CATEGORIES: usize = 1_000;

impl Plot {
    pub fn picture(&self) -> Result<Picture> {
        Ok(Self::pictures(&[self]).map_err(|(_, fault)| fault)?.remove(0))
    }

    /// Only plots of one family can share their axes.
    pub fn family(&self) -> [bool; 4] {
        let is_named = |layer: &Layer| matches!(&layer.mark, Mark::Series(_, series) if !series.names.is_empty());
        [self.x.log, self.y.log, self.heat().is_some(), self.layers.iter().any(is_named)]
    }

    /// Each has room for the data and the text of all, within any limits that its author set.
    pub(in crate::figure) fn pictures(plots: &[&Self]) -> Result<Vec<Picture>, Mishap> {
        let mut names = Names::default();
        let mut layers =
            each_in_place(plots, |plot| plot.admit().and_then(|()| names.place(plot)))?;
        let extents = each_in_place(&layers, |layers| {
            let mut extents = (Extent::named(names.in_order.clone()), Extent::default());
            layers
                .iter()
                .try_for_each(|layer| layer.mark.extend(&mut extents.0, &mut extents.1))?;
            Ok(extents)
        })?;
        let mut whole = (Extent::default(), Extent::default());
        for (across, up) in &extents {
            whole.0.cover(across);
            whole.1.cover(up);
        }
        share_colours(plots, &mut layers);

        let each = plots.iter().zip(layers).zip(extents);
        let layouts = each_in_place(each, |((plot, layers), (mut across, mut up))| {
            across.cover(&whole.0);
            up.cover(&whole.1);
            plot.lay_out(&layers, across, up)
        })?;
        let margins =
            layouts.iter().map(|layout| layout.margins).fold(Margins::default(), Margins::max);
        each_in_place(layouts, |layout| {
            let svg = layout.svg(margins);
            admit(&svg).map(|()| Picture { svg })
        })
    }
}

/// Gives a colour one meaning in all the heat maps.
fn share_colours(plots: &[&Plot], layers: &mut [Vec<Layer>]) {
    let ranges = plots.iter().filter_map(|plot| Some(plot.heat()?.range));
    let Some(range) = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return };
    for layer in layers.iter_mut().flatten() {
        if let Mark::Heat(map) = &mut layer.mark
            && map.range != range
        {
            Arc::make_mut(map).range = range;
        }
    }
}

/// Gives each name one x across all the series, in order of first appearance.
#[derive(Default)]
struct Names {
    in_order: Vec<String>,
    places: BTreeMap<String, f64>,
}

impl Names {
    /// The plot's layers, with an x for each name.
    fn place(&mut self, plot: &Plot) -> Result<Vec<Layer>> {
        let mut layers = plot.layers.clone();
        let mut has_numbers = false;
        for layer in &mut layers {
            let Mark::Series(_, series) = &mut layer.mark else { continue };
            if series.points.is_empty() {
                bail!("this series has no points");
            }
            if series.names.is_empty() {
                has_numbers = true;
                continue;
            }
            let Series { points, names, .. } = Arc::make_mut(series);
            if names.len() != points.len() {
                bail!("this series has {} names for {} values", names.len(), points.len());
            }
            for (point, name) in points.iter_mut().zip(names.iter()) {
                point.0 = *self.places.entry(name.clone()).or_insert_with(|| {
                    self.in_order.push(name.clone());
                    (self.in_order.len() - 1) as f64
                });
            }
        }
        let count = self.in_order.len();
        if has_numbers && count > 0 {
            bail!("one series has names along the x axis and another has numbers");
        }
        if count > MAX_CATEGORIES {
            bail!("an axis may have at most {MAX_CATEGORIES} names, and this has {count}");
        }
        Ok(layers)
    }
}
