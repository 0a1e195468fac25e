//! Circuits of `and` gates, and the clauses that say the same.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::meter;

/// A wire or its negation, numbered as in DIMACS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(i32);

impl Bit {
    pub const TRUE: Self = Self(1);
    pub const FALSE: Self = Self(-1);

    pub fn of(wire: usize) -> Self {
        Self(i32::try_from(wire).expect("memory runs out before the numbers do"))
    }

    fn wire(self) -> usize {
        self.0.unsigned_abs() as usize
    }

    /// Its value, given what [`Circuit::evaluate`] found.
    pub fn holds(self, wires: &[bool]) -> bool {
        wires[self.wire()] == (self.0 > 0)
    }
}

impl From<bool> for Bit {
    fn from(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

pub struct Circuit {
    /// By wire. An input has no gate, and a gate reads only earlier wires.
    gates: Vec<Option<Rc<[Bit]>>>,
    shared: FxHashMap<Rc<[Bit]>, Bit>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self { gates: vec![None, Some(Rc::new([]))], shared: FxHashMap::default() }
    }
}

impl Circuit {
    fn wire(&mut self, gate: Option<Rc<[Bit]>>) -> Bit {
        self.gates.push(gate);
        Bit::of(self.gates.len() - 1)
    }

    pub fn input(&mut self) -> Bit {
        self.wire(None)
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut bits = Vec::from_iter(bits.into_iter().filter(|&bit| bit != Bit::TRUE));
        meter::owe(4 + 4 * bits.len() as u64);
        bits.sort_unstable();
        bits.dedup();
        let is_denied = |bit: &Bit| bits.binary_search(&!*bit).is_ok();
        let needs_denied = |bit: &Bit| match &self.gates[bit.wire()] {
            Some(gate) => bit.0 > 0 && gate.len() <= 4 && gate.iter().any(is_denied),
            None => false,
        };
        if bits.iter().any(|bit| *bit == Bit::FALSE || is_denied(bit) || needs_denied(bit)) {
            return Bit::FALSE;
        }
        match bits[..] {
            [] => Bit::TRUE,
            [only] => only,
            _ if let Some(&known) = self.shared.get(&bits[..]) => known,
            _ => {
                let gate = Rc::<[Bit]>::from(bits);
                let bit = self.wire(Some(gate.clone()));
                self.shared.insert(gate, bit);
                bit
            }
        }
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(|bit| !bit))
    }

    /// For each place up to the end, whether one of the bits from there on holds.
    pub fn any_from(&mut self, bits: &[Bit]) -> Vec<Bit> {
        let mut from = vec![Bit::FALSE; bits.len() + 1];
        for (at, &bit) in bits.iter().enumerate().rev() {
            from[at] = self.any([bit, from[at + 1]]);
        }
        from
    }

    pub fn at_most_one(&mut self, bits: &[Bit]) -> Bit {
        // A gate for each pair serves the solver best, until there are too many pairs.
        const MOST_PAIRED: usize = 24;
        let mut earlier = Vec::new();
        let mut clashes = Vec::new();
        for &bit in bits {
            clashes.extend(earlier.iter().map(|&other| self.all([other, bit])));
            earlier.push(bit);
            if earlier.len() == MOST_PAIRED {
                earlier = vec![self.any(earlier)];
            }
        }
        !self.any(clashes)
    }

    /// Clauses that can be satisfied just if some inputs make `goal` true (Tseitin's encoding).
    pub fn clauses(&self, goal: Bit) -> Vec<Box<[i32]>> {
        let mut clauses = vec![Box::<[i32]>::from([goal.0])];
        let mut is_read = vec![false; goal.wire() + 1];
        is_read[goal.wire()] = true;
        for wire in (1..is_read.len()).rev() {
            let (true, Some(gate)) = (is_read[wire], &self.gates[wire]) else { continue };
            let output = wire as i32;
            for bit in gate.iter() {
                is_read[bit.wire()] = true;
                clauses.push(Box::new([-output, bit.0]));
            }
            clauses.push(gate.iter().map(|bit| -bit.0).chain([output]).collect());
        }
        clauses
    }

    /// The value of each wire, given those of the inputs.
    pub fn evaluate(&self, input: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut wires = Vec::with_capacity(self.gates.len());
        for (wire, gate) in self.gates.iter().enumerate() {
            let all_hold = |gate: &Rc<[Bit]>| gate.iter().all(|bit| bit.holds(&wires));
            wires.push(gate.as_ref().map_or_else(|| input(wire), all_hold));
        }
        wires
    }
}
