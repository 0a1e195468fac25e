//! The list of every claim in the book, by verdict.

use super::draft::{Hole, Listed};
use super::evidence::{VERDICTS, Wording, wording};
use super::markup::{Escaped, fragment, grouped, put, shorten};
use super::page::{Card, Digest, Filled};

/// Bytes of a sentence shown on each side of a checked number.
const CONTEXT: usize = 90;
const STOPS: [&str; 5] = ["\n", ". ", "? ", "! ", ".) "];
const LONGEST_CLAIM: usize = 400;

/// One page's lines under each verdict. The ledger stands one folder below the root.
pub fn lines(page: &Filled, card: &Card) -> [String; VERDICTS.len()] {
    let mut cautions = vec![""; page.draft.statements.len()];
    for (hole, answer) in page.draft.holes.iter().zip(&page.answers.holes) {
        if let Hole::Uses(statement) = hole {
            cautions[*statement] = &answer.text;
        }
    }
    VERDICTS.map(|verdict| {
        let mut html = String::new();
        for claim in page.draft.claims.iter().filter(|claim| claim.verdict == verdict) {
            let (name, url) =
                (wording(verdict).name, format!("../{}{}", card.url, fragment(&claim.anchor)));
            put!(html, "<li data-verdict=\"{name}\">{}", quotation(page, claim, &url));
            let caution = claim.statement.map_or("", |statement| cautions[statement]);
            let remark = format!("{} {}", claim.detail, Escaped(caution));
            if !remark.trim().is_empty() {
                put!(html, " <small>{}</small>", remark.trim());
            }
            html += "</li>\n";
        }
        html
    })
}

/// A statement whole, or a checked span within its sentence.
fn quotation(page: &Filled, claim: &Listed, url: &str) -> String {
    let text = &page.draft.text;
    let own = shorten(&page.answers.text(&text[claim.text.clone()]), LONGEST_CLAIM);
    if let Some(statement) = claim.statement {
        let name = &page.draft.statements[statement].name;
        let rest = Escaped(own.strip_prefix(name).unwrap_or(&own));
        return format!("<a href=\"{url}\">{name}</a>{rest}");
    }
    let (before, after) = (lead_in(&text[..claim.text.start]), lead_out(&text[claim.text.end..]));
    // The bar keeps the spaces next to the claim from being trimmed.
    let (before, after) =
        (page.answers.text(&(before + "|")), page.answers.text(&format!("|{after}")));
    let (before, after) = (Escaped(&before[..before.len() - 1]), Escaped(&after[1..]));
    format!("{before}<a href=\"{url}\">{}</a>{after}", Escaped(&own))
}

/// Both cut only at white space, so never inside a hole's marker.
fn lead_in(text: &str) -> String {
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(CONTEXT))..];
    let stops = STOPS.iter();
    match stops.filter_map(|stop| Some(near.rfind(stop)? + stop.len())).max() {
        Some(start) => near[start..].to_owned(),
        None if near.len() == text.len() => near.to_owned(),
        None => format!("…{}", near.split_once(' ').map_or("", |(_, words)| words)),
    }
}

fn lead_out(text: &str) -> String {
    let near = &text[..text.floor_char_boundary(CONTEXT)];
    match STOPS.iter().filter_map(|stop| near.find(stop)).min() {
        Some(end) => near[..=end].to_owned(),
        None if near.len() == text.len() => near.to_owned(),
        None => format!("{}…", near.rsplit_once(' ').map_or("", |(words, _)| words)),
    }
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
