//! The list of every claim in the book, by verdict.

use super::markup::{Escaped, fragment, grouped, put, worded};
use super::page::{Card, Digest};
use super::phrase::remark;
use crate::book::Chapter;
use crate::book::labels::Labels;
use crate::book::ledger::{self, VERDICTS};

/// The place in the key that each claim's evidence links to.
pub const KERNEL_ANCHOR: &str = "kernel";

/// Each term's anchor and label.
const KEY: [[&str; 2]; 4] = [
    ["solver", "solver"],
    [KERNEL_ANCHOR, "kernel"],
    ["certificate", "certificate"],
    ["formal-statement", "formal_statement"],
];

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

pub fn content(pages: &[&Digest], labels: &Labels) -> String {
    let (mut totals, mut sections) = (String::new(), String::new());
    for (place, verdict) in VERDICTS.into_iter().enumerate() {
        let name = verdict.name();
        let [title, meaning] = [&labels[name], labels.meaning(name)].map(Escaped);
        let words = Escaped(labels.verdict(verdict)).to_string();
        let counted =
            |count: &str| worded(labels, "tally", [("count", count), ("verdict", &words)]);
        let tallies = pages.iter().flat_map(|page| &page.card.verdicts);
        let count: usize =
            tallies.filter(|tally| tally.name == name).map(|tally| tally.count).sum();
        if count == 0 {
            continue;
        }
        let count = counted(&format!("<b>{}</b>", grouped(count as u64)));
        put!(totals, "<li class=\"is-{name}\"><a href=\"#{name}\">{count}</a></li>");
        put!(
            sections,
            "<section class=\"ledger is-{name}\">\n<h2 id=\"{name}\">{title}</h2>\n<p>{meaning}</p>\n"
        );
        for Digest { card, ledger, .. } in pages {
            let Some(tally) = card.verdicts.iter().find(|tally| tally.name == name) else {
                continue;
            };
            put!(
                sections,
                "<h3 id=\"{}\">{} <small>{}</small></h3>\n<ul>\n{}</ul>\n",
                Escaped(&tally.anchor),
                card.title,
                counted(&grouped(tally.count as u64)),
                ledger[place],
            );
        }
        sections += "</section>\n";
    }
    if totals.is_empty() {
        totals
    } else {
        format!("<ul class=\"totals\">{totals}</ul>\n{}{sections}", key(labels))
    }
}

fn key(labels: &Labels) -> String {
    let mut html = String::from("<dl class=\"key\">\n");
    for [anchor, key] in KEY {
        let term = Escaped(&labels[key]);
        let command = [("command", "<code>quod verify FILE</code>")];
        let meaning = worded(labels, &format!("{key}_means"), command);
        put!(html, "<div id=\"{anchor}\"><dt>{term}</dt><dd>{meaning}</dd></div>\n");
    }
    html + "</dl>\n"
}
