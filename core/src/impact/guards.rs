//! Whether the code around a place expects it to fail.

use super::Analysis;
use crate::project::mentions::occurrences;
use crate::project::{Place, Project, Value, known};
use crate::python::{Expr, ExprKind, Span, Stmt, StmtKind, positional, visit};

/// Parts of the names of calls and context managers that take an exception to expect.
const EXPECTING: [&str; 6] = ["raises", "Raises", "suppress", "xfail", "expect", "throws"];
/// Parts of the names of decorators whose test does not run, or is meant to fail.
const DISABLING: [&str; 6] = ["xfail", "XFAIL", "expectedFailure", "SKIP", "only_type_check", "type_check_only"];
/// What a handler catches in order to try another way.
const FALLBACKS: [&str; 4] = ["ModuleNotFoundError", "AttributeError", "TypeError", "NameError"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guard {
    Absent,
    /// Only by a handler for any exception, which hides a fault rather than expects it.
    Blanket,
    Expected,
}

/// How the built-in `exception`, raised at this place, would be met.
pub(super) fn against(analysis: &Analysis, place: &Place, exception: &str) -> Guard {
    let project = analysis.project;
    // Where another exception is expected, it may come first. Only a change can show that the code used to get here.
    let expectation = |call: &Expr, exception| match expectation(call, exception) {
        Some(Guard::Absent) if !analysis.is_audit() => Guard::Absent,
        Some(_) => Guard::Expected,
        None => Guard::Absent,
    };
    let source = project.module(place.env.module);
    let mut guard = Guard::Absent;
    let mut is_deferred = false;
    for outer in place.enclosing() {
        let found = match (outer.expr, &outer.stmt.kind) {
            (Some(Expr { kind: ExprKind::Lambda { .. }, .. }), _) => {
                is_deferred = true;
                Guard::Absent
            }
            (Some(call), _) if is_deferred => expectation(call, exception),
            (Some(_), _) => Guard::Absent,
            (None, StmtKind::Try { body, handlers, .. }) if holds(body, place) => {
                let catches = handlers.iter().map(|handler| {
                    let raises = matches!(handler.body.last(), Some(Stmt { kind: StmtKind::Raise { .. }, .. }));
                    match handler.exception.as_ref().map_or(Guard::Blanket, |caught| catches(caught, exception)) {
                        Guard::Blanket if raises => Guard::Absent,
                        guard => guard,
                    }
                });
                catches.max().unwrap_or(Guard::Absent)
            }
            (None, StmtKind::With { items, body, .. }) if holds(body, place) => {
                items.iter().map(|item| expectation(&item.manager, exception)).max().unwrap_or(Guard::Absent)
            }
            (None, StmtKind::Function(def)) => {
                let is_disabled = def.decorators.iter().any(|decorator| {
                    let name = decorator.without_call().last_name().unwrap_or_default();
                    name == "skip"
                        || DISABLING.iter().any(|word| name.contains(word))
                        || expectation(decorator, exception) == Guard::Expected
                });
                // An inner function or a lambda may be handed to whatever expects the exception.
                let is_handed_on =
                    std::mem::replace(&mut is_deferred, true) && source.source(def.span).contains(exception);
                if is_disabled || is_handed_on { Guard::Expected } else { Guard::Absent }
            }
            _ => Guard::Absent,
        };
        guard = guard.max(found);
    }
    guard
}

/// `None` unless the call or context manager is one that expects an exception.
fn expectation(call: &Expr, exception: &str) -> Option<Guard> {
    let name = call.without_call().last_name().filter(|name| EXPECTING.iter().any(|word| name.contains(word)))?;
    // A parametrised test passes `pytest.raises(...)` or a null context, and so has no arguments here.
    let args = call.as_call().map_or(&[][..], |(_, args)| args);
    let expected = positional(args).take(if name == "suppress" { usize::MAX } else { 1 });
    Some(expected.map(|caught| catches(caught, exception)).max().unwrap_or(Guard::Expected))
}

pub fn catches(caught: &Expr, exception: &str) -> Guard {
    if let Some(choices) = caught.as_items() {
        return choices.iter().map(|choice| catches(choice, exception)).max().unwrap_or(Guard::Absent);
    }
    match caught.last_name() {
        Some("Exception" | "BaseException") => Guard::Blanket,
        Some(name) if known::exception_ancestry(exception).any(|ancestor| ancestor == name) => Guard::Expected,
        Some(name) if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) => Guard::Absent,
        // A variable may hold any exception.
        _ => Guard::Expected,
    }
}

/// Whether the code asks for an attribute by name first, as `hasattr` does, in this function or at module level.
pub fn is_probed(project: &Project, place: &Place, name: &str) -> bool {
    let module = place.env.module;
    let source = project.module(module);
    occurrences(source.text(), name).any(|at| {
        let line = || source.lines_of(Span::new(at, at));
        source.text()[..at].ends_with(['"', '\''])
            && ["hasattr", "getattr", "dir(", "vars(", "__dict__", "globals()", "signature"]
                .iter()
                .any(|probe| line().contains(probe))
    })
}

/// Whether an enclosing test or handler picks between versions, platforms or features, so that this may never run.
pub fn is_alternative(place: &Place) -> bool {
    is_chosen(place, None)
}

/// As `is_alternative`. But a fault that a change is seen to cause strikes on whichever platform runs it, so then only
/// a choice of version counts, or one that looks at the project's own code.
pub fn may_never_run<'s>(project: &Project<'s>, place: &Place<'_, 's>, is_caused: bool) -> bool {
    is_chosen(place, is_caused.then_some(project))
}

fn is_chosen<'s>(place: &Place<'_, 's>, own_code: Option<&Project<'s>>) -> bool {
    let is_choice = |test: &'s Expr| {
        let mut is_choice = false;
        visit::expressions(test, &mut |part| {
            let name = part.without_call().last_name().unwrap_or_default();
            let lower = name.to_ascii_lowercase();
            let probed = part.as_call().and_then(|(_, args)| positional(args).next());
            let probes = |project: &Project<'s>| {
                probed.is_some_and(|object| {
                    !matches!(project.eval(place.env, object), Value::Unknown | Value::External(_))
                })
            };
            is_choice |= match name {
                "__version__" | "version_info" | "signature" => true,
                "hasattr" => own_code.is_none_or(probes),
                _ if name.contains("VERSION") || lower.starts_with("py2") || lower.starts_with("py3") => true,
                _ => own_code.is_none() && (lower.contains("version") || lower == "platform"),
            };
        });
        is_choice
    };
    let is_earlier_choice = |test: &'s Expr| test.span.end < place.span().start && is_choice(test);
    place.enclosing().any(|outer| match (outer.expr.map(|expr| &expr.kind), &outer.stmt.kind) {
        (Some(ExprKind::Conditional { test, .. }), _) => is_choice(test),
        (Some(ExprKind::Logical { operands, .. }), _) => operands.iter().any(is_earlier_choice),
        (None, StmtKind::If { branches, .. }) => branches.iter().any(|branch| is_earlier_choice(&branch.test)),
        (None, StmtKind::Function(def)) => def.decorators.iter().any(|decorator| {
            decorator.without_call().last_name().is_some_and(|name| name.starts_with("skip")) && is_choice(decorator)
        }),
        (None, StmtKind::Try { body, handlers, .. }) => {
            let falls_back = |caught: &Expr| FALLBACKS.iter().any(|error| catches(caught, error) == Guard::Expected);
            let mut around = handlers.iter().filter(|handler| holds(&handler.body, place));
            around.any(|handler| handler.exception.as_ref().is_some_and(falls_back))
                && own_code.is_none_or(|project| body.iter().any(|stmt| tries_another_way(project, place, stmt)))
        }
        _ => false,
    })
}

/// Whether a statement imports from the project, or uses the same object as the place that falls back from it.
fn tries_another_way(project: &Project, place: &Place, stmt: &Stmt) -> bool {
    let (module, root) = (place.env.module, place.expr.and_then(|expr| expr.without_call().root_name()));
    project.imported_by_statement(module, stmt).iter().any(|found| found.module.is_some())
        || root.is_some_and(|root| occurrences(project.module(module).source(stmt.span), root).next().is_some())
}

fn holds(block: &[Stmt], place: &Place) -> bool {
    block.iter().any(|stmt| stmt.span.contains(place.span()))
}
