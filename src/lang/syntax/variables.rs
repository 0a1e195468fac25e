//! The names in a tree. The parser leaves them open, and `resolve` says what each one means.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub type Name = Arc<str>;

/// The hidden name under which a method finds its class.
pub const CLASS_CELL: &str = "__class__";

/// One mention of a name.
#[derive(Debug)]
pub struct Var {
    pub name: Name,
    local: OnceLock<Local>,
}

impl Var {
    pub fn new(name: Name) -> Self {
        Self { name, local: OnceLock::new() }
    }

    /// `None` for a name of the page, or a built-in.
    pub fn local(&self) -> Option<&Local> {
        self.local.get()
    }

    pub fn bind(&self, local: Local) {
        _ = self.local.set(local);
    }

    /// Whether both mean one variable.
    pub fn is_same(&self, other: &Self) -> bool {
        self.name == other.name && self.local() == other.local()
    }
}

/// A variable of one function, class or comprehension. It equals only itself.
#[derive(Clone, Debug)]
pub struct Local(Arc<Facts>);

#[derive(Debug)]
struct Facts {
    name: Name,
    is_shared: AtomicBool,
    is_unsteady: AtomicBool,
}

impl Local {
    pub fn new(name: Name) -> Self {
        Self(Arc::new(Facts { name, is_shared: false.into(), is_unsteady: false.into() }))
    }

    pub fn name(&self) -> &Name {
        &self.0.name
    }

    /// Whether a closure captures it.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared.load(Relaxed)
    }

    pub fn share(&self) {
        self.0.is_shared.store(true, Relaxed);
    }

    /// Whether it may change in the middle of an expression, or lose its value.
    pub fn is_unsteady(&self) -> bool {
        self.0.is_unsteady.load(Relaxed)
    }

    pub fn unsteady(&self) {
        self.0.is_unsteady.store(true, Relaxed);
    }
}

impl PartialEq for Local {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Local {}

impl Hash for Local {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}

/// The variables of a function, class or comprehension.
#[derive(Debug, Default)]
pub struct Scope {
    /// A function's start with its parameters, and a class's with [`CLASS_CELL`].
    pub own: Vec<Local>,
    /// Those of outer scopes that a function or a lazy generator takes with it.
    pub captures: Vec<Local>,
}
