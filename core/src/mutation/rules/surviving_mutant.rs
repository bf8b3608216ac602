use std::collections::BTreeMap;

use crate::mutation::baseline::Baseline;
use crate::mutation::mutant::{Fate, Mutant};
use crate::report::{Diagnostic, Rule, Severity, plural};

pub static RULE: Rule = Rule {
    id: "surviving-mutant",
    severity: Severity::Error,
    summary: "The tests pass with a fault in the code, and the baseline does not accept it.",
    explanation: "\
Add a test that fails on the change that is shown. To start from today's survivors, or to accept a mutant that \
changes nothing, use `--save-baseline`.",
    red: r#"
        #- report.json
        {"killed": 9, "survived": 1, "total": 10}"#,
    green: r#"
        #- report.json
        {"killed": 10, "survived": 0, "total": 10}"#,
};

pub static UNCOVERED_RULE: Rule = Rule {
    id: "uncovered-mutant",
    severity: Severity::Error,
    summary: "No test runs the mutated code, and the baseline does not accept that.",
    explanation: "Add a test that reaches the line, or accept it with `--save-baseline`.",
    red: r#"
        #- report.json
        {"killed": 9, "survived": 0, "no_tests": 1, "total": 10}"#,
    green: r#"
        #- report.json
        {"killed": 9, "survived": 0, "skipped": 1, "total": 10}"#,
};

pub(in crate::mutation) fn check(mutants: &[Mutant], baseline: &Baseline) -> Vec<Diagnostic> {
    let found = unaccepted(mutants, baseline).into_iter().map(|(mutant, count)| {
        let (rule, fault) = match mutant.fate {
            Fate::Survived => (&RULE, "no test fails on"),
            _ => (&UNCOVERED_RULE, "no test reaches"),
        };
        if mutant.total.is_some() {
            let beyond = if count < mutant.weight() { " beyond the baseline's" } else { "" };
            let message = format!("{fault} {}{beyond}", plural(count as usize, "mutant"));
            return rule.at(mutant.location.clone(), message).help("give mutmut's `mutants` folder to see which");
        }
        let found =
            rule.at(mutant.location.clone(), format!("{fault} this mutant: {}", mutant.change)).symbol(&mutant.id);
        if mutant.diff.is_empty() { found } else { found.help(format!("add a test that fails on\n{}", mutant.diff)) }
    });
    found.collect()
}

/// The missed mutants that the baseline lacks. The count is above 1 only for totals.
pub(in crate::mutation) fn unaccepted<'a>(mutants: &'a [Mutant], baseline: &Baseline) -> Vec<(&'a Mutant, u32)> {
    let mut room: BTreeMap<&str, u32> =
        baseline.accepted.iter().map(|(id, entry)| (id.as_str(), entry.count)).collect();
    let missed = mutants.iter().filter(|mutant| mutant.fate.is_missed()).map(|mutant| {
        let room = room.entry(&mutant.id).or_default();
        let accepted = mutant.weight().min(*room);
        *room -= accepted;
        (mutant, mutant.weight() - accepted)
    });
    missed.filter(|&(_, count)| count > 0).collect()
}
