//! The ways out of a function that are taken while a variable's resource is open.

use super::scene::Scene;
use crate::project::mentions::occurrences;
use crate::python::{Expr, ExprKind, Op, Span, Stmt, StmtKind, visit};

pub const CLOSERS: [&str; 4] = ["close", "aclose", "release", "quit"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// By `return`, `raise` or the end of the function.
    Plainly,
    Break,
    Continue,
    /// By an exception from a call.
    Failure,
}

/// Follows one variable through a function.
pub struct Watch<'w, 's> {
    pub scene: &'w Scene<'w, 's>,
    pub opening: Span,
    pub variable: &'s str,
    /// The ways out that are taken while it is open.
    pub exits: Vec<(Way, Span)>,
    pub closes: Vec<Span>,
}

impl<'s> Watch<'_, 's> {
    /// Returns whether the block can end with the resource open.
    pub fn block(&mut self, block: &'s [Stmt], is_open: bool, with_closes: bool) -> bool {
        block.iter().fold(is_open, |is_open, stmt| self.statement(stmt, is_open, with_closes))
    }

    fn statement(&mut self, stmt: &'s Stmt, mut is_open: bool, with_closes: bool) -> bool {
        if let Some(close) = self.close_in(stmt, with_closes).filter(|_| is_open) {
            self.closes.push(close);
            return false;
        }
        let (mut calls, mut rebinds) = (false, false);
        stmt.for_each_expr(&mut |root| {
            visit::expressions(root, &mut |part| {
                calls |= part.as_call().is_some()
                    || matches!(
                        part.kind,
                        ExprKind::Subscript { .. } | ExprKind::Yield(_) | ExprKind::YieldFrom(_) | ExprKind::Await(_)
                    )
            })
        });
        stmt.for_each_target(&mut |target| rebinds |= self.scene.text(target) == self.variable);
        if is_open && (calls || rebinds) {
            self.exits.push((
                if rebinds && !self.scene.source.source(stmt.span).contains(&format!("({}", self.variable)) {
                    Way::Plainly
                } else {
                    Way::Failure
                },
                stmt.span,
            ));
        }
        is_open |= stmt.span == self.opening;
        let first = self.exits.len();
        let mut leave = |way| {
            self.exits.extend(is_open.then_some((way, stmt.span)));
            false
        };
        match &stmt.kind {
            StmtKind::Return(_) | StmtKind::Raise { .. } => leave(Way::Plainly),
            StmtKind::Break => leave(Way::Break),
            StmtKind::Continue => leave(Way::Continue),
            StmtKind::Function(_) | StmtKind::Class(_) => is_open,
            StmtKind::If { branches, orelse } => {
                let mut stays_open = false;
                for branch in branches {
                    let exists = self.tests_existence(&branch.test);
                    stays_open |= self.block(&branch.body, is_open && exists != Some(false), with_closes);
                    is_open &= exists != Some(true);
                }
                self.block(orelse, is_open, with_closes) | stays_open
            }
            StmtKind::For { body, orelse, .. } | StmtKind::While { body, orelse, .. } => {
                let ends_open = self.block(body, is_open, with_closes);
                let jumps: Vec<_> =
                    self.exits.extract_if(first.., |(way, _)| matches!(way, Way::Break | Way::Continue)).collect();
                // The next turn opens another in its place.
                let again = jumps
                    .iter()
                    .find(|(way, _)| *way == Way::Continue)
                    .map(|&(_, span)| span)
                    .or(ends_open.then_some(stmt.span));
                self.exits.extend(again.filter(|_| stmt.span.contains(self.opening)).map(|span| (Way::Plainly, span)));
                let is_endless = matches!(&stmt.kind, StmtKind::While { test, .. } if test.as_bool() == Some(true));
                self.block(orelse, !is_endless && (is_open || again.is_some()), with_closes)
                    | jumps.iter().any(|(way, _)| *way == Way::Break)
            }
            StmtKind::Try { body, handlers, orelse, finally } => {
                let ends_open = self.block(body, is_open, with_closes);
                let is_raise = |span: Span| self.scene.source.source(span).starts_with("raise");
                let may_be_caught =
                    |&(way, span): &(Way, Span)| !handlers.is_empty() && (way == Way::Failure || is_raise(span));
                let raised: Vec<_> = self.exits.extract_if(first.., |exit| may_be_caught(exit)).collect();
                let catches_all = handlers.iter().any(|handler| {
                    handler
                        .exception
                        .as_ref()
                        .is_none_or(|caught| matches!(caught.last_name(), Some("Exception" | "BaseException")))
                });
                self.exits.extend(raised.iter().filter(|_| !catches_all).map(|&(_, span)| (Way::Failure, span)));
                let mut stays_open = self.block(orelse, ends_open, with_closes);
                for handler in handlers {
                    stays_open |= self.block(&handler.body, !raised.is_empty(), with_closes);
                }
                let pending = self.exits.split_off(first);
                let is_left_open = self.block(finally, stays_open || !pending.is_empty(), with_closes);
                self.exits.extend(pending.into_iter().filter(|_| is_left_open));
                stays_open && is_left_open
            }
            StmtKind::With { body, .. } => self.block(body, is_open, with_closes),
            StmtKind::Match { cases, .. } => {
                let is_exhaustive = cases.last().is_some_and(|last| last.pattern.trim() == "_" && last.guard.is_none());
                cases.iter().fold(is_open && !is_exhaustive, |stays_open, case| {
                    self.block(&case.body, is_open, with_closes) | stays_open
                })
            }
            _ => is_open,
        }
    }

    fn close_in(&self, stmt: &'s Stmt, with_closes: bool) -> Option<Span> {
        let is_it = |expr: &Expr| self.scene.text(expr) == self.variable;
        let closes =
            |expr: &Expr| expr.as_attribute().is_some_and(|(owner, name)| is_it(owner) && CLOSERS.contains(&name));
        let takes_it = |call: &Expr, names: &[&str]| {
            call.as_call().is_some_and(|(callee, args)| {
                callee.last_name().is_some_and(|name| names.contains(&name))
                    && args.iter().any(|arg| is_it(&arg.value) || closes(&arg.value))
            })
        };
        match &stmt.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Await(call), .. }) => {
                closes(call.without_call()).then_some(stmt.span)
            }
            StmtKind::Expr(call) => ((call.as_call().is_some() && closes(call.without_call()))
                || takes_it(call, &["callback", "enter_context"]))
            .then_some(stmt.span),
            StmtKind::With { items, .. } => items
                .iter()
                .map(|item| &item.manager)
                .find(|manager| (with_closes && is_it(manager)) || takes_it(manager, &["closing"]))
                .map(|manager| manager.span),
            _ => None,
        }
    }

    /// How a test such as `if handle is not None` comes out while it is open.
    fn tests_existence(&self, test: &Expr) -> Option<bool> {
        let is_it = |expr: &Expr| self.scene.text(expr) == self.variable;
        match &test.kind {
            _ if occurrences(self.scene.text(test), self.variable).next().is_none() => None,
            ExprKind::Unary { op: Op::Not, operand } => self.tests_existence(operand).map(|holds| !holds),
            ExprKind::Compare { first, rest } if is_it(first) && rest[0].1.is_none() => {
                Some(matches!(rest[0].0, Op::IsNot | Op::NotEq))
            }
            ExprKind::Attribute { value, name } if is_it(value) && name == "closed" => Some(false),
            ExprKind::Logical { op: Op::And, operands } => {
                operands.iter().all(|operand| self.tests_existence(operand) == Some(true)).then_some(true)
            }
            _ => is_it(test).then_some(true),
        }
    }
}
