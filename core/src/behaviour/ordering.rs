//! Where the order of a module's definitions matters.

use super::Found;
use super::functions::marker;
use super::rules::behaviour_changed;
use crate::change::{Comparison, Unit};
use crate::project::{ModuleId, Project, known};
use crate::python::{Expr, ExprKind, Span, Stmt, StmtKind};

/// `@app.get("/path")`.
pub fn is_route(decorator: &Expr) -> bool {
    let path = decorator.as_call().and_then(|(_, args)| args.first()?.value.as_str());
    path.is_some_and(|path| path.starts_with('/'))
}

/// The names that importing the module now reads before they are bound.
pub fn used_too_early<'s>(comparison: &Comparison<'s>, old: &Unit<'s>, new: &Unit<'s>) -> Vec<Found> {
    let later = early_uses(&comparison.after, new.module());
    let earlier = if later.is_empty() { Vec::new() } else { early_uses(&comparison.before, old.module()) };
    let report = |(name, span): (&str, Span)| {
        let message = format!("`{name}` is now read before it is defined");
        Found::new(&behaviour_changed::RULE, message, None, Some(&marker(new, span)))
    };
    later.into_iter().filter(|(name, _)| earlier.iter().all(|(known, _)| known != name)).map(report).collect()
}

fn early_uses<'s>(project: &Project<'s>, module: ModuleId) -> Vec<(&'s str, Span)> {
    let (scope, mut uses) = (project.scope(module), Vec::new());
    for stmt in project.module(module).top_level().iter().filter(|_| scope.stars.is_empty()) {
        let mut names = Vec::new();
        read_by_statement(stmt, &mut names);
        uses.extend(names.into_iter().filter(|&(name, _)| {
            let is_later = scope.history(name).first().is_some_and(|first| first.statement.start >= stmt.span.end);
            is_later && !known::is_builtin(name)
        }));
    }
    uses
}

/// Leaves out annotations, and whatever runs only under a condition.
fn read_by_statement<'s>(stmt: &'s Stmt, names: &mut Vec<(&'s str, Span)>) {
    match &stmt.kind {
        StmtKind::Function(def) => {
            let defaults = def.params.iter().filter_map(|param| param.default.as_ref());
            def.decorators.iter().chain(defaults).for_each(|expr| read_by(expr, names));
        }
        StmtKind::Class(def) => {
            stmt.for_each_expr(&mut |expr| read_by(expr, names));
            let (members, mut inner) = (crate::project::Scope::of_block(&def.body), Vec::new());
            def.body.iter().for_each(|member| read_by_statement(member, &mut inner));
            names.extend(inner.into_iter().filter(|(name, _)| members.history(name).is_empty()));
        }
        StmtKind::Assign { value: Some(value), .. } | StmtKind::Expr(value) => read_by(value, names),
        _ => {}
    }
}

fn read_by<'s>(expr: &'s Expr, names: &mut Vec<(&'s str, Span)>) {
    match &expr.kind {
        ExprKind::Name(name) => names.push((name, expr.span)),
        ExprKind::Lambda { .. } | ExprKind::Comprehension(_) => {}
        _ => expr.for_each_child(&mut |child| read_by(child, names)),
    }
}
