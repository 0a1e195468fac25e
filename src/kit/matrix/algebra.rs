//! Linear algebra on exact numbers.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;

use crate::base::fault::{Result, raise};
use crate::base::meter;
use crate::number::Number;

/// Its rows are of one length. It has at least one entry.
#[derive(Clone)]
pub struct Matrix {
    pub rows: Vec<Vec<Number>>,
}

/// What elimination leaves.
struct Reduced {
    rows: Vec<Vec<Number>>,
    rank: usize,
    /// The product of the pivots, negated for each exchange of rows.
    scale: Number,
}

impl Matrix {
    pub fn from_fn(
        (height, width): (usize, usize),
        entry: impl Fn(usize, usize) -> Result<Number>,
    ) -> Result<Self> {
        meter::allocate(height.saturating_mul(width), size_of::<Number>())?;
        let row = |i| (0..width).map(|j| entry(i, j)).collect();
        Ok(Self { rows: (0..height).map(row).collect::<Result<_>>()? })
    }

    fn identity(side: usize) -> Result<Self> {
        Self::from_fn((side, side), |i, j| Ok(i64::from(i == j).into()))
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    fn size_in_words(&self) -> String {
        format!("{} by {}", self.shape().0, self.shape().1)
    }

    fn side(&self, wanted: &str) -> Result<usize> {
        let (height, width) = self.shape();
        if height != width {
            raise!(
                Value,
                "only a square matrix has {wanted}, and this is {}",
                self.size_in_words()
            );
        }
        Ok(height)
    }

    pub fn map(&self, change: impl Fn(&Number) -> Result<Number>) -> Result<Self> {
        Self::from_fn(self.shape(), |i, j| change(&self.rows[i][j]))
    }

    pub fn zip(&self, other: &Self, join: fn(&Number, &Number) -> Result<Number>) -> Result<Self> {
        if self.shape() != other.shape() {
            let (own, others) = (self.size_in_words(), other.size_in_words());
            raise!(Value, "these matrices must have one shape, but they are {own} and {others}");
        }
        Self::from_fn(self.shape(), |i, j| join(&self.rows[i][j], &other.rows[i][j]))
    }

    pub fn transpose(&self) -> Result<Self> {
        let (height, width) = self.shape();
        Self::from_fn((width, height), |i, j| Ok(self.rows[j][i].clone()))
    }

    pub fn product(&self, other: &Self) -> Result<Self> {
        if self.shape().1 != other.shape().0 {
            let (own, others) = (self.size_in_words(), other.size_in_words());
            raise!(
                Value,
                "`@` needs as many columns on its left as rows on its right, but has {own} and {others}"
            );
        }
        Self::from_fn((self.shape().0, other.shape().1), |i, j| {
            let mut pairs = self.rows[i].iter().zip(&other.rows);
            pairs.try_fold(Number::from(0), |sum, (a, row)| sum.add(&a.mul(&row[j])?))
        })
    }

    pub fn power(&self, exponent: &IBig) -> Result<Self> {
        let mut power = Self::identity(self.side("powers")?)?;
        let base = if *exponent < IBig::ZERO { &self.inverse()? } else { self };
        let count = exponent.unsigned_abs();
        for bit in (0..count.bit_len()).rev() {
            power = power.product(&power)?;
            if count.bit(bit) {
                power = power.product(base)?;
            }
        }
        Ok(power)
    }

    pub fn determinant(&self) -> Result<Number> {
        let side = self.side("a determinant")?;
        // The last pivot divides nothing, so it need not be told from zero.
        let Reduced { rows, rank, scale } = self.reduce(side - 1)?;
        if rank < side - 1 { Ok(0.into()) } else { scale.mul(&rows[side - 1][side - 1]) }
    }

    pub fn rank(&self) -> Result<usize> {
        Ok(self.reduce(self.shape().1)?.rank)
    }

    pub fn inverse(&self) -> Result<Self> {
        let side = self.side("an inverse")?;
        let reduced = self.reduce_beside(&Self::identity(side)?)?;
        if reduced.rank < side {
            raise!(Value, "this matrix is singular, so it has no inverse");
        }
        Self::from_fn((side, side), |i, j| Ok(reduced.rows[i][side + j].clone()))
    }

    /// The only `x` for which `self @ x` is `right`.
    pub fn solve(&self, right: &Self) -> Result<Self> {
        let ((height, width), (given, columns)) = (self.shape(), right.shape());
        if given != height {
            raise!(Value, "`b` must have {height} rows, as the matrix does, but it has {given}");
        }
        let Reduced { rows, rank, .. } = self.reduce_beside(right)?;
        for entry in rows[rank..].iter().flat_map(|row| &row[width..]) {
            if entry.sign()?.is_ne() {
                raise!(Value, "these equations have no solution");
            }
        }
        if rank < width {
            raise!(Value, "these equations have many solutions: the rank is {rank}, not {width}");
        }
        Self::from_fn((width, columns), |i, j| Ok(rows[i][width + j].clone()))
    }

    fn reduce_beside(&self, right: &Self) -> Result<Reduced> {
        let rows = self.rows.iter().zip(&right.rows).map(|(a, b)| [&a[..], b].concat()).collect();
        Self { rows }.reduce(self.shape().1)
    }

    /// Gauss–Jordan elimination, with pivots in the first `columns`. It updates only the entries
    /// to the right of each pivot, since the others are never read again.
    fn reduce(&self, columns: usize) -> Result<Reduced> {
        let mut rows = self.map(|entry| Ok(entry.clone()))?.rows;
        let mut rank = 0;
        let mut scale = Number::from(1);
        for column in 0..columns {
            let Some(found) = find_pivot(&rows[rank..], column)? else { continue };
            let mut pivot_row = rows.remove(rank + found);
            let pivot = pivot_row[column].clone();
            scale = if found % 2 == 0 { scale } else { scale.neg()? }.mul(&pivot)?;
            for entry in &mut pivot_row[column + 1..] {
                *entry = entry.div(&pivot)?;
            }
            for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
                let times = row[column].clone();
                for (entry, above) in row.iter_mut().zip(&pivot_row).skip(column + 1) {
                    *entry = entry.sub(&times.mul(above)?)?;
                }
            }
            rows.insert(rank, pivot_row);
            rank += 1;
        }
        Ok(Reduced { rows, rank, scale })
    }
}

fn find_pivot(rows: &[Vec<Number>], column: usize) -> Result<Option<usize>> {
    meter::spend(rows.len())?;
    for (at, row) in rows.iter().enumerate() {
        if row[column].sign()?.is_ne() {
            return Ok(Some(at));
        }
    }
    Ok(None)
}
