//! What an author sees of the language: its refusals, its terminal, and code that runs wild.

use crate::support::Book;

fn block(code: &str) -> Book {
    Book::of(format!("```quod\n{code}\n```\n"))
}

/// Each error's line and message.
fn errors(book: &Book) -> Vec<(u64, String)> {
    let report = book.report(&[]);
    let all = report["diagnostics"].as_array().unwrap().iter();
    all.filter(|each| each["severity"] == "error")
        .map(|each| (each["line"].as_u64().unwrap(), each["message"].as_str().unwrap().into()))
        .collect()
}

#[track_caller]
fn expect_errors(book: &Book, wanted: &[(u64, &str)]) {
    let found = errors(book);
    let fits = |((line, message), (at, words)): (&(u64, String), &(u64, &str))| {
        line == at && message.contains(words)
    };
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(fits), "{found:#?}");
}

#[test]
fn one_run_names_every_refusal_in_a_block() {
    let code = "import numpy\nfrom os.path import join\nz = 2j\ndef f():\n    with a: pass\n\
                class C(A, B): pass\nraw = b'x'\neval('1')";
    let wanted = [
        (2, "`numpy`"),
        (3, "`os.path`"),
        (4, "complex"),
        (6, "`with`"),
        (7, "second base"),
        (8, "bytes"),
        (9, "`eval`"),
    ];
    expect_errors(&block(code), &wanted);
    let code = "import scipy\nimport math\nfrom math import erf\nimport re as regex";
    expect_errors(&block(code), &[(2, "`scipy`"), (4, "`erf`"), (5, "`re`")]);
}

#[test]
fn what_a_refused_block_left_unmade_is_not_reported_again() {
    for code in [
        "from mpmath import zeta\ndef f(n): return n",
        "from mpmath import *",
        "with a: zeta = f = 1",
    ] {
        let essay = format!(
            "```quod\n{code}\n```\n\n[It is big]{{= zeta(2) > f(1)}}, at {{{{ zeta(2) }}}}.\n\n\
             ::: theorem\nAlways.\n\n```check\nall(zeta(n) > 1 for n in naturals(2))\n```\n:::\n"
        );
        let found = errors(&Book::of(essay));
        assert!(matches!(found[..], [(2, _)]), "{code}: {found:#?}");
    }
}

#[test]
fn fractions_that_keep_growing_are_named_with_their_cure() {
    let steps = |step| block(&format!("x = 2.0\nfor _ in range(50): x = {step}"));
    let book = steps("(2 * x + 5 / x**2) / 3");
    book.write("book.toml", "title = \"Test\"\n[limits]\nnumber_size = 200_000\n");
    let run = book.expect(1, &["check"]);
    assert!(run.err.contains("fractions are growing") && run.err.contains("round"), "{}", run.err);
    steps("round((2 * x + 5 / x**2) / 3, 30)").expect(0, &["check"]);
}

#[test]
fn print_writes_only_to_the_terminal() {
    let book = block("print('mar' + 'ker', 1/2, sep='|')");
    let run = book.expect(0, &["check", "--format", "json"]);
    assert!(run.err.contains("marker|1/2\n") && !run.out.contains("marker"), "{run:?}");
    assert!(book.site().values().all(|bytes| !String::from_utf8_lossy(bytes).contains("marker|")));
}

#[test]
fn each_page_draws_from_seed_0_and_its_evidence_names_the_seed() {
    let essay = "```quod\nimport random\nfirst = random.randrange(1000)\nrandom.seed(4711)\n```\n\n\
                 [864]{= first}";
    let book = Book::of(essay);
    book.write("content/b.md", format!("{essay} and [small]{{= random.random() < 1}}"));
    book.write("content/c.md", "```quod\nimport random\n```\n\n[2]{= 1 + 1}").site();
    let pages = ["a", "b", "c"].map(|name| book.read(&format!("public/{name}/index.html")));
    let seeds = pages.map(|page| ["seed 0", "seed 4711"].map(|seed| page.contains(seed)));
    assert_eq!(seeds, [[true, false], [true, true], [false, false]]);
}

#[test]
fn code_that_runs_wild_ends_in_an_error() {
    let calls = [
        ("__len__ = len", "len(A())"),
        ("__iter__ = iter", "list(A())"),
        ("__bool__ = bool", "not A()"),
        ("__hash__ = hash", "{A()}"),
        ("__repr__ = repr", "repr(A())"),
        ("__abs__ = abs", "abs(A())"),
        ("__next__ = next", "next(A())"),
        ("__format__ = format", "format(A())"),
        ("def __getattr__(self, name): return self.other", "A().x"),
        ("def __eq__(self, other): return other == self", "A() == A()"),
        ("pass", "A.__call__ = A(); A()()"),
        ("pass", "A.__new__ = A; A()"),
        ("pass", "A._listed_ = A; len(A)"),
        ("pass", "A._listed_ = A; list(A)"),
        ("def __get__(self, owner, kind): pass", "A"),
        (
            "def __repr__(self):\n        while True: pass",
            "while True:\n    try: {}[A()]\n    except KeyError: pass",
        ),
        ("def __lt__(self, other): return xs.clear()", "xs = [A(), A(), A()]; heapify(xs)"),
        ("def __eq__(self, other): return xs.clear()", "xs = [A(), A()]; xs.remove(1)"),
        ("def __lt__(self, other): return xs.append(1)", "xs = [A(), A()]; xs.sort()"),
        (
            "__hash__ = lambda self: 1\n    __eq__ = lambda self, other: d.clear()",
            "d = {A(): 1}; d[A()] = 2",
        ),
    ];
    let others = [
        "def g(): yield from g()\nnext(g())",
        "def g():\n    try: yield 1\n    finally: pass\nme = g(); next(me); me.close()",
        "def g(): yield me.send(1)\nme = g(); next(me)",
        "def g(): yield me.close()\nme = g(); next(me)",
        "me = map(lambda _: next(me), [1]); next(me)",
        "d = {1: 1}\nfor k in d: d[k + 1] = 1",
        "q = deque([1])\nfor k in q: q.append(k)",
        "q = deque(); q.append(q); repr(q)",
        "a = []; a.append(a); a < [a, 1]",
        "t = ()\nfor _ in range(10**5): t = (t,)\nt = [t]\nt[1]",
        "g = iter([])\nfor _ in range(10**5): g = (x for x in g)\nnext(g)",
        "def f():\n    try: f()\n    finally: f()\nf()",
    ];
    let classes = calls.map(|(body, call)| format!("class A:\n    {body}\n{call}"));
    for code in classes.iter().map(String::as_str).chain(others) {
        let book = block(code);
        book.write(
            "book.toml",
            "title = \"Test\"\n[limits]\nsteps = 5_000_000\nrecursion = 200\nnesting = 20\n",
        );
        assert_eq!(errors(&book).len(), 1, "{code}");
    }
}
