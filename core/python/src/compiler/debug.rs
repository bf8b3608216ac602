//! `__debug__` is a constant, so nothing may bind it.

use crate::problem::{Parsed, invalid};
use crate::{Arg, ArgKind, Expr, ExprKind, Name, Param, Stmt, StmtKind, visit};

pub const NAME: &str = "__debug__";

pub fn check(stmt: &Stmt) -> Parsed<()> {
    let is_it = |name: &Name| name == NAME;
    let mut is_bound = match &stmt.kind {
        StmtKind::Function(function) => is_it(&function.name) || has_parameter(&function.params),
        StmtKind::Class(class) => is_it(&class.name) || has_keyword(&class.args),
        StmtKind::TypeAlias { name, .. } => is_it(name),
        StmtKind::Delete(targets) => targets.iter().any(|target| target.as_name() == Some(NAME)),
        StmtKind::Import(names) | StmtKind::ImportFrom { names, .. } => {
            names.iter().any(|item| is_it(item.alias.as_ref().unwrap_or(&item.name)))
        }
        StmtKind::Try { handlers, .. } => handlers.iter().flat_map(|handler| &handler.name).any(is_it),
        StmtKind::Match { cases, .. } => cases.iter().flat_map(|case| &case.captures).any(is_it),
        // Some versions let an attribute of this name be augmented.
        StmtKind::AugAssign { target, .. } if target.as_name().is_none() => return Ok(()),
        _ => false,
    };
    stmt.for_each_target(&mut |target| is_bound |= is_target(target));
    stmt.for_each_expr(&mut |expr| visit::expressions(expr, &mut |part| is_bound |= binds(part)));
    if is_bound { invalid(stmt.span, "`__debug__` cannot be assigned or deleted") } else { Ok(()) }
}

fn binds(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Named { name, .. } => name == NAME,
        ExprKind::Lambda { params, .. } => has_parameter(params),
        ExprKind::Call { args, .. } => has_keyword(args),
        ExprKind::Comprehension(inner) => inner.clauses.iter().any(|clause| is_target(&clause.target)),
        _ => false,
    }
}

fn is_target(target: &Expr) -> bool {
    let mut found = false;
    target.for_each_unpacked(&mut |leaf| {
        found |= matches!(&leaf.kind, ExprKind::Name(name) | ExprKind::Attribute { name, .. } if name == NAME);
    });
    found
}

fn has_parameter(params: &[Param]) -> bool {
    params.iter().any(|param| param.name == NAME)
}

fn has_keyword(args: &[Arg]) -> bool {
    args.iter().any(|arg| matches!(&arg.kind, ArgKind::Keyword(name) if name == NAME))
}
