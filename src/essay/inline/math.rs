//! Finds where formulas start and end.

use std::ops::Range;

use super::dialect::with_bookdown_labels;
use super::{Inline, Reach};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;
use crate::essay::cut::{cut, cut_trimmed, unescape};
use crate::essay::headers::FormulaHeader;
use crate::essay::mask::{MarkKind, starts_line};
use crate::essay::tex::{Formula, command_name, group_end};

const ENVIRONMENTS: &str = "equation align gather alignat flalign multline eqnarray displaymath \
    aligned gathered split cases array matrix pmatrix bmatrix vmatrix Bmatrix Vmatrix CD";

/// Each opener and closer, and whether the formula is displayed. mdBook doubles the backslashes.
const BRACKETS: [(&str, &str, bool); 4] = [
    ("\\(", "\\)", false),
    ("\\[", "\\]", true),
    ("\\\\(", "\\\\)", false),
    ("\\\\[", "\\\\]", true),
];

/// Looks from `at` for `close`. Gives up at another `open`, so that no text is searched twice.
fn find_closer(text: &str, mut at: usize, open: &str, close: &str) -> Reach {
    let bytes = text.as_bytes();
    // These openers are also Markdown's escapes, so they must not pair across a code span.
    let is_escape = open.ends_with(['(', '[']);
    while at < bytes.len() {
        match bytes[at] {
            b'\\' | b'$' if bytes[at..].starts_with(close.as_bytes()) => return Ok(at),
            b'\\' if bytes[at..].starts_with(open.as_bytes()) => return Err(at),
            b'\\' => at += 2,
            b'`' if is_escape => return Err(at),
            _ => at += 1,
        }
    }
    Err(bytes.len())
}

impl Inline<'_, '_> {
    pub(super) fn dollar(&mut self) {
        let start = self.at + 1;
        if self.rest().starts_with("$$") {
            return self.double_dollar();
        }
        if let Some((tex, after)) =
            self.rest().strip_prefix("$`").and_then(|rest| rest.split_once('`'))
            && after.starts_with('$')
            && !tex.is_empty()
        {
            let body = start + 1..start + 1 + tex.len();
            return self.formula(self.body(body.clone()), body.end + 2, false);
        }
        let close = self.closing_dollar(start).or_else(|| self.padded_formula(start));
        match close.filter(|close| !self.crosses_cells(start..*close)) {
            Some(close) => {
                let tex = self.in_dialect(self.body(start..close), false);
                self.formula(tex, close + 1, false);
            }
            None => self.at = start,
        }
    }

    /// Pandoc's rule: no space just inside either sign, and no digit just after the second.
    fn closing_dollar(&mut self, start: usize) -> Option<usize> {
        let text = self.leaf.text.as_str();
        let bytes = text.as_bytes();
        let (mut at, mut after_space, mut skips_groups) = (start, true, true);
        if text[start..].starts_with(char::is_whitespace) {
            return None;
        }
        let may_be_price = text[start..].starts_with(|c: char| c.is_ascii_digit())
            || text[start..].starts_with("{{");
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'$' | b'`' => break,
                b']' | b'<'
                    if [&b"](http"[..], b"<http"]
                        .iter()
                        .any(|url| bytes[at..].starts_with(url)) =>
                {
                    break;
                }
                b'\\' => {
                    let name = command_name(&text[at..]);
                    at += name.len().max(1);
                    let holds_text =
                        name.starts_with("text") || ["mbox", "tag", "val"].contains(&name);
                    if skips_groups && holds_text && bytes.get(at + 1) == Some(&b'{') {
                        let end = group_end(text, at + 1);
                        skips_groups = end.is_some();
                        self.wasted += if skips_groups { 0 } else { text.len() - at };
                        at = end.unwrap_or(at);
                    }
                }
                _ => {}
            }
            // After a price, the `$` of ` ($n$)` opens a formula, and closes none.
            after_space = byte.is_ascii_whitespace()
                || (after_space && may_be_price && b"([\"*_".contains(&byte));
            at += 1;
        }
        let after = text.get(at..).and_then(|rest| rest.strip_prefix('$'));
        let is_price = |after: &str| {
            after.starts_with(|c: char| c.is_ascii_digit())
                || (after.starts_with("{{") && text[start..].starts_with("{{"))
        };
        let closes = !after_space && after.is_some_and(|after| !is_price(after));
        self.reached(if closes { Ok(at) } else { Err(at) })
    }

    fn double_dollar(&mut self) {
        let start = self.at + 2;
        match self.closer("$$", "$$", true) {
            Some(close) if self.leaf.text[start..close].trim().is_empty() => self.at = close + 2,
            Some(close) => {
                let tex = self.in_dialect(self.body(start..close), true);
                let display = self.is_displayed(&tex, close + 2);
                self.formula(tex, close + 2, display);
            }
            None => {
                let report =
                    if self.stands_apart(start) { Diagnostic::error } else { Diagnostic::warning };
                let fault = report(self.leaf.span(self.at..start), "this `$$` is never closed");
                self.out.report(fault.help("write `\\$` for a dollar sign"));
                self.at = start;
            }
        }
    }

    /// At a backslash, reads a formula if one starts here.
    pub(super) fn backslash_math(&mut self) -> bool {
        if let Some(name) = self.environment() {
            let (open, close) = (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"));
            match self.closer(&open, &close, true).map(|at| at + close.len()) {
                Some(end) => {
                    let tex = self.in_dialect(cut(&self.leaf, self.at..end), false);
                    self.formula(tex, end, true);
                }
                None => {
                    let help = format!("end it with `{close}`");
                    self.refuse(open.len(), format!("this `{open}` is never closed"), &help);
                }
            }
            return true;
        }
        let starts = |(open, ..): &(&str, &str, bool)| self.rest().starts_with(open);
        let Some((open, close, display)) = BRACKETS.into_iter().find(starts) else { return false };
        let Some(at) = self.closer(open, close, display) else { return false };
        let (mut tex, end) = (self.body(self.at + open.len()..at), at + close.len());
        // In `[\[1\]](url)` the brackets are a link's text.
        let is_link_text =
            display && ["](", "]["].iter().any(|link| self.leaf.text[end..].starts_with(link));
        if tex.text.is_empty() || is_link_text {
            return false;
        }
        if open.len() == 3 {
            tex = unescape(&tex, b"\\_*");
        }
        self.formula(tex, end, display);
        true
    }

    fn environment(&self) -> Option<String> {
        let rest = self.rest().strip_prefix("\\begin{")?;
        let name = &rest[..rest.bytes().take(12).position(|byte| byte == b'}')?];
        let bare = name.strip_suffix('*').unwrap_or(name);
        ENVIRONMENTS.split(' ').any(|each| each == bare).then(|| name.to_string())
    }

    /// Whether the opener that ends at `end` starts or ends its line.
    fn stands_apart(&self, end: usize) -> bool {
        starts_line(&self.leaf.text, self.at)
            || self.leaf.text[end..].trim_start_matches([' ', '\t']).starts_with('\n')
    }

    /// Where the formula that opens here closes. Its lines are TeX, whatever they look like, so the
    /// paragraph grows to take them in.
    fn closer(&mut self, open: &str, close: &str, display: bool) -> Option<usize> {
        let (start, known) = (self.at + open.len(), self.leaf.text.len());
        let reach = find_closer(&self.leaf.text, start, open, close);
        if reach != Err(known) {
            return reach.ok();
        }
        let past_blank_lines = display && self.stands_apart(start);
        let lines = self.lines.as_mut()?;
        let (index, found) =
            lines.ahead(past_blank_lines).enumerate().find_map(|(index, line)| {
                let reach = find_closer(line.rest(), 0, open, close);
                (reach != Err(line.rest().len())).then_some((index, reach))
            })?;
        found.ok()?;
        lines.extend_paragraph(&mut self.leaf, index + 1);
        find_closer(&self.leaf.text, known, open, close).ok()
    }

    /// The TeX between two delimiters. The space of a closing `\ ` is part of it.
    pub(super) fn body(&self, range: Range<usize>) -> Excerpt {
        let tex = cut_trimmed(&self.leaf, range.clone());
        if tex.text.ends_with('\\') { cut(&self.leaf, range) } else { tex }
    }

    pub(super) fn formula(&mut self, tex: Excerpt, end: usize, display: bool) {
        // Only a displayed formula has room for a tag.
        let display = display || tex.text.contains("\\tag{") || tex.text.contains("\\tag*");
        let tex = if display { with_bookdown_labels(tex) } else { tex };
        let header = display.then(|| self.formula_header(end)).flatten();
        let (header, end) = header.unwrap_or((FormulaHeader::default(), end));
        let formula = Formula::read(tex, display, header, &mut self.out.diagnostics);
        self.mask(end, MarkKind::Math(Box::new(formula)));
    }
}
