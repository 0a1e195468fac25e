//! Properties of essays put together at random.

use pulldown_cmark::{Event, Parser};

use super::*;

const ROUNDS: usize = 3_000;

const MARKDOWN: &str = "\n¦\n¦\n¦\n\n¦\n\n¦ ¦  ¦    ¦\t¦a¦é¦> ¦>¦- ¦1. ¦2) ¦# ¦\n===¦---¦*¦**¦_¦`¦``¦\n```\n¦\n~~~\n¦\
    [¦]¦![¦](b)¦](¦)¦\"¦[b]: ¦[^n]¦[^n]: ¦|¦\n|-|-|\n¦<¦<b>¦<div>¦<a b=\"¦<!--¦-->¦<http://a>¦&amp;¦...";
const OURS: &str = "$¦$$¦\\¦\\(¦\\)¦\\[¦\\]¦{¦}¦{{¦}}¦]{=¦]{.given}¦@a¦:::¦\n::: claim\n¦\n:::\n¦```quod¦\
    {caption=\"¦\\begin{align}¦\\end{align}¦\\val{¦\\checked{¦%¦%%¦---\ntitle: ¦\n---\n¦+++\n¦'¦\u{1a}¦\0¦\r";
const FOREIGN: &str = "\n> [!note]¦\n!!! tip\n    ¦\n::: {#fig-a}\n¦\n::: hidden\n¦\n::: {#thm-a}\n## ¦\n:::\n¦\
    \\begin{lemma}¦\\end{lemma}¦\\label{a}¦^[¦==¦[[a¦]]¦http://a.b¦www.a.b¦{#a}¦]{.ul}¦{: .a}¦{% a ¦%}¦{{< a ¦>}}¦\
    {{ site.url }}/¦{{< figure src=\"é\" caption=\"¦\" >}}¦<d-footnote>¦</d-footnote>¦<p markdown>¦\
    \n```{r}\n#| label: fig-a\n```\n¦\\@ref(a)¦\n: ¦文¦ ^abcdef¦{% comment %}¦{% endcomment %}";

/// Directives whose code is a name that nothing else has.
const DIRECTIVES: [&str; 6] = [
    "{{ NAME }}",
    "[8]{= NAME}",
    "$\\val{NAME}$",
    "\n$$\n\\checked{8}{NAME}\n$$\n",
    "\n```quod\nNAME\n```\n",
    "\n::: claim\n```check\nNAME\n```\n:::\n",
];

fn essay(random: &mut fastrand::Rng, parts: &[&str]) -> String {
    (0..random.usize(..20)).map(|_| parts[random.usize(..parts.len())]).collect()
}

fn walk<'a>(nodes: &'a [Node], visit: &mut impl FnMut(&'a Node)) {
    for node in nodes {
        visit(node);
        if let NodeKind::Statement(statement) = &node.kind {
            walk(&statement.name, visit);
        }
        walk(&node.children, visit);
    }
}

fn all_nodes(document: &Document) -> Vec<&Node> {
    let (front, mut nodes) = (&document.front, Vec::new());
    for part in front.title.iter().chain(&front.description).chain([&document.body]) {
        walk(part, &mut |node| nodes.push(node));
    }
    nodes
}

fn code(directive: &Directive) -> &str {
    match &directive.kind {
        DirectiveKind::Block { code, .. }
        | DirectiveKind::Fill { code, .. }
        | DirectiveKind::Checked { code, .. } => &code.text,
        DirectiveKind::Statement(statement) => {
            statement.check.as_ref().map_or("", |code| &code.text)
        }
    }
}

#[test]
fn any_text_gives_a_tree_that_names_each_directive_once() {
    let parts: Vec<_> = MARKDOWN
        .split('¦')
        .chain(OURS.split('¦'))
        .chain(FOREIGN.split('¦'))
        .chain(DIRECTIVES)
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..ROUNDS {
        let text = essay(&mut random, &parts);
        let (document, faults) = read(&text);
        let mut named = Vec::new();
        for node in all_nodes(&document) {
            assert!(text.get(node.span.range()).is_some(), "{text:?}");
            match &node.kind {
                NodeKind::Fill(id)
                | NodeKind::Checked(id)
                | NodeKind::Block { directive: id, .. } => named.push(id.0),
                NodeKind::Math(math) => {
                    named.extend(math.directives.iter().map(|(_, id)| id.0));
                    if let crate::essay::MathRole::Claim(id) = math.role {
                        named.push(id.0);
                    }
                }
                NodeKind::Statement(statement) => named.extend(statement.claim.map(|id| id.0)),
                _ => {}
            }
        }
        named.sort_unstable();
        assert!(named.into_iter().eq(0..document.directives.len()), "{text:?}");
        assert!(document.directives.is_sorted_by_key(|directive| directive.span.start), "{text:?}");
        assert!(faults.iter().all(|fault| fault.span.end as usize <= text.len()), "{text:?}");
    }
}

/// Whether plain pulldown-cmark reads the text at `at` as code or as HTML.
fn is_quoted(text: &str, at: usize) -> bool {
    Parser::new_ext(text, OPTIONS).into_offset_iter().any(|(event, range)| {
        let is_quote = matches!(
            event,
            Event::Code(_)
                | Event::InlineHtml(_)
                | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
        );
        is_quote && range.contains(&at)
    })
}

#[test]
fn a_directive_runs_or_is_code_or_is_an_error() {
    assert!(directives_that_run(MARKDOWN.split('¦').collect()) > ROUNDS / 2);
    let foreign = MARKDOWN.split('¦').chain(FOREIGN.split('¦'));
    assert!(directives_that_run(foreign.collect()) > ROUNDS / 10);
}

fn directives_that_run(parts: Vec<&str>) -> usize {
    let mut random = fastrand::Rng::with_seed(2);
    let mut ran = 0;
    for _ in 0..ROUNDS {
        let directive = DIRECTIVES[random.usize(..DIRECTIVES.len())];
        let (before, after) = (essay(&mut random, &parts), essay(&mut random, &parts));
        let text = format!("{before}{directive}{after}");
        let (document, faults) = read(&text);
        if faults.iter().any(Diagnostic::is_error) {
            continue;
        }
        let runs = document.directives.iter().filter(|found| code(found).trim() == "NAME").count();
        let at = text.find("NAME").unwrap();
        let is_told = faults
            .iter()
            .any(|fault| fault.span.range().contains(&at) || fault.message.contains("indentation"));
        let is_private = text[..at].contains("{% comment %}");
        // Plain Markdown does not see the fences inside HTML that is marked `markdown`.
        let is_listed = all_nodes(&document).iter().any(|node| {
            matches!(node.kind, NodeKind::Element(Tag::CodeBlock(_)))
                && node.span.range().contains(&at)
        });
        let is_excused = is_quoted(&text, at) || is_listed || is_told || is_private;
        assert!(runs == 1 || (runs == 0 && is_excused), "{text:?}");
        ran += runs;
    }
    ran
}

#[test]
fn plain_markdown_is_not_masked() {
    let parts: Vec<_> = MARKDOWN.split('¦').collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..ROUNDS {
        let text = format!("a\n\n{}", essay(&mut random, &parts));
        let file = Sources::default().add("a.md", text.as_str());
        let mut masked = mask::Masked::new(&file, Origin::default());
        blocks::scan(&mut masked, 0, 200);
        assert_eq!((masked.text.text, masked.diagnostics), (text, vec![]));
    }
}
