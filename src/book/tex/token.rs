//! TeX as tokens that remember their place in the source.

use std::borrow::Cow;

use super::{Fallible, fault};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Span};
use crate::base::tex::in_word;
pub use crate::base::tex::{length, split};
use crate::essay::{Label, Math};

/// KaTeX's time grows with the square of a formula's length, so the length has a bound.
pub const MOST_TOKENS: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: Cow<'a, str>,
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Typed,
    /// A command that `\let` has pinned to KaTeX's own meaning.
    Pinned,
    /// TeX of our own making, which is neither expanded nor vetted.
    Made,
    /// A computed value.
    Value {
        compound: bool,
    },
}

impl<'a> Token<'a> {
    pub fn made(text: impl Into<Cow<'a, str>>, span: Span) -> Self {
        Self { text: text.into(), span, kind: Kind::Made }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text && !matches!(self.kind, Kind::Value { .. })
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_space(&self) -> bool {
        self.kind == Kind::Typed && self.text.starts_with(|c: char| c.is_ascii_whitespace())
    }

    /// Whether this is a command spelt with letters.
    pub fn is_word(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with('\\') && self.text[1..].bytes().all(in_word)
    }
}

pub fn typed_token(text: &str, span: Span) -> Token<'static> {
    Token { text: Cow::Owned(text.into()), span, kind: Kind::Typed }
}

pub fn lex(source: &Excerpt) -> Vec<Token<'_>> {
    let token = |(at, text): (usize, _)| {
        let span = source.span(at..at + str::len(text));
        Token { text: Cow::Borrowed(text), span, kind: Kind::Typed }
    };
    split(&source.text).map(token).collect()
}

/// `50%` silently loses its sign and the rest of its line.
pub fn stray_percent(math: &Math) -> Option<Diagnostic> {
    let text = &math.tex.text;
    let (at, _) = text.match_indices('%').find(|(at, _)| {
        text[..*at].ends_with(|c: char| c.is_ascii_digit())
            && !math.directives.iter().any(|(range, _)| range.contains(at))
    })?;
    let message = "`%` starts a comment in TeX, and hides the rest of this line";
    Some(Diagnostic::warning(math.tex.span(at..at + 1), message).help("write `\\%` for per cent"))
}

/// Other tools need `x\_{1}` to hide a subscript from Markdown. In TeX it is an underscore.
pub fn escaped_subscript(tokens: &[Token]) -> Option<Diagnostic> {
    let pair = tokens.windows(2).find(|pair| pair[0].is("\\_") && pair[1].is("{"))?;
    let warning = Diagnostic::warning(pair[0].span, "`\\_` prints an underscore, not a subscript");
    Some(warning.help("write `_`: Markdown does not touch a formula"))
}

/// Commands that take the rest of their group as an argument, and so nest without braces.
#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "\\color", "\\rm", "\\sf", "\\tt", "\\bf", "\\it", "\\cal", "\\displaystyle", "\\textstyle",
    "\\scriptstyle", "\\scriptscriptstyle", "\\tiny", "\\scriptsize", "\\footnotesize", "\\small",
    "\\normalsize", "\\large", "\\Large", "\\LARGE", "\\huge", "\\Huge",
];

/// Refuses commands that reach outside the formula, and formulas too deep, long or wide.
pub fn vet(tokens: &[Token], limits: &Limits) -> Fallible<()> {
    let mut length = 0;
    let too_far = tokens.iter().find(|token| {
        length += if matches!(token.kind, Kind::Value { .. }) { token.text.len() } else { 1 };
        length > MOST_TOKENS
    });
    if let Some(token) = too_far {
        return fault(token.span, "this formula is too long: it has more than 20,000 symbols");
    }
    refuse_wide(tokens)?;
    let (mut depth, mut outer) = (0, Vec::new());
    for token in tokens {
        if token.is_any(&["{", "\\left", "\\begin", "\\bgroup", "\\begingroup"]) {
            outer.push(depth);
            depth += 1;
        } else if token.is_any(&["}", "\\right", "\\end", "\\egroup", "\\endgroup"]) {
            depth = outer.pop().unwrap_or(0);
        } else if token.is_any(&["&", "\\\\"]) {
            depth = outer.last().map_or(depth, |outer| outer + 1);
        } else if token.kind != Kind::Made && token.is_word() {
            depth += u64::from(token.is_any(SWITCHES));
            refuse_unsafe(token)?;
        }
        if depth > limits.nesting {
            let message = format!("this formula nests more than {} deep", limits.nesting);
            let help = "raise `nesting` under `[limits]` in book.toml";
            return Err(Box::new(Diagnostic::error(token.span, message).help(help)));
        }
    }
    Ok(())
}

/// KaTeX makes as many columns as it is asked for, whatever the rows hold.
fn refuse_wide(tokens: &[Token]) -> Fallible<()> {
    let mut cursor = Cursor::new(tokens);
    while let Some(begin) = cursor.find(|token| token.is("\\begin")) {
        let name = join(cursor.argument().unwrap_or_default());
        if name.contains("align")
            && name.contains("at")
            && join(cursor.argument().unwrap_or_default()).trim().parse::<u8>().is_err()
        {
            return fault(begin.span, format!("`{name}` needs a number of columns, at most 255"));
        }
    }
    Ok(())
}

fn refuse_unsafe(token: &Token) -> Fallible<()> {
    let help = match &token.text[1..] {
        "href" | "url" => "put the formula inside a Markdown link",
        "includegraphics" => "use a Markdown image",
        "htmlClass" | "htmlId" | "htmlStyle" | "htmlData" => "a formula cannot hold HTML",
        "def" | "gdef" | "edef" | "xdef" | "let" | "futurelet" | "global" | "long"
        | "newcommand" | "renewcommand" | "providecommand" | "expandafter" | "noexpand" => {
            "define macros with a plain `\\newcommand`"
        }
        "char" => "type the character itself",
        "message" | "errmessage" | "show" => "remove it",
        name if name.contains('@') => "commands with `@` are private to TeX",
        _ => return Ok(()),
    };
    let message = format!("`{}` is not allowed in a formula", token.text);
    Err(Box::new(Diagnostic::error(token.span, message).help(help)))
}

pub struct Cursor<'t, 'a> {
    tokens: &'t [Token<'a>],
    pub at: usize,
}

impl<'t, 'a> Iterator for Cursor<'t, 'a> {
    type Item = &'t Token<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.tokens.get(self.at).inspect(|_| self.at += 1)
    }
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn new(tokens: &'t [Token<'a>]) -> Self {
        Self { tokens, at: 0 }
    }

    /// The next token that is not a space, left unread.
    pub fn peek_solid(&mut self) -> Option<&'t Token<'a>> {
        self.at += self.tokens[self.at..].iter().take_while(|token| token.is_space()).count();
        self.tokens.get(self.at)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek_solid().is_some_and(|token| token.is(text));
        self.at += usize::from(found);
        found
    }

    /// One token, or a group without its braces.
    pub fn argument(&mut self) -> Option<&'t [Token<'a>]> {
        let braced = self.eat("{");
        let start = self.at;
        if !braced {
            return self.next().map(std::slice::from_ref);
        }
        let mut depth = 1;
        while depth > 0 {
            let token = self.next()?;
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
        }
        Some(&self.tokens[start..self.at - 1])
    }

    /// The name in braces after `command`.
    pub fn label(&mut self, command: &Token) -> Fallible<Label> {
        let braced = self.peek_solid().is_some_and(|token| token.is("{"));
        match self.argument() {
            Some(inside @ [first, .., last] | inside @ [first @ last]) if braced => {
                Ok(Label { name: join(inside).trim().to_owned(), span: first.span.to(last.span) })
            }
            _ => fault(command.span, format!("`{}` needs a name in braces", command.text)),
        }
    }
}

pub fn join(tokens: &[Token]) -> String {
    tokens.iter().map(|token| &*token.text).collect()
}
