//! Which variables may be read before they have a value.

use super::{Kind, Term};

/// Each read of a variable that some path reaches before any assignment to it.
pub fn unbound_reads<'t>(body: &'t Term, params: &[&'t str]) -> Vec<&'t Term> {
    let mut reads = Vec::new();
    run(body, &mut params.to_vec(), &mut reads);
    reads
}

/// Adds to `bound` what is bound on every path through the term, and returns whether any path gets through.
fn run<'t>(term: &'t Term, bound: &mut Vec<&'t str>, reads: &mut Vec<&'t Term>) -> bool {
    let last = term.parts.len().saturating_sub(1);
    match (term.kind, term.label.as_str(), term.parts.as_slice()) {
        (Kind::Local, name, _) if !name.starts_with('#') && !bound.contains(&name) => reads.push(term),
        (Kind::Deferred, label, _) if !label.starts_with(char::is_uppercase) => {}
        (Kind::Binding, "with" | "async with", [value, targets @ ..])
        | (Kind::Assign | Kind::Binding, _, [targets @ .., value])
        | (Kind::Other, ":=", [targets @ .., value]) => {
            run(value, bound, reads);
            targets.iter().for_each(|target| bind(target, bound, reads));
        }
        (Kind::Statement, "outer", targets) | (Kind::Other, "case", targets) => {
            targets.iter().for_each(|target| bind(target, bound, reads))
        }
        (Kind::If | Kind::Match, _, parts) => {
            let (mut ends, mut rest) = (Vec::new(), bound.clone());
            for part in parts {
                match part.kind {
                    Kind::Block => ends.extend(end_of(part, &rest, reads)),
                    _ => drop(run(part, &mut rest, reads)),
                }
            }
            let is_open = term.kind == Kind::Match && parts[last - 1].parts[0].label != "_";
            ends.extend(is_open.then(|| bound.clone()));
            return join(ends, bound);
        }
        (Kind::For | Kind::While, _, [head, body, orelse]) => {
            let mut inside = bound.clone();
            run(head, &mut inside, reads);
            let is_endless = head.is(Kind::Literal, "True");
            run(body, &mut inside, reads);
            end_of(orelse, bound, reads);
            if is_endless {
                *bound = inside;
            }
        }
        (Kind::Try, _, [body, handlers @ .., orelse, finally]) => {
            let success = end_of(body, bound, reads).and_then(|after| end_of(orelse, &after, reads));
            let ends = success.into_iter().chain(handlers.iter().filter_map(|it| end_of(it, bound, reads))).collect();
            return join(ends, bound) & run(finally, bound, reads);
        }
        (Kind::Handler, _, [_, variable, block]) => {
            bind(variable, bound, reads);
            return run(block, bound, reads);
        }
        (Kind::With, _, [head, body]) if matches!(head.parts[0].name(), "suppress" | "raises") => {
            run(head, bound, reads);
            end_of(body, bound, reads);
        }
        // It binds its result on each of its ways out.
        (Kind::Inlined, _, [body]) => {
            end_of(body, bound, reads);
            let targets = body.all().filter(|stmt| stmt.kind == Kind::Assign).map(|stmt| &stmt.parts[0]);
            targets.for_each(|target| bind(target, bound, &mut Vec::new()));
        }
        (kind, _, parts) => {
            let is_exit = matches!(kind, Kind::Return | Kind::Raise | Kind::Break | Kind::Continue | Kind::Leave);
            return parts.iter().all(|part| run(part, bound, reads)) && !is_exit;
        }
    }
    true
}

fn end_of<'t>(block: &'t Term, bound: &[&'t str], reads: &mut Vec<&'t Term>) -> Option<Vec<&'t str>> {
    let mut bound = bound.to_vec();
    run(block, &mut bound, reads).then_some(bound)
}

fn join<'t>(mut ends: Vec<Vec<&'t str>>, bound: &mut Vec<&'t str>) -> bool {
    let Some(mut common) = ends.pop() else { return false };
    common.retain(|name| ends.iter().all(|end| end.contains(name)));
    *bound = common;
    true
}

fn bind<'t>(target: &'t Term, bound: &mut Vec<&'t str>, reads: &mut Vec<&'t Term>) {
    match target.kind {
        Kind::Local if !bound.contains(&target.label.as_str()) => bound.push(&target.label),
        Kind::Collection | Kind::Other => target.parts.iter().for_each(|part| bind(part, bound, reads)),
        _ => drop(run(target, bound, reads)),
    }
}
