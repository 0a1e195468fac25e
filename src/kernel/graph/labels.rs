//! The kinds of label, and the condition that makes each right.

use std::fmt::Debug;

use super::{Bytes, END_OF_MOVE, Ending, Id, Region, View, refusal};
use crate::base::fault::Result;

/// What a table says about one position.
pub trait Label: Copy + Debug + PartialEq + Bytes {
    /// The label that a region's position must have, when `label_of` gives those of the others.
    fn required(region: &Region, at: usize, label_of: impl Fn(Id) -> Self) -> Result<Self>;
}

/// The result of best play for the player to move, and how many moves are left in it when the
/// winner hurries and the loser delays.
///
/// Distances fall along a win, so by induction every win and loss in a table is real, and a loop
/// cannot pass for one. A draw has no move to a loss and an escape to another draw, so by
/// induction on true distances no real win or loss is called a draw, or given a wrong distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Win(u32),
    Loss(u32),
    Draw,
}

impl Label for Standing {
    fn required(region: &Region, at: usize, label_of: impl Fn(Id) -> Self) -> Result<Self> {
        match region.outcome(at) {
            _ if region.view == View::Parts => return Err(refusal("distances do not add")),
            Some(Ending::Win) => return Ok(Self::Win(0)),
            Some(Ending::Loss) => return Ok(Self::Loss(0)),
            Some(Ending::Draw) => return Ok(Self::Draw),
            None => {}
        }
        let mut nearest_loss = None;
        let mut farthest_win = None;
        let mut can_draw = false;
        for &next in region.moves(at) {
            match label_of(next) {
                Self::Loss(far) => nearest_loss = Some(far.min(nearest_loss.unwrap_or(far))),
                Self::Win(far) => farthest_win = farthest_win.max(Some(far)),
                Self::Draw => can_draw = true,
            }
        }
        Ok(match (nearest_loss, can_draw, farthest_win) {
            (Some(far), _, _) => Self::Win(one_more(far)?),
            (None, true, _) => Self::Draw,
            (None, false, Some(far)) => Self::Loss(one_more(far)?),
            (None, false, None) if region.is_misere => Self::Win(0),
            (None, false, None) => Self::Loss(0),
        })
    }
}

/// A position's Grundy value. Under misère play the end of the game has value 1, so that 0 still
/// marks the losing positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grundy {
    pub value: u32,
    /// One more than the rank of anything a move leaves, which shows that there is no loop.
    pub rank: u32,
}

impl Label for Grundy {
    fn required(region: &Region, at: usize, label_of: impl Fn(Id) -> Self) -> Result<Self> {
        if region.is_misere && region.view == View::Parts || region.outcome(at).is_some() {
            return Err(refusal("this game has no Grundy values"));
        }
        let mut rank = 0;
        let mut values = Vec::new();
        let mut total = 0;
        for &part in region.moves(at) {
            // The Sprague-Grundy theorem: the value of a sum is the XOR of its parts' values.
            if part != END_OF_MOVE {
                let label = label_of(part);
                total ^= label.value;
                rank = rank.max(one_more(label.rank)?);
            }
            if part == END_OF_MOVE || region.view != View::Parts {
                values.push(std::mem::take(&mut total));
            }
        }
        let mut value = u32::from(values.is_empty() && region.is_misere);
        values.sort_unstable();
        for taken in values {
            if taken == value {
                value = one_more(value)?;
            }
        }
        Ok(Self { value, rank })
    }
}

fn one_more(count: u32) -> Result<u32> {
    count.checked_add(1).ok_or_else(|| refusal("a number in it is too large"))
}
