//! Compiles loops, comprehensions and quantifiers. Only a lazy generator gets a frame of its own.

use super::compiler::{Compiler, Setting};
use super::expressions::Use;
use super::*;
use crate::lang::syntax::{ArgumentKind, Clause, ComprehensionKind, Expr, ExprKind};

/// The names of the infinite sets that a quantifier's clause may draw on.
pub const DOMAINS: [&str; 3] = ["naturals", "integers", "reals"];

impl Clause {
    /// The name of the domain that it draws on, unless the page has taken that name for itself.
    pub fn domain(&self) -> Option<&str> {
        let source = &self.source;
        let callee = if let ExprKind::Call(callee, _) = &source.kind { callee } else { source };
        callee.as_global().filter(|name| DOMAINS.contains(name))
    }
}

/// The quantifier whose clauses are being written.
struct Search<'a> {
    site: usize,
    tally: Register,
    cases: &'a Arc<Comprehension>,
    /// The jumps out, taken once a case has ended the search.
    decided: Vec<Label>,
}

impl Compiler {
    fn begin_loop(&mut self, source: &Expr, minds_spent: bool) -> Register {
        let state = self.reserve(LOOP_STATE);
        self.within(source.span, |this| {
            let source = match &source.kind {
                ExprKind::Call(callee, bounds)
                    if callee.as_global() == Some("range")
                        && (1..=3).contains(&bounds.len())
                        && bounds.iter().all(|bound| bound.kind == ArgumentKind::Positional) =>
                {
                    let operands = this.operands(bounds.iter().map(|bound| &bound.value));
                    let count = operands.len() as u16;
                    let arguments = this.list(&operands);
                    let global = this.global(&"range".into());
                    this.emit(Op::TryRange { count, state, global, arguments });
                    this.emit(Op::CallGlobal {
                        is_outcome: false,
                        count,
                        to: state,
                        global,
                        arguments,
                    });
                    state.into()
                }
                _ => {
                    let source = this.operand(source);
                    if minds_spent {
                        this.mind_spent(source, Progress::Begun);
                    }
                    source
                }
            };
            this.emit(Op::BeginLoop { state, source });
        });
        state
    }

    /// Writes a loop that has begun. Its test comes last, so that a round takes one jump.
    fn rounds<T>(
        &mut self,
        state: Register,
        to: Register,
        span: Span,
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let enter = self.jump();
        let body = self.here();
        let (result, cost) = self.perhaps(write);
        self.land([enter]);
        let (cost, excess) = u16::try_from(cost + 1).map_or((1, cost), |cost| (cost, 0));
        self.within(span, |this| {
            if excess > 0 {
                this.emit(Op::Spend { cost: excess as u32 });
            }
            this.emit(Op::NextRound { cost, to, state, body })
        });
        result
    }

    fn each_item<T>(
        &mut self,
        state: Register,
        target: &Expr,
        span: Span,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let to = self.register_of(target).unwrap_or_else(|| self.temporary());
        self.rounds(state, to, span, |this| {
            this.assign(target, to.into());
            body(this)
        })
    }

    pub fn for_loop<T>(
        &mut self,
        target: &Expr,
        source: &Expr,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let state = self.begin_loop(source, false);
        self.each_item(state, target, source.span, body)
    }

    fn each_case(&mut self, state: Register, clause: &Clause, body: impl FnOnce(&mut Self)) {
        self.each_item(state, &clause.target, clause.source.span, |this| {
            let skips =
                Vec::from_iter(clause.filters.iter().flat_map(|test| this.jump_if(test, false)));
            body(this);
            this.land(skips);
        });
    }

    /// `state` is that of the first clause's loop.
    fn clauses(
        &mut self,
        state: Register,
        clauses: &[Clause],
        innermost: &mut dyn FnMut(&mut Self),
    ) {
        self.each_case(state, &clauses[0], |this| match clauses.get(1) {
            Some(next) => {
                let state = this.begin_loop(&next.source, false);
                this.clauses(state, &clauses[1..], innermost);
            }
            None => innermost(this),
        });
    }

    fn declare_own(&mut self, made: &Comprehension) {
        self.declare(&made.scope.get().expect("the tree is resolved").own, made.clauses.len() > 1);
    }

    fn inline(&mut self, made: &Comprehension, innermost: &mut dyn FnMut(&mut Self)) {
        let state = self.begin_loop(&made.clauses[0].source, false);
        self.declare_own(made);
        self.clauses(state, &made.clauses, innermost);
    }

    pub fn comprehension(&mut self, to: Register, made: &Comprehension) {
        if made.is_lazy {
            return self.generator(to, made);
        }
        match made.kind {
            ComprehensionKind::Set => self.rare_into(to, Rare::NewSet, &[]),
            ComprehensionKind::Dict => self.rare_into(to, Rare::NewDict, &[]),
            _ => _ = self.emit(Op::List { to, items: 0, count: 0 }),
        }
        self.inline(made, &mut |this| {
            let op = match &made.element.kind {
                ExprKind::Tuple(pair) if made.kind == ComprehensionKind::Dict => Op::SetItem {
                    owner: to.into(),
                    index: this.operand(&pair[0]),
                    from: this.operand(&pair[1]),
                },
                _ => Op::Gather { into: to, item: this.operand(&made.element) },
            };
            this.emit(op);
        });
    }

    /// As in Python, the first source alone is evaluated at once. Its loop is handed to the new
    /// frame.
    fn generator(&mut self, to: Register, made: &Comprehension) {
        let state = self.begin_loop(&made.clauses[0].source, false);
        let mut inner = Self::new(self.setting, self.span);
        inner.code.captures = made.scope.get().expect("the tree is resolved").captures.clone();
        inner.code.is_generator = true;
        let own_state = inner.reserve(LOOP_STATE);
        inner.declare_own(made);
        inner.clauses(own_state, &made.clauses, &mut |this| {
            let op = Op::Yield { from: this.operand(&made.element), to: this.temporary() };
            this.emit(op);
        });
        self.close_over(to, inner, &[0, 1, 2].map(|at| state.plus(at).into()));
    }

    pub fn delegate(&mut self, to: Register, source: &Expr) {
        let source = self.operand(source);
        let source = self.copy(source);
        let state = self.reserve(LOOP_STATE);
        self.emit(Op::BeginLoop { state, source });
        let item = self.temporary();
        self.rounds(state, item, self.span, |this| {
            this.emit(Op::Yield { to: item, from: item.into() });
            let is_quiet = this.emit(Op::JumpNone { when: true, test: item.into(), target: 0 });
            this.rare(Rare::Send, &[state.into(), item.into()]);
            this.land([is_quiet]);
        });
        self.rare_into(to, Rare::Delegated, &[source]);
    }

    /// A call such as `sum(… for …)`, which takes each item as it is made.
    pub fn fold(&mut self, to: Register, callee: &Expr, cases: &Comprehension) {
        let total = self.reserve(2);
        self.value_into(total.plus(1), callee, Use::Value);
        self.emit(Op::BeginFold { total });
        self.inline(cases, &mut |this| {
            let item = this.operand(&cases.element);
            this.emit(Op::Fold { total, item });
        });
        self.emit(Op::EndFold { to, total });
    }

    pub fn quantifier(&mut self, to: Register, callee: &Expr, argument: &Expr, usage: Use) {
        let is_any = callee.as_var().is_some_and(|var| &*var.name == "any");
        let cases = match &argument.kind {
            ExprKind::Comprehension(cases)
                if matches!(cases.kind, ComprehensionKind::Generator | ComprehensionKind::List) =>
            {
                Some(cases)
            }
            _ => None,
        };
        let is_open = !self.setting.in_function;
        let site = self.code.quantifiers.len();
        self.code.quantifiers.push(Quantifier {
            is_any,
            span: self.span,
            cases: cases.cloned(),
            is_watched: is_open && !self.setting.in_quantifier,
            is_outcome: usage == Use::Outcome,
        });
        let tally = self.reserve(2);
        self.value_into(tally.plus(1), callee, Use::Value);
        self.emit(Op::BeginQuantifier { tally, site: site as u32 });
        self.with_setting(Setting { in_quantifier: true, ..self.setting }, |this| {
            let Some(cases) = cases else {
                let items = this.operand(argument);
                if is_open {
                    this.mind_spent(items, Progress::Begun);
                }
                this.rare_into(tally, Rare::TallyItems { site }, &[tally.into(), items]);
                return;
            };
            this.declare_own(cases);
            let mut search = Search { site, tally, cases, decided: Vec::new() };
            this.search(&mut search, 0);
            this.land(search.decided);
        });
        self.emit(Op::EndQuantifier { to, tally, site: site as u32 });
    }

    fn search(&mut self, search: &mut Search, at: usize) {
        let Search { site, tally, cases, .. } = *search;
        let Some(clause) = cases.clauses.get(at) else {
            let case = self.operand(&cases.element);
            return self.case(search, at, case);
        };
        let is_lazy = cases.kind == ComprehensionKind::Generator;
        let mut proved = None;
        let state = if is_lazy && clause.domain().is_some() {
            let state = self.reserve(LOOP_STATE);
            self.within(clause.source.span, |this| {
                let domain = this.domain(&clause.source);
                this.rare_into(
                    state,
                    Rare::OpenDomain { site, clause: at },
                    &[tally.into(), domain],
                );
                let has_end =
                    this.emit(Op::JumpNone { when: false, test: state.into(), target: 0 });
                proved = Some(this.ask_prover(search, at));
                this.land([has_end]);
                this.emit(Op::BeginLoop { state, source: state.into() });
            });
            state
        } else {
            let state = self.begin_loop(&clause.source, !self.setting.in_function);
            if at == 0 {
                self.emit(Op::IfDetailed { tally });
                let operands = [tally, state, state.plus(1), state.plus(2)].map(Operand::from);
                self.rare(Rare::Describe { site }, &operands);
            }
            let is_range = matches!(&clause.source.kind, ExprKind::Call(callee, _) if callee.as_global() == Some("range"));
            if !is_range {
                let (locals, values) = self.surroundings(search, at);
                let operands = [vec![tally.into(), state.into()], values].concat();
                // The op is nearly always skipped, so it is not charged.
                let unpaid = self.unpaid;
                self.emit(Op::IfLong { state });
                self.rare_into(state, Rare::Pace { site, clause: at, locals }, &operands);
                self.unpaid = unpaid;
            }
            state
        };
        self.each_case(state, clause, |this| this.search(search, at + 1));
        self.land(proved.into_iter().flatten());
    }

    fn domain(&mut self, source: &Expr) -> Operand {
        let (callee, arguments) = match &source.kind {
            ExprKind::Call(callee, arguments) => (&**callee, Some(arguments)),
            _ => (source, None),
        };
        let global = self.global(&callee.as_var().expect("a domain is a name").name);
        let mut operands = vec![self.rare(Rare::Domain(global), &[]).into()];
        let Some(arguments) = arguments else { return operands[0] };
        operands.extend(self.operands(arguments.iter().map(|argument| &argument.value)));
        let kinds = arguments.iter().map(|argument| argument.kind.clone()).collect();
        self.rare(Rare::Call { kinds, is_outcome: false }, &operands).into()
    }

    /// The variables that a clause and the later ones may read, each with its operand.
    fn surroundings(
        &mut self,
        search: &Search,
        clause: usize,
    ) -> (Vec<(Local, Option<Home>)>, Vec<Operand>) {
        let cases = search.cases;
        let mut bound = Vec::new();
        cases.clauses[..clause]
            .iter()
            .for_each(|early| early.target.each_target(&mut |var| bound.push(var)));
        let own = &cases.scope.get().expect("the tree is resolved").own;
        let parts = cases.clauses[clause..]
            .iter()
            .flat_map(|late| late.filters.iter().chain([&late.source]));
        let read = parts.chain([&cases.element]).flat_map(Expr::free_vars);
        let outer = read.filter(|var| var.local().is_some_and(|local| !own.contains(local)));
        let mut locals = Vec::new();
        let mut operands = Vec::new();
        for local in bound.into_iter().chain(outer).filter_map(|var| var.local()) {
            let place = self.locate_local(local);
            operands.push(place.unwrap_or(search.tally).into());
            locals.push((local.clone(), place.err()));
        }
        (locals, operands)
    }

    /// Gives the jumps to where the clause's loop has ended.
    fn ask_prover(&mut self, search: &mut Search, clause: usize) -> [Label; 2] {
        let (locals, mut operands) = self.surroundings(search, clause);
        operands.insert(0, search.tally.into());
        self.span = self.code.quantifiers[search.site].span;
        let answer = self.rare(Rare::Prove { site: search.site, clause, locals }, &operands).into();
        let has_no_case = self.emit(Op::JumpNone { when: true, test: answer, target: 0 });
        self.case(search, clause, answer);
        [has_no_case, self.jump()]
    }

    /// Counts a case, for which the first `bound` clauses have bound their names.
    fn case(&mut self, search: &mut Search, bound: usize, case: Operand) {
        let Search { site, tally, cases, .. } = *search;
        let is_any = self.code.quantifiers[site].is_any;
        let goes_on = self.emit(Op::Case { is_any, tally, case, undecided: 0 });
        let mut names = Vec::new();
        let mut operands = vec![tally.into(), case];
        for clause in &cases.clauses[..bound] {
            clause.target.each_target(&mut |var| {
                if !names.contains(&var.name)
                    && let Ok(register) | Err(Home::Cell(register)) = self.locate(var)
                {
                    names.push(var.name.clone());
                    operands.push(register.into());
                }
            });
        }
        self.emit(Op::IfDetailed { tally });
        self.rare(Rare::Example { names, is_proved: bound < cases.clauses.len() }, &operands);
        // A list is made whole before it is searched, so its later errors still count.
        if cases.kind == ComprehensionKind::Generator {
            search.decided.push(self.jump());
        }
        self.land([goes_on]);
    }
}
