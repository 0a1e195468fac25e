//! A progress bar for long jobs. It shows only on a terminal, and only after a second.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);
const TEMPLATE: &str = "{msg} [{bar:24}] {percent:>3}% {elapsed}";

/// Pages are checked side by side, so their bars must take turns at the terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Clears itself when dropped.
pub struct Progress {
    label: String,
    total: u64,
    done: AtomicU64,
    /// None when there is no terminal to draw on.
    started: Option<Instant>,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(label: impl Into<String>, total: u64) -> Self {
        let started = std::io::stderr().is_terminal().then(Instant::now);
        Self { label: label.into(), total, done: AtomicU64::new(0), started, bar: OnceLock::new() }
    }

    /// Reads the clock, so call it once for a batch of work. Any thread may.
    pub fn advance(&self, amount: u64) {
        let Some(waited) = self.started.map(|started| started.elapsed()) else { return };
        let done = self.done.fetch_add(amount, Ordering::Relaxed) + amount;
        if waited >= PATIENCE {
            self.bar.get_or_init(|| self.show(waited)).set_position(done);
        }
    }

    fn show(&self, waited: Duration) -> ProgressBar {
        let style = ProgressStyle::with_template(TEMPLATE)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> ");
        let bar = ProgressBar::new(self.total).with_style(style).with_elapsed(waited);
        BARS.add(bar.with_message(self.label.clone()))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
            BARS.remove(bar);
        }
    }
}
