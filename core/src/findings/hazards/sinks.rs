//! What SQL and shell injection share: finding the call that runs the text, and judging the text.

use super::scene::{Scene, Site, Spot, Weight};
use super::wording::Mention;
use crate::flow::paths::{Form, Id, Outcome, Reader, Run, Trust};
use crate::project::Value;
use crate::project::mentions::occurrences;
use crate::python::{Expr, StmtKind};

/// The arguments of a call that are to be watched, the text first, if it runs text.
pub type Sink<'f, 's> = &'f dyn Fn(&Spot<'s>) -> Option<Vec<&'s Expr>>;

/// The calls that the claim's lines make, or that they build text for, here or in a function that they call.
pub fn sites<'s>(scene: &Scene<'_, 's>, sink: Sink<'_, 's>) -> Vec<Site<'s>> {
    let site = |route, watched: Vec<&'s Expr>| Site {
        route,
        subject: watched[0],
        watched,
        mention: Mention::Absent,
        weight: Weight::Full,
    };
    let own: Vec<_> = scene.spots.iter().filter_map(|spot| Some((spot, sink(spot)?))).collect();
    let built = built_variables(scene);
    let is_fed = |call: &Expr| {
        built.iter().any(|name| occurrences(scene.text(call), name).next().is_some())
            && call.span.start > scene.span.start
    };
    let is_cited = |call: &Expr| scene.is_cited(call.span);
    for is_meant in [&is_cited as &dyn Fn(&Expr) -> bool, &is_fed] {
        let mut sites = Vec::new();
        for spot in scene.spots.iter().filter(|spot| spot.expr.as_call().is_some() && is_meant(spot.expr)) {
            let wrapped = match scene.project.eval(&spot.env, spot.expr.without_call()) {
                Value::Function(function) | Value::Method { function, .. } => Spot::all_in(scene.project, function),
                _ => Vec::new(),
            };
            let before = sites.len();
            sites.extend(wrapped.iter().filter_map(|inner| Some(site(vec![spot.leg(), inner.leg()], sink(inner)?))));
            if sites.len() == before {
                sites.extend(sink(spot).map(|watched| site(vec![spot.leg()], watched)));
            }
        }
        if !sites.is_empty() {
            return sites;
        }
    }
    // Text that the lines build for some other use is not cleared by a harmless call nearby.
    if built.is_empty() {
        scene.meant(own.into_iter().map(|(spot, watched)| site(vec![spot.leg()], watched)).collect())
    } else {
        Vec::new()
    }
}

/// The variables that the claim's lines assign or add to, and those made from them.
fn built_variables<'s>(scene: &Scene<'_, 's>) -> Vec<&'s str> {
    let mut names: Vec<&str> = Vec::new();
    for spot in &scene.spots {
        let is_added_to = matches!(spot.stmt.kind, StmtKind::Expr(_))
            && spot
                .parent
                .and_then(Expr::as_attribute)
                .is_some_and(|(_, method)| matches!(method, "append" | "extend"));
        let is_simple =
            matches!(spot.stmt.kind, StmtKind::Assign { .. } | StmtKind::AugAssign { .. } | StmtKind::Expr(_));
        let code = scene.source.source(spot.stmt.span);
        if is_simple
            && (spot.is_target || is_added_to)
            && (scene.is_cited(spot.stmt.span) || names.iter().any(|name| occurrences(code, name).next().is_some()))
        {
            names.push(scene.text(spot.expr));
        }
    }
    names
}

pub fn judge_text(run: &mut Run, text: Id, reader: Reader) -> Outcome {
    match run.trust(text, reader) {
        Trust::Trusted => {
            let proof = run.prove_by(&[text], &|run| run.trust(text, reader) == Trust::Trusted);
            proof.map_or(Outcome::Unknown, |proof| run.safe(text, proof))
        }
        // A function that is given the whole command is there to run it: its callers decide.
        Trust::Tainted(input) if input == text && run.form(input) == Form::Input => Outcome::Unknown,
        Trust::Tainted(input) => {
            let is_given = run.truth(input);
            match run.failure(input, &[is_given]) {
                Some(mut failure) => {
                    failure.inputs = vec![format!(
                        "`{}` holds {}",
                        run.spelling(input),
                        if reader == Reader::Sql { "SQL" } else { "shell syntax" }
                    )];
                    Outcome::Fails(failure)
                }
                None => Outcome::Unknown,
            }
        }
        Trust::Unknown => Outcome::Unknown,
    }
}
