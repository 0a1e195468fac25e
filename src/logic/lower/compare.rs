//! Comparisons between forms.

use super::form::{Form, Kind, Progression};
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::lang::syntax::CompareOp;
use crate::lang::value::Value;
use crate::logic::term::{Formula, Sort, Term};

impl Translator {
    pub fn compare(&mut self, op: CompareOp, left: &Form, right: &Form) -> Result<Formula> {
        let answer = self.each_pair(left, right, |this, left, right| {
            if let (Form::Known(a), Form::Known(b)) = (left, right) {
                return this.attempt(|| a.compare(op, b).map(Value::from));
            }
            Ok(Form::truth(match op {
                CompareOp::Eq => this.same(left, right)?,
                CompareOp::Ne => !this.same(left, right)?,
                CompareOp::Lt | CompareOp::Le => this.precedes(left, right, op == CompareOp::Le)?,
                CompareOp::Gt | CompareOp::Ge => this.precedes(right, left, op == CompareOp::Ge)?,
                CompareOp::In => this.contains(right, left)?,
                CompareOp::NotIn => !this.contains(right, left)?,
                CompareOp::Is | CompareOp::IsNot => match (left, right) {
                    (Form::Known(Value::None), _) | (_, Form::Known(Value::None)) => {
                        (op == CompareOp::IsNot).into()
                    }
                    _ => return Err(beyond("use `is`, except with None")),
                },
            }))
        })?;
        self.truth(&answer)
    }

    pub fn equal(&mut self, left: &Form, right: &Form) -> Result<Formula> {
        self.compare(CompareOp::Eq, left, right)
    }

    fn same(&mut self, left: &Form, right: &Form) -> Result<Formula> {
        if left.is_numeric() && right.is_numeric() {
            return Ok(self.term(left)?.equals(&self.term(right)?));
        }
        if left.sequence_kind().is_some() && left.sequence_kind() == right.sequence_kind() {
            let (left, right) = (self.items(left)?, self.items(right)?);
            if left.len() != right.len() {
                return Ok(Formula::from(false));
            }
            let pairs = left.iter().zip(&right).map(|(a, b)| self.equal(a, b));
            let pairs = pairs.collect::<Result<Vec<_>>>()?;
            return Ok(Term::all(pairs));
        }
        let is_plain = |form: &Form| {
            form.is_numeric()
                || form.sequence_kind().is_some()
                || matches!(form, Form::Known(Value::None | Value::Str(_)))
        };
        if is_plain(left) && is_plain(right) {
            Ok(Formula::from(false))
        } else {
            Err(beyond("compare such values"))
        }
    }

    fn precedes(&mut self, left: &Form, right: &Form, or_equal: bool) -> Result<Formula> {
        if left.is_numeric() && right.is_numeric() {
            let (left, right) = (self.term(left)?, self.term(right)?);
            return Ok(if or_equal { left.at_most(&right) } else { left.below(&right) });
        }
        if left.sequence_kind().is_none() || left.sequence_kind() != right.sequence_kind() {
            self.hazard(Formula::from(true), beyond("put such values in order"));
            return Ok(Formula::from(false));
        }
        let (left, right) = (self.items(left)?, self.items(right)?);
        let (mut all_equal, mut ways) = (Formula::from(true), Vec::new());
        for (a, b) in left.iter().zip(&right) {
            let is_equal = self.equal(a, b)?;
            let decides = &all_equal & !&is_equal;
            if let Some(is_less) = self.given(&decides, |this| this.compare(CompareOp::Lt, a, b))? {
                ways.push(decides & is_less);
            }
            all_equal = Term::all([all_equal, is_equal]);
        }
        if left.len() < right.len() + usize::from(or_equal) {
            ways.push(all_equal);
        }
        Ok(Term::any(ways))
    }

    fn contains(&mut self, container: &Form, item: &Form) -> Result<Formula> {
        if let Some(range) = container.progression()? {
            return self.in_range(&range, item);
        }
        match container {
            Form::Known(own) if own.class().is_some() => {
                return Err(beyond("look for a variable in an object"));
            }
            Form::Known(Value::Set(_) | Value::FrozenSet(_) | Value::Dict(_)) => {
                self.require_key(item)?
            }
            Form::Items(Kind::Set, _) => self.require_key(item)?,
            Form::Items(Kind::Stream, _) => {}
            _ if container.sequence_kind().is_some() => {}
            _ if container.is_numeric() => {
                self.hazard(Formula::from(true), Fault::new("a number has no items"))
            }
            _ => return Err(beyond("look for a variable in this")),
        }
        self.has_item(container, &mut |this, candidate| this.equal(item, candidate))
    }

    fn in_range(&mut self, range: &Progression, item: &Form) -> Result<Formula> {
        if !item.is_numeric() {
            return Err(beyond("look for this in a range"));
        }
        let term = self.term(item)?;
        let place = (&term - &range.start) * Term::of(range.step.clone()).inverse();
        Ok(place.belongs_to(Sort::NATURAL) & range.is_before_stop(&term))
    }
}
