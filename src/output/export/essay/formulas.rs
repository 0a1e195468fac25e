//! The author's formulas, both as they were written and as the book prepared them.

use super::Layout;
use crate::base::source::Span;
use crate::book::Outcome;
use crate::book::outline::Reading;
use crate::book::phrase::Piece;
use crate::book::tex;
use crate::essay::{DirectiveKind, Math, MathRole, Node};
use crate::output::export::tree::{Formula, Inline, group};

impl<'a> Layout<'a> {
    pub fn math(&mut self, math: &'a Math, node: &Node, out: &mut Vec<Inline<'a>>) {
        let chapter = self.chapter;
        let Some(Reading::Formula(prepared, mentions)) = chapter.outline.reading(node) else {
            return;
        };
        let written = self.written(math, prepared);
        self.formulas.push(written.clone());
        if prepared.is_blank() {
            return out.extend(mentions.clone().flat_map(|each| self.mention(each, node.span)));
        }
        let label = math.label.as_ref().filter(|_| !math.display);
        out.extend(label.map(|label| Inline::Anchor(&label.name)));
        let numbers = match chapter.mentions[mentions.clone()].first().map(|own| &own.0[..]) {
            Some([Piece::Formula(_, numbers)]) => &numbers[..],
            _ => &[],
        };
        out.push(Inline::Formula(Formula { math, prepared, numbers, written }));
        out.extend(math.directives.iter().filter_map(|(_, id)| self.remark(*id, false, node.span)));
        if let MathRole::Claim(id) = math.role {
            out.extend(self.remark(id, true, node.span));
        }
    }

    fn written(&self, math: &Math, prepared: &tex::Formula) -> String {
        let page = &self.chapter.page;
        let mut written = String::new();
        let mut done = 0;
        for (range, id) in &math.directives {
            let Some(before) = math.tex.text.get(done..range.start) else { continue };
            written += before;
            let placed = placed_value(prepared, math.tex.span(range.clone()));
            written += &match (&page.document.directives[id.0].kind, placed, &page.outcomes[id.0]) {
                (DirectiveKind::Checked { typed, .. }, ..) => format!("{{{}}}", typed.text),
                (_, Some(placed), _) => placed,
                (_, None, Outcome::Value(shown)) => format!("{{{}}}", shown.tex),
                _ => tex::UNKNOWN_VALUE.into(),
            };
            done = range.end;
        }
        written + &math.tex.text[done..]
    }
}

/// The value of the fill at `directive`, in the brackets that it needs once macros are expanded.
/// A macro may use it several times, and then the most brackets serve.
fn placed_value(prepared: &tex::Formula, directive: Span) -> Option<String> {
    let whole = prepared.complete(&[]);
    let openers = tex::split(&whole).filter(|&(at, token)| {
        token == "{"
            && prepared.locate(at..at + 1, &[]).is_some_and(|own| own.start == directive.start)
    });
    let mut longest = "";
    let mut done = 0;
    for (at, _) in openers {
        if at >= done {
            let value = group(&whole[at..]);
            done = at + value.len();
            longest = if value.len() > longest.len() { value } else { longest };
        }
    }
    (!longest.is_empty()).then(|| longest.into())
}
