//! Items whose number depends on a variable, as those of `range(n)` do.

use std::rc::Rc;

use super::form::{Form, Progression};
use super::sequences::Entries;
use super::{Translator, beyond};
use crate::base::fault::Result;
use crate::base::meter;
use crate::logic::term::{Binder, Formula, Sort, Term, Variable};

/// The entries for each value of the index, from 0 to below the count.
pub struct Family {
    pub index: Variable,
    pub count: Term,
    pub entries: Entries,
}

pub type OfItem<'a> = &'a mut dyn FnMut(&mut Translator, &Form) -> Result<Term>;

impl Family {
    pub fn is_inside(&self) -> Formula {
        Term::from(&self.index).below(&self.count)
    }
}

impl Form {
    /// With values for some variables.
    pub fn at(&self, variables: &[Variable], values: &[Term]) -> Result<Self> {
        meter::check_stack()?;
        let term = |term: &Term| term.at(variables, values);
        let entries = |entries: &[(Formula, Self)]| -> Result<Entries> {
            entries
                .iter()
                .map(|(is_there, item)| Ok((term(is_there), item.at(variables, values)?)))
                .collect()
        };
        Ok(match self {
            Self::Truth(formula) => Self::truth(term(formula)),
            Self::Number(number) => term(number).into(),
            Self::Items(kind, items) => Self::Items(*kind, entries(items)?.into()),
            Self::Family(own) => Self::Family(Rc::new(Family {
                index: own.index.clone(),
                count: term(&own.count),
                entries: entries(&own.entries)?,
            })),
            Self::Range(own) => Self::Range(Rc::new(Progression {
                start: term(&own.start),
                stop: own.stop.as_ref().map(term),
                step: own.step.clone(),
            })),
            Self::Either(test, sides) => Self::Either(
                term(test),
                Rc::new([sides[0].at(variables, values)?, sides[1].at(variables, values)?]),
            ),
            Self::Closure(_) => return Err(beyond("collect functions in a loop")),
            Self::Known(_) | Self::Unset | Self::Failed => self.clone(),
        })
    }
}

impl Translator {
    pub fn family_of(&mut self, range: &Progression) -> Result<Entries> {
        let count = range
            .count()
            .ok_or_else(|| beyond("go through an infinite set, except in `all` or `any`"))?;
        let index = self.variable("k", Sort::NATURAL);
        let entries = vec![(true.into(), range.item(&(&index).into()).into())];
        Ok(vec![(true.into(), Form::Family(Rc::new(Family { index, count, entries })))])
    }

    /// With an index of its own, since one list may be gone through inside a loop over itself.
    pub fn renewed(&mut self, family: &Family) -> Result<Family> {
        let index = self.variable(&family.index.name, Sort::NATURAL);
        let (old, new) = (std::slice::from_ref(&family.index), [Term::from(&index)]);
        let entries = family
            .entries
            .iter()
            .map(|(is_there, item)| Ok((is_there.at(old, &new), item.at(old, &new)?)));
        Ok(Family { index, count: family.count.clone(), entries: entries.collect::<Result<_>>()? })
    }

    /// Translates code that runs in each round. `None` if there is plainly none.
    pub fn inside<T>(
        &mut self,
        family: &Family,
        work: impl FnOnce(&mut Self, Entries) -> Result<T>,
    ) -> Result<Option<T>> {
        self.for_each(&family.index, |this| {
            this.given(&family.is_inside(), |this| work(this, family.entries.clone()))
        })
    }

    /// A family with the same rounds, and the entries that `work` makes of each round's.
    pub fn remade(
        &mut self,
        family: &Family,
        work: impl FnOnce(&mut Self, Entries) -> Result<Entries>,
    ) -> Result<Form> {
        let family = self.renewed(family)?;
        let entries = self.inside(&family, work)?.unwrap_or_default();
        entries.iter().try_for_each(|(_, item)| self.keep(item))?;
        Ok(Form::Family(Rc::new(Family { entries, ..family })))
    }

    /// The sum or product of a term for each item, or whether a formula holds for all of them.
    pub fn fold(&mut self, binder: Binder, entries: Entries, of_item: OfItem) -> Result<Term> {
        let (neutral, mut parts) = (Term::from(binder != Binder::Sum), Vec::new());
        for (is_there, item) in entries {
            let part = self.given(&is_there, |this| {
                let Form::Family(family) = &item else { return of_item(this, &item) };
                let family = this.renewed(family)?;
                let body = this
                    .inside(&family, |this, entries| this.fold(binder, entries, of_item))?
                    .unwrap_or(neutral.clone());
                Ok(match binder {
                    Binder::All(_) => family.is_inside().implies(&body).for_all([&family.index]),
                    _ => Term::bind(binder, &family.index, Some(family.count), &body),
                })
            })?;
            parts.extend(part.map(|part| Term::choose(&is_there, &part, &neutral)));
        }
        Ok(match binder {
            Binder::Sum => Term::total(parts),
            Binder::Product => Term::product(parts),
            _ => Term::all(parts),
        })
    }

    pub fn has_item(&mut self, items: &Form, is_wanted: OfItem) -> Result<Formula> {
        let members = self.members(items)?;
        Ok(!self.fold(Binder::All(Sort::NATURAL), members, &mut |this, item| {
            Ok(!is_wanted(this, item)?)
        })?)
    }
}
