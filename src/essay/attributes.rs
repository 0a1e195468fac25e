//! Pandoc's attribute lists: `{#id .class key="value"}`.

use std::ops::Range;

use super::cut::{cut, unescape};
use super::{Attributes, Label};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;
use crate::lang::syntax::embedded_expression;

/// Far more than any block takes. Each may search the rest of the line, so their number is bounded.
const MOST_ATTRIBUTES: usize = 32;

#[derive(Default)]
pub struct AttributeList {
    pub id: Option<Label>,
    pub classes: Vec<Label>,
    pub pairs: Vec<(Label, Excerpt)>,
}

impl AttributeList {
    /// Reads the list that starts at `start` and ends `info`. After a fault, keeps what came before.
    pub fn read(info: &Excerpt, start: usize, faults: &mut Vec<Diagnostic>) -> Self {
        let mut attributes = Self::default();
        faults.extend(attributes.fill(info, start).err().map(|fault| *fault));
        attributes
    }

    pub fn take(&mut self, key: &str) -> Option<Excerpt> {
        let index = self.pairs.iter().position(|(label, _)| label.name == key)?;
        Some(self.pairs.remove(index).1)
    }

    pub fn has(&self, class: &str) -> bool {
        self.classes.iter().any(|each| each.name == class)
    }

    /// What the tree keeps. The other keys are for another tool's layout.
    pub fn kept(mut self) -> Box<Attributes> {
        let mut size = |key| self.take(key).and_then(|value| css_length(&value.text));
        let [width, height] = ["width", "height"].map(&mut size);
        let style = self.take("style").map(|style| style.text);
        let classes = self.classes.into_iter().map(|class| class.name).collect();
        Box::new(Attributes { label: self.id, classes, width, height, style, is_captioned: false })
    }

    fn fill(&mut self, info: &Excerpt, start: usize) -> Result<(), Box<Diagnostic>> {
        let text = info.text.trim_end();
        let fault = |range, message: &str| Diagnostic::error(info.span(range), message);
        let skip_gap =
            |at: usize| text.len() - text[at..].trim_start_matches([' ', '\t', ',']).len();
        let mut at = skip_gap(start.min(text.len()));
        if at == text.len() {
            return Ok(());
        }
        if !text[at..].starts_with('{') {
            let help = "write them like `{#id .class key=\"value\"}`";
            return Err(fault(at..text.len(), "attributes go in braces").help(help).into());
        }
        let open = at;
        at = skip_gap(at + 1);
        while !text[at..].starts_with('}') {
            if at == text.len() {
                let help = "end the attributes with `}` on the same line";
                return Err(fault(open..open + 1, "this `{` is never closed").help(help).into());
            }
            if self.classes.len() + self.pairs.len() >= MOST_ATTRIBUTES {
                return Err(fault(at..text.len(), "there are too many attributes").into());
            }
            at = skip_gap(self.attribute(info, at)?);
        }
        match skip_gap(at + 1) {
            rest if rest == text.len() => Ok(()),
            rest => Err(fault(rest..text.len(), "nothing may follow the attributes").into()),
        }
    }

    /// Reads the attribute at `at`, and gives its end.
    fn attribute(&mut self, info: &Excerpt, at: usize) -> Result<usize, Box<Diagnostic>> {
        let text = info.text.trim_end();
        let word_end = |from: usize| {
            text[from..].find([' ', '\t', ',', '=', '}']).map_or(text.len(), |end| from + end)
        };
        let end = word_end(at);
        let (word, span) = (&text[at..end], info.span(at..end));
        let label = |name: &str| Label { name: name.to_string(), span };
        if let Some(name) = word.strip_prefix('#') {
            if !is_label(name) {
                let error = Diagnostic::error(span, format!("`{word}` cannot be a label"));
                return Err(error
                    .help("use letters and digits, with `-`, `_`, `:` or `.` between")
                    .into());
            }
            if self.id.replace(label(name)).is_some() {
                return Err(Diagnostic::error(span, "a block can have only one label").into());
            }
            return Ok(end);
        }
        if let Some(name) = word.strip_prefix('.') {
            self.classes.push(label(name));
            return Ok(end);
        }
        let Some(value) = text[end..].trim_start().strip_prefix('=') else {
            let error = Diagnostic::error(span, format!("`{word}` is not an attribute"));
            let help =
                format!("write `.{word}` for a class, `#{word}` for a label, or `key=\"value\"`");
            return Err(error.help(help).into());
        };
        let start = text.len() - value.trim_start().len();
        let (value, end) = match text[start..].chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let Some(inside) = quoted(text, start) else {
                    let span = info.span(start..start + 1);
                    return Err(Diagnostic::error(span, "this quote is never closed").into());
                };
                (unescape(&cut(info, inside.clone()), &[quote as u8]), inside.end + 1)
            }
            Some(curly @ ('“' | '”' | '‘' | '’')) => {
                let span = info.span(start..start + curly.len_utf8());
                let error = Diagnostic::error(span, "a curly quote around an attribute's value");
                return Err(error.help("type `\"` instead").into());
            }
            _ => (cut(info, start..word_end(start)), word_end(start)),
        };
        self.pairs.push((label(word), value));
        Ok(end)
    }
}

/// A bare number counts pixels.
pub fn css_length(text: &str) -> Option<String> {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = text[..text.len() - unit.len()].parse::<f64>().ok()?;
    let is_known = ["%", "px", "em", "rem", "in", "cm", "mm", "pt", "vw", "vh"].contains(&unit);
    match unit {
        "" => Some(format!("{number}px")),
        _ => is_known.then(|| text.to_owned()),
    }
}

/// Whether a class or a key is, or is a slip for, one that asks for a check. Such is never passed over.
pub fn resembles_ours(name: &str) -> bool {
    let is_near = |ours| name.len() < 10 && strsim::osa_distance(&name.to_lowercase(), ours) <= 1;
    ["check", "checked", "given", "quod", "uses", "expect", "name"].into_iter().any(is_near)
}

pub fn is_label(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c))
}

/// The inside of the quotes that open at `start`. A directive in them may hold quotes of its own.
fn quoted(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let (mut at, mut has_directives) = (start + 1, true);
    while *bytes.get(at)? != bytes[start] {
        let openers = ["{{", "]{=", "]{~", "\\val{"];
        let opener = openers.iter().find(|opener| bytes[at..].starts_with(opener.as_bytes()));
        at += match opener.filter(|_| has_directives) {
            Some(opener) => {
                let code = embedded_expression(&text[at + opener.len()..]);
                // One failed search is enough: more would take quadratic time.
                has_directives = code.is_some();
                opener.len() + code.map_or(0, |code| code.end)
            }
            None if bytes[at] == b'\\' => 2,
            None => 1,
        };
    }
    Some(start + 1..at)
}
