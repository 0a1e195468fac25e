//! The panels that say why each claim is believed.
//!
//! They are popovers, so they open without a script, and they stand after the essay, so that they
//! may hold any markup and never break up a sentence.

use std::collections::HashMap;
use std::sync::Arc;

use super::highlight;
use super::ledger::KERNEL_ANCHOR;
use super::markup::{Escaped, grouped, put, worded};
use crate::book::labels::Labels;
use crate::book::ledger::bindings;
use crate::book::outline::Grounds;
use crate::book::text::{encode, shorten};
use crate::book::{Claim, Rounding, Verdict};
use crate::lang::machine::{Certificate, Definitions};

/// A claim's further certificates are folded away.
const CERTIFICATES_IN_VIEW: usize = 4;

/// What a panel shows beside the claim itself.
pub struct Subject<'a> {
    pub id: usize,
    pub code: Option<&'a str>,
    /// The formal statement, typeset.
    pub formal: Option<String>,
    /// As HTML.
    pub value: Option<String>,
    pub grounds: Option<Grounds>,
    /// The way from the page to the site's root.
    pub root: &'a str,
    pub ledger: &'a str,
    pub labels: &'a Labels,
}

#[derive(Default)]
pub struct Panels {
    html: String,
    /// Each is printed once, however many claims use it.
    definitions: Vec<Arc<str>>,
    places: HashMap<Arc<str>, usize>,
}

impl Panels {
    pub fn add(&mut self, claim: &Claim, subject: &Subject) {
        let name = claim.verdict.name();
        let [title, evidence, close] =
            [name, "evidence", "close"].map(|key| Escaped(&subject.labels[key]));
        let meaning = Escaped(meaning(claim, subject));
        let facts = self.facts(claim, subject);
        let id = subject.id;
        put!(
            self.html,
            "<div class=\"evidence is-{name}\" id=\"quod-evidence-{id}\" popover role=\"dialog\" \
             aria-label=\"{evidence}\"><p><b class=\"verdict\">{title}</b> {meaning}</p>{facts}\
             <button class=\"close\" popovertarget=\"quod-evidence-{id}\" \
             popovertargetaction=\"hide\" aria-label=\"{close}\"></button></div>\n"
        );
    }

    fn facts(&mut self, claim: &Claim, subject: &Subject) -> String {
        let mut html = String::new();
        let labels = subject.labels;
        let mut row = |key: &str, details: Vec<String>| {
            if !details.is_empty() {
                put!(
                    html,
                    "<dt>{}</dt><dd>{}</dd>",
                    Escaped(&labels[key]),
                    details.join("</dd><dd>")
                );
            }
        };
        let texts = |texts: &[String]| texts.iter().map(|text| Escaped(text).to_string()).collect();
        let code = |values: &[_]| format!("<code>{}</code>", Escaped(&bindings(values)));
        let found = |values: &[_]| Vec::from_iter((!values.is_empty()).then(|| code(values)));
        let term = match (&subject.value, &claim.reading) {
            (Some(_), _) => "computed_as",
            (None, Some(_)) => "read_as",
            (None, None) => "statement",
        };
        let formal =
            subject.formal.iter().map(|html| format!("<div class=\"formal\">{html}</div>"));
        row(term, formal.chain(subject.code.map(listing)).collect());
        row("value", Vec::from_iter(subject.value.clone()));
        row("in_the_text", claim.roundings.iter().map(|each| rounding(each, labels)).collect());
        row("counterexample", found(&claim.counterexample));
        row("example", found(&claim.witness));
        row("covered", Vec::from_iter(coverage(claim, labels)));
        row("rests_on", texts(&claim.solved));
        let drawn = |seed: &String| worded(labels, "seed", [("seed", &Escaped(seed).to_string())]);
        row("chance", claim.seeds.iter().map(drawn).collect());
        row("kernel", Vec::from_iter(subject.code.map(|_| kernel(claim, subject))));
        let term = if claim.certificates.len() == 1 { "certificate" } else { "certificates" };
        row(term, certificates(&claim.certificates, subject));
        let Definitions { nearest, earlier_count, first_used } = &claim.definitions;
        first_used.iter().for_each(|code| _ = self.place(code));
        let earlier = (*earlier_count > 0).then(|| {
            let count = grouped(*earlier_count as u64);
            format!(
                "<a href=\"#quod-code-0\">{}</a>",
                worded(labels, "earlier", [("count", &count)])
            )
        });
        row(
            "definitions",
            earlier.into_iter().chain(nearest.iter().map(|c| self.cite(c))).collect(),
        );
        if html.is_empty() { html } else { format!("<dl>{html}</dl>") }
    }

    fn place(&mut self, code: &Arc<str>) -> usize {
        *self.places.entry(code.clone()).or_insert_with(|| {
            self.definitions.push(code.clone());
            self.definitions.len() - 1
        })
    }

    fn cite(&mut self, code: &Arc<str>) -> String {
        let index = self.place(code);
        let head = code.lines().find(|line| !line.starts_with('@')).unwrap_or_default();
        let head = shorten(head.trim(), 48);
        format!("<a class=\"code-link\" href=\"#quod-code-{index}\">{}</a>", Escaped(&head))
    }

    pub fn finish(mut self, labels: &Labels) -> String {
        if !self.definitions.is_empty() {
            let summary = Escaped(&labels["code_behind"]);
            put!(self.html, "<details class=\"code-behind\"><summary>{summary}</summary>\n");
            for (index, code) in self.definitions.iter().enumerate() {
                put!(self.html, "<div id=\"quod-code-{index}\">{}</div>\n", listing(code));
            }
            self.html += "</details>\n";
        }
        self.html
    }
}

fn meaning<'a>(claim: &Claim, subject: &Subject<'a>) -> &'a str {
    &subject.labels[match (subject.grounds, claim.verdict) {
        (Some(Grounds::Proof), _) => "argued_means",
        (Some(Grounds::Premises), _) => "drawn_means",
        (_, Verdict::Verified) if !claim.roundings.is_empty() => "agrees_as_rounded",
        (_, Verdict::Verified) if subject.value.is_some() => "agrees",
        (_, Verdict::Verified) if claim.witness.is_empty() => "computed_in_full",
        (_, Verdict::Verified) => "example_found",
        (_, verdict) => return subject.labels.meaning(verdict.name()),
    }]
}

fn rounding(Rounding { typed, finer, is_cut_off }: &Rounding, labels: &Labels) -> String {
    let key = if *is_cut_off { "cut_short" } else { "rounded" };
    Escaped(&labels.fill(key, [("value", finer), ("typed", typed)])).to_string()
}

/// A search that ends at an example has not been through its whole range.
fn coverage(claim: &Claim, labels: &Labels) -> Option<String> {
    let ranges = Escaped(&claim.ranges.join("; ")).to_string();
    let cases = match claim.cases {
        None => return (!ranges.is_empty()).then_some(ranges),
        Some(1) => worded(labels, "one_case", []),
        Some(count) => worded(labels, "many_cases", [("count", &grouped(count))]),
    };
    let has_stopped = !claim.counterexample.is_empty() || !claim.witness.is_empty();
    let key = match (ranges.is_empty(), has_stopped) {
        (true, _) => "cases_above",
        (false, false) => "cases_within",
        (false, true) => "cases_searched",
    };
    Some(worded(labels, key, [("cases", &cases), ("ranges", &ranges)]))
}

fn kernel(claim: &Claim, Subject { ledger, labels, .. }: &Subject) -> String {
    let label = |key| Escaped(&labels[key]);
    let part = match (claim.solved.is_empty(), claim.certified) {
        (true, _) => label("kernel_idle").to_string(),
        (false, true) => label("kernel_rechecked").to_string(),
        (false, false) => {
            format!(
                "<strong>{}</strong> {}",
                label("kernel_skipped"),
                label("kernel_skipped_means")
            )
        }
    };
    format!("{part} <a href=\"{ledger}#{KERNEL_ANCHOR}\">{}</a>", label("kernel_question"))
}

fn certificates(
    certificates: &[Certificate],
    Subject { root, labels, .. }: &Subject,
) -> Vec<String> {
    let describe = |Certificate { file, statement, holds }: &Certificate| {
        let name = Escaped(file.path.rsplit('/').next().unwrap_or_default());
        let answer = Escaped(&labels[if *holds { "proves" } else { "disproves" }]);
        let words = Escaped(&labels["download"]);
        let download = format!("<a href=\"{root}{}\" download>{words}</a>", encode(&file.path));
        let command = format!("<code>quod verify {name}</code>");
        let advice = worded(labels, "recheck", [("download", &download), ("command", &command)]);
        format!("{answer}{}{advice}", listing(statement))
    };
    let mut details: Vec<_> = certificates.iter().map(describe).collect();
    if details.len() > CERTIFICATES_IN_VIEW {
        let rest = details.split_off(CERTIFICATES_IN_VIEW);
        details.push(format!(
            "<details><summary>{}</summary><div>{}</div></details>",
            worded(labels, "more", [("count", &grouped(rest.len() as u64))]),
            rest.join("</div><div>"),
        ));
    }
    details
}

fn listing(code: &str) -> String {
    format!("<pre><code>{}</code></pre>", highlight::python(code.trim()))
}
