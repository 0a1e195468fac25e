//! Looks for values at which a formula holds, by trying them.

use dashu_base::Abs;
use dashu_ratio::RBig;
use indexmap::IndexSet;

use super::{MILLION, pay, within};
use crate::logic::evaluate::Evaluator;
use crate::logic::term::{Formula, Kind, Sign, Sort, Term, Variable};
use crate::number::Number;

/// How long it looks.
#[derive(Clone, Copy)]
pub enum Reach {
    Glimpse,
    Glance,
    Far,
}

/// The same on every run. Natural numbers are made as small as it can, the first most of all.
pub fn find_example(variables: &[Variable], wanted: &Formula, reach: Reach) -> Option<Vec<Number>> {
    let steps = [MILLION / 10, MILLION, 120 * MILLION][reach as usize];
    let mut finder = Finder { variables, wanted, evaluator: Evaluator::default(), noise: 0 };
    if wanted.is_false() {
        return None;
    }
    let found = within(steps, || finder.on_grid(&[]));
    let mut point = found.or_else(|| within(steps, || finder.guided()))?;
    for at in (0..variables.len())
        .take_while(|&at| variables[at].sort.sign != Sign::Any && !matches!(reach, Reach::Glimpse))
    {
        let below =
            point[at].floor().ok().and_then(|value| i64::try_from(value).ok()).unwrap_or(i64::MAX);
        let mut smaller = (0..below)
            .take_while(|_| pay(1).is_some())
            .map(|value| [&point[..at], &[value.into()]].concat());
        let found = within(4 * MILLION, || {
            smaller.find_map(|start| within(MILLION / 2, || finder.on_grid(&start)))
        });
        point = found.unwrap_or(point);
    }
    Some(point)
}

struct Finder<'a> {
    variables: &'a [Variable],
    wanted: &'a Formula,
    evaluator: Evaluator,
    noise: u64,
}

/// The values of a sort, from the simplest.
pub fn nth_value(sort: Sort, place: usize) -> Number {
    let (place, is_negative) = match sort.sign {
        Sign::Any => (place.div_ceil(2), place.is_multiple_of(2)),
        Sign::NonNegative => (place, false),
        Sign::Positive => (place + 1, false),
    };
    // Stern's sequence lists each fraction once.
    let stern = |mut n: usize| {
        let (mut a, mut b) = (1usize, 0);
        while n > 0 {
            (a, b) = if n % 2 == 1 { (a, a + b) } else { (a + b, b) };
            n /= 2;
        }
        RBig::from(b)
    };
    let size = if sort.is_integer() { RBig::from(place) } else { stern(place) / stern(place + 1) };
    Number::from(if is_negative { -size } else { size })
}

impl Finder<'_> {
    fn passes(&mut self, point: &[Number]) -> bool {
        self.evaluator.holds(self.wanted, self.variables, point).unwrap_or(false)
    }

    /// All the values of the remaining variables, in boxes of growing size.
    fn on_grid(&mut self, start: &[Number]) -> Option<Vec<Number>> {
        let rest = &self.variables[start.len()..];
        let mut places = vec![0; rest.len()];
        for size in 0.. {
            loop {
                pay(30 * rest.len())?;
                if !places.contains(&size)
                    && let Some(last) = places.last_mut()
                {
                    *last = size;
                }
                let point = Vec::from_iter(
                    start.iter().cloned().chain(
                        rest.iter()
                            .zip(&places)
                            .map(|(variable, &place)| nth_value(variable.sort, place)),
                    ),
                );
                if self.passes(&point) {
                    return Some(point);
                }
                let Some(at) = places.iter().rposition(|&place| place < size) else { break };
                places[at] += 1;
                places[at + 1..].fill(0);
            }
            places.first()?;
            places.fill(0);
        }
        None
    }

    fn random(&mut self, below: usize) -> usize {
        self.noise = self
            .noise
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.noise >> 33) as usize % below
    }

    /// Picks one variable after another, often at or near a place where a comparison turns.
    fn guided(&mut self) -> Option<Vec<Number>> {
        self.variables.first()?;
        let mut point = vec![Number::from(0); self.variables.len()];
        for round in 0.. {
            let (mut formula, mut open) = (self.wanted.clone(), Vec::from_iter(0..point.len()));
            while !open.is_empty() && !formula.is_false() {
                pay(500)?;
                let at = open.remove(if round % 2 == 0 { 0 } else { self.random(open.len()) });
                let variable = &self.variables[at];
                let mut choices = if round == 0 || point.len() > 1 {
                    turning_points(&formula, variable)
                } else {
                    Vec::new()
                };
                let reach = 2 << self.random(if point.len() == 1 { 14 } else { 8 });
                let plain = nth_value(variable.sort, self.random(reach));
                if open.is_empty() {
                    for choice in choices.into_iter().chain([plain]) {
                        point[at] = choice;
                        if self.passes(&point) {
                            return Some(point);
                        }
                    }
                    break;
                }
                point[at] = if choices.is_empty() || self.random(3) == 0 {
                    plain
                } else {
                    choices.swap_remove(self.random(choices.len()))
                };
                formula = formula.with(&variable.atom(), &Term::of_number(&point[at])?);
            }
        }
        None
    }
}

/// Values of its sort at, near and between the roots of the comparisons in this variable alone.
fn turning_points(formula: &Formula, variable: &Variable) -> Vec<Number> {
    let (own, mut roots, mut marks) = (variable.atom(), Vec::new(), Vec::new());
    for atom in Term::all_atoms([formula])
        .iter()
        .filter(|atom| matches!(atom.kind(), Kind::Zero | Kind::NonNegative))
    {
        let mut gap = atom.parts()[0].clone();
        while let Some(inverse) =
            gap.atoms().filter(|factor| *factor.kind() == Kind::Inverse).max().cloned()
        {
            gap = gap
                .by_powers_of(&inverse)
                .iter()
                .fold(Term::default(), |all, next| all * &inverse.parts()[0] + next);
        }
        let coefficients: Option<Vec<_>> =
            gap.by_powers_of(&own).iter().map(Term::as_constant).collect();
        match coefficients.as_deref() {
            Some([b, a]) => marks.push(-b / a),
            Some(all) if all.len() <= 40 => {
                pay(200 * all.len().pow(3));
                roots.extend(exact_roots(all).into_iter().flatten());
                let rough = Vec::from_iter(all.iter().map(|number| number.to_f64().value()));
                let (zeros, turns) = rough_roots(&rough);
                marks.extend(zeros.into_iter().chain(turns).flat_map(near));
            }
            _ => {}
        }
    }
    marks.sort();
    let between =
        Vec::from_iter(marks.windows(2).map(|pair| (&pair[0] + &pair[1]) / RBig::from(2)));
    let offsets = [(0, 1), (1, 1), (-1, 1), (1, 1000), (-1, 1000)]
        .map(|(above, below): (i8, u16)| RBig::from_parts(above.into(), below.into()));
    let values = marks
        .iter()
        .flat_map(|mark| offsets.iter().map(move |offset| mark + offset))
        .chain(between);
    let values: IndexSet<RBig> = values
        .map(|value| if variable.sort.is_integer() { value.floor().into() } else { value })
        .collect();
    let mut values = Vec::from_iter(values);
    values.sort_by_key(|value| (value.denominator().clone(), value.clone().abs()));
    let is_of_sort = |value: &Number| {
        Term::of_number(value).is_some_and(|term| term.belongs_to(variable.sort).is_true())
    };
    values.into_iter().map(Number::from).chain(roots).filter(is_of_sort).collect()
}

fn exact_roots(coefficients: &[RBig]) -> Option<Vec<Number>> {
    let [c, b, a] = coefficients else { return None };
    let middle = -b / (a + a);
    let reach = Number::from(&middle * &middle - c / a).sqrt().ok()?;
    Some(vec![reach.add(&middle.clone().into()).ok()?, Number::from(middle).sub(&reach).ok()?])
}

/// Simple fractions ever closer to a number.
fn near(rough: f64) -> Vec<RBig> {
    let exact = |number: f64| RBig::try_from(number).ok();
    [1e-3, 1e-7, 1e-13]
        .into_iter()
        .filter_map(|width| Some(RBig::simplest_in(exact(rough - width)?, exact(rough + width)?)))
        .collect()
}

/// Where a polynomial changes sign, and where its derivative does. They only suggest values to try.
fn rough_roots(coefficients: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let [_, .., leading] = coefficients else { return Default::default() };
    let derivative = Vec::from_iter(
        coefficients.iter().zip(0..).skip(1).map(|(own, power)| own * f64::from(power)),
    );
    let turns = rough_roots(&derivative).0;
    let bound = coefficients.iter().fold(1.0, |all, own| all + (own / leading).abs());
    let is_positive = |x: f64| coefficients.iter().rev().fold(0.0, |all, own| all * x + own) > 0.0;
    let ends = [&[-bound], &turns[..], &[bound]].concat();
    let bisect = |(low, high): (f64, f64), _| match low.midpoint(high) {
        middle if is_positive(middle) == is_positive(low) => (middle, high),
        middle => (low, middle),
    };
    let changes = ends.windows(2).filter(|pair| is_positive(pair[0]) != is_positive(pair[1]));
    (changes.map(|pair| (0..150).fold((pair[0], pair[1]), bisect).0).collect(), turns)
}
