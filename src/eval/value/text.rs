//! Values as text: for code, for messages, and for the reader.

use std::fmt::Write;

use super::Value;
use crate::budget;
use crate::eval::run;
use crate::fault::{Fault, Result, bail};
use crate::figure::Shown;
use crate::number::{FormatSpec, Number, tex_of_numeral};

/// Characters of a value that a message shows.
const BRIEF: usize = 240;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Code,
    Prose,
    Tex,
}

struct Writer {
    out: String,
    style: Style,
    /// Stop once this many bytes are written.
    room: usize,
    /// The lists and dicts being written, since one may hold itself.
    open: Vec<usize>,
    has_surd: bool,
}

impl Writer {
    fn new(style: Style, room: usize) -> Self {
        Self { out: String::new(), style, room, open: Vec::new(), has_surd: false }
    }

    fn text(mut self, value: &Value) -> Result<String> {
        self.value(value)?;
        Ok(self.out)
    }

    fn words(&mut self, words: &str) -> Result<()> {
        budget::allocate(words.len(), 4)?;
        match self.style {
            Style::Tex => self.out += &tex_of_text(words),
            _ => self.out += words,
        }
        Ok(())
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        budget::check_stack()?;
        budget::spend(8)?;
        let braces = if self.style == Style::Tex { ["\\{", "\\}"] } else { ["{", "}"] };
        match value {
            Value::Int(small) => _ = write!(self.out, "{small}"),
            Value::Number(number) => {
                self.has_surd |= matches!(**number, Number::Surd(_));
                self.out += &match self.style {
                    Style::Code => number.to_text()?,
                    Style::Prose => number.to_prose()?,
                    Style::Tex => number.to_tex()?,
                };
            }
            Value::None => self.words("None")?,
            Value::False | Value::True | Value::Truth(_) => {
                self.words(if value.truthy()? { "True" } else { "False" })?;
            }
            Value::Str(text) => self.words(&quoted(text))?,
            Value::Tuple(items) if items.len() == 1 => self.items(value, ["(", ",)"])?,
            Value::Tuple(_) => self.items(value, ["(", ")"])?,
            Value::List(_) => self.items(value, ["[", "]"])?,
            Value::Dict(_) => self.items(value, braces)?,
            Value::Set(_) | Value::FrozenSet(_) if self.style != Style::Code => {
                self.items(value, braces)?;
            }
            Value::Set(_) | Value::FrozenSet(_) if !value.truthy()? => {
                self.words(&format!("{}()", value.type_name()))?;
            }
            Value::Set(_) => self.items(value, braces)?,
            Value::FrozenSet(_) => self.items(value, ["frozenset({", "})"])?,
            Value::Range(range) => {
                let bounds = [&range.start, &range.stop, &range.step];
                let shown = if let Value::Int(1) = range.step { 2 } else { 3 };
                self.words("range")?;
                self.value(&Value::tuple(bounds[..shown].iter().copied().cloned()))?;
            }
            Value::Object(object) if let Some(text) = object.repr()? => self.words(&text)?,
            Value::Object(_) if value.acts_as_list() => self.items(value, ["[", "]"])?,
            _ if self.style != Style::Code => return Err(unshowable(value)),
            Value::Function(function) => {
                self.words(&format!("<function {}>", function.syntax().name))?
            }
            Value::Builtin(builtin) => self.words(&format!("<built-in {}>", builtin.name))?,
            _ => self.words(&format!("<{}>", value.type_name()))?,
        }
        Ok(())
    }

    fn items(&mut self, value: &Value, [open, close]: [&str; 2]) -> Result<()> {
        self.out += open;
        let depth = self.open.len();
        if let (Value::List(_) | Value::Dict(_), Some(address)) = (value, value.address()) {
            budget::spend(depth)?;
            if self.open.contains(&address) {
                _ = write!(self.out, "...{close}");
                return Ok(());
            }
            self.open.push(address);
        }
        let (mut items, mut separator) = (value.iterate()?, "");
        while self.out.len() <= self.room
            && let Some(item) = items.advance()?
        {
            self.out += std::mem::replace(&mut separator, ", ");
            self.value(&item)?;
            if let Value::Dict(_) = value {
                self.out += ": ";
                self.value(&value.item(&item)?)?;
            }
        }
        self.open.truncate(depth);
        self.out += close;
        Ok(())
    }
}

fn unshowable(value: &Value) -> Fault {
    Fault::new(format!("{} cannot be shown as text", value.kind())).help(match value {
        Value::Stream(_) => "collect its items with `list(…)`",
        Value::Function(_) | Value::Builtin(_) => "call it, and show what it returns",
        _ => {
            "a figure must be the last line of a `quod` block; of a game, show what a method gives"
        }
    })
}

impl Value {
    pub fn repr(&self) -> Result<String> {
        Writer::new(Style::Code, usize::MAX).text(self)
    }

    /// What `str` gives.
    pub fn to_text(&self) -> Result<String> {
        match self {
            Self::Str(text) => budget::allocate(text.len(), 1).map(|()| text.to_string()),
            _ => self.repr(),
        }
    }

    /// The start of its `repr`, for a message. It works even when the budget is spent.
    pub fn brief(&self) -> String {
        let written =
            budget::with_allowance(1 << 24, || Writer::new(Style::Code, BRIEF).text(self));
        let text = written.unwrap_or_else(|_| format!("<{}>", self.type_name()));
        match text.char_indices().nth(BRIEF) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }

    /// What `format` gives.
    pub fn format(&self, spec: &str) -> Result<String> {
        if spec.is_empty() {
            return self.to_text();
        }
        let parsed = FormatSpec::parse(spec)?;
        let text = match (self.as_str(), self.plain()?.as_number()) {
            (Some(text), _) => parsed.format_text(text)?,
            (_, Some(number)) => parsed.format_number(&number)?,
            _ => bail!("{} takes no format spec", self.kind()),
        };
        budget::allocate(text.len(), 4).map(|()| text)
    }

    /// As the reader sees it in a fill or a cell. `spec` may be empty.
    pub fn shown(&self, spec: &str) -> Result<Shown> {
        let number = self.as_number().filter(|_| matches!(self, Self::Int(_) | Self::Number(_)));
        let is_interval = matches!(number, Some(Number::Real(_)));
        if !spec.is_empty() || self.as_str().is_some() || is_interval {
            let mut text = self.format(spec)?;
            if number.is_some() {
                text = run::context().notation.write(&text);
            }
            budget::allocate(text.len(), 8)?;
            let is_numeral = number.is_some() && FormatSpec::parse(spec)?.is_decimal();
            let tex = if is_numeral { tex_of_numeral(&text) } else { tex_of_text(&text) };
            let compound = is_numeral && text.contains(['-', '+', '/', 'e', 'E', '%']);
            return Ok(Shown { text, tex, typeset: false, compound });
        }
        let mut prose = Writer::new(Style::Prose, usize::MAX);
        prose.value(self)?;
        let tex = Writer::new(Style::Tex, usize::MAX).text(self)?;
        let compound = number.is_some() && prose.out.contains(['-', '+', '/', 'e', '√']);
        Ok(Shown { text: prose.out, tex, typeset: prose.has_surd, compound })
    }
}

fn quoted(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for letter in text.chars() {
        match letter {
            '\n' => out += "\\n",
            '\r' => out += "\\r",
            '\t' => out += "\\t",
            _ if letter == '\\' || letter == quote => out.extend(['\\', letter]),
            _ if is_visible(letter) => out.push(letter),
            '\0'..='\u{ff}' => _ = write!(out, "\\x{:02x}", letter as u32),
            '\u{100}'..='\u{ffff}' => _ = write!(out, "\\u{:04x}", letter as u32),
            _ => _ = write!(out, "\\U{:08x}", letter as u32),
        }
    }
    out.push(quote);
    out
}

/// Rust escapes the same characters as Python does, once they do not start a string.
fn is_visible(letter: char) -> bool {
    matches!(letter, ' '..='~') || format!("a{letter}").escape_debug().count() == 2
}

/// TeX that shows `text` letter for letter.
fn tex_of_text(text: &str) -> String {
    let mut out = String::from("\\text{");
    for letter in text.chars() {
        match letter {
            '{' | '}' | '$' | '%' | '#' | '&' | '_' => out.extend(['\\', letter]),
            '\\' => out += "\\textbackslash{}",
            '^' => out += "\\textasciicircum{}",
            '~' => out += "\\textasciitilde{}",
            _ if letter.is_control() => out.push(' '),
            _ => out.push(letter),
        }
    }
    out + "}"
}
