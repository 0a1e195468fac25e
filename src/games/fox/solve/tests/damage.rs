//! The kernel against certificates that are wrong in every way we can think of.

use super::*;
use crate::kernel::rules::fox::{Points, each};

const BOARD: &str = "ooo/ooo/ooo";
const GEESE: usize = 5;

struct Case {
    rules: Rules,
    smaller: Solution,
}

impl Case {
    fn new(rules: Rules) -> Self {
        Self { smaller: solve(&rules, GEESE - 1, &Context::default()).unwrap(), rules }
    }

    /// What the solver makes of `rules` and `symmetries`, right or wrong.
    fn solved(&self, rules: &Rules, symmetries: &[Symmetry]) -> Table {
        let context = Context::default();
        Job {
            rules,
            symmetries,
            smaller: self.smaller.tables(),
            detail: Detail::Distances,
            context: &context,
        }
        .solve()
        .unwrap()
    }

    fn sound(&self) -> Table {
        self.solved(&self.rules, &symmetry::find(&self.rules))
    }

    /// Why the table is refused, or nothing if it is not.
    fn refusal(&self, table: Table) -> String {
        let (context, smaller) = (Context::default(), self.smaller.tables());
        match (Job {
            rules: &self.rules,
            symmetries: &[],
            smaller,
            detail: Detail::Distances,
            context: &context,
        })
        .certify(table)
        {
            Ok(_) => String::new(),
            Err(Failure::Refused(refusal)) => refusal.0,
            Err(other) => panic!("{other:?}"),
        }
    }
}

const WRONG_DISTANCE: &str = "a distance does not follow from the moves";

/// The cells in which there is no goose.
fn live_cells(table: &Table) -> Vec<usize> {
    let board = table.rules.board();
    let free = |row| each(board.points() & !table.index.flock(row));
    (0..table.index.rows())
        .flat_map(|row| free(row).map(move |fox| row * board.size() + fox))
        .collect()
}

fn set(cells: &mut Cells, at: usize, value: u16) {
    cells.high.resize(cells.low.len(), 0);
    [cells.low[at], cells.high[at]] = value.to_le_bytes();
}

fn with_cells(mut table: Table, change: impl Fn(u16) -> u16) -> Table {
    for at in live_cells(&table) {
        let changed = change(table.cells.get(at));
        set(&mut table.cells, at, changed);
    }
    table
}

#[test]
fn any_one_altered_cell_is_refused() {
    let case = Case::new(plain(BOARD));
    let sound = case.sound();
    assert_eq!(case.refusal(case.sound()), "");
    assert!((1..504).contains(&sound.totals.wins_geese_to_move) && sound.totals.longest > 1);
    for at in live_cells(&sound) {
        let right = sound.cells.get(at);
        let wrongs = [0, 1, right + 1, right + 2, right.saturating_sub(2), right + 256];
        for wrong in wrongs.into_iter().filter(|&wrong| wrong != right) {
            let mut table = Table::from_bytes(sound.to_bytes().into()).unwrap();
            set(&mut table.cells, at, wrong);
            assert_eq!(case.refusal(table), WRONG_DISTANCE);
        }
    }
}

#[test]
fn a_loop_is_not_a_win_and_a_win_is_not_a_loop() {
    let case = Case::new(plain(BOARD));
    for plies in [1, 99, u16::MAX - 2, u16::MAX - 1, u16::MAX] {
        let table = with_cells(case.sound(), |right| if right == 0 { plies } else { right });
        assert_ne!(case.refusal(table), "");
    }
    let no_wins = Table { totals: Totals::default(), ..with_cells(case.sound(), |_| 0) };
    assert_eq!(case.refusal(no_wins), WRONG_DISTANCE);
    let slower = with_cells(case.sound(), |right| if right == 0 { 0 } else { right + 2 });
    assert_eq!(case.refusal(slower), WRONG_DISTANCE);
}

#[test]
fn each_total_is_counted_again() {
    let case = Case::new(plain(BOARD));
    let Totals { wins_geese_to_move: geese, wins_fox_to_move: fox, longest } = case.sound().totals;
    for wrong in [
        totals(geese + 1, fox, longest),
        totals(geese, fox - 1, longest),
        totals(geese, fox, longest + 2),
    ] {
        let table = Table { totals: wrong, ..case.sound() };
        assert_eq!(case.refusal(table), "the totals are not those of the table");
    }
}

#[test]
fn a_cut_or_empty_table_is_refused() {
    let case = Case::new(plain(BOARD));
    let whole = case.sound().cells.low.len();
    for count in [0, whole - 1, whole + 1] {
        let table =
            Table { cells: Cells { low: vec![0; count], high: Vec::new() }, ..case.sound() };
        assert_eq!(case.refusal(table), "the table has the wrong size");
    }
    let bytes = case.sound().to_bytes().into_owned();
    assert!((0..bytes.len()).all(|end| Table::from_bytes(bytes[..end].to_vec()).is_none()));
}

#[test]
fn a_table_for_another_game_or_without_some_replies_is_refused() {
    let case = Case::new(plain(BOARD));
    let identity = [(0..9).collect()];
    let fewer_goose_moves = rules(BOARD, Options { geese_retreat: false, ..Options::default() });
    let fewer_fox_moves = rules(BOARD, Options { must_capture: true, ..Options::default() });
    for other in [fewer_goose_moves, fewer_fox_moves, plain("ooooooooo")] {
        let table = case.solved(&other, &identity);
        assert_eq!(case.refusal(table), "a table is for another game");
    }
    let diagonal =
        Case::new(rules(BOARD, Options { diagonals: Diagonals::Odd, ..Options::default() }));
    let relabelled = Table { rules: diagonal.rules.clone(), ..case.sound() };
    assert_eq!(diagonal.refusal(relabelled), WRONG_DISTANCE);
    assert_eq!(
        case.refusal(Table { geese: GEESE + 1, ..case.sound() }),
        "a table is for another game"
    );
    let mixed = Case { rules: case.rules.clone(), smaller: diagonal.smaller };
    assert_eq!(mixed.refusal(case.sound()), "a table is for another game");
}

#[test]
fn a_false_symmetry_is_refused() {
    let refused = "a symmetry does not keep the rules";
    let case = Case::new(rules(BOARD, Options { geese_retreat: false, ..Options::default() }));
    assert_eq!(case.refusal(case.solved(&case.rules, &symmetry::find(&plain(BOARD)))), refused);
    for wrong in [vec![], vec![4; 9], (1..10).collect(), (0..70).collect()] {
        let mut table = case.sound();
        table.symmetries.push(wrong);
        assert_eq!(case.refusal(table), refused);
    }
    // This path is straight at one end only, so reversing it keeps the steps but not the jumps.
    let case = Case::new(plain("ooo./..oo"));
    assert_eq!(
        case.refusal(case.solved(&case.rules, &[(0..5).collect(), (0..5).rev().collect()])),
        refused
    );
}

/// An index that is right but for one answer.
struct Lying {
    layout: Layout,
    flock_of_first_row: Option<Points>,
    misplaced: Option<(Points, (usize, usize))>,
}

impl Index for Lying {
    fn new(rules: &Rules, geese: usize, symmetries: &[Symmetry]) -> Self {
        let layout = Layout::new(rules, geese, symmetries);
        Self { layout, flock_of_first_row: None, misplaced: None }
    }

    fn rows(&self) -> usize {
        self.layout.rows()
    }

    fn flock(&self, row: usize) -> Points {
        self.flock_of_first_row.filter(|_| row == 0).unwrap_or_else(|| self.layout.flock(row))
    }

    fn locate(&self, flock: Points) -> (usize, usize) {
        let lie = self.misplaced.filter(|&(misplaced, _)| misplaced == flock);
        lie.map_or_else(|| self.layout.locate(flock), |(_, place)| place)
    }
}

#[test]
fn an_index_that_misplaces_any_flock_is_refused() {
    let rules = plain(BOARD);
    let solution = solve(&rules, 1, &Context::default()).unwrap();
    let copy = |geese: usize| {
        kernel::fox::Table::<Lying>::from_bytes(solution.tables()[geese].to_bytes().into()).unwrap()
    };
    let empty = kernel::fox::check(&rules, copy(0), &[], &|_| true).unwrap();
    let refusal = |flock_of_first_row, misplaced| {
        let mut table = copy(1);
        table.index = Lying { flock_of_first_row, misplaced, ..table.index };
        kernel::fox::check(&rules, table, &[&empty], &|_| true).err().map(|refusal| refusal.0)
    };
    assert_eq!(refusal(None, None), None);
    let Table { index, symmetries, .. } = &**solution.tables()[1];
    for flock in (0..9).map(|point| 1 << point) {
        for row in 0..=index.rows() {
            for number in 0..=symmetries.len() {
                let is_right = row < index.rows()
                    && symmetries
                        .get(number)
                        .is_some_and(|map| symmetry::apply(map, flock) == index.flock(row));
                assert_eq!(refusal(None, Some((flock, (row, number)))).is_none(), is_right);
            }
        }
    }
    for flock in [0, 0b11, 1 << 9] {
        assert_eq!(refusal(Some(flock), None).unwrap(), "a row has no flock");
    }
}
