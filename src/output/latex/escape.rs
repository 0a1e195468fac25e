//! Text that stays text.

use unicode_normalization::UnicodeNormalization;

use super::Writer;
use super::characters::{self, Setting};
use crate::base::source::Span;

/// A longer word, such as a large number, may break.
const LONGEST_WORD: usize = 32;
/// TeX reads a line into a buffer of fixed size.
const LONGEST_LINE: usize = 2_000;
const MOST_LOST_REPORTED: usize = 10;

impl Writer<'_, '_> {
    pub fn text(&mut self, text: &str, span: Span) -> String {
        self.escape(text, false, span)
    }

    /// For a typewriter font, where each space and each quote is as it was typed.
    pub fn literal(&mut self, text: &str, span: Span) -> String {
        self.escape(text, true, span)
    }

    fn escape(&mut self, text: &str, is_literal: bool, span: Span) -> String {
        let text: String = text.nfc().map(|c| if c.is_control() { ' ' } else { c }).collect();
        let mut out = String::new();
        let mut last = '\n';
        let mut letter_start = 0;
        let mut line_start = 0;
        for word in text.split_inclusive(' ') {
            let is_long = word.chars().count() > LONGEST_WORD;
            let mut unbroken = 0;
            for c in word.chars() {
                if let Some(accent) = characters::accent(c).filter(|_| !last.is_whitespace()) {
                    let letter = out.split_off(letter_start);
                    out += &format!("{accent}{{{letter}}}");
                    continue;
                }
                if out.len() - line_start > LONGEST_LINE && c != ' ' {
                    out += "%\n";
                    line_start = out.len();
                }
                let patience =
                    if last.is_alphanumeric() { LONGEST_WORD / 2 } else { LONGEST_WORD / 4 };
                if is_long && c.is_alphanumeric() && unbroken >= patience {
                    out += "\\allowbreak{}";
                    unbroken = 0;
                }
                unbroken += 1;
                let is_ligature = matches!((last, c), ('-', '-') | (',', ',') | ('\'', '\''))
                    || matches!((last, c), ('<', '<') | ('>', '>') | ('!' | '?', '‘') | ('–', '-'));
                out += if is_ligature { "{}" } else { "" };
                letter_start = out.len();
                match c {
                    '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', c]),
                    '\\' => out += "\\textbackslash{}",
                    '^' => out += "\\textasciicircum{}",
                    '~' => out += "\\textasciitilde{}",
                    '`' => out += "\\textasciigrave{}",
                    '\'' if is_literal || !last.is_alphanumeric() => out += "\\textquotesingle{}",
                    ' ' if is_literal && last.is_whitespace() => out += "\\ ",
                    '\u{a0}' => out += "~",
                    _ => {
                        self.admit(c, span);
                        out.push(c);
                    }
                }
                last = c;
            }
        }
        out
    }

    /// Sees that pdflatex will get past a character, and warns if it cannot set it.
    pub fn admit(&mut self, c: char, span: Span) {
        if c.is_ascii() || self.characters.contains_key(&c) {
            return;
        }
        let setting = match characters::setting(c) {
            Some(Setting::Known) => return,
            Some(Setting::Declared(setting)) => setting,
            None => self.lose(c, span),
        };
        self.characters.insert(c, setting);
    }

    fn lose(&mut self, c: char, span: Span) -> String {
        let code = format!("U+{:04X}", u32::from(c));
        self.lost_characters += 1;
        if self.lost_characters <= MOST_LOST_REPORTED {
            let source = &self.essay.chapter.page.source;
            let typed = source.text.get(span.range()).filter(|_| span.file == source.id);
            let at = typed.and_then(|typed| typed.find(c)).map(|at| span.start as usize + at);
            let span = at.map_or(span, |at| source.span(at..at + c.len_utf8()));
            let help = match self.lost_characters {
                MOST_LOST_REPORTED => "any more such characters in this essay go unreported",
                _ => "write it another way, or edit its `\\DeclareUnicodeCharacter` in the export",
            };
            self.warn(span, format!("pdflatex cannot set `{c}`, and will print [{code}]"), help);
        }
        format!("\\mbox{{\\footnotesize[{code}]}}")
    }
}

/// A label or a citation key, in characters that mean nothing to TeX or BibTeX.
pub fn key(name: &str) -> String {
    let each = name.chars().map(|c| match c {
        _ if c.is_ascii_alphanumeric() || "-_:./".contains(c) => c.to_string(),
        _ => format!("+{:x}+", u32::from(c)),
    });
    each.collect()
}

/// For `\href`, even inside another command's argument.
pub fn url(url: &str) -> String {
    let each = url.bytes().map(|byte| match byte {
        b'%' | b'#' | b'&' => format!("\\{}", char::from(byte)),
        _ if byte.is_ascii_graphic() && !b"\\{}^$`\"".contains(&byte) => char::from(byte).into(),
        _ => format!("\\%{byte:02X}"),
    });
    each.collect()
}

/// Keeps the start of `text` from being read as an option of the command before it.
pub fn guarded(text: &str) -> String {
    match text.trim_start().starts_with(['[', '*']) {
        true => format!("{{}}{text}"),
        false => text.into(),
    }
}

/// An optional argument, which a bracket in `text` does not end.
pub fn option(text: &str) -> String {
    if text.contains(['[', ']']) { format!("[{{{text}}}]") } else { format!("[{text}]") }
}
