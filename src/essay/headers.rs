//! What the opening line of a fence or of a formula asks for.

use super::Label;
use super::attributes::AttributeList;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};

pub enum Fence {
    /// With its caption.
    Quod(BlockHeader, Option<Excerpt>),
    Check,
    Math(FormulaHeader),
    Misspelt,
    /// Code to be shown.
    Other,
}

pub struct BlockHeader {
    pub label: Option<Label>,
    pub setup: bool,
    pub show: bool,
    pub wide: bool,
    pub cover: bool,
}

#[derive(Default)]
pub struct FormulaHeader {
    pub label: Option<Label>,
    pub is_given: bool,
    pub check: Option<CheckHeader>,
}

impl FormulaHeader {
    pub fn is_empty(&self) -> bool {
        self.label.is_none() && !self.is_given && self.check.is_none()
    }
}

pub struct CheckHeader {
    pub clauses: Option<Excerpt>,
    pub uses: Vec<Label>,
    pub expect_refuted: bool,
}

/// The first word of a header, and where it ends.
pub fn first_word(info: &str) -> (&str, usize) {
    let text = info.trim_start();
    let word = &text[..text.find([' ', '\t', '{']).unwrap_or(text.len())];
    (word, info.len() - text.len() + word.len())
}

/// The language of ours that a fence's header names, rightly or nearly.
fn intended_language(info: &str) -> Option<&'static str> {
    let bare = info.trim_start().split('"').step_by(2).collect::<String>().to_lowercase();
    let words = bare.split([' ', '\t', '{', '}', ',']).filter(|word| !word.is_empty());
    words.enumerate().find_map(|(index, word)| {
        let is_language =
            index == 0 || word.starts_with('.') || (bare.starts_with('{') && word == "quod");
        let word = word.trim_start_matches('.');
        let stem = word.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        ["quod", "check"].into_iter().find(|ours| {
            let is_near = || word.len() < 10 && strsim::osa_distance(word, ours) <= 1;
            is_language && (stem == *ours || word == format!("{ours}ed") || is_near())
        })
    })
}

/// Whether a fence with this header is meant to run.
pub fn is_ours(info: &str) -> bool {
    intended_language(info).is_some()
}

pub fn fence(info: &Excerpt, faults: &mut Vec<Diagnostic>) -> Fence {
    let (word, end) = first_word(&info.text);
    if word == "math" {
        return Fence::Math(formula(info, end, faults));
    }
    let Some(language) = intended_language(&info.text) else { return Fence::Other };
    let mut attribute_faults = Vec::new();
    let mut attributes = AttributeList::read(info, end, &mut attribute_faults);
    let is_class = attributes.has(language);
    if word != language && !(word.is_empty() && is_class) {
        let message = format!("`{}` is not a block that runs", info.text.trim());
        let help =
            format!("did you mean `{language}`? To show code without running it, write `text`");
        faults.push(
            Diagnostic::error(info.span(end - word.len()..info.text.len()), message).help(help),
        );
        return Fence::Misspelt;
    }
    faults.append(&mut attribute_faults);
    attributes.classes.retain(|class| class.name != language);
    if language == "check" {
        check_names(&attributes, "a `check` block", &[], &[], faults);
        if let Some(label) = attributes.id {
            let error = Diagnostic::error(label.span, "a `check` block takes no label");
            faults.push(error.help("put it on the statement's `:::` line"));
        }
        return Fence::Check;
    }
    let classes = ["setup", "show", "wide", "cover"];
    check_names(&attributes, "a `quod` block", &classes, &["caption"], faults);
    let [setup, show, wide, cover] = classes.map(|class| attributes.has(class));
    let caption = attributes.take("caption");
    Fence::Quod(BlockHeader { label: attributes.id, setup, show, wide, cover }, caption)
}

pub fn expectation(attributes: &mut AttributeList, faults: &mut Vec<Diagnostic>) -> Option<Span> {
    let value = attributes.take("expect")?;
    if value.text != "refuted" {
        let message = format!("`expect` cannot be `{}`", value.text);
        faults.push(Diagnostic::error(value.whole(), message).help("its one value is `refuted`"));
    }
    Some(value.whole())
}

/// Reads the attributes of a formula, from `start`.
pub fn formula(info: &Excerpt, start: usize, faults: &mut Vec<Diagnostic>) -> FormulaHeader {
    let mut attributes = AttributeList::read(info, start, faults);
    let [is_checked, is_given] = ["check", "given"].map(|class| attributes.has(class));
    if !is_checked {
        let classes = ["check", "given"];
        check_names(&attributes, "a formula with no `.check`", &classes, &[], faults);
        return FormulaHeader { label: attributes.id, is_given, check: None };
    }
    check_names(&attributes, "a checked formula", &["check"], &["for", "uses", "expect"], faults);
    let check = CheckHeader {
        clauses: attributes.take("for"),
        uses: attributes.take("uses").map(|value| labels(&value)).unwrap_or_default(),
        expect_refuted: expectation(&mut attributes, faults).is_some(),
    };
    FormulaHeader { label: attributes.id, is_given, check: Some(check) }
}

pub fn labels(list: &Excerpt) -> Vec<Label> {
    let mut at = 0;
    let words = list.text.split([' ', '\t', ',']).filter_map(|word| {
        let span = list.span(at..at + word.len());
        at += word.len() + 1;
        let name = word.trim_start_matches(['@', '#']).to_string();
        (!word.is_empty()).then_some(Label { name, span })
    });
    words.collect()
}

/// Reports each class or key that `owner` does not take, and each key that is repeated.
pub fn check_names(
    attributes: &AttributeList,
    owner: &str,
    classes: &[&str],
    keys: &[&str],
    faults: &mut Vec<Diagnostic>,
) {
    let spelt = classes.iter().map(|class| format!("`.{class}`"));
    let allowed: Vec<_> = spelt.chain(keys.iter().map(|key| format!("`{key}=`"))).collect();
    let unknown = |label: &Label, shown: String, known: &[&str]| {
        let error = Diagnostic::error(label.span, format!("{owner} takes no `{shown}`"));
        if allowed.is_empty() {
            return error;
        }
        error.help(format!("it takes {}", allowed.join(", "))).suggest(&label.name, known.to_vec())
    };
    for class in attributes.classes.iter().filter(|class| !classes.contains(&&*class.name)) {
        faults.push(unknown(class, format!(".{}", class.name), classes));
    }
    let mut seen = Vec::new();
    for (key, _) in &attributes.pairs {
        if !keys.contains(&&*key.name) {
            faults.push(unknown(key, format!("{}=", key.name), keys));
        } else if seen.contains(&&key.name) {
            faults.push(Diagnostic::error(key.span, format!("`{}` is given twice", key.name)));
        } else {
            seen.push(&key.name);
        }
    }
}
