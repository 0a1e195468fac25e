//! One page, with all that the rest of the book decides for it.

use std::sync::Arc;

use super::CheckedPage;
use super::bibliography::Work;
use super::outline::Outline;
use super::phrase::Phrase;
use super::text::{fill, squeeze};
use super::uses::Support;

pub struct Chapter {
    pub page: CheckedPage,
    /// The same `Arc` from one build to the next, for as long as the page is unchanged.
    pub outline: Arc<Outline>,
    /// What each of the outline's mentions reads as.
    pub mentions: Vec<Phrase>,
    /// The same as plain text.
    pub plain_mentions: Vec<String>,
    /// What each of the outline's statements leans on, if anything.
    pub supports: Vec<Option<Support>>,
    /// The works that it cites, in the order of a list of references.
    pub works: Vec<Work>,
}

impl Chapter {
    /// Some of the outline's text, on one line and with its holes filled.
    pub fn text(&self, text: &str) -> String {
        squeeze(&fill(text, |hole| Some(self.plain_mentions.get(hole)?)))
    }
}
