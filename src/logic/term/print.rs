//! Writes terms as the Python that an author would.

use std::collections::BTreeMap;
use std::fmt;

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::{Atom, Binder, Definition, Grain, Kind, Sign, Sort, Term, Variable};

/// Shared parts are written out each time, so a text is cut off after this many atoms.
const MOST_ATOMS: usize = 20_000;

/// How tightly a text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Power,
    Call,
}

type Text = (String, Grip);

#[derive(Default)]
struct Printer {
    names: BTreeMap<Variable, String>,
    own_name: String,
    written: usize,
}

fn within(grip: Grip, (text, own): Text) -> String {
    if own < grip { format!("({text})") } else { text }
}

/// Only letters, digits and `_` are kept, so that no name can pass for a part of a statement.
fn plain(name: &str) -> String {
    let kept: String =
        name.chars().filter(|&letter| letter.is_alphanumeric() || letter == '_').take(40).collect();
    let is_taken =
        "True False and or not if else for in all any sum prod range floor sqrt comb gcd factorial"
            .split(' ')
            .any(|word| word == kept);
    if kept.starts_with(char::is_alphabetic) && !is_taken { kept } else { format!("x{kept}") }
}

impl Printer {
    fn name(&mut self, variable: &Variable) -> String {
        if !self.names.contains_key(variable) {
            let mut name = plain(&variable.name);
            while self.names.values().any(|taken| *taken == name) {
                name.push('_');
            }
            self.names.insert(variable.clone(), name);
        }
        self.names[variable].clone()
    }

    fn at(&mut self, grip: Grip, term: &Term) -> String {
        within(grip, self.term(term))
    }

    fn list(&mut self, terms: &[Term], grip: Grip, between: &str) -> String {
        Vec::from_iter(terms.iter().map(|term| self.at(grip, term))).join(between)
    }

    fn term(&mut self, term: &Term) -> Text {
        match term.as_literal() {
            Some((atom, affirms)) => return self.literal(atom, affirms),
            None if let Some(atom) = term.as_atom() => return self.atom(atom),
            None if term.is_zero() => return ("0".into(), Grip::Call),
            None => {}
        }
        let mut parts: Vec<_> = term.parts().iter().rev().collect();
        if let Some(at) = parts.iter().position(|(_, factor)| *factor > RBig::ZERO) {
            parts[..=at].rotate_right(1);
        }
        let (mut text, mut grip) = (String::new(), Grip::Sum);
        for (monomial, factor) in parts {
            let (own, own_grip) = self.monomial(monomial, &factor.clone().abs());
            let sign = match (text.is_empty(), *factor < RBig::ZERO) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            grip = if sign.is_empty() { own_grip } else { Grip::Sum };
            text += sign;
            text += &own;
        }
        (text, grip)
    }

    fn monomial(&mut self, monomial: &[(Atom, u32)], size: &RBig) -> Text {
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for (atom, exponent) in monomial.iter().rev() {
            let (side, text) = match (atom.kind(), atom.parts()) {
                (Kind::Inverse, [inner]) => (&mut below, self.term(inner)),
                _ => (&mut above, self.term(&atom.term())),
            };
            side.push(if *exponent == 1 {
                text
            } else {
                (format!("{}**{exponent}", within(Grip::Call, text)), Grip::Power)
            });
        }
        if !size.numerator().is_one() || above.is_empty() {
            above.insert(0, (size.numerator().to_string(), Grip::Call));
        }
        if !size.denominator().is_one() {
            below.insert(0, (size.denominator().to_string(), Grip::Call));
        }
        if let ([(only, grip)], []) = (&above[..], &below[..])
            && *grip >= Grip::Product
        {
            return (only.clone(), *grip);
        }
        let above =
            Vec::from_iter(above.into_iter().map(|text| within(Grip::Power, text))).join(" * ");
        (
            below
                .into_iter()
                .fold(above, |all, text| format!("{all} / {}", within(Grip::Power, text))),
            Grip::Product,
        )
    }

    fn literal(&mut self, atom: &Atom, affirms: bool) -> Text {
        let pick = |yes, no| if affirms { yes } else { no };
        match (atom.kind(), atom.parts()) {
            (Kind::Zero | Kind::NonNegative, [gap]) => {
                let rising = gap.parts().iter().filter(|(_, factor)| *factor > RBig::ZERO);
                let left = Term::collect(rising.cloned());
                let sign =
                    if *atom.kind() == Kind::Zero { pick("==", "!=") } else { pick(">=", "<") };
                (
                    format!(
                        "{} {sign} {}",
                        self.at(Grip::Sum, &left),
                        self.at(Grip::Sum, &(&left - gap))
                    ),
                    Grip::Comparison,
                )
            }
            (Kind::And, parts) if affirms => (self.list(parts, Grip::Not, " and "), Grip::And),
            (Kind::And, parts) => (
                self.list(&Vec::from_iter(parts.iter().map(|part| !part)), Grip::And, " or "),
                Grip::Or,
            ),
            _ if atom.is_universal() => (self.quantifier(atom, affirms), Grip::Call),
            _ if affirms => self.atom(atom),
            _ => (format!("not {}", within(Grip::Not, self.atom(atom))), Grip::Not),
        }
    }

    fn newest(&self) -> u64 {
        self.names.keys().next_back().map_or(0, |last| last.serial)
    }

    fn quantifier(&mut self, atom: &Atom, is_all: bool) -> String {
        let outer = self.names.clone();
        let (variables, body) = atom.term().opened(self.newest());
        let clause = |variable: &Variable| {
            format!(" for {} in {}", self.name(variable), domain(variable.sort))
        };
        let clauses: String = variables.iter().map(clause).collect();
        let mut filters = (!body).conjuncts();
        let last = filters.pop().unwrap_or_default();
        let case = self.at(Grip::Choice, &if is_all { !last } else { last });
        let filter = if filters.is_empty() {
            String::new()
        } else {
            format!(" if {}", self.list(&filters, Grip::Not, " and "))
        };
        self.names = outer;
        format!("{}({case}{clauses}{filter})", if is_all { "all" } else { "any" })
    }

    fn atom(&mut self, atom: &Atom) -> Text {
        self.written += 1;
        let mut call = |name: &str, parts| {
            (format!("{name}({})", self.list(parts, Grip::Choice, ", ")), Grip::Call)
        };
        match (atom.kind(), atom.parts()) {
            (Kind::Gcd, parts) => call("gcd", parts),
            (Kind::Sqrt, parts) => call("sqrt", parts),
            (Kind::Factorial, parts) => call("factorial", parts),
            (Kind::OverFactorial, parts) => call("over_factorial", parts),
            (Kind::Comb, parts) => call("comb", parts),
            (Kind::Accepts(_), parts) => call("automaton", parts),
            (Kind::IsPower(k), [n]) => call("is_power", &[n.clone(), Term::of(*k)]),
            (Kind::FloorPower(k), [n]) => call("floor_power", &[n.clone(), Term::of(*k)]),
            _ if self.written > MOST_ATOMS => ("…".into(), Grip::Call),
            (Kind::Call | Kind::Unknown(..), parts) => {
                let (name, parts) = atom
                    .as_call()
                    .map_or((self.own_name.clone(), parts), |(own, parts)| (own.name(), parts));
                (format!("{name}({})", self.list(parts, Grip::Choice, ", ")), Grip::Call)
            }
            (Kind::Variable(variable), _) => (self.name(variable), Grip::Call),
            (Kind::Binder(binder), _) if !atom.is_universal() => {
                (self.series(*binder, atom), Grip::Call)
            }
            (Kind::If, [test, a, b]) => (
                format!(
                    "{} if {} else {}",
                    self.at(Grip::Or, a),
                    self.at(Grip::Or, test),
                    self.at(Grip::Choice, b)
                ),
                Grip::Choice,
            ),
            (Kind::Times, parts) => (self.list(parts, Grip::Power, " * "), Grip::Product),
            (Kind::Remainder, parts) => (self.list(parts, Grip::Power, " % "), Grip::Product),
            (Kind::Power, parts) => (self.list(parts, Grip::Call, "**"), Grip::Power),
            (Kind::Inverse, [a]) => (format!("1 / {}", self.at(Grip::Power, a)), Grip::Product),
            (Kind::Bits(op), parts) => (
                format!("({})", self.list(parts, Grip::Sum, &format!(" {} ", op.symbol()))),
                Grip::Call,
            ),
            (Kind::Floor, [a]) => {
                let by = RBig::from(a.denominator());
                match a.scaled(&by) {
                    whole if whole.is_integer() => {
                        (format!("{} // {by}", self.at(Grip::Power, &whole)), Grip::Product)
                    }
                    _ => (format!("floor({})", self.at(Grip::Choice, a)), Grip::Call),
                }
            }
            (Kind::Zero | Kind::NonNegative | Kind::And | Kind::Binder(_), _) => {
                self.literal(atom, true)
            }
            _ => ("…".into(), Grip::Call),
        }
    }

    fn series(&mut self, binder: Binder, atom: &Atom) -> String {
        let count = atom.count().map(|count| self.at(Grip::Choice, count)).unwrap_or_default();
        let outer = self.names.clone();
        let (variable, body) = atom.opened(self.newest());
        let (index, body) = (self.name(&variable), self.at(Grip::Or, &body));
        self.names = outer;
        match binder {
            Binder::Sum => format!("sum({body} for {index} in range({count}))"),
            Binder::Product => format!("prod({body} for {index} in range({count}))"),
            _ => format!("min({index} for {index} in naturals if {body})"),
        }
    }
}

fn domain(sort: Sort) -> &'static str {
    match (sort.grain, sort.sign) {
        (Grain::Real, Sign::Any) => "reals",
        (Grain::Real, Sign::NonNegative) => "reals(0)",
        (Grain::Real, Sign::Positive) => "positive_reals",
        (Grain::Integer, Sign::Any) => "integers",
        (Grain::Integer, Sign::NonNegative) => "naturals",
        (Grain::Integer, Sign::Positive) => "naturals(1)",
        (Grain::Truth, Sign::Positive) => "[1]",
        (Grain::Truth, _) => "[0, 1]",
    }
}

impl Definition {
    pub fn name(&self) -> String {
        plain(&self.draft().name)
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer { own_name: self.name(), ..Printer::default() };
        let names =
            Vec::from_iter(self.parameters().iter().map(|parameter| printer.name(parameter)));
        write!(
            out,
            "def {}({}): return {}",
            self.name(),
            names.join(", "),
            printer.at(Grip::Choice, self.body())
        )?;
        if self.guard().is_true() {
            Ok(())
        } else {
            write!(out, "  # where {}", printer.at(Grip::Choice, self.guard()))
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer { own_name: "itself".into(), ..Printer::default() };
        self.variables().iter().for_each(|variable| drop(printer.name(variable)));
        out.write_str(&printer.at(Grip::Choice, self))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
