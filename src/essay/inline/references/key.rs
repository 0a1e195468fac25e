//! Where the name after an `@` ends.

/// Far longer than any key.
const LONGEST_BRACED: usize = 300;

/// The name at the start of `text`, and the length that it takes there. `before` ends at the `@`.
pub fn read<'t>(before: &str, text: &'t str, in_brackets: bool) -> Option<(&'t str, usize)> {
    let (name, length) = match text.strip_prefix('{') {
        Some(inside) => braced(inside).map(|name| (name, name.len() + 2))?,
        None if text.starts_with(|c: char| c.is_ascii_digit()) && !in_brackets => return None,
        None => Some(bare(text, in_brackets)).map(|name| (name, name.len()))?,
    };
    (!name.is_empty() && !is_address(before, name)).then_some((name, length))
}

fn braced(inside: &str) -> Option<&str> {
    let is_end = |byte: u8| byte.is_ascii_whitespace() || b"{}".contains(&byte);
    let end = inside.bytes().take(LONGEST_BRACED).position(is_end)?;
    inside[end..].starts_with('}').then(|| &inside[..end])
}

/// Punctuation belongs to a name only between letters or digits.
fn bare(text: &str, in_brackets: bool) -> &str {
    let may_mix_scripts = in_brackets && text.starts_with(is_unspaced);
    let mut end = 0;
    let mut after_mark = false;
    for (at, character) in text.char_indices() {
        let follows_latin = end == at && text[..at].ends_with(|c| !is_unspaced(c));
        match character {
            _ if is_unspaced(character) && follows_latin && !may_mix_scripts => break,
            _ if character.is_alphanumeric() => {
                end = at + character.len_utf8();
                after_mark = false;
            }
            // Elsewhere a final underscore closes emphasis.
            '_' if in_brackets && text[at + 1..].starts_with([']', ';', ',']) && end > 0 => {
                end = at + 1
            }
            '_' => {}
            '/' if text[..at].ends_with([':', '/']) => {}
            '-' | ':' | '.' | '/' | '#' | '+' | '&' if !after_mark && at > 0 => after_mark = true,
            _ => break,
        }
    }
    &text[..end]
}

/// Thai, Japanese, Chinese and Korean put no space between a name and the words around it.
fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{e00}'..='\u{e7f}'
            | '\u{3005}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7af}'
            | '\u{f900}'..='\u{faff}'
            | '\u{20000}'..='\u{3ffff}'
    )
}

/// Whether the `@` between these is part of an e-mail address or a URL.
fn is_address(before: &str, name: &str) -> bool {
    let user = before.strip_suffix(['.', '_', '-', '+']).unwrap_or(before).trim_end_matches('\\');
    let is_domain = || {
        name.rsplit_once('.')
            .is_some_and(|(_, top)| top.len() > 1 && top.bytes().all(|b| b.is_ascii_alphabetic()))
    };
    user.ends_with(|c: char| c.is_alphanumeric() && (!is_unspaced(c) || is_domain()))
        || before.ends_with(['/', '=', '@'])
}
