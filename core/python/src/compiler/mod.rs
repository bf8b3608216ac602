//! Statements that parse, but that CPython's compiler refuses where they stand.

mod blocks;
mod debug;
mod outer;
mod scopes;

pub use self::scopes::check_type;
use self::scopes::{Context, Scope};
use super::problem::{Parsed, invalid};
use super::{Expr, ExprKind, Module, Stmt, StmtKind, visit};

const FUTURE_FEATURES: &str = "nested_scopes generators division absolute_import with_statement print_function \
    unicode_literals barry_as_FLUFL generator_stop annotations";

/// What marks a notebook that was saved as Python. Its cells may await outside any function.
const CELL_MARKS: [&str; 3] = ["# %%", "# In[", "# Databricks notebook source"];

/// Every body in the module must have parsed.
pub fn check(module: &Module) -> Parsed<()> {
    let block = module.top_level();
    let is_docstring = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Expr(text) if text.as_str().is_some());
    let code = &block[usize::from(block.first().is_some_and(is_docstring))..];
    let prologue = code.iter().take_while(|stmt| is_future_import(stmt)).last();
    let scoped = module.scoped_statements();
    let is_notebook = !scoped.is_empty() && CELL_MARKS.iter().any(|mark| module.mentions(mark));
    let checker = Checker {
        module,
        prologue_end: prologue.map_or(0, |stmt| stmt.span.end),
        scoped,
        has_debug: module.mentions(debug::NAME),
    };
    checker.scope(block, Context { may_await: is_notebook, ..Context::of(Scope::Module) })?;
    outer::check(module)
}

struct Checker<'m> {
    module: &'m Module,
    /// Where the leading `__future__` imports end.
    prologue_end: u32,
    /// Where the few statements start whose expressions need a look.
    scoped: Vec<u32>,
    has_debug: bool,
}

impl Checker<'_> {
    fn scope(&self, block: &[Stmt], context: Context) -> Parsed<()> {
        let mut result = blocks::check(block);
        let mut returned = None;
        visit::scope_statements(block, &mut |stmt| {
            if result.is_ok() {
                result = self.statement(stmt, context);
            }
            if let StmtKind::Return(Some(_)) = stmt.kind {
                returned.get_or_insert(stmt.span);
            }
        });
        match returned.filter(|_| context.scope == Scope::AsyncFunction && yields(block)) {
            Some(span) => result.and(invalid(span, "an async generator cannot return a value")),
            None => result,
        }
    }

    fn statement(&self, stmt: &Stmt, context: Context) -> Parsed<()> {
        let next_scoped = self.scoped.get(self.scoped.partition_point(|&start| start < stmt.span.start));
        if next_scoped.is_some_and(|&start| start < stmt.span.end) {
            context.statement(stmt)?;
        }
        if self.has_debug {
            debug::check(stmt)?;
        }
        match &stmt.kind {
            StmtKind::Function(function) => {
                let scope = if function.is_async { Scope::AsyncFunction } else { Scope::Function };
                self.scope(self.module.body(function), Context::of(scope))
            }
            StmtKind::Class(class) => self.scope(&class.body, Context::of(Scope::Class)),
            StmtKind::ImportFrom { names, .. } if is_future_import(stmt) => {
                if stmt.span.end > self.prologue_end {
                    return invalid(stmt.span, "`from __future__` imports must come first in the file");
                }
                match names.iter().find(|alias| FUTURE_FEATURES.split(' ').all(|feature| alias.name != feature)) {
                    Some(unknown) => invalid(unknown.span, format!("`__future__` has no feature `{}`", unknown.name)),
                    None => Ok(()),
                }
            }
            StmtKind::ImportFrom { names, .. }
                if context.scope != Scope::Module && names.iter().any(|alias| alias.name == "*") =>
            {
                invalid(stmt.span, "`import *` is allowed only at the top level")
            }
            _ => Ok(()),
        }
    }
}

fn is_future_import(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::ImportFrom { level: 0, module, .. } if module == "__future__")
}

/// Unlike `Function::is_generator`, this is not misled by a `yield` in a lambda.
fn yields(body: &[Stmt]) -> bool {
    fn is_in(expr: &Expr) -> bool {
        let mut found = matches!(expr.kind, ExprKind::Yield(_));
        if !matches!(expr.kind, ExprKind::Lambda { .. }) {
            expr.for_each_child(&mut |child| found |= is_in(child));
        }
        found
    }
    let mut found = false;
    visit::scope_statements(body, &mut |stmt| stmt.for_each_expr(&mut |expr| found |= is_in(expr)));
    found
}
