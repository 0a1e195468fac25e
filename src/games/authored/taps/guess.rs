//! Which taps make each move, judged by what the move changes in the picture.

use std::collections::{BTreeMap, BTreeSet};

use super::places::{Change, PlaceKind, Places, Scene, distance, key};
use super::{Gesture, is_long, stacks};
use crate::base::fault::Result;

pub struct Guesser<'a> {
    places: &'a mut Places,
    scenes: &'a [Scene],
    moves: &'a [Vec<usize>],
    /// Shapes that change at every move, such as a score or a sign of whose turn it is.
    signs: Vec<usize>,
}

impl<'a> Guesser<'a> {
    pub fn new(
        places: &'a mut Places,
        scenes: &'a [Scene],
        moves: &'a [Vec<usize>],
    ) -> Result<Self> {
        let mut signs: Option<Vec<usize>> = None;
        let all =
            moves.iter().zip(scenes).flat_map(|(to, from)| to.iter().map(move |&to| (from, to)));
        for (from, to) in all {
            let changed = places_of(&places.changes(from, &scenes[to])?);
            let signs = signs.get_or_insert_with(|| changed.clone());
            signs
                .retain(|sign| changed.contains(sign) && places.all[*sign].kind == PlaceKind::Spot);
            if signs.is_empty() {
                break;
            }
        }
        let signs = signs.filter(|_| is_long(moves)).unwrap_or_default();
        Ok(Self { places, scenes, moves, signs })
    }

    /// For each move, its changes of the most telling kind: a piece's, say, and not a caption's.
    fn changes(&mut self, from: usize) -> Result<Vec<Vec<Change>>> {
        let mut all = Vec::new();
        for &to in &self.moves[from] {
            let mut changes = self.places.changes(&self.scenes[from], &self.scenes[to])?;
            let rank = |change: &Change| {
                let is_off_grid = self.places.all[change.place].kind != PlaceKind::Cell;
                (self.signs.contains(&change.place), is_off_grid, change.kind)
            };
            let best = changes.iter().map(rank).min();
            changes.retain(|change| Some(rank(change)) == best);
            all.push(changes);
        }
        Ok(all)
    }

    pub fn gestures(&mut self, from: usize) -> Result<Vec<Gesture>> {
        let after = self.moves[from].iter().map(|&to| &self.scenes[to].stacks[..]);
        let on_piles = stacks::gestures(self.places, &self.scenes[from].stacks, after);
        if !on_piles.is_empty() {
            return Ok(on_piles);
        }
        let changes = self.changes(from)?;
        let changed = Vec::from_iter(changes.iter().map(|changes| places_of(changes)));
        let whole = || changed.iter().cloned().enumerate().filter(|(_, places)| !places.is_empty());
        Ok(self.carries(&changes, &changed).or_else(|| bites(&changed)).unwrap_or_else(|| {
            whole().map(|(index, places)| Gesture::loose(index, places)).collect()
        }))
    }

    /// A piece and then its destination, if each move carries a piece or changes just one place.
    fn carries(&self, changes: &[Vec<Change>], changed: &[Vec<usize>]) -> Option<Vec<Gesture>> {
        // The gap of a sliding puzzle may be drawn as a tile, which every move swaps with another.
        let is_gap = |place| changed.len() > 1 && changed.iter().all(|each| each.contains(&place));
        let mut gestures = Vec::new();
        for (index, (changes, places)) in changes.iter().zip(changed).enumerate() {
            let routes = match places[..] {
                [] => Vec::new(),
                [place] => vec![vec![place]],
                [a, b] if is_carried(changes, a, b) && is_carried(changes, b, a) => {
                    let routes = [vec![a, b], vec![b, a]].into_iter();
                    routes.filter(|route| !is_gap(route[0]) || is_gap(route[1])).collect()
                }
                _ => vec![self.carry(changes)?],
            };
            gestures.extend(routes.into_iter().map(|route| Gesture::ordered(index, route)));
        }
        Some(gestures)
    }

    /// Of several like pieces that vanish, the farthest jumped. A lone one may have been crowned.
    fn carry(&self, changes: &[Change]) -> Option<Vec<usize>> {
        let (gains, losses): (Vec<Change>, _) = changes.iter().partition(|change| change.is_gain);
        let [to] = places_of(&gains)[..] else { return None };
        let mut sources = places_of(&losses);
        sources.retain(|&from| from != to);
        if sources.len() > 1 {
            sources.retain(|&from| is_carried(changes, from, to));
        }
        let away = |&from: &usize| distance(self.places.centre(from), self.places.centre(to));
        Some(vec![sources.into_iter().max_by(|a, b| away(a).total_cmp(&away(b)))?, to])
    }

    /// Whether pieces stand on each other, as in Hanoi, so that a column is as good as a place.
    pub fn is_stacked(&mut self) -> Result<bool> {
        let mut has_choice = false;
        let mut levels = BTreeSet::new();
        for from in 0..self.scenes.len() {
            // For each column, the one height that loses a piece and the one that gains.
            let mut columns = BTreeMap::<_, [Option<i64>; 2]>::new();
            for change in self.changes(from)?.concat() {
                let (x, y) = key(self.places.centre(change.place));
                let column = columns.entry(x).or_default();
                let is_alone = *column[usize::from(change.is_gain)].get_or_insert(y) == y;
                if !is_alone || matches!(*column, [Some(lost), Some(gained)] if gained < lost) {
                    return Ok(false);
                }
                levels.insert((x, y));
            }
            has_choice |= columns.len() > 2;
        }
        let is_tall = levels.iter().zip(levels.iter().skip(1)).any(|(a, b)| a.0 == b.0);
        Ok(has_choice && is_tall)
    }
}

fn places_of(changes: &[Change]) -> Vec<usize> {
    let mut places = Vec::from_iter(changes.iter().map(|change| change.place));
    places.sort_unstable();
    places.dedup();
    places
}

fn is_carried(changes: &[Change], from: usize, to: usize) -> bool {
    let mut lost = changes.iter().filter(|change| change.place == from && !change.is_gain);
    lost.any(|lost| changes.contains(&Change { place: to, is_gain: true, ..*lost }))
}

/// One tap each, as in Chomp: a place means the smallest move that changes it, if that is
/// always clear and leaves no move out.
fn bites(changed: &[Vec<usize>]) -> Option<Vec<Gesture>> {
    let mut by_size = Vec::from_iter(0..changed.len());
    by_size.sort_by_key(|&index| changed[index].len());
    let mut owners = BTreeMap::new();
    for index in by_size {
        let mut owns_one = changed[index].is_empty();
        for &place in &changed[index] {
            let owner = *owners.entry(place).or_insert(index);
            if owner != index && changed[owner].len() == changed[index].len() {
                return None;
            }
            owns_one |= owner == index;
        }
        if !owns_one {
            return None;
        }
    }
    Some(owners.into_iter().map(|(place, index)| Gesture::ordered(index, vec![place])).collect())
}
