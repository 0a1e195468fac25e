//! What to write in the place of wrong numbers, or why that is left to the author.

use super::{Comparison, Leaf, plain};
use crate::base::diagnostic::Diagnostic;
use crate::base::fault::Result;
use crate::base::source::SourceFile;
use crate::essay::Typed;
use crate::number::{Number, Numeral};

impl Comparison {
    /// Adds the text that would mend a refuted claim, or the reason for offering none.
    pub fn advise(&self, error: Diagnostic, typed: &Typed, file: &SourceFile) -> Diagnostic {
        if let Some(doubt) = &self.doubt {
            return error.note("`--fix` leaves this, as it may be meant another way").help(doubt);
        }
        if !self.is_mendable {
            return error;
        }
        match self.mended(typed, file) {
            Some(mended) => error.replace_with(typed.span, mended),
            None => error
                .note("`--fix` leaves this, as markup or a directive is mixed with the numbers"),
        }
    }

    /// Names the comma or point of `text`, if another language's reading of it comes near the value.
    pub(super) fn foreign_mark(
        &self,
        text: &str,
        numeral: Option<&Numeral>,
        value: &Number,
    ) -> Result<Option<String>> {
        let own = numeral.map(Numeral::face_value).transpose()?;
        for rival in self.notation.rivals() {
            let Some(foreign) = Numeral::read(text, false, rival) else { continue };
            let foreign = foreign.face_value()?;
            if let Some(own) = &own
                && (own.compare(&foreign)?.is_eq() || !is_near(&foreign, value).unwrap_or(false))
            {
                continue;
            }
            let rule = match self.notation.has_decimal_comma() {
                true => "decimals follow a comma, and a point can part thousands",
                false => "decimals follow a point, and a comma can only part thousands",
            };
            return Ok(Some(format!(
                "in this book's language {rule}; change the mark, or set `language` in book.toml"
            )));
        }
        Ok(None)
    }

    /// The source of the typed text, with each wrong number put right and all markup as it was.
    fn mended(&self, typed: &Typed, file: &SourceFile) -> Option<String> {
        let mut edits = Vec::new();
        match (&self.leaves[..], &typed.runs[..]) {
            ([Leaf { typed: whole, correction }], [run]) if *whole == plain(typed).trim() => {
                edits.push((run.range(), correction.as_ref()?));
            }
            _ => {
                let mut runs = typed.runs.iter().map(|run| run.range());
                let mut rest = runs.next()?;
                for leaf in &self.leaves {
                    let start = loop {
                        match file.text.get(rest.clone())?.find(&leaf.typed) {
                            Some(at) => break rest.start + at,
                            None => rest = runs.next()?,
                        }
                    };
                    // The digits of an entity such as `&#160;` are not seen.
                    if file.text[rest.start..start].contains("&#") {
                        return None;
                    }
                    rest.start = start + leaf.typed.len();
                    edits.extend(leaf.correction.as_ref().map(|new| (start..rest.start, new)));
                }
            }
        }
        let mut mended = String::new();
        let mut done = typed.span.start as usize;
        for (range, new) in edits {
            mended.extend([file.text.get(done..range.start)?, new]);
            done = range.end;
        }
        Some(mended + file.text.get(done..typed.span.end as usize)?)
    }
}

/// Whether the two are within a factor of ten in size.
fn is_near(a: &Number, b: &Number) -> Result<bool> {
    let is_within = |a: &Number, b: &Number| -> Result<bool> {
        Ok(a.abs()?.compare(&b.abs()?.mul(&10.into())?)?.is_lt())
    };
    Ok(is_within(a, b)? && is_within(b, a)?)
}
