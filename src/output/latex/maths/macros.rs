//! The author's macros, which go to the preamble as they were written.
//!
//! Some cannot: one that takes a name that LaTeX needs, that changes its meaning on the way down
//! the page, or that hides a number or a label. A formula that uses one is printed expanded.

use rustc_hash::FxHashSet;

use super::rows::ENVIRONMENTS;
use super::tokens::{Tokens, join};
use crate::output::export::commands::append;

/// Accents and letters of prose, parts of TeX, and what the export itself writes.
const RESERVED: &str = "b c d i j k l o r t u v H L O aa AA ae AE oe OE ss dh DH dj DJ ng NG th TH \
    above accent and arraystretch author bar begin bf box break caption char cite color copy count cr date day \
    def dimen do dp else em emph empty fam fi footnote frac glue hbox ht if in input insert it item \
    kern label left let line long mark mathbb mathbf mathcal mathrm mbox month next null number or \
    outer output over par paragraph penalty phantom protect put qed quad read real ref relax right \
    rm rule section sf show skip small smash space span special sqrt string tag text textbf textit \
    texttt the time title toks tt unit value vbox wd write year";
/// What must stay in sight for a formula's rows to be numbered and its references answered.
const NUMBERING: [&str; 6] = ["\\label", "\\tag", "\\nonumber", "\\notag", "\\ref", "\\eqref"];
/// The site's own macros that mean something else to LaTeX.
const MISREAD: [&str; 4] = ["\\displaylines", "\\displaybreak", "\\[", "\\]"];

pub struct Macros {
    /// For the preamble.
    pub definitions: String,
    /// TeX in the essay's other files, which the preamble must serve too.
    pub used_elsewhere: String,
    defined: FxHashSet<String>,
    unusable: FxHashSet<String>,
}

struct Definition<'a> {
    command: &'a str,
    name: String,
    /// All of it.
    tokens: Vec<&'a str>,
    /// Whether it stands in a group, and so ends with that.
    is_local: bool,
}

enum Piece<'a> {
    Definition(Definition<'a>),
    Token(&'a str),
}

impl Macros {
    /// `setup` is the book's definitions and the page's, which come before every formula.
    pub fn new<'a>(setup: impl Iterator<Item = &'a str>, formulas: &'a [String]) -> Self {
        let mut unusable: FxHashSet<_> = MISREAD.map(String::from).into_iter().collect();
        let mut definitions = Vec::new();
        let mut seen = FxHashSet::default();
        let in_formulas = formulas.iter().map(|tex| (tex.as_str(), true));
        for (tex, is_formula) in setup.map(|tex| (tex, false)).chain(in_formulas) {
            for piece in pieces(tex) {
                let definition = match piece {
                    Piece::Definition(definition) => definition,
                    Piece::Token(token) => {
                        seen.insert(token.to_owned());
                        continue;
                    }
                };
                if is_formula && seen.contains(&definition.name) || !definition.can_move() {
                    unusable.insert(definition.name.clone());
                }
                seen.extend(definition.tokens.iter().map(|token| token.to_string()));
                definitions.push(definition);
            }
        }
        while let Some(tainted) = definitions.iter().find(|own| {
            !unusable.contains(&own.name) && own.tokens.iter().any(|each| unusable.contains(*each))
        }) {
            unusable.insert(tainted.name.clone());
        }
        let mut defined = FxHashSet::default();
        let mut text = String::new();
        for definition in definitions.iter().filter(|own| !unusable.contains(&own.name)) {
            let Definition { command, name, tokens, .. } = definition;
            defined.extend((*command != "\\providecommand").then(|| name.clone()));
            // On the site a definition replaces any other, and needs none to replace.
            text += &match *command {
                "\\def" | "\\gdef" | "\\let" | "\\providecommand" => String::new(),
                "\\renewcommand" => format!("\\providecommand{name}{{}}"),
                _ => format!("\\let{name}\\relax"),
            };
            text += &(join(tokens) + "\n");
        }
        Self { definitions: text, used_elsewhere: String::new(), defined, unusable }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    /// A formula without its definitions, unless it must be expanded.
    pub fn usable(&self, written: &str) -> Option<String> {
        let mut tex = String::new();
        for piece in pieces(written) {
            match piece {
                Piece::Token(token) if self.unusable.contains(token) => return None,
                Piece::Token(token) => append(&mut tex, token),
                Piece::Definition(own) if self.unusable.contains(&own.name) => return None,
                Piece::Definition(_) => {}
            }
        }
        Some(tex)
    }
}

impl Definition<'_> {
    fn can_move(&self) -> bool {
        let bare = &self.name[1..];
        let text = join(&self.tokens);
        let is_plain = self.tokens.contains(&&*self.name)
            && bare.chars().all(|c| c.is_ascii_alphanumeric())
            && !bare.starts_with("end")
            && !RESERVED.split(' ').any(|reserved| reserved == bare);
        let hides_rows = |name: &&str| {
            text.contains(&format!("{{{name}}}")) || text.contains(&format!("{{{name}*}}"))
        };
        is_plain
            && !self.is_local
            && !self.tokens.iter().any(|token| NUMBERING.contains(token))
            && !ENVIRONMENTS.iter().any(hides_rows)
    }
}

fn pieces(tex: &str) -> Vec<Piece<'_>> {
    let mut tokens = Tokens::of(tex);
    let mut pieces = Vec::new();
    let mut depth = 0;
    while let Some(command) = tokens.next() {
        depth += i32::from(["{", "\\begingroup", "\\bgroup"].contains(&command));
        depth -= i32::from(["}", "\\endgroup", "\\egroup"].contains(&command));
        let start = tokens.place() - 1;
        let arguments = match command {
            "\\global" => continue,
            "\\newcommand" | "\\renewcommand" | "\\providecommand" | "\\DeclareMathOperator" => 1,
            "\\let" => 1,
            "\\DeclarePairedDelimiter" => 2,
            "\\def" | "\\gdef" => 0,
            _ => {
                pieces.push(Piece::Token(command));
                continue;
            }
        };
        tokens.eat("*");
        let name = join(&tokens.argument());
        let name = format!("\\{}", name.trim().strip_prefix('\\').unwrap_or(name.trim()));
        if arguments == 0 {
            tokens.until("{");
            tokens.until("}");
        } else if command == "\\let" {
            tokens.eat("=");
        }
        while command.ends_with("command") && tokens.eat("[") {
            tokens.until("]");
        }
        (0..arguments).for_each(|_| drop(tokens.argument()));
        let tokens = tokens.since(start).to_vec();
        pieces.push(Piece::Definition(Definition { command, name, tokens, is_local: depth > 0 }));
    }
    pieces
}
