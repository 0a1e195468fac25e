//! The works that a book can cite, read from BibTeX and cited by author and year.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use biblatex::{Bibliography, Chunk, ChunksExt, Entry, Person, RawBibliography, RawChunk};
use rustc_hash::FxHashMap;

use super::markup::{Escaped, encode, put, series, squeeze};
use super::tex::{self, Formula, Typesetter};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{SourceFile, Span};

/// The most text that one `@string` may stand for.
const LONGEST_STRING: usize = 10_000;

#[derive(Default)]
pub struct Library {
    sources: Vec<Arc<SourceFile>>,
    /// In the order of a list of references.
    works: Vec<Work>,
    by_key: FxHashMap<String, usize>,
    pub errors: Vec<Diagnostic>,
}

pub struct Work {
    /// As "Berlekamp et al.".
    pub names: String,
    /// With a letter if the same names have several works in it.
    pub year: String,
    entry: Entry,
    span: Span,
    html: OnceLock<String>,
}

impl Library {
    /// Reads the files, unless they are the ones already read.
    pub fn update(&mut self, sources: &[Arc<SourceFile>]) {
        let texts = |sources: &'_ [Arc<SourceFile>]| -> Vec<_> {
            sources.iter().map(|source| blake3::hash(source.text.as_bytes())).collect()
        };
        if self.errors.is_empty() && texts(&self.sources) == texts(sources) {
            return;
        }
        *self = Self { sources: sources.to_vec(), ..Self::default() };
        for source in sources {
            if let Err(error) = self.read(source) {
                self.errors.push(*error);
            }
        }
        self.works.sort_by_cached_key(|work| {
            (work.names.to_lowercase(), work.year.clone(), work.entry.key.clone())
        });
        let alike = |a: &Work, b: &Work| a.names == b.names && a.year == b.year;
        for group in self.works.chunk_by_mut(alike).filter(|group| group.len() > 1) {
            group.iter_mut().zip('a'..='z').for_each(|(work, letter)| work.year.push(letter));
        }
        self.by_key = self.works.iter().map(|work| work.entry.key.clone()).zip(0..).collect();
    }

    fn read(&mut self, source: &SourceFile) -> Result<(), Box<Diagnostic>> {
        let invalid = |error: biblatex::ParseError| {
            Diagnostic::error(source.span(error.span), format!("invalid BibTeX: {}", error.kind))
        };
        let raw = RawBibliography::parse(&source.text).map_err(invalid)?;
        refuse_circles(&raw, source)?;
        let spans: Vec<_> = raw.entries.iter().map(|entry| entry.v.key.span.clone()).collect();
        let entries = Bibliography::from_raw(raw).map_err(invalid)?.into_vec();
        for (entry, span) in entries.into_iter().zip(spans) {
            let span = source.span(span);
            if let Some(&first) = self.by_key.get(&entry.key) {
                let message = format!("the citation key `{}` is repeated", entry.key);
                let first = self.works[first].span;
                self.errors.push(Diagnostic::error(span, message).label(first, "first used here"));
                continue;
            }
            self.by_key.insert(entry.key.clone(), self.works.len());
            self.works.push(Work::new(entry, span));
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<(usize, &Work)> {
        self.by_key.get(key).map(|&place| (place, &self.works[place]))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.by_key.keys().map(String::as_str)
    }

    /// Whether a key may be missing only because a file could not be read.
    pub fn is_damaged(&self) -> bool {
        self.errors.iter().any(|error| error.labels.is_empty())
    }

    pub fn list(&self, cited: &BTreeSet<usize>) -> String {
        let mut html = String::new();
        for work in cited.iter().map(|&place| &self.works[place]) {
            let text = work.html.get_or_init(|| work.describe());
            put!(html, "<li id=\"ref-{}\">{text}</li>\n", Escaped(&work.entry.key));
        }
        if html.is_empty() { html } else { format!("<ul class=\"references\">\n{html}</ul>\n") }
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

impl Work {
    fn new(entry: Entry, span: Span) -> Self {
        let mut work =
            Self { names: String::new(), year: String::new(), entry, span, html: OnceLock::new() };
        let surname = |person: &Person| squeeze(&format!("{} {}", person.prefix, person.name));
        work.names = match &work.people()[..] {
            [] => work
                .text(&["shorttitle", "organization", "title"])
                .unwrap_or(work.entry.key.clone()),
            [one] => surname(one),
            [one, two] if two.name != "others" => format!("{} and {}", surname(one), surname(two)),
            [first, ..] => format!("{} et al.", surname(first)),
        };
        let date = work.text(&["date"]).map(|date| date.chars().take(4).collect());
        work.year = work.text(&["year"]).or(date).unwrap_or("n.d.".into());
        work
    }

    fn people(&self) -> Vec<Person> {
        self.entry.get_as("author").or_else(|_| self.entry.get_as("editor")).unwrap_or_default()
    }

    /// The first of these fields that the entry has.
    fn text(&self, names: &[&str]) -> Option<String> {
        let chunks = names.iter().find_map(|name| self.entry.get(name))?;
        Some(squeeze(&chunks.format_verbatim())).filter(|text| !text.is_empty())
    }

    /// The same as HTML, with its formulas typeset.
    fn field(&self, names: &[&str]) -> Option<String> {
        let chunks = names.iter().find_map(|name| self.entry.get(name))?;
        let html = chunks.iter().map(|chunk| match &chunk.v {
            Chunk::Math(math) => Typesetter::default()
                .formula(&Formula::verbatim(math, self.span), &[])
                .unwrap_or_else(|_| Escaped(&tex::plain(math)).to_string()),
            other => Escaped(other.get()).to_string(),
        });
        Some(squeeze(&html.collect::<String>())).filter(|html| !html.is_empty())
    }

    fn describe(&self) -> String {
        let full = |Person { given_name, prefix, name, suffix, .. }: &Person| {
            squeeze(&format!("{given_name} {prefix} {name} {suffix}"))
        };
        let people = series(&self.people().iter().map(full).collect::<Vec<_>>());
        let people = if people.is_empty() { &self.names } else { &people };
        let mut sentences = vec![format!("{} ({})", Escaped(people), Escaped(&self.year))];
        let cite = |title| format!("<cite>{title}</cite>");
        let container = self.field(&["journal", "journaltitle", "booktitle"]).map(cite);
        let title = self.field(&["title"]);
        sentences.extend(if container.is_some() { title } else { title.map(cite) });
        let issue = self.field(&["number", "issue"]).map(|issue| format!("({issue})"));
        let volume = self.field(&["volume"]).map(|volume| volume + &issue.unwrap_or_default());
        let volume = volume
            .map(|volume| if container.is_some() { volume } else { format!("Vol. {volume}") });
        let pages = self.field(&["pages"]).map(|pages| pages.replace("--", "–").replace('-', "–"));
        let edition = self.field(&["edition"]).map(|edition| format!("Edition: {edition}"));
        let publisher = self.field(&["publisher", "school", "institution", "organization"]);
        for parts in [
            [container, volume, pages],
            [edition, None, None],
            [self.field(&["howpublished"]), publisher, self.field(&["address", "location"])],
            [self.field(&["note"]), None, None],
        ] {
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            sentences.extend((!parts.is_empty()).then(|| parts.join(", ")));
        }
        for sentence in &mut sentences {
            if !sentence.trim_end_matches("</cite>").ends_with(['.', '?', '!']) {
                sentence.push('.');
            }
        }
        sentences.extend(self.links());
        sentences.join(" ")
    }

    fn links(&self) -> impl Iterator<Item = String> {
        let doi = self.text(&["doi"]).map(|doi| {
            let doi = doi.rsplit("doi.org/").next().unwrap_or_default();
            (format!("https://doi.org/{}", encode(doi)), format!("doi:{doi}"))
        });
        let archive = self.text(&["archiveprefix", "eprinttype"]);
        let arxiv = self
            .text(&["eprint"])
            .filter(|_| archive.is_none_or(|name| name.eq_ignore_ascii_case("arxiv")));
        let arxiv = arxiv
            .map(|id| (format!("https://arxiv.org/abs/{}", encode(&id)), format!("arXiv:{id}")));
        let url = self.text(&["url"]).filter(|url| {
            url.starts_with("http")
                && [&doi, &arxiv].into_iter().flatten().all(|(known, _)| known != url)
        });
        let url =
            url.map(|url| (url.clone(), url.split("://").last().unwrap_or_default().to_owned()));
        let links = [doi, arxiv, url].into_iter().flatten();
        links.map(|(url, text)| format!("<a href=\"{}\">{}</a>", Escaped(&url), Escaped(&text)))
    }
}
