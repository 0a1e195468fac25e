//! Runs register code.

mod attributes;
mod calls;
mod engine;
mod evidence;
mod exceptions;
mod folds;
mod history;
mod modules;
mod pacing;
mod page;
mod quantifiers;
mod rare;
mod run;
mod snapshot;
mod stack;
mod steps;

pub use attributes::{Super, method_kind, own_attribute, set_attribute, set_own_attribute};
pub use engine::{Engine, Library, Read, Session, Shared};
pub use evidence::{Certificate, Evidence};
pub use folds::{beats, better, no_items};
pub use history::{Definitions, Grounds};
pub use pacing::Finding;
pub use page::Page;
pub use quantifiers::{Domain, Question, Realm};
pub use snapshot::Snapshot;
