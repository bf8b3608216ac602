//! Hazard claims on false and real twins. `tests/oracles/hazards.py` runs the same twins under CPython.

use std::fs;
use std::path::Path;

use greenproof_core::findings::hazards::{self, Claim, Judgement, Verdict};
use greenproof_core::fixture;
use greenproof_core::project::{Project, Sources};
use proptest::prelude::*;

const TABLES: [&str; 9] =
    ["division", "none", "keys", "indexes", "injection", "lifetimes", "exceptions", "units", "services"];

fn table(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hazards").join(name)).unwrap()
}

/// Judges a claim about the line that ends in `# <-`.
fn judge(files: &str, message: &str) -> Option<Judgement> {
    let tree = fixture::tree(files);
    let sources = Sources::new(&tree);
    let (module, line) = sources.layout.files().find_map(|module| {
        let line = sources.module(module).text().lines().position(|line| line.ends_with("# <-"))?;
        Some((module, line as u32 + 1))
    })?;
    hazards::judge(&Project::new(&sources), &Claim { module, lines: line..=line, message, category: None, quote: None })
}

fn field<'c>(case: &'c str, name: &str) -> &'c str {
    case.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
}

fn twin(case: &str, is_real: bool) -> String {
    let pieces = case[case.find("#- ").unwrap()..].split(['«', '»']).enumerate();
    pieces
        .map(|(index, piece)| if index % 2 == 0 { piece } else { piece.split('→').nth(is_real.into()).unwrap() })
        .collect()
}

fn cases() -> Vec<String> {
    let cases_of = |name| table(&format!("{name}.txt")).split("\n== ").skip(1).map(str::to_owned).collect::<Vec<_>>();
    TABLES.iter().flat_map(cases_of).collect()
}

fn judge_case(name: &str, is_real: bool) -> Judgement {
    let case = cases().into_iter().find(|case| case.lines().next() == Some(name)).unwrap();
    judge(&twin(&case, is_real), field(&case, "claim")).unwrap()
}

#[test]
fn false_twins_are_refuted_and_real_ones_confirmed() {
    let mut misses = Vec::new();
    for case in cases() {
        for (label, verdict) in [("false", Verdict::Refuted), ("real", Verdict::Confirmed)] {
            let expected = if field(&case, "open").contains(label) { Verdict::Undecided } else { verdict };
            let judgement = judge(&twin(&case, label == "real"), field(&case, "claim"));
            if !judgement.as_ref().is_some_and(|found| found.verdict == expected && !found.evidence.is_empty()) {
                misses.push(format!("{} ({label}): {judgement:?}", case.lines().next().unwrap()));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn a_refutation_gives_its_reason_its_proof_and_what_it_assumes() {
    for (name, reason, proof, assumption) in [
        ("a difference", "guarded", "m.py:2", "floating-point"),
        ("__post_init__ in another file", "validated-upstream", "conf.py:9", "made by its constructor"),
        ("callers two levels up", "validated-upstream", "m.py:8", "no callers outside the repository"),
        ("a TOML file", "key-defined", "conf/app.toml:2", "conf/app.toml is deployed"),
        ("next with a default", "guarded", "m.py:3", "-O"),
        ("a list, or a string", "parameterized", "m.py:4", "`echo` does not run its arguments"),
        ("the only caller catches it", "handled", "m.py:9", "no callers outside"),
    ] {
        let found = judge_case(name, false);
        let places: Vec<_> =
            found.evidence.iter().map(|shown| format!("{}:{}", shown.location.path, shown.location.line)).collect();
        assert_eq!(found.reason, reason, "{name}");
        assert!(places.iter().any(|place| place == proof), "{name}: {places:?}");
        assert!(found.assumptions.iter().any(|text| text.contains(assumption)), "{name}: {:?}", found.assumptions);
    }
}

#[test]
fn a_confirmation_gives_inputs_or_the_factor() {
    for (name, words) in [
        ("one less than the length", "`readings` has 1 item"),
        ("blank text has no words", "`line` is ' '"),
        (
            "a sibling converts differently",
            "100 times too large as a share of an amount. The finding says 1000 times, which overstates it",
        ),
    ] {
        let found = judge_case(name, true);
        assert!(found.explanation.contains(words) && found.root.is_some(), "{name}: {}", found.explanation);
    }
}

#[test]
fn wording_decides_the_kind() {
    let tree = fixture::tree("#- m.py\npass");
    let module = Sources::new(&tree).layout.files().next().unwrap();
    let text = table("wording.tsv");
    let misses = text.lines().filter(|row| {
        let (expected, message) = row.split_once('\t').unwrap();
        let kind = hazards::kind_of(&Claim { module, lines: 1..=1, message, category: None, quote: None });
        kind.map_or("-".to_owned(), |kind| format!("{kind:?}")) != expected
    });
    assert_eq!(misses.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn code_with_too_many_paths_or_too_much_depth_is_undecided() {
    let branches: String =
        (0..60).map(|index| format!("    if flags[{index}]:\n        n = n * other({index})\n")).collect();
    let doubling = "    n = (n + n) * n\n".repeat(3000);
    let recursion = "    n = f(n, flags)\n".to_owned();
    for body in [branches, doubling, recursion] {
        let files = format!("#- m.py\ndef f(n, flags):\n    n = other(n)\n{body}    return 1 / n  # <-");
        assert_eq!(judge(&files, "Division by zero.").unwrap().verdict, Verdict::Undecided);
    }
}

/// `a * x + b * y + c`, as Python and as a function.
#[derive(Debug, Clone, Copy)]
struct Linear([i64; 3]);

impl Linear {
    fn code(self) -> String {
        format!("({} * x + {} * y + {})", self.0[0], self.0[1], self.0[2])
    }

    fn at(self, x: i64, y: i64) -> i64 {
        self.0[0] * x + self.0[1] * y + self.0[2]
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    /// The oracle tries every pair of small integers.
    #[test]
    fn verdicts_on_guarded_divisions_agree_with_trying_all_inputs(
        guards in prop::collection::vec(([-2..3_i64, -2..3, -2..3].prop_map(Linear), 0..4_usize), 1..4),
        divisor in [-2..3_i64, -2..3, -2..3].prop_map(Linear),
    ) {
        let exits: String = guards.iter().map(|(sum, op)| format!("    if {} {} 0:\n        return 0\n", sum.code(), ["<", "<=", "==", "!="][*op])).collect();
        let files = format!("#- m.py\ndef f(x: int, y: int):\n{exits}    return 1 / {}  # <-", divisor.code());
        let passes = |x, y| !guards.iter().map(|(sum, op)| (sum.at(x, y), op)).any(|(value, op)| [value < 0, value <= 0, value == 0, value != 0][*op]);
        let fails = (-30..30).any(|x| (-30..30).any(|y| passes(x, y) && divisor.at(x, y) == 0));
        let wrong = if fails { Verdict::Refuted } else { Verdict::Confirmed };
        prop_assert_ne!(judge(&files, "Division by zero.").unwrap().verdict, wrong, "{}", files);
    }
}
