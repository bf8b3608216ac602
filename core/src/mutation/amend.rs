//! The three ways to change a baseline. Whatever loosens it records why.

use super::MutationOptions;
use super::baseline::{Baseline, Entry, kills_by_file, package_name};
use super::merge::Run;
use super::mutant::{Fate, Mutant};
use super::rules::surviving_mutant;
use crate::report::plural;
use crate::{Error, Result};

impl MutationOptions {
    pub(super) fn saves(&self) -> bool {
        self.save == Some(true)
    }

    pub(super) fn amends(&self) -> bool {
        self.saves() || self.excuse.is_some() || self.exclude.is_some()
    }

    fn reason(&self) -> Option<&str> {
        self.reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty())
    }

    pub(super) fn validate(&self, baseline: &Baseline) -> Result<()> {
        let asked = [self.saves(), self.excuse.is_some(), self.exclude.is_some()].into_iter().filter(|&is| is).count();
        Err(Error::usage(match asked {
            0 if self.reason.is_some() => "`--reason` goes with `--save-baseline`, `--excuse` or `--exclude`",
            1 if baseline.is_report => "the baseline is a tool's report, which is never written to; name another file",
            2.. => "each has its own reason, so give one of `--save-baseline`, `--excuse` and `--exclude` at a time",
            _ => return Ok(()),
        }))
    }
}

pub fn excuse(baseline: &mut Baseline, run: &Run, id: &str, options: &MutationOptions) -> Result<()> {
    let refuse = |cause: String| Err(Error::usage(cause));
    if run.has_only_totals() {
        return refuse("this report has only totals, so no one mutant can be excused; give mutmut's folder".to_owned());
    }
    let Some(mutant) = run.mutants.iter().find(|mutant| mutant.id == id) else {
        return refuse(format!("no mutant has the id `{id}`; give one id, as `--verbose` shows them"));
    };
    if !matches!(mutant.fate, Fate::Timeout | Fate::Crashed) {
        return refuse(format!("mutant {id} neither timed out nor crashed, and nothing else can be excused"));
    }
    let Some(evidence) = options.reason() else {
        return refuse(
            "an excuse needs evidence, such as the loop that never ends; give it with `--reason`".to_owned(),
        );
    };
    baseline.excused.insert(id.to_owned(), Entry::of(mutant, evidence));
    Ok(())
}

pub fn exclude(baseline: &mut Baseline, run: &Run, given: &str, options: &MutationOptions) -> Result<()> {
    let package = package_name(given).map_err(Error::usage)?;
    let reason = options.reason().ok_or_else(|| Error::usage("to exclude a package, say why with `--reason`"))?;
    let alone = Baseline { excluded: [(package.clone(), reason.to_owned())].into(), ..Baseline::default() };
    if !run.mutants.iter().any(|mutant| alone.excluder(mutant).is_some()) {
        return Err(Error::usage(format!("no mutant of this run is in `{package}`; name it as the paths begin")));
    }
    // Some tools name a package that its paths do not.
    for mutant in run.mutants.iter().filter(|mutant| mutant.package == package) {
        baseline.kills.remove(&mutant.location.path);
    }
    baseline.excluded.extend(alone.excluded);
    Ok(())
}

/// `mutants` are those of a sound run, without the excluded ones.
pub fn save(baseline: &mut Baseline, mutants: &[Mutant], options: &MutationOptions) -> Result<()> {
    let kills = kills_by_file(mutants);
    let sum = |kills: &mut dyn Iterator<Item = u32>| kills.fold(0, u32::saturating_add);
    let (was, is) = (sum(&mut baseline.expected_kills().map(|(_, kills)| kills)), sum(&mut kills.values().copied()));
    let emptied = super::rules::kills_collapsed::emptied_files(mutants, baseline);
    let lowered = match emptied.first() {
        _ if is < was => Some(format!("kills fall from {was} to {is}")),
        Some((file, kills)) => Some(format!("kills in {file} fall from {kills} to 0")),
        None => None,
    };
    let added: usize = surviving_mutant::unaccepted(mutants, baseline).iter().map(|(_, count)| *count as usize).sum();
    let is_first = baseline.kills.is_empty() && baseline.accepted.is_empty();
    let accepts = (added > 0 && !is_first).then(|| format!("it accepts {}", plural(added, "more missed mutant")));
    let loosenings: Vec<&str> = [&lowered, &accepts].into_iter().flatten().map(String::as_str).collect();
    let reason = match options.reason() {
        Some(reason) => reason,
        None if loosenings.is_empty() => "in the first baseline",
        None => {
            let what = loosenings.join(", and ");
            return Err(Error::usage(format!("this would loosen the baseline: {what}. Say why with `--reason`")));
        }
    };
    baseline.lowered.extend(lowered.map(|what| (what, reason.to_owned())));
    baseline.accept(mutants, reason);
    // A timeout comes and goes with the machine's load, so an excuse lasts as long as its mutant.
    let ids: rustc_hash::FxHashSet<&str> = mutants.iter().map(|mutant| mutant.id.as_str()).collect();
    baseline.excused.retain(|id, _| ids.contains(id.as_str()));
    baseline.kills = kills;
    Ok(())
}
