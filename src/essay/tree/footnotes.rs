//! Makes sure that every footnote, and so every directive in one, reaches the page.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, SourceFile, Span};
use crate::essay::{Directive, starts};

#[derive(Default)]
pub struct Footnotes {
    definitions: Vec<(String, Span)>,
    open: Vec<String>,
    /// The footnotes that each footnote refers to; `None` stands for the page's own text.
    references: FxHashMap<Option<String>, Vec<String>>,
}

/// Labels match whatever their case.
pub fn normal_label(label: &str) -> String {
    label.to_uppercase().to_lowercase()
}

/// The fault, if the plain `[` at `at` starts a reference to a footnote.
pub fn undefined(masked: &Excerpt, at: usize) -> Option<Diagnostic> {
    let (before, rest) = masked.text.split_at_checked(at)?;
    let label = &rest[..starts::footnote_label(rest).filter(|_| !before.ends_with('\\'))?];
    let message = format!("there is no footnote `{label}`");
    let warning = Diagnostic::warning(masked.span(at..at + label.len()), message);
    Some(warning.help(format!("define it on a line that starts with `{label}:`")))
}

impl Footnotes {
    pub fn open(&mut self, label: &str, span: Span) {
        self.definitions.push((label.to_string(), span));
        self.open.push(label.to_string());
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    pub fn refer(&mut self, label: String) {
        self.references.entry(self.open.last().cloned()).or_default().push(label);
    }

    pub fn check(
        mut self,
        file: &SourceFile,
        directives: &[Directive],
        faults: &mut Vec<Diagnostic>,
    ) {
        let mut reached = FxHashSet::default();
        let mut waiting = self.references.remove(&None).unwrap_or_default();
        while let Some(label) = waiting.pop() {
            waiting.extend(self.references.remove(&Some(label.clone())).unwrap_or_default());
            reached.insert(label);
        }
        let mut seen = FxHashMap::default();
        for (label, whole) in &self.definitions {
            // As it was typed, which may be longer or shorter than `label`.
            let length = file.text[whole.range()].find("]:").map_or(0, |at| at + 1);
            let span = Span { end: whole.start + length as u32, ..*whole };
            if let Some(earlier) = seen.insert(label, span) {
                let error =
                    Diagnostic::error(span, format!("footnote `[^{label}]` is defined twice"));
                faults.push(error.label(earlier, "it is also defined here"));
            } else if !reached.contains(label) {
                let message = format!("nothing refers to footnote `[^{label}]`");
                let next =
                    directives.partition_point(|directive| directive.span.start < span.start);
                faults.push(
                    match directives.get(next).filter(|next| next.span.start < whole.end) {
                        Some(hidden) => Diagnostic::error(span, message)
                            .label(hidden.span, "so no reader would see this"),
                        None => Diagnostic::warning(span, message),
                    },
                );
            }
        }
    }
}
