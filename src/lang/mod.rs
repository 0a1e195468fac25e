//! The language. It knows no game, figure or prover: they plug in through traits.

pub mod syntax;

pub mod resolve;

pub mod code;

pub mod value;

pub mod machine;

pub mod library;
