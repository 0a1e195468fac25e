//! `for` loops whose length depends on a variable.

use std::rc::Rc;

use super::families::Family;
use super::form::Form;
use super::recursion::own_call;
use super::scope::Scope;
use super::sequences::Entries;
use super::statements::Exit;
use super::{Translator, beyond};
use crate::base::fault::Result;
use crate::lang::syntax::{
    ArgumentKind, Expr, ExprKind, Function, Local, Stmt, StmtKind, Var, bound_vars, each_stmt,
};
use crate::logic::term::{Binder, Sort, Term, Variable};

/// A number that each round hands to the next.
struct Carried {
    /// Its place among the locals.
    place: usize,
    first: Term,
    /// Stands for its value at the start of a round.
    before: Variable,
    after: Term,
}

impl Translator {
    /// Follows the body of a loop for one item, or for a family of them.
    pub fn round(
        &mut self,
        target: &Expr,
        item: &Form,
        body: &[Stmt],
        scope: &mut Scope,
    ) -> Result<Exit> {
        let Form::Family(family) = item else {
            self.assign(target, item.clone(), scope)?;
            return self.block(body, scope);
        };
        let family = self.renewed(family)?;
        let (mut carried, scratch) = self.carried(target, body, scope)?;
        let earlier = self.yielded.len();
        let run = |this: &mut Self, entries: Entries| {
            let hazards = this.hazards.len();
            // Each pass that widens the sort of a number is followed by another.
            loop {
                let mut inner = scope.clone();
                carried.iter().for_each(|each| {
                    inner.locals[each.place].form = Term::from(&each.before).into()
                });
                for (is_there, item) in &entries {
                    let exit = this.fork(is_there, &mut inner, |this, is_there, scope| {
                        if is_there {
                            this.round(target, item, body, scope)
                        } else {
                            Ok(Exit::never())
                        }
                    })?;
                    if !exit.returns.is_false() {
                        return Err(beyond("follow a `return` inside a loop of variable length"));
                    }
                }
                let mut is_stable = true;
                for each in &mut carried {
                    each.after = this.carried_number(&inner.locals[each.place].form)?;
                    is_stable &= each.after.sort().is_within(each.before.sort);
                    each.before.sort = each.before.sort.with(each.after.sort());
                }
                if is_stable {
                    break;
                }
                this.hazards.truncate(hazards);
                this.yielded.truncate(earlier);
            }
            let (variables, values) = this.solved(&family.index, &carried)?;
            this.hazards[hazards..]
                .iter_mut()
                .for_each(|hazard| hazard.when = hazard.when.at(&variables, &values));
            for (is_there, item) in &mut this.yielded[earlier..] {
                (*is_there, *item) =
                    (is_there.at(&variables, &values), item.at(&variables, &values)?);
            }
            Ok(values)
        };
        let values = self.inside(&family, run)?.unwrap_or_default();
        let rounds = [Term::choose(&family.count.non_negative(), &family.count, &Term::default())];
        for (each, value) in carried.iter().zip(values) {
            scope.locals[each.place].form =
                value.at(std::slice::from_ref(&family.index), &rounds).into();
        }
        scratch.into_iter().for_each(|place| scope.locals[place].form = Form::Unset);
        let entries = self.yielded.split_off(earlier);
        if !entries.is_empty() {
            self.yielded.push((true.into(), Form::Family(Rc::new(Family { entries, ..family }))));
        }
        Ok(Exit::never())
    }

    /// A truth would come back as 0 or 1, which code can tell from it.
    fn carried_number(&mut self, form: &Form) -> Result<Term> {
        let number = self.each_kind(form, &mut |_, form| match form.as_truth() {
            Some(_) => Err(beyond("carry a truth from round to round").help("use `all` or `any`")),
            None => Ok(form.clone()),
        })?;
        self.term(&number)
    }

    /// The numbers that the loop changes, and the places of the other names that it assigns. Those
    /// count as unset at the start of each round and after the last.
    fn carried(
        &mut self,
        target: &Expr,
        body: &[Stmt],
        scope: &mut Scope,
    ) -> Result<(Vec<Carried>, Vec<usize>)> {
        let (assigned, mut carried, mut scratch) = (bound_vars(body), Vec::new(), Vec::new());
        for place in 0..scope.locals.len() {
            let local = scope.locals[place].clone();
            let is_local = |var: &Var| var.local() == Some(&local.variable);
            let mut is_target = false;
            target.each_target(&mut |var| is_target |= is_local(var));
            if !is_target && !assigned.iter().any(|var| is_local(var)) {
                continue;
            } else if is_target || !local.form.is_numeric() {
                scope.locals[place].form = Form::Unset;
                scratch.push(place);
                continue;
            }
            let first = self.carried_number(&local.form)?;
            let before = self.variable(local.variable.name(), first.sort().with(Sort::NATURAL));
            carried.push(Carried { place, after: first.clone(), first, before });
        }
        Ok((carried, scratch))
    }

    /// The variable of each number, and its value after `index` rounds.
    fn solved(
        &mut self,
        index: &Variable,
        carried: &[Carried],
    ) -> Result<(Vec<Variable>, Vec<Term>)> {
        let variables = Vec::from_iter(carried.iter().map(|each| each.before.clone()));
        let mut values = Vec::from_iter(variables.iter().map(Term::from));
        let is_known = |term: &Term| !variables.iter().any(|variable| term.mentions(variable));
        let series = |binder, body: &Term| Term::bind(binder, index, Some(index.into()), body);
        for at in (0..carried.len()).flat_map(|_| 0..carried.len()) {
            let Carried { first, before, after, .. } = &carried[at];
            let after = after.at(&variables, &values);
            values[at] = match &after.by_powers_of(&before.atom())[..] {
                _ if is_known(&values[at]) => continue,
                [added, one] if one.is_true() && is_known(added) => {
                    first + series(Binder::Sum, added)
                }
                [zero, factor] if zero.is_zero() && is_known(factor) => {
                    first * series(Binder::Product, factor)
                }
                _ => continue,
            };
        }
        // The rest are one function of which number is meant and of the rounds so far.
        let rest = Vec::from_iter((0..carried.len()).filter(|&at| !is_known(&values[at])));
        let Some(result) = rest.iter().map(|&at| carried[at].before.sort).reduce(Sort::with) else {
            return Ok((variables, values));
        };
        let (which, rounds) =
            (self.variable("which", Sort::INTEGER), self.variable("n", Sort::INTEGER));
        let previous = Term::from(&rounds).plus(-1);
        let arguments = |turn: usize, rounds: &Term| {
            Vec::from_iter(
                (rest.len() > 1).then(|| Term::of(turn)).into_iter().chain([rounds.clone()]),
            )
        };
        for (turn, &at) in rest.iter().enumerate() {
            values[at] = own_call(which.serial, result, &arguments(turn, &index.into()));
        }
        let (mut first, mut later) = (Vec::new(), Vec::new());
        for &at in &rest {
            first.push(carried[at].first.clone());
            later.push(
                carried[at]
                    .after
                    .at(&variables, &values)
                    .at(std::slice::from_ref(index), std::slice::from_ref(&previous)),
            );
        }
        let body = Term::choose(
            &previous.non_negative(),
            &selected(&which, &later),
            &selected(&which, &first),
        );
        let parameters = if rest.len() > 1 { vec![which.clone(), rounds] } else { vec![rounds] };
        let call = self.define(
            &carried[rest[0]].before.name,
            which.serial,
            parameters,
            result,
            &body,
            &false.into(),
        )?;
        for (turn, &at) in rest.iter().enumerate() {
            if !call.has_value(&arguments(turn, &index.into())).is_true() {
                return Err(beyond("follow this loop"));
            }
            values[at] = call.of(&arguments(turn, &index.into()));
        }
        Ok((variables, values))
    }
}

/// The term at the place that `which` names, or else the last.
pub fn selected(which: &Variable, terms: &[Term]) -> Term {
    let cases = terms.iter().cloned().enumerate().rev();
    let chosen = cases.reduce(|(_, later), (at, own)| {
        (at, Term::choose(&Term::from(which).equals(&Term::of(at)), &own, &later))
    });
    chosen.map(|(_, term)| term).unwrap_or_default()
}

/// The list and the item of `list.append(item)`.
pub fn appended(stmt: &Stmt) -> Option<(&Var, &Expr)> {
    let StmtKind::Expr(Expr { kind: ExprKind::Call(method, arguments), .. }) = &stmt.kind else {
        return None;
    };
    match (&method.kind, &arguments[..]) {
        (ExprKind::Attribute(list, name), [item])
            if &**name == "append" && item.kind == ArgumentKind::Positional =>
        {
            Some((list.as_var()?, &item.value))
        }
        _ => None,
    }
}

/// A list that the function makes empty, only appends to, and gives in its one `return`.
pub fn gathered_list(function: &Function) -> Option<Local> {
    let (last, body) = function.body.split_last()?;
    let StmtKind::Return(Some(Expr { kind: ExprKind::Name(list), .. })) = &last.kind else {
        return None;
    };
    let is_made = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Assign(targets, Expr { kind: ExprKind::List(items), .. }) => {
            items.is_empty()
                && matches!(&targets[..], [only] if only.as_var().is_some_and(|var| var.is_same(list)))
        }
        _ => false,
    };
    let (before, after) = body.split_at(body.iter().position(is_made)?);
    let mut is_plain = !function.is_generator && !list.local()?.is_shared();
    for (block, may_append) in [(before, false), (&after[1..], true)] {
        each_stmt(block, &mut |stmt| {
            stmt.each_target(&mut |var| is_plain &= !var.is_same(list));
            match appended(stmt) {
                Some((own, item)) if may_append && own.is_same(list) => {
                    is_plain &= !item.reads(list)
                }
                _ if matches!(stmt.kind, StmtKind::Return(_)) => is_plain = false,
                _ => stmt.each_expr(&mut |expr| is_plain &= !expr.reads(list)),
            }
        });
    }
    list.local().filter(|_| is_plain).cloned()
}
