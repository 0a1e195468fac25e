//! Words, links, references and notes.

use super::html::Tags;
use super::{Place, Writer, escape};
use crate::base::source::Span;
use crate::output::export::tree::{Inline, Style, Target};

impl Writer<'_, '_> {
    pub fn inlines(&mut self, inlines: &[Inline]) -> String {
        let mut out = String::new();
        let mut tags = Tags::default();
        let mut follows_display = false;
        for inline in inlines {
            let text = match inline {
                Inline::Html(html, targets, span) => self.html(html, targets, &mut tags, *span),
                _ if tags.is_hidden() => continue,
                Inline::Remark(words) if follows_display => {
                    format!("\\quodverdict{{{}}}", self.inlines(words))
                }
                _ => self.inline(inline),
            };
            follows_display = is_display(inline) && !self.place.is_boxed;
            // A blank line would end the paragraph.
            let is_fresh = out.ends_with('\n');
            if text.starts_with('\n') {
                out.truncate(out.trim_end_matches(' ').len() + usize::from(out.ends_with("\\ ")));
            }
            if out.ends_with('-') && text.starts_with('-') {
                out += "{}";
            }
            out += if is_fresh { text.trim_ascii_start() } else { &text };
        }
        out + &tags.close_all()
    }

    /// For a heading, a cell or a caption.
    pub fn boxed(&mut self, inlines: &[Inline]) -> String {
        let place = Place { is_boxed: true, is_argument: true, ..self.place };
        self.within(place, |writer| writer.inlines(inlines))
    }

    fn inline(&mut self, inline: &Inline) -> String {
        match inline {
            Inline::Text(text, span) => self.text(text, *span),
            Inline::Code(code, span) => format!("\\texttt{{{}}}", self.literal(code, *span)),
            Inline::Styled(style, inside) => {
                format!("{}{{{}}}", command(*style), self.inlines(inside))
            }
            Inline::SoftBreak => if self.place.is_boxed { " " } else { "\n" }.into(),
            Inline::HardBreak => self.line_break().into(),
            Inline::Task(true) => "$\\boxtimes$ ".into(),
            Inline::Task(false) => "$\\square$ ".into(),
            Inline::Formula(formula) => self.formula(formula),
            Inline::Tex(tex, span) => self.computed_formula(tex, *span),
            Inline::Link(target, inside) => match self.link(target) {
                Some(command) => format!("{command}{{{}}}", self.inlines(inside)),
                None => self.inlines(inside),
            },
            Inline::Reference(text, anchor, span) => self.reference(text, anchor, *span),
            Inline::Work(text, key, span) => self.work(text, key, *span),
            Inline::Citation(parts, words) => {
                self.citation(parts).unwrap_or_else(|| self.inlines(words))
            }
            Inline::Image(image) => self.image(image),
            Inline::Note(number) => self.note(*number),
            Inline::Anchor(name) => self.label_as(name),
            Inline::Remark(words) => {
                format!(" {{\\normalfont\\footnotesize({})}}", self.inlines(words))
            }
            Inline::Html(..) => self.inlines(std::slice::from_ref(inline)),
        }
    }

    pub fn line_break(&self) -> &'static str {
        if self.place.is_boxed { " " } else { "\\leavevmode\\newline\n" }
    }

    /// A command that lacks only the words. A paper stands alone, so it links to the site.
    pub fn link(&mut self, target: &Target) -> Option<String> {
        match target {
            Target::Here(anchor) if anchor.is_empty() => None,
            Target::Here(anchor) => Some(format!("\\hyperref[{}]", self.refer(anchor))),
            Target::Essay { url: Some(url), .. }
            | Target::File { url: Some(url), .. }
            | Target::Web(url) => Some(format!("\\href{{{}}}", escape::url(url))),
            Target::Essay { .. } | Target::File { .. } | Target::Nowhere => None,
        }
    }

    /// Gives the label as LaTeX knows it.
    pub fn refer(&mut self, name: &str) -> String {
        self.references.insert(name.into());
        escape::key(name)
    }

    pub fn reference(&mut self, text: &str, anchor: &str, span: Span) -> String {
        let key = self.refer(anchor);
        let Some((before, after)) = self.number_of(anchor).and_then(|own| text.rsplit_once(own))
        else {
            return format!("\\hyperref[{key}]{{{}}}", self.text(text, span));
        };
        let (command, before, after) = match before.strip_suffix('(').zip(after.strip_prefix(')')) {
            Some((before, after)) => ("eqref", before, after),
            None => ("ref", before, after),
        };
        let tie = if before.ends_with(' ') { "~" } else { "" };
        let before = self.text(before.trim_end(), span);
        format!("{before}{tie}\\{command}{{{key}}}{}", self.text(after, span))
    }

    fn note(&mut self, number: usize) -> String {
        let is_new = self.marked_notes.insert(number);
        if !is_new || self.place.is_argument {
            self.late_notes.extend(is_new.then_some(number));
            return format!("\\textsuperscript{{{number}}}");
        }
        let counter = self.count("footnote", &number.to_string());
        let note = format!("{counter}\\footnote{{{}}}", self.note_text(number));
        note + &self.notes_in_waiting()
    }

    fn note_text(&mut self, number: usize) -> String {
        let blocks = self.essay.notes.get(&number).map_or(&[][..], Vec::as_slice);
        let place = Place { is_argument: true, is_nested: true, ..self.place };
        self.within(place, |writer| writer.blocks(blocks))
    }

    /// The text of the notes that were marked inside a box, once that has ended.
    pub fn notes_in_waiting(&mut self) -> String {
        let mut out = String::new();
        while !self.place.is_argument && !self.late_notes.is_empty() {
            let number = self.late_notes.remove(0);
            out += &format!("%\n\\footnotetext[{number}]{{{}}}", self.note_text(number));
        }
        out
    }
}

pub fn command(style: Style) -> &'static str {
    match style {
        Style::Emphasis => "\\emph",
        Style::Strong => "\\textbf",
        Style::Struck => "\\sout",
        Style::Superscript => "\\textsuperscript",
        Style::Subscript => "\\textsubscript",
        Style::SmallCaps => "\\textsc",
        Style::Highlight => "\\quodhighlight",
    }
}

pub fn is_display(inline: &Inline) -> bool {
    matches!(inline, Inline::Formula(formula) if formula.math.display)
}
