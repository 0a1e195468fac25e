//! Wiki links, which name a page by its file's name or its title, wherever it is in the book.

use std::sync::Arc;

use super::Outline;
use super::headings::slug;
use crate::base::diagnostic::Diagnostic;
use crate::essay::{EXTENSIONS, WikiLink};

/// In lower case, with a slash before each part, no extension, and a hyphen for each space.
pub fn comparable(path: &str) -> String {
    let path = path.to_lowercase().replace(' ', "-");
    let stem = path.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension));
    let stem = stem.map_or(&*path, |(stem, _)| stem);
    format!("/{}", stem.trim_start_matches(['.', '/']).trim_end_matches("/index"))
}

impl Outline {
    /// The page and the anchor that a link on page `from` leads to.
    pub fn follow(
        link: &WikiLink,
        from: usize,
        outlines: &[Arc<Self>],
    ) -> Result<(usize, String), Box<Diagnostic>> {
        let missing = |message: String| {
            let help = "it is shown as plain text; write `\\[[` for the brackets themselves";
            Box::new(Diagnostic::warning(link.span, message).help(help))
        };
        let page = if link.page.is_empty() { Some(from) } else { find(&link.page, from, outlines) };
        let page = page.ok_or_else(|| {
            missing(format!("this wiki link leads nowhere: there is no page `{}`", link.page))
        })?;
        let outline = &outlines[page];
        // `#^id` names a paragraph, which has no anchor here.
        let Some(heading) = link.heading.as_ref().filter(|name| !name.starts_with('^')) else {
            return Ok((page, "top".into()));
        };
        let wanted = slug(heading);
        let titled = outline.headings.iter().find(|each| slug(&each.title) == wanted);
        let named = || outline.anchors.get(heading).or(outline.anchors.get(&wanted));
        match titled.map(|each| &each.anchor).or_else(named) {
            Some(anchor) => Ok((page, anchor.clone())),
            None => Err(missing(format!("this wiki link's page has no heading `{heading}`"))),
        }
    }
}

/// Of several files with one name, the nearest is meant.
fn find(name: &str, from: usize, outlines: &[Arc<Outline>]) -> Option<usize> {
    let wanted = comparable(name);
    let here = outlines[from].wiki_path.split('/');
    let distance = |page: &usize| {
        let parts = outlines[*page].wiki_path.split('/');
        let shared = parts.clone().zip(here.clone()).take_while(|(a, b)| a == b).count();
        (std::cmp::Reverse(shared), parts.count())
    };
    let named = (0..outlines.len()).filter(|page| outlines[*page].wiki_path.ends_with(&wanted));
    let titled = || outlines.iter().position(|each| each.title.eq_ignore_ascii_case(name));
    named.min_by_key(distance).or_else(titled)
}
