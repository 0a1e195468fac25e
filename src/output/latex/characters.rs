//! How pdflatex sets what is not ASCII.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::book::tex::katex;

pub enum Setting {
    /// LaTeX's own tables have it, for text.
    Known,
    /// TeX that serves in text and in maths.
    Declared(String),
}

/// A line is a character and its TeX, or else commands whose characters KaTeX knows.
const SYMBOLS: &str = include_str!("symbols.txt");

pub fn setting(c: char) -> Option<Setting> {
    if let Some(maths) = symbol(c).map(String::from).or_else(|| styled(c)) {
        return Some(Setting::Declared(format!("\\ensuremath{{{maths}}}")));
    }
    if is_known(c) {
        return Some(Setting::Known);
    }
    let declared = match c {
        '\u{2009}' | '\u{200a}' | '\u{202f}' | '\u{2006}' => "\\,".into(),
        '\u{2003}' => "\\quad".into(),
        '\u{200b}' => "\\hspace{0pt}".into(),
        '\u{200c}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' => "".into(),
        '\u{feff}' => "".into(),
        'ʻ' | 'ʿ' => "\\text{`}".into(),
        'ʼ' | 'ʾ' => "\\text{'}".into(),
        _ if c.is_whitespace() => "\\ ".into(),
        _ => format!("\\text{{{}}}", composed(c)?),
    };
    Some(Setting::Declared(declared))
}

fn is_known(c: char) -> bool {
    matches!(c, '\u{a0}'..='\u{17e}' | 'Ș'..='ț' | '\u{2010}'..='\u{2015}' | 'ﬀ'..='ﬆ')
        && !"ĦħĸĿŀŉŦŧ".contains(c)
        || "‘’‚“”„†‡•…‰‹›‽⁄€№™℃♪␣".contains(c)
}

fn symbol(c: char) -> Option<&'static str> {
    static TABLE: LazyLock<FxHashMap<char, &str>> = LazyLock::new(|| {
        let mut table = FxHashMap::default();
        for line in SYMBOLS.lines() {
            match line.split_once(" = ") {
                Some((own, tex)) => table.extend(own.chars().map(|own| (own, tex))),
                None => table.extend(line.split(' ').filter_map(|command| {
                    Some((katex().symbols.get_math(command)?.replace?, command))
                })),
            }
        }
        table
    });
    TABLE.get(&c).copied()
}

/// Raised, lowered and mathematical forms of plain letters and signs.
fn styled(c: char) -> Option<String> {
    let plain = c.nfkd().next().filter(|plain| *plain != c)?;
    let tex = if plain.is_ascii() { plain.into() } else { symbol(plain)?.to_owned() };
    let font = match c {
        '²' | '³' | '¹' | '⁰'..='ⁿ' | 'ʰ'..='ʸ' | 'ˡ'..='ˣ' | 'ᴬ'..='ᵡ' | 'ᶜ' | 'ᶠ' | 'ᶻ' => {
            "{}^"
        }
        '₀'..='ₜ' | 'ᵢ'..='ᵪ' | 'ⱼ' => "{}_",
        'ℂ' | 'ℍ' | 'ℕ' | 'ℙ' | 'ℚ' | 'ℝ' | 'ℤ' | '𝔸'..='𝕐' => "\\mathbb",
        'ℬ' | 'ℰ' | 'ℱ' | 'ℋ' | 'ℐ' | 'ℒ' | 'ℳ' | 'ℛ' | '𝒜'..='𝒵' | '𝓐'..='𝓩' => {
            "\\mathcal"
        }
        'ℭ' | 'ℌ' | 'ℨ' | '𝔄'..='𝔷' | '𝕬'..='𝖟' => "\\mathfrak",
        '𝐀'..='𝐳' | '𝟎'..='𝟗' | '𝟘'..='𝟡' | '𝕒'..='𝕫' => "\\mathbf",
        '𝑨'..='𝒛' | '𝚨'..='𝛡' | '𝜜'..='𝝕' => "\\boldsymbol",
        'ℎ' | '𝐴'..='𝑧' | '𝛢'..='𝜛' => "",
        '𝖠'..='𝗓' => "\\mathsf",
        '𝙰'..='𝚣' => "\\mathtt",
        _ => return None,
    };
    Some(format!("{font}{{{tex}}}"))
}

/// A Latin letter with accents, a fraction such as ⅓, or a Roman numeral.
fn composed(c: char) -> Option<String> {
    if matches!(c, '⅐'..='ⅿ') {
        return Some(c.nfkd().collect());
    }
    let mut parts = c.nfd();
    let letter = parts.next().filter(char::is_ascii_alphabetic)?;
    parts.try_fold(letter.to_string(), |tex, mark| Some(format!("{}{{{tex}}}", accent(mark)?)))
}

/// The command for a combining mark.
pub fn accent(mark: char) -> Option<&'static str> {
    Some(match mark {
        '\u{300}' => "\\`",
        '\u{301}' => "\\'",
        '\u{302}' => "\\^",
        '\u{303}' => "\\~",
        '\u{304}' | '\u{305}' => "\\=",
        '\u{306}' => "\\u",
        '\u{307}' => "\\.",
        '\u{308}' => "\\\"",
        '\u{30a}' => "\\r",
        '\u{30b}' => "\\H",
        '\u{30c}' => "\\v",
        '\u{323}' => "\\d",
        '\u{327}' => "\\c",
        '\u{328}' => "\\k",
        '\u{331}' => "\\b",
        _ => return None,
    })
}
