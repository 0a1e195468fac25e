//! Addresses, DOIs and arXiv numbers, which are not TeX but often carry its escapes.

use percent_encoding::percent_decode_str;

use crate::book::phrase::{Destination, Piece};
use crate::book::text::encode;

/// The fields that say where a work is, each as it was typed or else empty.
pub struct Places {
    pub doi: String,
    pub url: String,
    pub eprint: String,
    pub archive: String,
    pub arxiv: String,
}

impl Places {
    /// Each place once, however many fields name it.
    pub fn links(&self) -> Vec<Piece> {
        let [own_doi, url, eprint, arxiv] =
            [&self.doi, &self.url, &self.eprint, &self.arxiv].map(|text| verbatim(text));
        let may_be_arxiv = self.archive.is_empty() || self.archive.eq_ignore_ascii_case("arxiv");
        let number = [&*arxiv, if may_be_arxiv { &eprint } else { "" }, &url];
        let number = number.into_iter().find_map(arxiv_number);
        let found = [&own_doi, &eprint, &url].into_iter().find_map(|text| doi_name(text));
        let found = found.or((!own_doi.is_empty()).then_some(own_doi));
        let is_known = |address: &str| {
            let is_doi =
                |name: String| found.as_ref().is_some_and(|f| f.eq_ignore_ascii_case(&name));
            let unversioned = |number: &str| number.split('v').next().map(str::to_owned);
            doi_name(address).is_some_and(is_doi)
                || arxiv_number(address)
                    .zip(number)
                    .is_some_and(|(a, b)| unversioned(a) == unversioned(b))
        };
        let address = if url.is_empty() && eprint.contains("://") { &eprint } else { &url };
        let arxiv = number.map(|number| {
            let address = format!("https://arxiv.org/abs/{}", encode(number));
            Piece::Link(format!("arXiv:{number}"), Destination::Web(address))
        });
        let other = (!address.is_empty() && !is_known(address)).then(|| {
            let bare = address.split_once("://").map_or(&**address, |(_, rest)| rest);
            web(address, Some(bare.into()))
        });
        [found.as_deref().map(doi), arxiv, other].into_iter().flatten().collect()
    }
}

pub fn verbatim(text: &str) -> String {
    let mut text = text.trim().trim_start_matches("\\url").to_owned();
    for (command, sign) in [
        ("\\textunderscore", "_"),
        ("\\textasciitilde", "~"),
        ("$\\sim$", "~"),
        ("\\textless", "<"),
        ("\\textgreater", ">"),
        ("&amp;", "&"),
    ] {
        text = text.replace(command, sign);
    }
    text.retain(|c| !c.is_whitespace() && !c.is_control() && !"\\{}".contains(c));
    text
}

/// Only an address on the web is a link. zbMATH leaves out its scheme.
pub fn web(address: &str, text: Option<String>) -> Piece {
    let address = verbatim(address);
    let text = text.unwrap_or_else(|| address.clone());
    let start = address.split('/').next().unwrap_or_default();
    if ["http:", "https:", "ftp:"].contains(&&*start.to_ascii_lowercase()) {
        Piece::Link(text, Destination::Web(address))
    } else if start.contains('.') && !start.contains([':', '@']) && !start.starts_with('.') {
        Piece::Link(text, Destination::Web(format!("https://{address}")))
    } else {
        Piece::Text(text)
    }
}

pub fn doi(name: &str) -> Piece {
    let address = format!("https://doi.org/{}", encode(name));
    Piece::Link(format!("doi:{name}"), Destination::Web(address))
}

fn doi_name(text: &str) -> Option<String> {
    let name = match text.split_once("doi.org/") {
        Some((_, path)) => percent_decode_str(path).decode_utf8_lossy().into_owned(),
        None => text.trim_start_matches("doi:").trim_start_matches("DOI:").to_owned(),
    };
    (name.starts_with("10.") && name.contains('/')).then_some(name)
}

/// The `1206.4485v2` or `math/0410026` that `text` is, or is the address of.
pub fn arxiv_number(text: &str) -> Option<&str> {
    let starts = ["arxiv.org/abs/", "arXiv:", "arxiv:"];
    let number = starts.iter().find_map(|start| Some(text.split_once(start)?.1)).unwrap_or(text);
    let number = number.split(['[', ' ']).next()?;
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let is_serial = |text: &str| text.split('v').all(is_digits);
    let is_number = match (number.split_once('/'), number.split_once('.')) {
        (Some((archive, serial)), _) => {
            archive.bytes().all(|b| b.is_ascii_alphabetic() || b"-.".contains(&b))
                && serial.split('v').next().is_some_and(|digits| digits.len() == 7)
                && is_serial(serial)
        }
        (None, Some((month, serial))) => month.len() == 4 && is_digits(month) && is_serial(serial),
        (None, None) => false,
    };
    is_number.then_some(number)
}
