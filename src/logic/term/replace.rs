//! Replacing atoms, and making the terms around them again.

use rustc_hash::FxHashMap;

use super::ring::pay;
use super::{Atom, Kind, Term, Variable};

/// Takes an atom and the number of binders around it. `None` goes on into its parts.
type Rule<'a> = &'a dyn Fn(&Atom, u32) -> Option<Term>;

struct Rewriter<'a> {
    rule: Rule<'a>,
    done: FxHashMap<(Atom, u32), Option<Term>>,
}

// Each gives `None` if nothing changes.
impl Rewriter<'_> {
    fn term(&mut self, term: &Term, depth: u32) -> Option<Term> {
        term.with_factors(|atom| self.atom(atom, depth))
    }

    fn atom(&mut self, atom: &Atom, depth: u32) -> Option<Term> {
        if let Some(known) = self.done.get(&(atom.clone(), depth)) {
            return known.clone();
        }
        let new = (self.rule)(atom, depth).or_else(|| self.inside(atom, depth));
        let new = new.filter(|new| new.as_atom() != Some(atom));
        self.done.insert((atom.clone(), depth), new.clone());
        new
    }

    fn inside(&mut self, atom: &Atom, depth: u32) -> Option<Term> {
        let mut parts = atom.open_parts().to_vec();
        let (last, mut has_changed) = (parts.len().checked_sub(1)?, false);
        for at in 0..=last {
            let is_body = at == last && atom.binder().is_some();
            let new = self.term(&parts[at], depth + u32::from(is_body));
            has_changed |= new.map(|new| parts[at] = new).is_some();
            // What a settled test leaves out is not made at all.
            match (atom.kind(), at, parts[at].as_bool()) {
                (Kind::And, _, Some(false)) => return Some(false.into()),
                (Kind::If, 0, Some(holds)) => {
                    let side = &parts[if holds { 1 } else { 2 }];
                    return Some(self.term(side, depth).unwrap_or_else(|| side.clone()));
                }
                _ => {}
            }
        }
        has_changed.then(|| atom.with_parts(&parts))
    }
}

impl Atom {
    fn with_parts(&self, parts: &[Term]) -> Term {
        match (self.binder(), parts) {
            (Some(binder), [count @ .., body]) => {
                Term::binder(binder, self.hint().cloned(), count.first().cloned(), body.clone())
            }
            _ => Term::apply(self.kind(), parts).expect("the parts fit as the old ones did"),
        }
    }
}

impl Term {
    /// `None` if the parts do not fit the kind, or if it is a binder's, a bound variable's or a
    /// definition's.
    pub fn apply(kind: &Kind, parts: &[Self]) -> Option<Self> {
        Some(match (kind, parts) {
            (Kind::Variable(variable), []) => variable.into(),
            (Kind::Unknown(..), _) => Self::atom(kind.clone(), parts.to_vec()),
            (Kind::Call, [function, arguments @ ..]) => {
                function.as_definition()?.try_call(arguments)?
            }
            (Kind::NonNegative, [a]) => a.non_negative(),
            (Kind::Zero, [a]) => a.vanishes(),
            (Kind::And, _) => Self::all(parts.iter().cloned()),
            (Kind::If, [test, a, b]) => Self::choose(test, a, b),
            (Kind::Times, [a, b]) => a * b,
            (Kind::Floor, [a]) => a.floor(),
            (Kind::Remainder, [a, b]) => a.remainder(b),
            (Kind::Gcd, [a, b]) => a.gcd(b),
            (Kind::Inverse, [a]) => a.inverse(),
            (Kind::Sqrt, [a]) => a.sqrt(),
            (Kind::Power, [a, b]) => a.power(b),
            (Kind::Factorial, [a]) => a.factorial(),
            (Kind::OverFactorial, [a]) => a.over_factorial(),
            (Kind::Comb, [a, b]) => a.comb(b),
            (Kind::Bits(op), [a, b]) => a.bitwise(*op, b),
            (Kind::IsPower(k @ 2..), [a]) => a.is_power(*k),
            (Kind::FloorPower(k @ 2..), [a]) => a.floor_power(*k),
            (Kind::Accepts(machine), [a]) if machine.is_well_formed() => a.is_accepted_by(machine),
            _ => return None,
        })
    }

    /// Replaces factors of its monomials, and nothing inside them. `None` if none is replaced.
    pub fn with_factors(&self, mut new: impl FnMut(&Atom) -> Option<Self>) -> Option<Self> {
        pay(8 * self.parts().len());
        let (mut kept, mut made) = (Vec::new(), Vec::new());
        for part @ (monomial, coefficient) in self.parts() {
            let factors: Vec<_> = monomial.iter().map(|(atom, _)| new(atom)).collect();
            if factors.iter().all(Option::is_none) {
                kept.push(part);
                continue;
            }
            let factors = factors.into_iter().zip(monomial);
            let powers = factors.map(|(new, (old, exponent))| {
                new.unwrap_or_else(|| old.term()).pow((*exponent).into())
            });
            made.push(Self::product(powers).scaled(coefficient));
        }
        let parts = kept.into_iter().chain(made.iter().flat_map(Self::parts));
        (!made.is_empty()).then(|| Self::collect(parts.cloned()))
    }

    pub(super) fn rewritten(&self, rule: Rule) -> Self {
        Rewriter { rule, done: FxHashMap::default() }.term(self, 0).unwrap_or_else(|| self.clone())
    }

    /// Replaces atoms that stand alone, all at once and at any depth.
    pub fn replacing(&self, new: &dyn Fn(&Atom) -> Option<Self>) -> Self {
        self.rewritten(&|atom, _| atom.stands_alone().then(|| new(atom)).flatten())
    }

    pub fn with(&self, old: &Atom, new: &Self) -> Self {
        self.replacing(&|atom| match atom.height() <= old.height() {
            true => Some(if atom == old { new.clone() } else { atom.term() }),
            false => None,
        })
    }

    pub fn at(&self, variables: &[Variable], values: &[Self]) -> Self {
        self.rewritten(&|atom, _| match atom.as_variable() {
            Some(own) => {
                values.get(variables.iter().position(|variable| variable == own)?).cloned()
            }
            None => (!variables.iter().any(|variable| atom.variables().contains(variable)))
                .then(|| atom.term()),
        })
    }

    /// Replaces the atoms that `is_call` picks, inner ones first and under binders too. `new`
    /// takes their new parts, and may bring in no variable newer than `newest`.
    pub fn replacing_calls(
        &self,
        newest: u64,
        is_call: &dyn Fn(&Atom) -> bool,
        new: &dyn Fn(&[Self]) -> Self,
    ) -> Self {
        let inner = |term: &Self| term.replacing_calls(newest, is_call, new);
        self.replacing(&|atom| match atom.binder() {
            _ if is_call(atom) => Some(new(&Vec::from_iter(atom.parts().iter().map(inner)))),
            Some(_) if !Self::all_atoms(atom.parts()).iter().any(is_call) => Some(atom.term()),
            Some(binder) => {
                let (variable, body) = atom.opened(newest);
                Some(Self::bind(binder, &variable, atom.count().map(inner), &inner(&body)))
            }
            None => None,
        })
    }
}
