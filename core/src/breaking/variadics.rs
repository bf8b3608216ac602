//! What a function does with its `*args` or `**kwargs`, which tells what callers can have passed there.

use crate::project::{Parameter, Project, Signature};
use crate::python::{ArgKind, Expr, ExprKind, Op, Stmt, StmtKind, positional, visit};

#[derive(Default)]
pub(super) struct Intake<'s> {
    /// The keywords that it reads by name.
    pub keys: Vec<&'s str>,
    /// It passes them on to a call, which decides what is accepted.
    pub is_forwarded: bool,
    /// It works on the whole collection, so it takes any number, or any names.
    pub is_open: bool,
}

impl<'s> Intake<'s> {
    pub fn of(project: &Project<'s>, signature: &Signature<'s>, param: &Parameter<'s>) -> Self {
        let mut intake = Self::default();
        let Some(function) = signature.function else { return intake };
        let mut rejects_some = false;
        visit::statements(project.module(function.module).body(function.def), &mut |stmt| {
            rejects_some |= raises_type_error(stmt);
            intake.is_open |= match &stmt.kind {
                StmtKind::For { iterable, .. } => is_whole(iterable, param.name),
                StmtKind::Return(Some(value)) => is_whole(value, param.name),
                StmtKind::Assign { targets, value: Some(value), .. } => {
                    is_whole(value, param.name) && targets.iter().all(|target| target.as_items().is_none())
                }
                _ => false,
            };
            stmt.for_each_expr(&mut |root| visit::expressions(root, &mut |expr| intake.note(expr, param.name)));
        });
        intake.is_open &= !rejects_some && !intake.is_forwarded;
        intake
    }

    fn note(&mut self, expr: &'s Expr, name: &str) {
        let is_it = |expr: &Expr| expr.as_name() == Some(name);
        match &expr.kind {
            ExprKind::Subscript { value, index } if is_it(value) => self.keys.extend(index.as_str()),
            ExprKind::Compare { first, rest } if matches!(&rest[..], [(Op::In | Op::NotIn, all)] if is_it(all)) => {
                self.keys.extend(first.as_str());
            }
            ExprKind::Call { callee, args } => {
                if matches!(callee.as_attribute(), Some((all, "get" | "pop")) if is_it(all)) {
                    self.keys.extend(positional(args).next().and_then(Expr::as_str));
                }
                self.is_forwarded |= args.iter().any(|arg| match &arg.value.kind {
                    ExprKind::Starred(all) => is_it(all),
                    _ => arg.kind == ArgKind::Mapping && is_it(&arg.value),
                });
                self.is_open |= callee.as_name() != Some("len") && positional(args).any(|arg| is_whole(arg, name));
            }
            ExprKind::Comprehension(inner) => {
                self.is_open |= inner.clauses.iter().any(|clause| is_whole(&clause.iterable, name));
            }
            ExprKind::Dict(items) => self.is_open |= items.iter().any(|(_, value)| is_it(value)),
            _ => {}
        }
    }
}

/// `name`, or a view of it such as `name.items()`.
fn is_whole(expr: &Expr, name: &str) -> bool {
    match expr.as_call().and_then(|(callee, _)| callee.as_attribute()) {
        Some((all, "items" | "keys" | "values" | "copy")) => all.as_name() == Some(name),
        _ => expr.as_name() == Some(name),
    }
}

fn raises_type_error(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Raise { exception: Some(raised), .. } if raised.without_call().as_name() == Some("TypeError"))
}
