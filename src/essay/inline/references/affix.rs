//! The words before and after a key in a citation. They are Markdown, with formulas.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use crate::base::source::{Excerpt, Span};
use crate::essay::mask::{MarkKind, Mask};
use crate::essay::{Math, MathRole, Node, NodeKind, OPTIONS, Typed};

/// What Pandoc takes for the start of a locator, without the full stop.
const LOCATORS: &str = "p pp page pages ch chap chaps chapter chapters sec secs section sections \
    vol vols volume volumes fig figs figure figures no nos number numbers pt pts part parts n nn \
    note notes l ll line lines col cols column columns para paras paragraph paragraphs bk bks book \
    books v vv verse verses fol fols folio folios op opp opus § §§ ¶ ¶¶";

/// Stands for a formula while Markdown reads the words.
const FORMULA: char = Typed::FILL;
const DEEPEST: usize = 8;

/// `None` if the range holds what a citation cannot.
pub fn prefix(leaf: &Excerpt, range: Range<usize>, masks: &[Mask]) -> Option<Vec<Node>> {
    let (text, formulas) = without_formulas(leaf, range.clone(), masks)?;
    placed(&text, formulas, leaf, range)
}

/// The same, with what parts the words from the year.
pub fn suffix(
    leaf: &Excerpt,
    range: Range<usize>,
    masks: &[Mask],
) -> Option<(&'static str, Vec<Node>)> {
    let is_spaced = leaf.text[range.clone()].starts_with(char::is_whitespace);
    let (whole, formulas) = without_formulas(leaf, range.clone(), masks)?;
    let text = whole.trim_start_matches([',', ' ']);
    let braced = text.strip_prefix('{').and_then(|rest| rest.split_once('}'));
    let gap = match text.chars().next() {
        None | Some(':' | '.' | '，' | '：') => "",
        _ if is_spaced && text == whole && braced.is_none() && !is_locator(text) => " ",
        _ => ", ",
    };
    let text = match braced {
        Some(("", rest)) => rest.trim_start_matches([',', ' ']).to_owned(),
        Some((locator, rest)) => with_dashes(locator) + rest,
        None if is_locator(text) => {
            let is_range = |c: char| c.is_ascii_digit() || ", -".contains(c);
            let first = text.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
            let (locator, rest) =
                text.split_at(text.len() - text[first..].trim_start_matches(is_range).len());
            with_dashes(locator) + rest
        }
        None => text.to_owned(),
    };
    Some((if text.is_empty() { "" } else { gap }, placed(&text, formulas, leaf, range)?))
}

fn is_locator(text: &str) -> bool {
    let end = text.find(|c: char| c.is_ascii_digit() || " .\u{a0}".contains(c));
    let (term, rest) = text.split_at(end.unwrap_or(text.len()));
    let number = rest.trim_start_matches(['.', ' ', '\u{a0}']);
    let is_numbered = number.starts_with(|c: char| c.is_ascii_digit());
    (is_numbered && term.is_empty())
        || (is_locator_term(term) && (is_numbered || rest.starts_with('.')))
}

/// Whether the word names a part of a cited work, as `p` and `chapter` do.
pub fn is_locator_term(word: &str) -> bool {
    LOCATORS.split_whitespace().any(|known| word.eq_ignore_ascii_case(known))
}

fn with_dashes(locator: &str) -> String {
    locator.replace("--", "-").replace('-', "–")
}

fn without_formulas(
    leaf: &Excerpt,
    range: Range<usize>,
    masks: &[Mask],
) -> Option<(String, Vec<Node>)> {
    let mut text = String::new();
    let mut formulas = Vec::new();
    let mut done = range.start;
    for (place, kind) in masks {
        let MarkKind::Math(formula) = kind else { return None };
        if formula.display || !formula.header.is_empty() || !formula.directives.is_empty() {
            return None;
        }
        text += leaf.text.get(done..place.start)?;
        text.push(FORMULA);
        done = place.end;
        let kind = NodeKind::Math(Math {
            tex: formula.tex.clone(),
            display: false,
            directives: Vec::new(),
            label: None,
            role: MathRole::Unmarked,
            uses: Vec::new(),
        });
        formulas.push(Node::new(leaf.span(place.clone()), kind, Vec::new()));
    }
    text += leaf.text.get(done..range.end)?;
    Some((Typed::one_line(&text), formulas))
}

/// Reads `text`, which was made from a `range` of the leaf.
fn placed(
    text: &str,
    formulas: Vec<Node>,
    leaf: &Excerpt,
    mut range: Range<usize>,
) -> Option<Vec<Node>> {
    let mut nodes = markdown(text, formulas, leaf.span(range.clone()))?;
    find_places(&mut nodes, leaf, &mut range);
    Some(nodes)
}

/// Words that no longer read as they were typed get the place where the search stands.
fn find_places(nodes: &mut [Node], leaf: &Excerpt, unread: &mut Range<usize>) {
    for node in nodes {
        if let NodeKind::Text(words) = &node.kind {
            let found = leaf.text[unread.clone()].find(words.as_str());
            let start = unread.start + found.unwrap_or(0);
            unread.start = start + found.map_or(0, |_| words.len());
            node.span = leaf.span(start..unread.start);
        }
        find_places(&mut node.children, leaf, unread);
    }
}

fn markdown(text: &str, formulas: Vec<Node>, span: Span) -> Option<Vec<Node>> {
    // A word in front keeps the text from being read as a list, a quotation or the like.
    const LEAD: &str = "x ";
    if text.is_empty() {
        return Some(Vec::new());
    }
    let node = |kind| Node::new(span, kind, Vec::new());
    let mut formulas = formulas.into_iter();
    let mut open: Vec<Node> = Vec::new();
    let text = format!("{LEAD}{text}");
    for (event, range) in Parser::new_ext(&text, OPTIONS).into_offset_iter() {
        match event {
            Event::Start(_) if open.len() > DEEPEST => return None,
            Event::Start(tag) => open.push(node(NodeKind::Element(tag.into_static()))),
            Event::End(_) if open.len() == 1 => break,
            Event::End(_) => {
                let done = open.pop()?;
                open.last_mut()?.children.push(done);
            }
            Event::Code(code) => {
                open.last_mut()?.children.push(node(NodeKind::Code(code.into_string())))
            }
            Event::Text(words) => {
                let words = words.get(LEAD.len().saturating_sub(range.start)..).unwrap_or_default();
                let siblings = &mut open.last_mut()?.children;
                for (place, piece) in words.split(FORMULA).enumerate() {
                    if place > 0 {
                        siblings.push(formulas.next()?);
                    }
                    siblings
                        .extend((!piece.is_empty()).then(|| node(NodeKind::Text(piece.into()))));
                }
            }
            _ => return None,
        }
    }
    formulas.next().is_none().then_some(open.pop()?.children)
}
