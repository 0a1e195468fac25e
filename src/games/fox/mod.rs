//! `fox_and_geese`, and the questions that an author can put to it.

mod export;
mod methods;
pub mod play;
mod positions;
mod solve;
#[cfg(test)]
mod tests;

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use crate::base::fault::{Fault, Result, bail};
use crate::base::meter;
use crate::kernel::rules::fox::{Board, Diagonals, Options, Rules, Side, each};
use crate::lang::machine::Engine;
use crate::lang::value::Args;
use crate::lang::value::Value;
use crate::lang::value::builtins;
use crate::number::group_digits;
use solve::{Census, Solution};

builtins! {
    pub static BUILTINS;

    /// Fox and Geese on a board of your own.
    fn fox_and_geese(engine: &Engine, args: Args) { fox_and_geese(engine, args) }
}

const DIAGONALS: [(&str, Diagonals); 4] = [
    ("none", Diagonals::None),
    ("even", Diagonals::Even),
    ("odd", Diagonals::Odd),
    ("all", Diagonals::All),
];

pub struct FoxAndGeese {
    pub rules: Rules,
    /// Each point as `(row, column)`.
    points: Vec<Value>,
    engine: Rc<Engine>,
    /// How the evidence names the tables up to each flock size. Each is solved from the smaller ones.
    table_names: Vec<String>,
    solution: RefCell<Option<Solution>>,
    census: RefCell<Option<Census>>,
}

fn fox_and_geese(engine: &Engine, args: Args) -> Result<Value> {
    let ([board], [diagonals, must_capture, chain_jumps, geese_retreat]) =
        args.bind(["board"], ["diagonals", "must_capture", "chain_jumps", "geese_retreat"])?;
    let drawing = board.to_str("the board")?;
    meter::spend(2_000 + drawing.len())?;
    let board = Board::parse(drawing).map_err(|message| {
        Fault::new(message).help("draw rows of equal length, with `o` for a point and `.` for none")
    })?;
    let flag =
        |given: Option<&Value>, what, default| given.map_or(Ok(default), |flag| flag.to_bool(what));
    let options = Options {
        diagonals: diagonals
            .map_or(Ok(Diagonals::None), |word| word.to_choice("`diagonals`", &DIAGONALS))?,
        must_capture: flag(must_capture, "`must_capture`", false)?,
        chain_jumps: flag(chain_jumps, "`chain_jumps`", false)?,
        geese_retreat: flag(geese_retreat, "`geese_retreat`", true)?,
    };
    let variant: String = departures(options).map(|option| format!(", {option}")).collect();
    let name = format!("Fox and Geese on {} points{variant}", board.size());
    let mut arrangements = 0;
    let table_name = |geese| {
        arrangements += board.arrangements(geese);
        let count = group_digits(&arrangements.to_string(), ',', 3);
        let flock = if geese == 0 { "no".into() } else { format!("0 to {geese}") };
        format!("the solution of {name}, for all {count} arrangements of a fox and {flock} geese")
    };
    Ok(Value::object(FoxAndGeese {
        points: each(board.points()).map(|point| board.cell(point).into()).collect(),
        engine: engine.handle(),
        table_names: (0..=board.size()).map(table_name).collect(),
        solution: RefCell::default(),
        census: RefCell::default(),
        rules: Rules::new(board, options),
    }))
}

/// The options that are not the defaults, as an author writes them.
fn departures(options: Options) -> impl Iterator<Item = String> {
    let diagonals = DIAGONALS[1..].iter().filter(move |(_, kind)| *kind == options.diagonals);
    let flags = [
        options.must_capture.then_some("must_capture=True"),
        options.chain_jumps.then_some("chain_jumps=True"),
        (!options.geese_retreat).then_some("geese_retreat=False"),
    ];
    let diagonals = diagonals.map(|(word, _)| format!("diagonals='{word}'"));
    diagonals.chain(flags.into_iter().flatten().map(String::from))
}

impl FoxAndGeese {
    /// A flock may fill the board, which leaves no arrangements, but it cannot be larger.
    pub fn flock_size(&self, value: &Value) -> Result<usize> {
        let (geese, points) = (value.to_count("the number of geese")?, self.points.len());
        if geese > points {
            bail!("{geese} geese do not fit on a board of {points} points");
        }
        Ok(geese)
    }

    /// The tables for flocks of up to `geese`, whose use is recorded as evidence. Let go of one
    /// result before asking for the next.
    pub fn solved(&self, geese: usize) -> Result<Ref<'_, Solution>> {
        if self.solution.borrow().as_ref().is_none_or(|known| known.most_geese() < geese) {
            self.pay_for_solving(geese)?;
            let solve = |context: &_| solve::solve(&self.rules, geese, context);
            self.solution.replace(Some(self.engine.solve(solve)?));
        }
        let solution = Ref::filter_map(self.solution.borrow(), Option::as_ref)
            .map_err(|_| Fault::new("this game has not been solved"))?;
        self.rests_on(geese, solution.is_certified());
        Ok(solution)
    }

    fn wins(&self, geese: usize, to_move: Side) -> Result<u64> {
        let read = |census: &Census| Some((census.wins(geese, to_move)?, census.is_certified()));
        let known = || {
            let solved = self.solution.borrow().as_ref().and_then(|known| read(&known.census()));
            solved.or_else(|| read(self.census.borrow().as_ref()?))
        };
        if known().is_none() {
            self.pay_for_solving(geese)?;
            let count = |context: &_| solve::count(&self.rules, geese, context);
            self.census.replace(Some(self.engine.solve(count)?));
        }
        let (wins, is_certified) =
            known().ok_or_else(|| Fault::new("this game has not been solved"))?;
        self.rests_on(geese, is_certified);
        Ok(wins)
    }

    fn rests_on(&self, geese: usize, is_certified: bool) {
        let names = &self.table_names;
        self.engine.rests_on_largest(&names[0], geese as u64, &names[geese], is_certified);
    }

    /// Memory is the limit on one job, so no job costs more than a small share of the steps. The
    /// charge only stops a loop that solves without end.
    fn pay_for_solving(&self, geese: usize) -> Result<()> {
        let steps = 4 * self.rules.board().arrangements(geese) + 20_000 * (geese as u128 + 1);
        let most = u128::from(meter::limits().steps / 32);
        meter::spend(usize::try_from(steps.min(most)).unwrap_or(usize::MAX))
    }
}

/// The tables were not charged to the page, so freeing them must not be credited to it.
impl Drop for FoxAndGeese {
    fn drop(&mut self) {
        meter::outside_page(|| drop((self.solution.take(), self.census.take())));
    }
}
