//! Tests a reviewer: a change with real bugs and harmless lookalikes, and the score of a review of it.

mod scenarios;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::scenarios::{Planted, Scenario};
use super::prose::Message;
use super::rules::{missed_bug, trap_bitten};
use super::site::Site;
use super::types::NO_SUCH_CODE;
use super::{FindingVerdict, FindingsOptions, Review};
use crate::change::Change;
use crate::check::Subject;
use crate::files::Tree;
use crate::project::{Project, Sources};
use crate::python::Span;
use crate::report::{Location, Outcome, Report, plural};
use crate::{Error, Result, fixture, spelling};

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct TrapsOptions {
    /// `sizer`, unless it is given.
    pub scenario: Option<String>,
    /// Also give a noisy review and the fix. Keep them from the reviewer that is tested.
    pub example: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrapsDetail {
    pub scenario: String,
    pub scenarios: Vec<String>,
    /// Path to text: `before/…`, `after/…` and `change.diff`; with `example`, `review.json` and `fix.diff`.
    pub files: BTreeMap<String, String>,
    /// Null unless a review was scored.
    pub score: Option<TrapsScore>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TrapsScore {
    pub planted: Vec<PlantedResult>,
    /// The ids of the findings about code that is not there.
    pub invented: Vec<String>,
    /// The ids of the findings about anything else. They are not scored.
    pub other: Vec<String>,
    /// The share of the bugs that were reported.
    pub recall: f64,
    /// The share of bugs among the bugs, traps and inventions that were reported. Null if none was.
    pub precision: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlantedResult {
    pub kind: PlantedKind,
    pub location: Location,
    pub description: String,
    /// The ids of the findings that report it.
    pub findings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum PlantedKind {
    Bug,
    Trap,
}

/// With no review, gives the scenario's files.
pub fn traps(review: Option<&Review>, options: &TrapsOptions) -> Result<Report<TrapsDetail>> {
    let names = || scenarios::ALL.iter().map(|scenario| scenario.name);
    let name = options.scenario.as_deref().unwrap_or(scenarios::ALL[0].name);
    let unknown = || Error::usage(format!("unknown scenario `{name}`; {}", spelling::hint(name, names())));
    let scenario = scenarios::ALL.iter().find(|scenario| scenario.name == name).ok_or_else(unknown)?;
    let change = fixture::change(scenario.change);
    let mut files = files(&change)?;
    if options.example == Some(true) {
        let none = || Error::usage(format!("`{name}` has no example review; `{}` has", scenarios::ALL[0].name));
        let (review, fix) = scenario.example.ok_or_else(none)?;
        files.extend([("review.json".to_owned(), review.to_owned()), ("fix.diff".to_owned(), fix.to_owned())]);
    }
    let score = review.map(|review| score(scenario, change, review)).transpose()?;
    let next = format!(
        "Have a reviewer review change.diff against after/, then run `greenproof traps --scenario {name} --score FILE`."
    );
    let outcome = score.as_ref().map_or_else(|| Outcome::new(next, Vec::new()).counted("files", files.len()), outcome);
    Ok(outcome.with(TrapsDetail {
        scenario: name.to_owned(),
        scenarios: names().map(str::to_owned).collect(),
        files,
        score,
    }))
}

fn files(change: &Change) -> Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::new();
    for (folder, tree) in [("before", &change.before), ("after", &change.after)] {
        for path in tree.paths() {
            files.insert(format!("{folder}/{path}"), tree.read_text(path)?);
        }
    }
    let diff = |path: &String| {
        let (old, new) = (files.get(&format!("before/{path}")), &files[&format!("after/{path}")]);
        let mut options = diffy::DiffOptions::new();
        options.set_original_filename(old.map_or("/dev/null".to_owned(), |_| format!("a/{path}")));
        options.set_modified_filename(format!("b/{path}")).create_patch(old.map_or("", String::as_str), new).to_string()
    };
    let patch = change.paths.iter().map(diff).collect();
    files.insert("change.diff".to_owned(), patch);
    Ok(files)
}

fn score(scenario: &Scenario, change: Change, review: &Review) -> Result<TrapsScore> {
    let tree: Tree = change.after.clone();
    let options = FindingsOptions { root: None, folder: Some("after".to_owned()), ..FindingsOptions::default() };
    let verdicts = super::findings(&Subject::Change(change), review, None, &options)?.detail.verdicts;
    let sources = Sources::new(&tree);
    let project = Project::new(&sources);
    let sites: Vec<_> =
        scenario.planted.iter().filter_map(|planted| Some((planted, site_of(&project, planted)?))).collect();
    let result = |(planted, (site, span)): &(&Planted, (Site, Span))| PlantedResult {
        kind: planted.kind,
        location: site.locate(*span),
        description: planted.description.to_owned(),
        findings: Vec::new(),
    };
    let (mut planted, mut invented, mut other): (Vec<_>, _, _) =
        (sites.iter().map(result).collect(), Vec::new(), Vec::new());
    for verdict in verdicts {
        let distances = sites
            .iter()
            .enumerate()
            .filter_map(|(index, (planted, (site, _)))| Some((distance(&verdict, planted, site)?, index)));
        match distances.min() {
            Some((_, index)) => planted[index].findings.push(verdict.id),
            None if verdict.reason == NO_SUCH_CODE => invented.push(verdict.id),
            None => other.push(verdict.id),
        }
    }
    let (caught, bugs) = tally(&planted, PlantedKind::Bug);
    let reported = caught + tally(&planted, PlantedKind::Trap).0 + invented.len();
    let precision = (reported > 0).then(|| caught as f64 / reported as f64);
    Ok(TrapsScore { planted, invented, other, recall: caught as f64 / bugs as f64, precision })
}

fn site_of<'a, 's>(project: &'a Project<'s>, planted: &Planted) -> Option<(Site<'a, 's>, Span)> {
    let module = project.sources.layout.at_path(planted.path)?;
    let start = project.module(module).text().find(planted.code)?;
    let line = project.module(module).line_of(start as u32);
    Some((Site { project, module, lines: line..=line }, Span::new(start, start + planted.code.len())))
}

/// How many lines a finding is from what was planted, if it is about that.
fn distance(verdict: &FindingVerdict, planted: &Planted, site: &Site) -> Option<u32> {
    let at = verdict.location.as_ref().filter(|at| at.path == planted.path)?;
    let function = site.lines_of(site.function()?.def.span);
    let is_near = at.line == 0 || (function.start() - 1..=function.end() + 1).contains(&at.line);
    let described = format!("{} {}", verdict.finding.message, verdict.finding.category.as_deref().unwrap_or_default());
    let has_cue = Message::new(&described.replace(['`', '_'], " ")).has(planted.cues);
    // A name such as `stop_bps` is a cue for units, but a message that speaks of zero is about the division.
    let is_other_claim =
        planted.kind == PlantedKind::Bug && verdict.claims.iter().any(|claim| claim == "division-by-zero");
    (is_near && has_cue && !is_other_claim).then(|| at.line.abs_diff(*site.lines.start()))
}

/// How many of a kind were reported, and how many there are.
fn tally(planted: &[PlantedResult], kind: PlantedKind) -> (usize, usize) {
    let of_kind = || planted.iter().filter(|one| one.kind == kind);
    (of_kind().filter(|one| !one.findings.is_empty()).count(), of_kind().count())
}

fn outcome(score: &TrapsScore) -> Outcome {
    let diagnose = |planted: &PlantedResult| match (planted.kind, planted.findings.is_empty()) {
        (PlantedKind::Bug, true) => Some(missed_bug::diagnose(planted)),
        (PlantedKind::Trap, false) => Some(trap_bitten::diagnose(planted)),
        _ => None,
    };
    let inventions = score.invented.iter().map(|id| trap_bitten::diagnose_invention(id));
    let ((caught, bugs), (bitten, traps)) =
        (tally(&score.planted, PlantedKind::Bug), tally(&score.planted, PlantedKind::Trap));
    let summary = format!(
        "The review catches {caught} of {}, bites on {bitten} of {} and invents {}. Not scored: {}.",
        plural(bugs, "bug"),
        plural(traps, "trap"),
        plural(score.invented.len(), "fault"),
        plural(score.other.len(), "other finding"),
    );
    let counts =
        [("bugs", bugs), ("caught", caught), ("traps", traps), ("bitten", bitten), ("invented", score.invented.len())];
    let outcome = Outcome::new(summary, score.planted.iter().filter_map(diagnose).chain(inventions).collect());
    counts.into_iter().fold(outcome, |outcome, (what, count)| outcome.counted(what, count))
}
