//! What some code has used beyond plain computation.

use crate::base::asset::Asset;
use crate::base::fault::Fault;
use crate::base::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The solved tables and proofs, in words.
    pub solved: Vec<String>,
    pub is_uncertified: bool,
    pub certificates: Vec<Asset>,
    /// The seeds of the random numbers that it drew.
    pub seeds: Vec<String>,
    /// Why no claim may rest on that code.
    pub flaw: Option<Fault>,
    pub(super) trials: Vec<(Span, Trial)>,
}

/// What came of a quantifier that was only tested. Code can tell how it went without looking at
/// its value, from an exception or a change that it made, so no settled claim may pass it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trial {
    Open,
    /// It went into an `and`, `all` or `any` that something else settled.
    Outweighed,
}

pub(super) fn add_once(list: &mut Vec<String>, item: &str) {
    const MOST_LISTED: usize = 12;
    if list.len() < MOST_LISTED && !list.iter().rev().any(|had| had == item) {
        list.push(item.into());
    }
}

impl Evidence {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.solved.is_empty()
            && self.certificates.is_empty()
            && self.seeds.is_empty()
            && self.flaw.is_none()
            && self.trials.is_empty()
    }

    pub(super) fn note_trial(&mut self, place: Span, trial: Trial) {
        match self.trials.iter_mut().find(|(known, _)| *known == place) {
            Some((_, known)) => *known = trial.max(*known),
            None => self.trials.push((place, trial)),
        }
    }

    /// The error for a settled claim with this evidence, if it passed a trial by.
    pub(super) fn dropped_trial(&self, claim: Span) -> Option<Fault> {
        let (place, _) = self.trials.iter().find(|(_, trial)| *trial == Trial::Open)?;
        let fault = Fault::new("a tested truth cannot be set aside by a claim that rests on it")
            .note("the claim would count as settled, though this was only tried up to a bound")
            .help("make it part of the claim's value, or use `range` for a finite claim");
        Some(fault.at(*place).through(claim))
    }

    pub(super) fn publish(&mut self, certificate: &Asset) {
        if self.certificates.iter().all(|had| had.path != certificate.path) {
            self.certificates.push(certificate.clone());
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.solved.iter().for_each(|what| add_once(&mut self.solved, what));
        other.seeds.iter().for_each(|seed| add_once(&mut self.seeds, seed));
        other.certificates.iter().for_each(|certificate| self.publish(certificate));
        other.trials.iter().for_each(|&(place, trial)| self.note_trial(place, trial));
        self.is_uncertified |= other.is_uncertified;
        self.flaw = self.flaw.take().or_else(|| other.flaw.clone());
    }
}
