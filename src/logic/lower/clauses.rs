//! The `for` clauses of quantifiers and comprehensions.

use super::form::{Form, Kind, Progression};
use super::scope::Scope;
use super::sequences::{Entries, MOST_ITEMS, too_many};
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::syntax::{Clause, Comprehension, ComprehensionKind, Expr, ExprKind};
use crate::lang::value::Value;
use crate::logic::term::{Formula, Sort, Term, Variable};

/// A constant range up to this long is written out, so that its items may serve as coefficients.
/// A longer one is written out only if a variable will not do.
const SHORT_RANGE: usize = 64;

/// What a search through some clauses is for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub syntax: &'a Comprehension,
    /// The truth of the element that ends it.
    pub is_any: bool,
    /// For the claim itself, a free variable for each of the last clauses. It grows with the place
    /// of the clause's item, so the least solution is the first case.
    pub unknowns: &'a [Variable],
}

pub struct Found {
    /// Where a case ends the search.
    pub decides: Formula,
    /// Where there is a case at all. Only the claim itself keeps track.
    pub is_case: Formula,
    pub route: Route,
}

/// How to tell the item of each clause from the unknowns.
pub enum Route {
    End,
    Counted(Form, Box<Route>),
    /// The unknown is a place in this list.
    Listed(Vec<(Form, Route)>),
}

impl Found {
    fn for_some(self, variable: &Variable) -> Self {
        Self {
            decides: self.decides.for_some([variable]),
            is_case: self.is_case.for_some([variable]),
            route: Route::End,
        }
    }

    fn nothing() -> Self {
        Self { decides: false.into(), is_case: false.into(), route: Route::End }
    }
}

impl Translator {
    pub fn quantifier(
        &mut self,
        is_any: bool,
        syntax: &Comprehension,
        scope: &mut Scope,
    ) -> Result<Formula> {
        refuse_shared_names(syntax)?;
        let found = self.search(Search { syntax, is_any, unknowns: &[] }, 0, scope)?;
        Ok(if is_any { found.decides } else { !found.decides })
    }

    pub fn search(&mut self, search: Search, at: usize, scope: &mut Scope) -> Result<Found> {
        meter::check_stack()?;
        let Some(clause) = search.syntax.clauses.get(at) else {
            let holds = self.condition(&search.syntax.element, scope)?;
            let decides = if search.is_any { holds } else { !holds };
            return Ok(Found { decides, is_case: Formula::from(true), route: Route::End });
        };
        let place = |fault: Fault| fault.at(clause.source.span);
        let is_lazy = search.syntax.kind == ComprehensionKind::Generator;
        if is_lazy && let Some(domain) = self.domain_of(clause, scope) {
            let start = self.start_of(domain, &clause.source, scope).map_err(place)?;
            let sort = self.sort_of(clause, scope);
            if let (Some(_), Some(words)) =
                (search.unknown(at), covered(clause, sort, start.as_ref()))
            {
                self.covered.push(words);
            }
            return match start {
                Some(start) if sort == Sort::NATURAL => self.count(
                    search,
                    at,
                    &Progression { start, stop: None, step: 1.into() },
                    scope,
                ),
                _ => {
                    let variable = self.variable_for(search, at, sort);
                    let has_begun =
                        start.map_or(true.into(), |start| start.at_most(&(&variable).into()));
                    self.ranging(search, at, &variable, has_begun, (&variable).into(), scope)
                }
            }
            .map_err(place);
        }
        let source = self.expression(&clause.source, scope)?;
        let length = source.as_known().map(|known| known.known_length().unwrap_or(usize::MAX));
        match (source.progression()?, length) {
            (Some(range), None) => self.count(search, at, &range, scope),
            (Some(range), Some(length)) if length > SHORT_RANGE => {
                let (hazards, before) = (self.hazards.len(), scope.clone());
                self.count(search, at, &range, scope).or_else(|fault| {
                    if length > MOST_ITEMS {
                        return Err(fault);
                    }
                    self.hazards.truncate(hazards);
                    *scope = before;
                    self.list(search, at, &source, scope)
                })
            }
            _ => self.list(search, at, &source, scope),
        }
        .map_err(place)
    }

    /// The name of the infinite set that a clause draws on.
    pub fn domain_of<'a>(&self, clause: &'a Clause, scope: &Scope) -> Option<&'a str> {
        clause
            .domain()
            .filter(|name| self.engine.variable(&scope.namespace, &(*name).into()).get().is_none())
    }

    /// The sort of the variable that stands for a clause's item, or for its place.
    pub fn sort_of(&self, clause: &Clause, scope: &Scope) -> Sort {
        match self.domain_of(clause, scope) {
            Some("integers") => Sort::INTEGER,
            Some("reals") => Sort::REAL,
            _ => Sort::NATURAL,
        }
    }

    fn start_of(&mut self, domain: &str, source: &Expr, scope: &mut Scope) -> Result<Option<Term>> {
        let given = if let ExprKind::Call(_, given) = &source.kind { &given[..] } else { &[] };
        let mut arguments = self.arguments(given, scope)?;
        arguments.keywords.retain(|(name, form)| {
            !(&**name == "test_to" && matches!(form, Form::Known(Value::None)))
        });
        let start = match (&arguments.positional[..], &arguments.keywords[..]) {
            ([], []) => return Ok((domain == "naturals").then(Term::default)),
            ([start], []) => start,
            ([], [(name, start)]) if &**name == "start" => start,
            _ if arguments.keywords.iter().any(|(name, _)| &**name == "test_to") => {
                return Err(beyond("prove a statement with a part that is only tested"));
            }
            _ => return Err(beyond(&format!("make sense of these arguments to `{domain}`"))),
        };
        if domain == "reals" {
            self.term(start)
        } else {
            self.integer(start, &format!("the start of `{domain}`"))
        }
        .map(Some)
    }

    fn variable_for(&mut self, search: Search, at: usize, sort: Sort) -> Variable {
        search
            .unknown(at)
            .cloned()
            .unwrap_or_else(|| self.variable(name_of(&search.syntax.clauses[at]), sort))
    }

    /// A clause whose item is counted by a variable.
    fn count(
        &mut self,
        search: Search,
        at: usize,
        range: &Progression,
        scope: &mut Scope,
    ) -> Result<Found> {
        let variable = self.variable_for(search, at, Sort::NATURAL);
        let counter = Term::from(&variable);
        let (item, has_begun) = match range.step.is_one() && range.start.is_natural() {
            true => (counter.clone(), range.start.at_most(&counter)),
            false => (range.item(&counter), true.into()),
        };
        self.ranging(search, at, &variable, has_begun & range.is_before_stop(&item), item, scope)
    }

    fn ranging(
        &mut self,
        search: Search,
        at: usize,
        variable: &Variable,
        is_inside: Formula,
        item: Term,
        scope: &mut Scope,
    ) -> Result<Found> {
        let mut follow = |this: &mut Self| {
            this.with_item(search, at, is_inside.clone(), item.clone().into(), scope)
        };
        if search.unknown(at).is_none() {
            return self.for_each(variable, follow).map(|found| found.for_some(variable));
        }
        let found = follow(self)?;
        Ok(Found { route: Route::Counted(item.into(), Box::new(found.route)), ..found })
    }

    /// A clause over items whose number varies. None of them has a place.
    fn spread(
        &mut self,
        search: Search,
        at: usize,
        entries: Entries,
        scope: &mut Scope,
    ) -> Result<Found> {
        let mut all = Found::nothing();
        for (is_there, item) in entries {
            let found = match item {
                Form::Family(family) => {
                    let family = self.renewed(&family)?;
                    let is_inside = is_there & family.is_inside();
                    let inside = |this: &mut Self| {
                        this.given(&is_inside, |this| {
                            this.spread(search, at, family.entries.clone(), scope)
                        })
                    };
                    let found = self.for_each(&family.index, inside)?.unwrap_or(Found::nothing());
                    Found {
                        decides: &is_inside & found.decides,
                        is_case: &is_inside & found.is_case,
                        ..found
                    }
                    .for_some(&family.index)
                }
                item => self.with_item(search, at, is_there, item, scope)?,
            };
            (all.decides, all.is_case) = (all.decides | found.decides, all.is_case | found.is_case);
        }
        Ok(all)
    }

    /// A clause that is written out, item by item.
    fn list(
        &mut self,
        search: Search,
        at: usize,
        source: &Form,
        scope: &mut Scope,
    ) -> Result<Found> {
        let (mut decisions, mut cases, mut routes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut goes_on, is_lazy) =
            (Formula::from(true), search.syntax.kind == ComprehensionKind::Generator);
        let entries = self.members(source)?;
        if entries.iter().any(|(_, item)| matches!(item, Form::Family(_))) || source.may_be_set() {
            return self.spread(search, at, entries, scope);
        }
        for (place, (mut is_there, item)) in entries.into_iter().enumerate() {
            if let Some(counter) = search.unknown(at) {
                is_there = Term::from(counter).equals(&Term::of(place)) & is_there;
            }
            let found = self.given(&goes_on, |this| {
                this.with_item(search, at, is_there, item.clone(), scope)
            })?;
            let Some(found) = found else { break };
            if is_lazy && search.unknown(at).is_none() {
                goes_on = goes_on & !&found.decides;
            }
            decisions.push(found.decides);
            cases.push(found.is_case);
            routes.push((item, found.route));
        }
        let (decides, is_case) = (Term::any(decisions), Term::any(cases));
        Ok(Found { decides, is_case, route: Route::Listed(routes) })
    }

    fn with_item(
        &mut self,
        search: Search,
        at: usize,
        is_there: Formula,
        item: Form,
        scope: &mut Scope,
    ) -> Result<Found> {
        let outer = scope.locals.len();
        let passes = self.admit(&search.syntax.clauses[at], is_there, item, scope)?;
        let found = self
            .given(&passes, |this| this.search(search, at + 1, scope))?
            .unwrap_or(Found::nothing());
        scope.locals.truncate(outer);
        let is_case = if search.unknowns.is_empty() { false.into() } else { found.is_case };
        let [decides, is_case] = [found.decides, is_case].map(|rest| &passes & rest);
        Ok(Found { decides, is_case, route: found.route })
    }

    /// Binds the names of a clause, and says where the item is there and passes the filters.
    pub fn admit(
        &mut self,
        clause: &Clause,
        is_there: Formula,
        item: Form,
        scope: &mut Scope,
    ) -> Result<Formula> {
        scope.declare_target(&clause.target);
        self.given(&is_there, |this| this.assign(&clause.target, item, scope))?;
        let mut passes = is_there;
        for filter in &clause.filters {
            let Some(holds) = self.given(&passes, |this| this.condition(filter, scope))? else {
                break;
            };
            passes = Term::all([passes, holds]);
        }
        Ok(passes)
    }

    pub fn comprehension(
        &mut self,
        kind: Kind,
        syntax: &Comprehension,
        scope: &mut Scope,
    ) -> Result<Form> {
        refuse_shared_names(syntax)?;
        let entries = self.gather(&syntax.clauses, &syntax.element, scope)?;
        self.collection(kind, entries)
    }

    fn gather(&mut self, clauses: &[Clause], element: &Expr, scope: &mut Scope) -> Result<Entries> {
        let Some(clause) = clauses.first() else {
            return Ok(vec![(Formula::from(true), self.expression(element, scope)?)]);
        };
        let source = self.expression(&clause.source, scope)?;
        let entries = self.families(&source).map_err(|fault| fault.at(clause.source.span))?;
        self.gather_from(entries, clauses, element, scope)
    }

    fn gather_from(
        &mut self,
        entries: Entries,
        clauses: &[Clause],
        element: &Expr,
        scope: &mut Scope,
    ) -> Result<Entries> {
        let (clause, later) = (&clauses[0], &clauses[1..]);
        let (outer, mut all) = (scope.locals.len(), Vec::new());
        for (is_there, item) in entries {
            if let Form::Family(family) = item {
                let inside =
                    |this: &mut Self, entries| this.gather_from(entries, clauses, element, scope);
                let made = self.given(&is_there, |this| this.remade(&family, inside))?;
                all.extend(made.map(|family| (is_there, family)));
                continue;
            }
            let passes = self.admit(clause, is_there, item, scope)?;
            let made =
                self.given(&passes, |this| this.gather(later, element, scope))?.unwrap_or_default();
            // Such functions would all share the name, and see only its last value.
            if scope.locals.drain(outer..).any(|local| local.is_captured)
                && !made.iter().all(|(_, item)| item.is_numeric())
            {
                return Err(beyond("collect functions that capture the names of a loop"));
            }
            all.extend(made.into_iter().map(|(inner, item)| (&passes & inner, item)));
            if all.len() > MOST_ITEMS {
                return Err(too_many());
            }
        }
        Ok(all)
    }
}

impl Search<'_> {
    fn unknown(&self, at: usize) -> Option<&Variable> {
        self.unknowns.get((at + self.unknowns.len()).checked_sub(self.syntax.clauses.len())?)
    }
}

fn covered(clause: &Clause, sort: Sort, start: Option<&Term>) -> Option<String> {
    let name = name_of(clause);
    let kind = match sort {
        Sort::INTEGER => "integer ",
        Sort::REAL => "real ",
        _ => "",
    };
    match start {
        Some(start) => Some(format!("every {kind}{name} from {} up", start.as_constant()?)),
        None => Some(format!("every {kind}{name}")),
    }
}

pub fn name_of(clause: &Clause) -> &str {
    clause.target.as_var().map_or("case", |var| &var.name)
}

/// The clauses share one scope, so a later one would overwrite a name that an earlier one reads.
pub fn refuse_shared_names(syntax: &Comprehension) -> Result<()> {
    // The first source alone is read outside that scope.
    let mut earlier: Vec<&Expr> = Vec::new();
    for (at, clause) in syntax.clauses.iter().enumerate() {
        earlier.extend((at > 0).then_some(&clause.source));
        let mut own = Vec::new();
        clause.target.each_target(&mut |var| own.push(var));
        meter::spend(own.len() * earlier.len())?;
        if let Some(var) = own.iter().find(|var| earlier.iter().any(|part| part.reads(var))) {
            let name = &var.name;
            return Err(beyond(&format!(
                "follow a clause that binds `{name}` after its first use"
            ))
            .at(clause.target.span));
        }
        earlier.extend(clause.filters.iter().chain([&clause.target]));
    }
    Ok(())
}
