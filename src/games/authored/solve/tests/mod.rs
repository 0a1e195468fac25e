//! Games as adjacency lists, and the behaviour of questions that fail or build on each other.

mod damage;
mod oracle;
mod strategies;

use std::cell::Cell;
use std::rc::Rc;

use super::{Named, Solution};
use crate::base::context::Context;
use crate::base::fault::{Fault, Result};
use crate::base::limits::{Cancel, Limits};
use crate::base::meter;
use crate::base::source::Sources;
use crate::kernel::graph::{Ending, Rules, Standing, Until, View};

impl<R: Named> Solution<R> {
    fn standing_of(&mut self, position: &R::Position) -> Result<Standing> {
        let class = self.class(position)?;
        self.standing(&class)?.label_of(&self.rules, &class)
    }

    fn grundy_of(&mut self, position: &R::Position) -> Result<u32> {
        let class = self.class(position)?;
        Ok(self.grundy(&class)?.label_of(&self.rules, &class)?.value)
    }
}

#[derive(Clone, Default)]
struct Graph {
    moves: Vec<Vec<usize>>,
    outcomes: Vec<Option<Ending>>,
    misere: bool,
    classes: Option<Vec<usize>>,
}

impl Graph {
    fn new(moves: &[&[usize]]) -> Self {
        let moves: Vec<_> = moves.iter().map(|row| row.to_vec()).collect();
        Self { outcomes: vec![None; moves.len()], moves, ..Self::default() }
    }

    fn random(random: &mut fastrand::Rng, loops: bool) -> Self {
        let size = random.usize(1..14);
        let mut graph = Self { misere: random.bool(), ..Self::default() };
        for from in 0..size {
            let bound = if loops { size } else { from };
            let degree = if bound == 0 { 0 } else { random.usize(0..4) };
            graph.moves.push((0..degree).map(|_| random.usize(0..bound)).collect());
            let ending =
                [Ending::Win, Ending::Loss, Ending::Draw].get(random.usize(0..20)).copied();
            graph.outcomes.push(ending.filter(|_| loops));
        }
        graph
    }

    fn solution(&self, certify: bool) -> Solution<Self> {
        let view = if self.classes.is_some() { View::Classes } else { View::Positions };
        Solution::new(Rc::new(self.clone()), view, &Context { certify, ..Context::default() })
    }
}

impl Named for Graph {}

impl Rules for Graph {
    type Position = usize;

    fn moves(&self, from: &usize, visit: &mut dyn FnMut(usize)) -> Result<()> {
        let moves = self.moves.get(*from).ok_or_else(|| Fault::new("off the board"))?;
        moves.iter().copied().for_each(visit);
        Ok(())
    }

    fn sums(&self, _: &usize) -> Result<Vec<Vec<usize>>> {
        Err(Fault::new("a graph has no parts"))
    }

    fn outcome(&self, at: &usize) -> Result<Option<Ending>> {
        Ok(self.outcomes.get(*at).copied().flatten())
    }

    fn is_misere(&self) -> bool {
        self.misere
    }

    fn canonical(&self, of: &usize) -> Result<Option<usize>> {
        Ok(self.classes.as_ref().map(|classes| classes[*of]))
    }

    fn show(&self, position: &usize) -> String {
        format!("p{position}")
    }
}

/// A game on the integers that counts how often it is asked for moves.
struct Formula {
    sums: fn(i64) -> Vec<Vec<i64>>,
    calls: Cell<usize>,
}

fn formula(sums: fn(i64) -> Vec<Vec<i64>>) -> Rc<Formula> {
    Rc::new(Formula { sums, calls: Cell::new(0) })
}

fn by_parts(rules: Rc<Formula>) -> Solution<Formula> {
    Solution::new(rules, View::Parts, &Context::default())
}

impl Named for Formula {}

impl Rules for Formula {
    type Position = i64;

    fn moves(&self, from: &i64, visit: &mut dyn FnMut(i64)) -> Result<()> {
        self.sums(from).map(|sums| sums.iter().for_each(|sum| visit(sum[0])))
    }

    fn sums(&self, from: &i64) -> Result<Vec<Vec<i64>>> {
        self.calls.set(self.calls.get() + 1);
        Ok((self.sums)(*from))
    }

    fn outcome(&self, _: &i64) -> Result<Option<Ending>> {
        Ok(None)
    }

    fn is_misere(&self) -> bool {
        false
    }

    fn canonical(&self, _: &i64) -> Result<Option<i64>> {
        Ok(None)
    }

    fn show(&self, position: &i64) -> String {
        position.to_string()
    }
}

fn countdown() -> Rc<Formula> {
    formula(|n| if n == 0 { vec![] } else { vec![vec![n - 1]] })
}

/// The message and notes of a question that must fail.
fn complaint<T>(result: Result<T>) -> String {
    let fault = result.err().expect("this should fail");
    let diagnostic = fault.into_diagnostic(Sources::default().add("", "").span(0..0));
    format!("{} {}", diagnostic.message, diagnostic.notes.join(" "))
}

#[test]
fn a_deep_game_needs_no_stack() {
    let solve = || {
        let mut solution = by_parts(countdown());
        assert_eq!(solution.grundy_of(&20_001).unwrap(), 1);
        assert_eq!(solution.standing_of(&20_001).unwrap(), Standing::Win(20_001));
        let search = solution.search(&20_001, Until::Finds(&0)).unwrap();
        assert_eq!(search.path_to(search.find(&0).unwrap()).len(), 20_002);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(solve).unwrap().join().unwrap();
}

#[test]
fn the_rules_are_asked_once_about_each_position() {
    for certify in [false, true] {
        let rules = countdown();
        let context = Context { certify, ..Context::default() };
        let mut solution = Solution::new(rules.clone(), View::Positions, &context);
        for n in (0..500).chain(0..500) {
            solution.grundy_of(&n).unwrap();
        }
        assert_eq!(rules.calls.take(), 500);
        for n in (0..500).chain(0..500) {
            solution.standing_of(&n).unwrap();
        }
        assert_eq!(rules.calls.take(), 500);
        for goal in (0..500).rev() {
            solution.search(&500, Until::Finds(&goal)).unwrap();
        }
        assert_eq!(rules.calls.take(), 500);
    }
}

#[test]
fn kayles_is_solved_heap_by_heap() {
    let kayles =
        formula(|n| (1..=2).flat_map(|k| (0..=n - k).map(move |a| vec![a, n - k - a])).collect());
    let mut solution = by_parts(kayles);
    solution.grundy_of(&23).unwrap();
    let values: Vec<_> = (0..24).map(|n| solution.grundy_of(&n).unwrap()).collect();
    // OEIS A002186.
    assert_eq!(values, [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4, 1, 2, 7, 1, 4, 3, 2, 1, 4, 6, 7]);
    assert_eq!(solution.grundies.table.labels().len(), 24);
}

#[test]
fn a_path_is_found_in_an_infinite_space() {
    let mut solution = by_parts(formula(|n| vec![vec![n + 1], vec![2 * n]]));
    let search = solution.search(&1, Until::Finds(&21)).unwrap();
    assert_eq!(search.path_to(search.find(&21).unwrap()), [&1, &2, &4, &5, &10, &20, &21]);
    assert!(!search.is_complete());
}

#[test]
fn the_positions_limit_is_exact_and_leaves_the_game_usable() {
    meter::begin(&Limits { positions: 100, ..Limits::default() }, &Cancel::default());
    let mut solution = by_parts(countdown());
    for start in [-1, 100] {
        for complaint in [
            complaint(solution.grundy_of(&start)),
            complaint(solution.standing_of(&start)),
            complaint(solution.classes(&start)),
        ] {
            assert!(complaint.contains("more than 100 positions"), "{complaint}");
            assert!(complaint.contains(&format!("as far as {};", start - 100)), "{complaint}");
        }
    }
    assert_eq!(solution.grundy_of(&99).unwrap(), 1);
    assert_eq!(solution.standing_of(&99).unwrap(), Standing::Win(99));
    assert_eq!(solution.classes(&99).unwrap().found().len(), 100);
    assert!(solution.search(&-1, Until::Finds(&-5)).unwrap().find(&-5).is_some());
}

#[test]
fn a_loop_is_shown_and_spoils_nothing_else() {
    let rules = Graph::new(&[&[], &[0], &[1, 3], &[4], &[1, 2], &[2]]);
    let mut solution = rules.solution(true);
    for _ in 0..2 {
        assert!(complaint(solution.grundy_of(&5)).contains("p2 -> p3 -> p4 -> p2"));
    }
    assert_eq!(solution.grundy_of(&1).unwrap(), 1);
    assert!(complaint(solution.grundy_of(&3)).contains("p3 -> p4 -> p2 -> p3"));
}

#[test]
fn an_error_in_the_rules_spoils_nothing_else() {
    let rules = Graph::new(&[&[], &[0], &[1, 9]]);
    let mut solution = rules.solution(true);
    for _ in 0..2 {
        assert!(complaint(solution.standing_of(&2)).contains("off the board"));
        assert!(complaint(solution.grundy_of(&2)).contains("off the board"));
        assert!(complaint(solution.classes(&2)).contains("off the board"));
        assert_eq!(solution.standing_of(&1).unwrap(), Standing::Win(1));
        assert_eq!(solution.grundy_of(&1).unwrap(), 1);
    }
}

#[test]
fn a_false_symmetry_is_refused_however_far_from_the_representatives() {
    // Two chains, paired step by step. They differ only at the far end, where one is longer.
    let mut rules = Graph::new(&[&[1], &[2], &[3], &[], &[5], &[6], &[7], &[8], &[]]);
    rules.classes = Some(vec![0, 1, 2, 3, 0, 1, 2, 3, 3]);
    let mut solution = rules.solution(true);
    for _ in 0..2 {
        let complaint = complaint(solution.standing_of(&4));
        assert!(complaint.contains("it sends p7 to p3, but only p7 has a move"), "{complaint}");
        assert_eq!(solution.standing_of(&0).unwrap(), Standing::Win(3));
    }
    assert_eq!(rules.solution(false).standing_of(&4).unwrap(), Standing::Win(3));

    rules.moves[7].clear();
    rules.outcomes[7] = Some(Ending::Win);
    assert!(complaint(rules.solution(true).standing_of(&4)).contains("outcomes differ"));
}
