//! Links with no Markdown around them: bare addresses, and wiki links and embeds.

use pulldown_cmark::{LinkType, Tag};

use super::Inline;
use crate::base::diagnostic::Diagnostic;
use crate::essay::attributes::css_length;
use crate::essay::cut::{cut, unescape};
use crate::essay::mask::MarkKind;
use crate::essay::{Attributes, Node, NodeKind, WikiLink};

const IMAGES: [&str; 8] = ["png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "bmp"];
const LONGEST_WIKI_LINK: usize = 400;

/// The length of the address that starts `text`, without the punctuation that follows it.
fn address_length(text: &str) -> usize {
    let ends = |c: char| match c.is_ascii() {
        true => c <= ' ' || "<>\"`|{}[]^$".contains(c),
        false => !c.is_alphanumeric(),
    };
    let mut address = &text[..text.find(ends).unwrap_or(text.len())];
    address = address.split("%%").next().unwrap_or(address);
    let mut unopened = address.matches(')').count().saturating_sub(address.matches('(').count());
    loop {
        address =
            address.trim_end_matches(['.', ',', ':', ';', '?', '!', '*', '_', '~', '\'', '\\']);
        match address.strip_suffix(')').filter(|_| unopened > 0) {
            Some(shorter) => address = shorter,
            None => return address.len(),
        }
        unopened -= 1;
    }
}

impl Inline<'_, '_> {
    /// At `://`.
    pub(super) fn scheme(&mut self) {
        let before = &self.leaf.text[..self.at];
        match ["https", "http"].into_iter().find(|scheme| before.ends_with(scheme)) {
            Some(scheme) => self.bare_address(self.at - scheme.len(), 3),
            None => self.at += 3,
        }
    }

    /// Reads the address at `start`, whose host comes `skip` bytes from here.
    pub(super) fn bare_address(&mut self, start: usize, skip: usize) {
        let text = self.leaf.text.as_str();
        let host = self.at + skip;
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || ">=/@.\\".contains(c);
        let is_masked = self.masks.last().is_some_and(|(range, _)| range.end > start);
        self.at = host;
        if self.is_html
            || !self.brackets.is_empty()
            || is_masked
            || text[..start].ends_with(is_in_word)
        {
            return;
        }
        let end = host + address_length(&text[host..]);
        if !text[host..end].contains('.') || text[end..].starts_with("{{") {
            self.wasted += end - host;
            return;
        }
        let written = unescape(&cut(&self.leaf, start..end), b"_*~&#()").text;
        let address =
            if written.starts_with('w') { format!("https://{written}") } else { written.clone() };
        let span = self.leaf.span(start..end);
        let tag = Tag::Link {
            link_type: LinkType::Autolink,
            dest_url: address.into(),
            title: "".into(),
            id: "".into(),
        };
        let words = Node::new(span, NodeKind::Text(written), Vec::new());
        self.at = start;
        self.leaf_node(end, Node::new(span, NodeKind::Element(tag), vec![words]));
    }

    /// At a `^`, leaves out the name that Obsidian puts at the end of a block.
    pub(super) fn block_id(&mut self) -> bool {
        let rest = &self.rest()[1..];
        let length = rest
            .bytes()
            .take(40)
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
            .count();
        let before = &self.leaf.text[..self.at];
        let is_id = self.lines.is_some()
            && (length == 6 || length > 3 && rest[..length].contains(char::is_alphabetic))
            && rest[length..].trim_start().is_empty()
            && before.chars().next_back().is_none_or(|last| last.is_whitespace() || last == '$');
        if is_id {
            self.mask(self.at + 1 + length, MarkKind::Private);
        }
        is_id
    }

    pub(super) fn leaf_node(&mut self, end: usize, node: Node) {
        self.mask(end, MarkKind::Leaf(Box::new(node)));
    }

    /// At `[[`. False if the brackets are Markdown's, a span's or a matrix's.
    pub(super) fn wiki_link(&mut self) -> bool {
        let rest = &self.rest()[2..];
        let stop =
            rest.bytes().take(LONGEST_WIKI_LINK).position(|byte| b"[]{}\n`$<".contains(&byte));
        let Some((inside, after)) = stop.map(|stop| rest.split_at(stop)) else { return false };
        let (target, alias) = inside.split_once('|').map_or((inside, None), |(a, b)| (a, Some(b)));
        let target = target.trim_end_matches('\\').trim();
        let is_date = target.matches('-').count() == 2 && !target.contains([',', ' ']);
        let is_name =
            (target.contains(char::is_alphabetic) || is_date) && !target.starts_with(['@', '^']);
        let is_closed = after.strip_prefix("]]").is_some_and(|next| !next.starts_with(['(', '{']));
        let closes_later =
            || after.as_bytes().windows(2).take(LONGEST_WIKI_LINK).any(|pair| pair == b"]]");
        let is_rich = after.starts_with(['$', '`', '{', '[']) && alias.is_some() && closes_later();
        if is_rich && is_name && !self.is_html {
            let span = self.leaf.span(self.at..self.at + 2 + inside.len());
            let message =
                "a wiki link can hold only plain words, so this one is shown as it is typed";
            self.out.remark(Diagnostic::warning(span, message).help("write `[text](page.md)`"));
            return false;
        }
        if self.is_html || !is_name || !is_closed || inside.contains("%%") {
            return false;
        }
        let end = self.at + inside.len() + 4;
        let is_embed =
            self.leaf.text[..self.at].ends_with('!') && !self.leaf.text[..self.at].ends_with("\\!");
        let start = self.at - usize::from(is_embed);
        let span = self.leaf.span(start..end);
        let alias = alias.map(str::trim).filter(|alias| !alias.is_empty());
        let words_span = alias.map_or(span, |alias| {
            let words_end = self.at + 2 + inside.trim_end().len();
            self.leaf.span(words_end - alias.len()..words_end)
        });
        let words =
            |text: &str| vec![Node::new(words_span, NodeKind::Text(text.into()), Vec::new())];
        let extension = target.rsplit_once('.').unwrap_or_default().1.to_lowercase();
        let is_image = is_embed && IMAGES.contains(&&*extension);
        let node = if is_image {
            let link_type = LinkType::WikiLink { has_pothole: alias.is_some() };
            let dest_url = target.to_owned().into();
            let tag = Tag::Image { link_type, dest_url, title: "".into(), id: "".into() };
            let width =
                alias.and_then(|size| css_length(size.rsplit('|').next()?.split('x').next()?));
            let description = alias.filter(|_| width.is_none()).map(words).unwrap_or_default();
            let attributes = Some(Box::new(Attributes { width, ..Attributes::default() }));
            Node { attributes, ..Node::new(span, NodeKind::Element(tag), description) }
        } else {
            let (page, heading) =
                target.split_once('#').map_or((target, None), |(a, b)| (a, Some(b)));
            let text = alias
                .map_or_else(|| target.trim_start_matches('#').replace('#', " › "), String::from);
            let heading = heading.and_then(|path| path.rsplit('#').next()).map(String::from);
            let children = words(&text);
            let link = WikiLink {
                page: page.trim().into(),
                heading,
                text,
                has_alias: alias.is_some(),
                span,
            };
            Node::new(span, NodeKind::WikiLink(Box::new(link)), children)
        };
        if is_embed && !is_image {
            let message = "Obsidian would embed this, and quod only links to it";
            self.out.remark(Diagnostic::warning(span, message).help("remove the `!`"));
        }
        self.at = start;
        self.leaf_node(end, node);
        true
    }
}
