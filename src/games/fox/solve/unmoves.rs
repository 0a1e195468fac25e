//! Takes back one move of the geese, for all the fox's points at once.
//!
//! Each block gathers from its neighbours and writes only to itself. So threads share nothing
//! that changes, and the scattered writes stay within a block, which fits the processor's cache.
//! What is left to fear is a mispredicted branch, and the loops are shaped to have few.

use super::bits::{SetMap, sift};
use super::layout::Layout;
use super::space::Frontier;
use crate::kernel::fox::Symmetry;
use crate::kernel::rules::fox::{Point, Points, Rules, contains, each};

/// The points from which the fox, to move, has just been found to lose against one flock.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub tail: u64,
    pub foxes: Points,
}

/// Up to 64 steps within the tail, so that a word can list those that may just have been made.
struct TailSteps {
    leaving: SetMap,
    entering: SetMap,
    /// The two slots of each step.
    ends: [u64; 64],
}

/// The inverse of a symmetry.
struct Undo {
    tail: SetMap,
    foxes: SetMap,
}

pub struct Unmoves<'a> {
    layout: &'a Layout,
    symmetries: &'a [Symmetry],
    undo: Vec<Undo>,
    tail_steps: Vec<TailSteps>,
    /// The steps that start or end in the head.
    head_steps: Vec<(Point, Point)>,
}

impl<'a> Unmoves<'a> {
    pub fn new(rules: &Rules, layout: &'a Layout, symmetries: &'a [Symmetry]) -> Self {
        let (size, slots) = (rules.board().size(), &layout.slots);
        let undo = |symmetry: &Symmetry| {
            let mut inverse = vec![0; size];
            symmetry.iter().enumerate().for_each(|(point, &image)| inverse[image] = point);
            Undo {
                tail: SetMap::new(slots.tail_bits, |slot| {
                    slots.in_tail(inverse[slots.point[slot]])
                }),
                foxes: SetMap::new(size, |point| 1 << inverse[point]),
            }
        };
        let group = |steps: &[(Point, Point)]| {
            let those = |end: fn(&(Point, Point)) -> Point| {
                SetMap::new(slots.tail_bits, |slot| {
                    let numbered = steps.iter().enumerate();
                    numbered.map(|(at, step)| u64::from(end(step) == slots.point[slot]) << at).sum()
                })
            };
            let ends = std::array::from_fn(|at| {
                steps.get(at).map_or(0, |&(from, to)| slots.in_tail(from) | slots.in_tail(to))
            });
            TailSteps { leaving: those(|step| step.0), entering: those(|step| step.1), ends }
        };
        let (tail_steps, head_steps): (Vec<_>, _) = (0..size)
            .flat_map(|from| each(rules.exits(from).goose_steps).map(move |to| (from, to)))
            .partition(|&(from, to)| slots.head_points & (1 << from | 1 << to) == 0);
        let tail_steps = tail_steps.chunks(64).map(group).collect();
        Self {
            layout,
            symmetries,
            undo: symmetries.iter().map(undo).collect(),
            tail_steps,
            head_steps,
        }
    }

    /// Adds to `gains`, for each row of the block, the fox's points at which the geese can move to
    /// one of the `fresh` losses. It may add points that hold a goose. Returns false only if it
    /// added nothing.
    #[inline(always)]
    pub fn gather(&self, block: usize, fresh: &Frontier, gains: &mut [Points]) -> bool {
        let (layout, slots, ranks) = (self.layout, &self.layout.slots, &self.layout.ranks);
        let mut any = !fresh.of(block).is_empty();
        for steps in &self.tail_steps {
            for &Losses { tail, foxes } in fresh.of(block) {
                for step in each(steps.entering.of(tail) & !steps.leaving.of(tail)) {
                    gains[ranks.of(tail ^ steps.ends[step])] |= foxes;
                }
            }
        }

        let (head, geese_in_tail) = (layout.blocks[block].head, layout.blocks[block].geese_in_tail);
        let may_hold =
            |point| contains(head, point) || slots.in_tail(point) != 0 && geese_in_tail > 0;
        let may_lack = |point| match slots.in_tail(point) {
            0 => !contains(head, point),
            _ => geese_in_tail < slots.tail_bits,
        };
        let mut sifted = [Losses::default(); 256];
        for &(from, to) in
            self.head_steps.iter().filter(|&&(from, to)| may_hold(from) && may_lack(to))
        {
            let home = layout.home(head ^ 1 << from ^ 1 << to);
            let (losses, number) = (fresh.of(home.block as usize), usize::from(home.symmetry));
            any |= !losses.is_empty();
            // The step as that block sees it.
            let seen = |end: Point| slots.in_tail(self.symmetries[number][end]);
            let (left, entered) = (seen(from), seen(to));
            let (changed, undo) = (left | entered, &self.undo[number]);
            for batch in losses.chunks(sifted.len()) {
                let after_step = sift(
                    batch.iter().map(|&loss| (loss, loss.tail & changed == entered)),
                    &mut sifted,
                );
                if number == 0 {
                    after_step
                        .iter()
                        .for_each(|loss| gains[ranks.of(loss.tail ^ changed)] |= loss.foxes);
                } else {
                    for loss in after_step {
                        gains[ranks.of(undo.tail.of(loss.tail ^ changed))] |=
                            undo.foxes.of(loss.foxes);
                    }
                }
            }
        }
        any
    }
}
