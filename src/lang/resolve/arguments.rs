//! Matches the arguments of a call to a function's parameters.

use crate::base::fault::{Fault, Raised, Result, raise};
use crate::lang::syntax::{Name, ParameterKind};

/// What one parameter receives.
pub enum Passed<'a, T> {
    One(&'a T),
    Nothing,
    Rest(&'a [T]),
    Keywords(Vec<&'a (Name, T)>),
}

/// Gives something for each parameter, as Python would. Defaults are left to the caller.
pub fn bind<'a, 'p, T>(
    function: &str,
    parameters: impl Iterator<Item = (&'p str, ParameterKind)> + Clone,
    positional: &'a [T],
    keywords: &'a [(Name, T)],
) -> Result<Vec<Passed<'a, T>>> {
    let mut rest = positional;
    let mut passed = Vec::from_iter(parameters.clone().map(|(_, kind)| match kind {
        ParameterKind::PositionOnly | ParameterKind::Plain => {
            rest.split_off_first().map_or(Passed::Nothing, Passed::One)
        }
        ParameterKind::Star => Passed::Rest(std::mem::take(&mut rest)),
        ParameterKind::KeywordOnly => Passed::Nothing,
        ParameterKind::DoubleStar => Passed::Keywords(Vec::new()),
    }));
    if !rest.is_empty() {
        return Err(too_many(function, positional.len() - rest.len(), positional.len()));
    }
    for given @ (keyword, value) in keywords {
        let named = parameters.clone().position(|(name, kind)| {
            name == &**keyword && matches!(kind, ParameterKind::Plain | ParameterKind::KeywordOnly)
        });
        match (named, &mut passed[..]) {
            (Some(at), passed) if matches!(passed[at], Passed::Nothing) => {
                passed[at] = Passed::One(value);
            }
            (Some(_), _) => raise!(Type, "`{function}` got `{keyword}` twice"),
            (None, [.., Passed::Keywords(spare)]) => spare.push(given),
            (None, _) => return Err(no_parameter(function, keyword, parameters.map(|p| p.0))),
        }
    }
    Ok(passed)
}

pub fn too_many(function: &str, most: usize, given: usize) -> Fault {
    let noun = if most == 1 { "argument" } else { "arguments" };
    Fault::new(format!("`{function}` takes at most {most} {noun}, but got {given}"))
        .raising(Raised::Type)
}

pub fn no_parameter<'a>(
    function: &str,
    keyword: &str,
    names: impl Iterator<Item = &'a str>,
) -> Fault {
    Fault::new(format!("`{function}` has no parameter `{keyword}`"))
        .suggest(keyword, names)
        .raising(Raised::Type)
}
