//! The order in which the methods are tried, and the cases that they are tried on.

use std::collections::BTreeSet;

use dashu_ratio::RBig;

use super::farkas::{self, Arithmetic};
use super::fuel::Fuel;
use super::signs::Signs;
use super::{Constraint, Effort, Polynomial, Refutation, Sign, extended, variables};
use super::{coordinates, equations, products, sample, squares, univariate};

const GLANCE_FUEL: u64 = 150_000;
const PRODUCTS_FUEL: u64 = 2_000_000;
const MAX_ORDERED: usize = 4;
const MAX_FACES: usize = 6;

type Method = fn(&[Constraint], &mut Fuel) -> Option<Refutation>;

/// What `Effort::Squares` tries in turn, and the fuel that each may use.
const STAGES: [(u64, Method); 7] = [
    (2_000_000, |system, fuel| simplified(system, fuel, by_squares)),
    (20_000_000, |system, fuel| simplified(system, fuel, by_products)),
    (15_000_000, |system, fuel| by_orders(system, by_products, fuel)),
    (80_000_000, |system, fuel| simplified(system, fuel, by_squares)),
    (15_000_000, by_orthants),
    (40_000_000, |system, fuel| simplified(system, fuel, by_faces)),
    (40_000_000, |system, fuel| by_orders(system, by_squares, fuel)),
];

pub fn search(constraints: &[Constraint], effort: Effort, fuel: &mut Fuel) -> Option<Refutation> {
    let linear = farkas::refute(constraints, Arithmetic::Exact, fuel).map(Refutation::Sum);
    if linear.is_some() || effort == Effort::Linear {
        return linear;
    } else if effort == Effort::Products {
        return simplified(constraints, fuel, by_products);
    }
    let mut is_open = false;
    let found = simplified(constraints, fuel, |part, fuel| {
        let only = only_variable(part);
        is_open |= only.is_none();
        let glance = fuel.at_most(GLANCE_FUEL, |fuel| products::refute(part, fuel));
        glance.or_else(|| univariate::refute(part, only?, fuel))
    });
    if found.is_some() || !is_open {
        return found;
    }
    STAGES.iter().find_map(|(limit, method)| fuel.at_most(*limit, |fuel| method(constraints, fuel)))
}

fn only_variable(system: &[Constraint]) -> Option<usize> {
    let variables = variables(system);
    variables.first().copied().filter(|_| variables.len() == 1)
}

fn by_products(system: &[Constraint], fuel: &mut Fuel) -> Option<Refutation> {
    fuel.at_most(PRODUCTS_FUEL, |fuel| match only_variable(system) {
        None => products::refute(system, fuel),
        Some(variable) => (fuel.at_most(GLANCE_FUEL, |fuel| products::refute(system, fuel)))
            .or_else(|| univariate::refute(system, variable, fuel)),
    })
}

fn by_squares(system: &[Constraint], fuel: &mut Fuel) -> Option<Refutation> {
    match only_variable(system) {
        Some(variable) => univariate::refute(system, variable, fuel),
        None => squares::refute(system, fuel),
    }
}

/// Runs a method, in better variables, on each independent part that shows no solution.
fn simplified(
    constraints: &[Constraint],
    fuel: &mut Fuel,
    mut method: impl FnMut(&[Constraint], &mut Fuel) -> Option<Refutation>,
) -> Option<Refutation> {
    let mut system = constraints.to_vec();
    let steps: Vec<_> = std::iter::from_fn(|| equations::eliminate(&mut system, fuel)).collect();
    let change = coordinates::change(&mut system, fuel)?;
    let mut refutation = parts(&system, fuel)?.iter().find_map(|part| {
        if sample::finds_solution(part, fuel) { None } else { method(part, fuel) }
    })?;
    change.undo(&mut refutation, fuel)?;
    steps.iter().rev().try_for_each(|step| step.undo(&mut refutation, fuel))?;
    Some(refutation)
}

/// Copies of the system that share no variable, last constraint first. What says nothing is blank.
fn parts(system: &[Constraint], fuel: &mut Fuel) -> Option<Vec<Vec<Constraint>>> {
    let signs = Signs::new(system);
    let uses: Vec<_> = system.iter().map(|c| c.polynomial.variables()).collect();
    let mut waiting: Vec<_> = (0..system.len()).filter(|&i| !signs.imply(&system[i])).collect();
    // A variable that only one constraint restricts can always be chosen to meet it.
    while let Some(place) = waiting.iter().position(|&index| {
        let Constraint { polynomial, sign } = &system[index];
        uses[index].iter().any(|&x| {
            let can_grow = |slope: &_| *sign != Sign::Zero && *slope > RBig::ZERO;
            waiting.iter().all(|&other| other == index || !uses[other].contains(&x))
                && polynomial
                    .slope(x)
                    .is_some_and(|s| can_grow(s) || signs.of_variable(x).is_none())
        })
    }) {
        fuel.spend(waiting.len() * waiting.len())?;
        waiting.remove(place);
    }
    let mut parts = Vec::new();
    while let Some(last) = waiting.pop() {
        let mut members = vec![last];
        let mut reached = uses[last].clone();
        while let Some(place) = waiting.iter().position(|&i| !uses[i].is_disjoint(&reached)) {
            reached.extend(&uses[waiting[place]]);
            members.push(waiting.remove(place));
        }
        members.extend(reached.iter().filter_map(|&variable| signs.bound(variable)));
        fuel.spend(system.len() * (5 + members.len()))?;
        let mut part = vec![Constraint::blank(); system.len()];
        members.into_iter().for_each(|index| part[index] = system[index].clone());
        parts.push(part);
    }
    Some(parts)
}

/// The variables of the last constraint that has several, which is usually the goal.
fn goal(system: &[Constraint]) -> Option<BTreeSet<usize>> {
    let goal = system.iter().map(|c| c.polynomial.variables()).rfind(|used| used.len() > 1)?;
    (goal.len() <= MAX_ORDERED).then_some(goal)
}

/// Splits on the signs of the variables, and then on the order of their sizes.
fn by_orthants(system: &[Constraint], fuel: &mut Fuel) -> Option<Refutation> {
    let signs = Signs::new(system);
    let free = goal(system)?.into_iter().filter(|&x| signs.of_variable(x).is_none());
    let forms: Vec<_> = free.map(Polynomial::variable).collect();
    let method: Method =
        |system, fuel| by_products(system, fuel).or_else(|| by_orders(system, by_products, fuel));
    if forms.is_empty() { None } else { by_signs(system, &forms, method, fuel) }
}

fn by_orders(system: &[Constraint], method: Method, fuel: &mut Fuel) -> Option<Refutation> {
    let goal = goal(system)?;
    let difference = |x, y| &Polynomial::variable(x) - &Polynomial::variable(y);
    let pairs = goal.iter().flat_map(|&y| goal.range(..y).map(move |&x| difference(x, y)));
    by_signs(system, &pairs.collect::<Vec<_>>(), method, fuel)
}

fn by_signs(
    system: &[Constraint],
    forms: &[Polynomial],
    method: Method,
    fuel: &mut Fuel,
) -> Option<Refutation> {
    let Some((on, rest)) = forms.split_first() else { return simplified(system, fuel, method) };
    let is_settled = [on.clone(), -on].into_iter().any(|polynomial| {
        let strictly = extended(system, Constraint { polynomial, sign: Sign::Positive });
        farkas::refute(&strictly, Arithmetic::Exact, fuel).is_some()
    });
    if is_settled {
        return by_signs(system, rest, method, fuel);
    }
    let [above, below] = Constraint::sides(on).map(|side| extended(system, side));
    let sides = [by_signs(&above, rest, method, fuel)?, by_signs(&below, rest, method, fuel)?];
    Some(Refutation::split(on.clone(), sides))
}

/// Treats apart the cases where a variable is zero, so that the goal may be multiplied by it.
fn by_faces(system: &[Constraint], fuel: &mut Fuel) -> Option<Refutation> {
    let signs = Signs::new(system);
    let mut weak = variables(system);
    weak.retain(|&variable| signs.of_variable(variable) == Some(Sign::NonNegative));
    (1..=MAX_FACES).contains(&weak.len()).then_some(())?;
    let mut inside = system.to_vec();
    let mut faces = Vec::new();
    for variable in weak {
        let on = -&system[signs.bound(variable)?].polynomial;
        let [zero, positive] = Constraint::sides(&on);
        faces.push((on, extended(&inside, zero)));
        inside.push(positive);
    }
    let interior = simplified(&inside, fuel, by_squares)?;
    faces.into_iter().rev().try_fold(interior, |rest, (on, face)| {
        Some(Refutation::split(on, [search(&face, Effort::Squares, fuel)?, rest]))
    })
}
