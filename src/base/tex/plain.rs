//! A formula as readable text, for titles, feeds and search.

use super::{katex, split};

/// Deeper groups are read as flat text.
const DEEPEST: usize = 32;

pub fn plain(tex: &str) -> String {
    let mut reader = Reader { tokens: split(tex).map(|(_, text)| text).collect(), depth: 0 };
    reader.tokens.reverse();
    let mut text = String::new();
    while !reader.tokens.is_empty() {
        text += &reader.item();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Reader<'a> {
    /// Last first.
    tokens: Vec<&'a str>,
    depth: usize,
}

impl Reader<'_> {
    fn item(&mut self) -> String {
        let Some(token) = self.tokens.pop() else { return String::new() };
        if self.depth > DEEPEST {
            return token.to_owned();
        }
        self.depth += 1;
        let text = match token {
            "{" => self.until("}"),
            "^" => script(&self.argument(), '^', "0123456789+-n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"),
            "_" => script(&self.argument(), '_', "0123456789+-n", "₀₁₂₃₄₅₆₇₈₉₊₋ₙ"),
            "}" | "$" => String::new(),
            "&" | "~" => " ".into(),
            _ if token.starts_with('\\') => self.command(token),
            _ => token.to_owned(),
        };
        self.depth -= 1;
        text
    }

    fn until(&mut self, closer: &str) -> String {
        let mut text = String::new();
        while !self.tokens.is_empty() && self.tokens.pop_if(|next| *next == closer).is_none() {
            text += &self.item();
        }
        text
    }

    fn argument(&mut self) -> String {
        self.tokens.pop_if(|next| next.trim().is_empty());
        self.item()
    }

    fn command(&mut self, command: &str) -> String {
        let name = &command[1..];
        match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" => {
                let text = format!("{}/{}", grouped(&self.argument()), grouped(&self.argument()));
                let next = self.tokens.iter().rev().find(|next| !next.trim().is_empty());
                if next.is_some_and(|next| binds_tightly(next)) {
                    format!("({text})")
                } else {
                    text
                }
            }
            "binom" | "dbinom" | "tbinom" => format!("C({}, {})", self.argument(), self.argument()),
            "sqrt" => {
                let index = self.tokens.pop_if(|next| *next == "[").map(|_| self.until("]"));
                let index = index.map(|index| script(&index, '^', "23456789n", "²³⁴⁵⁶⁷⁸⁹ⁿ"));
                format!("{}√{}", index.unwrap_or_default(), grouped(&self.argument()))
            }
            "mathbb" => swap(&self.argument(), "CNPQRZ", "ℂℕℙℚℝℤ").unwrap_or_else(str::to_owned),
            "bar" | "overline" => accented(&self.argument(), name, '\u{305}'),
            "hat" | "widehat" => accented(&self.argument(), name, '\u{302}'),
            "tilde" | "widetilde" => accented(&self.argument(), name, '\u{303}'),
            "dot" => accented(&self.argument(), name, '\u{307}'),
            "vec" => accented(&self.argument(), name, '\u{20d7}'),
            "lfloor" | "lceil" | "langle" | "lvert" => {
                self.tokens.pop_if(|next| next.trim().is_empty());
                word(command, name)
            }
            "pmod" => format!("(mod {})", self.argument()),
            "def" => {
                self.tokens.pop();
                self.argument();
                String::new()
            }
            "begin" | "end" | "htmlClass" | "color" | "textcolor" | "hspace" | "phantom" => {
                self.argument();
                String::new()
            }
            "tag" | "operatorname" | "left" | "right" => {
                self.tokens.pop_if(|next| matches!(*next, "*" | "."));
                if command == "\\tag" { " " } else { "" }.into()
            }
            _ => word(command, name),
        }
    }
}

fn word(command: &str, name: &str) -> String {
    let text = match name {
        "\\" | "," | ";" | ":" | " " | "quad" | "qquad" => " ",
        "!" | "boxed" | "limits" => "",
        "ne" | "neq" => "≠",
        "not" => "not ",
        "notin" => "∉",
        "dots" | "dotsc" | "dotsb" | "cdots" => "…",
        "colon" => ":",
        "iff" => "⟺",
        "implies" => "⟹",
        "bmod" => "mod",
        "N" => "ℕ",
        "Z" => "ℤ",
        "R" => "ℝ",
        _ => match (katex().functions.get(command), katex().symbols.get_math(command)) {
            (Some(function), _) if function.num_args > 0 || name.ends_with("style") => "",
            (_, Some(symbol)) => return symbol.replace.map_or(name.into(), String::from),
            _ => name,
        },
    };
    text.to_owned()
}

/// Whether a token would seem to belong to the denominator of a fraction before it.
fn binds_tightly(token: &str) -> bool {
    let symbol = katex().symbols.get_math(token).and_then(|symbol| symbol.replace);
    symbol.is_some_and(char::is_alphabetic)
        || token.starts_with(|c: char| c.is_alphanumeric() || "^({!".contains(c))
        || ["\\left", "\\sqrt", "\\frac", "\\tfrac", "\\dfrac"].contains(&token)
}

fn accented(text: &str, name: &str, accent: char) -> String {
    if text.chars().count() == 1 { format!("{text}{accent}") } else { format!("{name}({text})") }
}

/// In brackets, unless it is one number or one letter, perhaps under a root.
fn grouped(text: &str) -> String {
    let bare = text.trim().trim_start_matches('√');
    let simple = bare.chars().count() == 1 || bare.chars().all(|c| c.is_ascii_digit());
    if simple { text.to_owned() } else { format!("({text})") }
}

fn swap<'a>(text: &'a str, from: &str, to: &str) -> Result<String, &'a str> {
    text.chars().map(|c| to.chars().nth(from.find(c)?)).collect::<Option<_>>().ok_or(text)
}

fn script(text: &str, sign: char, from: &str, to: &str) -> String {
    swap(text, from, to).unwrap_or_else(|text| format!("{sign}{}", grouped(text)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn plain_text_keeps_the_meaning() {
        for (tex, text) in [
            (r"\frac{a}{2b}", "a/(2b)"),
            (r"\frac12 x + \frac{1}{2}\pi", "(1/2) x + (1/2)π"),
            (r"\sqrt{2n} \ne \sqrt2", "√(2n) ≠ √2"),
            (r"x^{ab} + 2^{n+1}", "x^(ab) + 2ⁿ⁺¹"),
            (r"\bar x \le \overline{AB}", "x\u{305} ≤ overline(AB)"),
            (r"\lfloor n\varphi\rfloor \in \mathbb{N}", "⌊nφ⌋ ∈ ℕ"),
        ] {
            assert_eq!(super::plain(tex), text);
        }
    }
}
