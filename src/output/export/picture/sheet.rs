//! The figures' style sheet, as it stands on light paper.

use std::collections::BTreeMap;

use super::selector::{Step, matches, specificity, split_outside};
use super::svg::{Element, numbers};
use crate::output::html::built_in;

pub type Rgb = [f64; 3];

/// How deep colours may be defined by other colours.
const DEEPEST: usize = 16;

/// The properties that an element passes on. Opacity is not one, but comes to the same here.
#[rustfmt::skip]
const PROPERTIES: [&str; 13] = [
    "color", "fill", "fill-opacity", "font-size", "font-weight", "opacity", "stroke",
    "stroke-dasharray", "stroke-linecap", "stroke-opacity", "stroke-width", "text-anchor",
    "vector-effect",
];

#[derive(Default)]
pub struct Sheet {
    variables: BTreeMap<String, String>,
    /// In their order in the source, each with a single selector.
    rules: Vec<Rule>,
}

struct Rule {
    selector: String,
    declarations: Vec<(String, String)>,
}

#[derive(Clone, Default)]
pub struct Styles<'a>([&'a str; PROPERTIES.len()]);

impl<'a> Styles<'a> {
    /// Empty if it was never set.
    pub fn get(&self, name: &str) -> &'a str {
        PROPERTIES.iter().position(|each| *each == name).map_or("", |place| self.0[place])
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        numbers(self.get(name)).first().copied()
    }

    fn set(&mut self, name: &str, value: &'a str) {
        if let Some(place) = PROPERTIES.iter().position(|each| *each == name) {
            self.0[place] = value;
        }
    }
}

impl Sheet {
    /// A book's own style sheets replace the built-in ones, here as on its site.
    pub fn of_book(open: &dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let mut sheet = Self::default();
        for name in ["theme.css", "figure.css"] {
            let own = open(&format!("static/{name}"));
            for css in [built_in(name), own.as_deref()].into_iter().flatten() {
                sheet.rules.clear();
                sheet.read(&String::from_utf8_lossy(css));
            }
        }
        sheet.variables.insert("--paper".into(), "#fff".into());
        sheet
    }

    fn read(&mut self, css: &str) {
        let mut pieces = css.split("/*");
        let first = pieces.next();
        let rest = pieces.map(|piece| piece.split_once("*/").map_or("", |(_, after)| after));
        let css: String = first.into_iter().chain(rest).collect();
        for block in split_outside(&css, |c| c == '}') {
            let Some((selectors, body)) = block.split_once('{') else { continue };
            let selectors = selectors.rsplit(';').next().unwrap_or_default().trim();
            let pairs = body.split(';').filter_map(|each| each.split_once(':'));
            let pairs = pairs.map(|(name, value)| (name.trim().into(), value.trim().into()));
            let declarations: Vec<(String, String)> = pairs.collect();
            if selectors == ":root" {
                self.variables.extend(declarations.into_iter().filter(|d| d.0.starts_with("--")));
            } else if !selectors.starts_with('@') {
                self.rules.extend(split_outside(selectors, |c| c == ',').map(|selector| Rule {
                    selector: selector.trim().into(),
                    declarations: declarations.clone(),
                }));
            }
        }
    }

    /// The rules that bear on a picture, with no variable left in them.
    pub fn css_for(&self, root: &Element) -> String {
        let mut is_used = vec![false; self.rules.len()];
        self.mark(&mut vec![(root, None)], &mut is_used);
        let used = self.rules.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let print = |(rule, _): (&Rule, _)| {
            let each = rule.declarations.iter();
            let each = each.map(|(name, value)| format!("{name}:{}", self.expand(value, DEEPEST)));
            format!("{}{{{}}}\n", rule.selector, Vec::from_iter(each).join(";"))
        };
        used.map(print).collect()
    }

    fn mark<'a>(&self, path: &mut Vec<Step<'a>>, is_used: &mut [bool]) {
        for (rule, is_used) in self.rules.iter().zip(&mut *is_used) {
            *is_used = *is_used || matches(&rule.selector, path);
        }
        let Some(&(parent, _)) = path.last() else { return };
        let mut before = None;
        for child in parent.elements() {
            path.push((child, before.replace(child)));
            self.mark(path, is_used);
            path.pop();
        }
    }

    /// The styles of the last element of `path`, whose parent has `outer`.
    pub fn apply<'a>(&'a self, path: &[Step<'a>], outer: &Styles<'a>) -> Styles<'a> {
        let mut styles = outer.clone();
        for (name, value) in path.last().into_iter().flat_map(|(own, _)| own.attributes()) {
            styles.set(name, value);
        }
        let mut rules: Vec<_> =
            self.rules.iter().filter(|rule| matches(&rule.selector, path)).collect();
        rules.sort_by_key(|rule| specificity(&rule.selector));
        for (name, value) in rules.into_iter().flat_map(|rule| &rule.declarations) {
            styles.set(name, value);
        }
        styles
    }

    fn expand(&self, value: &str, depth: usize) -> String {
        let Some((before, rest)) = value.split_once("var(").filter(|_| depth > 0) else {
            return value.into();
        };
        let inside = split_outside(rest, |c| c == ')').next().unwrap_or_default();
        let (name, otherwise) = inside.split_once(',').unwrap_or((inside, ""));
        let own = self.variables.get(name.trim()).map_or(otherwise.trim(), String::as_str);
        let after = rest.get(inside.len() + 1..).unwrap_or_default();
        [before, &self.expand(own, depth / 2), &self.expand(after, depth - 1)].concat()
    }

    /// The colour of `fill` or `stroke`, unless there is none.
    pub fn paint(&self, styles: &Styles, property: &str) -> Option<Rgb> {
        let current = colour(&self.expand(styles.get("color"), DEEPEST), Rgb::default());
        colour(&self.expand(styles.get(property), DEEPEST), current.unwrap_or_default())
    }
}

/// A colour that cannot be read is taken to be the current one.
fn colour(value: &str, current: Rgb) -> Option<Rgb> {
    if ["", "none", "transparent"].contains(&value) {
        return None;
    }
    let hex = |digits: &str| {
        let digits: Vec<_> = digits.chars().map(|c| c.to_digit(16)).collect::<Option<_>>()?;
        match digits[..] {
            [r, g, b] => Some([r, g, b].map(|digit| f64::from(digit) / 15.0)),
            [r, s, g, h, b, c] => {
                Some([r * 16 + s, g * 16 + h, b * 16 + c].map(|byte| f64::from(byte) / 255.0))
            }
            _ => None,
        }
    };
    let rgb = |list: &str| Some(numbers(list).first_chunk()?.map(|byte| byte / 255.0));
    let mix = |list: &str| {
        let mut parts = split_outside(list, |c| c == ',').skip(1).map(str::trim);
        let (first, share) = parts.next()?.rsplit_once(' ')?;
        let share = numbers(share).first()? / 100.0;
        let first = colour(first, current)?;
        let second = colour(parts.next()?, current)?;
        Some([0, 1, 2].map(|channel| first[channel] * share + second[channel] * (1.0 - share)))
    };
    let call = |name: &str| value.strip_prefix(name)?.strip_suffix(')');
    let read = value.strip_prefix('#').and_then(hex);
    read.or_else(|| rgb(call("rgb(")?)).or_else(|| mix(call("color-mix(")?)).or(Some(current))
}
