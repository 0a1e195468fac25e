//! Farkas's lemma, with each monomial as an unknown.

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::fuel::{Fuel, bits};
use super::signs::Signs;
use super::simplex::{Column, cancel};
use super::{Constraint, Monomial, Sign, Summand};

/// A constraint, or a monomial that cannot be negative.
struct Fact<'a> {
    entries: Vec<(usize, &'a RBig)>,
    sign: Sign,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Constraint(usize),
    Monomial(&'a Monomial),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Exact,
    /// Floats choose the columns of a large problem, and may miss a solution.
    Guided,
}

const SMALL_TABLEAU: usize = 600;
const RETRY_FUEL: u64 = 400_000;

/// A sum of multiples of single constraints, and of monomials, that refutes the constraints.
pub fn refute(
    constraints: &[Constraint],
    arithmetic: Arithmetic,
    fuel: &mut Fuel,
) -> Option<Vec<Summand>> {
    let one = RBig::ONE;
    let signs = Signs::new(constraints);
    let mut rows = FxHashMap::default();
    let mut facts = Vec::new();
    let mut monomials = Vec::new();
    for (index, Constraint { polynomial, sign }) in constraints.iter().enumerate() {
        fuel.spend(8 + 8 * polynomial.0.len())?;
        let mut entries = Vec::with_capacity(polynomial.0.len());
        for (monomial, coefficient) in &polynomial.0 {
            let next = rows.len();
            let row = *rows.entry(monomial).or_insert(next);
            if row == next
                && let Some(sign) = signs.of(monomial)
            {
                let origin = Origin::Monomial(monomial);
                monomials.push(Fact { entries: vec![(row, &one)], sign, origin });
            }
            entries.push((row, coefficient));
        }
        facts.push(Fact { entries, sign: *sign, origin: Origin::Constraint(index) });
    }
    facts.append(&mut monomials);
    let height = prune(&mut facts, rows.len(), fuel)?;
    let mut owners = Vec::new();
    let mut columns = Vec::new();
    for fact in &facts {
        let directions: &[i8] = if fact.sign == Sign::Zero { &[1, -1] } else { &[1] };
        for &direction in directions {
            fuel.spend(8 + 3 * fact.entries.len())?;
            let signed = |value: &RBig| if direction < 0 { -value } else { value.clone() };
            let entries = fact.entries.iter().map(|&(row, value)| (row, signed(value))).collect();
            columns.push(Column { entries, is_strict: fact.sign == Sign::Positive });
            owners.push((&fact.origin, direction));
        }
    }
    let weights = if arithmetic == Arithmetic::Exact || height * columns.len() <= SMALL_TABLEAU {
        cancel(&columns, height, fuel)?
    } else {
        cancel_guided(&columns, height, fuel)?
    };
    let used = weights.into_iter().filter(|(_, weight)| !weight.is_zero());
    let summands = used.filter_map(|(column, weight)| match owners[column] {
        (Origin::Constraint(index), direction) => {
            Some(Summand::product(weight * RBig::from(direction), vec![*index]))
        }
        (Origin::Monomial(monomial), _) => {
            (!monomial.is_empty()).then(|| signs.summand(monomial, weight))
        }
    });
    Some(summands.collect())
}

/// Drops each fact with a term that nothing can cancel, and renumbers the rows that remain.
fn prune(facts: &mut Vec<Fact>, height: usize, fuel: &mut Fuel) -> Option<usize> {
    loop {
        let mut counts = vec![[0usize; 3]; height];
        for fact in facts.iter() {
            fuel.spend(1 + fact.entries.len())?;
            for &(row, value) in &fact.entries {
                let is_positive = value.sign() == dashu_base::Sign::Positive;
                let kind = if fact.sign == Sign::Zero { 2 } else { usize::from(is_positive) };
                counts[row][kind] += 1;
            }
        }
        let is_stuck = |row: usize| matches!(counts[row], [0, _, 0] | [_, 0, 0] | [0, 0, 1]);
        let before = facts.len();
        facts.retain(|fact| !fact.entries.iter().any(|entry| is_stuck(entry.0)));
        if facts.len() == before {
            let live: Vec<_> = (0..height).filter(|&row| !is_stuck(row)).collect();
            for entry in facts.iter_mut().flat_map(|fact| &mut fact.entries) {
                entry.0 = live.partition_point(|&row| row < entry.0);
            }
            return facts.iter().any(|fact| fact.sign == Sign::Positive).then_some(live.len());
        }
    }
}

fn cancel_guided(
    columns: &[Column<RBig>],
    height: usize,
    fuel: &mut Fuel,
) -> Option<Vec<(usize, RBig)>> {
    fuel.spend(columns.iter().map(|column| 6 * column.entries.len()).sum())?;
    if let Some(basis) = cancel(&balanced(columns, height), height, fuel) {
        let mut chosen: Vec<_> = basis.iter().map(|pair| pair.0).collect();
        chosen.extend((0..columns.len()).filter(|&index| columns[index].entries.len() == 1));
        chosen.sort_unstable();
        chosen.dedup();
        let copy = |&i: &usize| Column { entries: columns[i].entries.clone(), ..columns[i] };
        let few: Vec<_> = chosen.iter().map(copy).collect();
        if let Some(weights) = cancel(&few, height, fuel) {
            return Some(weights.into_iter().map(|(i, weight)| (chosen[i], weight)).collect());
        }
    } else if columns.iter().flat_map(|column| &column.entries).all(|entry| bits(&entry.1) < 16) {
        return None;
    }
    fuel.at_most(RETRY_FUEL, |fuel| cancel(columns, height, fuel))
}

/// The columns in floats, with rows and columns scaled so that their largest entries are near one.
fn balanced(columns: &[Column<RBig>], height: usize) -> Vec<Column<f64>> {
    let rounded = |column: &Column<RBig>| Column {
        entries: column.entries.iter().map(|(row, value)| (*row, value.to_f64_fast())).collect(),
        is_strict: column.is_strict,
    };
    let mut columns: Vec<_> = columns.iter().map(rounded).collect();
    for _ in 0..4 {
        let mut largest = vec![0.0f64; height];
        for (row, value) in columns.iter().filter(|c| c.entries.len() > 1).flat_map(|c| &c.entries)
        {
            largest[*row] = largest[*row].max(value.abs());
        }
        for column in &mut columns {
            for (row, value) in column.entries.iter_mut().filter(|entry| largest[entry.0] > 0.0) {
                *value /= largest[*row].sqrt();
            }
            let size = column.entries.iter().fold(0.0, |size, entry| entry.1.abs().max(size));
            column.entries.iter_mut().for_each(|entry| entry.1 /= size);
        }
    }
    columns
}
