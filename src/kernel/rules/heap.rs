//! Games on two heaps, where a move takes any positive multiple of a ray.

/// More rays than any study needs, and few enough that a loop over them counts as one step.
const MOST_RAYS: usize = 1_000;

/// Allows taking `t * u` from the first heap and `t * v` from the second, for any `t >= 1`.
pub type Ray = (u32, u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeapRules {
    /// Sorted, and without repeats or `(0, 0)`.
    rays: Vec<Ray>,
}

impl HeapRules {
    pub fn new(mut rays: Vec<Ray>) -> Result<Self, String> {
        rays.sort_unstable();
        rays.dedup();
        match rays.first() {
            None => Err("a heap game needs at least one ray".into()),
            Some((0, 0)) => Err("the ray (0, 0) takes nothing, so play would never end".into()),
            _ if rays.len() > MOST_RAYS => Err(format!("a heap game has at most {MOST_RAYS} rays")),
            _ => Ok(Self { rays }),
        }
    }

    pub fn rays(&self) -> &[Ray] {
        &self.rays
    }

    /// The same game with the heaps exchanged.
    pub fn mirrored(&self) -> Self {
        let mut rays: Vec<Ray> = self.rays.iter().map(|&(u, v)| (v, u)).collect();
        rays.sort_unstable();
        Self { rays }
    }

    pub fn is_mirror_of(&self, other: &Self) -> bool {
        self.rays.len() == other.rays.len()
            && self.rays.iter().all(|&(u, v)| other.rays.binary_search(&(v, u)).is_ok())
    }

    pub fn is_symmetric(&self) -> bool {
        self.is_mirror_of(self)
    }

    /// The least `v` among the rays `(0, v)`, which leave the first heap alone.
    pub fn least_vertical(&self) -> Option<u32> {
        self.rays.first().filter(|ray| ray.0 == 0).map(|ray| ray.1)
    }

    /// Whether the game is symmetric and allows every move of Nim.
    pub fn extends_nim(&self) -> bool {
        self.least_vertical() == Some(1) && self.is_symmetric()
    }

    /// The positions one move from `(x, y)`, ray by ray. Parallel rays may repeat one.
    pub fn moves(&self, x: u64, y: u64) -> impl Iterator<Item = (u64, u64)> {
        self.rays.iter().flat_map(move |&(u, v)| {
            let step = move |&(x, y): &(u64, u64)| {
                Some((x.checked_sub(u.into())?, y.checked_sub(v.into())?))
            };
            std::iter::successors(step(&(x, y)), step)
        })
    }

    /// Whether one move leads from `(x, y)` to `(a, b)`.
    pub fn allows(&self, (x, y): (u64, u64), (a, b): (u64, u64)) -> bool {
        let (Some(dx), Some(dy)) = (x.checked_sub(a), y.checked_sub(b)) else { return false };
        self.rays.iter().any(|&(u, v)| {
            let parallel = u128::from(dx) * u128::from(v) == u128::from(dy) * u128::from(u);
            parallel && dx.max(dy) > 0 && dx.max(dy).is_multiple_of(u.max(v).into())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_whole_multiples_of_a_ray() {
        let rules = HeapRules::new(vec![(2, 4), (0, 3), (2, 4)]).unwrap();
        assert_eq!(rules.moves(5, 8).collect::<Vec<_>>(), [(5, 5), (5, 2), (3, 4), (1, 0)]);
        assert_eq!(rules.moves(1, 2).count(), 0);
        for to in (0..10).flat_map(|a| (0..10).map(move |b| (a, b))) {
            assert_eq!(rules.allows((5, 8), to), rules.moves(5, 8).any(|next| next == to));
        }
    }

    #[test]
    fn senseless_rays_are_refused() {
        assert!(HeapRules::new(vec![]).is_err());
        assert!(HeapRules::new(vec![(1, 0), (0, 0)]).is_err());
        assert!(HeapRules::new((1..=1000).map(|v| (1, v)).collect()).is_ok());
        assert!(HeapRules::new((0..=1000).map(|v| (1, v)).collect()).is_err());
    }
}
