//! The `for` clauses of quantifiers and comprehensions.

use super::form::{Form, Kind, Progression};
use super::scope::Scope;
use super::sequences::{Entries, MOST_ITEMS, too_many};
use super::{Translator, beyond};
use crate::base::fault::{Fault, Result};
use crate::base::meter;
use crate::lang::syntax::{Clause, Comprehension, ComprehensionKind, Expr, ExprKind};
use crate::lang::value::Value;
use crate::logic::automatic::{Formula, Sum, Variable};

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
    pub unknowns: &'a [(Variable, Sum)],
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
    const NOTHING: Self =
        Self { decides: Formula::FALSE, is_case: Formula::FALSE, route: Route::End };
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
            return Ok(Found { decides, is_case: Formula::TRUE, route: Route::End });
        };
        let place = |fault: Fault| fault.at(clause.source.span);
        let is_lazy = search.syntax.kind == ComprehensionKind::Generator;
        if is_lazy && let Some(domain) = self.domain_of(clause, scope) {
            if domain != "naturals" {
                return Err(place(beyond(&format!("range over `{domain}`"))));
            }
            let naturals = self.naturals(&clause.source, scope).map_err(place)?;
            return self.count(search, at, &naturals, scope).map_err(place);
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

    fn naturals(&mut self, source: &Expr, scope: &mut Scope) -> Result<Progression> {
        let given = if let ExprKind::Call(_, given) = &source.kind { &given[..] } else { &[] };
        let mut arguments = self.arguments(given, scope)?;
        arguments.keywords.retain(|(name, form)| {
            !(&**name == "test_to" && matches!(form, Form::Known(Value::None)))
        });
        let start = match (&arguments.positional[..], &arguments.keywords[..]) {
            ([], []) => Sum::of(0),
            ([start], []) => self.integer(start, "the start of `naturals`")?,
            ([], [(name, start)]) if &**name == "start" => {
                self.integer(start, "the start of `naturals`")?
            }
            _ if arguments.keywords.iter().any(|(name, _)| &**name == "test_to") => {
                return Err(beyond("prove a statement with a part that is only tested"));
            }
            _ => return Err(beyond("make sense of these arguments to `naturals`")),
        };
        Ok(Progression { start, stop: None, step: 1.into() })
    }

    /// A clause whose item is a variable.
    fn count(
        &mut self,
        search: Search,
        at: usize,
        range: &Progression,
        scope: &mut Scope,
    ) -> Result<Found> {
        let (variable, counter) = match search.unknown(at) {
            Some(unknown) => unknown.clone(),
            None => self.terms.variable(name_of(&search.syntax.clauses[at]))?,
        };
        let is_direct =
            range.step.is_one() && self.terms.is_natural(&range.start)? == Formula::TRUE;
        let (item, has_begun) = match is_direct {
            true => (counter.clone(), self.terms.is_natural(&counter.minus(&range.start))?),
            false => (range.start.plus(&counter.times(&range.step)), Formula::TRUE),
        };
        if let (Some(_), None, Some(start)) =
            (search.unknown(at), &range.stop, range.start.as_constant())
        {
            self.covered
                .push(format!("every {} from {start} up", name_of(&search.syntax.clauses[at])));
        }
        let bounds = [has_begun, self.is_before_stop(range, &item)?];
        let (is_inside, hazards) = (self.terms.logic.and(bounds), self.hazards.len());
        let mut found = self.with_item(search, at, is_inside, item.clone().into(), scope)?;
        if search.unknown(at).is_none() {
            let logic = &mut self.terms.logic;
            found.decides = logic.exists(vec![variable], [found.decides]);
            for hazard in &mut self.hazards[hazards..] {
                hazard.when = logic.exists(vec![variable], [hazard.when]);
            }
        }
        Ok(Found { route: Route::Counted(item.into(), Box::new(found.route)), ..found })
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
            (Formula::TRUE, search.syntax.kind == ComprehensionKind::Generator);
        for (place, (mut is_there, item)) in self.entries(source)?.into_iter().enumerate() {
            if let Some((_, counter)) = search.unknown(at) {
                let is_turn = self.terms.is_zero(&counter.minus(&Sum::of(place)))?;
                is_there = self.terms.logic.and([is_turn, is_there]);
            }
            let found = self
                .given(goes_on, |this| this.with_item(search, at, is_there, item.clone(), scope))?;
            let Some(found) = found else { break };
            if is_lazy && search.unknown(at).is_none() {
                goes_on = self.terms.logic.and([goes_on, !found.decides]);
            }
            decisions.push(found.decides);
            cases.push(found.is_case);
            routes.push((item, found.route));
        }
        let (decides, is_case) = (self.terms.logic.or(decisions), self.terms.logic.or(cases));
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
            .given(passes, |this| this.search(search, at + 1, scope))?
            .unwrap_or(Found::NOTHING);
        scope.locals.truncate(outer);
        let is_case = if search.unknown(at).is_some() { found.is_case } else { Formula::FALSE };
        let [decides, is_case] =
            [found.decides, is_case].map(|rest| self.terms.logic.and([passes, rest]));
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
        self.given(is_there, |this| this.assign(&clause.target, item, scope))?;
        let mut passes = is_there;
        for filter in &clause.filters {
            let Some(holds) = self.given(passes, |this| this.condition(filter, scope))? else {
                break;
            };
            passes = self.terms.logic.and([passes, holds]);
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
        let Some((clause, later)) = clauses.split_first() else {
            return Ok(vec![(Formula::TRUE, self.expression(element, scope)?)]);
        };
        let (source, outer, mut all) =
            (self.expression(&clause.source, scope)?, scope.locals.len(), Vec::new());
        for (is_there, item) in
            self.entries(&source).map_err(|fault| fault.at(clause.source.span))?
        {
            let passes = self.admit(clause, is_there, item, scope)?;
            let made =
                self.given(passes, |this| this.gather(later, element, scope))?.unwrap_or_default();
            // Such functions would all share the name, and see only its last value.
            if scope.locals.drain(outer..).any(|local| local.is_captured)
                && !made.iter().all(|(_, item)| item.is_numeric())
            {
                return Err(beyond("collect functions that capture the names of a loop"));
            }
            all.extend(
                made.into_iter().map(|(inner, item)| (self.terms.logic.and([passes, inner]), item)),
            );
            if all.len() > MOST_ITEMS {
                return Err(too_many());
            }
        }
        Ok(all)
    }
}

impl Search<'_> {
    fn unknown(&self, at: usize) -> Option<&(Variable, Sum)> {
        self.unknowns.get((at + self.unknowns.len()).checked_sub(self.syntax.clauses.len())?)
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
