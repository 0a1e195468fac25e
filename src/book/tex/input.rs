//! Reads the arguments of macros, and of the commands that define them.

use super::macros::Macro;
use super::token::{self, Kind, Token};
use super::{Fallible, fault};
use crate::base::source::Span;

/// The tokens still to be read, last first.
pub struct Input<'a>(pub Vec<Token<'a>>);

impl<'a> Input<'a> {
    pub fn skip_spaces(&mut self) {
        while self.0.pop_if(|token| token.is_space()).is_some() {}
    }

    /// The short name that comes next, with its braces.
    pub fn peek_group(&self) -> String {
        let inside = self.0.iter().rev().take(40).take_while(|token| !token.is("}"));
        inside.map(|token| &*token.text).chain(["}"]).collect()
    }

    /// The arguments of `\definecolor`: the name, and the colour as KaTeX takes it.
    pub fn colour(&mut self, command: &Token) -> Fallible<(String, Macro<'a>)> {
        let name = token::join(&self.argument(command)?);
        let model = token::join(&self.argument(command)?);
        let written = token::join(&self.argument(command)?);
        let hex = |scale: f64| {
            let byte = |part: &str| {
                Some(format!("{:02x}", (part.trim().parse::<f64>().ok()? * scale).round() as u8))
            };
            written.split(',').map(byte).collect::<Option<String>>().unwrap_or_default()
        };
        let digits = match model.trim() {
            "RGB" => hex(1.0),
            "rgb" => hex(255.0),
            "gray" => hex(255.0).repeat(3),
            "HTML" => written.clone(),
            _ => String::new(),
        };
        if digits.len() != 6 || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return fault(
                command.span,
                "`\\definecolor` takes a colour in `RGB`, `rgb`, `gray` or `HTML`",
            );
        }
        let body = vec![Token::made(format!("{{#{digits}}}"), command.span)];
        Ok((name, Macro { body, ..Macro::default() }))
    }

    pub fn eat(&mut self, text: &str) -> bool {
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

    pub fn argument(&mut self, command: &Token) -> Fallible<Vec<Token<'a>>> {
        self.skip_spaces();
        match self.0.pop() {
            Some(token) if token.is("{") => self.until("}", token.span),
            Some(token) if !token.is("}") => Ok(vec![token]),
            _ => fault(command.span, format!("`{}` is missing an argument", command.text)),
        }
    }

    pub fn optional(&mut self) -> Fallible<Option<Vec<Token<'a>>>> {
        self.skip_spaces();
        let opener = self.0.pop_if(|token| token.is("["));
        opener.map(|opener| self.until("]", opener.span)).transpose()
    }

    pub fn name(&mut self, command: &Token) -> Fallible<String> {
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

    pub fn command(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        let count = self.optional()?.map(|count| token::join(&count).trim().parse());
        let Ok(parameters @ 0..=9) = count.unwrap_or(Ok(0)) else {
            return fault(command.span, "a macro takes from 0 to 9 parameters");
        };
        Ok(Macro { parameters, default: self.optional()?, body: self.argument(command)? })
    }

    pub fn operator(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        let made = |text| Token::made(text, command.span);
        let mut body = vec![made("\\operatorname"), made("{")];
        body.extend(self.argument(command)?);
        body.push(made("}"));
        Ok(Macro { body, ..Macro::default() })
    }

    pub fn delimiters(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        let made = |text| Token::made(text, command.span);
        let mut body = vec![made("\\left")];
        body.extend(self.argument(command)?);
        body.extend(["#", "1", "\\right"].map(made));
        body.extend(self.argument(command)?);
        Ok(Macro { parameters: 1, default: None, body })
    }

    pub fn def(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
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

    pub fn alias(&mut self, command: &Token<'a>) -> Fallible<Macro<'a>> {
        self.eat("=");
        let mut body = self.argument(command)?;
        for token in body.iter_mut().filter(|token| token.kind == Kind::Typed && token.is_word()) {
            token.kind = Kind::Pinned;
        }
        Ok(Macro { body, ..Macro::default() })
    }
}
