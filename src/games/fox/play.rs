//! Fox and Geese: the opening positions, and a table for each flock size.

use serde_json::json;

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::figure::{Play, Room, boards};
use crate::games::fox::FoxAndGeese;
use crate::games::fox::solve::{Solution, symmetries};
use crate::games::playable::{compressed, count_in, figure};
use crate::kernel::rules::fox::{Board, Point, Points, Position, Side, each};
use crate::lang::value::Args;
use crate::lang::value::Value;

const USUAL_FLOCK: usize = 7;
/// A table of this size takes a few megabytes to download.
const MOST_ARRANGEMENTS: u128 = 50_000_000;
/// Pixels from one point of the live board to the next.
const PITCH: usize = 75;
const SIDES: [(&str, &str); 2] = [("geese", "geese"), ("fox", "fox")];

pub fn play(game: &FoxAndGeese, args: Args) -> Result<Value> {
    let (_, [geese, flocks, side, start, plies, caption, wide]) =
        args.bind(["game"], ["geese", "flocks", "side", "start", "plies", "caption", "wide"])?;
    let side = side.map_or(Ok("geese"), |word| word.to_choice("`side`", &SIDES))?;
    let plies = plies.map_or(Ok(200), |plies| count_in(plies, "`plies`", 1..=100_000))?;
    let start = start.map(|start| game.to_position(start)).transpose()?;
    let geese = match (geese, start) {
        (Some(_), Some(_)) => bail!("give `geese` or `start`, but not both"),
        (Some(geese), None) => game.flock_size(geese)?,
        (None, start) => start.map_or(USUAL_FLOCK, Position::flock_size),
    };
    let mut sizes = vec![geese];
    for size in flocks.map_or(Ok(Vec::new()), Value::to_vec)? {
        sizes.push(game.flock_size(&size)?);
    }
    sizes.sort_unstable();
    sizes.dedup();
    let (least, most) = (sizes[0], sizes[sizes.len() - 1]);
    admit(game.rules.board(), most)?;

    let solution = game.solved(most)?;
    let can_win = |&geese: &usize| {
        let totals = solution.totals(geese);
        totals.wins_geese_to_move + totals.wins_fox_to_move > 0
    };
    let Some(fewest) = (0..=least).find(can_win) else {
        return Err(Fault::new(format!("a flock of {least} can never trap the fox"))
            .help("the game would be over before it began, so offer more geese"));
    };
    if flocks.is_none() {
        sizes = (fewest.max(1).min(geese)..=geese).collect();
    }
    let opening =
        |size| start.filter(|_| size == geese).unwrap_or_else(|| line_up(&solution, size));

    let symmetries = symmetries(&game.rules);
    let mut assets = Vec::new();
    for size in fewest..=most {
        let entries = game.rules.board().arrangements(size) as usize / symmetries.len();
        meter::allocate(entries, 4)?;
        meter::spend(4 * entries)?;
        assets.push(compressed(&super::export::table(&solution, &symmetries, size)?)?);
    }
    let (picture, options) = (game.picture(Some(opening(geese))), game.rules.options());
    let settings = json!({
        "variant": {
            "points": Vec::from_iter(picture.points.iter().map(|&(row, column)| (column, row))),
            "lines": picture.lines,
            "mustCapture": options.must_capture,
            "chainJumps": options.chain_jumps,
            "geeseRetreat": options.geese_retreat,
        },
        "symmetries": symmetries,
        "fewest": fewest,
        "tables": Vec::from_iter(assets.iter().map(|asset| &asset.path)),
        "openings": Vec::from_iter(sizes.iter().map(|&size| position_json(opening(size)))),
        "geese": geese,
        "side": side,
        "plies": plies,
    });
    let opening = boards::fox_and_geese(&picture)?.picture()?;
    let board = game.rules.board();
    let room =
        Room { kind: "fox", board: (PITCH * board.width, PITCH * board.height), extra: (0, 0) };
    figure(
        Play {
            script: "fox",
            settings: settings.to_string(),
            opening,
            maths: Vec::new(),
            room,
            assets,
        },
        caption,
        wide,
    )
}

fn admit(board: &Board, most: usize) -> Result<()> {
    if most == 0 || most >= board.size() {
        bail!("{} points cannot hold a game with a fox and {most} geese", board.size());
    }
    match (1..=most).find(|&geese| board.arrangements(geese) > MOST_ARRANGEMENTS) {
        Some(geese) => Err(Fault::new(format!("the table for {geese} geese is too large to play"))
            .note(format!(
                "it has {} arrangements, and the most is 50 million",
                board.arrangements(geese)
            ))
            .help("offer fewer geese, or draw a smaller board")),
        None => Ok(()),
    }
}

fn position_json(position: Position) -> serde_json::Value {
    let side = if position.to_move == Side::Fox { "fox" } else { "geese" };
    json!({ "fox": position.fox, "geese": Vec::from_iter(each(position.geese)), "side": side })
}

/// Fills the last rows with geese, evenly about the middle. The fox starts as far up and as near
/// the middle as it can while the geese still have a win, if they ever do.
fn line_up(solution: &Solution, size: usize) -> Position {
    let board = solution.rules().board();
    let off_centre = |point: Point| (2 * board.cell(point).1 + 1).abs_diff(board.width);
    let mut geese: Points = 0;
    for row in (0..board.height).rev() {
        let wanted = size - geese.count_ones() as usize;
        let mut points: Vec<_> = each(board.points()).filter(|&p| board.cell(p).0 == row).collect();
        points.sort_by_key(|&point| off_centre(point));
        let skips_middle =
            wanted < points.len() && wanted.is_multiple_of(2) && points.len() % 2 == 1;
        for point in points.into_iter().skip(skips_middle.into()).take(wanted) {
            geese |= 1 << point;
        }
    }
    let with_fox = |fox| Position { geese, fox, to_move: Side::Geese };
    let is_long_win = |fox| solution.distance(with_fox(fox)).is_some_and(|plies| plies > 9);
    let preference = |&fox: &Point| (!is_long_win(fox), off_centre(fox), board.cell(fox).0);
    with_fox(each(board.points() & !geese).min_by_key(preference).unwrap_or(0))
}
