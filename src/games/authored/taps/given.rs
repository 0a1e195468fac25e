//! The author's own word on which place means which move: `taps=`.

use super::Gesture;
use super::places::{Places, Scene};
use crate::base::fault::{Fault, Result, bail};
use crate::figure::builtins::options::{is_collection, text_of, to_point};
use crate::lang::value::Value;

/// Reads what `taps` gave for one position. `move_to` finds the move that leads to another.
pub fn gestures(
    places: &mut Places,
    scene: &Scene,
    taps: &Value,
    move_to: impl Fn(&Value) -> Result<Option<usize>>,
) -> Result<Vec<Gesture>> {
    let mut gestures = Vec::new();
    for [key, next] in entries(taps)? {
        if next.is_none() {
            continue;
        }
        let Some(index) = move_to(&next)? else {
            let (key, next) = (key.brief(), next.brief());
            return Err(Fault::new(format!("a tap on {key} leads to {next}, but no move does"))
                .help("leave that place out, or give it `None`"));
        };
        let route =
            steps(&key)?.iter().map(|step| place(places, scene, step)).collect::<Result<_>>()?;
        gestures.push(Gesture::ordered(index, route));
    }
    Ok(gestures)
}

fn entries(taps: &Value) -> Result<Vec<[Value; 2]>> {
    if taps.as_table().is_some() {
        return taps.to_vec()?.into_iter().map(|key| Ok([key.clone(), taps.item(&key)?])).collect();
    }
    if !is_collection(taps) {
        return Err(taps.mismatch("what `taps` gives", "a dict from places to next positions"));
    }
    taps.to_vec()?.iter().map(|pair| pair.unpack("a place and its next position")).collect()
}

/// A key is one place, or several to be tapped in turn.
fn steps(key: &Value) -> Result<Vec<Value>> {
    if !is_collection(key) {
        return Ok(vec![key.clone()]);
    }
    let parts = key.to_vec()?;
    let is_point = parts.iter().all(|part| part.as_number().is_some());
    Ok(if is_point { vec![key.clone()] } else { parts })
}

fn place(places: &mut Places, scene: &Scene, name: &Value) -> Result<usize> {
    if is_collection(name) {
        let point = to_point(name, "a place")?;
        if !places.shows(scene, point) {
            bail!("`taps` names the place {}, which is outside the picture", name.brief());
        }
        return Ok(places.at(scene, point));
    }
    let text = text_of(name)?;
    match places.written(scene, &text)[..] {
        [point] => Ok(places.at(scene, point)),
        ref found => {
            let how_many = if found.is_empty() { "no" } else { "more than one" };
            Err(Fault::new(format!("{how_many} place in the picture reads “{text}”"))
                .help("name the place by its point, such as (2, 0)"))
        }
    }
}
