//! The entries of all the book's files, with their `@string`s and what they inherit.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bibtex::{self, Entry, Field, Item, Part};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::{Excerpt, SourceFile};

/// The most text that the `@string`s in one value may stand for.
const LONGEST_STRING: usize = 10_000;
const MOST_ANCESTORS: usize = 20;
/// What names one work, and so is not passed from a book to its chapters.
const NOT_INHERITED: [&str; 6] = ["doi", "url", "eprint", "subtitle", "crossref", "xdata"];

#[derive(Default)]
pub struct Database {
    pub entries: IndexMap<String, Entry, FxBuildHasher>,
    /// By name, in lower case.
    strings: FxHashMap<String, String>,
    pub preambles: Vec<Excerpt>,
    /// The faults that belong to no entry.
    pub warnings: Vec<Diagnostic>,
}

impl Database {
    pub fn new(sources: &[Arc<SourceFile>]) -> Self {
        let mut all = Self::default();
        for item in sources.iter().flat_map(|source| bibtex::items(source)) {
            if let Err(fault) = all.add(item) {
                all.warnings.push(Diagnostic { severity: Severity::Warning, ..*fault });
            }
        }
        all
    }

    fn add(&mut self, item: Item) -> Result<(), Box<Diagnostic>> {
        match item {
            Item::String(field) => _ = self.strings.insert(field.name.clone(), self.text(&field)?),
            Item::Preamble(field) => {
                let text = self.text(&field)?;
                self.preambles.push(Excerpt::new(field.span.file, field.span.start as usize, text));
            }
            Item::Fault(fault) => return Err(fault),
            Item::Entry(entry) => match self.entries.get_mut(&entry.key) {
                None => _ = self.entries.insert(entry.key.clone(), entry),
                Some(first) if first.fault.is_some() || is_copy(first, &entry) => {}
                Some(first) => {
                    let message = format!("the citation key `{}` is repeated", entry.key);
                    let error = Diagnostic::error(entry.span, message);
                    first.fault = Some(error.label(first.span, "first used here").into());
                }
            },
        }
        Ok(())
    }

    pub fn text(&self, field: &Field) -> Result<String, Box<Diagnostic>> {
        let mut text = String::new();
        let mut room = LONGEST_STRING;
        for part in &field.parts {
            text += match part {
                Part::Text(text) => text,
                Part::Name(name) => {
                    let string = self.strings.get(&name.to_lowercase()).ok_or_else(|| {
                        Diagnostic::error(field.span, format!("there is no `@string` `{name}`"))
                            .help("put braces around text")
                    })?;
                    room = room.checked_sub(string.len()).ok_or_else(|| {
                        Diagnostic::error(field.span, "the `@string`s here are too long")
                    })?;
                    string
                }
            };
        }
        Ok(text)
    }

    /// An entry's fields by name, with those that it takes by `crossref` and `xdata`.
    pub fn fields<'a>(
        &'a self,
        entry: &'a Entry,
        faults: &mut Vec<Diagnostic>,
    ) -> FxHashMap<&'a str, &'a Field> {
        let mut fields = FxHashMap::default();
        let mut waiting = vec![(entry, false)];
        for _ in 0..MOST_ANCESTORS {
            let Some((source, is_container)) = waiting.pop() else { return fields };
            faults.extend(source.fault.as_deref().cloned());
            for field in &source.fields {
                let name = match field.name.as_str() {
                    name if is_container && NOT_INHERITED.contains(&name) => continue,
                    "title" if is_container && fields.contains_key("title") => "booktitle",
                    name => name,
                };
                fields.entry(name).or_insert(field);
            }
            for field in source.fields.iter().filter(|f| ["crossref", "xdata"].contains(&&*f.name))
            {
                let parents = self.parents(field, faults).into_iter();
                waiting.extend(parents.map(|parent| (parent, field.name == "crossref")));
            }
        }
        faults.push(Diagnostic::error(entry.span, "this entry's `crossref` leads in a circle"));
        fields
    }

    fn parents(&self, field: &Field, faults: &mut Vec<Diagnostic>) -> Vec<&Entry> {
        let keys = self.text(field).map_err(|fault| faults.push(*fault)).unwrap_or_default();
        let keys = keys.split(',').map(str::trim).filter(|key| !key.is_empty());
        let parent = |key: &str| {
            let in_any_case = || self.entries.values().find(|e| e.key.eq_ignore_ascii_case(key));
            let found = self.entries.get(key).or_else(in_any_case);
            // DBLP names a parent that it does not export, but then the entry is whole without it.
            if found.is_none() && !key.starts_with("DBLP:") {
                faults.push(Diagnostic::warning(field.span, format!("there is no entry `{key}`")));
            }
            found
        };
        keys.take(MOST_ANCESTORS).filter_map(parent).collect()
    }
}

fn is_copy(first: &Entry, second: &Entry) -> bool {
    let [first, second] = [first, second].map(|e| e.fields.iter().map(|f| (&f.name, &f.parts)));
    first.eq(second)
}
