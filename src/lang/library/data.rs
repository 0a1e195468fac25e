//! Data files beside the page.

use std::sync::Arc;

use super::rows::rows;
use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::base::source::SourceFile;
use crate::data::{self, Column, Comments, CsvOptions, Json, TextColumns};
use crate::lang::machine::Engine;
use crate::lang::value::{Value, builtins};

builtins! {
    pub static BUILTINS;

    /// The lines of a file.
    fn read_lines(engine: &Engine, path: &str, raw: Option<bool>) {
        let file = open(engine, path)?;
        let lines =
            if raw == Some(true) { file.text.lines().collect() } else { data::read_lines(&file) };
        let paid = |line: &str| meter::spend(8).map(|()| Value::from(line));
        Ok(Value::list(lines.into_iter().map(paid).collect::<Result<Vec<_>>>()?))
    }

    /// The rows of a table in a file.
    fn read_csv(
        engine: &Engine,
        path: &str,
        header: Option<&Value>,
        delimiter: Option<&Value>,
        decimal: Option<&Value>,
        text: Option<&Value>,
        comment: Option<&Value>,
        skip: Option<usize>,
    ) {
        let delimiter = delimiter.map(|mark| mark.to_choice("`delimiter`", data::DELIMITERS));
        let decimal = decimal.map(|mark| mark.to_choice("`decimal`", &[(".", '.'), (",", ',')]));
        let options = CsvOptions {
            header: header.map(|header| header.to_bool("`header`")).transpose()?,
            delimiter: delimiter.transpose()?,
            decimal: decimal.transpose()?,
            text: text.map(text_columns).transpose()?.unwrap_or_default(),
            comments: comment.map(comments).transpose()?.unwrap_or_default(),
            skip: skip.unwrap_or(0),
        };
        Ok(rows(data::read_csv(&*open(engine, path)?, &options).map_err(Fault::sealed)?))
    }

    /// The value in a JSON file.
    fn read_json(engine: &Engine, path: &str) {
        json_value(data::read_json(&*open(engine, path)?)?)
    }
}

fn open(engine: &Engine, path: &str) -> Result<Arc<SourceFile>> {
    if path.starts_with(['/', '\\', '~']) || path.contains(':') {
        bail!("`{path}` leads outside the book: a path is relative to the page");
    }
    let file = engine.read(&format!("{}{path}", engine.page_folder()))?;
    meter::allocate(file.text.len(), 8).map(|()| file)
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
