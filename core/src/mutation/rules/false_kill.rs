use crate::mutation::mutant::{Fate, Mutant};
use crate::report::{Diagnostic, Location, Rule, Severity, plural};

pub static RULE: Rule = Rule {
    id: "false-kill",
    severity: Severity::Error,
    summary: "The tool counts a kill, and its own record shows that no test failed.",
    explanation: "\
Some tools take any exit code but 0 for a kill, so a test command that cannot start kills every mutant. Reported when \
the recorded output is empty, says that no test was found or run, or shows only passes, and when the report counts \
no test for the mutant. An error while importing the tests is a kill only if other mutants show that they can run.

Mend the test command. cosmic-ray keeps only standard output: wrap a command that reports on standard error as \
`sh -c 'COMMAND 2>&1'`.",
    red: r#"
        #- report.jsonl
        [{"mutations": [{"module_path": "tax.py"}]},
         {"worker_outcome": "normal", "test_outcome": "killed", "output": "no tests ran in 0.01s"}]"#,
    green: r#"
        #- report.jsonl
        [{"mutations": [{"module_path": "tax.py"}]},
         {"worker_outcome": "normal", "test_outcome": "killed", "output": "1 failed in 0.01s"}]"#,
};

pub(in crate::mutation) fn check(mutants: &[Mutant], place: &Location) -> Option<Diagnostic> {
    let found: Vec<&Mutant> = mutants.iter().filter(|mutant| mutant.fate == Fate::FalseKill).collect();
    let message = format!("the tool counts {} with no failing test on record", plural(found.len(), "kill"));
    let help = "run the tool's test command by hand. If it reports on standard error, use `sh -c 'COMMAND 2>&1'`";
    (!found.is_empty()).then(|| super::with_examples(RULE.at(place.clone(), message), &found).help(help))
}
