//! Going through items. A generator runs inside the loop that draws on it, as it does in Python.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::circuit::Bit;
use super::collections::is_dense;
use super::concrete::listed;
use super::expressions::Scope;
use super::form::{Entry, Form, Kind};
use super::slots::{Slot, Watch};
use super::{Lowering, beyond};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::syntax::{Clause, Comprehension, Expr, Function};
use crate::lang::value::{Selection, Value, journal};

/// Takes each item, on the paths where it is given.
pub type Visit<'a> = &'a dyn Fn(&mut Lowering, Form) -> Result<()>;

/// It can be drawn on by one loop only.
pub struct Stream {
    /// Among those of the slots.
    serial: usize,
    source: Cell<Option<Source>>,
}

pub enum Source {
    Listed(Rc<[Entry]>, Watch),
    Selection(Selection),
    /// With the value of its first source.
    Generator(Arc<Comprehension>, Scope, Form),
    /// With the values of its parameters.
    Call(Arc<Function>, Scope, Vec<Form>),
}

impl Lowering {
    pub fn stream(&mut self, source: Source) -> Form {
        self.slots += 1;
        Form::Stream(Rc::new(Stream { serial: self.slots, source: Cell::new(Some(source)) }))
    }

    /// One that is older than a later clause's choice would be drawn on for each of its tuples.
    fn take(&mut self, stream: &Stream) -> Option<Source> {
        stream.source.take().filter(|_| stream.serial > self.slots_at_choice)
    }

    /// Uses a stream up, if it is a long selection.
    pub fn take_selection(&mut self, stream: &Stream) -> Option<Selection> {
        match self.take(stream) {
            Some(Source::Selection(selection)) => return Some(selection),
            other => stream.source.set(other),
        }
        None
    }

    pub fn drive(&mut self, items: &Form, visit: Visit) -> Result<()> {
        meter::check_stack()?;
        match items {
            Form::Stream(stream) => match self.take(stream) {
                Some(Source::Listed(entries, watch)) => self.visit_all(&entries, &watch, visit),
                Some(Source::Selection(selection)) => {
                    let items = journal::leaving_no_trace(|| listed(&selection.into_stream()))?;
                    let entries = items.into_iter().map(|item| Form::Known(item).into());
                    self.visit_all(&Vec::from_iter(entries), &Watch::default(), visit)
                }
                Some(Source::Generator(syntax, scope, first)) => {
                    let own = &syntax.scope.get().expect("the tree is resolved").own;
                    let scope = self.declared(&scope, own)?;
                    self.clauses(&syntax.clauses, &first, &scope, &|this| {
                        let item = this.expression(&syntax.element, &scope)?;
                        visit(this, item)
                    })
                }
                Some(Source::Call(syntax, scope, values)) => {
                    self.body(&syntax, &scope, &values, Some(visit)).map(drop)
                }
                None => Err(beyond("go through an iterator twice")),
            },
            Form::Shared(slot) if let Some(entries) = self.dense_list(slot)? => {
                self.visit_list(slot, entries, visit)
            }
            _ => {
                let (entries, watch) = self.early(|this| this.in_order(items))?;
                self.visit_all(&entries, &watch, visit)
            }
        }
    }

    /// A set or a dict may not change once a generator has been made of it.
    pub fn begun(&mut self, items: Form) -> Result<Form> {
        let is_table =
            |(_, form): &(Bit, Form)| form.kind().is_some_and(|kind| !kind.is_sequence());
        if items.is_atomic() || !self.contents(&items)?.alternatives().iter().any(is_table) {
            return Ok(items);
        }
        let (entries, watch) = self.early(|this| this.in_order(&items))?;
        Ok(self.stream(Source::Listed(entries, watch)))
    }

    fn visit_all(&mut self, entries: &[Entry], watch: &Watch, visit: Visit) -> Result<()> {
        for entry in entries {
            meter::spend(4).and_then(|()| self.confirm_unchanged(watch))?;
            self.when(entry.is_there, |this| visit(this, entry.item.clone()))?;
            if self.paths.is_dead() {
                return Ok(());
            }
        }
        self.confirm_unchanged(watch)
    }

    fn dense_list(&mut self, slot: &Rc<Slot>) -> Result<Option<Rc<[Entry]>>> {
        let contents = self.read(slot)?;
        let is_list = contents.kind().is_some_and(|kind| kind.is_sequence());
        let entries = is_list.then(|| self.entries(&contents)).transpose()?;
        Ok(entries.filter(|entries| is_dense(entries)))
    }

    /// A loop over a list sees what is done to the list meanwhile.
    fn visit_list(
        &mut self,
        slot: &Rc<Slot>,
        mut entries: Rc<[Entry]>,
        visit: Visit,
    ) -> Result<()> {
        let mut at = 0;
        while let Some(entry) = entries.get(at) {
            let version = slot.version();
            meter::spend(4).and_then(|()| visit(self, entry.item.clone()))?;
            if self.paths.is_dead() {
                break;
            } else if slot.version() != version {
                let resized = || beyond("follow a loop that may change the length of its list");
                entries = self.dense_list(slot)?.ok_or_else(resized)?;
            }
            at += 1;
        }
        Ok(())
    }

    /// The entries of anything but a single stream, in the order of a loop.
    fn in_order(&mut self, items: &Form) -> Result<Rc<[Entry]>> {
        match self.contents(items)? {
            Form::Choice(alternatives) => {
                let mut lists = Vec::new();
                self.each(
                    alternatives.iter().map(|each| (each.0, each)).collect(),
                    |this, (bit, items)| {
                        lists.push((*bit, this.collect_early(items)?.into()));
                        Ok(Form::NONE)
                    },
                )?;
                self.entries_merged(&lists)
            }
            Form::Items(kind, entries) if kind.is_set() => {
                let cases = self.spread(&entries)?;
                let members = || Value::set(cases.iter().map(|(_, member)| member.clone()));
                let order = journal::leaving_no_trace(|| members()?.to_vec())?;
                // Members that have no order among them stay as they came, which is not known here.
                let backwards = || Value::set(order.iter().rev().cloned())?.to_vec();
                let again = journal::leaving_no_trace(backwards)?;
                if order.iter().zip(&again).any(|(a, b)| a.address() != b.address()) {
                    return Err(beyond("go through a set of objects that have no order"));
                }
                let place = |member: Value| {
                    let mut ways = Vec::new();
                    for (bit, case) in &cases {
                        if journal::leaving_no_trace(|| case.same_key(&member))? {
                            ways.push((*bit, Form::Known(case.clone())));
                        }
                    }
                    let is_there = self.circuit.any(ways.iter().map(|(bit, _)| *bit));
                    meter::spend(cases.len())?;
                    Ok(Entry { is_there, ..self.choose(ways)?.into() })
                };
                order.into_iter().map(place).collect()
            }
            contents => self.entries(&contents),
        }
    }

    /// Each value that an entry may have, with where it is there and has it.
    pub fn spread(&mut self, entries: &[Entry]) -> Result<Vec<(Bit, Value)>> {
        let mut all = Vec::new();
        for entry in entries {
            for (bit, value) in self.cases(&entry.item)? {
                all.push((self.circuit.all([entry.is_there, bit]), value));
            }
        }
        all.retain(|(bit, _)| *bit != Bit::FALSE);
        Ok(all)
    }

    pub fn collect(&mut self, items: &Form) -> Result<Vec<Entry>> {
        self.gather(|this, keep| this.drive(items, &|this, item| keep(this, item.into())))
    }

    /// Inside [`Lowering::early`], for items that Python would draw one at a time.
    pub fn collect_early(&mut self, items: &Form) -> Result<Vec<Entry>> {
        self.gather(|this, keep| {
            this.drive(items, &|this, item| {
                this.seal_new(&item).and_then(|()| keep(this, item.into()))
            })
        })
    }

    /// The entries that `work` keeps, each there where its path is reached.
    pub fn gather(
        &mut self,
        work: impl FnOnce(&mut Self, &dyn Fn(&mut Self, Entry) -> Result<()>) -> Result<()>,
    ) -> Result<Vec<Entry>> {
        let outer = self.paths.current();
        let entries = RefCell::new(Vec::new());
        let keep = |this: &mut Self, entry: Entry| {
            let is_there = this.reached(this.paths.current(), outer);
            entries.borrow_mut().push(Entry { is_there, ..entry });
            Ok(())
        };
        self.catching(|this, _| work(this, &keep).map(|()| Form::NONE))?;
        Ok(entries.take())
    }

    /// Runs the clauses of a comprehension, given the value of the first source.
    pub fn clauses(
        &mut self,
        clauses: &[Clause],
        first: &Form,
        scope: &Scope,
        innermost: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.drive(first, &|this, item| {
            this.case(&clauses[0], &item, scope, &|this| match clauses.get(1) {
                Some(next) => {
                    let source = this.expression(&next.source, scope)?;
                    this.clauses(&clauses[1..], &source, scope, innermost)
                }
                None => innermost(this),
            })
        })
    }

    /// Binds a clause's names, and goes on where its filters pass.
    pub fn case(
        &mut self,
        clause: &Clause,
        item: &Form,
        scope: &Scope,
        rest: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.assign(&clause.target, item, scope)?;
        self.filtered(&clause.filters, scope, rest)
    }

    fn filtered(
        &mut self,
        filters: &[Expr],
        scope: &Scope,
        rest: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some((first, later)) = filters.split_first() else { return rest(self) };
        let passes = self.condition(first, scope)?;
        self.when(passes, |this| this.filtered(later, scope, rest))
    }

    /// Whether a case ends an `all` or an `any`.
    pub fn decides(&mut self, is_any: bool, case: &Form) -> Result<Bit> {
        for (bit, form) in case.alternatives() {
            if matches!(form, Form::Known(Value::Tuple(_)) | Form::Items(Kind::Tuple, _)) {
                self.hazard(bit, beyond("take a tuple for a truth value"))?;
            }
        }
        let holds = self.truth(case)?;
        Ok(if is_any { holds } else { !holds })
    }

    pub fn quantify(&mut self, is_any: bool, items: &Form) -> Result<Form> {
        self.catching(|this, exit| {
            this.drive(items, &|this, case| {
                let decides = this.decides(is_any, &case)?;
                this.leave_if(decides, exit, &Form::Known(is_any.into()))
            })?;
            Ok(Form::Known((!is_any).into()))
        })
    }
}
