//! The panels that say why each claim is believed.
//!
//! They are popovers, so they open without a script, and they stand after the essay, so that they
//! may hold any markup and never break up a sentence.

use std::collections::HashMap;
use std::sync::Arc;

use super::highlight;
use super::markup::{Escaped, grouped, put};
use crate::book::ledger::{Wording, bindings, wording};
use crate::book::outline::Grounds;
use crate::book::text::{encode, shorten};
use crate::book::{Claim, Verdict};
use crate::lang::machine::Definitions;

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
        let Wording { name, title, mut meaning } = wording(claim.verdict);
        if claim.verdict == Verdict::Verified {
            meaning = match (&subject.value, claim.witness.is_empty()) {
                (Some(_), _) => "What is printed agrees with the computed value.",
                (None, false) => "An example was found, and it settles the claim.",
                (None, true) => "A finite statement, computed in full.",
            };
        }
        meaning = match subject.grounds {
            Some(Grounds::Proof) => {
                "Argued in prose. No computation checks the argument, so it is for you to judge."
            }
            Some(Grounds::Premises) => {
                "Drawn from the statements named beneath it. No computation checks that step."
            }
            None => meaning,
        };
        let facts = self.facts(claim, subject);
        let id = subject.id;
        put!(
            self.html,
            "<div class=\"evidence is-{name}\" id=\"quod-evidence-{id}\" popover role=\"dialog\" \
             aria-label=\"Evidence\"><button class=\"close\" popovertarget=\"quod-evidence-{id}\" \
             popovertargetaction=\"hide\" aria-label=\"Close\"></button>\
             <p><b class=\"verdict\">{title}</b> {meaning}</p>{facts}</div>\n"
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
        row("Counterexample", found(&claim.counterexample));
        row("Example", found(&claim.witness));
        row("Range", texts(&claim.ranges));
        row("Cases", Vec::from_iter(claim.cases.map(grouped)));
        row("Rests on", texts(&claim.solved));
        let drawn =
            |seed: &String| format!("Random numbers were drawn, from seed {}.", Escaped(seed));
        row("Chance", claim.seeds.iter().map(drawn).collect());
        let kernel = match (claim.solved.is_empty(), claim.certified) {
            (true, _) => "Not involved: this was computed directly, with no solver.",
            (false, true) => "Rechecked all that this rests on.",
            (false, false) => "<strong>Skipped.</strong> The solver’s work was not rechecked.",
        };
        row("Kernel", Vec::from_iter(subject.code.map(|_| kernel.to_owned())));
        let certificates = claim.certificates.iter().map(|asset| {
            let name = Escaped(asset.path.rsplit('/').next().unwrap_or_default());
            format!("<a href=\"{}{}\" download>{name}</a>", subject.root, encode(&asset.path))
        });
        row("Certificate", certificates.collect());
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

fn listing(code: &str) -> String {
    format!("<pre><code>{}</code></pre>", highlight::python(code.trim()))
}
