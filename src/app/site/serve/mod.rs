//! `quod serve`: rebuilds on each change, and shows the result on loopback.

mod file;
mod http;
mod notice;
mod watch;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Build, Failure, Project};
use notice::Notice;

/// What the server shows until the next build ends.
#[derive(Clone, Default)]
struct Snapshot {
    /// Zero until the first build ends.
    version: u128,
    build: Option<Arc<Build>>,
    notice: Option<Notice>,
}

#[derive(Default)]
struct Preview {
    snapshot: Mutex<Snapshot>,
    changed: Condvar,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Preview {
    /// The snapshot, as soon as its version is not `seen`, or else after `patience`.
    fn after(&self, seen: u128, patience: Duration) -> Snapshot {
        let is_seen = |now: &mut Snapshot| now.version == seen;
        let waited = self.changed.wait_timeout_while(lock(&self.snapshot), patience, is_seen);
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }

    fn publish(&self, build: Option<Build>, notice: Option<Notice>) {
        let mut snapshot = lock(&self.snapshot);
        // From the clock, so that a page left open notices a restarted server.
        let now = std::time::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_micros());
        let build = build.map(Arc::new).or_else(|| snapshot.build.clone());
        *snapshot = Snapshot { version: now.max(snapshot.version + 1), build, notice };
        self.changed.notify_all();
    }
}

/// Runs until the process is stopped. `tell` shows the author a line or more of news.
pub fn serve(mut project: Project, port: u16, tell: impl Fn(&str)) -> Result<(), Failure> {
    let preview = Arc::new(Preview::default());
    let watcher = watch::Watcher::new(&project.folder);
    let port = http::start(port, preview.clone())?;
    tell(&format!("serving at http://127.0.0.1:{port}/"));
    loop {
        let cancel = watcher.arm()?;
        let start = Instant::now();
        let built = project.build(&cancel);
        let unwatched = watcher.failure().map_or(String::new(), |failure| {
            format!("warning: {failure}; the preview will miss changes there\n")
        });
        match built {
            _ if cancel.is_requested() => {}
            Ok(build) => {
                let notes = build.to_notes();
                let messages = build.to_messages(false) + &unwatched;
                let report = format!("{messages}{}", build.to_summary());
                let notice = match build.is_ok() {
                    true => (!messages.is_empty()).then_some(Notice::Warnings(messages)),
                    false => Some(Notice::Errors(report.clone())),
                };
                preview.publish(Some(build), notice);
                tell(&format!("{notes}{report} ({} ms)", start.elapsed().as_millis()));
            }
            Err(Failure(message)) => {
                tell(&format!("{unwatched}error: {message}"));
                preview.publish(None, Some(Notice::Errors(message)));
            }
        }
        watcher.wait();
    }
}
