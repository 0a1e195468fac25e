//! An image with a palette, as a `data:` address.

use base64::Engine;
use png::{ColorType, Encoder, EncodingError, Filter};

use crate::base::fault::{Fault, Result};

/// Each pixel is an index into `palette`, whose first colour is transparent.
pub fn address(width: usize, pixels: &[u8], palette: &[[u8; 3]]) -> Result<String> {
    let file = encode(width, pixels, palette)
        .map_err(|error| Fault::new(format!("this image could not be packed: {error}")))?;
    Ok(format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(file)))
}

fn encode(
    width: usize,
    pixels: &[u8],
    palette: &[[u8; 3]],
) -> std::result::Result<Vec<u8>, EncodingError> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_trns(&[0][..]);
    // Differences between palette indices pack no better than the indices.
    encoder.set_filter(Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(file)
}
