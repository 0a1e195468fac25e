//! Which tool an essay was written for.

/// Settles what other tools read differently in the same signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// Ours, which is Pandoc's. To name it is to say that the signs mean what they mean here.
    Quod,
    GitHub,
    Jekyll,
}

#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// The book's, which the front matter overrides.
    pub dialect: Option<Dialect>,
    /// The essay is only checked here. Another tool publishes it, and knows its own tags.
    pub is_guest: bool,
    /// The essay is on its way to another tool, so tags that only that one can run stay in it.
    pub keeps_tags: bool,
}

/// The extensions of an essay's file, in lower case.
pub const EXTENSIONS: [&str; 4] = ["md", "markdown", "qmd", "rmd"];

/// Whether the file is Quarto's or R Markdown's.
pub fn is_notebook(path: &str) -> bool {
    let extension = path.rsplit_once('.').unwrap_or_default().1;
    ["qmd", "rmd"].iter().any(|each| each.eq_ignore_ascii_case(extension))
}
