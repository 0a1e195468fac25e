//! Python's rules of scope.

use crate::base::diagnostic::Diagnostic;
use crate::lang::syntax::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    /// A comprehension that runs in a frame of its own.
    Lazy,
    Inline,
    Class,
}

struct Level {
    kind: Kind,
    scope: Scope,
    /// The names that `global` has claimed.
    globals: Vec<Name>,
}

#[derive(Default)]
pub struct Resolver {
    /// The scopes around the code, outermost first. The page itself is not among them.
    levels: Vec<Level>,
    pub errors: Vec<Diagnostic>,
}

impl Resolver {
    fn inside(&mut self, kind: Kind, resolve: impl FnOnce(&mut Self)) -> Scope {
        self.levels.push(Level { kind, scope: Scope::default(), globals: Vec::new() });
        resolve(self);
        self.levels.pop().map(|level| level.scope).unwrap_or_default()
    }

    fn declare(&mut self, name: &Name) {
        if let Some(Level { scope, globals, .. }) = self.levels.last_mut()
            && !globals.contains(name)
            && scope.own.iter().all(|own| own.name() != name)
        {
            scope.own.push(Local::new(name.clone()));
        }
    }

    fn find(&mut self, name: &Name) -> Option<Local> {
        let mut is_in_closure = false;
        for depth in (0..self.levels.len()).rev() {
            let level = &self.levels[depth];
            // A method does not see the names of its class.
            let is_hidden = level.kind == Kind::Class && is_in_closure && &**name != CLASS_CELL;
            if level.globals.contains(name) {
                return None;
            }
            if !is_hidden && let Some(local) = level.scope.own.iter().find(|l| l.name() == name) {
                let local = local.clone();
                self.capture(&local, depth);
                return Some(local);
            }
            is_in_closure |= matches!(level.kind, Kind::Function | Kind::Lazy);
        }
        None
    }

    fn capture(&mut self, local: &Local, owner: usize) {
        for level in &mut self.levels[owner + 1..] {
            if matches!(level.kind, Kind::Function | Kind::Lazy) {
                local.share();
                if !level.scope.captures.contains(local) {
                    level.scope.captures.push(local.clone());
                }
            }
        }
    }

    fn mention(&mut self, var: &Var) {
        if let Some(local) = self.find(&var.name) {
            var.bind(local);
        }
    }

    pub fn expression(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Name(var) => self.mention(var),
            ExprKind::Named(var, value) => {
                self.expression(value);
                self.mention(var);
                var.local().inspect(|local| local.unsteady());
            }
            ExprKind::Lambda(function) => {
                function
                    .parameters
                    .iter()
                    .flat_map(|p| &p.default)
                    .for_each(|d| self.expression(d));
                self.function(function);
            }
            ExprKind::Comprehension(made) => self.comprehension(made),
            kind => kind.each_child(&mut |child| self.expression(child)),
        }
    }

    fn comprehension(&mut self, made: &Comprehension) {
        // The first source alone is read outside.
        self.expression(&made.clauses[0].source);
        let scope = self.inside(if made.is_lazy { Kind::Lazy } else { Kind::Inline }, |this| {
            for clause in &made.clauses {
                clause.target.each_target(&mut |var| this.declare(&var.name));
            }
            for (at, clause) in made.clauses.iter().enumerate() {
                let source = (at > 0).then_some(&clause.source);
                let parts = source.into_iter().chain([&clause.target]).chain(&clause.filters);
                parts.for_each(|part| this.expression(part));
            }
            this.expression(&made.element);
        });
        _ = made.scope.set(scope);
    }

    fn function(&mut self, function: &Function) {
        let scope = self.inside(Kind::Function, |this| {
            let outer = this.claim_outer_names(&function.body);
            function.parameters.iter().for_each(|parameter| this.declare(&parameter.var.name));
            for var in bound_vars(&function.body).iter().filter(|var| !outer.contains(&var.name)) {
                this.declare(&var.name);
            }
            function.parameters.iter().for_each(|parameter| this.mention(&parameter.var));
            this.block(&function.body);
        });
        let declared = scope.own.iter().take(function.parameters.len()).map(Local::name);
        if !declared.eq(function.parameters.iter().map(|parameter| &parameter.var.name)) {
            self.errors.push(Diagnostic::error(function.span, "a parameter cannot be `global`"));
        }
        _ = function.scope.set(scope);
    }

    /// Deals with `global` and `nonlocal`, and gives the names of the latter.
    fn claim_outer_names(&mut self, body: &[Stmt]) -> Vec<Name> {
        let mut outer = Vec::new();
        each_stmt(body, &mut |statement| match &statement.kind {
            StmtKind::Global(names) => {
                self.levels
                    .last_mut()
                    .into_iter()
                    .for_each(|own| own.globals.extend_from_slice(names));
            }
            StmtKind::Nonlocal(names) => {
                for name in names {
                    if self.find(name).is_none() {
                        let message = format!("no function around this one has a `{name}`");
                        let help = "for a name of the page, write `global`";
                        self.errors.push(Diagnostic::error(statement.span, message).help(help));
                    }
                }
                outer.extend_from_slice(names);
            }
            _ => {}
        });
        outer
    }

    pub fn block(&mut self, block: &[Stmt]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        // A class's name means the outer one until the class has assigned it.
        if self.levels.last().is_some_and(|level| level.kind == Kind::Class) {
            if let StmtKind::Assign(_, value) | StmtKind::Annotated { value: Some(value), .. } =
                &statement.kind
            {
                self.expression(value);
                statement.each_target(&mut |var| self.declare(&var.name));
                statement.each_expr(&mut |part| {
                    if !std::ptr::eq(part, value) {
                        self.expression(part);
                    }
                });
                return;
            }
            if !matches!(statement.kind, StmtKind::Def { .. } | StmtKind::Class { .. }) {
                statement.each_target(&mut |var| self.declare(&var.name));
            }
        }
        statement.each_expr(&mut |expr| self.expression(expr));
        match &statement.kind {
            StmtKind::Def { function, .. } => self.function(function),
            StmtKind::Class { class, .. } => {
                let scope = self.inside(Kind::Class, |this| {
                    this.declare(&CLASS_CELL.into());
                    this.block(&class.body);
                });
                _ = class.scope.set(scope);
            }
            _ => {}
        }
        let may_unset = matches!(statement.kind, StmtKind::Delete(_) | StmtKind::Try { .. });
        statement.each_target(&mut |var| {
            if self.levels.last().is_some_and(|level| level.kind == Kind::Class) {
                self.declare(&var.name);
            }
            self.mention(var);
            var.local().filter(|_| may_unset).inspect(|local| local.unsteady());
        });
        statement.blocks().into_iter().for_each(|block| self.block(block));
    }
}
