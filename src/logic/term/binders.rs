//! Quantifiers, sums and products, whose variables are numbered so that names do not matter.

use std::rc::Rc;

use super::{Atom, Binder, Formula, Kind, Sort, Term, Variable};

impl Binder {
    pub fn sort(self) -> Sort {
        if let Self::All(sort) = self { sort } else { Sort::NATURAL }
    }
}

impl Term {
    /// The variable must have the binder's sort. `count` is there for a sum or a product.
    pub fn bind(binder: Binder, variable: &Variable, count: Option<Self>, body: &Self) -> Self {
        let closed = body.rewritten(&|atom, depth| match atom.as_variable() {
            _ if !atom.variables().contains(variable) => Some(atom.term()),
            Some(_) => Some(Self::atom(Kind::Bound(depth, binder.sort()), Vec::new())),
            None => None,
        });
        Self::binder(binder, Some(variable.name.clone()), count, closed)
    }

    pub(super) fn binder(
        binder: Binder,
        hint: Option<Rc<str>>,
        count: Option<Self>,
        body: Self,
    ) -> Self {
        let count = count.unwrap_or_default().floor();
        let is_empty = (-&count).is_natural();
        let times = || Self::choose(&count.non_negative(), &count, &Self::default());
        let parts = match (binder, body.reach()) {
            (Binder::All(_), 0) => return body.truth(),
            (Binder::Least, 0) => return Self::default(),
            (Binder::All(_) | Binder::Least, _) => vec![body.truth()],
            _ if is_empty => return (binder == Binder::Product).into(),
            (Binder::Sum, 0) => return times() * body,
            (Binder::Product, 0) => return body.power(&times()),
            _ => vec![count, body],
        };
        Atom::new(Kind::Binder(binder), parts, hint).into()
    }

    pub fn for_all<'a>(
        &self,
        variables: impl IntoIterator<Item = &'a Variable, IntoIter: DoubleEndedIterator>,
    ) -> Formula {
        let bind = |body, variable: &Variable| {
            Self::bind(Binder::All(variable.sort), variable, None, &body)
        };
        variables.into_iter().rev().fold(self.truth(), bind)
    }

    pub fn for_some<'a>(
        &self,
        variables: impl IntoIterator<Item = &'a Variable, IntoIter: DoubleEndedIterator>,
    ) -> Formula {
        !(!self).for_all(variables)
    }

    /// Its sum for `index` from 0 to below `count`.
    pub fn summed(&self, index: &Variable, count: &Self) -> Self {
        Self::bind(Binder::Sum, index, Some(count.clone()), self)
    }

    /// The variables of the universal quantifiers that it starts with, newer than `newest`, and
    /// the formula inside them.
    pub fn opened(&self, newest: u64) -> (Vec<Variable>, Formula) {
        let (mut variables, mut body) = (Vec::new(), self.clone());
        let newest = newest.max(self.newest());
        while let Some(atom) = body.as_atom().filter(|atom| atom.is_universal()) {
            let (variable, inner) = atom.opened(newest + variables.len() as u64);
            variables.push(variable);
            body = inner;
        }
        (variables, body)
    }
}

impl Atom {
    pub fn binder(&self) -> Option<Binder> {
        if let Kind::Binder(binder) = self.kind() { Some(*binder) } else { None }
    }

    pub fn is_universal(&self) -> bool {
        matches!(self.binder(), Some(Binder::All(_)))
    }

    /// The body of a binder that stands alone, at a value.
    pub fn body_at(&self, value: &Term) -> Term {
        let body = self.parts().last().cloned().unwrap_or_default();
        body.rewritten(&|atom, depth| match atom.kind() {
            _ if atom.reach() <= depth => Some(atom.term()),
            Kind::Bound(..) => Some(value.clone()),
            _ => None,
        })
    }

    /// The same at a variable that is newer than `newest` and than its own.
    pub fn opened(&self, newest: u64) -> (Variable, Term) {
        let serial = 1 + self.variables().last().map_or(newest, |own| own.serial.max(newest));
        let name = self.hint().cloned().unwrap_or_else(|| "k".into());
        let variable =
            Variable { serial, name, sort: self.binder().map_or(Sort::REAL, Binder::sort) };
        let body = self.body_at(&(&variable).into());
        (variable, body)
    }

    /// How many terms a sum or a product has.
    pub fn count(&self) -> Option<&Term> {
        self.parts()
            .first()
            .filter(|_| matches!(self.binder(), Some(Binder::Sum | Binder::Product)))
    }
}
