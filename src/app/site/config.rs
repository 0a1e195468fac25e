//! `book.toml`.

use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, SourceFile};
use crate::book::labels::{self, Labels};
use crate::essay::Dialect;
use crate::output::html::Settings;

pub const CONFIG_FILE: &str = "book.toml";
/// The version of the formats of `book.toml`, essays and themes.
const FORMAT: u32 = 1;

pub struct Config {
    pub settings: Settings,
    /// TeX definitions for every page.
    pub macros: Option<Excerpt>,
    pub dialect: Option<Dialect>,
    pub numbers: Numbers,
    pub given: Vec<String>,
    pub bibliographies: Vec<String>,
    labels: labels::Table,
    file: Arc<SourceFile>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Numbers {
    #[default]
    Warn,
    Deny,
    Off,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: Option<u32>,
    title: Option<String>,
    description: Option<String>,
    #[serde(alias = "author")]
    authors: Strings,
    language: Option<String>,
    base_url: Option<String>,
    macros: Option<Spanned<Macros>>,
    dialect: Option<Dialect>,
    bibliography: Strings,
    given: Strings,
    check: Check,
    limits: Limits,
    labels: labels::Table,
    extra: serde_json::Map<String, serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Check {
    numbers: Numbers,
    given: Strings,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string, or a list of strings")]
enum Strings {
    Many(Vec<String>),
    One(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "TeX definitions in a string, or a table from names to TeX")]
enum Macros {
    Tex(String),
    Table(std::collections::BTreeMap<String, String>),
}

impl Default for Strings {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl Strings {
    fn into_vec(self) -> Vec<String> {
        match self {
            Self::Many(all) => all,
            Self::One(only) => vec![only],
        }
    }
}

impl Config {
    /// Names each limit that is above its default, if any is.
    pub fn raised_limits(&self) -> Option<String> {
        let by_name = |limits| -> std::collections::BTreeMap<String, u64> {
            serde_json::to_value(limits)
                .and_then(serde_json::from_value)
                .expect("each limit is a whole number")
        };
        let pairs = by_name(self.settings.limits).into_iter().zip(by_name(Limits::default()));
        let raised: Vec<_> = pairs
            .filter(|((_, set), (_, default))| set > default)
            .map(|((name, set), (_, default))| format!("`{name}` from {default} to {set}"))
            .collect();
        (!raised.is_empty())
            .then(|| format!("{CONFIG_FILE} raises its limits: {}", raised.join(", ")))
    }

    /// A file with an error gives the defaults, so that the essays' errors are still found.
    pub fn read(file: &Arc<SourceFile>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let stored = parse(file).unwrap_or_else(|error| {
            diagnostics.push(*error);
            Stored {
                check: Check { numbers: Numbers::Off, ..Check::default() },
                ..Stored::default()
            }
        });
        let settings = Settings {
            title: stored.title.unwrap_or_else(|| "Essays".into()),
            description: stored.description,
            authors: stored.authors.into_vec(),
            language: stored.language.unwrap_or_else(|| "en".into()),
            base_url: stored.base_url,
            certified: true,
            limits: stored.limits,
            extra: stored.extra,
            config: file.span(0..0),
            lone_file: false,
        };
        let given = [stored.given.into_vec(), stored.check.given.into_vec()].concat();
        Self {
            settings,
            macros: stored.macros.map(|macros| definitions(file, macros)),
            dialect: stored.dialect,
            numbers: stored.check.numbers,
            given,
            bibliographies: stored.bibliography.into_vec(),
            labels: stored.labels,
            file: file.clone(),
        }
    }

    /// The built-in words, replaced by the theme's and then by the book's.
    pub fn labels(&self, theme: Option<&SourceFile>, faults: &mut Vec<Diagnostic>) -> Labels {
        let mut labels = Labels::of(&self.settings.language);
        if let Some(file) = theme {
            match toml::from_str(&file.text) {
                Ok(table) => faults.extend(labels.replace(&table, file, true)),
                Err(error) => faults.push(*explain(file, &error)),
            }
        }
        faults.extend(labels.replace(&self.labels, &self.file, false));
        labels
    }
}

fn parse(file: &SourceFile) -> Result<Stored, Box<Diagnostic>> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<Spanned<u32>>,
    }
    let explain = |error| explain(file, &error);
    // A newer format may have keys that this version would only call unknown.
    let Versioned { format } = toml::from_str(&file.text).map_err(explain)?;
    if let Some(format) = format.filter(|format| *format.get_ref() != FORMAT) {
        let message = format!(
            "this book is in format {}, and this quod reads format {FORMAT}",
            format.get_ref()
        );
        return Err(Diagnostic::error(file.span(format.span()), message)
            .help("install a newer quod")
            .into());
    }
    toml::from_str(&file.text).map_err(explain)
}

fn explain(file: &SourceFile, error: &toml::de::Error) -> Box<Diagnostic> {
    let range = error.span().unwrap_or(0..0);
    let message = error.message().trim().replace("unknown field", "unknown key");
    let line = file.text.get(range.start..).and_then(|rest| rest.lines().next()).unwrap_or("");
    let mut quoted = message.split('`').skip(1).step_by(2);
    let diagnostic = Diagnostic::error(file.span(range), &message);
    Box::new(match quoted.next() {
        _ if line.contains(['“', '”', '‘', '’']) => {
            diagnostic.help("this line has curly quotes; TOML needs straight ones")
        }
        Some(name) if message.starts_with("unknown") => diagnostic.suggest(name, quoted),
        _ => diagnostic,
    })
}

fn definitions(file: &SourceFile, macros: Spanned<Macros>) -> Excerpt {
    let place = macros.span();
    let tex = match macros.into_inner() {
        Macros::Tex(tex) => tex,
        Macros::Table(table) => {
            let define = |(name, body): (String, String)| {
                let arity = (1..=9).rfind(|n| body.contains(&format!("#{n}"))).unwrap_or(0);
                format!("\\newcommand{{\\{}}}[{arity}]{{{body}}}\n", name.trim_start_matches('\\'))
            };
            table.into_iter().map(define).collect()
        }
    };
    let inside = file.text.get(place.clone()).and_then(|written| written.find(&tex));
    Excerpt::new(file.id, place.start + inside.unwrap_or(0), tex)
}
