use std::collections::BTreeSet;

use crate::mutation::baseline::{Baseline, file_of, kills_by_file};
use crate::mutation::mutant::{Fate, Mutant};
use crate::mutation::types::count;
use crate::report::{Diagnostic, Location, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "kills-collapsed",
    severity: Severity::Error,
    summary: "The run has far fewer kills than its baseline.",
    explanation: "\
Reported when the kills are half of the baseline's or fewer, and when a file that had 5 or more still has mutants and \
now has no kill. Mutants that are skipped, time out or are no longer made lower no tool's score, so only this shows them.

If the code really shrank, save a new baseline with `--save-baseline --reason TEXT`. For a run on a diff, give \
`--partial`.",
    red: r#"
        #- greenproof-mutation.jsonl
        {"greenproof_mutation_baseline": 1}
        {"kills": 200, "path": ""}
        #- report.json
        {"killed": 12, "survived": 0, "skipped": 188, "total": 200}"#,
    green: r#"
        #- greenproof-mutation.jsonl
        {"greenproof_mutation_baseline": 1}
        {"kills": 200, "path": ""}
        #- report.json
        {"killed": 188, "survived": 0, "skipped": 12, "total": 200}"#,
};

/// A file with fewer kills than this can lose them all in an ordinary edit.
const TELLING_KILLS: u32 = 5;

pub(in crate::mutation) fn check(mutants: &[Mutant], baseline: &Baseline, place: &Location) -> Vec<Diagnostic> {
    let help = "if the code really shrank, record that with `--save-baseline --reason TEXT`";
    let was: u64 = baseline.expected_kills().map(|(_, kills)| u64::from(kills)).sum();
    let is = u64::from(count(mutants, Fate::Killed));
    if was > 0 && is * 2 <= was {
        return vec![RULE.at(place.clone(), format!("kills fell from {was} in the baseline to {is}")).help(help)];
    }
    let found = emptied_files(mutants, baseline).into_iter().map(|(file, kills)| {
        RULE.at(Location::line(file, 0, ""), format!("kills in this file fell from {kills} in the baseline to 0"))
            .help(help)
    });
    found.collect()
}

/// The files that still have mutants and have lost every kill, with the kills that they had.
pub(in crate::mutation) fn emptied_files<'a>(mutants: &[Mutant], baseline: &'a Baseline) -> Vec<(&'a String, u32)> {
    let (present, now): (BTreeSet<&str>, _) = (mutants.iter().map(file_of).collect(), kills_by_file(mutants));
    let is_emptied = |file: &str| present.contains(file) && !now.contains_key(file);
    baseline.expected_kills().filter(|&(file, kills)| kills >= TELLING_KILLS && is_emptied(file)).collect()
}
