//! Citations, and the works that they name.
//!
//! The `.bib` is for a journal's own style. The `.bbl` is the site's list, so that pdflatex alone
//! is enough, as it must be on arXiv.

use super::{Writer, environment, escape};
use crate::base::source::Span;
use crate::essay::CiteMode;
use crate::output::export::tree::Cited;

impl Writer<'_, '_> {
    /// `None` where natbib has no one command for it.
    pub fn citation(&mut self, parts: &[Cited]) -> Option<String> {
        let (first, last) = parts.first().zip(parts.last())?;
        if parts.windows(2).any(|pair| !pair[0].suffix.is_empty() || !pair[1].prefix.is_empty()) {
            return None;
        }
        let command = match first.mode {
            _ if parts[1..].iter().any(|part| part.mode != CiteMode::Normal) => return None,
            CiteMode::Normal => "citep",
            _ if parts.len() > 1 => return None,
            CiteMode::InText => "citet",
            CiteMode::YearOnly => "citeyearpar",
        };
        let notes = match [self.boxed(&first.prefix), self.boxed(&last.suffix)] {
            [before, after] if !before.is_empty() => {
                escape::option(&before) + &escape::option(&after)
            }
            [_, after] if !after.is_empty() => escape::option(&after),
            _ => String::new(),
        };
        let keys = Vec::from_iter(parts.iter().map(|part| escape::key(part.key)));
        Some(format!("\\{command}{notes}{{{}}}", keys.join(",")))
    }

    /// The command that makes natbib print `text`.
    pub fn work(&mut self, text: &str, key: &str, span: Span) -> String {
        let work = self.essay.chapter.works.iter().find(|work| work.key() == key);
        let command = work.and_then(|work| {
            let (names, year) = (&work.names, &work.year);
            let forms = [
                (format!("{names} ({year})"), "citet"),
                (format!("{names} {year}"), "citealt"),
                (names.clone(), "citeauthor"),
                (year.clone(), "citeyear"),
            ];
            forms.into_iter().find_map(|(form, command)| (form == text).then_some(command))
        });
        let key = escape::key(key);
        match command {
            Some(command) => format!("\\{command}{{{key}}}"),
            None => format!("{}\\nocite{{{key}}}", self.text(text, span)),
        }
    }

    pub fn bibliography(&mut self) -> String {
        let essay = self.essay;
        if essay.works.is_empty() {
            return String::new();
        }
        let mut items = Vec::new();
        let mut entries = Vec::new();
        for (work, words) in essay.chapter.works.iter().zip(&essay.works) {
            let key = escape::key(work.key());
            let [names, year] = [&work.names, &work.year].map(|text| self.text(text, work.span));
            let words = self.boxed(words);
            self.macros.used_elsewhere += &words;
            items.push(format!("\\bibitem[{{{{{names}}}({year})}}]{{{key}}}\n{words}"));
            let entry = String::from_iter(work.to_bibtex(&key).split_inclusive('\n').map(mended));
            entry.chars().for_each(|c| self.admit_quietly(c));
            entries.push(entry + "\n");
        }
        let list = environment("thebibliography", "{99}\\raggedright", &items.join("\n\n"));
        let name = self.bundle.name();
        self.bundle.add_beside(&format!("{name}.bib"), entries.join("\n"));
        self.bundle.files.push((format!("{}.bbl", self.bundle.stem), (list + "\n").into_bytes()));
        format!("\\bibliographystyle{{plainnat}}\n\\bibliography{{{name}}}")
    }

    /// For the fields that only another style would print.
    fn admit_quietly(&mut self, c: char) {
        if super::characters::setting(c).is_some() {
            self.admit(c, self.whole());
        }
    }
}

/// A line of BibTeX, with the signs escaped that publishers leave bare.
fn mended(line: &str) -> String {
    let line = match line.trim_start().split_once(" =").unwrap_or_default().0 {
        // These are printed as they stand.
        "url" | "doi" | "eprint" => return line.replace("{\\_}", "_").replace("\\_", "_"),
        "author" | "editor" => with_whole_words(line),
        _ => line.into(),
    };
    let mut escaped = String::new();
    for c in line.replace("&amp;", "&").chars() {
        escaped.extend(("&%#".contains(c) && !escaped.ends_with('\\')).then_some('\\'));
        escaped.push(c);
    }
    escaped
}

/// BibTeX parts a name at any space, even the one in `Erd\H os` or `Wac\l aw`.
fn with_whole_words(names: &str) -> String {
    const ACCENTS: [&str; 8] = ["H", "b", "c", "d", "k", "r", "u", "v"];
    const LETTERS: [&str; 13] =
        ["i", "j", "l", "L", "o", "O", "aa", "AA", "ae", "AE", "oe", "OE", "ss"];
    let mend = |piece: &str| {
        let (command, rest) =
            piece.split_once(' ').filter(|(_, rest)| !rest.starts_with("and "))?;
        let letter = rest.chars().next().filter(char::is_ascii_alphabetic)?;
        match ACCENTS.contains(&command) {
            true => Some(format!("{command}{{{letter}}}{}", &rest[1..])),
            false => LETTERS.contains(&command).then(|| format!("{command}{{}}{rest}")),
        }
    };
    let pieces = names.split('\\').map(|piece| mend(piece).unwrap_or_else(|| piece.into()));
    Vec::from_iter(pieces).join("\\")
}
