//! Walks over statements and expressions, in source order.

use super::{Expr, ExprKind, Param, Stmt, StmtKind, StringPart};

/// Every statement of a block at any depth, class bodies included, function bodies not.
pub fn statements<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.for_each_block(&mut |inner| statements(inner, visit));
    }
}

/// Like `statements`, but without class bodies: the statements that run in the block's own scope.
pub fn scope_statements<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        if !matches!(stmt.kind, StmtKind::Class(_)) {
            stmt.for_each_block(&mut |inner| scope_statements(inner, visit));
        }
    }
}

/// An expression and all inside it, parents first.
pub fn expressions<'a>(expr: &'a Expr, visit: &mut impl FnMut(&'a Expr)) {
    visit(expr);
    expr.for_each_child(&mut |child| expressions(child, visit));
}

impl Stmt {
    /// The blocks directly inside, except a function's body.
    pub fn for_each_block<'a>(&'a self, visit: &mut dyn FnMut(&'a [Stmt])) {
        match &self.kind {
            StmtKind::Class(class) => visit(&class.body),
            StmtKind::If { branches, orelse } => {
                branches.iter().for_each(|branch| visit(&branch.body));
                visit(orelse);
            }
            StmtKind::While { body, orelse, .. } | StmtKind::For { body, orelse, .. } => {
                visit(body);
                visit(orelse);
            }
            StmtKind::With { body, .. } => visit(body),
            StmtKind::Try { body, handlers, orelse, finally } => {
                visit(body);
                handlers.iter().for_each(|handler| visit(&handler.body));
                visit(orelse);
                visit(finally);
            }
            StmtKind::Match { cases, .. } => cases.iter().for_each(|case| visit(&case.body)),
            _ => {}
        }
    }

    /// The expressions of the statement's own lines, not those in its blocks.
    pub fn for_each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            StmtKind::Function(function) => {
                function
                    .decorators
                    .iter()
                    .chain(parameter_exprs(&function.params))
                    .chain(&function.returns)
                    .for_each(visit);
            }
            StmtKind::Class(class) => {
                class.decorators.iter().chain(class.args.iter().map(|arg| &arg.value)).for_each(visit)
            }
            StmtKind::Assign { targets, annotation, value } => {
                targets.iter().chain(annotation.as_deref()).chain(value).for_each(visit)
            }
            StmtKind::AugAssign { target, value, .. } => [&**target, value].into_iter().for_each(visit),
            StmtKind::TypeAlias { value, .. } | StmtKind::Expr(value) | StmtKind::While { test: value, .. } => {
                visit(value)
            }
            StmtKind::Return(value) => value.iter().for_each(visit),
            StmtKind::Raise { exception, cause } => exception.iter().chain(cause.as_deref()).for_each(visit),
            StmtKind::Assert { test, message } => [test].into_iter().chain(message.as_deref()).for_each(visit),
            StmtKind::Delete(targets) => targets.iter().for_each(visit),
            StmtKind::If { branches, .. } => branches.iter().for_each(|branch| visit(&branch.test)),
            StmtKind::For { target, iterable, .. } => [&**target, &**iterable].into_iter().for_each(visit),
            StmtKind::With { items, .. } => {
                items.iter().flat_map(|item| [&item.manager].into_iter().chain(&item.target)).for_each(visit)
            }
            StmtKind::Try { handlers, .. } => handlers.iter().flat_map(|handler| &handler.exception).for_each(visit),
            StmtKind::Match { subject, cases } => {
                visit(subject);
                cases.iter().flat_map(|case| case.values.iter().chain(&case.guard)).for_each(visit);
            }
            _ => {}
        }
    }

    /// What the statement itself assigns to, with tuples unpacked: names, attributes and subscripts.
    pub fn for_each_target<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            StmtKind::Assign { targets, .. } => targets.iter().for_each(|target| target.for_each_unpacked(visit)),
            StmtKind::AugAssign { target, .. } | StmtKind::For { target, .. } => target.for_each_unpacked(visit),
            StmtKind::With { items, .. } => {
                items.iter().flat_map(|item| &item.target).for_each(|target| target.for_each_unpacked(visit))
            }
            _ => {}
        }
    }
}

impl Expr {
    pub fn for_each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Name(_) | ExprKind::Literal(_) | ExprKind::Yield(None) => {}
            ExprKind::Attribute { value, .. }
            | ExprKind::Starred(value)
            | ExprKind::Named { value, .. }
            | ExprKind::Unary { operand: value, .. }
            | ExprKind::Await(value)
            | ExprKind::Yield(Some(value))
            | ExprKind::YieldFrom(value) => visit(value),
            ExprKind::Call { callee, args } => {
                visit(callee);
                args.iter().for_each(|arg| visit(&arg.value));
            }
            ExprKind::Subscript { value, index } => [&**value, &**index].into_iter().for_each(visit),
            ExprKind::Slice(bounds) => bounds.iter().flatten().for_each(visit),
            ExprKind::Formatted { parts, .. } => {
                for part in parts {
                    if let StringPart::Value(value) = part {
                        visit(value);
                    }
                }
            }
            ExprKind::Tuple(items)
            | ExprKind::List(items)
            | ExprKind::Set(items)
            | ExprKind::Logical { operands: items, .. } => {
                items.iter().for_each(visit);
            }
            ExprKind::Dict(items) => items.iter().flat_map(|(key, value)| key.iter().chain([value])).for_each(visit),
            ExprKind::Binary { first, rest } | ExprKind::Compare { first, rest } => {
                visit(first);
                rest.iter().for_each(|(_, operand)| visit(operand));
            }
            ExprKind::Conditional { test, then, otherwise } => {
                [&**then, &**test, &**otherwise].into_iter().for_each(visit)
            }
            ExprKind::Lambda { params, body } => parameter_exprs(params).chain([&**body]).for_each(visit),
            ExprKind::Comprehension(comprehension) => {
                comprehension.key.iter().chain([&comprehension.element]).for_each(&mut *visit);
                for clause in &comprehension.clauses {
                    [&clause.target, &clause.iterable].into_iter().chain(&clause.conditions).for_each(&mut *visit);
                }
            }
        }
    }

    /// The leaves of an assignment's target.
    pub fn for_each_unpacked<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match &self.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                items.iter().for_each(|item| item.for_each_unpacked(visit))
            }
            ExprKind::Starred(inner) => inner.for_each_unpacked(visit),
            _ => visit(self),
        }
    }
}

fn parameter_exprs(params: &[Param]) -> impl Iterator<Item = &Expr> {
    params.iter().flat_map(|param| param.annotation.iter().chain(&param.default))
}
