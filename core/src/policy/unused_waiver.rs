//! `unused-waiver`.

use super::waivers::{Waiver, Waivers};
use super::{Policy, WholeTree};
use crate::report::{Diagnostic, Rule, Severity};
use crate::rules::{self, Scope};
use crate::{Result, syntax_error};

pub static RULE: Rule = Rule {
    id: "unused-waiver",
    severity: Severity::Warning,
    summary: "A waiver covers no fault.",
    explanation: "\
Reported only where the run looked for the fault: when the change adds the waiver, and under `--all`. A waiver of a \
fault that was there before the change is in use. So is an old waiver of a rule that needs both sides of a change, \
such as `breaking-change`, and any waiver in a file that does not parse.

Remove the comment, or move it to the statement that the diagnostic points at.",
    red: "
        #- app.py
        def _greet(name): ...
        _greet('you')
        #+ app.py
        def _greet(name): ...
        _greet('you')  # greenproof: ignore[broken-call] replaced at start-up",
    green: "
        #- app.py
        def _greet(name): ...
        _greet()
        #+ app.py
        def _greet(name): ...
        _greet()  # greenproof: ignore[broken-call] replaced at start-up",
};

pub(super) fn check(policy: &Policy, waivers: &Waivers, whole_tree: &WholeTree) -> Result<Vec<Diagnostic>> {
    let mut unused = Vec::new();
    if policy.settings.level(&RULE).is_none() {
        return Ok(unused);
    }
    for waiver in waivers.all.iter().filter(|waiver| waiver.defect.is_none() && !waiver.is_needed) {
        let message = format!("there is no `{}` here to waive", waiver.rule);
        let diagnostic = RULE.at(waiver.location.clone(), message).help("remove the waiver");
        if was_looked_for(policy, waiver, &diagnostic, whole_tree)? {
            unused.push(diagnostic);
        }
    }
    Ok(unused)
}

fn was_looked_for(policy: &Policy, waiver: &Waiver, diagnostic: &Diagnostic, whole_tree: &WholeTree) -> Result<bool> {
    let scope = rules::scope_of(&waiver.rule).filter(|scope| policy.scopes.contains(scope));
    let is_in_view = scope.is_some() && (policy.is_audit || waiver.is_new);
    let is_hidden =
        || waiver.rule != syntax_error::RULE.id && policy.sources.module(waiver.module).syntax_error().is_some();
    if !is_in_view || is_hidden() {
        return Ok(false);
    }
    if scope != Some(Scope::Tree) {
        return Ok(waiver.is_new);
    }
    // A change's run leaves out the faults that were there before it.
    let agrees = |found: &Diagnostic| found.location == diagnostic.location && found.message == diagnostic.message;
    Ok(whole_tree.faults()?.is_none_or(|faults| faults.iter().any(agrees)))
}
