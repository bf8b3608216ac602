//! `# greenproof: ignore[rule] reason`: where the waivers are, which are new, and what they cover.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Policy;
use crate::project::{ModuleId, Sources};
use crate::python::{Comment, Module, Span};
use crate::report::{Diagnostic, Location, Side};
use crate::rules::{self, Scope};

const MARKER: &str = "greenproof:";
/// A waiver whose statement was edited is the same waiver while this much of the statement remains.
const LEAST_SIMILARITY: f64 = 0.5;
/// How many earlier waivers with the same words one is compared with.
const MAX_CANDIDATES: usize = 64;

/// One rule of one comment.
pub struct Waiver {
    pub module: ModuleId,
    pub location: Location,
    pub rule: String,
    pub reason: String,
    /// Why it waives nothing.
    pub defect: Option<String>,
    /// The change added it.
    pub is_new: bool,
    /// This run found a fault that it is about.
    pub is_needed: bool,
    lines: RangeInclusive<u32>,
    is_at_top: bool,
    /// Without comments and spaces.
    statement: String,
}

pub struct Waivers {
    /// In the order of their files.
    pub all: Vec<Waiver>,
}

impl Waivers {
    /// Those that this run could need: in the files that changed or have a fault or, for an audit, in all.
    pub fn collect(policy: &Policy, diagnostics: &[Diagnostic]) -> Self {
        let sources = policy.sources;
        let changed = policy.earlier.iter().flat_map(|(change, _)| &change.paths);
        let modules: BTreeSet<ModuleId> = match policy.is_audit {
            true => sources.layout.files().collect(),
            false => modules_at(sources, changed.chain(diagnostics.iter().map(|found| &found.location.path))),
        };
        let modules = modules.into_iter().filter(|&module| !sources.is_excluded(module));
        let mut all: Vec<Waiver> = modules.flat_map(|module| read(sources, module)).collect();
        if let Some((change, before)) = policy.earlier {
            let edited: Vec<_> = all.iter_mut().filter(|waiver| change.touches(&waiver.location.path)).collect();
            if !edited.is_empty() {
                let earlier =
                    modules_at(before, change.paths.iter()).into_iter().flat_map(|module| read(before, module));
                mark_new(edited, earlier.collect());
            }
        }
        Self { all }
    }

    /// Removes the faults that are waived, and says how many.
    pub fn apply(&mut self, diagnostics: &mut Vec<Diagnostic>) -> usize {
        let mut by_file: FxHashMap<String, Vec<&mut Waiver>> = FxHashMap::default();
        for waiver in &mut self.all {
            by_file.entry(waiver.location.path.clone()).or_default().push(waiver);
        }
        let found = diagnostics.len();
        diagnostics.retain(|fault| {
            let mut is_kept = true;
            for waiver in by_file
                .get_mut(&fault.location.path)
                .into_iter()
                .flatten()
                .filter(|waiver| waiver.covers(&fault.location))
            {
                // A waiver whose rule cannot be read may have been meant for any fault.
                waiver.is_needed |= waiver.rule == fault.rule || rules::scope_of(&waiver.rule).is_none();
                is_kept &= waiver.rule != fault.rule || waiver.defect.is_some();
            }
            is_kept
        });
        found - diagnostics.len()
    }
}

impl Waiver {
    fn covers(&self, location: &Location) -> bool {
        match location.side {
            Side::After => self.lines.contains(&location.line),
            // Removed code has no line left to put a comment on.
            Side::Before => self.is_at_top && self.is_new,
        }
    }
}

fn modules_at<'p>(sources: &Sources, paths: impl Iterator<Item = &'p String>) -> BTreeSet<ModuleId> {
    paths.filter_map(|path| sources.layout.at_path(path)).filter(|&module| sources.info(module).has_source()).collect()
}

/// A waiver is old if it was on the same statement, in whichever file, or had the same words on a similar one.
fn mark_new(mut waivers: Vec<&mut Waiver>, earlier: Vec<Waiver>) {
    let mut by_statement: BTreeMap<_, Vec<&Waiver>> = BTreeMap::new();
    for old in &earlier {
        by_statement.entry((old.rule.clone(), old.defect.is_some(), old.statement.clone())).or_default().push(old);
    }
    for waiver in &mut waivers {
        let key = (waiver.rule.clone(), waiver.defect.is_some(), waiver.statement.clone());
        waiver.is_new = by_statement.get_mut(&key).and_then(Vec::pop).is_none();
    }
    let mut by_words: BTreeMap<_, Vec<&Waiver>> = BTreeMap::new();
    for old in by_statement.into_values().flatten() {
        by_words.entry((old.rule.clone(), old.reason.clone())).or_default().push(old);
    }
    for waiver in waivers.into_iter().filter(|waiver| waiver.is_new) {
        let Some(candidates) = by_words.get_mut(&(waiver.rule.clone(), waiver.reason.clone())) else { continue };
        let is_alike = |old: &&Waiver| {
            (old.is_at_top && waiver.is_at_top && old.location.path == waiver.location.path)
                || strsim::sorensen_dice(&old.statement, &waiver.statement) >= LEAST_SIMILARITY
        };
        if let Some(index) = candidates.iter().take(MAX_CANDIDATES).position(is_alike) {
            candidates.swap_remove(index);
            waiver.is_new = false;
        }
    }
}

fn read(sources: &Sources, module: ModuleId) -> Vec<Waiver> {
    let source = sources.module(module);
    if memchr::memmem::find(source.text().as_bytes(), MARKER.as_bytes()).is_none() {
        return Vec::new();
    }
    let comments = source.comments();
    let mut waivers = Vec::new();
    for comment in &comments {
        for (offset, directive) in directives(source.source(comment.span)) {
            let start = comment.span.start + offset as u32;
            let location = sources.locate(module, Span { start, ..comment.span });
            let last = source.line_of(comment.statement.end.max(comment.span.end));
            let first = if comment.is_at_top { 0 } else { source.line_of(comment.statement.start).min(location.line) };
            let first = if comment.statement == Span::default() && !comment.is_at_top { last } else { first };
            let statement = without_comments(source, comment.statement, &comments);
            waivers.extend(directive.rules.iter().map(|&rule| Waiver {
                module,
                location: location.clone(),
                rule: rule.to_owned(),
                reason: directive.reason.to_owned(),
                defect: defect(rule, directive.reason),
                is_new: false,
                is_needed: false,
                lines: first..=last,
                is_at_top: comment.is_at_top,
                statement: statement.clone(),
            }));
        }
    }
    waivers
}

struct Directive<'t> {
    /// One empty name, if it gives none.
    rules: BTreeSet<&'t str>,
    reason: &'t str,
}

/// The waivers in a comment, with their offsets. One may follow another tool's `# noqa`.
fn directives(comment: &str) -> impl Iterator<Item = (usize, Directive<'_>)> {
    comment.match_indices('#').filter_map(|(at, _)| {
        let starts_a_comment = at == 0 || comment[..at].ends_with(char::is_whitespace);
        let rest = comment[at + 1..].trim_start().strip_prefix(MARKER)?.trim_start().strip_prefix("ignore")?;
        if !starts_a_comment || rest.starts_with(char::is_alphanumeric) {
            return None;
        }
        let (names, reason) =
            rest.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", rest));
        // `#12` is part of a reason, and `# noqa` is not.
        let next =
            reason.match_indices('#').find(|(at, _)| !reason[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
        let reason =
            reason[..next.map_or(reason.len(), |(at, _)| at)].trim_start_matches([' ', '\t', ':', '-']).trim_end();
        let mut rules: BTreeSet<&str> = names.split(',').map(str::trim).collect();
        if rules.len() > 1 {
            rules.remove("");
        }
        Some((at, Directive { rules, reason }))
    })
}

fn defect(rule: &str, reason: &str) -> Option<String> {
    match rules::find(rule) {
        Err(_) if rule.is_empty() => Some("this waiver names no rule".to_owned()),
        Err(unknown) => Some(unknown),
        Ok((_, Scope::Policy | Scope::Cite | Scope::Command(_))) => Some(format!("`{rule}` cannot be waived")),
        Ok(_) if !reason.contains(char::is_alphanumeric) => Some(format!("this waiver of `{rule}` gives no reason")),
        Ok(_) => None,
    }
}

fn without_comments(source: &Module, statement: Span, comments: &[Comment]) -> String {
    let later = &comments[comments.partition_point(|comment| comment.span.start < statement.start)..];
    let holes = later.iter().map(|comment| comment.span).take_while(|span| span.start < statement.end);
    let (mut text, mut start) = (String::new(), statement.start);
    for hole in holes.chain([Span { start: statement.end, end: statement.end }]) {
        text.extend(source.source(Span { start: start.min(hole.start), end: hole.start }).split_whitespace());
        start = hole.end;
    }
    text
}
