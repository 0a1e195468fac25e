//! How a line can start a block in CommonMark. Each function takes a line without its indentation.

use std::ops::Range;

use super::{Aside, Fold, latex};

const BLANK: [char; 2] = [' ', '\t'];

const RAW_ELEMENTS: [(&str, &str); 4] = [
    ("pre", "</pre>"),
    ("script", "</script>"),
    ("style", "</style>"),
    ("textarea", "</textarea>"),
];

const BLOCK_ELEMENTS: &str = "address article aside base basefont blockquote body caption center \
    col colgroup dd details dialog dir div dl dt fieldset figcaption figure footer form frame \
    frameset h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link main menu menuitem nav \
    noframes ol optgroup option p param search section summary table tbody td tfoot th thead \
    title tr track ul";

/// How many times `text` repeats `byte` at its start.
pub fn run_of(byte: u8, text: &str) -> usize {
    text.bytes().take_while(|next| *next == byte).count()
}

fn is_gap(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(BLANK)
}

pub fn is_rule(line: &str) -> bool {
    let Some(mark @ (b'-' | b'*' | b'_')) = line.bytes().next() else { return false };
    line.bytes().all(|byte| byte == mark || byte == b' ' || byte == b'\t')
        && line.bytes().filter(|byte| *byte == mark).count() >= 3
}

pub fn is_heading(line: &str) -> bool {
    let level = run_of(b'#', line);
    (1..=6).contains(&level) && is_gap(&line[level..])
}

pub fn is_underline(line: &str) -> bool {
    let length = run_of(b'=', line).max(run_of(b'-', line));
    length > 0 && line[length..].trim_matches(BLANK).is_empty()
}

/// The row of dashes under a table's header.
pub fn is_delimiter_row(line: &str) -> bool {
    line.bytes().all(|byte| b"|-: \t".contains(&byte)) && line.contains('|') && line.contains('-')
}

/// How many cells a row has, if each bar in it that is not escaped parts two.
pub fn cells(row: &str) -> usize {
    let row = row.trim();
    let row = row.strip_prefix('|').unwrap_or(row);
    let row = row.strip_suffix('|').unwrap_or(row);
    1 + row.matches('|').count() - row.matches("\\|").count()
}

pub fn is_statement_fence(line: &str) -> bool {
    line.starts_with(":::")
}

/// The `: meaning` under a term, in Pandoc, kramdown and Hugo.
pub fn is_definition(line: &str) -> bool {
    line.strip_prefix(':').is_some_and(|rest| is_gap(rest) && !rest.trim_matches(BLANK).is_empty())
}

/// Whether a paragraph is one term, or a few short ones, and not prose that wraps before a colon.
pub fn are_terms(paragraph: &str) -> bool {
    const LONGEST_TERM: usize = 40;
    const MOST_TERMS: usize = 8;
    let mut lines = paragraph.lines();
    !paragraph.trim_end().contains('\n')
        || lines.by_ref().take(MOST_TERMS).all(|line| line.chars().count() <= LONGEST_TERM)
            && lines.next().is_none()
}

/// Whether a formula, some code or a bracket runs on past the end of a short paragraph.
pub fn is_left_open(paragraph: &str) -> bool {
    const LONGEST: usize = 2_000;
    if paragraph.len() > LONGEST {
        return false;
    }
    let prose = String::from_iter(paragraph.split('`').step_by(2)).replace("\\$", "");
    let count =
        |signs: &[&str]| signs.iter().map(|sign| prose.matches(sign).count()).sum::<usize>();
    // A half-open interval closes with another sign than it opens with.
    paragraph.matches('`').count() % 2 == 1
        || count(&["$"]) % 2 == 1
        || count(&["(", "[", "{"]) > count(&[")", "]", "}"])
}

/// An aside's opening line, with the place of its title if it has one.
pub type AsideLine = (Aside, Option<Range<usize>>);

/// MkDocs' `!!! note "Title"`, its folded forms `???` and `???+`, and its tab `=== "Title"`.
pub fn admonition(line: &str) -> Option<AsideLine> {
    const OPENERS: [(&str, Fold); 4] =
        [("!!!", Fold::Never), ("???+", Fold::Open), ("???", Fold::Closed), ("=== ", Fold::Never)];
    let (opener, fold) = OPENERS.into_iter().find(|(opener, _)| line.starts_with(opener))?;
    let line = line.trim_end();
    let rest = line.strip_prefix(opener)?;
    let (classes, title) = match rest.split_once('"') {
        Some((classes, quoted)) => {
            let start = line.len() - quoted.len();
            (classes, Some(start..start + quoted.strip_suffix('"')?.len()))
        }
        None if opener == "=== " => return None,
        None => (rest, None),
    };
    let mut words = classes.split_whitespace();
    let kind = words.next().or(title.as_ref().map(|_| ""))?.to_lowercase();
    let are_names = classes.chars().all(|c| c.is_alphanumeric() || "-_ \t".contains(c));
    // With no title, more words than these are likelier to be an exclamation.
    let is_header = title.is_some() || words.all(|word| ["inline", "end"].contains(&word));
    (are_names && is_header).then_some((Aside { kind, fold }, title))
}

/// GitHub's `[!NOTE]`, and Obsidian's `[!note]- Title`, as the first line of a quotation.
pub fn callout(line: &str) -> Option<AsideLine> {
    let line = line.trim_end();
    let (inside, rest) = line.strip_prefix("[!")?.split_once(']')?;
    let kind = inside.split('|').next()?.trim().to_lowercase();
    let (fold, rest) = match rest.split_at_checked(1) {
        Some(("+", rest)) => (Fold::Open, rest),
        Some(("-", rest)) => (Fold::Closed, rest),
        _ => (Fold::Never, rest),
    };
    let is_name =
        !kind.is_empty() && kind.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
    let title = Some(line.len() - rest.trim_start().len()..line.len()).filter(|_| !rest.is_empty());
    (is_name && !inside.contains(['{', '\\']) && !rest.starts_with(['(', '[', '{']))
        .then_some((Aside { kind, fold }, title))
}

/// Whether the line asks for a table of contents, in any tool's words.
pub fn is_contents_marker(line: &str) -> bool {
    const MARKERS: [&str; 10] = [
        "[toc]",
        "[[toc]]",
        "[[_toc_]]",
        "{:toc}",
        "{: toc}",
        "{{< toc >}}",
        "{{<toc>}}",
        "{{% toc %}}",
        "{% toc %}",
        "\\tableofcontents",
    ];
    line.starts_with(['[', '{', '\\'])
        && MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(line.trim_end()))
}

/// The length of the run of backticks or tildes that opens a fence.
pub fn fence(line: &str) -> Option<usize> {
    let length = run_of(b'`', line).max(run_of(b'~', line));
    let info = line[length..].trim();
    // CommonMark allows no backtick after backticks, but a caption may well hold a code span.
    let is_code_span = line.starts_with('`')
        && info.split_once('`').is_some_and(|(head, _)| {
            !(head.contains("quod") && head.contains("caption=") && info.ends_with('}'))
        });
    (length >= 3 && !is_code_span).then_some(length)
}

/// The length of a list item's marker.
pub fn list_marker(line: &str) -> Option<usize> {
    let digits = line.bytes().take(10).take_while(u8::is_ascii_digit).count();
    let is_marker = match digits {
        0 => line.starts_with(['-', '+', '*']),
        1..=9 => line[digits..].starts_with(['.', ')']),
        _ => false,
    };
    (is_marker && is_gap(&line[digits + 1..]) && !is_rule(line)).then_some(digits + 1)
}

/// The length of the `[^label]` at the start of `text`.
pub fn footnote_label(text: &str) -> Option<usize> {
    let label = text.strip_prefix("[^")?;
    let end = label.find(['[', ']', '\n'])?;
    (label[end..].starts_with(']') && !label[..end].trim().is_empty()).then_some(end + 3)
}

/// The length of the `[^label]:` that starts a footnote.
pub fn footnote_marker(line: &str) -> Option<usize> {
    footnote_label(line).filter(|&end| line[end..].starts_with(':')).map(|end| end + 1)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HtmlEnd {
    BlankLine,
    Text(&'static str),
}

/// What ends the HTML block that starts here, if it is of a kind that may interrupt a paragraph.
pub fn html_block(line: &str) -> Option<HtmlEnd> {
    let rest = line.strip_prefix('<')?;
    let pairs = [("!--", "-->"), ("?", "?>"), ("![CDATA[", "]]>")];
    if let Some((_, end)) = pairs.into_iter().find(|(start, _)| rest.starts_with(start)) {
        return Some(HtmlEnd::Text(end));
    }
    if let Some(declaration) = rest.strip_prefix('!') {
        let is_named = declaration.starts_with(|c: char| c.is_ascii_alphabetic());
        return is_named.then_some(HtmlEnd::Text(">"));
    }
    let tag = rest.strip_prefix('/').unwrap_or(rest);
    let (name, after) = tag.split_at(tag.bytes().take_while(u8::is_ascii_alphanumeric).count());
    let name_ends = is_gap(after) || after.starts_with('>');
    if let Some((_, end)) = RAW_ELEMENTS.iter().find(|(raw, _)| raw.eq_ignore_ascii_case(name)) {
        return (name_ends && !rest.starts_with('/')).then_some(HtmlEnd::Text(end));
    }
    let is_block = BLOCK_ELEMENTS.split(' ').any(|block| block.eq_ignore_ascii_case(name));
    (is_block && (name_ends || after.starts_with("/>"))).then_some(HtmlEnd::BlankLine)
}

/// Whether this line ends a paragraph above it. A `lazy` line lacks some of the paragraph's prefix.
pub fn interrupts_paragraph(line: &str, lazy: bool) -> bool {
    let starts_list = list_marker(line).is_some_and(|length| {
        let counts_from_one = length == 1 || line[..length - 1].parse() == Ok(1);
        lazy || (counts_from_one && !line[length..].trim_matches(BLANK).is_empty())
    });
    starts_list
        || line.starts_with('>')
        || is_rule(line)
        || is_heading(line)
        || is_statement_fence(line)
        || admonition(line).is_some()
        || latex::environment(line).is_some()
        || fence(line).is_some()
        || html_block(line).is_some()
        || footnote_marker(line).is_some()
}
