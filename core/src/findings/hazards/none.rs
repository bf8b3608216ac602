//! `None` where an object is needed: before a dot, in arithmetic, in a loop.

use super::Judgement;
use super::inquiry::Terms;
use super::scene::{Scene, Site, Spot, Weight};
use super::wording::Mention;
use crate::flow::paths::{Exception, Form, Ground, Id, Outcome, Proof, Run};
use crate::project::Value;
use crate::python::{Expr, ExprKind, Op, StmtKind, is_dunder};

const NEED_A_VALUE: [&str; 13] =
    ["len", "int", "float", "sum", "sorted", "list", "set", "tuple", "abs", "round", "enumerate", "range", "open"];
const TAKE_ANYTHING: [&str; 9] = ["isinstance", "print", "str", "repr", "bool", "debug", "info", "warning", "error"];

pub fn judge(scene: &Scene) -> Option<Judgement> {
    let is_about_key = scene.wording.says("key/keys") || scene.wording.has_word("get");
    let terms = Terms {
        fails: "{} can be None",
        is_safe: "{} is never None here",
        reason: is_about_key.then_some("key-defined"),
    };
    let uses: Vec<_> = scene
        .spots
        .iter()
        .filter(|spot| refuses_none(spot) && may_be_none(scene, spot))
        .map(|spot| site(scene, spot))
        .collect();
    let traced = traced(scene, &uses);
    let mut sites = match traced.is_empty() {
        true => scene.meant(uses),
        false => traced
            .into_iter()
            .chain(uses.into_iter().filter(|site| scene.is_cited(site.subject.span) && site.mention != Mention::Absent))
            .collect(),
    };
    if sites.iter().any(|site| site.mention == Mention::Whole) {
        sites
            .iter_mut()
            .filter(|site| site.mention != Mention::Whole)
            .for_each(|site| site.weight = Weight::Incidental);
    }
    // Only then is a key that is there taken to hold a value.
    let is_about_absence =
        !scene.wording.says("null/explicit*/present/set to/stored/even/value is none/value can be/value may be");
    scene.inquire(&sites, &terms, &|site, run, values| {
        let outcome = is_something(run, values[0], is_about_absence);
        let is_attribute = site.leg().expr.as_attribute().is_some();
        scene.unless_caught(
            run,
            outcome,
            &Exception::external(if is_attribute { "AttributeError" } else { "TypeError" }),
        )
    })
}

fn is_something(run: &mut Run, value: Id, is_about_absence: bool) -> Outcome {
    let claim = run.noneness(value);
    if let Some(proof) =
        run.prove((claim.0, false)).or_else(|| run.was_dereferenced(value).map(|test| Proof::at(test, Ground::Test)))
    {
        return run.safe(value, proof);
    }
    if run.form(value) == Form::None || run.node(run.core(value)).is_optional || run.fact(claim.0) == Some(true) {
        return run.failure(value, &[claim]).map_or(Outcome::Unknown, Outcome::Fails);
    }
    if let (Form::Item, &[mapping, key]) = (run.form(value), run.parts(value).as_slice())
        && is_about_absence
        && run.is_free(value)
    {
        let present = run.comparison(key, Op::In, mapping);
        if let Some(proof) = run.prove(present) {
            let mut proof = Proof { entry: None, ..proof };
            proof.assume(&format!("where `{}` has the key, its value is not None", run.spelling(mapping)));
            return Outcome::Safe(proof);
        }
    }
    if run.form(run.core(value)) == Form::Opaque && run.node(value).parts.is_empty() {
        Outcome::Unknown
    } else {
        Outcome::Unsuspected
    }
}

fn site<'s>(scene: &Scene<'_, 's>, spot: &Spot<'s>) -> Site<'s> {
    let (wording, subject) = (&scene.wording, spot.expr);
    let mut site = scene.site(spot, subject, vec![subject]);
    site.route[0].expr = spot.parent.unwrap_or(subject);
    if wording.blames(scene.text(subject)) && subject.as_name().is_none() {
        site.mention = site.mention.min(Mention::Prefix);
    }
    let is_operation_named = spot.parent.is_some_and(|operation| {
        wording.blames(scene.text(operation))
            || operation
                .as_attribute()
                .is_some_and(|(_, name)| wording.mention(&format!("attribute '{name}'")) != Mention::Absent)
    });
    let is_own_name =
        subject.as_attribute().is_some_and(|(_, name)| wording.mention(name) == Mention::Whole) && !is_called(spot);
    let is_source_named =
        is_source_named(scene, subject) || assignments(scene, subject).any(|(_, value)| is_source_named(scene, value));
    if is_operation_named || is_own_name || is_source_named {
        site.mention = Mention::Whole;
    }
    site
}

/// Whether the message names the call that gives this value.
fn is_source_named(scene: &Scene, value: &Expr) -> bool {
    let call = match &value.kind {
        ExprKind::Await(call) | ExprKind::Named { value: call, .. } => call,
        ExprKind::Logical { operands, .. } => &operands[0],
        _ => value,
    };
    call.as_call().is_some_and(|(callee, _)| {
        let (code, name) = (scene.text(callee), callee.last_name().unwrap_or_default());
        let is_named = scene.wording.mention(code) == Mention::Whole
            || scene.wording.mention(name) == Mention::Whole
            || scene.wording.mention(&format!(".{name}")) != Mention::Absent;
        is_named
            && !scene.wording.blames(scene.text(call))
            && !matches!(name, "strip" | "lower" | "upper" | "split" | "len" | "int" | "group")
    })
}

/// The targets that are spelt like `subject`, and what each is given.
fn assignments<'a, 's>(scene: &'a Scene<'_, 's>, subject: &'a Expr) -> impl Iterator<Item = (&'a Spot<'s>, &'s Expr)> {
    let same = scene.spots.iter().filter(move |spot| spot.is_target && scene.text(spot.expr) == scene.text(subject));
    same.filter_map(|spot| {
        if let StmtKind::Assign { value: Some(value), .. } = &spot.stmt.kind { Some((spot, value)) } else { None }
    })
}

/// When the claim is on the line that makes the value: every later use of it.
fn traced<'s>(scene: &Scene<'_, 's>, uses: &[Site<'s>]) -> Vec<Site<'s>> {
    let mut sites = Vec::new();
    for made in
        scene.spots.iter().filter(|spot| spot.is_target && spot.parent.is_none() && scene.is_cited(spot.stmt.span))
    {
        let StmtKind::Assign { value: Some(value), .. } = &made.stmt.kind else {
            continue;
        };
        let variable = scene.text(made.expr);
        let is_used_here = uses.iter().any(|site| {
            made.stmt.span.contains(site.subject.span)
                && site.mention == Mention::Whole
                && !is_source_named(scene, value)
        });
        let is_lookup = value.as_call().is_some_and(|(callee, _)| matches!(callee.last_name(), Some("get" | "getenv")));
        if is_used_here
            || !(is_lookup || is_source_named(scene, value) || scene.wording.mention(variable) != Mention::Absent)
        {
            continue;
        }
        let column = |spot: &Spot| {
            scene.source.lines_of(spot.stmt.span).len() - scene.source.lines_of(spot.stmt.span).trim_start().len()
        };
        let is_replacement = |(spot, new): &(&Spot, &Expr)| {
            spot.stmt.span.start > made.stmt.span.start
                && column(spot) <= column(made)
                && !scene.text(new).contains(variable)
        };
        let end = assignments(scene, made.expr).find(is_replacement).map_or(u32::MAX, |(spot, _)| spot.stmt.span.start);
        let before = sites.len();
        for spot in scene.spots.iter().filter(|spot| {
            (made.stmt.span.end..end).contains(&spot.expr.span.start)
                && scene.text(spot.expr) == variable
                && !spot.is_target
        }) {
            let weight = if refuses_none(spot) {
                Weight::Full
            } else if is_passed_on(spot) {
                Weight::Refuting
            } else {
                continue;
            };
            sites.push(Site { weight, mention: Mention::Whole, ..site(scene, spot) });
        }
        if sites.len() == before || made.expr.as_name().is_none() {
            sites.extend(scene.spot(value).map(|spot| Site {
                weight: Weight::Refuting,
                mention: Mention::Whole,
                ..site(scene, spot)
            }));
        }
    }
    // A lookup whose result goes straight to other code.
    let is_handed_on = |spot: &&Spot| {
        scene.is_cited(spot.expr.span) && is_passed_on(spot) && !refuses_none(spot) && is_source_named(scene, spot.expr)
    };
    if sites.is_empty() && !uses.iter().any(|site| scene.is_cited(site.subject.span) && site.mention == Mention::Whole)
    {
        sites.extend(scene.spots.iter().filter(is_handed_on).map(|spot| Site {
            weight: Weight::Refuting,
            mention: Mention::Whole,
            ..site(scene, spot)
        }));
    }
    sites
}

fn is_called(spot: &Spot) -> bool {
    spot.parent.and_then(Expr::as_call).is_some_and(|(callee, _)| std::ptr::eq(callee, spot.expr))
}

/// Modules, classes, `self` and methods are not worth asking about.
fn may_be_none<'s>(scene: &Scene<'_, 's>, spot: &Spot<'s>) -> bool {
    match &spot.expr.kind {
        ExprKind::Name(name) if matches!(name.as_str(), "self" | "cls") => false,
        ExprKind::Attribute { value, name } if is_called(spot) => {
            let member = scene.project.attribute(&scene.project.eval(&spot.env, value), name);
            value.as_name() == Some("self") && member.symbol().is_some_and(|symbol| !symbol.primary().is_definition())
        }
        ExprKind::Name(name) => {
            let is_variable = spot.env.scope().is_some_and(|scope| {
                scope.history(name).iter().any(|binding| !binding.is_import() && !binding.is_definition())
            });
            is_variable
                || !scene.is_cited(spot.expr.span) && !is_called(spot) && scene.wording.has_word(name)
                || scene.is_cited(spot.expr.span)
                    && matches!(scene.project.eval(&spot.env, spot.expr), Value::Unknown | Value::Instance(_))
        }
        ExprKind::Call { callee, .. } => callee.as_name() != Some("super"),
        kind => matches!(
            kind,
            ExprKind::Attribute { .. }
                | ExprKind::Subscript { .. }
                | ExprKind::Await(_)
                | ExprKind::Logical { .. }
                | ExprKind::Conditional { .. }
                | ExprKind::Named { .. }
        ),
    }
}

/// Whether what is done with the expression raises if it is `None`.
fn refuses_none(spot: &Spot) -> bool {
    let is_it = |expr: &Expr| std::ptr::eq(expr, spot.expr);
    let is_ordering = |op: &Op| matches!(op, Op::Lt | Op::LtEq | Op::Gt | Op::GtEq);
    match (spot.parent.map(|parent| &parent.kind), &spot.stmt.kind) {
        (Some(ExprKind::Attribute { name, .. }), _) => !is_dunder(name),
        (Some(ExprKind::Subscript { value, .. }), _) => is_it(value),
        (Some(ExprKind::Call { callee, args }), _) => {
            is_it(callee)
                || (callee.as_name().is_some_and(|name| NEED_A_VALUE.contains(&name)) && is_it(&args[0].value))
        }
        (Some(ExprKind::Binary { first, rest }), _) => {
            is_it(first) || rest.iter().any(|(op, operand)| is_it(operand) && *op != Op::Mod)
        }
        (Some(ExprKind::Compare { first, rest }), _) => {
            (is_it(first) && is_ordering(&rest[0].0))
                || rest
                    .iter()
                    .any(|(op, operand)| is_it(operand) && (is_ordering(op) || matches!(op, Op::In | Op::NotIn)))
        }
        (Some(ExprKind::Unary { op, .. }), _) => *op != Op::Not,
        (Some(ExprKind::Starred(_)), _) => !spot.is_target,
        (Some(ExprKind::Comprehension(comprehension)), _) => {
            comprehension.clauses.iter().any(|clause| is_it(&clause.iterable))
        }
        (None, StmtKind::For { iterable, .. }) => is_it(iterable),
        (None, StmtKind::AugAssign { .. }) => true,
        (None, StmtKind::Assign { targets, value: Some(value), .. }) => is_it(value) && targets[0].as_items().is_some(),
        _ => false,
    }
}

/// Whether the value goes on to code that is out of sight, which may not expect `None`.
fn is_passed_on(spot: &Spot) -> bool {
    match (spot.parent.map(|parent| &parent.kind), &spot.stmt.kind) {
        (Some(ExprKind::Call { callee, .. }), _) => {
            !callee.last_name().is_some_and(|name| TAKE_ANYTHING.contains(&name))
        }
        (Some(ExprKind::Compare { .. } | ExprKind::Unary { .. }), _)
        | (None, StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::Assert { .. }) => false,
        (Some(ExprKind::Logical { operands, .. }), stmt) => {
            operands.last().is_some_and(|last| std::ptr::eq(last, spot.expr))
                && !matches!(stmt, StmtKind::If { .. } | StmtKind::While { .. })
        }
        (Some(ExprKind::Conditional { test, .. }), _) => !std::ptr::eq(&**test, spot.expr),
        _ => true,
    }
}
