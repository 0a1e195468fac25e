//! `heap_game`, `wythoff` and `gdwn`.

mod exactly;
pub mod play;
pub mod sequence;
mod solve;

use std::rc::Rc;

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::games::heap::sequence::Sequence;
use crate::games::heap::solve::{HeapGame, Shelf};
use crate::kernel::rules::heap::{HeapRules, Ray};
use crate::lang::machine::Engine;
use crate::lang::value::Value;
use crate::lang::value::builtins;
use crate::lang::value::{Args, Object};
use crate::number::group_digits;
use exactly::losing_exactly;

builtins! {
    pub static BUILTINS;

    /// A game on two heaps, whose moves lie along some rays.
    fn heap_game(engine: &Engine, rays: &Value) { heap_game(engine, rays) }

    /// Wythoff's game, with the rays (p, q) and (q, p) as well.
    fn gdwn(engine: &Engine, p: &Value, q: &Value) { gdwn(engine, p, q) }
}

const WYTHOFF: [Ray; 3] = [(0, 1), (1, 0), (1, 1)];

pub struct Heaps {
    game: HeapGame,
    /// As the evidence for a claim names it.
    name: String,
    /// The evidence for `losing` and for `grundy`, which may be asked millions of times.
    evidence: [String; 2],
    engine: Rc<Engine>,
}

pub fn wythoff(engine: &Engine) -> Value {
    Value::object(Heaps::new(
        engine,
        HeapRules::new(WYTHOFF.into()).expect("Wythoff's rays are sound"),
    ))
}

fn gdwn(engine: &Engine, p: &Value, q: &Value) -> Result<Value> {
    let (p, q) = (to_length(p, "`p`")?, to_length(q, "`q`")?);
    if p == 0 || q == 0 {
        bail!("`p` and `q` must both be at least 1");
    }
    Heaps::with_rays(engine, [&WYTHOFF[..], &[(p, q), (q, p)]].concat())
}

fn heap_game(engine: &Engine, rays: &Value) -> Result<Value> {
    let ray = |ray: &Value| {
        let help = "rays are listed like this: `heap_game([(1, 0), (0, 1), (1, 1)])`";
        let [u, v] = ray.unpack("each ray").map_err(|fault| fault.help(help))?;
        Ok((to_length(&u, "each number in a ray")?, to_length(&v, "each number in a ray")?))
    };
    Heaps::with_rays(engine, rays.to_vec()?.iter().map(ray).collect::<Result<_>>()?)
}

fn to_length(value: &Value, what: &str) -> Result<u32> {
    u32::try_from(value.to_count(what)?)
        .map_err(|_| Fault::new(format!("{what} must be below 2**32")))
}

/// A heap or a count. One that no table could reach is past a limit, not a mistake.
fn to_size(value: &Value, what: &str) -> Result<u64> {
    if let Value::Number(_) = value
        && value.to_big(what)? > i64::MAX.into()
    {
        return Err(Fault::limit("solver_memory", format!("{what} is too large for any table")));
    }
    Ok(value.to_count(what)? as u64)
}

impl Heaps {
    fn with_rays(engine: &Engine, rays: Vec<Ray>) -> Result<Value> {
        meter::spend(200 + 50 * rays.len())?;
        Ok(Value::object(Self::new(engine, HeapRules::new(rays).map_err(Fault::new)?)))
    }

    fn new(engine: &Engine, rules: HeapRules) -> Self {
        let others: Vec<Ray> =
            rules.rays().iter().copied().filter(|ray| !WYTHOFF.contains(ray)).collect();
        let name = match (rules.rays().len() - others.len(), &others[..]) {
            (3, []) => "Wythoff's game".into(),
            (3, &[(p, q), mirrored]) if mirrored == (q, p) => format!("({p},{q})-GDWN"),
            _ => format!("the heap game with rays {:?}", rules.rays()),
        };
        let evidence =
            ["losing positions", "Grundy values"].map(|what| format!("the {what} of {name}"));
        let game = HeapGame::new(rules, &engine.session.shared.get::<Shelf>());
        Self { game, name, evidence, engine: engine.handle() }
    }

    pub fn rules(&self) -> &HeapRules {
        self.game.rules()
    }

    pub fn losing(&self, x: u64, y: u64) -> Result<bool> {
        meter::spend(20)?;
        let loses = self.engine.solve(|context| self.game.losing(x, y, context))?;
        self.engine.rests_on(&self.evidence[0], self.engine.context().certify);
        Ok(loses)
    }

    pub fn pairs(&self, count: u64) -> Result<Value> {
        meter::spend(100)?;
        let columns = self.engine.solve(|context| self.game.pairs(count, context))?;
        let digits = group_digits(&count.to_string(), ',', 3);
        self.engine.rests_on_largest(
            &self.name,
            count,
            &format!("the first {digits} losing pairs of {}", self.name),
            self.engine.context().certify,
        );
        Ok(Value::object(Sequence::of_table(columns, count as usize)))
    }

    fn moves(&self, x: u64, y: u64) -> Result<Vec<(u64, u64)>> {
        let reach = |heap: u64, step: u32| heap.checked_div(step.into()).unwrap_or(u64::MAX);
        let per_ray = self.rules().rays().iter().map(|&(u, v)| reach(x, u).min(reach(y, v)));
        meter::allocate(per_ray.fold(0, u64::saturating_add) as usize, 128)?;
        let mut moves: Vec<_> = self.rules().moves(x, y).collect();
        moves.sort_unstable();
        moves.dedup();
        Ok(moves)
    }
}

impl Object for Heaps {
    fn type_name(&self) -> &'static str {
        "heap game"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["rays"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        let rays = || Value::list(self.rules().rays().iter().map(|&ray| ray.into()));
        Ok((name == "rays").then(rays))
    }

    fn methods(&self) -> &'static [&'static str] {
        &["grundy", "losing", "losing_exactly", "moves", "pairs", "winning_moves"]
    }

    fn call_method(&self, _this: &Value, args: Args) -> Result<Value> {
        if args.name == "pairs" {
            return self.pairs(to_size(args.exactly(["n"])?[0], "`n`")?);
        }
        if args.name == "losing_exactly" {
            let [rule] = args.exactly(["pred"])?;
            let prove = || {
                losing_exactly(&self.engine, self.rules().rays(), rule, |x, y| self.losing(x, y))
            };
            return Ok(self.engine.remembering(prove).map_err(Fault::sealed)?.into());
        }
        let [x, y] = args.exactly(["x", "y"])?;
        let (x, y) = (to_size(x, "`x`")?, to_size(y, "`y`")?);
        let positions = |list: Vec<(u64, u64)>| Value::list(list.into_iter().map(Value::from));
        Ok(match args.name {
            "losing" => self.losing(x, y)?.into(),
            "moves" => positions(self.moves(x, y)?),
            "grundy" => {
                meter::spend(20)?;
                let value = self.engine.solve(|context| self.game.grundy(x, y, context))?;
                self.engine.rests_on(&self.evidence[1], self.engine.context().certify);
                value.into()
            }
            _ => {
                let moves = self.engine.solve(|context| self.game.winning_moves(x, y, context))?;
                let searched =
                    if self.rules().extends_nim() { x.min(y) } else { 10 * x.max(y).min(1 << 25) };
                meter::spend(20 + searched as usize * self.rules().rays().len())?;
                self.engine.rests_on(&self.evidence[0], self.engine.context().certify);
                positions(moves)
            }
        })
    }

    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        Ok(other.downcast::<Self>().map(|other| self.rules() == other.rules()))
    }

    fn repr(&self) -> Result<Option<String>> {
        Ok(Some(format!("heap_game({:?})", self.rules().rays())))
    }
}

#[cfg(test)]
mod tests {
    use crate::games::heap::sequence::tests::{fails, gives, run};

    #[test]
    fn the_methods_answer_in_order_and_without_repeats() {
        gives("wythoff.winning_moves(6, 5)", "[(2, 1), (3, 5)]");
        gives("heap_game([(1, 1), (2, 2)]).moves(2, 3)", "[(0, 1), (1, 2)]");
        gives("[gdwn(2, 1).pairs(n) for n in (0, 2)]", "[[], [(1, 3), (2, 6)]]");
        gives("(wythoff.losing(10**18, 3), wythoff.grundy(1, 2))", "(False, 0)");
        gives("(gdwn(1, 1) == wythoff, gdwn(1, 2) == wythoff)", "(True, False)");
    }

    #[test]
    fn a_claim_names_the_tables_behind_it() {
        let solved = |claim| run("pairs = gdwn(2, 1).pairs(1000)", claim).unwrap().1;
        assert_eq!(solved("pairs.a[3]"), ["the first 1,000 losing pairs of (1,2)-GDWN"]);
        assert_eq!(solved("wythoff.grundy(2, 2)"), ["the Grundy values of Wythoff's game"]);
        assert!(solved("wythoff.moves(2, 2)").is_empty());
    }

    #[test]
    fn bad_input_is_explained() {
        fails("heap_game([])", "at least one ray");
        fails("heap_game([(0, 0)])", "takes nothing");
        fails("heap_game([(1, -1)])", "negative");
        fails("heap_game((1, 1))", "2 items");
        fails("heap_game([(1, 1/2)])", "an integer");
        fails("heap_game([(1, 2**32)])", "below 2**32");
        fails("gdwn(0, 2)", "at least 1");
        fails("wythoff.losing(-1, 2)", "negative");
        fails("heap_game([(1, 1)]).pairs(1)", "no first pairs");
        fails("wythoff.moves(10**18, 1)", "memory");
        for call in
            ["pairs(10**12)", "pairs(10**30)", "grundy(10**6, 10**6)", "losing(10**10, 10**30)"]
        {
            fails(&format!("wythoff.{call}"), "solver_memory");
        }
    }
}
