//! A key that a mapping lacks.

use super::inquiry::Terms;
use super::scene::Scene;
use super::wording::Mention;
use super::{Judgement, none};
use crate::flow::Origin;
use crate::flow::paths::{Exception, Form, Ground, Id, Outcome, Proof, Run, Type};
use crate::project::{Typed, Value};
use crate::python::{ExprKind, Literal, Op, StmtKind, keyword};

const TERMS: Terms =
    Terms { fails: "{} can lack the key", is_safe: "{} always has the key here", reason: Some("key-defined") };

pub fn judge(scene: &Scene) -> Option<Judgement> {
    let mut sites = Vec::new();
    for spot in &scene.spots {
        let (mapping, key) = match &spot.expr.kind {
            ExprKind::Subscript { .. } if spot.is_target && !matches!(spot.stmt.kind, StmtKind::AugAssign { .. }) => {
                continue;
            }
            ExprKind::Subscript { value, index } if !matches!(index.kind, ExprKind::Slice(_)) => (&**value, &**index),
            ExprKind::Call { callee, args }
                if let (Some((mapping, "pop")), [key]) = (callee.as_attribute(), args.as_slice()) =>
            {
                (mapping, &key.value)
            }
            _ => continue,
        };
        let mut site = scene.site(spot, mapping, vec![mapping, key]);
        let is_spelt = scene.wording.mention(scene.text(spot.expr)) != Mention::Absent
            || key.as_str().or(key.last_name()).is_some_and(|key| scene.wording.has_word(key));
        // Naming the mapping says less than naming the key.
        site.mention = if is_spelt { Mention::Whole } else { site.mention.min(Mention::Prefix) };
        if is_spelt || !matches!(key.kind, ExprKind::Literal(Literal::Number(_)) | ExprKind::Unary { .. }) {
            sites.push(site);
        }
    }
    let is_get =
        |spot: &super::scene::Spot| spot.expr.as_call().is_some_and(|(callee, _)| callee.last_name() == Some("get"));
    let has_get = scene.spots.iter().any(|spot| scene.is_cited(spot.expr.span) && is_get(spot));
    if has_get
        && !scene.wording.says("keyerror")
        && !sites.iter().any(|site| scene.is_cited(site.leg().expr.span) && site.mention == Mention::Whole)
    {
        return none::judge(scene);
    }
    let mut sites = scene.meant(sites);
    if sites.iter().any(|site| site.mention == Mention::Whole) {
        sites.retain(|site| site.mention == Mention::Whole);
    }
    scene.inquire(&sites, &TERMS, &|_, run, values| {
        let outcome = is_present(run, values[0], values[1]);
        scene.unless_caught(run, outcome, &Exception::external("KeyError"))
    })
}

fn is_present(run: &mut Run, mapping: Id, key: Id) -> Outcome {
    let first = run.first(mapping);
    if run.is(first, Form::Function, "defaultdict") {
        return run.safe(first, Proof::default());
    }
    if matches!(run.kind(mapping), Type::Sequence | Type::Text) {
        return Outcome::Unknown;
    }
    let absent = run.comparison(key, Op::NotIn, mapping);
    let entries = if run.form(first) == Form::Mapping { run.parts(first) } else { Default::default() };
    let entry = entries
        .iter()
        .step_by(2)
        .copied()
        .find(|&known| run.as_text(known).is_some() && run.as_text(known) == run.as_text(key));
    match (run.judge(entry.unwrap_or(mapping), &[absent]), run.node(mapping).meaning.clone()) {
        (Outcome::Safe(mut proof), _) => {
            proof.entry =
                run.document_of(first).zip(run.as_text(key)).map(|(path, key)| (path.to_owned(), key.to_owned()));
            Outcome::Safe(proof)
        }
        (outcome, Value::Instance(typed)) => declared(run, typed, key, outcome),
        (outcome, _) => outcome,
    }
}

/// What a `TypedDict` says. Any other class may answer for keys as it likes.
fn declared<'s>(run: &Run<'_, 's>, typed: Typed<'s>, key: Id, outcome: Outcome) -> Outcome {
    let (project, info) = (run.project, run.project.class(typed.class));
    let Some(key) = run.as_text(key).filter(|_| info.externals().any(|base| base.ends_with("TypedDict"))) else {
        return Outcome::Unknown;
    };
    for class in info.lineage() {
        let Some(binding) = project.class(class).own(key).map(|symbol| symbol.primary()) else {
            continue;
        };
        let marker = binding.annotation().and_then(|annotation| annotation.without_subscript().last_name());
        if marker == Some("Required") || (marker != Some("NotRequired") && keyword(&class.def.args, "total").is_none())
        {
            let mut proof = Proof::at(Origin { module: class.module, span: binding.span }, Ground::Definition);
            proof.assume(&format!("the value is a `{}`, as its annotation says", typed.class.def.name));
            return Outcome::Safe(proof);
        }
    }
    outcome
}
