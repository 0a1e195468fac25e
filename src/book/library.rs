//! All that a page's code can name: the language's library, the figures, the games and the prover.

use crate::games::{authored, fox, heap, play, tsoro};
use crate::lang::library::Standard;
use crate::{figure, kit, prove};

pub static LIBRARY: Standard = Standard::with(
    &[
        figure::builtins::BUILTINS,
        kit::angles::BUILTINS,
        kit::matrix::BUILTINS,
        kit::primes::BUILTINS,
        kit::markov::BUILTINS,
        authored::BUILTINS,
        fox::BUILTINS,
        heap::BUILTINS,
        heap::sequence::BUILTINS,
        tsoro::BUILTINS,
        play::BUILTINS,
    ],
    &[("wythoff", heap::wythoff)],
    prove::claims::prove,
    prove::claims::search,
);
