//! `gate-weakened`.

use super::Policy;
use super::baseline::{self, Baseline};
use super::waivers::Waivers;
use crate::project::Sources;
use crate::report::{Diagnostic, Location, Rule, Severity, Side, plural};
use crate::rules;
use crate::settings::{Settings, level_name};

pub static RULE: Rule = Rule {
    id: "gate-weakened",
    severity: Severity::Warning,
    summary: "The change makes `check` itself less strict.",
    explanation: "\
Reported for each new waiver, exclude and baseline entry, each lowered severity, and a change of `application`, \
whether a setting was edited or removed. A waiver that moves with its statement is not new.

The weaker setting does take effect. This rule's own severity comes from the settings before the change, and no \
waiver, exclude or baseline entry hides it.

Mend the fault instead, or have a reviewer agree. Set this rule to `error` to make that a required step.",
    red: r#"
        #- app.py
        #+ greenproof.toml
        severity.broken-call = "off""#,
    green: r#"
        #- app.py
        #+ greenproof.toml
        severity.breaking-change = "error""#,
};

pub(super) fn check(policy: &Policy, waivers: &Waivers, baseline: &Baseline) -> Vec<Diagnostic> {
    let Some((change, _)) = policy.earlier else { return Vec::new() };
    let (old, new) = (&Settings::salvage(&change.before), policy.settings);
    let Some(severity) = old.level(&RULE) else { return Vec::new() };
    let mut found = new_waivers(waivers);
    found.extend(new_excludes(old, new, policy.sources));
    found.extend(lowered_severities(old, new));
    found.extend(application(old, new));
    if change.touches(baseline::FILE) {
        found.extend(new_entries(&Baseline::read(&change.before).unwrap_or_default(), baseline));
    }
    found.into_iter().map(|found| Diagnostic { severity, ..found }).collect()
}

fn new_waivers(waivers: &Waivers) -> Vec<Diagnostic> {
    let new = waivers.all.iter().filter(|waiver| waiver.is_new && waiver.defect.is_none());
    new.map(|waiver| RULE.at(waiver.location.clone(), format!("new waiver of `{}`: {}", waiver.rule, waiver.reason)))
        .collect()
}

fn new_entries(old: &Baseline, new: &Baseline) -> Vec<Diagnostic> {
    let grown = new.entries.iter().filter(|(key, entry)| entry.count > old.count(key));
    let found = grown.map(|(key, entry)| {
        let added = plural(entry.count - old.count(key), &format!("more `{}` fault", key.rule));
        RULE.at(entry.location.clone(), format!("the baseline hides {added} of `{}`", key.symbol)).symbol(&key.symbol)
    });
    found.collect()
}

fn new_excludes(old: &Settings, new: &Settings, sources: &Sources) -> Vec<Diagnostic> {
    let texts =
        |settings: &Settings| settings.exclude.patterns.iter().map(|pattern| pattern.text.clone()).collect::<Vec<_>>();
    let (known, current) = (texts(old), texts(new));
    if known == current {
        return Vec::new();
    }
    let excluded = sources.layout.files().filter(|&module| sources.is_excluded(module));
    let mut hidden: Vec<&str> =
        excluded.map(|module| sources.info(module).path.as_str()).filter(|file| !old.exclude.has_file(file)).collect();
    let mut found = Vec::new();
    for pattern in new.exclude.patterns.iter().filter(|pattern| !pattern.brings_back && !known.contains(&pattern.text))
    {
        let count = hidden.extract_if(.., |file| pattern.reaches(file)).count();
        let message = format!("new exclude `{}` hides {}", pattern.text, plural(count, "more Python file"));
        found.push(RULE.at(pattern.location.clone(), message));
    }
    // An exception was removed, or the patterns were put in another order.
    if let Some((example, pattern)) = hidden.first().and_then(|file| {
        Some((file, new.exclude.patterns.iter().rfind(|pattern| !pattern.brings_back && pattern.reaches(file))?))
    }) {
        let message = format!("`exclude` now hides {}, such as {example}", plural(hidden.len(), "more Python file"));
        found.push(RULE.at(pattern.location.clone(), message));
    }
    found
}

fn lowered_severities(old: &Settings, new: &Settings) -> Vec<Diagnostic> {
    let found = rules::ALL.iter().filter_map(|(rule, _)| {
        let range = |settings: &Settings| match settings.severity.get(rule.id) {
            Some(&(level, _)) => [level, level],
            None => [Some(rules::highest_severity(rule)), Some(rule.severity)],
        };
        let (was, is) = range(old).into_iter().zip(range(new)).find(|(was, is)| is < was)?;
        let place = |settings: &Settings| settings.severity.get(rule.id).map(|(_, location)| location.clone());
        let message = format!("`{}` is lowered from {} to {}", rule.id, level_name(was), level_name(is));
        edited(place(old), place(new), message)
    });
    found.collect()
}

/// Each kind of project has a check that the other lacks.
fn application(old: &Settings, new: &Settings) -> Option<Diagnostic> {
    let message = match (old.application, new.application) {
        (false, true) => "`application = true` switches off `breaking-change`",
        (true, false) => "a new public module that nothing reaches is no longer an error without `application = true`",
        _ => return None,
    };
    edited(old.application_at.clone(), new.application_at.clone(), message.to_owned())
}

/// At the new setting or, if there is none, at the one that was removed.
fn edited(old: Option<Location>, new: Option<Location>, message: String) -> Option<Diagnostic> {
    match new {
        Some(location) => Some(RULE.at(location, message)),
        None => Some(RULE.at(old?.on(Side::Before), format!("this setting is removed, so {message}"))),
    }
}
