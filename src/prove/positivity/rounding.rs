//! From matrices of floats to exact ones.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Polynomial;
use super::fuel::{Fuel, price};
use super::matrix::{Matrix, add_multiple};

/// Gauss and Jordan's elimination. Gives the row and column of each pivot: the entry of its row
/// that is largest for its weight.
pub fn eliminate(
    rows: &mut [Vec<f64>],
    weights: &[f64],
    fuel: &mut Fuel,
) -> Option<Vec<(usize, usize)>> {
    let mut pivots = Vec::new();
    for index in 0..rows.len() {
        fuel.spend(weights.len() / 2 + rows.len())?;
        let mut row = std::mem::take(&mut rows[index]);
        let merit = |column: &usize| row[*column].abs() / weights[*column];
        let columns = (0..row.len()).filter(|&column| row[column].abs() > 1e-10);
        if let Some(column) = columns.max_by(|a, b| merit(a).total_cmp(&merit(b))) {
            let pivot = row[column];
            row.iter_mut().for_each(|entry| *entry /= pivot);
            for other in rows.iter_mut().filter(|r| r.get(column).is_some_and(|&x| x != 0.0)) {
                fuel.spend(1 + row.len() / 20)?;
                let factor = -other[column];
                add_multiple(other, factor, &row);
            }
            pivots.push((index, column));
        }
        rows[index] = row;
    }
    Some(pivots)
}

pub fn dyadic(value: f64, bits: usize) -> RBig {
    let scale = 1u64 << bits;
    RBig::from_parts(IBig::from((value * scale as f64).round() as i64), UBig::from(scale))
}

/// The first convergent within the tolerance, if it is too simple to be that close by chance.
pub fn fraction(value: f64, tolerance: f64) -> Option<RBig> {
    let mut previous = (0.0, 1.0);
    let mut current = (1.0, 0.0);
    let mut rest = value;
    loop {
        let whole = rest.round();
        let next = (whole * current.0 + previous.0, whole * current.1 + previous.1);
        previous = std::mem::replace(&mut current, next);
        (next.1 * next.1 * tolerance < 0.05 && next.0.abs() < 1e15).then_some(())?;
        if (value - next.0 / next.1).abs() <= tolerance {
            return Some(RBig::from(next.0 as i64) / RBig::from(next.1 as i64));
        }
        rest = 1.0 / (rest - whole);
    }
}

/// Rational combinations of the basis that span the range of a matrix, unless it has a kernel that
/// is not plainly rational.
pub fn range(matrix: &Matrix, basis: &[Polynomial], fuel: &mut Fuel) -> Option<Vec<Polynomial>> {
    fuel.spend(20 + 4 * matrix.size.pow(3))?;
    let eigen = matrix.clone().eigen();
    let value = |index: usize| eigen.get(index).map_or(1.0, |pair| pair.0.max(1e-14));
    for nullity in (1..=matrix.size).rev() {
        let gap = value(nullity - 1) / value(nullity);
        if value(nullity - 1) > 1e-5 || gap > 1e-2 {
            continue;
        }
        let mut kernel: Vec<_> = eigen[..nullity].iter().map(|pair| pair.1.clone()).collect();
        let pivots = eliminate(&mut kernel, &vec![1.0; matrix.size], fuel)?;
        for tolerance in [1e-9, 1e-7, 1e-5, 1e-4, 1e-3, 1e-2] {
            fuel.spend(basis.iter().map(Polynomial::price).sum::<usize>() * nullity / 4)?;
            let free = (0..matrix.size).filter(|&j| pivots.iter().all(|pivot| pivot.1 != j));
            let combinations = free.map(|j| {
                pivots.iter().try_fold(basis[j].clone(), |mut sum, &(row, column)| {
                    sum.add_multiple(&fraction(-kernel[row][j], tolerance)?, &basis[column]);
                    Some(sum)
                })
            });
            if let Some(range) = combinations.collect() {
                return Some(range);
            } else if tolerance > 10.0 * gap.sqrt() {
                break;
            }
        }
    }
    (value(0) > 1e-7).then(|| basis.to_vec())
}

/// A quadratic form in the basis, given by its lower triangle, as squares with positive weights.
pub fn squares(
    mut form: Vec<Vec<RBig>>,
    basis: &[Polynomial],
    fuel: &mut Fuel,
) -> Option<Vec<(RBig, Polynomial)>> {
    let mut squares = Vec::new();
    while let Some(mut row) = form.pop() {
        let weight = row.pop()?;
        if weight <= RBig::ZERO {
            (weight.is_zero() && row.iter().all(RBig::is_zero)).then_some(())?;
            continue;
        }
        let mut root = basis[row.len()].clone();
        for (i, entry) in row.iter().enumerate().filter(|pair| !pair.1.is_zero()) {
            let ratio = entry / &weight;
            fuel.spend((i + 2 + basis[i].0.len()) * price(&ratio))?;
            form[i].iter_mut().zip(&row).for_each(|(cell, other)| *cell -= &ratio * other);
            root.add_multiple(&ratio, &basis[i]);
        }
        squares.push((weight, root));
    }
    Some(squares)
}
