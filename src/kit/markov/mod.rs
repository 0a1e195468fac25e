//! Markov chains that an author defines: `markov`.

mod equations;
mod solve;
#[cfg(test)]
mod tests;
mod written;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use solve::Rooted;
use written::Written;

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::Graph;
use crate::kernel::chain::{self, Chain, Row, Rules};
use crate::lang::machine::Engine;
use crate::lang::syntax::Name;
use crate::lang::value::{Args, Object, Value, builtins};
use crate::number::Number;

const CHANCES: &str = "the exact chances of a Markov chain defined in this essay";

builtins! {
    pub static BUILTINS;

    /// A chain whose `step` gives a dict from next state to chance.
    fn markov(engine: &Engine, step: &Value) {
        let rules = Written::new(engine, step.to_function("`step`")?)?;
        Ok(Value::object(Markov { rules, times: RefCell::default() }))
    }
}

struct Markov {
    rules: Written,
    /// The checked expectations, by state. It is borrowed for as long as a question is open.
    times: RefCell<FxHashMap<usize, Number>>,
}

impl Markov {
    fn explore(&self, start: &Value) -> Result<Chain> {
        let limit = meter::limits().positions;
        let admit = |count| {
            if count as u64 <= limit {
                return Ok(());
            }
            Err(Fault::limit("positions", format!("this chain has more than {limit} states")))
        };
        Chain::explore(&self.rules, self.rules.number(start)?, admit).map_err(|fault| {
            if !fault.is_unknown() {
                return fault;
            }
            fault.note("only `.distribution` can answer for a chain with infinitely many states")
        })
    }

    fn absorption(&self, start: &Value) -> Result<Value> {
        let chain = self.explore(start)?;
        let shares = chain.certify_long_run(Rooted::new(&chain).long_run()?)?;
        let ends = shares.iter().zip(chain.rows()).filter(|(_, row)| row.is_empty());
        self.dict(ends.map(|(share, _)| share.clone()).collect())
    }

    fn stationary(&self, start: &Value) -> Result<Value> {
        let chain = self.explore(start)?;
        self.dict(chain.certify_long_run(Rooted::new(&chain).long_run()?)?.to_vec())
    }

    fn expected_steps(&self, start: &Value, times: &mut FxHashMap<usize, Number>) -> Result<Value> {
        let number = self.rules.number(start)?;
        if !times.contains_key(&number) {
            let chain = self.explore(start)?;
            let rooted = Rooted::new(&chain);
            if let Some(trap) = rooted.trap() {
                let (start, trap) = (start.brief(), self.rules.show(chain.states()[trap]));
                return Err(Fault::new(format!(
                    "the expected number of steps from {start} is infinite"
                ))
                .note(format!("the chain can reach {trap}, and from there it never stops"))
                .help("`step` must give `{}` where the chain stops"));
            }
            times.extend(chain.certify_times(rooted.times()?)?.iter().cloned());
        }
        Ok(times[&number].clone().into())
    }

    fn distribution(&self, args: Args) -> Result<Value> {
        let [start, count] = args.exactly(["s", "n"])?;
        let count = count.to_count("the number of steps")?;
        self.dict(chain::distribution(&self.rules, self.rules.number(start)?, count)?)
    }

    /// Every keyword but `s` goes on to `graph`.
    fn draw_graph(&self, args: Args) -> Result<Value> {
        let (own, mut keywords): (Vec<(Name, Value)>, Vec<_>) =
            args.keywords.iter().cloned().partition(|(name, _)| &**name == "s");
        let [start] = Args { keywords: &own, ..args }.exactly(["s"])?;
        let admit = |count| Graph::admit(count, 0);
        let chain = Chain::explore(&self.rules, self.rules.number(start)?, admit)?;
        let state = |at: usize| self.rules.state(chain.states()[at]);
        let (mut edges, mut colours) = (Vec::new(), vec![(state(0), "blue".into())]);
        for (from, row) in chain.rows().iter().enumerate() {
            if row.is_empty() {
                colours.push((state(from), "orange".into()));
            }
            for (to, chance) in row {
                edges.push(Value::tuple([state(from), state(*to), chance.clone().into()]));
            }
        }
        let has = |names: &[&str]| args.keywords.iter().any(|(name, _)| names.contains(&&**name));
        if !has(&["colours", "colors"]) {
            keywords.push(("colours".into(), Value::dict(colours)?));
        }
        if !has(&["start"]) {
            keywords.push(("start".into(), state(0)));
        }
        let positional = &[Value::list(edges)];
        crate::figure::builtins::graph::graph(Args { positional, keywords: &keywords, ..args })
    }

    fn dict(&self, chances: Row) -> Result<Value> {
        meter::spend(8 * chances.len())?;
        let possible = chances.into_iter().filter(|(_, chance)| !chance.is_zero());
        Value::dict(possible.map(|(state, chance)| (self.rules.state(state), chance.into())))
    }
}

impl Object for Markov {
    fn type_name(&self) -> &'static str {
        "Markov chain"
    }

    fn methods(&self) -> &'static [&'static str] {
        &["absorption", "expected_steps", "distribution", "stationary", "draw_graph"]
    }

    fn call_method(&self, _: &Value, args: Args) -> Result<Value> {
        meter::check_stack()?;
        let Ok(mut times) = self.times.try_borrow_mut() else {
            bail!("this chain's `step` asks about the chain that it defines")
        };
        self.rules.mark_used();
        self.rules.engine.rests_on(CHANCES, true);
        let known = self.rules.state_count();
        let start = || args.exactly(["s"]).map(|[start]| start);
        let answer = match args.name {
            "absorption" => self.absorption(start()?),
            "expected_steps" => self.expected_steps(start()?, &mut times),
            "stationary" => self.stationary(start()?),
            "distribution" => self.distribution(args),
            "draw_graph" => self.draw_graph(args),
            name => bail!("a Markov chain has no method `{name}`"),
        };
        // A question that ran out of memory must not leave the page without any.
        answer.inspect_err(|_| self.rules.truncate(known))
    }

    /// So that a cached function may take a chain.
    fn is_hashable(&self) -> bool {
        true
    }

    fn held(&self) -> Vec<Value> {
        vec![self.rules.step.clone()]
    }
}
