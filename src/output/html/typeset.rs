//! Calls KaTeX, safely and with the same bytes out every time.

use std::ops::Range;
use std::sync::Arc;

use katex::tree::VirtualNode;
use katex::types::ParseErrorKind;
use katex::{ParseError, StrictMode, StrictSetting, TrustContext, TrustSetting};
use rustc_hash::FxHashMap;

use super::markup::{Escaped, put};
use crate::base::diagnostic::{Diagnostic, nearest};
use crate::book::tex::{self, BACKED, Fallible, Formula, ROW, katex};

/// What [`ROW`] becomes in HTML.
const ROW_CLASS: &str = "<span class=\"enclosing row-tag\"";

/// Bytes of stack that KaTeX may need for each level of a formula.
const STACK_PER_LEVEL: usize = 64 << 10;
/// The levels that any thread is taken to have room for.
const FREE_LEVELS: usize = 16;

#[derive(Clone, Debug)]
struct Fault {
    message: String,
    help: Option<String>,
    range: Option<Range<usize>>,
}

type Typeset = Result<Arc<str>, Fault>;

/// Remembers the formulas of one page from one rendering to the next.
#[derive(Default)]
pub struct Typesetter {
    earlier: FxHashMap<(String, bool), Typeset>,
    current: FxHashMap<(String, bool), Typeset>,
}

impl Typesetter {
    /// Starts a new rendering, and forgets what the last one did not use.
    pub fn turn(&mut self) {
        self.earlier = std::mem::take(&mut self.current);
    }

    /// `numbers` is the text that each of the formula's references reads as.
    pub fn formula(&mut self, formula: &Formula, numbers: &[String]) -> Fallible<String> {
        let html = self.typeset(formula.complete(numbers), formula.display).map_err(|fault| {
            let span = fault.range.and_then(|range| formula.locate(range, numbers));
            let error = Diagnostic::error(span.unwrap_or(formula.span), fault.message);
            Diagnostic { help: fault.help, ..error }
        })?;
        Ok(if formula.display { displayed(formula, &html) } else { html.to_string() })
    }

    fn typeset(&mut self, tex: String, display: bool) -> Typeset {
        let entry = self.current.entry((tex, display));
        let make = |key: &(String, bool)| {
            self.earlier.remove(key).unwrap_or_else(|| with_enough_stack(&key.0, display))
        };
        entry.or_insert_with_key(make).clone()
    }
}

/// Gives each labelled row its anchors, and tells the theme how much room the tags need.
fn displayed(formula: &Formula, typeset: &str) -> String {
    let mut html = String::from("<span class=\"formula\"");
    if let Some(widest) = formula.rows.iter().map(|row| row.number.chars().count()).max() {
        put!(html, " style=\"--tag:{}ch\"", widest + 3);
    }
    html.push('>');
    let mut pieces = typeset.split(ROW_CLASS);
    html.extend(pieces.next());
    let mut rows = formula.rows.iter();
    for piece in pieces {
        for label in rows.next().into_iter().flat_map(|row| &row.labels) {
            put!(html, "<span class=\"row-anchor\" id=\"{}\"></span>", Escaped(&label.name));
        }
        html.extend([ROW_CLASS, piece]);
    }
    html + "</span>"
}

/// A bound on how deep KaTeX recurses: each open group, and each command or accent in one.
fn levels(tex: &str) -> usize {
    let (mut deepest, mut depth, mut outer) = (0, 0, Vec::new());
    for (_, token) in tex::split(tex) {
        match token {
            "{" | "\\bgroup" => {
                outer.push(depth);
                depth += 1;
            }
            "}" | "\\egroup" => depth = outer.pop().unwrap_or(depth),
            _ if token.starts_with('\\') => {
                depth += usize::from(katex().symbols.get_math(token).is_none())
            }
            _ => depth += usize::from(token.starts_with(|c| matches!(c, '\u{300}'..='\u{36f}'))),
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// KaTeX recurses without a limit.
fn with_enough_stack(tex: &str, display: bool) -> Typeset {
    let levels = levels(tex);
    let run = || std::panic::catch_unwind(|| render(tex, display)).ok();
    let result = if levels <= FREE_LEVELS {
        run()
    } else {
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(levels * STACK_PER_LEVEL);
            thread.spawn_scoped(scope, run).ok()?.join().ok()?
        })
    };
    result.unwrap_or_else(|| {
        let message = "this formula cannot be typeset".into();
        Err(Fault { message, help: Some("split it, or write it another way".into()), range: None })
    })
}

fn render(tex: &str, display: bool) -> Typeset {
    // The author's own `\htmlClass` was refused before this point.
    let ours = |context: &mut TrustContext| Some(context.command == "\\htmlClass");
    let settings = katex::Settings {
        display_mode: display,
        strict: StrictSetting::Mode(StrictMode::Ignore),
        trust: TrustSetting::Function(Arc::new(ours)),
        max_size: 100.0,
        // Only KaTeX's own macros are left, and each takes a few steps.
        max_expand: 1_000 + 50 * tex.len(),
        ..katex::Settings::default()
    };
    let source = tex.replace(BACKED, "").replace(ROW, "");
    katex::parse(katex(), tex, &settings)
        .and_then(|tree| katex::build_tree::build_tree(katex(), &tree, source.trim(), &settings))
        .and_then(|tree| tree.to_markup())
        .map(|html| sort_attributes(&html).into())
        .map_err(|error| explain(&error, tex))
}

fn explain(error: &ParseError, tex: &str) -> Fault {
    let range = error.position().zip(error.length()).map(|(at, length)| at..at + length);
    let ParseErrorKind::UndefinedControlSequence { name } = &*error.kind else {
        let reason = error.kind.to_string().replace("'EOF'", "the end of the formula");
        // A position may lie in the body of one of KaTeX's macros instead of in `tex`.
        let range = range.filter(|range| tex.get(range.clone()).is_some());
        return Fault { message: format!("invalid TeX: {reason}"), help: None, range };
    };
    #[rustfmt::skip]
    const SYMBOLS: &[&str] = &[
        "\\alpha", "\\beta", "\\gamma", "\\delta", "\\epsilon", "\\varepsilon", "\\theta",
        "\\lambda", "\\sigma", "\\varphi", "\\omega", "\\infty", "\\cdot", "\\times", "\\ldots",
        "\\approx", "\\equiv", "\\subseteq", "\\lfloor", "\\rfloor", "\\lceil", "\\rceil",
        "\\forall", "\\exists", "\\partial", "\\rightarrow", "\\label", "\\eqref", "\\checked",
    ];
    let known = katex().functions.keys().map(String::as_str).chain(SYMBOLS.iter().copied());
    // Most unknown commands are the author's macros, so only a slip of one letter gets a guess.
    let is_slip = |near: &&str| name.len() > 4 && strsim::osa_distance(name, near) == 1;
    let help = match nearest(name, known).filter(is_slip) {
        Some(near) => format!("did you mean `{near}`? If not, define it with `\\newcommand`"),
        None => "define it with `\\newcommand`, in a formula or under `macros`".into(),
    };
    Fault { message: format!("unknown TeX command `{name}`"), help: Some(help), range }
}

/// katex-rs keeps attributes in hash maps. It escapes `"`, `<` and `>` wherever they are text.
fn sort_attributes(html: &str) -> String {
    let mut sorted = String::with_capacity(html.len());
    for piece in html.split_inclusive('>') {
        let tag = piece.rfind('<').unwrap_or(0);
        // A span's class and style come first, in a fixed order, and it seldom has more.
        let simple = piece[tag..].starts_with("<span") && !piece.contains("aria-");
        match (piece[tag..].find(' '), piece.rfind('"')) {
            (Some(space), Some(last)) if !simple && tag + space < last => {
                let mut attributes: Vec<_> = piece[tag + space + 1..last].split("\" ").collect();
                attributes.sort_unstable();
                sorted.extend([&piece[..=tag + space], &attributes.join("\" "), &piece[last..]]);
            }
            _ => sorted.push_str(piece),
        }
    }
    sorted
}
