//! Turns the TeX of typed numbers into plain text. What it does not know stays, and so fails to read.

/// Stands for `{,}`, which belongs to a number and never parts the items of a list.
pub const TIGHT_COMMA: &str = "\u{201a}";

const SPELLINGS: &[(&str, &str)] = &[
    ("{,}", TIGHT_COMMA),
    ("{.}", "."),
    ("\\,", "\u{2009}"),
    ("\\;", " "),
    ("\\ ", " "),
    ("~", " "),
    ("\\!", ""),
    ("\\%", "%"),
    ("{\\ldots}", "…"),
    ("\\ldots", "…"),
    ("\\dotsc", "…"),
    ("\\dots", "…"),
    ("\\cdots", "…"),
    ("\\times", "×"),
    ("\\cdot", "·"),
    ("\\left", ""),
    ("\\right", ""),
    ("\\{", "{"),
    ("\\}", "}"),
    ("\\tfrac", "\\frac"),
    ("\\dfrac", "\\frac"),
];

pub fn to_plain(tex: &str) -> String {
    let spelt = SPELLINGS.iter().fold(close_up(tex), |text, (from, to)| text.replace(from, to));
    let (mut plain, mut rest) = (String::new(), spelt.as_str());
    while let Some(next) = rest.chars().next() {
        if let Some((text, after)) = command(rest, &plain) {
            plain += &text;
            rest = after;
        } else {
            // `10^12` is typeset as 10¹ and then 2, so its `^` must not be read as a power.
            plain.push_str(if next == '^' { "\\^" } else { &rest[..next.len_utf8()] });
            rest = &rest[next.len_utf8()..];
        }
    }
    plain.trim().to_string()
}

/// TeX draws no space between two digits, so `1 2` is twelve and no list.
fn close_up(tex: &str) -> String {
    let is_digit = |at: usize| tex.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_drawn =
        |&(at, c): &(usize, char)| !(c == ' ' && at > 0 && is_digit(at - 1) && is_digit(at + 1));
    tex.char_indices().filter(is_drawn).map(|(_, c)| c).collect()
}

/// Reads one command and its arguments. Digits on either side would merge with its own, and
/// `1\frac12` is not 11/2.
fn command<'a>(text: &'a str, before: &str) -> Option<(String, &'a str)> {
    let (plain, rest) = if let Some(rest) = text.strip_prefix("\\frac") {
        let (top, rest) = argument(rest)?;
        let (bottom, rest) = argument(rest)?;
        if before.trim_end().ends_with(|c: char| c.is_ascii_digit())
            || rest.trim_start().starts_with('^')
        {
            return None;
        }
        (format!("{top}/{bottom}"), rest)
    } else if let Some(rest) = text.strip_prefix('^') {
        let (power, rest) = argument(rest)?;
        (format!("^{power}"), rest)
    } else {
        let rest =
            ["\\text", "\\mathrm", "\\mathbf"].iter().find_map(|name| text.strip_prefix(name))?;
        let (inner, rest) = argument(rest).filter(|_| rest.starts_with('{'))?;
        (inner.to_string(), rest)
    };
    (!rest.trim_start().starts_with(|c: char| c.is_ascii_digit())).then_some((plain, rest))
}

fn argument(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    match text.strip_prefix('{') {
        Some(inner) => inner.split_once('}'),
        None => text.split_at_checked(1).filter(|(digit, _)| digit.parse::<u8>().is_ok()),
    }
}

pub fn from_plain(plain: &str) -> String {
    let spellings = [
        (",", "{,}"),
        ("\u{2009}", "\\,"),
        ("%", "\\%"),
        ("…", "\\ldots "),
        ("×", "\\times "),
        ("·", "\\cdot "),
    ];
    let tex = spellings.iter().fold(plain.to_string(), |text, (from, to)| text.replace(from, to));
    let tex = match (tex.split_once('^'), tex.split_once('/')) {
        (Some((base, power)), _) => format!("{base}^{{{power}}}"),
        (_, Some(_)) => crate::number::tex_of_numeral(plain),
        _ => match tex.split_once(' ').filter(|(_, word)| word.starts_with(char::is_alphabetic)) {
            Some((digits, word)) => format!("{digits}\\text{{ {word}}}"),
            None => tex,
        },
    };
    tex.replace("  ", " ").trim_end().to_string()
}
