//! Formulas, stored as a list of nodes in which each refers only to earlier ones.

use dashu_int::UBig;

use serde::{Deserialize, Serialize};

use super::{Machine, Numeration};

/// These two keep every sum that an automaton tracks far inside an `i64`.
pub const MAX_COEFFICIENT: i64 = 1 << 31;
pub const MAX_BOUND: i64 = 1 << 40;

/// It ranges over 0, 1, 2, …. The tracks of an automaton are in the order of their variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub usize);

/// A node or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula {
    pub node: usize,
    pub negated: bool,
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The arguments are distinct.
    Atom(Relation, Vec<Variable>),
    /// Some values of the variables make every part true. With no variables, it is a plain `and`.
    Exists(Vec<Variable>, Vec<Formula>),
    Iff(Formula, Formula),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// `low <= a·x + b·y + … <= high`, with one coefficient for each argument.
    Linear { coefficients: Vec<i64>, low: Option<i64>, high: i64 },
    /// `x == constant`.
    Constant(UBig),
    /// `x > constant`.
    Above(UBig),
    /// `y == floor(x * phi)`, in Zeckendorf digits.
    Golden,
    /// `z == x op y`, in base 2.
    Bits(BitOp),
    /// `x` is one of 1, k, k², …, where k is a power of the base.
    Power(u64),
    /// A machine in the same base accepts `x`.
    Digits(Machine),
}

impl Relation {
    pub fn arity(&self) -> usize {
        match self {
            Self::Linear { coefficients, .. } => coefficients.len(),
            Self::Constant(_) | Self::Above(_) | Self::Power(_) | Self::Digits(_) => 1,
            Self::Golden => 2,
            Self::Bits(_) => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BitOp {
    And,
    Or,
    Xor,
}

impl BitOp {
    pub const ALL: [Self; 3] = [Self::And, Self::Or, Self::Xor];

    pub fn apply(self, x: &UBig, y: &UBig) -> UBig {
        match self {
            Self::And => x & y,
            Self::Or => x | y,
            Self::Xor => x ^ y,
        }
    }

    pub fn symbol(self) -> &'static str {
        ["&", "|", "^"][self as usize]
    }
}

/// Which values of the unknowns, the first being the most significant, are the least that satisfy
/// the last node?
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub numeration: Numeration,
    /// One for each variable. They are plain and distinct.
    pub names: Vec<String>,
    pub nodes: Vec<Node>,
    /// In increasing order. No other variable is free in the last node.
    pub unknowns: Vec<Variable>,
    /// Whether a solution is a counterexample to an `all`, or else a witness to an `any`.
    pub is_universal: bool,
}

/// Whether a printed statement can use this name without being misread.
pub fn is_plain_name(name: &str) -> bool {
    const TAKEN: &str = "all and any def else floor for if in is is_power lambda naturals not or \
                         phi return False None True";
    (1..=40).contains(&name.len())
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !name.starts_with("part")
        && !TAKEN.split(' ').any(|word| word == name)
}
