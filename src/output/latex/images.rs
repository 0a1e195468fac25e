//! The author's own images.

use super::Writer;
use super::tables::LINE_POINTS;
use crate::output::export::tree::{Image, Target};

/// Each format that pdflatex reads, and how its files start.
const FORMATS: [(&str, &[u8]); 3] =
    [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("jpg", b"\xff\xd8\xff")];

impl Writer<'_, '_> {
    /// An image in a format that pdflatex cannot read gives way to a twin that it can.
    pub fn image(&mut self, image: &Image) -> String {
        let help = match &image.target {
            Target::File { path, bytes, .. } => {
                let stem = path.rsplit_once('.').map_or(&**path, |(stem, _)| stem);
                let open = self.bundle.export.open;
                let twins = FORMATS.iter().filter_map(|(end, _)| open(&format!("{stem}.{end}")));
                let readable = std::iter::once(bytes.clone()).chain(twins).find_map(|bytes| {
                    let (end, _) = FORMATS.iter().find(|(_, start)| bytes.starts_with(start))?;
                    Some((end, bytes))
                });
                if let Some((end, bytes)) = readable {
                    let name = self.bundle.figure(stem.rsplit('/').next().unwrap_or(stem));
                    self.bundle.add_beside(&format!("{name}.{end}"), bytes);
                    let size = size(image);
                    return format!("\\quodfit{{\\includegraphics[{size}]{{{name}.{end}}}}}");
                }
                "put a PDF, PNG or JPEG of the same name beside it"
            }
            _ => "keep a copy beside the essay, as a PDF, PNG or JPEG",
        };
        let message = "pdflatex cannot show this image, and will print its description".into();
        self.warn(image.span, message, help);
        let words = format!("{{[{}]}}", self.text(&image.description, image.span));
        self.link(&image.target).unwrap_or_default() + &words
    }
}

/// The options of `\includegraphics`. Left to itself, it makes a pixel a whole point.
fn size(image: &Image) -> String {
    let option = |(name, size): (&str, &Option<String>)| {
        let size = size.as_ref()?;
        let (number, unit) = size
            .split_at(size.find(|c: char| c != '.' && !c.is_ascii_digit()).unwrap_or(size.len()));
        let number = number.parse::<f64>().ok().filter(|number| *number > 0.0)?;
        let points = match unit {
            "%" if name == "width" => {
                return Some(format!("width={:.2}\\linewidth", number.min(100.0) / 100.0));
            }
            "" | "px" => 0.75,
            "pt" => 1.0,
            "mm" => 72.0 / 25.4,
            "cm" => 72.0 / 2.54,
            "in" => 72.0,
            "em" | "rem" => 11.0,
            _ => return None,
        };
        Some(format!("{name}={:.1}bp", (number * points).clamp(1.0, 2.0 * LINE_POINTS)))
    };
    let options =
        Vec::from_iter(["width", "height"].into_iter().zip(&image.size).filter_map(option));
    if options.is_empty() { "scale=.75".into() } else { options.join(",") }
}
