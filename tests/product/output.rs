use crate::support::{Book, tree};

#[test]
fn a_failed_build_leaves_the_old_site_whole() {
    let book = Book::of("[1]{= 1}");
    let site = book.site();
    for fault in ["[2]{= 1}", "{{ x }}", "$\\nonsense$", "[a link](nowhere.md)"] {
        book.write("content/a.md", fault).expect(1, &["build"]);
        assert_eq!(tree(&book.path("public")), site);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_part_way_leaves_the_old_site_whole() {
    let book = Book::of("Old.");
    let site = book.site();
    book.write("content/a.md", "New.").write("static/large.bin", vec![1; 4 << 20]);
    // A limit on the size of files stands in for a full disk. Its signal kills, unless ignored.
    for script in
        ["trap '' XFSZ; ulimit -f 2000; exec \"$0\" build", "ulimit -f 2000; exec \"$0\" build"]
    {
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", script, env!("CARGO_BIN_EXE_quod")]).current_dir(book.path(""));
        assert!(!limited.output().unwrap().status.success());
        assert_eq!(tree(&book.path("public")), site);
    }
    book.site();
    assert!(tree(&book.path("")).keys().all(|path| !path.contains("stage")));
}

#[test]
fn stale_pages_and_drafts_disappear_but_foreign_files_stay() {
    let book = Book::of("Words.");
    book.write("content/b.md", "Words.").write("content/c.md", "Words.").site();
    book.write("public/CNAME", "example.org").write("public/.git/HEAD", "ref");
    std::fs::remove_file(book.path("content/b.md")).unwrap();
    let site = book.write("content/c.md", "---\ndraft: true\n---\n[2]{= 1}").site();
    assert!(
        ["index.html", "a/index.html", "CNAME", ".git/HEAD"]
            .iter()
            .all(|path| site.contains_key(*path))
    );
    assert!(!book.path("public/b").exists() && !book.path("public/c").exists());
}

fn stages(book: &Book) -> Vec<String> {
    let names = book.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).filter(|name| name.contains("stage")).collect()
}

#[test]
fn overlapping_builds_lose_nothing() {
    let book = Book::of("Words.");
    book.site();
    for n in 0..300 {
        book.write(&format!("public/.git/objects/{}/{n}", n % 40), n.to_string());
    }
    let site = tree(&book.path("public"));
    for _ in 0..4 {
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| book.expect(0, &["build"]));
            }
        });
        assert!(tree(&book.path("public")) == site);
        assert_eq!(stages(&book), [""; 0]);
    }
}

#[test]
fn a_hand_made_file_is_never_replaced() {
    for (mine, source) in [
        ("new/index.html", "content/new.md"),
        ("new", "content/new.md"),
        ("new/index.html/notes.txt", "content/new.md"),
        ("CNAME", "static/CNAME"),
        ("logo/large/a.png", "static/logo"),
    ] {
        let book = Book::of("Words.");
        book.site();
        book.write(&format!("public/{mine}"), "Mine.").write(source, "Theirs.");
        let site = tree(&book.path("public"));
        assert!(book.expect(2, &["build"]).err.contains(&format!("quod did not make `{mine}`")));
        assert!(tree(&book.path("public")) == site && stages(&book).is_empty());
    }
    let book = Book::of("Words.");
    book.site();
    let site = book.write("public/CNAME", "Same.").write("static/CNAME", "Same.").site();
    assert_eq!(site["CNAME"], b"Same.");
}

#[cfg(unix)]
#[test]
fn the_authors_links_empty_folders_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let book = Book::of("Words.");
    book.write("static/two\nlines", "Old.").site();
    book.write("public/sealed/a.txt", "Mine.").write("static/two\nlines", "New.");
    std::fs::create_dir_all(book.path("public/a/uploads")).unwrap();
    symlink("nowhere", book.path("public/latest")).unwrap();
    let sealed = book.path("public/sealed");
    std::fs::set_permissions(&sealed, PermissionsExt::from_mode(0o500)).unwrap();
    assert_eq!(book.site()["sealed/a.txt"], b"Mine.");
    assert!(book.path("public/a/uploads").is_dir() && book.path("public/latest").is_symlink());
    assert_eq!(sealed.metadata().unwrap().permissions().mode() & 0o777, 0o500);
    assert!(stages(&book).is_empty());
    std::fs::set_permissions(&sealed, PermissionsExt::from_mode(0o700)).unwrap();
}

#[cfg(unix)]
#[test]
fn only_out_may_follow_a_link_out_of_the_book() {
    let book = Book::of("Other.");
    book.expect(0, &["build", "--out", "../other"]);
    let other = tree(&book.path("../other"));
    book.write("content/a.md", "Ours.");
    for target in ["../missing", "../other"] {
        _ = std::fs::remove_file(book.path("public"));
        std::os::unix::fs::symlink(target, book.path("public")).unwrap();
        assert!(book.expect(2, &["build"]).err.contains("link"));
    }
    assert!(tree(&book.path("../other")) == other && !book.path("../missing").exists());
    book.expect(0, &["build", "--out", "public"]);
    assert!(book.read("../other/a/index.html").contains("Ours."));
}

#[test]
fn a_build_killed_at_any_step_is_cleared_up_by_the_next() {
    let book = Book::of("Words.");
    book.site();
    let site = book.write("public/CNAME", "Mine.").site();
    for stage in [".quod-stage-public", ".quod-stage-other"] {
        for left in ["", "lock", "site/a", "previous/a"] {
            std::fs::create_dir(book.path(stage)).unwrap();
            if !left.is_empty() {
                book.write(&format!("{stage}/{left}"), "");
            }
            assert!(book.site() == site && stages(&book).is_empty(), "{stage}/{left}");
        }
    }
    book.write(".quod-stage-public/site/index.html", "");
    std::fs::rename(book.path("public"), book.path(".quod-stage-public/previous")).unwrap();
    assert!(book.site() == site && stages(&book).is_empty());
}

#[test]
fn the_list_of_written_files_may_be_saved_again() {
    let book = Book::of("Words.");
    book.write("content/b.md", "Words.").site();
    let list = book.read("public/.quod-site").replace('\n', "\r\n");
    std::fs::remove_file(book.path("content/b.md")).unwrap();
    let site = book.write("public/.quod-site", format!("\u{feff}{list}")).site();
    assert!(site.contains_key("a/index.html") && !site.contains_key("b/index.html"));
}

#[test]
fn out_refuses_the_sources_and_folders_that_quod_did_not_make() {
    let book = Book::of("Words.");
    book.write("notes/mine.txt", "Mine.");
    let before = tree(&book.path(""));
    for out in [
        ".",
        "..",
        "content",
        "content/site",
        "static",
        "templates",
        "x/../content",
        "notes",
        "book.toml",
    ] {
        book.expect(2, &["build", "--out", out]);
    }
    assert_eq!(tree(&book.path("")), before);
    book.expect(0, &["build", "--out", "../far/away"]);
}

#[test]
fn any_number_of_threads_writes_the_same_bytes() {
    let book = Book::empty();
    book.expect(0, &["init"]);
    for n in 1..6 {
        let essay = format!(
            "# Page\n\n$\\sqrt{n}$ {{{{ wythoff.pairs({n}) }}}} [So]{{= all(n + {n} > n for n in naturals)}}"
        );
        book.write(&format!("content/p{n}.md"), essay);
    }
    book.write(
        "content/game.md",
        "# Game\n\n```quod\ngame = two_player(lambda n: [m for m in (2 * n, 3 * n, n + 7) if m < 5000])\n```\n\n\
         {{ game.line(1)[:20] }} [So]{= len(game.reachable(1)) > 2000}",
    );
    let site = book.site();
    for jobs in ["1", "5"] {
        book.expect(0, &["build", "--fresh", "--jobs", jobs]);
        assert!(tree(&book.path("public")) == site);
    }
}

#[test]
fn portable_instructions_give_the_same_answers() {
    let book = Book::empty();
    book.expect(0, &["init"]);
    book.write(
        "content/fox.md",
        "# Fox\n\n```quod\ngame = fox_and_geese('.ooo.\\nooooo\\nooooo\\nooooo\\n.ooo.')\n```\n\n\
         {{ [(game.wins(k), game.longest(k)) for k in range(4, 8)] }}\n",
    );
    // The kernel accepts only the true table, so two certified builds hold the same one.
    let site = book.site();
    let mut portable = book.command(&["build", "--fresh"]);
    assert!(portable.env("QUOD_PORTABLE", "1").output().unwrap().status.success());
    assert!(tree(&book.path("public")) == site);
}
