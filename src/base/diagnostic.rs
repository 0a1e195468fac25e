//! Errors and warnings, each with a place and advice.

use std::borrow::Cow;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Patch, Renderer, Snippet};

use crate::base::source::{SourceFile, Sources, Span};

// These sizes, in bytes, keep the cost of one message from growing with its file or its values.
const LONGEST_TEXT: usize = 4_000;
const LONGEST_QUOTED: usize = 2_000;
const LONGEST_PATCHED: usize = 200;
/// What is shown on each side of a place whose lines are too long to quote.
const MARGIN: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    /// Says what is wrong, and stands alone: reports for machines lead with it.
    pub message: String,
    /// Remarks under the source; one on `span` itself labels the main underline.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// Text that would mend the fault if it stood at that place.
    pub replacement: Option<(Span, String)>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            replacement: None,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    /// Suggests `text` in the place of `span`.
    pub fn replace_with(mut self, span: Span, text: String) -> Self {
        self.help = Some(format!("write `{text}`"));
        self.replacement = Some((span, text));
        self
    }

    /// Offers the candidate that is spelt most like `name`, if one is close.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message with its notes and help, on one line.
    pub fn summary(&self) -> String {
        let parts = std::iter::once(&self.message).chain(&self.notes).chain(&self.help);
        parts.map(|part| shorten(part)).collect::<Vec<_>>().join("; ")
    }

    /// The message over its source lines, with ANSI colours if `styled`.
    pub fn render(&self, sources: &Sources, styled: bool) -> String {
        let mut files = vec![sources.get(self.span.file)];
        for (span, _) in self.labels.iter().chain(&self.replacement) {
            if files.iter().all(|file| file.id != span.file) {
                files.push(sources.get(span.file));
            }
        }
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut groups = Vec::new();
        let mut main = Group::with_title(level.clone().primary_title(shorten(&self.message)));
        for file in &files {
            let (heading, clips) = self.quote(file);
            main = main.elements(heading);
            // A snippet with no path is drawn well only at the start of a group.
            for clip in clips {
                let next = Group::with_level(level.clone()).element(clip);
                groups.push(std::mem::replace(&mut main, next));
            }
        }
        main = main.elements(self.notes.iter().map(|note| Level::NOTE.message(shorten(note))));
        let mended = self.replacement.as_ref().and_then(|(span, text)| {
            let file = files.iter().find(|file| file.id == span.file)?;
            let place = clamp(file, *span);
            let lines = lines_around(file, &place, LONGEST_PATCHED)
                .filter(|_| text.len() <= LONGEST_PATCHED)?;
            Some(snippet(file, &lines).patch(Patch::new(within(&lines, &place), text)))
        });
        groups.extend(match (self.help.as_deref().map(shorten), mended) {
            (Some(help), Some(patch)) => {
                vec![main, Level::HELP.secondary_title(help).element(patch)]
            }
            (Some(help), None) => vec![main.element(Level::HELP.message(help))],
            (None, _) => vec![main],
        });
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&groups)
    }

    /// The parts of `file` that this message points at, underlined. Lines that are too long give
    /// only their place, and then a clip for each underline.
    fn quote<'a>(&'a self, file: &'a SourceFile) -> (Option<Element<'a>>, Vec<Element<'a>>) {
        let is_labelled = self.labels.iter().any(|(span, _)| *span == self.span);
        let labels = self.labels.iter().map(|(span, text)| (*span, Some(text.as_str())));
        let marks = (!is_labelled).then_some((self.span, None)).into_iter().chain(labels);
        let marks: Vec<_> = marks.filter(|(span, _)| span.file == file.id).collect();
        let underline = |(span, label): (Span, Option<&'a str>), shown: &Range<usize>| {
            let kind =
                if span == self.span { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(within(shown, &clamp(file, span))).label(label.map(shorten))
        };
        let lines: Option<Vec<_>> = marks
            .iter()
            .map(|(span, _)| lines_around(file, &clamp(file, *span), LONGEST_QUOTED))
            .collect();
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        if let Some(shown) = lines.and_then(|lines| lines.into_iter().reduce(join)) {
            let underlines = marks.into_iter().map(|mark| underline(mark, &shown));
            let whole = snippet(file, &shown).path(&file.path).annotations(underlines);
            return (Some(whole.into()), Vec::new());
        }
        let first = marks.iter().map(|(span, _)| *span).min_by_key(|span| *span != self.span);
        let origin = first.map(|span| {
            let (line, column) = file.position(span.start);
            Origin::path(&file.path).line(line).char_column(column).into()
        });
        let clip = |mark: (Span, Option<&'a str>)| {
            let shown = surroundings(file, &clamp(file, mark.0));
            snippet(file, &shown).annotation(underline(mark, &shown)).into()
        };
        (origin, marks.into_iter().map(clip).collect())
    }
}

fn snippet<'a, T: Clone>(file: &'a SourceFile, shown: &Range<usize>) -> Snippet<'a, T> {
    Snippet::source(&file.text[shown.clone()]).line_start(file.position(shown.start as u32).0)
}

/// The whole lines that hold `place`, unless they are more than `most` bytes.
fn lines_around(file: &SourceFile, place: &Range<usize>, most: usize) -> Option<Range<usize>> {
    let text = file.text.as_bytes();
    // The end of the file is shown on its last line.
    let first = place.start.min(text.len().saturating_sub(1));
    let before = text[..first].iter().rev().take(most + 1).take_while(|byte| **byte != b'\n');
    let after = text[place.end..].iter().take(most + 1).take_while(|byte| **byte != b'\n');
    let lines = first - before.count()..text.len().min(place.end + after.count() + 1);
    (lines.len() <= most).then_some(lines)
}

/// The start of `place`, and a little of its line on each side.
fn surroundings(file: &SourceFile, place: &Range<usize>) -> Range<usize> {
    let text = file.text.as_str();
    let start = text.floor_char_boundary(place.start.saturating_sub(MARGIN));
    let end = text.ceil_char_boundary(place.end.min(place.start + MARGIN) + MARGIN);
    let start = text[start..place.start].rfind('\n').map_or(start, |at| start + at + 1);
    start..text[place.start..end].find('\n').map_or(end, |at| place.start + at)
}

/// As much of `place` as lies in `shown`, counted from the start of that.
fn within(shown: &Range<usize>, place: &Range<usize>) -> Range<usize> {
    place.start - shown.start..place.end.min(shown.end) - shown.start
}

/// Drops the middle of a text that is too long to read.
fn shorten(text: &str) -> Cow<'_, str> {
    if text.len() <= LONGEST_TEXT {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(LONGEST_TEXT / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - LONGEST_TEXT / 2)..];
    format!("{head} … {tail}").into()
}

/// The renderer panics on a range that is outside the text or splits a character.
fn clamp(file: &SourceFile, span: Span) -> Range<usize> {
    let start = file.text.floor_char_boundary(span.start as usize);
    start..file.text.ceil_char_boundary(span.end as usize).max(start)
}

/// The candidate that is spelt most like `name`, if one is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > 200 {
        return None;
    }
    let lower = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len() <= 2 * name.len() + 2)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed && *distance < name.chars().count())
        .min()
        .map(|(_, candidate)| candidate)
}
