//! What the opening line of a fence or of a statement asks for.

use super::attributes::Attributes;
use super::{Label, StatementKind};
use crate::base::diagnostic::{Diagnostic, nearest};
use crate::base::source::{Excerpt, Span};

const KINDS: [(&str, StatementKind); 10] = [
    ("claim", StatementKind::Claim),
    ("theorem", StatementKind::Theorem),
    ("lemma", StatementKind::Lemma),
    ("proposition", StatementKind::Proposition),
    ("corollary", StatementKind::Corollary),
    ("conjecture", StatementKind::Conjecture),
    ("definition", StatementKind::Definition),
    ("example", StatementKind::Example),
    ("remark", StatementKind::Remark),
    ("proof", StatementKind::Proof),
];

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

pub struct StatementHeader {
    pub kind: StatementKind,
    pub label: Option<Label>,
    pub uses: Vec<Label>,
    /// Where `expect=refuted` stands.
    pub expect_refuted: Option<Span>,
}

/// The first word of a header, and where it ends.
fn first_word(info: &str) -> (&str, usize) {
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
    let mut attributes = Attributes::read(info, end, &mut attribute_faults);
    let is_class = attributes.classes.iter().any(|class| class.name == language);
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
    let has = |name: &str| attributes.classes.iter().any(|class| class.name == name);
    let [setup, show, wide, cover] = classes.map(has);
    let caption = take(&mut attributes, "caption");
    Fence::Quod(BlockHeader { label: attributes.id, setup, show, wide, cover }, caption)
}

/// Gives the statement's name too.
pub fn statement(
    info: &Excerpt,
    faults: &mut Vec<Diagnostic>,
) -> (StatementHeader, Option<Excerpt>) {
    let (word, end) = first_word(&info.text);
    let known_faults = faults.len();
    let mut attributes = Attributes::read(info, end, faults);
    let mut classes = std::mem::take(&mut attributes.classes);
    if !word.is_empty() {
        classes.insert(0, Label { name: word.to_string(), span: info.span(end - word.len()..end) });
    }
    if classes.is_empty() && faults.len() == known_faults {
        let error =
            Diagnostic::error(info.span(end..info.text.len()), "this statement has no kind");
        faults.push(error.help(list_of_kinds()));
    }
    let kind = statement_kind(&classes, faults);
    check_names(&attributes, "a statement", &[], &["name", "uses", "expect"], faults);
    let expect_refuted = expectation(&mut attributes, faults);
    let uses = take(&mut attributes, "uses").map(|value| labels(&value)).unwrap_or_default();
    let name = take(&mut attributes, "name");
    (StatementHeader { kind, label: attributes.id, uses, expect_refuted }, name)
}

fn expectation(attributes: &mut Attributes, faults: &mut Vec<Diagnostic>) -> Option<Span> {
    let value = take(attributes, "expect")?;
    if value.text != "refuted" {
        let message = format!("`expect` cannot be `{}`", value.text);
        faults.push(Diagnostic::error(value.whole(), message).help("its one value is `refuted`"));
    }
    Some(value.whole())
}

/// Reads the attributes of a formula, from `start`.
pub fn formula(info: &Excerpt, start: usize, faults: &mut Vec<Diagnostic>) -> FormulaHeader {
    let mut attributes = Attributes::read(info, start, faults);
    let has = |name: &str| attributes.classes.iter().any(|class| class.name == name);
    let [is_checked, is_given] = ["check", "given"].map(has);
    if !is_checked {
        let classes = ["check", "given"];
        check_names(&attributes, "a formula with no `.check`", &classes, &[], faults);
        return FormulaHeader { label: attributes.id, is_given, check: None };
    }
    check_names(&attributes, "a checked formula", &["check"], &["for", "uses", "expect"], faults);
    let check = CheckHeader {
        clauses: take(&mut attributes, "for"),
        uses: take(&mut attributes, "uses").map(|value| labels(&value)).unwrap_or_default(),
        expect_refuted: expectation(&mut attributes, faults).is_some(),
    };
    FormulaHeader { label: attributes.id, is_given, check: Some(check) }
}

fn statement_kind(classes: &[Label], faults: &mut Vec<Diagnostic>) -> StatementKind {
    let named = |name: &str| KINDS.iter().find(|(kind, _)| *kind == name).map(|(_, kind)| *kind);
    let mut found = None;
    for Label { name, span } in classes {
        match named(name) {
            Some(_) if found.is_some() => {
                faults.push(Diagnostic::error(*span, "a statement can have only one kind"));
            }
            Some(kind) => found = Some(kind),
            None => {
                let error =
                    Diagnostic::error(*span, format!("`{name}` is not a kind of statement"));
                faults.push(error.help(list_of_kinds()).suggest(name, KINDS.map(|(kind, _)| kind)));
            }
        }
    }
    let near = || named(nearest(&classes.first()?.name, KINDS.map(|(kind, _)| kind))?);
    found.or_else(near).unwrap_or(StatementKind::Remark)
}

fn list_of_kinds() -> String {
    format!("the kinds are {}", KINDS.map(|(kind, _)| format!("`.{kind}`")).join(", "))
}

fn labels(list: &Excerpt) -> Vec<Label> {
    let mut at = 0;
    let words = list.text.split([' ', '\t', ',']).filter_map(|word| {
        let span = list.span(at..at + word.len());
        at += word.len() + 1;
        let name = word.trim_start_matches(['@', '#']).to_string();
        (!word.is_empty()).then_some(Label { name, span })
    });
    words.collect()
}

fn take(attributes: &mut Attributes, key: &str) -> Option<Excerpt> {
    let index = attributes.pairs.iter().position(|(label, _)| label.name == key)?;
    Some(attributes.pairs.remove(index).1)
}

/// Reports each class or key that `owner` does not take, and each key that is repeated.
fn check_names(
    attributes: &Attributes,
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
