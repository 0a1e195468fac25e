//! The list of every claim in the book, by verdict.

use super::markup::{Escaped, fragment, grouped, put};
use super::page::{Card, Digest};
use super::phrase::remark;
use crate::book::Chapter;
use crate::book::ledger::{self, VERDICTS, Wording, wording};

/// The place in the key that each claim's evidence links to.
pub const KERNEL_ANCHOR: &str = "kernel";

/// Each term's anchor, name and meaning.
const KEY: [[&str; 3]; 4] = [
    [
        "solver",
        "Solver and prover",
        "The programs that work out who wins a game, and that search for a proof. They are fast and \
         intricate, so their answers are not taken on trust.",
    ],
    [
        KERNEL_ANCHOR,
        "Kernel",
        "A small, plain program that rechecks those answers: a solved game against its rules, and a \
         proof step by step. It uses none of their search code, so a mistake in a search cannot \
         pass as a result. Plain computation, such as a sum, does not go through it.",
    ],
    [
        "certificate",
        "Certificate",
        "A file that holds a whole proof. The command <code>quod verify FILE</code> runs the kernel \
         on it again, and prints the statement that it settles.",
    ],
    [
        "formal-statement",
        "Formal statement",
        "The code that was checked. No program can tell whether it says what the prose says, so the \
         evidence shows it for you to compare.",
    ],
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
        for Digest { card, ledger, .. } in pages {
            let Some(tally) = card.verdicts.iter().find(|tally| tally.name == name) else {
                continue;
            };
            put!(
                sections,
                "<h3 id=\"{}\">{} <small>{} {name}</small></h3>\n<ul>\n{}</ul>\n",
                Escaped(&tally.anchor),
                card.title,
                grouped(tally.count as u64),
                ledger[place],
            );
        }
        sections += "</section>\n";
    }
    if totals.is_empty() {
        totals
    } else {
        format!("<ul class=\"totals\">{totals}</ul>\n{}{sections}", key())
    }
}

fn key() -> String {
    let mut html = String::from("<dl class=\"key\">\n");
    for [anchor, term, meaning] in KEY {
        put!(html, "<div id=\"{anchor}\"><dt>{term}</dt><dd>{meaning}</dd></div>\n");
    }
    html + "</dl>\n"
}
