//! Sets a formal statement as school mathematics, for a reader to compare with the prose.

use super::drawn::is_among;
use super::parser::GREEK;
use crate::lang::syntax::{
    Argument, ArgumentKind, BinaryOp, Clause, CompareOp, Comprehension, ComprehensionKind, Expr,
    ExprKind, UnaryOp,
};

/// Longer than this, the code is the easier of the two to read.
const LONGEST: usize = 1200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Quantified,
    Or,
    And,
    Relation,
    /// A remainder or a `\sum`, which has brackets wherever more could follow.
    Open,
    Sum,
    Product,
    Power,
    Atom,
}

type Set = Option<(String, Level)>;

/// `None` if some part has no usual notation. `is_taken` says if the author has redefined a name.
pub fn typeset(statement: &Expr, is_taken: &dyn Fn(&str) -> bool) -> Option<String> {
    let tex = Setter { is_taken }.at(statement, Level::Quantified)?;
    (tex.len() <= LONGEST).then_some(tex)
}

struct Setter<'a> {
    is_taken: &'a dyn Fn(&str) -> bool,
}

fn name(name: &str) -> Option<String> {
    Some(match name {
        _ if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => return None,
        _ if name.len() == 1 && name != "_" => name.into(),
        _ if is_among(name, GREEK) => format!("\\{name} "),
        _ => format!("\\mathrm{{{}}}", name.replace('_', "\\_")),
    })
}

fn whole_number(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Number(number) if number.denominator().is_one() => {
            i64::try_from(number.numerator()).ok()
        }
        _ => None,
    }
}

/// A literal in the language is a decimal, so its digits end.
fn decimal(number: &dashu_ratio::RBig) -> Option<String> {
    let mut scaled = number.clone();
    for places in 0..60 {
        if scaled.denominator().is_one() {
            let digits = format!("{:0>1$}", scaled.numerator().to_string(), places + 1);
            let (whole, fraction) = digits.split_at(digits.len() - places);
            return Some(if places == 0 { digits } else { format!("{whole}.{fraction}") });
        }
        scaled *= dashu_ratio::RBig::from(10);
    }
    None
}

fn positional(arguments: &[Argument]) -> Option<Vec<&Expr>> {
    let plain =
        arguments.iter().map(|each| (each.kind == ArgumentKind::Positional).then_some(&each.value));
    plain.collect()
}

impl Setter<'_> {
    fn at(&self, expr: &Expr, least: Level) -> Option<String> {
        let (tex, level) = self.set(expr)?;
        Some(if level >= least { tex } else { format!("\\left({tex}\\right)") })
    }

    fn bare(&self, expr: &Expr) -> Option<String> {
        self.at(expr, Level::Open)
    }

    fn list<'e>(&self, items: impl IntoIterator<Item = &'e Expr>) -> Option<String> {
        let items = items.into_iter().map(|item| self.bare(item));
        Some(items.collect::<Option<Vec<_>>>()?.join(", "))
    }

    fn built_in<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        expr.as_global().filter(|name| !(self.is_taken)(name))
    }

    fn set(&self, expr: &Expr) -> Set {
        let words = |left, word: &str, right, level| {
            let [left, right] = [left, right].map(|side| self.at(side, Level::And));
            Some((format!("{}\\allowbreak\\text{{ {word} }}{}", left?, right?), level))
        };
        let tex = match &expr.kind {
            ExprKind::Number(number) => decimal(number)?,
            ExprKind::Bool(truth) => format!("\\text{{{truth}}}"),
            ExprKind::Name(var) => name(&var.name)?,
            ExprKind::Str(text) if text.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ') => {
                format!("\\text{{“{text}”}}")
            }
            ExprKind::Tuple(items) if items.len() > 1 => format!("({})", self.list(items)?),
            ExprKind::List(items) => format!("[{}]", self.list(items)?),
            ExprKind::Set(items) => format!("\\{{{}\\}}", self.list(items)?),
            ExprKind::Attribute(owner, part) => {
                format!("{}.{}", self.at(owner, Level::Atom)?, name(part)?)
            }
            ExprKind::Index(owner, index) => {
                format!("{}[{}]", self.at(owner, Level::Atom)?, self.bare(index)?)
            }
            ExprKind::Unary(UnaryOp::Minus, operand) => {
                return Some((format!("-{}", self.at(operand, Level::Product)?), Level::Sum));
            }
            ExprKind::Binary(operator, left, right) => return self.binary(*operator, left, right),
            ExprKind::Not(operand) => {
                return Some((
                    format!("\\text{{not }}{}", self.at(operand, Level::Atom)?),
                    Level::Relation,
                ));
            }
            ExprKind::And(left, right) => return words(left, "and", right, Level::And),
            ExprKind::Or(left, right) => {
                let [left, right] = [left, right].map(|side| match side.kind {
                    ExprKind::Or(..) => self.at(side, Level::Or),
                    _ => self.at(side, Level::Relation),
                });
                return Some((format!("{}\\allowbreak\\text{{ or }}{}", left?, right?), Level::Or));
            }
            ExprKind::Compare(first, rest) => {
                return Some((self.chain(first, rest)?, Level::Relation));
            }
            ExprKind::Conditional { .. } => {
                let rows = self.branches(expr)?;
                return Some((format!("\\begin{{cases}}{rows}\\end{{cases}}"), Level::Open));
            }
            ExprKind::Call(callee, arguments) => return self.call(callee, &positional(arguments)?),
            _ => return None,
        };
        Some((tex, Level::Atom))
    }

    fn branches(&self, expr: &Expr) -> Option<String> {
        let ExprKind::Conditional { test, then, otherwise } = &expr.kind else { return None };
        let [then, otherwise] = [then, otherwise].map(|value| self.at(value, Level::Or));
        let test = self.at(test, Level::Or)?;
        Some(format!("{} & \\text{{if }} {test} \\\\ {} & \\text{{otherwise}}", then?, otherwise?))
    }

    fn binary(&self, operator: BinaryOp, left: &Expr, right: &Expr) -> Set {
        let fraction = || Some(format!("\\frac{{{}}}{{{}}}", self.bare(left)?, self.bare(right)?));
        let between = |sign: &str, left_level, right_level| {
            Some(format!("{} {sign} {}", self.at(left, left_level)?, self.at(right, right_level)?))
        };
        Some(match operator {
            BinaryOp::Add | BinaryOp::Sub => {
                (between(operator.symbol(), Level::Sum, Level::Product)?, Level::Sum)
            }
            BinaryOp::Mul => {
                let (left, right) =
                    (self.at(left, Level::Product)?, self.at(right, Level::Product)?);
                let is_letter = right.starts_with(|c: char| c.is_ascii_alphabetic());
                let is_numeral = left.bytes().all(|byte| byte.is_ascii_digit());
                let is_implied = is_letter && (is_numeral || left.len() == 1)
                    || right.starts_with("\\left(") && (is_numeral || left.ends_with("\\right)"));
                (
                    format!("{left} {}{right}", if is_implied { "" } else { "\\cdot " }),
                    Level::Product,
                )
            }
            BinaryOp::Div => (fraction()?, Level::Power),
            BinaryOp::FloorDiv => {
                (format!("\\left\\lfloor {}\\right\\rfloor ", fraction()?), Level::Atom)
            }
            BinaryOp::Mod => (between("\\bmod", Level::Power, Level::Power)?, Level::Open),
            BinaryOp::Pow => {
                (format!("{}^{{{}}}", self.at(left, Level::Atom)?, self.bare(right)?), Level::Power)
            }
            BinaryOp::Xor => (between("\\oplus", Level::Power, Level::Power)?, Level::Open),
            _ => return None,
        })
    }

    fn chain(&self, first: &Expr, rest: &[(CompareOp, Expr)]) -> Option<String> {
        let mut tex = self.bare(first)?;
        for (operator, side) in rest {
            let sign = match operator {
                CompareOp::Eq => "=",
                CompareOp::Ne => "\\ne",
                CompareOp::Lt => "<",
                CompareOp::Le => "\\le",
                CompareOp::Gt => ">",
                CompareOp::Ge => "\\ge",
                CompareOp::In => "\\in",
                CompareOp::NotIn => "\\notin",
                CompareOp::Is | CompareOp::IsNot => return None,
            };
            tex += &format!(" {sign} {}", self.bare(side)?);
        }
        Some(tex)
    }

    fn call(&self, callee: &Expr, arguments: &[&Expr]) -> Set {
        let around = |open: &str, close: &str| {
            Some(format!("{open}{}{close}", self.list(arguments.iter().copied())?))
        };
        let tex = match (self.built_in(callee).unwrap_or_default(), arguments) {
            (name, [Expr { kind: ExprKind::Comprehension(items), .. }]) => {
                return match (name, items.kind) {
                    (_, ComprehensionKind::Set | ComprehensionKind::Dict) => None,
                    ("all", _) => self.quantified("for all", items),
                    ("any", _) => self.quantified("for some", items),
                    ("sum" | "prod" | "min" | "max", _) => self.series(name, items),
                    _ => None,
                };
            }
            ("floor", [_]) => around("\\left\\lfloor ", "\\right\\rfloor ")?,
            ("ceil", [_]) => around("\\left\\lceil ", "\\right\\rceil ")?,
            ("abs", [_]) => around("\\left|", "\\right|")?,
            ("sqrt", [_]) => return Some((around("\\sqrt{", "}")?, Level::Power)),
            ("isqrt", [_]) => around("\\left\\lfloor\\sqrt{", "}\\right\\rfloor ")?,
            ("factorial", [n]) => return Some((self.at(n, Level::Atom)? + "!", Level::Power)),
            ("comb", [n, k]) => format!("\\binom{{{}}}{{{}}}", self.bare(n)?, self.bare(k)?),
            ("log", [_]) => return Some((around("\\ln\\left(", "\\right)")?, Level::Power)),
            ("log", [x, base]) => {
                let tex = format!("\\log_{{{}}}\\left({}\\right)", self.bare(base)?, self.bare(x)?);
                return Some((tex, Level::Power));
            }
            (name @ ("gcd" | "min" | "max"), _) => around(&format!("\\{name}("), ")")?,
            _ => self.at(callee, Level::Atom)? + &around("(", ")")?,
        };
        Some((tex, Level::Atom))
    }

    /// The first and the last item of a `range` with no step.
    fn bounds(&self, source: &Expr) -> Option<(String, String)> {
        let ExprKind::Call(callee, arguments) = &source.kind else { return None };
        let (first, stop) = match (self.built_in(callee)?, &positional(arguments)?[..]) {
            ("range", [stop]) => ("0".into(), *stop),
            ("range", [first, stop]) => (self.bare(first)?, *stop),
            _ => return None,
        };
        let last = match (&stop.kind, whole_number(stop)) {
            (ExprKind::Binary(BinaryOp::Add, last, one), _) if whole_number(one) == Some(1) => {
                self.bare(last)?
            }
            (_, Some(stop)) => (stop - 1).to_string(),
            _ => self.at(stop, Level::Sum)? + " - 1",
        };
        Some((first, last))
    }

    fn series(&self, operator: &str, items: &Comprehension) -> Set {
        let mut tex = String::new();
        for clause in &items.clauses {
            let index = self.bare(&clause.target)?;
            tex += &match self.bounds(&clause.source) {
                Some((first, last))
                    if clause.filters.is_empty() && is_among(operator, "sum prod") =>
                {
                    format!("\\{operator}_{{{index}={first}}}^{{{last}}} ")
                }
                _ => format!("\\{operator}_{{{}}} ", self.clause(clause)?),
            };
        }
        let least = if operator == "sum" { Level::Product } else { Level::Power };
        Some((tex + &self.at(&items.element, least)?, Level::Open))
    }

    fn quantified(&self, words: &str, items: &Comprehension) -> Set {
        let clauses = items.clauses.iter().map(|clause| self.clause(clause));
        let clauses = clauses.collect::<Option<Vec<_>>>()?.join(",\\allowbreak\\ ");
        let body = self.at(&items.element, Level::Quantified)?;
        Some((
            format!("\\text{{{words} }}{clauses}\\text{{:}}\\allowbreak\\quad {body}"),
            Level::Quantified,
        ))
    }

    fn clause(&self, clause: &Clause) -> Option<String> {
        let variable = self.bare(&clause.target)?;
        let mut tex = match self.bounds(&clause.source) {
            Some((first, last)) => format!("{variable} = {first}, \\dots, {last}"),
            None => self.domain(&variable, &clause.source)?,
        };
        for (at, filter) in clause.filters.iter().enumerate() {
            let word = if at == 0 { "with" } else { "and" };
            tex += &format!("\\text{{ {word} }}{}", self.at(filter, Level::And)?);
        }
        Some(tex)
    }

    fn domain(&self, variable: &str, source: &Expr) -> Option<String> {
        let (callee, arguments) = match &source.kind {
            ExprKind::Call(callee, arguments) => (&**callee, &arguments[..]),
            _ => (source, &[][..]),
        };
        let (kind, least) = match self.built_in(callee) {
            Some("naturals") => ("integers", Some("0".to_owned())),
            Some("integers") => ("integers", None),
            Some("reals") => ("real", None),
            _ => return Some(format!("{variable} \\in {}", self.bare(source)?)),
        };
        // How far it was tested is no part of what it says.
        let start =
            arguments.iter().find(|each| each.kind != ArgumentKind::Keyword("test_to".into()));
        let least = match start {
            Some(Argument { kind: ArgumentKind::Star | ArgumentKind::DoubleStar, .. }) => {
                return None;
            }
            Some(start) => Some(self.bare(&start.value)?),
            None => least,
        };
        let bound = least.map(|least| format!(" \\ge {least}")).unwrap_or_default();
        Some(format!("\\text{{{kind} }}{variable}{bound}"))
    }
}
