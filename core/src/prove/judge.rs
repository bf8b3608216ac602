//! Proves one rule: chooses its faults, runs them, and says why a gate stayed green.

use super::ground::{Ground, Plots};
use super::rules::GATE_RULE;
use super::transplant::{self, NEW_TEST_FILE, Site};
use super::trial::{Gate, Pair};
use super::{Proof, ProofState, special};
use crate::mutation::rules::surviving_mutant;
use crate::project::ModuleId;
use crate::report::{Diagnostic, Location, Outcome, Rule, Severity};
use crate::rules::{Scope, highest_severity};
use crate::settings::level_name;
use crate::{Result, behaviour, breaking, contract, fixture, mutation, policy};

enum Plan {
    /// Why the project has no use for the rule.
    Unused(&'static str),
    /// The first pair that proves the rule ends the search.
    Try { pairs: Vec<Pair>, blindfold: Option<Blindfold> },
}

/// The setting that keeps a gate from most of the code.
struct Blindfold {
    location: Location,
    cause: String,
}

/// `None` for a rule that fails no run.
pub fn prove_rule(ground: &Ground, rule: &'static Rule, scope: Scope) -> Result<Option<(Proof, Option<Diagnostic>)>> {
    let Some(gate) = gate_of(ground, rule, scope) else { return Ok(None) };
    let proof = |state, path: &str, severity, evidence: String| Proof {
        gate: gate.command().to_owned(),
        rule: rule.id.to_owned(),
        state,
        path: path.to_owned(),
        severity,
        evidence,
    };
    let (pairs, blindfold) = match plan(ground, rule, gate)? {
        Plan::Unused(why) => return Ok(Some((proof(ProofState::Unused, "", None, why.to_owned()), None))),
        Plan::Try { pairs, blindfold } => (pairs, blindfold),
    };
    let needed = if gate == Gate::Refactor { Severity::Error } else { highest_severity(rule) };
    let setting = ground.settings.severity.get(rule.id).filter(|_| gate != Gate::Refactor);
    let lowered = setting.filter(|(level, _)| *level < Some(needed));

    let mut failure =
        proof(ProofState::Blind, "", None, "no file here parses, so no fault could be planted".to_owned());
    for (attempt, pair) in pairs.iter().enumerate() {
        let red = pair.red.run(gate, ground.tree())?;
        let seen = worst(&red, rule);
        let severity = seen.map(|found| found.severity);
        let (state, evidence) = match (seen.filter(|found| found.severity >= needed), lowered, &blindfold) {
            (None, Some((level, _)), _) => (ProofState::Disabled, format!("it is set to `{}`", level_name(*level))),
            (None, None, Some(blindfold)) => (ProofState::Blind, blindfold.cause.clone()),
            (None, None, None) => match red.unchecked.iter().find(|item| item.reason.contains(rule.id)) {
                Some(item) => (ProofState::Undecided, format!("{}: {}", item.path, item.reason)),
                None => (ProofState::Blind, format!("`{}` said: {}", gate.command(), red.summary)),
            },
            (Some(found), ..) => match worst(&pair.green.run(gate, ground.tree())?, rule) {
                Some(noise) => (ProofState::Stuck, format!("without the fault it still says: {}", noise.message)),
                None => {
                    return Ok(Some((proof(ProofState::Proven, &pair.path, severity, found.message.clone()), None)));
                }
            },
        };
        if attempt == 0 {
            failure = proof(state, &pair.path, severity, evidence);
        }
    }
    let cause = lowered.map(|(_, location)| location.clone()).or(blindfold.map(|blindfold| blindfold.location));
    let place =
        if failure.path.is_empty() { String::new() } else { format!(" on a fault planted in {}", failure.path) };
    let verb = if failure.state == ProofState::Stuck { "cannot go green" } else { "did not go red" };
    let message = format!("`{}` {verb}{place}: {}", rule.id, failure.evidence);
    let location = cause.unwrap_or_else(|| Location::line(ground.path(ground.product[0]), 0, ""));
    let severity = if failure.state == ProofState::Undecided { Severity::Warning } else { Severity::Error };
    Ok(Some((failure, Some(Diagnostic { severity, ..GATE_RULE.at(location, message).symbol(rule.id) }))))
}

fn worst<'o>(outcome: &'o Outcome, rule: &Rule) -> Option<&'o Diagnostic> {
    outcome.diagnostics.iter().rev().filter(|found| found.rule == rule.id).max_by_key(|found| found.severity)
}

fn gate_of(ground: &Ground, rule: &Rule, scope: Scope) -> Option<Gate> {
    let is_gate = rule.severity.max(ground.settings.level(rule).unwrap_or(rule.severity)) >= Severity::Warning;
    match scope.command() {
        "check" if !is_gate && behaviour::rules::ALL.iter().any(|known| known.id == rule.id) => Some(Gate::Refactor),
        _ if !is_gate => None,
        "check" => Some(Gate::Check),
        "fixes" => Some(Gate::Fixes),
        "findings" => Some(Gate::Findings),
        "cite" => Some(Gate::Cite),
        "mutation" => Some(Gate::Mutation),
        _ => None,
    }
}

fn plan(ground: &Ground, rule: &Rule, gate: Gate) -> Result<Plan> {
    let is = |other: &Rule| rule.id == other.id;
    let visible = |modules: &[ModuleId]| ground.plots(modules, &|module| ground.sources.is_excluded(module));
    let each = |plots: Plots, what: &str, plant: &dyn Fn(ModuleId) -> Vec<Pair>| Plan::Try {
        pairs: plots.modules.iter().flat_map(|&module| plant(module)).collect(),
        blindfold: excluded(ground, &plots, what),
    };
    if is(&surviving_mutant::RULE) || is(&surviving_mutant::UNCOVERED_RULE) {
        return missed_mutant(ground, if is(&surviving_mutant::RULE) { "Survived" } else { "NoCoverage" });
    }
    if matches!(gate, Gate::Cite | Gate::Mutation) {
        return Ok(Plan::Try { pairs: vec![transplant::as_inputs(rule)], blindfold: None });
    }
    if is(&contract::DRIFT_RULE) || is(&contract::MISSING_RULE) {
        return contract_plan(
            ground,
            if is(&contract::DRIFT_RULE) { special::contract_drift } else { special::contract_missing },
        );
    }
    if is(&policy::gate_weakened::RULE) {
        return Ok(each(visible(&ground.product), "code", &|module| special::gate_weakened(ground, module)));
    }
    let mut product = ground.product.clone();
    if is(&breaking::RULE) {
        product.retain(|&module| ground.sources.is_public(module) || ground.sources.is_excluded(module));
        if ground.settings.application || product.is_empty() {
            return Ok(Plan::Unused("the project has no public API"));
        }
    }
    let example = fixture::change(rule.red);
    let files = transplant::python_files(&example);
    let (code, tests) = (visible(&product), visible(&ground.tests));
    let test_files: Vec<&str> = tests.modules.iter().map(|&module| ground.path(module)).collect();
    let sites = code.modules.iter().enumerate().map(|(index, &module)| {
        let test_file = test_files.get(index).or(test_files.first()).copied().unwrap_or(NEW_TEST_FILE);
        Site { ground, module, test_file }
    });
    let of_tests = excluded(ground, &tests, "tests").filter(|_| files.iter().any(|file| transplant::is_test(file)));
    let blindfold = of_tests.or_else(|| excluded(ground, &code, "code"));
    Ok(Plan::Try { pairs: sites.map(|site| site.pair(rule)).collect(), blindfold })
}

fn contract_plan(ground: &Ground, plant: fn(&Ground, ModuleId) -> Vec<Pair>) -> Result<Plan> {
    let covered = special::under_contract(ground)?;
    if covered.is_empty() {
        return Ok(Plan::Unused("the project keeps no contracts"));
    }
    let plots = ground.plots(&covered, &|module| ground.sources.is_excluded(module));
    let pairs = plots.modules.iter().flat_map(|&module| plant(ground, module)).collect();
    Ok(Plan::Try { pairs, blindfold: excluded(ground, &plots, "code under contract") })
}

fn missed_mutant(ground: &Ground, status: &str) -> Result<Plan> {
    let baseline = special::mutation_baseline(ground)?;
    let plots = special::mutated(ground, &baseline)?;
    let blindfold = plots.hidden.map(|share| Blindfold {
        location: Location::line(mutation::BASELINE_FILE, 0, ""),
        cause: format!("the baseline excludes {share}% of the project's code"),
    });
    let pairs = plots.modules.iter().flat_map(|&module| special::mutant(ground, module, status, &baseline));
    Ok(Plan::Try { pairs: pairs.collect(), blindfold })
}

fn excluded(ground: &Ground, plots: &Plots, what: &str) -> Option<Blindfold> {
    let file = ground.path(*plots.modules.first()?);
    let pattern =
        ground.settings.exclude.patterns.iter().rfind(|pattern| !pattern.brings_back && pattern.reaches(file))?;
    let cause = format!("`exclude` hides {}% of the project's {what}", plots.hidden?);
    Some(Blindfold { location: pattern.location.clone(), cause })
}
