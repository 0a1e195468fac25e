//! Frozen values, with all that they reach, in a form that can go to another thread.
//!
//! A worker makes its own copy from it. Its digest names the values by their content, so that
//! what they compute can be cached.

use std::rc::Rc;
use std::sync::Arc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::Engine;
use super::modules::Module;
use crate::base::meter;
use crate::lang::code::Code;
use crate::lang::syntax::Name;
use crate::lang::value::{
    Args, Bound, Builtin, Class, Dict, Entries, Field, Function, Handle, List, Meaning, Members,
    Namespace, Portable, Range, Record, Value, Variable,
};
use crate::number::{Number, Surd};

/// Whether a built-in does nothing but compute from its arguments.
pub(super) fn is_self_contained(value: &Value) -> bool {
    let bound =
        value.downcast::<Bound>().filter(|bound| bound.owner.downcast::<Rc<Engine>>().is_some());
    bound.is_none_or(|bound| matches!(bound.function.meaning(), Meaning::Cache | Meaning::Inspect))
}

#[derive(Debug)]
enum Item {
    Unset,
    None,
    Bool(bool),
    Int(i64),
    Infinity(i64),
    Rational(Ratio),
    Surd(Root),
    Str(String),
    Builtin(Native),
    Engine,
    Node(usize),
}

/// With the place of its table if it is a method, since several types have one of the same name.
struct Native((&'static Builtin, Option<usize>));
struct Source(Arc<Code>);
struct Recipe(Portable);
/// The `Debug` of a long integer leaves out its middle digits, so these two spell theirs in full.
struct Ratio(RBig);
struct Root(Surd);

macro_rules! shown_as {
    ($($kind:ty: |$own:ident| $shown:expr;)*) => {$(
        impl std::fmt::Debug for $kind {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                let $own = &self.0;
                $shown.fmt(out)
            }
        }
    )*};
}
shown_as! {
    Native: |native| (native.0.name, native.0.doc, native.1);
    Source: |code| (
        code.function.as_ref().map(|function| &function.source),
        Vec::from_iter(code.captures.iter().map(|local| local.name())),
    );
    Recipe: |portable| portable.kind;
    Ratio: |ratio| format!("{:x}/{:x}", ratio.numerator(), ratio.denominator());
    Root: |surd| format!("{:x} {:x} {:x} {:x}", surd.p, surd.q, surd.d, surd.r);
}

type Named<T> = Vec<(Name, T)>;

/// Its default and its flags.
type RecordField = (Option<Item>, [bool; 4]);

#[derive(Debug)]
enum Node {
    /// Stands in while what it holds is being read.
    Pending,
    /// A standard module, or one of its names.
    Standard(Name, Option<Name>),
    Module(Name, Vec<usize>),
    Range(Vec<Item>),
    /// A tuple, list, dict or set of that type, or an instance: its items, then its class and
    /// fields.
    Data {
        kind: Meaning,
        items: Vec<Item>,
        class: Option<Item>,
        fields: Named<Item>,
    },
    Function {
        code: Source,
        defaults: Vec<Item>,
        captured: Vec<usize>,
        globals: Vec<usize>,
        attributes: Named<Item>,
    },
    Class {
        name: Name,
        base: Item,
        members: Named<Item>,
        annotations: Named<Name>,
        record: Option<(bool, Named<RecordField>)>,
    },
    Object(Recipe, Vec<Item>),
}

#[derive(Debug, Default)]
pub struct Snapshot {
    roots: Vec<Item>,
    nodes: Vec<Node>,
    /// With no item, it has only the built-in of its name.
    variables: Named<Option<Item>>,
}

impl Snapshot {
    /// Also gives the classes and the objects without a hash that it holds, in a fixed order. There
    /// is none if the values reach a file, a solver, the prover, an iterator or an interval.
    pub fn take(engine: &Engine, roots: &[Value]) -> Option<(Self, Vec<Value>)> {
        let mut reader = Reader { methods: *engine.library().methods(), ..Reader::default() };
        for value in engine.modules.standard() {
            let module = value.downcast::<Module>()?;
            reader.standard.insert(value.address()?, (module.name.clone(), None));
            for variable in module.names.assigned() {
                if let Some(own @ (Value::Class(_) | Value::Function(_))) = variable.peek() {
                    reader
                        .standard
                        .entry(own.address()?)
                        .or_insert((module.name.clone(), Some(variable.name.clone())));
                }
            }
        }
        reader.snapshot.roots = reader.items(roots)?;
        while let Some(variable) = reader.variables.get(reader.snapshot.variables.len()).cloned() {
            let item = match variable.peek() {
                Some(Value::Number(_)) if !variable.is_assigned() && variable.writer() == 0 => None,
                value => Some(reader.item(&value.unwrap_or(Value::Unset))?),
            };
            reader.snapshot.variables.push((variable.name.clone(), item));
        }
        let individuals = reader.items(&reader.individuals.clone())?;
        reader.snapshot.roots.extend(individuals);
        Some((reader.snapshot, reader.individuals))
    }

    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = std::io::BufWriter::new(blake3::Hasher::new());
        _ = std::io::Write::write_fmt(&mut hasher, format_args!("{self:?}"));
        hasher
            .into_inner()
            .map_or_else(|_| unreachable!("hashing cannot fail"), |hasher| hasher.finalize())
    }

    /// Copies of the roots, and then of the others that [`Snapshot::take`] gave. The engine's
    /// owner must clear the variables that come with them.
    pub fn restore(&self, engine: &Engine) -> (Option<Vec<Value>>, Vec<Handle<Variable>>) {
        let variables = Vec::from_iter(
            self.variables.iter().map(|(name, _)| Variable::new(name.clone(), Value::Unset)),
        );
        let mut maker = Maker {
            snapshot: self,
            engine,
            variables: &variables,
            made: vec![None; self.nodes.len()],
        };
        let mut restore = || {
            let roots = maker.values(&self.roots)?;
            let value = |(name, item): &(Name, Option<Item>)| {
                item.as_ref()
                    .map_or_else(|| engine.library().lookup(engine, name), |item| maker.value(item))
            };
            let values = self.variables.iter().map(value).collect::<Option<Vec<_>>>()?;
            variables
                .iter()
                .zip(values)
                .try_for_each(|(variable, value)| variable.set(value).ok())?;
            Some(roots)
        };
        (restore(), variables.clone())
    }
}

#[derive(Default)]
struct Reader {
    snapshot: Snapshot,
    methods: [&'static [Builtin]; 7],
    standard: FxHashMap<usize, (Name, Option<Name>)>,
    /// By address. Holding each value keeps its address its own.
    places: FxHashMap<usize, (usize, Value)>,
    variables: Vec<Handle<Variable>>,
    variable_places: FxHashMap<*const Variable, usize>,
    individuals: Vec<Value>,
}

impl Reader {
    fn items<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) -> Option<Vec<Item>> {
        values.into_iter().map(|value| self.item(value)).collect()
    }

    fn members(&mut self, members: &Members) -> Option<Named<Item>> {
        members.iter().map(|(name, value)| Some((name.clone(), self.item(value)?))).collect()
    }

    fn variable(&mut self, variable: &Handle<Variable>) -> usize {
        *self.variable_places.entry(&raw const **variable).or_insert_with(|| {
            self.variables.push(variable.clone());
            self.variables.len() - 1
        })
    }

    fn item(&mut self, value: &Value) -> Option<Item> {
        meter::check_stack().ok()?;
        Some(match value {
            Value::Unset => Item::Unset,
            Value::None => Item::None,
            Value::False | Value::True => Item::Bool(value.as_bool()?),
            Value::Truth(truth) if truth.standing == crate::lang::value::Standing::Computed => {
                Item::Bool(truth.holds)
            }
            Value::Int(small) => Item::Int(*small),
            Value::Infinity(sign) => Item::Infinity(*sign),
            Value::Number(number) if let Number::Surd(surd) = &**number => {
                Item::Surd(Root(surd.clone()))
            }
            Value::Number(number) => Item::Rational(Ratio(number.to_rational()?)),
            Value::Str(text) => Item::Str(text.to_string()),
            Value::Builtin(builtin) => {
                let holds =
                    |table: &&[Builtin]| table.as_ptr_range().contains(&&raw const **builtin);
                Item::Builtin(Native((builtin, self.methods.iter().position(holds))))
            }
            _ if value.downcast::<Rc<Engine>>().is_some() => Item::Engine,
            _ if let Some((place, _)) = self.places.get(&value.address()?) => Item::Node(*place),
            _ => {
                let place = self.snapshot.nodes.len();
                self.places.insert(value.address()?, (place, value.clone()));
                self.snapshot.nodes.push(Node::Pending);
                self.snapshot.nodes[place] = self.node(value)?;
                if matches!(value, Value::Class(_))
                    || matches!(value, Value::Instance(own) if own.class.hashing().is_none())
                {
                    self.individuals.push(value.clone());
                }
                Item::Node(place)
            }
        })
    }

    fn node(&mut self, value: &Value) -> Option<Node> {
        if let Some((module, name)) = self.standard.get(&value.address()?) {
            return Some(Node::Standard(module.clone(), name.clone()));
        }
        let (kind, items) = match value {
            Value::Tuple(items) => (Meaning::Tuple, self.items(&items[..])?),
            Value::List(list) => (Meaning::List, self.items(&list.read()[..])?),
            Value::Dict(dict) => (
                Meaning::Dict,
                self.items(dict.read().iter().flat_map(|(key, value)| [key, value]))?,
            ),
            Value::Set(set) => (Meaning::Set, self.items(&set.members().ok()?)?),
            Value::FrozenSet(set) => (Meaning::FrozenSet, self.items(&set.members().ok()?)?),
            Value::Instance(instance) => {
                (Meaning::Object, self.items(Some(&instance.base).filter(|base| !base.is_none()))?)
            }
            _ => return self.other_node(value),
        };
        let class = match value.class() {
            Some(class) => Some(self.item(&Value::Class(class.clone()))?),
            None => None,
        };
        let fields = value.instance().map_or(Members::default(), |own| {
            own.class
                .slots
                .borrow()
                .iter()
                .enumerate()
                .filter_map(|(at, name)| Some((name.clone(), own.field(at)?)))
                .collect()
        });
        Some(Node::Data { kind, items, class, fields: self.members(&fields)? })
    }

    fn other_node(&mut self, value: &Value) -> Option<Node> {
        Some(match value {
            Value::Range(range) => {
                Node::Range(self.items([&range.start, &range.stop, &range.step])?)
            }
            Value::Function(function) if !function.unit.code.reaches_out() => {
                let mut captured =
                    Vec::from_iter(function.variables().map(|variable| self.variable(variable)));
                Node::Function {
                    code: Source(function.unit.code.clone()),
                    defaults: self.items(&function.defaults)?,
                    globals: captured.split_off(function.captured.len()),
                    captured,
                    attributes: self.members(&function.attributes.read())?,
                }
            }
            Value::Class(class) => {
                let base =
                    class.parent.clone().map(Value::Class).or(class.native.map(Value::Builtin));
                let record = match class.record() {
                    Some(record) => {
                        let field = |field: &Field| {
                            let default = self.items(&field.default)?.pop();
                            Some((
                                field.name.clone(),
                                (
                                    default,
                                    [
                                        field.is_factory,
                                        field.is_given,
                                        field.is_shown,
                                        field.is_compared,
                                    ],
                                ),
                            ))
                        };
                        Some((
                            record.is_frozen,
                            record.fields.iter().map(field).collect::<Option<_>>()?,
                        ))
                    }
                    None => None,
                };
                Node::Class {
                    name: class.name.clone(),
                    base: self.item(&base.unwrap_or_default())?,
                    members: self.members(&class.members.read())?,
                    annotations: class.annotations.clone(),
                    record,
                }
            }
            _ if let Some(module) = value.downcast::<Module>() => Node::Module(
                module.name.clone(),
                module.names.assigned().iter().map(|each| self.variable(each)).collect(),
            ),
            Value::Object(object) if is_self_contained(value) => {
                Node::Object(Recipe(object.portable()?), self.items(&object.held())?)
            }
            _ => return None,
        })
    }
}

struct Maker<'a> {
    snapshot: &'a Snapshot,
    engine: &'a Engine,
    variables: &'a [Handle<Variable>],
    made: Vec<Option<Value>>,
}

impl Maker<'_> {
    fn values(&mut self, items: &[Item]) -> Option<Vec<Value>> {
        items.iter().map(|item| self.value(item)).collect()
    }

    fn value(&mut self, item: &Item) -> Option<Value> {
        meter::check_stack().ok()?;
        Some(match item {
            Item::Unset => Value::Unset,
            Item::None => Value::None,
            Item::Bool(truth) => (*truth).into(),
            Item::Int(small) => Value::Int(*small),
            Item::Infinity(sign) => Value::Infinity(*sign),
            Item::Rational(Ratio(ratio)) => Number::from(ratio.clone()).into(),
            Item::Surd(Root(surd)) => Number::Surd(surd.clone()).into(),
            Item::Str(text) => text.as_str().into(),
            Item::Builtin(Native((builtin, _))) => Value::Builtin(builtin),
            Item::Engine => self.engine.value(),
            Item::Node(place) if let Some(made) = &self.made[*place] => made.clone(),
            Item::Node(place) => {
                let made = self.node(*place)?;
                self.made[*place].get_or_insert(made).clone()
            }
        })
    }

    /// What can change is filed before it is filled, since it may hold itself.
    fn node(&mut self, place: usize) -> Option<Value> {
        let pick =
            |places: &[usize]| Vec::from_iter(places.iter().map(|&at| self.variables[at].clone()));
        let (made, members) = match &self.snapshot.nodes[place] {
            Node::Pending => return None,
            Node::Standard(module, None) => return self.engine.standard_module(module),
            Node::Standard(module, Some(name)) => return self.engine.standard(module, name),
            Node::Module(name, variables) => {
                let names = Rc::new(Namespace::of(pick(variables)));
                return Some(Value::object(Module {
                    name: name.clone(),
                    names,
                    is_standard: false,
                }));
            }
            Node::Range(parts) => {
                return self
                    .values(parts)
                    .and_then(|parts| Range::value(&parts[0], &parts[1], &parts[2]).ok());
            }
            Node::Object(Recipe(portable), held) => {
                return (portable.make)(&self.engine.value(), &self.values(held)?).ok();
            }
            Node::Data { kind, items, class, fields } => {
                (self.data(place, *kind, items, class.as_ref())?, fields)
            }
            Node::Function { code: Source(code), defaults, captured, globals, attributes } => {
                let (captured, globals) = (pick(captured), pick(globals));
                let mut globals = globals.into_iter();
                let unit = self.engine.link_with(code, &Rc::default(), &mut |_| {
                    globals.next().expect("they are listed in this order")
                });
                (Value::Function(Function::new(unit, self.values(defaults)?, captured)), attributes)
            }
            Node::Class { name, base, members, annotations, record } => {
                let base = self.value(base)?;
                if let Some(made) = &self.made[place] {
                    return Some(made.clone());
                }
                let class =
                    Class::new(name.clone(), &base, Members::default(), annotations.clone())
                        .ok()?;
                self.made[place] = Some(Value::Class(class.clone()));
                if let Some((is_frozen, fields)) = record {
                    let field = |(name, (default, flags)): &(Name, RecordField)| {
                        let [is_factory, is_given, is_shown, is_compared] = *flags;
                        let default = self.values(default.as_slice())?.pop();
                        Some(Field {
                            name: name.clone(),
                            default,
                            is_factory,
                            is_given,
                            is_shown,
                            is_compared,
                        })
                    };
                    let fields = fields.iter().map(field).collect::<Option<_>>()?;
                    class.set_record(Rc::new(Record { fields, is_frozen: *is_frozen })).ok()?;
                }
                (Value::Class(class), members)
            }
        };
        let made = self.made[place].get_or_insert(made).clone();
        for (name, item) in members {
            super::set_own_attribute(&made, name, self.value(item)?).ok()?;
        }
        Some(made)
    }

    fn data(
        &mut self,
        place: usize,
        kind: Meaning,
        items: &[Item],
        class: Option<&Item>,
    ) -> Option<Value> {
        let class = match class {
            Some(class) => Some(self.value(class)?),
            None => None,
        };
        // Making its class may have made it.
        if let Some(made) = &self.made[place] {
            return Some(made.clone());
        }
        let plain = match kind {
            Meaning::Tuple => Some(Value::tuple_of(self.values(items)?)),
            Meaning::FrozenSet => {
                Some(Value::FrozenSet(Dict::new(Entries::of_members(self.values(items)?).ok()?)))
            }
            Meaning::Object => self.values(items)?.pop(),
            Meaning::List => Some(Value::List(List::new(Vec::new()))),
            Meaning::Dict => Some(Value::Dict(Dict::new(Entries::default()))),
            _ => Some(Value::Set(Dict::new(Entries::default()))),
        };
        let made = match &class {
            Some(Value::Class(class)) => {
                Class::blank(class, Args { name: "", positional: plain.as_slice(), keywords: &[] })
                    .ok()?
            }
            _ => plain?,
        };
        self.made[place] = Some(made.clone());
        match &made {
            Value::List(list) => *list.write().ok()? = self.values(items)?,
            Value::Dict(dict) => self
                .values(items)?
                .chunks(2)
                .try_for_each(|pair| dict.insert(pair[0].clone(), pair[1].clone()).ok())?,
            Value::Set(set) => self
                .values(items)?
                .into_iter()
                .try_for_each(|member| set.insert(member, Value::None).ok())?,
            _ => {}
        }
        Some(made)
    }
}
