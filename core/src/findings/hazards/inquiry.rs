//! Asks whether a site can fail: first within its function, then from each of the function's callers.

use super::scene::{Scene, Site, Weight};
use super::{Judgement, Verdict};
use crate::flow::Origin;
use crate::flow::paths::{
    Catch, Exception, Failure, Ground, Inspect, Leg, Outcome, Proof, Question, Run, callers, explore,
};
use crate::project::mentions::occurrences;
use crate::report::Location;

const MAX_CALLER_DEPTH: usize = 3;
/// What it costs to parse a function and to find its callers.
const STEPS_TO_SET_OUT: usize = 300;
const MAX_CALLS: usize = 8;
const MAX_SITES: usize = 12;
const MAX_EVIDENCE: usize = 8;

/// How a hazard is put into words. In each, `{}` stands for the subject.
pub struct Terms {
    /// "`{}` can be zero"
    pub fails: &'static str,
    /// "`{}` is never zero"
    pub is_safe: &'static str,
    /// The reason for a refutation that rests on definitions alone, if not `guarded`.
    pub reason: Option<&'static str>,
}

enum Conclusion<'s> {
    Safe(Proof),
    Fails(Failure, Vec<Leg<'s>>),
    Unsuspected,
    /// With the calls that were looked at.
    Unknown(Vec<Leg<'s>>),
}

pub type InspectSite<'i, 's> = dyn Fn(&Site<'s>, &mut Run<'_, 's>, &[crate::flow::paths::Id]) -> Outcome + 'i;

impl<'s> Scene<'_, 's> {
    pub fn inquire(&self, sites: &[Site<'s>], terms: &Terms, inspect: &InspectSite<'_, 's>) -> Option<Judgement> {
        let judgements = sites.iter().take(MAX_SITES).filter_map(|site| {
            let site = &Site { route: self.entry.iter().chain(&site.route).copied().collect(), ..site.clone() };
            let conclusion = self.conclude(&site.route, site, &|run, values| inspect(site, run, values));
            match (conclusion, site.weight) {
                (Conclusion::Fails(failure, route), weight)
                    if !matches!(weight, Weight::Refuting | Weight::Bystander) =>
                {
                    Some(self.confirmation(site, terms, failure, &route))
                }
                (Conclusion::Fails(..), _) => Some(self.doubt(site, terms, &[])),
                (_, Weight::Confirming | Weight::Bystander) | (Conclusion::Unsuspected, Weight::Incidental) => None,
                (Conclusion::Safe(proof), _) => Some(self.refutation(site, terms, proof)),
                (Conclusion::Unknown(calls), _) => Some(self.doubt(site, terms, &calls)),
                _ => Some(self.doubt(site, terms, &[])),
            }
        });
        match Judgement::of_all(judgements) {
            Some(judgement) if judgement.verdict != Verdict::Refuted || sites.len() <= MAX_SITES => Some(judgement),
            _ => sites.first().map(|site| self.doubt(site, terms, &[])),
        }
    }

    /// Makes an outcome safe if a handler is there for the exception that the failure would raise.
    pub fn unless_caught(&self, run: &Run, outcome: Outcome, exception: &Exception) -> Outcome {
        match run.catch(exception) {
            _ if matches!(outcome, Outcome::Safe(_)) => outcome,
            Catch::No => outcome,
            Catch::Yes(handler) => Outcome::Safe(Proof::at(handler, Ground::Handler)),
            // That keeps the program going, but the operation still fails.
            Catch::Blanket(handler)
                if self.wording.says("unhandled/uncaught/caught/catch*/propagat*/escape*/bubble*/crash*/handling") =>
            {
                Outcome::Safe(Proof::at(handler, Ground::Handler))
            }
            _ => Outcome::Unknown,
        }
    }

    fn conclude(&self, route: &[Leg<'s>], site: &Site<'s>, inspect: &Inspect<'_, 's>) -> Conclusion<'s> {
        if !self.survey.spend(STEPS_TO_SET_OUT) {
            return Conclusion::Unknown(Vec::new());
        }
        let answer = explore(self.project, &self.survey, &Question { route, watched: &site.watched, inspect });
        let depth = route.len() - site.route.len();
        if let Some(proof) = answer.proof() {
            // Code that no path reaches is another matter.
            return if answer.outcomes.is_empty() && (depth == 0 || proof.grounds.is_empty()) {
                Conclusion::Unknown(Vec::new())
            } else {
                Conclusion::Safe(proof)
            };
        }
        let is_unsuspected = answer.is_complete
            && answer.outcomes.iter().all(|outcome| matches!(outcome, Outcome::Safe(_) | Outcome::Unsuspected));
        let Some(function) = route[0].function else {
            return answer
                .failure()
                .map_or(Conclusion::Unknown(Vec::new()), |failure| Conclusion::Fails(failure.clone(), route.to_vec()));
        };
        if !answer.is_complete && answer.failure().is_none() {
            return Conclusion::Unknown(Vec::new());
        }
        let found = callers(self.project, &self.survey, function);
        let mut proof = (!found.has_others && !found.calls.is_empty()).then(Proof::default);
        let mut is_suspected = !is_unsuspected;
        if depth >= MAX_CALLER_DEPTH
            || found.calls.len() > MAX_CALLS
            || route[1..].iter().any(|leg| leg.function == Some(function))
        {
            proof = None;
        } else {
            for &(call, is_certain) in &found.calls {
                match self.conclude(&[&[call], route].concat(), site, inspect) {
                    Conclusion::Safe(more) => proof.iter_mut().for_each(|proof| proof.add(&more)),
                    failing @ Conclusion::Fails(..) if is_certain => return failing,
                    other => (proof, is_suspected) = (None, is_suspected || !matches!(other, Conclusion::Unsuspected)),
                }
                // What is unknown in the function seldom becomes a shown failure from a caller.
                if proof.is_none() && answer.failure().is_none() && !is_unsuspected && found.calls.len() > 2 {
                    break;
                }
            }
        }
        // That its callers happen to pass harmless constants says little of a function that anyone may call.
        let is_meant = |proof: &Proof| {
            function.def.name.starts_with('_') || proof.grounds.iter().any(|(_, ground)| *ground != Ground::Definition)
        };
        if let Some(mut proof) = proof.filter(is_meant) {
            proof.assume(&format!("`{}` has no callers outside the repository, tests aside", function.def.name));
            return Conclusion::Safe(proof);
        }
        match answer.failure() {
            Some(failure) if found.is_entry_point || !failure.needs_arguments => {
                Conclusion::Fails(failure.clone(), route.to_vec())
            }
            _ if !is_suspected => Conclusion::Unsuspected,
            _ => Conclusion::Unknown(found.calls.iter().map(|&(call, _)| call).collect()),
        }
    }

    fn at(&self, origin: Origin) -> Location {
        self.project.locate(origin.module, origin.span)
    }

    fn sentence(&self, site: &Site<'s>, template: &str) -> String {
        template.replace("{}", &self.show(site.leg().module, site.subject.span))
    }

    fn confirmation(&self, site: &Site<'s>, terms: &Terms, failure: Failure, route: &[Leg<'s>]) -> Judgement {
        let (leg, fails) = (site.leg(), self.sentence(site, terms.fails));
        let when = if failure.inputs.is_empty() {
            String::new()
        } else {
            format!(" It does when {}.", failure.inputs.join(" and "))
        };
        let mut judgement = Judgement::confirmed(
            self.project.locate(leg.module, leg.expr.span),
            format!("{fails}, and nothing on the way prevents it.{when}"),
        );
        if let Some(source) =
            failure.source.filter(|source| source.module != leg.module || !leg.expr.span.contains(source.span))
        {
            judgement = judgement.showing(self.at(source), "the value comes from here");
        }
        for call in &route[..route.len() - 1] {
            judgement = judgement.showing(self.project.locate(call.module, call.expr.span), "this call passes it on");
        }
        for &(test, _) in failure.tests.iter().take(MAX_EVIDENCE) {
            judgement = judgement.showing(self.at(test), "this lets it through");
        }
        judgement = judgement.showing(self.project.locate(leg.module, leg.expr.span), "it fails here");
        let open = route[0]
            .function
            .filter(|_| failure.needs_arguments)
            .map(|entry| format!("callers of `{}` may pass such a value", entry.def.name));
        failure.assumptions.into_iter().chain(open).fold(judgement, Judgement::assuming)
    }

    fn refutation(&self, site: &Site<'s>, terms: &Terms, proof: Proof) -> Judgement {
        let leg = site.leg();
        let is_own = |origin: &Origin| {
            origin.module == leg.module && leg.function.is_none_or(|function| function.def.span.contains(origin.span))
        };
        let of =
            |kind: Ground| proof.grounds.iter().filter(move |(_, ground)| *ground == kind).map(|(origin, _)| origin);
        let is_safe = self.sentence(site, terms.is_safe);
        let mut judgement = match terms.reason {
            _ if of(Ground::Handler).next().is_some() => Judgement::refuted(
                "handled",
                "A handler catches the exception on every path on which it can be raised.",
            ),
            Some(reason) if reason == "parameterized" || of(Ground::Test).next().is_none() => {
                Judgement::refuted(reason, format!("{is_safe}."))
            }
            _ if of(Ground::Test).all(is_own)
                && (of(Ground::Test).next().is_some() || of(Ground::Definition).all(is_own)) =>
            {
                Judgement::refuted("guarded", format!("{is_safe}, on any path."))
            }
            _ => Judgement::refuted(
                "validated-upstream",
                format!("{is_safe}: that is settled before this function's code runs, or by a function that it calls."),
            ),
        };
        for &(origin, ground) in proof.grounds.iter().take(MAX_EVIDENCE) {
            let location = self.at(origin);
            if location.code.trim_start().starts_with("assert") {
                judgement = judgement.assuming("Python is not run with -O, which drops `assert`");
            }
            let note = match ground {
                Ground::Test => "this rules it out",
                Ground::Definition => "the value is set here",
                Ground::Handler => "caught here",
            };
            judgement = judgement.showing(location, note);
        }
        if let Some(entry) = proof.entry.as_ref().and_then(|(path, key)| self.entry(path, key)) {
            judgement = judgement.showing(entry, "defined here");
        }
        proof.assumptions.into_iter().fold(judgement, Judgement::assuming)
    }

    /// The first line of a data file that has the key.
    fn entry(&self, path: &str, key: &str) -> Option<Location> {
        let text = self.project.sources.tree.read_text(path).ok()?;
        let (index, line) = text.lines().enumerate().find(|(_, line)| occurrences(line, key).next().is_some())?;
        Some(
            Location::line(path, index as u32 + 1, &line[..line.floor_char_boundary(400)])
                .on(self.project.sources.side),
        )
    }

    /// Gathers what a person needs: the operation, the tests on its subject, and the callers.
    fn doubt(&self, site: &Site<'s>, terms: &Terms, calls: &[Leg<'s>]) -> Judgement {
        let leg = site.leg();
        let explanation = format!("It could be neither shown nor ruled out that {}.", self.sentence(site, terms.fails));
        let mut judgement =
            Judgement::undecided(explanation).showing(self.project.locate(leg.module, leg.expr.span), "the operation");
        let subject = self.project.module(leg.module).source(site.subject.span);
        let is_guard = |spot: &&super::scene::Spot| {
            use crate::python::StmtKind::{Assert, If, While};
            spot.parent.is_none()
                && matches!(spot.stmt.kind, If { .. } | While { .. } | Assert { .. })
                && spot.expr.span.start < leg.expr.span.start
                && occurrences(self.text(spot.expr), subject).next().is_some()
        };
        for guard in self.spots.iter().filter(is_guard).take(MAX_EVIDENCE / 2) {
            judgement = judgement.showing(self.locate(guard.expr.span), "a test on it");
        }
        calls.iter().take(MAX_EVIDENCE / 2).fold(judgement, |judgement, call| {
            judgement.showing(self.project.locate(call.module, call.expr.span), "a caller")
        })
    }
}
