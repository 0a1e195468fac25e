//! What KaTeX takes and LaTeX does not.

use unicode_normalization::UnicodeNormalization;

use super::tokens::{Tokens, join};
use crate::base::source::Span;
use crate::output::export::commands::{append, stand_in};
use crate::output::latex::Writer;
use crate::output::latex::characters::{self, Setting};

/// They mean something else to LaTeX, so they cannot be given KaTeX's meaning there.
const TAKEN: [&str; 3] = ["\\empty", "\\real", "\\th"];
#[rustfmt::skip]
const COLOURS: [&str; 19] = [
    "red", "green", "blue", "cyan", "magenta", "yellow", "black", "gray", "white", "darkgray",
    "lightgray", "brown", "lime", "olive", "orange", "pink", "purple", "teal", "violet",
];

impl Writer<'_, '_> {
    pub fn fit_for_latex(&mut self, tex: &str, span: Span) -> String {
        let tex: String = tex.nfc().collect();
        let mut tokens = Tokens::of(&tex);
        let mut out = String::new();
        while let Some(token) = tokens.next() {
            let first = token.chars().next().unwrap_or_default();
            match token {
                _ if first.is_ascii_whitespace() => {
                    out += if token.contains('\n') { "\n" } else { " " }
                }
                "\\+" | "\\-" | "\\*" | "\\<" => out += &token[1..],
                "\\color" | "\\textcolor" | "\\colorbox" | "\\fcolorbox" => {
                    out += token;
                    for _ in 0..1 + usize::from(token == "\\fcolorbox") {
                        out += &self.colour(&join(&tokens.argument()), span);
                    }
                }
                _ if self.macros.defines(token) => append(&mut out, token),
                "\\LaTeX" | "\\TeX" | "\\copyright" | "\\textregistered" => {
                    out += &format!("{{\\text{{{token}}}}}")
                }
                "\\H" | "\\c" | "\\r" | "\\u" | "\\v" | "\\textcircled" => {
                    let letter = self.fit_for_latex(&join(&tokens.argument()), span);
                    out += &format!("{{\\text{{{token}{{{letter}}}}}}}");
                }
                "\\kern" | "\\mkern" | "\\hskip" | "\\mskip" if tokens.eat("{") => {
                    out += &format!("{token} {}\\relax", join(&tokens.until("}")));
                }
                // The font has capitals alone, and other signs in the places of the rest.
                "\\mathbb" | "\\mathbbm" | "\\mathds" | "\\Bbb" if has_no_capital(&mut tokens) => {
                    out += "\\mathbf"
                }
                "{" if out.ends_with("\\begin{array}") => {
                    out += &format!("{{{}}}", join(&tokens.until("}")).replace(':', "|"));
                }
                _ if TAKEN.contains(&token) => out.extend(stand_in(token).map(|own| own.body)),
                _ if first.is_ascii() => {
                    token.chars().for_each(|c| self.admit(c, span));
                    append(&mut out, token);
                }
                _ => {
                    self.admit(first, span);
                    // To pdflatex it is several tokens, so as an argument it needs braces.
                    let is_argument =
                        out.trim_end().ends_with(['^', '_']) || tokens.follows_command();
                    out += &match characters::setting(first) {
                        Some(Setting::Known) => format!("{{\\text{{{token}}}}}"),
                        _ if is_argument && first.is_alphanumeric()
                            || out.ends_with(['^', '_']) =>
                        {
                            format!("{{{token}}}")
                        }
                        _ => token.into(),
                    };
                }
            }
        }
        out
    }

    fn colour(&mut self, name: &str, span: Span) -> String {
        let name = name.trim();
        let digits = name.trim_start_matches('#').to_uppercase();
        let is_hex = digits.chars().all(|c| c.is_ascii_hexdigit());
        let known = name.to_lowercase().replace("grey", "gray");
        match digits.len() {
            6 if is_hex => format!("[HTML]{{{digits}}}"),
            3 if is_hex => {
                format!("[HTML]{{{}}}", String::from_iter(digits.chars().flat_map(|c| [c, c])))
            }
            // This is a macro's parameter.
            1 if name.starts_with('#') => format!("{{{name}}}"),
            _ if COLOURS.contains(&&*known) => format!("{{{known}}}"),
            _ => {
                let message = format!("LaTeX has no colour `{name}`, and will use grey");
                self.warn(span, message, "give it in hexadecimal, as `#1c6db0`");
                "{gray}".into()
            }
        }
    }
}

/// Whether the next argument is only digits and small letters.
fn has_no_capital(tokens: &mut Tokens) -> bool {
    tokens.peek_argument().chars().all(|c| c.is_ascii_digit() || c.is_ascii_lowercase())
}
