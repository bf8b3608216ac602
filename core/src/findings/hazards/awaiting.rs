//! A coroutine that is made and never run.

use super::Judgement;
use super::scene::{Scene, Site, Spot, Weight};
use super::wording::Mention;
use crate::flow::paths::callers;
use crate::project::{FunctionRef, Value};
use crate::python::{Expr, ExprKind, Span, Stmt, StmtKind, visit};

const LIBRARY_COROUTINES: [&str; 5] =
    ["asyncio.sleep", "asyncio.wait", "asyncio.wait_for", "asyncio.to_thread", "asyncio.open_connection"];
/// These give something that must itself be awaited.
const WRAPPERS: [&str; 8] =
    ["gather", "wait", "wait_for", "shield", "create_task", "ensure_future", "as_completed", "list"];
const RUNNERS: [&str; 3] = ["asyncio.run", "run_until_complete", "run_coroutine_threadsafe"];
const ONLY_LOOK: [&str; 8] = ["len", "print", "str", "bool", "int", "float", "dumps", "isinstance"];
const MAX_HANDOVERS: u32 = 8;

enum Fate {
    Awaited(Span),
    /// Discarded, or used as if it were the result.
    Lost(Span),
    Unknown,
}

pub fn judge<'s>(scene: &Scene<'_, 's>) -> Option<Judgement> {
    let calls = scene.spots.iter().filter_map(|spot| {
        let (callee, _) = spot.expr.as_call()?;
        let mention = if callee.last_name().is_some_and(|name| scene.wording.has_word(name)) {
            Mention::Whole
        } else {
            Mention::Absent
        };
        let is_candidate = mention == Mention::Whole
            || (scene.is_cited(spot.expr.span) && makes_coroutine(scene, spot) != Some(false));
        is_candidate.then(|| Site { mention, ..scene.site(spot, spot.expr, Vec::new()) })
    });
    let sites = scene.meant(calls.collect());
    let mut spots: Vec<_> =
        sites.iter().filter(|site| site.weight == Weight::Full).filter_map(|site| scene.spot(site.subject)).collect();
    // In `await save(load())`, the message may name only `save`.
    let is_coroutine = |spot: &&Spot<'s>| {
        scene.is_cited(spot.expr.span) && spot.expr.as_call().is_some() && makes_coroutine(scene, spot) == Some(true)
    };
    spots.extend(scene.spots.iter().filter(is_coroutine));
    if spots.iter().any(|spot| makes_coroutine(scene, spot) == Some(true)) {
        spots.retain(|spot| makes_coroutine(scene, spot) != Some(false) && !is_among(spot.expr, &["append", "get"]));
    }
    Judgement::of_all(spots.into_iter().map(|spot| {
        let (call, at) = (scene.shown(spot.expr), scene.locate(spot.expr.span));
        let definition =
            function_of(scene, spot).map(|function| scene.project.locate(function.module, function.def.name_span));
        match (makes_coroutine(scene, spot), fate(scene, spot, false, MAX_HANDOVERS), definition) {
            (_, Fate::Awaited(place), _) => Judgement::refuted("handled", format!("{call} is awaited."))
                .showing(scene.locate(place), "awaited here"),
            (Some(false), _, Some(definition)) => Judgement::refuted(
                "no-such-code",
                format!("{call} is a call of a plain function: there is nothing to await."),
            )
            .showing(definition, "not `async`"),
            (Some(true), Fate::Lost(place), definition) => {
                let judgement = Judgement::confirmed(
                    at,
                    format!("{call} makes a coroutine that nothing awaits, so its body never runs."),
                );
                definition
                    .into_iter()
                    .fold(judgement, |judgement, at| judgement.showing(at, "`async` here"))
                    .showing(scene.locate(place), "the coroutine ends up here")
            }
            _ => Judgement::undecided(format!("It is not certain what {call} gives, or what becomes of that."))
                .showing(at, "the call"),
        }
    }))
}

fn function_of<'s>(scene: &Scene<'_, 's>, call: &Spot<'s>) -> Option<FunctionRef<'s>> {
    match scene.project.eval(&call.env, call.expr.without_call()) {
        Value::Method { function, receiver, .. }
            if !receiver.is_exact && scene.project.is_subclassed(receiver.class) =>
        {
            scene.project.subclasses_defining(receiver.class, &function.def.name).is_empty().then_some(function)
        }
        Value::Function(function) | Value::Method { function, .. } => Some(function),
        _ => None,
    }
}

/// `None` if that cannot be told.
fn makes_coroutine<'s>(scene: &Scene<'_, 's>, call: &Spot<'s>) -> Option<bool> {
    let Some(function) = function_of(scene, call) else {
        let called = scene.project.eval(&call.env, call.expr.without_call());
        return (LIBRARY_COROUTINES.contains(&called.external()) || called.external().starts_with("builtins."))
            .then(|| !called.external().starts_with("builtins."));
    };
    let traits = scene.project.traits(function);
    // A plain function may pass on a coroutine that it made or was given.
    let may_pass_one_on = |value: &Option<&Expr>| match value.map(|value| &value.kind) {
        Some(ExprKind::Call { callee, .. }) => !callee
            .as_name()
            .is_some_and(|name| crate::project::known::is_builtin(name) && !matches!(name, "next" | "getattr")),
        Some(
            ExprKind::Name(_)
            | ExprKind::Attribute { .. }
            | ExprKind::Subscript { .. }
            | ExprKind::Conditional { .. }
            | ExprKind::Logical { .. },
        ) => {
            let source = scene.project.module(function.module);
            let code = source.source(function.def.span);
            let calls_own_coroutine = source
                .text()
                .split("async def ")
                .skip(1)
                .filter_map(|rest| rest.split('(').next())
                .any(|name| code.contains(&format!("{name}(")));
            calls_own_coroutine
                || ["task", "future", "coro", "asyncio", "Await", "loop"].iter().any(|word| code.contains(word))
        }
        _ => false,
    };
    match function.def.is_async {
        _ if traits.is_opaque || traits.wraps_result || traits.is_abstract || function.def.is_generator => None,
        true => Some(true),
        false => (!scene.project.returned_values(function).iter().any(may_pass_one_on)).then_some(false),
    }
}

fn is_among(call: &Expr, names: &[&str]) -> bool {
    call.without_call().last_name().is_some_and(|name| names.contains(&name))
}

/// Whether a value is stored on an object or in its collection, as in `self.task = ...`.
fn is_kept_on(scene: &Scene, value: &Spot) -> bool {
    !matches!(value.stmt.kind, StmtKind::Return(_))
        && value.stmt.span != value.expr.span
        && scene.source.source(value.stmt.span).starts_with("self.")
}

/// What becomes of a coroutine, or of a collection of them.
fn fate<'s>(scene: &Scene<'_, 's>, spot: &Spot<'s>, is_collection: bool, handovers: u32) -> Fate {
    let Some(handovers) = handovers.checked_sub(1) else {
        return Fate::Unknown;
    };
    let is_it = |expr: &Expr| std::ptr::eq(expr, spot.expr);
    let variable = |target: &Expr, is_collection| of_variable(scene, spot, target, is_collection, handovers);
    let Some(parent) = spot.parent.and_then(|parent| scene.spot(parent)) else {
        return match &spot.stmt.kind {
            StmtKind::Expr(_) | StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::Assert { .. } => {
                Fate::Lost(spot.stmt.span)
            }
            StmtKind::Assign { targets, .. } if targets.len() == 1 => variable(&targets[0], is_collection),
            StmtKind::For { target, body, .. } if is_collection && !leaves(body, spot.stmt.span) => {
                variable(target, false)
            }
            StmtKind::For { is_async: false, .. } | StmtKind::AugAssign { .. } if !is_collection => {
                Fate::Lost(spot.stmt.span)
            }
            StmtKind::Return(_) if !is_collection => returned(scene, spot),
            _ => Fate::Unknown,
        };
    };
    let onwards = |is_collection| fate(scene, parent, is_collection, handovers);
    match &parent.expr.kind {
        ExprKind::Await(_) if !is_collection => Fate::Awaited(parent.expr.span),
        ExprKind::List(_) | ExprKind::Tuple(_) | ExprKind::Set(_) => onwards(true),
        ExprKind::Starred(_) => onwards(is_collection),
        ExprKind::Comprehension(made) if is_it(&made.element) => onwards(true),
        ExprKind::Comprehension(made)
            if is_collection && made.clauses.len() == 1 && made.clauses[0].conditions.is_empty() =>
        {
            match &made.element.kind {
                ExprKind::Await(each) if scene.text(each) == scene.text(&made.clauses[0].target) => {
                    Fate::Awaited(made.element.span)
                }
                _ => Fate::Unknown,
            }
        }
        ExprKind::Call { callee, .. } if !is_it(callee) => match callee.as_attribute() {
            _ if RUNNERS.iter().any(|runner| scene.text(callee).ends_with(runner)) => Fate::Awaited(parent.expr.span),
            Some((list, "append" | "extend")) => variable(list, true),
            Some((group, "create_task"))
                if scene.spots.iter().any(|known| {
                    known.is_target
                        && scene.text(known.expr) == scene.text(group)
                        && scene.source.lines_of(known.expr.span).contains("TaskGroup")
                }) =>
            {
                Fate::Awaited(parent.expr.span)
            }
            _ if is_among(callee, &WRAPPERS) => {
                match onwards(is_among(callee, &["as_completed", "list"])) {
                    awaited @ Fate::Awaited(_) => awaited,
                    // A task that outlives the function runs whether or not it is awaited.
                    _ if is_among(callee, &["create_task", "ensure_future"])
                        && is_kept_on(scene, parent)
                        && !scene.wording.says("task/tasks/exception*/before/finish*/complete*") =>
                    {
                        Fate::Awaited(parent.expr.span)
                    }
                    _ => Fate::Unknown,
                }
            }
            _ if is_among(callee, &ONLY_LOOK) => Fate::Lost(parent.expr.span),
            _ => Fate::Unknown,
        },
        ExprKind::Attribute { name, .. } if is_collection && name == "append" => Fate::Lost(parent.expr.span),
        ExprKind::Attribute { name, .. } if matches!(name.as_str(), "close" | "send" | "__await__") => Fate::Unknown,
        ExprKind::Attribute { .. } | ExprKind::Subscript { .. } | ExprKind::Binary { .. } if !is_collection => {
            Fate::Lost(parent.expr.span)
        }
        ExprKind::Compare { .. } | ExprKind::Unary { .. } | ExprKind::Formatted { .. } => Fate::Lost(parent.expr.span),
        ExprKind::Logical { .. } | ExprKind::Conditional { .. } => onwards(is_collection),
        _ => Fate::Unknown,
    }
}

/// Awaited if every path from `made` passes a use that awaits it, and lost if no use could.
fn of_variable<'s>(scene: &Scene<'_, 's>, made: &Spot<'s>, target: &Expr, is_collection: bool, handovers: u32) -> Fate {
    let Some((name, function)) = target.as_name().zip(made.env.function()) else {
        return Fate::Unknown;
    };
    let (body, start) = (scene.source.body(function.def), made.expr.span.end);
    let is_own = made.env.scope().is_some_and(|scope| !scope.outer_names.contains(&name))
        && !function.def.params.iter().any(|param| param.name == name);
    let later = scene.spots.iter().filter(|spot| spot.expr.as_name() == Some(name) && spot.expr.span.start >= start);
    let mut whole = if is_own { Fate::Lost(made.stmt.span) } else { Fate::Unknown };
    for spot in later {
        match if spot.is_target { Fate::Unknown } else { fate(scene, spot, is_collection, handovers) } {
            _ if spot.is_target => return Fate::Unknown,
            Fate::Awaited(place) if is_sure(scene, body, made.expr.span, spot.expr.span, name) => {
                return Fate::Awaited(place);
            }
            Fate::Lost(place) if matches!(whole, Fate::Lost(_)) => whole = Fate::Lost(place),
            _ => whole = Fate::Unknown,
        }
    }
    // In a loop, an earlier line may run next.
    let is_read_earlier = scene.spots.iter().any(|spot| {
        spot.expr.as_name() == Some(name)
            && spot.expr.span.start < start
            && !spot.is_target
            && !made.stmt.span.contains(spot.expr.span)
            && !matches!(fate(scene, spot, is_collection, 1), Fate::Lost(_))
    });
    if is_read_earlier { Fate::Unknown } else { whole }
}

/// Whether control always gets from one place to the other, exceptions aside.
fn is_sure(scene: &Scene, body: &[Stmt], from: Span, to: Span, name: &str) -> bool {
    let mut is_sure = !leaves(body, Span { start: from.end, end: to.start });
    visit::scope_statements(body, &mut |stmt| {
        let mut is_inside = false;
        stmt.for_each_block(&mut |block| {
            let holds = |span| block.iter().any(|inner| inner.span.contains(span));
            is_inside |= holds(to) && !holds(from);
        });
        is_sure &= !is_inside
            || match &stmt.kind {
                StmtKind::If { branches, .. } => scene.text(&branches[0].test) == name,
                StmtKind::Try { body, .. } => body.iter().any(|inner| inner.span.contains(to)),
                StmtKind::For { iterable, .. } => iterable.span.contains(from),
                kind => matches!(kind, StmtKind::With { .. }),
            };
        // Each turn would replace the coroutine of the turn before.
        let is_repeated = matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. })
            && stmt.span.contains(from)
            && !stmt.span.contains(to);
        is_sure &= !is_repeated || scene.source.lines_of(from).contains(&format!("{name}."));
    });
    is_sure
}

fn leaves(block: &[Stmt], within: Span) -> bool {
    let mut leaves = false;
    visit::scope_statements(block, &mut |stmt| {
        leaves |= within.contains(stmt.span) && matches!(stmt.kind, StmtKind::Return(_) | StmtKind::Break)
    });
    leaves
}

fn returned<'s>(scene: &Scene<'_, 's>, spot: &Spot<'s>) -> Fate {
    let Some(function) = spot.env.function() else {
        return Fate::Unknown;
    };
    let found = callers(scene.project, &scene.survey, function);
    let before = |call: &crate::flow::paths::Leg| {
        scene.project.module(call.module).text()[..call.expr.span.start as usize].trim_end()
    };
    let is_declared = function
        .def
        .returns
        .as_ref()
        .is_some_and(|returns| ["Awaitable", "Coroutine"].iter().any(|word| scene.text(returns).contains(word)));
    let is_awaited_twice = |call| {
        before(call).strip_suffix("await").is_some_and(|rest| rest.trim_end_matches([' ', '(']).ends_with("await"))
    };
    match function.def.is_async {
        // Awaiting the function gives the caller a second coroutine.
        true if !is_declared && found.calls.iter().all(|(call, _)| !is_awaited_twice(call)) => {
            Fate::Lost(spot.stmt.span)
        }
        false
            if !found.has_others
                && !found.calls.is_empty()
                && found.calls.iter().all(|(call, _)| before(call).ends_with("await")) =>
        {
            Fate::Awaited(spot.stmt.span)
        }
        _ => Fate::Unknown,
    }
}
