//! All that running code can reach: the library, the files, and the record of evidence.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, PoisonError};

use super::evidence::{Certificate, Evidence, Trial, add_once};
use super::history::History;
use super::modules::Modules;
use super::pacing::Finding;
use super::quantifiers::{Question, Watch};
use super::stack::Stack;
use crate::base::context::Context;
use crate::base::fault::{Fault, Raised, Result};
use crate::base::meter;
use crate::base::source::{Folder, ReadError, SourceFile, Span};
use crate::lang::code::{Code, Literal, compile_part};
use crate::lang::syntax::{Expr, Local, Name};
use crate::lang::value::{
    Argument, Builtin, Function, Handle, Namespace, Object, Reader, Role, Selection, Site, Truth,
    Unit, Value, Variable,
};
use crate::number::{Notation, Number};

/// The built-ins, the standard modules and the prover, which the machine knows only through this.
pub trait Library: Sync {
    fn lookup(&self, engine: &Engine, name: &str) -> Option<Value>;

    /// For suggestions.
    fn names(&self) -> Vec<&'static str>;

    /// Why a name or a module is missing, if that is by design.
    fn refusal(&self, name: &str) -> Option<Fault>;

    /// The methods of each kind of value, in the order of [`method_kind`](super::method_kind).
    fn methods(&self) -> &[&'static [Builtin]; 7];

    fn module(&self, name: &str) -> Option<Arc<Code>>;

    fn prove(&self, engine: &Engine, question: &Question) -> Result<Truth>;

    /// The question's first clause draws on `selection`, which would take `effort` steps to list.
    fn search(
        &self,
        engine: &Engine,
        question: &Question,
        selection: &Selection,
        effort: u64,
    ) -> Result<Finding>;
}

/// What all pages of one build have in common.
#[derive(Clone)]
pub struct Session {
    pub context: Context,
    /// How the book's language writes numbers.
    pub notation: Notation,
    pub folder: Arc<Folder>,
    pub shared: Arc<Shared>,
    pub library: &'static dyn Library,
}

/// Solved games, so that two pages about one game solve it once.
#[derive(Default)]
pub struct Shared(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Shared {
    /// The one `T` that the whole build keeps.
    pub fn get<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        entry.clone().downcast().expect("entries are filed by type")
    }
}

/// A path that a page asked for, and what it got.
pub type Read = (String, Option<Arc<SourceFile>>);

/// Runs the code of one page, or a worker's share of it. It stays on the thread that made it.
pub struct Engine {
    pub session: Session,
    this: Weak<Self>,
    /// The page's folder in the book: empty, or ending in `/`. A worker has none.
    folder: Option<String>,
    pub(super) stack: Stack,
    pub(super) modules: Modules,
    pub(super) history: RefCell<History>,
    pub(super) watches: RefCell<Vec<Watch>>,
    evidence: RefCell<Evidence>,
    reads: RefCell<Vec<Read>>,
    /// How many of the running calls have their results remembered, or are read by the prover.
    remembered: Cell<u32>,
    extensions: RefCell<HashMap<TypeId, Rc<dyn Any>>>,
}

impl Engine {
    /// Call near the top of a thread with a stack of [`meter::stack_size`], and [`close`] it.
    ///
    /// [`close`]: Self::close
    pub fn open(session: &Session, page_path: Option<&str>) -> Rc<Self> {
        meter::begin(&session.context.limits, &session.context.cancel);
        Rc::new_cyclic(|this| Self {
            session: session.clone(),
            this: this.clone(),
            folder: page_path.map(|path| path[..path.rfind('/').map_or(0, |at| at + 1)].into()),
            stack: Stack::new(session.context.limits.recursion),
            modules: Modules::default(),
            history: RefCell::default(),
            watches: RefCell::default(),
            evidence: RefCell::default(),
            reads: RefCell::default(),
            remembered: Cell::new(0),
            extensions: RefCell::default(),
        })
    }

    /// Functions hold their engine, so it must let go of them.
    pub fn close(&self) {
        self.modules.clear();
        self.extensions.take();
    }

    pub fn handle(&self) -> Rc<Self> {
        self.this.upgrade().expect("it is in use")
    }

    /// What a built-in with an `&Engine` for its first parameter is bound to.
    pub fn value(&self) -> Value {
        Value::object(self.handle())
    }

    pub fn context(&self) -> &Context {
        &self.session.context
    }

    pub fn library(&self) -> &'static dyn Library {
        self.session.library
    }

    /// The one `T` that this engine keeps for a part of the library.
    pub fn extension<T: Any + Default>(&self) -> Rc<T> {
        let mut all = self.extensions.borrow_mut();
        let own = all.entry(TypeId::of::<T>()).or_insert_with(|| Rc::new(T::default()));
        own.clone().downcast().expect("entries are filed by type")
    }

    pub fn is_worker(&self) -> bool {
        self.folder.is_none()
    }

    pub fn page_folder(&self) -> &str {
        self.folder.as_deref().unwrap_or_default()
    }

    /// `path` is from the root of the book.
    pub fn read(&self, path: &str) -> Result<Arc<SourceFile>, ReadError> {
        let file = self.session.folder.read(path);
        let mut reads = self.reads.borrow_mut();
        if reads.iter().all(|(known, _)| known != path) {
            reads.push((path.into(), file.as_ref().ok().cloned()));
        }
        file
    }

    pub fn reads(&self) -> Vec<Read> {
        self.reads.borrow().clone()
    }

    /// Runs a native solver or the prover, whose memory is not the page's.
    pub fn solve<T, E: Into<Fault>>(
        &self,
        work: impl FnOnce(&Context) -> Result<T, E>,
    ) -> Result<T> {
        meter::outside_page(|| work(self.context())).map_err(Into::into)
    }

    /// Records that the running code used a solved table or a proof.
    pub fn rests_on(&self, what: &str, is_certified: bool) {
        let mut evidence = self.evidence.borrow_mut();
        evidence.note_solved(what);
        evidence.is_uncertified |= !is_certified;
    }

    /// As [`Self::rests_on`], for one of a series of results. The evidence keeps only the words for
    /// the largest, so they must take in the smaller ones.
    pub fn rests_on_largest(&self, series: &str, size: u64, what: &str, is_certified: bool) {
        let mut evidence = self.evidence.borrow_mut();
        evidence.note_largest(series, size, what);
        evidence.is_uncertified |= !is_certified;
    }

    /// Has the site publish a proof certificate beside the claim that used it.
    pub fn publish(&self, certificate: &Certificate) {
        self.evidence.borrow_mut().publish(certificate);
    }

    /// Records that the running code, though it has a value, shows nothing.
    pub(super) fn flaw(&self, fault: Fault) {
        self.evidence.borrow_mut().flaw.get_or_insert(fault);
    }

    pub(super) fn note_trials(&self, places: &[Span], trial: Trial) {
        places.iter().for_each(|place| self.evidence.borrow_mut().note_trial(*place, trial));
    }

    /// Records a draw from a seed, or admits a new seed, unless what is running must be the same
    /// each time.
    pub fn draw(&self, seed: Option<&str>) -> Result<()> {
        if self.remembered.get() > 0 {
            let message = "a cached function, a game's rules and a statement for the prover \
                           may not draw random numbers";
            return Err(Fault::new(message).help("draw them beforehand, and pass them in"));
        }
        seed.inspect(|seed| add_once(&mut self.evidence.borrow_mut().seeds, seed));
        Ok(())
    }

    /// Runs `work`, and gives the evidence that it gathered as well as recording it.
    #[inline]
    pub fn gather<T>(&self, work: impl FnOnce() -> T) -> (T, Evidence) {
        let (result, gathered) = self.apart(work);
        self.recall(&gathered);
        (result, gathered)
    }

    #[inline]
    pub(super) fn apart<T>(&self, work: impl FnOnce() -> T) -> (T, Evidence) {
        let before = self.evidence.take();
        let result = work();
        (result, self.evidence.replace(before))
    }

    /// Runs code whose result will stand for running it again.
    #[inline]
    pub fn remembering<T>(&self, work: impl FnOnce() -> T) -> T {
        self.remembered.update(|depth| depth + 1);
        let result = work();
        self.remembered.update(|depth| depth - 1);
        result
    }

    #[inline]
    pub fn recall(&self, evidence: &Evidence) {
        if !evidence.is_empty() {
            self.evidence.borrow_mut().absorb(evidence);
        }
    }

    pub fn variable(&self, namespace: &Namespace, name: &Name) -> Handle<Variable> {
        namespace.variable(name, || self.library().lookup(self, name))
    }

    /// The error for reading a name of `namespace` that has no value.
    #[cold]
    pub fn missing(&self, namespace: &Namespace, variable: &Variable, locals: &[Name]) -> Fault {
        let name = &variable.name;
        if variable.is_spoilt() || namespace.is_clouded.get() {
            return Fault::new(format!("`{name}` has no value, because of an earlier error"))
                .echo();
        }
        if let Some(refusal) = self.library().refusal(name) {
            return refusal;
        }
        let fault = Fault::new(format!("unknown name `{name}`")).raising(Raised::Name);
        if self.library().module(name).is_some() {
            return fault.help(format!("write `import {name}` first"));
        }
        let known = namespace.assigned();
        let own = known.iter().map(|each| &*each.name).chain(locals.iter().map(|local| &**local));
        fault.suggest(name, own.chain(self.library().names()))
    }

    pub fn link(&self, code: &Arc<Code>, namespace: &Rc<Namespace>) -> Rc<Unit> {
        self.link_with(code, namespace, &mut |name| self.variable(namespace, name))
    }

    pub(super) fn link_with(
        &self,
        code: &Arc<Code>,
        namespace: &Rc<Namespace>,
        global: &mut dyn FnMut(&Name) -> Handle<Variable>,
    ) -> Rc<Unit> {
        let site = |name: &Name| Site {
            methods: self
                .library()
                .methods()
                .map(|table| table.iter().find(|each| each.name == &**name)),
            slot: Cell::default(),
        };
        Rc::new(Unit {
            code: code.clone(),
            literals: code.literals.iter().map(value_of).collect(),
            globals: code.globals.iter().map(&mut *global).collect(),
            sites: code.attributes.iter().map(site).collect(),
            children: code
                .children
                .iter()
                .map(|child| self.link_with(child, namespace, global))
                .collect(),
            namespace: namespace.clone(),
            runner: self.handle(),
        })
    }

    /// Gives the value of top-level code.
    pub(super) fn run_code(&self, code: &Arc<Code>, namespace: &Rc<Namespace>) -> Result<Value> {
        self.enter(&Function::new(self.link(code, namespace), Vec::new(), Vec::new()), true, |_| {
            Ok(())
        })
    }

    /// Evaluates a part of some code, with these values for the variables around it.
    pub fn evaluate(
        &self,
        expr: &Expr,
        namespace: &Rc<Namespace>,
        value_of: &dyn Fn(&Local) -> Option<Value>,
    ) -> Result<Value> {
        let code = compile_part(expr);
        meter::spend(20 * code.ops.len())?;
        let hold = |local: &Local| {
            Variable::new(local.name().clone(), value_of(local).unwrap_or(Value::Unset))
        };
        let captured = code.captures.iter().map(hold).collect();
        self.enter(&Function::new(self.link(&code, namespace), Vec::new(), captured), false, |_| {
            Ok(())
        })
    }
}

fn value_of(literal: &Literal) -> Value {
    match literal {
        Literal::None => Value::None,
        Literal::Bool(truth) => (*truth).into(),
        Literal::Number(number) => Number::from(number.clone()).into(),
        Literal::Str(text) => text.as_str().into(),
        Literal::Tuple(items) => Value::tuple(items.iter().map(value_of)),
    }
}

impl Object for Rc<Engine> {
    fn type_name(&self) -> &'static str {
        "engine"
    }
}

impl<'a> Argument<'a> for &'a Engine {
    const ROLE: Role = Role::Engine;

    fn convert(value: &'a Value, _: &Reader) -> Result<Self> {
        let engine = value.downcast::<Rc<Engine>>();
        engine.map(|engine| &**engine).ok_or_else(|| Fault::new("this cannot be called so"))
    }
}
