//! SVG as a tree.

use html5gum::{Token, Tokenizer};

#[derive(Default)]
pub struct Element {
    /// In lower case, as are the names of the attributes.
    pub name: String,
    attributes: Vec<(String, String)>,
    children: Vec<Child>,
}

enum Child {
    Element(Element),
    Text(String),
}

impl Element {
    /// The first element of well-formed markup.
    pub fn parse(svg: &str) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut open: Vec<Self> = Vec::new();
        for token in Tokenizer::new(svg).flatten() {
            let is_closed = match token {
                Token::StartTag(tag) => {
                    let attributes = tag.attributes.iter();
                    let attributes = attributes.map(|(name, value)| (text(name), text(value)));
                    let attributes = attributes.collect();
                    open.push(Self { name: text(&tag.name), attributes, children: Vec::new() });
                    tag.self_closing
                }
                Token::String(words) if let Some(parent) = open.last_mut() => {
                    parent.children.push(Child::Text(text(&words)));
                    false
                }
                other => matches!(other, Token::EndTag(_)),
            };
            if is_closed && let Some(closed) = open.pop() {
                let Some(parent) = open.last_mut() else { return closed };
                parent.children.push(Child::Element(closed));
            }
        }
        Self::default()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Zero if it is missing.
    pub fn number(&self, name: &str) -> f64 {
        self.get(name).and_then(|value| value.parse().ok()).unwrap_or_default()
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.get("class").is_some_and(|classes| classes.split(' ').any(|own| own == class))
    }

    pub fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Child::Element(element) => Some(element),
            Child::Text(_) => None,
        })
    }

    pub fn text(&self) -> String {
        let texts = self.children.iter().map(|child| match child {
            Child::Element(element) => element.text(),
            Child::Text(text) => text.clone(),
        });
        texts.collect()
    }
}

/// The numbers in a list such as `0-2.5.5,3`, where a sign or a second point also starts one.
pub fn numbers(list: &str) -> Vec<f64> {
    let mut numbers = Vec::new();
    let mut rest = list;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit() || c == '-' || c == '.') {
        rest = &rest[start..];
        let mut has_point = rest.starts_with('.');
        let ends = |c: char| match c {
            '.' => std::mem::replace(&mut has_point, true),
            _ => !c.is_ascii_digit(),
        };
        let end = rest[1..].find(ends).map_or(rest.len(), |at| at + 1);
        numbers.extend(rest[..end].parse::<f64>());
        rest = &rest[end..];
    }
    numbers
}
