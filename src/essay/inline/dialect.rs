//! Maths as it is typed for tools whose Markdown reads a formula before TeX does.

use std::ops::Range;

use super::Inline;
use super::claims::starts_attributes;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;
use crate::essay::cut::{append, cut};
use crate::essay::mask::lookalikes;
use crate::essay::{Dialect, starts};

/// No row of a table is searched further than this from a formula.
const LONGEST_ROW: usize = 2_000;

impl Inline<'_, '_> {
    /// `None` if nothing says which tool the page was written for.
    fn dialect(&self) -> Option<Dialect> {
        self.out.origin.dialect.or(self.out.is_notebook.then_some(Dialect::Quod))
    }

    /// Warns that a formula looks written for `dialect`.
    fn suggest_dialect(&mut self, dialect: &str, kind: &'static str, warning: Diagnostic) {
        let help = format!(
            "set `dialect = \"{dialect}\"` in book.toml, or `dialect: {dialect}` in the front matter; \
            if it is meant as it stands, set the dialect to `quod`"
        );
        self.out.report_once(kind, warning.help(help));
    }

    /// The TeX that stood between dollar signs, without the escapes that were only for Markdown.
    pub(super) fn in_dialect(&mut self, tex: Excerpt, is_double: bool) -> Excerpt {
        let in_table = self.columns.is_some();
        let dialect = self.dialect();
        let is_suspect = || tex.text.contains("\\\\") || in_table && tex.text.contains("\\|");
        match dialect {
            Some(Dialect::Quod) => tex,
            // kramdown hands on what is between `$$` as it is.
            Some(Dialect::Jekyll) if is_double => without(&tex, escaped_bars(&tex.text, in_table)),
            Some(_) => {
                let mut escapes = doubled(&tex.text, !is_double);
                escapes.extend(escaped_bars(&tex.text, in_table));
                escapes.extend(escaped_subscripts(&tex.text));
                escapes.sort_unstable();
                without_entities(without(&tex, escapes))
            }
            None if !is_suspect() => tex,
            None => {
                if let Some(&at) = doubled(&tex.text, false).first() {
                    let message = "`\\\\` breaks the line here; on GitHub it is one backslash";
                    let warning = Diagnostic::warning(tex.span(at..at + 3), message);
                    self.suggest_dialect("github", "doubled", warning);
                } else if let Some(at) = lone_bar(&tex.text).filter(|_| in_table) {
                    let message =
                        "`\\|` is a double bar here; in a table on GitHub it is a single one";
                    let warning = Diagnostic::warning(tex.span(at..at + 2), message);
                    self.suggest_dialect("github", "bar", warning);
                }
                tex
            }
        }
    }

    /// Whether the `$$…$$` from here to `end` is displayed.
    pub(super) fn is_displayed(&mut self, tex: &Excerpt, end: usize) -> bool {
        let dialect = self.dialect();
        let before = self.leaf.text[..self.at].trim_end_matches([' ', '\t']);
        let after = self.leaf.text[end..].trim_start_matches([' ', '\t']);
        let is_first = before.is_empty() || before.ends_with('\n');
        let is_last = after.is_empty() || after.starts_with('\n');
        let needs_room = || {
            let commands = ["\\label", "\\begin{align", "\\begin{equation", "\\begin{gather"];
            commands.iter().any(|command| tex.text.contains(command))
                || self.leaf.text[self.at + 2..].starts_with('\n')
                || after.strip_prefix('{').is_some_and(starts_attributes)
        };
        if (is_first && is_last) || dialect == Some(Dialect::Quod) || needs_room() {
            return true;
        } else if dialect.is_some() {
            return false;
        }
        let follows_word = before.ends_with(char::is_alphabetic);
        let leads_word =
            after.trim_start_matches([',', '.', ' ', '-']).starts_with(char::is_alphabetic);
        let is_inline = match (follows_word, leads_word) {
            (true, true) => tex.text.len() <= 30,
            (false, false) => false,
            _ => tex.text.len() <= 12 && !tex.text.contains(['=', '<', '>']),
        };
        if is_inline {
            let message = "this `$$…$$` is displayed; Jekyll would keep it in its sentence";
            let warning = Diagnostic::warning(self.leaf.span(self.at..end), message);
            self.suggest_dialect("jekyll", "dollars", warning);
        }
        true
    }

    /// The end of `$ x $`, which MathJax reads on a Jekyll site, and Pandoc's rule does not.
    pub(super) fn padded_formula(&mut self, start: usize) -> Option<usize> {
        let rest = &self.leaf.text[start..];
        let length = rest.bytes().take(LONGEST_ROW).position(|byte| b"$`\n".contains(&byte))?;
        let (tex, after) = (&rest[..length], rest[length..].strip_prefix('$')?);
        let opens_another = after.starts_with(|c: char| c.is_alphanumeric() || "\\$".contains(c));
        let is_amount =
            self.leaf.text[..self.at].trim_end().ends_with(|c: char| c.is_ascii_digit());
        let is_tex = tex.contains(['^', '_', '='])
            || commands(tex).any(|(_, next)| next.is_ascii_alphabetic())
            || !is_amount && tex.trim().len() == 1 && tex.trim().starts_with(char::is_alphabetic);
        if opens_another
            || !is_tex
            || tex.ends_with('\\')
            || lookalikes(tex).any(|at| !tex[at].starts_with('\\'))
        {
            return None;
        } else if self.dialect() == Some(Dialect::Jekyll) {
            return Some(start + length);
        }
        let message = "this is text, as a formula has no space just inside its `$` signs";
        let warning = Diagnostic::warning(self.leaf.span(self.at..start + length + 1), message);
        let help =
            "remove the spaces, or set the dialect to `jekyll`; write `\\$` for a dollar sign";
        if tex.trim().len() > 1 && !self.out.origin.is_guest {
            self.out.report_once("padded", warning.help(help));
        }
        None
    }

    /// Whether the bars in this range part the cells of a row, so that its ends are no formula's.
    pub(super) fn crosses_cells(&self, range: Range<usize>) -> bool {
        let Some(columns) = self.columns else { return false };
        let text = self.leaf.text.as_str();
        if !text[range.clone()].contains('|') || text.len() > LONGEST_ROW {
            return false;
        }
        let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
        let row = text[start..].lines().next().unwrap_or_default();
        let bars = starts::cells(&format!("|{}|", &text[range.clone()])) - 1;
        let is_price = text[..range.start - 1].ends_with(|c: char| c.is_ascii_digit());
        starts::cells(row) == columns && bars > 0 && (bars % 2 == 1 || is_price)
    }
}

/// A copy without the byte at each of `places`, which are in order.
fn without(tex: &Excerpt, places: Vec<usize>) -> Excerpt {
    let mut plain = cut(tex, 0..0);
    let mut done = 0;
    for at in places {
        append(&mut plain, tex, done..at);
        done = at + 1;
    }
    append(&mut plain, tex, done..tex.text.len());
    plain
}

/// Entities hide a bar from a table, and the other signs from HTML.
fn without_entities(tex: Excerpt) -> Excerpt {
    const ENTITIES: [(&str, &str); 4] =
        [("&#124;", "|"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")];
    let mut plain = cut(&tex, 0..0);
    let mut done = 0;
    for (at, _) in tex.text.match_indices('&') {
        if let Some((entity, sign)) =
            ENTITIES.iter().find(|(entity, _)| tex.text[at..].starts_with(entity))
        {
            append(&mut plain, &tex, done..at);
            plain.push(tex.span(at..at).start as usize, sign);
            done = at + entity.len();
        }
    }
    append(&mut plain, &tex, done..tex.text.len());
    plain
}

/// Each backslash that starts a command, with the byte after it.
fn commands(tex: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut free = 0;
    tex.match_indices('\\').filter_map(move |(at, _)| {
        (at >= free).then(|| free = at + 2)?;
        Some((at, *tex.as_bytes().get(at + 1)?))
    })
}

/// Where a `\\` stands for one backslash, and not for the end of a row.
fn doubled(tex: &str, before_letters: bool) -> Vec<usize> {
    let has_rows = tex.contains("\\begin") || tex.contains("\\substack");
    let has_set = tex.contains("\\\\{") && tex.contains("\\\\}");
    let is_doubled = |at: &usize| {
        let (before, after) = (&tex[..*at], &tex[at + 2..]);
        let sizes = || before.ends_with("\\left") || before.ends_with("\\right");
        match after.bytes().next() {
            Some(b'\\') => after.starts_with("\\\\"),
            Some(b'{' | b'}') => !has_rows || has_set || sizes(),
            Some(b'%') => !has_rows || before.ends_with(|c: char| c.is_ascii_digit()),
            Some(b'#' | b',' | b';' | b'!' | b'_') => true,
            Some(b'|' | b'&') => !has_rows || sizes(),
            Some(next) => before_letters && !has_rows && next.is_ascii_alphabetic(),
            None => false,
        }
    };
    let pairs = commands(tex).filter(|(_, next)| *next == b'\\').map(|(at, _)| at);
    let mut places = Vec::new();
    let mut partner = None;
    for at in pairs {
        let is_second_half = partner.take() == Some(at);
        if is_second_half || is_doubled(&at) {
            places.push(at);
            partner = Some(at + 2).filter(|_| !is_second_half);
        }
    }
    places
}

fn escaped_bars(tex: &str, in_table: bool) -> Vec<usize> {
    commands(tex).filter(|(_, next)| in_table && *next == b'|').map(|(at, _)| at).collect()
}

/// In the argument of `\text` and its kin, `\_` is an underscore still.
fn escaped_subscripts(tex: &str) -> Vec<usize> {
    let mut text_end = 0;
    let is_escape = |(at, next): &(usize, u8)| {
        if *at >= text_end && tex[*at..].starts_with("\\text") {
            text_end = tex[*at..].find('}').map_or(tex.len(), |length| at + length);
        }
        *next == b'_' && *at >= text_end
    };
    commands(tex).filter(is_escape).map(|(at, _)| at).collect()
}

/// A `\|` with no partner in its brackets, which therefore is no norm.
fn lone_bar(tex: &str) -> Option<usize> {
    let mut open = vec![None];
    for (at, sign) in tex.match_indices(['(', ')', '|']) {
        match sign {
            "(" => open.push(None),
            ")" if open.len() > 1 => {
                if let Some(lone) = open.pop()? {
                    return Some(lone);
                }
            }
            "|" if tex[..at].ends_with('\\') => {
                let last = open.last_mut()?;
                *last = last.xor(Some(at - 1));
            }
            _ => {}
        }
    }
    open.into_iter().flatten().next()
}

/// bookdown labels an equation with `(\#eq:name)`.
pub fn with_bookdown_labels(tex: Excerpt) -> Excerpt {
    const OPENER: &str = "(\\#eq:";
    if !tex.text.contains(OPENER) {
        return tex;
    }
    let mut plain = cut(&tex, 0..0);
    let mut done = 0;
    for (at, _) in tex.text.match_indices(OPENER) {
        let name = tex.text[at..].bytes().take(100).position(|byte| byte == b')');
        let Some(close) = name.map(|length| at + length).filter(|_| at >= done) else { continue };
        append(&mut plain, &tex, done..at);
        plain.push(tex.span(at..at).start as usize, "\\label{");
        append(&mut plain, &tex, at + 3..close);
        plain.push(tex.span(close..close).start as usize, "}");
        done = close + 1;
    }
    append(&mut plain, &tex, done..tex.text.len());
    plain
}
