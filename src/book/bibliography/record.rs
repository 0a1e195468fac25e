//! What one entry says. Only the fields that are printed are read, so no other can be at fault.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Bibliography;
use super::bibtex::{Entry, Field};
use super::latex::Typist;
use super::links::{Places, arxiv_number};
use super::names::People;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::labels::Labels;
use crate::book::phrase::{Destination, Phrase, Piece};
use crate::book::text::squeeze;

/// Room for the thousands of authors of a paper in physics.
const LONGEST_FIELD: usize = 200_000;

pub struct Record {
    pub key: String,
    pub span: Span,
    pub kind: String,
    /// The fields that were printed, as they were typed but for their `@string`s.
    pub fields: BTreeMap<String, String>,
    pub people: People,
    /// What the work is cited by if it names nobody.
    pub stand_in: String,
    /// What its entry opens with, before the year.
    pub byline: Phrase,
    pub year: Option<String>,
    /// Its entry's sentences after the year, then its links.
    pub details: Vec<Phrase>,
    pub faults: Vec<Diagnostic>,
}

struct Reader<'a> {
    book: &'a Bibliography,
    labels: &'a Labels,
    kind: &'a str,
    fields: FxHashMap<&'a str, &'a Field>,
    used: BTreeMap<String, String>,
    faults: Vec<Diagnostic>,
}

impl Record {
    pub fn read(entry: &Entry, book: &Bibliography) -> Self {
        let mut faults = Vec::new();
        let fields = book.database.fields(entry, &mut faults);
        let labels = &book.labels;
        let mut reader =
            Reader { book, labels, kind: &entry.kind, fields, used: BTreeMap::new(), faults };
        let authors = reader.people("author");
        let mut editors = reader.people("editor");
        let mut title = reader.title();
        let organization = reader.plain(&["organization"]);
        let stand_in =
            organization.clone().or_else(|| reader.plain(&["shorttitle", "title", "key"]));
        let stand_in = stand_in.unwrap_or_else(|| entry.key.clone());
        let (byline, people) = match (listed(&authors, labels), listed(&editors, labels)) {
            (Some(names), _) => (names, authors),
            (None, Some(names)) => {
                let key = if editors.named.len() > 1 { "editors" } else { "editor" };
                (labels.phrase(key, [("names", names)]), std::mem::take(&mut editors))
            }
            (None, None) => {
                let title = title.take_if(|_| organization.is_none());
                (title.unwrap_or_else(|| stand_in.as_str().into()), authors)
            }
        };
        let year = reader.plain(&["year", "date"]).map(|text| match text.split_once('-') {
            Some((year, _)) if year.len() == 4 => year.into(),
            _ => text,
        });
        let details = reader.details(title, listed(&editors, labels));
        Self {
            key: entry.key.clone(),
            span: entry.span,
            kind: entry.kind.clone(),
            fields: reader.used,
            people,
            stand_in,
            byline,
            year,
            details,
            faults: reader.faults,
        }
    }
}

fn listed(people: &People, labels: &Labels) -> Option<Phrase> {
    let names: Vec<Phrase> = people.named.iter().map(|person| person.full().into()).collect();
    (!names.is_empty()).then(|| match people.has_others {
        true => labels.phrase("et_al", [("name", Phrase::join(names, &labels["comma"]))]),
        false => labels.series(names),
    })
}

impl Reader<'_> {
    /// Reads the first of these fields that is not empty.
    fn read<T>(&mut self, names: &[&str], read: impl FnOnce(&str, &mut Typist) -> T) -> Option<T> {
        let book = self.book;
        let mut fields = names.iter().filter_map(|name| self.fields.get_key_value(name));
        let (name, text, span) = fields.find_map(|(name, field)| {
            let text = book.database.text(field).map_err(|fault| self.faults.push(*fault)).ok()?;
            (!text.trim().is_empty()).then_some((*name, text, field.span))
        })?;
        if text.len() > LONGEST_FIELD {
            let message = format!("this field is longer than {LONGEST_FIELD} bytes");
            self.faults.push(Diagnostic::error(span, message));
            return None;
        }
        self.used.insert(name.into(), squeeze(&text));
        let faults = &mut self.faults;
        Some(read(&text, &mut Typist { macros: &book.macros, limits: &book.limits, span, faults }))
    }

    fn raw(&mut self, names: &[&str]) -> String {
        self.read(names, |text, _| text.trim().to_owned()).unwrap_or_default()
    }

    fn field(&mut self, names: &[&str]) -> Option<Phrase> {
        self.read(names, |text, typist| typist.phrase(text)).filter(|field| !field.is_empty())
    }

    fn plain(&mut self, names: &[&str]) -> Option<String> {
        self.field(names).map(|field| field.plain())
    }

    fn people(&mut self, name: &str) -> People {
        self.read(&[name], People::read).unwrap_or_default()
    }

    fn labelled(&mut self, key: &str, names: &[&str]) -> Option<Phrase> {
        self.field(names).map(|number| self.labels.phrase(key, [("number", number)]))
    }

    /// In italics, unless it is part of something else.
    fn title(&mut self) -> Option<Phrase> {
        let title = self.field(&["title"])?;
        let title = Phrase::join([title].into_iter().chain(self.field(&["subtitle"])), ": ");
        let is_part = self.journal().is_some() || self.container().is_some();
        Some(if is_part { title } else { Piece::Title(title).into() })
    }

    fn journal(&mut self) -> Option<Phrase> {
        self.field(&["journal", "journaltitle", "fjournal"])
    }

    /// A book often repeats its title as `booktitle`, for its chapters to inherit.
    fn container(&mut self) -> Option<Phrase> {
        let title = self.plain(&["title"]);
        self.field(&["booktitle"]).filter(|container| Some(container.plain()) != title)
    }

    fn details(&mut self, title: Option<Phrase>, editors: Option<Phrase>) -> Vec<Phrase> {
        let labels = self.labels;
        let mut places = self.places();
        let mut journal = self.journal();
        let mut note = self.field(&["note"]);
        // Google Scholar gives a preprint's number as its journal, and Zotero as a note.
        for field in [&mut journal, &mut note] {
            let text = field.as_ref().map(Phrase::plain).unwrap_or_default();
            let bare = text.trim_start_matches("arXiv preprint ").split(" [").next();
            let bare = bare.filter(|bare| !bare.contains(' ') && !text.contains("] "));
            if let Some(number) =
                bare.filter(|bare| bare.starts_with("arXiv:")).and_then(arxiv_number)
            {
                places.arxiv = number.into();
                *field = None;
            }
        }
        let pages = self.plain(&["pages"]).map(|pages| pages.replace('-', "–").into());
        let editors = editors.map(|names| labels.phrase("edited_by", [("names", names)]));
        let source = match journal {
            Some(journal) => {
                let issue = self.field(&["number", "issue"]).map(|n| Phrase::from("(") + n + ")");
                let volume = self.field(&["volume"]).into_iter().chain(issue).reduce(|a, b| a + b);
                vec![Some(Piece::Title(journal).into()), volume, pages]
            }
            None => {
                let container = self.container().map(|title| Piece::Title(title).into());
                vec![
                    container.map(|title| labels.phrase("in_book", [("title", title)])),
                    editors,
                    self.field(&["series"]),
                    self.labelled("volume", &["volume"]),
                    self.genre(),
                    self.labelled("issue", &["number"]),
                    self.labelled("chapter", &["chapter"]),
                    pages,
                ]
            }
        };
        let publisher = self.field(&["publisher", "school", "institution", "organization"]);
        let sentences = [
            vec![title],
            source,
            vec![self.labelled("edition", &["edition"])],
            vec![self.field(&["howpublished"]), publisher, self.field(&["address", "location"])],
            vec![note],
        ];
        let sentences = sentences.map(|parts| Phrase::join(parts.into_iter().flatten(), ", "));
        let sentences = sentences.into_iter().filter(|sentence| !sentence.is_empty());
        let mut details: Vec<_> = sentences.map(with_stop).collect();
        for link in places.links() {
            let mut earlier = details.iter().flat_map(|sentence| &sentence.0).filter_map(address);
            if !earlier.any(|known| Some(known) == address(&link)) {
                details.push(link.into());
            }
        }
        details
    }

    /// What kind of thesis or report it is.
    fn genre(&mut self) -> Option<Phrase> {
        let own = self.field(&["type"]);
        let name = own.as_ref().map_or(self.kind.into(), Phrase::plain);
        match name.as_str() {
            "phdthesis" => Some(self.labels["phd_thesis"].into()),
            "mastersthesis" | "mathesis" => Some(self.labels["masters_thesis"].into()),
            "techreport" => Some(self.labels["report"].into()),
            _ => own.filter(|_| self.kind.ends_with("thesis") || self.kind.ends_with("report")),
        }
    }

    fn places(&mut self) -> Places {
        Places {
            doi: self.raw(&["doi"]),
            url: self.raw(&["url"]),
            eprint: self.raw(&["eprint"]),
            archive: self.plain(&["archiveprefix", "eprinttype"]).unwrap_or_default(),
            arxiv: self.raw(&["arxiv"]),
        }
    }
}

fn address(piece: &Piece) -> Option<&String> {
    if let Piece::Link(_, Destination::Web(address)) = piece { Some(address) } else { None }
}

fn with_stop(sentence: Phrase) -> Phrase {
    if sentence.plain().ends_with(['.', '?', '!', '。']) { sentence } else { sentence + "." }
}
