//! Truth, comparisons and membership.

use super::circuit::Bit;
use super::concrete::MOST_CASES;
use super::form::{Entry, Form, Kind};
use super::{Lowering, beyond};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::syntax::CompareOp;
use crate::lang::value::{Value, journal};

/// How two known values are found equal: as operands, as items, or as keys.
type Likeness = fn(&Value, &Value) -> Result<bool>;

fn same_key(a: &Value, b: &Value) -> Result<bool> {
    Ok(a.hash()? == b.hash()? && a.same_key(b)?)
}

/// The lowering shares and copies collections as it likes, so their addresses mean nothing.
fn same_object(a: &Value, b: &Value) -> Result<bool> {
    let is_told = |value: &Value| value.is_unboxed() || matches!(value, Value::Instance(_));
    if is_told(a) || is_told(b) { a.is(b) } else { Err(beyond("use `is` on these values")) }
}

impl Lowering {
    pub fn truth(&mut self, form: &Form) -> Result<Bit> {
        match form {
            Form::Known(value) => journal::leaving_no_trace(|| value.truthy()).map(Bit::from),
            Form::Choice(pair) => match &pair[..] {
                [(bit, Form::Known(Value::True)), (_, Form::Known(Value::False))]
                | [(_, Form::Known(Value::False)), (bit, Form::Known(Value::True))] => Ok(*bit),
                _ => self.holds_for(form, Self::truth),
            },
            Form::Sum(_) => self.compare(CompareOp::Ne, form, &Form::Known(Value::Int(0))),
            Form::Items(_, entries) => Ok(self.circuit.any(entries.iter().map(|e| e.is_there))),
            Form::Shared(_) => self.holds_for(form, Self::truth),
            Form::Stream(_) | Form::Closure(_) => Err(beyond("take this for a truth value")),
        }
    }

    fn holds_for(
        &mut self,
        form: &Form,
        test: impl Fn(&mut Self, &Form) -> Result<Bit>,
    ) -> Result<Bit> {
        let answer = self.split(form, |this, form| test(this, form).map(Form::from))?;
        self.truth(&answer)
    }

    pub fn compare(&mut self, op: CompareOp, left: &Form, right: &Form) -> Result<Bit> {
        use CompareOp::*;
        if let Some(bit) = self.sum_compare(op, left, right)? {
            return Ok(bit);
        }
        match op {
            In => return self.holds_for(right, |this, whole| this.contains(whole, left)),
            NotIn => return Ok(!self.compare(In, left, right)?),
            IsNot => return Ok(!self.compare(Is, left, right)?),
            _ if left.is_atomic() && right.is_atomic() => {
                let test = |a: &Value, b: &Value| match op {
                    Is => same_object(a, b),
                    _ => a.compare(op, b),
                };
                return self.relation(left, right, &test);
            }
            _ => {}
        }
        self.holds_for(left, |this, a| {
            this.holds_for(right, |this, b| match (op, a.kind().zip(b.kind())) {
                (Is, _) if a.is_atomic() && b.is_atomic() => this.relation(a, b, &same_object),
                (Is, _) if [a, b].iter().any(|f| matches!(f, Form::Known(v) if v.is_unboxed())) => {
                    Ok(Bit::FALSE)
                }
                (Is, _) => Err(beyond("use `is` on these values")),
                (Eq, _) => this.equal(a, b, Value::equals),
                (Ne, _) if is_built_in(a) && is_built_in(b) => {
                    Ok(!this.equal(a, b, Value::equals)?)
                }
                (Lt | Le | Gt | Ge, Some((first, second)))
                    if first.is_set() && second.is_set()
                        || first.is_sequence() && first == second =>
                {
                    let model = if first.is_set() { "compare_sets" } else { "compare_sequences" };
                    let [is_less, or_equal] = [matches!(op, Lt | Le), matches!(op, Le | Ge)]
                        .map(|flag| Form::Known(flag.into()));
                    let answer =
                        this.call_model(model, &[a.clone(), b.clone(), is_less, or_equal])?;
                    this.truth(&answer)
                }
                _ => this.relation(a, b, &|a, b| a.compare(op, b)),
            })
        })
    }

    /// Tries each pair of values, and needs gates only for the rarer answer.
    fn relation(
        &mut self,
        left: &Form,
        right: &Form,
        test: &dyn Fn(&Value, &Value) -> Result<bool>,
    ) -> Result<Bit> {
        if let (Form::Known(a), Form::Known(b)) = (left, right) {
            return journal::leaving_no_trace(|| test(a, b)).map(Bit::from);
        }
        let (lefts, rights) = (self.cases(left)?, self.cases(right)?);
        meter::allocate(lefts.len() * rights.len(), 32)?;
        let mut answers = Vec::new();
        for (first, a) in &lefts {
            for (second, b) in &rights {
                answers.push(match journal::leaving_no_trace(|| test(a, b)) {
                    Ok(answer) => answer,
                    Err(fault) => {
                        let both = self.circuit.all([*first, *second]);
                        self.hazard(both, fault).map(|()| false)?
                    }
                });
            }
        }
        let rarer = 2 * answers.iter().filter(|answer| **answer).count() <= answers.len();
        let mut ways = Vec::new();
        for ((first, _), row) in lefts.iter().zip(answers.chunks(rights.len().max(1))) {
            let seconds = rights.iter().zip(row).filter(|(_, answer)| **answer == rarer);
            let second = self.circuit.any(seconds.map(|((bit, _), _)| *bit));
            ways.push(self.circuit.all([*first, second]));
        }
        let bit = self.circuit.any(ways);
        Ok(if rarer { bit } else { !bit })
    }

    fn equal(&mut self, left: &Form, right: &Form, likeness: Likeness) -> Result<Bit> {
        meter::check_stack().and_then(|()| meter::spend(2))?;
        if let Some(bit) = self.sum_compare(CompareOp::Eq, left, right)? {
            return Ok(bit);
        }
        if left.is_atomic() && right.is_atomic() {
            return self.relation(left, right, &likeness);
        }
        self.holds_for(left, |this, a| {
            this.holds_for(right, |this, b| match (a.kind(), b.kind()) {
                _ if a.is_atomic() && b.is_atomic() || !is_built_in(a) || !is_built_in(b) => {
                    this.relation(a, b, &likeness)
                }
                (Some(first), Some(second)) if first.is_set() && second.is_set() => {
                    this.same_members(a, b)
                }
                (Some(Kind::Dict), Some(Kind::Dict)) => this.same_members(a, b),
                (first, second) if first == second => this.same_items(a, b),
                _ => Ok(Bit::FALSE),
            })
        })
    }

    fn same_items(&mut self, left: &Form, right: &Form) -> Result<Bit> {
        let (left, right) = (self.entries(left)?, self.entries(right)?);
        let places = left.len().min(right.len()) + 1;
        let (left, right) = (self.compact(&left, places)?, self.compact(&right, places)?);
        let mut duties = Vec::new();
        for at in 0..places {
            let is_there = |entries: &[Entry]| entries.get(at).map_or(Bit::FALSE, |e| e.is_there);
            let (first, second) = (is_there(&left), is_there(&right));
            let is_same = match left.get(at).zip(right.get(at)) {
                Some((a, b)) => self.equal(&a.item, &b.item, Value::is_or_equals)?,
                None => Bit::FALSE,
            };
            let ways =
                [self.circuit.all([first, second, is_same]), self.circuit.all([!first, !second])];
            duties.push(self.circuit.any(ways));
        }
        Ok(self.circuit.all(duties))
    }

    /// Either half would do with the sizes, but the solver finds each hard to derive.
    fn same_members(&mut self, left: &Form, right: &Form) -> Result<Bit> {
        let sizes = (self.length(left)?, self.length(right)?);
        let mut duties = vec![self.compare(CompareOp::Eq, &sizes.0, &sizes.1)?];
        let (left, right) = (self.entries(left)?, self.entries(right)?);
        for (own, other) in [(&left, &right), (&right, &left)] {
            for entry in own.iter() {
                let mut ways = vec![!entry.is_there];
                for (bit, partner) in
                    self.matches(other, &entry.item)?.into_iter().zip(other.iter())
                {
                    if bit != Bit::FALSE {
                        let is_same =
                            self.equal(&entry.value, &partner.value, Value::is_or_equals)?;
                        ways.push(self.circuit.all([bit, is_same]));
                    }
                }
                duties.push(self.circuit.any(ways));
            }
        }
        Ok(self.circuit.all(duties))
    }

    /// For each entry of a set or a dict, whether it is there and has this key.
    pub fn matches(&mut self, entries: &[Entry], key: &Form) -> Result<Vec<Bit>> {
        self.require_key(key)?;
        self.likes(entries, key, same_key)
    }

    fn likes(&mut self, entries: &[Entry], sought: &Form, likeness: Likeness) -> Result<Vec<Bit>> {
        let each = |entry: &Entry| {
            let is_same = self.equal(&entry.item, sought, likeness)?;
            Ok(self.circuit.all([entry.is_there, is_same]))
        };
        entries.iter().map(each).collect()
    }

    pub fn require_key(&mut self, key: &Form) -> Result<()> {
        meter::check_stack().and_then(|()| meter::spend(2))?;
        match key {
            Form::Known(value) => journal::leaving_no_trace(|| value.hash()).map(drop),
            Form::Sum(_) => Ok(()),
            Form::Choice(alternatives) => alternatives.iter().try_for_each(|(bit, form)| {
                self.require_key(form).or_else(|fault| self.hazard(*bit, fault))
            }),
            Form::Items(kind, entries) if !kind.is_mutable() => {
                entries.iter().try_for_each(|entry| self.require_key(&entry.item))
            }
            _ => Err(beyond("use this as a key")),
        }
    }

    fn contains(&mut self, whole: &Form, sought: &Form) -> Result<Bit> {
        let is_few = sought.is_atomic() && self.count([sought])? <= MOST_CASES;
        let bits = match whole.kind() {
            _ if matches!(whole, Form::Stream(_)) => {
                // It may stand for the keys of a dict.
                self.require_key(sought)?;
                let answer = self.call_model("gives", &[whole.clone(), sought.clone()])?;
                return self.truth(&answer);
            }
            Some(Kind::Str) if !(is_few && whole.is_atomic()) => {
                let answer = self.call_model("has_text", &[whole.clone(), sought.clone()])?;
                return self.truth(&answer);
            }
            Some(kind) if !(is_few && whole.is_atomic()) => {
                let entries = self.entries(whole)?;
                match kind.is_sequence() {
                    true => self.likes(&entries, sought, Value::is_or_equals)?,
                    false => self.matches(&entries, sought)?,
                }
            }
            _ => return self.relation(whole, sought, &Value::contains),
        };
        Ok(self.circuit.any(bits))
    }
}

/// Whether it compares with collections as the built-in types do.
fn is_built_in(form: &Form) -> bool {
    match form {
        Form::Known(value) => form.kind().is_some() || value.is_unboxed(),
        Form::Items(kind, _) => !kind.is_derived(),
        _ => matches!(form, Form::Sum(_)),
    }
}
