//! Matches typed items with the members of a set, in any order.
//!
//! Trying each item on each member would take quadratic time, so an item is first tried on the
//! members that hash as it does. The hash only sets the order of trials, and decides nothing.

use std::collections::btree_map::{BTreeMap, Entry};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::list::{split, unbracketed, unquoted};
use super::{Comparison, FALSE, NOTHING, TRUE};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::value::Value;
use crate::number::{Grain, Number, Numeral};

/// What a typed item and a member have in common if they agree.
enum Outline {
    /// With its grain, if it was typed.
    Number(Number, Option<Grain>),
    Word(String),
    Row(Vec<Outline>),
    Set(Vec<Outline>),
}

impl Outline {
    fn finest_grain(&self) -> Option<Grain> {
        match self {
            Self::Number(_, grain) => *grain,
            Self::Word(_) => None,
            Self::Row(items) | Self::Set(items) => {
                items.iter().filter_map(Self::finest_grain).max()
            }
        }
    }

    fn hash(&self, grain: Grain) -> Result<u64> {
        Ok(match self {
            Self::Number(number, _) => FxBuildHasher.hash_one(grain.count(number)?),
            Self::Word(word) => FxBuildHasher.hash_one(word),
            Self::Row(items) | Self::Set(items) => {
                let mut hashes =
                    items.iter().map(|item| item.hash(grain)).collect::<Result<Vec<_>>>()?;
                if matches!(self, Self::Set(_)) {
                    hashes.sort_unstable();
                }
                FxBuildHasher.hash_one(hashes)
            }
        })
    }
}

impl Comparison {
    /// Whether the pieces name each member once, in any order.
    pub(super) fn is_same_set(&self, pieces: &[&str], set: &Value) -> Result<bool> {
        let members = set.to_vec()?;
        if members.len() != pieces.len() {
            return Ok(false);
        }
        let outlines =
            members.iter().map(|member| self.outline(member)).collect::<Result<Vec<_>>>()?;
        let mut indexes = BTreeMap::new();
        let mut is_named = vec![false; members.len()];
        for piece in pieces {
            let outline = self.typed_outline(piece)?;
            let grain = outline.finest_grain().unwrap_or_default();
            let index = match indexes.entry(grain) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(index(&outlines, grain)?),
            };
            let alike = index.get(&outline.hash(grain)?).into_iter().flatten().copied();
            let mut unnamed = alike.chain(0..members.len()).filter(|at| !is_named[*at]);
            let Some(at) = unnamed.find(|at| self.agrees(piece, &members[*at])) else {
                return Ok(false);
            };
            is_named[at] = true;
        }
        Ok(true)
    }

    fn agrees(&self, piece: &str, member: &Value) -> bool {
        let mut trial = Self {
            is_trial: true,
            leaves: Vec::new(),
            agreed: Vec::new(),
            difference: None,
            doubt: None,
            ..*self
        };
        trial.compare(piece, member).is_ok() && trial.difference.is_none()
    }

    fn outline(&self, member: &Value) -> Result<Outline> {
        meter::check_stack()?;
        let items = || -> Result<Vec<Outline>> {
            member.to_vec()?.iter().map(|item| self.outline(item)).collect()
        };
        Ok(match member {
            Value::Int(_) | Value::Number(_) => Outline::Number(member.to_number("this")?, None),
            Value::Str(text) => self.typed_outline(text)?,
            Value::Tuple(_) => Outline::Row(items()?),
            Value::FrozenSet(_) => Outline::Set(items()?),
            _ => Outline::Word(String::new()),
        })
    }

    fn typed_outline(&self, text: &str) -> Result<Outline> {
        meter::check_stack()?;
        meter::spend(text.len())?;
        let text = unquoted(text).unwrap_or(text);
        if let Some(numeral) = Numeral::read(text, false, self.notation) {
            return Ok(Outline::Number(numeral.face_value()?, Some(numeral.grain(self.rough))));
        }
        let Some(inside) = unbracketed(text) else {
            let lower = text.to_lowercase();
            let is_constant = TRUE.iter().chain(&FALSE).chain(NOTHING).any(|word| *word == lower);
            return Ok(Outline::Word(if is_constant { String::new() } else { text.into() }));
        };
        let (items, _) = split(inside, None, self.notation);
        let items = items.iter().map(|item| self.typed_outline(item)).collect::<Result<_>>()?;
        Ok(if text.starts_with('{') { Outline::Set(items) } else { Outline::Row(items) })
    }
}

/// The places of the members, by their hash.
fn index(members: &[Outline], grain: Grain) -> Result<FxHashMap<u64, Vec<usize>>> {
    meter::allocate(members.len(), 64)?;
    let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (at, member) in members.iter().enumerate() {
        places.entry(member.hash(grain)?).or_default().push(at);
    }
    Ok(places)
}
