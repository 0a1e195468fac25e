//! Atoms, each known by a hash of its content.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Sort, Term, ring};
use crate::logic::automatic::{BitOp, Machine};

/// Whoever makes terms from outside input refuses taller ones, so walks need not mind the stack.
pub const MOST_HEIGHT: u32 = 3000;

/// Its name is only for printing, and no part of what it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub serial: u64,
    pub name: Rc<str>,
    pub sort: Sort,
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Variable {}

impl Hash for Variable {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl Ord for Variable {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Variable {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Variable {
    fn identity(&self) -> (u64, Sort) {
        (self.serial, self.sort)
    }

    pub fn atom(&self) -> Atom {
        Atom::new(Kind::Variable(self.clone()), Vec::new(), None)
    }
}

/// The body is the last part. All but `All` range over 0, 1, 2, ….
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binder {
    All(Sort),
    /// Over the numbers below the first part.
    Sum,
    Product,
    /// The least number at which the body holds, or 0 if there is none.
    Least,
}

/// Where Python would fail, the value is 0 unless another is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Variable(Variable),
    /// The variable of the binder that lies so many binders further out.
    Bound(u32, Sort),
    /// A function of which only the sort of its values is known. In a definition, 0 is itself.
    Unknown(u64, Sort),
    /// Its parts are a guard, a body and a measure. It is only ever the first part of a `Call`.
    Function {
        name: Rc<str>,
        parameters: Vec<Variable>,
        result: Sort,
    },
    Call,
    Binder(Binder),
    NonNegative,
    Zero,
    And,
    If,
    /// A product that is too large to multiply out.
    Times,
    Floor,
    /// Of two integers. By 0, it is the first.
    Remainder,
    Gcd,
    Inverse,
    Sqrt,
    /// The exponent is an integer.
    Power,
    /// 1 for a negative number.
    Factorial,
    /// `1 / factorial(n)`, and 0 for a negative number.
    OverFactorial,
    Comb,
    Bits(BitOp),
    IsPower(u64),
    FloorPower(u64),
    /// Whether a machine accepts the digits of a number.
    Accepts(Rc<Machine>),
}

struct Node {
    digest: [u8; 32],
    kind: Kind,
    parts: Vec<Term>,
    /// What to call a binder's variable. It is no part of the content.
    hint: Option<Rc<str>>,
    sort: Sort,
    height: u32,
    variables: Vec<Variable>,
    /// How many binders it needs around it.
    reach: u32,
}

#[derive(Clone)]
pub struct Atom(Rc<Node>);

impl Atom {
    pub(super) fn new(kind: Kind, parts: Vec<Term>, hint: Option<Rc<str>>) -> Self {
        let digest = digest(&kind, &parts);
        let inner = || parts.iter().flat_map(Term::atoms);
        let mut variables: Vec<_> = inner().flat_map(Self::variables).collect();
        variables.sort_unstable();
        variables.dedup();
        let mut variables: Vec<_> = variables.into_iter().cloned().collect();
        let mut reach = inner().map(Self::reach).max().unwrap_or(0);
        match (&kind, &parts[..]) {
            (Kind::Variable(own), _) => variables.push(own.clone()),
            (Kind::Bound(index, _), _) => reach = index + 1,
            (Kind::Function { .. }, _) => variables.clear(),
            (Kind::Binder(_), [outside @ .., body]) => {
                reach =
                    outside.iter().map(Term::reach).fold(body.reach().saturating_sub(1), u32::max);
            }
            _ => {}
        }
        let height = parts.iter().map(|part| part.height() + 1).max().unwrap_or(0);
        let sort = Sort::of_atom(&kind, &parts);
        Self(Rc::new(Node { digest, kind, parts, hint, sort, height, variables, reach }))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn parts(&self) -> &[Term] {
        &self.0.parts
    }

    /// The parts that walks and replacements go into: none of a definition's.
    pub fn open_parts(&self) -> &[Term] {
        if let Kind::Function { .. } = self.kind() { &[] } else { self.parts() }
    }

    pub(super) fn hint(&self) -> Option<&Rc<str>> {
        self.0.hint.as_ref()
    }

    pub fn sort(&self) -> Sort {
        self.0.sort
    }

    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// In order of their serials.
    pub fn variables(&self) -> &[Variable] {
        &self.0.variables
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        if let Kind::Variable(variable) = self.kind() { Some(variable) } else { None }
    }

    pub(super) fn reach(&self) -> u32 {
        self.0.reach
    }

    /// Whether it means something outside the binders around it.
    pub fn stands_alone(&self) -> bool {
        self.0.reach == 0 && !matches!(self.kind(), Kind::Function { .. })
    }

    pub fn term(&self) -> Term {
        self.clone().into()
    }
}

impl Term {
    pub(super) fn atom(kind: Kind, parts: Vec<Self>) -> Self {
        Atom::new(kind, parts, None).into()
    }

    pub(super) fn reach(&self) -> u32 {
        self.atoms().map(Atom::reach).max().unwrap_or(0)
    }
}

fn digest(kind: &Kind, parts: &[Term]) -> [u8; 32] {
    let nameless = match kind {
        Kind::Variable(own) => &Kind::Variable(Variable { name: "".into(), ..*own }),
        _ => kind,
    };
    let mut bytes = postcard::to_allocvec(nameless).expect("a kind is plain data");
    let count = |bytes: &mut Vec<u8>, count: usize| bytes.extend((count as u32).to_le_bytes());
    for part in parts {
        count(&mut bytes, part.parts().len());
        for (monomial, factor) in part.parts() {
            for number in [factor.numerator().to_le_bytes(), factor.denominator().to_le_bytes()] {
                count(&mut bytes, number.len());
                bytes.extend(number);
            }
            count(&mut bytes, monomial.len());
            for (atom, exponent) in monomial {
                bytes.extend(atom.0.digest);
                count(&mut bytes, *exponent as usize);
            }
        }
    }
    ring::pay(150 + bytes.len());
    blake3::hash(&bytes).into()
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl Eq for Atom {}

impl Hash for Atom {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.0.digest[..8]);
    }
}

/// An atom comes after those inside it, and a variable after older ones.
impl Ord for Atom {
    fn cmp(&self, other: &Self) -> Ordering {
        let serial = |atom: &Self| atom.as_variable().map(|variable| variable.serial);
        (self.height(), serial(self), &self.0.digest).cmp(&(
            other.height(),
            serial(other),
            &other.0.digest,
        ))
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
