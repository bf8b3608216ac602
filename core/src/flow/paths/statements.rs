//! Runs statements.

use super::run::{Flow, Jump};
use super::slice::own_words;
use super::{Exception, Form, Id, Run, Type};
use crate::python::{Case, Expr, ExprKind, Op, Stmt, StmtKind, visit};

impl<'s> Run<'_, 's> {
    pub(super) fn block(&mut self, block: &'s [Stmt]) -> Flow<()> {
        block.iter().try_for_each(|stmt| self.statement(stmt))
    }

    pub(super) fn statement(&mut self, stmt: &'s Stmt) -> Flow<()> {
        // A later turn of a loop is another path's business.
        if self.goal().is_some_and(|goal| goal.end < stmt.span.start) {
            self.arrived()?;
        }
        let slice = self.frame().slice.clone();
        let matters = self.holds_goal(stmt.span)
            || self.tests_known_value(stmt)
            || slice.as_ref().is_none_or(|slice| slice.touches(stmt));
        let is_simple_jump_or_call = matches!(
            stmt.kind,
            StmtKind::Return(_) | StmtKind::Raise { .. } | StmtKind::Break | StmtKind::Continue | StmtKind::Expr(_)
        );
        if !matters && !is_simple_jump_or_call && !matches!(stmt.kind, StmtKind::Assert { .. }) && !always_jumps(stmt) {
            return self.skip(stmt);
        }
        // A call with no arguments may check the state of a module.
        let call = if let StmtKind::Expr(call) = &stmt.kind { call.as_call() } else { None };
        let is_bare_call = call.is_some_and(|(callee, args)| callee.as_name().is_some() && args.is_empty());
        self.frame_mut().follows = (matters || is_bare_call) && !self.slices[0].is_narrow;
        self.step(stmt.span, |run| run.execute(stmt))
    }

    /// Such a test may always go one way, and so leave what follows dead.
    fn tests_known_value(&self, stmt: &Stmt) -> bool {
        let is_known = |&value: &Id| {
            self.is_constant(value) || matches!(self.form(self.current(value)), Form::Sequence | Form::Mapping)
        };
        matches!(&stmt.kind, StmtKind::If { branches, .. } if branches[0].body.iter().any(always_jumps))
            && own_words(stmt).iter().any(|word| self.frame().variables.get(word.as_str()).is_some_and(is_known))
    }

    fn skip(&mut self, stmt: &'s Stmt) -> Flow<()> {
        let block = std::slice::from_ref(stmt);
        let (mut leaves, mut breaks) = (false, false);
        let mut loops = Vec::new();
        visit::scope_statements(block, &mut |inner| match inner.kind {
            StmtKind::For { .. } | StmtKind::While { .. } => loops.push(inner.span),
            StmtKind::Return(_) | StmtKind::Raise { .. } => leaves = true,
            StmtKind::Break | StmtKind::Continue => breaks |= !loops.iter().any(|own| own.contains(inner.span)),
            _ => {}
        });
        // A guard on the state of a module may protect what a called function reads.
        if leaves || breaks {
            let words = own_words(stmt);
            self.is_doubtful |= !words
                .iter()
                .any(|word| self.frame().variables.contains_key(word.split('.').next().unwrap_or_default()));
        }
        self.forget(block);
        // A path that breaks off here misses the rest of the turn, which shows after the loop.
        if breaks && self.choose(2) == 1 {
            self.is_doubtful = true;
            return Err(if self.choose(2) == 0 { Jump::Break } else { Jump::Continue });
        }
        Ok(())
    }

    fn execute(&mut self, stmt: &'s Stmt) -> Flow<()> {
        match &stmt.kind {
            StmtKind::Assign { targets, value: Some(value), .. } => {
                let value = self.eval(value)?;
                targets.iter().try_for_each(|target| self.assign(target, value))
            }
            StmtKind::AugAssign { target, op, value } => {
                let (old, operand) = (self.eval(target)?, self.eval(value)?);
                let new = self.arithmetic(*op, old, operand);
                // A list is extended in place.
                if self.kind(old) == Type::Sequence && !self.is(old, Form::Sequence, "tuple") {
                    self.alter(old, new);
                }
                self.assign(target, new)
            }
            StmtKind::Expr(value) => self.eval(value).map(drop),
            StmtKind::Return(None) => Err(Jump::Return(self.none())),
            StmtKind::Return(Some(value)) => Err(Jump::Return(self.eval(value)?)),
            StmtKind::Raise { exception, .. } => self.raise(exception.as_ref()),
            StmtKind::Assert { test, .. } => match self.condition(test)? {
                true => Ok(()),
                false => Err(Jump::Raise(Exception::external("AssertionError"))),
            },
            StmtKind::If { branches, orelse } => {
                let follows = self.frame().follows;
                for branch in branches {
                    if self.condition(&branch.test)? {
                        return self.branch(&branch.body, follows);
                    }
                }
                self.branch(orelse, follows)
            }
            StmtKind::For { target, iterable, body, orelse, .. } => self.for_loop(stmt, target, iterable, body, orelse),
            StmtKind::While { test, body, orelse } => self.while_loop(stmt, test, body, orelse),
            StmtKind::With { items, body, .. } => self.with(items, body),
            StmtKind::Try { body, handlers, orelse, finally } => self.attempt(stmt, body, handlers, orelse, finally),
            StmtKind::Match { subject, cases } => self.select(subject, cases),
            StmtKind::Break => Err(Jump::Break),
            StmtKind::Continue => Err(Jump::Continue),
            StmtKind::Invalid => self.give_up(),
            _ if self.holds_goal(stmt.span) => self.give_up(),
            _ => {
                self.forget(std::slice::from_ref(stmt));
                Ok(())
            }
        }
    }

    /// A branch that ends in a call may never come back from it, as with `parser.error(...)`.
    pub(super) fn branch(&mut self, block: &'s [Stmt], follows: bool) -> Flow<()> {
        let Some((last @ Stmt { kind: StmtKind::Expr(call), .. }, earlier)) = block.split_last() else {
            return self.block(block);
        };
        self.block(earlier)?;
        let era = self.era;
        self.frame_mut().follows = follows;
        self.step(last.span, |run| run.eval(call))?;
        self.is_doubtful |= self.era != era;
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &'s Expr, value: Id) -> Flow<()> {
        match &target.kind {
            ExprKind::Name(name) => self.bind(name, value),
            ExprKind::Attribute { value: owner, name } => {
                let owner = self.eval(owner)?;
                self.store_attribute(owner, name, value)?;
            }
            ExprKind::Subscript { value: container, index } => {
                let (container, key) = (self.eval(container)?, self.eval(index)?);
                match index.kind {
                    ExprKind::Slice(_) => self.hand_over(container),
                    _ => self.store_item(container, key, value),
                }
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                let has_star = targets.iter().any(|target| matches!(target.kind, ExprKind::Starred(_)));
                for (position, target) in targets.iter().enumerate() {
                    let position = self.whole(position as f64);
                    let part = self.step(target.span, |run| {
                        Ok(if has_star { run.opaque(&[value]) } else { run.item(value, position) })
                    })?;
                    self.assign(target, part)?;
                }
            }
            ExprKind::Starred(rest) => self.assign(rest, value)?,
            _ => {}
        }
        Ok(())
    }

    fn select(&mut self, subject: &'s Expr, cases: &'s [Case]) -> Flow<()> {
        let (subject, follows) = (self.eval(subject)?, self.frame().follows);
        for case in cases {
            let is_match = self.step(case.span, |run| run.matches(subject, case))?;
            if is_match && case.guard.as_ref().map_or(Ok(true), |guard| self.condition(guard))? {
                return self.branch(&case.body, follows);
            }
        }
        Ok(())
    }

    fn matches(&mut self, subject: Id, case: &'s Case) -> Flow<bool> {
        let pattern = case.pattern.trim();
        if let [name] = case.captures.as_slice()
            && name == pattern
        {
            self.bind(name, subject);
            return Ok(true);
        }
        for name in &case.captures {
            let part = self.opaque(&[subject]);
            self.bind(name, part);
        }
        let literals: Option<Vec<_>> = pattern.split(" | ").map(|choice| self.literal_pattern(choice)).collect();
        Ok(match literals {
            _ if pattern == "_" => true,
            Some(literals) => literals.into_iter().any(|literal| self.compare(subject, Op::Eq, literal)),
            None => {
                let fits = self.opaque(&[subject]);
                self.is_true(fits)
            }
        })
    }

    fn literal_pattern(&mut self, pattern: &str) -> Option<Id> {
        let text = pattern.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        match text {
            Some(text) => (!text.contains(['\'', '\\'])).then(|| self.text(text)),
            None if pattern == "None" => Some(self.none()),
            None => pattern.parse::<u32>().ok().map(|number| self.whole(number.into())),
        }
    }
}

/// Whether control never goes on from the end of the statement.
fn always_jumps(stmt: &Stmt) -> bool {
    let ends = |block: &[Stmt]| block.iter().any(always_jumps);
    match &stmt.kind {
        StmtKind::Return(_) | StmtKind::Raise { .. } | StmtKind::Break | StmtKind::Continue => true,
        StmtKind::If { branches, orelse } => ends(orelse) && branches.iter().all(|branch| ends(&branch.body)),
        StmtKind::With { body, .. } => ends(body),
        StmtKind::Try { body, handlers, .. } => ends(body) && handlers.iter().all(|handler| ends(&handler.body)),
        _ => false,
    }
}
