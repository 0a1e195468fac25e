//! Equation numbers: `\label`, `\tag` and `\nonumber`, row by row.

use super::ROW;
use super::token::{self, Cursor, Token};
use super::{Fallible, fault, plain};
use crate::base::source::Span;
use crate::essay::{Label, Math};

/// A row that carries a number or a tag.
#[derive(Debug)]
pub struct Row {
    /// Plain text, without brackets.
    pub number: String,
    pub labels: Vec<Label>,
}

#[derive(Default)]
struct Line<'a> {
    tokens: Vec<Token<'a>>,
    labels: Vec<Label>,
    /// The tag's text, and whether it is shown without brackets.
    tag: Option<(Vec<Token<'a>>, bool)>,
    unnumbered: bool,
}

/// An environment that makes up the whole formula and gives each row its own number.
struct Frame<'t, 'a> {
    /// What KaTeX is asked for: starred, since the numbers are ours.
    name: &'static str,
    numbered: bool,
    /// One number serves all the rows.
    single: bool,
    /// Rows are written `a &=& b`.
    three_columns: bool,
    body: &'t [Token<'a>],
    /// What stands before and after it, such as a label or a full stop.
    outside: Vec<Token<'a>>,
}

/// Turns the numbering commands into explicit tags, and lists the tagged rows.
pub fn number<'a>(
    tokens: Vec<Token<'a>>,
    math: &Math,
    counter: &mut usize,
    rows: &mut Vec<Row>,
) -> Fallible<Vec<Token<'a>>> {
    let numbering = ["\\label", "\\tag", "\\nonumber", "\\notag", "\\begin"];
    if math.label.is_none() && !tokens.iter().any(|token| token.is_any(&numbering)) {
        return Ok(tokens);
    }
    if !math.display {
        return match tokens.iter().find(|token| token.is_any(&numbering[..2])) {
            Some(token) => fault(token.span, format!("`{}` needs a displayed formula", token.text)),
            None => Ok(tokens),
        };
    }
    let span = math.tex.whole();
    let frame = Frame::find(&tokens)?;
    let mut lines = match &frame {
        Some(frame) => frame.lines()?,
        None => split(&tokens, false)?,
    };
    let first = lines.iter().position(|line| !line.unnumbered).unwrap_or(0);
    lines[first].labels.extend(math.label.clone());
    let numbered = frame.as_ref().is_some_and(|frame| frame.numbered);
    let mut output = Vec::new();
    for line in lines {
        line.finish(numbered, span, counter, rows, &mut output);
    }
    Ok(match frame {
        Some(frame) if !frame.single => enclose(frame.name, output, span),
        _ => output,
    })
}

fn enclose<'a>(name: &str, mut tokens: Vec<Token<'a>>, span: Span) -> Vec<Token<'a>> {
    tokens.insert(0, Token::made(format!("\\begin{{{name}}}"), span));
    tokens.push(Token::made(format!("\\end{{{name}}}"), span));
    tokens
}

impl<'t, 'a> Frame<'t, 'a> {
    fn find(tokens: &'t [Token<'a>]) -> Fallible<Option<Self>> {
        let mut cursor = Cursor::new(tokens);
        let mut found = None;
        while let Some(begin) = cursor.find(|token| token.is("\\begin")) {
            let start = cursor.at - 1;
            let written = token::join(cursor.argument().unwrap_or_default());
            let (name, single) = match written.trim_end_matches('*') {
                "equation" | "displaymath" => ("", true),
                "multline" => ("gathered", true),
                "align" | "flalign" | "eqnarray" => ("align*", false),
                "alignat" => ("alignat*", false),
                "gather" => ("gather*", false),
                _ => continue,
            };
            if found.is_some() {
                return fault(begin.span, format!("`{written}` needs a formula of its own"));
            }
            let inside = cursor.at;
            let end = loop {
                if cursor.find(|token| token.is("\\end")).is_none() {
                    return fault(
                        begin.span,
                        format!("`\\begin{{{written}}}` has no matching `\\end`"),
                    );
                }
                let end = cursor.at - 1;
                if token::join(cursor.argument().unwrap_or_default()) == written {
                    break end;
                }
            };
            let numbered = !written.ends_with('*') && written != "displaymath";
            let outside = [&tokens[..start], &tokens[cursor.at..]].concat();
            let three_columns = written.starts_with("eqnarray");
            found = Some(Self {
                name,
                numbered,
                single,
                three_columns,
                body: &tokens[inside..end],
                outside,
            });
        }
        Ok(found)
    }

    fn lines(&self) -> Fallible<Vec<Line<'a>>> {
        let mut lines = split(self.body, !self.single)?;
        if self.three_columns {
            lines.iter_mut().for_each(Line::join_last_columns);
        }
        let last = lines.len() - 1;
        for outside in split(&self.outside, false)? {
            let line = &mut lines[last];
            if let Some(stray) = outside
                .tokens
                .iter()
                .find(|token| !token.is_space() && !token.is_any(&[".", ",", ";", "\\,", "\\;"]))
            {
                return fault(stray.span, "a numbered environment must be the whole formula");
            }
            line.tokens.extend(outside.tokens);
            line.labels.extend(outside.labels);
            line.tag = line.tag.take().or(outside.tag);
        }
        if let ("gathered", Some(first)) = (self.name, self.body.first()) {
            lines[0].tokens = enclose(self.name, std::mem::take(&mut lines[0].tokens), first.span);
        }
        Ok(lines)
    }
}

/// Gives at least one line. Each but the first starts with its `\\`.
fn split<'a>(tokens: &[Token<'a>], by_row: bool) -> Fallible<Vec<Line<'a>>> {
    let (mut lines, mut line, mut depth) = (Vec::new(), Line::default(), 0);
    let mut cursor = Cursor::new(tokens);
    while let Some(token) = cursor.next() {
        if token.is("\\label") {
            line.labels.push(cursor.label(token)?);
        } else if token.is_any(&["\\nonumber", "\\notag"]) {
            line.unnumbered = true;
        } else if token.is("\\tag") {
            let bare = cursor.eat("*");
            let Some(text) = cursor.argument() else {
                return fault(token.span, "`\\tag` needs its text in braces");
            };
            if line.tag.replace((text.to_vec(), bare)).is_some() {
                return fault(token.span, "this row already has a `\\tag`");
            }
        } else {
            depth += i32::from(token.is_any(&["{", "\\begin"]));
            depth -= i32::from(token.is_any(&["}", "\\end"]));
            if by_row && depth == 0 && token.is("\\\\") {
                lines.push(std::mem::take(&mut line));
            }
            line.tokens.push(token.clone());
        }
    }
    let blank = line.tokens.iter().skip(1).all(Token::is_space);
    if lines.is_empty() || !blank || !line.labels.is_empty() || line.tag.is_some() {
        lines.push(line);
    }
    Ok(lines)
}

impl<'a> Line<'a> {
    fn join_last_columns(&mut self) {
        let (mut depth, mut columns) = (0, 0);
        self.tokens.retain(|token| {
            depth += i32::from(token.is_any(&["{", "\\begin"]))
                - i32::from(token.is_any(&["}", "\\end"]));
            let divides = depth == 0 && token.is("&");
            columns += i32::from(divides);
            !(divides && columns == 2)
        });
    }

    fn finish(
        self,
        numbered: bool,
        span: Span,
        counter: &mut usize,
        rows: &mut Vec<Row>,
        output: &mut Vec<Token<'a>>,
    ) {
        output.extend(self.tokens);
        let (text, bare) = match self.tag {
            Some(tag) => tag,
            None if numbered && !self.unnumbered || !self.labels.is_empty() => {
                *counter += 1;
                (vec![Token::made(counter.to_string(), span)], false)
            }
            None => return,
        };
        let number = plain(&format!("\\text{{{}}}", token::join(&text)));
        rows.push(Row { number, labels: self.labels });
        let (open, close) = if bare { ("", "") } else { ("(", ")") };
        output.push(Token::made(format!("\\tag*{{{ROW}{{{open}"), span));
        output.extend(text);
        output.push(Token::made(format!("{close}}}}}"), span));
    }
}

/// The labels written in a formula, found without expanding or checking it.
pub fn labels(math: &Math) -> Vec<Label> {
    let tokens = token::lex(&math.tex);
    let mut cursor = Cursor::new(&tokens);
    let mut labels = Vec::from_iter(math.label.clone());
    while let Some(command) = cursor.find(|token| token.is("\\label")) {
        labels.extend(cursor.label(command));
    }
    labels
}
