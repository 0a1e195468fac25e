use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::support::Book;

struct Preview(Child, String);

impl Preview {
    fn of(book: &Book) -> Self {
        let mut server =
            book.command(&["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self(server, line.split('/').nth(2).unwrap().into())
    }

    fn ask(&self, host: &str, path: &str) -> String {
        self.ask_with(&format!("Host: {host}"), path)
    }

    fn ask_with(&self, headers: &str, path: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.1).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    /// Follows the reloads of a page as a browser would, until it shows `text`.
    #[track_caller]
    fn until(&self, path: &str, text: &str) -> String {
        loop {
            let page = self.ask(&self.1, path);
            if page.contains(text) {
                return page;
            }
            let version = page.split("data-version=\"").nth(1).unwrap().split('"').next().unwrap();
            let mut stream = TcpStream::connect(&self.1).unwrap();
            write!(stream, "GET /__quod/versions HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
            let lines = BufReader::new(stream).lines().map(Result::unwrap);
            // The stream repeats a version only after a long silence.
            let mut events = lines.filter(|line| line.starts_with("data: ")).take(2);
            let is_rebuilt = events.any(|event| !event.ends_with(version));
            assert!(is_rebuilt, "no build came with `{text}`:\n{page}");
        }
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn the_preview_follows_edits_through_errors() {
    let essay =
        "```quod\nfrom rules import k\n```\n\nIt is {{ k * int(read_lines('../n.txt')[0]) }}.";
    let book = Book::of(essay);
    book.write("content/rules.quod", "k = 11").write("n.txt", "3");
    let preview = Preview::of(&book);
    preview.until("/a/", "33");
    book.write("n.txt", "707");
    preview.until("/a/", "7777");
    book.write("content/rules.quod", "k = 13");
    preview.until("/a/", "9191");
    book.write("content/a.md", "A <b>[85]{= 84}</b>.");
    assert!(preview.until("/a/", "A &lt;b&gt;[85]{= 84}").contains("content/a.md:1"));
    for word in ["Renamed", "Twice"] {
        book.write("content/a.md.tmp", format!("{essay} {word}."));
        std::fs::rename(book.path("content/a.md.tmp"), book.path("content/a.md")).unwrap();
        assert!(!preview.until("/a/", word).contains("quod-errors"));
    }
    book.write("content/new/b.md", "---\ndraft: true\n---\nDrafted.")
        .write("static/c.txt", "Copied.");
    preview.until("/new/b/", "Drafted.");
    preview.until("/c.txt", "Copied.");
}

#[test]
fn the_preview_follows_files_that_are_missing_or_in_replaced_folders() {
    let book = Book::of("It is {{ read_lines('../data/deep/n.txt')[0] }}.");
    let preview = Preview::of(&book);
    preview.until("/a/", "there is no file");
    book.write("data/deep/n.txt", "first");
    preview.until("/a/", "first");
    let replace = |folder: &str, file: &str, text: &str| {
        book.write(&format!("../new/{file}"), text);
        let [old, new, aside] = [folder, "../new", "../aside"].map(|name| book.path(name));
        std::fs::rename(&old, &aside).and_then(|()| std::fs::rename(new, old)).unwrap();
        std::fs::remove_dir_all(aside).unwrap();
    };
    for (folder, file) in [("data", "deep/n.txt"), ("data/deep", "n.txt"), ("content", "a.md")] {
        replace(folder, file, "Replaced");
        preview.until("/a/", "Replaced");
        book.write(&format!("{folder}/{file}"), "Edited");
        preview.until("/a/", "Edited");
    }
    book.write("book.toml", "bibliography = 'papers/works.txt'").write("content/a.md", "[@k]");
    preview.until("/a/", "no file `papers/works.txt`");
    for name in ["Gauss", "Euler"] {
        book.write("papers/works.txt", format!("@book{{k, author={{{name}}}, title={{T}}}}"));
        preview.until("/a/", name);
    }
}

#[test]
fn the_preview_follows_a_book_that_is_made_again() {
    let book = Book::of("Before.");
    let root = book.path("").canonicalize().unwrap();
    let preview = Preview::of(&book);
    preview.until("/a/", "Before.");
    std::fs::remove_dir_all(root).unwrap();
    preview.until("/a/", "quod-errors");
    for text in ["Again.", "Edited."] {
        book.write("book.toml", "").write("content/a.md", text);
        preview.until("/a/", text);
    }
}

#[cfg(unix)]
#[test]
fn the_preview_follows_links_to_their_targets() {
    let link = |book: &Book, target, name| std::os::unix::fs::symlink(target, book.path(name));
    let book = Book::of("Words.");
    link(&book, "../notes/latest.md", "content/b.md").unwrap();
    let preview = Preview::of(&book);
    preview.until("/a/", "is broken");
    book.write("notes/one.md", "First.").write("years/two.md", "Second.");
    link(&book, "one.md", "notes/latest.md").unwrap();
    preview.until("/b/", "First.");
    book.write("notes/one.md", "Edited.");
    preview.until("/b/", "Edited.");
    link(&book, "../years", "content/years").unwrap();
    preview.until("/years/two/", "Second.");
    book.write("years/three.md", "Third.");
    preview.until("/years/three/", "Third.");
}

#[test]
fn a_change_stops_an_outdated_computation() {
    let book = Book::of("Start.");
    book.write("book.toml", "[limits]\nsteps = 1_000_000_000_000_000");
    let preview = Preview::of(&book);
    preview.until("/a/", "Start.");
    book.write("content/a.md", "```quod\nwhile True: pass\n```");
    std::thread::sleep(std::time::Duration::from_millis(300));
    book.write("content/a.md", "Finish.");
    preview.until("/a/", "Finish.");
}

#[test]
fn only_the_site_is_served_and_only_to_loopback_names() {
    let book = Book::of("Words.");
    let preview = Preview::of(&book);
    assert!(preview.1.starts_with("127.0.0.1:"));
    for path in ["/book.toml", "/../book.toml", "/%2e%2e/book.toml", "/content/a.md", "/a.md"] {
        assert!(preview.ask("localhost", path).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(preview.ask("localhost", "/a").contains("location: /a/"));
    assert!(preview.ask("example.org", "/a/").starts_with("HTTP/1.1 403"));
}

#[test]
fn each_file_has_its_type_and_unknown_text_is_text() {
    let book = Book::of("[Rules](rules.quod)");
    book.write("content/rules.quod", "k = 1");
    let files = [
        ("a.MP4", "video", "video/mp4"),
        ("a.webm", "video", "video/webm"),
        ("a.py", &format!("#{}", "é".repeat(3000)), "text/plain; charset=utf-8"),
        ("LICENSE", "Free", "text/plain; charset=utf-8"),
        ("a.bin", "\0\x01", "application/octet-stream"),
    ];
    files.iter().for_each(|(name, text, _)| _ = book.write(&format!("static/{name}"), text));
    let preview = Preview::of(&book);
    for (name, text, media_type) in files.into_iter().chain([("rules.quod", "k = 1", "text/plain")])
    {
        let answer = preview.ask("localhost", &format!("/{name}"));
        assert!(answer.contains(&format!("content-type: {media_type}")), "{answer}");
        assert!(answer.ends_with(&format!("\r\n\r\n{text}")), "{answer}");
    }
}

#[test]
fn any_part_of_a_file_can_be_asked_for() {
    let book = Book::of("Words.");
    book.write("static/a.mp4", "0123456789");
    let preview = Preview::of(&book);
    for (range, status, place, part) in [
        ("bytes=2-4", 206, "2-4/10", "234"),
        ("bytes=0-", 206, "0-9/10", "0123456789"),
        ("bytes=9-18446744073709551615", 206, "9-9/10", "9"),
        ("bytes=-3", 206, "7-9/10", "789"),
        ("bytes=-30", 206, "0-9/10", "0123456789"),
        ("bytes=10-", 416, "*/10", ""),
        ("bytes=20-30", 416, "*/10", ""),
        ("bytes=4-2", 200, "", "0123456789"),
        ("bytes=0-1,4-5", 200, "", "0123456789"),
        ("lines=1-2", 200, "", "0123456789"),
    ] {
        let answer = preview.ask_with(&format!("Host: localhost\r\nRange: {range}"), "/a.mp4");
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        let given = head.lines().find_map(|line| line.strip_prefix("content-range: bytes "));
        assert!(head.starts_with(&format!("HTTP/1.1 {status}")), "{range}: {head}");
        assert_eq!((given.unwrap_or(""), body), (place, part), "{range}");
    }
}

#[test]
fn a_warning_is_shown_until_it_is_mended() {
    let book = Book::of("There are 731 <b>ways</b>.");
    let preview = Preview::of(&book);
    let page = preview.until("/a/", "quod-warnings");
    assert!(page.contains("731 &lt;b&gt;") && !page.contains("quod-errors"), "{page}");
    book.write("content/a.md", "Mended.");
    assert!(!preview.until("/a/", "Mended.").contains("quod-warnings"));
}
