//! Runs a hot loop with the newer instructions of the processor at hand, so that a plain
//! `cargo install` needs no `target-cpu`.

use std::sync::LazyLock;

use multiversion::multiversion;

static IS_PORTABLE: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("QUOD_PORTABLE").is_some_and(|value| value == "1"));

/// Only what is inlined into `work` gains, so mark it and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn widely<R>(work: impl FnOnce() -> R) -> R {
    if *IS_PORTABLE { work() } else { chosen(work) }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn chosen<R, F: FnOnce() -> R>(work: F) -> R {
    work()
}
