//! The mutation gate, on small reports written in each tool's format.

mod baseline;
mod formats;
mod kills;
mod merging;

use greenproof_core::Result;
use greenproof_core::mutation::{self, BASELINE_FILE, MutationDetail, MutationOptions, ReportFile};
use greenproof_core::report::{Report, Severity};
use greenproof_core::{fixture, rules};
use serde_json::{Value, json};

type Judged = Report<MutationDetail>;

fn file(name: &str, text: impl ToString) -> ReportFile {
    ReportFile { name: name.to_owned(), bytes: text.to_string().into_bytes() }
}

fn run(reports: &[ReportFile], baseline: Option<&str>, options: MutationOptions) -> Result<Judged> {
    mutation::gate(reports, &Vec::from_iter(baseline.map(|text| file("baseline", text))), &options)
}

fn judge(report: impl ToString) -> Judged {
    run(&[file("report", report)], None, MutationOptions::default()).unwrap()
}

fn refusal(report: impl ToString) -> String {
    run(&[file("report", report)], None, MutationOptions::default()).unwrap_err().message
}

/// Killed, survived, timeout, no coverage, other.
fn counts(report: &Judged) -> [u32; 5] {
    let counts = report.detail.counts;
    [counts.killed, counts.survived, counts.timeout, counts.no_coverage, counts.other]
}

fn errors(report: &Judged) -> Vec<&str> {
    let errors = report.outcome.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    let mut rules: Vec<&str> = errors.map(|found| found.rule.as_str()).collect();
    rules.sort_unstable();
    rules
}

/// A Stryker report. Each letter is a line with one mutant: Killed, Survived, Timeout, No coverage, Ignored, Error.
fn stryker(files: &[(&str, &str)]) -> Value {
    let files = files.iter().map(|&(path, letters)| {
        let source: String = (0..letters.len()).map(|n| format!("value_{n} = 1\n")).collect();
        let mutants = letters.chars().zip(1..).filter(|&(letter, _)| letter != ' ').map(|(letter, line)| {
            let statuses = ["Killed", "Survived", "Timeout", "NoCoverage", "Ignored", "RuntimeError", "Pending"];
            let location = json!({"start": {"line": line, "column": 1}, "end": {"line": line, "column": 6}});
            json!({"mutatorName": "Name", "replacement": "other", "location": location, "status": statuses["KSTNIEP".find(letter).unwrap()]})
        });
        (path.to_owned(), json!({"source": source, "mutants": mutants.collect::<Vec<_>>()}))
    });
    json!({"schemaVersion": "2", "files": Value::Object(files.collect())})
}

#[test]
fn each_rule_reports_its_red_example_and_not_its_green_one() {
    for (rule, _) in rules::ALL.iter().filter(|(_, scope)| scope.command() == "mutation") {
        let reports = |example| {
            let tree = fixture::tree(example);
            let files = tree.paths().iter().map(|path| file(path, tree.read_text(path).unwrap()));
            let (baseline, reports): (Vec<_>, Vec<_>) = files.partition(|file| file.name == BASELINE_FILE);
            errors(&mutation::gate(&reports, &baseline, &MutationOptions::default()).unwrap()).contains(&rule.id)
        };
        assert_eq!((reports(rule.red), reports(rule.green)), (true, false), "{}", rule.id);
    }
}
