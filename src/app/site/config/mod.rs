//! `book.toml`.

mod macros;

use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::Limits;
use crate::base::source::{Excerpt, SourceFile};
use crate::book::labels::{self, Labels};
use crate::data::toml_to_json;
use crate::essay::{Dialect, Label};
use crate::output::html::Settings;
use macros::{Macros, QUOTE_TEX, definitions, lost_backslashes};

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
    base_url: Option<Spanned<String>>,
    permalink: Option<Spanned<String>>,
    macros: Option<Spanned<Macros>>,
    dialect: Option<Dialect>,
    bibliography: Strings,
    given: Strings,
    check: Check,
    limits: Limits,
    labels: labels::Table,
    extra: toml::Table,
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
        diagnostics.extend(lost_backslashes(file));
        let base_url = stored.base_url.and_then(|url| {
            let error = Diagnostic::error(file.span(url.span()), "`base_url` has no scheme");
            base_url(url.get_ref()).map_err(|help| diagnostics.push(error.help(help))).ok()
        });
        let settings = Settings {
            title: stored.title.unwrap_or_else(|| "Essays".into()),
            description: stored.description,
            authors: stored.authors.into_vec(),
            language: stored.language.unwrap_or_else(|| "en".into()),
            base_url,
            permalink: stored.permalink.map(|pattern| Label {
                span: file.span(pattern.span()),
                name: pattern.into_inner(),
            }),
            certified: true,
            limits: stored.limits,
            extra: stored
                .extra
                .into_iter()
                .map(|(key, value)| (key, toml_to_json(value)))
                .collect(),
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
        _ if message.contains("escape") || message.contains("unicode") => {
            diagnostic.help(QUOTE_TEX)
        }
        Some(name) if message.starts_with("unknown") => diagnostic.suggest(name, quoted),
        _ => diagnostic,
    })
}

/// Refuses an address with no scheme. A path alone will do, for a site whose host is not known.
pub fn base_url(url: &str) -> Result<String, String> {
    let is_path = url.is_empty() || (url.starts_with('/') && !url.starts_with("//"));
    let is_whole = |(scheme, host): (&str, &str)| !scheme.is_empty() && !host.is_empty();
    if is_path || url.split_once("://").is_some_and(is_whole) {
        return Ok(url.into());
    }
    Err(format!("write its scheme too, as in `https://{}`", url.trim_start_matches(['/', ':'])))
}
