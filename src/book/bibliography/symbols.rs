//! What LaTeX's text commands print.

use crate::book::phrase::Face;

pub enum Command {
    Text(&'static str),
    /// The combining form of an accent.
    Accent(&'static str),
    /// Sets its argument in a face, or as it is.
    Wraps(Option<Face>),
    /// Sets the rest of its group so.
    Switches(Option<Face>),
    /// Prints nothing of its argument.
    Hides,
}

/// Among them are those that MathSciNet and Zotero write.
pub fn command(name: &str) -> Option<Command> {
    use Command::{Accent, Hides, Switches, Text, Wraps};
    Some(match name {
        "emph" | "textit" | "textsl" | "mkbibemph" | "mkbibitalic" => Wraps(Some(Face::Emphasis)),
        "textbf" | "mkbibbold" => Wraps(Some(Face::Bold)),
        "textsc" => Wraps(Some(Face::SmallCaps)),
        "textsuperscript" => Wraps(Some(Face::Superscript)),
        "textsubscript" => Wraps(Some(Face::Subscript)),
        "textrm" | "textsf" | "texttt" | "textup" | "textmd" | "textnormal" | "text" | "mbox"
        | "hbox" | "underline" | "NoCaseChange" | "nolinkurl" => Wraps(None),
        "em" | "it" | "sl" | "itshape" | "slshape" => Switches(Some(Face::Emphasis)),
        "bf" | "bfseries" => Switches(Some(Face::Bold)),
        "sc" | "scshape" => Switches(Some(Face::SmallCaps)),
        "rm" | "sf" | "tt" | "upshape" | "rmfamily" | "sffamily" | "ttfamily" | "normalfont"
        | "small" | "footnotesize" | "large" => Switches(None),
        "noopsort" | "SortNoop" | "vphantom" | "hphantom" | "phantom" | "hspace" | "vspace"
        | "index" | "selectlanguage" | "foreignlanguage" => Hides,
        _ => accent(name).map(Accent).or_else(|| symbol(name).map(Text))?,
    })
}

fn accent(name: &str) -> Option<&'static str> {
    Some(match name {
        "`" => "\u{300}",
        "'" => "\u{301}",
        "^" => "\u{302}",
        "~" => "\u{303}",
        "=" => "\u{304}",
        "u" => "\u{306}",
        "." => "\u{307}",
        "\"" => "\u{308}",
        "h" => "\u{309}",
        "r" | "ocirc" => "\u{30a}",
        "H" => "\u{30b}",
        "v" => "\u{30c}",
        "d" | "udot" => "\u{323}",
        "textcommabelow" | "lfhook" => "\u{326}",
        "c" => "\u{327}",
        "k" | "polhk" => "\u{328}",
        "b" => "\u{331}",
        "cfac" => "\u{302}\u{301}",
        "cfgrv" => "\u{302}\u{300}",
        "cftil" => "\u{302}\u{303}",
        "cfudot" => "\u{302}\u{323}",
        "t" => "\u{361}",
        _ => return None,
    })
}

/// Each name, then what it prints.
const SYMBOLS: &str = r"
    aa å  AA Å  ae æ  AE Æ  oe œ  OE Œ  o ø  O Ø  l ł  L Ł  ss ß  SS ẞ  i ı  j ȷ  dh ð  DH Ð
    dj đ  DJ Đ  dbar đ  Dbar Đ  th þ  TH Þ  ng ŋ  NG Ŋ  cprime ʹ  cdprime ʺ
    & &  % %  $ $  # #  _ _  { {  } }  S §  P ¶  dag †  ddag ‡  pounds £  euro €  texteuro €
    copyright ©  textcopyright ©  textregistered ®  texttrademark ™  textdegree °  textsection §
    dots …  ldots …  textellipsis …  textendash –  textemdash —  hyphen -  slash /
    textquoteleft ‘  textquoteright ’  lq ‘  rq ’  textquotedblleft “  textquotedblright ”
    textquotesingle '  glqq „  grqq “  guillemotleft «  guillemotright »  guillemetleft «
    guillemetright »  og «  fg »  textexclamdown ¡  textquestiondown ¿  textordfeminine ª
    textordmasculine º  textnumero №  textless <  textgreater >  textbar |  textbackslash \
    textasciitilde ~  textasciicircum ^  textasciigrave `  textunderscore _  textdollar $
    textbraceleft {  textbraceright }  textbullet •  textperiodcentered ·  texttimes ×  textpm ±
    textminus −  textmu µ  textonehalf ½  texttwosuperior ²  textthreesuperior ³
    TeX TeX  LaTeX LaTeX  LaTeXe LaTeX2ε  BibTeX BibTeX  AmS AMS";

fn symbol(name: &str) -> Option<&'static str> {
    match name {
        " " | "\n" | "\t" | "\\" | ";" | ":" | "space" | "quad" | "qquad" | "enspace" | "par"
        | "newline" | "newblock" | "linebreak" => Some(" "),
        "," | "thinspace" => Some("\u{202f}"),
        "nobreakspace" => Some("\u{a0}"),
        "textquotedbl" => Some("\""),
        "" | "-" | "/" | "@" | "!" | "relax" | "protect" | "allowbreak" | "nobreak" | "xspace"
        | "unskip" | "ignorespaces" | "leavevmode" | "boldmath" => Some(""),
        _ => {
            let mut words = SYMBOLS.split_whitespace();
            let mut pairs = std::iter::from_fn(|| words.next().zip(words.next()));
            pairs.find(|(known, _)| *known == name).map(|(_, text)| text)
        }
    }
}

/// What the tags that publishers leave in a title stand for. MathML is read as its text.
pub fn tag(name: &str) -> Option<Option<Face>> {
    Some(Some(match name {
        "i" | "em" | "italic" => Face::Emphasis,
        "b" | "strong" | "bold" => Face::Bold,
        "scp" | "sc" => Face::SmallCaps,
        "sup" => Face::Superscript,
        "sub" => Face::Subscript,
        "span" | "tt" | "inline-formula" | "tex-math" | "tex" | "title" => return Some(None),
        _ => return name.starts_with("mml:").then_some(None),
    }))
}
