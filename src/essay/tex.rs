//! Finds `\val` and `\checked` in a formula.

use std::ops::Range;

use super::cut::cut_trimmed;
use super::headers::FormulaHeader;
use super::inline::{checked_code, fill};
use super::mask::{lookalikes, starts_line};
use super::{DirectiveKind, Typed};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Excerpt;
use crate::lang::syntax::embedded_expression;

pub struct Formula {
    pub tex: Excerpt,
    pub display: bool,
    pub header: FormulaHeader,
    pub directives: Vec<(Range<usize>, DirectiveKind)>,
}

type Found = Result<(usize, DirectiveKind), Box<Diagnostic>>;

impl Formula {
    /// Stops at the first directive with a fault, since there is no telling where that one ends.
    pub fn read(
        tex: Excerpt,
        display: bool,
        header: FormulaHeader,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut formula = Self { tex, display, header, directives: Vec::new() };
        faults.extend(formula.find_directives().err().map(|fault| *fault));
        formula
    }

    fn find_directives(&mut self) -> Result<(), Box<Diagnostic>> {
        let (tex, text) = (&self.tex, self.tex.text.as_str());
        let mut at = 0;
        while let Some(next) = text[at..].find(['\\', '%', ']']) {
            let start = at + next;
            at = match text.as_bytes()[start] {
                b'%' => comment(tex, start)?,
                b']' => prose_span(tex, start)?,
                _ => {
                    let name = command_name(&text[start..]);
                    let end = start + 1 + name.len();
                    let (end, kind) = match name {
                        "val" => value(tex, start..end)?,
                        "checked" => checked(tex, start..end)?,
                        "" => {
                            at = text.ceil_char_boundary(end + 1);
                            continue;
                        }
                        _ => {
                            at = other_command(tex, start..end)?;
                            continue;
                        }
                    };
                    self.directives.push((start..end, kind));
                    end
                }
            };
        }
        Ok(())
    }
}

/// The letters after the backslash that starts `text`.
pub fn command_name(text: &str) -> &str {
    &text[1..1 + text.bytes().skip(1).take_while(u8::is_ascii_alphabetic).count()]
}

/// Whether a command's name is `checked`, or a slip for it.
pub fn resembles_checked(name: &str) -> bool {
    (5..10).contains(&name.len()) && strsim::osa_distance(&name.to_lowercase(), "checked") <= 2
}

/// The offset of the `}` that matches the `{` at `open`.
pub fn group_end(text: &str, open: usize) -> Option<usize> {
    let (mut at, mut depth) = (open, 0usize);
    loop {
        match text.as_bytes().get(at)? {
            b'\\' => at += 1,
            b'{' => depth += 1,
            b'}' if depth <= 1 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// The offset just inside the `{` that comes next after `at`.
fn argument(text: &str, at: usize) -> Option<usize> {
    text[at..].trim_start().strip_prefix('{').map(|inside| text.len() - inside.len())
}

fn value(tex: &Excerpt, command: Range<usize>) -> Found {
    let fault = |message: &str| Diagnostic::error(tex.span(command.clone()), message);
    let start = argument(&tex.text, command.end).ok_or_else(|| {
        fault("`\\val` needs an expression in braces").help("write `\\val{expr}`")
    })?;
    let code = embedded_expression(&tex.text[start..])
        .ok_or_else(|| fault("this `\\val` is never closed by `}`"))?;
    let end = start + code.end + 1;
    Ok((end, fill(tex, command.start..end, start, code)?))
}

fn checked(tex: &Excerpt, command: Range<usize>) -> Found {
    let text = tex.text.as_str();
    let incomplete = || {
        Diagnostic::error(tex.span(command.clone()), "`\\checked` needs a value and an expression")
            .help("write `\\checked{1.618}{phi}`")
    };
    let typed_start = argument(text, command.end).ok_or_else(incomplete)?;
    let typed_end = group_end(text, typed_start - 1).ok_or_else(incomplete)?;
    let typed = cut_trimmed(tex, typed_start..typed_end);
    if let Some(inner) = tex_directive(&typed.text) {
        let error =
            Diagnostic::error(typed.span(inner), "a directive cannot stand inside `\\checked`");
        return Err(error.help("to check a phrase, write `[$…$]{= expr}`").into());
    }
    let inside = text[argument(text, typed_end + 1).ok_or_else(incomplete)?..].trim_start();
    let start = text.len() - inside.strip_prefix(['=', '~']).unwrap_or(inside).len();
    let code = embedded_expression(&text[start..]).ok_or_else(incomplete)?;
    let end = start + code.end + 1;
    let code = checked_code(tex, command.start..end, start, code)?;
    let span = typed.whole();
    let typed = Typed { text: Typed::one_line(&typed.text), span, is_tex: true, runs: vec![span] };
    Ok((end, DirectiveKind::Checked { code, typed, rough: inside.starts_with('~') }))
}

/// The first `\val` or `\checked` in some TeX.
pub fn tex_directive(text: &str) -> Option<Range<usize>> {
    lookalikes(text).find(|range| text[range.clone()].starts_with('\\'))
}

/// A whole line may be commented out, but after a stray `%` a directive would vanish unseen.
fn comment(tex: &Excerpt, start: usize) -> Result<usize, Box<Diagnostic>> {
    let line = tex.text[start..].split('\n').next().unwrap_or_default();
    match tex_directive(line).filter(|_| !starts_line(&tex.text, start)) {
        Some(hidden) => {
            let span = tex.span(start + hidden.start..start + hidden.end);
            let error = Diagnostic::error(span, "this directive is inside a TeX comment")
                .label(tex.span(start..start + 1), "the comment starts here");
            Err(error.help("write `\\%` for a per cent sign").into())
        }
        None => Ok(start + line.len()),
    }
}

/// `\xrightarrow[a]{=}` is honest TeX; `[84]{= x}` is a check that would never run.
fn prose_span(tex: &Excerpt, start: usize) -> Result<usize, Box<Diagnostic>> {
    let rest = &tex.text[start..];
    let code = rest.strip_prefix("]{=").or(rest.strip_prefix("]{~")).map(str::trim_start);
    let is_check = code.is_some_and(|code| !code.starts_with(['}', '\\', '~']));
    if is_check || rest.starts_with("]{.given}") || rest.starts_with("]{.check") {
        let error =
            Diagnostic::error(tex.span(start..start + 3), "a span cannot stand inside maths");
        return Err(error
            .help("write `\\checked{text}{expr}`, or put the span around the formula")
            .into());
    }
    Ok(start + 1)
}

fn other_command(tex: &Excerpt, command: Range<usize>) -> Result<usize, Box<Diagnostic>> {
    let name = &tex.text[command.start + 1..command.end];
    let Some(first) = tex.text[command.end..].strip_prefix('{').filter(|_| resembles_checked(name))
    else {
        return Ok(command.end);
    };
    // `\check` is an accent, and may stand over a letter.
    let is_accent = name == "check" && !first.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    if is_accent
        || !first.get(..first.floor_char_boundary(200)).is_some_and(|text| text.contains("}{"))
    {
        return Ok(command.end);
    }
    let error = Diagnostic::error(tex.span(command), format!("`\\{name}` checks nothing"));
    Err(error.help("did you mean `\\checked`?").into())
}
