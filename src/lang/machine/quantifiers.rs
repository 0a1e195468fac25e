//! `all` and `any`: in full, up to a bound, or by the prover.
//!
//! Clauses are looped over until one draws on a domain with no `test_to`. That clause and all
//! after it go to the prover as a [`Question`], once for each case of the clauses before.
//!
//! A tally's register holds the number of cases so far, inverted once one has ended the search.
//! Where more has to be kept it holds a [`Search`], and a list if the page has its own `all`.

use std::cell::RefCell;
use std::rc::Rc;

use dashu_base::Gcd;
use dashu_int::IBig;

use super::Engine;
use super::evidence::Trial;
use super::folds;
use super::pacing::Paced;
use super::stack::Frame;
use crate::base::fault::{Fault, Result, bail};
use crate::base::source::Span;
use crate::lang::code::{Quantifier, Register};
use crate::lang::syntax::{BinaryOp, Comprehension, ComprehensionKind, Local, Name};
use crate::lang::value::truth::{self, Tally, Truth};
use crate::lang::value::{Meaning, Namespace, Object, Range, Standing, Value};
use crate::number::{Number, group_digits};

/// What the prover is asked.
pub struct Question<'a> {
    pub is_any: bool,
    pub comprehension: &'a Comprehension,
    /// The clauses before this one have bound their names already.
    pub first_clause: usize,
    /// The variables around it that have a value, the names of those clauses among them.
    pub locals: Vec<(Local, Value)>,
    pub namespace: &'a Rc<Namespace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Realm {
    Integers,
    Reals,
}

/// What `naturals`, `integers` and `reals` give. It never reaches the author's code.
pub struct Domain {
    pub realm: Realm,
    pub start: Option<Value>,
    pub test_to: Option<Value>,
}

impl Object for Domain {
    fn type_name(&self) -> &'static str {
        "domain"
    }
}

impl Domain {
    /// The values to test, and what they are in words.
    fn trials(&self, last: &Value) -> Result<(Value, Option<String>)> {
        let one = Value::Int(1);
        if self.realm == Realm::Integers {
            let first =
                self.start.clone().map_or_else(|| Value::Int(0).binary(BinaryOp::Sub, last), Ok)?;
            return Ok((Range::value(&first, &last.binary(BinaryOp::Add, &one)?, &one)?, None));
        }
        let most = last.to_int("`test_to`")?;
        let pairs = (1..=most).flat_map(move |below| (0..=most).map(move |above| (above, below)));
        let mut pairs = pairs.flat_map(|(above, below)| {
            [(above, below), (-above, below)].into_iter().take(1 + usize::from(above > 0))
        });
        let start = self.start.clone();
        let next = move || {
            for (above, below) in pairs.by_ref() {
                let value = Value::from(Number::fraction(above.into(), below.into())?);
                if IBig::from(above).gcd(&IBig::from(below)).is_one()
                    && start.as_ref().map_or(Ok(true), |start| start.precedes(&value, true))?
                {
                    return Ok(Some(value));
                }
            }
            Ok(None)
        };
        Ok((
            Value::stream(next),
            Some(format!("among the fractions whose terms are at most {}", grouped(last))),
        ))
    }
}

/// An outermost quantifier outside all functions. One that runs, but never with a case, makes any
/// claim that rests on it vacuous.
pub struct Watch {
    span: Span,
    is_any: bool,
    had_case: bool,
}

impl Watch {
    pub fn vacuity(&self) -> Option<Fault> {
        let name = if self.is_any { "any" } else { "all" };
        (!self.had_case).then(|| {
            Fault::unknown(format!("this claim is vacuous: its `{name}` has no case to try"))
                .help("look at the bounds and the filters")
                .at(self.span)
        })
    }
}

#[cold]
pub fn spent() -> Fault {
    Fault::new("this iterator was already drawn from, so the claim would miss cases")
        .note("an iterator gives each item only once")
        .help("keep its items with `list(…)`")
}

struct Search {
    tally: Tally,
    wants_detail: bool,
    ranges: Vec<String>,
    is_bounded: bool,
    is_uncounted: bool,
}

impl Object for RefCell<Search> {
    fn type_name(&self) -> &'static str {
        "search"
    }
}

fn search_of(tally: Tally, wants_detail: bool) -> Value {
    Value::object(RefCell::new(Search {
        tally,
        wants_detail,
        ranges: Vec::new(),
        is_bounded: false,
        is_uncounted: false,
    }))
}

/// The search that a register holds, which a count is first turned into.
fn detailed(is_any: bool, tally: &mut Value) -> Result<&RefCell<Search>> {
    if let Value::Int(cases) = *tally {
        tally.put(search_of(Tally { cases: cases as u64, ..Tally::new(is_any) }, false));
    }
    tally.downcast().ok_or_else(|| {
        Fault::new("an infinite set can only be handed to the built-in `all` or `any`")
    })
}

fn site_of<'a>(frame: Frame, site: usize) -> &'a Quantifier {
    &frame.function().unit.code.quantifiers[site]
}

#[inline(never)]
pub fn begin(frame: Frame, tally: Register, site: u32, wants_detail: bool) {
    let site = site_of(frame, site as usize);
    let start = match frame.get(tally.plus(1)).meaning()
        == if site.is_any { Meaning::Any } else { Meaning::All }
    {
        false => Value::list([]),
        true if wants_detail && site.is_outcome => search_of(Tally::new(site.is_any), true),
        true => Value::Int(0),
    };
    frame.set(tally, start);
}

/// Says whether this case is the first to end the search.
#[inline(never)]
pub fn add(is_any: bool, tally: &mut Value, case: &Value) -> Result<bool> {
    match (&mut *tally, case) {
        (Value::Int(..0), _) => Ok(false),
        (Value::List(_), _) => folds::gather(tally, case.clone()).map(|()| false),
        (Value::Int(count), _) if !matches!(case, Value::Truth(_) | Value::Tuple(_)) => {
            let decides = case.truthy()? == is_any;
            *count = if decides { !(*count + 1) } else { *count + 1 };
            Ok(decides)
        }
        _ => {
            let tally = &mut detailed(is_any, tally)?.borrow_mut().tally;
            Ok(!tally.is_decided && tally.add(case).map(|()| tally.is_decided)?)
        }
    }
}

/// `all` or `any` over a value that is no generator written in place.
pub fn of_items(frame: Frame, site: usize, tally: &Value, items: &Value) -> Result<Value> {
    if let Value::List(_) = tally {
        return Ok(Value::tuple([items.clone()]));
    }
    Ok(search_of(
        Tally::of_items(site_of(frame, site).is_any, items)?,
        matches!(tally, Value::Object(_)),
    ))
}

/// Gives the items of a clause's source, or `None` if they have no end.
pub fn open_domain(
    frame: Frame,
    site: usize,
    clause: usize,
    tally: Register,
    source: &Value,
) -> Result<Value> {
    let made;
    let source = match source.meaning() {
        Meaning::Domain => {
            made = source.call(&[])?;
            &made
        }
        _ => source,
    };
    let Some(domain) = source.downcast::<Domain>() else {
        // The page has taken the name for its own use.
        return if source.is_none() {
            bail!("None has no items to go through")
        } else {
            Ok(source.clone())
        };
    };
    let site = site_of(frame, site);
    let mut search = detailed(site.is_any, frame.at(tally))?.borrow_mut();
    let Some(last) = &domain.test_to else {
        search.is_uncounted = true;
        search.tally.truth.standing = search.tally.truth.standing.max(Standing::Proved);
        return Ok(Value::None);
    };
    search.is_bounded = true;
    let (items, words) = domain.trials(last)?;
    let words = match &items {
        Value::Range(range) if items.truthy()? => {
            Some(from_to(&range.start, &range.item(&Value::Int(-1))?))
        }
        _ => words,
    };
    search.cover(site, clause, words);
    Ok(items)
}

/// Notes the range of the first clause, if it is that simple.
pub fn describe(frame: Frame, site: usize, parts: &[Value]) {
    if let [tally, Value::Int(stop), start @ Value::Int(first), Value::Int(1)] = parts
        && first < stop
        && let Some(search) = tally.downcast::<RefCell<Search>>()
    {
        search.borrow_mut().cover(
            site_of(frame, site),
            0,
            Some(from_to(start, &Value::Int(stop - 1))),
        );
    }
}

fn from_to(first: &Value, last: &Value) -> String {
    format!("from {} to {}", grouped(first), grouped(last))
}

fn grouped(bound: &Value) -> String {
    match bound.brief() {
        digits if digits.starts_with('-') || digits.ends_with('…') => digits,
        digits => group_digits(&digits, ',', 3),
    }
}

impl Search {
    fn cover(&mut self, site: &Quantifier, clause: usize, words: Option<String>) {
        let name = site.cases.as_ref().and_then(|cases| cases.clauses[clause].target.as_var());
        if let (Some(name), Some(words), true) = (name, words, self.ranges.len() < 8) {
            self.ranges.push(format!("{} {words}", name.name));
        }
    }
}

/// Lets a search see whether a list has met a case that decides.
pub fn share_tally(frame: Frame, site: usize, tally: Register) -> Result<()> {
    let site = site_of(frame, site);
    let is_list = site.cases.as_ref().is_some_and(|cases| cases.kind == ComprehensionKind::List);
    if is_list && matches!(frame.get(tally), Value::Int(0..)) {
        detailed(site.is_any, frame.at(tally))?;
    }
    Ok(())
}

pub fn is_decided(tally: &Value) -> bool {
    let search = tally.downcast::<RefCell<Search>>();
    matches!(tally, Value::Int(..0))
        || search.is_some_and(|search| search.borrow().tally.is_decided)
}

/// Notes the cases that a search has passed over, which may be too many to count.
pub fn count_unlisted(tally: &Value, cases: Option<u64>, covered: Option<String>) {
    if let Some(mut search) = tally.downcast::<RefCell<Search>>().map(RefCell::borrow_mut) {
        let total = cases.and_then(|cases| cases.checked_add(search.tally.cases));
        search.is_uncounted |= total.is_none();
        search.tally.cases = total.unwrap_or(search.tally.cases);
        search.tally.truth.cover(covered.as_slice());
    }
}

/// Keeps the case that ended the search. The prover's answer has the rest of it.
pub fn keep_example(tally: &Value, case: &Value, example: Vec<(Name, Value)>, is_proved: bool) {
    let Some(mut search) = tally.downcast::<RefCell<Search>>().map(RefCell::borrow_mut) else {
        return;
    };
    search.tally.truth.example = example;
    if let (Value::Truth(answer), true) = (case, is_proved) {
        search.tally.truth.example.extend(answer.example.iter().cloned());
    }
}

impl Engine {
    /// The value of an `and` or an `or` that `first` has not settled.
    #[inline(never)]
    pub(super) fn connect(&self, is_or: bool, first: &Truth, right: Value) -> Result<Value> {
        let result = truth::connect(is_or, first, right)?;
        if matches!(&result, Value::Truth(truth) if !truth.is_tested()) {
            self.note_trials(&first.trials, Trial::Outweighed);
        }
        Ok(result)
    }

    /// Gives `None` if no case passes the filters.
    pub(super) fn ask_prover(
        &self,
        frame: Frame,
        site: usize,
        first_clause: usize,
        locals: Vec<(Local, Value)>,
    ) -> Result<Value> {
        let site = site_of(frame, site);
        let question = Question {
            is_any: site.is_any,
            comprehension: site.cases.as_ref().expect("only a generator has clauses"),
            first_clause,
            locals,
            namespace: &frame.function().unit.namespace,
        };
        let truth =
            self.remembering(|| self.library().prove(self, &question)).map_err(Fault::sealed)?;
        Ok(if truth.cases == Some(0) { Value::None } else { truth.into() })
    }

    /// The items of a clause's source, which is a long selection.
    pub(super) fn pace(
        &self,
        frame: Frame,
        (site, clause): (usize, usize),
        [tally, items]: [&Value; 2],
        locals: Vec<(Local, Value)>,
    ) -> Value {
        let site = site_of(frame, site);
        // A list is the argument of the page's own `all`.
        let is_steady = !matches!(tally, Value::List(_))
            && !locals.iter().any(|(local, _)| local.is_unsteady());
        let (Value::Stream(stream), Some(comprehension), true) = (items, &site.cases, is_steady)
        else {
            return items.clone();
        };
        let paced = Paced {
            engine: self.handle(),
            stream: stream.clone(),
            is_any: site.is_any,
            comprehension: comprehension.clone(),
            clause,
            locals,
            namespace: frame.function().unit.namespace.clone(),
            tally: tally.clone(),
        };
        paced.into_stream(stream.selection(|selection| selection.size).unwrap_or(0))
    }

    #[inline(never)]
    pub(super) fn end_quantifier(&self, frame: Frame, tally: Register, site: u32) -> Result<Value> {
        let site = site_of(frame, site as usize);
        let callee = frame.get(tally.plus(1));
        let tally = std::mem::take(frame.at(tally));
        let (result, had_case) = match &tally {
            Value::Int(count) => (Value::from((*count < 0) == site.is_any), *count != 0),
            Value::Tuple(argument) => return callee.call(argument),
            _ if let Some(search) = tally.downcast::<RefCell<Search>>() => {
                let search = &mut *search.borrow_mut();
                let mut tally = std::mem::replace(&mut search.tally, Tally::new(site.is_any));
                if search.is_bounded && !tally.is_decided {
                    tally.truth.standing = Standing::Tested;
                    tally.truth.take_in(&[site.span]);
                    self.note_trials(&[site.span], Trial::Open);
                }
                if !tally.truth.is_tested() {
                    self.note_trials(&tally.truth.trials, Trial::Outweighed);
                }
                let inner = std::mem::take(&mut tally.truth.ranges);
                tally.truth.cover(&[&search.ranges[..], &inner].concat());
                tally.truth.cases = (!search.is_uncounted).then_some(tally.cases);
                let had_case = tally.cases > 0;
                (tally.finish(search.wants_detail), had_case)
            }
            cases => return callee.call(&[cases.iterate()?.into_stream()]),
        };
        if site.is_watched {
            let mut watches = self.watches.borrow_mut();
            match watches.iter_mut().find(|watch| watch.span == site.span) {
                Some(watch) => watch.had_case |= had_case,
                None => watches.push(Watch { span: site.span, is_any: site.is_any, had_case }),
            }
        }
        Ok(result)
    }
}
