//! Runs a program a few times, and keeps its best time and its peak memory.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A command runs again until it has had this many runs, or this much time.
const RUNS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(12);

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Sampled from `/proc`, so zero on systems without it.
    pub megabytes: f64,
}

pub struct Bench {
    scratch: tempfile::TempDir,
    pub yardsticks: PathBuf,
}

impl Bench {
    pub fn new() -> Self {
        let yardsticks = std::env::var_os("QUOD_YARDSTICKS").unwrap_or_default().into();
        // Quarto skips whatever lies in a folder whose name starts with a dot.
        let scratch = tempfile::TempDir::with_prefix("quod-").expect("a temporary folder");
        Self { scratch, yardsticks }
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quod"));
        // With no room in the cache, every run is cold.
        command.args(arguments).env("QUOD_CACHE_DIR", self.scratch()).env("QUOD_CACHE_MB", "0");
        command
    }

    pub fn quod(&self, arguments: &[&str]) -> Cost {
        best(&mut self.command(arguments)).expect("quod is built")
    }

    /// Checks a page that holds one block.
    pub fn block(&self, code: &str, flags: &[&str]) -> Cost {
        self.quod(&[&["check", &self.page(code)], flags].concat())
    }

    /// The same, once a first check has filled the cache.
    pub fn warm_block(&self, code: &str) -> Cost {
        let mut command = self.command(&["check", &self.page(code)]);
        command.env("QUOD_CACHE_DIR", self.scratch().join("warm")).env_remove("QUOD_CACHE_MB");
        once(&mut command).and_then(|_| best(&mut command)).expect("quod is built")
    }

    fn page(&self, code: &str) -> String {
        let page = self.scratch().join("page.md");
        write(&page, &format!("```quod\n{code}\n```\n"));
        page.to_string_lossy().into()
    }

    /// `None` if the program is neither in the yardsticks' folder nor on the path.
    pub fn yardstick(&self, name: &str, arguments: &[&str]) -> Option<Cost> {
        best(self.program(name).args(arguments))
    }

    fn program(&self, name: &str) -> Command {
        let own = Some(self.yardsticks.join(name)).filter(|path| path.is_file());
        Command::new(own.unwrap_or(name.into()))
    }

    /// Its home folder must hold the Fibonacci numeration.
    pub fn walnut(&self, commands: &str) -> Option<Cost> {
        let home = Some(self.yardsticks.join("walnut-home")).filter(|home| home.is_dir())?;
        write(&home.join("Command Files/bench.txt"), &format!("{commands}quit;\n"));
        best(self.program("walnut-rs").current_dir(home).arg("bench.txt"))
    }

    /// Quarto on a site whose pages each show one computed value.
    pub fn quarto(&self, pages: usize) -> Option<Cost> {
        let site = self.scratch().join(format!("quarto-{pages}"));
        write(&site.join("_quarto.yml"), "project:\n  type: website\n");
        for page in 0..pages {
            let text =
                "---\ntitle: A page\n---\n\n```{python}\nn = 6 * 7\n```\n\nIt is `{python} n`.\n";
            write(&site.join(format!("p{page}.qmd")), text);
        }
        let cost = self.yardstick("quarto", &["render", &site.to_string_lossy()])?;
        let page = fs::read_to_string(site.join("_site/p0.html")).unwrap_or_default();
        assert!(page.contains("It is 42."), "Quarto did not compute the value");
        Some(cost)
    }

    /// A book of pages with 20 formulas each, no two alike.
    pub fn corpus(&self, pages: usize) -> PathBuf {
        const INLINE: [&str; 4] = [
            r"x_{n+#} \le 2 x_n - x_{n-1}",
            r"\frac{#}{7} + \sqrt{a_j^2 - b_j^2}",
            r"\sum_{i=0}^{#} \binom{n}{i}",
            r"h \colon \mathbb{N}^{3} \to \mathbb{Q}_{#}",
        ];
        const DISPLAY: [&str; 4] = [
            r"\int_1^{#} \frac{\log t}{t^2} \, dt < \sum_{m \ge 1} \frac{1}{m^2}",
            r"\det \begin{pmatrix} # & 1 \\ 2 & \mu \end{pmatrix} = \mu^2 - 2",
            r"\begin{aligned} u_k &= \prod_{i=1}^{k} \frac{i}{i+1} \\ &< # \cdot 2^{-k} \end{aligned}",
            r"w(y) = \begin{cases} y^2 & y < # \\ 1 & \text{else} \end{cases}",
        ];
        let root = self.scratch().join(format!("corpus-{pages}"));
        let prose =
            "A bound on each term gives a bound on the *whole* sum, and the rest follows from it. "
                .repeat(3);
        write(&root.join("book.toml"), "title = 'Corpus'\n[check]\nnumbers = 'off'\n");
        for page in 0..pages {
            let mut text = format!("---\ntitle: Page {page}\n---\n\n");
            for (part, display) in DISPLAY.iter().enumerate() {
                let numbered = |tex: &str| tex.replace('#', &(page * 4 + part).to_string());
                let inline = INLINE.map(|tex| format!("{prose}${}$.", numbered(tex))).join("\n\n");
                let link = (page * 7 + part) % pages;
                _ = write!(
                    text,
                    "## Part {part}\n\n{inline}\n\n$$\n{}\n$$\n\nSee [this](p{link}.md).\n\n",
                    numbered(display)
                );
            }
            write(&root.join(format!("content/p{page}.md")), &text);
        }
        root
    }
}

pub fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, text))
        .expect("the scratch folder is writable");
}

fn best(command: &mut Command) -> Option<Cost> {
    let (start, mut best) = (Instant::now(), once(command)?);
    for _ in (1..RUNS).take_while(|_| start.elapsed() < PATIENCE) {
        let next = once(command)?;
        best = Cost {
            seconds: best.seconds.min(next.seconds),
            megabytes: best.megabytes.max(next.megabytes),
        };
    }
    Some(best)
}

fn once(command: &mut Command) -> Option<Cost> {
    let start = Instant::now();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let status_file = format!("/proc/{}/status", child.id());
    let peak = move || -> Option<f64> {
        let status = fs::read_to_string(&status_file).ok()?;
        status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()
    };
    let samples =
        std::iter::from_fn(peak).inspect(|_| std::thread::sleep(Duration::from_millis(5)));
    let sampler = std::thread::spawn(|| samples.fold(0.0, f64::max));
    assert!(child.wait().ok()?.success(), "{command:?} failed");
    let seconds = start.elapsed().as_secs_f64();
    Some(Cost { seconds, megabytes: sampler.join().ok()? * 1.024 / 1000.0 })
}

impl std::fmt::Display for Cost {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.3} s, {:.0} MB", self.seconds, self.megabytes)
    }
}

pub fn report(work: &str, ours: Cost) {
    println!("{work}: {ours}");
}

pub fn compare(work: &str, ours: Cost, against: &str, theirs: Option<Cost>) {
    match theirs {
        Some(theirs) => {
            println!(
                "{work}: {ours}; {against}: {theirs}; ratio of times {:.1}",
                theirs.seconds / ours.seconds
            );
        }
        None => println!("{work}: {ours}; {against} was not found"),
    }
}
