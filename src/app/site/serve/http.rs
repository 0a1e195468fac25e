//! Answers the browser from the site in memory, so that no other file can be asked for.

use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use touche::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, LOCATION};
use touche::{Body, Request, Response, Server, http};

use super::{Preview, Snapshot};
use crate::app::site::Failure;
use crate::app::site::output::CLAIMS_FILE;

const RELOAD_SCRIPT: &str = "/__quod/reload.js";
const VERSIONS: &str = "/__quod/versions";
/// Only a write shows that a reader has gone, so a quiet stream repeats itself this often.
const LONGEST_SILENCE: Duration = Duration::from_secs(25);

struct Answer {
    status: u16,
    media_type: &'static str,
    body: Vec<u8>,
    location: Option<String>,
}

impl Answer {
    fn new(status: u16, path: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, media_type: media_type(path), body: body.into(), location: None }
    }
}

/// Gives the port, which the system picks if `port` is zero.
pub fn start(port: u16, preview: Arc<Preview>) -> Result<u16, Failure> {
    let failure = |error| {
        Failure(format!("cannot listen on port {port}: {error}; choose another with --port"))
    };
    let listener = TcpListener::bind(("127.0.0.1", port)).map_err(failure)?;
    let port = listener.local_addr().map_err(failure)?.port();
    std::thread::spawn(move || {
        // A stream keeps its thread for as long as its page is open, so a pool could run dry.
        for connection in listener.incoming().flatten() {
            let preview = preview.clone();
            _ = std::thread::Builder::new().spawn(move || converse(connection, &preview));
        }
    });
    Ok(port)
}

fn converse(connection: TcpStream, preview: &Arc<Preview>) {
    let server = Server::builder().nodelay(true).from_connections([connection]);
    _ = server.serve_single_thread(|request| respond(&request, preview));
}

fn respond(request: &Request<Body>, preview: &Arc<Preview>) -> http::Result<Response<Body>> {
    let mut response = Response::builder().header(CACHE_CONTROL, "no-store");
    let Answer { status, media_type, body, location } = match request.uri().path() {
        _ if !is_for_loopback(request) => {
            Answer::new(403, "", "this preview answers only to localhost")
        }
        VERSIONS => {
            return response.header(CONTENT_TYPE, "text/event-stream").body(versions(preview));
        }
        RELOAD_SCRIPT => Answer::new(200, RELOAD_SCRIPT, include_str!("reload.js")),
        url => answer(url, &preview.after(0, LONGEST_SILENCE)),
    };
    if let Some(location) = location {
        response = response.header(LOCATION, location);
    }
    response.status(status).header(CONTENT_TYPE, media_type).body(body.into())
}

/// Another site could read the preview by pointing its own name at this machine.
fn is_for_loopback(request: &Request<Body>) -> bool {
    request.headers().get_all(HOST).iter().all(|host| {
        let name = host.to_str().unwrap_or("").split(':').next().unwrap_or("");
        ["127.0.0.1", "localhost"].contains(&name) || name.ends_with(".localhost")
    })
}

/// Server-sent events: the present version, and then each new one.
fn versions(preview: &Arc<Preview>) -> Body {
    let preview = preview.clone();
    let mut seen = 0;
    Body::from_iter(std::iter::repeat_with(move || {
        seen = preview.after(seen, LONGEST_SILENCE).version;
        format!("retry: 1000\ndata: {seen}\n\n")
    }))
}

fn answer(url: &str, snapshot: &Snapshot) -> Answer {
    let decoded = percent_decode_str(url).decode_utf8_lossy();
    let path = format!(
        "{}{}",
        decoded.strip_prefix('/').unwrap_or(""),
        if url.ends_with('/') { "index.html" } else { "" }
    );
    let mut answer = match snapshot.file(&path) {
        Some(body) => Answer::new(200, &path, body),
        None if snapshot.file(&format!("{path}/index.html")).is_some() => {
            Answer { location: Some(format!("{url}/")), ..Answer::new(302, "", "") }
        }
        None => Answer::new(
            404,
            "404.html",
            snapshot.file("404.html").unwrap_or_else(|| b"<!doctype html>".into()),
        ),
    };
    if answer.media_type.starts_with("text/html") {
        let page = String::from_utf8_lossy(&answer.body);
        let (before, after) = page.split_at(page.rfind("</body>").unwrap_or(page.len()));
        answer.body = [before, &snapshot.additions(), after].concat().into();
    }
    answer
}

impl Snapshot {
    fn file(&self, path: &str) -> Option<Vec<u8>> {
        let build = self.build.as_ref()?;
        match build.files.get(path) {
            _ if path == CLAIMS_FILE => Some(build.to_json().into()),
            Some(bytes) => Some(bytes.to_vec()),
            None => std::fs::read(build.copies.get(path)?).ok(),
        }
    }

    /// The errors to lay over a page, and the script that reloads it.
    fn additions(&self) -> String {
        let overlay = self.errors.as_ref().map(|errors| {
            let text = errors.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            include_str!("overlay.html").replace("ERRORS", &text)
        });
        let script = format!(
            "<script type=\"module\" src=\"{RELOAD_SCRIPT}\" data-version=\"{}\"></script>",
            self.version
        );
        overlay.unwrap_or_default() + &script
    }
}

fn media_type(path: &str) -> &'static str {
    match &*path.rsplit('.').next().unwrap_or("").to_ascii_lowercase() {
        "html" | "htm" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "txt" | "csv" | "md" | "" => "text/plain; charset=utf-8",
        "json" => "application/json",
        "xml" => "application/xml",
        "pdf" => "application/pdf",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "woff2" => "font/woff2",
        _ => "application/octet-stream",
    }
}
