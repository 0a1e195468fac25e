//! What some code has used beyond plain computation.

use crate::base::asset::Asset;
use crate::base::fault::Fault;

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
        self.is_uncertified |= other.is_uncertified;
        self.flaw = self.flaw.take().or_else(|| other.flaw.clone());
    }
}
