//! Does the recorded output of a test command show that a test failed?

use std::hash::BuildHasher;

use super::mutant::{Fate, Mutant};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestOutput {
    Empty,
    /// A test ran and failed.
    Failure,
    /// The tests could not be imported or set up, which a mutant can cause and so can a broken environment.
    LoadError,
    /// The command did not start, or found nothing to run.
    NothingRan,
    /// Tests ran and none failed. A coverage threshold, say, set the exit code.
    AllPassed,
    /// With a hash of its text, less the digits of times and addresses.
    Unknown(u64),
}

const NOTHING_RAN: &[&str] = &[
    "no tests ran",
    "no tests found",
    "no test files found",
    "no tests were found",
    "no tests collected",
    "ran 0 tests",
    "collected 0 items",
    "no module named pytest",
    "no module named 'pytest'",
    "command not found",
    "is not recognized as an internal or external command",
    "file or directory not found",
    "error: unrecognized arguments",
    "can't open file",
    "missing script:",
    "internalerror>",
];
const LOAD_ERROR: &[&str] = &[
    "during collection",
    "error collecting",
    "while loading conftest",
    "failed to import test module",
    "error at setup of",
    "test suite failed to run",
];
const MISSING_MODULE: &[&str] = &["modulenotfounderror", "no module named", "cannot find module"];

/// The kind of output, and the line that shows it. `path` is the mutated file.
pub fn classify(output: &str, path: &str) -> (TestOutput, String) {
    let plain = without_styles(output);
    let lower = plain.to_ascii_lowercase();
    let line_where = |test: &dyn Fn(&str) -> bool| {
        let found = plain.lines().zip(lower.lines()).filter(|(_, lower)| test(lower)).last();
        found.map(|(line, _)| line.trim_matches([' ', '=', '!', '_']).chars().take(160).collect::<String>())
    };
    let line_with = |phrases: &[&str]| line_where(&|line| phrases.iter().any(|phrase| line.contains(phrase)));
    if plain.trim().is_empty() {
        return (TestOutput::Empty, "the test command printed nothing".to_owned());
    }
    if lower.lines().any(reports_failure) && !lower.contains("failed to import test module") {
        return (TestOutput::Failure, String::new());
    }
    let is_in_traceback = !path.is_empty() && plain.replace('\\', "/").contains(path);
    let is_shell_error = |line: &str| {
        line.split(": ").next().is_some_and(|program| program.ends_with("sh") && !program.contains(' '))
            && [": not found", ": no such file or directory", ": permission denied"]
                .iter()
                .any(|end| line.ends_with(end))
    };
    let found = [
        (TestOutput::NothingRan, line_with(MISSING_MODULE).filter(|_| !is_in_traceback)),
        (TestOutput::LoadError, line_with(LOAD_ERROR).or_else(|| line_with(MISSING_MODULE))),
        (TestOutput::LoadError, line_where(&|line| is_summary(line) && counts(line, "error"))),
        (TestOutput::NothingRan, line_with(NOTHING_RAN).or_else(|| line_where(&is_shell_error))),
        (TestOutput::AllPassed, line_where(&|line| is_summary(line) && counts(line, "passed"))),
        (TestOutput::NothingRan, line_where(&|line| is_summary(line) && counts(line, "skipped"))),
        (TestOutput::NothingRan, line_where(&|line| is_summary(line) && counts(line, "deselected"))),
    ];
    found.into_iter().find_map(|(kind, line)| Some((kind, line?))).unwrap_or_else(|| {
        let hash = rustc_hash::FxBuildHasher.hash_one(plain.replace(|c: char| c.is_ascii_digit(), ""));
        (TestOutput::Unknown(hash), line_where(&|line| !line.trim().is_empty()).unwrap_or_default())
    })
}

/// Withdraws the kills of one run that no failing test backs.
pub fn expose_false_kills(mutants: &mut [Mutant]) {
    let survived = |mutant: &Mutant| mutant.fate == Fate::Survived;
    // unittest writes to standard error, which cosmic-ray drops. A silent pass shows that silence means nothing.
    let is_quiet = mutants.iter().any(|mutant| survived(mutant) && mutant.output == Some(TestOutput::Empty));
    let kills = || mutants.iter().filter(|mutant| mutant.fate == Fate::Killed).map(|mutant| mutant.output);
    // A command that says the same strange thing whatever the mutant has not looked at it.
    let strange: Vec<_> = kills().filter(|output| matches!(output, Some(TestOutput::Unknown(_)))).collect();
    let responds = strange.len() == 1 || strange.windows(2).any(|pair| pair[0] != pair[1]);
    let tests_can_run = responds
        || mutants.iter().any(survived)
        || kills().any(|output| matches!(output, None | Some(TestOutput::Failure)));
    for mutant in mutants.iter_mut().filter(|mutant| mutant.fate == Fate::Killed) {
        let is_false = match mutant.output {
            Some(TestOutput::NothingRan | TestOutput::AllPassed) => true,
            Some(TestOutput::Empty) => !is_quiet,
            Some(TestOutput::LoadError | TestOutput::Unknown(_)) => !tests_can_run,
            Some(TestOutput::Failure) | None => false,
        };
        if is_false {
            mutant.fate = Fate::FalseKill;
        }
    }
}

/// Whether a timeout's record says where it hung: `tax.py:7`, `line 7`, or Stryker's count of turns in a loop.
pub fn locates_a_hang(record: &str) -> bool {
    let has_number_after = |at: usize| record[at..].starts_with(|c: char| c.is_ascii_digit());
    let ends_in_file = |text: &str| {
        text.rsplit_once('.').is_some_and(|(_, end)| !end.is_empty() && end.bytes().all(|b| b.is_ascii_alphabetic()))
    };
    record.starts_with("Hit limit reached")
        || record.match_indices("line ").any(|(at, word)| has_number_after(at + word.len()))
        || record.match_indices(':').take(100).any(|(at, _)| has_number_after(at + 1) && ends_in_file(&record[..at]))
}

fn reports_failure(line: &str) -> bool {
    let starts = ["failed ", "fail: ", "not ok ", "assertionerror"];
    let is_banner = line.starts_with('=') && line.trim_matches(['=', ' ']) == "failures";
    (starts.iter().any(|start| line.starts_with(start)) && !line.starts_with("failed to"))
        || is_banner
        || counts(line, "failed")
        || counts(line, "failing")
}

/// pytest's last line, such as `3 passed, 1 skipped in 0.12s`.
fn is_summary(line: &str) -> bool {
    line.trim_start_matches(['=', ' ']).starts_with(|c: char| c.is_ascii_digit()) && line.contains(" in ")
}

/// Whether a number above zero stands before `word`.
fn counts(line: &str, word: &str) -> bool {
    let words = line.split_whitespace();
    words
        .clone()
        .zip(words.skip(1))
        .any(|(number, next)| next.starts_with(word) && number.parse().is_ok_and(|n: u32| n > 0))
}

fn without_styles(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text));
    [first].into_iter().chain(rest).collect()
}
