//! An index past the end of a sequence, or `pop` from an empty one.

use super::Judgement;
use super::inquiry::Terms;
use super::scene::{Scene, Site, Weight};
use super::wording::Mention;
use crate::flow::paths::{Exception, Form, Ground, Id, Outcome, Run, Type};
use crate::project::Value;
use crate::python::{ExprKind, Op};

const TERMS: Terms =
    Terms { fails: "{} can be too short for this index", is_safe: "{} is always long enough here", reason: None };

pub fn judge(scene: &Scene) -> Option<Judgement> {
    let sites = scene.spots.iter().filter_map(|spot| match &spot.expr.kind {
        ExprKind::Subscript { value, index }
            if index.as_str().is_none()
                && !matches!(index.kind, ExprKind::Slice(_) | ExprKind::Tuple(_))
                && !spot.is_target =>
        {
            Some(scene.site(spot, value, vec![value, index]))
        }
        ExprKind::Call { callee, args } => {
            let (items, _) = callee.as_attribute().filter(|(_, name)| matches!(*name, "pop" | "popleft"))?;
            let index = args.first().map(|arg| &arg.value);
            index
                .is_none_or(|index| index.as_str().is_none())
                .then(|| scene.site(spot, items, [items].into_iter().chain(index).collect()))
        }
        _ => None,
    });
    let mut sites = scene.meant(sites.collect());
    // Of `parts[0]` and `parts[2]`, the message may spell out one.
    let is_spelt = |site: &Site| scene.wording.mention(scene.text(site.leg().expr)) != Mention::Absent;
    if sites.iter().any(is_spelt) {
        let named: Vec<_> = sites.iter().filter(|site| is_spelt(site)).map(|site| scene.text(site.subject)).collect();
        sites.retain(|site| named.contains(&scene.text(site.subject)));
        sites.iter_mut().filter(|site| !is_spelt(site)).for_each(|site| site.weight = Weight::Bystander);
    }
    scene.inquire(&sites, &TERMS, &|_, run, values| {
        let index = values.get(1).copied().unwrap_or_else(|| run.whole(0.0));
        let outcome = within_bounds(run, values[0], index, scene.wording.says("negative"));
        scene.unless_caught(run, outcome, &Exception::external("IndexError"))
    })
}

fn within_bounds(run: &mut Run, items: Id, index: Id, may_be_negative: bool) -> Outcome {
    if run.kind(items) == Type::Mapping || run.node(items).meaning != Value::Unknown {
        return Outcome::Unknown;
    }
    let (length, zero) = (run.length(items), run.whole(0.0));
    let from_start = run.arithmetic(Op::Add, index, length);
    let (too_high, too_low) = (run.comparison(index, Op::GtEq, length), run.comparison(from_start, Op::Lt, zero));
    match (run.judge(items, &[too_high]), run.judge(items, &[too_low])) {
        (Outcome::Safe(mut proof), Outcome::Safe(more)) => {
            proof.add(&more);
            if proof.grounds.iter().any(|&(_, ground)| ground == Ground::Test) {
                proof.grounds.retain(|&(_, ground)| ground == Ground::Test);
            }
            Outcome::Safe(proof)
        }
        (failing @ Outcome::Fails(_), _) => failing,
        // Few would call it a fault that a caller can pass a negative index.
        (_, failing @ Outcome::Fails(_)) if may_be_negative || run.form(index) != Form::Input => failing,
        _ => Outcome::Unknown,
    }
}
