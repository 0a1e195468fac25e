//! The limits on one run of a heap solver, or of its check.

use crate::base::context::Context;
use crate::kernel::heap::{Table, Watch};
use crate::kernel::rules::heap::HeapRules;
use crate::kernel::{Checked, Failure, Refusal, Solved};

/// Steps allowed for each cell of the result, on top of the `steps` limit. Memory is what bounds
/// a game that takes linear time; steps stop the ones that take longer.
const STEPS_PER_CELL: u64 = 64;

pub struct Job<'a> {
    context: &'a Context,
    steps_left: u64,
}

impl<'a> Job<'a> {
    pub fn new(context: &'a Context, cells: u64) -> Self {
        let allowance = cells.saturating_mul(STEPS_PER_CELL);
        Self { context, steps_left: context.limits.steps.saturating_add(allowance) }
    }

    pub fn admit(&self, bytes: u128) -> Result<(), Failure> {
        if bytes <= u128::from(self.context.limits.solver_memory) * 1_000_000 {
            return Ok(());
        }
        let message = format!("this game needs {} MB or more to solve", bytes.div_ceil(1_000_000));
        Err(Failure::TooLarge { limit: "solver_memory", message })
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Failure> {
        match self.steps_left.checked_sub(steps) {
            Some(left) if !self.context.cancel.is_requested() => {
                self.steps_left = left;
                Ok(())
            }
            _ => Err(self.stop()),
        }
    }

    #[cold]
    fn stop(&self) -> Failure {
        if self.context.cancel.is_requested() {
            return Failure::Cancelled;
        }
        let message = format!("solving this game takes over {} steps", self.context.limits.steps);
        Failure::TooLarge { limit: "steps", message }
    }

    /// Hands `entries` to the kernel, unless this run does not certify.
    pub fn certify<T>(
        mut self,
        rules: &HeapRules,
        entries: T,
        check: impl FnOnce(&HeapRules, T, Watch) -> Result<Checked<Table<T>>, Refusal>,
    ) -> Result<Solved<Table<T>>, Failure> {
        if !self.context.certify {
            return Ok(Solved::Uncertified(Table { rules: rules.clone(), entries }));
        }
        let mut stopped = false;
        let checked = check(rules, entries, &mut |steps| {
            stopped = self.spend(steps).is_err();
            !stopped
        });
        let failure = |refusal| if stopped { self.stop() } else { Failure::Refused(refusal) };
        checked.map(Solved::Certified).map_err(failure)
    }
}

/// The refusal of a table whose heaps or values would not fit in 32 bits.
pub fn beyond_reach() -> Failure {
    let message = "solving this game needs a table of heaps beyond 2**32".into();
    Failure::TooLarge { limit: "solver_memory", message }
}
