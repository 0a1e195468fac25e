//! Lists of people, in BibTeX's three orders and biblatex's `family=…, given=…`.

use super::bibtex::closer;
use super::latex::{Typist, control};
use super::symbols::{self, Command};
use crate::base::diagnostic::Diagnostic;
use crate::book::text::squeeze;

const SUFFIXES: [&str; 7] = ["Jr", "Jr.", "Sr", "Sr.", "II", "III", "IV"];

#[derive(Default)]
pub struct People {
    pub named: Vec<Person>,
    /// Whether the list ends in `and others`.
    pub has_others: bool,
}

#[derive(Default)]
pub struct Person {
    pub given: String,
    /// With any "van" or "de".
    pub family: String,
    suffix: String,
}

impl People {
    pub fn read(text: &str, typist: &mut Typist) -> Self {
        let mut people = Self::default();
        for name in words(text).split(|word| word.eq_ignore_ascii_case("and")) {
            if let ["others"] | ["et", "al."] = name {
                people.has_others = true;
                continue;
            }
            let parts = name.split(|word| *word == ",").filter(|part| !part.is_empty());
            let printed = |part: &[&str]| part.iter().map(|w| typist.phrase(w).plain()).collect();
            let parts: Vec<Vec<String>> = parts.map(printed).collect();
            let person = Person::of(&parts).unwrap_or_else(|| {
                let warning = Diagnostic::warning(typist.span, "a name here has too many commas");
                typist.faults.push(warning.help("put `and` between names"));
                let parts: Vec<_> = parts.iter().map(|part| part.join(" ")).collect();
                Person { family: parts.join(", "), ..Person::default() }
            });
            people.named.extend((!person.family.is_empty()).then_some(person));
        }
        people
    }
}

impl Person {
    /// From the words between its commas.
    fn of(parts: &[Vec<String>]) -> Option<Self> {
        let texts: Vec<_> = parts.iter().map(|part| squeeze(&part.join(" "))).collect();
        let keyed = |key: &str| {
            let pairs = texts.iter().filter_map(|text| text.split_once('='));
            pairs.filter(|(own, _)| own.trim() == key).map(|(_, value)| value.trim()).next()
        };
        let person = |given: &str, family: &str, suffix: &str| Self {
            given: squeeze(given),
            family: squeeze(family),
            suffix: suffix.into(),
        };
        if let Some(family) = keyed("family") {
            let [given, prefix, suffix] =
                ["given", "prefix", "suffix"].map(|k| keyed(k).unwrap_or(""));
            return Some(person(given, &format!("{prefix} {family}"), suffix));
        }
        let is_suffix = |text: &String| SUFFIXES.contains(&text.as_str());
        let in_order = |words: &[String], suffix: &str| {
            let is_particle = |word: &String| word.starts_with(char::is_lowercase);
            let family = words.iter().position(is_particle).unwrap_or(words.len() - 1);
            person(&words[..family].join(" "), &words[family..].join(" "), suffix)
        };
        Some(match &texts[..] {
            [] => Self::default(),
            [_] => match &parts[0][..] {
                [name @ .., last] if name.len() > 1 && is_suffix(last) => in_order(name, last),
                name => in_order(name, ""),
            },
            [_, suffix] if is_suffix(suffix) => in_order(&parts[0], suffix),
            [family, given] => person(given, family, ""),
            [family, given, suffix] if is_suffix(suffix) => person(given, family, suffix),
            [family, suffix, given] if !suffix.contains(' ') => person(given, family, suffix),
            _ => return None,
        })
    }

    pub fn full(&self) -> String {
        squeeze(&format!("{} {} {}", self.given, self.family, self.suffix))
    }

    pub fn with_initials(&self) -> String {
        let initials = self.given_names().filter_map(|name| name.chars().next());
        initials.map(|initial| format!("{initial}. ")).collect::<String>() + &self.family
    }

    /// "J. H. Conway" may be "John Conway", but not "Jane Conway" as well as "John Conway".
    pub fn may_be(&self, other: &Self) -> bool {
        let agree = |(a, b): (&str, &str)| a.starts_with(b) || b.starts_with(a);
        self.family == other.family && self.given_names().zip(other.given_names()).all(agree)
    }

    fn given_names(&self) -> impl Iterator<Item = &str> {
        self.given.split([' ', '.', '-']).filter(|name| !name.is_empty())
    }
}

/// Cuts at the spaces, ties and commas outside braces. Each comma is a word.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = text;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let here = rest;
        rest = &here[first.len_utf8()..];
        if first == '{' {
            rest = closer(rest, b'}', true).map_or("", |length| &rest[length + 1..]);
        } else if first == '\\' && !rest.starts_with(' ') {
            rest = after_command(here);
        } else if first.is_whitespace() || "~,\\".contains(first) {
            words.push(&start[..start.len() - here.len()]);
            words.extend((first == ',').then_some(","));
            start = rest;
        }
    }
    words.push(start);
    words.retain(|word| !word.is_empty());
    words
}

/// The space in `Wac\l aw` or `\v Simon` ends only a command, but that in `Gau\ss and` ends a word.
fn after_command(text: &str) -> &str {
    let mut after = text;
    let name = control(&mut after);
    let is_accent = matches!(symbols::command(name), Some(Command::Accent(_)));
    let is_and =
        after.strip_prefix("and").is_some_and(|rest| rest.starts_with(char::is_whitespace));
    let goes_on = is_accent || (!after.starts_with(char::is_uppercase) && !is_and);
    if goes_on { after } else { &text[1 + name.len()..] }
}
