//! Eliminates each variable that an equation gives in terms of the others.

use dashu_ratio::RBig;

use super::fuel::Fuel;
use super::{Constraint, Polynomial, Refutation, Sign, Summand, check, extended};

pub struct Elimination {
    before: Vec<Constraint>,
    equation: usize,
    /// The opposite inequality, where the equation is really two of them.
    opposite: Option<usize>,
    variable: usize,
    slope: RBig,
    value: Polynomial,
}

/// Eliminates one variable if it can. Every constraint keeps its index.
pub fn eliminate(constraints: &mut [Constraint], fuel: &mut Fuel) -> Option<Elimination> {
    let mut choices = Vec::new();
    for (index, Constraint { polynomial, sign }) in constraints.iter().enumerate() {
        fuel.spend(constraints.len() + polynomial.price())?;
        let is_opposite = |other: &Constraint| {
            other.polynomial.0.keys().eq(polynomial.0.keys()) && other.polynomial == -polynomial
        };
        let opposite = match sign {
            Sign::Zero => None,
            _ => constraints.iter().position(is_opposite),
        };
        if *sign == Sign::Zero || opposite.is_some() {
            let mut variables = polynomial.variables().into_iter().rev();
            let solved = variables.find_map(|x| Some((x, polynomial.slope(x)?.clone())));
            let size = (polynomial.degree(), polynomial.0.len());
            choices.extend(solved.map(|solved| (size, index, opposite, solved)));
        }
    }
    let (_, equation, opposite, (variable, slope)) = choices.into_iter().min()?;
    let mut value = Polynomial::variable(variable);
    value.add_multiple(&(RBig::NEG_ONE / &slope), &constraints[equation].polynomial);
    let before = constraints.to_vec();
    for constraint in constraints {
        constraint.polynomial.substitute(variable, &value, fuel)?;
    }
    Some(Elimination { before, equation, opposite, variable, slope, value })
}

impl Elimination {
    /// Makes a refutation of the constraints after this step into one of those before it.
    pub fn undo(&self, refutation: &mut Refutation, fuel: &mut Fuel) -> Option<()> {
        self.mend(refutation, &self.before, fuel)
    }

    fn mend(&self, part: &mut Refutation, known: &[Constraint], fuel: &mut Fuel) -> Option<()> {
        match part {
            Refutation::Sum(sum) => {
                let total = check::total(sum, known, fuel)?;
                let (quotient, _) = total.divide_at(self.variable, &self.value, fuel)?;
                if !quotient.0.is_empty() {
                    sum.extend(self.multiple(quotient.scaled(&(RBig::NEG_ONE / &self.slope))));
                }
            }
            Refutation::Split { on, sides } => {
                for (side, further) in sides.iter_mut().zip(Constraint::sides(on)) {
                    self.mend(side, &extended(known, further), fuel)?;
                }
            }
        }
        Some(())
    }

    fn multiple(&self, weight: Polynomial) -> Vec<Summand> {
        let one = Polynomial::one();
        let Some(opposite) = self.opposite else {
            return vec![Summand { weight, root: one, constraints: vec![self.equation] }];
        };
        // Any w is ((w + 1)² - (w - 1)²) / 4.
        let quarter = |root, index| Summand {
            root,
            ..Summand::product(RBig::ONE / RBig::from(4), vec![index])
        };
        vec![quarter(&weight + &one, self.equation), quarter(&weight - &one, opposite)]
    }
}
