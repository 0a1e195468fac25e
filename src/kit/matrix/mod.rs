//! Matrices, as values of the language.

mod algebra;

use algebra::Matrix;

use crate::base::fault::{Fault, Raised, Result, raise};
use crate::base::meter;
use crate::lang::syntax::BinaryOp::{self, Add, Div, MatMul, Mod, Mul, Pow, Sub};
use crate::lang::value::{Args, Iter, Object, Portable, Value, builtins};
use crate::number::Number;

builtins! {
    pub static BUILTINS;

    /// The matrix with these rows of numbers.
    fn matrix(rows: &Value) { of_rows(&rows.to_vec()?) }
}

impl From<Matrix> for Value {
    fn from(matrix: Matrix) -> Self {
        Self::object(matrix)
    }
}

fn numbers(row: &Value) -> Result<Vec<Number>> {
    let items = row.to_vec()?;
    meter::allocate(items.len(), size_of::<Number>())?;
    items.iter().map(|item| item.to_number("each entry of a matrix")).collect()
}

fn of_rows(rows: &[Value]) -> Result<Matrix> {
    if let Some(number) = rows.iter().find(|row| row.is_numeric()) {
        let fault = number.mismatch("each row of a matrix", "a list of numbers");
        return Err(fault.help("a row is `matrix([[1, 2]])`, and a column `matrix([[1], [2]])`"));
    }
    let rows = rows.iter().map(numbers).collect::<Result<Vec<_>>>()?;
    let width = rows.first().map_or(0, Vec::len);
    if let Some(at) = rows.iter().position(|row| row.len() != width) {
        let length = rows[at].len();
        raise!(Value, "the matrix is ragged: row {} has length {length}, not {width}", at + 1);
    }
    if width == 0 {
        raise!(Value, "a matrix needs at least one entry");
    }
    Ok(Matrix { rows })
}

fn is_list(value: &Value) -> bool {
    value.acts_as_list()
        || matches!(value, Value::Tuple(_) | Value::Range(_))
        || value.downcast::<Matrix>().is_some()
}

/// Applies `work` to a matrix or its rows. A list of numbers is a column, and gives a list.
fn on_columns(value: &Value, work: impl Fn(&Matrix) -> Result<Matrix>) -> Result<Value> {
    if let Some(matrix) = value.downcast::<Matrix>() {
        return work(matrix).map(Value::from);
    }
    let items = value.to_vec()?;
    if items.first().is_some_and(is_list) {
        return work(&of_rows(&items)?).map(Value::from);
    }
    let column = of_rows(std::slice::from_ref(value))?.transpose()?;
    Ok(Value::list(work(&column)?.rows.into_iter().flatten().map(Value::from)))
}

impl Matrix {
    fn row(&self, index: usize) -> Vec<Value> {
        self.rows[index].iter().cloned().map(Value::from).collect()
    }

    fn written(&self, entry: fn(&Number) -> Result<String>, gaps: [&str; 2]) -> Result<String> {
        let row = |row: &Vec<Number>| -> Result<String> {
            Ok(row.iter().map(entry).collect::<Result<Vec<_>>>()?.join(gaps[0]))
        };
        Ok(self.rows.iter().map(row).collect::<Result<Vec<_>>>()?.join(gaps[1]))
    }
}

impl Object for Matrix {
    fn type_name(&self) -> &'static str {
        "matrix"
    }

    fn attributes(&self) -> &'static [&'static str] {
        &["T", "shape"]
    }

    fn attribute(&self, name: &str) -> Result<Option<Value>> {
        Ok(match name {
            "T" => Some(self.transpose()?.into()),
            "shape" => Some(self.shape().into()),
            _ => None,
        })
    }

    fn methods(&self) -> &'static [&'static str] {
        &["det", "inverse", "rank", "solve"]
    }

    fn call_method(&self, _this: &Value, args: Args) -> Result<Value> {
        if args.name == "solve" {
            let [b] = args.exactly(["b"])?;
            if !is_list(b) {
                return Err(b.mismatch("`b`", "a list of numbers or a matrix"));
            }
            return on_columns(b, |right| self.solve(right));
        }
        args.exactly([])?;
        match args.name {
            "det" => self.determinant().map(Value::from),
            "inverse" => self.inverse().map(Value::from),
            _ => self.rank().map(Value::from),
        }
    }

    fn size(&self) -> Option<usize> {
        Some(self.rows.len())
    }

    /// A row is a tuple, so that `m[i][j] = x` is refused and not lost.
    fn item(&self, index: usize) -> Result<Value> {
        meter::allocate(self.shape().1, size_of::<Number>())?;
        Ok(Value::tuple_of(self.row(index)))
    }

    fn iterate(&self) -> Result<Option<Iter>> {
        meter::allocate(self.shape().0 * self.shape().1, size_of::<Number>())?;
        Value::tuple_of(self.held()).iterate().map(Some)
    }

    fn keyed_item(&self, key: &Value) -> Result<Value> {
        let (height, width) = self.shape();
        if !matches!(key, Value::Tuple(_)) {
            return self.item(key.to_index(height)?);
        }
        let [i, j] = key.unpack("a place in a matrix")?;
        Ok(self.rows[i.to_index(height)?][j.to_index(width)?].clone().into())
    }

    /// It also equals the list of its rows, be they lists or tuples.
    fn equals(&self, other: &Value) -> Result<Option<bool>> {
        if !is_list(other) || other.known_length() != self.size() {
            return Ok(Some(false));
        }
        for (index, row) in other.to_vec()?.iter().enumerate() {
            if !is_list(row) || !Value::list(self.row(index)).equals(&Value::list(row.to_vec()?))? {
                return Ok(Some(false));
            }
        }
        Ok(Some(true))
    }

    fn key(&self) -> Option<u64> {
        Value::tuple_of(self.held()).hash().ok()
    }

    fn binary(&self, op: BinaryOp, other: &Value, reflected: bool) -> Result<Option<Value>> {
        let result = match (op, other.downcast::<Self>(), other.as_number()) {
            (Add, Some(other), _) => self.zip(other, Number::add),
            (Sub, Some(other), _) => self.zip(other, Number::sub),
            // `sum` starts from zero.
            (Add, _, Some(zero)) if reflected && zero.is_zero() => self.map(|it| Ok(it.clone())),
            (Mul, _, Some(number)) => self.map(|entry| entry.mul(&number)),
            (Div, _, Some(number)) if !reflected => self.map(|entry| entry.div(&number)),
            (Mod, _, Some(number)) if !reflected => self.map(|entry| entry.modulo(&number)),
            (Pow, ..) if !reflected => self.power(&other.to_big("the power of a matrix")?),
            (MatMul, ..) if is_list(other) => {
                let is_row = reflected && !other.to_vec()?.first().is_some_and(is_list);
                let product = |columns: &Self| match reflected {
                    _ if is_row => columns.transpose()?.product(self),
                    true => columns.product(self),
                    false => self.product(columns),
                };
                return on_columns(other, product).map(Some);
            }
            _ => {
                let message =
                    format!("`{}` cannot join a matrix and {}", op.symbol(), other.kind());
                let help = "matrices add with `+` and multiply with `@`; `*` takes a number";
                Err(Fault::new(message).help(help).raising(Raised::Type))
            }
        };
        Ok(Some(result?.into()))
    }

    fn negated(&self) -> Result<Option<Value>> {
        Ok(Some(self.map(Number::neg)?.into()))
    }

    fn repr(&self) -> Result<Option<String>> {
        Ok(Some(format!("matrix([[{}]])", self.written(Number::to_text, [", ", "], ["])?)))
    }

    fn tex(&self) -> Result<Option<String>> {
        let body = self.written(Number::to_tex, [" & ", " \\\\ "])?;
        Ok(Some(format!("\\begin{{pmatrix}}{body}\\end{{pmatrix}}")))
    }

    fn held(&self) -> Vec<Value> {
        (0..self.rows.len()).map(|index| Value::tuple_of(self.row(index))).collect()
    }

    fn portable(&self) -> Option<Portable> {
        Some(Portable::new("matrix", |_, rows| of_rows(rows).map(Value::from)))
    }
}
