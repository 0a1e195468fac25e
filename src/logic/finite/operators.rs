//! Arithmetic, and the operators of collections.

use super::form::{Entry, Form, Kind};
use super::{Lowering, beyond};
use crate::base::fault::Result;
use crate::base::meter;
use crate::lang::syntax::BinaryOp;
use crate::lang::value::Value;

impl Lowering {
    pub fn binary(&mut self, op: BinaryOp, left: &Form, right: &Form) -> Result<Form> {
        use BinaryOp::*;
        let by_cases = |this: &mut Self, left: &Form, right: &Form| {
            this.tabulate(&[left.clone(), right.clone()], |pair| pair[0].binary(op, &pair[1]))
        };
        if let Some(sum) = self.sum_binary(op, left, right)? {
            return Ok(sum);
        }
        if left.is_atomic() && right.is_atomic() {
            return by_cases(self, left, right);
        }
        self.split(left, |this, a| {
            this.split(right, |this, b| match (op, a.kind(), b.kind()) {
                (Add, Some(kind), other) if kind.is_sequence() && other == Some(kind) => {
                    let entries = [this.entries(a)?, this.entries(b)?].concat();
                    this.collection(kind, entries)
                }
                (Mul, Some(kind), _)
                    if kind.is_sequence()
                        && let Form::Known(Value::Int(n)) = b =>
                {
                    let (once, times) = (this.entries(a)?, (*n).max(0) as usize);
                    meter::allocate(once.len().saturating_mul(times), size_of::<Entry>())?;
                    let entries = once.iter().cycle().take(once.len() * times);
                    this.collection(kind, entries.cloned().collect())
                }
                (And | Or | Sub | Xor, Some(kind), Some(other))
                    if kind.is_set() && other.is_set() =>
                {
                    let (a, b) = (this.entries(a)?, this.entries(b)?);
                    let entries = match op {
                        Or => {
                            let mut all = a.to_vec();
                            b.iter()
                                .try_for_each(|new| this.insert(kind, &mut all, new.clone()))?;
                            all
                        }
                        Xor => [this.sifted(&a, &b, false)?, this.sifted(&b, &a, false)?].concat(),
                        Sub => this.sifted(&a, &b, false)?,
                        // Which of two equal members stays depends on the sizes.
                        _ if Form::Items(kind, [&a[..], &b].concat().into()).is_data(false)? => {
                            this.sifted(&a, &b, true)?
                        }
                        _ => return by_cases(this, left, right),
                    };
                    Ok(this.holding(kind, Form::Items(kind, entries.into())))
                }
                _ => by_cases(this, left, right),
            })
        })
    }

    /// The members that `other` has too, or with `is_shared` false, those that it lacks.
    fn sifted(&mut self, own: &[Entry], other: &[Entry], is_shared: bool) -> Result<Vec<Entry>> {
        let sift = |entry: &Entry| {
            let matches = self.matches(other, &entry.item)?;
            let is_found = self.circuit.any(matches);
            let stays = if is_shared { is_found } else { !is_found };
            Ok(Entry { is_there: self.circuit.all([entry.is_there, stays]), ..entry.clone() })
        };
        own.iter().map(sift).collect()
    }

    /// The value that `target op= operand` assigns.
    pub fn update(&mut self, op: BinaryOp, target: &Form, operand: &Form) -> Result<Form> {
        let is_inert = |form: &Form| match form {
            Form::Known(value) => value.is_unboxed(),
            _ => matches!(form, Form::Sum(_)),
        };
        if target.alternatives().iter().all(|(_, form)| is_inert(form)) {
            return self.binary(op, target, operand);
        }
        self.each(target.alternatives(), |this, target| {
            match &target {
            Form::Shared(_) if op == BinaryOp::Add => {
                let (more, watch) = this.early(|this| this.collect(operand))?;
                this.change(&target, |_, kind, entries| match kind {
                    Kind::List => Ok(Form::Items(kind, [&entries[..], &more].concat().into())),
                    _ => Err(beyond("add to this")),
                })?;
                this.confirm_unchanged(&watch).map(|()| target.clone())
            }
            Form::Shared(_) if operand.alternatives().iter().any(|(_, form)| {
                matches!(form, Form::Known(value) if form.kind().is_none() && !value.is_unboxed())
            }) => Err(beyond("follow this change")),
            Form::Shared(_) => {
                this.change(&target, |this, kind, entries| {
                    let result = this.binary(op, &Form::Items(kind, entries.into()), operand)?;
                    this.split(&result, |_, contents| match contents.kind() == Some(kind) {
                        true => Ok(contents.clone()),
                        false => Err(beyond("follow this change")),
                    })
                })?;
                Ok(target.clone())
            }
            _ if target.kind().is_some_and(|kind| !kind.is_mutable()) => {
                this.binary(op, &target, operand)
            }
            _ => this.tabulate(&[target, operand.clone()], |pair| pair[0].update(op, &pair[1])),
        }
        })
    }
}
