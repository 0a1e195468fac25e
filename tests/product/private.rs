use crate::support::Book;

const SECRET: &str = "swordfish";

/// Builds, and gives the messages.
#[track_caller]
fn assert_unpublished(book: &Book) -> String {
    let run = book.expect(0, &["build"]);
    for (path, bytes) in crate::support::tree(&book.path("public")) {
        let is_clean = !path.contains(SECRET) && !String::from_utf8_lossy(&bytes).contains(SECRET);
        assert!(is_clean, "{path}");
    }
    run.err
}

#[track_caller]
fn assert_refused(book: &Book, arguments: &[&str]) {
    let run = book.expect(1, arguments);
    assert!(run.err.contains("hidden file") && !run.err.contains(SECRET), "{}", run.err);
}

#[test]
fn code_and_settings_never_read_a_hidden_file() {
    for (hidden, path) in [
        (".env", "../.env"),
        (".git/config", "../.git/config"),
        (".git/config", "x/../..\\\\.git\\\\config"),
        ("content/.notes/a.txt", ".notes/a.txt"),
        ("static/.htaccess", "../static/.htaccess"),
    ] {
        let calls = ["read_lines", "read_csv", "read_json"];
        let book = Book::of(calls.map(|read| format!("{{{{ {read}('{path}') }}}}\n")).concat());
        let errors = book.write(hidden, SECRET).expect(1, &["build"]).err;
        assert!(errors.matches("hidden file").count() == 3 && !errors.contains(SECRET), "{errors}");
    }
    let book = Book::of("Words.");
    book.write(".works.bib", format!("@{SECRET}{{"));
    assert_unpublished(&book);
    assert_refused(book.write("book.toml", "bibliography = '.works.bib'"), &["build"]);
    book.write("book.toml", "").write("content/.env", SECRET).write("content/a.md", "[a](.env)");
    assert!(book.expect(1, &["build"]).err.contains("broken link"));
}

#[test]
fn a_lone_page_may_be_hidden_but_reads_nothing_hidden() {
    let book = Book::empty();
    book.write(".ssh/key", SECRET).write("post.md", "[0]{= read_lines('.ssh/key')}");
    assert_refused(&book, &["check", "post.md"]);
    assert_refused(&book, &["eval", "read_lines('.ssh/key')"]);
    book.write(".post.md", "[1]{= 2}").expect(0, &["check", "--fix", ".post.md"]);
}

#[cfg(unix)]
#[test]
fn no_link_reaches_a_hidden_file() {
    for (link, target, essay) in [
        ("content/b.md", ".git/config", ""),
        ("content/a.png", ".git/config", "![](a.png)"),
        ("data", ".git", "{{ read_lines('../data/config') }}"),
        ("lib/rules.quod", ".git/config", "```quod\nfrom rules import x\n```"),
        ("works.bib", ".git/config", ""),
        ("templates/page.html", ".git/config", ""),
        ("static/.nojekyll", ".git/config", ""),
        ("static/repository", ".git", ""),
    ] {
        let book = Book::of(essay);
        book.write(".git/config", SECRET);
        std::fs::remove_file(book.write(link, "").path(link)).unwrap();
        std::os::unix::fs::symlink(book.path(target), book.path(link)).unwrap();
        assert_refused(&book, &["build"]);
    }
}

#[test]
fn static_keeps_only_the_hidden_files_that_hosts_need() {
    let book = Book::of("Words.");
    let kept = [".nojekyll", ".htaccess", "old/.htaccess", ".well-known/security.txt"];
    for path in kept {
        book.write(&format!("static/{path}"), "Public.");
    }
    for path in [".env", ".git/config", ".swordfish", "a/.htpasswd", ".well-known/.key"] {
        book.write(&format!("static/{path}"), SECRET);
    }
    let notes = assert_unpublished(&book);
    for path in [".env", ".git", "a/.htpasswd", ".well-known/.key"] {
        assert!(notes.contains(&format!("`static/{path}`")), "{notes}");
    }
    assert!(kept.iter().all(|path| book.path("public").join(path).is_file()));
    book.expect(0, &["check", "--strict"]);
}

#[test]
fn a_draft_in_any_spelling_is_left_out_and_named() {
    let entries = "Draft: true|DRAFT: yes|drafts: true|draft: 'true'|draft: 1|draft: maybe|draft:|\
        darft: true|is_draft: true|published: false|Published: 'no'|published: not yet|publish: off|\
        private: true|status: Draft|draft: false\npublished: false";
    let misplaced = [
        "<!-- a\nb -->\n\n---\nprivate: true\n---",
        "%% a %%\n<!-- b -->\n+++\nwip = true\n+++",
        " \n ---\nwip: true\n---",
        "+++\n[extra]\ndraft = true\n+++",
        "# Title\n\n---\ndraft: true\n---",
        "---\n\nlayout: post\nDraft: true\n---",
        "----\npublished: false\n----",
        "{\n    \"draft\": true,\n    \"a\": 1\n}",
        "<!-- draft: true -->",
    ];
    let fenced = entries.split('|').map(|entry| format!("---\n{entry}\n---"));
    let heads: Vec<_> = fenced.chain(misplaced.map(String::from)).collect();
    let book = Book::of("Words.");
    for (n, head) in heads.iter().enumerate() {
        book.write(&format!("content/{SECRET}{n}.md"), format!("{head}\n\n{SECRET}"));
    }
    assert_eq!(assert_unpublished(&book).matches(SECRET).count(), heads.len());
}

#[test]
fn an_essay_that_is_no_draft_is_published() {
    let heads = [
        "---\ndraft: false\nDrafts: no\n---",
        "---\npublished: true\nstatus: final\n---",
        "---\npublished: 2024-03-01\ndrift: 1\n---",
        "Draft: the first one was longer.",
        "```yaml\ndraft: true\n```",
        "    draft: true",
    ];
    let book = Book::of("<!-- note -->\n---\ntitle: Found\n---\nWords.");
    for (n, head) in heads.iter().enumerate() {
        book.write(&format!("content/p{n}.md"), head);
    }
    let site = book.site();
    assert!((0..heads.len()).all(|n| site.contains_key(&format!("p{n}/index.html"))));
    assert!(book.read("public/a/index.html").contains("<title>Found"));
}

#[test]
fn comments_reach_no_file_of_the_site() {
    let essay = "---\ntitle: A %%X%% title\ndate: 2024-01-01\n---\n%%X%%First twenty %%X%% five.\n\n\
        %%\n# X\n\n[1]{= 2}\n%%\n\n## Part %%X%%\n\n::: {.claim}\nSo %%X%%.\n```check\nTrue\n```\n:::\n\n\
        | a %%X%% |\n|-|\n| b[^n] %%X | X%% |\n\n[^n]: Note %%X%%\n\n<div>%%X%%</div>\n\n\
        ```quod {caption=\"Sum %%X%%\"}\n1 + 1\n```\n\n`%%code%%`\n";
    let book = Book::of(essay.replace('X', SECRET));
    book.write("content/b.md", format!("---\ndescription: B %%{SECRET}%%\n---\nWords."));
    assert_unpublished(&book);
    assert!(book.read("public/a/index.html").contains("%%code%%"));
}

#[test]
fn a_draft_index_holds_back_its_folder() {
    let book = Book::of("![[p.svg]] ![](d/shared.svg)");
    for index in ["index.md", "d/index.md", "e/_index.qmd"] {
        book.write(&format!("content/{index}"), "---\ndraft: true\n---");
    }
    let held = ["d/notes.md", "d/deep/index.md", "e/post.md"];
    for path in held {
        book.write(&format!("content/{path}"), format!("{SECRET} [1]{{= 2}} ![](/d/p.svg)"));
    }
    book.write("content/d/p.svg", SECRET).write("content/pictures/p.svg", "<svg/>");
    book.write("content/d/shared.svg", "<svg/>").write("content/de.md", "Words.");
    book.write("content/d/done.md", "---\ndraft: false\n---\nWords.");
    let notes = assert_unpublished(&book);
    assert!(held.iter().all(|path| notes.contains(path)) && notes.contains("`draft: false`"));
    for path in ["a/index.html", "de/index.html", "d/done/index.html", "d/shared.svg"] {
        assert!(book.path("public").join(path).is_file(), "{path}");
    }
    book.expect(2, &["export", "content/d/notes.md", "--to", "latex", "--out", "out"]);
    book.expect(0, &["export", "--to", "markdown", "--out", "out"]);
    let exported = crate::support::tree(&book.path("out"));
    assert!(exported.values().all(|bytes| !String::from_utf8_lossy(bytes).contains(SECRET)));
}
