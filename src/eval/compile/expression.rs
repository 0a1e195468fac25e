//! Compiles expressions to their values.

use std::rc::Rc;

use super::frame::{Code, unassigned};
use super::{Compiler, Frame, Operand, Place, Purpose, Scope, word};
use crate::budget;
use crate::eval::function::{Compiled, Function};
use crate::eval::library::attribute;
use crate::eval::quantifier::mind_spent;
use crate::eval::truth;
use crate::eval::value::{Dict, Entries, Progress, Value};
use crate::eval::variable::Variable;
use crate::fault::{Fault, Result};
use crate::number::Number;
use crate::source::Span;
use crate::syntax::{
    self, BinaryOp, Expr, ExprKind, Name, ParameterKind, TextPart, UnaryOp, bound_names,
};

impl Compiler {
    pub(super) fn expression(&mut self, expr: &Expr) -> Operand {
        self.compile(expr, false)
    }

    /// Compiles an expression whose value may become a verdict.
    pub(super) fn outcome(&mut self, expr: &Expr) -> Operand {
        self.compile(expr, true)
    }

    fn compile(&mut self, expr: &Expr, is_outcome: bool) -> Operand {
        if let ExprKind::Binary(op, left, right) = &expr.kind
            && !self.in_fallback
            && let (Some(left), Some(right)) = (self.word(left), self.word(right))
        {
            // Its parts would only try the fast path again.
            self.in_fallback = true;
            let fallback = self.ordinary(expr, is_outcome);
            self.in_fallback = false;
            return word::with_fallback(*op, left, right, fallback);
        }
        self.ordinary(expr, is_outcome)
    }

    fn ordinary(&mut self, expr: &Expr, is_outcome: bool) -> Operand {
        let span = expr.span;
        let at = move |fault: Fault| fault.at(span);
        match &expr.kind {
            ExprKind::None => Operand::Constant(Value::None),
            ExprKind::Bool(truth) => Operand::Constant((*truth).into()),
            ExprKind::Number(number) => Operand::Constant(Number::from(number.clone()).into()),
            ExprKind::Str(text) => Operand::Constant(text.as_str().into()),
            ExprKind::FString(parts) => {
                let text = self.text(parts);
                Operand::code(move |frame| Ok(text.run(frame).map_err(at)?.into()))
            }
            ExprKind::Name(name) => {
                let value = self.name(name, span);
                let Some(progress) = self.spent_at(name) else { return value };
                Operand::code(move |frame| {
                    value.run(frame).inspect(|value| mind_spent(value, progress, span))
                })
            }
            ExprKind::Tuple(items) if !items.iter().any(is_starred) => self.tuple(items),
            ExprKind::Tuple(items) => {
                self.sequence(items, |items| Ok(Value::tuple_of(items)), span)
            }
            ExprKind::List(items) => self.sequence(items, |items| Ok(Value::list(items)), span),
            ExprKind::Set(items) => self.sequence(items, Value::set, span),
            ExprKind::Dict(entries) => self.dict(entries, span),
            ExprKind::Starred(_) => Operand::code(move |_| {
                Err(Fault::new("`*` can only unpack inside brackets or a call").at(span))
            }),
            ExprKind::Unary(op, operand) => match (*op, self.expression(operand)) {
                (UnaryOp::Minus, Operand::Constant(Value::Int(size @ 0..))) => {
                    Operand::Constant(Value::Int(-size))
                }
                (op, operand) => {
                    Operand::code(move |frame| operand.run(frame)?.unary(op).map_err(at))
                }
            },
            ExprKind::Binary(BinaryOp::Add, left, right) if left.as_name().is_none() => {
                let (left, right) = (self.expression(left), self.expression(right));
                Operand::code(move |frame| {
                    let (first, held) = (left.run(frame)?, right.prepare(frame)?);
                    let sum = first.plus(right.view(frame, &held)?).map_err(at)?;
                    held.discard();
                    Ok(sum)
                })
            }
            ExprKind::Binary(op, left, right) => {
                binary(*op, self.expression(left), self.expression(right), span)
            }
            ExprKind::Not(operand) => {
                let is_optional = self.is_optional(operand);
                let operand = self.compile(operand, is_outcome);
                Operand::code(move |frame| match operand.run(frame)? {
                    given if is_optional && given.is_lazy() => Ok(Value::False),
                    value => truth::not(&value).map_err(at),
                })
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let is_or = matches!(expr.kind, ExprKind::Or(..));
                let is_optional = self.is_optional(left);
                let (left, right) =
                    (self.compile(left, is_outcome), self.compile(right, is_outcome));
                Operand::code(move |frame| match left.run(frame)? {
                    Value::True if is_or => Ok(Value::True),
                    Value::False if !is_or => Ok(Value::False),
                    Value::False | Value::True => right.run(frame),
                    given if is_optional && given.is_lazy() => {
                        if is_or {
                            Ok(given)
                        } else {
                            right.run(frame)
                        }
                    }
                    first => truth::connect(is_or, first, || right.run(frame)).map_err(at),
                })
            }
            ExprKind::Compare(..) => {
                let test = self.condition(expr);
                Operand::code(move |frame| test.run(frame).map(Value::from))
            }
            ExprKind::Conditional { test, then, otherwise } => {
                let test = self.condition(test);
                let (then, otherwise) =
                    (self.compile(then, is_outcome), self.compile(otherwise, is_outcome));
                Operand::code(move |frame| {
                    if test.run(frame)? { &then } else { &otherwise }.run(frame)
                })
            }
            ExprKind::Lambda(function) => self.function(function),
            ExprKind::Call(callee, arguments) => self.call(expr, callee, arguments, is_outcome),
            ExprKind::Attribute(owner, name) => {
                let (owner, name) = (self.expression(owner), name.clone());
                Operand::code(move |frame| attribute(&owner.run(frame)?, &name).map_err(at))
            }
            ExprKind::Index(owner, index) => {
                let (owner, index) = (self.expression(owner), self.expression(index));
                Operand::code(move |frame| owner.with_both(&index, frame, span, Value::item))
            }
            ExprKind::Slice(owner, bounds) => {
                let (owner, bounds) = (self.expression(owner), self.bounds(bounds));
                Operand::code(move |frame| {
                    let (held, bounds) = (owner.prepare(frame)?, bounds.run(frame)?);
                    let slice = owner.view(frame, &held)?.slice(&bounds).map_err(at)?;
                    let [start, stop, step] = bounds;
                    start.discard();
                    stop.discard();
                    step.discard();
                    held.discard();
                    Ok(slice)
                })
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
        }
    }

    /// How far an iterator of this name must have got for its use here to be a slip.
    fn spent_at(&mut self, name: &Name) -> Option<Progress> {
        let is_quantified = self.shelter > self.functions;
        let is_global = matches!(self.place(name), Place::Global(_));
        match self.functions {
            _ if self.is_drawing || !is_global => None,
            0 => (is_quantified || self.purpose == Purpose::Claim).then_some(Progress::Begun),
            _ => is_quantified.then_some(Progress::Finished),
        }
    }

    /// Whether this is a function's own name, which may hold `None` in place of a function.
    pub(super) fn is_optional(&mut self, expr: &Expr) -> bool {
        let is_own = expr.as_name().is_some_and(|n| !matches!(self.place(n), Place::Global(_)));
        self.functions > 0 && (is_own || matches!(expr.kind, ExprKind::Index(..)))
    }

    fn name(&mut self, name: &Name, span: Span) -> Operand {
        match self.resolve(name) {
            Place::Slot(at) => Operand::Slot(at, Box::new((name.clone(), span))),
            Place::Global(variable) => {
                let (globals, locals) = (Rc::downgrade(&self.globals), self.locals_in_reach());
                Operand::code(move |_| {
                    variable.get().ok_or_else(|| {
                        globals.upgrade().unwrap_or_default().missing(&variable, &locals).at(span)
                    })
                })
            }
            place => {
                let name = name.clone();
                Operand::code(move |frame| place.get(frame).ok_or_else(|| unassigned(&name, span)))
            }
        }
    }

    pub(super) fn bounds(&mut self, bounds: &[Option<Expr>; 3]) -> Bounds {
        Bounds(bounds.each_ref().map(|bound| match bound {
            Some(bound) => self.expression(bound),
            None => Operand::Constant(Value::None),
        }))
    }

    fn tuple(&mut self, items: &[Expr]) -> Operand {
        let items: Vec<_> = items.iter().map(|item| self.expression(item)).collect();
        let constant = |item: &Operand| {
            if let Operand::Constant(value) = item { Some(value.clone()) } else { None }
        };
        if let Some(values) = items.iter().map(constant).collect::<Option<Vec<_>>>() {
            return Operand::Constant(Value::tuple(values));
        }
        let items = match <[Operand; 2]>::try_from(items) {
            Ok([a, b]) => {
                return Operand::code(move |frame| {
                    budget::spend(4)?;
                    Ok(Value::pair(a.run(frame)?, b.run(frame)?))
                });
            }
            Err(items) => items,
        };
        Operand::code(move |frame| {
            budget::spend(4)?;
            if let [a, b, c] = &items[..] {
                return Ok(Value::short_tuple([a.run(frame)?, b.run(frame)?, c.run(frame)?], 3));
            }
            if let [only] = &items[..] {
                return Ok(Value::short_tuple([only.run(frame)?, Value::None, Value::None], 1));
            }
            Ok(Value::tuple_of(items.iter().map(|item| item.run(frame)).collect::<Result<_>>()?))
        })
    }

    fn sequence(
        &mut self,
        items: &[Expr],
        make: impl Fn(Vec<Value>) -> Result<Value> + 'static,
        span: Span,
    ) -> Operand {
        let compile = |item: &Expr| match &item.kind {
            ExprKind::Starred(many) => (true, self.expression(many)),
            _ => (false, self.expression(item)),
        };
        let items: Vec<_> = items.iter().map(compile).collect();
        Operand::code(move |frame| {
            budget::spend(4)?;
            let mut values = Vec::with_capacity(items.len());
            for (is_starred, item) in &items {
                match item.run(frame)? {
                    many if *is_starred => values.extend(many.to_vec().map_err(|f| f.at(span))?),
                    one => values.push(one),
                }
            }
            make(values).map_err(|fault| fault.at(span))
        })
    }

    fn dict(&mut self, entries: &[(Option<Expr>, Expr)], span: Span) -> Operand {
        let compile = |(key, value): &(Option<Expr>, Expr)| {
            (key.as_ref().map(|key| self.expression(key)), self.expression(value))
        };
        let entries: Vec<_> = entries.iter().map(compile).collect();
        Operand::code(move |frame| {
            budget::spend(8)?;
            let mut dict = Entries::default();
            for (key, value) in &entries {
                let key = key.as_ref().map(|key| key.run(frame)).transpose()?;
                match (key, value.run(frame)?) {
                    (Some(key), value) => dict.insert(key, value),
                    (None, Value::Dict(more)) => dict.absorb(&more.read()),
                    (None, other) => Err(other.mismatch("what follows `**`", "a dict")),
                }
                .map_err(|fault| fault.at(span))?;
            }
            Ok(Value::Dict(Dict::new(dict)))
        })
    }

    fn text(&mut self, parts: &[TextPart]) -> Code<String> {
        let compile = |part: &TextPart| -> Code<String> {
            match part {
                TextPart::Literal(text) => {
                    let text = text.clone();
                    Code::new(move |_| budget::allocate(text.len(), 1).map(|()| text.clone()))
                }
                TextPart::Field { value, repr, spec } => {
                    let (value, repr, spec) = (self.expression(value), *repr, self.text(spec));
                    Code::new(move |frame| {
                        let value = value.run(frame)?;
                        if repr { value.repr()?.into() } else { value }.format(&spec.run(frame)?)
                    })
                }
            }
        };
        let parts: Vec<_> = parts.iter().map(compile).collect();
        Code::new(move |frame| parts.iter().map(|part| part.run(frame)).collect())
    }

    pub(super) fn function(&mut self, syntax: &Rc<syntax::Function>) -> Operand {
        let parameters = &syntax.parameters;
        let default =
            |p: &syntax::Parameter| p.default.as_ref().map(|value| self.expression(value));
        let defaults: Vec<_> = parameters.iter().map(default).collect();
        let mut scope = Scope::around(&syntax.body, []);
        scope.slots = parameters.len();
        let places =
            parameters.iter().enumerate().map(|(at, p)| (at, scope.declare_parameter(&p.name, at)));
        let shared_parameters =
            places.filter(|(_, place)| matches!(place, Place::Cell(_))).collect();
        for name in bound_names(&syntax.body) {
            if scope.locals.iter().all(|(local, _)| *local != name) {
                scope.declare(&name);
            }
        }
        self.scopes.push(scope);
        self.shelter += 1;
        self.functions += 1;
        let body = self.block(&syntax.body);
        self.functions -= 1;
        self.shelter -= 1;
        let (layout, captures) = self.leave();
        let is_plain = parameters.iter().all(|parameter| parameter.kind == ParameterKind::Plain);
        let plain_arity = is_plain.then_some(parameters.len());
        let code = Rc::new(Compiled {
            syntax: syntax.clone(),
            body,
            layout,
            plain_arity,
            shared_parameters,
        });
        Operand::code(move |frame| {
            let defaults =
                defaults.iter().map(|default| default.as_ref().map(|d| d.run(frame)).transpose());
            let defaults = defaults.collect::<Result<_>>()?;
            let captured = capture(&captures, frame);
            Ok(Value::Function(Rc::new(Function { code: code.clone(), defaults, captured })))
        })
    }
}

pub fn is_starred(item: &Expr) -> bool {
    matches!(item.kind, ExprKind::Starred(_))
}

pub fn capture(places: &[Place], frame: &Frame) -> Vec<Rc<Variable>> {
    let variable =
        |place: &Place| place.variable(frame).expect("captured names have cells").clone();
    places.iter().map(variable).collect()
}

pub struct Bounds([Operand; 3]);

impl Bounds {
    #[inline(always)]
    pub fn run(&self, frame: &mut Frame) -> Result<[Value; 3]> {
        Ok([self.0[0].run(frame)?, self.0[1].run(frame)?, self.0[2].run(frame)?])
    }
}

/// A closure of its own for each operator, so that none looks at `op` while it runs.
fn binary(op: BinaryOp, left: Operand, right: Operand, span: Span) -> Operand {
    macro_rules! for_each_of {
        ($($op:ident)*) => {
            match op {
                $(BinaryOp::$op => Operand::code(move |frame| {
                    left.with_both(&right, frame, span, |a, b| a.binary(BinaryOp::$op, b))
                }),)*
            }
        };
    }
    for_each_of!(Add Sub Mul Div FloorDiv Mod Pow And Or Xor ShiftLeft ShiftRight)
}
