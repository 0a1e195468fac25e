//! What everything else stands on: sources, messages, limits, the meter and the cache.

pub mod source;

pub mod diagnostic;

pub mod fault;

pub mod limits;

pub mod cache;

pub mod context;

pub mod asset;

pub mod meter;

pub mod progress;

pub mod tex;
