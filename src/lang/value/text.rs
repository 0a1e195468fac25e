//! Values as text: for code, for messages, and for the reader.

use std::fmt::Write;

use super::{Meaning, Value, journal};
use crate::base::fault::{Fault, Result, raise};
use crate::base::meter;
use crate::number::{FormatSpec, Notation, Number, tex_of_numeral};

/// Characters of a value that a message shows.
const BRIEF: usize = 240;
const BRIEF_STEPS: u64 = 1 << 24;

/// A value as the reader sees it. It is never markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// Plain text, such as `-1/2`.
    pub text: String,
    /// The same value for use inside a formula, such as `-\frac{1}{2}`, with all text escaped.
    pub tex: String,
    /// Whether prose should typeset `tex` rather than print `text`, as for a surd.
    pub typeset: bool,
    /// Whether `tex` needs brackets under a power or beside a factor.
    pub compound: bool,
}

impl Shown {
    /// Whether it is shown letter for letter, as a string or a padded number is.
    pub fn is_text(&self) -> bool {
        self.tex.starts_with("\\text{")
    }
}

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
        meter::allocate(words.len(), 4)?;
        match self.style {
            Style::Tex => self.out += &tex_of_text(words),
            _ => self.out += words,
        }
        Ok(())
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        meter::check_stack()?;
        meter::spend(8)?;
        let own = match self.style {
            _ if value.class().is_none() => None,
            Style::Code => value.special("__repr__", &[])?,
            // For the reader, a named tuple or a counter is the tuple or the dict that it holds.
            _ if !matches!(value, Value::Instance(_)) => value.special("__str__", &[])?,
            _ => value.text_by_class()?,
        };
        match own {
            Some(text) => self.words(text.to_str("what `__repr__` or `__str__` gives")?),
            None => self.own_value(value),
        }
    }

    fn own_value(&mut self, value: &Value) -> Result<()> {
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
            Value::Infinity(sign) => {
                self.has_surd |= self.style == Style::Prose;
                self.out += if *sign < 0 { "-" } else { "" };
                self.out += ["inf", "∞", "\\infty"][self.style as usize];
            }
            Value::Instance(instance) if !instance.base.is_none() => self.value(&instance.base)?,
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
            Value::Set(_) | Value::FrozenSet(_) if value.known_length() == Some(0) => {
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
            Value::Object(object)
                if self.style == Style::Tex
                    && let Some(tex) = object.tex()? =>
            {
                self.has_surd = true;
                self.out += &tex;
            }
            Value::Object(object) if let Some(text) = object.repr()? => self.words(&text)?,
            Value::Object(_) if value.acts_as_list() => self.items(value, ["[", "]"])?,
            _ if self.style != Style::Code => return Err(unshowable(value)),
            Value::Function(function) => {
                self.words(&format!("<function {}>", function.syntax().name))?
            }
            Value::Class(class) => self.words(&format!("<class '{}'>", class.name))?,
            Value::Builtin(builtin) if builtin.meaning.is_type() => {
                self.words(&format!("<class '{}'>", builtin.name))?
            }
            Value::Builtin(builtin) if builtin.meaning == Meaning::NotImplemented => {
                self.words(builtin.name)?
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
            meter::spend(depth)?;
            if self.open.contains(&address) {
                _ = write!(self.out, "...{close}");
                return Ok(());
            }
            self.open.push(address);
        }
        let (mut items, mut separator) = (value.own_iterate()?, "");
        while self.out.len() <= self.room
            && let Some(item) = items.advance()?
        {
            self.out += std::mem::replace(&mut separator, ", ");
            self.value(&item)?;
            if let Value::Dict(_) = value {
                self.out += ": ";
                self.value(&value.own_item(&item)?)?;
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
        Value::Instance(_) => "give its class a `__str__`, or show its attributes",
        _ => {
            "a figure must be the last line of a `quod` block; of a game, show what a method gives"
        }
    })
}

impl Value {
    pub fn repr(&self) -> Result<String> {
        Writer::new(Style::Code, usize::MAX).text(self)
    }

    /// What the built-in type would give, whatever its class says.
    pub fn own_repr(&self) -> Result<String> {
        let mut writer = Writer::new(Style::Code, usize::MAX);
        writer.own_value(self).map(|()| writer.out)
    }

    fn text_by_class(&self) -> Result<Option<Self>> {
        meter::check_stack()?;
        match self.special("__str__", &[])? {
            None if self.as_str().is_none() => self.special("__repr__", &[]),
            text => Ok(text),
        }
    }

    /// What `str` gives.
    pub fn to_text(&self) -> Result<String> {
        if self.class().is_some()
            && let Some(text) = self.text_by_class()?
        {
            return Ok(text.to_str("what `__repr__` or `__str__` gives")?.into());
        }
        match self.base() {
            Self::Str(text) => meter::allocate(text.len(), 1).map(|()| text.to_string()),
            _ => self.repr(),
        }
    }

    /// The start of its `repr`, for a message. It works even when the budget is spent.
    pub fn brief(&self) -> String {
        let write = || journal::leaving_no_trace(|| Writer::new(Style::Code, BRIEF).text(self));
        let (written, left) = meter::with_allowance(BRIEF_STEPS, || (write(), meter::steps_left()));
        // The error may be caught and made again, and a class's `__repr__` may take any time.
        meter::owe(BRIEF_STEPS.saturating_sub(left.max(0) as u64));
        let text = written.unwrap_or_else(|_| format!("<{}>", self.type_name()));
        match text.char_indices().nth(BRIEF) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }

    /// What `format` gives.
    pub fn format(&self, spec: &str) -> Result<String> {
        if let Some(text) = self.special("__format__", &[spec.into()])? {
            return Ok(text.to_str("what `__format__` gives")?.into());
        }
        if spec.is_empty() {
            return self.to_text();
        }
        let parsed = FormatSpec::parse(spec)?;
        let text = match (self.as_str(), self.plain()?.as_number()) {
            _ if matches!(self, Self::Infinity(_)) => parsed.pad_number(&self.repr()?)?,
            (Some(text), _) => parsed.format_text(text)?,
            (_, Some(number)) => parsed.format_number(&number)?,
            _ => raise!(Type, "{} takes no format spec", self.kind()),
        };
        meter::allocate(text.len(), 4).map(|()| text)
    }

    /// As the reader sees it in a fill or a cell. `spec` may be empty.
    pub fn shown(&self, spec: &str, notation: Notation) -> Result<Shown> {
        let number = self.as_number().filter(|_| matches!(self, Self::Int(_) | Self::Number(_)));
        let is_interval = matches!(number, Some(Number::Real(_)));
        if !spec.is_empty() || self.as_str().is_some() || is_interval {
            let mut text = self.format(spec)?;
            if number.is_some() {
                text = notation.write(&text);
            }
            meter::allocate(text.len(), 8)?;
            let is_numeral = number.is_some() && FormatSpec::parse(spec)?.is_decimal();
            let tex = if is_numeral { tex_of_numeral(&text) } else { tex_of_text(&text) };
            let compound = is_numeral && text.contains(['-', '+', '/', 'e', 'E', '%']);
            return Ok(Shown { text, tex, typeset: false, compound });
        }
        let mut prose = Writer::new(Style::Prose, usize::MAX);
        prose.value(self)?;
        let mut tex = Writer::new(Style::Tex, usize::MAX);
        tex.value(self)?;
        let compound = number.is_some() && prose.out.contains(['-', '+', '/', 'e', '√']);
        Ok(Shown {
            text: prose.out,
            tex: tex.out,
            typeset: prose.has_surd || tex.has_surd,
            compound,
        })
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
