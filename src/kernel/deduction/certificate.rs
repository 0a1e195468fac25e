//! The file that holds a chain of theorems, and what it says.

use std::fmt::Write;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::{Refusal, Rule, Step, Theorem, require};
use crate::base::meter;
use crate::logic::term::{Atom, Definition, Draft, Kind, MOST_HEIGHT, Term};

/// The first line, with the version of the format.
pub const HEADER: &[u8] = b"quod proof 2\n";

const MALFORMED: &str = "the certificate is malformed";
/// Leaves room for the new variables of any proof.
const LAST_SERIAL: u64 = 1 << 40;

pub struct Certificate {
    /// How the author wrote the claim. Nothing but the checksum ties it to the theorems.
    pub wording: String,
    /// Each may use the earlier ones, and the last is the point of it.
    pub theorems: Vec<Theorem>,
}

/// A numerator, a denominator, and factors with their exponents.
type Part = (Vec<u8>, Vec<u8>, Vec<(usize, u16)>);

type StoredStep = (Rule, Vec<usize>);

/// A term, made of earlier ones, which are named by their places.
#[derive(Serialize, Deserialize)]
pub enum Entry {
    Polynomial(Vec<Part>),
    /// A binder's parts start with its variable.
    Atom(Kind, Vec<usize>),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Stored {
    pub wording: String,
    pub terms: Vec<Entry>,
    pub theorems: Vec<(usize, Vec<StoredStep>)>,
}

impl Certificate {
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        let (content, checksum) = bytes.split_at(bytes.len().saturating_sub(blake3::OUT_LEN));
        require(blake3::hash(content) == *checksum, "the certificate is damaged or cut short")?;
        let stored = content
            .strip_prefix(HEADER)
            .and_then(|content| postcard::take_from_bytes(content).ok());
        let read = stored.and_then(|(stored, rest)| Self::of(stored).filter(|_| rest.is_empty()));
        meter::spend(1).map_err(|limit| Refusal(limit.message().into()))?;
        read.ok_or_else(|| Refusal(MALFORMED.into()))
    }

    fn of(stored: Stored) -> Option<Self> {
        let mut terms = Vec::new();
        for entry in &stored.terms {
            meter::spend(1).ok()?;
            terms.push(
                entry
                    .term(&terms)
                    .filter(|term| term.height() <= MOST_HEIGHT && term.newest() <= LAST_SERIAL)?,
            );
        }
        let step =
            |(rule, places): (Rule, Vec<usize>)| Some(Step { rule, terms: pick(&terms, &places)? });
        let theorem = |(claim, steps): (usize, Vec<_>)| {
            Some(Theorem {
                claim: terms.get(claim)?.truth(),
                steps: steps.into_iter().map(step).collect::<Option<_>>()?,
            })
        };
        let theorems: Vec<_> = stored.theorems.into_iter().map(theorem).collect::<Option<_>>()?;
        (!theorems.is_empty()).then_some(Self { wording: stored.wording, theorems })
    }

    /// What it proves, from the checked terms alone, and then the author's wording.
    pub fn describe(&self) -> String {
        let mut text = String::new();
        let Some((last, lemmas)) = self.theorems.split_last() else { return text };
        let mut definitions = Vec::new();
        self.theorems.iter().for_each(|theorem| {
            add_definitions(std::slice::from_ref(&theorem.claim), &mut definitions)
        });
        definitions.iter().for_each(|definition| _ = writeln!(text, "{definition}"));
        _ = writeln!(text, "{}\n\nThis statement is true.\n{}", last.claim, outline(last));
        for lemma in lemmas
            .iter()
            .filter(|lemma| !definitions.iter().any(|definition| definition.ends() == lemma.claim))
        {
            _ = writeln!(
                text,
                "\nSo is this, which was checked first:\n{}\n{}",
                lemma.claim,
                outline(lemma)
            );
        }
        text += "\nThe author's wording, which is not what the kernel checked:\n";
        for line in self.wording.lines() {
            _ = writeln!(text, "> {}", line.replace(char::is_control, " "));
        }
        text
    }
}

fn outline(theorem: &Theorem) -> String {
    let names: indexmap::IndexSet<_> = theorem.steps.iter().map(|step| step.rule.name()).collect();
    match theorem.steps.len() {
        0 => "It holds by collecting terms.".into(),
        count => format!("Steps: {count}, by {}.", Vec::from_iter(names).join(", ")),
    }
}

fn add_definitions(terms: &[Term], all: &mut Vec<Definition>) {
    for definition in Term::all_atoms(terms).iter().filter_map(Atom::as_definition) {
        if !all.contains(&definition) {
            add_definitions(definition.atom().parts(), all);
            all.push(definition);
        }
    }
}

fn pick(terms: &[Term], places: &[usize]) -> Option<Vec<Term>> {
    places.iter().map(|&at| terms.get(at).cloned()).collect()
}

impl Entry {
    /// Only the constructors of terms are used, so whatever is read is in a true normal form.
    fn term(&self, earlier: &[Term]) -> Option<Term> {
        let (kind, parts) = match self {
            Self::Atom(kind, places) => (kind, pick(earlier, places)?),
            Self::Polynomial(parts) => {
                let part = |(above, below, factors): &Part| {
                    let below =
                        Some(UBig::from_le_bytes(below)).filter(|below| !below.is_zero())?;
                    crate::number::pay_for_fraction(8 * above.len(), 8 * above.len()).ok()?;
                    let powers = factors
                        .iter()
                        .map(|&(at, exponent)| Some(earlier.get(at)?.pow(exponent.into())));
                    Some(
                        Term::product(powers.collect::<Option<Vec<_>>>()?)
                            .scaled(&RBig::from_parts(IBig::from_le_bytes(above), below)),
                    )
                };
                return parts.iter().map(part).collect::<Option<Vec<_>>>().map(Term::total);
            }
        };
        match (kind, &parts[..]) {
            (Kind::Binder(binder), [variable, count @ .., body]) => {
                let variable = variable
                    .as_atom()?
                    .as_variable()
                    .filter(|variable| variable.sort == binder.sort())?;
                Some(Term::bind(*binder, variable, count.first().cloned(), body))
            }
            (Kind::Function { name, parameters, result }, [guard, body, measure @ ..]) => {
                let draft = Draft {
                    name: name.clone(),
                    parameters: parameters.clone(),
                    result: *result,
                    body: body.clone(),
                };
                let is_old = parameters.iter().all(|parameter| parameter.serial <= LAST_SERIAL);
                Some(draft.define(guard, measure).filter(|_| is_old)?.atom().term())
            }
            _ => Term::apply(kind, &parts),
        }
    }
}
