//! The Atom feed and the sitemap.

use super::Settings;
use super::markup::{Escaped, put};
use super::page::Card;
use super::routes::FEED;
use crate::book::text::encode;

const ENTRIES: usize = 100;
const PROLOGUE: &str = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n";

/// With no `base` the links are relative, which Atom allows.
pub fn atom(settings: &Settings, base: Option<&str>, essays: &[&Card]) -> String {
    let mut essays = essays.to_vec();
    essays.sort_by(|a, b| b.date.cmp(&a.date));
    // Atom needs a time, and the clock would make each build differ.
    let latest = essays.first().and_then(|card| card.date.as_deref()).unwrap_or("1970-01-01");
    let link = |url: &str| Escaped(&format!("{}{url}", base.unwrap_or("./"))).to_string();
    let id = |url: &str| match base {
        Some(base) if base.contains("://") => link(url),
        _ => format!("urn:quod:{}/{url}", encode(&settings.title)),
    };
    let authors = |names: &[String]| -> String {
        names
            .iter()
            .map(|name| format!("<author><name>{}</name></author>\n", Escaped(name)))
            .collect()
    };
    let mut xml = String::from(PROLOGUE);
    let (language, title) = (Escaped(&settings.language), Escaped(&settings.title));
    put!(xml, "<feed xmlns=\"http://www.w3.org/2005/Atom\" xml:lang=\"{language}\">\n");
    put!(
        xml,
        "<title>{title}</title>\n<id>{}</id>\n<updated>{latest}T00:00:00Z</updated>\n",
        id("")
    );
    put!(xml, "<link href=\"{}\"/>\n<link rel=\"self\" href=\"{}\"/>\n", link(""), link(FEED));
    if let Some(description) = &settings.description {
        put!(xml, "<subtitle>{}</subtitle>\n", Escaped(description));
    }
    let anonymous = std::slice::from_ref(&settings.title);
    xml += &authors(if settings.authors.is_empty() { anonymous } else { &settings.authors });
    for card in essays.iter().take(ENTRIES) {
        let (title, date) = (Escaped(&card.title_text), card.date.as_deref().unwrap_or(latest));
        put!(xml, "<entry>\n<title>{title}</title>\n<id>{}</id>\n", id(&card.url));
        put!(xml, "<link href=\"{}\"/>\n<updated>{date}T00:00:00Z</updated>\n", link(&card.url));
        for tag in &card.tags {
            put!(xml, "<category term=\"{}\"/>\n", Escaped(&tag.name));
        }
        let summary = Escaped(&card.description_text);
        put!(xml, "{}<summary>{summary}</summary>\n</entry>\n", authors(&card.authors));
    }
    xml + "</feed>\n"
}

pub fn sitemap(base: &str, cards: &[&Card]) -> String {
    let mut xml =
        format!("{PROLOGUE}<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
    for card in cards {
        put!(xml, "<url><loc>{}{}</loc>", Escaped(base), card.url);
        if let Some(date) = &card.date {
            put!(xml, "<lastmod>{date}</lastmod>");
        }
        xml += "</url>\n";
    }
    xml + "</urlset>\n"
}
