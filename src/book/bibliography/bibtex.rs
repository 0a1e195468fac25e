//! BibTeX's syntax. A fault spoils only its own entry, and no field is interpreted here.

use std::ops::Range;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::{SourceFile, Span};

pub enum Item {
    Entry(Entry),
    String(Field),
    Preamble(Field),
    /// A `@string` or a `@preamble` that could not be read.
    Fault(Box<Diagnostic>),
}

pub struct Entry {
    /// As `article`, in lower case.
    pub kind: String,
    pub key: String,
    pub span: Span,
    pub fields: Vec<Field>,
    /// Why the rest of the fields could not be read.
    pub fault: Option<Box<Diagnostic>>,
}

pub struct Field {
    /// In lower case.
    pub name: String,
    pub parts: Vec<Part>,
    pub span: Span,
}

#[derive(PartialEq)]
pub enum Part {
    Text(String),
    /// The name of a `@string`.
    Name(String),
}

type Read<T> = Result<T, Box<Diagnostic>>;

pub fn items(file: &SourceFile) -> Vec<Item> {
    let text = file.text.as_str();
    let mut items = Vec::new();
    let mut at = 0;
    let mut end = 0;
    let mut comments_close = true;
    while let Some(found) = text[at..].find(['@', '%']) {
        at += found;
        let Some((kind, length)) = opening(&text[at..]) else {
            let is_comment = text[at..].starts_with('%');
            at += if is_comment { text[at..].find('\n').unwrap_or(text.len() - at) } else { 1 };
            continue;
        };
        at += length;
        if kind == "comment" {
            let length = comments_close.then(|| closer(&text[at..], b'}', false)).flatten();
            comments_close = length.is_some();
            at += length.filter(|_| text[..at].ends_with('{')).unwrap_or(0);
            continue;
        }
        if end < at {
            end = next_opening(text, at);
        }
        let read = |escapes| {
            let mut parser = Parser { file, at, end, escapes };
            (parser.item(&kind), parser.at)
        };
        // BibTeX counts the brace of `\{`, but some exporters suppose that it does not.
        let (item, after) = match read(false) {
            (item, _) if item.is_faulty() => {
                Some(read(true)).filter(|(second, _)| !second.is_faulty()).unwrap_or((item, end))
            }
            sound => sound,
        };
        items.push(item);
        at = after;
    }
    items
}

impl Item {
    fn is_faulty(&self) -> bool {
        matches!(self, Self::Fault(_) | Self::Entry(Entry { fault: Some(_), .. }))
    }
}

/// The kind and the length of the `@kind{` that starts `text`.
fn opening(text: &str) -> Option<(String, usize)> {
    let named = text.strip_prefix('@')?.trim_start_matches(' ');
    let after = named.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let kind = &named[..named.len() - after.len()];
    let inside = after.trim_start().strip_prefix(['{', '(']).filter(|_| !kind.is_empty())?;
    Some((kind.to_ascii_lowercase(), text.len() - inside.len()))
}

/// The next line that opens an entry, which no unclosed brace may swallow.
fn next_opening(text: &str, from: usize) -> usize {
    let mut starts = text[from..].match_indices('\n').map(|(at, _)| from + at + 1);
    let opens = |at: &usize| opening(text[*at..].trim_start_matches([' ', '\t'])).is_some();
    starts.find(opens).unwrap_or(text.len())
}

/// Where `wanted` first stands outside all braces.
pub fn closer(text: &str, wanted: u8, escapes: bool) -> Option<usize> {
    let mut depth = 0_usize;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if escapes || text[at + 1..].starts_with('"') => _ = bytes.next(),
            _ if byte == wanted && depth == 0 => return Some(at),
            b'{' => depth += 1,
            b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

struct Parser<'a> {
    file: &'a SourceFile,
    at: usize,
    end: usize,
    /// Whether a backslash hides a brace.
    escapes: bool,
}

impl<'a> Parser<'a> {
    fn item(&mut self, kind: &str) -> Item {
        let read = match kind {
            "string" => self.field().map(Item::String),
            "preamble" => self.value(String::new()).map(Item::Preamble),
            _ => return Item::Entry(self.entry(kind)),
        };
        read.unwrap_or_else(Item::Fault)
    }

    fn entry(&mut self, kind: &str) -> Entry {
        let close = if self.file.text[..self.at].ends_with('(') { ')' } else { '}' };
        self.skip_blanks();
        let start = self.at;
        let key = self.take(|c| ![',', '\n', close].contains(&c)).trim_end().to_owned();
        let span = self.file.span(start..start + key.len());
        let mut fields = Vec::new();
        let fault = self.fields(close, span, &mut fields).err();
        Entry { kind: kind.to_owned(), key, span, fields, fault }
    }

    fn fields(&mut self, close: char, key: Span, fields: &mut Vec<Field>) -> Read<()> {
        loop {
            while self.eat(',') {}
            if self.eat(close) {
                return Ok(());
            }
            if self.rest().is_empty() {
                let error = self.invalid(key.range(), "this entry is never closed");
                return Err(error.help("one of its braces has no partner").into());
            }
            fields.push(self.field()?);
        }
    }

    fn field(&mut self) -> Read<Field> {
        self.skip_blanks();
        let start = self.at;
        let name = self.name();
        if name.is_empty() || !self.eat('=') {
            let error = self.invalid(start..start + name.len(), "expected `name = {value}`");
            return Err(error.help("a value of more than one word needs braces around it").into());
        }
        self.value(name.to_lowercase())
    }

    fn value(&mut self, name: String) -> Read<Field> {
        self.skip_blanks();
        let start = self.at;
        let mut parts = Vec::new();
        loop {
            parts.push(self.part()?);
            let span = self.file.span(start..self.at);
            if !self.eat('#') {
                return Ok(Field { name, parts, span });
            }
        }
    }

    fn part(&mut self) -> Read<Part> {
        let wanted = match () {
            _ if self.eat('{') => b'}',
            _ if self.eat('"') => b'"',
            _ => {
                let name = self.name();
                let is_text = name.starts_with(|c: char| c.is_ascii_digit()) || name.is_empty();
                return Ok(if is_text { Part::Text(name.into()) } else { Part::Name(name.into()) });
            }
        };
        let length = closer(self.rest(), wanted, self.escapes)
            .ok_or_else(|| self.invalid(self.at - 1..self.at, "this value is never closed"))?;
        let text = &self.rest()[..length];
        self.at += length + 1;
        Ok(Part::Text(text.into()))
    }

    fn name(&mut self) -> &'a str {
        self.take(|c| !c.is_whitespace() && !"\"#%(),={}".contains(c))
    }

    fn rest(&self) -> &'a str {
        &self.file.text[self.at..self.end]
    }

    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn skip_blanks(&mut self) {
        self.take(char::is_whitespace);
        while self.rest().starts_with('%') {
            self.take(|c| c != '\n');
            self.take(char::is_whitespace);
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.skip_blanks();
        let is_next = self.rest().starts_with(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn invalid(&self, range: Range<usize>, why: &str) -> Diagnostic {
        Diagnostic::error(self.file.span(range), format!("invalid BibTeX: {why}"))
    }
}
