//! Answers the browser from the site in memory, so that no other file can be asked for.

use std::fs::File;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use touche::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, LOCATION, RANGE};
use touche::{Body, Request, Response, Server};

use super::file::{self, Content, HTML, in_memory};
use super::{Notice, Preview, Snapshot};
use crate::app::site::Failure;
use crate::app::site::output::CLAIMS_FILE;

const VERSIONS: &str = "/__quod/versions";
const RELOAD_SCRIPT: &str = "/__quod/reload.js";
const SCRIPTS: [(&str, &str); 2] =
    [(RELOAD_SCRIPT, include_str!("reload.js")), ("/__quod/place.js", include_str!("place.js"))];
/// Only a write shows that a reader has gone, so a quiet stream repeats itself this often.
const LONGEST_SILENCE: Duration = Duration::from_secs(25);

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

fn respond(request: &Request<Body>, preview: &Arc<Preview>) -> io::Result<Response<Body>> {
    let response = Response::builder().header(CACHE_CONTROL, "no-store");
    let url = request.uri().path();
    if !is_for_loopback(request) {
        let refusal = in_memory("this preview answers only to localhost");
        return file::send(response.status(403), "", refusal, None);
    }
    if url == VERSIONS {
        let response = response.header(CONTENT_TYPE, "text/event-stream");
        return response.body(versions(preview)).map_err(io::Error::other);
    }
    if let Some((_, script)) = SCRIPTS.iter().find(|(name, _)| *name == url) {
        return file::send(response, url, in_memory(*script), None);
    }
    let snapshot = preview.after(0, LONGEST_SILENCE);
    let path = path_of(url);
    let (response, path, content, range) = match snapshot.file(&path) {
        Some(content) => (response, &*path, content, request.headers().get(RANGE)),
        None if snapshot.file(&format!("{path}/index.html")).is_some() => {
            (response.status(302).header(LOCATION, format!("{url}/")), "", in_memory(""), None)
        }
        None => {
            let page = snapshot.file("404.html").unwrap_or_else(|| in_memory("<!doctype html>"));
            (response.status(404), "404.html", page, None)
        }
    };
    match file::media_type(path) {
        Some(HTML) => file::send(response, path, snapshot.dress(content)?, None),
        _ => file::send(response, path, content, range.and_then(|range| range.to_str().ok())),
    }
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

fn path_of(url: &str) -> String {
    let decoded = percent_decode_str(url).decode_utf8_lossy();
    let index = if url.ends_with('/') { "index.html" } else { "" };
    format!("{}{index}", decoded.strip_prefix('/').unwrap_or(""))
}

impl Snapshot {
    fn file(&self, path: &str) -> Option<Box<dyn Content>> {
        let build = self.build.as_ref()?;
        match build.files.get(path) {
            _ if path == CLAIMS_FILE => Some(in_memory(build.to_json())),
            Some(bytes) => Some(in_memory(&bytes[..])),
            None => Some(Box::new(File::open(build.copies.get(path)?).ok()?)),
        }
    }

    /// Adds to a page the build's messages, and the script that reloads it.
    fn dress(&self, mut content: Box<dyn Content>) -> io::Result<Box<dyn Content>> {
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes)?;
        let page = String::from_utf8_lossy(&bytes);
        let (before, after) = page.split_at(page.rfind("</body>").unwrap_or(page.len()));
        let notice = self.notice.as_ref().map(Notice::to_html).unwrap_or_default();
        let version = self.version;
        Ok(in_memory(format!(
            "{before}{notice}\
             <script type=\"module\" src=\"{RELOAD_SCRIPT}\" data-version=\"{version}\"></script>{after}"
        )))
    }
}
