//! What each kind of atom means, as equations and bounds that hold for all values.

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use crate::logic::evaluate::Evaluator;
use crate::logic::term::{Atom, Binder, Formula, Kind, Sort, Term, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Law {
    /// An atom with no variable is its value.
    Evaluate,
    /// One step of its definition.
    Unfold,
    /// `1 / n!` is `(n + 1) / (n + 1)!`, for negative `n` too.
    Raise,
    /// A sum of sums, with the factors that do not depend on the index taken out.
    Spread,
    /// A sum or product is that of its first so many terms and that of the rest.
    Cut,
    /// A comparison is multiplied out by what an inverse inverts.
    Clear,
}

impl Law {
    /// How many terms follow the atoms in a step.
    pub fn asides(self) -> usize {
        usize::from(matches!(self, Self::Cut | Self::Clear))
    }

    pub fn value(self, atom: &Atom, aside: &[Term], evaluator: &mut Evaluator) -> Option<Term> {
        match (self, atom.kind(), atom.parts(), aside) {
            (Self::Evaluate, ..) => Term::of_number(&evaluator.value(&atom.term(), &[], &[]).ok()?),
            (Self::Unfold, ..) => unfolded(atom),
            (Self::Raise, Kind::OverFactorial, [n], _) => {
                Some(n.plus(1) * n.plus(1).over_factorial())
            }
            (Self::Spread, Kind::Binder(Binder::Sum), [count, _], _) => Some(spread(atom, count)),
            (Self::Cut, Kind::Binder(binder), [count, _], [at]) => {
                let (at, (index, body)) = (at.floor(), atom.opened(at.newest()));
                let later = body.with(&index.atom(), &(&at + Term::from(&index)));
                let [first, rest] = [(at.clone(), body), (count - &at, later)]
                    .map(|(count, body)| Term::bind(*binder, &index, Some(count), &body));
                let whole = if *binder == Binder::Sum { first + rest } else { first * rest };
                Some(Term::choose(&(at.non_negative() & at.at_most(count)), &whole, &atom.term()))
            }
            (Self::Clear, Kind::Zero | Kind::NonNegative, [gap], [inverse]) => {
                let inverse =
                    inverse.as_atom().filter(|inverse| *inverse.kind() == Kind::Inverse)?;
                let (below, powers) = (&inverse.parts()[0], gap.by_powers_of(inverse));
                let cleared = powers.iter().fold(Term::default(), |all, next| all * below + next);
                let flipped = if powers.len() % 2 == 0 { -&cleared } else { cleared.clone() };
                let [cleared, flipped, at_zero] = [&cleared, &flipped, &powers[0]]
                    .map(|gap| Term::apply(atom.kind(), std::slice::from_ref(gap)));
                Some(Term::choose(
                    &below.vanishes(),
                    &at_zero?,
                    &Term::choose(&below.non_negative(), &cleared?, &flipped?),
                ))
            }
            _ => None,
        }
    }
}

fn unfolded(atom: &Atom) -> Option<Term> {
    let (zero, one) = (Term::default(), Term::of(1));
    Some(match (atom.kind(), atom.parts()) {
        _ if let Some((definition, arguments)) = atom.as_call() => definition.unfolded(arguments),
        (Kind::Binder(binder), [count, _]) => {
            let (last, (index, body)) = (count.plus(-1), atom.opened(0));
            let (rest, term) =
                (Term::bind(*binder, &index, Some(last.clone()), &body), atom.body_at(&last));
            let (whole, empty) =
                if *binder == Binder::Sum { (rest + term, zero) } else { (rest * term, one) };
            Term::choose(&last.non_negative(), &whole, &empty)
        }
        (Kind::Comb, [n, k]) => Term::choose(
            &n.non_negative(),
            &(n.factorial() * k.over_factorial() * (n - k).over_factorial()),
            &zero,
        ),
        (Kind::OverFactorial, [n]) => {
            Term::choose(&n.non_negative(), &n.factorial().inverse(), &zero)
        }
        (Kind::Factorial, [n]) => {
            Term::choose(&one.at_most(n), &(n * n.plus(-1).factorial()), &one)
        }
        (Kind::Power, [base, n]) if base.as_small() == Some(-1) => {
            one - Term::of(2) * n.remainder(&Term::of(2))
        }
        (Kind::Power, [base, n]) => Term::choose(
            &one.at_most(n),
            &(base * base.power(&n.plus(-1))),
            &base.power(&-n).inverse(),
        ),
        (Kind::Remainder, [a, by]) => a - by * a.quotient(by),
        (Kind::Floor, [x]) => {
            let below = Term::of(x.denominator());
            let above = Some(x * &below).filter(Term::is_integer)?;
            (&above - above.remainder(&below)) * below.inverse()
        }
        _ => return None,
    })
}

fn spread(sum: &Atom, count: &Term) -> Term {
    let (index, body) = sum.opened(0);
    Term::total(body.parts().iter().map(|(monomial, factor): &(_, RBig)| {
        let (inside, outside): (Vec<_>, Vec<_>) =
            monomial.iter().cloned().partition(|(atom, _)| atom.variables().contains(&index));
        Term::of_monomial(&outside).scaled(factor)
            * Term::of_monomial(&inside).summed(&index, count)
    }))
}

/// A formula about the atom that is always true.
pub fn known_of(atom: &Atom, aside: &[Term]) -> Option<Formula> {
    let (own, zero, one) = (atom.term(), Term::default(), Term::of(1));
    let newest = aside.iter().map(Term::newest).fold(own.newest(), u64::max);
    let some = |name: &str, offset: u64| Variable {
        serial: newest + offset,
        name: name.into(),
        sort: Sort::INTEGER,
    };
    let is_multiple = |multiple: &Term, of: &Term| {
        multiple.equals(&(of * Term::from(&some("q", 1)))).for_some([&some("q", 1)])
    };
    Some(match (atom.kind(), atom.parts(), aside) {
        (Kind::Call, ..) => own.equals(&unfolded(atom)?),
        (Kind::Zero, [x], _) => own | zero.below(x) | x.below(&zero),
        (Kind::Floor, [x], _) => own.at_most(x) & x.below(&own.plus(1)),
        (Kind::Remainder, [a, by], _) => {
            is_multiple(&(a - &own), by)
                & zero.below(by).implies(&(own.non_negative() & own.below(by)))
        }
        (Kind::Sqrt, [x], _) => {
            Term::choose(&x.non_negative(), &(&own * &own).equals(x), &own.vanishes())
        }
        (Kind::Inverse, [x], _) => {
            Term::choose(&x.vanishes(), &own.vanishes(), &(x * &own).equals(&one))
        }
        (Kind::Power, [base, n], [larger, more]) => {
            let is_ordered = Term::all([
                base.non_negative(),
                base.at_most(larger),
                n.non_negative(),
                n.at_most(more),
            ]);
            (is_ordered & (one.at_most(larger) | n.equals(more)))
                .implies(&own.at_most(&larger.power(more)))
        }
        (Kind::Power, [base, n], _) => Term::all([
            zero.below(base).implies(&zero.below(&own)),
            base.non_negative().implies(&own.non_negative()),
            (n.non_negative() & one.at_most(base)).implies(&one.at_most(&own)),
            (n.non_negative() & base.non_negative() & base.at_most(&one))
                .implies(&own.at_most(&one)),
        ]),
        (Kind::Gcd, [a, b], _) => {
            let (u, v) = (some("u", 1), some("v", 2));
            is_multiple(a, &own)
                & is_multiple(b, &own)
                & own.equals(&(a * Term::from(&u) + b * Term::from(&v))).for_some([&u, &v])
        }
        (Kind::FloorPower(k), [n], _) => {
            one.at_most(n).implies(&(own.at_most(n) & n.below(&(&own * Term::of(*k)))))
        }
        (Kind::Binder(Binder::Least), _, [value]) => {
            let (smaller, holds) = atom.opened(newest);
            let is_first = (!(Term::from(&smaller).below(value) & holds)).for_all([&smaller]);
            Term::all([value.belongs_to(Sort::NATURAL), atom.body_at(value), is_first])
                .implies(&own.equals(value))
        }
        _ => return None,
    })
}
