//! A PDF of one page, with shapes and images and no fonts.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;

/// The catalogue, the list of pages, the page and its content come before any image.
const FIRST_IMAGE: usize = 5;

/// A number to two places, with no needless digit.
pub struct Short(pub f64);

impl fmt::Display for Short {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Adding zero turns -0 into 0.
        write!(out, "{}", (self.0 * 100.0).round() / 100.0 + 0.0)
    }
}

pub struct Page {
    /// In points.
    pub size: (f64, f64),
    pub content: String,
    /// Of fills and of strokes, in hundredths.
    opacities: BTreeSet<[u8; 2]>,
    /// Each image, and then its mask.
    images: Vec<Vec<u8>>,
}

impl Page {
    pub fn new(size: (f64, f64)) -> Self {
        Self { size, content: String::new(), opacities: BTreeSet::new(), images: Vec::new() }
    }

    /// The operator that sets the opacity of fills and of strokes.
    pub fn opacity(&mut self, shares: [f64; 2]) -> String {
        let [fill, stroke] = shares.map(|share| (share * 100.0).round() as u8);
        if [fill, stroke] == [100, 100] {
            return String::new();
        }
        self.opacities.insert([fill, stroke]);
        format!("/O{fill}-{stroke} gs ")
    }

    /// `matrix` takes the unit square to the image's place.
    pub fn image(&mut self, png: &[u8], matrix: [f64; 6]) {
        let Some((width, height, pixels)) = decode(png) else { return };
        let number = FIRST_IMAGE + self.images.len();
        let pixels = pixels.as_chunks::<4>().0;
        let colours: Vec<_> = pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect();
        let mask: Vec<_> = pixels.iter().map(|pixel| pixel[3]).collect();
        let shared = format!("/Subtype/Image/Width {width}/Height {height}/BitsPerComponent 8");
        let entries = format!("{shared}/ColorSpace/DeviceRGB/SMask {} 0 R", number + 1);
        self.images.push(stream(&entries, &colours));
        self.images.push(stream(&format!("{shared}/ColorSpace/DeviceGray"), &mask));
        let matrix = matrix.map(|entry| Short(entry).to_string()).join(" ");
        self.content += &format!("q {matrix} cm /I{number} Do Q\n");
    }

    pub fn finish(self) -> Vec<u8> {
        let states = self.opacities.iter().map(|[fill, stroke]| {
            let [ca, stroking] = [fill, stroke].map(|share| f64::from(*share) / 100.0);
            format!("/O{fill}-{stroke}<</ca {ca}/CA {stroking}>>")
        });
        let images = (FIRST_IMAGE..FIRST_IMAGE + self.images.len()).step_by(2);
        let page = format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 {} {}]/Contents 4 0 R\
             /Resources<</ExtGState<<{}>>/XObject<<{}>>>>>>",
            Short(self.size.0),
            Short(self.size.1),
            String::from_iter(states),
            String::from_iter(images.map(|number| format!("/I{number} {number} 0 R"))),
        );
        let mut objects = vec![
            b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
            b"<</Type/Pages/Kids[3 0 R]/Count 1>>".to_vec(),
            page.into_bytes(),
            stream("", self.content.as_bytes()),
        ];
        objects.extend(self.images);

        let mut file = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n".to_vec();
        let count = objects.len() + 1;
        let mut index = format!("xref\n0 {count}\n0000000000 65535 f \n");
        for (number, object) in (1..).zip(objects) {
            index += &format!("{:010} 00000 n \n", file.len());
            file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
        }
        index +=
            &format!("trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len());
        file.extend(index.as_bytes());
        file
    }
}

fn stream(entries: &str, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    let packed = packed.expect("writing to memory cannot fail");
    let head = format!("<<{entries}/Filter/FlateDecode/Length {}>>\nstream\n", packed.len());
    [head.as_bytes(), &packed, b"\nendstream"].concat()
}

/// The width, the height, and four bytes for each pixel.
fn decode(png: &[u8]) -> Option<(u32, u32, Vec<u8>)> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    (frame.color_type == png::ColorType::Rgba).then_some((frame.width, frame.height, pixels))
}
