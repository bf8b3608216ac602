use crate::mutation::mutant::{Fate, Mutant};
use crate::mutation::types::{count, judged};
use crate::report::{Diagnostic, Location, Rule, Severity, plural};

pub static RULE: Rule = Rule {
    id: "no-kills",
    severity: Severity::Error,
    summary: "No test failed on any mutant.",
    explanation: "\
A run without one kill does not show that the tests ran at all, whatever its score. No baseline or excuse changes this.

Run the tool's test command by hand, and see that it starts, passes in time and imports the mutated code.",
    red: r#"
        #- report.json
        {"killed": 0, "survived": 0, "timeout": 603, "total": 603}"#,
    green: r#"
        #- report.json
        {"killed": 600, "survived": 0, "timeout": 3, "total": 603}"#,
};

pub(in crate::mutation) fn check(mutants: &[Mutant], place: &Location) -> Option<Diagnostic> {
    let judged = judged(mutants) as usize;
    (judged > 0 && count(mutants, Fate::Killed) == 0).then(|| {
        RULE.at(place.clone(), format!("no test failed on any of {}", plural(judged, "mutant")))
            .help("run the tool's test command by hand: does it start, pass in time and import the mutated code?")
    })
}
