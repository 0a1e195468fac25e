//! Writes calls of the meter into a template, since Tera has no limits and no hook for them.
//!
//! Each tag, and each turn of a comprehension, first pays a toll for the whole of every value that
//! it names. Operators make nothing much larger than their operands, and every loop, include or
//! component passes a tag. That leaves the filters and `range`, which pay for themselves.

use std::collections::BTreeSet;
use std::ops::Range;

use super::tags::{Tag, Token, tags};
use crate::base::source::{SourceFile, Span};

/// A function that pays the toll numbered `at`, and gives `true`.
pub const PAY: &str = "quod_pay";
/// A filter that pays for its input, and gives it back.
pub const WEIGH: &str = "quod_weigh";
/// Before a filter's name, it names the same filter with a meter on it.
pub const METERED: &str = "quod_metered_";

pub struct Toll {
    /// None in a built-in template.
    pub span: Option<Span>,
    /// The template's own text that is written or evaluated here.
    pub bytes: usize,
    /// The variables that are read, each with its fields.
    pub paths: Vec<Vec<String>>,
    /// How many times over the result may hold all that.
    pub growth: usize,
}

/// What the templates of a theme need from the meter.
#[derive(Default)]
pub struct Needs {
    pub tolls: Vec<Toll>,
    pub filters: BTreeSet<String>,
}

/// Text to add to a template, in order of offset.
pub struct Insertions(Vec<(usize, String)>);

impl Insertions {
    pub fn apply(&self, text: &str) -> String {
        let mut result = String::new();
        let mut done = 0;
        for (at, inserted) in &self.0 {
            result.extend([&text[done..*at], inserted]);
            done = *at;
        }
        result + &text[done..]
    }

    /// Leads back from an offset in the result of `apply`.
    pub fn as_written(&self, mut offset: usize) -> usize {
        for (at, inserted) in &self.0 {
            if offset > *at {
                offset = offset.saturating_sub(inserted.len()).max(*at);
            }
        }
        offset
    }
}

pub fn instrument(text: &str, file: Option<&SourceFile>, needs: &mut Needs) -> Insertions {
    let mut writer = Writer { file, needs, insertions: Vec::new() };
    let tags = tags(text);
    // Outside its blocks and components, a template that extends another may hold nothing.
    let is_child = tags.iter().any(|tag| tag.keyword == Some("extends"));
    let mut depth = usize::from(!is_child);
    if !is_child {
        let tail = text.len() - tags.last().map_or(0, |last| last.range.end);
        let pay = writer.toll(0..0, tail, &[]);
        writer.insertions.push((0, format!("{{% if {pay} %}}{{% endif %}}")));
    }
    let mut previous_end = 0;
    for tag in &tags {
        if depth > 0 {
            writer.tag(tag, tag.range.end - previous_end);
        }
        match tag.keyword {
            Some("block" | "component") => depth += 1,
            Some("endblock" | "endcomponent") => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous_end = tag.range.end;
    }
    writer.insertions.sort_by_key(|(at, _)| *at);
    Insertions(writer.insertions)
}

struct Writer<'a> {
    file: Option<&'a SourceFile>,
    needs: &'a mut Needs,
    insertions: Vec<(usize, String)>,
}

impl Writer<'_> {
    /// Sets up a toll for evaluating `tokens`, and gives the call that pays it.
    fn toll(&mut self, place: Range<usize>, bytes: usize, tokens: &[Token]) -> String {
        let span = self.file.map(|file| file.span(place));
        self.needs.tolls.push(Toll { span, bytes, paths: paths(tokens), growth: growth(tokens) });
        format!("{PAY}(at={})", self.needs.tolls.len() - 1)
    }

    fn tag(&mut self, tag: &Tag, bytes: usize) {
        let tokens = match tag.keyword {
            Some("block" | "endblock" | "component" | "endcomponent") => &[],
            _ => &tag.tokens[..],
        };
        let pay = self.toll(tag.range.clone(), bytes, tokens);
        let dash = if tag.trims { "-" } else { "" };
        let mut guard = format!("{{%{dash} if {pay} %}}{{% endif %}}");
        if tag.keyword == Some("elif") {
            // The first guard ends the branch above, so it does not run before this condition.
            guard += &format!("{{% elif not {pay} %}}");
        }
        self.insertions.push((tag.range.start, guard));
        for (at, token) in tokens.iter().enumerate() {
            let before = text_before(tokens, at);
            if before == "|" || (at == 1 && tag.keyword == Some("filter")) {
                self.needs.filters.insert(token.text.into());
                self.insertions.push((token.start, METERED.into()));
            } else if token.text == "range" && text_at(tokens, at + 1) == "(" {
                self.weigh(&tokens[at..=at + bracketed(&tokens[at + 1..]).len()]);
            } else if token.text == "__tera_context" && !is_dot(before) {
                self.weigh(&[*token]);
            }
        }
        // These come last, so that a condition follows whatever closes at the same offset.
        for at in (0..tokens.len()).filter(|&at| tokens[at].text == "[") {
            self.comprehension(bracketed(&tokens[at..]));
        }
    }

    fn weigh(&mut self, tokens: &[Token]) {
        self.insertions.push((tokens[0].start, "(".into()));
        self.insertions.push((tokens[tokens.len() - 1].end(), format!(" | {WEIGH})")));
    }

    /// If these brackets hold a comprehension, makes its condition pay for each turn.
    fn comprehension(&mut self, tokens: &[Token]) {
        let outermost = depths(tokens).enumerate().filter(|(_, depth)| *depth == 1);
        let mut words = outermost.map(|(at, _)| at).filter(|&at| !is_dot(text_before(tokens, at)));
        let starts_clause = |at: &usize| {
            tokens[*at].text == "for"
                && tokens.get(at + 1).is_some_and(Token::is_word)
                && matches!(text_at(tokens, at + 2), "in" | ",")
        };
        let Some(clause) = words.find(starts_clause) else { return };
        let condition = words.find(|&at| tokens[at].text == "if");
        let close = tokens[tokens.len() - 1];
        let repeated = [&tokens[..clause], &tokens[condition.unwrap_or(tokens.len())..]].concat();
        let place = tokens[0].start..close.end();
        let pay = self.toll(place.clone(), place.len(), &repeated);
        match condition {
            Some(at) => {
                self.insertions.push((tokens[at].end(), format!(" {pay} and (")));
                self.insertions.push((close.start, ")".into()));
            }
            None => self.insertions.push((close.start, format!(" if {pay}"))),
        }
    }
}

fn text_at<'a>(tokens: &[Token<'a>], at: usize) -> &'a str {
    tokens.get(at).map_or("", |token| token.text)
}

fn text_before<'a>(tokens: &[Token<'a>], at: usize) -> &'a str {
    at.checked_sub(1).map_or("", |before| tokens[before].text)
}

fn is_dot(text: &str) -> bool {
    matches!(text, "." | "?.")
}

/// How many brackets are open after each token.
fn depths(tokens: &[Token]) -> impl Iterator<Item = u32> {
    tokens.iter().scan(0u32, |depth, token| {
        match token.text {
            "(" | "[" | "{" => *depth += 1,
            ")" | "]" | "}" => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    })
}

/// From the bracket that `tokens` start with to its partner.
fn bracketed<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    &tokens[..depths(tokens).position(|depth| depth == 0).map_or(tokens.len(), |last| last + 1)]
}

/// Keywords pass for variables, which is harmless: they have no value to pay for.
fn paths(tokens: &[Token]) -> Vec<Vec<String>> {
    let path_at = |mut at: usize| {
        let before = text_before(tokens, at);
        if !tokens[at].is_word() || before == "|" || is_dot(before) {
            return None;
        }
        let mut path = vec![tokens[at].text.to_owned()];
        while is_dot(text_at(tokens, at + 1)) {
            at += 2;
            path.push(text_at(tokens, at).to_owned());
        }
        // A name before `=` is not read, and a filter pays for its own input.
        (!matches!(text_at(tokens, at + 1), "=" | "|")).then_some(path)
    };
    (0..tokens.len()).filter_map(path_at).collect()
}

/// `~` prints a list or a map with its strings escaped, which can double them at each level.
fn growth(tokens: &[Token]) -> usize {
    if tokens.iter().all(|token| token.text != "~") {
        return 1;
    }
    let containers: Vec<_> =
        tokens.iter().copied().filter(|token| !matches!(token.text, "(" | ")")).collect();
    2usize.saturating_pow(depths(&containers).max().unwrap_or(0))
}
