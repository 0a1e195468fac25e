//! What a line of `:::` opens: a statement, an aside, a figure or a plain group.

use super::attributes::{AttributeList, resembles_ours};
use super::cut::cut_trimmed;
use super::headers::{check_names, expectation, first_word, labels};
use super::mask::{Line, Masked, lookalikes};
use super::{Aside, Attributes, Fold, Label, NodeKind, StatementKind};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, Span};

/// Each kind's name, and then its short forms: Quarto's prefixes, and those usual in LaTeX.
const KINDS: [(&[&str], StatementKind); 13] = [
    (&["claim"], StatementKind::Claim),
    (&["theorem", "thm"], StatementKind::Theorem),
    (&["lemma", "lem"], StatementKind::Lemma),
    (&["proposition", "prp", "prop"], StatementKind::Proposition),
    (&["corollary", "cor"], StatementKind::Corollary),
    (&["conjecture", "cnj", "conj"], StatementKind::Conjecture),
    (&["definition", "def", "defn"], StatementKind::Definition),
    (&["example", "exm"], StatementKind::Example),
    (&["remark", "rem"], StatementKind::Remark),
    (&["algorithm", "alg"], StatementKind::Algorithm),
    (&["exercise", "exr"], StatementKind::Exercise),
    (&["proof"], StatementKind::Proof),
    (&["solution", "sol", "answer"], StatementKind::Solution),
];

const ASIDES: [&str; 11] = [
    "note",
    "tip",
    "hint",
    "info",
    "important",
    "warning",
    "attention",
    "caution",
    "danger",
    "error",
    "details",
];

/// Classes for what stands beside the text.
pub const MARGINAL: [&str; 5] = ["aside", "column-margin", "margin", "marginnote", "sidenote"];

/// How Quarto's classes for layout start. Their blocks read well one under another.
const LAYOUT: [&str; 10] = [
    "column",
    "panel-",
    "grid",
    "g-col",
    "cell",
    "center",
    "text-",
    "content-",
    "hidden",
    "unnumbered",
];

pub struct StatementHeader {
    pub kind: StatementKind,
    pub label: Option<Label>,
    pub uses: Vec<Label>,
    /// Where `expect=refuted` stands.
    pub expect_refuted: Option<Span>,
}

/// An aside, a figure or a division.
pub struct Group {
    pub kind: NodeKind,
    pub attributes: Box<Attributes>,
    /// Whether it is meant for another format, or for no reader.
    pub is_hidden: bool,
}

pub struct Div {
    pub line: Line,
    pub title: Option<Excerpt>,
    /// Whether a heading that opens it is its title, as in Quarto.
    pub takes_heading: bool,
}

pub fn statement_kind(name: &str) -> Option<StatementKind> {
    let is_named = |names: &[&str]| names.iter().any(|each| each.eq_ignore_ascii_case(name));
    KINDS.iter().find(|(names, _)| is_named(names)).map(|(_, kind)| *kind)
}

/// The kind that `name` is a slip for.
fn near_kind(name: &str) -> Option<(&'static str, StatementKind)> {
    let is_near =
        |kind: &str| name.len() < 20 && strsim::osa_distance(name, kind) <= 1 + kind.len() / 7;
    KINDS.iter().map(|(names, kind)| (names[0], *kind)).find(|(kind, _)| is_near(kind))
}

/// `info` is what follows the colons.
pub fn read(info: &Excerpt, out: &mut Masked) -> Div {
    if let Some(div) = titled_aside(info) {
        return div;
    }
    let (word, end) = first_word(&info.text);
    let mut list = AttributeList::read(info, end, &mut out.diagnostics);
    if !word.is_empty() {
        list.classes.insert(0, Label { name: word.into(), span: info.span(end - word.len()..end) });
    }
    let prefix = list.id.as_ref().and_then(|id| Some(id.name.split_once('-')?.0.to_owned()));
    let by_label = prefix.as_deref().filter(|prefix| prefix.len() == 3).and_then(statement_kind);
    let by_class = kind_among_classes(&mut list, out);
    let title = list.take("name").or_else(|| list.take("title"));
    let Some(kind) = by_class.or(by_label) else {
        return group(list, prefix.as_deref(), title, out);
    };
    pass_over_foreign(&mut list, out);
    if let Some((key, _)) = list.pairs.iter().find(|(key, _)| key.name == "name") {
        out.report(Diagnostic::error(key.span, "`name` is given twice"));
    }
    check_names(&list, "a statement", &[], &["name", "uses", "expect"], &mut out.diagnostics);
    let expect_refuted = expectation(&mut list, &mut out.diagnostics);
    let uses = list.take("uses").map(|value| labels(&value)).unwrap_or_default();
    let header = StatementHeader { kind, label: list.id, uses, expect_refuted };
    let takes_heading = title.is_none()
        && (by_class.is_none() || out.is_notebook || kind == StatementKind::Solution);
    Div { line: Line::OpenStatement { header, check: None }, title, takes_heading }
}

/// Takes out of a statement's list what is for another tool, and leaves any slip for ours.
fn pass_over_foreign(list: &mut AttributeList, out: &mut Masked) {
    let mut pass_over = |label: &Label, is_known: bool| {
        if !is_known {
            let message = format!("a statement takes no `{}`, so it is left out", label.name);
            out.remark(
                Diagnostic::warning(label.span, message)
                    .help("it takes `#id`, `name=`, `uses=` and `expect=`"),
            );
        }
    };
    list.classes.retain(|class| {
        let is_ours = is_hiding(&class.name) || resembles_ours(&class.name);
        let is_known = LAYOUT.iter().chain(&["callout"]).any(|start| class.name.starts_with(start));
        pass_over(class, is_ours || is_known);
        is_ours
    });
    list.pairs.retain(|(key, value)| {
        let is_ours = resembles_ours(&key.name) || lookalikes(&value.text).next().is_some();
        pass_over(key, is_ours || ["collapse", "icon", "appearance"].contains(&&*key.name));
        is_ours
    });
}

fn is_hiding(class: &str) -> bool {
    ["hidden", "content-hidden", "content-visible"].contains(&class)
}

/// Takes out the class that names a kind of statement, rightly or nearly.
fn kind_among_classes(list: &mut AttributeList, out: &mut Masked) -> Option<StatementKind> {
    let mut found = None;
    list.classes.retain(|Label { name, span }| {
        let kind = statement_kind(name).or_else(|| {
            let (near, kind) = near_kind(name)?;
            let error = Diagnostic::error(*span, format!("`{name}` is not a kind of statement"));
            out.report(error.help(format!("did you mean `{near}`?")));
            Some(kind)
        });
        if kind.is_some() && found.is_some() {
            out.report(Diagnostic::error(*span, "a statement can have only one kind"));
        }
        found = found.or(kind);
        kind.is_none()
    });
    found
}

/// `:::tip Title`, `:::tip[Title]` or `:::{tip} Title`, as in VitePress, Docusaurus and MyST.
fn titled_aside(info: &Excerpt) -> Option<Div> {
    let text = info.text.trim_start();
    let word = text.strip_prefix('{').unwrap_or(text);
    let rest = word.trim_start_matches(char::is_alphabetic);
    let kind = word[..word.len() - rest.len()].to_lowercase();
    let rest = if text.starts_with('{') { rest.strip_prefix('}')? } else { rest };
    let is_title = rest.is_empty() || rest.starts_with([' ', '[']);
    if !ASIDES.contains(&&*kind) || !is_title || rest.trim_start().starts_with('{') {
        return None;
    }
    let brackets = usize::from(rest.starts_with('[') && rest.ends_with(']'));
    let end = info.text.len();
    let title = cut_trimmed(info, end - rest.len() + brackets..end - brackets);
    let fold = if kind == "details" { Fold::Closed } else { Fold::Never };
    let kind = NodeKind::Aside(Aside { kind, fold });
    let line = Line::OpenGroup(Group { kind, attributes: Box::default(), is_hidden: false });
    Some(Div {
        line,
        title: Some(title).filter(|title| !title.text.is_empty()),
        takes_heading: false,
    })
}

fn group(
    mut list: AttributeList,
    prefix: Option<&str>,
    title: Option<Excerpt>,
    out: &mut Masked,
) -> Div {
    let mut names = list.classes.iter().chain(list.pairs.iter().map(|(key, _)| key));
    if let Some(name) = names.find(|name| resembles_ours(&name.name)) {
        out.report(
            Diagnostic::error(name.span, "this statement has no kind").help(list_of_kinds()),
        );
    }
    for (key, value) in &list.pairs {
        if let Some(range) = lookalikes(&value.text).next() {
            let message = format!("a directive cannot stand in `{}=`", key.name);
            out.report(Diagnostic::error(value.span(range), message).help("move it into the text"));
        }
    }
    let callout = list.classes.iter().rev().find_map(|class| match class.name.as_str() {
        name if ASIDES.contains(&name) => Some(name),
        name => name.strip_prefix("callout-"),
    });
    let callout = callout.or(list.has("callout").then_some("note")).map(str::to_lowercase);
    let is_marginal = MARGINAL.iter().any(|class| list.has(class));
    let takes_heading = callout.is_some() && title.is_none();
    let fold = match list.take("collapse") {
        Some(value) if value.text == "false" => Fold::Open,
        Some(_) => Fold::Closed,
        None => Fold::Never,
    };
    let kind = match (callout, prefix) {
        (Some(kind), _) => NodeKind::Aside(Aside { kind, fold }),
        (None, Some(prefix @ ("fig" | "tbl"))) => NodeKind::Figure { is_table: prefix == "tbl" },
        (None, _) if is_marginal => NodeKind::Aside(Aside { kind: String::new(), fold }),
        (None, _) => {
            let is_layout = |name: &str| LAYOUT.iter().any(|start| name.starts_with(start));
            if !list.classes.iter().any(|class| is_layout(&class.name))
                && let Some(Label { name, span }) = list.classes.first()
            {
                let message =
                    format!("`{name}` is no kind of statement or aside, so this is plain text");
                let help = format!("{}; for a style of your own, write a `<div>`", list_of_kinds());
                out.remark(Diagnostic::warning(*span, message).help(help));
            }
            NodeKind::Division
        }
    };
    let is_hidden = is_hidden(&list);
    Div {
        line: Line::OpenGroup(Group { kind, attributes: list.kept(), is_hidden }),
        title,
        takes_heading,
    }
}

/// Quarto's conditions, for HTML with no profile.
fn is_hidden(list: &AttributeList) -> bool {
    let holds = list.pairs.iter().all(|(key, value)| {
        let is_ours = key.name.ends_with("-format") && value.text.starts_with("html");
        match key.name.split('-').next() {
            Some("when") => is_ours,
            Some("unless") => !is_ours,
            _ => true,
        }
    });
    list.has("hidden") || list.has(if holds { "content-hidden" } else { "content-visible" })
}

fn list_of_kinds() -> String {
    format!("the kinds are {}", KINDS.map(|(names, _)| format!("`.{}`", names[0])).join(", "))
}
