//! The author's own HTML, read as a browser would read it.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer, naive_next_state};

pub struct HtmlAttribute {
    /// In lower case.
    pub name: String,
    /// With its entities decoded.
    pub value: String,
    /// Where the value is written, without its quotes.
    pub range: Range<usize>,
}

enum Token {
    Tag(Vec<u8>),
    Name(String),
    Value(String, Range<usize>),
    TagEnd,
}

/// Each attribute of an opening tag that has a value.
pub fn html_attributes(html: &str) -> Vec<HtmlAttribute> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| match event {
        CallbackEvent::OpenStartTag { name } => Some(Token::Tag(name.to_vec())),
        CallbackEvent::AttributeName { name } => Some(Token::Name(text(name))),
        CallbackEvent::AttributeValue { value } => {
            Some(Token::Value(text(value), span.start..span.end))
        }
        CallbackEvent::CloseStartTag { .. } => Some(Token::TagEnd),
        _ => None,
    });
    let mut tokenizer = Tokenizer::new_with_emitter(html, emitter);
    let mut found = Vec::new();
    let mut tag = None;
    let mut name = String::new();
    while let Some(Ok(token)) = tokenizer.next() {
        match token {
            Token::Tag(opened) => tag = Some(opened),
            Token::Name(read) => name = read,
            Token::Value(value, range) if tag.is_some() => {
                found.push(HtmlAttribute { name: std::mem::take(&mut name), value, range });
            }
            Token::Value(..) => {}
            // A script holds no tags. A `noscript` does, for the readers that it is meant for.
            Token::TagEnd => {
                let tag = tag.take().filter(|tag| tag != b"noscript");
                if let Some(state) = tag.and_then(|tag| naive_next_state(&tag)) {
                    tokenizer.set_state(state);
                }
            }
        }
    }
    found
}

/// The length of an opening tag that says, as in kramdown and MkDocs, that it holds Markdown.
pub fn markdown_tag(line: &str) -> Option<usize> {
    let tag = &line[..line.find('>')? + 1];
    if !tag.contains(" markdown") || tag.starts_with("<!") {
        return None;
    }
    let is_bare = tag.split([' ', '>']).any(|word| word == "markdown");
    let is_set = |name: &str, value: &str| name == "markdown" && value != "0";
    let attributes = html_attributes(tag);
    let is_quoted = attributes.iter().any(|each| each.value.contains("markdown"));
    (attributes.iter().any(|each| is_set(&each.name, &each.value)) || is_bare && !is_quoted)
        .then_some(tag.len())
}

#[cfg(test)]
mod tests {
    use super::html_attributes;

    #[test]
    fn a_value_is_found_where_it_is_written() {
        for (written, value) in [
            ("a.md", "a.md"),
            ("é", "é"),
            ("a?b&amp;c", "a?b&c"),
            ("&#233;&amp;", "é&"),
            ("a?b&c=d&", "a?b&c=d&"),
            ("a&é", "a&é"),
            ("a&b", "a&b"),
            ("a&#233", "aé"),
        ] {
            for (open, close) in [("\"", "\""), ("'", "'"), ("", ""), (" \n", " "), (" '", "' /")] {
                let html = format!("é\n<a\nhidden HREF={open}{written}{close}>é</a>");
                let [found] = &html_attributes(&html)[..] else { panic!("{html}") };
                assert_eq!((&*found.name, &*found.value), ("href", value), "{html}");
                assert_eq!(html.get(found.range.clone()), Some(written), "{html}");
            }
        }
    }

    #[test]
    fn only_opening_tags_count() {
        let html = "<!-- <a id=no> --><SCRIPT src=a>'<a id=no>'</SCRIPT></p id=no>\
                    <textarea><a id=no></textarea><noscript><img src=b></noscript>";
        let values = html_attributes(html).into_iter().map(|attribute| attribute.value);
        assert_eq!(Vec::from_iter(values), ["a", "b"]);
    }

    #[test]
    fn damaged_markup_gives_ranges_that_can_be_cut_out() {
        let pieces =
            ["<a x=", "<", ">", "=", "'", "\"", "&", "amp", "#", "3", ";", "é", " ", "\r\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let html: String = (0..10).map(|_| random.choice(pieces).unwrap()).collect();
            let mut done = 0;
            for attribute in html_attributes(&html) {
                assert!(done <= attribute.range.start, "{html:?}");
                assert!(html.get(attribute.range.clone()).is_some(), "{html:?}");
                done = attribute.range.end;
            }
        }
    }
}
