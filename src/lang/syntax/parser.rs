//! The parser's entry points, and its cursor over the tokens.

use std::cell::RefCell;

use super::lexer::{Kind, Token, tokenize};
use super::{Expr, ExprKind, Name, Parsed, Stmt, slips};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Span};

/// After this many, the rest of a block's errors would only be noise.
const MOST_ERRORS: usize = 50;

/// A chain such as `a + b + c` is flat to the author, so a tree may be this many times as high
/// as the nesting limit.
const HEIGHT_PER_LEVEL: u64 = 25;

const KEYWORDS: &[&str] = &[
    "False", "None", "True", "and", "as", "assert", "break", "class", "continue", "def", "del",
    "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is",
    "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "yield",
];

/// Python that the language leaves out, with what to write instead.
const REFUSED: &[(&str, &str)] = &[
    ("with", "read files with `read_lines`, `read_csv` or `read_json`"),
    ("async", "use a plain `def`"),
    ("await", "call the function directly"),
];

/// The statements that could be read, and every error. A statement with an error is left out.
pub fn parse_block(code: &Excerpt, limits: &Limits) -> (Vec<Stmt>, Vec<Diagnostic>) {
    let mut parser = match Parser::new(code, true, limits, 0) {
        Ok(parser) => parser,
        Err(error) => return (Vec::new(), vec![*error]),
    };
    let block = parser.statements_until(Kind::End);
    let mut errors = parser.errors.take();
    errors.extend(slips::in_block(&block));
    errors.truncate(MOST_ERRORS);
    (block, errors)
}

pub fn parse_expression(code: &Excerpt, limits: &Limits) -> Parsed<Expr> {
    let expr = Parser::new(code, false, limits, 0)?.lone_expression()?;
    slips::in_expression(&expr).into_iter().next().map_or(Ok(expr), |slip| Err(slip.into()))
}

/// A fill's format spec, as an f-string: it may hold fields of its own.
pub fn parse_format_spec(spec: &Excerpt, limits: &Limits) -> Parsed<Expr> {
    let parser = Parser::with_tokens(spec, Vec::new(), limits, 0);
    let parts = parser.text_parts(0..spec.text.len(), true, 0)?;
    parser.node(spec.whole(), ExprKind::FString(parts))
}

/// What lies around the code being read.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub in_loop: bool,
    pub in_function: bool,
    pub has_yield: bool,
    /// The innermost class around it, at any depth.
    pub class: Option<Name>,
    /// The first parameter of the innermost `def`, which `super()` stands for.
    pub receiver: Option<Name>,
}

pub(super) struct Parser<'a> {
    pub code: &'a Excerpt,
    pub limits: &'a Limits,
    tokens: Vec<Token>,
    pub at: usize,
    pub depth: u64,
    pub context: Context,
    /// Errors that reading has got past.
    pub errors: RefCell<Vec<Diagnostic>>,
}

impl<'a> Parser<'a> {
    pub fn new(code: &'a Excerpt, lines: bool, limits: &'a Limits, depth: u64) -> Parsed<Self> {
        let (tokens, strays) = tokenize(code, lines)?;
        Ok(Self { errors: strays.into(), ..Self::with_tokens(code, tokens, limits, depth) })
    }

    fn with_tokens(code: &'a Excerpt, tokens: Vec<Token>, limits: &'a Limits, depth: u64) -> Self {
        let (context, errors) = Default::default();
        Self { code, limits, tokens, at: 0, depth, context, errors }
    }

    /// Notes an error, unless it only repeats that of a stray character.
    pub fn report(&self, error: Diagnostic) {
        let mut errors = self.errors.borrow_mut();
        if errors.len() < MOST_ERRORS && errors.iter().all(|known| known.span != error.span) {
            errors.push(error);
        }
    }

    pub fn lone_expression(mut self) -> Parsed<Expr> {
        let expr = self.expression_list().and_then(|expr| match self.kind() {
            Kind::End => Ok(expr),
            _ => Err(self.unexpected("the end of the expression")),
        });
        self.errors.take().into_iter().next().map_or(expr, |first| Err(first.into()))
    }

    pub fn token(&self) -> &Token {
        &self.tokens[self.at]
    }

    pub fn kind(&self) -> Kind {
        self.token().kind
    }

    pub fn text(&self) -> &'a str {
        self.text_ahead(0)
    }

    pub fn text_ahead(&self, distance: usize) -> &'a str {
        self.tokens.get(self.at + distance).map_or("", |token| &self.code.text[token.range.clone()])
    }

    pub fn span(&self) -> Span {
        self.code.span(self.token().range.clone())
    }

    /// From `start` to the end of the last word, literal or symbol taken.
    pub fn since(&self, start: Span) -> Span {
        let last = self.tokens[..self.at].iter().rev().find(|token| !token.range.is_empty());
        last.map_or(start, |token| start.to(self.code.span(token.range.clone())))
    }

    /// The source from `start` to the end of the last word, literal or symbol taken.
    pub fn source_since(&self, start: Span) -> &'a str {
        self.code.text_at(self.since(start))
    }

    /// Whether the rest of this line ends in a colon, as the head of a block does.
    pub fn line_opens_block(&self) -> bool {
        let line = self.tokens[self.at..].iter().take_while(|token| token.kind != Kind::Newline);
        line.last().is_some_and(|last| &self.code.text[last.range.clone()] == ":")
    }

    pub fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn at_name(&self) -> bool {
        self.kind() == Kind::Word && !KEYWORDS.contains(&self.text()) && self.refusal().is_none()
    }

    pub fn name(&mut self) -> Parsed<Name> {
        if !self.at_name() {
            return Err(self.unexpected("a name"));
        }
        let word = self.text();
        self.advance();
        // As in Python, `__x` is private to its class.
        let is_private = word.starts_with("__") && !word.ends_with("__");
        Ok(match self.context.class.as_ref().filter(|_| is_private) {
            Some(class) => format!("_{}{word}", class.trim_start_matches('_')).into(),
            None => word.into(),
        })
    }

    fn refusal(&self) -> Option<&'static str> {
        REFUSED.iter().find(|(word, _)| *word == self.text()).map(|(_, advice)| *advice)
    }

    pub fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        if let Some(advice) = self.refusal() {
            return refuse(self.span(), &format!("`{}`", self.text()), advice);
        }
        let found = match self.kind() {
            Kind::Newline => "the end of the line".to_string(),
            Kind::End | Kind::Dedent => "the end of the code".to_string(),
            Kind::Indent => "an indented line".to_string(),
            Kind::Str => "a string".to_string(),
            _ => format!("`{}`", self.text()),
        };
        let error = Diagnostic::error(self.span(), format!("expected {wanted}, found {found}"));
        Box::new(if self.text() == "=" { error.help("to compare, write `==`") } else { error })
    }

    /// Runs `parse` one level further in.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth > self.limits.nesting {
            return Err(self.too_deep(self.span()));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn too_deep(&self, span: Span) -> Box<Diagnostic> {
        let message =
            format!("this code is nested past the `nesting` limit of {}", self.limits.nesting);
        Diagnostic::error(span, message)
            .help("split it up, or raise `nesting` under [limits]")
            .into()
    }

    pub fn node(&self, span: Span, kind: ExprKind) -> Parsed<Expr> {
        let mut height = 0;
        kind.each_child(&mut |child| height = height.max(child.height + 1));
        if let ExprKind::Comprehension(comprehension) = &kind {
            height += comprehension.clauses.len() as u32;
        }
        if u64::from(height) > self.limits.nesting.saturating_mul(HEIGHT_PER_LEVEL) {
            return Err(self.too_deep(span));
        }
        Ok(Expr { span, kind, height })
    }

    pub fn finish(&self, start: Span, kind: ExprKind) -> Parsed<Expr> {
        self.node(self.since(start), kind)
    }
}

pub(super) fn refuse(span: Span, what: &str, advice: &str) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("{what} is not part of the language")).help(advice).into()
}
