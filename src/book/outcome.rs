//! What checking leaves for the report and the pages.

use std::sync::Arc;
use std::time::Duration;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::SourceFile;
use crate::essay::{DirectiveId, Document};
use crate::figure::Figure;
use crate::lang::machine::{Certificate, Definitions, Read};
use crate::lang::value::Shown;

#[derive(Clone, Debug)]
pub struct CheckedPage {
    pub source: Arc<SourceFile>,
    pub document: Arc<Document>,
    /// One for each of the document's directives. They hold no places, so a prose edit keeps them.
    pub outcomes: Arc<Vec<Outcome>>,
}

impl CheckedPage {
    pub fn claim(&self, id: DirectiveId) -> Option<&Claim> {
        match self.outcomes.get(id.0) {
            Some(Outcome::Claim(claim)) => Some(claim),
            _ => None,
        }
    }
}

/// Each list but the last two has one entry for each of the page's directives.
#[derive(Clone, Default)]
pub struct Findings {
    pub outcomes: Arc<Vec<Outcome>>,
    /// Whether its typed numbers were compared with values.
    pub compared_values: Vec<bool>,
    pub timings: Vec<Duration>,
    pub diagnostics: Vec<Diagnostic>,
    pub reads: Vec<Read>,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// A block with nothing to display, or a block or fill that failed with an error.
    Nothing,
    /// A fill, or a block that ends in a plain value.
    Value(Shown),
    Figure(Arc<Figure>),
    /// A checked span or a statement.
    Claim(Box<Claim>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Proved,
    Verified,
    Tested,
    Refuted,
    Unknown,
    Unchecked,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Verified => "verified",
            Self::Tested => "tested",
            Self::Refuted => "refuted",
            Self::Unknown => "unknown",
            Self::Unchecked => "unchecked",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub verdict: Verdict,
    /// Whether the build may go on. A statement with `expect=refuted` is so only when refuted.
    pub ok: bool,
    pub cases: Option<u64>,
    /// Names and values, in the order of the `for` clauses; empty if there is none.
    pub counterexample: Vec<(String, String)>,
    /// The same for a true `any`.
    pub witness: Vec<(String, String)>,
    /// The formal statement as TeX, if it has a usual notation.
    pub formal: Option<String>,
    /// The code that a checked formula was read as.
    pub reading: Option<String>,
    /// The exact value behind a typed one.
    pub value: Option<Shown>,
    /// The first few typed numbers that are not exact.
    pub roundings: Vec<Rounding>,
    /// What was covered, in words, such as `n from 1 to 1,000`.
    pub ranges: Vec<String>,
    /// The solved tables and proofs that the verdict rests on, in words.
    pub solved: Vec<String>,
    /// The seeds of the random numbers that it rests on.
    pub seeds: Vec<String>,
    /// False if `--no-certify` kept the kernel from any of `solved`.
    pub certified: bool,
    pub definitions: Definitions,
    /// Proof certificates, for the site to publish.
    pub certificates: Vec<Certificate>,
}

/// A typed number that gives its value only to so many digits.
#[derive(Clone, Debug)]
pub struct Rounding {
    pub typed: String,
    /// The value in the same unit, with a few more digits.
    pub finer: String,
    pub is_cut_off: bool,
}
