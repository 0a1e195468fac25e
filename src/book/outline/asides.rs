//! Callouts, and groups that have only attributes.

use super::reader::{Place, Reader};
use crate::book::labels::Labels;
use crate::book::text::without_holes;
use crate::essay::{Aside, Node};

/// How urgent an aside looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Note,
    Tip,
    Important,
    Warning,
    Caution,
}

impl Tone {
    pub fn of(aside: &Aside) -> Self {
        match aside.kind.as_str() {
            "tip" | "hint" | "success" | "check" | "done" => Self::Tip,
            "important" => Self::Important,
            "warning" | "attention" => Self::Warning,
            "caution" | "danger" | "error" | "failure" | "fail" | "bug" => Self::Caution,
            _ => Self::Note,
        }
    }
}

/// What heads an aside that has no title.
pub fn aside_name(aside: &Aside, labels: &Labels) -> String {
    if let Some(name) = labels.all().get(&format!("aside_{}", aside.kind)) {
        return name.clone();
    }
    let (initial, rest) = aside.kind.split_at(aside.kind.ceil_char_boundary(1));
    initial.to_uppercase() + rest
}

impl<'a> Reader<'a> {
    pub fn aside(&mut self, aside: &Aside, node: &'a Node) {
        let (title, body) = node.title_and_body();
        if let Some(label) = node.label() {
            let name = match title.filter(|title| !title.is_empty()) {
                Some(title) => {
                    let title = without_holes(&self.copy(title));
                    self.outline.labels.fill("quoted", [("title", &title)])
                }
                None => aside_name(aside, &self.outline.labels),
            };
            self.target(label, &name, &name, None);
        }
        match title {
            Some(title) => self.within(Place::Boxed, title),
            None => self.text(&aside_name(aside, &self.outline.labels)),
        }
        self.outline.text.push('\n');
        self.blocks(body);
    }
}
