//! Makes formulas, storing equal ones once and folding away what is plainly true or false.

use std::collections::{BTreeMap, BTreeSet};

use dashu_base::{DivEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Formula, MAX_COEFFICIENT, Node, Numeration, Question, Relation, Variable, is_plain_name,
};
use crate::base::fault::{Fault, Result};
use crate::number::gcd;

/// The prover weighs every pair of parts in a conjunction, so a longer one is nested.
const MAX_PARTS: usize = 32;
/// An automaton counts up to a bound, but only spells out a constant. Past this, spelling wins.
const LARGEST_COUNTED_BOUND: i64 = 128;

pub struct Builder {
    names: Vec<String>,
    nodes: Vec<Node>,
    /// The free variables of each node.
    free: Vec<BTreeSet<Variable>>,
    known: FxHashMap<Node, usize>,
}

impl Formula {
    /// The first node of every [`Builder`].
    pub const TRUE: Self = Self { node: 0, negated: false };
    pub const FALSE: Self = Self { node: 0, negated: true };
}

impl From<bool> for Formula {
    fn from(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }
}

impl Default for Builder {
    fn default() -> Self {
        let known = FxHashMap::default();
        let mut builder = Self { names: vec![], nodes: vec![], free: vec![], known };
        builder.atom(Relation::Linear { coefficients: vec![], low: None, high: 0 }, vec![]);
        builder
    }
}

impl Builder {
    pub fn variable(&mut self, name: &str) -> Variable {
        self.names.push(if is_plain_name(name) && name.len() < 30 { name } else { "x" }.into());
        Variable(self.names.len() - 1)
    }

    fn add(&mut self, node: Node) -> Formula {
        if let Some(&node) = self.known.get(&node) {
            return Formula { node, negated: false };
        }
        let free = match &node {
            Node::Atom(_, arguments) => arguments.iter().copied().collect(),
            Node::Iff(left, right) => &self.free[left.node] | &self.free[right.node],
            Node::Exists(bound, parts) => {
                let mentioned = parts.iter().flat_map(|part| &self.free[part.node]);
                mentioned.copied().filter(|variable| !bound.contains(variable)).collect()
            }
        };
        self.free.push(free);
        self.known.insert(node.clone(), self.nodes.len());
        self.nodes.push(node);
        Formula { node: self.nodes.len() - 1, negated: false }
    }

    pub fn atom(&mut self, relation: Relation, arguments: Vec<Variable>) -> Formula {
        self.add(Node::Atom(relation, arguments))
    }

    pub fn and(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        self.exists(Vec::new(), parts)
    }

    pub fn or(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.and(parts.into_iter().map(|part| !part))
    }

    pub fn iff(&mut self, left: Formula, right: Formula) -> Formula {
        match (left.min(right), left.max(right)) {
            (Formula::TRUE, other) => other,
            (Formula::FALSE, other) => !other,
            _ if left.node == right.node => (left == right).into(),
            _ => self.add(Node::Iff(left, right)),
        }
    }

    pub fn choose(&mut self, test: Formula, then: Formula, otherwise: Formula) -> Formula {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Formula::TRUE, _) => self.or([test, otherwise]),
            (_, Formula::TRUE) => self.or([!test, then]),
            _ => {
                let cases = [self.and([test, then]), self.and([!test, otherwise])];
                self.or(cases)
            }
        }
    }

    /// Nested conjunctions and quantifiers are merged, which frees the prover to order them.
    pub fn exists(
        &mut self,
        mut bound: Vec<Variable>,
        given: impl IntoIterator<Item = Formula>,
    ) -> Formula {
        let mut pending: Vec<_> = given.into_iter().filter(|&part| part != Formula::TRUE).collect();
        while pending.len() > MAX_PARTS {
            pending = pending.chunks(MAX_PARTS).map(|chunk| self.and(chunk.to_vec())).collect();
        }
        let mut in_use: BTreeSet<_> = bound.iter().copied().collect();
        in_use.extend(pending.iter().flat_map(|part| &self.free[part.node]));
        pending.reverse();
        let mut parts = Vec::new();
        while let Some(part) = pending.pop() {
            match &self.nodes[part.node] {
                _ if part == Formula::FALSE || parts.contains(&!part) => return Formula::FALSE,
                _ if part == Formula::TRUE || parts.contains(&part) => {}
                Node::Exists(inner, more)
                    if !part.negated
                        && parts.len() + pending.len() + more.len() <= MAX_PARTS
                        && (inner.is_empty() || !bound.is_empty())
                        && inner.iter().all(|variable| !in_use.contains(variable)) =>
                {
                    in_use.extend(inner);
                    bound.extend(inner);
                    pending.extend(more.iter().rev());
                }
                _ => parts.push(part),
            }
        }
        bound.retain(|variable| parts.iter().any(|part| self.free[part.node].contains(variable)));
        match parts[..] {
            [] => Formula::TRUE,
            [only] if bound.is_empty() => only,
            _ => self.add(Node::Exists(bound, parts)),
        }
    }

    /// `low <= sum <= high`. No coefficient may be zero.
    pub fn linear(
        &mut self,
        mut sum: BTreeMap<Variable, IBig>,
        mut low: Option<IBig>,
        mut high: Option<IBig>,
    ) -> Result<Formula> {
        // Lowest terms, with the first coefficient positive.
        if sum.values().next().is_some_and(|first| *first < IBig::ZERO) {
            sum.values_mut().for_each(|coefficient| *coefficient *= -1);
            (low, high) = (high.map(|high| -high), low.map(|low| -low));
        }
        let common = sum.values().fold(IBig::ZERO, |common, next| gcd(&common, next).into());
        if common.is_zero() {
            let holds = low.is_none_or(|low| low <= common) && high.is_none_or(|top| common <= top);
            return Ok(holds.into());
        }
        sum.values_mut().for_each(|coefficient| *coefficient /= &common);
        let mut low = low.map(|low| -(-low).div_euclid(&common));
        let high = high.map(|high| high.div_euclid(&common));
        if low.as_ref().zip(high.as_ref()).is_some_and(|(low, high)| low > high) {
            return Ok(Formula::FALSE);
        }
        if sum.values().all(|coefficient| *coefficient > IBig::ZERO) {
            if high.as_ref().is_some_and(|high| *high < IBig::ZERO) {
                return Ok(Formula::FALSE);
            }
            low = low.filter(|low| *low > IBig::ZERO);
        }
        let small = |(variable, coefficient): (Variable, IBig)| match i64::try_from(&coefficient) {
            Ok(small) if small.unsigned_abs() <= MAX_COEFFICIENT as u64 => Ok((variable, small)),
            _ => Err(Fault::unknown(format!(
                "the prover cannot multiply or divide a variable by more than {MAX_COEFFICIENT}"
            ))),
        };
        let sum = sum.into_iter().map(small).collect::<Result<Vec<_>>>();
        Ok(match (low, high) {
            (None, None) => Formula::TRUE,
            (Some(low), None) => !self.window(&sum?, None, low - 1),
            (low, Some(high)) => self.window(&sum?, low, high),
        })
    }

    fn window(&mut self, sum: &[(Variable, i64)], low: Option<IBig>, high: IBig) -> Formula {
        let (mut arguments, mut coefficients): (Vec<_>, Vec<_>) = sum.iter().copied().unzip();
        let largest = coefficients.iter().fold(LARGEST_COUNTED_BOUND, |most, a| most.max(a.abs()));
        let counted =
            |bound: &IBig| i64::try_from(bound).ok().filter(|b| (-largest..=largest).contains(b));
        let small_low = low.as_ref().map_or(Some(None), |low| counted(low).map(Some));
        if let (Some(low), Some(high)) = (small_low, counted(&high)) {
            return self.atom(Relation::Linear { coefficients, low, high }, arguments);
        }
        let Some(low) = low else {
            return match high < IBig::ZERO {
                true => self.above(sum, -1, (-high - 1u8).unsigned_abs()),
                false => !self.above(sum, 1, high.unsigned_abs()),
            };
        };
        let Some(low) = counted(&(&low - &high)) else {
            let sides = [!self.window(sum, None, low - 1), self.window(sum, None, high)];
            return self.and(sides);
        };
        let (sign, size) = high.into_parts();
        if coefficients == [1] && low == 0 {
            return self.atom(Relation::Constant(size), arguments);
        }
        let constant = self.variable("c");
        arguments.push(constant);
        coefficients.push(sign * -1i64);
        let parts = [
            self.atom(Relation::Constant(size), vec![constant]),
            self.atom(Relation::Linear { coefficients, low: Some(low), high: 0 }, arguments),
        ];
        self.exists(vec![constant], parts)
    }

    /// `sign * sum > bound`.
    fn above(&mut self, sum: &[(Variable, i64)], sign: i64, bound: UBig) -> Formula {
        if let &[(only, 1)] = sum
            && sign == 1
        {
            return self.atom(Relation::Above(bound), vec![only]);
        }
        let total = self.variable("s");
        let (arguments, coefficients) = sum.iter().copied().chain([(total, -sign)]).unzip();
        let parts = [
            self.atom(Relation::Linear { coefficients, low: Some(0), high: 0 }, arguments),
            self.atom(Relation::Above(bound), vec![total]),
        ];
        self.exists(vec![total], parts)
    }

    /// Asks for the least `unknowns` that satisfy all of `parts`, keeping only what they use.
    pub fn question(
        &self,
        numeration: Numeration,
        unknowns: &[Variable],
        parts: &[Formula],
        is_universal: bool,
    ) -> Question {
        let parts = match parts {
            &[Formula { node, negated: false }]
                if let Node::Exists(bound, inner) = &self.nodes[node]
                    && bound.is_empty() =>
            {
                inner
            }
            _ => parts,
        };
        let (mut used, mut pending) = (BTreeSet::new(), parts.to_vec());
        let mut variables: BTreeSet<_> = unknowns.iter().copied().collect();
        while let Some(Formula { node, .. }) = pending.pop() {
            match &self.nodes[node] {
                _ if !used.insert(node) => {}
                Node::Atom(_, arguments) => variables.extend(arguments),
                Node::Exists(_, parts) => pending.extend(parts),
                Node::Iff(left, right) => pending.extend([left, right]),
            }
        }
        let (used, variables) = (Vec::from_iter(used), Vec::from_iter(variables));
        let formula =
            |old: &Formula| Formula { node: used.partition_point(|&n| n < old.node), ..*old };
        let rename = |old: &[Variable]| {
            old.iter().map(|old| Variable(variables.partition_point(|v| v < old))).collect()
        };
        let root = Node::Exists(Vec::new(), parts.to_vec());
        let nodes = used.iter().map(|&node| &self.nodes[node]).chain([&root]);
        let nodes = nodes.map(|node| match node {
            Node::Atom(relation, arguments) => Node::Atom(relation.clone(), rename(arguments)),
            Node::Exists(bound, all) => {
                Node::Exists(rename(bound), all.iter().map(formula).collect())
            }
            Node::Iff(left, right) => Node::Iff(formula(left), formula(right)),
        });
        let (names, unknowns) = (self.distinct_names(&variables), rename(unknowns));
        Question { numeration, names, nodes: nodes.collect(), unknowns, is_universal }
    }

    fn distinct_names(&self, variables: &[Variable]) -> Vec<String> {
        let (mut taken, mut uses) = (FxHashSet::default(), FxHashMap::default());
        let name = |variable: &Variable| loop {
            let wanted = &self.names[variable.0];
            let count = uses.entry(wanted).and_modify(|count| *count += 1).or_insert(1);
            let name = if *count == 1 { wanted.clone() } else { format!("{wanted}_{count}") };
            if taken.insert(name.clone()) {
                return name;
            }
        };
        variables.iter().map(name).collect()
    }
}
