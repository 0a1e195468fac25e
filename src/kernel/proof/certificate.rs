//! What a certificate holds, and how it is read. Whatever is read is well formed.

use std::collections::BTreeSet;

use dashu_int::UBig;

use super::{Refusal, require};
use crate::logic::automatic::{
    Automaton, BitOp, Formula, MAX_BASE, MAX_BOUND, MAX_COEFFICIENT, MAX_TRACKS, Machine, Node,
    Numeration, Question, Relation, State, Variable, is_plain_name,
};

/// The first line, with the version of the format.
pub const HEADER: &[u8] = b"quod proof 1\n";

const MALFORMED: &str = "the certificate is malformed";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// How the author wrote the claim. Nothing but the checksum ties it to the question.
    pub wording: String,
    pub question: Question,
    /// The least solution, or `None` if there is none at all.
    pub least: Option<Vec<UBig>>,
    pub automata: Vec<Automaton>,
    /// For each node, the steps that lead to its automaton.
    pub steps: Vec<Vec<Step>>,
}

/// Each step names its witness: the one of the automata that accepts just what the step defines.
///
/// The parts of an `Exists` start as a pool. A step takes its operands out of the pool and adds its
/// result at the end, until one is left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// The only step of an `Atom` or an `Iff`.
    Whole { witness: usize },
    /// Both operands hold. `left <= right`, and they are equal to spell out a negation.
    Conjoin { left: usize, right: usize, witness: usize },
    /// The operand holds for some values of these variables.
    Project { operand: usize, variables: Vec<Variable>, witness: usize },
}

impl Certificate {
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        require(bytes.starts_with(b"quod proof "), "this is not a proof certificate")?;
        require(bytes.starts_with(HEADER), "the certificate is in another version of the format")?;
        let (content, checksum) = bytes.split_at(bytes.len().saturating_sub(blake3::OUT_LEN));
        require(blake3::hash(content) == *checksum, "the certificate is damaged or cut short")?;
        let mut reader = Reader { rest: content.get(HEADER.len()..).unwrap_or_default() };
        let wording = reader.text()?;
        let question = reader.question()?;
        let least = if reader.flag()? { Some(reader.list(Reader::natural)?) } else { None };
        let automata = reader.list(|reader| reader.automaton(question.numeration.radix()))?;
        let step = |reader: &mut Reader| reader.step(automata.len(), question.names.len());
        let steps = reader.list(|reader| reader.list(step))?;
        require(reader.rest.is_empty() && steps.len() == question.nodes.len(), MALFORMED)?;
        Ok(Self { wording, question, least, automata, steps })
    }
}

struct Reader<'a> {
    rest: &'a [u8],
}

type Read<T> = Result<T, Refusal>;

impl Reader<'_> {
    /// Seven bits to a byte, least significant first, with the top bit set on all but the last.
    fn number(&mut self) -> Read<u64> {
        let mut number = 0;
        for (place, &byte) in self.rest.iter().take(9).enumerate() {
            number |= u64::from(byte & 0x7f) << (7 * place);
            if byte < 0x80 {
                self.rest = &self.rest[place + 1..];
                return Ok(number);
            }
        }
        Err(Refusal(MALFORMED.into()))
    }

    fn below(&mut self, end: usize) -> Read<usize> {
        let number = self.number()?;
        require(number < end as u64, MALFORMED).map(|()| number as usize)
    }

    fn flag(&mut self) -> Read<bool> {
        Ok(self.below(2)? == 1)
    }

    fn signed(&mut self, largest: i64) -> Read<i64> {
        let (is_negative, size) = (self.flag()?, self.number()? as i64);
        require(size <= largest, MALFORMED).map(|()| if is_negative { -size } else { size })
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        (0..self.below(self.rest.len())?).map(|_| item(self)).collect()
    }

    fn bytes(&mut self) -> Read<&[u8]> {
        let length = self.below(self.rest.len())?;
        self.rest.split_off(..length).ok_or_else(|| Refusal(MALFORMED.into()))
    }

    fn text(&mut self) -> Read<String> {
        String::from_utf8(self.bytes()?.to_vec()).map_err(|_| Refusal(MALFORMED.into()))
    }

    fn natural(&mut self) -> Read<UBig> {
        self.bytes().map(UBig::from_le_bytes)
    }

    fn variables(&mut self, names: usize) -> Read<Vec<Variable>> {
        let variables = self.list(|reader| reader.below(names).map(Variable))?;
        require(are_distinct(&variables), MALFORMED).map(|()| variables)
    }

    fn formula(&mut self, earlier: usize) -> Read<Formula> {
        Ok(Formula { node: self.below(earlier)?, negated: self.flag()? })
    }

    fn question(&mut self) -> Read<Question> {
        let numeration = match self.below(MAX_BASE + 1)? {
            0 => Numeration::Zeckendorf,
            base => require(base > 1, MALFORMED).map(|()| Numeration::Base(base))?,
        };
        let names = self.list(Self::text)?;
        require(names.iter().all(|name| is_plain_name(name)) && are_distinct(&names), MALFORMED)?;
        let count = self.below(self.rest.len())?;
        let nodes = (0..count).map(|earlier| self.node(earlier, names.len()));
        let nodes = nodes.collect::<Read<Vec<_>>>()?;
        let unknowns = self.variables(names.len())?;
        require(unknowns.is_sorted() && !nodes.is_empty(), MALFORMED)?;
        Ok(Question { numeration, names, nodes, unknowns, is_universal: self.flag()? })
    }

    fn node(&mut self, earlier: usize, names: usize) -> Read<Node> {
        let relation = match self.below(9)? {
            0 => {
                let bound = self.variables(names)?;
                return Ok(Node::Exists(bound, self.list(|reader| reader.formula(earlier))?));
            }
            1 => return Ok(Node::Iff(self.formula(earlier)?, self.formula(earlier)?)),
            2 => Relation::Linear {
                coefficients: self.list(|reader| reader.signed(MAX_COEFFICIENT))?,
                low: if self.flag()? { Some(self.signed(MAX_BOUND)?) } else { None },
                high: self.signed(MAX_BOUND)?,
            },
            3 => Relation::Constant(self.natural()?),
            4 => Relation::Golden,
            5 => Relation::Bits(BitOp::ALL[self.below(BitOp::ALL.len())?]),
            6 => {
                let k = self.natural()?.try_into();
                Relation::Power(k.map_err(|_| Refusal(MALFORMED.into()))?)
            }
            7 => Relation::Above(self.natural()?),
            _ => {
                let base = self.below(MAX_BASE + 1)?;
                let targets = self.list(|reader| reader.below(usize::MAX))?;
                let machine = Machine { base, targets, accepting: self.list(Self::flag)? };
                require(machine.is_well_formed(), MALFORMED).map(|()| Relation::Digits(machine))?
            }
        };
        let arguments = self.variables(names)?;
        require(arguments.len() == relation.arity() && arguments.len() <= MAX_TRACKS, MALFORMED)?;
        Ok(Node::Atom(relation, arguments))
    }

    fn automaton(&mut self, radix: usize) -> Read<Automaton> {
        let states = self.below(self.rest.len().min(State::MAX as usize))?;
        let start = self.below(states)? as State;
        let mut automaton = Automaton { radix, start, table: Vec::new(), accepting: Vec::new() };
        let mut newest = 2;
        for _ in 0..states {
            automaton.accepting.push(self.flag()?);
            for _ in 0..radix {
                // Zero stands for the state after the highest so far, which is the commonest.
                let target = self.below(states + 1)?.checked_sub(1).unwrap_or(newest + 1);
                require(target < states, MALFORMED)?;
                newest = newest.max(target);
                automaton.table.push(target as State);
            }
        }
        let fixed = Automaton::empty(radix);
        let has_fixed_states = automaton.table.starts_with(&fixed.table)
            && automaton.accepting.starts_with(&fixed.accepting);
        require(has_fixed_states, MALFORMED).map(|()| automaton)
    }

    fn step(&mut self, automata: usize, names: usize) -> Read<Step> {
        let (kind, witness) = (self.below(3)?, self.below(automata)?);
        Ok(match kind {
            0 => Step::Whole { witness },
            1 => {
                let (left, right) = (self.below(usize::MAX)?, self.below(usize::MAX)?);
                Step::Conjoin { left, right, witness }
            }
            _ => {
                let operand = self.below(usize::MAX)?;
                Step::Project { operand, variables: self.variables(names)?, witness }
            }
        })
    }
}

fn are_distinct<T: Ord>(items: &[T]) -> bool {
    BTreeSet::from_iter(items).len() == items.len()
}
