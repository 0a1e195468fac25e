//! The syntax tree. Once its names are resolved, the machine and the prover both read it.

use std::sync::{Arc, OnceLock};

use dashu_ratio::RBig;

use super::{BinaryOp, CompareOp, Name, Scope, UnaryOp, Var};
use crate::base::source::Span;

#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
    /// Bounded by the parser, so that a walk of the tree cannot overflow the stack.
    pub(super) height: u32,
}

#[derive(Debug)]
pub enum ExprKind {
    None,
    Bool(bool),
    Number(RBig),
    Str(String),
    FString(Vec<TextPart>),
    Name(Var),
    /// `name := value`.
    Named(Var, Box<Expr>),
    Yield(Box<Expr>),
    YieldFrom(Box<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// An entry with no key is `**mapping`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Starred(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// Its body is one `return`.
    Lambda(Arc<Function>),
    Call(Box<Expr>, Vec<Argument>),
    Attribute(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    /// A value, with the start, stop and step of a slice.
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
    Comprehension(Arc<Comprehension>),
}

#[derive(Debug)]
pub enum TextPart {
    Literal(String),
    Field { value: Expr, conversion: Conversion, spec: Vec<TextPart> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    None,
    Str,
    Repr,
}

#[derive(Debug)]
pub struct Argument {
    pub kind: ArgumentKind,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentKind {
    Positional,
    Keyword(Name),
    Star,
    DoubleStar,
}

#[derive(Debug)]
pub struct Comprehension {
    pub kind: ComprehensionKind,
    /// Whether it is a generator that may outlive the expression around it.
    pub is_lazy: bool,
    pub source: Arc<str>,
    /// For a dict, a tuple of the key and the value.
    pub element: Expr,
    pub clauses: Vec<Clause>,
    pub scope: OnceLock<Scope>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComprehensionKind {
    Generator,
    List,
    Set,
    Dict,
}

/// `for target in source if filter if filter`.
#[derive(Debug)]
pub struct Clause {
    pub target: Expr,
    pub source: Expr,
    pub filters: Vec<Expr>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    /// That of its name, or of the whole of a `lambda`.
    pub span: Span,
    pub source: Arc<str>,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Stmt>,
    pub is_generator: bool,
    pub scope: OnceLock<Scope>,
}

impl Function {
    pub fn doc(&self) -> Option<&str> {
        match &self.body.first()?.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Str(text), .. }) => Some(text),
            _ => None,
        }
    }

    pub fn is_lambda(&self) -> bool {
        &*self.name == "<lambda>"
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub var: Var,
    pub kind: ParameterKind,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParameterKind {
    PositionOnly,
    Plain,
    Star,
    KeywordOnly,
    DoubleStar,
}

#[derive(Debug)]
pub struct Class {
    pub name: Name,
    pub base: Option<Expr>,
    pub body: Vec<Stmt>,
    pub scope: OnceLock<Scope>,
}

#[derive(Debug)]
pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    /// A target is a name, an index, a slice, an attribute, or a tuple or list of targets.
    Assign(Vec<Expr>, Expr),
    Annotated {
        target: Expr,
        annotation: Name,
        value: Option<Expr>,
    },
    Update(Expr, BinaryOp, Expr),
    Delete(Expr),
    Def {
        target: Var,
        function: Arc<Function>,
        decorators: Vec<Expr>,
    },
    Class {
        target: Var,
        class: Box<Class>,
        decorators: Vec<Expr>,
    },
    Return(Option<Expr>),
    If {
        branches: Vec<(Expr, Vec<Stmt>)>,
        otherwise: Vec<Stmt>,
    },
    For {
        target: Expr,
        source: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Try {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
        otherwise: Vec<Stmt>,
        cleanup: Vec<Stmt>,
    },
    Match {
        subject: Expr,
        cases: Vec<Case>,
    },
    Assert(Expr, Option<Expr>),
    Raise(Option<Expr>),
    Import(Vec<Import>),
    Global(Vec<Name>),
    Nonlocal(Vec<Name>),
    Break,
    Continue,
    Pass,
}

/// `except class as target:`.
#[derive(Debug)]
pub struct Handler {
    pub class: Option<Expr>,
    pub target: Option<Var>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub enum Pattern {
    Anything,
    Value(Expr),
    Bind(Box<Pattern>, Var),
    Or(Vec<Pattern>),
    /// `rest` is the place of the item with a `*`.
    Sequence {
        items: Vec<Pattern>,
        rest: Option<usize>,
    },
    Mapping {
        entries: Vec<(Expr, Pattern)>,
        rest: Option<Var>,
    },
    /// A part with no name goes by its position.
    Instance {
        class: Expr,
        parts: Vec<(Option<Name>, Pattern)>,
    },
}

#[derive(Debug)]
pub struct Import {
    pub module: Name,
    /// That of the module's name.
    pub span: Span,
    pub member: Member,
    /// `None` for `*`.
    pub target: Option<Var>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// The module itself, or the package that holds it.
    Module(Name),
    Named(Name, Span),
    All,
}
