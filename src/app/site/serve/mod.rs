//! `quod serve`: rebuilds on each change, and shows the result on loopback.

mod http;
mod watch;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Build, Failure, Project};

/// What the server shows until the next build ends.
#[derive(Clone, Default)]
struct Snapshot {
    /// Zero until the first build ends.
    version: u128,
    build: Option<Arc<Build>>,
    /// Why the build failed, if it did.
    errors: Option<String>,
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

    fn publish(&self, build: Option<Build>, errors: Option<String>) {
        let mut snapshot = lock(&self.snapshot);
        // From the clock, so that a page left open notices a restarted server.
        let now = std::time::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_micros());
        let build = build.map(Arc::new).or_else(|| snapshot.build.clone());
        *snapshot = Snapshot { version: now.max(snapshot.version + 1), build, errors };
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
        match project.build(&cancel) {
            _ if cancel.is_requested() => {}
            Ok(build) => {
                let notes = build.to_notes();
                let (messages, summary) = (build.to_messages(false), build.to_summary());
                let errors = (!build.is_ok()).then(|| format!("{messages}{summary}"));
                preview.publish(Some(build), errors);
                tell(&format!("{notes}{messages}{summary} ({} ms)", start.elapsed().as_millis()));
            }
            Err(Failure(message)) => {
                tell(&format!("error: {message}"));
                preview.publish(None, Some(message));
            }
        }
        if let Some(failure) = watcher.failure() {
            tell(&format!("warning: {failure}; the preview will miss changes there"));
        }
        watcher.wait();
    }
}
