//! The claim that a rule names exactly the losing positions of a heap game.

use crate::base::fault::Result;
use crate::base::meter;
use crate::kernel::rules::heap::Ray;
use crate::lang::machine::Engine;
use crate::lang::value::{Truth, Value};
use crate::logic::lower::{Arguments, Form, Translator, beyond};
use crate::logic::term::{Formula, Sort, Term, Variable};
use crate::number::Number;
use crate::prove::claims::{Goal, TRIAL_STEPS, Trial, translator};

/// A counterexample with heaps up to this size is also looked up in the solved game.
const LARGEST_TRIED_HEAP: u64 = 1000;

/// The two obligations are that no move joins two chosen positions, and that every other position
/// has a move to one. Together: a position is chosen exactly if it has no move to a chosen one.
///
/// Every move leads to an earlier position in the order of `(x, y)`. So by induction, the rule is
/// right at all positions before the first that breaks an obligation, and wrong there.
pub fn losing_exactly(
    engine: &Engine,
    rays: &[Ray],
    rule: &Value,
    is_losing: impl Fn(u64, u64) -> Result<bool>,
) -> Result<Truth> {
    let (rule, this) = (rule.to_function("`pred`")?, &mut translator(engine));
    let heaps = ["x", "y"].map(|name| this.variable(name, Sort::NATURAL));
    let is_chosen = this.is_chosen(&rule, &heaps)?;

    // These are positions too, so their hazards are among those just found.
    let [turns, u, v] = ["t", "u", "v"].map(|name| this.variable(name, Sort::NATURAL));
    let after = [u, v];
    let leads_to_chosen = is_chosen.at(&heaps, &after.each_ref().map(Term::from));
    let reply = |&(u, v): &Ray| {
        let takes = |heap: usize, step| {
            (Term::from(&heaps[heap]) - Term::from(&after[heap]))
                .equals(&(Term::from(&turns) * Term::of(step)))
        };
        let parts = [Term::from(&turns).truth(), takes(0, u), takes(1, v), leads_to_chosen.clone()];
        Term::all(parts).for_some([&turns, &after[0], &after[1]])
    };
    let decides = is_chosen.equals(&Term::any(rays.iter().map(reply)));

    this.covered.push("every position".into());
    let wording = format!("heap_game({rays:?}).losing_exactly({})", name_of(&rule));
    let trial = |_: &mut Translator, point: &[Number]| {
        let values = [0, 1].map(|heap| Value::from(point[heap].clone()));
        let small = |heap: &Value| {
            u64::try_from(heap.as_int()?).ok().filter(|&heap| heap <= LARGEST_TRIED_HEAP)
        };
        let decides = meter::with_allowance(TRIAL_STEPS, || {
            let is_chosen = rule.call(&values)?.truthy()?;
            let (x, y) =
                small(&values[0]).zip(small(&values[1])).ok_or_else(|| beyond("run this case"))?;
            Ok(is_chosen != is_losing(x, y)?)
        });
        Ok(Trial { example: ["x".into(), "y".into()].into_iter().zip(values).collect(), decides })
    };
    this.settle(Goal {
        variables: heaps.into(),
        decides,
        is_case: true.into(),
        is_any: false,
        wording,
        trial: &trial,
    })
}

fn name_of(rule: &Value) -> String {
    match rule {
        Value::Function(function) if function.syntax().is_lambda() => {
            function.syntax().source.to_string()
        }
        Value::Function(function) => function.syntax().name.to_string(),
        _ => "pred".into(),
    }
}

impl Translator {
    fn is_chosen(&mut self, rule: &Value, heaps: &[Variable]) -> Result<Formula> {
        let positional = heaps.iter().map(|heap| Term::from(heap).into()).collect();
        let arguments = Arguments { positional, keywords: Vec::new() };
        let answer = self.call(&Form::Known(rule.clone()), &arguments)?;
        self.truth(&answer)
    }
}
