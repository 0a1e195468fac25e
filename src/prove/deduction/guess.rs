//! Guesses a closed form for a function of one integer, from its first values.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::residues::modulus_of;
use crate::logic::automatic::Machine;
use crate::logic::evaluate::Evaluator;
use crate::logic::term::{Definition, Formula, Kind, Term};

/// How many values each guess at a period looks at. The guesses by digits come between them.
const SAMPLES: [usize; 3] = [60, 200, 700];
pub const ATTEMPTS: usize = 5;
const MOST_STATES: usize = 100;

/// Where the rows start to repeat and after how many, if they do for long enough to believe it.
pub fn repetition<T: PartialEq>(rows: &[T]) -> Option<(usize, usize)> {
    (1..=rows.len() / 3).find_map(|period| {
        let start = (0..rows.len() - period)
            .rfind(|&n| rows[n] != rows[n + period])
            .map_or(0, |last| last + 1);
        (rows.len() - start >= (2 * period).max(rows.len() / 2)).then_some((start, period))
    })
}

/// A term in the parameter, and what it says of the function.
pub fn closed_form(
    definition: &Definition,
    attempt: usize,
    evaluator: &mut Evaluator,
) -> Option<(Term, String)> {
    let parameters = definition.parameters();
    let n = Term::from(&parameters[0]);
    let call = definition.call(std::slice::from_ref(&n));
    let mut value = |at: usize| {
        Term::of_number(&evaluator.value(&call, parameters, &[(at as i64).into()]).ok()?)?
            .as_small()
    };
    if attempt.is_multiple_of(2) {
        return periodic(
            &n,
            &(0..SAMPLES[attempt / 2]).map(&mut value).collect::<Option<Vec<_>>>()?,
        );
    }
    let divisors = Term::all_atoms([definition.body()])
        .into_iter()
        .filter(|atom| *atom.kind() == Kind::Floor)
        .filter_map(|atom| modulus_of(&atom));
    let base = divisors.min().filter(|base| *base <= 16)? as usize;
    let base = (2..=base).find(|root| (1..=4).any(|power| root.pow(power) == base))?;
    by_digits(&n, base, if attempt == 1 { 30 } else { 500 }, &mut value)
}

/// The first value whose formula holds, or else the last.
fn by_cases(cases: IndexMap<i64, Formula>) -> Option<Term> {
    let cases = cases.into_iter().rev().map(|(value, test)| (test, Term::of(value)));
    Some(
        cases
            .reduce(|(_, later), (test, value)| {
                (test.clone(), Term::choose(&test, &value, &later))
            })?
            .1,
    )
}

/// The values may also rise by the same amount in each period.
fn periodic(n: &Term, values: &[i64]) -> Option<(Term, String)> {
    let gaps =
        values.windows(2).map(|pair| pair[1].checked_sub(pair[0])).collect::<Option<Vec<_>>>()?;
    let (start, period) = repetition(&gaps)?;
    let rise = values[start + period].checked_sub(values[start])?;
    let level = |at: usize| values[at].checked_sub(rise.checked_mul((at / period) as i64)?);
    let usual = |at: usize| level(start + (at + period - start % period) % period);
    let odd = Vec::from_iter((0..start).filter(|&at| level(at) != usual(at)));
    let is_usual = Term::all(odd.iter().map(|&at| !n.equals(&Term::of(at))));
    let (mut remainders, mut cases) =
        (IndexMap::<i64, Formula>::new(), IndexMap::<i64, Formula>::new());
    for rest in 0..period {
        let own = remainders.entry(usual(rest)?).or_default();
        *own = &*own | n.remainder(&Term::of(period)).equals(&Term::of(rest));
    }
    cases.extend(remainders.into_iter().map(|(value, test)| (value, &is_usual & test)));
    for at in odd {
        let own = cases.entry(level(at)?).or_default();
        *own = &*own | n.equals(&Term::of(at));
    }
    let words = match rise {
        0 => format!("has period {period} from {start} on"),
        _ => format!("changes by {rise} in every {period} steps from {start} on"),
    };
    Some((by_cases(cases)? + n.quotient(&Term::of(period)) * Term::of(rise), words))
}

/// Two strings of digits lead to one state if the function agrees on all short continuations.
fn by_digits(
    n: &Term,
    base: usize,
    continuations: usize,
    value: &mut dyn FnMut(usize) -> Option<i64>,
) -> Option<(Term, String)> {
    let scales = Vec::from_iter(
        std::iter::successors(Some(1), |scale| Some(scale * base))
            .take_while(|scale| *scale <= continuations.max(base)),
    );
    let mut signature = |prefix: usize| {
        let numbers = scales.iter().flat_map(|scale| {
            (0..*scale).map(move |rest| {
                prefix.checked_mul(*scale)?.checked_add(rest).filter(|n| *n < 1 << 60)
            })
        });
        numbers.map(|number| value(number?)).collect::<Option<Vec<_>>>()
    };
    let (mut states, mut targets) = (IndexMap::from([(signature(0)?, 0usize)]), Vec::new());
    while targets.len() < base * states.len() {
        let prefix = states[targets.len() / base].checked_mul(base)? + targets.len() % base;
        let entry = states.entry(signature(prefix)?);
        targets.push(entry.index());
        entry.or_insert(prefix);
        (states.len() <= MOST_STATES).then_some(())?;
    }
    let outputs: IndexSet<_> = states.keys().map(|signature| signature[0]).collect();
    let gives = |output: i64| {
        let accepting = states.keys().map(|signature| signature[0] == output).collect();
        (output, n.is_accepted_by(&Rc::new(Machine { base, targets: targets.clone(), accepting })))
    };
    let words = format!(
        "is computed by an automaton with {} states on digits in base {base}",
        states.len()
    );
    Some((by_cases(outputs.into_iter().map(gives).collect())?, words))
}
