//! The ops that are not worth a place in the machine's loop.

use super::run::variable_at;
use super::stack::Frame;
use super::{Engine, folds, quantifiers, set_attribute};
use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;
use crate::lang::code::{Home, Operand, Rare, Register};
use crate::lang::syntax::{ArgumentKind, Conversion, Local, Name};
use crate::lang::value::{
    Args, Bounds, Class, Descriptor, Dict, Entries, Function, Members, Standing, Truth, Value,
};

impl Engine {
    #[inline(never)]
    pub(super) fn rare(
        &self,
        frame: Frame,
        to: Register,
        what: u32,
        operands: &[Operand],
        wants_detail: bool,
    ) -> Result<()> {
        let unit = &frame.function().unit;
        if let Rare::Pace { site, .. } = unit.code.rare[what as usize] {
            quantifiers::share_tally(frame, site, operands[0].register())?;
        }
        let result = match &unit.code.rare[what as usize] {
            // It changes the tally's register, so that must not be lent.
            &Rare::OpenDomain { site, clause } => quantifiers::open_domain(
                frame,
                site,
                clause,
                operands[0].register(),
                frame.get(operands[1]),
            ),
            what => frame.lend(operands, |values| self.perform(frame, what, values, wants_detail)),
        };
        result.map(|result| frame.set(to, result))
    }

    fn perform(
        &self,
        frame: Frame,
        what: &Rare,
        values: &[Value],
        wants_detail: bool,
    ) -> Result<Value> {
        let unit = &frame.function().unit;
        Ok(match (what, values) {
            (Rare::Call { kinds, is_outcome }, [callee, given @ ..]) => {
                let (positional, keywords) = spread(kinds, given)?;
                let args = Args { name: "", positional: &positional, keywords: &keywords };
                self.call_value(callee, args, wants_detail && *is_outcome)?
            }
            (Rare::Function { child, captures }, _) => {
                self.function(frame, *child, captures, values)?
            }
            (Rare::Class { name, members, annotations }, [base, values @ ..]) => {
                let members = members
                    .iter()
                    .zip(values)
                    .filter_map(|(name, value)| Some((name.clone(), held(value)?)));
                make_class(name, base, members.collect(), annotations)?
            }
            (Rare::Retire(home), _) => {
                variable_at(frame, *home).retire();
                Value::None
            }
            (Rare::Delete(home), _) => variable_at(frame, *home).set(Value::Unset)?.into(),
            (Rare::Import(module, member), _) => {
                self.import(module, member, &unit.namespace, unit.code.is_library)?
            }
            (Rare::Extend, [into, items]) => {
                items.for_each(|item| folds::gather(into, item))?.into()
            }
            (Rare::Merge, [Value::Dict(into), Value::Dict(more)]) => into.absorb(more)?.into(),
            (Rare::Merge, [_, other]) => return Err(other.mismatch("what follows `**`", "a dict")),
            (Rare::IntoTuple, [items]) => items.to_tuple()?,
            (Rare::NewSet, _) => Value::Set(Dict::new(Entries::default())),
            (Rare::NewDict, _) => Value::Dict(Dict::new(Entries::default())),
            (Rare::Format(conversion), [value, spec @ ..]) => {
                let spec = spec.first().and_then(Value::as_str).unwrap_or_default();
                match conversion {
                    Conversion::None => value.format(spec)?,
                    Conversion::Str => Value::from(value.to_text()?).format(spec)?,
                    Conversion::Repr => Value::from(value.repr()?).format(spec)?,
                }
                .into()
            }
            (Rare::Join, _) => {
                let pieces = || values.iter().filter_map(Value::as_str);
                meter::allocate(pieces().map(str::len).sum(), 1)?;
                String::from_iter(pieces()).into()
            }
            (&Rare::UnpackAround { star, count }, [items]) => {
                let items = items.to_vec()?;
                let found = items.len();
                around(items, star, count).ok_or_else(|| {
                    Fault::new(format!(
                        "expected at least {} values to unpack, but there are only {found}",
                        count - 1
                    ))
                    .raising(Raised::Value)
                })?
            }
            (Rare::SetSlice, [owner, start, stop, step, items]) => owner
                .set_item(
                    &Value::object(Bounds([start, stop, step].map(Value::clone))),
                    items.clone(),
                )?
                .into(),
            (Rare::DeleteItem, [owner, index @ ..]) => {
                let index = <&[Value; 3]>::try_from(index).map_or_else(
                    |_| index[0].clone(),
                    |bounds| Value::object(Bounds(bounds.clone())),
                );
                match owner.special("__delitem__", std::slice::from_ref(&index))? {
                    Some(_) => Value::None,
                    None => owner.own_delete_item(&index)?.into(),
                }
            }
            (Rare::DeleteAttribute(name), [owner]) => {
                self.attribute(owner, name)?;
                set_attribute(owner, name, Value::Unset, None)?.into()
            }
            (Rare::FailAssertion, _) => {
                let reason = values
                    .first()
                    .map(Value::to_text)
                    .transpose()?
                    .map_or(String::new(), |text| format!(": {text}"));
                let fault = Fault::new(format!("this assertion failed{reason}"));
                return Err(fault.raising(Raised::Assertion).carrying(values.to_vec()));
            }
            (Rare::Raise, _) => self.raise(values.first())?.into(),
            (Rare::IsCaught, [caught, class]) => self.is_caught(caught, class)?.into(),
            (Rare::Exception, [caught]) => self.exception(caught)?,
            (Rare::Send, [Value::Stream(source), sent]) => source.send(sent.clone())?.into(),
            (Rare::Send, _) => raise!(Attribute, "only a generator can be sent a value"),
            (Rare::Delegated, [Value::Stream(source)]) => source.result(),
            (Rare::Delegated, _) => Value::None,
            (&Rare::MatchSequence { star, count }, [subject]) => {
                match_sequence(&subject.plain()?, star, count)?.into()
            }
            (Rare::MatchMapping, [subject, keys @ ..]) => {
                match_mapping(&subject.plain()?, keys)?.into()
            }
            (Rare::MatchInstance(names), [subject, class]) => {
                self.match_instance(subject, class, names)?.into()
            }
            (Rare::RefuseDiscarded, [Value::None]) => Value::None,
            (Rare::RefuseDiscarded, _) => {
                return Err(Fault::new("this value is discarded, so nothing checks it")
                    .note("only the last expression of a `check` is its statement")
                    .help("join the lines with `and`, or assign this one to a name"));
            }
            (Rare::Conclude(op), [left, right]) => {
                let holds = left.compare(*op, right)?;
                let sides = (!holds).then(|| [left.brief(), right.brief()]);
                Truth { sides, ..Truth::new(holds, Standing::Computed) }.into()
            }
            (&Rare::TallyItems { site }, [tally, items]) => {
                quantifiers::of_items(frame, site, tally, items)?
            }
            (&Rare::Domain(global), _) => {
                let variable = &unit.globals[global as usize];
                let domain = || {
                    self.library()
                        .lookup(self, &format!("_{}", variable.name))
                        .filter(|_| !variable.is_spoilt())
                };
                variable
                    .get()
                    .or_else(domain)
                    .ok_or_else(|| self.missing(&unit.namespace, variable, &[]))?
            }
            (&Rare::Describe { site }, _) => {
                quantifiers::describe(frame, site, values);
                Value::None
            }
            (Rare::Prove { site, clause, locals }, [_, values @ ..]) => {
                let locals = with_values(locals, values, |home| variable_at(frame, home).get());
                self.ask_prover(frame, *site, *clause, locals)?
            }
            (Rare::Pace { site, clause, locals }, [tally, items, values @ ..]) => {
                let cell = |home| Some(Value::Cell(variable_at(frame, home).clone()));
                self.pace(
                    frame,
                    (*site, *clause),
                    [tally, items],
                    with_values(locals, values, cell),
                )
            }
            (Rare::Example { names, is_proved }, [tally, case, values @ ..]) => {
                let example = names
                    .iter()
                    .zip(values)
                    .filter_map(|(name, value)| Some((name.clone(), held(value)?)));
                quantifiers::keep_example(tally, case, example.collect(), *is_proved);
                Value::None
            }
            (Rare::Fail(message, span), _) => return Err(Fault::new(*message).at(*span)),
            _ => unreachable!("the compiler gives each op its operands"),
        })
    }

    fn function(
        &self,
        frame: Frame,
        child: usize,
        captures: &[Home],
        values: &[Value],
    ) -> Result<Value> {
        let unit = frame.function().unit.children[child].clone();
        let captured = captures.iter().map(|home| variable_at(frame, *home).clone()).collect();
        meter::spend(8 + captures.len())?;
        if unit.code.function.is_some() {
            return Ok(Value::Function(Function::new(unit, values.to_vec(), captured)));
        }
        self.generator(Function::new(unit, Vec::new(), captured), |inner| {
            values
                .iter()
                .enumerate()
                .for_each(|(at, part)| inner.set(Register::at(at), part.clone()));
            Ok(())
        })
    }

    fn match_instance(
        &self,
        subject: &Value,
        class: &Value,
        names: &[Option<Name>],
    ) -> Result<Option<Value>> {
        let is_instance = self.library().lookup(self, "isinstance").unwrap_or_default();
        if !is_instance.call(&[subject.clone(), class.clone()])?.truthy()? {
            return Ok(None);
        }
        let order =
            if let Value::Class(class) = class { class.find("__match_args__") } else { None };
        let mut parts = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let name = match (name, &order) {
                (Some(name), _) => name.clone(),
                (None, Some(Value::Tuple(order))) if at < order.len() => {
                    order[at].to_str("each of `__match_args__`")?.into()
                }
                (None, None) if at == 0 && super::method_kind(subject).is_some() => {
                    parts.push(subject.clone());
                    continue;
                }
                _ => {
                    raise!(Type, "this pattern has more parts than {} has in order", subject.kind())
                }
            };
            match self.attribute(subject, &name) {
                Err(fault) if fault.raised() == Some(Raised::Attribute) => return Ok(None),
                part => parts.push(part?),
            }
        }
        Ok(Some(Value::tuple_of(parts)))
    }
}

/// The value of a variable, from what its register holds.
fn held(register: &Value) -> Option<Value> {
    if let Value::Cell(variable) = register { variable.get() } else { register.if_set().cloned() }
}

type Spread = (Vec<Value>, Vec<(Name, Value)>);

fn spread(kinds: &[ArgumentKind], given: &[Value]) -> Result<Spread> {
    let (mut positional, mut keywords) = Spread::default();
    for (kind, value) in kinds.iter().zip(given) {
        match (kind, value) {
            (ArgumentKind::Positional, _) => positional.push(value.clone()),
            (ArgumentKind::Keyword(name), _) => keywords.push((name.clone(), value.clone())),
            (ArgumentKind::Star, _) => positional.extend(value.to_vec()?),
            (ArgumentKind::DoubleStar, Value::Dict(dict)) => {
                for (key, value) in dict.read().iter() {
                    meter::spend(8 + keywords.len())?;
                    let name = key.to_str("a keyword")?;
                    if keywords.iter().any(|(given, _)| &**given == name) {
                        raise!(Type, "the keyword `{name}` is given twice");
                    }
                    keywords.push((name.into(), value.clone()));
                }
            }
            _ => return Err(value.mismatch("what follows `**`", "a dict")),
        }
    }
    Ok((positional, keywords))
}

fn make_class(
    name: &Name,
    base: &Value,
    members: Members,
    annotations: &[(Name, Name)],
) -> Result<Value> {
    const UNHEEDED: [&str; 8] = [
        "__class_getitem__",
        "__del__",
        "__delattr__",
        "__delete__",
        "__get__",
        "__getattribute__",
        "__set__",
        "__set_name__",
    ];
    if let Some(hook) = UNHEEDED.iter().find(|hook| members.contains_key(**hook)) {
        return Err(Fault::new(format!("`{hook}` is not supported"))
            .help("use a property or a plain method"));
    }
    // `NamedTuple` is a function, which makes the class that is derived from.
    let base = match base {
        Value::Builtin(maker) if maker.name == "_named_tuple" => {
            let fields = annotations.iter().map(|(field, _)| Value::from(&**field));
            let defaults = annotations.iter().filter_map(|(field, _)| members.get(field).cloned());
            base.call(&[Value::from(&**name), Value::list(fields), Value::list(defaults)])?
        }
        _ => base.clone(),
    };
    let class = Class::new(name.clone(), &base, members, annotations.to_vec())?;
    let made = Value::Class(class.clone());
    if let Some(hook) = class.parent.as_ref().and_then(|parent| parent.find("__init_subclass__")) {
        let hook = if let Some(Descriptor::OfClass(function)) = hook.downcast() {
            function
        } else {
            &hook
        };
        hook.call(std::slice::from_ref(&made))?;
    }
    Ok(made)
}

/// A tuple of `count` values, of which the one at `star` is a list of those to spare.
fn around(mut items: Vec<Value>, star: usize, count: usize) -> Option<Value> {
    let spare = (items.len() + 1).checked_sub(count)?;
    let rest = Value::list(items.drain(star..star + spare));
    items.insert(star, rest);
    Some(Value::tuple_of(items))
}

fn match_sequence(subject: &Value, star: Option<usize>, count: usize) -> Result<Option<Value>> {
    let is_sequence = matches!(subject, Value::Tuple(_) | Value::Range(_))
        || subject.acts_as_list()
        || subject.type_name() == "deque";
    match star {
        _ if !is_sequence => Ok(None),
        Some(star) => Ok(around(subject.to_vec()?, star, count)),
        None => (subject.known_length() == Some(count)).then(|| subject.to_tuple()).transpose(),
    }
}

fn match_mapping(subject: &Value, keys: &[Value]) -> Result<Option<Value>> {
    let Value::Dict(dict) = subject else { return Ok(None) };
    let rest = Dict::new(dict.read().duplicate()?);
    let found = keys.iter().map(|key| rest.remove(key)).collect::<Result<Option<Vec<_>>>>()?;
    Ok(found.map(|values| Value::tuple(values.into_iter().chain([Value::Dict(rest)]))))
}

/// Those of the variables that have a value.
fn with_values(
    locals: &[(Local, Option<Home>)],
    values: &[Value],
    at_home: impl Fn(Home) -> Option<Value>,
) -> Vec<(Local, Value)> {
    let known = locals.iter().zip(values).filter_map(|((local, home), value)| {
        let value = home.map_or_else(|| held(value), &at_home)?;
        Some((local.clone(), value))
    });
    known.collect()
}
