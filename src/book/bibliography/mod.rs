//! The works that a book can cite, read from BibTeX and cited by author and year.

mod work;

use std::sync::Arc;

use biblatex::{RawBibliography, RawChunk};
use rustc_hash::FxHashMap;

pub use work::Work;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::SourceFile;

/// The most text that one `@string` may stand for.
const LONGEST_STRING: usize = 10_000;

#[derive(Default)]
pub struct Bibliography {
    sources: Vec<Arc<SourceFile>>,
    /// In the order of a list of references.
    works: Vec<Arc<Work>>,
    by_key: FxHashMap<String, usize>,
    pub errors: Vec<Diagnostic>,
}

impl Bibliography {
    pub fn new(sources: &[Arc<SourceFile>]) -> Self {
        let mut all = Self { sources: sources.to_vec(), ..Self::default() };
        let mut works = Vec::new();
        for source in sources {
            if let Err(error) = all.read(source, &mut works) {
                all.errors.push(*error);
            }
        }
        works.sort_by_cached_key(|work| {
            (work.names.to_lowercase(), work.year.clone(), work.key().to_owned())
        });
        let alike = |a: &Work, b: &Work| a.names == b.names && a.year == b.year;
        for group in works.chunk_by_mut(alike).filter(|group| group.len() > 1) {
            group.iter_mut().zip('a'..='z').for_each(|(work, letter)| work.year.push(letter));
        }
        all.by_key = works.iter().map(|work| work.key().to_owned()).zip(0..).collect();
        all.works = works.into_iter().map(Arc::new).collect();
        all
    }

    /// Whether reading these files would give the same again. Errors hold places, which may move.
    pub fn is_of(&self, sources: &[Arc<SourceFile>]) -> bool {
        let texts = self.sources.iter().map(|source| &source.text);
        self.errors.is_empty() && texts.eq(sources.iter().map(|source| &source.text))
    }

    fn read(&mut self, source: &SourceFile, works: &mut Vec<Work>) -> Result<(), Box<Diagnostic>> {
        let invalid = |error: biblatex::ParseError| {
            Diagnostic::error(source.span(error.span), format!("invalid BibTeX: {}", error.kind))
        };
        let raw = RawBibliography::parse(&source.text).map_err(invalid)?;
        refuse_circles(&raw, source)?;
        let spans: Vec<_> = raw.entries.iter().map(|entry| entry.v.key.span.clone()).collect();
        let entries = biblatex::Bibliography::from_raw(raw).map_err(invalid)?.into_vec();
        for (entry, span) in entries.into_iter().zip(spans) {
            let span = source.span(span);
            if let Some(&first) = self.by_key.get(&entry.key) {
                let message = format!("the citation key `{}` is repeated", entry.key);
                let first = works[first].span;
                self.errors.push(Diagnostic::error(span, message).label(first, "first used here"));
                continue;
            }
            self.by_key.insert(entry.key.clone(), works.len());
            works.push(Work::new(entry, span));
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<(usize, &Arc<Work>)> {
        self.by_key.get(key).map(|&place| (place, &self.works[place]))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.by_key.keys().map(String::as_str)
    }

    /// Whether a key may be missing only because a file could not be read.
    pub fn is_damaged(&self) -> bool {
        self.errors.iter().any(|error| error.labels.is_empty())
    }
}

/// The BibTeX reader follows `@string` and `crossref` without looking out for circles.
fn refuse_circles(raw: &RawBibliography, source: &SourceFile) -> Result<(), Box<Diagnostic>> {
    let refuse = |span: &std::ops::Range<usize>, message: &str| {
        Err(Box::new(Diagnostic::error(source.span(span.clone()), message)))
    };
    let mut lengths: FxHashMap<_, _> =
        raw.abbreviations.iter().map(|pair| (pair.key.v.to_lowercase(), None)).collect();
    let last: FxHashMap<_, _> =
        raw.abbreviations.iter().map(|pair| (pair.key.v.to_lowercase(), &pair.key.span)).collect();
    for pair in &raw.abbreviations {
        let parts = pair.value.v.iter().map(|chunk| match chunk.v {
            RawChunk::Normal(text) => Some(text.len()),
            // Each step counts for much, which bounds the depth as well.
            RawChunk::Abbreviation(name) => {
                Some((*lengths.get(&name.to_lowercase()).unwrap_or(&Some(0)))? + 100)
            }
        });
        let Some(length @ ..=LONGEST_STRING) = parts.sum::<Option<usize>>() else {
            return refuse(
                &pair.key.span,
                "this `@string` is too long, or uses one not yet defined",
            );
        };
        let name = pair.key.v.to_lowercase();
        if last[&name] == &pair.key.span {
            lengths.insert(name, Some(length));
        }
    }
    let mut parents = FxHashMap::<&str, Vec<&str>>::default();
    for entry in &raw.entries {
        let inherits = |key: &str| ["crossref", "xdata"].contains(&&*key.to_lowercase());
        let fields = entry.v.fields.iter().filter(|field| inherits(field.key.v));
        for chunk in fields.flat_map(|field| &field.value.v) {
            let RawChunk::Normal(keys) = chunk.v else {
                return refuse(&chunk.span, "write this key in braces");
            };
            parents.entry(entry.v.key.v).or_default().extend(keys.split(',').map(str::trim));
        }
    }
    for entry in &raw.entries {
        let mut ancestors = vec![entry.v.key.v];
        for steps in 0.. {
            let Some(key) = ancestors.pop() else { break };
            if steps > 20 {
                return refuse(&entry.v.key.span, "this entry's `crossref` leads in a circle");
            }
            ancestors.extend(parents.get(key).into_iter().flatten());
        }
    }
    Ok(())
}
