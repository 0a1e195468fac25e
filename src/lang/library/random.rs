//! The Mersenne Twister, seeded and drawn from as CPython does, under the module `random`.

use std::cell::RefCell;
use std::rc::Rc;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rand_mt::Mt;
use sha2::{Digest, Sha512};

use crate::base::fault::{Result, raise};
use crate::base::meter;
use crate::lang::machine::Engine;
use crate::lang::value::journal::{self, Guard};
use crate::lang::value::{Args, Object, Value, builtins};
use crate::number::{self, Number};

builtins! {
    pub static BUILTINS;

    /// A source of random numbers, at seed 0.
    fn _twister(engine: &Engine) {
        Ok(Value::object(Twister {
            engine: engine.handle(),
            state: RefCell::new(State::of(&Value::Int(0))?),
            guard: Guard::default(),
        }))
    }
}

struct State {
    words: Mt,
    seed: String,
}

impl State {
    fn of(given: &Value) -> Result<Self> {
        let seed = match given.as_str() {
            Some(text) => {
                meter::spend(text.len())?;
                UBig::from_be_bytes(&[text.as_bytes(), &Sha512::digest(text)].concat()).into()
            }
            None => given
                .as_big()
                .ok_or_else(|| given.mismatch("the seed", "an integer or a string").sealed())?,
        };
        let name = given.as_str().map_or_else(|| seed.clone().into(), Value::from).brief();
        meter::spend(2_000 + seed.bit_len())?;
        let mut bytes = seed.unsigned_abs().to_le_bytes().to_vec();
        bytes.resize(bytes.len().next_multiple_of(4).max(4), 0);
        let key = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
        Ok(Self { words: Mt::new_with_key(key), seed: name })
    }

    /// Words are drawn from the lowest up, and the last gives its highest bits.
    fn bits(&mut self, count: usize) -> Result<Value> {
        let mut word = |wanted: usize| self.words.next_u32() >> (32 - wanted.min(32));
        if count <= 32 {
            return Ok(if count == 0 { 0 } else { word(count) }.into());
        }
        number::pay_for_sum(count).and_then(|()| meter::spend(count / 8))?;
        let words = (0..count).step_by(32).flat_map(|done| word(count - done).to_le_bytes());
        Ok(IBig::from(UBig::from_le_bytes(&Vec::from_iter(words))).into())
    }

    fn below(&mut self, bound: &Value) -> Result<Value> {
        let count = bound.to_big("a bound")?.bit_len();
        loop {
            let drawn = self.bits(count)?;
            if count == 0 || drawn.precedes(bound, false)? {
                return Ok(drawn);
            }
            meter::spend(2)?;
        }
    }

    fn fraction(&mut self) -> Result<Value> {
        let high = u64::from(self.words.next_u32() >> 5);
        let low = u64::from(self.words.next_u32() >> 6);
        Ok(Number::fraction((high << 26 | low).into(), (1u64 << 53).into())?.into())
    }
}

struct Twister {
    engine: Rc<Engine>,
    state: RefCell<State>,
    guard: Guard,
}

impl Object for Twister {
    fn type_name(&self) -> &'static str {
        "source of random numbers"
    }

    fn methods(&self) -> &'static [&'static str] {
        &["below", "fraction", "bits", "seed"]
    }

    fn call_method(&self, _: &Value, args: Args) -> Result<Value> {
        let mut state = self.state.borrow_mut();
        self.engine.draw((args.name != "seed").then_some(&state.seed))?;
        if !self.guard.is_current() {
            // A draw depends on all those since the seed.
            if args.name != "seed" {
                journal::note_read(self.guard.writer());
            }
            self.guard.overwrite("the source of random numbers")?;
        }
        match (args.name, args.positional) {
            ("below", [bound]) => {
                state.below(&bound.to_big("a bound")?.unsigned_abs().as_ibig().clone().into())
            }
            ("bits", [count]) => state.bits(count.to_count("the number of bits")?),
            ("seed", [seed]) => {
                *state = State::of(seed)?;
                Ok(Value::None)
            }
            ("fraction", []) => state.fraction(),
            (name, _) => raise!(Type, "these arguments do not fit `{name}`"),
        }
    }
}
