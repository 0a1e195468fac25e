//! The methods of strings.

use super::template;
use crate::base::fault::{Fault, Raised, Result, bail, raise};
use crate::base::meter;
use crate::lang::value::{Args, Dict, Handle, Slice, Value, builtins};

builtins! {
    pub static BUILTINS;

    /// A table for `translate`.
    fn _str_maketrans(x: &Value, y: Option<&Value>, z: Option<&Value>) { translation(x, y, z) }
}

builtins! {
    pub static METHODS;

    /// The items, with this between them.
    fn join(this: &Value, iterable: &Value) {
        join(this, iterable)
    }

    /// The parts between separators, or between spaces.
    fn split(this: &Value, sep: Option<&Value>, maxsplit: Option<i64>) {
        split(this, sep, maxsplit, false)
    }

    /// As `split`, from the right.
    fn rsplit(this: &Value, sep: Option<&Value>, maxsplit: Option<i64>) {
        split(this, sep, maxsplit, true)
    }

    /// The lines.
    fn splitlines(this: &Value, keepends: Option<bool>) {
        split_lines(text(this)?, keepends == Some(true))
    }

    /// What comes before the first separator, that itself, and the rest.
    fn partition(this: &Value, sep: &Value) {
        partition(this, sep, false)
    }

    /// As `partition`, at the last separator.
    fn rpartition(this: &Value, sep: &Value) {
        partition(this, sep, true)
    }

    /// Without spaces, or certain characters, at its ends.
    fn strip(this: &Value, chars: Option<&str>) {
        strip(this, chars, true, true)
    }

    /// As `strip`, at the start.
    fn lstrip(this: &Value, chars: Option<&str>) {
        strip(this, chars, true, false)
    }

    /// As `strip`, at the end.
    fn rstrip(this: &Value, chars: Option<&str>) {
        strip(this, chars, false, true)
    }

    /// Without a prefix, if it has it.
    fn removeprefix(this: &Value, prefix: &str) {
        Ok(text(this)?.strip_prefix(prefix).map_or(this.clone(), Value::from))
    }

    /// Without a suffix, if it has it.
    fn removesuffix(this: &Value, suffix: &str) {
        Ok(text(this)?.strip_suffix(suffix).map_or(this.clone(), Value::from))
    }

    /// Whether it starts so.
    fn startswith(this: &Value, prefix: &Value, start: Option<&Value>, end: Option<&Value>) {
        has_end(this, prefix, [start, end], |text, part| text.starts_with(part))
    }

    /// Whether it ends so.
    fn endswith(this: &Value, suffix: &Value, start: Option<&Value>, end: Option<&Value>) {
        has_end(this, suffix, [start, end], |text, part| text.ends_with(part))
    }

    /// The first place of some text, or -1.
    fn find(this: &Value, sub: &Value, start: Option<&Value>, end: Option<&Value>) {
        Ok(find(this, sub, [start, end], false)?.map_or(Value::Int(-1), Value::from))
    }

    /// The last place of some text, or -1.
    fn rfind(this: &Value, sub: &Value, start: Option<&Value>, end: Option<&Value>) {
        Ok(find(this, sub, [start, end], true)?.map_or(Value::Int(-1), Value::from))
    }

    /// The first place of some text.
    fn index(this: &Value, sub: &Value, start: Option<&Value>, end: Option<&Value>) {
        find(this, sub, [start, end], false)?.ok_or_else(absent)
    }

    /// The last place of some text.
    fn rindex(this: &Value, sub: &Value, start: Option<&Value>, end: Option<&Value>) {
        find(this, sub, [start, end], true)?.ok_or_else(absent)
    }

    /// How often some text occurs, without overlaps.
    fn count(this: &Value, sub: &Value, start: Option<&Value>, end: Option<&Value>) {
        let Some((_, part)) = window(this, [start, end])? else { return Ok(Value::Int(0)) };
        let (part, sought) = (text(&part)?, paid(sub, "what is counted")?);
        Ok(match sought.as_bytes() {
            [letter] => part.bytes().filter(|byte| byte == letter).count(),
            _ => part.matches(sought).count(),
        })
    }

    /// With one text in place of another.
    fn replace(this: &Value, old: &Value, new: &str, count: Option<i64>) {
        let (text, old) = (text(this)?, paid(old, "`old`")?);
        let times = text.matches(old).count().min(at_most(count));
        meter::allocate(times, new.len() + 16).map(|()| text.replacen(old, new, times))
    }

    /// In small letters.
    fn lower(this: &Value) {
        convert(this, str::to_lowercase)
    }

    /// In capitals.
    fn upper(this: &Value) {
        convert(this, str::to_uppercase)
    }

    /// With a capital first.
    fn capitalize(this: &Value) {
        convert(this, capitalized)
    }

    /// With a capital first in each word.
    fn title(this: &Value) {
        convert(this, titled)
    }

    /// With capitals for small letters, and the reverse.
    fn swapcase(this: &Value) {
        convert(this, |text| text.chars().map(swapped).collect())
    }

    /// Whether it is all digits.
    fn isdigit(this: &Value) {
        is_digits(this)
    }

    /// Whether it is all decimal digits.
    fn isdecimal(this: &Value) {
        is_digits(this)
    }

    /// Whether it is all numerals.
    fn isnumeric(this: &Value) {
        consists_of(this, char::is_numeric)
    }

    /// Whether it is all ASCII.
    fn isascii(this: &Value) {
        Ok(text(this)?.is_ascii())
    }

    /// Whether each word has a capital first.
    fn istitle(this: &Value) {
        Ok(convert(this, titled)?.equals(this)? && text(this)?.contains(is_cased))
    }

    /// Whether it is all letters.
    fn isalpha(this: &Value) {
        consists_of(this, char::is_alphabetic)
    }

    /// Whether it is all letters and numerals.
    fn isalnum(this: &Value) {
        consists_of(this, char::is_alphanumeric)
    }

    /// Whether it is all spaces.
    fn isspace(this: &Value) {
        consists_of(this, char::is_whitespace)
    }

    /// Whether its letters are small.
    fn islower(this: &Value) {
        has_case(this, char::is_lowercase)
    }

    /// Whether its letters are capitals.
    fn isupper(this: &Value) {
        has_case(this, char::is_uppercase)
    }

    /// Padded on the right.
    fn ljust(this: &Value, width: i64, fillchar: Option<&str>) {
        pad(this, width, fillchar, |_, _| 0)
    }

    /// Padded on the left.
    fn rjust(this: &Value, width: i64, fillchar: Option<&str>) {
        pad(this, width, fillchar, |spare, _| spare)
    }

    /// Padded on both sides.
    fn center(this: &Value, width: i64, fillchar: Option<&str>) {
        pad(this, width, fillchar, |spare, width| spare / 2 + (spare & width & 1))
    }

    /// Padded with zeros after its sign.
    fn zfill(this: &Value, width: i64) {
        let text = text(this)?;
        let zeros = (width.max(0) as usize).saturating_sub(text.chars().count());
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
        meter::allocate(zeros, 1).map(|()| [sign, &"0".repeat(zeros), digits].concat())
    }

    /// With its fields filled in.
    fn format(this: &Value, args: Args) {
        template::format(text(this)?, args)
    }

    /// With its characters changed by a table from `str.maketrans`.
    fn translate(this: &Value, table: &Handle<Dict>) {
        translate(this, table)
    }
}

fn text(this: &Value) -> Result<&str> {
    paid(this, "this")
}

/// A string, with one pass over it paid for.
fn paid<'a>(value: &'a Value, what: &str) -> Result<&'a str> {
    let text = value.to_str(what)?;
    meter::spend(8 + text.len()).map(|()| text)
}

fn separator(mark: &Value) -> Result<&str> {
    match paid(mark, "the separator")? {
        "" => Err(Fault::new("the separator is empty")
            .help("`list(text)` gives the letters")
            .raising(Raised::Value)),
        mark => Ok(mark),
    }
}

fn absent() -> Fault {
    Fault::new("that text is not in this string").raising(Raised::Value)
}

/// A negative bound is no bound.
fn at_most(bound: Option<i64>) -> usize {
    bound.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX)
}

fn pieces<'a>(parts: impl Iterator<Item = &'a str>) -> Result<Value> {
    let piece = |part: &str| meter::spend(8).map(|()| Value::from(part));
    Ok(Value::list(parts.map(piece).collect::<Result<Vec<_>>>()?))
}

fn join(this: &Value, items: &Value) -> Result<Value> {
    let (glue, mut joined, mut is_first) = (text(this)?, String::new(), true);
    items.for_each(|item| {
        let piece =
            item.to_str("each item of `join`").map_err(|f| f.help("convert it with `str`"))?;
        meter::spend((glue.len() + piece.len()) / 8)?;
        for part in [if std::mem::take(&mut is_first) { "" } else { glue }, piece] {
            match part.as_bytes() {
                [] => {}
                &[letter] => joined.push(char::from(letter & 0x7f)),
                _ => joined += part,
            }
        }
        Ok(())
    })?;
    Ok(joined.into())
}

fn split(this: &Value, mark: Option<&Value>, most: Option<i64>, from_right: bool) -> Result<Value> {
    let (mut rest, most) = (text(this)?, at_most(most));
    let mark = mark.map(separator).transpose()?;
    let mut parts = Vec::new();
    loop {
        if mark.is_none() {
            rest = if from_right { rest.trim_end() } else { rest.trim_start() };
        }
        let cut = match (mark, from_right) {
            (Some(mark), false) => rest.split_once(mark),
            (Some(mark), true) => rest.rsplit_once(mark).map(|(before, after)| (after, before)),
            (None, false) => rest.split_once(char::is_whitespace),
            (None, true) => {
                rest.rsplit_once(char::is_whitespace).map(|(before, after)| (after, before))
            }
        };
        let Some((part, remainder)) = cut.filter(|_| parts.len() < most) else { break };
        meter::spend(1)?;
        parts.push(part);
        rest = remainder;
    }
    parts.extend((mark.is_some() || !rest.is_empty()).then_some(rest));
    if from_right {
        parts.reverse();
    }
    pieces(parts.into_iter())
}

fn strip(this: &Value, letters: Option<&str>, at_start: bool, at_end: bool) -> Result<Value> {
    let goes = |letter: char| letters.map_or(letter.is_whitespace(), |set| set.contains(letter));
    let text = text(this)?;
    meter::spend(text.len().saturating_mul(letters.map_or(0, str::len) / 16))?;
    let text = if at_start { text.trim_start_matches(goes) } else { text };
    Ok(if at_end { text.trim_end_matches(goes) } else { text }.into())
}

type Window<'a> = [Option<&'a Value>; 2];

/// The part that a start and an end mark out, and where it starts. There is none if
/// they cross, so that not even an empty string is found there.
fn window(this: &Value, [start, stop]: Window) -> Result<Option<(usize, Value)>> {
    if start.or(stop).is_none() {
        return Ok(Some((0, this.clone())));
    }
    let bounds = [start.cloned().into(), stop.cloned().into(), Value::None];
    let length = this.known_length().unwrap_or(0);
    let first = Slice::new(&bounds, length)?.start as usize;
    let end = Slice::new(&[Value::None, bounds[1].clone(), Value::None], length)?.count;
    let is_beyond = start.map_or(Ok(false), |start| Value::from(length).precedes(start, false))?;
    Ok((first <= end && !is_beyond).then_some((first, this.base().slice(&bounds)?)))
}

fn has_end(
    this: &Value,
    ends: &Value,
    within: Window,
    test: fn(&str, &str) -> bool,
) -> Result<Value> {
    let Some((_, part)) = window(this, within)? else { return Ok(false.into()) };
    let ends = if let Value::Tuple(ends) = ends { ends } else { std::slice::from_ref(ends) };
    let has = |found, end: &Value| Ok(found || test(part.to_str("this")?, text(end)?));
    ends.iter().try_fold(false, has).map(Value::from)
}

fn find(this: &Value, sought: &Value, within: Window, from_right: bool) -> Result<Option<usize>> {
    let Some((skipped, part)) = window(this, within)? else { return Ok(None) };
    let (part, sought) = (text(&part)?, paid(sought, "what is sought")?);
    let found = if from_right { part.rfind(sought) } else { part.find(sought) };
    Ok(found.map(|at| skipped + part[..at].chars().count()))
}

fn partition(this: &Value, mark: &Value, from_right: bool) -> Result<Value> {
    let (text, mark) = (text(this)?, separator(mark)?);
    let cut = if from_right { text.rsplit_once(mark) } else { text.split_once(mark) };
    let whole = if from_right { ["", "", text] } else { [text, "", ""] };
    Ok(Value::tuple(cut.map_or(whole, |(before, after)| [before, mark, after]).map(Value::from)))
}

fn split_lines(mut rest: &str, keeps_ends: bool) -> Result<Value> {
    let is_break =
        |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    pieces(std::iter::from_fn(|| {
        let (at, mark) = rest.match_indices(is_break).next().unwrap_or((rest.len(), ""));
        let line;
        (line, rest) = rest.split_at(at + mark.len() + usize::from(rest[at..].starts_with("\r\n")));
        (!line.is_empty()).then(|| if keeps_ends { line } else { &line[..at] })
    }))
}

fn translation(x: &Value, y: Option<&Value>, z: Option<&Value>) -> Result<Value> {
    let code = |letter: char| Value::from(u32::from(letter));
    match ([x], [y, z]) {
        ([table @ Value::Dict(_)], [None, None]) => {
            let entry = |key: Value| {
                let letter = key.as_str().map(str::parse::<char>).transpose();
                let letter = letter.map_err(|_| key.mismatch("each key", "one character"))?;
                Ok((letter.map_or_else(|| key.clone(), code), table.item(&key)?))
            };
            Value::dict(table.to_vec()?.into_iter().map(entry).collect::<Result<Vec<_>>>()?)
        }
        ([old], [Some(new), dropped]) if old.known_length() == new.known_length() => {
            let pairs = text(old)?.chars().map(code).zip(text(new)?.chars().map(code));
            let dropped = dropped.map_or(Ok(""), text)?.chars();
            Value::dict(pairs.chain(dropped.map(|letter| (code(letter), Value::None))))
        }
        _ => raise!(Value, "`maketrans` takes a dict, or two strings of one length"),
    }
}

fn translate(this: &Value, table: &Dict) -> Result<Value> {
    let mut out = String::new();
    for letter in text(this)?.chars() {
        match table.read().get(&u32::from(letter).into())? {
            None => out.push(letter),
            Some(Value::None) => {}
            Some(new @ Value::Str(_)) => out += text(new)?,
            Some(code) => out.push(code.to_char()?),
        }
    }
    Ok(out.into())
}

fn convert(this: &Value, change: fn(&str) -> String) -> Result<Value> {
    let text = text(this)?;
    meter::spend(2 * text.len()).map(|()| change(text).into())
}

fn is_cased(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

fn swapped(letter: char) -> String {
    if letter.is_lowercase() {
        letter.to_uppercase().collect()
    } else {
        letter.to_lowercase().collect()
    }
}

fn titled(text: &str) -> String {
    text.split_inclusive(|c: char| !is_cased(c)).map(capitalized).collect()
}

fn capitalized(text: &str) -> String {
    let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
    first.to_uppercase() + &rest.to_lowercase()
}

fn consists_of(this: &Value, test: fn(char) -> bool) -> Result<Value> {
    Ok((this.truthy()? && text(this)?.chars().all(test)).into())
}

fn is_digits(this: &Value) -> Result<Value> {
    if let Some(other) = text(this)?.chars().find(|c| c.is_numeric() && !c.is_ascii()) {
        bail!("only the digits 0 to 9 are known, and this has `{other}`");
    }
    consists_of(this, |letter| letter.is_ascii_digit())
}

fn has_case(this: &Value, test: fn(char) -> bool) -> Result<Value> {
    let mut cased = text(this)?.chars().filter(|letter| is_cased(*letter)).peekable();
    Ok((cased.peek().is_some() && cased.all(test)).into())
}

/// `before` says how much of the spare room, given the width, goes on the left.
fn pad(
    this: &Value,
    width: i64,
    filler: Option<&str>,
    before: fn(usize, usize) -> usize,
) -> Result<Value> {
    let text = text(this)?;
    let width = width.max(0) as usize;
    let filler = filler.unwrap_or(" ");
    if filler.chars().count() != 1 {
        raise!(Type, "the filler must be one character");
    }
    meter::allocate(width, filler.len())?;
    let spare = width.saturating_sub(text.chars().count());
    let left = before(spare, width);
    Ok([&filler.repeat(left), text, &filler.repeat(spare - left)].concat().into())
}
