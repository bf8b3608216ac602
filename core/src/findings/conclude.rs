//! From verdicts to a report: the gate's status, the fix plan and the filtered input.

use rustc_hash::FxHashMap;

use super::formats::Fate;
use super::rules::{confirmed_finding, undecided_finding};
use super::{Decision, Finding, FindingVerdict, Ruling};
use crate::report::{Outcome, plural};

/// `scope` ends the summary's first sentence, and says what the findings were judged against.
pub fn outcome(verdicts: &[FindingVerdict], drops_undecided: bool, scope: &str) -> Outcome {
    let mut diagnostics = Vec::new();
    for (first, others) in grouped(verdicts, FindingVerdict::needs_fix) {
        diagnostics.push(confirmed_finding::diagnose(first, &ids(&others)));
    }
    for (first, others) in grouped(verdicts, |verdict| verdict.is_open() && !drops_undecided) {
        diagnostics.push(undecided_finding::diagnose(first, &ids(&others)));
    }
    let count = |is_counted: &dyn Fn(&FindingVerdict) -> bool| verdicts.iter().filter(|one| is_counted(one)).count();
    let ruled = |ruling| count(&|verdict| verdict.verdict == ruling);
    let decided = |decision| count(&|verdict| verdict.decision == Some(decision));
    let (faults, open) = (grouped(verdicts, FindingVerdict::needs_fix).len(), count(&FindingVerdict::is_open));
    let counts = [
        ("confirmed", ruled(Ruling::Confirmed)),
        ("refuted", ruled(Ruling::Refuted)),
        ("undecided", ruled(Ruling::Undecided)),
        ("pre_existing", count(&FindingVerdict::is_pre_existing)),
        ("duplicates", count(&|verdict| verdict.duplicate_of.is_some())),
        ("accepted", decided(Decision::Accepted)),
        ("dismissed", decided(Decision::Dismissed)),
    ];
    let [confirmed, refuted, undecided, pre_existing, _, accepted, dismissed] = counts.map(|(_, count)| count);
    let mut summary = format!(
        "Judged {} {scope}: {confirmed} confirmed, {refuted} refuted{}, {undecided} undecided.",
        plural(verdicts.len(), "finding"),
        if pre_existing > 0 { format!(" ({pre_existing} as pre-existing)") } else { String::new() },
    );
    if accepted + dismissed > 0 {
        summary += &format!(" A person accepted {accepted} and dismissed {dismissed}.");
    }
    if faults > 0 {
        summary += &format!(" {} to fix.", plural(faults, "fault"));
    }
    match (open, drops_undecided) {
        (0, _) => {}
        (_, true) => summary += &format!(" Dropped {open} that nobody has decided."),
        (_, false) => summary += " Decide the rest with `--accept ID` or `--dismiss ID`.",
    }
    let outcome = Outcome::new(&summary, diagnostics).counted("findings", verdicts.len());
    let outcome = counts.iter().fold(outcome, |outcome, &(what, count)| outcome.counted(what, count));
    match verdicts {
        [] => outcome.inconclusive("The review holds no findings, so there is nothing to judge."),
        [_, _, _, ..] if verdicts.iter().all(|verdict| verdict.location.is_none()) => {
            outcome.inconclusive("The code of none of the findings is here. Name the folder that was reviewed.")
        }
        _ if open > 0 && !drops_undecided => outcome.inconclusive(summary),
        _ => outcome,
    }
}

/// One finding for each fault, at the place where its code really is.
pub fn plan(verdicts: &[FindingVerdict]) -> Vec<Finding> {
    let planned = |(verdict, _): (&FindingVerdict, _)| {
        let given = verdict.finding.clone();
        let Some(at) = &verdict.location else { return given };
        let message = match verdict.verdict {
            Ruling::Confirmed => format!("{}\n\nConfirmed: {}", given.message.trim_end(), verdict.explanation),
            _ => given.message,
        };
        let end_line = given.end_line.filter(|&end| end > at.line && !verdict.relocated);
        let quote = Some(at.code.trim().to_owned()).filter(|code| !code.is_empty());
        Finding { path: at.path.clone(), line: at.line, end_line, message, quote, ..given }
    };
    grouped(verdicts, FindingVerdict::needs_fix).into_iter().map(planned).collect()
}

pub fn fate(verdict: &FindingVerdict, drops_undecided: bool) -> Fate {
    match (verdict.decision, verdict.verdict) {
        (Some(Decision::Dismissed), _) => Fate::Removed,
        _ if verdict.is_pre_existing() => Fate::Labelled,
        (None, Ruling::Refuted) => Fate::Removed,
        (None, Ruling::Undecided) if drops_undecided => Fate::Removed,
        _ => Fate::Kept,
    }
}

/// The wanted verdicts by root cause: the first of each, and its duplicates.
fn grouped(
    verdicts: &[FindingVerdict],
    is_wanted: impl Fn(&FindingVerdict) -> bool,
) -> Vec<(&FindingVerdict, Vec<&FindingVerdict>)> {
    let mut groups: Vec<(_, Vec<_>)> = Vec::new();
    let mut positions = FxHashMap::default();
    for verdict in verdicts.iter().filter(|verdict| is_wanted(verdict)) {
        let position = *positions.entry(verdict.cause()).or_insert(groups.len());
        match groups.get_mut(position) {
            Some((_, others)) => others.push(verdict),
            None => groups.push((verdict, Vec::new())),
        }
    }
    groups
}

fn ids<'v>(verdicts: &[&'v FindingVerdict]) -> Vec<&'v str> {
    verdicts.iter().map(|verdict| verdict.id.as_str()).collect()
}
