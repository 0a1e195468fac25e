//! A file that the site publishes beside its pages.

use std::io::Write;
use std::sync::Arc;

use flate2::{Compression, write::GzEncoder};

use super::fault::{Fault, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asset {
    /// From the root of the site, with no leading slash.
    pub path: String,
    pub bytes: Arc<Vec<u8>>,
}

impl Asset {
    /// Named by its content. The name ends in `.bin`, since some hosts unpack a `.gz` on the way
    /// and some do not.
    pub fn compressed(folder: &str, bytes: &[u8]) -> Result<Self> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
        let packed =
            packed.map_err(|error| Fault::new(format!("cannot compress a file: {error}")))?;
        let path = format!("{folder}/{}.bin", &blake3::hash(&packed).to_hex()[..16]);
        Ok(Self { path, bytes: Arc::new(packed) })
    }
}
