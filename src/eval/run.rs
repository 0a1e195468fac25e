//! What the built-ins can reach while a page runs: solvers, files, and the record of evidence.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::budget;
use crate::fault::{Fault, Result};
use crate::figure::Asset;
use crate::solve::{Context, Failure};
use crate::source::{Folder, ReadError, SourceFile, Span};

/// What all pages of one build have in common.
#[derive(Clone)]
pub struct Session {
    pub context: Context,
    pub folder: Arc<Folder>,
    pub shared: Arc<Shared>,
}

type Entry = Arc<dyn Any + Send + Sync>;

/// Solved games, so that two pages about one game solve it once.
#[derive(Default)]
pub struct Shared(Mutex<HashMap<(TypeId, String), Entry>>);

/// The solved tables and proofs that some code has used.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub solved: Vec<String>,
    pub is_uncertified: bool,
    pub certificates: Vec<Asset>,
    /// Why no claim may rest on that code.
    pub flaw: Option<Fault>,
}

impl Evidence {
    const MOST_SOLVED: usize = 12;

    fn add(&mut self, what: &str) {
        if self.solved.len() < Self::MOST_SOLVED && !self.solved.iter().rev().any(|had| had == what)
        {
            self.solved.push(what.into());
        }
    }

    fn publish(&mut self, certificate: &Asset) {
        if self.certificates.iter().all(|had| had.path != certificate.path) {
            self.certificates.push(certificate.clone());
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.solved.iter().for_each(|what| self.add(what));
        other.certificates.iter().for_each(|certificate| self.publish(certificate));
        self.is_uncertified |= other.is_uncertified;
        self.flaw = self.flaw.take().or_else(|| other.flaw.clone());
    }
}

/// A path that a page asked for, and what it got.
pub type Read = (String, Option<Arc<SourceFile>>);

struct Surroundings {
    session: Session,
    /// The page's folder in the book: empty, or ending in `/`.
    base: String,
    reads: Vec<Read>,
}

thread_local! {
    static SURROUNDINGS: RefCell<Option<Surroundings>> = const { RefCell::new(None) };
    static EVIDENCE: RefCell<Evidence> = RefCell::default();
    pub(super) static CALLS_LEFT: Cell<i64> = const { Cell::new(200) };
}

pub(super) fn begin(session: &Session, page_path: &str) {
    let base = page_path[..page_path.rfind('/').map_or(0, |slash| slash + 1)].to_string();
    budget::begin_page(&session.context.limits, &session.context.cancel);
    CALLS_LEFT.set(session.context.limits.recursion.min(1 << 40) as i64);
    SURROUNDINGS.set(Some(Surroundings { session: session.clone(), base, reads: Vec::new() }));
    EVIDENCE.take();
}

pub(super) fn end() {
    SURROUNDINGS.take();
}

fn with<T>(look: impl FnOnce(&mut Surroundings) -> T) -> T {
    SURROUNDINGS.with_borrow_mut(|now| look(now.as_mut().expect("code runs only inside a page")))
}

pub fn context() -> Context {
    with(|now| now.session.context.clone())
}

/// The source at a place.
pub(super) fn text_at(span: Span) -> String {
    let file = with(|now| now.session.folder.sources.get(span.file));
    file.text.get(span.range()).unwrap_or_default().into()
}

/// Runs a native solver or the prover, whose memory is not the page's.
pub fn solve<T>(work: impl FnOnce(&Context) -> Result<T, Failure>) -> Result<T> {
    let context = context();
    Ok(budget::outside_page(|| work(&context))?)
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::TooLarge { limit, message } => Self::limit(limit, message),
            Failure::Invalid(message) => Self::new(message),
            Failure::Refused(refusal) => {
                Self::unknown(format!("the kernel refused the solver's answer: {}", refusal.0))
            }
            Failure::Cancelled => Self::unknown("stopped, because a file changed"),
        }
    }
}

/// The one `T` that the whole build keeps under `key`. `make` should be quick.
pub fn shared<T: Any + Send + Sync>(key: &str, make: impl FnOnce() -> T) -> Arc<T> {
    let shared = with(|now| now.session.shared.clone());
    let mut entries = shared.0.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = entries.entry((TypeId::of::<T>(), key.into())).or_insert_with(|| Arc::new(make()));
    entry.clone().downcast().expect("entries are filed by type")
}

/// Records that the running code used a solved table or a proof, such as
/// `the table of Fox and Geese with 4 geese`. Call it on every use.
pub fn rests_on(what: &str, certified: bool) {
    EVIDENCE.with_borrow_mut(|evidence| {
        evidence.add(what);
        evidence.is_uncertified |= !certified;
    });
}

/// Has the site publish a proof certificate beside the claim that used it.
pub fn publish(certificate: &Asset) {
    EVIDENCE.with_borrow_mut(|evidence| evidence.publish(certificate));
}

/// Records that the running code, though it has a value, shows nothing.
pub(super) fn flaw(fault: Fault) {
    EVIDENCE.with_borrow_mut(|evidence| _ = evidence.flaw.get_or_insert(fault));
}

/// Runs `work`, and gives the evidence that it gathered as well as recording it.
pub(super) fn gather<T>(work: impl FnOnce() -> T) -> (T, Evidence) {
    let before = EVIDENCE.take();
    let result = work();
    let gathered = EVIDENCE.replace(before);
    recall(&gathered);
    (result, gathered)
}

pub(super) fn recall(evidence: &Evidence) {
    EVIDENCE.with_borrow_mut(|now| now.absorb(evidence));
}

pub(super) fn page_folder() -> String {
    with(|now| now.base.clone())
}

/// `path` is from the root of the book.
pub(super) fn read(path: &str) -> Result<Arc<SourceFile>, ReadError> {
    with(|now| {
        let file = now.session.folder.read(path);
        if now.reads.iter().all(|(known, _)| known != path) {
            now.reads.push((path.into(), file.as_ref().ok().cloned()));
        }
        file
    })
}

pub(super) fn reads() -> Vec<Read> {
    with(|now| now.reads.clone())
}
