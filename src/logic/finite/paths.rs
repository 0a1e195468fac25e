//! Runs code down every path at once.
//!
//! Code runs inside a stack of open *branches*, each with a test. It is reached where all their
//! tests hold. `return` and its kin leave an escape behind, for the construct that they leave.

use super::circuit::Bit;
use super::form::Form;
use super::{Hazard, Lowering};
use crate::base::fault::{Fault, Result};
use crate::base::meter;

/// Branches are numbered as they open, so the open ones before a branch are those around it.
pub type BranchId = usize;

/// Names one run of a function or a loop, which an escape leaves.
#[derive(Clone, Copy, PartialEq)]
pub struct Exit(usize);

struct Branch {
    parent: BranchId,
    test: Bit,
    /// The last answer of [`Lowering::reached`], with the branch that it counted from.
    reached: (BranchId, Bit),
}

struct Escape {
    exit: Exit,
    from: BranchId,
    value: Form,
}

pub struct Paths {
    branches: Vec<Branch>,
    open: Vec<BranchId>,
    escapes: Vec<Escape>,
    exits: usize,
}

impl Default for Paths {
    fn default() -> Self {
        let root = Branch { parent: 0, test: Bit::TRUE, reached: (0, Bit::TRUE) };
        Self { branches: vec![root], open: vec![0], escapes: Vec::new(), exits: 0 }
    }
}

impl Paths {
    pub fn current(&self) -> BranchId {
        self.open[self.open.len() - 1]
    }

    /// The branch itself if it is open, and otherwise the innermost open one around it.
    pub fn open_around(&self, branch: BranchId) -> BranchId {
        self.open[self.open.partition_point(|&open| open <= branch) - 1]
    }

    pub fn is_dead(&self) -> bool {
        self.branches[self.current()].test == Bit::FALSE
    }

    /// What follows runs only where `test` holds, until the construct around it ends.
    fn narrow(&mut self, test: Bit) {
        if test != Bit::TRUE {
            let branch = self.branches.len();
            let reached = (branch, Bit::TRUE);
            self.branches.push(Branch { parent: self.current(), test, reached });
            self.open.push(branch);
        }
    }

    pub fn escape(&mut self, exit: Exit, value: Form) {
        self.escapes.push(Escape { exit, from: self.current(), value });
        self.narrow(Bit::FALSE);
    }
}

impl Lowering {
    /// Where `branch` is reached, given that `outer`, which lies around it, is.
    pub fn reached(&mut self, branch: BranchId, outer: BranchId) -> Bit {
        let branches = &mut self.paths.branches;
        let mut way = Vec::new();
        let mut at = branch;
        while at != outer && branches[at].reached.0 != outer {
            way.push(at);
            at = branches[at].parent;
        }
        let mut bit = if at == outer { Bit::TRUE } else { branches[at].reached.1 };
        for at in way.into_iter().rev() {
            bit = self.circuit.all([bit, branches[at].test]);
            branches[at].reached = (outer, bit);
        }
        bit
    }

    /// Records that the code fails here if `test` holds. What it then computes means nothing.
    pub fn hazard(&mut self, test: Bit, fault: Fault) -> Result<()> {
        // A spent allowance is no fault of one path, and ends the lowering.
        meter::spend(40)?;
        let here = self.reached(self.paths.current(), 0);
        let when = self.circuit.all([here, test]);
        if when != Bit::FALSE {
            let fault = self.place.into_iter().fold(fault, Fault::at);
            self.hazards.push(Hazard { when, fault });
        }
        Ok(())
    }

    /// A fault ends only the path that meets it.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match meter::check_stack().and_then(|()| work(self)) {
            Ok(result) => Ok(Some(result)),
            Err(fault) => {
                self.hazard(Bit::TRUE, fault)?;
                self.paths.narrow(Bit::FALSE);
                Ok(None)
            }
        }
    }

    /// Works on each alternative where it is the one that holds, and merges the results.
    pub fn each<T>(
        &mut self,
        mut alternatives: Vec<(Bit, T)>,
        mut work: impl FnMut(&mut Self, T) -> Result<Form>,
    ) -> Result<Form> {
        alternatives.retain(|(test, _)| *test != Bit::FALSE);
        if let [(Bit::TRUE, _)] = alternatives[..] {
            return work(self, alternatives.remove(0).1);
        }
        let depth = self.paths.open.len();
        let escapes = self.paths.escapes.len();
        let mut ends = Vec::new();
        let mut results = Vec::new();
        for (test, alternative) in alternatives {
            self.paths.narrow(test);
            let result = self.attempt(|this| work(this, alternative))?;
            results.extend(result.map(|result| (test, result)));
            ends.push(self.paths.current());
            self.paths.open.truncate(depth);
        }
        if self.paths.escapes.len() > escapes {
            let outer = self.paths.current();
            let ends = Vec::from_iter(ends.into_iter().map(|end| self.reached(end, outer)));
            self.paths.narrow(self.circuit.any(ends));
        }
        self.choose(results)
    }

    pub fn branch(
        &mut self,
        test: Bit,
        work: impl FnMut(&mut Self, bool) -> Result<Form>,
    ) -> Result<Form> {
        self.each(vec![(test, true), (!test, false)], work)
    }

    pub fn when(&mut self, test: Bit, mut work: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let side = |this: &mut Self, holds| {
            if holds { work(this).map(|()| Form::NONE) } else { Ok(Form::NONE) }
        };
        self.branch(test, side).map(drop)
    }

    pub fn leave_if(&mut self, test: Bit, exit: Exit, value: &Form) -> Result<()> {
        self.when(test, |this| {
            this.paths.escape(exit, value.clone());
            Ok(())
        })
    }

    /// Runs a construct that can be left early, and gives what it ends with.
    pub fn catching(&mut self, work: impl FnOnce(&mut Self, Exit) -> Result<Form>) -> Result<Form> {
        let depth = self.paths.open.len();
        let outer = self.paths.current();
        let earlier = self.paths.escapes.len();
        self.paths.exits += 1;
        let exit = Exit(self.paths.exits);
        let last = self.attempt(|this| work(this, exit))?.filter(|_| !self.paths.is_dead());
        let last = last.map(|value| Escape { exit, from: self.paths.current(), value });
        self.paths.open.truncate(depth);
        let own = self.paths.escapes.extract_if(earlier.., |escape| escape.exit == exit);
        let own = Vec::from_iter(own.chain(last));
        let ends = own.into_iter().map(|end| (self.reached(end.from, outer), end.value));
        let ends = Vec::from_iter(ends);
        if self.paths.escapes.len() > earlier {
            self.paths.narrow(self.circuit.any(ends.iter().map(|(bit, _)| *bit)));
            if self.paths.is_dead() {
                return Ok(Form::NONE);
            }
        }
        self.choose(ends)
    }
}
