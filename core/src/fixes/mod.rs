//! Does this diff fix these findings, and nothing else?
//!
//! Each finding is an `Anchor` in the earlier code, and each difference of behaviour an `Edit`. `attribution` gives
//! the edits to the findings, and `verdict` reports what is left over on either side.

mod anchor;
mod attribution;
mod callers;
mod clauses;
mod direct;
mod edit;
mod fault;
mod imports;
mod inversions;
mod likeness;
mod mapping;
mod needs;
mod plain;
mod regression;
mod related;
mod remote;
pub mod rules;
mod scope;
mod site;
mod stated;
mod temporaries;
mod verdict;
mod wording;

use serde::Deserialize;

pub use mapping::{ChangeLink, FaultCheck, FaultState, FixesDetail, MappedChange, MappedFinding};

use self::rules::phantom_change;
use self::scope::Scope;
use self::verdict::Verdict;
use crate::change::{Change, Comparison};
use crate::check::Subject;
use crate::files::path;
use crate::findings::{self, Finding};
use crate::policy::Policy;
use crate::project::{Project, Sources};
use crate::report::{Diagnostic, Outcome, Report};
use crate::settings::Settings;
use crate::{Error, Result, behaviour};

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct FixesOptions {
    /// The files that the fix may touch, as in a `.gitignore`. Without any, all.
    pub scope: Vec<String>,
}

/// Reads the findings from a file of any format. If that file is in the tree, it is no part of the change.
pub fn fixes_from_file(
    mut subject: Subject,
    name: &str,
    bytes: &[u8],
    options: &FixesOptions,
) -> Result<Report<FixesDetail>> {
    let findings = findings::read(name, bytes)?;
    if let Subject::Change(Change { after, paths, .. }) | Subject::Uncommitted(Change { after, paths, .. }) =
        &mut subject
    {
        let name = name.replace('\\', "/");
        paths.retain(|file| {
            path::file_name(file) != path::file_name(&name)
                || after.read(file).is_ok_and(|own| own != bytes)
                || !after.contains(file)
        });
    }
    fixes(&subject, &findings, options)
}

pub fn fixes(subject: &Subject, findings: &[Finding], options: &FixesOptions) -> Result<Report<FixesDetail>> {
    let scope = Scope::parse(&options.scope)?;
    let nothing = |reason| {
        Ok(Outcome::new("", Vec::new())
            .counted("findings", findings.len())
            .inconclusive(reason)
            .with(FixesDetail::default()))
    };
    let change = match subject {
        Subject::Tree(_) => {
            return Err(Error::usage(
                "`fixes` needs a change: give `--base REF`, `--staged`, `--before DIR` or `--patch FILE`",
            ));
        }
        Subject::Uncommitted(change) if change.paths.is_empty() => {
            return nothing(
                "Nothing has changed since the last commit. Name the code before the fix with `--base REF`.",
            );
        }
        Subject::Change(change) | Subject::Uncommitted(change) => change,
    };
    let mut settings = Settings::read(&change.after)?;
    settings.raised.extend(behaviour::rules::ALL.iter().map(|rule| rule.id));
    let sources = Sources::new(&change.after);
    let before = sources.before(change);
    if sources.layout.files().chain(before.layout.files()).next().is_none() {
        return nothing("There is no Python here to check. Name the project's folder.");
    }
    let comparison = Comparison::new(change, Project::new(&before), Project::new(&sources));
    let verdict = Verdict::of(&comparison, findings, &scope);
    let policy = Policy {
        settings: &settings,
        sources: &sources,
        earlier: Some((change, &before)),
        is_audit: false,
        scopes: &[crate::rules::Scope::Fixes],
        audit: |_| Ok(Outcome::new("", Vec::new())),
    };
    let outcome = keep_pairs(policy.conclude(verdict.summary(), verdict.diagnostics.clone())?, &verdict.diagnostics);
    Ok(verdict.finish(outcome))
}

/// An unexplained difference is a `phantom-change` and also a fault of its own rule. A waiver of either waives both,
/// and the two have one severity.
fn keep_pairs(mut outcome: Outcome, found: &[Diagnostic]) -> Outcome {
    let is_phantom = |one: &Diagnostic| one.rule == phantom_change::RULE.id;
    let is_named = |one: &Diagnostic| behaviour::rules::ALL.iter().any(|rule| rule.id == one.rule);
    let partner = |list: &[Diagnostic], one: &Diagnostic| {
        let is_partner = |other: &&Diagnostic| {
            other.location == one.location
                && ((is_phantom(one) && is_named(other)) || (is_named(one) && is_phantom(other)))
        };
        list.iter().find(is_partner).map(|other| other.severity)
    };
    let kept = outcome.diagnostics.clone();
    outcome.diagnostics.retain_mut(|one| match partner(&kept, one) {
        Some(severity) if is_named(one) => {
            one.severity = severity;
            true
        }
        Some(_) => true,
        None => partner(found, one).is_none(),
    });
    let status = Outcome::new("", outcome.diagnostics.clone()).status;
    if outcome.status == crate::report::Status::Fail { Outcome { status, ..outcome } } else { outcome }
}
