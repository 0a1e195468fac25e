//! The author's macros: `\newcommand` and its kin.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::token::{self, Kind, Token};
use super::{Fallible, fault};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Span};

/// The tokens that one expansion may produce, on average.
const TOKENS_PER_EXPANSION: u64 = 50;

#[derive(Debug, Default)]
struct Macro<'a> {
    parameters: usize,
    /// Makes the first parameter optional.
    default: Option<Vec<Token<'a>>>,
    body: Vec<Token<'a>>,
}

/// Keyed by name, without the backslash.
#[derive(Debug, Default)]
pub struct Macros<'a>(FxHashMap<String, Rc<Macro<'a>>>);

impl<'a> Macros<'a> {
    /// Reads text that may hold only definitions.
    pub fn load(&mut self, source: &'a Excerpt, limits: &Limits) -> Option<Diagnostic> {
        match self.expand(token::lex(source), limits) {
            Err(error) => Some(*error),
            Ok(left) => left.iter().find(|token| !token.is_space()).map(|token| {
                Diagnostic::error(token.span, "`macros` may hold only definitions").help(
                    "write them as `\\newcommand{\\name}{…}` or `\\DeclareMathOperator{\\name}{…}`",
                )
            }),
        }
    }

    /// Keeps the definitions among `tokens`, and expands the rest.
    pub(super) fn expand(
        &mut self,
        mut tokens: Vec<Token<'a>>,
        limits: &Limits,
    ) -> Fallible<Vec<Token<'a>>> {
        let mut output = Vec::with_capacity(tokens.len());
        tokens.reverse();
        let mut input = Input(tokens);
        let mut expansions = 0;
        let mut room = limits.macro_expansion.saturating_mul(TOKENS_PER_EXPANSION);
        while let Some(token) = input.0.pop() {
            if token.kind != Kind::Typed || !token.text.starts_with('\\') {
                output.push(token);
            } else if let Some(found) = self.0.get(&token.text[1..]) {
                expansions += 1;
                let within = expansions <= limits.macro_expansion;
                if !(within && found.call(&token, &mut input, &mut room)?) {
                    return Err(runaway(&token, limits));
                }
            } else if !self.define(&token, &mut input)? {
                output.push(token);
            }
        }
        Ok(output)
    }

    /// Reads a definition, if `command` starts one.
    fn define(&mut self, command: &Token<'a>, input: &mut Input<'a>) -> Fallible<bool> {
        let read = match &command.text[1..] {
            "newcommand" | "renewcommand" | "providecommand" => Input::command,
            "DeclareMathOperator" => Input::operator,
            "DeclarePairedDelimiter" => Input::delimiters,
            "def" | "gdef" => Input::def,
            "let" => Input::alias,
            "global" => return Ok(true),
            _ => return Ok(false),
        };
        let starred = input.eat("*");
        let name = input.name(command)?;
        let mut made = read(input, command)?;
        if starred && command.is("\\DeclareMathOperator") {
            made.body.insert(1, Token::made("*", command.span));
        }
        made.check_parameters()?;
        let mut made = Rc::new(made);
        if command.is("\\let") {
            let original = made.body.first().and_then(|old| self.0.get(old.text.get(1..)?));
            made = original.cloned().unwrap_or(made);
        }
        if !(command.is("\\providecommand") && self.0.contains_key(&name)) {
            self.0.insert(name, made);
        }
        Ok(true)
    }
}

fn runaway(call: &Token, limits: &Limits) -> Box<Diagnostic> {
    let message = format!("the macro `{}` expands too far, perhaps without end", call.text);
    let help = format!(
        "if it does end, raise `macro_expansion` (now {}) under `[limits]` in book.toml",
        limits.macro_expansion
    );
    Box::new(Diagnostic::error(call.span, message).help(help))
}

impl<'a> Macro<'a> {
    fn check_parameters(&self) -> Fallible<()> {
        let mut tokens = self.body.iter();
        while let Some(hash) = tokens.find(|token| token.is("#")) {
            let Some(next) = tokens.next() else { break };
            if next.text.parse().is_ok_and(|n: usize| n > self.parameters) {
                let message = format!("this macro has no parameter `#{}`", next.text);
                let help = "give the number of parameters, as in `\\newcommand{\\name}[1]{…}`";
                return Err(Box::new(
                    Diagnostic::error(hash.span.to(next.span), message).help(help),
                ));
            }
        }
        Ok(())
    }

    /// Replaces a call with the body, and says whether there was room.
    fn call(&self, call: &Token, input: &mut Input<'a>, room: &mut u64) -> Fallible<bool> {
        let placed = |token: &Token<'a>| Token { span: call.span, ..token.clone() };
        if call.is_word() {
            input.skip_spaces();
        }
        let mut arguments = Vec::new();
        if let Some(default) = &self.default {
            let given = input.optional()?;
            arguments.push(given.unwrap_or_else(|| default.iter().map(placed).collect()));
        }
        while arguments.len() < self.parameters {
            arguments.push(input.argument(call)?);
        }
        let mut result = Vec::new();
        let mut body = self.body.iter().peekable();
        while let Some(token) = body.next() {
            let index = |next: &&Token| next.text.parse::<usize>().ok()?.checked_sub(1);
            match body.peek().filter(|_| token.is("#")).and_then(|next| arguments.get(index(next)?))
            {
                Some(argument) => {
                    body.next();
                    result.extend_from_slice(argument);
                }
                None => {
                    body.next_if(|next| token.is("#") && next.is("#"));
                    result.push(placed(token));
                }
            }
            if result.len() as u64 > *room {
                return Ok(false);
            }
        }
        *room -= result.len() as u64;
        input.0.extend(result.into_iter().rev());
        Ok(true)
    }
}

/// The tokens still to be read, last first.
struct Input<'a>(Vec<Token<'a>>);

impl<'a> Input<'a> {
    fn skip_spaces(&mut self) {
        while self.0.pop_if(|token| token.is_space()).is_some() {}
    }

    fn eat(&mut self, text: &str) -> bool {
        self.skip_spaces();
        self.0.pop_if(|token| token.is(text)).is_some()
    }

    fn until(&mut self, closer: &str, opener: Span) -> Fallible<Vec<Token<'a>>> {
        let (mut inside, mut depth) = (Vec::new(), 0);
        while let Some(token) = self.0.pop() {
            if depth == 0 && token.is(closer) {
                return Ok(inside);
            }
            depth += i32::from(token.is("{")) - i32::from(token.is("}"));
            inside.push(token);
        }
        fault(opener, format!("this bracket has no closing `{closer}`"))
    }

    fn argument(&mut self, command: &Token) -> Fallible<Vec<Token<'a>>> {
        self.skip_spaces();
        match self.0.pop() {
            Some(token) if token.is("{") => self.until("}", token.span),
            Some(token) if !token.is("}") => Ok(vec![token]),
            _ => fault(command.span, format!("`{}` is missing an argument", command.text)),
        }
    }

    fn optional(&mut self) -> Fallible<Option<Vec<Token<'a>>>> {
        self.skip_spaces();
        let opener = self.0.pop_if(|token| token.is("["));
        opener.map(|opener| self.until("]", opener.span)).transpose()
    }

    fn name(&mut self, command: &Token) -> Fallible<String> {
        let written = token::join(&self.argument(command)?);
        let written = written.trim();
        // MathJax lets the backslash be left out.
        let name = written.strip_prefix('\\').unwrap_or(written);
        let symbol = name.chars().count() == 1 && name != written;
        if symbol || !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Ok(name.to_owned());
        }
        fault(command.span, format!("`{}` needs a name made of letters, as `\\name`", command.text))
    }

    fn command(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        let count = self.optional()?.map(|count| token::join(&count).trim().parse());
        let Ok(parameters @ 0..=9) = count.unwrap_or(Ok(0)) else {
            return fault(command.span, "a macro takes from 0 to 9 parameters");
        };
        Ok(Macro { parameters, default: self.optional()?, body: self.argument(command)? })
    }

    fn operator(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        let made = |text| Token::made(text, command.span);
        let mut body = vec![made("\\operatorname"), made("{")];
        body.extend(self.argument(command)?);
        body.push(made("}"));
        Ok(Macro { body, ..Macro::default() })
    }

    fn delimiters(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        let made = |text| Token::made(text, command.span);
        let mut body = vec![made("\\left")];
        body.extend(self.argument(command)?);
        body.extend(["#", "1", "\\right"].map(made));
        body.extend(self.argument(command)?);
        Ok(Macro { parameters: 1, default: None, body })
    }

    fn def(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        let mut parameters = 0;
        while self.eat("#") && self.eat(&(parameters + 1).to_string()) {
            parameters += 1;
        }
        if !self.0.last().is_some_and(|token| token.is("{")) {
            return fault(
                command.span,
                "`\\def` takes only plain parameters, as in `\\def\\f#1#2{…}`",
            );
        }
        Ok(Macro { parameters, default: None, body: self.argument(command)? })
    }

    fn alias(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        self.eat("=");
        let mut body = self.argument(command)?;
        for token in body.iter_mut().filter(|token| token.kind == Kind::Typed && token.is_word()) {
            token.kind = Kind::Pinned;
        }
        Ok(Macro { body, ..Macro::default() })
    }
}
