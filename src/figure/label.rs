//! The words in a figure, which may hold maths between dollar signs.

use std::ops::Range;

use crate::base::tex;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// With each `\$` made a dollar sign.
    Text(String),
    /// Without its delimiters, and with the author's macros still in it.
    Tex(&'a str),
}

/// A heading, a caption or the source of a picture's text, as words and formulas.
///
/// `"$x^2$ for $5"` is the formula `x^2` and then the text ` for $5`.
pub fn split(label: &str) -> Vec<Part<'_>> {
    let text = |text: &str| (!text.is_empty()).then(|| Part::Text(text.replace("\\$", "$")));
    let mut parts = Vec::new();
    let mut done = 0;
    for (whole, tex) in formulas(label) {
        parts.extend(text(&label[done..whole.start]));
        parts.push(Part::Tex(tex));
        done = whole.end;
    }
    parts.extend(text(&label[done..]));
    parts
}

/// How a label reads where nothing can be typeset.
pub fn plain(label: &str) -> String {
    let read = |part| match part {
        Part::Text(text) => text,
        Part::Tex(formula) => tex::plain(formula),
    };
    split(label).into_iter().map(read).collect()
}

/// Each formula's place with its delimiters, and its TeX.
pub fn formulas(label: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + label[at..].find(['$', '\\'])?;
            if let Some((end, tex)) = formula_at(label, start) {
                at = end;
                return Some((start..end, tex));
            }
            let is_pair = ["\\$", "$$"].iter().any(|pair| label[start..].starts_with(pair));
            at = start + 1 + usize::from(is_pair);
        }
    })
}

/// Pandoc's rule, which spares prices: no space just inside either sign, and no digit just after
/// the second. A label often names a currency too, as in `Cost ($)` or `5$/kg`.
fn formula_at(label: &str, start: usize) -> Option<(usize, &str)> {
    let (before, rest) = label.split_at(start);
    let sign = ["$$", "$"].into_iter().find(|sign| rest.starts_with(sign))?;
    let inside = &rest[sign.len()..];
    let mut is_escaped = false;
    let length = inside.find(|c| {
        let closes = c == '$' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    })?;
    let (tex, after) = (&inside[..length], inside[length..].strip_prefix(sign)?);
    let is_digit = |c: char| c.is_ascii_digit();
    let is_money = tex.is_empty()
        || tex.starts_with(|c: char| c.is_whitespace() || ")/,;".contains(c))
        || tex.ends_with(|c: char| c.is_whitespace() || c == '(')
        || after.starts_with(is_digit)
        || (before.ends_with(is_digit)
            && tex.ends_with(is_digit)
            && !tex.starts_with(['^', '_', '\\']));
    (!is_money).then_some((label.len() - after.len(), tex))
}

/// Where a line may break: at spaces, but never inside a formula.
pub(super) fn words(label: &str) -> Vec<&str> {
    let formulas: Vec<_> = formulas(label).map(|(whole, _)| whole).collect();
    let gaps = label.match_indices(char::is_whitespace);
    let gaps = gaps.filter(|(at, _)| !formulas.iter().any(|formula| formula.contains(at)));
    let mut words = Vec::new();
    let mut done = 0;
    for (at, gap) in gaps.chain([(label.len(), "")]) {
        words.extend((done < at).then(|| &label[done..at]));
        done = at + gap.len();
    }
    words
}

/// The letter of an escape that has eaten the start of a TeX command, as in `"$\theta$"`.
pub(super) fn eaten_command(label: &str) -> Option<char> {
    const ESCAPES: [(char, char); 7] = [
        ('\x07', 'a'),
        ('\x08', 'b'),
        ('\x0c', 'f'),
        ('\n', 'n'),
        ('\r', 'r'),
        ('\t', 't'),
        ('\x0b', 'v'),
    ];
    let masked = label.replace(|c: char| c.is_ascii_control(), "?");
    formulas(&masked).find_map(|(whole, _)| {
        let tex = &label[whole];
        let starts_word = |(at, _): (usize, &str)| tex.as_bytes()[at + 1].is_ascii_lowercase();
        let escape =
            ESCAPES.iter().find(|(control, _)| tex.match_indices(*control).any(starts_word));
        escape.map(|(_, letter)| *letter)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(label: &str) -> String {
        let mark = |part| match part {
            Part::Text(text) => text,
            Part::Tex(tex) => format!("⟦{tex}⟧"),
        };
        split(label).into_iter().map(mark).collect()
    }

    #[test]
    fn maths_is_told_from_money() {
        for (label, parts) in [
            ("$n$", "⟦n⟧"),
            ("Sum of $a + b$, or $$c$$.", "Sum of ⟦a + b⟧, or ⟦c⟧."),
            ("$5 ($n$ times)", "$5 (⟦n⟧ times)"),
            (r"$\$x$ and \$y\$", r"⟦\$x⟧ and $y$"),
            ("10$^3$ and $2$", "10⟦^3⟧ and ⟦2⟧"),
        ] {
            assert_eq!(marked(label), parts);
        }
        for money in [
            "$5 or $10",
            "$5-$10",
            "5$ or 10$",
            "5$-10$",
            "Cost ($) and tax ($)",
            "US$/A$",
            "$",
            "$$$",
        ] {
            assert_eq!(split(money), [Part::Text(money.into())]);
        }
    }

    #[test]
    fn lines_break_only_between_formulas() {
        assert_eq!(
            words(" the  sum ($a + b$)\u{2003}is $5 "),
            ["the", "sum", "($a + b$)", "is", "$5"]
        );
    }

    #[test]
    fn an_escape_is_noticed_only_inside_a_formula() {
        assert_eq!(eaten_command("$\theta$"), Some('t'));
        assert_eq!(eaten_command("so $a \ne b$"), Some('n'));
        assert_eq!(eaten_command("$a$\nand\t$b$"), None);
    }

    #[test]
    fn any_text_splits_without_losing_a_letter() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let signs = ['$', '$', '\\', ' ', '1', 'é', '(', '\t', 'a'];
            let label: String = (0..10).map(|_| signs[random.usize(..signs.len())]).collect();
            let letters = |text: &str| text.replace(['$', '\\', '⟦', '⟧'], "");
            assert_eq!(letters(&marked(&label)), letters(&label));
            assert!(eaten_command(&label).is_none_or(|letter| letter == 't'));
        }
    }
}
