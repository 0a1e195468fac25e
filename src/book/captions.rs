//! The words that an author types into a `caption=` in code.

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, Span};
use crate::lang::syntax::{self, ArgumentKind, BinaryOp, Expr, ExprKind, TextPart};

pub enum Part {
    Typed(String, Span),
    Computed(Span),
}

/// The parts of each caption in a block.
pub fn in_block(code: &Excerpt, limits: &Limits) -> Vec<Vec<Part>> {
    let mut captions = Vec::new();
    let block = code.text.contains("caption").then(|| syntax::parse_block(code, limits).0);
    let mut visit = |expr: &Expr| {
        let ExprKind::Call(_, arguments) = &expr.kind else { return };
        for argument in arguments {
            if matches!(&argument.kind, ArgumentKind::Keyword(name) if &**name == "caption") {
                let mut parts = Vec::new();
                split(&argument.value, code, &mut parts);
                captions.push(parts);
            }
        }
    };
    for statement in block.iter().flatten() {
        statement.walk(&mut |stmt| stmt.each_expr(&mut |expr| expr.walk(&mut visit)));
    }
    captions
}

fn split(caption: &Expr, code: &Excerpt, parts: &mut Vec<Part>) {
    // Text with an escape in it is not found in the source, and keeps the whole string's place.
    let (source, mut done) = (code.text_at(caption.span), 0);
    let mut typed = |text: &str| {
        let in_one_piece = source.len() == caption.span.range().len();
        let span = source[done..].find(text).filter(|_| in_one_piece).map(|at| {
            done += at + text.len();
            let end = caption.span.start as usize + done;
            Span::new(caption.span.file, end - text.len()..end)
        });
        Part::Typed(text.into(), span.unwrap_or(caption.span))
    };
    match &caption.kind {
        ExprKind::Str(text) => parts.push(typed(text)),
        ExprKind::FString(pieces) => parts.extend(pieces.iter().map(|piece| match piece {
            TextPart::Literal(text) => typed(text),
            TextPart::Field { value, .. } => Part::Computed(value.span),
        })),
        ExprKind::Binary(BinaryOp::Add, left, right) => {
            split(left, code, parts);
            split(right, code, parts);
        }
        ExprKind::Conditional { then, test, otherwise } => {
            split(then, code, parts);
            parts.push(Part::Computed(test.span));
            split(otherwise, code, parts);
        }
        _ => parts.push(Part::Computed(caption.span)),
    }
}

/// Such a caption is plain text, so what looks like a claim in it would go unchecked.
pub fn idle_claims(code: &Excerpt, limits: &Limits) -> Vec<Diagnostic> {
    let claim = |part| match part {
        Part::Typed(text, span)
            if ["]{=", "]{~", "\\checked{"].iter().any(|m| text.contains(m)) =>
        {
            let error = Diagnostic::error(span, "a caption in code cannot hold a claim");
            Some(error.help("put the caption on the block's first line: ```quod {caption=\"…\"}"))
        }
        _ => None,
    };
    in_block(code, limits).into_iter().flatten().filter_map(claim).collect()
}
