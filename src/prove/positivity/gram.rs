//! Finds Gram matrices whose sums of squares, each times its product of constraints, cancel.
//!
//! When an inequality is tight, every solution is singular and rounding would spoil it. So each
//! basis is cut down to the range of its matrix (facial reduction) until a solution has room.

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::fuel::Fuel;
use super::matrix::Matrix;
use super::semidefinite::{self, Block, Entry, Solution};
use super::span::Span;
use super::{Polynomial, Summand, rounding};

const MAX_MONOMIALS: usize = 520;
const MAX_CELLS: usize = 5000;

/// A product of constraints, to be multiplied by squares of combinations of the basis.
pub struct Gram {
    pub reason: Summand,
    pub value: Polynomial,
    pub basis: Vec<Polynomial>,
    /// Then the basis is the constant one.
    pub is_strict: bool,
}

/// A cell in the lower triangle of a Gram matrix, and the polynomial that it multiplies.
struct Cell {
    gram: usize,
    row: usize,
    column: usize,
    value: Polynomial,
    /// The same in floats, by the number of each monomial.
    terms: Vec<(usize, f64)>,
}

/// Summands, one of them strict, whose total lies in the span of the equations.
pub fn cancel(mut grams: Vec<Gram>, equations: &Span, fuel: &mut Fuel) -> Option<Vec<Summand>> {
    loop {
        let (mut cells, height) = cells(&grams, equations, fuel)?;
        prune(&mut grams, &mut cells, height, fuel)?;
        grams.iter().any(|gram| gram.is_strict).then_some(())?;
        let (blocks, pivots) = program(&grams, &cells, height, fuel)?;
        let exact = |blocks: &[Matrix], bits, fuel: &mut Fuel| {
            round(&grams, &cells, &pivots, blocks, bits, fuel)
        };
        let blocks = match semidefinite::solve(blocks, pivots.len(), fuel)? {
            Solution::Interior { blocks, margin } => {
                let bits = ((1.0 / margin) as u64).max(1).ilog2() as usize;
                return [3, 10, 24]
                    .iter()
                    .find_map(|more| exact(&blocks, (bits + more).min(50), fuel));
            }
            Solution::Boundary(blocks) => blocks,
        };
        let ranges = grams.iter().zip(&blocks).map(|(g, x)| rounding::range(x, &g.basis, fuel));
        let ranges: Vec<_> = ranges.collect();
        let sizes = || grams.iter().zip(&ranges).filter_map(|(g, r)| Some((g, r.as_ref()?.len())));
        let is_stuck = sizes().all(|(gram, size)| size == gram.basis.len());
        let is_lost = sizes().all(|(gram, size)| !gram.is_strict || size == 0);
        // If the solution is unique up to scale, exact arithmetic finds it without the kernel.
        if (is_stuck || is_lost)
            && let Some(sum) = exact(&blocks, 50, fuel)
        {
            return Some(sum);
        }
        let mut has_shrunk = !is_stuck;
        for (gram, range) in grams.iter_mut().zip(ranges) {
            if let Some(range) = range {
                gram.basis = range;
            } else if is_stuck && !gram.reason.constraints.is_empty() {
                // It may tell an irrational zero from its conjugates, and so spoil the kernels.
                gram.basis.clear();
                has_shrunk = true;
            }
        }
        (has_shrunk && !is_lost).then_some(())?;
    }
}

fn cells(grams: &[Gram], equations: &Span, fuel: &mut Fuel) -> Option<(Vec<Cell>, usize)> {
    let mut numbers = FxHashMap::default();
    let mut cells = Vec::new();
    for (gram, Gram { value, basis, .. }) in grams.iter().enumerate() {
        for row in 0..basis.len() {
            let partial = value.times(&basis[row], fuel)?;
            for (column, other) in basis[..=row].iter().enumerate() {
                let value = equations.remainder(partial.times(other, fuel)?, fuel)?;
                fuel.spend(20 + 10 * value.0.len())?;
                let terms = value.0.iter().map(|(monomial, coefficient)| {
                    let next = numbers.len();
                    (*numbers.entry(monomial.clone()).or_insert(next), coefficient.to_f64_fast())
                });
                cells.push(Cell { gram, row, column, terms: terms.collect(), value });
            }
        }
    }
    Some((cells, numbers.len()))
}

/// Drops each element of a basis whose square has a term that nothing can cancel. What is left lies
/// within half of Newton's polytope.
fn prune(
    grams: &mut Vec<Gram>,
    cells: &mut Vec<Cell>,
    height: usize,
    fuel: &mut Fuel,
) -> Option<()> {
    let mut live: Vec<_> = grams.iter().map(|gram| vec![true; gram.basis.len()]).collect();
    loop {
        let mut signs = vec![[false; 2]; height];
        for cell in cells.iter() {
            fuel.spend(1 + cell.terms.len() / 2)?;
            for &(monomial, value) in &cell.terms {
                signs[monomial][0] |= value < 0.0 || cell.row != cell.column;
                signs[monomial][1] |= value > 0.0 || cell.row != cell.column;
            }
        }
        for cell in cells.iter().filter(|c| c.terms.iter().any(|term| signs[term.0] != [true; 2])) {
            live[cell.gram][cell.row] = false;
        }
        let before = cells.len();
        cells.retain(|cell| live[cell.gram][cell.row] && live[cell.gram][cell.column]);
        if cells.len() == before {
            break;
        }
    }
    for (gram, live) in grams.iter_mut().zip(&live) {
        let mut flags = live.iter();
        gram.basis.retain(|_| flags.next() == Some(&true));
    }
    grams.retain(|gram| !gram.basis.is_empty());
    let places = |size| (0..size).flat_map(|row| (0..=row).map(move |column| (row, column)));
    let grams = grams.iter().enumerate();
    let places = grams.flat_map(|(k, gram)| places(gram.basis.len()).map(move |place| (k, place)));
    for (cell, place) in cells.iter_mut().zip(places) {
        (cell.gram, (cell.row, cell.column)) = place;
    }
    Some(())
}

/// Independent equations that make each monomial cancel, and as many cells to solve them for.
fn program(
    grams: &[Gram],
    cells: &[Cell],
    height: usize,
    fuel: &mut Fuel,
) -> Option<(Vec<Block>, Vec<usize>)> {
    let mut sizes = vec![0.0f64; height];
    for &(monomial, value) in cells.iter().flat_map(|cell| &cell.terms) {
        sizes[monomial] = sizes[monomial].max(value.abs());
    }
    let used: Vec<_> = (0..height).filter(|&monomial| sizes[monomial] > 0.0).collect();
    (used.len() <= MAX_MONOMIALS && cells.len() <= MAX_CELLS).then_some(())?;
    fuel.spend(used.len() * cells.len() / 8)?;
    let mut rows = vec![vec![0.0; cells.len()]; used.len()];
    for (index, cell) in cells.iter().enumerate() {
        for &(monomial, value) in cell.terms.iter().filter(|term| sizes[term.0] > 0.0) {
            rows[used.partition_point(|&m| m < monomial)][index] = value / sizes[monomial];
        }
    }
    let weights: Vec<_> = cells.iter().map(|cell| cell.terms.len() as f64).collect();
    let pivots = rounding::eliminate(&mut rows, &weights, fuel)?;
    let mut equations = vec![None; height];
    pivots.iter().enumerate().for_each(|(i, pivot)| equations[used[pivot.0]] = Some(i));
    let mut blocks: Vec<_> =
        grams.iter().map(|gram| Block { size: gram.basis.len(), entries: Vec::new() }).collect();
    for &Cell { gram, row, column, ref terms, .. } in cells {
        for &(monomial, value) in terms {
            let Some(equation) = equations[monomial] else { continue };
            let entry = Entry { equation, row, column, value: value / sizes[monomial] };
            let mirror = (row != column).then_some(Entry { row: column, column: row, ..entry });
            blocks[gram].entries.extend(mirror.into_iter().chain([entry]));
        }
    }
    blocks.iter_mut().for_each(|block| block.entries.sort_by_key(|entry| entry.row));
    Some((blocks, pivots.into_iter().map(|pivot| pivot.1).collect()))
}

/// Rounds the matrices, and then corrects the pivot cells so that everything cancels exactly.
fn round(
    grams: &[Gram],
    cells: &[Cell],
    pivots: &[usize],
    blocks: &[Matrix],
    bits: usize,
    fuel: &mut Fuel,
) -> Option<Vec<Summand>> {
    let copies = |cell: &Cell| RBig::from(if cell.row == cell.column { 1 } else { 2 });
    let zeros = |gram: &Gram| (1..=gram.basis.len()).map(|n| vec![RBig::ZERO; n]).collect();
    let mut forms: Vec<Vec<_>> = grams.iter().map(zeros).collect();
    let mut error = Polynomial::default();
    for cell in cells {
        fuel.spend(30 + 2 * cell.value.price())?;
        let weight = rounding::dyadic(blocks[cell.gram][cell.row][cell.column], bits);
        error.add_multiple(&(&weight * copies(cell)), &cell.value);
        forms[cell.gram][cell.row][cell.column] = weight;
    }
    let mut order = pivots.to_vec();
    order.sort_by_key(|&index| cells[index].terms.len());
    let mut span = Span::default();
    order.iter().try_for_each(|&index| span.insert(index, cells[index].value.clone(), fuel))?;
    for (index, correction) in span.cancel(error, fuel)? {
        let cell = &cells[index];
        forms[cell.gram][cell.row][cell.column] += correction / copies(cell);
    }
    let mut sum = Vec::new();
    let mut is_strict = false;
    for (gram, form) in grams.iter().zip(forms) {
        for (weight, root) in rounding::squares(form, &gram.basis, fuel)? {
            sum.push(gram.reason.times(&Summand { root, ..Summand::product(weight, Vec::new()) }));
            is_strict |= gram.is_strict;
        }
    }
    is_strict.then_some(sum)
}
