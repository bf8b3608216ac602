//! Gives variables one form: which statements share one, and where each gets its first value.

use super::simplify::simple_assignment;
use super::{Kind, Term, order};
use crate::python::Name;

/// A name that only serves as the variable of several loops or handlers is a separate variable in each.
pub fn separate(body: &mut Term, params: &[&str]) {
    let mut names: Vec<Name> = body.all().flat_map(bound_by).map(|variable| variable.label.clone()).collect();
    names.sort_unstable();
    let shared = names.chunk_by(|one, other| one == other).filter(|same| same.len() > 1).map(|same| &same[0]);
    for name in shared.filter(|name| !params.contains(&name.as_str())) {
        let owns = |term: &Term| bound_by(term).any(|variable| variable.label == *name);
        let inside = |owner: &Term| match owner.kind {
            Kind::For => owner.parts[0].parts[0].uses(name) + owner.parts[1].uses(name),
            _ => owner.parts[1].uses(name) + owner.parts[2].uses(name),
        };
        let owners: Vec<_> = body.all().filter(|term| owns(term)).collect();
        let is_nested = owners.iter().any(|owner| owner.all().skip(1).any(owns));
        if is_nested
            || owners.into_iter().map(inside).sum::<usize>() != body.uses(name)
            || order::is_captured(body, name)
        {
            continue;
        }
        let mut count = 0;
        body.rewrite(&mut |owner| {
            if owns(owner) {
                count += 1;
                owner.rename(name, &format!("{name}'{count}#").into());
            }
        });
    }
}

fn bound_by(term: &Term) -> impl Iterator<Item = &Term> {
    let target = match term.kind {
        Kind::For => Some(&term.parts[0].parts[0]),
        Kind::Handler => Some(&term.parts[1]),
        _ => None,
    };
    let targets = target.map(|one| if one.kind == Kind::Collection { &one.parts } else { std::slice::from_ref(one) });
    targets.into_iter().flatten().filter(|variable| variable.kind == Kind::Local)
}

/// Moves each `x = literal` down to where its value is first needed, and drops it from the paths that never read it.
pub fn sink_literals(body: &mut Term) {
    for index in (0..body.parts.len()).rev() {
        let name = literal_variable(&body.parts[index]).cloned();
        let is_outer = |name: &Name| body.all().any(|term| term.is(Kind::Statement, "outer") && term.uses(name) > 0);
        // One that is never read may be there for a debugger, as `__tracebackhide__` is.
        if let Some(name) =
            name.filter(|name| body.uses(name) > 1 && !order::is_captured(body, name) && !is_outer(name))
        {
            let assignment = body.parts.remove(index);
            sink(body, index, &name, &assignment);
        }
    }
}

fn literal_variable(stmt: &Term) -> Option<&Name> {
    simple_assignment(stmt).filter(|(_, value)| value.kind == Kind::Literal).map(|(name, _)| name)
}

/// Returns whether the assignment is still owed at the block's end.
fn sink(block: &mut Term, start: usize, name: &Name, assignment: &Term) -> bool {
    for index in start..block.parts.len() {
        let stmt = &mut block.parts[index];
        if stmt.uses(name) == 0 && stmt.exit().is_none() {
            continue;
        }
        let is_overwritten = simple_assignment(stmt).is_some_and(|(target, _)| target == name) && stmt.uses(name) == 1;
        if stmt.uses(name) == 0 || is_overwritten {
            return false;
        }
        if stmt.kind != Kind::If || stmt.parts.iter().any(|part| part.kind != Kind::Block && part.uses(name) > 0) {
            // In front of those that came down before it, so that a second pass changes nothing.
            let run =
                block.parts[start..index].iter().rev().take_while(|stmt| literal_variable(stmt).is_some()).count();
            block.parts.insert(index - run, assignment.clone());
            return false;
        }
        let branches = stmt.parts.iter_mut().filter(|part| part.kind == Kind::Block);
        let ends: Vec<_> = branches.map(|branch| (sink(branch, 0, name, assignment), branch)).collect();
        if ends.iter().any(|(is_owed, branch)| !is_owed && branch.exit().is_none()) {
            ends.into_iter().filter(|(is_owed, _)| *is_owed).for_each(|(_, end)| end.parts.push(assignment.clone()));
            return false;
        }
    }
    true
}
