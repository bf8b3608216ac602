use crate::mutation::baseline::Baseline;
use crate::mutation::mutant::{Fate, Mutant, weight};
use crate::mutation::types::judged;
use crate::report::{Diagnostic, Location, Rule, Severity, plural};

pub static RULE: Rule = Rule {
    id: "unexplained-timeout",
    severity: Severity::Error,
    summary: "Mutants timed out, and nothing shows that they caused it.",
    explanation: "\
A timeout is never a kill: a slow machine or a tight limit gives the same result as an endless loop. Above 5% of the \
judged mutants, timeouts without evidence are an error. Up to that share, each is a warning.

Raise the tool's time limit. For a mutant that really hangs, record why with `--excuse ID --reason TEXT`. A report \
that says where a mutant hung, as those of `greenproof mutate` do, needs no excuse.",
    red: r#"
        #- report.json
        {"killed": 20, "survived": 0, "timeout": 310, "total": 330}"#,
    green: r#"
        #- report.json
        {"killed": 330, "survived": 0, "timeout": 0, "total": 330}"#,
};

pub static CRASH_RULE: Rule = Rule {
    id: "unexplained-crash",
    severity: Severity::Error,
    summary: "The harness or the test process broke down on some mutants.",
    explanation: "\
A crash, a lack of memory or an unknown status is never a kill. The share and the excuses are those of \
`unexplained-timeout`.",
    red: r#"
        #- report.json
        {"killed": 20, "survived": 0, "segfault": 10, "total": 30}"#,
    green: r#"
        #- report.json
        {"killed": 20, "survived": 0, "skipped": 10, "total": 30}"#,
};

const TOLERATED_PERCENT: u64 = 5;

pub(in crate::mutation) fn check(mutants: &[Mutant], baseline: &Baseline, place: &Location) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (rule, fate, verb) in [(&RULE, Fate::Timeout, "timed out"), (&CRASH_RULE, Fate::Crashed, "crashed")] {
        let found: Vec<&Mutant> =
            mutants.iter().filter(|mutant| mutant.fate == fate && evidence(mutant, baseline).is_none()).collect();
        let (count, judged) = (weight(found.iter().copied()), judged(mutants));
        let is_too_many = u64::from(count) * 100 > u64::from(judged) * TOLERATED_PERCENT;
        if is_too_many {
            let all = plural(judged as usize, "mutant");
            let message = format!("{count} of {all} {verb} with no evidence of why; {TOLERATED_PERCENT}% may");
            let help =
                "mend the harness or its limits, or excuse one mutant at a time with `--excuse ID --reason TEXT`";
            diagnostics.push(super::with_examples(rule.at(place.clone(), message), &found).help(help));
        }
        let severity = if is_too_many { Severity::Note } else { Severity::Warning };
        diagnostics.extend(found.iter().map(|mutant| Diagnostic { severity, ..diagnose(rule, mutant, verb) }));
    }
    diagnostics
}

/// The report's own record of a hang, or the baseline's excuse.
pub(in crate::mutation) fn evidence<'a>(mutant: &'a Mutant, baseline: &'a Baseline) -> Option<&'a str> {
    if mutant.fate == Fate::Timeout && !mutant.remark.is_empty() {
        return Some(&mutant.remark);
    }
    baseline.excused.get(&mutant.id).filter(|_| mutant.total.is_none()).map(|entry| entry.reason.as_str())
}

fn diagnose(rule: &Rule, mutant: &Mutant, verb: &str) -> Diagnostic {
    let Mutant { id, change, remark, location, .. } = mutant;
    if let Some(count) = mutant.total {
        return rule.at(location.clone(), format!("{} {verb}", plural(count as usize, "mutant")));
    }
    let remark = if remark.is_empty() { String::new() } else { format!(" ({remark})") };
    let found = rule.at(location.clone(), format!("this mutant {verb}{remark}: {change}")).symbol(id);
    found.help(format!("if the mutant itself causes that, record how with `--excuse {id} --reason TEXT`"))
}
