use super::run;
use crate::base::context::Context;
use crate::book::testing::{excerpt, with_page};

const ESSAY: &str = include_str!("../app/site/starter/twenty-one.md");
const CODE: &str = include_str!("../../benches/compare/rules/kayles.py");

/// Runs a target on `seed` after a few random cuts, copies and changes, many times over.
fn mutate(target: &str, seed: &[u8], rounds: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        let mut bytes = seed.to_vec();
        for _ in 0..random.usize(1..4) {
            let (at, from) = (random.usize(..bytes.len()), random.usize(..seed.len()));
            let piece = &seed[from..seed.len().min(from + random.usize(1..9))];
            match random.u8(..3) {
                0 if bytes.len() > 1 => _ = bytes.remove(at),
                1 => _ = bytes.splice(at..at, piece.iter().copied()),
                _ => bytes[at] = piece[0],
            }
        }
        run(target, &bytes);
    }
}

#[test]
fn damaged_text_breaks_no_target() {
    mutate("masking", ESSAY.as_bytes(), 1000);
    mutate("directives", ESSAY.as_bytes(), 100);
    mutate("language", CODE.as_bytes(), 500);
    for seed in ["-1,234.50e-7%;22;7", "twelve hundred;-1313;1", r"\frac{5}{3};8;5", "1.61…;1;9"]
    {
        mutate("numerals", seed.as_bytes(), 1000);
    }
}

#[test]
fn a_damaged_certificate_is_refused_or_still_right() {
    let certificate = with_page(Context::default(), |page, sources| {
        let claim = excerpt(&sources, "all(floor(n * phi) != 2 * n - 5 for n in naturals)");
        page.claim(&claim, |_| Ok(())).unwrap().1.evidence.certificates[0].file.bytes.to_vec()
    });
    mutate("certificates", &certificate[..certificate.len() - blake3::OUT_LEN], 3000);
}

#[test]
fn no_message_points_into_the_middle_of_a_character() {
    // These change their length in bytes when their case changes.
    for letter in ["İ", "ẞ", "\u{212a}", "ŉ", "\0"] {
        for count in 1..5 {
            let label = letter.repeat(count);
            run("masking", format!("[^{label}]:…\n\n[^{label}…]: …").as_bytes());
        }
    }
    for bytes in [&b"\x9e"[..], b"a\xe2\x80", b"\xff\xfea\0\0\xd8", b"\xff\xfea"] {
        run("directives", bytes);
    }
}
