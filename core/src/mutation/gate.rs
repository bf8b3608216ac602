//! Judges a run against its baseline.

use super::baseline::Baseline;
use super::merge::Run;
use super::mutant::{Fate, Mutant, weight};
use super::rules::{false_kill, kills_collapsed, no_kills, surviving_mutant, unexplained_timeout};
use super::types::{claimed_score, honest_score, judged};
use super::{
    ExcludedPackage, ExcusedMutant, FileScore, MutantCounts, MutationDetail, MutationOptions, OtherCounts, ReportFile,
    amend,
};
use crate::report::{Diagnostic, Location, Outcome, Report, Severity, plural};
use crate::{Error, Result};

/// `baseline` is one saved baseline, the reports of an earlier run, or nothing.
pub fn gate(
    reports: &[ReportFile],
    baseline: &[ReportFile],
    options: &MutationOptions,
) -> Result<Report<MutationDetail>> {
    let mut run = Run::read(reports)?;
    let mut baseline = Baseline::read(baseline)?;
    options.validate(&baseline)?;
    run.is_partial |= options.partial == Some(true);
    if let Some(id) = &options.excuse {
        amend::excuse(&mut baseline, &run, id, options)?;
    }
    if let Some(package) = &options.exclude {
        amend::exclude(&mut baseline, &run, package, options)?;
    }
    let of_nothing = run.tools.first().and_then(|tool| tool.score_of_nothing());
    let claimed = claimed_score(&run.mutants).or(of_nothing);
    let excluded = set_aside(&mut run.mutants, &baseline);

    let (mutants, place) = (run.mutants.as_slice(), Location::line(&run.name, 0, ""));
    let mut diagnostics = unexplained_timeout::check(mutants, &baseline, &place);
    diagnostics.extend(false_kill::check(mutants, &place));
    // What the missing part of a run would have killed is unknown.
    let is_whole = run.gaps.is_empty();
    diagnostics.extend(no_kills::check(mutants, &place).filter(|_| is_whole));
    let doubt = doubt(&run, &excluded);
    if options.saves() {
        refuse_degenerate(&run, &diagnostics, doubt.as_deref())?;
        amend::save(&mut baseline, mutants, options)?;
    }
    diagnostics.extend(surviving_mutant::check(mutants, &baseline));
    if is_whole && !run.is_partial {
        diagnostics.extend(kills_collapsed::check(mutants, &baseline, &place));
    }

    let detail = MutationDetail {
        tools: run.tools.iter().map(|tool| tool.name().to_owned()).collect(),
        counts: MutantCounts::of(mutants),
        other: OtherCounts::of(mutants),
        score: honest_score(mutants),
        claimed_score: claimed,
        files: if run.has_only_totals() { Vec::new() } else { by_file(mutants) },
        excused: mutants.iter().filter_map(|mutant| excused(mutant, &baseline)).collect(),
        excluded,
        baseline: options.amends().then(|| baseline.text()),
    };
    let unaccepted = surviving_mutant::unaccepted(mutants, &baseline).iter().map(|(_, count)| count).sum::<u32>();
    let accepted = weight(mutants.iter().filter(|mutant| mutant.fate.is_missed())).saturating_sub(unaccepted);
    let mut summary = summary(&detail, judged(mutants), accepted);
    if run.is_partial && !baseline.kills.is_empty() {
        summary.push_str(" The run is partial, so its kills are not held against the baseline's.");
    }
    let mut outcome = Outcome::new(summary, diagnostics)
        .counted("reports", reports.len())
        .counted("mutants", weight(mutants) as usize)
        .counted("judged", judged(mutants) as usize)
        .counted("baselined", accepted as usize);
    outcome.unchecked = run.gaps;
    Ok(match doubt {
        Some(reason) => outcome.inconclusive(reason),
        None => outcome,
    }
    .with(detail))
}

/// Takes the mutants of excluded packages out of `mutants`.
fn set_aside(mutants: &mut Vec<Mutant>, baseline: &Baseline) -> Vec<ExcludedPackage> {
    let packages = baseline.excluded.iter().map(|(package, reason)| {
        let inside: Vec<Mutant> = mutants.extract_if(.., |mutant| baseline.excluder(mutant) == Some(package)).collect();
        ExcludedPackage { package: package.clone(), reason: reason.clone(), counts: MutantCounts::of(&inside) }
    });
    packages.collect()
}

/// Why the run cannot pass, though it may show no fault.
fn doubt(run: &Run, excluded: &[ExcludedPackage]) -> Option<String> {
    if let Some(gap) = run.gaps.first() {
        return Some(format!("This is not a whole run: {}. Finish it, and give all of its reports.", gap.reason));
    }
    match weight(&run.mutants) {
        _ if judged(&run.mutants) > 0 => None,
        0 if excluded.iter().any(|package| package.counts != MutantCounts::default()) => {
            Some("Every mutant is in an excluded package, so nothing was judged.".to_owned())
        }
        0 => Some("The run has no mutants. See which paths the tool is set to mutate.".to_owned()),
        total => {
            Some(format!("Of {}, none was tested: all were skipped or unviable.", plural(total as usize, "mutant")))
        }
    }
}

fn refuse_degenerate(run: &Run, faults: &[Diagnostic], doubt: Option<&str>) -> Result<()> {
    let error = faults.iter().find(|fault| fault.severity == Severity::Error).map(|fault| fault.message.as_str());
    match doubt.or(error).or(run.is_partial.then_some("it covers only part of the code")) {
        Some(flaw) => Err(Error::input(format!("this run cannot be saved as a baseline: {flaw}"))),
        None => Ok(()),
    }
}

fn by_file(mutants: &[Mutant]) -> Vec<FileScore> {
    let files = mutants.chunk_by(|a, b| a.location.path == b.location.path).map(|mutants| FileScore {
        path: mutants[0].location.path.clone(),
        counts: MutantCounts::of(mutants),
        score: honest_score(mutants),
        claimed_score: claimed_score(mutants),
    });
    files.collect()
}

fn excused(mutant: &Mutant, baseline: &Baseline) -> Option<ExcusedMutant> {
    let evidence = unexplained_timeout::evidence(mutant, baseline)?;
    matches!(mutant.fate, Fate::Timeout | Fate::Crashed).then(|| ExcusedMutant {
        id: mutant.id.clone(),
        path: mutant.location.path.clone(),
        line: mutant.location.line,
        change: mutant.change.clone(),
        evidence: evidence.to_owned(),
    })
}

fn summary(detail: &MutationDetail, judged: u32, accepted: u32) -> String {
    let mut summary =
        format!("A test failed on {} of {}.", detail.counts.killed, plural(judged as usize, "judged mutant"));
    if accepted > 0 {
        summary.push_str(&format!(" The baseline accepts {}.", plural(accepted as usize, "missed mutant")));
    }
    if !detail.excluded.is_empty() {
        summary.push_str(&format!(" Excluded: {}.", plural(detail.excluded.len(), "package")));
    }
    summary
}
