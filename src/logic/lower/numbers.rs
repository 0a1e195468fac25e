//! The built-ins that take numbers.

use super::Translator;
use super::form::{Form, Kind};
use crate::base::fault::{Fault, Result};
use crate::lang::syntax::BinaryOp;
use crate::lang::value::{Meaning, Value};
use crate::logic::term::Term;

impl Translator {
    /// `None` if it is no such built-in, or if these are not its usual arguments.
    pub fn of_numbers(&mut self, meaning: Meaning, arguments: &[Form]) -> Result<Option<Form>> {
        let ceiling = |x: &Term| -(-x).floor();
        let term = match (meaning, arguments) {
            (Meaning::Float | Meaning::Fraction, [x])
                if meaning == Meaning::Float || self.term(x)?.is_integer() =>
            {
                self.term(x)?
            }
            (Meaning::Fraction, [a, b]) => {
                let (a, b) = (
                    self.integer(a, "a numerator")?.into(),
                    self.integer(b, "a denominator")?.into(),
                );
                return self.binary(BinaryOp::Div, &a, &b).map(Some);
            }
            (Meaning::Floor, [x]) => self.term(x)?.floor(),
            (Meaning::Ceil, [x]) => ceiling(&self.term(x)?),
            (Meaning::Int | Meaning::Trunc, [x]) => {
                let x = self.term(x)?;
                Term::choose(&x.non_negative(), &x.floor(), &ceiling(&x))
            }
            (Meaning::Abs, [x]) => {
                let x = self.term(x)?;
                Term::choose(&x.non_negative(), &x, &-&x)
            }
            (Meaning::Round, [x]) => {
                // A tie goes to the even integer.
                let raised = self.term(x)? + Term::of(2).inverse();
                let nearest = raised.floor();
                Term::choose(
                    &raised.equals(&nearest),
                    &(&nearest - nearest.remainder(&Term::of(2))),
                    &nearest,
                )
            }
            (Meaning::DivMod, [a, b]) => {
                let both =
                    vec![self.binary(BinaryOp::FloorDiv, a, b)?, self.binary(BinaryOp::Mod, a, b)?];
                return self.sequence(Kind::Tuple, both).map(Some);
            }
            (Meaning::Pow, [a, b]) => return self.binary(BinaryOp::Pow, a, b).map(Some),
            (Meaning::Pow, [a, b, modulus]) => {
                let (power, modulus) = (
                    self.integer(a, "the base")?.power(&self.natural(b, "the exponent")?),
                    self.integer(modulus, "the modulus")?,
                );
                return self.binary(BinaryOp::Mod, &power.into(), &modulus.into()).map(Some);
            }
            (Meaning::Sqrt, [x]) => self.term(x).map(|x| self.root(&x))?,
            (Meaning::Isqrt, [n]) => self.natural(n, "what `isqrt` takes")?.sqrt().floor(),
            (Meaning::Gcd, [first, rest @ ..]) if !rest.is_empty() => {
                let mut all = self.integer(first, "what `gcd` takes")?;
                for next in rest {
                    all = all.gcd(&self.integer(next, "what `gcd` takes")?);
                }
                all
            }
            (Meaning::Factorial | Meaning::Perm, [n]) => {
                self.natural(n, "what `factorial` takes")?.factorial()
            }
            (Meaning::Comb | Meaning::Perm, [n, k]) => {
                let (n, k) = (self.natural(n, "`n`")?, self.natural(k, "`k`")?);
                if meaning == Meaning::Comb { n.comb(&k) } else { n.comb(&k) * k.factorial() }
            }
            (Meaning::IsPower, [n, Form::Known(Value::Int(k @ 2..))]) => {
                return Ok(Some(Form::truth(self.integer(n, "`n`")?.is_power(*k as u64))));
            }
            (Meaning::FloorPower, [n, Form::Known(Value::Int(k @ 2..))]) => {
                let n = self.integer(n, "`n`")?;
                self.hazard(
                    n.at_most(&Term::default()),
                    Fault::new("no power is as small as this"),
                );
                n.floor_power(*k as u64)
            }
            _ => return Ok(None),
        };
        Ok(Some(term.into()))
    }
}
