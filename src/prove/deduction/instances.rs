//! Picks the values at which to use a universal fact, by matching its terms with the others.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::line::is_universal;
use super::simplify::solved_for;
use super::{Line, Prover, pay};
use crate::logic::term::{Atom, Formula, Grain, Kind, Monomial, Term, Variable};

/// For each fact and round.
const MOST_INSTANCES: usize = 12;
const MOST_CANDIDATES: usize = 300;

type Partial = Vec<Option<Term>>;

struct Matcher {
    variables: Vec<Variable>,
    body: Formula,
    /// The atoms of the other facts.
    ground: Vec<Atom>,
}

/// Whether it is more than arithmetic, and so worth matching.
fn is_trigger(atom: &Atom) -> bool {
    atom.as_call().is_some()
        || atom.stands_alone()
            && atom.height() > 0
            && atom.sort().grain != Grain::Truth
            && *atom.kind() != Kind::If
}

impl Matcher {
    fn apply(&self, term: &Term, partial: &Partial) -> Term {
        let values = partial
            .iter()
            .zip(&self.variables)
            .map(|(value, own)| value.clone().unwrap_or_else(|| own.into()));
        term.at(&self.variables, &Vec::from_iter(values))
    }

    /// Makes `gap` zero, if one variable is open in it.
    fn solve(&self, gap: &Term, partial: &mut Partial) -> Option<()> {
        let open =
            Vec::from_iter((0..partial.len()).filter(|&at| gap.mentions(&self.variables[at])));
        let [at] = open[..] else { return (!open.is_empty() || gap.is_zero()).then_some(()) };
        let variable = &self.variables[at];
        let value = solved_for(gap, &variable.atom()).filter(|value| !value.mentions(variable));
        partial[at] = value.filter(|value| value.is_integer() || !variable.sort.is_integer());
        Some(())
    }

    fn extended(&self, partial: &Partial, pattern: &Atom, ground: &Atom) -> Option<Partial> {
        (pattern.kind() == ground.kind() && pattern.parts().len() == ground.parts().len())
            .then_some(())?;
        let mut longer = partial.clone();
        let count = pattern.parts().len() - usize::from(pattern.binder().is_some());
        // A second pass, as a later part may settle a variable that an earlier one needs.
        for at in (0..count).chain(0..count) {
            self.solve(
                &(self.apply(&pattern.parts()[at], &longer) - &ground.parts()[at]),
                &mut longer,
            )?;
        }
        (longer != *partial).then_some(longer)
    }

    fn candidates(&self) -> Option<IndexSet<Vec<Term>>> {
        let inner = Term::all_atoms([&self.body]);
        let is_open = |atom: &&Atom| {
            atom.stands_alone() && self.variables.iter().any(|own| atom.variables().contains(own))
        };
        let mut partials = IndexSet::from([vec![None; self.variables.len()]]);
        for pattern in inner.iter().rev().filter(is_open).filter(|atom| is_trigger(atom)) {
            for partial in partials.clone().iter().take(MOST_CANDIDATES) {
                pay(100 * self.ground.len())?;
                partials.extend(
                    self.ground.iter().filter_map(|ground| self.extended(partial, pattern, ground)),
                );
            }
        }
        for equation in inner.iter().filter(is_open).filter(|atom| *atom.kind() == Kind::Zero) {
            for mut partial in partials.clone().into_iter().take(MOST_CANDIDATES) {
                let gap = self.apply(&equation.parts()[0], &partial);
                for (at, variable) in self.variables.iter().enumerate().filter(|(_, own)| {
                    gap.variables().iter().filter(|v| self.variables.contains(v)).eq([*own])
                }) {
                    let value = solved_for(&gap, &variable.atom())
                        .filter(|value| !value.mentions(variable));
                    partial[at] =
                        value.map(
                            |value| if variable.sort.is_integer() { value.floor() } else { value },
                        );
                }
                partials.insert(partial);
            }
        }
        let mut complete = IndexSet::new();
        let mut partials = Vec::from_iter(partials);
        partials.sort_by_key(|partial| partial.iter().filter(|value| value.is_none()).count());
        for partial in partials {
            let mut rows = vec![Vec::new()];
            for (value, variable) in partial.into_iter().zip(&self.variables) {
                let choices = value.map_or_else(|| self.pool(variable), |value| vec![value]);
                rows = rows
                    .iter()
                    .flat_map(|row| {
                        choices
                            .iter()
                            .map(move |next| [&row[..], std::slice::from_ref(next)].concat())
                    })
                    .take(MOST_CANDIDATES)
                    .collect();
            }
            complete.extend(rows.into_iter().take(MOST_CANDIDATES.saturating_sub(complete.len())));
        }
        Some(complete)
    }

    /// For a variable that nothing has matched.
    fn pool(&self, variable: &Variable) -> Vec<Term> {
        let is_simple = |atom: &&Atom| atom.as_variable().is_some() || is_trigger(atom);
        let mut atoms = Vec::from_iter(
            self.ground
                .iter()
                .filter(is_simple)
                .filter(|atom| atom.sort().is_integer() || !variable.sort.is_integer()),
        );
        atoms.sort_by_key(|atom| {
            (atom.as_variable().is_none_or(|own| own.name != variable.name), atom.height())
        });
        let mut pool = Vec::from_iter(atoms.into_iter().take(6).map(Atom::term));
        if self.variables.len() == 1 {
            pool.extend(Vec::from_iter(
                pool.iter().take(3).flat_map(|term| [term.plus(1), term.plus(2), term.plus(-1)]),
            ));
            pool.extend([Term::of(0), Term::of(1)]);
        }
        pool
    }
}

fn compared_monomials(atoms: &[Atom]) -> impl Iterator<Item = &Monomial> {
    let comparisons =
        atoms.iter().filter(|atom| matches!(atom.kind(), Kind::Zero | Kind::NonNegative));
    comparisons
        .flat_map(|atom| atom.parts()[0].parts())
        .map(|(monomial, _)| monomial)
        .filter(|monomial| !monomial.is_empty())
}

impl Prover {
    /// Says whether it added anything.
    pub(super) fn instantiate(&mut self, line: &mut Line) -> Option<bool> {
        let universal =
            Vec::from_iter(line.facts().iter().filter(|fact| is_universal(fact)).cloned());
        if line.rounds == 0 || universal.is_empty() {
            return Some(false);
        }
        line.rounds -= 1;
        let mut ground = Term::all_atoms(line.facts().iter().filter(|fact| !is_universal(fact)));
        ground.extend(
            line.sequent
                .variables()
                .iter()
                .map(Variable::atom)
                .filter(|atom| !ground.contains(atom))
                .collect::<Vec<_>>(),
        );
        ground.retain(Atom::stands_alone);
        let known: FxHashSet<_> = compared_monomials(&ground).cloned().collect();
        let mut has_added = false;
        for fact in universal {
            let (variables, body) = fact.opened(line.sequent.newest());
            let has_triggers = Term::all_atoms([&body]).iter().any(is_trigger);
            let matcher = Matcher { variables, body, ground: ground.clone() };
            let mut ranked = Vec::new();
            for values in matcher.candidates()? {
                pay(1)?;
                let fit = Term::all(
                    values
                        .iter()
                        .zip(&matcher.variables)
                        .map(|(value, own)| value.belongs_to(own.sort)),
                );
                let instance = fit.implies(&matcher.body.at(&matcher.variables, &values));
                let atoms = Term::all_atoms([&instance]);
                let (old, new): (Vec<_>, Vec<_>) = atoms
                    .iter()
                    .filter(|atom| is_trigger(atom))
                    .partition(|atom| ground.contains(atom));
                let (shared, strange): (Vec<_>, Vec<_>) =
                    compared_monomials(&atoms).partition(|monomial| known.contains(*monomial));
                let is_relevant = !has_triggers
                    || !old.is_empty()
                    || new.is_empty()
                    || !fact.variables().is_empty();
                if is_relevant
                    && !line.sequent.shows(&instance)
                    && !line.has_tried("instance", &instance)
                {
                    let score = 8 * old.len() as i64 - 4 * new.len() as i64 + shared.len() as i64
                        - 2 * strange.len() as i64;
                    ranked.push((
                        if instance.is_false() { i64::MIN } else { -score },
                        instance,
                        values,
                    ));
                }
            }
            ranked.sort_by_key(|(score, ..)| *score);
            // A new fact may simplify the universal one, which keeps its place among those.
            let turn =
                line.facts().iter().filter(|own| is_universal(own)).position(|own| *own == fact);
            for (_, instance, values) in ranked.into_iter().take(MOST_INSTANCES) {
                let current = turn.and_then(|turn| {
                    line.facts().iter().filter(|own| is_universal(own)).nth(turn).cloned()
                });
                if line.is_new("instance", &instance)
                    && let Some(current) = current
                {
                    has_added |= self.instance(line, &current, values).is_some();
                }
            }
        }
        Some(has_added)
    }
}
