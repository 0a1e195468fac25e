//! Times quod beside other programs that do the same work, and prints the ratios.
//!
//! `cargo bench -- [WORD…]` runs the groups that the words name, or all of them.
//! docs/performance.md says which yardsticks it looks for.

mod measure;
mod preview;

use std::fs;
use std::path::Path;

use measure::{Bench, compare, report};

const SMALL_BOARD: &str = ".ooo./ooooo/ooooo/ooooo/.ooo.";
const CROSS: &str = "..ooo../..ooo../ooooooo/ooooooo/ooooooo/..ooo../..ooo..";
const UNCERTIFIED: &[&str] = &["--no-certify"];

type Group = (&'static str, fn(&Bench));

const GROUPS: [Group; 11] = [
    ("fox", fox_and_geese),
    ("heaps", heaps),
    ("rules", rules),
    ("games", games),
    ("prover", prover),
    ("theorems", theorems),
    ("choices", choices),
    ("primes", primes),
    ("pages", pages),
    ("book", book),
    ("preview", preview::rebuilds),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let bench = Bench::new();
    for (name, run) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            run(&bench);
        }
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn fox_and_geese(bench: &Bench) {
    let code = |board: &str, method: &str, most: u8| {
        let board = board.replace('/', "\\n");
        format!("game = fox_and_geese('{board}')\n[game.{method}(k) for k in range(4, {most} + 1)]")
    };
    let plain = bench.yardstick("hunt_plain", &[SMALL_BOARD, "7"]);
    let small = code(SMALL_BOARD, "longest", 7);
    compare("21 points, 7 geese", bench.block(&small, UNCERTIFIED), "hunt_plain", plain);
    compare("21 points, 7 geese, certified", bench.block(&small, &[]), "hunt_plain", plain);
    let words = bench.yardstick("hunt_words", &[CROSS, "8"]);
    compare(
        "33 points, 8 geese",
        bench.block(&code(CROSS, "wins", 8), UNCERTIFIED),
        "hunt_words",
        words,
    );
}

fn heaps(bench: &Bench) {
    let pairs =
        |power: u8, flags| bench.block(&format!("gdwn(1, 2).pairs(10**{power})[-1]"), flags);
    let (usual, scan) =
        (pairs(7, UNCERTIFIED), bench.yardstick("heap_scan", &["1", "2", "10000000"]));
    compare("GDWN, 10^7 pairs", usual, "heap_scan", scan);
    compare("GDWN, 10^7 pairs, certified", pairs(7, &[]), "heap_scan", scan);
    compare("GDWN, 10^7 pairs", usual, "10^8 pairs", Some(pairs(8, UNCERTIFIED)));
}

fn rules(bench: &Bench) {
    let folder = fs::read_dir(repository().join("benches/compare/rules"));
    let mut paths = Vec::from_iter(folder.into_iter().flatten().flatten().map(|file| file.path()));
    paths.sort();
    let mut logarithms = [("python3", Vec::new()), ("pypy3", Vec::new())];
    for path in paths {
        let code = fs::read_to_string(&path).expect("the rules are in the repository");
        let ours = bench.block(&code, &[]);
        let work = format!("an author's code: {}", path.file_stem().unwrap_or_default().display());
        for (program, all) in &mut logarithms {
            let theirs = bench.yardstick(program, &[&path.to_string_lossy()]);
            compare(&work, ours, program, theirs);
            all.extend(theirs.map(|theirs| (theirs.seconds / ours.seconds).ln()));
        }
    }
    for (program, all) in logarithms.iter().filter(|(_, all)| !all.is_empty()) {
        let mean = (all.iter().sum::<f64>() / all.len() as f64).exp();
        println!("an author's code: the geometric mean of the ratios to {program} is {mean:.2}");
    }
}

fn games(bench: &Bench) {
    let solve = |side: u32| {
        let moves = "def moves(p):\n    x, y = p\n    return [q for q in [(x - 1, y), (x, y - 1), (x - 2, y - 1)] if min(q) >= 0]";
        bench.block(&format!("{moves}\ntwo_player(moves).distance(({side}, {side}))"), &[])
    };
    compare("an author's game, 500,000 positions", solve(706), "5,000,000", Some(solve(2235)));
    report("snakes and ladders", bench.block(include_str!("snakes.py"), &[]));
    let question = "moves, start = domineering(6)\nassert two_player(moves).value(start) == 'win'";
    let domineering = [include_str!("domineering.py"), question].concat();
    report("Domineering, 6 by 6, certified", bench.block(&domineering, &[]));
    connect_four(bench);
}

fn connect_four(bench: &Bench) {
    let rules = include_str!("connect_four.py");
    let search = [rules, include_str!("connect_four_search.py")].concat();
    let code = format!("{rules}assert two_player(moves, outcome=result).distance(START) is None");
    let cold = bench.block(&code, &[]);
    let python = bench.yardstick("python3", &["-c", &search]);
    compare("Connect Four, 4 by 5, certified", cold, "CPython", python);
    compare("Connect Four, a second build", bench.warm_block(&code), "the first", Some(cold));
}

fn read(name: &str) -> String {
    fs::read_to_string(repository().join("tests/cases").join(name)).expect("the cases exist")
}

fn theorems(bench: &Bench) {
    let bank = read("theorems.tsv");
    let claims = Vec::from_iter(bank.lines().filter_map(|row| row.split_once("\ttrue\t")));
    // Each has a block, and so the `steps` limit, to itself.
    let blocks = claims.iter().map(|(_, claim)| format!("```\n\n```quod\nassert {claim}\n"));
    let asserted = String::from_iter(blocks);
    let ours = bench.block(&(read("theorems-prelude.quod") + &asserted), &[]);
    report(&format!("{} theorems, certified", claims.len()), ours);
}

fn choices(bench: &Bench) {
    for row in read("choices.tsv").lines() {
        let [name, holds, claim] = Vec::from_iter(row.split('\t'))[..] else { continue };
        let code =
            format!("{}assert {claim} == ('{holds}' == 'true')", read("choices-prelude.quod"));
        compare(name, bench.block(&code, &[]), "unchecked", Some(bench.block(&code, UNCERTIFIED)));
    }
}

fn prover(bench: &Bench) {
    let (prelude, cases) = (read("prover-prelude.quod"), read("prover.tsv"));
    let (shifts, usual): (Vec<_>, Vec<_>) = cases
        .lines()
        .filter(|row| row.contains("naturals"))
        .filter_map(|row| row.split('\t').nth(2))
        .partition(|statement| statement.contains("1134903170"));
    let ours =
        |statements: &[&str]| bench.block(&format!("{prelude}\n[{}]", statements.join(",")), &[]);
    let factor = "all(100 * A(n) <= A(100 * n) < 100 * A(n) + 100 for n in naturals)";
    let walnut = |commands| bench.walnut(&[include_str!("walnut/prelude.txt"), commands].concat());
    let (cases, hard) = (include_str!("walnut/cases.txt"), include_str!("walnut/factor.txt"));
    compare("the prover's cases, certified", ours(&usual), "walnut-rs", walnut(cases));
    compare("the prover, a factor of 100", ours(&[factor]), "walnut-rs", walnut(hard));
    // walnut-rs runs out of memory on this one.
    report("the prover, a shift by 1134903170", ours(&shifts));
}

fn primes(bench: &Bench) {
    let sieve = "from itertools import compress
n = 10**8
odd = bytearray([1]) * (n // 2)
for p in range(3, 10**4, 2):
    if odd[p // 2]:
        odd[p * p // 2::p] = bytes(len(range(p * p // 2, n // 2, p)))
assert len(list(compress(range(1, n, 2), odd))) == 5761455";
    let ours = bench.block("assert len(primes(10**8)) == 5761455", &[]);
    compare("the primes below 10^8", ours, "CPython", bench.yardstick("python3", &["-c", sieve]));
}

fn pages(bench: &Bench) {
    let build = |count| bench.quod(&["build", &bench.corpus(count).to_string_lossy()]);
    let (usual, corpus) = (build(1000), bench.corpus(1000));
    let layouts = bench.yardsticks.join("hugo-site");
    let (site, content, out) =
        (layouts.to_string_lossy(), corpus.join("content"), corpus.join("by-hugo"));
    let arguments = [
        "--noBuildLock",
        "--ignoreCache",
        "-s",
        &site,
        "-c",
        &content.to_string_lossy(),
        "-d",
        &out.to_string_lossy(),
    ];
    let hugo = layouts.is_dir().then(|| bench.yardstick("hugo", &arguments)).flatten();
    compare("1,000 pages, 20,000 formulas", usual, "Hugo", hugo);
    compare("100 pages", build(100), "1,000 pages", Some(usual));
}

fn book(bench: &Bench) {
    let out = bench.scratch().join("site");
    let ours =
        bench.quod(&["build", &repository().to_string_lossy(), "--out", &out.to_string_lossy()]);
    compare("the whole book, cold and certified", ours, "Quarto on 3 pages", bench.quarto(3));
}
