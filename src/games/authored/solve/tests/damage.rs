//! The kernel against labels that have been tampered with.

use std::rc::Rc;

use super::{Graph, complaint, formula};
use crate::base::fault::Result;
use crate::games::authored::solve::{Solver, grundy, retrograde};
use crate::kernel::Solved;
use crate::kernel::graph::{Grundy, Label, Rules, Standing, Table, View};

/// A table whose region is all that the last position leads to.
fn explored<L: Label>(graph: &Graph) -> Table<Graph, L> {
    let mut table = Table::new(Rc::new(graph.clone()), View::Positions);
    assert!(table.explore(&(graph.moves.len() - 1), usize::MAX).unwrap());
    table
}

fn submit<L: Label>(graph: &Graph, labels: &[L]) -> Result<()> {
    let mut table = explored(graph);
    let result = table.certify(labels);
    assert_eq!(table.get(&(graph.moves.len() - 1)).is_some(), result.is_ok());
    result
}

/// Changes, drops and repeats each label, and cuts the list short.
fn refuses_all_damage<R: Rules, L: Label>(
    mut table: Table<R, L>,
    solve: Solver<R, L>,
    others: impl Fn(L) -> Vec<L>,
) {
    let labels = solve(&table).unwrap();
    for index in 0..labels.len() {
        let (before, after) = (&labels[..index], &labels[index + 1..]);
        let mut damaged = vec![before.to_vec(), [before, after].concat()];
        damaged.push([before, &[labels[index]; 2], after].concat());
        damaged.extend(others(labels[index]).iter().map(|&to| [before, &[to], after].concat()));
        for wrong in damaged.iter().filter(|&wrong| *wrong != labels) {
            assert!(complaint(table.certify(wrong)).contains("refused"));
            assert!(table.labels().is_empty());
        }
    }
    table.certify(&labels).unwrap();
}

#[test]
fn damaged_values_are_refused() {
    let mut random = fastrand::Rng::with_seed(6);
    let decided = [0, 1, 2, 3, 4, u32::MAX].map(|far| [Standing::Win(far), Standing::Loss(far)]);
    let others = |_| [decided.as_flattened(), &[Standing::Draw]].concat();
    for _ in 0..200 {
        refuses_all_damage(explored(&Graph::random(&mut random, true)), retrograde::solve, others);
    }
}

#[test]
fn damaged_grundy_values_are_refused() {
    let mut random = fastrand::Rng::with_seed(6);
    let others = |label| {
        let changed = |to| [Grundy { value: to, ..label }, Grundy { rank: to, ..label }];
        [0, 1, 2, 3, u32::MAX].map(changed).concat()
    };
    for _ in 0..200 {
        refuses_all_damage(explored(&Graph::random(&mut random, false)), grundy::solve, others);
    }
    let splits = formula(|n| (0..n).map(|a| vec![a, n - 1 - a]).collect());
    let mut by_parts = Table::new(splits, View::Parts);
    by_parts.explore(&12, usize::MAX).unwrap();
    refuses_all_damage(by_parts, grundy::solve, others);
}

#[test]
fn a_loop_passes_for_nothing_but_a_draw() {
    let graph = Graph::new(&[&[1], &[0]]);
    submit(&graph, &[Standing::Draw; 2]).unwrap();
    for first in [0, 1, 2, u32::MAX - 1, u32::MAX] {
        for second in [0, 1, 2, u32::MAX - 1, u32::MAX] {
            assert!(submit(&graph, &[Standing::Win(first), Standing::Loss(second)]).is_err());
            let values = [Grundy { value: 1, rank: first }, Grundy { value: 0, rank: second }];
            assert!(submit(&graph, &values).is_err());
        }
    }
}

#[test]
fn the_table_of_a_game_with_a_reply_missing_is_refused() {
    let real = Graph::new(&[&[], &[0], &[1, 0]]);
    let other = Graph::new(&[&[], &[0], &[1]]);
    let standings = retrograde::solve(&explored(&other)).unwrap();
    assert!(complaint(submit(&real, &standings)).contains("p2 has Loss(2), not Win(1)"));
    let values = grundy::solve(&explored(&other)).unwrap();
    assert!(submit(&real, &values).is_err());
    let misere = Graph { misere: true, ..other };
    assert!(submit(&misere, &standings).is_err());
    assert!(submit(&misere, &values).is_err());
}

#[test]
fn a_region_that_a_move_leads_out_of_takes_no_labels() {
    let mut table = Table::new(Rc::new(Graph::new(&[&[1], &[2], &[]])), View::Positions);
    assert!(!table.explore(&0, 1).unwrap());
    for count in 0..=3 {
        assert!(table.certify(&vec![Standing::Draw; count]).is_err());
    }
}

#[test]
fn a_fault_leaves_none_of_the_region_behind() {
    let mut table = Table::new(Rc::new(Graph::new(&[&[], &[0, 9]])), View::Positions);
    assert!(complaint(table.explore(&1, usize::MAX)).contains("off the board"));
    assert!(table.explore(&0, usize::MAX).unwrap());
    table.certify(&[Standing::Loss(0)]).unwrap();
}

#[test]
fn a_label_is_for_one_position_of_one_game_and_no_surer_than_those_before_it() {
    let graph = Graph::new(&[&[], &[0], &[1]]);
    let rules = Rc::new(graph.clone());
    let mut table = Table::new(rules.clone(), View::Positions);
    table.explore(&0, usize::MAX).unwrap();
    assert!(table.get(&0).is_none());
    table.certify(&[Standing::Loss(0)]).unwrap();
    let Some(Solved::Certified(fact)) = table.get(&0) else { panic!("it has just been checked") };
    assert_eq!(fact.label_of(&rules, &0).unwrap(), Standing::Loss(0));
    assert!(fact.label_of(&rules, &1).is_err() && fact.label_of(&Rc::new(graph), &0).is_err());

    table.explore(&1, usize::MAX).unwrap();
    table.assume(&[Standing::Draw]);
    table.explore(&2, usize::MAX).unwrap();
    table.certify(&[Standing::Draw]).unwrap();
    assert!(matches!(table.get(&2), Some(Solved::Uncertified(_))));
}
