//! Runs a checked formula, and names the step of it that fails.

use super::formula::{self, Meaning, Step, Vocabulary};
use super::judge::{self, Judgement};
use super::tex::{self, Fallible, Token};
use super::{Outcome, Verdict};
use crate::base::diagnostic::Diagnostic;
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::base::source::{Excerpt, SourceFile, Span};
use crate::essay::{FormulaCheck, Math};
use crate::lang::machine::Page;
use crate::lang::resolve;
use crate::lang::syntax::ExprKind;

struct Names<'a> {
    page: &'a Page,
    variables: Vec<String>,
}

impl Vocabulary for Names<'_> {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        if self.variables.iter().any(|variable| variable == name) {
            return Some(Meaning::Number);
        }
        Some(match self.page.own_variable(name)?.peek() {
            Some(value) if value.is_callable() => Meaning::Function,
            Some(value) if value.as_number().is_none() => Meaning::Other,
            _ => Meaning::Number,
        })
    }

    fn built_in(&self, name: &str) -> String {
        let own = self.page.own_variable(name);
        let is_taken = own.is_some_and(|variable| !self.page.holds_built_in(&variable))
            || self.variables.iter().any(|variable| variable == name);
        if is_taken { self.page.alias_built_in(name) } else { name.into() }
    }
}

/// The variables of `for=`, which must be the clauses of a generator and no more.
fn variables(clauses: &Excerpt) -> Result<Vec<String>> {
    const OPENING: &str = "(0 for ";
    let place = clauses.whole();
    let start = (place.start as usize).saturating_sub(OPENING.len());
    let code = Excerpt::new(place.file, start, format!("{OPENING}{})", clauses.text));
    let help = "write it as `for=\"n in naturals for k in range(n)\"`";
    let generator =
        resolve::expression(&code, &meter::limits()).map_err(|fault| fault.or_help(help))?;
    let ExprKind::Comprehension(generator) = &generator.kind else {
        return Err(Fault::new("`for=` holds only `for` and `if` clauses").help(help).at(place));
    };
    let mut names = Vec::new();
    for clause in &generator.clauses {
        clause.target.each_target(&mut |variable| names.push(variable.name.to_string()));
    }
    Ok(names)
}

/// Puts what each `\val` shows in its place.
fn with_values(
    tokens: &[Token<'static>],
    math: &Math,
    outcomes: &[Outcome],
) -> Result<Vec<Token<'static>>> {
    let mut filled = Vec::new();
    for token in tokens {
        if token.text != tex::UNKNOWN_VALUE {
            filled.push(token.clone());
            continue;
        }
        let fill =
            math.directives.iter().find(|(range, _)| math.tex.span(range.clone()) == token.span);
        let Some(Outcome::Value(shown)) = fill.map(|(_, id)| &outcomes[id.0]) else {
            return Err(Fault::new("this has no value, because of an earlier error").echo());
        };
        let [open, close] = if shown.compound { ["{(", ")}"] } else { ["{", "}"] };
        let text = [open, &shown.tex, close].concat();
        filled.extend(tex::split(&text).map(|(_, part)| tex::typed_token(part, token.span)));
    }
    Ok(filled)
}

pub struct Equation<'a> {
    pub page: &'a Page,
    pub file: &'a SourceFile,
    pub check: &'a FormulaCheck,
    pub place: Span,
}

impl Equation<'_> {
    pub fn judge(
        &self,
        math: &Math,
        tokens: &Fallible<Vec<Token<'static>>>,
        outcomes: &[Outcome],
    ) -> Judgement {
        let steps = match self.read(math, tokens, outcomes) {
            Ok(steps) => steps,
            Err(fault) => return Judgement::conclude(Err(fault), self.place),
        };
        let program = Vec::from_iter(steps.iter().map(|step| &*step.code)).join(" and ");
        let mut whole = self.run(&program, math.tex.whole());
        if !whole.claim.ok && steps.len() > 1 {
            let mut failed: Vec<_> = steps.iter().map(|step| self.run_step(step)).collect();
            failed.retain(|judgement| !judgement.claim.ok);
            let worst = failed.iter().position(|each| each.claim.verdict == Verdict::Refuted);
            if !failed.is_empty() {
                let formal = whole.claim.formal.take();
                whole = failed.swap_remove(worst.unwrap_or(0));
                whole.claim.formal = formal.or(whole.claim.formal);
            }
        }
        whole.claim.reading = Some(program);
        whole
    }

    fn read(
        &self,
        math: &Math,
        tokens: &Fallible<Vec<Token<'static>>>,
        outcomes: &[Outcome],
    ) -> Result<Vec<Step>> {
        // The outline reports a fault in a macro.
        let tokens = tokens.as_ref().map_err(|error| Fault::from(error.clone()).echo())?;
        let tokens = with_values(tokens, math, outcomes)?;
        let variables = self.check.clauses.as_ref().map(variables).transpose()?;
        let names = Names { page: self.page, variables: variables.unwrap_or_default() };
        let notation = self.page.engine.session.notation;
        let mut steps = formula::read_claim(&tokens, math.tex.whole(), &names, notation)?.steps;
        if let Some(clauses) = &self.check.clauses {
            let all = names.built_in("all");
            for step in &mut steps {
                step.code = format!("{all}({} for {})", step.code, clauses.text.trim());
            }
        }
        Ok(steps)
    }

    fn run_step(&self, step: &Step) -> Judgement {
        let mut judgement = self.run(&step.code, step.span);
        let typed = step.quotation(self.file);
        for error in &mut judgement.diagnostics {
            error.span = step.tail;
            error.message = match error.message.contains("this claim") {
                true => error.message.replacen("this claim", &format!("the step `{typed}`"), 1),
                false => format!("{}, in the step `{typed}`", error.message),
            };
        }
        judgement
    }

    /// The program is a file of its own, so that its parts have places. Messages point at `tex`.
    fn run(&self, program: &str, tex: Span) -> Judgement {
        let source = self.page.engine.session.folder.sources.add(&self.file.path, program);
        let code = Excerpt::new(source.id, 0, program);
        let mut judgement = judge::truth(self.page, &code, self.place);
        let back = |span: &mut Span| *span = if span.file == source.id { tex } else { *span };
        for Diagnostic { span, labels, notes, replacement, .. } in &mut judgement.diagnostics {
            back(span);
            labels.iter_mut().for_each(|(span, _)| back(span));
            notes.push(format!("it was read as `{program}`"));
            *replacement = None;
        }
        judgement
    }
}
