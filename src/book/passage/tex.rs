//! What a reader sees of the TeX in a passage.

use crate::number::TIGHT_COMMA;

/// Commands whose argument is a name, an address or a length.
const SILENT: &str = "label ref eqref tag cite href url color textcolor colorbox hspace vspace \
    phantom hphantom vphantom raisebox rule begin end";
/// Commands that a bare length follows.
const SPACERS: [&str; 4] = ["kern", "mkern", "hskip", "mskip"];
/// Commands that only change how their argument looks.
const STYLES: &str = "mathrm mathbf mathit mathsf mathtt boldsymbol operatorname mbox left right \
    quad qquad displaystyle";

/// What the start of `tex` shows, and its length.
pub fn token<'a>(tex: &'a str, in_text: &mut bool) -> (&'a str, usize) {
    let spellings = [
        ("{,}", TIGHT_COMMA),
        ("{.}", "."),
        ("\\,", "\u{2009}"),
        ("\\%", "%"),
        ("\\!", ""),
        ("~", " "),
    ];
    if let Some((spelling, shown)) =
        spellings.iter().find(|(spelling, _)| tex.starts_with(spelling))
    {
        return (shown, spelling.len());
    }
    let letters = |text: &str| text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let Some(command) = tex.strip_prefix('\\') else {
        *in_text &= !tex.starts_with('}');
        if tex.starts_with('%') {
            return (" ", tex.find('\n').unwrap_or(tex.len()));
        }
        let length = tex.ceil_char_boundary(letters(tex).max(1));
        return (&tex[..length], length);
    };
    let (name, after) = command.split_at(letters(command));
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    match name {
        "" if after.starts_with("\\[") => (" ", 2 + setting(&after[1..], '[', ']')),
        "" => (" ", tex.ceil_char_boundary(2)),
        _ if is_among(SILENT) => (" ", 1 + name.len() + setting(after, '{', '}')),
        _ if SPACERS.contains(&name) => {
            (" ", tex.len() - after.trim_start_matches(|c| " -.0123456789".contains(c)).len())
        }
        _ if name.starts_with("text") || is_among(STYLES) => {
            *in_text |= after.starts_with('{');
            (" ", 1 + name.len())
        }
        _ => (&tex[..1 + name.len()], 1 + name.len()),
    }
}

/// The length of the bracketed argument that starts `tex`, if it is a short one.
fn setting(tex: &str, open: char, close: char) -> usize {
    let head = &tex[..tex.floor_char_boundary(300)];
    let is_there = head.trim_start_matches('*').starts_with(open);
    head.find(close).filter(|_| is_there).map_or(0, |end| end + 1)
}
