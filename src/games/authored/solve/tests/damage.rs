//! The kernel against certificates that have been tampered with.

use super::{Graph, complaint};
use crate::base::fault::Result;
use crate::games::authored::solve::{Until, breadth, grundy, retrograde};
use crate::kernel::graph::{Grundy, Id, Label, Search, Standing, Table};

type Solver<L> = fn(&mut Table<usize, L>, &Graph) -> Result<Vec<L>>;

fn solved<L: Label>(graph: &Graph, solve: Solver<L>) -> (Vec<usize>, Vec<L>) {
    let mut table = Table::default();
    table.propose(graph, graph.moves.len() - 1).unwrap();
    let labels = solve(&mut table, graph).unwrap();
    (table.positions().to_vec(), labels)
}

fn submit<L: Label>(graph: &Graph, positions: &[usize], labels: &[L]) -> Result<()> {
    let mut table = Table::default();
    for &position in positions {
        table.propose(graph, position)?;
    }
    let result = table.certify(graph, labels);
    assert_eq!(table.get(&positions[0]).is_some(), result.is_ok());
    result
}

/// Changes each label, drops each position but the start, truncates and empties.
fn refuses_all_damage<L: Label>(loops: bool, solve: Solver<L>, others: impl Fn(L) -> Vec<L>) {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..200 {
        let graph = Graph::random(&mut random, loops);
        let (positions, labels) = solved(&graph, solve);
        submit(&graph, &positions, &labels).unwrap();
        for index in 0..labels.len() {
            for wrong in others(labels[index]).into_iter().filter(|&other| other != labels[index]) {
                let mut labels = labels.clone();
                labels[index] = wrong;
                assert!(complaint(submit(&graph, &positions, &labels)).contains("refused"));
            }
            assert!(submit(&graph, &positions, &labels[..index]).is_err());
            if index > 0 {
                assert!(submit(&graph, &positions[..index], &labels[..index]).is_err());
                let (mut positions, mut labels) = (positions.clone(), labels.clone());
                positions.remove(index);
                labels.remove(index);
                assert!(submit(&graph, &positions, &labels).is_err());
            }
        }
    }
}

#[test]
fn damaged_values_are_refused() {
    refuses_all_damage(true, retrograde::solve, |_| {
        let decided =
            [0, 1, 2, 3, 4, u32::MAX].map(|far| [Standing::Win(far), Standing::Loss(far)]);
        [decided.as_flattened(), &[Standing::Draw]].concat()
    });
}

#[test]
fn damaged_grundy_values_are_refused() {
    refuses_all_damage(false, grundy::solve, |label| {
        let changed = |to| [Grundy { value: to, ..label }, Grundy { rank: to, ..label }];
        [0, 1, 2, 3, u32::MAX].map(changed).concat()
    });
}

#[test]
fn a_loop_passes_for_nothing_but_a_draw() {
    let graph = Graph::new(&[&[1], &[0]]);
    submit(&graph, &[0, 1], &[Standing::Draw; 2]).unwrap();
    for first in [0, 1, 2, u32::MAX - 1, u32::MAX] {
        for second in [0, 1, 2, u32::MAX - 1, u32::MAX] {
            let standings = [Standing::Win(first), Standing::Loss(second)];
            assert!(submit(&graph, &[0, 1], &standings).is_err());
            let values = [Grundy { value: 1, rank: first }, Grundy { value: 0, rank: second }];
            assert!(submit(&graph, &[0, 1], &values).is_err());
        }
    }
}

#[test]
fn the_table_of_a_game_with_a_reply_missing_is_refused() {
    let real = Graph::new(&[&[], &[0], &[1, 0]]);
    let other = Graph::new(&[&[], &[0], &[1]]);
    let (positions, standings) = solved(&other, retrograde::solve);
    assert!(
        complaint(submit(&real, &positions, &standings)).contains("p2 has Loss(2), not Win(1)")
    );
    let (positions, values) = solved(&other, grundy::solve);
    assert!(submit(&real, &positions, &values).is_err());
    let misere = Graph { misere: true, ..other };
    assert!(submit(&misere, &positions, &standings).is_err());
    assert!(submit(&misere, &positions, &values).is_err());
}

fn submit_search(graph: &Graph, positions: &[usize], parents: &[Id], expanded: usize) -> bool {
    let mut search = Search::new(graph, positions[0]).unwrap();
    for &position in positions {
        search.propose(graph, position).unwrap();
    }
    let is_accepted = search.certify(graph, parents, expanded).is_ok();
    assert!(is_accepted || (search.found().len() == 1 && search.expanded() == 0));
    is_accepted
}

#[test]
fn damaged_searches_are_refused() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..200 {
        let graph = Graph::random(&mut random, true);
        let mut search = Search::new(&graph, 0).unwrap();
        let (parents, size) = breadth::solve(&mut search, &graph, Until::Complete).unwrap();
        let positions = search.listed();
        assert!(submit_search(&graph, positions, &parents, size));
        assert!(!submit_search(&graph, positions, &parents, size + 1));
        // A position that nothing leads to.
        let (more, adopted) = ([positions, &[99]].concat(), [&parents[..], &[0]].concat());
        assert!(!submit_search(&graph, &more, &adopted, size));
        for index in 1..size {
            // A search cut short that calls itself complete.
            assert!(!submit_search(&graph, &positions[..index], &parents[..index - 1], index));
            assert!(!submit_search(&graph, positions, &parents[..index - 1], size));
            let mut reparented = parents.clone();
            reparented[index - 1] = (parents[index - 1] + 1) % size as Id;
            assert!(!submit_search(&graph, positions, &reparented, size));
            if index > 1 {
                let mut swapped = positions.to_vec();
                swapped.swap(1, index);
                assert!(!submit_search(&graph, &swapped, &parents, size));
            }
        }
    }
}

#[test]
fn a_position_that_is_only_proposed_is_not_found() {
    let graph = Graph::new(&[&[], &[]]);
    let mut search = Search::new(&graph, 0).unwrap();
    search.propose(&graph, 1).unwrap();
    assert_eq!((search.find(&0), search.find(&1)), (Some(0), None));
}
