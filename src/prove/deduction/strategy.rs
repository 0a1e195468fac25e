//! The order in which the methods are tried, and the steps that each may take.

use super::cases::first_alternative;
use super::induction::{Scheme, counters, definitions};
use super::line::is_lemma;
use super::simplify::{contains, solved_for};
use super::{Effort, Line, MILLION, Proof, Prover, Reach, find_example, within};
use crate::kernel::deduction::{Relation, Rule};
use crate::logic::term::{Atom, Binder, Definition, Kind, Sort, Term, Variable};

/// Proofs inside proofs go no deeper.
const DEEPEST_LEVEL: u8 = 3;

impl Prover {
    /// The author's lemmas make every case larger, so an easy claim is tried without them first.
    pub(super) fn with_the_lemmas(&mut self, line: Line) -> Option<Proof> {
        let mut aided = line.clone();
        self.assume_all(&mut aided, &self.lemmas.clone())?;
        if definitions(&line).iter().any(is_for_automata)
            && let Some(proof) = self.by_closed_forms(aided.clone())
        {
            return Some(proof);
        } else if self.lemmas.is_empty() {
            return self.prove(line, 0);
        }
        let with_lemmas = |mut proof: Proof| {
            proof.note("the lemmas that it names");
            proof
        };
        let direct = |this: &mut Self, line: &Line| {
            within(40 * MILLION, || this.refute(line.clone(), Effort::Plain))
        };
        let half = || crate::base::meter::steps_left().max(0) as u64 / 2;
        direct(self, &line)
            .or_else(|| direct(self, &aided).map(with_lemmas))
            .or_else(|| within(half(), || self.prove(aided, 0)).map(with_lemmas))
            .or_else(|| self.prove(line, 0))
    }

    /// `level` counts the inductions and splits that this proof lies inside.
    pub(super) fn prove(&mut self, original: Line, level: u8) -> Option<Proof> {
        let mut line = original.clone();
        self.tidy(&mut line)?;
        if line.is_closed() {
            return line.finished();
        }
        self.divide_exactly(&mut line)?;
        macro_rules! attempt {
            ($millions:expr, $method:expr) => {
                if let Some(proof) = within($millions * MILLION, || $method) {
                    return Some(proof);
                }
                super::pay(1)?;
            };
        }
        attempt!(30, self.refute(line.clone(), Effort::Plain));
        attempt!(250, self.by_residues(line.clone()));
        attempt!(300, self.without_floor(line.clone(), level));
        let counters = counters(&line.atoms());
        let naturals = Vec::from_iter(
            counters.iter().filter(|variable| variable.sort == Sort::NATURAL).take(3),
        );
        let naturals = if level < DEEPEST_LEVEL { &naturals[..] } else { &[] };
        if counters.is_empty() {
            attempt!(300, self.refute(line.clone(), Effort::Full));
            attempt!(150, self.by_descent(line.clone()));
        }
        let schemes = |starts: &'static [u32], depths: std::ops::RangeInclusive<u32>, effort| {
            let pairs = starts
                .iter()
                .flat_map(move |&start| depths.clone().map(move |depth| (start, depth)));
            pairs.flat_map(move |(start, depth)| {
                naturals.iter().map(move |variable| Scheme::new(variable, start, depth, effort))
            })
        };
        for scheme in schemes(&[0], 1..=2, Effort::Plain) {
            attempt!(25, self.by_induction(line.clone(), &scheme, level));
        }
        for variable in naturals {
            attempt!(150, self.by_telescoping(line.clone(), variable, level));
        }
        if level == 0 {
            attempt!(1500, self.by_closed_forms(original.clone()));
        }
        let is_identity = !line.terms_that_are(Relation::NonZero).is_empty()
            || first_alternative(&line).is_some();
        for scheme in schemes(&[0], 3..=9, Effort::Quick).filter(|_| is_identity) {
            attempt!(12, self.by_induction(line.clone(), &scheme, level));
        }
        for variable in naturals {
            let Some((start, period)) = within(20 * MILLION, || self.repetition(&line, variable))
            else {
                continue;
            };
            for times in 1..=3 {
                attempt!(
                    80,
                    self.by_induction(
                        line.clone(),
                        &Scheme::new(variable, start, times * period, Effort::Plain),
                        level
                    )
                );
            }
        }
        for measure in measures(&line).iter().filter(|_| level < DEEPEST_LEVEL) {
            attempt!(40, self.by_strong_induction(line.clone(), measure, Effort::Plain));
        }
        let mut signed = line.clone();
        if level < 2 && self.add_signs(&mut signed)? {
            attempt!(30, self.refute(signed.clone(), Effort::Plain));
            for scheme in schemes(&[0], 1..=2, Effort::Plain) {
                attempt!(25, self.by_induction(signed.clone(), &scheme, level));
            }
            for measure in &measures(&line) {
                attempt!(40, self.by_strong_induction(signed.clone(), measure, Effort::Plain));
            }
        }
        for scheme in schemes(&[1, 3, 10, 40], 1..=3, Effort::Plain).filter(|_| level < 2) {
            attempt!(12, self.by_induction(signed.clone(), &scheme, level));
        }
        if level < 2 {
            attempt!(300, self.by_parts(line.clone(), level));
            attempt!(100, counters.first().and_then(|_| self.refute(signed.clone(), Effort::Full)));
        }
        for scheme in schemes(&[0], 1..=1, Effort::Full).filter(|_| level < 2) {
            attempt!(60, self.by_induction(signed.clone(), &scheme, level));
            attempt!(
                150,
                self.by_induction(line.clone(), &Scheme { nests: true, ..scheme.clone() }, level)
            );
        }
        None
    }

    /// Shows that an integer equals `a // b` by showing that it equals `a / b`.
    fn without_floor(&mut self, line: Line, level: u8) -> Option<Proof> {
        let gap = line.terms_that_are(Relation::NonZero).pop().filter(|_| level < 2)?;
        let floor = gap.atoms().find(|atom| *atom.kind() == Kind::Floor)?;
        let whole = solved_for(&gap, floor)
            .filter(|whole| whole.is_integer() && !contains(whole, floor))?;
        let (exact, denied) = (whole.equals(&floor.parts()[0]), !gap.vanishes());
        find_example(
            &line.sequent.variables(),
            &(Term::all(
                line.facts().iter().filter(|fact| **fact != denied && !is_lemma(fact)).cloned(),
            ) & !&exact),
            Reach::Glimpse,
        )
        .is_none()
        .then_some(())?;
        self.branch(line, Rule::Cases, vec![exact], &mut |this, side, mut line| match side {
            0 => this.refute(line, Effort::Plain).map(|proof| Proof { notes: Vec::new(), ..proof }),
            _ => this
                .keep(&mut line, |fact| *fact != denied)
                .and_then(|()| this.prove(line, level + 1)),
        })
    }

    /// Gives a proof of its own to each sign of an integer, or else to each alternative.
    fn by_parts(&mut self, line: Line, level: u8) -> Option<Proof> {
        let is_signless = |variable: &&Variable| variable.sort == Sort::INTEGER;
        let variables = line.sequent.variables();
        let (test, level) =
            match variables.iter().find(is_signless).filter(|_| variables.len() <= 4) {
                Some(variable) => (Term::from(variable).non_negative(), level),
                None => (first_alternative(&line)?, level + 1),
            };
        self.branch(line, Rule::Cases, vec![test], &mut |this, _, line| this.prove(line, level))
    }
}

/// Whether it is a game or a long table of cases, on which a short induction is wasted.
fn is_for_automata(definition: &Definition) -> bool {
    const MANY_TESTS: usize = 8;
    let atoms = Term::all_atoms([definition.body()]);
    let is_search = |atom: &Atom| matches!(atom.binder(), Some(Binder::All(_) | Binder::Least));
    let tests = atoms.iter().filter(|atom| matches!(atom.kind(), Kind::Zero | Kind::NonNegative));
    atoms.iter().any(is_search) || tests.count() >= MANY_TESTS
}

/// No measure at all, and then those of the calls in the facts.
fn measures(line: &Line) -> Vec<Vec<Term>> {
    let atoms = line.atoms();
    let own = atoms.iter().filter_map(Atom::as_call).map(|(definition, arguments)| {
        let bare = |part: Term| &part - Term::of(part.constant_part());
        Vec::from_iter(
            definition
                .measure()
                .iter()
                .map(|part| bare(part.at(definition.parameters(), arguments))),
        )
    });
    let mut all = Vec::from_iter(own.collect::<indexmap::IndexSet<_>>().into_iter().take(3));
    if !all.is_empty() {
        all.insert(0, Vec::new());
    }
    all
}
