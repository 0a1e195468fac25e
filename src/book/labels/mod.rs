//! The words that quod adds to a book, in the book's language. `table.toml` holds them all.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use toml::Spanned;

use super::Verdict;
use super::phrase::Phrase;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::SourceFile;

/// Languages and scripts, as they stand in a language tag.
const RIGHT_TO_LEFT: [&str; 12] =
    ["ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "syr", "ug", "ur", "yi"];
const RIGHT_TO_LEFT_SCRIPTS: [&str; 6] = ["adlm", "arab", "hebr", "nkoo", "syrc", "thaa"];

pub type Table = BTreeMap<Spanned<String>, Row>;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string, or a table from languages to strings")]
pub enum Row {
    Always(String),
    ByLanguage(BTreeMap<String, String>),
}

static BUILT_IN: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("table.toml")).expect("the tests read it"));

/// Plain text, by key: `labels["theorem"]`. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    /// In lower case.
    language: Arc<str>,
    words: Arc<BTreeMap<String, String>>,
}

impl Default for Labels {
    fn default() -> Self {
        static ENGLISH: LazyLock<Labels> = LazyLock::new(|| Labels::of("en"));
        ENGLISH.clone()
    }
}

impl Row {
    /// `fr-ca` takes what is given for `fr-CA`, or else for `fr`.
    fn get(&self, mut language: &str) -> Option<&String> {
        let by_language = match self {
            Self::Always(text) => return Some(text),
            Self::ByLanguage(by_language) => by_language,
        };
        loop {
            match by_language.iter().find(|(own, _)| own.eq_ignore_ascii_case(language)) {
                Some((_, text)) => return Some(text),
                None => language = language.rsplit_once('-')?.0,
            }
        }
    }
}

impl Labels {
    pub fn of(language: &str) -> Self {
        let language = language.trim().to_ascii_lowercase().replace('_', "-");
        let words = BUILT_IN.iter().filter_map(|(key, row)| {
            Some((key.get_ref().clone(), row.get(&language).or(row.get("en"))?.clone()))
        });
        Self { words: Arc::new(words.collect()), language: language.into() }
    }

    /// Takes the rows of `table`, which stands in `file`. Only a theme has a use for new keys.
    pub fn replace(&mut self, table: &Table, file: &SourceFile, may_add: bool) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        let words = Arc::make_mut(&mut self.words);
        for (key, row) in table {
            let span = file.span(key.span());
            let name = key.get_ref();
            let is_new = !words.contains_key(name);
            if is_new && !may_add {
                let error = Diagnostic::error(span, format!("there is no label `{name}`"));
                faults.push(error.suggest(name, words.keys().map(String::as_str)));
                continue;
            }
            let Some(text) = row.get(&self.language).or(row.get("en").filter(|_| is_new)) else {
                continue;
            };
            match BUILT_IN.get(key).and_then(|row| row.get("en")) {
                Some(english) if blanks(english) != blanks(text) => {
                    let message = format!("`{name}` must have the same blanks as \"{english}\"");
                    faults.push(Diagnostic::error(span, message));
                }
                _ => _ = words.insert(name.clone(), text.replace(char::is_control, " ")),
            }
        }
        faults
    }

    pub fn all(&self) -> &BTreeMap<String, String> {
        &self.words
    }

    pub fn is_right_to_left(&self) -> bool {
        let mut parts = self.language.split('-');
        let language = parts.next().unwrap_or_default();
        match parts.next().filter(|part| part.len() == 4) {
            Some(script) => RIGHT_TO_LEFT_SCRIPTS.contains(&script),
            None => RIGHT_TO_LEFT.contains(&language),
        }
    }

    /// The label's own words, and the place in `names` of each blank between them.
    pub fn pieces<'a>(&'a self, key: &str, names: &[&str]) -> Vec<(&'a str, Option<usize>)> {
        let mut pieces = Vec::new();
        let mut rest = &self[key];
        while let Some((before, after)) = rest.split_once('{')
            && let Some((name, after)) = after.split_once('}')
        {
            pieces.push((before, names.iter().position(|own| *own == name)));
            rest = after;
        }
        pieces.push((rest, None));
        pieces
    }

    /// `labels.fill("quoted", [("title", "Nim")])` is “Nim”.
    pub fn fill<const N: usize>(&self, key: &str, values: [(&str, &str); N]) -> String {
        let pieces = self.pieces(key, &values.map(|(name, _)| name)).into_iter();
        pieces.flat_map(|(words, blank)| [words, blank.map_or("", |at| values[at].1)]).collect()
    }

    pub fn phrase<const N: usize>(&self, key: &str, values: [(&str, Phrase); N]) -> Phrase {
        let pieces = self.pieces(key, &values.each_ref().map(|(name, _)| *name)).into_iter();
        pieces.fold(Phrase::default(), |phrase, (words, blank)| {
            phrase + words + blank.map(|at| values[at].1.clone()).unwrap_or_default()
        })
    }

    /// As "Theorem 2".
    pub fn numbered(&self, key: &str, number: &str) -> String {
        self.fill("numbered", [("name", &self[key]), ("number", number)])
    }

    /// A verdict inside a sentence. As a heading it is `labels[verdict.name()]`.
    pub fn verdict(&self, verdict: Verdict) -> &str {
        &self[&format!("is_{}", verdict.name())]
    }

    /// The sentence that explains a verdict, or a term of the ledger's key.
    pub fn meaning(&self, key: &str) -> &str {
        &self[&format!("{key}_means")]
    }

    /// `a`, `a and b`, or `a, b and c`.
    pub fn series(&self, mut items: Vec<Phrase>) -> Phrase {
        match items.pop() {
            Some(last) if !items.is_empty() => {
                self.phrase("and", [("first", Phrase::join(items, &self["comma"])), ("last", last)])
            }
            only => only.unwrap_or_default(),
        }
    }
}

impl std::ops::Index<&str> for Labels {
    type Output = str;

    fn index(&self, key: &str) -> &str {
        debug_assert!(self.words.contains_key(key), "table.toml has no `{key}`");
        self.words.get(key).map_or("", String::as_str)
    }
}

fn blanks(text: &str) -> Vec<&str> {
    let opened = text.split('{').skip(1);
    let mut names: Vec<_> = opened.filter_map(|rest| Some(rest.split_once('}')?.0)).collect();
    names.sort_unstable();
    names
}
