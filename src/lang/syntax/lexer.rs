//! Text to tokens, with Python's rules for lines and indentation.

use std::ops::Range;

use super::Parsed;
use super::embedded::string_end;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    /// With its prefix and quotes.
    Str,
    Symbol,
    /// A character that has been reported already.
    Stray,
    Newline,
    Indent,
    Dedent,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
}

/// Longest first, so that the first match is the right one.
const SYMBOLS: &[&str] = &[
    "**=", "//=", "<<=", ">>=", "...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "@=", "->", ":=", "+", "-", "*", "/", "%", "&", "|", "^",
    "~", "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "@",
];

struct Lexer<'a> {
    code: &'a Excerpt,
    at: usize,
    tokens: Vec<Token>,
    indents: Vec<usize>,
    open_brackets: Vec<usize>,
    strays: Vec<Diagnostic>,
}

/// With `lines` false, as in an inline directive, a line break is only a space. Gives the
/// tokens, and an error for each stray character.
pub fn tokenize(code: &Excerpt, lines: bool) -> Parsed<(Vec<Token>, Vec<Diagnostic>)> {
    let mut lexer = Lexer {
        code,
        at: 0,
        tokens: Vec::new(),
        indents: Vec::new(),
        open_brackets: Vec::new(),
        strays: Vec::new(),
    };
    let mut at_line_start = lines;
    while let Some(next) = lexer.rest().chars().next() {
        if next == '#' {
            lexer.at += lexer.rest().find('\n').unwrap_or(lexer.rest().len());
        } else if next == '\n' && lines && lexer.open_brackets.is_empty() && !at_line_start {
            lexer.push(Kind::Newline, 0);
            at_line_start = true;
        } else if lexer.rest().starts_with("\\\n") {
            lexer.at += 2;
        } else if next.is_whitespace() {
            lexer.at += next.len_utf8();
        } else {
            if std::mem::take(&mut at_line_start) {
                lexer.indentation()?;
            }
            lexer.token(next)?;
        }
    }
    if let Some(&open) = lexer.open_brackets.last() {
        let message = format!("this `{}` is never closed", &code.text[open..=open]);
        return Err(lexer.error(open..open + 1, message).into());
    }
    lexer.at = lexer.tokens.last().map_or(0, |token| token.range.end);
    if lines && !at_line_start {
        lexer.push(Kind::Newline, 0);
    }
    (1..lexer.indents.len()).for_each(|_| lexer.push(Kind::Dedent, 0));
    lexer.push(Kind::End, 0);
    Ok((lexer.tokens, lexer.strays))
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.code.text[self.at..]
    }

    fn error(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.code.span(range), message)
    }

    fn push(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, range: self.at..self.at + length });
        self.at += length;
    }

    fn indentation(&mut self) -> Parsed<()> {
        let margin = self.code.text[..self.at].rsplit('\n').next().unwrap_or_default();
        let width = margin.chars().fold(0, |w, c| if c == '\t' { w / 8 * 8 + 8 } else { w + 1 });
        match self.indents.last() {
            None => self.indents.push(width),
            Some(&current) if width > current => {
                self.indents.push(width);
                self.push(Kind::Indent, 0);
            }
            Some(_) => {
                while self.indents.pop_if(|outer| *outer > width).is_some() {
                    self.push(Kind::Dedent, 0);
                }
                if self.indents.last() != Some(&width) {
                    let message = "this line's indentation matches no enclosing block";
                    let help = "indent each block evenly, and do not mix tabs with spaces";
                    return Err(self.error(self.at..self.at, message).help(help).into());
                }
            }
        }
        Ok(())
    }

    fn token(&mut self, first: char) -> Parsed<()> {
        let rest = self.rest();
        let word = rest.find(|c| !is_name_part(c)).unwrap_or(rest.len());
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            self.push(Kind::Number, number_length(rest));
        } else if rest[word..].starts_with(['"', '\'']) && is_string_prefix(&rest[..word]) {
            let Some(end) = string_end(rest.as_bytes(), word) else {
                let quote = self.at + word;
                return Err(self.error(quote..quote + 1, "this string is never closed").into());
            };
            self.push(Kind::Str, end);
        } else if word > 0 {
            self.push(Kind::Word, word);
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            self.track_bracket(first)?;
            self.push(Kind::Symbol, symbol.len());
        } else {
            self.strays.push(self.stray(first));
            self.push(Kind::Stray, first.len_utf8());
        }
        Ok(())
    }

    fn track_bracket(&mut self, symbol: char) -> Parsed<()> {
        if "([{".contains(symbol) {
            self.open_brackets.push(self.at);
        } else if let Some(pair) = ")]}".find(symbol) {
            let unmatched = self.error(self.at..self.at + 1, format!("unmatched `{symbol}`"));
            let Some(open) = self.open_brackets.pop() else { return Err(unmatched.into()) };
            if self.code.text.as_bytes()[open] != b"([{"[pair] {
                let span = self.code.span(open..open + 1);
                return Err(unmatched.label(span, "this bracket is still open").into());
            }
        }
        Ok(())
    }

    fn stray(&self, character: char) -> Diagnostic {
        let (what, instead) = match character {
            '“' | '”' | '„' => ("a curly quote", "\""),
            '‘' | '’' => ("a curly quote", "'"),
            '−' => ("a typeset minus sign", "-"),
            '–' | '—' => ("a dash", "-"),
            '×' | '·' => ("a typeset multiplication sign", "*"),
            '÷' => ("a typeset division sign", "/"),
            '≤' => ("a typeset sign", "<="),
            '≥' => ("a typeset sign", ">="),
            '≠' => ("a typeset sign", "!="),
            '!' => ("the character", "not"),
            _ => ("the character", ""),
        };
        let range = self.at..self.at + character.len_utf8();
        let error = self.error(range, format!("{what} `{}` in code", character.escape_debug()));
        if instead.is_empty() { error } else { error.help(format!("type `{instead}` instead")) }
    }
}

fn is_name_part(character: char) -> bool {
    character == '_' || character.is_alphabetic() || character.is_ascii_digit()
}

fn is_string_prefix(word: &str) -> bool {
    ["", "r", "f", "rf", "fr", "b", "rb", "br", "u"]
        .iter()
        .any(|prefix| prefix.eq_ignore_ascii_case(word))
}

/// Takes trailing letters too, so that `2n` is one bad number and not a number and a name.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let continues = |at: usize| match bytes[at] {
        b'.' => !text[..at].contains('.'),
        b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
