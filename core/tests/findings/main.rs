//! `findings` and `traps`. The `.txt` files beside this one are cases, read as the tests run:
//!
//! ```text
//! === a title
//! #+ shop.py                      files and a change, as in `fixture`
//! ? shop.py:3 The message.        a finding; `\n` in it is a line break
//! > the quote
//! = refuted symbol-exists         its verdict, then perhaps the reason and `@ path:line`
//! ```
//!
//! In `twins.txt`, `«a|b»` reads `a` in the twin whose finding is false and `b` in the one whose finding is real. A
//! line that starts with `!` is Python that must run in the first and fail in the second.

mod formats;
mod gate;
mod traps;

use std::path::Path;
use std::process::Command;

use greenproof_core::check::Subject;
use greenproof_core::findings::{self, FindingVerdict, FindingsDetail, FindingsOptions, Review};
use greenproof_core::fixture;
use greenproof_core::report::Report;
use serde_json::{Value, json};

fn judge_with(change: &str, review: &str, options: &FindingsOptions) -> Report<FindingsDetail> {
    let review = Review::read("review", review.as_bytes()).unwrap();
    findings::findings(&Subject::Change(fixture::change(change)), &review, None, options).unwrap()
}

fn judge(change: &str, review: &str) -> Report<FindingsDetail> {
    judge_with(change, review, &FindingsOptions::default())
}

#[derive(Default)]
struct Case {
    title: String,
    change: String,
    findings: Vec<Value>,
    expected: Vec<String>,
    probe: String,
}

fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/findings").join(name)).unwrap()
}

fn cases(text: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for line in text.lines() {
        if let Some(title) = line.strip_prefix("=== ") {
            cases.push(Case { title: title.to_owned(), ..Case::default() });
            continue;
        }
        let case = cases.last_mut().unwrap();
        match line.split_at_checked(2) {
            Some(("? ", finding)) => {
                let (place, message) = finding.split_once(' ').unwrap();
                let (path, line) = place.rsplit_once(':').unwrap();
                case.findings.push(json!({ "path": path, "line": line, "message": message.replace("\\n", "\n") }));
            }
            Some(("> ", quote)) => case.findings.last_mut().unwrap()["quote"] = quote.replace("\\n", "\n").into(),
            Some(("= ", expected)) => case.expected.push(expected.to_owned()),
            Some(("! ", code)) => case.probe += &format!("{code}\n"),
            _ if case.findings.is_empty() => case.change += &format!("{line}\n"),
            _ => {}
        }
    }
    cases
}

fn described(verdict: &FindingVerdict) -> String {
    let place = verdict.location.as_ref().map_or(String::new(), |at| format!(" @ {}:{}", at.path, at.line));
    format!("{:?} {}{place}", verdict.verdict, verdict.reason).to_lowercase()
}

fn assert_all(cases: &[Case]) {
    let mut misses = Vec::new();
    for case in cases {
        let verdicts = judge(&case.change, &Value::from(case.findings.clone()).to_string()).detail.verdicts;
        assert_eq!(verdicts.len(), case.expected.len(), "{}", case.title);
        for (verdict, expected) in verdicts.iter().zip(&case.expected) {
            let (got, finding) = (described(verdict), &verdict.finding);
            if !expected.split(' ').all(|word| got.split(' ').any(|other| other == word)) {
                misses.push(format!(
                    "{}: {:?}\n  wanted {expected}, got {got}: {}",
                    case.title, finding.message, verdict.explanation
                ));
            }
            assert!(got.starts_with("undecided") || !verdict.evidence.is_empty(), "{}: no evidence", case.title);
        }
    }
    assert!(misses.is_empty(), "{} misses:\n{}", misses.len(), misses.join("\n"));
}

#[test]
fn plain_facts() {
    assert_all(&cases(&read("facts.txt")));
}

#[test]
fn places() {
    assert_all(&cases(&read("places.txt")));
}

#[test]
fn what_the_change_caused() {
    assert_all(&cases(&read("blame.txt")));
}

/// The twins whose findings are false, or those whose findings are real.
fn twins(is_real: bool) -> Vec<Case> {
    let text = read("twins.txt");
    let mut parts = text.split('«');
    let start = parts.next().unwrap().to_owned();
    let chosen = parts.fold(start, |text, part| {
        let (choices, rest) = part.split_once('»').unwrap();
        text + choices.split('|').nth(usize::from(is_real)).unwrap() + rest
    });
    let mut cases = cases(&chosen);
    for case in cases.iter_mut().filter(|case| case.expected.is_empty()) {
        case.expected = vec![if is_real { "confirmed" } else { "refuted" }.to_owned(); case.findings.len()];
    }
    cases
}

#[test]
fn false_twins_are_refuted() {
    assert_all(&twins(false));
}

#[test]
fn real_twins_are_confirmed() {
    assert_all(&twins(true));
}

#[test]
fn python_fails_on_each_real_twin_and_on_no_false_one() {
    let python = std::env::var("GREENPROOF_PYTHON").unwrap_or("python3".to_owned());
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("twins-{}", std::process::id()));
    for is_real in [false, true] {
        for (index, case) in twins(is_real).iter().enumerate() {
            let (folder, tree) = (scratch.join(format!("{index}-{is_real}")), fixture::tree(&case.change));
            for path in tree.paths() {
                std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
                std::fs::write(folder.join(path), tree.read(path).unwrap()).unwrap();
            }
            let run = Command::new(&python).args(["-BS", "-c", &case.probe]).current_dir(folder).output().unwrap();
            assert_eq!(run.status.success(), !is_real, "{}: {}", case.title, String::from_utf8_lossy(&run.stderr));
        }
    }
    std::fs::remove_dir_all(scratch).unwrap();
}
