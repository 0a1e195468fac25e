use super::*;

/// The moves of a position drawn with `G` and `F`, drawn the same way with `/` between rows.
fn moves(drawing: &str, to_move: Side, options: Options) -> Vec<String> {
    let blank = drawing.replace(['G', 'F'], "o");
    let rules = Rules::new(Board::parse(&blank.replace('/', "\n")).unwrap(), options);
    let marks = drawing.replace(['/', '.'], "");
    let geese = marks.match_indices('G').map(|(point, _)| 1 << point).sum();
    let draw = |position: Position| {
        let mut points = 0..;
        let mark = |place| match (place == 'o').then(|| points.next().unwrap()) {
            None => place,
            Some(point) if point == position.fox => 'F',
            Some(point) if contains(position.geese, point) => 'G',
            Some(_) => 'o',
        };
        blank.chars().map(mark).collect()
    };
    let position = Position { geese, fox: marks.find('F').unwrap(), to_move };
    let mut drawn: Vec<String> = rules.moves(position).into_iter().map(draw).collect();
    drawn.sort();
    drawn
}

#[test]
fn captures_follow_the_options() {
    let fox = |must_capture, chain_jumps| {
        moves("oFGoGo", Side::Fox, Options { must_capture, chain_jumps, ..Options::default() })
    };
    assert_eq!(fox(false, false), ["FoGoGo", "oooFGo"]);
    assert_eq!(fox(true, false), ["oooFGo"]);
    assert_eq!(fox(false, true), ["FoGoGo", "oooFGo", "oooooF"]);
    assert_eq!(fox(true, true), ["oooFGo", "oooooF"]);
}

#[test]
fn the_fox_jumps_only_in_a_straight_line_onto_a_free_point() {
    for trapped in ["FGGo", "FG.o", "FG/.o", "F"] {
        assert_eq!(moves(trapped, Side::Fox, Options::default()), [""; 0]);
    }
}

#[test]
fn geese_that_may_not_retreat_still_step_sideways() {
    let options = Options { geese_retreat: false, ..Options::default() };
    assert_eq!(moves(".o./FGo/.o.", Side::Geese, options), [".G./Foo/.o.", ".o./FoG/.o."]);
}

#[test]
fn diagonals_go_by_row_plus_column() {
    let count = |drawing, diagonals| {
        moves(drawing, Side::Fox, Options { diagonals, ..Options::default() }).len()
    };
    let kinds = [Diagonals::None, Diagonals::Even, Diagonals::Odd, Diagonals::All];
    assert_eq!(kinds.map(|kind| count("Fo/oo", kind)), [2, 3, 2, 3]);
    assert_eq!(kinds.map(|kind| count(".Fo/.oo", kind)), [2, 2, 3, 3]);
}

#[test]
fn indentation_and_line_endings_do_not_change_a_board() {
    let board = Board::parse(".o\noo").unwrap();
    for drawing in ["\n.o\noo\n", "\r\n.o\r\noo\r\n", "\n\n    .o  \n    oo\n  ", "\t.o\n\too"] {
        assert_eq!(Board::parse(drawing).unwrap(), board);
    }
}

#[test]
fn bad_drawings_are_explained() {
    let error = |drawing: &str| Board::parse(drawing).unwrap_err();
    assert_eq!(error("ooo\noo"), "the board is ragged: row 2 has 2 places, but row 1 has 3");
    assert_eq!(error("oo\n\noo"), "the board is ragged: row 2 has 0 places, but row 1 has 2");
    assert_eq!(error(" oo\noo "), "row 1 of the board contains a space");
    assert_eq!(error("oo\noö"), "row 2 of the board contains 'ö'");
    assert_eq!(error(&"o".repeat(70)), "the board has 70 points, and the most is 64");
    for empty in ["", " \n", "..\n.."] {
        assert_eq!(error(empty), "the board has no points");
    }
}

#[test]
fn counts_do_not_overflow_on_the_largest_board() {
    let board = Board::parse(&"oooooooo\n".repeat(8)).unwrap();
    assert_eq!(board.points(), u64::MAX);
    assert_eq!(board.arrangements(32), 32 * 1_832_624_140_942_590_534);
    assert_eq!([0, 63, 64, 65].map(|geese| board.arrangements(geese)), [64, 64, 0, 0]);
}
