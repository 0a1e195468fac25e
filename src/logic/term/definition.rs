//! Functions that are defined by recursion.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Atom, Binder, Formula, Kind, Sort, Term, Variable};

/// An equation for a function, in which `Unknown(0, result)` is the function itself.
#[derive(Clone)]
pub struct Draft {
    pub name: Rc<str>,
    /// Each is an integer or a real, with any sign.
    pub parameters: Vec<Variable>,
    pub result: Sort,
    pub body: Term,
}

/// A function that equals its body where its guard holds, and 0 elsewhere. There is just one such
/// function if [`Definition::ends`] is true.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Definition(Atom);

impl Draft {
    pub fn is_own_call(atom: &Atom) -> bool {
        matches!(atom.kind(), Kind::Unknown(0, _))
    }

    /// `None` unless the equation is closed, and fits its sorts.
    pub fn define(&self, guard: &Formula, measure: &[Term]) -> Option<Definition> {
        let Self { name, parameters, result, body } = self.clone();
        let parts = [&[guard.truth(), body], measure].concat();
        let fits =
            |argument: &Term, parameter: &Variable| argument.sort().is_within(parameter.sort);
        let is_proper = |atom: &Atom| match atom.kind() {
            Kind::Unknown(0, sort) => {
                *sort == result
                    && atom.parts().len() == parameters.len()
                    && atom.parts().iter().zip(&parameters).all(|(a, p)| fits(a, p))
            }
            Kind::Unknown(..) => false,
            _ => atom.as_variable().is_none_or(|variable| parameters.contains(variable)),
        };
        let is_sound = Term::all_atoms(&parts).iter().all(is_proper)
            && !Term::all_atoms(measure.iter().chain([guard])).iter().any(Self::is_own_call)
            && parts[1].sort().is_within(result)
            && result == result.with(Sort::TRUTH)
            && parameters.is_sorted_by(|a, b| a.serial < b.serial)
            && parameters
                .iter()
                .all(|parameter| [Sort::INTEGER, Sort::REAL].contains(&parameter.sort));
        is_sound.then(|| {
            Definition(Atom::new(Kind::Function { name, parameters, result }, parts, None))
        })
    }
}

impl Definition {
    pub fn draft(&self) -> Draft {
        let Kind::Function { name, parameters, result } = self.0.kind().clone() else {
            unreachable!("only a draft makes one")
        };
        Draft { name, parameters, result, body: self.body().clone() }
    }

    pub fn atom(&self) -> &Atom {
        &self.0
    }

    pub fn parameters(&self) -> &[Variable] {
        if let Kind::Function { parameters, .. } = self.0.kind() { parameters } else { &[] }
    }

    pub fn guard(&self) -> &Formula {
        &self.0.parts()[0]
    }

    pub fn body(&self) -> &Term {
        &self.0.parts()[1]
    }

    pub fn measure(&self) -> &[Term] {
        &self.0.parts()[2..]
    }

    pub(super) fn try_call(&self, arguments: &[Term]) -> Option<Term> {
        (arguments.len() == self.parameters().len()).then(|| self.call(arguments))
    }

    /// There must be an argument for each parameter.
    pub fn call(&self, arguments: &[Term]) -> Term {
        let fitted = |(argument, parameter): (&Term, &Variable)| {
            if parameter.sort.is_integer() { argument.floor() } else { argument.clone() }
        };
        let arguments = arguments.iter().zip(self.parameters()).map(fitted);
        Term::atom(Kind::Call, [self.0.term()].into_iter().chain(arguments).collect())
    }

    /// A term of the draft, with the function itself for its own calls.
    pub fn tied(&self, term: &Term) -> Term {
        term.replacing_calls(0, &Draft::is_own_call, &|arguments| self.call(arguments))
    }

    /// What a call equals.
    pub fn unfolded(&self, arguments: &[Term]) -> Term {
        let whole = Term::choose(self.guard(), self.body(), &Term::default());
        self.tied(&whole.at(self.parameters(), arguments))
    }

    /// Whether these arguments pass the guard, with a smaller measure than the parameters have.
    pub fn is_earlier(&self, arguments: &[Term]) -> Formula {
        let at = |term: &Term| term.at(self.parameters(), arguments);
        at(self.guard())
            & Term::descends(&Vec::from_iter(self.measure().iter().map(at)), self.measure())
    }

    /// That wherever the guard holds, the body needs only earlier calls.
    pub fn ends(&self) -> Formula {
        let newest = self.parameters().last().map_or(0, |last| last.serial);
        let is_fine = |atom: &Atom| Draft::is_own_call(atom).then(|| self.is_earlier(atom.parts()));
        self.guard()
            .implies(&self.body().wherever_needed(newest, &is_fine))
            .for_all(self.parameters())
    }
}

impl Atom {
    pub fn as_call(&self) -> Option<(Definition, &[Term])> {
        let (Kind::Call, [function, arguments @ ..]) = (self.kind(), self.parts()) else {
            return None;
        };
        Some((function.as_definition()?, arguments))
    }

    pub fn as_definition(&self) -> Option<Definition> {
        matches!(self.kind(), Kind::Function { .. }).then(|| Definition(self.clone()))
    }
}

struct Needs<'a> {
    newest: u64,
    demand: &'a dyn Fn(&Atom) -> Option<Formula>,
    done: FxHashMap<Atom, Formula>,
}

impl Needs<'_> {
    fn term(&mut self, term: &Term) -> Formula {
        Term::all(Vec::from_iter(term.atoms().map(|atom| self.atom(atom))))
    }

    fn atom(&mut self, atom: &Atom) -> Formula {
        if let Some(known) = self.done.get(atom) {
            return known.clone();
        }
        let inside = match (atom.kind(), atom.open_parts()) {
            (Kind::If, [test, a, b]) => {
                self.term(test) & Term::choose(test, &self.term(a), &self.term(b))
            }
            (Kind::And, parts) => parts
                .iter()
                .rev()
                .fold(true.into(), |later, part| self.term(part) & part.implies(&later)),
            (Kind::Binder(_), _) => {
                let (variable, body) = atom.opened(self.newest);
                let is_reached =
                    atom.count().map_or(true.into(), |count| Term::from(&variable).below(count));
                let each = is_reached.implies(&self.term(&body));
                atom.count().map_or(true.into(), |count| self.term(count))
                    & Term::bind(Binder::All(variable.sort), &variable, None, &each)
            }
            (_, parts) => Term::all(Vec::from_iter(parts.iter().map(|part| self.term(part)))),
        };
        let all = inside & (self.demand)(atom).unwrap_or_else(|| true.into());
        self.done.insert(atom.clone(), all.clone());
        all
    }
}

impl Term {
    pub fn as_definition(&self) -> Option<Definition> {
        self.as_atom()?.as_definition()
    }

    /// That the demands hold for the atoms on which its value depends: all but those in the side
    /// of a choice that is not taken, after a false part of a conjunction, or past the end of a
    /// sum. They may bring in no variable newer than `newest`.
    pub fn wherever_needed(
        &self,
        newest: u64,
        demand: &dyn Fn(&Atom) -> Option<Formula>,
    ) -> Formula {
        Needs { newest, demand, done: FxHashMap::default() }.term(self)
    }
}
