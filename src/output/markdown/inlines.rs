//! Words, formulas and links.

use std::ops::Range;

use super::{Writer, escape};
use crate::book::text::encode;
use crate::output::export::in_export;
use crate::output::export::tree::{Formula, Image, Inline, Style, Target};

/// What the surroundings allow.
#[derive(Clone, Copy, Default)]
struct Place {
    /// No line may end here.
    is_flat: bool,
    is_in_link: bool,
    is_in_table: bool,
}

#[derive(Default)]
struct Words {
    text: String,
    /// Where a letter or a digit would keep the mark before it from closing.
    delicate_at: Option<usize>,
    /// Where a displayed formula ends, after which a new paragraph starts.
    display_end: Option<usize>,
}

impl Writer<'_, '_> {
    pub fn paragraph(&mut self, inlines: &[Inline]) -> String {
        self.words(inlines, Place::default())
    }

    pub fn line(&mut self, inlines: &[Inline]) -> String {
        self.words(inlines, Place { is_flat: true, ..Place::default() })
    }

    pub fn cell(&mut self, inlines: &[Inline]) -> String {
        self.words(inlines, Place { is_flat: true, is_in_table: true, ..Place::default() })
    }

    fn words(&mut self, inlines: &[Inline], place: Place) -> String {
        let mut words = Words::default();
        self.inlines(inlines, place, &mut words);
        words.text.trim_ascii().into()
    }

    fn inlines(&mut self, inlines: &[Inline], place: Place, out: &mut Words) {
        inlines.iter().for_each(|inline| self.inline(inline, place, out));
    }

    fn inline(&mut self, inline: &Inline, place: Place, out: &mut Words) {
        match inline {
            Inline::Text(text, _) => out.add_text(text, place),
            Inline::Code(code, _) => {
                let fence = escape::fence(code, 1);
                let gap = if code.contains('`') || code.starts_with(' ') { " " } else { "" };
                let code = code.replace('\n', " ");
                let code = if place.is_in_table { code.replace('|', "\\|") } else { code };
                out.add_marked(&format!("{fence}{gap}{code}{gap}{fence}"));
            }
            Inline::Styled(style, inside) => self.styled(*style, inside, place, out),
            Inline::SoftBreak if place.is_flat => out.text += " ",
            Inline::HardBreak if place.is_flat => out.text += "<br>",
            Inline::SoftBreak => out.end_line("\n"),
            Inline::HardBreak => out.end_line("  \n"),
            Inline::Task(is_done) => out.text += if *is_done { "[x] " } else { "[ ] " },
            Inline::Formula(formula) => self.formula(formula, place, out),
            Inline::Tex(tex, _) => {
                out.add_marked(&self.maths(tex, self.dollars, place));
                out.delicate_at = Some(out.text.len());
            }
            Inline::Link(target, inside) => {
                let url = self.url(target);
                self.link(url, inside, place, out);
            }
            Inline::Reference(text, anchor, span) => {
                self.link(Some(fragment(anchor)), &[Inline::Text(text.clone(), *span)], place, out)
            }
            Inline::Work(text, key, span) => {
                let url = fragment(&format!("ref-{key}"));
                self.link(Some(url), &[Inline::Text(text.clone(), *span)], place, out);
            }
            Inline::Citation(_, words) => self.inlines(words, place, out),
            Inline::Image(image) => out.text += &self.image(image),
            Inline::Note(number) => out.text += &format!("[^{number}]"),
            Inline::Anchor(name) => out.text += &escape::anchor(name),
            Inline::Html(html, targets, _) => out.text += &self.html(html, targets),
            Inline::Remark(words) => {
                let follows_display = out.display_end == Some(out.text.len());
                out.add_text(" (", place);
                self.inlines(words, place, out);
                out.text += if follows_display { ")\n\n" } else { ")" };
            }
        }
    }

    fn styled(&mut self, style: Style, inside: &[Inline], place: Place, out: &mut Words) {
        let (open, close) = match style {
            // Two stars would be bold.
            Style::Emphasis if matches!(inside, [Inline::Styled(Style::Emphasis, _)]) => ("_", "_"),
            Style::Emphasis => ("*", "*"),
            Style::Strong => ("**", "**"),
            Style::Struck => ("~~", "~~"),
            Style::Superscript => ("<sup>", "</sup>"),
            Style::Subscript => ("<sub>", "</sub>"),
            Style::Highlight => ("<mark>", "</mark>"),
            Style::SmallCaps => return self.inlines(inside, place, out),
        };
        // It starts with a space, so that nothing in it is taken for the start of a line.
        let mut words = Words { text: " ".into(), ..Words::default() };
        self.inlines(inside, Place { is_flat: true, ..place }, &mut words);
        let padded = &words.text[1..];
        let core = padded.trim();
        out.add_text(&padded[..padded.len() - padded.trim_start().len()], place);
        if core.is_empty() {
            return;
        }
        // Next to a sign, a mark counts only if there is no letter on its other side.
        if open == close
            && !core.starts_with(char::is_alphanumeric)
            && let Some(last) = out.text.chars().next_back().filter(|c| c.is_alphanumeric())
        {
            out.text.pop();
            out.text += &escape::entity(last);
        }
        out.add_marked(&format!("{open}{core}{close}"));
        if open == close && !core.ends_with(char::is_alphanumeric) {
            out.delicate_at = Some(out.text.len());
        }
        out.text += &padded[padded.trim_end().len()..];
    }

    fn formula(&mut self, formula: &Formula, place: Place, out: &mut Words) {
        let tex = formula.expanded();
        if !formula.math.display {
            return self.inline(&Inline::Tex(tex, formula.prepared.span), place, out);
        }
        let labels = formula.prepared.rows.iter().flat_map(|row| &row.labels);
        out.text.extend(labels.map(|label| escape::anchor(&label.name)));
        let maths = self.maths(&tex, "$$", place);
        if place.is_flat {
            return out.text += &maths;
        }
        out.text.truncate(out.text.trim_ascii_end().len());
        out.text += &format!("\n\n{maths}\n\n");
        out.display_end = Some(out.text.len());
    }

    fn maths(&mut self, tex: &str, mark: &str, place: Place) -> String {
        self.has_maths = true;
        format!("{mark}{}{mark}", escape::tex(tex, place.is_in_table))
    }

    fn link(&mut self, url: Option<String>, inside: &[Inline], place: Place, out: &mut Words) {
        let Some(url) = url.filter(|_| !place.is_in_link) else {
            return self.inlines(inside, place, out);
        };
        if out.text.ends_with('!') {
            out.text.insert(out.text.len() - 1, '\\');
        }
        out.text += "[";
        self.inlines(inside, Place { is_flat: true, is_in_link: true, ..place }, out);
        out.text += &format!("]({url})");
    }

    fn image(&mut self, image: &Image) -> String {
        let url = self.url(&image.target).unwrap_or_default();
        match image.title.as_str() {
            "" => picture(&image.description, &url),
            title => {
                let title = escape::html(title).replace('\\', "\\\\").replace('|', "\\|");
                picture(&image.description, &format!("{url} \"{title}\""))
            }
        }
    }

    /// Has the file copied, if it leads to one.
    fn url(&mut self, target: &Target) -> Option<String> {
        let bundle = &mut *self.bundle;
        Some(match target {
            Target::Here(anchor) => fragment(anchor),
            Target::Essay { chapter, anchor, .. } => {
                let way = encode(&bundle.way_to(bundle.export.stem(*chapter)));
                format!("{way}.md{}", if anchor.is_empty() { "".into() } else { fragment(anchor) })
            }
            Target::File { path, bytes, rest, .. } => {
                let path = in_export(path);
                bundle.files.push((path.into(), bytes.clone()));
                encode(&bundle.way_to(path)) + &escape::url(rest)
            }
            Target::Web(url) => escape::url(url),
            Target::Nowhere => return None,
        })
    }

    fn html(&mut self, html: &str, targets: &[(Range<usize>, Target)]) -> String {
        self.has_tags |= escape::has_template_braces(html);
        let mut out = String::new();
        let mut done = 0;
        for (range, target) in targets.iter().filter(|(_, to)| !matches!(to, Target::Web(_))) {
            out += &html[done..range.start];
            out += &self.url(target).unwrap_or("#".into());
            done = range.end;
        }
        out + &html[done..]
    }

    /// Markdown is not read inside a block of HTML.
    pub fn html_block(&mut self, inlines: &[Inline]) -> String {
        let each = inlines.iter().map(|inline| match inline {
            Inline::Html(html, targets, _) => self.html(html, targets),
            Inline::Text(text, _) | Inline::Reference(text, ..) | Inline::Work(text, ..) => {
                escape::html(text)
            }
            Inline::SoftBreak => "\n".into(),
            Inline::Remark(words) => format!(" ({})", self.html_block(words)),
            Inline::Code(code, _) => format!("<code>{}</code>", escape::html(code)),
            Inline::Styled(style, words) => match element(*style) {
                Some(name) => format!("<{name}>{}</{name}>", self.html_block(words)),
                None => self.html_block(words),
            },
            Inline::Link(target, words) => match self.url(target) {
                Some(url) => {
                    format!("<a href=\"{}\">{}</a>", escape::html(&url), self.html_block(words))
                }
                None => self.html_block(words),
            },
            Inline::Citation(_, words) => self.html_block(words),
            Inline::Formula(_) | Inline::Tex(..) => {
                self.line(std::slice::from_ref(inline)).replace('<', "\\lt ")
            }
            _ => self.line(std::slice::from_ref(inline)),
        });
        each.collect()
    }
}

fn element(style: Style) -> Option<&'static str> {
    Some(match style {
        Style::Emphasis => "em",
        Style::Strong => "strong",
        Style::Struck => "del",
        Style::Superscript => "sup",
        Style::Subscript => "sub",
        Style::Highlight => "mark",
        Style::SmallCaps => return None,
    })
}

impl Words {
    fn add_text(&mut self, mut text: &str, place: Place) {
        let is_clash = |c: &char| match self.text.ends_with('$') {
            true => c.is_ascii_digit(),
            false => c.is_alphanumeric(),
        };
        if self.delicate_at == Some(self.text.len())
            && let Some(first) = text.chars().next().filter(is_clash)
        {
            self.text += &escape::entity(first);
            text = &text[first.len_utf8()..];
        }
        escape::text(&mut self.text, text, place.is_in_link);
    }

    /// Keeps a mark that opens apart from the same one that has just closed.
    fn add_marked(&mut self, markdown: &str) {
        const WORD_JOINER: char = '\u{2060}';
        if let Some(before) = markdown.get(..1).and_then(|mark| self.text.strip_suffix(mark))
            && !before.ends_with('\\')
        {
            self.text += &escape::entity(WORD_JOINER);
        }
        self.text += markdown;
    }

    fn end_line(&mut self, end: &str) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        if !self.text.ends_with('\n') {
            self.text += end;
        }
    }
}

pub fn picture(description: &str, url: &str) -> String {
    let mut markdown = String::from("![");
    escape::text(&mut markdown, description, true);
    format!("{markdown}]({url})")
}

fn fragment(anchor: &str) -> String {
    format!("#{}", encode(anchor).replace("%3A", ":"))
}
