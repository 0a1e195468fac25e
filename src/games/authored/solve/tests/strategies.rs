//! The hunt and the kernel's bounds against full tables, on random games.

use std::rc::Rc;

use super::Graph;
use crate::games::authored::solve::hunt::{Aim, Hunt};
use crate::kernel::graph::{Bounds, Ending, Standing, Strategy};

fn values(graph: &Graph) -> Vec<Ending> {
    let mut solution = graph.solution(true);
    let value = |at| match solution.standing_of(&at).unwrap() {
        Standing::Win(_) => Ending::Win,
        Standing::Loss(_) => Ending::Loss,
        Standing::Draw => Ending::Draw,
    };
    (0..graph.moves.len()).map(value).collect()
}

/// Deep enough that both dives take part.
fn without_loops(random: &mut fastrand::Rng) -> Graph {
    let mut graph = Graph { misere: random.bool(), ..Graph::default() };
    for from in 0..random.usize(1..400) {
        let degree = if from == 0 { 0 } else { random.usize(1..5) };
        graph.moves.push((0..degree).map(|_| random.usize(from.saturating_sub(9)..from)).collect());
        let ending = [Ending::Win, Ending::Loss, Ending::Draw].get(random.usize(0..200));
        graph.outcomes.push(ending.copied());
    }
    graph
}

#[test]
fn a_hunt_decides_every_game_without_loops() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..60 {
        let graph = Rc::new(without_loops(&mut random));
        let expected = values(&graph);
        let mut strategy = Strategy::new(graph.clone());
        for _ in 0..4 {
            let start = random.usize(0..graph.moves.len());
            let aims = &[Aim::Draw, Aim::Win][..random.usize(1..=2)];
            let mut hunt = Hunt::new(&*graph, &start, aims);
            hunt.advance(&strategy, random.usize(0..50)).unwrap();
            assert!(hunt.advance(&strategy, usize::MAX).unwrap());
            strategy.follow(&hunt.into_strategy()).unwrap();
            for aim in aims {
                let truth = aim.is_met(Bounds::exactly(expected[start]));
                assert_eq!(aim.is_met(strategy.bounds(&start)), truth);
            }
        }
    }
}

#[test]
fn among_loops_a_hunt_is_right_or_gives_up() {
    let mut random = fastrand::Rng::with_seed(13);
    let mut given_up = 0;
    for _ in 0..300 {
        let graph = Rc::new(Graph::random(&mut random, true));
        let mut strategy = Strategy::new(graph.clone());
        let mut hunt = Hunt::new(&*graph, &0, &[Aim::Draw, Aim::Win]);
        if hunt.advance(&strategy, usize::MAX).is_err() {
            given_up += 1;
            continue;
        }
        strategy.follow(&hunt.into_strategy()).unwrap();
        assert_eq!(strategy.bounds(&0), Bounds::exactly(values(&graph)[0]));
    }
    assert!((1..150).contains(&given_up), "{given_up}");
}

#[test]
fn no_list_makes_the_kernel_believe_a_false_bound() {
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..1000 {
        let graph = Rc::new(Graph::random(&mut random, true));
        let list =
            Vec::from_iter((0..random.usize(0..60)).map(|_| random.usize(..graph.moves.len())));
        let mut strategy = Strategy::new(graph.clone());
        strategy.follow(&list).unwrap();
        for (at, value) in values(&graph).into_iter().enumerate() {
            let Bounds { low, high } = strategy.bounds(&at);
            assert!(low <= value && value <= high);
        }
    }
}
