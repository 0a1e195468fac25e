//! The built-ins for classes and their attributes.

use crate::base::fault::{Raised, Result};
use crate::lang::machine::{Engine, Super, set_attribute};
use crate::lang::value::{Class, Descriptor, Given, Handle, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// An attribute that a method computes.
    fn property(fget: &Value, fset: Option<&Value>) {
        Ok(Value::object(Descriptor::Property {
            get: fget.clone(),
            set: fset.cloned().unwrap_or_default(),
        }))
    }

    /// An attribute that a method computes once.
    fn cached_property(function: &Value) { Ok(Value::object(Descriptor::Kept(function.clone()))) }

    /// A function in a class that takes no instance.
    fn staticmethod(function: &Value) { Ok(Value::object(Descriptor::Static(function.clone()))) }

    /// A method that takes the class.
    fn classmethod(function: &Value) { Ok(Value::object(Descriptor::OfClass(function.clone()))) }

    /// An instance, with the methods that a class inherits.
    fn super(class: &Value, instance: &Value) {
        Ok(Value::object(Super { class: to_class(class)?.clone(), owner: instance.clone() }))
    }

    /// An attribute by its name, or else a default.
    #[means(Inspect)]
    fn getattr(engine: &Engine, value: &Value, name: &str, default: Given) {
        match (engine.attribute(value, &name.into()), default.0) {
            (Err(fault), Some(default)) if fault.raised() == Some(Raised::Attribute) => {
                Ok(default.clone())
            }
            (found, _) => found,
        }
    }

    /// Whether there is an attribute of that name.
    #[means(Inspect)]
    fn hasattr(engine: &Engine, value: &Value, name: &str) {
        match engine.attribute(value, &name.into()) {
            Err(fault) if fault.raised() == Some(Raised::Attribute) => Ok(false),
            found => found.map(|_| true),
        }
    }

    /// Sets an attribute by its name.
    fn setattr(owner: &Value, name: &str, value: &Value) {
        set_attribute(owner, &name.into(), value.clone(), None)
    }

    /// An instance's attributes, as a dict that cannot change.
    #[means(Inspect)]
    fn vars(engine: &Engine, instance: &Value) { engine.attribute(instance, &"__dict__".into()) }

    /// What a class's own body assigns, apart from functions and properties.
    fn _constants(class: &Value) {
        let members = to_class(class)?.members.read().clone();
        let constants = members
            .into_iter()
            .filter(|(_, value)| !value.is_callable() && value.downcast::<Descriptor>().is_none());
        Value::dict(constants.map(|(name, value)| (Value::from(&*name), value)))
    }

    /// Whether a class, or one that it derives from, defines a name.
    fn _defines(class: &Value, name: &str) {
        Ok(matches!(class, Value::Class(class) if class.find(name).is_some()))
    }
}

pub fn to_class(value: &Value) -> Result<&Handle<Class>> {
    if let Value::Class(class) = value { Ok(class) } else { Err(value.mismatch("this", "a class")) }
}
