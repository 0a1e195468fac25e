//! The commands, the output folder and the preview.

pub mod site;

pub mod cli;
