//! The works that a book can cite, read from BibTeX and cited by author and year.
//!
//! A bibliography is often a whole library, exported by another tool. So an entry is read only when
//! a page cites it, and a fault in any other is a warning.

mod bibtex;
mod database;
mod latex;
mod links;
mod names;
mod record;
mod symbols;
#[cfg(test)]
mod tests;
mod work;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub use work::Work;

use super::labels::Labels;
use super::tex::PRELUDE;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, SourceFile};
use database::Database;
use record::Record;

/// The commands of AMS-TeX that MathSciNet writes, and two that authors expect of a style.
const COMMANDS: &str = r"\def\germ{\mathfrak}\def\scr{\mathscr}\def\Cal{\mathcal}\def\ssf{\mathsf}
    \def\roman{\mathrm}\def\sp{^}\def\sb{_}\def\MR#1{MR#1}
    \def\arxiv#1{\href{https://arxiv.org/abs/#1}{arXiv:#1}}";

#[derive(Default)]
pub struct Bibliography {
    sources: Vec<Arc<SourceFile>>,
    database: Database,
    /// One for each of the database's entries.
    records: Vec<OnceLock<Arc<Record>>>,
    macros: Vec<Excerpt>,
    limits: Limits,
    labels: Labels,
}

impl Bibliography {
    pub(super) fn new(
        sources: &[Arc<SourceFile>],
        own_macros: Option<&Excerpt>,
        limits: &Limits,
        labels: &Labels,
    ) -> Self {
        let database = Database::new(sources);
        let built_in =
            |file: &Arc<SourceFile>| Excerpt::new(file.id, 0, [PRELUDE, COMMANDS].concat());
        let macros = sources.first().map(built_in).into_iter().chain(own_macros.cloned());
        Self {
            sources: sources.to_vec(),
            records: database.entries.iter().map(|_| OnceLock::new()).collect(),
            macros: macros.chain(database.preambles.iter().cloned()).collect(),
            database,
            limits: *limits,
            labels: labels.clone(),
        }
    }

    /// Whether reading these files would give the same again, with its faults in the same places.
    pub(super) fn is_of(&self, sources: &[Arc<SourceFile>]) -> bool {
        let [old, new] =
            [&self.sources[..], sources].map(|all| all.iter().map(|f| (f.id, &f.text)));
        old.eq(new)
    }

    pub fn has(&self, key: &str) -> bool {
        self.database.entries.contains_key(key)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.database.entries.keys().map(String::as_str)
    }

    /// The list of references of a page that cites these keys.
    pub(super) fn works(&self, keys: BTreeSet<&str>, faults: &mut Vec<Diagnostic>) -> Vec<Work> {
        let record = |key: &str| {
            let (place, _, entry) = self.database.entries.get_full(key)?;
            Some(self.records[place].get_or_init(|| Arc::new(Record::read(entry, self))).clone())
        };
        let records: Vec<_> = keys.into_iter().filter_map(record).collect();
        faults.extend(records.iter().flat_map(|record| &record.faults).cloned());
        work::list(records, &self.labels)
    }

    /// The faults of syntax. Those in a cited entry come as errors from [`Self::works`] too.
    pub(super) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let faults = self.database.entries.values().filter_map(|entry| entry.fault.as_deref());
        let faults = faults.chain(&self.database.warnings).cloned();
        faults.map(|fault| Diagnostic { severity: Severity::Warning, ..fault })
    }
}
