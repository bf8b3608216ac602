//! The order of a statement's clauses, the jumps out of them, and how deep they nest.

use crate::problem::{Parsed, invalid};
use crate::{Case, Handler, Stmt, StmtKind};

/// The most loops, `with` items and `try` statements that any CPython nests in one scope.
const MAX_NESTED: usize = 21;

/// One scope's statements.
pub fn check(block: &[Stmt]) -> Parsed<()> {
    Nest::default().block(block)
}

#[derive(Clone, Copy, Default)]
struct Nest {
    depth: usize,
    in_group_handler: bool,
    /// Whether the nearest loop is outside an `except*`.
    is_cut_from_loop: bool,
}

impl Nest {
    fn block(self, block: &[Stmt]) -> Parsed<()> {
        block.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn statement(self, stmt: &Stmt) -> Parsed<()> {
        let deeper = |by: usize| match self.depth + by {
            depth @ ..=MAX_NESTED => Ok(Self { depth, ..self }),
            _ => invalid(stmt.span, "too many nested loops, `with` items and `try` statements for Python"),
        };
        match &stmt.kind {
            StmtKind::Return(_) if self.in_group_handler => invalid(stmt.span, "`return` cannot leave an `except*`"),
            StmtKind::Break | StmtKind::Continue if self.is_cut_from_loop => {
                invalid(stmt.span, "this statement cannot leave an `except*`")
            }
            StmtKind::While { body, orelse, .. } | StmtKind::For { body, orelse, .. } => {
                Self { is_cut_from_loop: false, ..deeper(1)? }.block(body)?;
                self.block(orelse)
            }
            StmtKind::With { items, body, .. } => deeper(items.len())?.block(body),
            StmtKind::Try { body, handlers, orelse, finally } => {
                check_handlers(handlers)?;
                let inner = deeper(1)?;
                inner.block(body)?;
                let group = Self { in_group_handler: true, is_cut_from_loop: true, ..inner };
                for handler in handlers {
                    if handler.is_group { group } else { inner }.block(&handler.body)?;
                }
                self.block(orelse).and_then(|()| self.block(finally))
            }
            StmtKind::If { branches, orelse } => {
                branches.iter().try_for_each(|branch| self.block(&branch.body))?;
                self.block(orelse)
            }
            StmtKind::Match { cases, .. } => {
                check_cases(cases)?;
                cases.iter().try_for_each(|case| self.block(&case.body))
            }
            _ => Ok(()),
        }
    }
}

fn check_handlers(handlers: &[Handler]) -> Parsed<()> {
    handlers.windows(2).try_for_each(|pair| match pair {
        [first, second] if first.is_group != second.is_group => {
            invalid(second.span, "one `try` cannot have both `except` and `except*`")
        }
        [Handler { exception: None, span, .. }, _] => invalid(*span, "a bare `except:` must be the last"),
        _ => Ok(()),
    })
}

fn check_cases(cases: &[Case]) -> Parsed<()> {
    match cases.iter().rev().skip(1).rfind(|case| case.guard.is_none() && case.matches_anything) {
        Some(case) => invalid(case.span, "a bare name matches anything, so the later cases cannot be reached"),
        None => Ok(()),
    }
}
