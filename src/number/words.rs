//! Numbers in English words.

pub const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
pub const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
/// Each with its power of ten, largest first.
pub const SCALES: [(&str, u32); 6] = [
    ("quadrillion", 15),
    ("trillion", 12),
    ("billion", 9),
    ("million", 6),
    ("thousand", 3),
    ("hundred", 2),
];
const PARTS: [(&str, u128); 15] = [
    ("half", 2),
    ("halve", 2),
    ("third", 3),
    ("quarter", 4),
    ("fourth", 4),
    ("fifth", 5),
    ("sixth", 6),
    ("seventh", 7),
    ("eighth", 8),
    ("ninth", 9),
    ("tenth", 10),
    ("twelfth", 12),
    ("twentieth", 20),
    ("hundredth", 100),
    ("thousandth", 1000),
];

fn split(text: &str) -> Vec<&str> {
    text.split([' ', '-']).filter(|word| !word.is_empty()).collect()
}

/// Reads a whole number from lower-case words.
pub fn read_whole(text: &str) -> Option<u128> {
    match split(&text.replace(", ", " "))[..] {
        ["zero" | "nought"] => Some(0),
        ref words => positive(words),
    }
}

/// Reads `half`, `a third` or `three quarters`, as its numerator and denominator.
pub fn read_fraction(text: &str) -> Option<(u128, u128)> {
    let words = split(text);
    let (last, count) = words.split_last()?;
    let (_, parts) =
        PARTS.iter().find(|(part, _)| *part == last.strip_suffix('s').unwrap_or(last))?;
    let count = match count {
        [] if *last == "half" => 1,
        ["a" | "an"] => 1,
        // "Twenty-third" is a place in a row, and no fraction.
        _ => positive(count).filter(|count| (*count == 1) != last.ends_with('s'))?,
    };
    Some((count, *parts))
}

fn positive(words: &[&str]) -> Option<u128> {
    if words.len() > 50 {
        return None;
    }
    for (name, power) in SCALES {
        let Some(at) = words.iter().position(|word| *word == name) else { continue };
        let unit = 10u128.pow(power);
        let count = match words[..at] {
            [] | ["a"] => 1,
            ref count => positive(count).filter(|count| *count < unit.min(1000))?,
        };
        let rest = match words[at + 1..] {
            [] => 0,
            ["and", ref rest @ ..] | ref rest => positive(rest).filter(|rest| *rest < unit)?,
        };
        return Some(count * unit + rest);
    }
    let small = |word: &str| SMALL.iter().position(|small| *small == word).filter(|n| *n > 0);
    let tens = |word: &str| Some(TENS.iter().position(|tens| *tens == word)? * 10 + 20);
    let value = match *words {
        ["dozen"] | ["a", "dozen"] => 12,
        [count, "dozen"] => 12 * small(count)?,
        [word] => small(word).or_else(|| tens(word))?,
        [first, second] => tens(first)? + small(second).filter(|unit| *unit < 10)?,
        _ => return None,
    };
    Some(value as u128)
}

/// With `in_hundreds`, 1,200 is "twelve hundred".
pub fn write_whole(number: u64, in_hundreds: bool) -> String {
    let as_hundreds = in_hundreds && number < 10_000 && !(number / 100).is_multiple_of(10);
    for (name, power) in SCALES.into_iter().filter(|(_, power)| *power == 2 || !as_hundreds) {
        let (count, rest) = (number / 10u64.pow(power), number % 10u64.pow(power));
        if count > 0 {
            let head = format!("{} {name}", write_whole(count, false));
            return match rest {
                0 => head,
                1..100 => format!("{head} and {}", write_whole(rest, false)),
                _ => format!("{head} {}", write_whole(rest, false)),
            };
        }
    }
    match number as usize {
        small @ 0..20 => SMALL[small].to_string(),
        round if round % 10 == 0 => TENS[round / 10 - 2].to_string(),
        other => format!("{}-{}", TENS[other / 10 - 2], SMALL[other % 10]),
    }
}
