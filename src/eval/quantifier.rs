//! `all` and `any` over a generator: in full, up to a bound, or by the prover.
//!
//! Clauses are looped over until one draws on `naturals` with no `test_to`. That clause and all
//! after it go to the prover as a [`Question`], once for each case of the clauses before.

use std::cell::Cell;
use std::rc::Rc;

use super::compile::{Cursor, Frame, Loop, Place, Step};
use super::native::{Args, Object};
use super::run;
use super::symbolic::prove;
use super::truth::{Standing, Tally, Truth};
use super::value::{Iter, Progress, Range, Value};
use crate::fault::{Fault, Result, bail};
use crate::number::group_digits;
use crate::source::Span;
use crate::syntax::{BinaryOp, Comprehension, Expr, ExprKind, Name};

/// What the prover is asked.
pub struct Question<'a> {
    pub is_any: bool,
    pub span: Span,
    pub comprehension: &'a Comprehension,
    /// The clauses before this one have bound their names already.
    pub first_clause: usize,
    /// The value of a name as seen from that clause. `naturals` has none, unless it is shadowed.
    pub names: &'a dyn Fn(&str) -> Option<Value>,
}

/// Whether a clause's source is spelt `naturals` or `naturals(…)`.
pub fn names_naturals(source: &Expr) -> bool {
    let callee = if let ExprKind::Call(callee, _) = &source.kind { callee } else { source };
    callee.as_name().is_some_and(|name| &**name == "naturals")
}

/// The value of such a source. It never reaches the author's code.
pub(super) struct Naturals {
    start: Value,
    test_to: Option<Value>,
}

impl Object for Naturals {
    fn type_name(&self) -> &'static str {
        "naturals"
    }
}

impl Naturals {
    pub fn value(args: Args) -> Result<Value> {
        if args.positional.len() > 1 {
            bail!("`naturals` takes only its start by position: write the bound as `test_to=…`");
        }
        let ([], [start, test_to]) = args.bind([], ["start", "test_to"])?;
        let start = start.map_or(Ok(0.into()), |start| start.to_big("the start of `naturals`"))?;
        let test_to = test_to.map(|bound| bound.to_big("`test_to`")).transpose()?;
        Ok(Value::object(Self { start: start.into(), test_to: test_to.map(Value::from) }))
    }
}

/// An outermost quantifier outside all functions. One that runs, but never with a case, makes any
/// claim that rests on it vacuous.
pub(super) struct Watch {
    pub span: Span,
    pub is_any: bool,
    pub has_run: Cell<bool>,
    pub had_case: Cell<bool>,
}

impl Watch {
    pub fn record(&self, cases: u64) {
        self.has_run.set(true);
        self.had_case.set(self.had_case.get() || cases > 0);
    }

    pub fn vacuity(&self) -> Option<Fault> {
        let name = if self.is_any { "any" } else { "all" };
        (self.has_run.get() && !self.had_case.get()).then(|| {
            Fault::unknown(format!("this claim is vacuous: its `{name}` has no case to try"))
                .help("look at the bounds and the filters")
                .at(self.span)
        })
    }
}

/// Notes a flaw if `source` is an iterator that has got at least as far as `progress`.
pub(super) fn mind_spent(source: &Value, progress: Progress, span: Span) {
    if matches!(source, Value::Stream(stream) if stream.progress() >= progress) {
        let fault =
            Fault::new("this iterator was already drawn from, so the claim would miss cases")
                .note("an iterator gives each item only once")
                .help("keep its items with `list(…)`");
        run::flaw(fault.at(span));
    }
}

pub(super) struct Quantifier {
    pub is_any: bool,
    /// That of the generator.
    pub span: Span,
    pub syntax: Rc<Comprehension>,
    pub cases: Loop,
    /// For each clause, where the names in reach of its source are kept, if it names `naturals`.
    pub reach: Vec<Vec<(Name, Place)>>,
    /// A list is made whole before it is searched, so its later errors still count.
    pub is_list: bool,
    /// Whether it stands outside all functions.
    pub is_open: bool,
}

impl Quantifier {
    pub fn run(&self, frame: &mut Frame, wants_detail: bool) -> Result<Tally> {
        let mut tally = Tally::new(self.is_any);
        let (mut ranges, mut is_bounded, mut is_infinite) = (Vec::new(), false, false);
        let mut cursor = Cursor::default();
        let mut is_decided = false;
        self.cases.begin(frame);
        while !is_decided {
            let open = |clause: usize, source: Value| -> Result<Option<Iter>> {
                if self.is_open {
                    mind_spent(&source, Progress::Begun, self.syntax.clauses[clause].source.span);
                }
                let items = match source.downcast::<Naturals>() {
                    Some(Naturals { test_to: None, .. }) => return Ok(None),
                    Some(Naturals { start, test_to: Some(last) }) => {
                        is_bounded = true;
                        Range::value(start, &last.binary(BinaryOp::Add, &1.into())?, &1.into())?
                    }
                    None if wants_detail && clause == 0 => source,
                    None => return source.iterate().map(Some),
                };
                if ranges.len() < 8 {
                    ranges.extend(self.describe(clause, &items)?);
                }
                items.iterate().map(Some)
            };
            let (case, bound) = match cursor.step(&self.cases, frame, open)? {
                Step::End => break,
                Step::Case => (self.cases.element.run(frame)?, self.syntax.clauses.len()),
                Step::Unopened(clause) => {
                    is_infinite = true;
                    let truth = self.ask_prover(clause, frame)?;
                    tally.truth.standing = tally.truth.standing.max(Standing::Proved);
                    if truth.cases == Some(0) {
                        continue;
                    }
                    (truth.into(), clause)
                }
            };
            is_decided = tally.add(&case)?;
            if is_decided && (wants_detail || is_infinite) {
                tally.truth.example = self.cases.bindings(bound, frame);
                if let (Value::Truth(truth), true) = (&case, bound < self.syntax.clauses.len()) {
                    tally.truth.example.extend(truth.example.iter().cloned());
                }
            }
            case.discard();
        }
        while self.is_list && is_decided && cursor.next_case(&self.cases, frame)? {
            self.cases.element.run(frame)?;
        }
        if is_bounded && !is_decided {
            tally.truth.standing = Standing::Tested;
        }
        if !ranges.is_empty() {
            let inner = std::mem::take(&mut tally.truth.ranges);
            tally.truth.cover(&[ranges, inner].concat());
        }
        tally.truth.cases = (!is_infinite).then_some(tally.cases);
        Ok(tally)
    }

    fn ask_prover(&self, first_clause: usize, frame: &Frame) -> Result<Truth> {
        let reach = &self.reach[first_clause];
        let names = |name: &str| reach.iter().find(|(known, _)| &**known == name)?.1.get(frame);
        prove(&Question {
            is_any: self.is_any,
            span: self.span,
            comprehension: &self.syntax,
            first_clause,
            names: &names,
        })
    }

    /// `n from 1 to 1,000`, if the clause is that simple.
    fn describe(&self, clause: usize, items: &Value) -> Result<Option<String>> {
        let (Some(name), Value::Range(range)) =
            (self.syntax.clauses[clause].target.as_name(), items)
        else {
            return Ok(None);
        };
        let (Value::Int(1), true) = (&range.step, items.truthy()?) else { return Ok(None) };
        let grouped = |bound: &Value| match bound.brief() {
            digits if digits.starts_with('-') || digits.ends_with('…') => digits,
            digits => group_digits(&digits, ',', 3),
        };
        let last = range.item(&Value::Int(-1))?;
        Ok(Some(format!("{name} from {} to {}", grouped(&range.start), grouped(&last))))
    }
}

/// `all` or `any` over a value that is no generator written in place.
pub(super) fn over_items(is_any: bool, items: &Value) -> Result<Tally> {
    let (mut tally, mut items) = (Tally::new(is_any), items.iterate()?);
    while let Some(case) = items.advance()? {
        if tally.add(&case)? {
            break;
        }
    }
    tally.truth.cases = Some(tally.cases);
    Ok(tally)
}
