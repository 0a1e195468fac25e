//! Evaluates the relations among numerals that an author has not asked to have checked.

use pulldown_cmark::Tag;
use rustc_hash::FxHashSet;

use super::formula::{self, Expansion, NoNames, Step};
use super::tex;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, SourceFile, Span};
use crate::essay::{DirectiveKind, Document, Math, MathRole, Node, NodeKind};
use crate::lang::machine::{Page, Session};
use crate::lang::value::Truth;

#[derive(Default)]
pub struct Arithmetic {
    /// The TeX of each formula that holds.
    pub sound: FxHashSet<Span>,
    pub slips: Vec<Diagnostic>,
}

/// Stops at the first letter, so that most formulas cost next to nothing.
fn may_be_arithmetic(tex: &str) -> bool {
    const NAMING: [&str; 7] =
        ["\\begin", "\\end", "\\label", "\\tag", "\\color", "\\textcolor", "\\text"];
    let mut has_digit = false;
    let mut is_in_name = false;
    for (_, token) in tex::split(tex) {
        is_in_name = NAMING.contains(&token) || is_in_name && token != "}";
        if !is_in_name && token.starts_with(char::is_alphabetic) {
            return false;
        }
        has_digit |= token.starts_with(|c: char| c.is_ascii_digit());
    }
    has_digit && tex.contains(['=', '<', '>', '|', '\\', '≠', '≤', '≥', '≈', '∣', '∤'])
}

/// Whether the author shows what is inside without asserting it.
fn disowns(node: &Node, document: &Document) -> bool {
    match &node.kind {
        NodeKind::Given | NodeKind::Element(Tag::Strikethrough) => true,
        NodeKind::Statement(statement) => statement.claim.is_some_and(|id| {
            matches!(&document.directives[id.0].kind, DirectiveKind::Statement(check) if check.expect_refuted)
        }),
        _ => false,
    }
}

/// Call on a thread with a stack of `meter::stack_size`.
pub fn check(
    document: &Document,
    file: &SourceFile,
    session: &Session,
    macros: Option<&Excerpt>,
) -> Arithmetic {
    let is_wanted = |math: &Math, around: &[&Node]| {
        math.role == MathRole::Unmarked
            && math.directives.is_empty()
            && may_be_arithmetic(&math.tex.text)
            && !around.iter().any(|node| disowns(node, document))
    };
    let mut found = Arithmetic::default();
    let page = std::cell::LazyCell::new(|| Page::new(session, &file.path));
    for Expansion { math, tokens } in
        formula::expand(document, macros, &session.context.limits, &is_wanted)
    {
        let place = math.tex.whole();
        let Ok(reading) = tokens
            .and_then(|tokens| formula::read_claim(&tokens, place, &NoNames, session.notation))
        else {
            continue;
        };
        let evaluate = |code: &str| {
            let code = Excerpt::new(file.id, 0, code);
            page.claim(&code, |value| Ok(Truth::of(&value))).ok()?.0
        };
        let mut is_sound = true;
        for step in &reading.steps {
            let truth = evaluate(&step.code);
            is_sound &= truth.as_ref().is_some_and(|truth| truth.holds);
            let is_excused = || {
                let lenient = step.lenient_code.as_deref().and_then(evaluate);
                reading.is_doubtful || lenient.is_some_and(|truth| truth.holds)
            };
            let slip = truth.filter(|truth| !truth.holds && !is_excused());
            found.slips.extend(slip.map(|truth| warning(step, &truth, file)));
        }
        found.sound.extend(is_sound.then_some(place));
    }
    found
}

fn warning(step: &Step, truth: &Truth, file: &SourceFile) -> Diagnostic {
    let typed = step.quotation(file);
    let sides = truth.sides.as_ref().filter(|_| step.is_comparison);
    let sides =
        sides.map_or(String::new(), |[left, right]| format!(": its sides are {left} and {right}"));
    Diagnostic::warning(step.span, format!("the arithmetic in `{typed}` is false{sides}"))
        .help("mend it; if it is meant so, write `[$…$]{.given}`")
}
