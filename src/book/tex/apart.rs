//! TeX that stands in no page, such as a bibliography's.

use super::{Fallible, Macros, token};
use crate::base::limits::Limits;
use crate::base::source::Excerpt;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Text,
    Math,
}

/// Expands the macros that `definitions` hold. Whatever else they hold is passed over.
pub fn with_macros(
    tex: &Excerpt,
    mode: Mode,
    definitions: &[Excerpt],
    limits: &Limits,
) -> Fallible<String> {
    let mut macros = Macros::default();
    for source in definitions.iter().filter(|_| tex.text.contains('\\')) {
        macros.load(source, limits);
    }
    let tokens = macros.expand(token::lex(tex), limits)?;
    if mode == Mode::Math {
        token::vet(&tokens, limits)?;
    }
    let mut text = String::new();
    let mut after_word = false;
    for token in &tokens {
        if after_word && token.text.starts_with(char::is_alphabetic) {
            text.push(' ');
        }
        text += &token.text;
        after_word = token.is_word();
    }
    Ok(text)
}
