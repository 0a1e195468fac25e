//! Moves among `piles`. A tap on a chip takes it, with those above.

use super::Gesture;
use super::places::Places;
use crate::figure::Stack;

pub fn gestures<'a>(
    places: &mut Places,
    before: &[Stack],
    moves: impl Iterator<Item = &'a [Stack]>,
) -> Vec<Gesture> {
    let mut gestures = Vec::new();
    let mut spares = Vec::new();
    for (index, after) in moves.enumerate() {
        let old = |pile: usize| before.get(pile).map_or(0, |stack| stack.chips);
        let new = |pile: usize| after.get(pile).map_or(0, |stack| stack.chips);
        let piles = 0..before.len().max(after.len());
        let (lower, higher): (Vec<_>, Vec<_>) =
            piles.filter(|&pile| new(pile) != old(pile)).partition(|&pile| new(pile) < old(pile));
        let is_poured = |from, to| to < before.len() && old(from) - new(from) == new(to) - old(to);
        let mut taken = |pile: usize, left: u64| places.chip(before[pile], left);

        // Sorting may have moved the piles, so any pile of the size that is gone will do.
        let mut cuts = Vec::new();
        if let [size] = only(before, after)[..] {
            let mut lefts = only(after, before);
            lefts.extend(lefts.is_empty().then_some(0));
            for pile in (0..before.len()).filter(|&pile| old(pile) == size) {
                let lefts = lefts.iter().filter(|&&left| left < size);
                cuts.extend(lefts.map(|&left| Gesture::ordered(index, vec![taken(pile, left)])));
            }
        }
        match (&lower[..], &higher[..]) {
            (&[from], []) => gestures.push(Gesture::ordered(index, vec![taken(from, new(from))])),
            ([], &[to]) => {
                gestures.push(Gesture::ordered(index, vec![places.chip(after[to], new(to) - 1)]));
            }
            (&[from], &[to]) if cuts.is_empty() || is_poured(from, to) => {
                cuts.clear();
                let route = vec![taken(from, new(from)), places.chip(after[to], old(to))];
                gestures.push(Gesture::ordered(index, route));
            }
            ([_, ..], _) if cuts.is_empty() => {
                let chips = lower.iter().map(|&pile| taken(pile, new(pile)));
                gestures.push(Gesture::loose(index, chips.collect()));
            }
            _ => {}
        }
        let is_exact = lower.len() + higher.len() == 1;
        if is_exact { &mut spares } else { &mut gestures }.extend(cuts);
    }
    spares.retain(|spare| gestures.iter().all(|gesture| gesture.places != spare.places));
    gestures.extend(spares);
    gestures
}

/// The sizes of piles that are among `these` more often than among `those`.
fn only(these: &[Stack], those: &[Stack]) -> Vec<u64> {
    let mut sizes =
        Vec::from_iter(these.iter().map(|stack| stack.chips).filter(|&chips| chips > 0));
    for stack in those {
        if let Some(same) = sizes.iter().position(|&size| size == stack.chips) {
            sizes.swap_remove(same);
        }
    }
    sizes
}
