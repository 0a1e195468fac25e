//! A proof in the making.

use rustc_hash::FxHashSet;

use super::Prover;
use crate::kernel::deduction::{Relation, Rule, Sequent, Step};
use crate::logic::term::{Atom, Formula, Kind, Term};

#[derive(Clone, Default)]
pub struct Proof {
    pub steps: Vec<Step>,
    /// What to tell the reader.
    pub notes: Vec<String>,
}

/// The facts that some steps have led to.
#[derive(Clone)]
pub struct Line {
    pub sequent: Sequent,
    so_far: Proof,
    /// What has been done to which term, so that it is not done again.
    tried: FxHashSet<(&'static str, Term)>,
    /// How often universal facts may still be instantiated.
    pub rounds: u8,
}

pub type Method<'a> = &'a mut dyn FnMut(&mut Prover, usize, Line) -> Option<Proof>;

impl Proof {
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn then(&mut self, later: Self) {
        self.steps.extend(later.steps);
        later.notes.into_iter().for_each(|note| self.note(note));
    }

    /// With one note for all of its own.
    pub fn summed_up(self, note: String) -> Self {
        Self { notes: vec![note], ..self }
    }
}

impl Line {
    pub fn new(sequent: Sequent) -> Self {
        Self { sequent, so_far: Proof::default(), tried: FxHashSet::default(), rounds: 3 }
    }

    pub fn facts(&self) -> &[Formula] {
        self.sequent.facts()
    }

    pub fn is_closed(&self) -> bool {
        self.sequent.is_absurd()
    }

    /// The proof, if the line has reached a contradiction.
    pub fn finished(self) -> Option<Proof> {
        self.is_closed().then_some(self.so_far)
    }

    /// Ends the line with a step that leaves nothing.
    pub fn ended_by(mut self, rule: Rule) -> Proof {
        self.so_far.steps.push(Step { rule, terms: Vec::new() });
        self.so_far
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.so_far.note(note);
    }

    pub fn is_new(&mut self, deed: &'static str, term: &Term) -> bool {
        self.tried.insert((deed, term.clone()))
    }

    pub fn has_tried(&self, deed: &'static str, term: &Term) -> bool {
        self.tried.contains(&(deed, term.clone()))
    }

    /// Those that stand alone in the facts about its variables, inner ones first.
    pub fn atoms(&self) -> Vec<Atom> {
        let mut atoms = Term::all_atoms(self.facts().iter().filter(|fact| !is_lemma(fact)));
        atoms.retain(Atom::stands_alone);
        atoms
    }

    /// The facts that compare a term with zero.
    pub fn comparisons(&self) -> Vec<(Relation, Term)> {
        self.facts().iter().filter_map(comparison).collect()
    }

    pub fn terms_that_are(&self, wanted: Relation) -> Vec<Term> {
        self.comparisons()
            .into_iter()
            .filter(|(relation, _)| *relation == wanted)
            .map(|(_, term)| term)
            .collect()
    }
}

pub fn is_universal(fact: &Formula) -> bool {
    fact.as_atom().is_some_and(Atom::is_universal)
}

pub fn is_lemma(fact: &Formula) -> bool {
    fact.as_atom().is_some_and(|atom| atom.is_universal() && atom.variables().is_empty())
}

pub fn comparison(fact: &Formula) -> Option<(Relation, Term)> {
    let (atom, affirms) = fact.as_literal()?;
    let (relation, term) = match (atom.kind(), atom.parts(), affirms) {
        (Kind::Zero, [gap], true) => (Relation::Zero, gap.clone()),
        (Kind::Zero, [gap], false) if gap.non_negative().is_true() => {
            (Relation::Positive, gap.clone())
        }
        (Kind::Zero, [gap], false) => (Relation::NonZero, gap.clone()),
        (Kind::NonNegative, [gap], true) => (Relation::NonNegative, gap.clone()),
        (Kind::NonNegative, [gap], false) => (Relation::Positive, -gap),
        _ => return None,
    };
    Some(if relation == Relation::Positive && term.is_integer() {
        (Relation::NonNegative, term.plus(-1))
    } else {
        (relation, term)
    })
}

impl Prover {
    /// A step that leaves one sequent. On a closed line it does nothing.
    pub(super) fn step(&mut self, line: &mut Line, rule: Rule, terms: Vec<Term>) -> Option<()> {
        if !line.is_closed() {
            let step = Step { rule, terms };
            line.sequent = self.checker.apply(&line.sequent, &step).ok()?.pop()?;
            line.so_far.steps.push(step);
        }
        Some(())
    }

    /// A step that leaves several. The last goes to `method` first, as it is the likeliest to fail.
    pub(super) fn branch(
        &mut self,
        mut line: Line,
        rule: Rule,
        terms: Vec<Term>,
        method: Method,
    ) -> Option<Proof> {
        if line.is_closed() {
            return line.finished();
        }
        crate::base::meter::check_stack().ok()?;
        let step = Step { rule, terms };
        let mut proofs = Vec::new();
        for (at, sequent) in
            self.checker.apply(&line.sequent, &step).ok()?.into_iter().enumerate().rev()
        {
            if !sequent.is_absurd() {
                proofs.push(method(
                    self,
                    at,
                    Line { tried: line.tried.clone(), rounds: line.rounds, ..Line::new(sequent) },
                )?);
            }
        }
        line.so_far.steps.push(step);
        proofs.into_iter().rev().for_each(|proof| line.so_far.then(proof));
        Some(line.so_far)
    }

    /// A step that leaves two sequents: `method` refutes the first, and the line goes on with the
    /// second. If it fails, the line is as it was.
    pub(super) fn aside(
        &mut self,
        line: &mut Line,
        rule: Rule,
        terms: Vec<Term>,
        method: impl FnOnce(&mut Self, Line) -> Option<Proof>,
    ) -> Option<()> {
        if line.is_closed() {
            return Some(());
        }
        let step = Step { rule, terms };
        let [first, second] =
            <[Sequent; 2]>::try_from(self.checker.apply(&line.sequent, &step).ok()?).ok()?;
        let proof =
            if first.is_absurd() { Proof::default() } else { method(self, Line::new(first))? };
        line.so_far.steps.push(step);
        line.so_far.steps.extend(proof.steps);
        line.sequent = second;
        Some(())
    }

    pub(super) fn keep(
        &mut self,
        line: &mut Line,
        is_kept: impl Fn(&Formula) -> bool,
    ) -> Option<()> {
        let places =
            Vec::from_iter((0..line.facts().len()).filter(|&at| is_kept(&line.facts()[at])));
        if places.len() < line.facts().len() {
            self.step(line, Rule::Keep(places), Vec::new())
        } else {
            Some(())
        }
    }

    /// Of a universal fact. It does nothing if the fact is gone.
    pub(super) fn instance(
        &mut self,
        line: &mut Line,
        fact: &Formula,
        values: Vec<Term>,
    ) -> Option<()> {
        match line.facts().iter().position(|own| own == fact) {
            Some(at) => self.step(line, Rule::Instance(at), values),
            None => Some(()),
        }
    }
}
