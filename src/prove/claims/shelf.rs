//! What a page has proved so far: that its recursions end, and its named statements.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::kernel::Failure;
use crate::kernel::deduction::{self, Theorem};
use crate::lang::machine::Engine;
use crate::logic::lower::{Equation, Translator, beyond};
use crate::logic::term::{Definition, Formula};
use crate::prove::deduction::{MILLION, Prover, certificate, within};

const STEPS_TO_ADMIT: u64 = 500 * MILLION;

/// A claim with the theorems that lead to it, or with none if automata decided it.
#[derive(Clone)]
struct Lemma {
    claim: Formula,
    chain: Vec<Theorem>,
}

#[derive(Default)]
struct Shelf {
    /// By the draft under a trivial measure, and where the code fails.
    admitted: FxHashMap<(Definition, Formula), Option<Definition>>,
    /// That each of those ends.
    endings: Vec<Theorem>,
    named: FxHashMap<String, Vec<Lemma>>,
    /// What the running statement may use, and what it has proved.
    usable: Vec<Lemma>,
    proved: Option<Vec<Lemma>>,
}

fn shelf(engine: &Engine) -> Rc<RefCell<Shelf>> {
    engine.extension()
}

/// Checks a statement that may use those named. `check` also says whether it is proved or verified,
/// and if so, later ones may use it by its id.
pub fn with_lemmas<'a, T>(
    engine: &Engine,
    id: Option<&str>,
    uses: impl IntoIterator<Item = &'a str>,
    check: impl FnOnce() -> (T, bool),
) -> T {
    let shelf = shelf(engine);
    let usable = uses
        .into_iter()
        .filter_map(|name| shelf.borrow().named.get(name).cloned())
        .flatten()
        .collect();
    shelf.borrow_mut().usable = usable;
    shelf.borrow_mut().proved = id.map(|_| Vec::new());
    let (outcome, holds) = check();
    let shelf = &mut *shelf.borrow_mut();
    shelf.usable.clear();
    if let (Some(id), Some(proved), true) = (id, shelf.proved.take(), holds) {
        shelf.named.insert(id.into(), proved);
    }
    outcome
}

pub fn remember(engine: &Engine, claim: impl FnOnce() -> Formula, chain: Vec<Theorem>) {
    const MOST_KEPT: usize = 32;
    if let Some(proved) =
        shelf(engine).borrow_mut().proved.as_mut().filter(|proved| proved.len() < MOST_KEPT)
    {
        proved.push(Lemma { claim: claim(), chain });
    }
}

fn bare_prover(engine: &Engine) -> Prover {
    let mut prover = Prover::new(engine.context());
    prover.learn(&shelf(engine).borrow().endings);
    prover
}

/// One that knows the lemmas of the running statement.
pub fn prover(engine: &Engine) -> Prover {
    let mut prover = bare_prover(engine);
    for Lemma { claim, chain } in
        shelf(engine).borrow().usable.iter().filter(|lemma| !lemma.claim.is_true())
    {
        prover.learn(chain);
        prover.assume(claim);
    }
    prover
}

/// Has the kernel check the theorems from the bytes of their certificate, and gives those.
pub fn certified(engine: &Engine, wording: &str, chain: &[Theorem]) -> Result<Vec<u8>> {
    let (bytes, context) = (certificate(wording, chain), engine.context());
    let checked = deduction::check(&bytes, &context.limits, &context.cancel);
    let checked =
        meter::spend(1).and(checked.map_err(|refusal| Fault::from(Failure::Refused(refusal))))?;
    match checked
        .theorems
        .iter()
        .map(|theorem| &theorem.claim)
        .eq(chain.iter().map(|theorem| &theorem.claim))
    {
        true => Ok(bytes),
        false => {
            Err(Fault::unknown("the kernel checked another statement")
                .note("this is a bug in quod"))
        }
    }
}

pub fn translator(engine: &Engine) -> Translator {
    let own = engine.handle();
    Translator::new(engine, Box::new(move |equation| admit(&own, equation)))
}

fn admit(engine: &Engine, equation: &Equation) -> Result<Definition> {
    let name = &equation.draft.name;
    let refusal = || {
        beyond(&format!("show that the recursion of `{name}` ends, and has a value")).note(
            "it looks for an argument, or a sum or difference of them, that falls at each call",
        )
    };
    let key =
        (equation.draft.define(&equation.given, &[]).ok_or_else(refusal)?, equation.fails.clone());
    let shelf = shelf(engine);
    if let Some(known) = shelf.borrow().admitted.get(&key) {
        return known.clone().ok_or_else(refusal);
    }
    let mut prover = bare_prover(engine);
    let found = within(STEPS_TO_ADMIT, || {
        let (definition, has_value) = prover.admit(equation)?;
        let ending = prover.chain(&[definition.ends()])?;
        Some((prover.chain(&[definition.ends(), has_value])?, ending, definition))
    });
    meter::spend(1)?;
    if let Some((chain, ending, _)) = &found {
        certified(engine, "", chain)?;
        shelf.borrow_mut().endings.extend_from_slice(ending);
    }
    let definition = found.map(|(.., definition)| definition);
    shelf.borrow_mut().admitted.insert(key, definition.clone());
    definition.ok_or_else(refusal)
}
