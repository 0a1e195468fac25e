//! Chinese and Japanese, which put no space between words.

fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{2e80}'..='\u{312f}'
            | '\u{31a0}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '\u{ff01}'..='\u{ff9f}'
            | '\u{20000}'..='\u{3ffff}'
    )
}

/// Whether a line break between these two texts is no space. Marks of emphasis do not count.
pub fn joins(before: &str, after: &str) -> bool {
    let last = before.trim_end_matches([' ', '*', '_']).chars().next_back();
    let Some(last) = last.filter(|last| is_unspaced(*last)) else { return false };
    let next = after.trim_start_matches([' ', '\t', '>', '*', '_']);
    !last.is_alphanumeric() || next.starts_with(is_unspaced)
}
