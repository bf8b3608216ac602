//! Calls that are not awaited and need to be, and the reverse, for `broken-call`.

use super::guards::{self, Guard};
use super::{Analysis, attributes, broken_call};
use crate::project::mentions::occurrences;
use crate::project::{FunctionRef, Place, Value};
use crate::python::{Expr, ExprKind, StmtKind, unparse};

/// Parts of the names of functions that take a coroutine.
const RUNNERS: [&str; 13] = [
    "run", "task", "gather", "wait", "future", "shield", "spawn", "schedule", "start", "async", "coro", "sync",
    "append",
];

#[derive(PartialEq)]
enum Use {
    Awaited,
    Discarded,
    /// Used in a way that no coroutine allows, or that tells nothing of its result.
    AsValue,
    /// Stored, returned or passed on, perhaps to be awaited.
    Kept,
}

pub(super) fn check<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, callee: &'s Expr, target: &Value<'s>) {
    let project = analysis.project;
    let Some(function) = function_of(target) else { return };
    let usage = use_of(place);
    let is_coroutine = function.def.is_async && !function.def.is_generator;
    if is_coroutine == (usage == Use::Awaited) {
        return;
    }
    let traits = project.traits(function);
    if traits.is_opaque || traits.wraps_result {
        return;
    }
    let earlier = analysis.comparison().and_then(|comparison| function_of(&comparison.earlier(target)));
    let has_switched = earlier.is_some_and(|earlier| earlier.def.is_async != function.def.is_async);
    let name = &function.def.name;
    let source = project.module(place.env.module);
    let (message, note, help) = match usage {
        Use::Awaited if has_switched && !may_return_awaitable(analysis, function) => {
            (format!("{name}() is no longer async, and is still awaited"), "no longer async here", "remove `await`")
        }
        Use::Awaited => return,
        _ if source.mentions("never awaited") || source.mentions("RuntimeWarning") => return,
        Use::Kept if !has_switched || !is_left_as_it_was(analysis, place) || is_awaited_later(analysis, place) => {
            return;
        }
        // A subclass may override it with a plain method.
        _ if !has_switched
            && matches!(target, Value::Method { receiver, .. } if !receiver.is_exact && !project.subclasses_defining(receiver.class, name).is_empty()) =>
        {
            return;
        }
        _ if has_switched => {
            (format!("{name}() is now async, and this call is not awaited"), "became async here", "await it")
        }
        _ => (format!("{name}() is async, and this call is not awaited"), "async here", "await it"),
    };
    if guards::against(analysis, place, "TypeError") == Guard::Expected
        || callee.as_attribute().is_some_and(|(_, name)| analysis.is_patched(place.env.module, name))
    {
        return;
    }
    let diagnostic = broken_call::RULE
        .at(project.locate(place.env.module, broken_call::name_span(callee)), message)
        .symbol(project.function_path(function));
    let diagnostic = diagnostic.evidence(project.locate(function.module, function.def.name_span), note).help(help);
    analysis.report(place.env.module, diagnostic, attributes::key_of(place), has_switched);
}

fn function_of<'s>(value: &Value<'s>) -> Option<FunctionRef<'s>> {
    match value {
        Value::Function(function) | Value::Method { function, .. } => Some(*function),
        _ => None,
    }
}

fn use_of(place: &Place) -> Use {
    let is_this = |expr: &Expr| expr.span == place.span();
    match place.parent_expr().map(|parent| &parent.kind) {
        Some(ExprKind::Await(_) | ExprKind::YieldFrom(_)) => Use::Awaited,
        Some(ExprKind::Attribute { name, .. })
            if matches!(name.as_str(), "send" | "throw" | "close" | "__await__") || name.starts_with("cr_") =>
        {
            Use::Kept
        }
        Some(ExprKind::Subscript { value, .. }) if !is_this(value) => Use::Kept,
        Some(
            ExprKind::Attribute { .. }
            | ExprKind::Subscript { .. }
            | ExprKind::Binary { .. }
            | ExprKind::Compare { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Formatted { .. },
        ) => Use::AsValue,
        Some(_) => Use::Kept,
        None => match &place.stmt.kind {
            StmtKind::Expr(_) => Use::Discarded,
            StmtKind::If { .. }
            | StmtKind::While { .. }
            | StmtKind::Assert { .. }
            | StmtKind::For { .. }
            | StmtKind::With { .. } => Use::AsValue,
            _ => Use::Kept,
        },
    }
}

/// Whether the statement was written for the function as it was.
fn is_left_as_it_was(analysis: &Analysis, place: &Place) -> bool {
    let source = analysis.project.module(place.env.module);
    let line = source.source(source.line_span(source.line_of(place.stmt.span.start)).to(place.span())).trim();
    analysis
        .comparison()
        .and_then(|comparison| Some(comparison.before.module(comparison.earlier_module(place.env.module)?)))
        .is_some_and(|earlier| earlier.mentions(line))
}

fn is_awaited_later(analysis: &Analysis, place: &Place) -> bool {
    let project = analysis.project;
    let runs = |name: &str| RUNNERS.iter().any(|runner| name.to_ascii_lowercase().contains(runner));
    let mut holders = place.enclosing().filter_map(|outer| outer.expr);
    if holders.any(|outer| {
        matches!(outer.kind, ExprKind::Await(_) | ExprKind::Lambda { .. })
            || outer.as_call().and_then(|(callee, _)| callee.last_name()).is_some_and(runs)
    }) {
        return true;
    }
    let awaits = |text: &str, name: &str| {
        occurrences(text, name).any(|at| {
            let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
            !line.contains("def ")
                && (line.contains("await")
                    || line.contains("asyncio")
                    || line.contains("iscoroutine")
                    || line.strip_suffix('(').is_some_and(runs))
        })
    };
    let source = project.module(place.env.module);
    match (&place.stmt.kind, place.env.function()) {
        (StmtKind::Return(_), Some(user)) if !user.def.is_async => {
            user.def.returns.as_ref().is_some_and(names_awaitable)
                || project
                    .mentioning(&user.def.name)
                    .any(|module| awaits(project.module(module).text(), &user.def.name))
        }
        (StmtKind::Assign { targets, .. }, user) => {
            let rest = &source.text()
                [place.stmt.span.end as usize..user.map_or(source.text().len(), |user| user.def.span.end as usize)];
            targets.iter().filter_map(Expr::last_name).any(|name| awaits(rest, name))
        }
        _ => false,
    }
}

fn may_return_awaitable<'s>(analysis: &Analysis<'_, 's>, function: FunctionRef<'s>) -> bool {
    if let Some(returns) = &function.def.returns {
        return names_awaitable(returns);
    }
    // Dropping `async` and `await` together passes the awaitable on.
    let used_to_await = analysis
        .comparison()
        .and_then(|comparison| Some((comparison, comparison.earlier_function(function)?)))
        .is_none_or(|(comparison, earlier)| {
            comparison.before.module(earlier.module).source(earlier.def.span).contains("await ")
        });
    let is_opaque = |result: &&Expr| {
        matches!(
            result.kind,
            ExprKind::Call { .. } | ExprKind::Name(_) | ExprKind::Attribute { .. } | ExprKind::Conditional { .. }
        )
    };
    let results = analysis.project.results(function).1;
    results.iter().any(is_opaque)
        && (used_to_await || results.iter().any(|result| RUNNERS.iter().any(|runner| unparse(result).contains(runner))))
}

fn names_awaitable(annotation: &Expr) -> bool {
    ["Awaitable", "Coroutine", "Future", "Task", "Any"].iter().any(|word| unparse(annotation).contains(word))
}
