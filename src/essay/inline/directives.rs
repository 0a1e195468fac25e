//! Fills and spans in prose, and the slips that would otherwise pass for prose.

use std::ops::Range;

use super::{Bracket, Inline};
use crate::base::diagnostic::{Diagnostic, nearest};
use crate::base::source::Excerpt;
use crate::essay::DirectiveKind;
use crate::essay::cut::{cut, cut_trimmed};
use crate::essay::mask::{MarkKind, SpanCheck, SpanRole};
use crate::essay::tex::{command_name, resembles_checked};
use crate::lang::syntax::{Embedded, embedded_expression};

/// How many lines that look like list items or quotes an expression may run on over.
const LONGEST_EXPRESSION: usize = 30;

const SPAN_FORMS: &str =
    "write `[text]{= expr}`, `[text]{~ expr}`, `[text]{.given}` or `[$…$]{.check}`";

/// The fill at `whole`, whose expression was `found` from `start`.
pub fn fill(
    text: &Excerpt,
    whole: Range<usize>,
    start: usize,
    found: Embedded,
) -> Result<DirectiveKind, Box<Diagnostic>> {
    let code = expression(text, whole, start..start + found.colon.unwrap_or(found.end))?;
    let spec = found.colon.map(|colon| {
        let from = start + colon + 1;
        cut(text, from..from + text.text[from..start + found.end].trim_end().len())
    });
    Ok(DirectiveKind::Fill { code, spec })
}

/// The code of the check at `whole`, whose expression was `found` from `start`.
pub fn checked_code(
    text: &Excerpt,
    whole: Range<usize>,
    start: usize,
    found: Embedded,
) -> Result<Excerpt, Box<Diagnostic>> {
    if let Some(colon) = found.colon {
        let spec = text.span(start + colon..start + found.end);
        let error = Diagnostic::error(spec, "a check takes no format spec");
        return Err(error.help("the typed text sets the precision").into());
    }
    expression(text, whole, start..start + found.end)
}

fn expression(
    text: &Excerpt,
    whole: Range<usize>,
    code: Range<usize>,
) -> Result<Excerpt, Box<Diagnostic>> {
    let code = cut_trimmed(text, code);
    if code.text.is_empty() {
        return Err(Diagnostic::error(text.span(whole), "this directive has no expression").into());
    }
    Ok(code)
}

/// Whether `text` starts with what follows the `{` of a span.
fn starts_span_attribute(text: &str) -> bool {
    let class =
        text.strip_prefix('.').and_then(|rest| rest.split(|c: char| !c.is_alphabetic()).next());
    text.starts_with(['=', '~', '≈'])
        || class.is_some_and(|class| {
            ["given", "check"].contains(&class) || nearest(class, ["given", "check"]).is_some()
        })
}

/// Whether the `text` after a `]` is a span's second part with the wrong brackets, or with no `{`.
fn lacks_braces(text: &str) -> bool {
    let next_brace = || text.bytes().take(200).find(|byte| b"{}\n".contains(byte));
    ["(=", "(~ ", "[=", "[~ ", "(.given)", "(.check)"].iter().any(|slip| text.starts_with(slip))
        || (text.starts_with(['=', '~']) && next_brace() == Some(b'}'))
}

impl Inline<'_, '_> {
    /// Finds the end of the expression at `start`, even past a line such as `+ 1`.
    fn embedded(&mut self, start: usize) -> Option<Embedded> {
        if let Some(found) = embedded_expression(&self.leaf.text[start..]) {
            return Some(found);
        }
        self.wasted += self.leaf.text.len() - start;
        let lines = self.lines.as_mut()?;
        let mut longer = self.leaf.text[start..].to_string();
        let known = longer.len();
        longer.extend(
            lines.ahead(false).take(LONGEST_EXPRESSION).flat_map(|line| [line.rest(), "\n"]),
        );
        let Some(found) = embedded_expression(&longer) else {
            self.wasted += longer.len() - known;
            return None;
        };
        lines.extend_paragraph(&mut self.leaf, longer.get(known..found.end)?.split('\n').count());
        Some(found)
    }

    pub(super) fn open_brace(&mut self) {
        if self.template_tag() {
            return;
        }
        let inside = &self.rest()[1..];
        if inside.starts_with('{') {
            return self.fill();
        }
        let is_stray = starts_span_attribute(inside.trim_start());
        if !is_stray && self.attributes() {
            return;
        }
        self.open_braces += 1;
        if is_stray {
            return self.refuse(1, "these braces follow no text in square brackets", SPAN_FORMS);
        }
        self.at += 1;
    }

    pub(super) fn close_brace(&mut self) {
        if self.open_braces == 1 && self.rest().starts_with("}}") {
            self.open_braces = 0;
            return self.refuse(2, "this `}}` closes no `{{`", "write a fill as `{{ expr }}`");
        }
        self.open_braces = self.open_braces.saturating_sub(1);
        self.at += 1;
    }

    fn fill(&mut self) {
        let start = self.at + 2;
        let found = self.embedded(start);
        let Some(found) =
            found.filter(|found| self.leaf.text[start + found.end..].starts_with("}}"))
        else {
            self.wasted += found.map_or(0, |found| found.end);
            let help = "write a fill as `{{ expr }}`, or `\\{{` for the braces themselves";
            return self.refuse(2, "this `{{` is never closed by `}}`", help);
        };
        let end = start + found.end + 2;
        match fill(&self.leaf, self.at..end, start, found) {
            Ok(kind) => self.mask(end, MarkKind::Fill(Box::new(kind))),
            Err(fault) => self.out.report(*fault),
        }
        self.at = end;
    }

    /// At a `]`, reads the rest of a span. False if the bracket is no attempt at one.
    pub(super) fn close_span(&mut self, opener: Option<&Bracket>) -> bool {
        if self.rest().starts_with("]{") && self.formula_span(opener) {
            return true;
        }
        if self.rest().starts_with("]{") && !starts_span_attribute(self.rest()[2..].trim_start()) {
            if self.ends_link(opener) {
                return false;
            } else if self.plain_span(opener) {
                return true;
            }
        }
        let after = &self.rest()[1..];
        let gap = after.len() - after.trim_start().len();
        let Some(inside) = after[gap..].strip_prefix('{').filter(|inside| !inside.starts_with('{'))
        else {
            let is_slip = lacks_braces(after);
            if is_slip {
                self.refuse(2, "a span's second part goes in braces", SPAN_FORMS);
            }
            return is_slip;
        };
        let padding = inside.len() - inside.trim_start().len();
        let given = inside[padding..].strip_prefix(".given").map(str::trim_start);
        let given_end = given.and_then(|rest| rest.strip_prefix('}')).map(str::len);
        let is_ours = starts_span_attribute(&inside[padding..]);
        match (gap, inside.bytes().next(), given_end) {
            (0, Some(sign @ (b'=' | b'~')), _) => self.checked_span(opener, sign == b'~'),
            (0, _, Some(rest)) => self.span(opener, self.leaf.text.len() - rest, SpanRole::Given),
            (1.., ..) if !is_ours => return false,
            (1.., ..) => {
                self.refuse(gap + 2, "a span has no space between `]` and `{`", SPAN_FORMS)
            }
            _ if is_ours && inside[padding..].starts_with(['=', '~']) => {
                self.refuse(padding + 3, "a span has no space after its `{`", SPAN_FORMS);
            }
            _ => self.refuse(2, "this span is neither a check nor a given", SPAN_FORMS),
        }
        true
    }

    fn checked_span(&mut self, opener: Option<&Bracket>, rough: bool) {
        let start = self.at + 3;
        let Some(found) = self.embedded(start) else {
            let help = "look for a missing `}`, bracket or quote in the expression";
            return self.refuse(3, "this check is never closed by `}`", help);
        };
        let end = start + found.end + 1;
        match checked_code(&self.leaf, self.at + 1..end, start, found) {
            Ok(code) => {
                self.span(opener, end, SpanRole::Check(Box::new(SpanCheck { code, rough })))
            }
            Err(fault) => self.out.report(*fault),
        }
        self.at = end;
    }

    pub(super) fn span(&mut self, opener: Option<&Bracket>, end: usize, role: SpanRole) {
        let Some(&Bracket { at: open, .. }) = opener else {
            let help = "escape any bracket in the text that has no partner";
            return self.refuse(end - self.at, "this span has no opening `[`", help);
        };
        self.enclose(open..open + 1, end, role);
    }

    /// Makes a span of the text between `opener` and here. Its closer runs to `end`.
    pub(super) fn enclose(&mut self, opener: Range<usize>, end: usize, role: SpanRole) {
        let open = opener.start;
        // A bar would end a table cell, and a lone star would start emphasis that ends outside.
        let inside = self.separators.split_off(self.separators.partition_point(|at| *at < open));
        let sign = |at: usize| char::from(self.leaf.text.as_bytes()[at]);
        let lone_star = inside.iter().filter(|at| sign(**at) == '*').count() == 1;
        let literals = inside.into_iter().filter(|at| lone_star || sign(*at) == '|');
        self.masks.extend(literals.map(|at| (at..at + 1, MarkKind::Literal(sign(at)))));
        let whole = self.leaf.span(open..end);
        self.masks.push((opener, MarkKind::OpenSpan { whole, role }));
        self.mask(end, MarkKind::CloseSpan);
    }

    /// At a backslash, reports a `\val` or `\checked` outside maths.
    pub(super) fn stray_command(&mut self) -> bool {
        let name = command_name(self.rest());
        let length = name.len() + 1;
        let is_stray =
            (name == "val" || resembles_checked(name)) && self.rest()[length..].starts_with('{');
        if is_stray {
            let message = format!("`\\{name}` is outside any formula");
            let help = "in prose, write `{{ expr }}` or `[text]{= expr}`; \
                a formula has no space just inside its `$` signs";
            self.refuse(length, message, help);
        }
        is_stray
    }
}
