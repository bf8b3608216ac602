//! Settings, waivers, the baseline and `gate-weakened`, through `check`.

mod baseline;
mod init;
mod rules;
mod settings;
mod waivers;
mod weakening;

use greenproof_core::check::{self, CheckOptions, Subject};
use greenproof_core::report::Outcome;
use greenproof_core::{behaviour, fixture};

/// A function of one argument, so that `pay()` is a fault wherever it is written.
const PAY: &str = "#- pay.py\ndef pay(amount, *_): ...\n";

fn of_change(fixture: &str) -> Outcome {
    check::check(&Subject::Change(fixture::change(fixture)), &CheckOptions::default()).unwrap().outcome
}

fn of_tree(fixture: &str) -> Outcome {
    check::audit(fixture::tree(fixture)).unwrap()
}

/// Each diagnostic as `rule path:line`, joined by commas. Almost any edit changes behaviour, so that is left out.
fn found(outcome: &Outcome) -> String {
    let places = outcome
        .diagnostics
        .iter()
        .filter(|found| behaviour::rules::ALL.iter().all(|rule| rule.id != found.rule))
        .map(|found| format!("{} {}:{}", found.rule, found.location.path, found.location.line));
    places.collect::<Vec<_>>().join(", ")
}

/// Each row is a fixture and what `run` gives for it.
#[track_caller]
fn expect(run: impl Fn(&str) -> String, rows: &[(&str, &str)]) {
    let wrong = rows.iter().map(|(fixture, expected)| (fixture, expected, run(fixture))).filter(|row| *row.1 != row.2);
    let failures: Vec<_> =
        wrong.map(|(fixture, expected, found)| format!("{fixture}\nexpected: {expected}\nfound:    {found}")).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}
