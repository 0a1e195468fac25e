//! What the playable figures of all games share.

use std::ops::RangeInclusive;

use crate::base::asset::Asset;
use crate::base::fault::{Fault, Result};
use crate::figure::{Body, Figure, Play};
use crate::lang::value::Object;
use crate::lang::value::Value;

struct Playable(Figure);

impl Object for Playable {
    fn type_name(&self) -> &'static str {
        "playable game"
    }

    fn exhibit(&self) -> Result<Option<Box<dyn std::any::Any>>> {
        Ok(Some(Box::new(self.0.clone())))
    }
}

pub fn figure(play: Play, caption: Option<&Value>, wide: Option<&Value>) -> Result<Value> {
    Ok(Value::object(Playable(Figure {
        caption: caption.map(|text| text.to_str("`caption`").map(String::from)).transpose()?,
        wide: wide.map_or(Ok(false), |flag| flag.to_bool("`wide`"))?,
        body: Body::Play(play),
    })))
}

pub fn count_in(value: &Value, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
    let count = value.to_count(what).ok().filter(|count| range.contains(count));
    let (least, most) = range.into_inner();
    count.ok_or_else(|| value.mismatch(what, &format!("an integer from {least} to {most}")))
}

/// Refuses an argument that this mode or kind of game would ignore.
pub fn unused(given: Option<&Value>, name: &str, owner: &str) -> Result<()> {
    given.map_or(Ok(()), |_| Err(Fault::new(format!("`{name}` is only for {owner}"))))
}

pub fn compressed(bytes: &[u8]) -> Result<Asset> {
    Asset::compressed("play/tables", bytes)
}
