//! What some code has used beyond plain computation.

use crate::base::asset::Asset;
use crate::base::fault::Fault;
use crate::base::source::Span;

const MOST_LISTED: usize = 12;
const UNLISTED: &str = "others, too many to list";

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The solved tables and proofs, in words.
    pub solved: Vec<String>,
    ranks: Vec<Rank>,
    pub is_uncertified: bool,
    pub certificates: Vec<Certificate>,
    /// The seeds of the random numbers that it drew.
    pub seeds: Vec<String>,
    /// Why no claim may rest on that code.
    pub flaw: Option<Fault>,
    pub(super) trials: Vec<(Span, Trial)>,
}

/// Marks a line of `solved` as one of a series, in which the largest speaks for all.
#[derive(Clone, Debug)]
struct Rank {
    line: usize,
    series: String,
    size: u64,
}

/// A proof that the site publishes.
#[derive(Clone, Debug)]
pub struct Certificate {
    pub file: Asset,
    /// The part of a claim that it settles, as the author wrote it.
    pub statement: String,
    pub holds: bool,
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

    pub(super) fn note_solved(&mut self, what: &str) {
        if self.solved.len() <= MOST_LISTED && !self.solved.iter().rev().any(|had| had == what) {
            self.solved.push(if self.solved.len() < MOST_LISTED { what } else { UNLISTED }.into());
        }
    }

    pub(super) fn note_largest(&mut self, series: &str, size: u64, what: &str) {
        match self.ranks.iter_mut().find(|rank| rank.series == series) {
            Some(rank) if rank.size >= size => {}
            Some(rank) => (rank.size, self.solved[rank.line]) = (size, what.into()),
            None if self.solved.len() >= MOST_LISTED => self.note_solved(what),
            None => {
                self.ranks.push(Rank { line: self.solved.len(), series: series.into(), size });
                self.solved.push(what.into());
            }
        }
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

    pub(super) fn publish(&mut self, certificate: &Certificate) {
        if self.certificates.iter().all(|had| had.file.path != certificate.file.path) {
            self.certificates.push(certificate.clone());
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        for (line, what) in other.solved.iter().enumerate() {
            match other.ranks.iter().find(|rank| rank.line == line) {
                Some(rank) => self.note_largest(&rank.series, rank.size, what),
                None => self.note_solved(what),
            }
        }
        other.seeds.iter().for_each(|seed| add_once(&mut self.seeds, seed));
        other.certificates.iter().for_each(|certificate| self.publish(certificate));
        other.trials.iter().for_each(|&(place, trial)| self.note_trial(place, trial));
        self.is_uncertified |= other.is_uncertified;
        self.flaw = self.flaw.take().or_else(|| other.flaw.clone());
    }
}
