//! Which elements a selector picks. One that cannot be read picks none.

use super::svg::Element;

/// Splits at the characters that no bracket encloses, where a closing bracket is outside its pair.
pub fn split_outside(text: &str, is_gap: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        let is_closer = ")}".contains(c);
        depth += i32::from("({".contains(c)) - i32::from(is_closer);
        is_gap(c) && depth <= -i32::from(c == ')')
    })
}

/// An element, and the one before it in their parent.
pub type Step<'a> = (&'a Element, Option<&'a Element>);

pub fn matches(selector: &str, path: &[Step]) -> bool {
    let Some((&(own, before), ancestors)) = path.split_last() else { return false };
    let last = split_outside(selector, |c| c == ' ').last().unwrap_or_default();
    if !fits(last, own) {
        return false;
    }
    let rest = selector[..selector.len() - last.len()].trim_end();
    if let Some(rest) = rest.strip_suffix(" +") {
        return before.is_some_and(|each| matches(rest, &[ancestors, &[(each, None)]].concat()));
    }
    match rest.strip_suffix(" >") {
        Some(rest) => matches(rest, ancestors),
        None => rest.is_empty() || (1..path.len()).any(|depth| matches(rest, &path[..depth])),
    }
}

/// Whether an element fits a selector such as `svg.plot:not(.rigid)`.
fn fits(selector: &str, element: &Element) -> bool {
    let word_end = |text: &str| text.find(['.', ':']).unwrap_or(text.len());
    let (name, mut rest) = selector.split_at(word_end(selector));
    if !name.is_empty() && !name.eq_ignore_ascii_case(&element.name) {
        return false;
    }
    while let Some(after) = rest.get(1..) {
        if rest.starts_with('.') {
            let (class, after) = after.split_at(word_end(after));
            if !element.has_class(class) {
                return false;
            }
            rest = after;
            continue;
        }
        let Some((function, after)) = after.split_once('(') else { return false };
        let inside = split_outside(after, |c| c == ')').next().unwrap_or_default();
        let after = after.get(inside.len() + 1..).unwrap_or_default();
        let any = |element: &Element| {
            split_outside(inside, |c| c == ',').any(|each| fits(each.trim(), element))
        };
        let holds = match function {
            "is" => any(element),
            "not" => !any(element),
            "has" => has_descendant(element, &any),
            _ => false,
        };
        if !holds {
            return false;
        }
        rest = after;
    }
    true
}

fn has_descendant(element: &Element, test: &dyn Fn(&Element) -> bool) -> bool {
    element.elements().any(|child| test(child) || has_descendant(child, test))
}

/// The classes that a selector names, where a list in brackets counts as one.
pub fn specificity(selector: &str) -> usize {
    split_outside(selector, |c| c == '.' || c == ':')
        .skip(1)
        .filter(|part| !part.contains('(') || part.contains('.'))
        .count()
}
