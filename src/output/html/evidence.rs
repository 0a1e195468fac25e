//! The panels that say why each claim is believed.
//!
//! They are popovers, so they open without a script, and they stand after the essay, so that they
//! may hold any markup and never break up a sentence.

use std::collections::HashMap;
use std::sync::Arc;

use super::highlight;
use super::ledger::KERNEL_ANCHOR;
use super::markup::{Escaped, grouped, put};
use crate::book::ledger::{Wording, bindings, wording};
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
        let Wording { name, title, .. } = wording(claim.verdict);
        let meaning = meaning(claim, subject);
        let facts = self.facts(claim, subject);
        let id = subject.id;
        put!(
            self.html,
            "<div class=\"evidence is-{name}\" id=\"quod-evidence-{id}\" popover role=\"dialog\" \
             aria-label=\"Evidence\"><p><b class=\"verdict\">{title}</b> {meaning}</p>{facts}\
             <button class=\"close\" popovertarget=\"quod-evidence-{id}\" \
             popovertargetaction=\"hide\" aria-label=\"Close\"></button></div>\n"
        );
    }

    fn facts(&mut self, claim: &Claim, subject: &Subject) -> String {
        let mut html = String::new();
        let mut row = |term: &str, details: Vec<String>| {
            if !details.is_empty() {
                put!(html, "<dt>{term}</dt><dd>{}</dd>", details.join("</dd><dd>"));
            }
        };
        let texts = |texts: &[String]| texts.iter().map(|text| Escaped(text).to_string()).collect();
        let code = |values: &[_]| format!("<code>{}</code>", Escaped(&bindings(values)));
        let found = |values: &[_]| Vec::from_iter((!values.is_empty()).then(|| code(values)));
        let term = match (&subject.value, &claim.reading) {
            (Some(_), _) => "Computed as",
            (None, Some(_)) => "Read as",
            (None, None) => "Statement",
        };
        let formal =
            subject.formal.iter().map(|html| format!("<div class=\"formal\">{html}</div>"));
        row(term, formal.chain(subject.code.map(listing)).collect());
        row("Value", Vec::from_iter(subject.value.clone()));
        row("In the text", claim.roundings.iter().map(rounding).collect());
        row("Counterexample", found(&claim.counterexample));
        row("Example", found(&claim.witness));
        row("Covered", Vec::from_iter(coverage(claim)));
        row("Rests on", texts(&claim.solved));
        let drawn =
            |seed: &String| format!("Random numbers were drawn, from seed {}.", Escaped(seed));
        row("Chance", claim.seeds.iter().map(drawn).collect());
        row("Kernel", Vec::from_iter(subject.code.map(|_| kernel(claim, subject.ledger))));
        let term = if claim.certificates.len() == 1 { "Certificate" } else { "Certificates" };
        row(term, certificates(&claim.certificates, subject.root));
        let Definitions { nearest, earlier_count, first_used } = &claim.definitions;
        first_used.iter().for_each(|code| _ = self.place(code));
        let earlier = (*earlier_count > 0).then(|| {
            let count = grouped(*earlier_count as u64);
            format!("<a href=\"#quod-code-0\">{count} earlier, in the code behind the claims</a>")
        });
        row(
            "Definitions",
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

    pub fn finish(mut self) -> String {
        if !self.definitions.is_empty() {
            self.html +=
                "<details class=\"code-behind\"><summary>The code behind the claims</summary>\n";
            for (index, code) in self.definitions.iter().enumerate() {
                put!(self.html, "<div id=\"quod-code-{index}\">{}</div>\n", listing(code));
            }
            self.html += "</details>\n";
        }
        self.html
    }
}

fn meaning(claim: &Claim, subject: &Subject) -> &'static str {
    match (subject.grounds, claim.verdict) {
        (Some(Grounds::Proof), _) => {
            "Argued in prose. No computation checks the argument, so it is for you to judge."
        }
        (Some(Grounds::Premises), _) => {
            "Drawn from the statements named beneath it. No computation checks that step."
        }
        (_, Verdict::Verified) if !claim.roundings.is_empty() => {
            "What is printed agrees with the computed value, as far as its digits go."
        }
        (_, Verdict::Verified) if subject.value.is_some() => {
            "What is printed agrees with the computed value."
        }
        (_, Verdict::Verified) if claim.witness.is_empty() => {
            "A finite statement, computed in full."
        }
        (_, Verdict::Verified) => "Settled by a computation, which found an example.",
        (_, verdict) => wording(verdict).meaning,
    }
}

fn rounding(Rounding { typed, finer, is_cut_off }: &Rounding) -> String {
    let (typed, finer) = (Escaped(typed), Escaped(finer));
    match is_cut_off {
        true => format!("{finer} is cut short to {typed}"),
        false => format!("{finer} is rounded to {typed}"),
    }
}

/// A search that ends at an example has not been through its whole range.
fn coverage(claim: &Claim) -> Option<String> {
    let ranges = Escaped(&claim.ranges.join("; ")).to_string();
    let cases = match claim.cases {
        None => return (!ranges.is_empty()).then_some(ranges),
        Some(1) => "1 case".to_owned(),
        Some(count) => format!("{} cases", grouped(count)),
    };
    let has_stopped = !claim.counterexample.is_empty() || !claim.witness.is_empty();
    Some(match (ranges.is_empty(), has_stopped) {
        (true, _) => format!("{cases} of the statement above"),
        (false, false) => format!("{cases} of the statement above, with {ranges}"),
        (false, true) => format!("{cases}, up to that one, in a search of {ranges}"),
    })
}

fn kernel(claim: &Claim, ledger: &str) -> String {
    let part = match (claim.solved.is_empty(), claim.certified) {
        (true, _) => "This was computed directly, with no solved game or proof to recheck.",
        (false, true) => "Rechecked each result under “Rests on”.",
        (false, false) => "<strong>Skipped.</strong> The solver’s work was not rechecked.",
    };
    format!("{part} <a href=\"{ledger}#{KERNEL_ANCHOR}\">What is the kernel?</a>")
}

fn certificates(certificates: &[Certificate], root: &str) -> Vec<String> {
    let describe = |Certificate { file, statement, holds }: &Certificate| {
        let name = Escaped(file.path.rsplit('/').next().unwrap_or_default());
        let answer = if *holds { "Proves" } else { "Disproves" };
        format!(
            "{answer}{}To recheck it, <a href=\"{root}{}\" download>download the certificate</a> \
             and run <code>quod verify {name}</code>",
            listing(statement),
            encode(&file.path),
        )
    };
    let mut details: Vec<_> = certificates.iter().map(describe).collect();
    if details.len() > CERTIFICATES_IN_VIEW {
        let rest = details.split_off(CERTIFICATES_IN_VIEW);
        details.push(format!(
            "<details><summary>{} more</summary><div>{}</div></details>",
            grouped(rest.len() as u64),
            rest.join("</div><div>"),
        ));
    }
    details
}

fn listing(code: &str) -> String {
    format!("<pre><code>{}</code></pre>", highlight::python(code.trim()))
}
