//! The `[limits]` table of `book.toml`, and the switch that stops outdated work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Work for one directive. A step is about one operation on small values.
    pub steps: u64,
    /// Memory held by one page's code, in megabytes.
    pub memory: u64,
    /// Depth of calls.
    pub recursion: u64,
    /// Depth of brackets and blocks, in code, TeX and Markdown.
    pub nesting: u64,
    /// Bits in one integer.
    pub number_size: u64,
    /// Positions in one game that an author defines.
    pub positions: u64,
    /// States in one automaton.
    pub automaton_states: u64,
    /// Conflicts in one search of too many choices to list.
    pub conflicts: u64,
    /// Macro expansions in one formula.
    pub macro_expansion: u64,
    /// Size of one file, in megabytes.
    pub file_size: u64,
    /// Memory for one job of a native solver or the prover, in megabytes.
    pub solver_memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 2_000_000_000,
            memory: 2_000,
            recursion: 20_000,
            nesting: 200,
            number_size: 10_000_000,
            positions: 10_000_000,
            automaton_states: 2_000_000,
            conflicts: 2_000_000,
            macro_expansion: 10_000,
            file_size: 64,
            solver_memory: 4_000,
        }
    }
}

/// Set by the preview server when a file changes under a running build.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
