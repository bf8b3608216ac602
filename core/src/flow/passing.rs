//! How a helper's arguments and results are joined to the code that it is put into.

use super::order::{self, Search};
use super::{Kind, Origin, Term, simplify};
use crate::python::Name;

/// Code that is copied to each place that uses it could otherwise double at each level.
pub const MAX_COPIED_TERMS: usize = 2000;

/// Substitutes each argument that can be, and returns assignments of the others.
pub fn pass_arguments(values: Vec<(Name, Term)>, body: &mut Term, origin: Origin) -> Vec<Term> {
    let stable: Vec<_> = values.iter().map(|(label, value)| can_substitute(label, value, &values, body)).collect();
    let mut setup = Vec::new();
    for ((label, value), is_stable) in values.into_iter().zip(stable) {
        if is_stable {
            body.rewrite(&mut |term| {
                if term.is(Kind::Local, &label) {
                    *term = value.clone();
                }
            });
        } else {
            setup.push(Term::of(Kind::Assign, vec![Term::leaf(Kind::Local, label, origin), value], origin));
        }
    }
    if !setup.is_empty() {
        // An argument that is used once, and first, is as good as written there.
        let count = body.parts.len();
        body.parts.splice(0..0, setup);
        simplify::inline_temporaries(body, &[]);
        let is_setup = |stmt: &&Term| stmt.origin == origin && stmt.kind == Kind::Assign;
        let left = body.parts.iter().take_while(is_setup).count().min(body.parts.len().saturating_sub(count));
        setup = body.parts.drain(..left).collect();
    }
    setup
}

/// Whether evaluating the argument at each use, and not once before the call, comes to the same.
fn can_substitute(label: &str, value: &Term, arguments: &[(Name, Term)], body: &Term) -> bool {
    let is_taken = |part: &Term| part.kind == Kind::Local && part.label.starts_with('#') && body.uses(&part.label) > 0;
    if simplify::assignments(body, label) > 0
        || value.all().any(is_taken)
        || (value.kind != Kind::Literal && order::is_captured(body, label))
    {
        return false;
    }
    if matches!(value.kind, Kind::Local | Kind::Global | Kind::Literal) {
        let is_rebound = |term: &Term| term.is(Kind::Statement, "outer");
        return value.kind != Kind::Global || (body.uses(label) > 0 && !body.all().any(is_rebound));
    }
    let writes_objects =
        body.all().any(|term| matches!(term.kind, Kind::Assign | Kind::Update(_)) && term.parts[0].kind != Kind::Local);
    if value.has_effects()
        || writes_objects
        || !(1..=MAX_COPIED_TERMS).contains(&(body.uses(label) * value.all().count()))
        || value.all().any(|part| matches!(part.kind, Kind::Collection | Kind::Deferred))
    {
        return false;
    }
    // Given the object itself, the helper can test it before the value is read, or change it.
    let is_given = |local: &&Term| {
        let as_owner = |term: &Term| term.kind == Kind::Attribute && term.parts[0].is(Kind::Local, &local.label);
        let mut others = arguments.iter().filter(|(other, _)| other != label);
        others.any(|(_, other)| other.uses(&local.label) > other.all().filter(|part| as_owner(part)).count())
    };
    let shared: Vec<_> = value.all().filter(|part| part.kind == Kind::Local).filter(is_given).collect();
    let looks_inside = value.all().any(|part| matches!(part.kind, Kind::Attribute | Kind::Subscript | Kind::Call));
    let may_fail = value.all().any(|part| matches!(part.kind, Kind::Subscript | Kind::Call) || order::divides(part))
        || shared.iter().any(|local| local.name() != "self")
        || body.all().any(|term| term.kind == Kind::Try);
    let is_read_first = || {
        let first = body.parts.first().cloned();
        first.is_some_and(|mut first| matches!(order::first_use(&mut first, label, false), Search::Found(_)))
    };
    (!may_fail || is_read_first()) && (shared.is_empty() || !looks_inside || order::is_read_before_actions(body, label))
}

/// In `total = helper(...)`, the variable that the helper always returns is `total` itself.
pub fn share_result_variables(setup: &mut Vec<Term>, body: &mut Term, target: &Term, suffix: &str) {
    let variables = |term: &Term| {
        let items = if term.is(Kind::Collection, "tuple") { term.parts.as_slice() } else { std::slice::from_ref(term) };
        items.iter().map(|item| (item.kind == Kind::Local).then(|| item.label.clone())).collect::<Option<Vec<_>>>()
    };
    let mut returned = Vec::new();
    replace_returns(&mut body.clone(), &mut |value, _| {
        returned.extend(variables(&value));
        Vec::new()
    });
    let Some(targets) = variables(target) else { return };
    let results = returned.first().filter(|results| results.len() == targets.len());
    let mut pairs: Vec<_> = results.into_iter().flatten().cloned().zip(targets.clone()).collect();
    // So is the parameter that `total` is passed to.
    let passed =
        setup.iter().filter(|stmt| stmt.parts[1].kind == Kind::Local && targets.contains(&stmt.parts[1].label));
    pairs.extend(passed.map(|stmt| (stmt.parts[0].label.clone(), stmt.parts[1].label.clone())));
    for (result, target) in pairs.iter().filter(|(result, _)| result.ends_with(suffix)) {
        let is_passed_in = |stmt: &Term| stmt.parts[0].is(Kind::Local, result) && stmt.parts[1].is(Kind::Local, target);
        if body.uses(target) == 0 && setup.iter().all(|stmt| stmt.uses(target) == 0 || is_passed_in(stmt)) {
            setup.retain(|stmt| !is_passed_in(stmt));
            setup.iter_mut().chain([&mut *body]).for_each(|term| term.rename(result, target));
        }
    }
}

pub fn is_same_variables(target: &Term, value: &Term) -> bool {
    let is_variable = |term: &Term| term.kind == Kind::Local || term.is(Kind::Collection, "tuple");
    target.all().count() == value.all().count()
        && target.all().zip(value.all()).all(|(one, other)| is_variable(one) && one.is(other.kind, &other.label))
}

pub fn replace_returns(term: &mut Term, replace: &mut impl FnMut(Term, Origin) -> Vec<Term>) {
    for mut part in std::mem::take(&mut term.parts) {
        match part.kind {
            Kind::Return => term.parts.extend(replace(part.parts.remove(0), part.origin)),
            kind => {
                if kind != Kind::Deferred {
                    replace_returns(&mut part, replace);
                }
                term.parts.push(part);
            }
        }
    }
}

/// Removes each `Leave` after which the helper would end anyway.
pub fn drop_final_leaves(block: &mut Term) {
    block.parts.pop_if(|last| last.kind == Kind::Leave);
    let Some(last) = block.parts.last_mut() else { return };
    match (last.kind, last.parts.as_mut_slice()) {
        (Kind::If | Kind::With | Kind::Match, parts) => {
            parts.iter_mut().filter(|part| part.kind == Kind::Block).for_each(drop_final_leaves)
        }
        (Kind::Try, [body, handlers @ .., orelse, _]) => {
            drop_final_leaves(if orelse.parts.is_empty() { body } else { orelse });
            handlers.iter_mut().for_each(|handler| drop_final_leaves(&mut handler.parts[2]));
        }
        _ => {}
    }
}
