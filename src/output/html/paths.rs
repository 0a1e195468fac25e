//! The address that a page's file and its front matter give it.
//!
//! An address is a path from the site's root. It is empty for the front page, ends in a slash for a
//! folder, and otherwise names a file of HTML.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::base::diagnostic::Diagnostic;
use crate::book::CheckedPage;
use crate::essay::{EXTENSIONS, Label, dated};

/// Most file systems allow 255 bytes.
const LONGEST_NAME: usize = 200;
const LONGEST_ADDRESS: usize = 800;

type Placed = Result<String, Box<Diagnostic>>;

/// A page's path without its `.md`, or the whole of any other.
pub fn stem(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, end)) if EXTENSIONS.contains(&&*end.to_ascii_lowercase()) => stem,
        _ => path,
    }
}

/// The address of a page that asks for no other.
pub fn by_default(source: &str) -> String {
    let stem = stem(source.strip_prefix("content/").unwrap_or(source));
    match stem.rsplit('/').next() {
        Some("index" | "_index") => folder_of(stem).to_owned(),
        _ => format!("{stem}/"),
    }
}

/// Hugo's `_index.md` introduces the pages of its folder.
pub fn is_section(source: &str) -> bool {
    stem(source).ends_with("/_index")
}

/// With its final slash.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The folder that a page is in, and its own name without any date.
pub fn split(address: &str) -> (&str, &str) {
    let path = address.trim_end_matches('/');
    let (folder, name) = path.split_at(folder_of(path).len());
    (folder, dated(name).map(|(_, rest)| rest).filter(|rest| !rest.is_empty()).unwrap_or(name))
}

/// The file that serves an address.
pub fn file(address: &str) -> String {
    if folder_of(address) == address { format!("{address}index.html") } else { address.into() }
}

/// `pattern` is the book's `permalink`, which holds for each essay that has a date.
pub fn of_page(page: &CheckedPage, pattern: Option<&Label>) -> Placed {
    let front = &page.document.front;
    let own = by_default(&page.source.path);
    let is_essay = !own.is_empty() && !front.place.in_menu && !is_section(&page.source.path);
    let pattern = pattern.filter(|_| is_essay && front.date.is_some());
    match (front.place.permalink.as_ref().or(pattern), &front.place.slug) {
        (Some(pattern), _) => read("", &Label { name: filled(pattern, page, &own)?, ..*pattern }),
        (None, Some(slug)) if !own.is_empty() => read(split(&own).0, slug),
        _ => Ok(own),
    }
}

/// Fills in Jekyll's `:year`, `:title` and the like.
fn filled(pattern: &Label, page: &CheckedPage, own: &str) -> Placed {
    let front = &page.document.front;
    let mut pieces = pattern.name.split(':');
    let mut address = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_lowercase());
        let date = |range| front.date.as_ref().and_then(|date| date.get(range)).map(String::from);
        let value = match &piece[..piece.len() - rest.len()] {
            "year" => date(0..4),
            "month" => date(5..7),
            "day" => date(8..10),
            "title" | "slug" => {
                Some(front.place.slug.as_ref().map_or(split(own).1, |slug| &slug.name).into())
            }
            "categories" => Some(categories(page)),
            "" => Some(":".into()),
            word => {
                let error =
                    Diagnostic::error(pattern.span, format!("quod does not know `:{word}`"));
                let known =
                    "an address may hold `:year`, `:month`, `:day`, `:title` and `:categories`";
                return Err(error.help(known).into());
            }
        };
        let undated = || Diagnostic::error(pattern.span, "this address needs the page's `date`");
        address += &value.ok_or_else(undated)?;
        address += if address.ends_with('/') { rest.trim_start_matches('/') } else { rest };
    }
    Ok(address)
}

fn categories(page: &CheckedPage) -> String {
    let extra = &page.document.front.extra;
    let Some(value) = extra.get("categories").or(extra.get("category")) else { return "".into() };
    let names: Vec<_> = match value.as_array() {
        Some(list) => list.iter().filter_map(|name| name.as_str()).collect(),
        None => value.as_str().unwrap_or_default().split_whitespace().collect(),
    };
    names.join("/").to_lowercase()
}

/// Reads an address that the author wrote. With no slash in front, it starts from `folder`.
pub fn read(folder: &str, Label { name: written, span }: &Label) -> Placed {
    let refuse = |why: &str| Diagnostic::error(*span, format!("the address `{written}` {why}"));
    let path = percent_decode_str(written).decode_utf8_lossy();
    let is_elsewhere = path.starts_with("//") || path.contains("://");
    let inside = join(if path.starts_with('/') { "" } else { folder }, &path);
    let inside = inside.filter(|_| !is_elsewhere).ok_or_else(|| {
        refuse("leads out of the site")
            .help("write a path from the site's root, such as `/old/name/`")
    })?;
    if let Some(bad) = inside.chars().find(|c| c.is_control() || "\\?#:*\"<>|".contains(*c)) {
        return Err(refuse(&format!("cannot hold `{}`", bad.escape_debug())).into());
    }
    if inside.split('/').any(|name| name.starts_with('.')) {
        return Err(refuse("would be a hidden file").into());
    }
    if inside.contains("index.html/") {
        return Err(refuse("takes `index.html` for a folder").into());
    }
    if inside.len() > LONGEST_ADDRESS || inside.split('/').any(|name| name.len() > LONGEST_NAME) {
        return Err(refuse("is too long").into());
    }
    Ok(match inside.rsplit('/').next() {
        Some("" | "index.html") => folder_of(&inside).into(),
        _ if path.ends_with(".html") || path.ends_with(".htm") => inside,
        _ => inside + "/",
    })
}

/// `Game Theory` and `game-theory` are one tag, at `tags/game-theory/`. `C`, `C++` and `C#` are three.
pub fn of_tag(Label { name, span }: &Label) -> Placed {
    let words = name.trim_start_matches('#').replace('#', " sharp").to_lowercase();
    let words: String = words.nfc().collect();
    let is_gap = |c: char| {
        c.is_whitespace() || c.is_control() || (c.is_ascii_punctuation() && !"+_".contains(c))
    };
    let slug = Vec::from_iter(words.split(is_gap).filter(|word| !word.is_empty())).join("-");
    if slug.is_empty()
        || slug.len() > LONGEST_NAME
        || name.split(['/', '\\']).any(|part| part == "..")
    {
        let error = Diagnostic::error(*span, format!("the tag `{name}` cannot name a page"));
        return Err(error.help("a tag is a word, or a few").into());
    }
    Ok(format!("tags/{slug}/"))
}

/// `None` if the path climbs out of the top.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
