//! A draft with its holes filled, and the variables that templates see.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::draft::{Body, Draft};
use super::markup::{Escaped, fragment, put};
use super::{Settings, ledger, paths, search};
use crate::book::ledger::VERDICTS;
use crate::book::text::{encode, fill, shorten};
use crate::book::{Chapter, Verdict};
use crate::essay::Label;

/// An essay with fewer sections has no contents, unless it asks.
const SECTIONS_FOR_CONTENTS: usize = 3;

/// All that a page takes from the rest of the book, its neighbours aside.
#[derive(Default, PartialEq)]
pub struct Answers {
    pub holes: Vec<String>,
    pub plain_mentions: Vec<String>,
    pub references: String,
}

impl Answers {
    pub fn html(&self, draft: &str) -> String {
        fill(draft, |hole| Some(self.holes.get(hole)?))
    }
}

/// A page as other pages show it. Each field is a promise to templates: see `docs/themes.md`.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Card {
    pub url: String,
    pub title: String,
    pub title_text: String,
    pub description: String,
    pub description_text: String,
    pub authors: Vec<String>,
    pub date: Option<String>,
    pub tags: Vec<TagLink>,
    pub picture: Option<String>,
    pub playable: bool,
    pub verdicts: Vec<Tally>,
    pub extra: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct TagLink {
    pub name: String,
    pub url: String,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Tally {
    pub name: &'static str,
    pub count: usize,
    /// As "3 proved", in the book's language.
    pub text: String,
    /// Where the ledger lists them.
    pub anchor: String,
    /// Whether these are refutations, and the author expected them all.
    pub on_purpose: bool,
}

/// A page as its own template sees it.
#[derive(Default, Serialize)]
pub struct Variables<'a> {
    #[serde(flatten)]
    pub card: Card,
    pub content: String,
    pub contents: String,
    pub references: &'a str,
    pub evidence: String,
    pub previous: Option<Link>,
    pub next: Option<Link>,
    pub image: Option<String>,
    pub listed: Vec<Card>,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Link {
    url: String,
    title: String,
}

impl Card {
    /// For a page that has no source.
    pub fn generated(address: &str, title: &str) -> Self {
        let (html, title_text) = (Escaped(title).to_string(), title.to_owned());
        Self { url: encode(address), title: html, title_text, ..Self::default() }
    }

    pub fn without_picture(&self) -> Self {
        Self { picture: None, ..self.clone() }
    }

    pub fn link(&self) -> Link {
        Link { url: self.url.clone(), title: self.title.clone() }
    }
}

/// A page's share of the pages that list the whole book.
pub struct Digest {
    pub card: Card,
    /// The ledger's lines, in the order of [`VERDICTS`].
    pub ledger: [String; VERDICTS.len()],
    pub search: String,
}

/// One page, with everything known about it.
pub struct Filled<'a> {
    pub chapter: &'a Chapter,
    pub address: &'a str,
    pub draft: &'a Draft,
    pub answers: &'a Answers,
}

impl<'a> Filled<'a> {
    pub fn digest(&self, settings: &Settings) -> Digest {
        let card = self.card(settings);
        Digest {
            ledger: ledger::lines(self.chapter, &card),
            search: search::entry(self.chapter, &card),
            card,
        }
    }

    fn card(&self, settings: &Settings) -> Card {
        let Self { chapter, draft, answers, .. } = self;
        let outline = &chapter.outline;
        let front = &chapter.page.document.front;
        let own = paths::by_default(&chapter.page.source.path);
        let fallback = if self.address.is_empty() { &settings.title } else { paths::split(&own).1 };
        let mut card = Card::generated(self.address, fallback);
        if !outline.title.is_empty() {
            card.title = answers.html(&draft.listed_title);
            card.title_text = chapter.text(&outline.title);
        }
        let mut description_text = chapter.text(&outline.description);
        if description_text.is_empty() {
            description_text = shorten(&chapter.text(&outline.text[outline.opening.clone()]), 200);
        }
        let labels = &outline.labels;
        let tally = |verdict: Verdict| {
            let mut claims = outline.claims.iter().filter(|claim| claim.verdict == verdict);
            let (count, on_purpose) =
                (claims.clone().count(), claims.all(|claim| claim.on_purpose));
            if count == 0 {
                return None;
            }
            let name = verdict.name();
            let anchor = format!("{name}-{}", card.url.trim_end_matches('/'));
            let words = if on_purpose { &labels["on_purpose"] } else { labels.verdict(verdict) };
            let text = labels.fill("tally", [("count", &count.to_string()), ("verdict", words)]);
            Some(Tally { name, count, text, anchor, on_purpose })
        };
        Card {
            description: answers.html(&draft.listed_description),
            description_text,
            authors: if front.authors.is_empty() { &settings.authors } else { &front.authors }
                .clone(),
            date: front.date.clone(),
            tags: tags(&front.place.tags),
            picture: draft.picture.clone(),
            playable: draft.playable,
            verdicts: VERDICTS.into_iter().filter_map(tally).collect(),
            extra: front.extra.clone(),
            ..card
        }
    }

    pub fn variables(&self, card: &Card, body: &'a Body) -> Variables<'a> {
        let Self { draft, answers, .. } = *self;
        let mut card = Card { description: answers.html(&draft.description), ..card.clone() };
        if !draft.title.is_empty() {
            card.title = answers.html(&draft.title);
        }
        Variables {
            card,
            content: answers.html(&body.html),
            contents: self.contents(),
            references: &answers.references,
            evidence: answers.html(&body.evidence),
            ..Variables::default()
        }
    }

    /// The two highest levels of heading, as nested lists.
    fn contents(&self) -> String {
        let headings = &self.chapter.outline.headings;
        let wanted =
            self.chapter.page.document.front.toc.unwrap_or(headings.len() >= SECTIONS_FOR_CONTENTS);
        let Some(top) = headings.iter().map(|heading| heading.level).min().filter(|_| wanted)
        else {
            return String::new();
        };
        let titled = headings.iter().zip(&self.draft.headings);
        let shown: Vec<_> = titled.filter(|(heading, _)| heading.level <= top + 1).collect();
        let mut html = String::from("<ol>");
        for section in shown.chunk_by(|_, (next, _)| next.level > top) {
            for (place, (heading, title)) in section.iter().enumerate() {
                let (link, title) = (fragment(&heading.anchor), self.answers.html(title));
                let (before, after) = match place {
                    0 => ("", ""),
                    1 => ("<ol>", "</li>"),
                    _ => ("", "</li>"),
                };
                put!(html, "{before}<li><a href=\"{link}\">{title}</a>{after}");
            }
            html += if section.len() > 1 { "</ol></li>" } else { "</li>" };
        }
        html + "</ol>"
    }
}

/// Each tag once, however it is spelt.
fn tags(labels: &[Label]) -> Vec<TagLink> {
    let mut seen = FxHashSet::default();
    let link = |label: &Label| {
        let url = encode(&paths::of_tag(label).ok()?);
        seen.insert(url.clone()).then(|| TagLink { name: label.name.clone(), url })
    };
    labels.iter().filter_map(link).collect()
}
