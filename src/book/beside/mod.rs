//! Text that touches a value, and makes a reader see another number than the one that was checked.
//!
//! This looks at prose. The inside of a formula is looked at once its macros are expanded.

mod rules;

use rustc_hash::FxHashMap;

pub use rules::{MISREAD, Medium, Origin, Setting};

use super::passage::{BACKED, Backed, EDGE, Passage, RAISED, passages};
use super::{Findings, Outcome};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::SourceFile;
use crate::essay::{DirectiveId, DirectiveKind, Document, Typed};
use crate::number::{Notation, Numeral, TIGHT_COMMA};

/// Stands for what is too far from a value to be read with it.
pub const WALL: &str = "|";

/// Reports each misread value, and withdraws each mended number that would be misread.
pub fn check(
    document: &Document,
    file: &SourceFile,
    findings: &mut Findings,
    limits: &Limits,
    notation: Notation,
) -> Vec<Diagnostic> {
    let Findings { outcomes, compared_values, diagnostics, .. } = findings;
    let mut mendable: FxHashMap<_, _> = diagnostics
        .iter_mut()
        .filter_map(|error| Some((error.replacement.as_ref()?.0, error)))
        .collect();
    let mut errors = Vec::new();
    for passage in passages(document, file, limits, &|id| compared_values[id.0]) {
        let (text, places) = as_seen(&passage, document, outcomes);
        for (backed, place) in passage.values.iter().zip(places) {
            let directive = &document.directives[backed.directive.0];
            let Some(origin) = origin(backed.directive, outcomes) else { continue };
            let [tex_before, tex_after] = backed.formula.unwrap_or_default();
            let setting = Setting {
                before: if tex_before.is_empty() { &text[..place.start] } else { WALL },
                value: &text[place.clone()],
                after: if tex_after.is_empty() { &text[place.end..] } else { WALL },
                origin,
                medium: Medium::Prose(notation),
            };
            errors.extend(setting.misreading(directive.span));
            if let DirectiveKind::Checked { typed, .. } = &directive.kind
                && let Some(error) = mendable.get_mut(&typed.span)
                && let Some((_, new)) =
                    error.replacement.take_if(|(_, new)| !fits(new, typed, backed, setting))
            {
                error.help = None;
                error.notes.push(format!(
                    "`--fix` leaves this, as `{new}` could be misread with what stands beside it"
                ));
            }
        }
    }
    errors
}

/// Where a directive's digits come from, if they stand for a number and not a string or a matrix.
pub fn origin(directive: DirectiveId, outcomes: &[Outcome]) -> Option<Origin> {
    let (shown, origin) = match outcomes.get(directive.0)? {
        Outcome::Value(shown) => (shown, Origin::Computed),
        Outcome::Claim(claim) => (claim.value.as_ref()?, Origin::Typed),
        _ => return None,
    };
    (!shown.is_text() && !shown.tex.starts_with("\\begin")).then_some(origin)
}

/// The passage with its values written out, and the place of each.
fn as_seen(
    passage: &Passage,
    document: &Document,
    outcomes: &[Outcome],
) -> (String, Vec<std::ops::Range<usize>>) {
    let visible =
        |text: &str| text.replace(EDGE, "").replace(RAISED, "^").replace(TIGHT_COMMA, ",");
    let mut text = String::new();
    let mut places = Vec::new();
    let mut done = 0;
    for Backed { at, directive, .. } in &passage.values {
        text += &visible(&passage.text[done..*at]);
        let start = text.len();
        match (&document.directives[directive.0].kind, &outcomes[directive.0]) {
            (DirectiveKind::Checked { typed, .. }, _) => text += &plain(&typed.text, typed),
            (_, Outcome::Value(shown)) => text += &shown.text,
            _ => text += WALL,
        }
        places.push(start..text.len());
        done = at + BACKED.len_utf8();
    }
    (text + &visible(&passage.text[done..]), places)
}

fn plain(text: &str, typed: &Typed) -> String {
    if typed.is_tex { Numeral::plain_tex(text).replace(TIGHT_COMMA, ",") } else { text.into() }
}

/// Whether `new` would read rightly in the place of the typed text.
fn fits(new: &str, typed: &Typed, backed: &Backed, old: Setting) -> bool {
    let value = &plain(new, typed);
    let is_signed = |text: &str| text.starts_with(rules::MINUS_SIGNS);
    let shape =
        |text: &str| (is_signed(text), text.contains(['/', '^']), text.contains(['.', ',']));
    let is_misread = |setting: Setting| setting.misreading(typed.span).is_some();
    if is_misread(old) || is_misread(Setting { value, ..old }) {
        return false;
    }
    match backed.formula {
        Some([before, after]) => shape(value) == shape(old.value) || stands_clear(before, after),
        // After a word or a dash, a new sign would be taken for a hyphen.
        None => !is_signed(value) || is_signed(old.value) || rules::stands_free(old.before),
    }
}

/// Whether a number of any form is a whole term between these two pieces of TeX.
fn stands_clear(before: &str, after: &str) -> bool {
    const BOUNDS: &str = r"= < > , & \\ \approx \le \leq \ge \geq \ne \neq \equiv \quad";
    let (before, after) = (before.trim_end(), after.trim_start());
    let opens = BOUNDS.split(' ').chain(["("]).any(|bound| before.ends_with(bound));
    let closes = BOUNDS.split(' ').chain([")", "+", "-"]).any(|bound| after.starts_with(bound));
    (before.is_empty() || opens) && (after.is_empty() || after == "." || closes)
}
