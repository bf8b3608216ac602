//! Can it happen? Judges a claim that some code can fail in one of a few known ways.

mod awaiting;
mod closing;
mod division;
mod exception;
mod index;
mod inquiry;
mod key;
mod none;
mod phrases;
mod quantities;
mod resource;
mod scene;
mod shell;
mod sinks;
mod sql;
mod units;
mod wording;

use std::ops::RangeInclusive;

use self::scene::Scene;
use self::wording::Wording;
use crate::project::{ModuleId, Project, Value};
use crate::report::{Evidence, Location};

const MAX_CALLS_FOLLOWED: usize = 3;

/// What a reviewer says about some lines.
#[derive(Debug, Clone)]
pub struct Claim<'c> {
    pub module: ModuleId,
    pub lines: RangeInclusive<u32>,
    pub message: &'c str,
    pub category: Option<&'c str>,
    pub quote: Option<&'c str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hazard {
    DivisionByZero,
    NoneDereference,
    MissingKey,
    IndexOutOfRange,
    SqlInjection,
    ShellInjection,
    MissingAwait,
    UnclosedResource,
    UnhandledException,
    UnitMismatch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Confirmed,
    Refuted,
    Undecided,
}

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// If refuted: `guarded`, `validated-upstream`, `key-defined`, `parameterized`, `handled` or `no-such-code`.
    /// If confirmed: `unguarded`. Otherwise `unproven`.
    pub reason: &'static str,
    pub explanation: String,
    pub evidence: Vec<Evidence>,
    pub assumptions: Vec<String>,
    /// The faulty expression. Findings that share it are one fault.
    pub root: Option<Location>,
}

pub fn kind_of(claim: &Claim) -> Option<Hazard> {
    Wording::of(claim).hazards().first().copied()
}

/// `None` if the claim is of no known kind.
pub fn judge(project: &Project, claim: &Claim) -> Option<Judgement> {
    let wording = Wording::of(claim);
    let hazards = Some(wording.hazards()).filter(|hazards| !hazards.is_empty())?;
    if let Some(why) = (super::site::Site { project, module: claim.module, lines: claim.lines.clone() }).refusal() {
        return Some(Judgement::undecided(why));
    }
    let scene = Scene::new(project, claim, wording);
    let mut judgements: Vec<Judgement> = Vec::new();
    for hazard in hazards {
        // "Unhandled KeyError" is one claim, and is best judged as a missing key.
        if hazard != Hazard::UnhandledException || judgements.is_empty() {
            judgements.extend(judge_as(&scene, hazard).or_else(|| judge_behind_calls(&scene, hazard)));
        }
    }
    // One real fault is enough, and a refutation must answer all that is said.
    let rank = |judgement: &Judgement| {
        [Verdict::Confirmed, Verdict::Undecided].iter().position(|verdict| *verdict == judgement.verdict)
    };
    let judgement = judgements.into_iter().min_by_key(|judgement| rank(judgement).unwrap_or(usize::MAX));
    let mut judgement = judgement
        .unwrap_or_else(|| Judgement::undecided("No operation that can fail in this way was found at these lines."));
    if judgement.verdict == Verdict::Refuted && scene.wording.has_more_to_say() {
        let explanation = format!("{} But the finding makes a further point.", judgement.explanation);
        judgement = Judgement { evidence: judgement.evidence, ..Judgement::undecided(explanation) };
    }
    Some(judgement)
}

/// `None` if the lines have no operation that can fail in this way.
fn judge_as(scene: &Scene, hazard: Hazard) -> Option<Judgement> {
    match hazard {
        Hazard::DivisionByZero => division::judge(scene),
        Hazard::NoneDereference => none::judge(scene),
        Hazard::MissingKey => key::judge(scene),
        Hazard::IndexOutOfRange => index::judge(scene),
        Hazard::SqlInjection => sql::judge(scene),
        Hazard::ShellInjection => shell::judge(scene),
        Hazard::MissingAwait => awaiting::judge(scene),
        Hazard::UnclosedResource => resource::judge(scene),
        Hazard::UnhandledException => exception::judge(scene),
        Hazard::UnitMismatch => units::judge(scene),
    }
}

/// For a claim on a call, such as "`mean` divides by zero if this list is empty".
fn judge_behind_calls<'s>(scene: &Scene<'_, 's>, hazard: Hazard) -> Option<Judgement> {
    let is_followed = matches!(hazard, Hazard::DivisionByZero | Hazard::MissingKey | Hazard::IndexOutOfRange);
    let calls =
        scene.spots.iter().filter(|spot| is_followed && scene.is_cited(spot.expr.span) && scene.calls_out(spot));
    Judgement::of_all(calls.enumerate().map(|(index, call)| {
        let unknown = || Judgement::undecided(format!("{} was not followed.", scene.shown(call.expr)));
        let (Value::Function(function) | Value::Method { function, .. }) =
            scene.project.eval(&call.env, call.expr.without_call())
        else {
            return unknown();
        };
        if index >= MAX_CALLS_FOLLOWED {
            return unknown();
        }
        let source = scene.project.module(function.module);
        let lines = source.line_of(function.def.span.start)..=source.line_of(function.def.span.end);
        let claim = Claim { module: function.module, lines, quote: None, ..scene.claim.clone() };
        let mut inner = Scene::new(scene.project, &claim, Wording::of(&claim));
        inner.entry = Some(call.leg());
        let goes_deeper = inner.spots.iter().any(|spot| inner.calls_out(spot));
        judge_as(&inner, hazard)
            .filter(|judgement| judgement.verdict != Verdict::Refuted || !goes_deeper)
            .unwrap_or_else(unknown)
    }))
}

impl Judgement {
    fn undecided(explanation: impl Into<String>) -> Self {
        let explanation = explanation.into();
        Self {
            verdict: Verdict::Undecided,
            reason: "unproven",
            explanation,
            evidence: Vec::new(),
            assumptions: Vec::new(),
            root: None,
        }
    }

    fn refuted(reason: &'static str, explanation: impl Into<String>) -> Self {
        Self { verdict: Verdict::Refuted, reason, ..Self::undecided(explanation) }
    }

    fn confirmed(root: Location, explanation: impl Into<String>) -> Self {
        Self { verdict: Verdict::Confirmed, reason: "unguarded", root: Some(root), ..Self::undecided(explanation) }
    }

    fn showing(mut self, location: Location, note: impl Into<String>) -> Self {
        if !self.evidence.iter().any(|shown| shown.location == location) {
            self.evidence.push(Evidence { location, note: note.into() });
        }
        self
    }

    fn assuming(mut self, assumption: impl Into<String>) -> Self {
        let assumption = assumption.into();
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
        self
    }

    /// Confirmed if one of the places fails, and refuted if none can.
    fn of_all(places: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut whole: Option<Self> = None;
        for next in places {
            whole = Some(match whole {
                _ if next.verdict == Verdict::Confirmed => return Some(next),
                Some(known) if known.verdict == Verdict::Undecided => known,
                Some(known) if next.verdict == Verdict::Refuted => {
                    let known =
                        next.evidence.into_iter().fold(known, |known, shown| known.showing(shown.location, shown.note));
                    next.assumptions.into_iter().fold(known, Self::assuming)
                }
                _ => next,
            });
        }
        whole
    }
}
