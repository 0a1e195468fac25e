//! Data files beside the page.

use std::sync::Arc;

use super::table;
use crate::budget;
use crate::data::{self, Column, Comments, CsvOptions, Json, TextColumns};
use crate::eval::native::{Args, Builtin};
use crate::eval::run;
use crate::eval::value::Value;
use crate::fault::{Result, bail};
use crate::source::SourceFile;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("read_lines", read_lines),
    Builtin::new("read_csv", read_csv),
    Builtin::new("read_json", |args| {
        json_value(data::read_json(&*open(args.exactly(["path"])?[0])?)?)
    }),
];

fn open(path: &Value) -> Result<Arc<SourceFile>> {
    let path = path.to_str("the path")?;
    if path.starts_with(['/', '\\', '~']) || path.contains(':') {
        bail!("`{path}` leads outside the book: a path is relative to the page");
    }
    let file = run::read(&(run::page_folder() + path))?;
    budget::allocate(file.text.len(), 8).map(|()| file)
}

fn read_lines(args: Args) -> Result<Value> {
    let ([path], [raw]) = args.bind(["path"], ["raw"])?;
    let file = open(path)?;
    let lines = match raw.map_or(Ok(false), |raw| raw.to_bool("`raw`"))? {
        true => file.text.lines().collect(),
        false => data::read_lines(&file),
    };
    let paid = |line: &str| budget::spend(8).map(|()| Value::from(line));
    Ok(Value::list(lines.into_iter().map(paid).collect::<Result<Vec<_>>>()?))
}

fn read_csv(args: Args) -> Result<Value> {
    let ([path], [header, delimiter, decimal, text, comment, skip]) =
        args.bind(["path"], ["header", "delimiter", "decimal", "text", "comment", "skip"])?;
    let options = CsvOptions {
        header: header.map(|header| header.to_bool("`header`")).transpose()?,
        delimiter: delimiter
            .map(|mark| mark.to_choice("`delimiter`", data::DELIMITERS))
            .transpose()?,
        decimal: decimal
            .map(|mark| mark.to_choice("`decimal`", &[(".", '.'), (",", ',')]))
            .transpose()?,
        text: text.map(text_columns).transpose()?.unwrap_or_default(),
        comments: comment.map(comments).transpose()?.unwrap_or_default(),
        skip: skip.map_or(Ok(0), |skip| skip.to_count("`skip`"))?,
    };
    Ok(table::rows(data::read_csv(&*open(path)?, &options)?))
}

fn text_columns(given: &Value) -> Result<TextColumns> {
    let column = |column: &Value| match column.as_str() {
        Some(name) => Ok(Column::Named(name.into())),
        None => column.to_count("a column in `text`").map(Column::At),
    };
    Ok(match given.as_bool() {
        Some(true) => TextColumns::All,
        Some(false) => TextColumns::default(),
        None if given.as_str().is_some() || given.as_number().is_some() => {
            TextColumns::These(vec![column(given)?])
        }
        None => TextColumns::These(given.to_vec()?.iter().map(column).collect::<Result<_>>()?),
    })
}

fn comments(given: &Value) -> Result<Comments> {
    match (given.as_bool(), given.as_str()) {
        (Some(false), _) => Ok(Comments::Nowhere),
        (_, Some(mark)) if !mark.is_empty() => Ok(Comments::Marked(mark.into())),
        _ => Err(given.mismatch("`comment`", "a mark such as \"#\", or False")),
    }
}

fn json_value(json: Json) -> Result<Value> {
    Ok(match json {
        Json::Null => Value::None,
        Json::Bool(truth) => truth.into(),
        Json::Number(number) => number.into(),
        Json::Text(text) => text.into(),
        Json::List(items) => {
            Value::list(items.into_iter().map(json_value).collect::<Result<Vec<_>>>()?)
        }
        Json::Object(entries) => {
            let entry = |(key, json)| Ok((Value::from(key), json_value(json)?));
            Value::dict(entries.into_iter().map(entry).collect::<Result<Vec<_>>>()?)?
        }
    })
}
