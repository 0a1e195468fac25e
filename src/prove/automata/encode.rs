//! Writes a certificate. The kernel reads it back with code of its own.

use dashu_int::UBig;

use crate::kernel::proof::{Certificate, HEADER, Step};
use crate::logic::automatic::{Automaton, Formula, Node, Numeration, Question, Relation, Variable};

/// The bytes up to the end of the question.
pub fn opening(wording: &str, question: &Question) -> Vec<u8> {
    let mut out = Writer(HEADER.to_vec());
    out.bytes(wording.as_bytes());
    out.count(if let Numeration::Base(base) = question.numeration { base } else { 0 });
    out.list(&question.names, |out, name| out.bytes(name.as_bytes()));
    out.list(&question.nodes, Writer::node);
    out.variables(&question.unknowns);
    out.flag(question.is_universal);
    out.0
}

pub fn certificate(certificate: &Certificate) -> Vec<u8> {
    let mut out = Writer(opening(&certificate.wording, &certificate.question));
    out.flag(certificate.least.is_some());
    if let Some(least) = &certificate.least {
        out.list(least, Writer::natural);
    }
    out.list(&certificate.automata, Writer::automaton);
    out.list(&certificate.steps, |out, steps| out.list(steps, Writer::step));
    let checksum = blake3::hash(&out.0);
    out.0.extend(checksum.as_bytes());
    out.0
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    fn flag(&mut self, flag: bool) {
        self.0.push(flag.into());
    }

    fn signed(&mut self, number: &i64) {
        self.flag(*number < 0);
        self.number(number.unsigned_abs());
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.count(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.extend(bytes);
    }

    fn natural(&mut self, number: &UBig) {
        self.bytes(&number.to_le_bytes());
    }

    fn variables(&mut self, variables: &[Variable]) {
        self.list(variables, |out, variable| out.count(variable.0));
    }

    fn formula(&mut self, formula: &Formula) {
        self.count(formula.node);
        self.flag(formula.negated);
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Exists(bound, parts) => {
                self.count(0);
                self.variables(bound);
                self.list(parts, Self::formula);
            }
            Node::Iff(left, right) => {
                self.count(1);
                self.formula(left);
                self.formula(right);
            }
            Node::Atom(relation, arguments) => {
                self.relation(relation);
                self.variables(arguments);
            }
        }
    }

    fn relation(&mut self, relation: &Relation) {
        match relation {
            Relation::Linear { coefficients, low, high } => {
                self.count(2);
                self.list(coefficients, Self::signed);
                self.list(low.as_slice(), Self::signed);
                self.signed(high);
            }
            Relation::Constant(constant) => {
                self.count(3);
                self.natural(constant);
            }
            Relation::Golden => self.count(4),
            Relation::Bits(op) => self.0.extend([5, *op as u8]),
            Relation::Power(k) => {
                self.count(6);
                self.natural(&UBig::from(*k));
            }
            Relation::Digits(machine) => {
                self.count(8);
                self.count(machine.base);
                self.list(&machine.targets, |writer, target| writer.count(*target));
                self.list(&machine.accepting, |writer, accepts| writer.count((*accepts).into()));
            }
            Relation::Above(bound) => {
                self.count(7);
                self.natural(bound);
            }
        }
    }

    fn automaton(&mut self, automaton: &Automaton) {
        self.count(automaton.states());
        self.number(automaton.start.into());
        let mut newest = 2;
        for (row, &accepts) in automaton.table.chunks(automaton.radix).zip(&automaton.accepting) {
            self.flag(accepts);
            for &target in row {
                self.number(if target == newest + 1 { 0 } else { u64::from(target) + 1 });
                newest = newest.max(target);
            }
        }
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Whole { witness } => [0, *witness].into_iter().for_each(|n| self.count(n)),
            Step::Conjoin { left, right, witness } => {
                [1, *witness, *left, *right].into_iter().for_each(|n| self.count(n));
            }
            Step::Project { operand, variables, witness } => {
                [2, *witness, *operand].into_iter().for_each(|n| self.count(n));
                self.variables(variables);
            }
        }
    }
}
