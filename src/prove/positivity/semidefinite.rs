//! An interior-point method for positive semidefinite blocks that meet homogeneous equations.
//!
//! It minimises `t` subject to `A(X - tI) = 0` and a fixed trace, for which `X = I` and `t = 1` is
//! a start. The central path ends at a solution of the greatest rank. The steps are Mehrotra's, in
//! the direction of Helmberg, Kojima and Monteiro.

use super::fuel::Fuel;
use super::matrix::{Matrix, add_multiple, dot};

/// In an equation, the coefficient of one cell of a block. Both of two mirrored cells are listed.
#[derive(Clone, Copy)]
pub struct Entry {
    pub equation: usize,
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

#[derive(Clone)]
pub struct Block {
    pub size: usize,
    pub entries: Vec<Entry>,
}

pub enum Solution {
    /// Each eigenvalue is at least the margin.
    Interior { blocks: Vec<Matrix>, margin: f64 },
    /// Every solution is singular, or so nearly that floats cannot tell.
    Boundary(Vec<Matrix>),
}

struct Step {
    primal: Vec<Matrix>,
    dual: Vec<Matrix>,
    bound: f64,
}

struct Path {
    /// The last block is `t`, and the last equation is the trace.
    blocks: Vec<Block>,
    equations: usize,
    order: f64,
    primal: Vec<Matrix>,
    dual: Vec<Matrix>,
}

pub fn solve(blocks: Vec<Block>, equations: usize, fuel: &mut Fuel) -> Option<Solution> {
    let mut path = Path::new(blocks, equations);
    let last = path.blocks.len() - 1;
    let mut bound = -path.order;
    for _ in 0..60 {
        fuel.spend(path.price())?;
        let Some(gain) = path.advance() else { break };
        bound += gain;
        let t = path.primal[last][0][0];
        let lowered =
            |by| path.primal[..last].iter().map(move |x| x.plus(by, &Matrix::scalar(x.size, t)));
        if bound > 1e-7 && bound > t / 2.0 {
            return None;
        } else if t > 1e-10 && lowered(-2.0).all(|x| x.is_positive_definite()) {
            return Some(Solution::Interior { blocks: lowered(-1.0).collect(), margin: t });
        } else if gap(&path.primal, &path.dual) < 1e-13 * path.order {
            break;
        }
    }
    (path.primal.pop()?[0][0] < 1e-5).then_some(Solution::Boundary(path.primal))
}

fn gap(primal: &[Matrix], dual: &[Matrix]) -> f64 {
    primal.iter().zip(dual).map(|(x, z)| dot(&x.cells, &z.cells)).sum()
}

fn moved(from: &[Matrix], length: f64, along: &[Matrix]) -> Vec<Matrix> {
    from.iter().zip(along).map(|(block, change)| block.plus(length, change)).collect()
}

/// How far to go, at most all the way, to stay well inside the cone.
fn reach(from: &[Matrix], along: &[Matrix]) -> f64 {
    let mut length = 1.0;
    for (block, change) in from.iter().zip(along) {
        while length > 1e-3 && !block.plus(length / 0.9, change).is_positive_definite() {
            length *= 0.85;
        }
    }
    length
}

impl Path {
    fn new(mut blocks: Vec<Block>, trace: usize) -> Self {
        let mut traces = vec![0.0; trace];
        for entry in blocks.iter().flat_map(|block| &block.entries).filter(|e| e.row == e.column) {
            traces[entry.equation] -= entry.value;
        }
        let cell = |equation, i, value| Entry { equation, row: i, column: i, value };
        let entries = traces.iter().enumerate().map(|(i, &value)| cell(i, 0, value)).collect();
        blocks.push(Block { size: 1, entries });
        for block in &mut blocks {
            block.entries.extend((0..block.size).map(|i| cell(trace, i, 1.0)));
            block.entries.sort_by_key(|entry| entry.equation);
        }
        let primal: Vec<_> = blocks.iter().map(|block| Matrix::scalar(block.size, 1.0)).collect();
        let mut dual = primal.clone();
        dual[blocks.len() - 1][0][0] = 2.0;
        let order = blocks.iter().map(|block| block.size as f64).sum();
        Self { blocks, equations: trace + 1, order, primal, dual }
    }

    fn price(&self) -> usize {
        let block = |Block { size, entries }: &Block| {
            let rows = entries.chunk_by(|a, b| a.equation == b.equation).count();
            let outer = entries.len().min(rows * size) * size * (size + 8);
            4000 + 30 * size * size * (size + 8) + outer + 2 * (rows + 20) * entries.len()
        };
        (self.blocks.iter().map(block).sum::<usize>() + self.equations.pow(3) / 6) / 20
    }

    /// Takes one step, and tells how much the lower bound on `t` has risen.
    fn advance(&mut self) -> Option<f64> {
        let inverses: Vec<_> = self.dual.iter().map(Matrix::inverse).collect();
        let factor = self.schur(&inverses).factored();
        let zeros: Vec<_> =
            self.blocks.iter().map(|block| Matrix::scalar(block.size, 0.0)).collect();
        let guess = self.direction(&factor, &inverses, zeros);
        let length = reach(&self.primal, &guess.primal).min(reach(&self.dual, &guess.dual));
        let centring = ((1.0 - length) * (1.0 - length)).max(0.1);
        let target = centring * gap(&self.primal, &self.dual) / self.order;
        let aims = inverses.iter().enumerate().map(|(k, inverse)| {
            let curvature = guess.primal[k].times(&guess.dual[k]);
            Matrix::scalar(inverse.size, target).plus(-length, &curvature).times(inverse)
        });
        let step = self.direction(&factor, &inverses, aims.collect());
        let length = reach(&self.primal, &step.primal).min(reach(&self.dual, &step.dual));
        (length > 1e-2).then(|| {
            self.primal = moved(&self.primal, length, &step.primal);
            self.dual = moved(&self.dual, length, &step.dual);
            length * step.bound
        })
    }

    /// The lower triangle of the matrix of the normal equations.
    fn schur(&self, inverses: &[Matrix]) -> Matrix {
        let mut schur = Matrix::scalar(self.equations, 0.0);
        for ((block, primal), inverse) in self.blocks.iter().zip(&self.primal).zip(inverses) {
            let mut seen = 0;
            let mut image = Matrix::scalar(block.size, 0.0);
            let mut line = vec![0.0; block.size];
            for equation in block.entries.chunk_by(|a, b| a.equation == b.equation) {
                image.cells.fill(0.0);
                for row in equation.chunk_by(|a, b| a.row == b.row) {
                    line.fill(0.0);
                    row.iter().for_each(|e| add_multiple(&mut line, e.value, &inverse[e.column]));
                    for (i, &factor) in primal[row[0].row].iter().enumerate() {
                        add_multiple(&mut image[i], factor, &line);
                    }
                }
                seen += equation.len();
                apply(&block.entries[..seen], &image, &mut schur[equation[0].equation]);
            }
        }
        schur
    }

    /// Newton's step toward the given primal blocks. The later passes repair rounding errors.
    fn direction(&self, factor: &Matrix, inverses: &[Matrix], mut aims: Vec<Matrix>) -> Step {
        let mut dual: Vec<_> = aims.iter().map(|aim| Matrix::scalar(aim.size, 0.0)).collect();
        let mut bound = 0.0;
        for _ in 0..3 {
            let mut excess = vec![0.0; self.equations];
            excess[self.equations - 1] = -self.order;
            for (block, aim) in self.blocks.iter().zip(&aims) {
                apply(&block.entries, aim, &mut excess);
            }
            factor.solve(&mut excess);
            bound -= self.order * excess[self.equations - 1];
            for (k, block) in self.blocks.iter().enumerate() {
                let mut change = Matrix::scalar(block.size, 0.0);
                for entry in &block.entries {
                    change[entry.row][entry.column] += entry.value * excess[entry.equation];
                }
                let response = self.primal[k].times(&change).times(&inverses[k]);
                add_multiple(&mut aims[k].cells, -1.0, &response.cells);
                add_multiple(&mut dual[k].cells, 1.0, &change.cells);
            }
        }
        let aims: Vec<_> = aims.into_iter().map(Matrix::symmetric_part).collect();
        Step { primal: moved(&aims, -1.0, &self.primal), dual, bound }
    }
}

fn apply(entries: &[Entry], to: &Matrix, sums: &mut [f64]) {
    for entry in entries {
        sums[entry.equation] += entry.value * to.cells[entry.row * to.size + entry.column];
    }
}
