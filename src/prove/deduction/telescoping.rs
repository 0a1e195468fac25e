//! Gosper's and Zeilberger's method, for sums of factorials, binomials and powers.
//!
//! It looks for polynomials `a` and a term `G` with `Σ a(i) * t(n + i, k) = G(k + 1) - G(k)`. Summed
//! over `k`, that is a theorem of its own, proved by induction on the upper limit. So the edges of
//! the range need no argument: whatever lies outside the limit is unfolded term by term.

use super::induction::Scheme;
use super::{Effort, Line, MILLION, Proof, Prover, pay, within};
use crate::logic::term::{Atom, Binder, Formula, Kind, Sort, Term, Variable};

const HIGHEST_ORDER: i64 = 3;
const HIGHEST_DEGREE: u32 = 5;
const MOST_UNKNOWNS: usize = 400;

/// `factorial(argument)` or its inverse, or else `base ** argument`.
#[derive(Clone)]
struct Factor {
    argument: Term,
    shape: Shape,
}

#[derive(Clone)]
enum Shape {
    Above,
    Below,
    PowerOf(Term),
}

/// A polynomial times some factors.
struct Summand {
    polynomial: Term,
    factors: Vec<Factor>,
}

/// `Σ coefficients[i] * t(n + i, k)` is `partial(k + 1) - partial(k)`.
struct Telescope {
    coefficients: Vec<Term>,
    partial: Term,
}

fn slope(argument: &Term, variable: &Variable) -> Option<i64> {
    (argument.with(&variable.atom(), &Term::from(variable).plus(1)) - argument)
        .as_small()
        .filter(|slope| slope.abs() <= 8)
}

impl Summand {
    fn of(body: &Term) -> Option<Self> {
        let (special, mut polynomial) = body.without_shared(|atom| atom.height() > 0);
        polynomial.atoms().all(|atom| atom.as_variable().is_some()).then_some(())?;
        let mut factors = Vec::new();
        for atom in
            special.iter().flat_map(|(atom, exponent)| vec![atom; (*exponent).min(9) as usize])
        {
            let own = match (atom.kind(), atom.parts()) {
                (Kind::Factorial, [n]) => vec![(n.clone(), Shape::Above)],
                (Kind::OverFactorial, [n]) => vec![(n.clone(), Shape::Below)],
                (Kind::Comb, [n, k]) => vec![
                    (n.clone(), Shape::Above),
                    (k.clone(), Shape::Below),
                    (n - k, Shape::Below),
                ],
                (Kind::Power, [base, n]) => vec![(n.clone(), Shape::PowerOf(base.clone()))],
                (Kind::Inverse, [below]) => {
                    match below.as_atom().map(|inner| (inner.kind(), inner.parts())) {
                        Some((Kind::Factorial, [n])) => vec![(n.clone(), Shape::Below)],
                        _ => {
                            let scale = Term::of(below.denominator());
                            let whole = Some(below * &scale).filter(|whole| {
                                whole.is_integer() && whole.degree() == 1 && whole.height() == 0
                            })?;
                            polynomial = polynomial * scale;
                            vec![(whole.plus(-1), Shape::Above), (whole, Shape::Below)]
                        }
                    }
                }
                _ => return None,
            };
            factors.extend(own.into_iter().map(|(argument, shape)| Factor { argument, shape }));
        }
        (!factors.is_empty()).then_some(Self { polynomial, factors })
    }

    /// Factors that `t(n)` to `t(n + order)` all share, and the polynomial that is left of each.
    fn shared(&self, n: &Variable, order: i64) -> Option<(Vec<Factor>, Vec<Term>)> {
        let mut rests = Vec::from_iter(
            (0..=order).map(|shift| self.polynomial.with(&n.atom(), &Term::from(n).plus(shift))),
        );
        let mut shared = Vec::new();
        for Factor { argument, shape } in &self.factors {
            let slope = slope(argument, n)?;
            let edge = if let Shape::Below = shape {
                (slope * order).max(0)
            } else {
                (slope * order).min(0)
            };
            for (rest, shift) in rests.iter_mut().zip(0..) {
                let (low, high) = (edge.min(slope * shift), edge.max(slope * shift));
                *rest = &*rest
                    * match shape {
                        Shape::PowerOf(base) if base.mentions(n) => return None,
                        Shape::PowerOf(base) => base.pow((high - low) as u64),
                        _ => Term::product((low + 1..=high).map(|step| argument.plus(step))),
                    };
            }
            shared.push(Factor { argument: argument.plus(edge), shape: shape.clone() });
        }
        Some((shared, rests))
    }

    fn telescope(&self, n: &Variable, k: &Variable, order: i64, degree: u32) -> Option<Telescope> {
        let (shared, rests) = self.shared(n, order)?;
        let (above, below) = ratio(&shared, k)?;
        let below = below.with(&k.atom(), &Term::from(k).plus(-1));
        let polynomials = rests.iter().chain([&above, &below]);
        let mut parameters = Vec::from_iter(
            polynomials
                .flat_map(Term::variables)
                .filter(|variable| variable != k)
                .collect::<std::collections::BTreeSet<_>>(),
        );
        let simple = monomials(&parameters, degree)?;
        parameters.push(k.clone());
        let reach = (degree + rests.iter().map(Term::degree).max()? + 1)
            .saturating_sub(above.degree().max(below.degree()));
        let unknown = monomials(&parameters, reach)?;
        let difference = |x: &Term| &below * x - &above * x.with(&k.atom(), &Term::from(k).plus(1));
        // Place 0 is for the polynomial in `G`, and the others for the coefficients.
        let of_partial = unknown.iter().map(|x| (difference(x), 0, x));
        let of_coefficients = rests
            .iter()
            .zip(1..)
            .flat_map(|(rest, place)| simple.iter().map(move |x| (rest * x, place, x)));
        let mut solution = dependence(of_partial.chain(of_coefficients), rests.len())?;
        let whole = Term::product(shared.iter().map(|Factor { argument, shape }| match shape {
            Shape::Above => argument.factorial(),
            Shape::Below => argument.over_factorial(),
            Shape::PowerOf(base) => base.power(argument),
        }));
        Some(Telescope { partial: solution.remove(0) * below * whole, coefficients: solution })
    }
}

/// The product of the factors at `k + 1` over that at `k`, as two polynomials.
fn ratio(factors: &[Factor], k: &Variable) -> Option<(Term, Term)> {
    let mut sides = [Vec::new(), Vec::new()];
    for Factor { argument, shape } in factors {
        let slope = slope(argument, k)?;
        let steps = slope.min(0) + 1..=slope.max(0);
        let side = &mut sides[usize::from((slope < 0) != matches!(shape, Shape::Below))];
        match shape {
            Shape::PowerOf(base) if base.mentions(k) => return None,
            Shape::PowerOf(base) => side.extend(steps.map(|_| base.clone())),
            _ => side.extend(steps.map(|step| argument.plus(step))),
        }
    }
    let [mut above, mut below] = sides;
    above.retain(|factor| {
        below.iter().position(|other| other == factor).map(|at| below.remove(at)).is_none()
    });
    Some((Term::product(above), Term::product(below)))
}

/// Of at most that degree, the lowest first.
fn monomials(variables: &[Variable], degree: u32) -> Option<Vec<Term>> {
    let mut all = indexmap::IndexSet::from([Term::of(1)]);
    for _ in 0..degree {
        all.extend(Vec::from_iter(
            all.iter().flat_map(|lower| {
                variables.iter().map(move |variable| lower * Term::from(variable))
            }),
        ));
        (all.len() <= MOST_UNKNOWNS).then_some(())?;
    }
    Some(all.into_iter().collect())
}

/// The first combination of the columns that is zero and uses the last place. Each column comes
/// with a place and a term, and the answer adds up those terms for each place.
fn dependence<'a>(
    columns: impl Iterator<Item = (Term, usize, &'a Term)>,
    last: usize,
) -> Option<Vec<Term>> {
    let mut basis = std::collections::BTreeMap::<_, (Term, Vec<Term>)>::new();
    for (mut column, place, unknown) in columns {
        let mut recipe = vec![Term::default(); last + 1];
        recipe[place] = unknown.clone();
        while let Some((leading, size)) = column.parts().last().cloned() {
            pay(1)?;
            let Some((other, other_recipe)) = basis.get(&leading) else {
                basis.insert(leading, (column.clone(), recipe.clone()));
                break;
            };
            let factor = size / &other.parts().last()?.1;
            column = column - other.scaled(&factor);
            recipe
                .iter_mut()
                .zip(other_recipe)
                .for_each(|(own, other)| *own = &*own - other.scaled(&factor));
        }
        if column.is_zero() && place == last {
            return Some(recipe);
        }
    }
    None
}

/// A theorem on partial sums, and its variables: the last is the limit, which may be up to `most`.
struct Recurrence {
    theorem: Formula,
    variables: Vec<Variable>,
    most: Term,
    order: u32,
}

impl Prover {
    pub(super) fn by_telescoping(&mut self, line: Line, n: &Variable, level: u8) -> Option<Proof> {
        let sums = line
            .atoms()
            .into_iter()
            .filter(|atom| atom.binder() == Some(Binder::Sum) && atom.variables().contains(n));
        let recurrences = Vec::from_iter(sums.filter_map(|sum| self.recurrence(&sum, n)));
        let order = recurrences.iter().map(|recurrence| recurrence.order).max()?;
        let schemes =
            (order..=order + 2).flat_map(|depth| (0..=2).map(move |start| (start, depth)));
        let mut proof = schemes.into_iter().find_map(|(start, depth)| {
            let mut scheme = Scheme::new(n, start, depth, Effort::Plain);
            for Recurrence { theorem, variables, most, order } in &recurrences {
                for shift in 0..=depth - order {
                    let values = variables[..variables.len() - 1]
                        .iter()
                        .map(Term::from)
                        .chain([most.clone()]);
                    scheme.aids.push((
                        theorem.clone(),
                        values
                            .map(|value| value.with(&n.atom(), &Term::from(n).plus(shift.into())))
                            .collect(),
                    ));
                }
            }
            within(30 * MILLION, || self.by_induction(line.clone(), &scheme, level))
        })?;
        proof.notes.insert(
            0,
            match order {
                0 => "Gosper's method: the sum telescopes".into(),
                _ => format!("Zeilberger's method: the sum obeys a recurrence of order {order}"),
            },
        );
        proof.notes.truncate(if order == 0 { 1 } else { 2 });
        Some(proof)
    }

    fn recurrence(&mut self, sum: &Atom, n: &Variable) -> Option<Recurrence> {
        let (k, body) = sum.opened(0);
        let summand = Summand::of(&body)?;
        let highest = if body.mentions(n) { HIGHEST_ORDER } else { 0 };
        let mut shapes =
            (0..=highest).flat_map(|order| (0..=HIGHEST_DEGREE).map(move |degree| (order, degree)));
        let Telescope { coefficients, partial } = shapes.find_map(|(order, degree)| {
            within(10 * MILLION, || summand.telescope(n, &k, order, degree))
        })?;
        let limit = Variable { sort: Sort::NATURAL, name: "limit".into(), ..k.clone() };
        let shifted = |shift: i64| {
            body.with(&n.atom(), &Term::from(n).plus(shift)).summed(&k, &(&limit).into())
        };
        let total = Term::total(
            coefficients.iter().zip(0..).map(|(coefficient, shift)| coefficient * shifted(shift)),
        );
        let equation = total.equals(
            &(partial.with(&k.atom(), &(&limit).into())
                - partial.with(&k.atom(), &Term::default())),
        );
        let variables = [sum.variables(), std::slice::from_ref(&limit)].concat();
        (0..=2).find_map(|trim| {
            let most = sum.count()?.plus(-trim);
            let claim = Term::from(&limit).at_most(&most).implies(&equation);
            super::find_example(&variables, &!&claim, super::Reach::Glance)
                .is_none()
                .then_some(())?;
            let theorem = claim.for_all(&variables);
            let prove = |this: &mut Self, line: Line| {
                let limit = line.sequent.variables().pop()?;
                this.by_induction(line, &Scheme::new(&limit, 0, 1, Effort::Plain), 2)
            };
            within(50 * MILLION, || self.theorem(&theorem, prove))?;
            Some(Recurrence {
                theorem,
                variables: variables.clone(),
                most,
                order: coefficients.len() as u32 - 1,
            })
        })
    }
}
