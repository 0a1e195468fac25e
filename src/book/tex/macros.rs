//! The author's macros: `\newcommand` and its kin.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Fallible;
use super::input::Input;
use super::token::{self, Kind, Token};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::Excerpt;

/// The tokens that one expansion may produce, on average.
const TOKENS_PER_EXPANSION: u64 = 50;

/// The one macro of the author's that KaTeX itself reads.
pub const STRETCH: &str = "arraystretch";

#[derive(Debug, Default)]
pub(super) struct Macro<'a> {
    pub parameters: usize,
    /// Makes the first parameter optional.
    pub default: Option<Vec<Token<'a>>>,
    pub body: Vec<Token<'a>>,
}

/// Keyed by name, without the backslash.
#[derive(Clone, Debug, Default)]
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
        let mut scopes = Scopes::default();
        while let Some(token) = input.0.pop() {
            if token.kind == Kind::Typed {
                scopes.follow(&token, self);
            }
            if token.kind != Kind::Typed || !token.text.starts_with('\\') {
                output.push(token);
            } else if token.is("\\begin") && self.0.contains_key(STRETCH) {
                output.extend(self.stretch(&token, &input));
                output.push(token);
            } else if let Some(found) = self.0.get(&token.text[1..]) {
                expansions += 1;
                let within = expansions <= limits.macro_expansion;
                if !(within && found.call(&token, &mut input, &mut room)?) {
                    return Err(runaway(&token, limits));
                }
            } else if token.is("\\definecolor") {
                let (name, colour) = input.colour(&token)?;
                self.0.insert(format!("{{{name}}}"), Rc::new(colour));
            } else if token.is_any(&["\\color", "\\textcolor", "\\colorbox"]) {
                // A colour is kept under its name in braces, which no command can have.
                if let Some(colour) = self.0.get(&input.peek_group()) {
                    input.argument(&token)?;
                    input.0.push(Token { span: token.span, ..colour.body[0].clone() });
                }
                output.push(token);
            } else if !self.define(&token, &mut input, &mut scopes)? {
                output.push(token);
            }
        }
        Ok(output)
    }

    /// Hands the author's `\arraystretch` to KaTeX, if an array follows this `\begin`.
    fn stretch(&self, begin: &Token, input: &Input) -> Option<Token<'a>> {
        let name = input.peek_group();
        let factor = token::join(&self.0.get(STRETCH)?.body).trim().parse::<f64>().ok()?;
        let is_array = name == "{array}" || name.contains("matrix");
        (is_array && factor > 0.0 && factor <= 100.0)
            .then(|| Token::made(format!("\\def\\{STRETCH}{{{factor}}}"), begin.span))
    }

    /// Reads a definition, if `command` starts one.
    fn define(
        &mut self,
        command: &Token<'a>,
        input: &mut Input<'a>,
        scopes: &mut Scopes<'a>,
    ) -> Fallible<bool> {
        let read = match &command.text[1..] {
            "newcommand" | "renewcommand" | "providecommand" => Input::command,
            "DeclareMathOperator" => Input::operator,
            "DeclarePairedDelimiter" => Input::delimiters,
            "def" | "gdef" => Input::def,
            "let" => Input::alias,
            "global" => {
                scopes.is_global = true;
                return Ok(true);
            }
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
        let is_global = std::mem::take(&mut scopes.is_global) || command.is("\\gdef");
        if command.is("\\providecommand") && (self.0.contains_key(&name) || is_built_in(&name)) {
            return Ok(true);
        }
        let earlier = self.0.insert(name.clone(), made);
        if is_global {
            scopes.shadowed.retain(|(_, local, _)| *local != name);
        } else if scopes.depth > 0 {
            scopes.shadowed.push((scopes.depth, name, earlier));
        }
        Ok(true)
    }
}

/// The groups that are open in one formula. A definition ends with its group.
#[derive(Default)]
struct Scopes<'a> {
    depth: usize,
    /// The depth and name of each local definition, and what the name meant before.
    shadowed: Vec<(usize, String, Option<Rc<Macro<'a>>>)>,
    /// Whether `\global` came last.
    is_global: bool,
}

impl<'a> Scopes<'a> {
    fn follow(&mut self, token: &Token, macros: &mut Macros<'a>) {
        match &*token.text {
            "{" | "\\begingroup" | "\\bgroup" => self.depth += 1,
            "}" | "\\endgroup" | "\\egroup" => {
                self.depth = self.depth.saturating_sub(1);
                while let Some((_, name, earlier)) =
                    self.shadowed.pop_if(|each| each.0 > self.depth)
                {
                    match earlier {
                        Some(earlier) => macros.0.insert(name, earlier),
                        None => macros.0.remove(&name),
                    };
                }
            }
            _ => {}
        }
    }
}

fn is_built_in(name: &str) -> bool {
    let command = format!("\\{name}");
    let katex = super::katex();
    katex.functions.contains_key(&command)
        || katex.symbols.get_math(&command).or(katex.symbols.get_text(&command)).is_some()
        || katex::macros::builtins::BUILTIN_MACROS.contains_key(&command)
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
