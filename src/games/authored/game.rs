//! Questions about an author's game, and their answers as values.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::packing::Packed;
use super::solve::{Aim, Answer, Finding, Solution};
use super::written::{Definition, Written};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::graph::{Ending, Rules, Search, Standing, Until, View, best_moves, best_play};
use crate::lang::machine::{Engine, Evidence};
use crate::lang::value::Value;

/// With more unusual values than this in its positions, a game that fails starts afresh.
const RARE_KEPT: usize = 1 << 12;

const VALUES: &str = "the wins, losses and draws of a game defined in this essay";
const GRUNDY: &str = "the Grundy values of a game defined in this essay";
const PARTS: &str = "the Grundy values of a game's parts, added by the Sprague–Grundy theorem";
const STRATEGY: &str = "a strategy for a game defined in this essay, against every reply";
const SEARCH: &str = "a breadth-first search by rules defined in this essay";
const SYMMETRY: &str = "a symmetry of that game, given as `canonical`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Impartial,
    TwoPlayer,
    Puzzle,
}

/// What `impartial`, `two_player` and `puzzle` give.
pub struct Game {
    pub kind: Kind,
    pub(super) rules: Rc<Written>,
    solution: RefCell<Solution<Written>>,
    /// What the rules themselves have used, on which every remembered answer rests.
    borrowed: RefCell<Evidence>,
}

impl Game {
    pub(super) fn new(engine: &Engine, kind: Kind, definition: Definition) -> Result<Self> {
        meter::spend(100)?;
        let rules = Rc::new(Written::new(engine, definition)?);
        let solution = RefCell::new(Solution::new(rules.clone(), rules.view(), engine.context()));
        Ok(Self { kind, rules, solution, borrowed: RefCell::default() })
    }

    /// The position as the game's answers spell it: a sum becomes a sorted tuple.
    pub fn position(&self, value: &Value) -> Result<Value> {
        self.rules.packer.unpack(&self.rules.position(value)?)
    }

    /// The next positions, each once. There are none if `outcome` has ended the game.
    pub fn moves(&self, from: &Value) -> Result<Vec<Value>> {
        self.unpack_all(&self.distinct_moves(&self.rules.position(from)?)?)
    }

    /// The value and distance, for the player to move.
    pub fn standing(&self, of: &Value) -> Result<Standing> {
        self.standing_at(&self.rules.position(of)?)
    }

    pub(super) fn grundy(&self, of: &Value) -> Result<u32> {
        if self.rules.is_misere() {
            return Err(Fault::new("Grundy values belong to normal play, and this game is misère")
                .help("ask `.losing(p)` or `.winning_moves(p)`"));
        }
        self.grundy_at(&self.rules.position(of)?)
    }

    pub(super) fn value(&self, of: &Value) -> Result<&'static str> {
        if self.rules.adds() {
            return Ok(if self.losing(of)? { "loss" } else { "win" });
        }
        Ok(match self.assured(&self.rules.position(of)?, &[Aim::Draw, Aim::Win])? {
            Ending::Win => "win",
            Ending::Loss => "loss",
            Ending::Draw => "draw",
        })
    }

    pub(super) fn losing(&self, of: &Value) -> Result<bool> {
        let position = self.rules.position(of)?;
        match self.kind {
            Kind::Impartial if self.rules.adds() => self.is_lost(&position),
            Kind::Impartial => self.consulting_by_class(|solution| {
                let class = solution.class(&position)?;
                Ok(match solution.impartial_value(&class)? {
                    Finding::Listed(answer) => self.read(GRUNDY, &class, answer)?.value == 0,
                    Finding::Hunted(answer) => {
                        self.read(STRATEGY, &class, answer)?.high == Ending::Loss
                    }
                })
            }),
            _ => Ok(self.assured(&position, &[Aim::Draw])? == Ending::Loss),
        }
    }

    /// What the player to move can be sure of. It meets just those aims that the true value meets.
    fn assured(&self, position: &Packed, aims: &[Aim]) -> Result<Ending> {
        self.consulting_by_class(|solution| {
            let class = solution.class(position)?;
            Ok(match solution.value(&class, aims)? {
                Finding::Hunted(answer) => self.read(STRATEGY, &class, answer)?.low,
                Finding::Listed(answer) => match self.read(VALUES, &class, answer)? {
                    Standing::Win(_) => Ending::Win,
                    Standing::Loss(_) => Ending::Loss,
                    Standing::Draw => Ending::Draw,
                },
            })
        })
    }

    pub(super) fn winning_moves(&self, from: &Value) -> Result<Vec<Value>> {
        let from = self.rules.position(from)?;
        // One question solves all that the moves lead to.
        self.is_lost(&from)?;
        let mut winning = Vec::new();
        for next in self.distinct_moves(&from)? {
            if self.is_lost(&next)? {
                winning.push(next);
            }
        }
        self.unpack_all(&winning)
    }

    pub(super) fn best_moves(&self, from: &Value) -> Result<Vec<Value>> {
        let from = self.rules.position(from)?;
        self.unpack_all(&best_moves(&*self.rules, &from, &|position| self.standing_at(position))?)
    }

    pub(super) fn line(&self, from: &Value) -> Result<Vec<Value>> {
        let from = self.rules.position(from)?;
        self.unpack_all(&best_play(&*self.rules, from, &|position| self.standing_at(position))?)
    }

    pub(super) fn reachable(&self, start: &Value) -> Result<Vec<Value>> {
        self.explore(start, |search| self.unpack_all(search.found()))
    }

    /// Reads the finished search from `start`.
    pub(super) fn explore<T>(
        &self,
        start: &Value,
        read: impl FnOnce(&Search<Written>) -> Result<T>,
    ) -> Result<T> {
        let start = self.rules.position(start)?;
        self.consulting_by_class(|solution| {
            self.rests_on(SEARCH);
            read(solution.classes(&start)?)
        })
    }

    /// `goal` is a position, or a function that is true of goals.
    pub fn path(&self, start: &Value, goal: &Value) -> Result<Option<Vec<Value>>> {
        let start = self.rules.position(start)?;
        if goal.is_callable() {
            return self.path_to_any(&start, goal);
        }
        let goal = self.rules.position(goal)?;
        self.solving(SEARCH, |solution| {
            let search = solution.search(&start, Until::Finds(&goal))?;
            search.find(&goal).map(|index| self.unpack_all(search.path_to(index))).transpose()
        })
    }

    fn path_to_any(&self, start: &Packed, is_goal: &Value) -> Result<Option<Vec<Value>>> {
        let mut tried = 0;
        // The goal may ask about this game, so the solution is not held while it runs.
        let mut candidates = Vec::new();
        loop {
            self.solving(SEARCH, |solution| {
                let search = solution.search(start, Until::Exceeds(tried))?;
                candidates.extend(search.found()[tried..].iter().take(64).cloned());
                Ok(())
            })?;
            if candidates.is_empty() {
                return Ok(None);
            }
            for candidate in candidates.drain(..) {
                let answer = is_goal.call(&[self.rules.packer.unpack(&candidate)?]);
                let given = || format!("the goal had been given {}", self.rules.show(&candidate));
                if answer.and_then(|answer| answer.truthy()).map_err(|fault| fault.note(given()))? {
                    return self.solving(SEARCH, |solution| {
                        let search = solution.search(start, Until::Exceeds(tried))?;
                        self.unpack_all(search.path_to(tried)).map(Some)
                    });
                }
                tried += 1;
            }
        }
    }

    fn standing_at(&self, position: &Packed) -> Result<Standing> {
        self.consulting_by_class(|solution| {
            let class = solution.class(position)?;
            self.read(VALUES, &class, solution.standing(&class)?)
        })
    }

    fn grundy_at(&self, position: &Packed) -> Result<u32> {
        if !self.rules.adds() {
            return self.consulting_by_class(|solution| {
                let class = solution.class(position)?;
                Ok(self.read(GRUNDY, &class, solution.grundy(&class)?)?.value)
            });
        }
        let parts = self.rules.parts(position)?;
        self.solving(PARTS, |solution| {
            parts.iter().try_fold(0, |total, part| {
                Ok(total ^ self.read(PARTS, part, solution.grundy(part)?)?.value)
            })
        })
    }

    /// Takes a label from a table, and records how far the kernel vouches for it.
    fn read<L: Copy>(&self, what: &str, of: &Packed, answer: Answer<Written, L>) -> Result<L> {
        let engine = &self.rules.engine;
        engine.rests_on(what, engine.context().certify && answer.is_certified());
        answer.label_of(&self.rules, of)
    }

    fn is_lost(&self, position: &Packed) -> Result<bool> {
        Ok(match self.kind {
            Kind::Impartial => self.grundy_at(position)? == 0,
            _ => matches!(self.standing_at(position)?, Standing::Loss(_)),
        })
    }

    fn distinct_moves(&self, from: &Packed) -> Result<Vec<Packed>> {
        self.rules.mark_used();
        let mut moves = self.rules.playable(from, View::Positions)?;
        let mut seen = FxHashSet::default();
        moves.retain(|next| seen.insert(next.clone()));
        Ok(moves)
    }

    pub(super) fn unpack_all<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a Packed>,
    ) -> Result<Vec<Value>> {
        let unpack = |position| meter::spend(4).and_then(|()| self.rules.packer.unpack(position));
        positions.into_iter().map(unpack).collect()
    }

    fn rests_on(&self, what: &str) {
        self.rules.engine.rests_on(what, self.rules.engine.context().certify);
    }

    fn consulting_by_class<T>(
        &self,
        work: impl FnOnce(&mut Solution<Written>) -> Result<T>,
    ) -> Result<T> {
        let answer = self.consulting(work)?;
        if self.rules.definition.canonical.is_some() {
            self.rests_on(SYMMETRY);
        }
        Ok(answer)
    }

    /// Runs `work` on the solution, and records that the caller rests on `what`.
    fn solving<T>(
        &self,
        what: &str,
        work: impl FnOnce(&mut Solution<Written>) -> Result<T>,
    ) -> Result<T> {
        let answer = self.consulting(work);
        self.rests_on(what);
        answer
    }

    fn consulting<T>(&self, work: impl FnOnce(&mut Solution<Written>) -> Result<T>) -> Result<T> {
        meter::check_stack()?;
        meter::spend(20)?;
        let Ok(mut solution) = self.solution.try_borrow_mut() else {
            return Err(Fault::new("this game's rules ask about the game that they define")
                .help("a game is solved from its rules, so they cannot depend on its solution"));
        };
        let engine = &self.rules.engine;
        self.rules.stopped_at.take();
        self.rules.mark_used();
        let (mut answer, used) = engine.gather(|| work(&mut solution));
        if let Some(position) = self.rules.stopped_at.take() {
            let note = format!("the search had got as far as {}", self.rules.show(&position));
            answer = answer.map_err(|fault| fault.note(note));
        }
        if answer.is_err() && self.rules.packer.rare_count() > RARE_KEPT {
            *solution = Solution::new(self.rules.clone(), self.rules.view(), engine.context());
            self.rules.packer.forget();
        }
        self.borrowed.borrow_mut().absorb(&used);
        engine.recall(&self.borrowed.borrow());
        answer
    }
}
