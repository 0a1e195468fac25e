//! The list of every claim in the book, by verdict.

use super::markup::{Escaped, fragment, grouped, put};
use super::page::{Card, Digest};
use super::phrase::remark;
use crate::book::Chapter;
use crate::book::ledger::{self, VERDICTS, Wording, wording};

/// One page's lines under each verdict. The ledger stands one folder below the root.
pub fn lines(chapter: &Chapter, card: &Card) -> [String; VERDICTS.len()] {
    let entries: Vec<_> = ledger::entries(chapter).collect();
    VERDICTS.map(|verdict| {
        let mut html = String::new();
        for entry in entries.iter().filter(|entry| entry.claim.verdict == verdict) {
            let name = verdict.name();
            let url = format!("../{}{}", card.url, fragment(&entry.claim.anchor));
            let [before, own, after] = entry.quotation.each_ref().map(|part| Escaped(part));
            put!(html, "<li data-verdict=\"{name}\">{before}<a href=\"{url}\">{own}</a>{after}");
            if !entry.remark.is_empty() {
                put!(html, " <small>{}</small>", remark(&entry.remark));
            }
            html += "</li>\n";
        }
        html
    })
}

pub fn content(pages: &[&Digest]) -> String {
    let (mut totals, mut sections) = (String::new(), String::new());
    for (place, verdict) in VERDICTS.into_iter().enumerate() {
        let Wording { name, title, meaning } = wording(verdict);
        let tallies = pages.iter().flat_map(|page| &page.card.verdicts);
        let count: usize =
            tallies.filter(|tally| tally.name == name).map(|tally| tally.count).sum();
        if count == 0 {
            continue;
        }
        let count = grouped(count as u64);
        put!(totals, "<li class=\"is-{name}\"><a href=\"#{name}\"><b>{count}</b> {name}</a></li>");
        put!(
            sections,
            "<section class=\"ledger is-{name}\">\n<h2 id=\"{name}\">{title}</h2>\n<p>{meaning}</p>\n"
        );
        for page in pages.iter().filter(|page| !page.ledger[place].is_empty()) {
            put!(sections, "<h3>{}</h3>\n<ul>\n{}</ul>\n", page.card.title, page.ledger[place]);
        }
        sections += "</section>\n";
    }
    if totals.is_empty() {
        totals
    } else {
        format!("<ul class=\"totals\">{totals}</ul>\n{sections}")
    }
}
