//! An essay as plain Markdown, for Hugo, Jekyll, Quarto and the like.
//!
//! It keeps to what they share: CommonMark with pipe tables, footnotes, `{#id}` on headings, and
//! maths between dollar signs.

mod blocks;
mod escape;
mod front;
mod inlines;
mod pictures;

use super::export::{Bundle, Essay, Printer};
use crate::book::outline::Outline;
use crate::essay::Dialect;

pub const PRINTER: Printer = Printer { print, keeps_tags: true };

struct Writer<'w, 'a> {
    bundle: &'w mut Bundle<'a>,
    outline: &'w Outline,
    /// What stands on each side of a formula in the line. kramdown knows only `$$`.
    dollars: &'static str,
    has_maths: bool,
    /// Whether the author left tags for the next tool to run.
    has_tags: bool,
}

fn print(essay: &Essay, bundle: &mut Bundle) {
    let outline = &*essay.chapter.outline;
    let dialect = essay.chapter.page.document.front.dialect.or(bundle.export.dialect);
    let dollars = if dialect == Some(Dialect::Jekyll) { "$$" } else { "$" };
    let mut writer = Writer { bundle, outline, dollars, has_maths: false, has_tags: false };
    let top = outline.title_anchor.as_deref();
    let is_labelled = |top: &&str| outline.targets.iter().any(|own| own.label.name == *top);
    let mut parts = Vec::from_iter(top.filter(is_labelled).map(escape::anchor));
    parts.push(writer.blocks(&essay.body));
    if !essay.works.is_empty() {
        let mut heading = String::from("## ");
        escape::text(&mut heading, &writer.bundle.export.labels()["references"], false);
        parts.push(heading);
        let entries = essay.chapter.works.iter().zip(&essay.works).map(|(work, entry)| {
            let anchor = escape::anchor(&format!("ref-{}", work.key()));
            format!("- {anchor}{}", writer.line(entry))
        });
        parts.push(Vec::from_iter(entries).join("\n"));
    }
    if !essay.tally.is_empty() {
        parts.extend(["* * *".into(), writer.paragraph(&essay.tally)]);
    }
    for (number, note) in &essay.notes {
        parts.push(blocks::indent(&writer.blocks(note), &format!("[^{number}]: "), "    "));
    }
    parts.retain(|part| !part.is_empty());
    let body = parts.join("\n\n");
    // Jekyll would read such braces as a template, even in code.
    let shuns_liquid = escape::has_template_braces(&body) && !writer.has_tags;
    let hints = [
        ("math", writer.has_maths.then_some(true)),
        ("render_with_liquid", shuns_liquid.then_some(false)),
    ];
    let front = front::matter(essay, writer.bundle.export, &hints);
    bundle.files.push((format!("{}.md", bundle.stem), format!("{front}\n{body}\n").into_bytes()));
}
