//! The claim that a rule names exactly the losing positions of a heap game.

use dashu_int::{IBig, UBig};

use crate::base::fault::Result;
use crate::base::meter;
use crate::kernel::rules::heap::Ray;
use crate::lang::machine::Engine;
use crate::lang::value::Truth;
use crate::lang::value::Value;
use crate::logic::automatic::{Formula, Sum};
use crate::logic::lower::Arguments;
use crate::logic::lower::Form;
use crate::logic::lower::{Translator, beyond};
use crate::prove::claims::{TRIAL_STEPS, Trial};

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
    let mut translator = Translator::new(engine);
    let (rule, this) = (rule.to_function("`pred`")?, &mut translator);
    let heaps = [this.terms.variable("x")?, this.terms.variable("y")?];
    let is_chosen = this.is_chosen(&rule, &heaps[0].1, &heaps[1].1)?;

    // These are positions too, so their hazards are among those just found.
    let hazards = this.hazards.len();
    let after = [this.terms.variable("u")?, this.terms.variable("v")?];
    let leads_to_chosen = this.is_chosen(&rule, &after[0].1, &after[1].1)?;
    this.hazards.truncate(hazards);

    let (turns, count) = this.terms.variable("t")?;
    let mut replies = Vec::new();
    for &(u, v) in rays {
        let mut parts = vec![this.terms.is_natural(&count.minus(&Sum::of(1)))?];
        for (heap, step) in [u, v].into_iter().enumerate() {
            let taken = heaps[heap].1.minus(&after[heap].1);
            parts.push(this.terms.is_zero(&taken.minus(&count.times(&step.into())))?);
        }
        parts.push(leads_to_chosen);
        replies.push(this.terms.logic.exists(vec![turns, after[0].0, after[1].0], parts));
    }
    let has_reply = this.terms.logic.or(replies);
    let is_wrong = this.terms.logic.iff(is_chosen, has_reply);

    this.covered.push("every position".into());
    let wording = format!("heap_game({rays:?}).losing_exactly({})", name_of(&rule));
    this.settle(&heaps, is_wrong, false, wording, |_, point| {
        let values = [0, 1].map(|heap| Value::from(IBig::from(point[heap].clone())));
        let small =
            |heap: &UBig| u64::try_from(heap).ok().filter(|&heap| heap <= LARGEST_TRIED_HEAP);
        let decides = meter::with_allowance(TRIAL_STEPS, || {
            let is_chosen = rule.call(&values)?.truthy()?;
            let (x, y) =
                small(&point[0]).zip(small(&point[1])).ok_or_else(|| beyond("run this case"))?;
            Ok(is_chosen != is_losing(x, y)?)
        });
        Ok(Trial { example: ["x".into(), "y".into()].into_iter().zip(values).collect(), decides })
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
    fn is_chosen(&mut self, rule: &Value, x: &Sum, y: &Sum) -> Result<Formula> {
        let arguments = Arguments {
            positional: vec![x.clone().into(), y.clone().into()],
            keywords: Vec::new(),
        };
        let answer = self.call(&Form::Known(rule.clone()), &arguments)?;
        self.truth(&answer)
    }
}
