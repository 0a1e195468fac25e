//! The commands, their output and their exit status.

mod arguments;
mod evaluate;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use arguments::{Checking, Cli, Command, Format, Markup};
use clap::{CommandFactory, Parser};

use crate::app::site::output::{Destination, Product};
use crate::app::site::{self, Build, Failure, Options, Project};
use crate::base::cache::Cache;
use crate::base::limits::{Cancel, Limits};
use crate::base::meter;
use crate::kernel;
use crate::output::{latex, markdown};

/// Rendering recurses as deep as a page nests.
const POOL_STACK: usize = 64 << 20;
const MOST_JOBS: usize = 256;

/// Runs the `quod` command with these arguments, of which the first is the program's name.
///
/// The status is 0 if all is well, 1 if the book has an error, and 2 for a wrong call or an I/O
/// failure.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let command = match Cli::try_parse_from(arguments) {
        Ok(Cli { command }) => command,
        Err(usage) => {
            _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    let thread = std::thread::Builder::new().stack_size(meter::stack_size(&Limits::default()));
    let result = match thread.spawn(|| execute(command)) {
        Ok(running) => running.join().unwrap_or_else(|_| Err(Failure("quod itself failed".into()))),
        Err(error) => Err(Failure(format!("cannot start a thread: {error}"))),
    };
    match result {
        Ok(is_well) => ExitCode::from(u8::from(!is_well)),
        Err(Failure(message)) => {
            warn(&format!("error: {message}\n"));
            ExitCode::from(2)
        }
    }
}

/// Standard output. A reader that has gone away, as `head` does, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

/// Standard error, which drops colours unless it is a terminal and `NO_COLOR` is unset.
fn warn(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

fn announce(news: &str) {
    warn(&format!("note: {news}\n"));
}

/// Says whether all is well.
fn execute(command: Command) -> Result<bool, Failure> {
    match command {
        Command::Build { dir, out, base_url, checking } => {
            let mut project = Project::book(&dir, Options { base_url, ..options(&checking) })?;
            let is_named = out.is_some();
            let out = out.unwrap_or_else(|| dir.join("public"));
            let destination = match is_named {
                true => Destination::anywhere(&out, project.root(), Product::Site)?,
                false => Destination::within(&out, project.root())?,
            };
            let build = project.build(&Cancel::default())?;
            if build.is_ok() {
                destination.write(&build)?;
                print(&format!("wrote {}\n", out.display()))?;
            }
            report(&build, Format::Human, &checking)
        }
        Command::Check { path, format, fix, checking } => check(&path, format, fix, &checking),
        Command::Export { path, to, out, base_url, checking } => {
            let printer = match to {
                Markup::Markdown => markdown::PRINTER,
                Markup::Latex => latex::PRINTER,
            };
            let options = Options { base_url, ..options(&checking) };
            let build = site::export::export(&path, &out, printer, options)?;
            if build.is_ok() {
                print(&format!("wrote {}\n", out.display()))?;
            }
            report(&build, Format::Human, &checking)
        }
        Command::Serve { dir, port, no_certify } => {
            // The preview is served from the root, wherever the site will be published.
            let base_url = Some("/".into());
            let options = Options {
                jobs: start_pool(None),
                cache: Cache::for_user(false),
                skip_kernel: no_certify,
                with_drafts: true,
                base_url,
                announce: Some(announce),
                ..Options::default()
            };
            site::serve::serve(Project::book(&dir, options)?, port, |news| {
                _ = print(&format!("{news}\n"))
            })
            .map(|()| true)
        }
        Command::Init { dir } => {
            site::scaffold::init(&dir)?;
            print(&format!("made a book in {0}; `quod serve {0}` shows it\n", dir.display()))
                .map(|()| true)
        }
        Command::New { slug } => {
            print(&format!("made {}\n", site::scaffold::new_essay(&slug)?.display())).map(|()| true)
        }
        Command::Eval { expr } => conclude(evaluate::evaluate(&expr)?),
        Command::Verify { file } => {
            let bytes = std::fs::read(&file).map_err(Failure::io("read", &file))?;
            let verdict = kernel::verify(&bytes);
            conclude(verdict.map_err(|refusal| {
                format!("error: the kernel refuses `{}`: {}", file.display(), refusal.0)
            }))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "quod", &mut script);
            print(&String::from_utf8_lossy(&script)).map(|()| true)
        }
    }
}

fn conclude(result: Result<String, String>) -> Result<bool, Failure> {
    match &result {
        Ok(answer) => print(&format!("{answer}\n"))?,
        Err(message) => warn(&format!("{message}\n")),
    }
    Ok(result.is_ok())
}

fn start_pool(jobs: Option<std::num::NonZeroUsize>) -> usize {
    let jobs = jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, usize::from)
        .min(MOST_JOBS);
    // This fails only if there is a pool already, which then serves.
    _ = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(POOL_STACK).build_global();
    jobs
}

fn options(checking: &Checking) -> Options {
    let Checking { jobs, fresh, strict, no_certify, .. } = *checking;
    let cache = Cache::for_user(fresh);
    Options {
        jobs: start_pool(jobs),
        cache,
        strict,
        skip_kernel: no_certify,
        announce: Some(announce),
        ..Options::default()
    }
}

fn check(path: &Path, format: Format, fix: bool, checking: &Checking) -> Result<bool, Failure> {
    let open = if path.is_file() { Project::page } else { Project::book };
    let mut project = open(path, options(checking))?;
    let mut build = project.build(&Cancel::default())?;
    let changes = if fix { site::fix::apply(&build)? } else { Vec::new() };
    if !changes.is_empty() {
        let news = changes.join("\n") + "\n";
        if format == Format::Json {
            warn(&news)
        } else {
            print(&news)?
        }
        build = project.build(&Cancel::default())?;
    }
    report(&build, format, checking)
}

fn report(build: &Build, format: Format, checking: &Checking) -> Result<bool, Failure> {
    warn(&build.to_notes());
    if checking.timings {
        warn(&build.to_timings());
    }
    match format {
        Format::Json => print(&build.to_json())?,
        Format::Github => print(&format!("{}{}\n", build.to_annotations(), build.to_summary()))?,
        Format::Human => {
            warn(&build.to_messages(true));
            print(&format!("{}\n", build.to_summary()))?;
        }
    }
    Ok(build.is_ok())
}
