//! Ways to go through a tree.

use super::*;

impl Expr {
    pub fn as_var(&self) -> Option<&Var> {
        if let ExprKind::Name(var) = &self.kind { Some(var) } else { None }
    }

    /// The name of the page's variable or the built-in that it is.
    pub fn as_global(&self) -> Option<&str> {
        self.as_var().filter(|var| var.local().is_none()).map(|var| &*var.name)
    }

    pub fn is_starred(&self) -> bool {
        matches!(self.kind, ExprKind::Starred(_))
    }

    /// Visits this expression and all that it holds, the bodies of lambdas included.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.kind.each_child(&mut |child| child.walk(visit));
    }

    /// The variables that it reads or assigns, and that belong to the scopes around it.
    pub fn free_vars(&self) -> Vec<&Var> {
        let mut inner: Vec<&Local> = Vec::new();
        let mut free: Vec<&Var> = Vec::new();
        self.walk(&mut |part| match &part.kind {
            ExprKind::Lambda(function) => {
                inner.extend(function.scope.get().iter().flat_map(|s| &s.own))
            }
            ExprKind::Comprehension(made) => {
                inner.extend(made.scope.get().iter().flat_map(|s| &s.own))
            }
            ExprKind::Name(var) | ExprKind::Named(var, _) => {
                let is_inner = var.local().is_some_and(|local| inner.contains(&local));
                if !is_inner && !free.iter().any(|known| known.is_same(var)) {
                    free.push(var);
                }
            }
            _ => {}
        });
        free
    }

    pub fn reads(&self, var: &Var) -> bool {
        self.free_vars().iter().any(|free| free.is_same(var))
    }

    /// Visits the names that an assignment to this target binds.
    pub fn each_target<'a>(&'a self, visit: &mut dyn FnMut(&'a Var)) {
        match &self.kind {
            ExprKind::Name(var) => visit(var),
            ExprKind::Starred(inner) => inner.each_target(visit),
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                items.iter().for_each(|item| item.each_target(visit));
            }
            _ => {}
        }
    }

    /// Whether a `:=` in it binds this variable.
    pub fn assigns(&self, var: &Var) -> bool {
        let mut is_bound = false;
        self.each_named(&mut |bound| is_bound |= bound.is_same(var));
        is_bound
    }

    /// Visits the names that a `:=` in it binds in the scope around it.
    fn each_named<'a>(&'a self, visit: &mut dyn FnMut(&'a Var)) {
        match &self.kind {
            ExprKind::Lambda(_) => return,
            ExprKind::Named(var, _) => visit(var),
            _ => {}
        }
        self.kind.each_child(&mut |child| child.each_named(visit));
    }
}

impl ExprKind {
    pub fn each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::None | Self::Bool(_) | Self::Number(_) | Self::Str(_) | Self::Name(_) => {}
            Self::FString(parts) => each_field(parts, visit),
            Self::Tuple(items) | Self::List(items) | Self::Set(items) => {
                items.iter().for_each(visit)
            }
            Self::Dict(entries) => {
                entries.iter().flat_map(|(key, value)| key.iter().chain([value])).for_each(visit);
            }
            Self::Starred(a)
            | Self::Unary(_, a)
            | Self::Not(a)
            | Self::Attribute(a, _)
            | Self::Named(_, a)
            | Self::Yield(a)
            | Self::YieldFrom(a) => visit(a),
            Self::Binary(_, a, b) | Self::And(a, b) | Self::Or(a, b) | Self::Index(a, b) => {
                visit(a);
                visit(b);
            }
            Self::Compare(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, operand)| visit(operand));
            }
            Self::Conditional { test, then, otherwise } => {
                [test, then, otherwise].into_iter().for_each(|part| visit(part));
            }
            Self::Lambda(function) => function.each_expr(visit),
            Self::Call(callee, arguments) => {
                visit(callee);
                arguments.iter().for_each(|argument| visit(&argument.value));
            }
            Self::Slice(value, bounds) => {
                visit(value);
                bounds.iter().flatten().for_each(visit);
            }
            Self::Comprehension(comprehension) => {
                for clause in &comprehension.clauses {
                    visit(&clause.target);
                    visit(&clause.source);
                    clause.filters.iter().for_each(&mut *visit);
                }
                visit(&comprehension.element);
            }
        }
    }
}

fn each_field<'a>(parts: &'a [TextPart], visit: &mut dyn FnMut(&'a Expr)) {
    for part in parts {
        if let TextPart::Field { value, spec, .. } = part {
            visit(value);
            each_field(spec, visit);
        }
    }
}

impl Function {
    /// Visits the outermost expressions of the defaults and of the body, at any depth of blocks.
    pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.parameters.iter().filter_map(|p| p.default.as_ref()).for_each(&mut *visit);
        self.body.iter().for_each(|stmt| stmt.walk(&mut |inner| inner.each_expr(visit)));
    }
}

impl Pattern {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Anything | Self::Value(_) => {}
            Self::Bind(inner, _) => inner.walk(visit),
            Self::Or(items) | Self::Sequence { items, .. } => {
                items.iter().for_each(|p| p.walk(visit))
            }
            Self::Mapping { entries, .. } => entries.iter().for_each(|(_, p)| p.walk(visit)),
            Self::Instance { parts, .. } => parts.iter().for_each(|(_, p)| p.walk(visit)),
        }
    }
}

impl Stmt {
    /// Visits the outermost expressions of this statement, but not of its blocks or its body.
    pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            StmtKind::Expr(value)
            | StmtKind::Delete(value)
            | StmtKind::While { test: value, .. } => visit(value),
            StmtKind::Assign(targets, value) => {
                std::iter::once(value).chain(targets).for_each(visit)
            }
            StmtKind::Annotated { target, value, .. } => {
                value.iter().chain([target]).for_each(visit)
            }
            StmtKind::Update(target, _, value) | StmtKind::For { target, source: value, .. } => {
                visit(value);
                visit(target);
            }
            StmtKind::Def { function, decorators, .. } => {
                let defaults = function.parameters.iter().filter_map(|p| p.default.as_ref());
                decorators.iter().chain(defaults).for_each(visit);
            }
            StmtKind::Class { class, decorators, .. } => {
                decorators.iter().chain(&class.base).for_each(visit)
            }
            StmtKind::Return(value) | StmtKind::Raise(value) => value.iter().for_each(visit),
            StmtKind::If { branches, .. } => branches.iter().for_each(|(test, _)| visit(test)),
            StmtKind::Assert(test, message) => std::iter::once(test).chain(message).for_each(visit),
            StmtKind::Try { handlers, .. } => {
                handlers.iter().flat_map(|h| &h.class).for_each(visit)
            }
            StmtKind::Match { subject, cases } => {
                visit(subject);
                for case in cases {
                    case.pattern.walk(&mut |pattern| match pattern {
                        Pattern::Value(value) | Pattern::Instance { class: value, .. } => {
                            visit(value)
                        }
                        Pattern::Mapping { entries, .. } => {
                            entries.iter().for_each(|(key, _)| visit(key))
                        }
                        _ => {}
                    });
                    case.guard.iter().for_each(&mut *visit);
                }
            }
            StmtKind::Import(_)
            | StmtKind::Global(_)
            | StmtKind::Nonlocal(_)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Pass => {}
        }
    }

    /// The blocks that run in the same scope as this statement.
    pub fn blocks(&self) -> Vec<&[Stmt]> {
        match &self.kind {
            StmtKind::If { branches, otherwise } => {
                branches.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]).collect()
            }
            StmtKind::For { body, otherwise, .. } | StmtKind::While { body, otherwise, .. } => {
                vec![body, otherwise]
            }
            StmtKind::Try { body, handlers, otherwise, cleanup } => {
                let handlers = handlers.iter().map(|handler| &handler.body);
                [body]
                    .into_iter()
                    .chain(handlers)
                    .chain([otherwise, cleanup])
                    .map(|b| &b[..])
                    .collect()
            }
            StmtKind::Match { cases, .. } => cases.iter().map(|case| &case.body[..]).collect(),
            _ => Vec::new(),
        }
    }

    /// Visits this statement and all that it holds, the bodies of functions and classes included.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Stmt)) {
        visit(self);
        let body = match &self.kind {
            StmtKind::Def { function, .. } => &function.body[..],
            StmtKind::Class { class, .. } => &class.body,
            _ => &[],
        };
        self.blocks().into_iter().flatten().chain(body).for_each(|inner| inner.walk(visit));
    }

    /// Visits the names that it binds itself, apart from those of its blocks.
    pub fn each_target<'a>(&'a self, visit: &mut dyn FnMut(&'a Var)) {
        match &self.kind {
            StmtKind::Assign(targets, _) => targets.iter().for_each(|each| each.each_target(visit)),
            StmtKind::Annotated { target, value: Some(_), .. }
            | StmtKind::Update(target, ..)
            | StmtKind::Delete(target)
            | StmtKind::For { target, .. } => target.each_target(visit),
            StmtKind::Def { target, .. } | StmtKind::Class { target, .. } => visit(target),
            StmtKind::Import(imports) => {
                imports.iter().flat_map(|each| &each.target).for_each(&mut *visit)
            }
            StmtKind::Try { handlers, .. } => {
                handlers.iter().flat_map(|each| &each.target).for_each(&mut *visit)
            }
            StmtKind::Match { cases, .. } => cases.iter().for_each(|case| {
                case.pattern.walk(&mut |pattern| {
                    if let Pattern::Bind(_, var) | Pattern::Mapping { rest: Some(var), .. } =
                        pattern
                    {
                        visit(var);
                    }
                });
            }),
            _ => {}
        }
        self.each_expr(&mut |expr| expr.each_named(visit));
    }
}

/// Visits these statements and those in their blocks, but not those in a `def` or a `class`.
pub fn each_stmt<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks().into_iter().for_each(|inner| each_stmt(inner, visit));
    }
}

/// The names that a block binds in its own scope, in order, perhaps with repeats.
pub fn bound_vars(block: &[Stmt]) -> Vec<&Var> {
    let mut vars = Vec::new();
    each_stmt(block, &mut |stmt| stmt.each_target(&mut |var| vars.push(var)));
    vars
}
