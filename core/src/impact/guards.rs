//! Whether the code around a place expects it to fail.

use super::Analysis;
use crate::project::{Place, Project, known};
use crate::python::{Expr, ExprKind, Stmt, StmtKind, positional, visit};

/// Parts of the names of calls and context managers that take an exception to expect.
const EXPECTING: [&str; 6] = ["raises", "Raises", "suppress", "xfail", "expect", "throws"];
/// Parts of the names of decorators whose test does not run, or is meant to fail.
const DISABLING: [&str; 4] = ["xfail", "XFAIL", "expectedFailure", "SKIP"];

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
    let (span, source) = (place.span(), project.module(place.env.module));
    let in_block = |block: &[Stmt]| block.iter().any(|stmt| stmt.span.contains(span));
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
            (None, StmtKind::Try { body, handlers, .. }) if in_block(body) => {
                let catches = handlers.iter().map(|handler| {
                    handler.exception.as_ref().map_or(Guard::Blanket, |caught| catches(caught, exception))
                });
                catches.max().unwrap_or(Guard::Absent)
            }
            (None, StmtKind::With { items, body, .. }) if in_block(body) => {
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

fn catches(caught: &Expr, exception: &str) -> Guard {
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
    crate::project::mentions::occurrences(source.text(), name).any(|at| {
        let line = source.source(source.line_span(source.line_of(at as u32)));
        source.text()[..at].ends_with(['"', '\''])
            && ["hasattr", "getattr", "dir(", "vars(", "__dict__", "globals()", "signature"]
                .iter()
                .any(|probe| line.contains(probe))
    })
}

/// Whether an enclosing test picks between versions, platforms or types, so that this place may never run.
pub fn is_alternative(place: &Place) -> bool {
    let mut tests = Vec::new();
    for outer in place.enclosing() {
        match (outer.expr.map(|expr| &expr.kind), &outer.stmt.kind) {
            (Some(ExprKind::Conditional { test, .. }), _) => tests.push(&**test),
            (Some(ExprKind::Logical { operands, .. }), _) => {
                tests.extend(operands.iter().filter(|operand| operand.span.end < place.span().start))
            }
            (None, StmtKind::If { branches, .. }) => tests
                .extend(branches.iter().map(|branch| &branch.test).filter(|test| test.span.end < place.span().start)),
            (None, StmtKind::Function(def)) => {
                tests.extend(def.decorators.iter().filter(|decorator| {
                    decorator.without_call().last_name().is_some_and(|name| name.starts_with("skip"))
                }))
            }
            (None, StmtKind::Try { handlers, .. }) => {
                let falls_back = |caught: &Expr| {
                    ["ModuleNotFoundError", "AttributeError", "TypeError", "NameError"]
                        .iter()
                        .any(|error| catches(caught, error) == Guard::Expected)
                };
                let mut around =
                    handlers.iter().filter(|handler| handler.body.iter().any(|stmt| stmt.span.contains(place.span())));
                if around.any(|handler| handler.exception.as_ref().is_some_and(falls_back)) {
                    return true;
                }
            }
            _ => {}
        }
    }
    let mut is_alternative = false;
    for test in tests {
        visit::expressions(test, &mut |part| {
            let name = part.last_name().unwrap_or_default().to_ascii_lowercase();
            is_alternative |= name.contains("version")
                || name.starts_with("py2")
                || name.starts_with("py3")
                || matches!(&*name, "platform" | "hasattr" | "signature");
        });
    }
    is_alternative
}
