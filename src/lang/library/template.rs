//! `str.format`.

use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;
use crate::lang::machine::own_attribute;
use crate::lang::value::{Args, Value};

pub fn format(template: &str, args: Args) -> Result<Value> {
    Filler { args, automatic: 0, has_numbered: false }.fill(template, true).map(Value::from)
}

struct Filler<'a> {
    args: Args<'a>,
    /// How many `{}` have been filled.
    automatic: usize,
    has_numbered: bool,
}

impl<'a> Filler<'a> {
    /// A spec may hold fields, but theirs may not.
    fn fill(&mut self, mut rest: &str, may_nest: bool) -> Result<String> {
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            meter::spend(8 + self.args.keywords.len())?;
            let (brace, after) = rest[at..].split_at(1);
            out += &rest[..at];
            if let Some(after) = after.strip_prefix(brace) {
                out += brace;
                rest = after;
                continue;
            }
            let Some(end) = field_end(after).filter(|_| brace == "{") else {
                raise!(Value, "this format string has a lone `{brace}`")
            };
            let (name, spec) = after[..end].split_once(':').unwrap_or((&after[..end], ""));
            let value = match name.split_once('!') {
                Some((name, "r")) => self.field(name)?.repr()?.into(),
                Some((name, "s")) => self.field(name)?.to_text()?.into(),
                _ => self.field(name)?,
            };
            let spec = if may_nest { &self.fill(spec, false)? } else { spec };
            out += &value.format(spec)?;
            rest = &after[end + 1..];
        }
        Ok(out + rest)
    }

    /// What a name such as `0.rows[2]` stands for.
    fn field(&mut self, name: &str) -> Result<Value> {
        let (first, path) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
        let unsupported =
            || Fault::new(format!("`{{{name}}}` is not supported here")).help("use an f-string");
        if name.contains('!') {
            return Err(unsupported());
        }
        let mut parts = path.split(['.', '[']).skip(1);
        parts.try_fold(self.argument(first)?.clone(), |owner, part| match part.strip_suffix(']') {
            Some(key) => owner.item(&key.parse::<usize>().map_or_else(|_| key.into(), Value::from)),
            None => owner
                .class()
                .and_then(|class| own_attribute(&owner, class, part, None))
                .ok_or_else(unsupported),
        })
    }

    fn argument(&mut self, name: &str) -> Result<&'a Value> {
        let Args { positional, keywords, .. } = self.args;
        let found = if name.is_empty() {
            self.automatic += 1;
            positional.get(self.automatic - 1)
        } else if let Ok(position) = name.parse::<usize>() {
            self.has_numbered = true;
            positional.get(position)
        } else {
            keywords.iter().find(|(given, _)| &**given == name).map(|(_, value)| value)
        };
        if self.has_numbered && self.automatic > 0 {
            raise!(Value, "a format string must number all of its fields or none");
        }
        found.ok_or_else(|| {
            let class =
                if name.starts_with(char::is_alphabetic) { Raised::Key } else { Raised::Index };
            Fault::new(format!("no argument fills `{{{name}}}`"))
                .help("an f-string is simpler")
                .raising(class)
        })
    }
}

fn field_end(text: &str) -> Option<usize> {
    let mut open = 1;
    text.bytes().position(|byte| {
        open += i64::from(byte == b'{') - i64::from(byte == b'}');
        open == 0
    })
}
