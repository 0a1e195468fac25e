//! The author's functions, and calling any value.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::{Args, Builtin, Class, Handle, Members, Mutable, Namespace, Value, Variable};
use crate::base::fault::{Result, raise};
use crate::base::meter;
use crate::lang::code::Code;
use crate::lang::syntax::{self};

/// What runs code. A function carries its engine as it carries its page's names, so that whatever
/// holds one can call it.
pub trait Runner: std::any::Any {
    fn run(&self, function: &Handle<Function>, args: Args) -> Result<Value>;
}

/// Code, linked to the values and variables of one engine.
pub struct Unit {
    pub code: Arc<Code>,
    /// These three follow the tables of the code.
    pub literals: Vec<Value>,
    pub globals: Vec<Handle<Variable>>,
    pub sites: Vec<Site>,
    pub children: Vec<Rc<Unit>>,
    pub namespace: Rc<Namespace>,
    pub runner: Rc<dyn Runner>,
}

/// What one mention of an attribute has learnt.
pub struct Site {
    /// The method of that name for each built-in type that has methods.
    pub methods: [Option<&'static Builtin>; 7],
    /// The id of the last class whose instance had it, and its slot there.
    pub slot: Cell<(u64, usize)>,
}

pub struct Function {
    pub unit: Rc<Unit>,
    /// One for each parameter that has a default.
    pub defaults: Vec<Value>,
    /// One for each of the code's captures.
    pub captured: Vec<Handle<Variable>>,
    pub attributes: Mutable<Members>,
}

impl Unit {
    fn add_globals<'a>(&'a self, all: &mut Vec<&'a Handle<Variable>>) {
        all.extend(&self.globals);
        self.children.iter().for_each(|child| child.add_globals(all));
    }
}

impl Function {
    pub fn new(
        unit: Rc<Unit>,
        defaults: Vec<Value>,
        captured: Vec<Handle<Variable>>,
    ) -> Handle<Self> {
        Handle::new(Self { unit, defaults, captured, attributes: Mutable::default() })
    }

    pub fn syntax(&self) -> &Arc<syntax::Function> {
        self.unit.code.function.as_ref().expect("only a `def` or a `lambda` becomes a value")
    }

    /// One for each parameter.
    pub fn each_default(&self) -> impl Iterator<Item = Option<&Value>> {
        let mut defaults = self.defaults.iter();
        let parameters = self.syntax().parameters.iter();
        parameters.map(move |parameter| parameter.default.as_ref().and_then(|_| defaults.next()))
    }

    /// All that it, or a function in it, reads or sets outside itself.
    pub fn variables(&self) -> impl Iterator<Item = &Handle<Variable>> {
        let mut all = Vec::from_iter(&self.captured);
        self.unit.add_globals(&mut all);
        all.into_iter()
    }
}

impl Value {
    pub fn is_callable(&self) -> bool {
        match self {
            Self::Object(object) => object.is_callable(),
            Self::Function(_) | Self::Builtin(_) | Self::Class(_) => true,
            _ => self.class().is_some_and(|class| class.find("__call__").is_some()),
        }
    }

    /// This value, if it can be called.
    pub fn to_function(&self, what: &str) -> Result<Self> {
        if self.is_callable() { Ok(self.clone()) } else { Err(self.mismatch(what, "a function")) }
    }

    #[inline]
    pub fn call(&self, positional: &[Self]) -> Result<Self> {
        self.call_with(Args { name: "", positional, keywords: &[] })
    }

    /// The name in `args` is replaced by the callee's own.
    #[inline]
    pub fn call_with(&self, args: Args) -> Result<Self> {
        match self {
            Self::Builtin(builtin) => builtin.call(args),
            Self::Function(function) => function.unit.runner.run(function, args),
            _ => self.call_other(args),
        }
    }

    fn call_other(&self, args: Args) -> Result<Self> {
        meter::check_stack()?;
        match self {
            Self::Object(object) => object.call(Args { name: object.type_name(), ..args }),
            Self::Class(class) => Class::construct(class, args),
            _ if let Some(method) = self.class().and_then(|class| class.find("__call__")) => {
                method.call_on(self, args)
            }
            _ => raise!(Type, "{} cannot be called", self.plain()?.kind()),
        }
    }
}
