//! From the bytes that editors save to plain text, and back.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// A file's text, with `\n` for every line break, and how it was stored.
#[derive(Debug)]
pub struct Decoding {
    pub text: String,
    /// The first place where the bytes were no text, with the likely cause.
    pub flaw: Option<(usize, String)>,
    encoding: &'static Encoding,
    mark_length: usize,
    /// The offsets in `text` of the line breaks that were stored as two characters.
    doubled: Vec<usize>,
}

/// The bytes are UTF-8, unless a byte-order mark says otherwise.
pub fn decode(bytes: &[u8]) -> Decoding {
    let (stored, encoding, is_malformed) = UTF_8.decode(bytes);
    let (text, doubled) = unify_line_breaks(stored.into_owned());
    let flaw = if is_malformed {
        let cause = format!("this is not {}, and may be Latin-1 or Windows-1252", encoding.name());
        Some((text.find('\u{fffd}').unwrap_or(0), cause))
    } else {
        let cause = "it holds a zero byte, as do binary files and UTF-16 with no byte-order mark";
        text.find('\0').map(|at| (at, cause.into()))
    };
    let mark_length = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    Decoding { text, flaw, encoding, mark_length, doubled }
}

fn unify_line_breaks(stored: String) -> (String, Vec<usize>) {
    if !stored.contains('\r') {
        return (stored, Vec::new());
    }
    let pairs = stored.match_indices("\r\n").enumerate();
    let doubled = pairs.map(|(earlier, (at, _))| at - earlier).collect();
    (stored.replace("\r\n", "\n").replace('\r', "\n"), doubled)
}

impl Decoding {
    /// Where an offset in the text lies in the stored bytes.
    pub fn byte_offset(&self, offset: usize) -> usize {
        let dropped = self.doubled.partition_point(|&at| at < offset);
        let length = match self.encoding == UTF_8 {
            true => offset + dropped,
            false => 2 * (self.text[..offset].encode_utf16().count() + dropped),
        };
        self.mark_length + length
    }

    /// `text` as this file would store it. encoding_rs reads UTF-16, but does not write it.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_8 {
            return text.into();
        }
        let bytes = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        text.encode_utf16().flat_map(bytes).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_one_text_and_offsets_lead_back() {
        let clean = "é\n\n𝜑 is 84\nend";
        for line_break in ["\n", "\r\n", "\r"] {
            let text = clean.replace('\n', line_break);
            let marked = format!("\u{feff}{text}");
            let little = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.into_bytes(), marked.into_bytes(), little, big] {
                let decoding = decode(&bytes);
                assert_eq!((&*decoding.text, &decoding.flaw), (clean, &None));
                let start = clean.find("84").unwrap();
                let stored = decoding.byte_offset(start)..decoding.byte_offset(start + 2);
                assert_eq!(bytes[stored], decoding.encode("84"));
            }
        }
    }

    #[test]
    fn latin_1_is_named_and_placed() {
        let (at, cause) = decode(b"a\r\ncaf\xe9").flaw.unwrap();
        assert_eq!(at, 5);
        assert!(cause.contains("Latin-1"));
    }

    #[test]
    fn utf_16_is_not_guessed_without_its_mark() {
        assert!(decode(b"a\0b\0").flaw.unwrap().1.contains("byte-order mark"));
        assert!(decode(b"\xff\xfea\0\0\xd8").flaw.unwrap().1.contains("not UTF-16LE"));
    }
}
