//! Parses and checks the pages side by side, and reuses what an edit has left unchanged.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::config::{Config, Numbers};
use super::{Failure, Options};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::meter;
use crate::base::source::SourceFile;
use crate::book::{self, CheckedPage, Claim, Findings, Outcome, arithmetic, beside, loose};
use crate::essay::{self, Directive, DirectiveId, Origin};
use crate::lang::machine::Session;

#[derive(Clone)]
pub struct PageResult {
    pub checked: CheckedPage,
    pub findings: Findings,
    pub diagnostics: Vec<Diagnostic>,
    pub numbers: loose::Numbers,
    fingerprint: blake3::Hash,
}

impl PageResult {
    /// In source order.
    pub fn claims(&self) -> impl Iterator<Item = (&Directive, &Claim)> {
        let outcomes = self.checked.document.directives.iter().zip(self.checked.outcomes.iter());
        outcomes.filter_map(|(directive, outcome)| match outcome {
            Outcome::Claim(claim) => Some((directive, &**claim)),
            _ => None,
        })
    }

    fn has_same_inputs(&self, session: &Session) -> bool {
        self.findings.reads.iter().all(|(path, then)| {
            session.folder.read(path).ok().map(|now| now.id) == then.as_ref().map(|then| then.id)
                && (then.is_some() || self.findings.diagnostics.is_empty())
        })
    }
}

/// The results of the last build. A single build starts without any.
#[derive(Default)]
pub struct PageMemo(HashMap<String, Arc<PageResult>>);

impl PageMemo {
    pub fn check_all(
        &mut self,
        files: &[Arc<SourceFile>],
        session: &Session,
        config: &Config,
        options: &Options,
    ) -> Result<Vec<Arc<PageResult>>, Failure> {
        let next = AtomicUsize::new(0);
        let work = || {
            let taken = std::iter::from_fn(|| files.get(next.fetch_add(1, Ordering::Relaxed)));
            Vec::from_iter(taken.filter_map(|file| self.check(file, session, config, options)))
        };
        // Threads of their own, since a page needs a deep stack and keeps its meter in its thread.
        let mut pages = std::thread::scope(|scope| {
            let start = |_| {
                let builder = std::thread::Builder::new()
                    .stack_size(meter::stack_size(&config.settings.limits));
                builder
                    .spawn_scoped(scope, work)
                    .map_err(|error| Failure(format!("cannot start a thread: {error}")))
            };
            let workers = (0..options.jobs.clamp(1, files.len().max(1)))
                .map(start)
                .collect::<Result<Vec<_>, _>>()?;
            let results: Vec<_> = workers.into_iter().map(|worker| worker.join()).collect();
            let results = results.into_iter().collect::<Result<Vec<_>, _>>();
            results
                .map(|lists| lists.concat())
                .map_err(|_| Failure("quod itself failed while checking a page".into()))
        })?;
        pages.sort_by(|a, b| a.checked.source.path.cmp(&b.checked.source.path));
        if !session.context.cancel.is_requested() {
            self.0 =
                pages.iter().map(|page| (page.checked.source.path.clone(), page.clone())).collect();
        }
        Ok(pages)
    }

    /// `None` for a draft that is left out.
    fn check(
        &self,
        file: &Arc<SourceFile>,
        session: &Session,
        config: &Config,
        options: &Options,
    ) -> Option<Arc<PageResult>> {
        let earlier = self.0.get(&file.path).filter(|earlier| earlier.has_same_inputs(session));
        if let Some(same) = earlier.filter(|earlier| earlier.checked.source.id == file.id) {
            return Some(same.clone());
        }
        // An export prints the page, so it must hear of all that would be left out.
        let is_guest = !file.path.starts_with("content/") && options.export.is_none();
        let keeps_tags = options.export.as_ref().is_some_and(|export| export.printer.keeps_tags);
        let origin = Origin { dialect: config.dialect, is_guest, keeps_tags };
        let (document, mut diagnostics) = essay::parse_from(origin, file, &config.settings.limits);
        if document.front.draft && !options.with_drafts {
            return None;
        }
        let fingerprint = book::fingerprint(&document);
        // Messages hold places, which an edit may have moved.
        let mut findings = match earlier
            .filter(|old| old.fingerprint == fingerprint && old.findings.diagnostics.is_empty())
        {
            Some(earlier) => earlier.findings.clone(),
            None => book::run(&document, file, session, config.macros.as_ref()),
        };
        let limits = &config.settings.limits;
        let notation = session.notation;
        diagnostics.extend(beside::check(&document, file, &mut findings, limits, notation));
        diagnostics.extend(findings.diagnostics.iter().cloned());
        let arithmetic = arithmetic::check(&document, file, session, config.macros.as_ref());
        let severity =
            if config.numbers == Numbers::Deny { Severity::Error } else { Severity::Warning };
        diagnostics
            .extend(arithmetic.slips.into_iter().map(|slip| Diagnostic { severity, ..slip }));
        let is_compared = |DirectiveId(index)| findings.compared_values[index];
        let numbers = match config.numbers {
            Numbers::Off => loose::Numbers::default(),
            _ => loose::find(
                &document,
                file,
                &config.given,
                limits,
                notation,
                &is_compared,
                &arithmetic.sound,
            ),
        };
        let checked = CheckedPage {
            source: file.clone(),
            document: document.into(),
            outcomes: findings.outcomes.clone(),
        };
        Some(Arc::new(PageResult { checked, findings, diagnostics, numbers, fingerprint }))
    }
}
