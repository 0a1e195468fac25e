//! The works that one page cites, each under names and a year that tell it from the others.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::names::Person;
use super::record::Record;
use crate::base::source::Span;
use crate::book::labels::Labels;
use crate::book::phrase::Phrase;

pub struct Work {
    /// As "Berlekamp et al.", with initials if the page cites a namesake.
    pub names: String,
    /// With a letter if the page cites several works of these names and this year.
    pub year: String,
    pub span: Span,
    record: Arc<Record>,
}

impl Work {
    pub fn key(&self) -> &str {
        &self.record.key
    }

    /// An entry that needs no other, under this key. Private notes and paths are left out.
    pub fn to_bibtex(&self, key: &str) -> String {
        let Record { kind, fields, year, .. } = &*self.record;
        let mut entry = format!("@{kind}{{{key},\n");
        for (name, text) in fields {
            // BibTeX's styles do not know biblatex's names.
            let (name, text) = match name.as_str() {
                "date" => ("year", year.as_ref().unwrap_or(text)),
                "journaltitle" | "fjournal" => ("journal", text),
                "location" => ("address", text),
                name => (name, text),
            };
            entry += &format!("  {name} = {{{text}}},\n");
        }
        entry + "}"
    }

    /// Its entry in a list of references.
    pub fn description(&self) -> Phrase {
        let opening = self.record.byline.clone() + format!(" ({}).", self.year);
        Phrase::join([opening].into_iter().chain(self.record.details.iter().cloned()), " ")
    }
}

/// In the order of a list of references.
pub fn list(records: Vec<Arc<Record>>, labels: &Labels) -> Vec<Work> {
    let mut namesakes = FxHashMap::<&str, Vec<&Person>>::default();
    for person in records.iter().filter_map(|record| record.people.named.first()) {
        namesakes.entry(&person.family).or_default().push(person);
    }
    let work = |record: &Arc<Record>| Work {
        names: names(record, &namesakes, labels),
        year: record.year.clone().unwrap_or_else(|| labels["no_date"].into()),
        span: record.span,
        record: record.clone(),
    };
    let mut works: Vec<_> = records.iter().map(work).collect();
    works.sort_by_cached_key(|Work { names, year, record, .. }| {
        let family = record.people.named.first().map_or(names, |first| &first.family);
        let title = record.details.first().map(|title| folded(&title.plain()));
        (folded(family), folded(names), names.clone(), year.clone(), title, record.key.clone())
    });
    let alike = |a: &Work, b: &Work| a.names == b.names && a.year == b.year;
    for group in works.chunk_by_mut(alike).filter(|group| group.len() > 1) {
        for (place, work) in group.iter_mut().enumerate() {
            let dash = if work.year.ends_with(|c: char| c.is_ascii_digit()) { "" } else { "-" };
            work.year += &format!("{dash}{}", letters(place));
        }
    }
    works
}

fn names(record: &Record, namesakes: &FxHashMap<&str, Vec<&Person>>, labels: &Labels) -> String {
    let Some((first, rest)) = record.people.named.split_first() else {
        return record.stand_in.clone();
    };
    let rivals = namesakes[&*first.family].iter().filter(|other| !other.may_be(first));
    let initials: Vec<_> = rivals.map(|rival| rival.with_initials()).collect();
    let name = match first.with_initials() {
        _ if initials.is_empty() => first.family.clone(),
        own if initials.contains(&own) => first.full(),
        own => own,
    };
    match (rest, record.people.has_others) {
        ([], false) => name,
        ([second], false) => labels.fill("and", [("first", &name), ("last", &second.family)]),
        _ => labels.fill("et_al", [("name", &name)]),
    }
}

/// Without case, accents or punctuation, for sorting.
fn folded(text: &str) -> String {
    let kept = text.nfd().filter(|c| c.is_alphanumeric() || *c == ' ');
    let unstroked = |letter| match letter {
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        _ => letter,
    };
    kept.flat_map(char::to_lowercase).map(unstroked).collect()
}

/// `a` to `z`, then `aa`.
fn letters(place: usize) -> String {
    let last = char::from(b'a' + (place % 26) as u8);
    if place < 26 { last.into() } else { format!("{}{last}", letters(place / 26 - 1)) }
}
