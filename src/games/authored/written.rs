//! The author's functions, as the rules that the solver and the kernel ask.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::allowance::Allowance;
use super::crew::Crew;
use super::packing::{Packed, Packer};
use super::solve::Named;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::graph::{Ending, Expansion, Rules, View};
use crate::lang::machine::{Engine, Snapshot};
use crate::lang::value::{Freeze, Handle, Value, Variable};

/// A search that has expanded this many positions is shared out, even if it was not prepared for.
const MOST_ALONE: usize = 2000;
/// The steps that it takes to look a position up in a large table.
const LOOKUP: usize = 12;
const ENDINGS: [(&str, Ending); 3] =
    [("win", Ending::Win), ("loss", Ending::Loss), ("draw", Ending::Draw)];

/// What a call of `impartial`, `two_player`, `puzzle` or `orbit` says.
#[derive(Default)]
pub struct Definition {
    pub moves: Value,
    pub outcome: Option<Value>,
    pub canonical: Option<Value>,
    pub is_misere: bool,
    pub shape: Shape,
}

/// What `moves` gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Positions,
    /// Tuples of parts, and it takes one part.
    Sums,
    /// The one next position.
    Map,
}

/// What a worker makes its own copy of the rules from.
pub struct Blueprint {
    /// Its roots are the three functions, and then what the packer keeps by its place.
    snapshot: Snapshot,
    rare_count: usize,
    is_misere: bool,
    shape: Shape,
}

impl Blueprint {
    /// The copy, and the variables that have to be cleared to free it.
    pub fn build(&self, engine: &Engine) -> (Option<Written>, Vec<Handle<Variable>>) {
        let (roots, variables) = self.snapshot.restore(engine);
        let rules = roots.and_then(|roots| {
            let ([moves, outcome, canonical], rare) = roots.split_first_chunk()?;
            let given = |rule: &Value| (!rule.is_none()).then(|| rule.clone());
            let Self { is_misere, shape, .. } = *self;
            let definition = Definition {
                moves: moves.clone(),
                outcome: given(outcome),
                canonical: given(canonical),
                is_misere,
                shape,
            };
            let rules = Written::new(engine, definition).ok()?;
            rare.iter().try_for_each(|value| rules.packer.place_of(value).ok().map(drop))?;
            rules.packer.is_closed.set(true);
            (rules.packer.rare_count() == self.rare_count).then_some(rules)
        });
        (rules, variables)
    }
}

/// How the question in hand is shared out.
#[derive(Default)]
struct Sharing {
    expanded: usize,
    /// Inside is `None` if the rules cannot leave this thread.
    blueprint: Option<Option<Arc<Blueprint>>>,
    crew: Option<Crew>,
}

pub struct Written {
    pub engine: Rc<Engine>,
    pub definition: Definition,
    pub packer: Packer,
    /// Where a limit was reached. It can only be shown once the search has freed its memory.
    pub stopped_at: Cell<Option<Packed>>,
    freeze: Freeze,
    allowance: Allowance,
    sharing: RefCell<Sharing>,
    /// What `outcome` was last given, for `moves` to take over.
    last: Cell<Option<(Packed, Value)>>,
    /// Whether the rules have left evidence, which neither a worker nor the cache would pass on.
    has_evidence: Cell<bool>,
}

impl Written {
    pub fn new(engine: &Engine, definition: Definition) -> Result<Self> {
        let Definition { moves, outcome, canonical, .. } = &definition;
        Ok(Self {
            engine: engine.handle(),
            freeze: Freeze::of([moves].into_iter().chain(outcome).chain(canonical))?,
            allowance: Allowance::of(engine, moves),
            definition,
            packer: Packer::default(),
            stopped_at: Cell::default(),
            sharing: RefCell::default(),
            last: Cell::default(),
            has_evidence: Cell::default(),
        })
    }

    /// Notes that the rules, or what they gave before, are in use.
    pub fn mark_used(&self) {
        self.freeze.mark_used();
        self.packer.mark_used();
    }

    /// That of its Grundy values.
    pub fn view(&self) -> View {
        match self.definition.canonical {
            _ if self.adds() => View::Parts,
            Some(_) => View::Classes,
            None => View::Positions,
        }
    }

    fn blueprint(&self) -> Option<Arc<Blueprint>> {
        if let Some(known) = &self.sharing.borrow().blueprint {
            return known.clone();
        }
        let Definition { moves, outcome, canonical, is_misere, shape } = &self.definition;
        let draw = || {
            let roots = [
                vec![moves.clone(), outcome.clone().into(), canonical.clone().into()],
                self.packer.rare(),
            ]
            .concat();
            let (snapshot, individuals) = Snapshot::take(&self.engine, &roots)?;
            individuals.iter().try_for_each(|value| self.packer.place_of(value).ok().map(drop))?;
            Some(Arc::new(Blueprint {
                snapshot,
                rare_count: self.packer.rare_count(),
                is_misere: *is_misere,
                shape: *shape,
            }))
        };
        let drawn = draw();
        self.sharing.borrow_mut().blueprint.insert(drawn).clone()
    }

    /// Packs a position that a question names.
    pub fn position(&self, value: &Value) -> Result<Packed> {
        let packed = match (self.definition.shape, value) {
            (Shape::Sums, Value::Tuple(_) | Value::List(_)) => self.pack_parts(value),
            (Shape::Sums, _) => self.packer.pack(value).map(|part| [part].into_iter().collect()),
            _ => return self.packer.pack(value).map_err(|fault| about(fault, value)),
        };
        self.join(packed.map_err(|fault| about(fault, value))?)
    }

    /// Whether values add, so that a position is solved part by part.
    pub fn adds(&self) -> bool {
        self.definition.shape == Shape::Sums && !self.definition.is_misere
    }

    pub fn parts(&self, whole: &Packed) -> Result<Vec<Packed>> {
        self.pack_parts(&self.packer.unpack(whole)?)
    }

    fn pack_parts(&self, parts: &Value) -> Result<Vec<Packed>> {
        let mut packed = Vec::new();
        parts.for_each(|part| {
            meter::spend(LOOKUP)?;
            self.packer.pack(&part).map(|part| packed.push(part))
        })?;
        Ok(packed)
    }

    /// Sorting makes one position of all the orders of the same parts.
    fn join(&self, mut parts: Vec<Packed>) -> Result<Packed> {
        parts.sort_by(Packed::order);
        let parts = parts.iter().map(|part| self.packer.unpack(part));
        self.packer.pack(&Value::tuple_of(parts.collect::<Result<_>>()?))
    }

    fn whole_moves(&self, whole: &Packed) -> Result<Vec<Packed>> {
        let parts = self.parts(whole)?;
        let mut moves = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            if at > 0 && parts[at - 1] == *part {
                continue;
            }
            for mut left in self.part_moves(part)? {
                left.extend(parts[..at].iter().chain(&parts[at + 1..]).cloned());
                moves.push(self.join(left)?);
            }
        }
        Ok(moves)
    }

    fn part_moves(&self, part: &Packed) -> Result<Vec<Vec<Packed>>> {
        let mut moves = Vec::new();
        self.each_move(part, |left| match left {
            Value::Tuple(_) | Value::List(_) => {
                self.pack_parts(left).map(|parts| moves.push(parts))
            }
            _ => Err(left
                .mismatch("with `sums=True`, what a move leaves", "a tuple of parts")
                .help("write `(p,)` for one part, and `()` for none")),
        })?;
        Ok(moves)
    }

    fn each_move(&self, from: &Packed, mut read: impl FnMut(&Value) -> Result<()>) -> Result<()> {
        self.ask("moves", &self.definition.moves, from, |given| {
            if given.is_unboxed() || matches!(given, Value::Str(_) | Value::Number(_)) {
                return Err(given
                    .mismatch("what `moves` gives", "a collection of positions")
                    .help("give a list of the next positions, or `[]` if there are none"));
            }
            given.for_each(|next| {
                meter::spend(LOOKUP)?;
                read(&next).map_err(|fault| about(fault, &next)).map(|()| next.discard())
            })
        })
    }

    /// `outcome` and `moves` are asked about one position in turn, and share its value. Nothing is
    /// kept for longer, or a position's steps would depend on which worker had it.
    fn unpacked(&self, name: &str, position: &Packed) -> Result<Value> {
        let kept = self.last.take().filter(|(packed, _)| packed.is_spelt_as(position));
        let value = kept.map_or_else(|| self.packer.unpack(position), |(_, value)| Ok(value))?;
        self.last.set((name == "outcome").then(|| (position.clone(), value.clone())));
        Ok(value)
    }

    /// As [`Rules::expand`]. Says whether the expansion is all that came of it, with no evidence.
    pub fn expand_plainly(
        &self,
        from: &Packed,
        view: View,
        into: &mut Expansion<Packed>,
    ) -> Result<bool> {
        let (result, evidence) = self.engine.gather(|| self.expand(from, view, into));
        result.map(|()| evidence.is_empty())
    }

    /// Calls one of the rules and reads its answer. Any error names the position.
    fn ask<T>(
        &self,
        name: &str,
        rule: &Value,
        position: &Packed,
        read: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<T> {
        let call = |position| self.engine.remembering(|| read(&rule.call(&[position])?));
        self.unpacked(name, position).and_then(call).map_err(|fault| {
            if fault.is_unknown() {
                self.stopped_at.set(Some(position.clone()));
                return fault;
            }
            fault
                .sealed()
                .note(format!("`{name}` had been given the position {}", self.show(position)))
        })
    }
}

#[cold]
fn about(fault: Fault, position: &Value) -> Fault {
    if fault.is_unknown() { fault } else { fault.note(format!("that is in {}", position.brief())) }
}

impl Rules for Written {
    type Position = Packed;

    fn moves(&self, from: &Packed, visit: &mut dyn FnMut(Packed)) -> Result<()> {
        match self.definition.shape {
            Shape::Positions => {
                self.each_move(from, |next| self.packer.pack(next).map(&mut *visit))
            }
            Shape::Sums => self.whole_moves(from).map(|moves| moves.into_iter().for_each(visit)),
            Shape::Map => {
                meter::spend(LOOKUP)?;
                self.ask("f", &self.definition.moves, from, |next| self.position(next).map(visit))
            }
        }
    }

    fn sums(&self, from: &Packed) -> Result<Vec<Vec<Packed>>> {
        self.part_moves(from)
    }

    fn expand_first(
        &self,
        queue: &[Packed],
        view: View,
        into: &mut Expansion<Packed>,
    ) -> Result<()> {
        let mut sharing = self.sharing.borrow_mut();
        sharing.expanded += 1;
        let is_due = sharing.blueprint.is_some() || sharing.expanded > MOST_ALONE;
        if sharing.crew.is_none() && is_due && Crew::is_worthwhile(queue) {
            drop(sharing);
            let crew =
                self.blueprint().map(|blueprint| Crew::hire(&self.engine.session, blueprint));
            sharing = self.sharing.borrow_mut();
            sharing.crew = crew;
        }
        let may_hand_out = sharing.knows(self.packer.rare_count());
        if let Some(crew) = &mut sharing.crew
            && crew
                .take(queue, view, may_hand_out, into)
                .inspect_err(|_| self.stopped_at.set(Some(queue[0].clone())))?
        {
            return Ok(());
        }
        drop(sharing);
        let is_plain = self.expand_plainly(&queue[0], view, into)?;
        self.has_evidence.update(|had| had || !is_plain);
        Ok(())
    }

    fn rest(&self) {
        self.sharing.borrow_mut().crew = None;
    }

    fn outcome(&self, at: &Packed) -> Result<Option<Ending>> {
        let Some(outcome) = &self.definition.outcome else { return Ok(None) };
        self.ask("outcome", outcome, at, |given| match given {
            Value::None => Ok(None),
            _ => given.to_choice("an outcome other than None", &ENDINGS).map(Some),
        })
    }

    fn is_misere(&self) -> bool {
        self.definition.is_misere
    }

    fn canonical(&self, of: &Packed) -> Result<Option<Packed>> {
        let Some(canonical) = &self.definition.canonical else { return Ok(None) };
        self.ask("canonical", canonical, of, |class| self.position(class).map(Some))
    }

    fn show(&self, position: &Packed) -> String {
        // The budget may be what ran out.
        let unpacked = meter::with_allowance(1 << 24, || self.packer.unpack(position));
        unpacked.map_or_else(|_| "<too large to show>".into(), |position| position.brief())
    }

    fn on_new_position(&self) {
        self.allowance.grant_one();
    }
}

impl Sharing {
    /// Whether workers would know all that the packer keeps by its place.
    fn knows(&self, rare_count: usize) -> bool {
        matches!(&self.blueprint, Some(Some(blueprint)) if blueprint.rare_count == rare_count)
    }
}

impl Named for Written {
    fn prepare(&self) -> Option<blake3::Hash> {
        let blueprint = self.blueprint().filter(|_| self.is_as_prepared())?;
        let Blueprint { snapshot, is_misere, shape, .. } = &*blueprint;
        Some(blake3::hash(format!("{} {is_misere} {shape:?}", snapshot.digest()).as_bytes()))
    }

    fn is_as_prepared(&self) -> bool {
        !self.has_evidence.get() && self.sharing.borrow().knows(self.packer.rare_count())
    }

    fn relax(&self) {
        self.sharing.take();
    }

    fn carry_on(&self) {
        self.stopped_at.take();
    }
}
