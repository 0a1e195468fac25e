//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::app::site::base_url;

const EXIT_STATUS: &str = "Exit status: 0 all is well; 1 the book has an error or a failed claim; \
    2 a wrong call or an I/O failure.";

/// Builds a website from Markdown essays, and refuses to publish a number that is wrong.
#[derive(Parser)]
#[command(name = "quod", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check every claim, then write the site
    Build {
        /// The book's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Where to write the site [default: DIR/public]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// The address that the site will have, in place of the one in book.toml
        #[arg(long, value_name = "URL", value_parser = base_url)]
        base_url: Option<String>,
        #[command(flatten)]
        checking: Checking,
    },
    /// Check everything that `build` checks, and write no site
    Check {
        /// A book's folder, or one Markdown file
        #[arg(default_value = ".", value_name = "DIR or FILE.md")]
        path: PathBuf,
        /// Who the report is for
        #[arg(long, value_enum, default_value_t = Format::Human)]
        format: Format,
        /// Rewrite stale typed numbers in their own style
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        checking: Checking,
    },
    /// Check every claim, then write the essays as plain Markdown or as LaTeX articles
    Export {
        /// A book's folder, or one Markdown file
        #[arg(default_value = ".", value_name = "DIR or FILE.md")]
        path: PathBuf,
        /// What to write
        #[arg(long, value_enum)]
        to: Markup,
        /// Where to write it
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The site's address, for links to what is not exported, in place of the one in book.toml
        #[arg(long, value_name = "URL", value_parser = base_url)]
        base_url: Option<String>,
        #[command(flatten)]
        checking: Checking,
    },
    /// Preview the book, drafts included, and reload on each change
    Serve {
        /// The book's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// The port on 127.0.0.1; 0 picks a free one
        #[arg(long, value_name = "N", default_value_t = 4000)]
        port: u16,
        /// Skip the kernel's recheck of tables and proofs
        #[arg(long)]
        no_certify: bool,
    },
    /// Start a new book
    Init {
        /// The folder to make it in
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Add an essay to this book
    New {
        /// Its name in addresses, such as river-crossing
        slug: String,
    },
    /// Print one value
    Eval {
        /// An expression, perhaps after some lines of code
        #[arg(allow_hyphen_values = true)]
        expr: String,
    },
    /// Recheck a published proof certificate, and print what it proves
    Verify {
        /// The certificate
        file: PathBuf,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Checking {
    /// How many cores to use [default: all]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Ignore the cache, and solve everything again
    #[arg(long)]
    pub fresh: bool,
    /// Treat warnings as errors
    #[arg(long)]
    pub strict: bool,
    /// Skip the kernel's recheck while drafting; the report and the pages say so
    #[arg(long)]
    pub no_certify: bool,
    /// Name the slowest directives
    #[arg(long)]
    pub timings: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// Messages over their source lines
    Human,
    /// One object on standard output
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Markup {
    /// For Hugo, Jekyll or Quarto, with figures as SVG
    Markdown,
    /// An amsthm article for pdflatex, with figures as PDF
    Latex,
}
