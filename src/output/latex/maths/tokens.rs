//! A reader of TeX that has already been checked.

use crate::book::tex;
use crate::output::export::commands::append;

pub struct Tokens<'a> {
    all: Vec<&'a str>,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.all.get(self.at).copied().inspect(|_| self.at += 1)
    }
}

impl<'a> Tokens<'a> {
    pub fn of(tex: &'a str) -> Self {
        Self { all: tex::split(tex).map(|(_, token)| token).collect(), at: 0 }
    }

    pub fn place(&self) -> usize {
        self.at
    }

    /// What has been read from `start` on.
    pub fn since(&self, start: usize) -> &[&'a str] {
        &self.all[start..self.at]
    }

    /// Whether the last token read comes right after a command.
    pub fn follows_command(&self) -> bool {
        let mut before = self.all[..self.at.saturating_sub(1)].iter().rev();
        before.find(|token| !is_space(token)).is_some_and(|token| token.starts_with('\\'))
    }

    /// Reads `wanted` if it comes next, spaces aside.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let spaces = self.all[self.at..].iter().take_while(|token| is_space(token)).count();
        let is_next = self.all.get(self.at + spaces) == Some(&wanted);
        self.at += if is_next { spaces + 1 } else { 0 };
        is_next
    }

    /// One token, or a group without its braces.
    pub fn argument(&mut self) -> Vec<&'a str> {
        match self.eat("{") {
            true => self.until("}"),
            false => Vec::from_iter(self.find(|token| !is_space(token))),
        }
    }

    pub fn peek_argument(&mut self) -> String {
        let start = self.at;
        let argument = join(&self.argument());
        self.at = start;
        argument
    }

    /// Reads up to a `closer` that is in no group, and past it.
    pub fn until(&mut self, closer: &str) -> Vec<&'a str> {
        let mut depth = 0;
        let is_inside = |token: &&str| {
            let is_end = depth == 0 && *token == closer;
            depth += i32::from(*token == "{") - i32::from(*token == "}");
            !is_end
        };
        self.take_while(is_inside).collect()
    }
}

pub fn is_space(token: &str) -> bool {
    token.trim_ascii().is_empty()
}

pub fn join(tokens: &[&str]) -> String {
    let mut tex = String::new();
    tokens.iter().for_each(|token| append(&mut tex, token));
    tex
}
