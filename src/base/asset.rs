//! A file that the site publishes beside its pages.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asset {
    /// From the root of the site, with no leading slash.
    pub path: String,
    pub bytes: std::sync::Arc<Vec<u8>>,
}
