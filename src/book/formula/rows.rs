//! Decides, at each row's end, column or wide space, whether the same chain goes on.

use super::drawn::{Sign, THIN_SPACE, WORD, is_among, refuse};
use crate::book::tex::Fallible;

pub const RELATIONS: &str = r"= \ne < \le > \ge \mid \nmid \equiv \not\equiv \approx";
const OPERATORS: &str = r"+ - \cdot \div / \bmod \pmod \mod";
const GAPS: &str = r"& \quad \\";

/// Stands between two chains.
pub const BREAK: &str = ";";

/// The signs without their spacing, and with [`BREAK`] where one chain ends and another starts.
pub fn close_up(signs: &[Sign]) -> Fallible<Vec<Sign>> {
    let mut kept: Vec<Sign> = Vec::new();
    let mut rest = signs;
    while let Some(sign) = rest.first() {
        let is_space = |sign: &&Sign| sign.text == THIN_SPACE || is_among(&sign.text, GAPS);
        let (gap, after) = rest.split_at(rest.iter().take_while(is_space).count());
        if gap.is_empty() {
            let parts = sign.parts.iter().map(|part| match &*sign.text {
                "cases" => Ok(part.clone()),
                _ => close_up(part),
            });
            let parts = parts.collect::<Fallible<_>>()?;
            kept.push(Sign { parts, ..Sign::new(&sign.text, sign.span) });
            rest = &rest[1..];
            continue;
        }
        rest = &after[reason(gap, after)..];
        let (Some(last), Some(next)) = (kept.last(), after.first()) else { continue };
        if rest.len() < after.len() {
            continue;
        }
        if gap.iter().all(|sign| sign.text == THIN_SPACE) {
            kept.extend((last.is_digit() && next.is_digit()).then(|| sign.clone()));
        } else if !goes_on(last, gap, after)? {
            kept.push(Sign::new(BREAK, sign.span));
        }
    }
    Ok(kept)
}

fn row(signs: &[Sign]) -> &[Sign] {
    signs.split(|sign| sign.text == "\\\\").next().unwrap_or_default()
}

/// The length of a remark that ends a row: words in a column of their own, or in brackets.
fn reason(gap: &[Sign], after: &[Sign]) -> usize {
    let remark = row(after);
    let is_column = gap.iter().any(|sign| sign.text == "&");
    let is_same_row = gap.iter().all(|sign| sign.text != "\\\\");
    let first = remark.first().and_then(|sign| sign.text.strip_prefix(WORD));
    let is_remark = first.is_some_and(|word| match word.strip_prefix('(') {
        Some(word) => !word.starts_with("mod"),
        None => is_column && is_among(&word.to_lowercase(), "by since because from using"),
    });
    if is_same_row && is_remark { remark.len() } else { 0 }
}

fn goes_on(last: &Sign, gap: &[Sign], after: &[Sign]) -> Fallible<bool> {
    let joins = |sign: &Sign| is_among(&sign.text, RELATIONS) || is_among(&sign.text, OPERATORS);
    let next = &after[0];
    let is_modulus = after.iter().take(2).any(|sign| is_among(&sign.text, r#""mod "(mod \bmod"#));
    if joins(last) && last.parts.is_empty() {
        // A sign at both ends of a break is one sign to some readers, and two to others.
        if last.text == "-" && next.text == "-" {
            return refuse(
                next.span,
                "this `-` may only repeat the one before",
                "keep one of them",
            );
        }
        return Ok(true);
    }
    if next.text != "-" {
        return Ok(joins(next) || is_modulus && is_among(&next.text, r#"( "mod "(mod"#));
    }
    let Some(relation) = row(after).iter().position(|sign| is_among(&sign.text, RELATIONS)) else {
        return Ok(true);
    };
    let starts_row = gap.last().is_some_and(|sign| sign.text == "\\\\");
    if is_among(&last.text, ", ; .") || starts_row && after[relation - 1].text == "&" {
        return Ok(false);
    }
    let help = "put a comma before a new equation, or end the row above with the `-`";
    refuse(next.span, "this `-` may go on with what is before it, or start afresh", help)
}
