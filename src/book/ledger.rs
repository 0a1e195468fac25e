//! Every claim in a chapter, with the words that it is made in and what a reader should know of it.

use super::chapter::Chapter;
use super::labels::Labels;
use super::outline::Listed;
use super::outline::Premises;
use super::phrase::{Phrase, Piece};
use super::text::shorten;
use super::{Claim, Verdict};

/// Bytes of a sentence shown on each side of a checked number.
const CONTEXT: usize = 90;
const STOPS: [&str; 5] = ["\n", ". ", "? ", "! ", ".) "];
const LONGEST_CLAIM: usize = 400;

/// In the order that the ledger lists them.
pub const VERDICTS: [Verdict; 6] = [
    Verdict::Proved,
    Verdict::Verified,
    Verdict::Tested,
    Verdict::Refuted,
    Verdict::Unknown,
    Verdict::Unchecked,
];

pub struct Entry<'a> {
    pub claim: &'a Listed,
    /// A statement whole, or a checked span within its sentence. The middle part names the claim.
    pub quotation: [String; 3],
    pub remark: Phrase,
}

pub fn entries(chapter: &Chapter) -> impl Iterator<Item = Entry<'_>> {
    chapter.outline.claims.iter().map(|claim| {
        let statement = claim.statement.or(chapter.outline.formulas.get(&claim.id).copied());
        let support = statement.and_then(|statement| chapter.supports[statement].as_ref());
        let caution = support.map_or("", |support| &support.caution);
        let detail = chapter
            .page
            .claim(claim.id)
            .map(|own| {
                detail(
                    own,
                    claim.statement.map(|at| &chapter.outline.statements[at]),
                    &chapter.outline.labels,
                )
            })
            .unwrap_or_default();
        let remarks = [detail, caution.into()].into_iter().filter(|part| !part.is_empty());
        Entry { claim, quotation: quotation(chapter, claim), remark: Phrase::join(remarks, " ") }
    })
}

/// What a reader should know of a claim even without looking at its evidence.
pub fn detail(claim: &Claim, statement: Option<&Premises>, labels: &Labels) -> Phrase {
    let is_argued = statement.is_some_and(|statement| statement.is_argued);
    let tested = &labels[if is_argued { "argued_and_tested" } else { "only_tested" }];
    let verdict = match claim.verdict {
        Verdict::Refuted if claim.counterexample.is_empty() => Some(labels["is_false"].into()),
        Verdict::Refuted => {
            let values = Piece::Code(bindings(&claim.counterexample));
            Some(labels.phrase("fails_at", [("values", values.into())]))
        }
        Verdict::Tested if claim.ranges.is_empty() => Some(format!("{tested}.").into()),
        Verdict::Tested => Some(format!("{tested}: {}.", claim.ranges.join("; ")).into()),
        _ => None,
    };
    let is_skipped = !claim.certified && !claim.solved.is_empty();
    let kernel = is_skipped.then(|| labels["not_rechecked"].into());
    Phrase::join(verdict.into_iter().chain(kernel), " ")
}

/// As `n = 144, k = 2`.
pub fn bindings(values: &[(String, String)]) -> String {
    let each: Vec<_> = values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
    each.join(", ")
}

fn quotation(chapter: &Chapter, claim: &Listed) -> [String; 3] {
    let text = &chapter.outline.text;
    let own = shorten(&chapter.text(&text[claim.text.clone()]), LONGEST_CLAIM);
    if let Some(statement) = claim.statement {
        let name = &chapter.outline.statements[statement].name;
        return ["", name, own.strip_prefix(name).unwrap_or(&own)].map(String::from);
    }
    // The bar keeps the spaces next to the claim from being trimmed.
    let before = chapter.text(&(lead_in(&text[..claim.text.start]) + "|"));
    let after = chapter.text(&format!("|{}", lead_out(&text[claim.text.end..])));
    [&before[..before.len() - 1], &own, &after[1..]].map(String::from)
}

/// Both cut only at white space, so never inside a hole's marker.
fn lead_in(text: &str) -> String {
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(CONTEXT))..];
    let stops = STOPS.iter();
    match stops.filter_map(|stop| Some(near.rfind(stop)? + stop.len())).max() {
        Some(start) => near[start..].to_owned(),
        None if near.len() == text.len() => near.to_owned(),
        None => format!("…{}", near.split_once(' ').map_or("", |(_, words)| words)),
    }
}

fn lead_out(text: &str) -> String {
    let near = &text[..text.floor_char_boundary(CONTEXT)];
    match STOPS.iter().filter_map(|stop| near.find(stop)).min() {
        Some(end) => near[..=end].to_owned(),
        None if near.len() == text.len() => near.to_owned(),
        None => format!("{}…", near.rsplit_once(' ').map_or("", |(words, _)| words)),
    }
}
