//! An image with a palette, as a `data:` address.

use std::io::Write;

use base64::Engine;
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

use crate::base::fault::{Fault, Result};

/// Each pixel is an index into `palette`, whose first colour is transparent.
pub fn address(width: usize, pixels: &[u8], palette: &[[u8; 3]]) -> Result<String> {
    let rows: Vec<u8> = pixels.chunks(width).flat_map(|row| [&[0], row].concat()).collect();
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let packed = encoder.write_all(&rows).and_then(|()| encoder.finish());
    let packed =
        packed.map_err(|error| Fault::new(format!("this image could not be packed: {error}")))?;

    let sides = [width, pixels.len() / width].map(|side| (side as u32).to_be_bytes());
    let eight_bit_palette = [8, 3, 0, 0, 0];
    let header = [sides.as_flattened(), &eight_bit_palette].concat();
    let chunks: [(&[u8; 4], &[u8]); 5] = [
        (b"IHDR", &header),
        (b"PLTE", palette.as_flattened()),
        (b"tRNS", &[0]),
        (b"IDAT", &packed),
        (b"IEND", &[]),
    ];
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in chunks {
        let mut crc = Crc::new();
        crc.update(kind);
        crc.update(data);
        file.extend(
            [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat(),
        );
    }
    Ok(format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(file)))
}
