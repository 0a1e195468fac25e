//! `quod check --fix`: rewrites stale numbers, and no other byte.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Build, Failure};
use crate::base::source::{SourceFile, Span, decode};
use crate::book::beside::MISREAD;

/// Gives a line for each change.
pub fn apply(build: &Build) -> Result<Vec<String>, Failure> {
    let mut changes = Vec::new();
    let misread = build.diagnostics.iter().filter(|each| each.message.starts_with(MISREAD));
    let misread: Vec<_> = misread.map(|error| error.span).collect();
    let is_misread = |edit: Span| {
        misread
            .iter()
            .any(|value| value.file == edit.file && value.range().contains(&edit.range().start))
    };
    for page in &build.pages {
        let source = &page.checked.source;
        let mut edits: Vec<_> =
            page.findings.diagnostics.iter().filter_map(|each| each.replacement.as_ref()).collect();
        edits.retain(|(span, _)| !is_misread(*span));
        edits.sort_by_key(|(span, _)| span.start);
        edits.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        if edits.is_empty() {
            continue;
        }
        let path = build.folder.locate(&source.path).map_err(|error| Failure(error.to_string()))?;
        rewrite(&path, source, &edits).map_err(Failure::io("rewrite", &path))?;
        changes.extend(edits.iter().map(|(span, new)| {
            let (file, line, column) = build.place(*span);
            format!("fixed {file}:{line}:{column}: {} -> {new}", &source.text[span.range()])
        }));
    }
    Ok(changes)
}

fn rewrite(path: &Path, source: &SourceFile, edits: &[&(Span, String)]) -> std::io::Result<()> {
    let (mut bytes, permissions) = (fs::read(path)?, path.metadata()?.permissions());
    let stored = decode(&bytes);
    if stored.text != source.text {
        return Err(std::io::Error::other("it changed while it was being checked"));
    }
    if permissions.readonly() {
        return Err(std::io::ErrorKind::PermissionDenied.into());
    }
    for (span, new) in edits.iter().rev() {
        let range = span.range();
        // A line break inside the text stays as the file has it, so only the changed part is written.
        let (old, new) = (&source.text[range.clone()], new.as_str());
        let same = |a: &mut dyn Iterator<Item = (char, char)>| {
            a.take_while(|(x, y)| x == y).map(|(x, _)| x.len_utf8()).sum()
        };
        let head: usize = same(&mut old.chars().zip(new.chars()));
        let tail: usize = same(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
        let place = stored.byte_offset(range.start + head)..stored.byte_offset(range.end - tail);
        bytes.splice(place, stored.encode(&new[head..new.len() - tail]));
    }
    let mut staged =
        tempfile::Builder::new().suffix(".tmp").tempfile_in(path.parent().unwrap_or(path))?;
    staged.write_all(&bytes)?;
    staged.as_file().set_permissions(permissions)?;
    staged.as_file().sync_all()?;
    staged.persist(path)?;
    Ok(())
}
