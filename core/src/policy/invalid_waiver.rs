//! `invalid-waiver`.

use super::Policy;
use super::waivers::Waivers;
use crate::report::{Diagnostic, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "invalid-waiver",
    severity: Severity::Warning,
    summary: "A waiver has no reason or no known rule, and so waives nothing.",
    explanation: "\
Reported when the change adds the comment, when a fault on its statement is reported, and under `--all`. The rules \
about waivers and settings cannot be waived themselves.

Write `# greenproof: ignore[rule] reason`, with commas between several rules.",
    red: "
        #- app.py
        import json
        #+ app.py
        import json  # greenproof: ignore[broken-import]",
    green: "
        #- app.py
        import json
        #+ app.py
        import json
        HINT = '# greenproof: ignore[broken-import]'",
};

pub(super) fn check(policy: &Policy, waivers: &Waivers) -> Vec<Diagnostic> {
    let in_view = waivers.all.iter().filter(|waiver| policy.is_audit || waiver.is_new || waiver.is_needed);
    in_view
        .filter_map(|waiver| Some(RULE.at(waiver.location.clone(), waiver.defect.as_ref()?)))
        .map(|found| found.help("it waives nothing until it reads `# greenproof: ignore[rule] reason`"))
        .collect()
}
