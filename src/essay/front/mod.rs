//! Front matter: finds it, and reads the keys that we know.

mod date;
mod draft;
mod formats;
mod locate;
mod place;

use std::ops::Range;

use serde_json::Value;

use super::cut::cut_trimmed;
use super::inline::{Inline, private};
use super::mask::{Line, Masked, lookalikes};
use super::tex::tex_directive;
use super::{Dialect, FrontMatter};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Excerpt, SourceFile};
pub use date::dated;
use formats::Entry;
pub use place::Placement;

const KEYS: [&str; 18] = [
    "title",
    "description",
    "author",
    "authors",
    "date",
    "order",
    "weight",
    "draft",
    "toc",
    "given",
    "macros",
    "dialect",
    "tags",
    "slug",
    "permalink",
    "aliases",
    "menu",
    "extra",
];

type Read<T> = Result<T, Box<Diagnostic>>;

/// Gives the front matter and where the body starts. The title and description go to `out`.
pub fn read(out: &mut Masked) -> (FrontMatter, usize) {
    let (mut front, body_start) = read_fenced(out);
    front.draft |= draft::is_declared_astray(&out.file.text[body_start..]);
    // Jekyll's folder for them.
    front.draft |= out.file.path.contains("/_drafts/");
    front.date = front.date.or_else(|| date::in_path(&out.file.path).map(String::from));
    (front, body_start)
}

fn read_fenced(out: &mut Masked) -> (FrontMatter, usize) {
    let (file, mut front) = (out.file, FrontMatter::default());
    let (is_toml, inside, end) = match find(&file.text) {
        Ok(Some(found)) => found,
        Ok(None) => return (front, 0),
        Err(fence) => {
            let help = format!("end it with a line of `{}`", &file.text[fence.clone()]);
            let error =
                Diagnostic::error(file.span(fence.clone()), "the front matter is never closed");
            out.report(error.help(help));
            return (front, fence.end);
        }
    };
    let text = Excerpt::new(file.id, inside.start, &file.text[inside]);
    match if is_toml { formats::toml(&text) } else { formats::yaml(&text) } {
        Ok(mut entries) => {
            front.draft = entries.iter().any(|entry| draft::is_declared(&entry.key, &entry.value));
            // The title is read in the dialect.
            entries.sort_by_key(|entry| entry.key != "dialect");
            out.diagnostics.extend(
                entries.iter().filter(|_| !is_toml).filter_map(|entry| cut_at_hash(entry, file)),
            );
            for entry in entries.into_iter().filter(|entry| !entry.value.is_null()) {
                if let Err(fault) = set(&mut front, entry, out) {
                    out.report(*fault);
                }
            }
        }
        Err(fault) => out.report(*fault),
    }
    (front, end)
}

/// Whether it is TOML, what is between the fences, and where the body starts.
type Found = (bool, Range<usize>, usize);

/// The fault is an opening fence with no partner.
fn find(text: &str) -> Result<Option<Found>, Range<usize>> {
    let start = text.len() - after_comments(text).len();
    let mut lines = text[start..].split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let (fence, inside) = (first.trim_end(), start + first.len());
    let is_front_matter = match fence {
        "---" => starts_like_yaml(&text[inside..]),
        "+++" => text[inside..].contains('=') || text[inside..].contains("+++"),
        _ => false,
    };
    if !is_front_matter {
        return Ok(None);
    }
    let mut at = inside;
    for line in lines {
        if line.trim_end() == fence || (fence == "---" && line.trim_end() == "...") {
            return Ok(Some((fence == "+++", inside..at, at + line.len())));
        }
        at += line.len();
    }
    Err(start..start + fence.len())
}

/// What follows the blank lines and the comments that `text` starts with.
fn after_comments(mut text: &str) -> &str {
    loop {
        let content = text.trim_start();
        let comments = [("<!--", "-->"), (private::DELIMITER, private::DELIMITER)];
        let after = |(open, close)| Some(content.strip_prefix(open)?.split_once(close)?.1);
        match comments.into_iter().find_map(after) {
            Some(rest) => text = rest,
            // Indentation would make the fence code.
            None if text[..text.len() - content.len()].ends_with("    ") => return text,
            None => return content,
        }
    }
}

/// An essay may also open with a rule, and then prose follows.
fn starts_like_yaml(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    let line = first.trim_start_matches(['"', '\'']);
    let end = line.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).unwrap_or(line.len());
    let (key, after) = line.split_at(end);
    let is_key = !key.is_empty() && after.trim_start_matches(['"', '\'', ' ']).starts_with(':');
    KEYS.contains(&key) || (!text.starts_with('\n') && (is_key || first == "---"))
}

fn set(front: &mut FrontMatter, entry: Entry, out: &mut Masked) -> Read<()> {
    let key = entry.key.as_str();
    if !["title", "description", "macros"].contains(&key) {
        refuse_checks(&entry, out);
    }
    match key {
        "title" => write_line(Line::Title, excerpt(&entry, out)?, out),
        "description" => write_line(Line::Description, excerpt(&entry, out)?, out),
        "author" | "authors" => front.authors.extend(authors(&entry)?),
        "date" => front.date = Some(date::read(&entry)?),
        "order" | "weight" => {
            front.order =
                Some(entry.value.as_i64().ok_or_else(|| wrong(&entry, "a whole number"))?);
        }
        "draft" => {
            front.is_finished = !flag(&entry)?;
            front.draft |= !front.is_finished;
        }
        // Other tools list the sections here, or their settings.
        "toc" if entry.value.is_array() || entry.value.is_object() => front.toc = Some(true),
        "toc" => front.toc = Some(flag(&entry)?),
        "dialect" => {
            let dialect = serde_json::from_value::<Dialect>(entry.value.clone());
            front.dialect =
                Some(dialect.map_err(|_| wrong(&entry, "`github`, `jekyll` or `quod`"))?);
            out.origin.dialect = front.dialect;
        }
        "given" => {
            let quote = "quote each one, as in `[\"# geese\"]`";
            let wrong = || wrong(&entry, "a pattern or a list of patterns").help(quote);
            front.given = entry.texts.clone().ok_or_else(wrong)?;
        }
        "macros" => {
            let macros = excerpt(&entry, out)?;
            if let Some(range) = tex_directive(&macros.text) {
                let error =
                    Diagnostic::error(macros.span(range), "a macro cannot hold a directive");
                return Err(error.help("write it in the formula itself").into());
            }
            front.macros = Some(macros);
        }
        _ => {
            let read =
                front.place.read(&entry, place::is_jekyll(&out.file.path, out.origin.dialect));
            keep(front, entry, out);
            read?;
        }
    }
    Ok(())
}

/// Another tool's keys are welcome, unless one looks like a slip for ours.
fn keep(front: &mut FrontMatter, entry: Entry, out: &mut Masked) {
    let lower = entry.key.to_lowercase();
    let is_near = |ours: &&str| {
        let allowed = if ours.len() > 4 { 1 + ours.len() / 8 } else { 0 };
        let is_swap = || lower.len() == ours.len() && ours.chars().all(|c| lower.contains(c));
        lower.len() < 20
            && strsim::osa_distance(&lower, ours) <= allowed.max(usize::from(is_swap()))
    };
    let is_foreign = KEYS.contains(&&*entry.key) || entry.key == "height";
    if let Some(near) = KEYS.into_iter().find(is_near).filter(|_| !is_foreign) {
        let message = format!("`{}` is not a key that quod reads", entry.key);
        out.report(
            Diagnostic::warning(entry.key_span, message).help(format!("did you mean `{near}`?")),
        );
    }
    match entry.value {
        Value::Object(table) if entry.key == "extra" => front.extra.extend(table),
        value => drop(front.extra.insert(entry.key, value)),
    }
}

/// In YAML, `title: Game #3` is "Game" and a comment.
fn cut_at_hash(entry: &Entry, file: &SourceFile) -> Option<Diagnostic> {
    let value = file.text.get(entry.key_span.end as usize..)?.split_once(':')?.1.lines().next()?;
    let is_plain = !value.trim_start().starts_with(['"', '\'', '|', '>']);
    let (_, comment) = value.split_once(" #").filter(|_| is_plain)?;
    let is_remark = comment.starts_with(' ') && !comment.trim_start().starts_with(char::is_numeric);
    if is_remark || !["title", "description"].contains(&&*entry.key) {
        return None;
    }
    let end =
        entry.key_span.end as usize + file.text[entry.key_span.end as usize..].find(" #")? + 1;
    let message = format!("`#` starts a comment, so the {} ends here", entry.key);
    let warning = Diagnostic::warning(file.span(end..end + 1 + comment.len()), message);
    Some(warning.help("put the text in single quotes"))
}

/// Braces may be another tool's template, but a check is surely meant for us.
fn refuse_checks(entry: &Entry, out: &mut Masked) {
    let source = out.file.text.get(entry.span.range()).unwrap_or_default();
    if let Some(range) =
        lookalikes(source).find(|range| source[range.start..].starts_with([']', '\\']))
    {
        let start = entry.span.start as usize;
        let span = out.file.span(start + range.start..start + range.end);
        let error = Diagnostic::error(span, format!("a directive cannot stand in `{}`", entry.key));
        out.report(error.help("in front matter, only `title` and `description` are Markdown"));
    }
}

fn write_line(line: Line, text: Excerpt, out: &mut Masked) {
    let text = cut_trimmed(&text, 0..text.text.len());
    if !text.text.is_empty() {
        let span = text.whole();
        let inline = Inline::new(text, out).scan().finish();
        out.line(span, line, Some(inline));
        out.text.push(span.start as usize, "\n");
    }
}

fn wrong(entry: &Entry, wanted: &str) -> Diagnostic {
    Diagnostic::error(entry.span, format!("`{}` must be {wanted}", entry.key))
}

fn flag(entry: &Entry) -> Read<bool> {
    Ok(entry.value.as_bool().ok_or_else(|| wrong(entry, "`true` or `false`"))?)
}

fn excerpt(entry: &Entry, out: &Masked) -> Read<Excerpt> {
    let is_one_text = |texts: &&Vec<String>| entry.key == "macros" || texts.len() == 1;
    let texts = entry.texts.as_ref().filter(is_one_text);
    let text =
        texts.ok_or_else(|| wrong(entry, "text").help("put it in single quotes"))?.join("\n");
    if text.contains(|c: char| c.is_control() && c != '\n' && c != '\t')
        || has_escaped_tab(entry, out)
    {
        let message = format!("a backslash in `{}` was read as an escape", entry.key);
        let help = "put TeX in single quotes, where a backslash is only a backslash";
        return Err(Diagnostic::error(entry.span, message).help(help).into());
    }
    Ok(locate::value(out.file, entry.span, &text))
}

/// In double quotes, `\times` is a tab and `imes`.
fn has_escaped_tab(entry: &Entry, out: &Masked) -> bool {
    let source = out.file.text.get(entry.span.range()).unwrap_or_default();
    entry.value.as_str().is_some_and(|text| text.contains('\t')) && !source.contains('\t')
}

fn authors(entry: &Entry) -> Read<Vec<String>> {
    let name = |author: &Value| {
        let name = author.get("name").unwrap_or(author);
        let part = |key: &str| name.get(key)?.as_str();
        let in_parts = || Some(format!("{} {}", part("given")?, part("family")?));
        name.as_str().or(part("literal")).map(String::from).or_else(in_parts)
    };
    let list = entry.value.as_array().map_or(std::slice::from_ref(&entry.value), Vec::as_slice);
    let names = entry.texts.clone().or_else(|| list.iter().map(name).collect());
    let names = names.ok_or_else(|| wrong(entry, "a name or a list of names"))?;
    if names.iter().any(|name| private::find(name).is_some()) {
        return Err(wrong(entry, "a name with no `%%` comment in it").into());
    }
    Ok(names)
}
