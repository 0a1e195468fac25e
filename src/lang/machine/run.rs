//! The machine's loop. Each op deals with small integers and plain containers here, and hands
//! all else to a function.
#![allow(unsafe_code)]

use super::stack::{Caller, Frame};
use super::steps::*;
use super::{Engine, exceptions, folds, quantifiers};
use crate::base::fault::{Fault, Raised, Result};
use crate::base::meter;
use crate::lang::code::{Home, Op, Operand, Register};
use crate::lang::syntax::{BinaryOp, CompareOp};
use crate::lang::value::{Args, Handle, Meaning, Text, Value, Variable, small_binary, truth};

#[derive(Clone, Copy)]
pub enum Exit {
    Returned,
    Yielded { next: u32, to: Register },
}

impl Engine {
    /// Runs a frame from the op at `start`, until it returns or yields. Calls of the author's plain
    /// functions stay inside this loop.
    pub(super) fn execute(
        &self,
        mut frame: Frame,
        start: u32,
        mut wants_detail: bool,
        exit: &mut Exit,
    ) -> Result<Value> {
        let stack = &self.stack;
        let outside = stack.with_callers(|callers| callers.len());
        let mut first = frame.function().unit.code.ops.as_ptr();
        let mut next = first.wrapping_add(start as usize);

        macro_rules! jump {
            ($target:expr) => {
                next = first.wrapping_add($target as usize)
            };
        }
        // Goes back to the caller, and gives the register that waits for the result.
        macro_rules! leave {
            () => {{
                let caller = stack.with_callers(|callers| callers.pop().expect("a caller waits"));
                stack.pop(frame, caller.mark);
                (frame, next, wants_detail) = (caller.frame, caller.next, caller.wants_detail);
                first = frame.function().unit.code.ops.as_ptr();
                drop(caller.callee);
                caller.to
            }};
        }

        loop {
            let mut fault = 'failed: loop {
                macro_rules! attempt {
                    ($result:expr) => {
                        match $result {
                            Ok(value) => value,
                            Err(fault) => break 'failed fault,
                        }
                    };
                }
                macro_rules! arithmetic {
                    ($op:expr, $update:expr, $to:expr, $a:expr, $b:expr) => {
                        match (frame.get($a), frame.get($b)) {
                            (&Value::Int(a), &Value::Int(b))
                                if let Some(result) = small_binary($op, a, b) =>
                            {
                                frame.set($to, Value::Int(result))
                            }
                            _ => attempt!(operate(frame, $op, $update, $to, $a, $b)),
                        }
                    };
                }
                // `callee` is owned, since what held it may change during the call.
                macro_rules! call {
                    ($callee:expr, $operands:expr, $to:expr, $is_outcome:expr) => {{
                        let operands: &[Operand] = $operands;
                        match $callee {
                            Value::Function(callee)
                                if let Some(arity) = callee.unit.code.plain_arity
                                    && let Some(left_out) = arity.checked_sub(operands.len())
                                    && let Some(unused) =
                                        callee.defaults.len().checked_sub(left_out) =>
                            {
                                let (inner, mark) = attempt!(stack.push(&callee));
                                let fill = |at: usize, value: &Value| {
                                    std::mem::forget(std::mem::replace(
                                        inner.at(Register::at(at)),
                                        value.clone(),
                                    ));
                                };
                                operands
                                    .iter()
                                    .enumerate()
                                    .for_each(|(at, operand)| fill(at, frame.get(*operand)));
                                (0..left_out).for_each(|at| {
                                    fill(operands.len() + at, &callee.defaults[unused + at])
                                });
                                let to = $to;
                                stack.suspend(|| Caller {
                                    frame,
                                    next,
                                    to,
                                    wants_detail,
                                    mark,
                                    callee,
                                });
                                frame = inner;
                                wants_detail &= $is_outcome;
                                first = frame.function().unit.code.ops.as_ptr();
                                next = first;
                            }
                            callee => attempt!(self.call_other(
                                frame,
                                callee,
                                operands,
                                $to,
                                wants_detail && $is_outcome
                            )),
                        }
                    }};
                }

                // SAFETY: every jump lands on an op, and all code ends in a `Return`.
                let op = unsafe { &*next };
                next = next.wrapping_add(1);
                match *op {
                    Op::Move { to, from } => frame.set(to, frame.get(from).clone()),
                    Op::Clear { register } => frame.set(register, Value::Unset),
                    Op::Check { register, name } => {
                        if frame.get(register).if_set().is_none() {
                            break unassigned(&frame.function().unit.code.locals[name as usize]);
                        }
                    }
                    Op::LoadGlobal { to, global } => {
                        match frame.function().unit.globals[global as usize].get() {
                            Some(value) => frame.set(to, value),
                            None => break self.missing_global(frame, global),
                        }
                    }
                    Op::Load { to, home } => {
                        let variable = variable_at(frame, home);
                        frame.set(
                            to,
                            attempt!(variable.get().ok_or_else(|| unassigned(&variable.name))),
                        );
                    }
                    Op::Store { home, from } => {
                        attempt!(variable_at(frame, home).set(frame.get(from).clone()))
                    }
                    Op::Share { register, name } => share(frame, register, name),

                    Op::Add { update, to, a, b } => arithmetic!(BinaryOp::Add, update, to, a, b),
                    Op::Sub { update, to, a, b } => arithmetic!(BinaryOp::Sub, update, to, a, b),
                    Op::Mul { update, to, a, b } => arithmetic!(BinaryOp::Mul, update, to, a, b),
                    Op::FloorDiv { update, to, a, b } => {
                        arithmetic!(BinaryOp::FloorDiv, update, to, a, b)
                    }
                    Op::Mod { update, to, a, b } => arithmetic!(BinaryOp::Mod, update, to, a, b),
                    Op::And { update, to, a, b } => arithmetic!(BinaryOp::And, update, to, a, b),
                    Op::Or { update, to, a, b } => arithmetic!(BinaryOp::Or, update, to, a, b),
                    Op::Xor { update, to, a, b } => arithmetic!(BinaryOp::Xor, update, to, a, b),
                    Op::Binary { op, update, to, a, b } => arithmetic!(op, update, to, a, b),
                    Op::Unary { op, to, a } => frame.set(to, attempt!(frame.get(a).unary(op))),
                    Op::Not { lazy, to, a } => match frame.get(a) {
                        truth @ Value::Truth(_) => frame.set(to, attempt!(truth::not(truth))),
                        value => frame.set(to, Value::from(!attempt!(test(value, lazy)))),
                    },
                    Op::Compare { op, to, a, b } => {
                        let holds = match (frame.get(a), frame.get(b)) {
                            (Value::Int(a), Value::Int(b)) if op as u8 <= CompareOp::Ge as u8 => {
                                const ORDERS: [u8; 6] = [0b010, 0b101, 0b001, 0b011, 0b100, 0b110];
                                is_among(ORDERS[op as usize], *a, *b)
                            }
                            (a, b) => attempt!(compare(a, op, b)),
                        };
                        frame.set(to, holds.into());
                    }

                    Op::Jump { target } => jump!(target),
                    Op::Repeat { cost, target } => {
                        attempt!(meter::spend(cost as usize));
                        jump!(target);
                    }
                    Op::Spend { cost } => attempt!(meter::spend(cost as usize)),
                    Op::JumpIf { when, lazy, test: tested, target } => {
                        if attempt!(test(frame.get(tested), lazy)) == when {
                            jump!(target);
                        }
                    }
                    Op::JumpOrder { op, when, orders, a, b, target } => {
                        let is_taken = match (frame.get(a), frame.get(b)) {
                            (Value::Int(a), Value::Int(b)) => is_among(orders, *a, *b),
                            (a, b) => attempt!(a.in_order(op, b)) == when,
                        };
                        if is_taken {
                            jump!(target);
                        }
                    }
                    Op::JumpEqual { op, if_equal, a, b, target } => {
                        let is_equal = match (frame.get(a), frame.get(b)) {
                            (Value::Int(a), Value::Int(b)) => a == b,
                            (Value::Str(a), Value::Str(b)) if a.as_word().is_some() => {
                                a.as_word() == b.as_word()
                            }
                            (a, b) => attempt!(compare(a, op, b)) == (op == CompareOp::Eq),
                        };
                        if is_equal == if_equal {
                            jump!(target);
                        }
                    }
                    Op::JumpIn { when, item, among, target } => {
                        if attempt!(contains(frame.get(among), frame.get(item))) == when {
                            jump!(target);
                        }
                    }
                    Op::JumpNone { when, test, target } => {
                        if let Value::Truth(truth) = frame.get(test) {
                            attempt!(truth.settled());
                        }
                        if frame.get(test).is_none() == when {
                            jump!(target);
                        }
                    }
                    Op::ShortCircuit { is_or, lazy, left, target } => {
                        let is_settled = match frame.get(left) {
                            truth @ Value::Truth(_) => attempt!(truth::settles(is_or, truth)),
                            value => attempt!(test(value, lazy)) == is_or,
                        };
                        if is_settled {
                            jump!(target);
                        }
                    }
                    Op::Connect { is_or, left, right } => {
                        let right = frame.get(right).clone();
                        match frame.get(left) {
                            Value::Truth(first) => {
                                frame.set(left, attempt!(self.connect(is_or, first, right)))
                            }
                            _ => frame.set(left, right),
                        }
                    }
                    Op::Cleanup { back, target } => {
                        frame.set(back, Value::Int(index_of(next, first).into()));
                        jump!(target);
                    }
                    Op::Resume { back } => {
                        jump!(frame.get(back).as_int().expect("a `Cleanup` came before"))
                    }

                    Op::Pair { to, a, b } => {
                        frame.set(to, Value::pair(frame.get(a).clone(), frame.get(b).clone()))
                    }
                    Op::Tuple { to, items, count } => {
                        make_tuple(frame, to, frame.operands(items, count))
                    }
                    Op::List { to, items, count } => {
                        make_list(frame, to, frame.operands(items, count))
                    }
                    Op::Gather { into, item } => {
                        attempt!(folds::gather(frame.get(into), frame.get(item).clone()))
                    }
                    Op::Item { to, owner, index } => match (frame.get(owner), frame.get(index)) {
                        (Value::Tuple(items), &Value::Int(at))
                            if let (None, Some(item)) = (items.class(), item_at(items, at)) =>
                        {
                            frame.set(to, item)
                        }
                        (Value::List(list), &Value::Int(at))
                            if let (true, Some(item)) =
                                (list.is_plain(), { item_at(&list.read(), at) }) =>
                        {
                            frame.set(to, item)
                        }
                        (Value::Str(text), &Value::Int(at))
                            if let (true, Some(&letter)) =
                                (text.is_ascii(), text.as_bytes().get(at as usize)) =>
                        {
                            frame.set(to, Value::Str(Text::of_ascii(letter)))
                        }
                        (owner, index) => frame.set(to, attempt!(item(owner, index))),
                    },
                    Op::SetItem { owner, index, from } => {
                        attempt!(set_item(
                            frame.get(owner),
                            frame.get(index),
                            frame.get(from).clone()
                        ));
                    }
                    Op::Slice { to, parts } => {
                        attempt!(slice(frame, to, frame.operands(parts, 4u32)))
                    }
                    Op::Unpack { from, into, count } => {
                        match (frame.get(from), frame.operands(into, count)) {
                            (Value::Tuple(items), &[first, second])
                                if let ([a, b], None) = (&items[..], items.class()) =>
                            {
                                let (a, b) = (a.clone(), b.clone());
                                frame.set(first.register(), a);
                                frame.set(second.register(), b);
                            }
                            (value, into) => attempt!(unpack(frame, value.clone(), into)),
                        }
                    }
                    Op::Attribute { to, owner, site } => {
                        let unit = &frame.function().unit;
                        let (class, slot) = unit.sites[site as usize].slot.get();
                        match frame.get(owner) {
                            Value::Instance(own)
                                if own.class.id == class
                                    && let Some(field) = own.field(slot) =>
                            {
                                frame.set(to, field)
                            }
                            owner => frame.set(to, attempt!(self.attribute_at(unit, site, owner))),
                        }
                    }
                    Op::SetAttribute { owner, site, from } => {
                        let unit = &frame.function().unit;
                        let (class, slot) = unit.sites[site as usize].slot.get();
                        match (frame.get(owner), frame.get(from).clone()) {
                            (Value::Instance(own), value) if own.class.id == class => {
                                attempt!(own.set_field(slot, value))
                            }
                            (owner, value) => {
                                attempt!(self.set_attribute_at(unit, site, owner, value))
                            }
                        }
                    }

                    Op::Call { is_outcome, count, to, callee, arguments } => {
                        call!(
                            frame.get(callee).clone(),
                            frame.operands(arguments, count),
                            to,
                            is_outcome
                        );
                    }
                    Op::CallGlobal { is_outcome, count, to, global, arguments } => {
                        let Some(callee) = frame.function().unit.globals[global as usize].get()
                        else {
                            break self.missing_global(frame, global);
                        };
                        let operands = frame.operands(arguments, count);
                        if let (Meaning::Len, &[only]) = (callee.meaning(), operands)
                            && let Some(length) = plain_length(frame.get(only))
                        {
                            callee.discard();
                            frame.set(to, Value::Int(length as i64));
                        } else {
                            call!(callee, operands, to, is_outcome);
                        }
                    }
                    Op::CallMethod { count, to, site, arguments } => {
                        let operands = frame.operands(arguments, count);
                        if let Some(method) = attempt!(self.call_method(frame, site, operands, to))
                        {
                            call!(method, operands, to, true);
                        }
                    }
                    Op::TryAppend { to, owner, item } => {
                        if let Value::List(list) = frame.get(owner)
                            && list.is_plain()
                        {
                            let item = frame.get(item).clone();
                            attempt!(list.write()).push(item);
                            frame.set(to, Value::None);
                            next = next.wrapping_add(1);
                        }
                    }
                    Op::TryRange { count, state, global, arguments } => {
                        if begin_range(frame, state, global, frame.operands(arguments, count)) {
                            next = next.wrapping_add(2);
                        }
                    }
                    Op::Return { from } => {
                        let result = frame.get(from).clone();
                        if stack.with_callers(|callers| callers.len()) == outside {
                            return Ok(result);
                        }
                        let to = leave!();
                        frame.set(to, result);
                    }
                    Op::Yield { to, from } => {
                        *exit = Exit::Yielded { next: index_of(next, first), to };
                        return Ok(frame.get(from).clone());
                    }

                    Op::BeginLoop { state, source } => {
                        attempt!(begin_loop(frame, state, frame.get(source)))
                    }
                    Op::NextRound { cost, to, state, body } => {
                        attempt!(meter::spend(cost.into()));
                        let Value::Int(place) = frame.at(state.plus(1)) else {
                            unreachable!("a loop has begun")
                        };
                        let item = match frame.get(state) {
                            &Value::Int(stop) => {
                                let current = *place;
                                let step = frame.get(state.plus(2)).as_int().unwrap_or(1);
                                if if step > 0 { current < stop } else { current > stop } {
                                    *place = current.saturating_add(step);
                                    frame.set(to, Value::Int(current));
                                    jump!(body);
                                }
                                continue;
                            }
                            Value::List(list) => {
                                *place += 1;
                                list.read().get(*place as usize - 1).cloned()
                            }
                            Value::Tuple(items) => {
                                *place += 1;
                                items.get(*place as usize - 1).cloned()
                            }
                            source => attempt!(next_item(source, place, frame.get(state.plus(2)))),
                        };
                        match item {
                            Some(item) => {
                                frame.set(to, item);
                                jump!(body);
                            }
                            None => frame.set(state, Value::None),
                        }
                    }

                    Op::BeginFold { total } => {
                        frame.set(total, folds::begin(frame.get(total.plus(1))))
                    }
                    Op::Fold { total, item } => {
                        match (frame.get(total.plus(1)).meaning(), frame.at(total), frame.get(item))
                        {
                            (Meaning::Sum, Value::Int(sum), Value::Int(term))
                                if let Some(more) = sum.checked_add(*term) =>
                            {
                                *sum = more
                            }
                            (meaning, total, item) => attempt!(folds::add(meaning, total, item)),
                        }
                    }
                    Op::EndFold { to, total } => {
                        let gathered = std::mem::take(frame.at(total));
                        frame.set(to, attempt!(folds::end(frame.get(total.plus(1)), gathered)));
                    }
                    Op::BeginQuantifier { tally, site } => {
                        quantifiers::begin(frame, tally, site, wants_detail)
                    }
                    Op::Case { is_any, tally, case, undecided } => {
                        let is_neutral = match *frame.get(case) {
                            Value::True => !is_any,
                            Value::False => is_any,
                            Value::Int(small) => (small == 0) == is_any,
                            _ => false,
                        };
                        match frame.at(tally) {
                            Value::Int(count @ 0..) if is_neutral => *count += 1,
                            tally => {
                                if attempt!(quantifiers::add(is_any, tally, frame.get(case))) {
                                    continue;
                                }
                            }
                        }
                        jump!(undecided);
                    }
                    Op::MindSpent { progress, source } => {
                        if matches!(frame.get(source), Value::Stream(stream) if stream.progress() >= progress)
                        {
                            let place = frame.function().unit.code.spans
                                [index_of(next, first) as usize - 1];
                            self.flaw(quantifiers::spent().at(place));
                        }
                    }
                    Op::IfDetailed { tally } => {
                        if !matches!(frame.get(tally), Value::Object(_)) {
                            next = next.wrapping_add(1);
                        }
                    }
                    Op::IfLong { state } => {
                        if !matches!(frame.get(state), Value::Stream(stream) if stream.is_long()) {
                            next = next.wrapping_add(1);
                        }
                    }
                    Op::EndQuantifier { to, tally, site } => {
                        frame.set(to, attempt!(self.end_quantifier(frame, tally, site)))
                    }

                    Op::Rare { count, to, what, operands } => {
                        attempt!(self.rare(
                            frame,
                            to,
                            what,
                            frame.operands(operands, count),
                            wants_detail
                        ));
                    }
                }
            };

            loop {
                match exceptions::catch(frame, index_of(next, first) - 1, fault) {
                    Ok(handler) => break jump!(handler),
                    Err(placed) if stack.with_callers(|callers| callers.len()) == outside => {
                        return Err(placed);
                    }
                    Err(placed) => {
                        fault = placed;
                        leave!();
                    }
                }
            }
        }
    }

    #[cold]
    fn missing_global(&self, frame: Frame, global: u32) -> Fault {
        let unit = &frame.function().unit;
        self.missing(&unit.namespace, &unit.globals[global as usize], &unit.code.locals)
    }

    #[inline(never)]
    fn call_other(
        &self,
        frame: Frame,
        callee: Value,
        operands: &[Operand],
        to: Register,
        wants_detail: bool,
    ) -> Result<()> {
        let result = frame.lend(operands, |positional| {
            self.call_value(&callee, Args { name: "", positional, keywords: &[] }, wants_detail)
        });
        callee.discard();
        result.map(|result| frame.set(to, result))
    }

    #[inline(always)]
    pub(super) fn call_value(
        &self,
        callee: &Value,
        args: Args,
        wants_detail: bool,
    ) -> Result<Value> {
        match callee {
            Value::Builtin(builtin) => builtin.call(args),
            Value::Function(function) => self.call(function, args, wants_detail),
            _ => callee.call_with(args),
        }
    }
}

#[inline(always)]
fn index_of(op: *const Op, first: *const Op) -> u32 {
    ((op.addr() - first.addr()) / size_of::<Op>()) as u32
}

/// `orders` has a bit each for less, equal and greater.
#[inline(always)]
fn is_among(orders: u8, a: i64, b: i64) -> bool {
    orders >> (a.cmp(&b) as i8 + 1) & 1 == 1
}

#[inline(always)]
pub(super) fn variable_at<'a>(frame: Frame, home: Home) -> &'a Handle<Variable> {
    match home {
        Home::Cell(register) if let Value::Cell(variable) = frame.get(register) => variable,
        Home::Cell(_) => unreachable!("a shared variable has its cell from the start"),
        Home::Captured(at) => &frame.function().captured[at as usize],
        Home::Global(at) => &frame.function().unit.globals[at as usize],
    }
}

#[cold]
fn unassigned(name: &str) -> Fault {
    Fault::new(format!("`{name}` is read before it has been given a value"))
        .note("a name that a function assigns anywhere is local to all of that function")
        .raising(Raised::UnboundLocal)
}
