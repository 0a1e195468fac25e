//! A field's text, as LaTeX would print it.

use unicode_normalization::UnicodeNormalization;

use super::bibtex::closer;
use super::links;
use super::symbols::{self, Command};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Span};
use crate::book::phrase::{Face, Phrase, Piece};
use crate::book::tex;
use crate::book::tex::apart::{Mode, with_macros};

/// Deeper groups are left as they were typed.
const DEEPEST: usize = 40;
/// Far longer than any tag of HTML or MathML.
const LONGEST_TAG: usize = 300;

/// Longest first, where one starts another.
const LIGATURES: [(&str, &str); 14] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("!`", "¡"),
    ("?`", "¿"),
    ("`", "‘"),
    ("'", "’"),
    ("~", "\u{a0}"),
    ("&amp;", "&"),
    ("\\&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
];

pub struct Typist<'a> {
    /// The definitions of macros, from the book and from `@preamble`.
    pub macros: &'a [Excerpt],
    pub limits: &'a Limits,
    /// The field that is being read.
    pub span: Span,
    pub faults: &'a mut Vec<Diagnostic>,
}

impl Typist<'_> {
    pub fn phrase(&mut self, text: &str) -> Phrase {
        let mut phrase = Phrase::default();
        self.write(text.trim(), 0, &mut phrase);
        if let Some(Piece::Text(last)) = phrase.0.last_mut() {
            last.truncate(last.trim_end().len());
        }
        if let Some(Piece::Text(first)) = phrase.0.first_mut() {
            *first = first.trim_start().into();
        }
        phrase.0.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
        phrase
    }

    fn write(&mut self, mut rest: &str, depth: usize, out: &mut Phrase) {
        if depth > DEEPEST {
            return push(out, rest);
        }
        while let Some(first) = rest.chars().next() {
            if let Some((typed, text)) = LIGATURES.iter().find(|(typed, _)| rest.starts_with(typed))
            {
                push(out, text);
                rest = &rest[typed.len()..];
            } else if let Some(address) = bare_address(&mut rest) {
                out.0.push(links::web(address, None));
            } else if let Some(math) = formula(&mut rest) {
                self.math(math, out);
            } else if first == '\\' {
                self.command(&mut rest, depth + 1, out);
            } else if first == '{' {
                self.write(argument(&mut rest), depth + 1, out);
            } else if let Some((face, inside)) = element(&mut rest) {
                self.styled(face, inside, depth + 1, out);
            } else {
                let (own, after) = rest.split_at(first.len_utf8());
                push(out, if first == '}' { "" } else { own });
                rest = after;
            }
        }
    }

    fn apart(&mut self, text: &str, depth: usize) -> Phrase {
        let mut phrase = Phrase::default();
        self.write(text, depth, &mut phrase);
        phrase
    }

    fn styled(&mut self, face: Option<Face>, text: &str, depth: usize, out: &mut Phrase) {
        match face {
            Some(face) => out.0.push(Piece::Styled(face, self.apart(text, depth))),
            None => self.write(text, depth, out),
        }
    }

    fn command(&mut self, rest: &mut &str, depth: usize, out: &mut Phrase) {
        let whole = *rest;
        let name = control(rest);
        match (name, symbols::command(name)) {
            (_, Some(Command::Text(text))) => push(out, text),
            (_, Some(Command::Accent(accent))) => {
                let letters = self.apart(argument(rest), depth).plain();
                push(out, &accented(&letters, accent, name));
            }
            (_, Some(Command::Wraps(face))) => self.styled(face, argument(rest), depth, out),
            (_, Some(Command::Switches(None))) => {}
            (_, Some(Command::Switches(face))) => {
                self.styled(face, std::mem::take(rest), depth, out);
            }
            (_, Some(Command::Hides)) => _ = argument(rest),
            ("ensuremath", _) => self.math(argument(rest), out),
            ("url" | "path", _) => out.0.push(links::web(argument(rest), None)),
            ("doi", _) => out.0.push(links::doi(&links::verbatim(argument(rest)))),
            ("href", _) => {
                let address = argument(rest);
                out.0.push(links::web(address, Some(self.apart(argument(rest), depth).plain())));
            }
            ("enquote" | "mkbibquote", _) => {
                push(out, "“");
                self.write(argument(rest), depth, out);
                push(out, "”");
            }
            // How DBLP writes a character that TeX has no name for.
            ("unicode", _) => {
                let code = argument(rest).parse().ok().and_then(char::from_u32);
                push(out, &code.unwrap_or(char::REPLACEMENT_CHARACTER).to_string());
            }
            ("cite", _) => push(out, &format!("[{}]", argument(rest))),
            _ => {
                let after_name = whole.len() - rest.len();
                while rest.starts_with('{') {
                    argument(rest);
                }
                let call = &whole[..whole.len() - rest.len()];
                self.call(name, call, &call[after_name..], depth, out);
            }
        }
    }

    /// One of the author's macros, a symbol that belongs in a formula, or a slip.
    fn call(&mut self, name: &str, call: &str, arguments: &str, depth: usize, out: &mut Phrase) {
        let command = format!("\\{name}");
        let Some(expanded) = self.expand(call, Mode::Text) else { return };
        if tex::split(&expanded).next().is_none_or(|(_, first)| first != command) {
            // All the macros are gone from it, so this cannot go round.
            return self.write(&expanded, depth, out);
        }
        let katex = tex::katex();
        if katex.symbols.get_math(&command).is_some() || name.starts_with("math") {
            return self.math(call, out);
        }
        let warning = Diagnostic::warning(self.span, format!("quod does not know `{command}`"));
        self.faults.push(warning.help("define it with `\\newcommand` in a `@preamble`"));
        self.write(if arguments.is_empty() { name } else { arguments }, depth, out);
    }

    fn math(&mut self, math: &str, out: &mut Phrase) {
        match math.trim() {
            // How MathSciNet once wrote the soft sign of a Russian name.
            "'" | "^\\prime" => push(out, "ʹ"),
            math => {
                out.0.extend(self.expand(math, Mode::Math).map(|math| Piece::Math(math, self.span)))
            }
        }
    }

    fn expand(&mut self, text: &str, mode: Mode) -> Option<String> {
        let text = Excerpt::new(self.span.file, 0, text);
        let expanded = with_macros(&text, mode, self.macros, self.limits);
        let fault = |fault: Box<Diagnostic>| Diagnostic::error(self.span, fault.message);
        expanded.map_err(|error| self.faults.push(fault(error))).ok()
    }
}

/// Adds text, with one space for each run of them.
fn push(out: &mut Phrase, more: &str) {
    if !matches!(out.0.last(), Some(Piece::Text(_))) {
        out.0.push(Piece::Text(String::new()));
    }
    let Some(Piece::Text(text)) = out.0.last_mut() else { return };
    for character in more.chars() {
        match character.is_ascii_whitespace() || character.is_control() {
            true if text.ends_with(' ') => {}
            true => text.push(' '),
            false => text.push(character),
        }
    }
}

/// Takes the command that starts `rest`, and the spaces that it swallows. Gives its name.
pub fn control<'t>(rest: &mut &'t str) -> &'t str {
    let named = &rest[1..];
    let after = named.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let (name, after) = match named.len() - after.len() {
        0 => named.split_at(named.ceil_char_boundary(1.min(named.len()))),
        length => (&named[..length], after.trim_ascii_start()),
    };
    *rest = after;
    name
}

/// Takes a group, a command or a character.
fn argument<'t>(rest: &mut &'t str) -> &'t str {
    let text = rest.trim_ascii_start();
    *rest = text;
    if let Some(inside) = text.strip_prefix('{') {
        let length = closer(inside, b'}', true).unwrap_or(inside.len());
        *rest = inside.get(length + 1..).unwrap_or_default();
        return &inside[..length];
    }
    if text.starts_with('\\') {
        control(rest);
    } else {
        *rest = &text[text.chars().next().map_or(0, char::len_utf8)..];
    }
    &text[..text.len() - rest.len()]
}

/// Takes an address that was typed with no `\url`, without the punctuation after it.
fn bare_address<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let text = Some(*rest).filter(|t| t.starts_with("https://") || t.starts_with("http://"))?;
    let word = text.split(|c: char| c.is_whitespace() || c == '<').next()?;
    let address = word.trim_end_matches(['.', ',', ';', ')']);
    *rest = &text[address.len()..];
    Some(address)
}

/// Takes a formula. A dollar sign with no partner is only that.
fn formula<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let pairs = [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];
    let (open, close) = pairs.into_iter().find(|(open, _)| rest.starts_with(open))?;
    let inside = &rest[open.len()..];
    let length = if open == "$" { closer(inside, b'$', true) } else { inside.find(close) }?;
    *rest = &inside[length + close.len()..];
    Some(&inside[..length])
}

/// Takes one of the elements of HTML that Crossref passes on, or a tag that sets no face.
fn element<'t>(rest: &mut &'t str) -> Option<(Option<Face>, &'t str)> {
    let tag = rest.strip_prefix('<')?;
    let length = tag.bytes().take(LONGEST_TAG).position(|byte| byte == b'>')?;
    let name = tag[..length].trim_matches('/').split(' ').next()?;
    let face = symbols::tag(name)?;
    let after = &tag[length + 1..];
    let (inside, after) = match face {
        Some(_) => after.split_once(&format!("</{name}>"))?,
        None => ("", after),
    };
    *rest = after;
    Some((face, inside))
}

fn accented(letters: &str, accent: &str, name: &str) -> String {
    let mut letters = letters.chars();
    let first = match letters.next() {
        Some('ı') => 'i',
        Some('ȷ') => 'j',
        Some(first) => first,
        None if name.starts_with(char::is_alphabetic) => '\u{a0}',
        None => return name.into(),
    };
    [first].into_iter().chain(accent.chars()).chain(letters).nfc().collect()
}
