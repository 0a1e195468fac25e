//! The commands that KaTeX has and other TeX does not.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub struct Command {
    pub parameters: usize,
    pub body: &'static str,
}

/// What a command comes to in LaTeX with the AMS packages. `name` has its backslash.
pub fn stand_in(name: &str) -> Option<&'static Command> {
    static COMMANDS: LazyLock<FxHashMap<&str, Command>> = LazyLock::new(|| {
        let lines = include_str!("commands.txt").lines().filter(|line| !line.starts_with('%'));
        let entries = lines.filter_map(|line| line.split_once(" = "));
        let each = entries.flat_map(|(names, body)| {
            let parameters = ["#1", "#2"].into_iter().filter(|mark| body.contains(mark)).count();
            names.split(' ').map(move |name| (name, Command { parameters, body }))
        });
        each.collect()
    });
    COMMANDS.get(name)
}

/// Adds a token to TeX, apart from a command that it would otherwise run into.
pub fn append(tex: &mut String, token: &str) {
    if token.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let before = tex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let slashes = before.len() - before.trim_end_matches('\\').len();
        if before.len() < tex.len() && slashes % 2 == 1 {
            tex.push(' ');
        }
    }
    *tex += token;
}
