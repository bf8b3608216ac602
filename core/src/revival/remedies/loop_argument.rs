use super::{Patient, Proposal, Remedy};
use crate::python::{ArgKind, Expr, Span, last_name};
use crate::revival::edit::each_place;
use crate::revival::failure::Failure;

pub static REMEDY: Remedy = Remedy {
    id: "loop-argument",
    diagnosis: "Python 3.10 removed the `loop` parameter from most of asyncio.",
    explains: |failure, _| failure.class == "TypeError" && (failure.says("argument 'loop'") || failure.says("*loop*")),
    propose,
};

const CALLS: &str = "BoundedSemaphore Condition Event LifoQueue Lock PriorityQueue Queue Semaphore as_completed \
    create_subprocess_exec create_subprocess_shell gather open_connection open_unix_connection shield sleep \
    start_server start_unix_server wait wait_for";

fn propose(patient: &Patient, _: &[&Failure]) -> Vec<Proposal> {
    let project = patient.project;
    let edits = each_place(project, &["asyncio"], &mut |place, splices| {
        let Some((callee, args)) = place.expr.and_then(Expr::as_call) else { return };
        let Some(at) = args.iter().position(|arg| arg.kind == ArgKind::Keyword("loop".into())) else { return };
        let callee = project.eval(place.env, callee);
        let name = callee.external().strip_prefix("asyncio.").map(last_name);
        if !CALLS.split(' ').any(|known| Some(known) == name) {
            return;
        }
        // With one of the commas beside it.
        let (text, Span { start, end }) = (project.module(place.env.module).text(), args[at].span);
        let (head, tail) = (text[..start as usize].trim_end(), text[end as usize..].trim_start());
        let span = match (head.strip_suffix(','), tail.strip_prefix(',')) {
            (Some(kept), _) if at > 0 => Span::new(kept.len(), end as usize),
            (_, Some(rest)) => Span::new(start as usize, text.len() - rest.trim_start().len()),
            _ => args[at].span,
        };
        splices.replace(span, "");
    });
    Proposal::of("Leave out asyncio's `loop` arguments", edits)
}
