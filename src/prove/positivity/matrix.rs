//! Small square matrices of floats.

use std::ops::{Index, IndexMut};

#[derive(Clone)]
pub struct Matrix {
    pub size: usize,
    pub cells: Vec<f64>,
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        &self.cells[row * self.size..][..self.size]
    }
}

impl IndexMut<usize> for Matrix {
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.cells[row * self.size..][..self.size]
    }
}

/// Four running sums, so that the additions overlap.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let length = left.len().min(right.len());
    let (left_fours, left_rest) = left[..length].as_chunks::<4>();
    let (right_fours, right_rest) = right[..length].as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (a, b) in left_fours.iter().zip(right_fours) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    left_rest.iter().zip(right_rest).map(|(a, b)| a * b).chain(sums).sum()
}

pub fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    if factor != 0.0 {
        target.iter_mut().zip(source).for_each(|(cell, value)| *cell += factor * value);
    }
}

impl Matrix {
    pub fn scalar(size: usize, value: f64) -> Self {
        let mut result = Self { size, cells: vec![0.0; size * size] };
        (0..size).for_each(|i| result[i][i] = value);
        result
    }

    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        let mut result = self.clone();
        add_multiple(&mut result.cells, factor, &other.cells);
        result
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut result = Self::scalar(self.size, 0.0);
        for i in 0..self.size {
            (0..self.size).for_each(|k| add_multiple(&mut result[i], self[i][k], &other[k]));
        }
        result
    }

    pub fn symmetric_part(mut self) -> Self {
        for i in 0..self.size {
            for j in 0..i {
                self[i][j] = (self[i][j] + self[j][i]) / 2.0;
                self[j][i] = self[i][j];
            }
        }
        self
    }

    /// Cholesky's factor, in the lower triangle. A pivot that rounding has swamped becomes
    /// infinite, which leaves its row out of a solution.
    pub fn factored(mut self) -> Self {
        for i in 0..self.size {
            for j in 0..i {
                self[i][j] = (self[i][j] - dot(&self[i][..j], &self[j])) / self[j][j];
            }
            let pivot = self[i][i] - dot(&self[i][..i], &self[i]);
            self[i][i] =
                if pivot > 1e-15 * self[i][i].abs() { pivot.sqrt() } else { f64::INFINITY };
        }
        self
    }

    pub fn is_positive_definite(&self) -> bool {
        let factor = self.clone().factored();
        (0..factor.size).all(|i| factor[i][i].is_finite())
    }

    /// Solves the system of which this is the factor.
    pub fn solve(&self, values: &mut [f64]) {
        for i in 0..self.size {
            values[i] = (values[i] - dot(&values[..i], &self[i])) / self[i][i];
        }
        for i in (0..self.size).rev() {
            values[i] /= self[i][i];
            let factor = -values[i];
            add_multiple(&mut values[..i], factor, &self[i]);
        }
    }

    pub fn inverse(&self) -> Self {
        let factor = self.clone().factored();
        let mut result = Self::scalar(self.size, 1.0);
        (0..self.size).for_each(|i| factor.solve(&mut result[i]));
        result.symmetric_part()
    }

    /// The eigenvalues, least first, each with its vector, by Jacobi's rotations.
    pub fn eigen(mut self) -> Vec<(f64, Vec<f64>)> {
        let size = self.size;
        let mut vectors = Self::scalar(size, 1.0);
        let pairs = (0..size).flat_map(|q| (0..q).map(move |p| (p, q)));
        for (p, q) in std::iter::repeat_n(pairs, 12).flatten() {
            if self[p][q].abs() < 1e-17 {
                continue;
            }
            let cotangent = (self[q][q] - self[p][p]) / (2.0 * self[p][q]);
            let tangent =
                cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
            let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
            let turn = |a: f64, b: f64| (cosine * (a - tangent * b), cosine * (b + tangent * a));
            for k in 0..size {
                (self[p][k], self[q][k]) = turn(self[p][k], self[q][k]);
                (vectors[p][k], vectors[q][k]) = turn(vectors[p][k], vectors[q][k]);
            }
            for k in 0..size {
                (self[k][p], self[k][q]) = turn(self[k][p], self[k][q]);
            }
        }
        let mut result: Vec<_> = (0..size).map(|i| (self[i][i], vectors[i].to_vec())).collect();
        result.sort_by(|left, right| left.0.total_cmp(&right.0));
        result
    }
}
