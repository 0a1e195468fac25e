//! Checks a proof: each automaton against the formula that it stands for, then the answer.
//!
//! Every step is checked in the same way, by [`walk::Walk::compare`]: the step's definition and
//! the automaton offered as its witness read all inputs together, and must never disagree.

mod answer;
mod atoms;
mod certificate;
mod chain;
mod connectives;
mod samples;
mod statement;
mod walk;

use std::borrow::Cow;

use dashu_int::UBig;

pub use certificate::{Certificate, HEADER, Step};
pub use walk::EXHAUSTED;

use super::{Checked, Refusal, Stored};
use crate::base::limits::{Cancel, Limits};
use crate::logic::automatic::Question;

/// A question with its answer, and the certificate that they were read from.
#[derive(Debug)]
pub struct Proof {
    pub question: Question,
    /// The least solution, or `None` if there is none at all.
    pub least: Option<Vec<UBig>>,
    /// The states of the largest automaton.
    pub states: usize,
    pub certificate: Vec<u8>,
}

impl Proof {
    pub fn new(read: Certificate, certificate: Vec<u8>) -> Self {
        let states = read.automata.iter().map(|automaton| automaton.states()).max().unwrap_or(0);
        Self { question: read.question, least: read.least, states, certificate }
    }
}

impl Stored for Proof {
    fn to_bytes(&self) -> Cow<'_, [u8]> {
        Cow::Borrowed(&self.certificate)
    }

    fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        Some(Self::new(Certificate::read(&bytes).ok()?, bytes))
    }
}

/// It takes the very bytes that are published, so that nothing comes between check and reader.
pub fn check(bytes: Vec<u8>, limits: &Limits, cancel: &Cancel) -> Result<Checked<Proof>, Refusal> {
    Ok(Checked(Proof::new(read_and_check(&bytes, limits, cancel)?, bytes)))
}

/// Rechecks a published certificate, and returns the statement that it proves.
pub fn verify(bytes: &[u8]) -> Result<String, Refusal> {
    let certificate = read_and_check(bytes, &Limits::default(), &Cancel::default())?;
    Ok(statement::describe(&certificate))
}

fn read_and_check(bytes: &[u8], limits: &Limits, cancel: &Cancel) -> Result<Certificate, Refusal> {
    let certificate = Certificate::read(bytes)?;
    let mut walk = walk::Walk::new(certificate.question.numeration, limits, cancel);
    let solutions = chain::check(&certificate, &mut walk)?;
    answer::check(&certificate, &solutions, &mut walk)?;
    Ok(certificate)
}

fn require(condition: bool, complaint: &str) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(Refusal(complaint.into())) }
}
