//! One work: what it is cited by, and its entry in a list of references.

use std::sync::OnceLock;

use biblatex::{Chunk, ChunksExt, Entry, Person};

use crate::base::source::Span;
use crate::book::phrase::{Destination, Phrase, Piece};
use crate::book::text::{encode, squeeze};

pub struct Work {
    /// As "Berlekamp et al.".
    pub names: String,
    /// With a letter if the same names have several works in it.
    pub year: String,
    entry: Entry,
    pub(super) span: Span,
    description: OnceLock<Phrase>,
}

impl Work {
    pub(super) fn new(entry: Entry, span: Span) -> Self {
        let mut work = Self {
            names: String::new(),
            year: String::new(),
            entry,
            span,
            description: OnceLock::new(),
        };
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

    pub fn key(&self) -> &str {
        &self.entry.key
    }

    pub fn description(&self) -> &Phrase {
        self.description.get_or_init(|| self.describe())
    }

    fn people(&self) -> Vec<Person> {
        self.entry.get_as("author").or_else(|_| self.entry.get_as("editor")).unwrap_or_default()
    }

    /// The first of these fields that the entry has.
    fn text(&self, names: &[&str]) -> Option<String> {
        let chunks = names.iter().find_map(|name| self.entry.get(name))?;
        Some(squeeze(&chunks.format_verbatim())).filter(|text| !text.is_empty())
    }

    /// The same, with its formulas kept.
    fn field(&self, names: &[&str]) -> Option<Phrase> {
        let chunks = names.iter().find_map(|name| self.entry.get(name))?;
        let is_math = |chunk: &Chunk| matches!(chunk, Chunk::Math(_));
        let runs: Vec<_> = chunks.chunk_by(|a, b| !is_math(&a.v) && !is_math(&b.v)).collect();
        let parts = runs.iter().enumerate().map(|(place, run)| {
            if let Chunk::Math(math) = &run[0].v {
                return Piece::Math(math.clone(), self.span).into();
            }
            // A bar keeps the space next to a formula from being trimmed.
            let before = if place > 0 { "|" } else { "" };
            let after = if place + 1 < runs.len() { "|" } else { "" };
            let text: String = run.iter().map(|chunk| chunk.v.get()).collect();
            let text = squeeze(&format!("{before}{text}{after}"));
            Phrase::from(&text[before.len()..text.len() - after.len()])
        });
        Some(Phrase::join(parts, "")).filter(|field| !field.is_empty())
    }

    fn describe(&self) -> Phrase {
        let full = |Person { given_name, prefix, name, suffix, .. }: &Person| {
            squeeze(&format!("{given_name} {prefix} {name} {suffix}"))
        };
        let people = Phrase::series(self.people().iter().map(full).map(Phrase::from).collect());
        let people = if people.is_empty() { self.names.as_str().into() } else { people };
        let mut sentences = vec![people + format!(" ({})", self.year)];
        let cite = |title| Phrase::from(Piece::Title(title));
        let container = self.field(&["journal", "journaltitle", "booktitle"]).map(cite);
        let title = self.field(&["title"]);
        sentences.extend(if container.is_some() { title } else { title.map(cite) });
        let issue = self.field(&["number", "issue"]).map(|issue| Phrase::from("(") + issue + ")");
        let volume = self.field(&["volume"]).map(|volume| volume + issue.unwrap_or_default());
        let volume =
            volume.map(
                |volume| if container.is_some() { volume } else { Phrase::from("Vol. ") + volume },
            );
        let pages = self
            .field(&["pages"])
            .map(|pages| pages.plain().replace("--", "–").replace('-', "–").into());
        let edition = self.field(&["edition"]).map(|edition| Phrase::from("Edition: ") + edition);
        let publisher = self.field(&["publisher", "school", "institution", "organization"]);
        for parts in [
            [container, volume, pages],
            [edition, None, None],
            [self.field(&["howpublished"]), publisher, self.field(&["address", "location"])],
            [self.field(&["note"]), None, None],
        ] {
            let parts: Vec<_> = parts.into_iter().flatten().collect();
            sentences.extend((!parts.is_empty()).then(|| Phrase::join(parts, ", ")));
        }
        Phrase::join(sentences.into_iter().map(with_stop).chain(self.links()), " ")
    }

    fn links(&self) -> impl Iterator<Item = Phrase> {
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
        links.map(|(url, text)| Piece::Link(text, Destination::Web(url)).into())
    }
}

fn with_stop(sentence: Phrase) -> Phrase {
    if has_stop(&sentence) { sentence } else { sentence + "." }
}

fn has_stop(sentence: &Phrase) -> bool {
    match sentence.0.last() {
        Some(Piece::Text(text)) => text.ends_with(['.', '?', '!']),
        Some(Piece::Title(title)) => has_stop(title),
        _ => false,
    }
}
