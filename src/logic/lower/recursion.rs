//! Makes a definition of a function that calls itself. Any other is written out at each call.

use super::form::Form;
use super::loops::selected;
use super::shape::Shape;
use super::{Translator, beyond};
use crate::base::fault::Result;
use crate::logic::term::{Atom, Definition, Draft, Formula, Kind, Sign, Sort, Term, Variable};

/// Catches the recursion that changes shape at each call.
const DEEPEST_CALL: usize = 100;

/// In [`Equation::fails`], whether a call of the function itself has a value.
pub const OWN_END: Kind = Kind::Unknown(1, Sort::TRUTH);

/// A recursion that is not yet known to end.
#[derive(Clone)]
pub struct Equation {
    pub draft: Draft,
    /// The body means what the code does only where this holds.
    pub given: Formula,
    /// Where the code fails.
    pub fails: Formula,
}

pub struct Routine<'a> {
    pub identity: Vec<usize>,
    pub name: &'a str,
    pub parameters: &'a [&'a str],
}

type Body<'a> = &'a dyn Fn(&mut Translator, &[Form]) -> Result<Form>;

struct Call {
    identity: Vec<usize>,
    arguments: Option<Shape>,
    /// While the call is being made into a definition: a tag for its own calls, and their result.
    defining: Option<(u64, Option<Shape>)>,
}

#[derive(Default)]
pub struct Calls {
    running: Vec<Call>,
    /// While faults unwind to it: a call that must start again, with wider arguments.
    restart: Option<(usize, Shape)>,
}

/// A definition, with the variables around it that it takes as its last arguments.
pub struct Defined {
    definition: Definition,
    captured: Vec<Term>,
}

impl Defined {
    fn arguments(&self, own: &[Term]) -> Vec<Term> {
        [own, &self.captured].concat()
    }

    pub fn of(&self, arguments: &[Term]) -> Term {
        self.definition.call(&self.arguments(arguments))
    }

    pub fn has_value(&self, arguments: &[Term]) -> Formula {
        self.definition.guard().at(self.definition.parameters(), &self.arguments(arguments))
    }
}

fn unknown(kind: Kind, arguments: &[Term]) -> Term {
    Term::apply(&kind, arguments).unwrap_or_default()
}

pub fn own_call(tag: u64, result: Sort, arguments: &[Term]) -> Term {
    unknown(Kind::Unknown(2 * tag, result), arguments)
}

fn as_parameter(sort: Sort) -> Sort {
    if sort.is_integer() { Sort::INTEGER } else { Sort::REAL }
}

fn parameter_sorts(shape: &Shape) -> Vec<Sort> {
    shape.sorts().into_iter().map(as_parameter).collect()
}

fn result_sort(shape: &Shape) -> Sort {
    shape.sorts().into_iter().fold(Sort::TRUTH, Sort::with)
}

impl Translator {
    pub fn follow(&mut self, routine: &Routine, arguments: &[Form], body: Body) -> Result<Form> {
        let recursive = || {
            beyond(&format!("follow this recursion of `{}`", routine.name))
                .note("its arguments must be numbers, or tuples of one length, that do not depend on its results")
        };
        let shape = arguments.iter().map(Shape::of).collect::<Option<_>>().map(Shape::Tuple);
        let outer = self
            .calls
            .running
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, call)| call.identity == routine.identity);
        let mut alike = outer
            .filter_map(|(at, call)| Some((at, call.arguments.as_ref()?.with(shape.as_ref()?)?)));
        if let Some((at, wider)) = alike.next() {
            let Call { arguments: Some(known), defining: Some((tag, result)), .. } =
                &self.calls.running[at]
            else {
                self.calls.restart = Some((at, wider));
                return Err(recursive());
            };
            if parameter_sorts(known) != parameter_sorts(&wider) {
                self.calls.restart = Some((at, wider));
                return Err(recursive());
            }
            let (tag, result) = (*tag, result.clone());
            let arguments = self.arguments_of(&wider, arguments)?;
            self.hazard(!unknown(Kind::Unknown(2 * tag + 1, Sort::TRUTH), &arguments), recursive());
            let Some(result) = result else { return Ok(Form::Failed) };
            return self.result_of(&result, &arguments, &|arguments| {
                own_call(tag, result_sort(&result), arguments)
            });
        }
        let (at, hazards) = (self.calls.running.len(), self.hazards.len());
        if at >= DEEPEST_CALL {
            return Err(recursive());
        }
        self.calls.running.push(Call {
            identity: routine.identity.clone(),
            arguments: shape,
            defining: None,
        });
        let mut outcome = body(self, arguments);
        while let Some((_, wider)) = self.calls.restart.take_if(|(target, _)| *target == at) {
            self.hazards.truncate(hazards);
            self.calls.running[at].arguments = Some(wider.clone());
            outcome = self.by_definition(routine, &wider, arguments, body);
        }
        self.calls.running.pop();
        outcome
    }

    fn arguments_of(&mut self, shape: &Shape, arguments: &[Form]) -> Result<Vec<Term>> {
        let Shape::Tuple(shapes) = shape else { return Ok(Vec::new()) };
        let each = shapes.iter().zip(arguments).map(|(shape, form)| self.flattened(shape, form));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    /// A function that gives a tuple takes the place of the number that is wanted first.
    fn result_of(
        &mut self,
        shape: &Shape,
        arguments: &[Term],
        call: &dyn Fn(&[Term]) -> Term,
    ) -> Result<Form> {
        let mut places = (0usize..).map(Term::of);
        let is_tuple = matches!(shape, Shape::Tuple(_));
        self.shaped(shape, &mut || {
            call(&Vec::from_iter(
                places.next().filter(|_| is_tuple).into_iter().chain(arguments.iter().cloned()),
            ))
        })
    }

    fn by_definition(
        &mut self,
        routine: &Routine,
        shape: &Shape,
        arguments: &[Form],
        body: Body,
    ) -> Result<Form> {
        let Shape::Tuple(shapes) = shape else { return Ok(Form::Failed) };
        let which = self.variable("which", Sort::INTEGER);
        let (mut parameters, mut forms) = (Vec::new(), Vec::new());
        for (name, shape) in routine.parameters.iter().zip(shapes) {
            let own = Vec::from_iter(
                parameter_sorts(shape).into_iter().map(|sort| self.variable(name, sort)),
            );
            let mut terms = own.iter().map(Term::from);
            forms.push(self.shaped(shape, &mut || terms.next().unwrap_or_default())?);
            parameters.extend(own);
        }
        let (at, hazards, mut result) =
            (self.calls.running.len() - 1, self.hazards.len(), None::<Shape>);
        // The result starts as that of the cases that do not recurse, and widens until it fits.
        let (result, value) = loop {
            self.hazards.truncate(hazards);
            self.calls.running[at].defining = Some((which.serial, result.clone()));
            let value = body(self, &forms)?;
            let seen = if let Form::Failed = value {
                Some(Shape::Number(Sort::TRUTH))
            } else {
                Shape::of(&value).and_then(|seen| seen.loosened())
            };
            let wider = seen.and_then(|seen| seen.with(result.as_ref().unwrap_or(&seen)));
            let wider = wider.ok_or_else(|| {
                beyond(&format!(
                    "follow `{}`: a recursion must give numbers or truths, or tuples of them",
                    routine.name
                ))
            })?;
            match result {
                Some(known) if result_sort(&known) == result_sort(&wider) => break (known, value),
                _ => result = Some(wider),
            }
        };
        let value = selected(&which, &self.flattened(&result, &value)?);
        let fails = Term::any(self.hazards.drain(hazards..).map(|hazard| hazard.when));
        let mut arguments = self.arguments_of(shape, arguments)?;
        let is_tuple = matches!(result, Shape::Tuple(_));
        let ending = Kind::Unknown(2 * which.serial + 1, Sort::TRUTH);
        let first = Vec::from_iter(is_tuple.then(|| Term::from(&which)));
        let fails = fails.replacing_calls(self.newest, &|atom| *atom.kind() == ending, &|own| {
            unknown(ending.clone(), &[&first, own].concat())
        });
        parameters.splice(0..0, is_tuple.then(|| which.clone()));
        let defined = self.define(
            routine.name,
            which.serial,
            parameters,
            result_sort(&result),
            &value,
            &fails,
        )?;
        let value = self.result_of(&result, &arguments, &|arguments| defined.of(arguments))?;
        arguments.splice(0..0, is_tuple.then(Term::default));
        let has_value = defined.has_value(&arguments);
        self.hazard(!has_value, beyond(&format!("show that `{}` has a value here", routine.name)));
        Ok(value)
    }

    /// The own calls of `body` have `tag`. Any other variable in it becomes a parameter too.
    pub fn define(
        &mut self,
        name: &str,
        tag: u64,
        own: Vec<Variable>,
        result: Sort,
        body: &Term,
        fails: &Formula,
    ) -> Result<Defined> {
        let captured = Vec::from_iter(
            body.variables()
                .union(&fails.variables())
                .filter(|variable| !own.contains(variable))
                .cloned(),
        );
        let old = [&own[..], &captured].concat();
        // Numbering from 1 makes it the same definition wherever it is met.
        let renumbered = |(variable, serial): (&Variable, u64)| Variable {
            serial,
            name: variable.name.clone(),
            sort: as_parameter(variable.sort),
        };
        let parameters = Vec::from_iter(old.iter().zip(1..).map(renumbered));
        let new = Vec::from_iter(parameters.iter().map(Term::from));
        let given = Term::all(old.iter().zip(&new).map(|(old, new)| new.belongs_to(old.sort)));
        let retagged = |term: &Term, from: u64, to: Kind| {
            let is_tagged =
                |atom: &Atom| matches!(atom.kind(), Kind::Unknown(own, _) if *own == from);
            term.replacing_calls(self.newest, &is_tagged, &|arguments| {
                let fitted = arguments.iter().zip(&parameters).map(|(argument, parameter)| {
                    if parameter.sort.is_integer() { argument.floor() } else { argument.clone() }
                });
                unknown(to.clone(), &Vec::from_iter(fitted.chain(new[own.len()..].iter().cloned())))
            })
        };
        let (body, fails) =
            (body.at(&old, &new), retagged(&fails.at(&old, &new), 2 * tag + 1, OWN_END));
        let wider = [result, Sort { sign: Sign::Any, ..result.with(Sort::NATURAL) }, Sort::REAL];
        let equations = wider.into_iter().map(|result| {
            let [body, fails] =
                [&body, &fails].map(|term| retagged(term, 2 * tag, Kind::Unknown(0, result)));
            Equation {
                draft: Draft { name: name.into(), parameters: parameters.clone(), result, body },
                given: given.clone(),
                fails,
            }
        });
        let is_foreign = |atom: &Atom| matches!(atom.kind(), Kind::Unknown(2.., _));
        let equation = equations.into_iter().find(|Equation { draft, fails, .. }| {
            draft.define(&given, &[]).is_some() && !Term::all_atoms([fails]).iter().any(is_foreign)
        });
        let equation = equation.ok_or_else(|| {
            beyond(&format!(
                "follow `{name}`, which recurses both by itself and through another function"
            ))
        })?;
        Ok(Defined {
            definition: (self.admit)(&equation)?,
            captured: captured.iter().map(Term::from).collect(),
        })
    }
}
