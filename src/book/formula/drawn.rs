//! What a formula draws: its signs in one spelling each, without sizes, labels or unseen braces.

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Span;
use crate::book::tex::{BACKED, Cursor, Fallible, Token, join};

#[derive(Clone, Debug)]
pub struct Sign {
    pub text: String,
    pub span: Span,
    /// The parts of a fraction, a root or a script, or the rows of `cases`.
    pub parts: Vec<Vec<Sign>>,
}

/// Starts the text of a sign that is a word, as from `\text` or `\operatorname`.
pub const WORD: char = '"';
pub const THIN_SPACE: &str = "\\,";

/// The reader recurses on each level.
pub const DEEPEST: usize = 40;

/// The first spelling of each line stands for the others.
const SPELLINGS: &[&str] = &[
    r"\cdot \times * \ast × · ⋅",
    r"\div ÷",
    r"- −",
    r"\ne \neq ≠",
    r"< \lt",
    r"> \gt",
    r"\le \leq \leqslant \leqq ≤",
    r"\ge \geq \geqslant \geqq ≥",
    r"\approx ≈",
    r"\equiv ≡",
    r"\mid ∣",
    r"\nmid ∤",
    r"| \vert",
    r"[ \lbrack",
    r"] \rbrack",
    r"\{ \lbrace",
    r"\} \rbrace",
    r"\frac \dfrac \tfrac \cfrac",
    r"\binom \dbinom \tbinom",
    r"\ldots \dots \cdots \dotsb \dotsc \dotsm …",
    r"\quad \qquad",
    r"\\ \cr \newline",
    r"\, \; \: \> ~ \thinspace \enspace \medspace \thickspace \space",
    r"\pi π",
    r"\varphi φ",
];
const UNSEEN: &str = r"\! \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag
    \allowbreak \mathstrut \strut \small \large \Large \normalsize \big \Big \bigg \Bigg \middle
    \bigm \Bigm \boxed";
const UNSEEN_WITH_ARGUMENT: &str = r"\label \tag \color \textcolor \phantom \vphantom \hphantom";
const OPENERS: &str = r"\left \bigl \Bigl \biggl \Biggl";
const CLOSERS: &str = r"\right \bigr \Bigr \biggr \Biggr";
const WORDS: &str = r"\text \textrm \textit \mathrm \mathit \operatorname";
const DERIVATIONS: &str = "align aligned equation split gather gathered multline eqnarray flalign";

pub fn is_among(text: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|each| each == text)
}

pub fn refuse<T>(span: Span, message: impl Into<String>, help: &str) -> Fallible<T> {
    Err(Diagnostic::error(span, message).help(help).into())
}

impl Sign {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span, parts: Vec::new() }
    }

    pub fn is_digit(&self) -> bool {
        self.text.len() == 1 && self.text.as_bytes()[0].is_ascii_digit()
    }
}

pub fn signs(tokens: &[Token], depth: usize) -> Fallible<Vec<Sign>> {
    let mut cursor = Cursor::new(tokens);
    let mut drawn = Vec::new();
    while cursor.peek_solid().is_some() {
        take(&mut cursor, tokens, &mut drawn, depth)?;
    }
    let Some(at) = drawn.iter().position(|sign| is_among(&sign.text, r"\over \choose")) else {
        return Ok(drawn);
    };
    let below = drawn.split_off(at + 1);
    let bar = drawn.remove(at);
    let text = if bar.text == "\\over" { "\\frac" } else { "\\binom" };
    let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
    Ok(vec![Sign { parts: vec![drawn, below], ..Sign::new(text, span) }])
}

/// Reads one token with its arguments.
fn take(cursor: &mut Cursor, all: &[Token], drawn: &mut Vec<Sign>, depth: usize) -> Fallible<()> {
    let Some(token) = cursor.peek_solid() else { return Ok(()) };
    if depth > DEEPEST {
        return refuse(token.span, "this formula nests too deep to check", "name a part in code");
    }
    if token.is("{") {
        match argument(cursor, token)? {
            [comma] if comma.is(",") => drawn.push(Sign::new("{,}", comma.span)),
            inside => drawn.extend(signs(inside, depth + 1)?),
        }
        return Ok(());
    }
    cursor.next();
    let spellings = SPELLINGS.iter().find(|line| is_among(&token.text, line));
    let text = spellings.and_then(|line| line.split(' ').next()).unwrap_or(&token.text);
    let mut sign = Sign::new(text, token.span);
    let part = |cursor: &mut Cursor| {
        let mut part = Vec::new();
        take(cursor, all, &mut part, depth + 1).map(|()| part)
    };
    match text {
        _ if text == BACKED || is_among(text, UNSEEN) => return Ok(()),
        _ if is_among(text, UNSEEN_WITH_ARGUMENT) => {
            cursor.eat("*");
            return argument(cursor, token).map(drop);
        }
        _ if is_among(text, WORDS) => return words(argument(cursor, token)?, drawn, depth),
        _ if is_among(text, OPENERS) || is_among(text, CLOSERS) => {
            let bar = if is_among(text, OPENERS) { "\\lvert" } else { "\\rvert" };
            if cursor.eat("|") || cursor.eat("\\vert") {
                sign.text = bar.into();
            } else {
                cursor.eat(".");
                return Ok(());
            }
        }
        "\\ " | "\\\n" => sign.text = THIN_SPACE.into(),
        "\\hspace" => {
            argument(cursor, token)?;
            sign.text = "\\quad".into();
        }
        "\\\\" if all.get(cursor.at).is_some_and(|next| next.is("[")) => {
            cursor.find(|token| token.is("]"));
        }
        "\\mathbf" | "\\boldsymbol" => {
            let inside = part(cursor)?;
            // A bold letter is another letter.
            if !inside.iter().any(|sign| sign.text.ends_with(char::is_alphabetic)) {
                drawn.extend(inside);
                return Ok(());
            }
        }
        "\\underbrace" | "\\overbrace" => {
            let inside = part(cursor)?;
            if cursor.eat(if text == "\\underbrace" { "_" } else { "^" }) {
                argument(cursor, token)?;
            }
            drawn.extend(inside);
            return Ok(());
        }
        "\\not" => match part(cursor)?.first().map(|negated| &*negated.text) {
            Some("=") => sign.text = "\\ne".into(),
            Some("\\mid" | "|") => sign.text = "\\nmid".into(),
            Some("\\equiv") => sign.text = "\\not\\equiv".into(),
            _ => {}
        },
        "\\frac" | "\\binom" => sign.parts = vec![part(cursor)?, part(cursor)?],
        "^" | "_" | "\\pmod" => sign.parts = vec![part(cursor)?],
        "\\sqrt" => {
            if cursor.eat("[") {
                let start = cursor.at;
                cursor.find(|token| token.is("]"));
                sign.parts.push(signs(&all[start..(cursor.at - 1).max(start)], depth + 1)?);
            }
            sign.parts.insert(0, part(cursor)?);
        }
        "\\begin" => return environment(cursor, all, token, drawn, depth),
        _ => {}
    }
    sign.span = token.span.to(all[cursor.at.min(all.len()) - 1].span);
    drawn.push(sign);
    Ok(())
}

fn argument<'t, 'a>(cursor: &mut Cursor<'t, 'a>, owner: &Token) -> Fallible<&'t [Token<'a>]> {
    let help = "look for a missing brace";
    cursor.argument().map_or_else(|| refuse(owner.span, "this is left unfinished", help), Ok)
}

/// Text, with any maths between its dollar signs.
fn words(tokens: &[Token], drawn: &mut Vec<Sign>, depth: usize) -> Fallible<()> {
    for (index, stretch) in tokens.split(|token| token.is("$")).enumerate() {
        if index % 2 == 1 {
            drawn.extend(signs(stretch, depth + 1)?);
            continue;
        }
        for word in stretch.split(|token| token.is_space() || token.is_any(&["~", "\\ "])) {
            let (Some(first), Some(last)) = (word.first(), word.last()) else { continue };
            let text = join(word).replace("\\_", "_");
            let text = if is_among(&text, ". , ;") { text } else { format!("{WORD}{text}") };
            drawn.push(Sign::new(text, first.span.to(last.span)));
        }
    }
    Ok(())
}

fn environment(
    cursor: &mut Cursor,
    all: &[Token],
    begin: &Token,
    drawn: &mut Vec<Sign>,
    depth: usize,
) -> Fallible<()> {
    let name = join(argument(cursor, begin)?);
    let start = cursor.at;
    let mut open = 1;
    while open > 0 {
        let Some(token) = cursor.next() else {
            return refuse(begin.span, "this `\\begin` has no `\\end`", "close it");
        };
        open += i32::from(token.is("\\begin")) - i32::from(token.is("\\end"));
    }
    let body = signs(&all[start..cursor.at - 1], depth + 1)?;
    argument(cursor, begin)?;
    if is_among(&name, "cases dcases") {
        let rows = body.split(|sign| sign.text == "\\\\").filter(|row| !row.is_empty());
        let span = begin.span.to(all[cursor.at - 1].span);
        drawn.push(Sign { parts: rows.map(Vec::from).collect(), ..Sign::new("cases", span) });
    } else if is_among(name.trim_end_matches('*'), DERIVATIONS) {
        drawn.extend(body);
    } else {
        let help = "use `aligned` or `align` for rows, or state the claim in code";
        return refuse(begin.span, format!("a checked formula cannot hold `{name}`"), help);
    }
    Ok(())
}
