use std::fs;

use crate::support::{Book, tree};

const ESSAY: &str = r#"
```quod
from rules import rays, slope, must
heaps = heap_game(rays)
board = fox_and_geese("\n".join(read_lines("board.txt")), must_capture=must)
```

{{ heaps.pairs(3000)[-1] }} {{ heaps.grundy(70, 90) }} {{ board.wins(3) }} {{ board.longest(4) }}
{{ all(slope * n < 3 * n + 9 for n in naturals) }}
"#;

/// Changes the rules or the data, and never the size of a file.
fn edit(book: &Book, random: &mut fastrand::Rng) {
    let (p, slope, must) =
        (random.u8(2..4), random.u8(3..5), random.choice(["True ", "False"]).unwrap());
    let rules = format!(
        "rays = [(1, 0), (0, 1), (1, 1), (1, {p}), ({p}, 1)]\nslope = {slope}\nmust = {must}\n"
    );
    book.write("content/rules.quod", rules);
    book.write(
        "content/board.txt",
        random.choice(["ooo\nooo\nooo", ".oo\nooo\nooo", "oo.\nooo\n.oo"]).unwrap(),
    );
}

fn cold_page(book: &Book) -> String {
    let built =
        book.command(&["build"]).env("QUOD_CACHE_DIR", book.path("book.toml/no-folder")).output();
    assert!(built.unwrap().status.success());
    book.read("public/a/index.html")
}

#[test]
fn warm_equals_cold_after_random_edits_and_damage() {
    let (book, mut random) = (Book::of(ESSAY), fastrand::Rng::with_seed(7));
    let mut pages = std::collections::BTreeSet::new();
    for round in 0..10 {
        edit(&book, &mut random);
        if round % 3 == 1 {
            book.expect(0, &["check", "--no-certify"]);
        }
        for (name, mut bytes) in tree(&book.path("../cache")) {
            let at = random.usize(..bytes.len().max(1));
            match random.u8(..8) {
                0 => bytes.truncate(at),
                1 if !bytes.is_empty() => bytes[at] ^= 1,
                _ => continue,
            }
            fs::write(book.path("../cache").join(name), bytes).unwrap();
        }
        book.site();
        let warm = book.read("public/a/index.html");
        assert!(warm == cold_page(&book), "round {round}");
        pages.insert(warm);
    }
    assert!(pages.len() > 4 && !tree(&book.path("../cache")).is_empty());
}

#[test]
fn two_builds_at_once_both_succeed() {
    let book = Book::of(ESSAY);
    edit(&book, &mut fastrand::Rng::with_seed(1));
    let builds = [(); 2].map(|()| book.command(&["build"]).spawn().unwrap());
    assert!(builds.map(|mut build| build.wait().unwrap().success()) == [true; 2]);
    assert!(book.read("public/a/index.html") == cold_page(&book));
}

#[cfg(target_os = "linux")]
#[test]
fn another_program_of_the_same_version_shares_no_entry() {
    let book = Book::of("[So]{= all(n + 1 > n for n in naturals)}");
    let entries_after = |script: &str| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_quod")]).current_dir(book.path(""));
        assert!(shell.env("QUOD_CACHE_DIR", "../cache").output().unwrap().status.success());
        tree(&book.path("../cache")).len()
    };
    let entries = entries_after("cp \"$0\" copy && \"$0\" check");
    assert!(entries > 0);
    assert_eq!(entries_after("./copy check"), entries);
    assert_eq!(entries_after("echo >> copy && ./copy check"), 2 * entries);
}
