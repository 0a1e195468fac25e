//! Typesets the maths in a picture.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::markup::{Escaped, put};
use super::theme;
use super::typeset::Typesetter;
use crate::base::diagnostic::Diagnostic;
use crate::book::outline::Outline;
use crate::book::phrase::Piece;
use crate::book::text::HOLE;
use crate::essay::Node;
use crate::figure::{MathText, Picture};

/// Each of KaTeX's fonts, and the classes that call for it.
const FONTS: [(&str, &[&str]); 20] = [
    ("Main-Regular", &["katex"]),
    ("Math-Italic", &["mathnormal"]),
    ("Main-Italic", &["mathit", "textit"]),
    ("Main-Bold", &["mathbf", "textbf"]),
    ("Main-BoldItalic", &["textbf textit"]),
    ("Math-BoldItalic", &["boldsymbol"]),
    ("AMS-Regular", &["amsrm", "mathbb", "textbb"]),
    ("Caligraphic-Regular", &["mathcal"]),
    ("Caligraphic-Bold", &["mathcal textbf"]),
    ("Fraktur-Regular", &["mathfrak", "textfrak"]),
    ("Fraktur-Bold", &["boldfrak"]),
    ("Script-Regular", &["mathscr", "textscr"]),
    ("SansSerif-Regular", &["mathsf", "textsf"]),
    ("SansSerif-Bold", &["boldsf"]),
    ("SansSerif-Italic", &["itsf", "mathsfit"]),
    ("Typewriter-Regular", &["mathtt", "texttt"]),
    ("Size1-Regular", &["small-op", "delimsizing size1", "delim-size1"]),
    ("Size2-Regular", &["large-op", "delimsizing size2"]),
    ("Size3-Regular", &["delimsizing size3"]),
    ("Size4-Regular", &["delimsizing size4", "delim-size4"]),
];

/// Sets the words of the figure that `block` shows.
pub struct Labeller<'a> {
    pub outline: &'a Outline,
    pub block: &'a Node,
    pub typesetter: &'a mut Typesetter,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

/// The picture's SVG with its maths typeset, and with the styles and fonts that this needs inside
/// it. A viewer that cannot show HTML within SVG shows the plain reading instead.
///
/// `block` is the node that shows the picture. Bad TeX is added to `diagnostics`.
pub fn self_contained(
    picture: &Picture,
    outline: &Outline,
    block: &Node,
    diagnostics: &mut Vec<Diagnostic>,
) -> String {
    let typesetter = &mut Typesetter::default();
    let mut svg = Labeller { outline, block, typesetter, diagnostics }.replace(picture, true);
    if let Some(end) = svg.rfind("</svg>").filter(|_| picture.maths().next().is_some()) {
        svg.insert_str(end, &format!("<style>{}</style>", Escaped(&katex_styles(&svg))));
    }
    svg
}

fn katex_styles(svg: &str) -> String {
    let file = |path: &str| theme::files().get(path).map_or(&[][..], |bytes| bytes);
    let mut styles = String::new();
    for rule in String::from_utf8_lossy(file("katex/katex.min.css")).split_inclusive('}') {
        let Some((face, source)) = rule.split_once("src:url(fonts/KaTeX_") else {
            styles += rule;
            continue;
        };
        let is_used = |(font, classes): &&(&str, &[&str])| {
            source.starts_with(&format!("{font}."))
                && classes.iter().any(|class| svg.contains(class))
        };
        if let Some((font, _)) = FONTS.iter().find(is_used) {
            let data = BASE64_STANDARD.encode(file(&format!("katex/fonts/KaTeX_{font}.woff2")));
            put!(styles, "{face}src:url(data:font/woff2;base64,{data})}}");
        }
    }
    styles
}

impl Labeller<'_> {
    pub fn words(&mut self, words: &str) -> String {
        let mut html = String::new();
        for piece in self.outline.label(self.block, words).0 {
            match piece {
                Piece::Text(text) => put!(html, "{}", Escaped(&text)),
                Piece::Formula(formula, _) => match self.typesetter.formula(&formula, &[]) {
                    Ok(typeset) => html += &typeset,
                    Err(error) => {
                        self.diagnostics
                            .push(error.note(format!("in the figure's text `{words}`")));
                    }
                },
                _ => {}
            }
        }
        html
    }

    pub fn picture(&mut self, picture: &Picture) -> String {
        self.replace(picture, false)
    }

    fn replace(&mut self, picture: &Picture, keeps_reading: bool) -> String {
        let mut svg = String::new();
        let mut done = 0;
        for text in picture.maths() {
            svg += &picture.svg[done..text.range.start];
            let object = self.object(&text);
            match keeps_reading {
                true => put!(svg, "<switch>{object}{}</switch>", &picture.svg[text.range.clone()]),
                false => svg += &object,
            }
            done = text.range.end;
        }
        (svg + &picture.svg[done..]).replace(HOLE, "")
    }

    /// HTML that hangs from the text's own point. Its box has no width, so the words spill to one
    /// side or both, and a tall strut puts their baseline at a known depth whatever they hold.
    /// The layout is inline, since a file has no style sheet and a theme may have its own.
    fn object(&mut self, text: &MathText) -> String {
        let mut object =
            String::from(r#"<foreignObject requiredExtensions="http://www.w3.org/1999/xhtml""#);
        for name in ["class", "x", "y", "font-size", "transform"] {
            if let Some(value) = text.attribute(name) {
                put!(object, " {name}=\"{value}\"");
            }
        }
        let [dx, dy] = ["dx", "dy"].map(|name| match text.attribute(name).unwrap_or("0") {
            length if length.ends_with("em") => length.to_owned(),
            pixels => format!("{pixels}px"),
        });
        let side = text.anchor().replace("middle", "center");
        put!(
            object,
            concat!(
                r#" width="1" height="1" style="overflow:visible">"#,
                r#"<div xmlns="http://www.w3.org/1999/xhtml" style="display:flex;align-items:baseline;"#,
                r#"justify-content:{};width:0;margin:calc({} - 9em) 0 0 {};white-space:pre;line-height:1">"#,
                r#"<span style="height:9em"></span><span style="flex:none">{}</span></div></foreignObject>"#
            ),
            side,
            dy,
            dx,
            self.words(&text.source)
        );
        object
    }
}
