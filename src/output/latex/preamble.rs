//! The packages and definitions that an article needs, and no others.

use std::collections::BTreeSet;

use super::Writer;
use crate::book::tex;
use crate::output::export::commands::stand_in;

const OPENING: &str = include_str!("opening.tex");
/// Paragraphs, each headed by a comment that lists what calls for it.
const EXTRAS: &str = include_str!("extras.tex");
/// The start of a command, the label that it prints, LaTeX's word for that, and what calls for it.
const NAMES: [(&str, &str, &str, &str); 4] = [
    ("abstract", "abstract", "Abstract", "{abstract}"),
    ("figure", "figure", "Figure", "{figure}"),
    ("table", "table", "Table", "\\caption"),
    ("ref", "references", "References", "\\bibliography"),
];

impl Writer<'_, '_> {
    pub fn preamble(&mut self, parts: &[&str]) -> String {
        let macros = self.macros.definitions.clone();
        let macros = self.fit_for_latex(&macros, self.whole());
        let names = self.names(parts);
        let declare = |(c, setting): (&char, _)| {
            format!("\\DeclareUnicodeCharacter{{{:04X}}}{{{setting}}}\n", u32::from(*c))
        };
        let characters: String = self.characters.iter().map(declare).collect();
        let texts = [parts, &[&macros, &characters, &self.macros.used_elsewhere]].concat();
        let tokens = texts.iter().flat_map(|text| tex::split(text)).map(|(_, token)| token);
        let commands: BTreeSet<_> = tokens.filter(|token| token.starts_with('\\')).collect();
        let is_used = |need: &str| match need.starts_with('\\') {
            true => commands.contains(need) && !self.macros.defines(need),
            false => texts.iter().any(|text| text.contains(need)),
        };

        let mut extras = String::new();
        for (needs, extra) in EXTRAS.split("\n\n").filter_map(|extra| extra.split_once('\n')) {
            if needs.split_whitespace().skip(1).any(is_used) {
                extras += &format!("{}\n", extra.trim_end());
            }
        }
        let mut stand_ins = String::new();
        for name in commands.iter().filter(|name| is_used(name)) {
            let Some(command) = stand_in(name) else { continue };
            let count = ["", "[1]", "[2]"][command.parameters];
            stand_ins += &format!("\\providecommand{{{name}}}{count}{{{}}}\n", command.body);
        }
        let sections =
            [OPENING, &extras, &names, &self.theorem_styles(), &characters, &stand_ins, &macros];
        Vec::from_iter(sections.into_iter().filter(|section| !section.is_empty())).join("\n")
    }

    /// The words that LaTeX adds, where the book has others.
    fn names(&mut self, parts: &[&str]) -> String {
        let mut names = String::new();
        for (command, key, usual, need) in NAMES {
            let own = &self.bundle.export.labels()[key];
            if own != usual && parts.iter().any(|part| part.contains(need)) {
                names += &format!("\\renewcommand{{\\{command}name}}{{{}}}\n", self.word(key));
            }
        }
        names
    }
}
