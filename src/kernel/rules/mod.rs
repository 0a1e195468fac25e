//! Each game's plain rules: positions and forward moves. No search.

pub mod fox;
pub mod heap;
pub mod tsoro;
