//! A file as an answer: its type, and the part of it that was asked for.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use touche::header::{ACCEPT_RANGES, CONTENT_RANGE, CONTENT_TYPE};
use touche::http::response::Builder;
use touche::{Body, Response};

pub const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
/// Bytes that are looked at to tell text from anything else.
const SAMPLE: u64 = 4096;

pub trait Content: Read + Seek + Send {}

impl<T: Read + Seek + Send> Content for T {}

pub fn in_memory(bytes: impl Into<Vec<u8>>) -> Box<dyn Content> {
    Box::new(Cursor::new(bytes.into()))
}

/// `range` is the request's header of that name. A video cannot be wound on without it.
pub fn send(
    response: Builder,
    path: &str,
    mut content: Box<dyn Content>,
    range: Option<&str>,
) -> io::Result<Response<Body>> {
    let media_type = media_type(path).map_or_else(|| guess_type(&mut content), Ok)?;
    let length = content.seek(SeekFrom::End(0))?;
    let response = response.header(CONTENT_TYPE, media_type).header(ACCEPT_RANGES, "bytes");
    let (response, part) = match range.and_then(|range| wanted(range, length)) {
        None => (response, 0..length),
        Some(part) if part.is_empty() => {
            (response.status(416).header(CONTENT_RANGE, format!("bytes */{length}")), 0..0)
        }
        Some(part) => {
            let place = format!("bytes {}-{}/{length}", part.start, part.end - 1);
            (response.status(206).header(CONTENT_RANGE, place), part)
        }
    };
    content.seek(SeekFrom::Start(part.start))?;
    let size = part.end - part.start;
    let body = Body::from_reader(content.take(size), usize::try_from(size).ok());
    response.body(body).map_err(io::Error::other)
}

/// Empty if the file has no such bytes. `None` for anything but one range, which gets the whole.
fn wanted(header: &str, length: u64) -> Option<Range<u64>> {
    match header.trim().strip_prefix("bytes=")?.split_once('-')? {
        ("", count) => Some(length.saturating_sub(count.parse().ok()?)..length),
        (first, "") => Some(first.parse().ok()?..length),
        (first, last) => {
            let (first, last): (u64, u64) = (first.parse().ok()?, last.parse().ok()?);
            (first <= last).then(|| first..last.saturating_add(1).min(length))
        }
    }
}

pub fn media_type(path: &str) -> Option<&'static str> {
    Some(match &*path.rsplit_once('.')?.1.to_ascii_lowercase() {
        "html" | "htm" => HTML,
        "css" => "text/css; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "txt" | "csv" | "md" | "quod" => TEXT,
        "vtt" => "text/vtt; charset=utf-8",
        "json" => "application/json",
        "xml" => "application/xml",
        "pdf" => "application/pdf",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "avif" => "image/avif",
        "ico" => "image/x-icon",
        "mp4" | "m4v" => "video/mp4",
        "webm" => "video/webm",
        "mov" => "video/quicktime",
        "ogv" => "video/ogg",
        "mp3" => "audio/mpeg",
        "m4a" => "audio/mp4",
        "ogg" | "oga" | "opus" => "audio/ogg",
        "wav" => "audio/wav",
        "flac" => "audio/flac",
        "woff2" => "font/woff2",
        "woff" => "font/woff",
        "ttf" => "font/ttf",
        "otf" => "font/otf",
        _ => return None,
    })
}

/// Code and data go by too many names to list.
fn guess_type(content: &mut impl Read) -> io::Result<&'static str> {
    let mut sample = Vec::new();
    content.take(SAMPLE).read_to_end(&mut sample)?;
    // The sample may end inside a letter.
    let is_unicode = str::from_utf8(&sample).err().is_none_or(|error| error.error_len().is_none());
    Ok(if is_unicode && !sample.contains(&0) { TEXT } else { "application/octet-stream" })
}
