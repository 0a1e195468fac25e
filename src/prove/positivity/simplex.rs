//! The dual simplex method, on exact numbers or on floats.
//!
//! The right-hand side is nearly all zeros, on which the primal method would stall.

use dashu_ratio::RBig;

use super::fuel::{Fuel, price};

pub trait Scalar: Clone + Default + PartialOrd + From<i8> {
    fn is_negligible(&self) -> bool;
    fn over(&self, divisor: &Self) -> Self;
    fn subtract_product(&mut self, left: &Self, right: &Self);
    /// The key of the ratio test.
    fn ratio(cost: &Self, entry: &Self) -> Self;
    /// The price of `subtract_product`, in eighths of a unit.
    fn eighths(&self) -> usize;
}

impl Scalar for RBig {
    fn is_negligible(&self) -> bool {
        self.is_zero()
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn subtract_product(&mut self, left: &Self, right: &Self) {
        *self -= left * right;
    }

    fn ratio(cost: &Self, entry: &Self) -> Self {
        cost / entry * entry.sign()
    }

    fn eighths(&self) -> usize {
        8 * price(self)
    }
}

impl Scalar for f64 {
    fn is_negligible(&self) -> bool {
        self.abs() < 1e-10
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn subtract_product(&mut self, left: &Self, right: &Self) {
        *self -= left * right;
    }

    /// Of columns that nearly tie, this prefers the one with the large pivot.
    fn ratio(cost: &Self, entry: &Self) -> Self {
        (cost.max(0.0) + 1e-6) / entry.abs()
    }

    fn eighths(&self) -> usize {
        1
    }
}

pub struct Column<T> {
    pub entries: Vec<(usize, T)>,
    pub is_strict: bool,
}

const MAX_CELLS: usize = 4_000_000;

/// Weights, none negative, that make the columns cancel, where those of the strict columns add up
/// to one. Only the columns of the final basis are listed.
pub fn cancel<T: Scalar>(
    columns: &[Column<T>],
    height: usize,
    fuel: &mut Fuel,
) -> Option<Vec<(usize, T)>> {
    let width = columns.len();
    let cells = (height + 2).checked_mul(width + 1).filter(|&cells| cells <= MAX_CELLS)?;
    fuel.spend(cells * size_of::<T>() / 48)?;
    // The last two rows are the sum of the strict weights, and the costs.
    let mut rows = vec![vec![T::default(); width + 1]; height + 2];
    let mut basis = vec![None; height + 1];
    rows[height][width] = T::from(1);
    for (index, column) in columns.iter().enumerate() {
        for (row, entry) in &column.entries {
            rows[*row][index] = entry.clone();
        }
        rows[height][index] = T::from(i8::from(column.is_strict));
    }
    for (index, column) in columns.iter().enumerate().rev() {
        match column.entries[..] {
            [(row, ref entry)] if basis[row].is_none() && !entry.is_negligible() => {
                pivot(&mut rows, row, index, fuel)?;
                basis[row] = Some(index);
            }
            _ => rows[height + 1][index] = T::from(1 + (index * 7 % 11) as i8),
        }
    }
    let zero = T::default();
    for step in 0..20 * (height + 5) {
        fuel.spend((height + width) / 2)?;
        let value = |row: usize| &rows[row][width];
        let wrong = (0..=height)
            .filter(|&row| !value(row).is_negligible())
            .filter(|&row| basis[row].is_none() || *value(row) < zero);
        // The worst row is quicker, but only Bland's rule cannot cycle.
        let is_worse = |row: usize, other: usize| match (basis[row], basis[other]) {
            (Some(_), Some(_)) if step < 4 * height => value(row) < value(other),
            (this, that) => this < that,
        };
        let Some(row) = wrong.reduce(|best, row| if is_worse(row, best) { row } else { best })
        else {
            let weights = basis.iter().enumerate();
            return Some(weights.filter_map(|(row, &i)| Some((i?, value(row).clone()))).collect());
        };
        let entries = rows[row][..width].iter().enumerate();
        let (column, _) = entries
            .filter(|(_, entry)| !entry.is_negligible() && (**entry < zero) == (*value(row) < zero))
            .map(|(column, entry)| (column, T::ratio(&rows[height + 1][column], entry)))
            .reduce(|best, next| if next.1 < best.1 { next } else { best })?;
        pivot(&mut rows, row, column, fuel)?;
        basis[row] = Some(column);
    }
    None
}

fn pivot<T: Scalar>(rows: &mut [Vec<T>], row: usize, column: usize, fuel: &mut Fuel) -> Option<()> {
    let divisor = rows[row][column].clone();
    let mut entries = Vec::new();
    for (index, entry) in rows[row].iter_mut().enumerate().filter(|pair| *pair.1 != T::default()) {
        *entry = entry.over(&divisor);
        entries.push((index, entry.clone()));
    }
    let pass: usize = entries.iter().map(|entry| entry.1.eighths()).sum();
    fuel.spend((2 * pass + rows[row].len() + 2 * rows.len()) / 8)?;
    for (index, other) in rows.iter_mut().enumerate() {
        if index != row && other[column] != T::default() {
            let factor = other[column].clone();
            fuel.spend(pass.max(entries.len() * factor.eighths()) / 8)?;
            for (place, entry) in &entries {
                other[*place].subtract_product(&factor, entry);
            }
        }
    }
    Some(())
}
