mod definitions;
mod dialects;
mod faults;
mod foreign;
mod forms;
mod front;
mod generated;
mod private;

use pulldown_cmark::{LinkType, Tag};

use super::*;
use crate::base::source::Sources;

fn read(text: &str) -> (Document, Vec<Diagnostic>) {
    parse(&Sources::default().add("a.md", text), &Limits::default())
}

#[track_caller]
fn clean(text: &str) -> Document {
    let (document, faults) = read(text);
    assert_eq!(faults, [], "{text}");
    document
}

/// The tree on one line, as in `Paragraph(a fill<x> math<y>)`.
fn outline(nodes: &[Node], document: &Document) -> String {
    let directive = |id: &DirectiveId| match &document.directives[id.0].kind {
        DirectiveKind::Block { code, setup: false } => format!("quod<{}>", code.text),
        DirectiveKind::Block { code, setup: true } => format!("setup<{}>", code.text),
        DirectiveKind::Fill { code, spec: None } => format!("fill<{}>", code.text),
        DirectiveKind::Fill { code, spec: Some(spec) } => {
            format!("fill<{} as {}>", code.text, spec.text)
        }
        DirectiveKind::Checked { code, typed, rough } => {
            format!("check<{} {} {}>", typed.text, if *rough { '~' } else { '=' }, code.text)
        }
        DirectiveKind::Statement(statement) => {
            format!("<{}>", statement.check.as_ref().map_or("", |code| &code.text))
        }
    };
    let label = |label: &Option<Label>| {
        label.as_ref().map_or(String::new(), |label| format!("#{}", label.name))
    };
    let head = |node: &Node| match &node.kind {
        NodeKind::Element(Tag::Heading { id: Some(id), .. }) => format!("Heading#{id}"),
        NodeKind::Element(Tag::Link { link_type: LinkType::Autolink, dest_url, .. })
            if dest_url.contains('.') =>
        {
            format!("Link<{dest_url}>")
        }
        NodeKind::Aside(Aside { kind, fold }) => format!("Aside<{kind} {fold:?}>"),
        NodeKind::Figure { is_table } => if *is_table { "TableFigure" } else { "Figure" }.into(),
        NodeKind::WikiLink(link) => {
            format!("Wiki<{}#{}>", link.page, link.heading.as_deref().unwrap_or(""))
        }
        NodeKind::Element(tag) => {
            format!("{tag:?}").chars().take_while(|c| c.is_alphabetic()).collect()
        }
        NodeKind::Text(text) | NodeKind::Html(text) => text.clone(),
        NodeKind::Code(code) => format!("`{code}`"),
        NodeKind::SoftBreak | NodeKind::HardBreak => "\n".to_string(),
        NodeKind::Math(math) => {
            let inner: String = math.directives.iter().map(|(_, id)| directive(id)).collect();
            let name = if math.display { "display" } else { "math" };
            format!("{name}<{}>{}{inner}", math.tex.text, label(&math.label))
        }
        NodeKind::Fill(id) | NodeKind::Checked(id) => directive(id),
        NodeKind::Block { directive: id, label: name, .. } => directive(id) + &label(name),
        NodeKind::Statement(statement) => {
            let name = outline(&statement.name, document);
            let claim = statement.claim.iter().map(directive).collect::<String>();
            format!("{:?}{}[{name}]{claim}", statement.kind, label(&statement.label))
        }
        NodeKind::Citation(cites) => {
            let cite = |Cite { key, mode, prefix, gap, suffix }: &Cite| {
                let [prefix, suffix] = [prefix, suffix].map(|nodes| outline(nodes, document));
                format!("{mode:?}<{prefix}|{}|{gap}{suffix}>", key.name)
            };
            cites.iter().map(cite).collect()
        }
        other => format!("{other:?}"),
    };
    let head = |node: &Node| {
        let Some(each) = &node.attributes else { return head(node) };
        let classes: String = each.classes.iter().map(|class| format!(".{class}")).collect();
        let width = each.width.as_ref().map_or(String::new(), |width| format!("={width}"));
        head(node) + &label(&each.label) + &classes + &width
    };
    let whole = |node: &Node| match node.children.is_empty() {
        true => head(node),
        false => format!("{}({})", head(node), outline(&node.children, document)),
    };
    nodes.iter().map(whole).collect()
}

/// Each essay must parse with no fault. The `Paragraph` around a lone one is left out.
#[track_caller]
fn assert_outlines(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let document = clean(text);
        let nodes = match &document.body[..] {
            [Node { kind: NodeKind::Element(Tag::Paragraph), children, .. }] => children,
            _ => &document.body,
        };
        assert_eq!(outline(nodes, &document), *expected, "{text}");
    }
}
