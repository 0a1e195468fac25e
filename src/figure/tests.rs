use super::boards::{self, FoxAndGeese, Tsoro};
use super::*;
use crate::base::fault::Result;

/// One element to a line, so that a snapshot can be read.
pub fn lines(picture: Result<Picture>) -> String {
    picture.unwrap().svg.replace("><", ">\n<")
}

pub fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    let place = crate::base::source::Sources::default().add("a.md", "").span(0..0);
    result.unwrap_err().into_diagnostic(place).message
}

/// The cells that a path of runs covers, as (x, y).
pub fn cells_of(path: &str, inset: i64) -> Vec<(i64, i64)> {
    let (mut cells, mut pen) = (Vec::new(), (0, 0));
    for run in path.split('m').skip(1) {
        let numbers: Vec<i64> = run.split([' ', 'h']).map(|n| n.parse().unwrap()).collect();
        let (x, y) = (pen.0 + numbers[0], pen.1 + numbers[1]);
        cells.extend((x..x + numbers[2] + inset).map(|x| (x, y)));
        pen = (x + numbers[2], y);
    }
    cells
}

/// Asserts that `svg` has only our own tags, properly nested, and no stray markup in its text.
pub fn assert_sound(svg: &str) {
    const TAGS: [&str; 9] =
        ["svg", "g", "path", "circle", "rect", "text", "polyline", "polygon", "image"];
    let mut open = Vec::new();
    for piece in svg.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap();
        assert!(!text.contains(['>', '"']), "{piece}");
        assert!(tag.matches('"').count().is_multiple_of(2), "{piece}");
        let names: String = tag.split('"').step_by(2).collect();
        assert!(!names.contains(" on") && !names.contains(" id="), "{piece}");
        let is_lost = |value: &str| value.contains("NaN") || value.contains("inf");
        assert!(tag.starts_with("image") || !is_lost(tag), "{piece}");
        match tag.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name)),
            None => {
                let name = tag.split(' ').next().unwrap();
                assert!(TAGS.contains(&name), "{piece}");
                open.extend((!tag.ends_with('/')).then_some(name));
            }
        }
    }
    assert!(open.is_empty() && !svg.contains(char::is_control));
}

pub fn hostile_text(random: &mut fastrand::Rng) -> String {
    let bits =
        ["<script>", "</text>", "\"", "' onload='", "\" onload=\"", "&", "]]>", "\0", "\n", "é"];
    (0..random.usize(1..6)).map(|_| bits[random.usize(..bits.len())]).collect()
}

fn random_graph(random: &mut fastrand::Rng) -> Graph {
    let count = random.usize(1..14);
    let nodes =
        (0..count).map(|_| Node { label: hostile_text(random), ..Node::default() }).collect();
    let edges = (0..random.usize(..25)).map(|_| Edge {
        from: random.usize(..count),
        to: random.usize(..count),
        label: random.bool().then(|| hostile_text(random)),
        colour: None,
    });
    Graph { nodes, edges: edges.collect(), directed: random.bool(), layout: Layout::Layered }
}

#[test]
fn a_grid_with_a_piece_and_an_arrow() {
    let mut grid = Grid::new(3, 2).unwrap();
    grid.set((0, 0), Cell::Filled(Colour::Red)).unwrap();
    grid.set((0, 1), Cell::Absent).unwrap();
    grid.label((1, 1), "7".into()).unwrap();
    grid.axes = true;
    let piece = Drawing::piece((2.0, 1.0), Piece::Disc, Colour::First);
    let arrow = Drawing::path(vec![(2.0, 1.0), (1.0, 0.0)], true, Style::line(Colour::Ink));
    let drawing = grid.drawing().overlay(&piece).unwrap().overlay(&arrow).unwrap();
    insta::assert_snapshot!(lines(drawing.picture()));
}

#[test]
fn boards_mark_each_place_for_scripts() {
    let board = FoxAndGeese {
        points: vec![(0, 0), (0, 1), (0, 2)],
        lines: vec![(0, 1), (1, 2)],
        fox: Some(0),
        geese: vec![1],
        arrows: vec![(0, 2)],
        highlights: vec![2],
    };
    insta::assert_snapshot!(lines(boards::fox_and_geese(&board).unwrap().picture()));
    let stray = FoxAndGeese { geese: vec![3], ..board };
    assert_eq!(message(boards::fox_and_geese(&stray)), "this board has no point 3");
}

#[test]
fn tsoro_holes_face_each_other_as_the_rules_say() {
    let board = Tsoro { pebbles: (0..12).collect(), highlights: vec![4] };
    let svg = boards::tsoro(&board).unwrap().picture().unwrap().svg;
    let column = |hole: usize| {
        let (_, rest) =
            svg.split_once(&format!(r#"data-hole="{hole}" transform="translate("#)).unwrap();
        rest.split(' ').next().unwrap()
    };
    // I1, O3, and the far player's I3 and O1.
    assert!([5, 8, 9].iter().all(|&hole| column(hole) == column(0)));
    assert_ne!(column(0), column(1));
    assert!(boards::tsoro(&Tsoro { pebbles: vec![1; 6], ..board }).is_err());
}

#[test]
fn runs_cover_exactly_the_set_cells() {
    let mut random = fastrand::Rng::with_seed(1);
    for inset in [0, 1].repeat(50) {
        let (width, height) = (random.usize(1..9), random.usize(1..9));
        let set: Vec<bool> = (0..width * height).map(|_| random.bool()).collect();
        let path = raster::runs(width, height, inset, |x, y| set[y * width + x]);
        let wanted = (0..set.len())
            .filter(|&at| set[at])
            .map(|at| ((at % width) as i64, (at / width) as i64));
        assert_eq!(cells_of(&path, inset as i64), wanted.collect::<Vec<_>>());
    }
}

#[test]
fn a_large_noisy_grid_stays_small_and_keeps_a_lone_cell() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut grid = Grid::new(600, 600).unwrap();
    for at in 0..600 * 600 {
        grid.set(
            (at % 600, at / 600),
            Cell::Filled(Colour::in_turn(at % 600 / 3 % 2 + random.usize(..2))),
        )
        .unwrap();
    }
    grid.set((301, 77), Cell::Filled(Colour::Red)).unwrap();
    let svg = grid.drawing().picture().unwrap().svg;
    assert!(svg.len() < 200_000);
    let (_, red) = svg.split_once(r#"class="c-red fine" d=""#).unwrap();
    assert_eq!(cells_of(red.split('"').next().unwrap(), 0).len(), 1);
}

#[test]
fn text_stays_text_in_every_drawing() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..120 {
        let mut graph = random_graph(&mut random);
        let together = Layout::Given(vec![(0.0, 0.0); graph.nodes.len()]);
        graph.layout =
            [Layout::Layered, Layout::Sideways, Layout::Circular, together][round % 4].clone();
        let text = hostile_text(&mut random);
        let mut grid = Grid::new(1, 1).unwrap();
        grid.label((0, 0), text.clone()).unwrap();
        let pile = Pile {
            chips: random.u64(..) >> (round % 64),
            colour: Colour::Blue,
            label: Some(text.clone()),
        };
        let drawing = graph.drawing().unwrap().beside(&grid.drawing(), 1.0, true).unwrap();
        let drawing = drawing.above(&piles(&[pile], 0, 0).unwrap(), 1.0).unwrap();
        assert_sound(&drawing.described(text).picture().unwrap().svg);
    }
}

#[test]
fn layered_nodes_never_overlap() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..100 {
        let svg = random_graph(&mut random).drawing().unwrap().picture().unwrap().svg;
        let numbers = |rect: &str| -> Vec<f64> {
            rect.split('"').skip(3).step_by(2).take(4).map(|value| value.parse().unwrap()).collect()
        };
        let boxes: Vec<_> = svg.split("<rect").skip(1).map(numbers).collect();
        for (index, a) in boxes.iter().enumerate() {
            let meets =
                |b: &Vec<f64>| (0..2).all(|i| a[i] < b[i] + b[i + 2] && b[i] < a[i] + a[i + 2]);
            assert!(!boxes[..index].iter().any(meets), "{svg}");
        }
    }
}

#[test]
fn nodes_suit_given_points_in_any_unit() {
    for unit in [0.01, 1.0, 100.0] {
        let nodes = vec![Node { label: "a".into(), ..Node::default() }; 2];
        let layout = Layout::Given(vec![(0.0, 0.0), (unit, 0.0)]);
        let svg =
            Graph { nodes, layout, ..Graph::default() }.drawing().unwrap().picture().unwrap().svg;
        let number = |name: &str| -> f64 {
            svg.split(&format!(" {name}=\""))
                .nth(1)
                .unwrap()
                .split('"')
                .next()
                .unwrap()
                .parse()
                .unwrap()
        };
        assert!(number("font-size") >= 12.0, "{svg}");
        assert!((2.0..5.0).contains(&(number("width") / number("height"))), "{svg}");
    }
}

#[test]
fn what_cannot_be_drawn_is_an_error() {
    let style = Style::line(Colour::Ink);
    assert_eq!(message(Drawing::default().picture()), "this drawing is empty");
    for wild in [f64::NAN, f64::INFINITY, 1e200] {
        assert!(Drawing::circle((wild, 0.0), 1.0, style).picture().is_err());
        assert!(Drawing::path(vec![(0.0, 0.0), (1.0, wild)], true, style).picture().is_err());
    }
    assert!(Grid::new(0, 3).is_err() && Grid::new(usize::MAX, 2).is_err());
    let dot = Drawing::circle((0.0, 0.0), 1.0, style);
    let doubled = (0..40).try_fold(dot, |drawing, _| drawing.clone().overlay(&drawing));
    assert_eq!(message(doubled), "a drawing may have at most 100000 parts");
}
