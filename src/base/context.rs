//! What the solvers and the prover need to know about this run.

use super::cache::Cache;
use super::limits::{Cancel, Limits};

#[derive(Clone, Debug)]
pub struct Context {
    /// False under `--no-certify`.
    pub certify: bool,
    pub limits: Limits,
    pub cache: Cache,
    pub cancel: Cancel,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            certify: true,
            limits: Limits::default(),
            cache: Cache::default(),
            cancel: Cancel::default(),
        }
    }
}
