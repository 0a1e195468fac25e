//! What front matter says of a page's place in a site, in other tools' words too.

use serde_json::Value;

use super::formats::Entry;
use super::{Read, date, wrong};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::essay::inline::private;
use crate::essay::{Dialect, Label};

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub tags: Vec<Label>,
    /// Stands for the last part of the address.
    pub slug: Option<Label>,
    /// Stands for all of it.
    pub permalink: Option<Label>,
    /// Former addresses. One with no slash in front starts from the folder that the page is in.
    pub aliases: Vec<Label>,
    /// Whether it is in the header, and outside the reading order.
    pub in_menu: bool,
}

impl Placement {
    /// Passes over any other key. `is_jekyll` says whether spaces part the tags in one string.
    pub(super) fn read(&mut self, entry: &Entry, is_jekyll: bool) -> Read<()> {
        match entry.key.as_str() {
            "tags" => self.tags = tags(entry, is_jekyll)?,
            "slug" => self.slug = single(entry)?,
            "permalink" => self.permalink = single(entry)?,
            // Hugo's word, which other tools use for a page on another site.
            "url" if entry.value.as_str().is_some_and(is_from_root) => {
                self.permalink = self.permalink.take().or(single(entry)?);
            }
            "aliases" => self.aliases.extend(list(entry)?),
            "redirect_from" => self.aliases.extend(list(entry)?.into_iter().map(from_root)),
            // Hugo names the menu, or gives its settings.
            "menu" | "menus" => self.in_menu = entry.value != Value::Bool(false),
            _ => {}
        }
        Ok(())
    }
}

fn is_from_root(address: &str) -> bool {
    address.starts_with('/') && !address.starts_with("//")
}

fn from_root(address: Label) -> Label {
    let slash = if address.name.starts_with('/') { "" } else { "/" };
    Label { name: format!("{slash}{}", address.name), ..address }
}

fn list(entry: &Entry) -> Read<Vec<Label>> {
    let unread =
        || Diagnostic { severity: Severity::Warning, ..wrong(entry, "text, or a list of it") };
    let texts = entry.texts.as_ref().ok_or_else(unread)?;
    if texts.iter().any(|text| private::find(text).is_some()) {
        return Err(wrong(entry, "text with no `%%` comment in it").into());
    }
    let texts = texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty());
    Ok(texts.map(|text| Label { name: text.into(), span: entry.span }).collect())
}

fn single(entry: &Entry) -> Read<Option<Label>> {
    if !entry.value.is_string() && !entry.value.is_number() {
        return Err(wrong(entry, "text").into());
    }
    Ok(list(entry)?.pop())
}

fn tags(entry: &Entry, is_jekyll: bool) -> Read<Vec<Label>> {
    let tags = list(entry)?;
    let (Value::String(_), [only]) = (&entry.value, &tags[..]) else { return Ok(tags) };
    let gap = if is_jekyll && !only.name.contains(',') { ' ' } else { ',' };
    let names = only.name.split(gap).map(str::trim).filter(|name| !name.is_empty());
    Ok(names.map(|name| Label { name: name.into(), span: only.span }).collect())
}

pub(super) fn is_jekyll(path: &str, dialect: Option<Dialect>) -> bool {
    dialect.map_or_else(|| date::in_path(path).is_some(), |dialect| dialect == Dialect::Jekyll)
}
