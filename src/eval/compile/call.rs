//! Compiles calls, and those built-ins that take a generator without making one.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::scope::add_all_names;
use super::{Compiler, Frame, Loop, Operand, Place};
use crate::eval::library::{Extreme, Method};
use crate::eval::native::{Args, Builtin};
use crate::eval::quantifier::{self, Naturals, Quantifier, Watch};
use crate::eval::value::{Progress, Value};
use crate::fault::{Fault, Result, bail};
use crate::source::Span;
use crate::syntax::{
    Argument, ArgumentKind, BinaryOp, Comprehension, ComprehensionKind, Expr, ExprKind, Name,
};

const CONSUMERS: &[&str] =
    &["all", "any", "sum", "min", "max", "tuple", "list", "set", "frozenset", "sorted", "dict"];

/// The generator in a call such as `sum(… for …)`, which runs in the caller's frame.
pub fn inlined_generator(call: &Expr) -> Option<&Expr> {
    let (name, argument) = with_one_argument(call)?;
    let is_generator = matches!(&argument.kind, ExprKind::Comprehension(c) if c.kind == ComprehensionKind::Generator);
    (is_generator && CONSUMERS.contains(&name)).then_some(argument)
}

fn with_one_argument(call: &Expr) -> Option<(&str, &Expr)> {
    let ExprKind::Call(callee, arguments) = &call.kind else { return None };
    let [Argument { kind: ArgumentKind::Positional, value }] = &arguments[..] else { return None };
    Some((callee.as_name()?, value))
}

struct Arguments(Vec<(ArgumentKind, Operand)>);

impl Arguments {
    #[inline(always)]
    fn pass(
        &self,
        frame: &mut Frame,
        name: &str,
        span: Span,
        call: impl FnOnce(Args) -> Result<Value>,
    ) -> Result<Value> {
        let through = |fault: Fault| fault.through(span);
        if let Some(only) = self.sole() {
            let held = only.prepare(frame)?;
            let positional = std::slice::from_ref(only.view(frame, &held)?);
            let result = call(Args { name, positional, keywords: &[] }).map_err(through)?;
            held.discard();
            return Ok(result);
        }
        if let [(ArgumentKind::Positional, first), (ArgumentKind::Positional, second)] = &self.0[..]
        {
            let positional = [first.run(frame)?, second.run(frame)?];
            let result = call(Args { name, positional: &positional, keywords: &[] });
            let (result, [first, second]) = (result.map_err(through)?, positional);
            first.discard();
            second.discard();
            return Ok(result);
        }
        let (mut positional, mut keywords) = (SmallVec::new(), Vec::new());
        self.evaluate(frame, &mut positional, &mut keywords).map_err(|fault| fault.at(span))?;
        let result = call(Args { name, positional: &positional, keywords: &keywords });
        positional.drain(..).for_each(Value::discard);
        result.map_err(through)
    }

    #[inline(always)]
    fn sole(&self) -> Option<&Operand> {
        if let [(ArgumentKind::Positional, only)] = &self.0[..] { Some(only) } else { None }
    }

    fn evaluate(
        &self,
        frame: &mut Frame,
        positional: &mut SmallVec<[Value; 4]>,
        keywords: &mut Vec<(Name, Value)>,
    ) -> Result<()> {
        for (kind, argument) in &self.0 {
            match (kind, argument.run(frame)?) {
                (ArgumentKind::Positional, value) => positional.push(value),
                (ArgumentKind::Keyword(name), value) => keywords.push((name.clone(), value)),
                (ArgumentKind::Star, many) => positional.extend(many.to_vec()?),
                (ArgumentKind::DoubleStar, Value::Dict(dict)) => {
                    for (key, value) in dict.read().iter() {
                        crate::budget::spend(8 + keywords.len())?;
                        let name = key.to_str("a keyword")?;
                        if keywords.iter().any(|(given, _)| &**given == name) {
                            bail!("the keyword `{name}` is given twice");
                        }
                        keywords.push((name.into(), value.clone()));
                    }
                }
                (_, other) => return Err(other.mismatch("what follows `**`", "a dict")),
            }
        }
        Ok(())
    }
}

impl Compiler {
    fn arguments(&mut self, arguments: &[Argument]) -> Arguments {
        Arguments(arguments.iter().map(|a| (a.kind.clone(), self.expression(&a.value))).collect())
    }

    pub(super) fn call(
        &mut self,
        call: &Expr,
        callee: &Expr,
        arguments: &[Argument],
        is_outcome: bool,
    ) -> Operand {
        let span = call.span;
        if let Some((name @ ("all" | "any"), argument)) = with_one_argument(call) {
            return self.quantifier(name == "any", callee, argument, span, is_outcome);
        }
        if let Some(Expr { kind: ExprKind::Comprehension(generator), .. }) = inlined_generator(call)
        {
            let (callee, cases) = (self.expression(callee), self.plain_cases(generator));
            return Operand::code(move |frame| {
                consume(&callee.run(frame)?, &cases, frame).map_err(|fault| fault.through(span))
            });
        }
        if let ExprKind::Attribute(owner, name) = &callee.kind {
            let (owner, method) = (self.expression(owner), Method::named(name));
            let (arguments, name) = (self.arguments(arguments), name.clone());
            let is_append = &*name == "append";
            return Operand::code(move |frame| {
                let owner = owner.run(frame)?;
                let result = match (&owner, arguments.sole()) {
                    (Value::List(list), Some(item)) if is_append => {
                        let item = item.run(frame)?;
                        list.write().map_err(|fault| fault.through(span))?.push(item);
                        Value::None
                    }
                    _ => arguments.pass(frame, &name, span, |args| method.call(&owner, args))?,
                };
                owner.discard();
                Ok(result)
            });
        }
        let is_plain = arguments.iter().all(|argument| argument.kind == ArgumentKind::Positional);
        let plain_count = if is_plain { arguments.len() } else { usize::MAX };
        let global = callee.as_name().and_then(|name| match self.resolve(name) {
            Place::Global(variable) => Some(variable),
            _ => None,
        });
        let draws = callee.as_name().is_some_and(|name| match &**name {
            "next" => true,
            "islice" | "takewhile" => self.shelter == 0,
            _ => false,
        });
        let callee = self.expression(callee);
        let outer = std::mem::replace(&mut self.is_drawing, draws);
        let arguments = self.arguments(arguments);
        self.is_drawing = outer;
        Operand::code(move |frame| {
            let wants_detail = is_outcome && frame.wants_detail;
            let callee = match global.as_ref().and_then(|variable| variable.get()) {
                Some(callee) => callee,
                None => callee.run(frame)?,
            };
            match callee {
                Value::Builtin(builtin) => {
                    callee.discard();
                    call_builtin(builtin, &arguments, frame, span)
                }
                Value::Function(function) if function.code.plain_arity == Some(plain_count) => {
                    let mut is_inside = false;
                    let result = function.invoke(wants_detail, |slots| {
                        for (slot, (_, argument)) in slots.iter_mut().zip(&arguments.0) {
                            *slot = Some(argument.run(frame)?);
                        }
                        is_inside = true;
                        Ok(())
                    });
                    result.map_err(|fault| if is_inside { fault.through(span) } else { fault })
                }
                other => arguments.pass(frame, "", span, |args| match &other {
                    Value::Function(function) => function.call_with(args, wants_detail),
                    _ => other.call_with(args),
                }),
            }
        })
    }

    fn quantifier(
        &mut self,
        is_any: bool,
        callee: &Expr,
        argument: &Expr,
        span: Span,
        is_outcome: bool,
    ) -> Operand {
        let watch = (self.shelter == 0).then(|| {
            Rc::new(Watch { span, is_any, has_run: Cell::new(false), had_case: Cell::new(false) })
        });
        self.watches.extend(watch.clone());
        let callee = self.expression(callee);
        self.shelter += 1;
        let cases = match &argument.kind {
            ExprKind::Comprehension(syntax)
                if matches!(
                    syntax.kind,
                    ComprehensionKind::Generator | ComprehensionKind::List
                ) =>
            {
                Ok(self.quantified_cases(is_any, argument, syntax))
            }
            _ => Err(self.expression(argument)),
        };
        self.shelter -= 1;
        let name = if is_any { "any" } else { "all" };
        let is_open = self.functions == 0;
        Operand::code(move |frame| {
            let at = |fault: Fault| fault.at(span);
            let callee = callee.run(frame)?;
            let is_built_in = matches!(callee, Value::Builtin(builtin) if builtin.name == name);
            let wants_detail = is_outcome && frame.wants_detail;
            let tally = match (&cases, is_built_in) {
                (Ok(quantifier), true) => quantifier.run(frame, wants_detail),
                (Err(items), true) => {
                    let items = items.run(frame)?;
                    if is_open {
                        quantifier::mind_spent(&items, Progress::Begun, span);
                    }
                    quantifier::over_items(is_any, &items)
                }
                (Ok(quantifier), false) => {
                    return consume(&callee, &quantifier.cases, frame).map_err(at);
                }
                (Err(items), false) => return callee.call(&[items.run(frame)?]).map_err(at),
            }
            .map_err(at)?;
            if let Some(watch) = &watch {
                watch.record(tally.cases);
            }
            Ok(tally.finish(wants_detail))
        })
    }

    fn quantified_cases(
        &mut self,
        is_any: bool,
        argument: &Expr,
        syntax: &Rc<Comprehension>,
    ) -> Quantifier {
        let is_list = syntax.kind == ComprehensionKind::List;
        let mut reach = Vec::new();
        let cases = self.cases(syntax, |compiler, _, clause| {
            reach.push(Vec::new());
            if is_list || !quantifier::names_naturals(&clause.source) {
                return compiler.expression(&clause.source);
            }
            let mut mentioned = FxHashSet::default();
            add_all_names(argument, &mut mentioned);
            reach.pop();
            reach.push(
                mentioned.into_iter().map(|name| (name.clone(), compiler.place(&name))).collect(),
            );
            compiler.naturals(&clause.source)
        });
        Quantifier {
            is_any,
            span: argument.span,
            syntax: syntax.clone(),
            cases,
            reach,
            is_list,
            is_open: self.functions == 0,
        }
    }

    /// The only place where the name `naturals` has a meaning, unless the author gave it another.
    fn naturals(&mut self, source: &Expr) -> Operand {
        let (span, place) = (source.span, self.resolve(&"naturals".into()));
        let arguments = match &source.kind {
            ExprKind::Call(_, arguments) => Some(self.arguments(arguments)),
            _ => None,
        };
        Operand::code(move |frame| match (place.get(frame), &arguments) {
            (None, Some(arguments)) => arguments.pass(frame, "naturals", span, Naturals::value),
            (None, None) => {
                Naturals::value(Args { name: "naturals", positional: &[], keywords: &[] })
            }
            (Some(own), Some(arguments)) => {
                arguments.pass(frame, "", span, |args| own.call_with(args))
            }
            (Some(own), None) => Ok(own),
        })
    }
}

#[inline(always)]
fn call_builtin(
    builtin: &Builtin,
    arguments: &Arguments,
    frame: &mut Frame,
    span: Span,
) -> Result<Value> {
    // What `tuple` is handed is often a list that nothing else holds.
    if let Some(Operand::Code(items)) = arguments.sole()
        && builtin.name == "tuple"
    {
        return items.run(frame)?.into_tuple().map_err(|fault| fault.through(span));
    }
    arguments.pass(frame, builtin.name, span, builtin.run)
}

fn consume(callee: &Value, cases: &Loop, frame: &mut Frame) -> Result<Value> {
    let Value::Builtin(builtin) = callee else {
        // The author has taken over the name, and gets the items as if from a generator.
        let mut items = cases.collect(frame)?.iterate()?;
        return callee.call(&[Value::stream(move || items.advance())]);
    };
    match builtin.name {
        "sum" => {
            let mut total = Value::Int(0);
            cases.each(frame, |term| total.absorb(BinaryOp::Add, term))?;
            Ok(total)
        }
        "min" | "max" => {
            let mut extreme = Extreme::new(builtin.name);
            cases.each(frame, |item| extreme.offer(item, None))?;
            extreme.finish(None)
        }
        "tuple" => cases.collect(frame)?.into_tuple(),
        _ => callee.call(&[cases.collect(frame)?]),
    }
}
