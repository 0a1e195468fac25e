//! The solvers against the definitions, on random games asked about in random order.

use super::Graph;
use crate::kernel::graph::{Ending, Standing, Until};

/// Looks one more move ahead in each round.
fn standings(graph: &Graph) -> Vec<Standing> {
    let mut known = vec![Standing::Draw; graph.moves.len()];
    for round in 0..=graph.moves.len() as u32 {
        let before = known.clone();
        for (at, moves) in graph.moves.iter().enumerate() {
            known[at] = match graph.outcomes[at] {
                _ if before[at] != Standing::Draw => before[at],
                Some(Ending::Win) => Standing::Win(0),
                Some(Ending::Loss) => Standing::Loss(0),
                Some(Ending::Draw) => Standing::Draw,
                None if moves.is_empty() && graph.misere => Standing::Win(0),
                None if moves.iter().any(|&to| matches!(before[to], Standing::Loss(_))) => {
                    Standing::Win(round)
                }
                None if moves.iter().all(|&to| matches!(before[to], Standing::Win(_))) => {
                    Standing::Loss(round)
                }
                None => Standing::Draw,
            };
        }
    }
    known
}

fn grundy(graph: &Graph, at: usize) -> u32 {
    let values: Vec<_> = graph.moves[at].iter().map(|&to| grundy(graph, to)).collect();
    let mex = (0..=values.len() as u32).find(|value| !values.contains(value)).unwrap();
    mex + u32::from(values.is_empty() && graph.misere)
}

fn distances(graph: &Graph, start: usize) -> Vec<Option<usize>> {
    let mut distances = vec![None; graph.moves.len()];
    distances[start] = Some(0);
    for round in 0..graph.moves.len() {
        for (from, moves) in graph.moves.iter().enumerate() {
            if distances[from] == Some(round) && graph.outcomes[from].is_none() {
                moves.iter().for_each(|&to| _ = distances[to].get_or_insert(round + 1));
            }
        }
    }
    distances
}

fn shuffled(random: &mut fastrand::Rng, graph: &Graph) -> Vec<usize> {
    let mut order: Vec<_> = (0..graph.moves.len()).collect();
    random.shuffle(&mut order);
    order
}

#[test]
fn values_and_distances_match() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let graph = Graph::random(&mut random, true);
        let (expected, mut solution) = (standings(&graph), graph.solution(random.bool()));
        for at in shuffled(&mut random, &graph) {
            assert_eq!(solution.standing_of(&at).unwrap(), expected[at]);
        }
    }
}

#[test]
fn grundy_values_match_and_vanish_at_the_losses() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let graph = Graph::random(&mut random, false);
        let (standings, mut solution) = (standings(&graph), graph.solution(random.bool()));
        for at in shuffled(&mut random, &graph) {
            let value = solution.grundy_of(&at).unwrap();
            assert_eq!(value, grundy(&graph, at));
            assert_eq!(value == 0, matches!(standings[at], Standing::Loss(_)));
        }
    }
}

#[test]
fn paths_and_layers_match() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let graph = Graph::random(&mut random, true);
        let start = random.usize(0..graph.moves.len());
        let (expected, mut solution) = (distances(&graph, start), graph.solution(random.bool()));
        solution.search(&start, Until::Exceeds(random.usize(0..4))).unwrap();
        for goal in shuffled(&mut random, &graph) {
            let search = solution.search(&start, Until::Finds(&goal)).unwrap();
            let path = search.find(&goal).map(|index| search.path_to(index));
            assert_eq!(path.as_ref().map(|path| path.len() - 1), expected[goal]);
            if let Some(path) = path {
                assert_eq!((*path[0], *path[path.len() - 1]), (start, goal));
                assert!(path.windows(2).all(|step| graph.moves[*step[0]].contains(step[1])));
            }
        }
        let size = |distance| expected.iter().filter(|&&found| found == Some(distance)).count();
        let layers: Vec<_> = (0..).map(size).take_while(|&size| size > 0).collect();
        assert_eq!(solution.classes(&start).unwrap().layers(), layers);
    }
}

/// Two copies of a game, with each move leading into either copy.
fn doubled(random: &mut fastrand::Rng, graph: &Graph) -> Graph {
    let size = graph.moves.len();
    let mut tangle =
        |moves: &Vec<_>| moves.iter().map(|to| to + size * random.usize(0..2)).collect();
    Graph {
        moves: graph.moves.iter().chain(&graph.moves).map(&mut tangle).collect(),
        outcomes: graph.outcomes.repeat(2),
        misere: graph.misere,
        classes: Some((0..2 * size).map(|at| at % size).collect()),
    }
}

#[test]
fn a_true_symmetry_changes_no_value() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..300 {
        let loops = round % 2 == 0;
        let half = Graph::random(&mut random, loops);
        let graph = doubled(&mut random, &half);
        let (expected, mut solution) = (standings(&graph), graph.solution(true));
        for at in shuffled(&mut random, &graph) {
            assert_eq!(solution.standing_of(&at).unwrap(), expected[at]);
            assert!(loops || solution.grundy_of(&at).unwrap() == grundy(&graph, at));
            let classes = distances(&half, at % half.moves.len()).iter().flatten().count();
            assert_eq!(solution.classes(&at).unwrap().found().len(), classes);
        }
        assert_eq!(solution.standings.table.labels().len(), half.moves.len());
    }
}

#[test]
fn a_damaged_symmetry_never_gives_a_wrong_value() {
    let mut random = fastrand::Rng::with_seed(5);
    let (mut refused, mut misled) = (0, 0);
    for _ in 0..400 {
        let half = Graph::random(&mut random, true);
        let mut graph = doubled(&mut random, &half);
        let size = graph.moves.len();
        graph.classes.as_mut().unwrap()[random.usize(0..size)] = random.usize(0..size);
        let expected = standings(&graph);
        let (mut careful, mut trusting) = (graph.solution(true), graph.solution(false));
        for at in shuffled(&mut random, &graph) {
            match careful.standing_of(&at) {
                Ok(standing) => assert_eq!(standing, expected[at]),
                Err(_) => refused += 1,
            }
            misled += usize::from(trusting.standing_of(&at).unwrap() != expected[at]);
        }
    }
    assert!(refused >= misled && misled > 100, "{refused} refused, {misled} misled");
}
