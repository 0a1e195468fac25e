//! What can change while the code runs: its variables, and the contents of its lists and the like.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::form::Form;
use super::paths::BranchId;
use super::{Lowering, beyond};
use crate::base::fault::Result;
use crate::base::meter;

pub struct Slot {
    serial: usize,
    /// Oldest first, each with the branch that made it.
    writes: RefCell<Vec<(BranchId, Form)>>,
    version: Cell<u64>,
    /// Something that the lowering cannot follow has a share in it.
    is_sealed: Cell<bool>,
}

impl Slot {
    pub fn seal(&self) {
        self.is_sealed.set(true);
    }

    pub fn version(&self) -> u64 {
        self.version.get()
    }
}

/// What was read by code that ran before its time, and must not change until that time.
#[derive(Default)]
pub struct Watch {
    /// Slots from this serial on were made by that code itself.
    first_own: usize,
    read: Vec<(Rc<Slot>, u64)>,
}

impl Lowering {
    pub fn slot(&mut self, form: Form) -> Rc<Slot> {
        self.slots += 1;
        Rc::new(Slot {
            serial: self.slots,
            writes: RefCell::new(vec![(self.paths.current(), form)]),
            version: Cell::new(0),
            is_sealed: Cell::new(false),
        })
    }

    /// Merges the writes of branches that have closed, only now that they are wanted.
    pub fn read(&mut self, slot: &Rc<Slot>) -> Result<Form> {
        self.note_read(slot);
        let mut writes = slot.writes.borrow_mut();
        let is_open = |(branch, _): &(BranchId, Form)| self.paths.open_around(*branch) == *branch;
        let sure = writes.iter().rposition(is_open).unwrap_or(0);
        let mut form = writes[sure].1.clone();
        let mut merged = Vec::<(BranchId, Form)>::new();
        for (branch, written) in &writes[sure + 1..] {
            let outer = self.paths.open_around(*branch);
            let test = self.reached(*branch, outer);
            form = self.choose(vec![(test, written.clone()), (!test, form)])?;
            merged.pop_if(|(last, _)| *last == outer);
            merged.push((outer, form.clone()));
        }
        writes.splice(sure + 1.., merged);
        Ok(form)
    }

    pub fn write(&mut self, slot: &Slot, form: Form) -> Result<()> {
        if slot.is_sealed.get() || self.watches.iter().any(|watch| slot.serial < watch.first_own) {
            return Err(beyond("follow a change that other code may see"));
        }
        let current = self.paths.current();
        let mut writes = slot.writes.borrow_mut();
        while writes.pop_if(|(branch, _)| *branch >= current).is_some() {}
        writes.push((current, form));
        slot.version.update(|version| version + 1);
        Ok(())
    }

    fn note_read(&mut self, slot: &Rc<Slot>) {
        for watch in self.watches.iter_mut().filter(|watch| slot.serial < watch.first_own) {
            if !watch.read.iter().any(|(known, _)| Rc::ptr_eq(known, slot)) {
                watch.read.push((slot.clone(), slot.version()));
            }
        }
    }

    /// Does now what Python would do later. It may change nothing that is older.
    pub fn early<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Watch)> {
        self.watches.push(Watch { first_own: self.slots + 1, read: Vec::new() });
        let result = work(self);
        let watch = self.watches.pop().unwrap_or_default();
        Ok((result?, watch))
    }

    /// What early code has made and given out must change neither in it nor in the loop.
    pub fn seal_new(&mut self, form: &Form) -> Result<()> {
        meter::check_stack().and_then(|()| meter::spend(2))?;
        let first_own = self.watches.last().map_or(0, |watch| watch.first_own);
        match form {
            Form::Choice(alternatives) => {
                alternatives.iter().try_for_each(|(_, form)| self.seal_new(form))
            }
            Form::Items(_, entries) => entries
                .iter()
                .flat_map(|entry| [&entry.item, &entry.value])
                .try_for_each(|part| self.seal_new(part)),
            Form::Shared(slot) if slot.serial >= first_own && !slot.is_sealed.replace(true) => {
                self.read(slot).and_then(|contents| self.seal_new(&contents))
            }
            Form::Stream(_) | Form::Closure(_) => Err(beyond("pair off functions or iterators")),
            _ => Ok(()),
        }
    }

    pub fn confirm_unchanged(&mut self, watch: &Watch) -> Result<()> {
        for (slot, version) in &watch.read {
            self.note_read(slot);
            if slot.version() != *version {
                return Err(beyond("follow a change to what an iterator is going through"));
            }
        }
        Ok(())
    }
}
