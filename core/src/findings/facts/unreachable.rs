//! "Unreachable": confirmed by what always leaves first, and refuted by arguments that get there.

use super::Assertion;
use super::bound::leaves;
use super::conditions::{Search, names_in, search};
use crate::findings::answer::Answer;
use crate::findings::site::{NEAR, Site, holds};
use crate::findings::types::NO_SUCH_CODE;
use crate::project::{Binding, BindingKind, Env, Value, known};
use crate::python::{Expr, Handler, Span, Stmt, StmtKind, visit};

pub fn check(site: &Site, assertion: &Assertion) -> Option<Answer> {
    let (project, function) = (site.project, site.function());
    let body = function.map_or(site.source().top_level(), |function| site.source().body(function.def));
    let env = function.map_or(Env::of_module(site.module), |function| {
        project.function_env(&project.env_at(site.module, function.def.span), function.def)
    });
    // Said of a definition, "dead code" means that nothing calls it.
    if function.is_some_and(|function| site.distance(function.def.name_span) == 0) && site.lines.clone().count() == 1 {
        return super::unused::check(site, assertion, &function?.def.name).filter(|_| assertion.clause.has("dead"));
    }
    let mut near: Vec<&Stmt> = Vec::new();
    visit::scope_statements(body, &mut |stmt| near.extend((site.distance(header(site, stmt)) <= NEAR).then_some(stmt)));
    let judged: Vec<_> = near.iter().map(|&stmt| (stmt, Path::to(site, &env, body, stmt))).collect();
    // A finding may be on the `return` that cuts the code off, or on the `elif` that heads it.
    let follows = |stmt: &Stmt| {
        near.iter()
            .find(|next| site.source().line_of(next.span.start) > *site.lines.end())
            .is_some_and(|next| next.span == stmt.span)
    };
    let is_cited = |stmt: &Stmt| site.distance(header(site, stmt)) == 0;
    let cites_opening = site.text().trim_end().ends_with(':') || !near.iter().any(|stmt| is_cited(stmt));
    let points_ahead = assertion.message.has("after|below|following|subsequent|next|rest");
    let is_meant = |stmt: &Stmt| is_cited(stmt) || (follows(stmt) && (cites_opening || points_ahead));
    let (meant, others): (Vec<_>, Vec<_>) = judged.into_iter().partition(|(stmt, _)| is_meant(stmt));
    let answer = Answer::of_all(meant.into_iter().rev().map(|(_, answer)| answer))?;
    let has_dead_neighbour = others.into_iter().map(|(_, answer)| answer).find(Answer::is_confirmed);
    let is_internal =
        function.is_none_or(|function| function.def.name.starts_with('_') && !function.def.name.ends_with("__"));
    Some(match has_dead_neighbour {
        _ if answer.is_confirmed() => answer,
        _ if function.is_none_or(|function| *site.lines.end() > site.lines_of(function.def.span).end() + NEAR) => {
            Answer::undecided("No dead code was found here, but the finding is not about one function.")
        }
        Some(dead) => dead.doubted("That is near the finding's line, but not on it."),
        None if answer.is_refuted()
            && (assertion.message.has("caller-|upstream|called|calls|passed|passes|validat-")
                || (is_internal && answer.evidence.len() > 1)) =>
        {
            answer.doubted("But the finding may rest on what its callers pass.")
        }
        None => answer,
    })
}

/// A statement's own lines, without its blocks.
fn header(site: &Site, stmt: &Stmt) -> Span {
    let mut has_block = matches!(stmt.kind, StmtKind::Function(_));
    stmt.for_each_block(&mut |_| has_block = true);
    if has_block { site.source().line_span(site.source().line_of(stmt.span.start)) } else { stmt.span }
}

/// What must hold for control to get to a statement.
struct Path<'a, 's> {
    site: &'a Site<'a, 's>,
    env: &'a Env<'s>,
    tests: Vec<(&'s Expr, bool)>,
    /// Something on the way is not understood, so the tests are needed but may not be enough.
    is_partial: bool,
    /// Something may change a value between two of the tests.
    has_effect: bool,
}

type Blocked = (Span, &'static str);

impl<'a, 's> Path<'a, 's> {
    fn to(site: &'a Site<'a, 's>, env: &'a Env<'s>, body: &'s [Stmt], target: &Stmt) -> Answer {
        let mut path = Self { site, env, tests: Vec::new(), is_partial: false, has_effect: false };
        let at = site.locate(target.span);
        let dead = |why: &str| Answer::confirmed(why, at.clone()).showing(at.clone(), "this never runs");
        if let Err((cause, note)) = path.follow(body, target.span) {
            return dead("No path leads to this statement.").showing(site.locate(cause), note);
        }
        let (fixed, others): (Vec<_>, Vec<_>) = path.tests.iter().partition(|(test, _)| path.is_of_parameters(test));
        let with_tests = |answer: Answer| {
            fixed.iter().fold(answer, |answer, (test, wanted)| {
                answer.showing(site.locate(test.span), format!("must be {wanted}"))
            })
        };
        match search(&fixed) {
            Search::Impossible if !fixed.is_empty() && !path.has_effect => {
                with_tests(dead("The tests on the way to this statement cannot all come out as it needs."))
                    .assuming("the values are ordinary ones, not NaN or objects with comparisons of their own")
            }
            Search::Found(arguments) if !path.is_partial && others.is_empty() => {
                let reached = |why: String| {
                    with_tests(Answer::refuted(NO_SUCH_CODE, why).showing(at.clone(), "this is reached"))
                        .assuming("the calls before it return")
                };
                match arguments.is_empty() {
                    true => reached("Nothing before this statement always leaves.".to_owned()),
                    false => reached(format!("This statement is reached when {arguments}."))
                        .assuming("a caller can pass such arguments"),
                }
            }
            _ => Answer::undecided("Whether any input leads here could not be told."),
        }
    }

    /// Whether the test reads only parameters that the function never rebinds or changes.
    fn is_of_parameters(&self, test: &Expr) -> bool {
        let Some((scope, function)) = self.env.scope().zip(self.env.function()) else {
            return names_in(test).is_empty();
        };
        let source = self.site.source();
        let is_changed = |name: &str| {
            let mut is_changed = false;
            visit::statements(source.body(function.def), &mut |stmt| {
                let is_effect = matches!(
                    stmt.kind,
                    StmtKind::Expr(_) | StmtKind::Delete(_) | StmtKind::AugAssign { .. } | StmtKind::Assign { .. }
                );
                let text = source.source(stmt.span);
                is_changed |= is_effect
                    && [format!("{name}."), format!("{name}["), format!("del {name}")]
                        .iter()
                        .any(|start| text.starts_with(start));
            });
            is_changed
        };
        let is_free = |name: &&str| {
            matches!(scope.history(name), [only] if matches!(only.kind, BindingKind::Parameter(_)))
                && !matches!(*name, "self" | "cls")
                && !is_changed(name)
        };
        let is_declared = |name: &&str| {
            scope.history(name).iter().filter_map(Binding::annotation).any(|annotation| {
                let declared = source.source(annotation.span);
                source.source(test.span).contains("None")
                    && !declared.contains("None")
                    && !declared.contains("Optional")
            })
        };
        // With no other test to contradict it, an item or a look-up is as free as the parameter that it comes from.
        let is_drawn = |name: &&str| {
            let [only] = scope.history(name) else { return false };
            let looked_up = only
                .value()
                .and_then(Expr::as_call)
                .and_then(|(callee, _)| callee.as_attribute())
                .filter(|(_, method)| *method == "get");
            let origin = only.iterable.or(looked_up.map(|(mapping, _)| mapping)).and_then(Expr::as_name);
            let has_default = only.value().and_then(Expr::as_call).is_some_and(|(_, args)| args.len() > 1);
            self.tests.len() == 1
                && !has_default
                && !is_changed(name)
                && origin.is_some_and(|origin| {
                    matches!(scope.history(origin), [only] if matches!(only.kind, BindingKind::Parameter(_)))
                        && !source.source(function.def.span).contains(&format!("{origin}["))
                })
        };
        names_in(test).iter().all(|name| (is_free(name) || is_drawn(name)) && !is_declared(name))
    }

    fn follow(&mut self, block: &'s [Stmt], target: Span) -> Result<(), Blocked> {
        for stmt in block {
            match stmt.span.contains(target) {
                true if stmt.span == target => break,
                true => return self.enter(stmt, target),
                false if leaves(stmt) => return Err((stmt.span, "this always leaves first")),
                false => self.pass(stmt),
            }
        }
        Ok(())
    }

    /// Notes what it takes to get past a statement.
    fn pass(&mut self, stmt: &'s Stmt) {
        let is_guard = matches!(&stmt.kind, StmtKind::If { branches, orelse }
            if orelse.is_empty() && branches.iter().all(|branch| branch.body.iter().any(leaves)));
        let text = self.site.source().source(stmt.span);
        self.has_effect |=
            !self.tests.is_empty() && !is_guard && ["(", "await", "yield"].iter().any(|sign| text.contains(sign));
        match &stmt.kind {
            StmtKind::If { branches, orelse } if self.may_leave(stmt) => {
                let leaving = branches.iter().take_while(|branch| branch.body.iter().any(leaves)).count();
                self.tests.extend(branches[..leaving].iter().map(|branch| (&branch.test, false)));
                let mut rest = branches[leaving..].iter().flat_map(|branch| &branch.body).chain(orelse);
                self.is_partial |= rest.any(|inner| self.may_leave(inner));
            }
            StmtKind::Assert { test, .. } => self.tests.push((test, true)),
            // An empty collection gets past any `for`.
            StmtKind::For { iterable, orelse, .. }
                if iterable.as_name().is_some() && orelse.is_empty() && self.may_leave(stmt) =>
            {
                self.is_partial |= !self.is_of_parameters(iterable);
                let is_tested = self
                    .tests
                    .iter()
                    .any(|(test, _)| names_in(test).iter().any(|&name| Some(name) == iterable.as_name()));
                self.is_partial |= is_tested;
            }
            StmtKind::Try { body, orelse, finally, .. } => body.iter().chain(orelse).chain(finally).for_each(|inner| {
                self.is_partial |= leaves(inner);
                self.pass(inner);
            }),
            StmtKind::While { .. } => self.is_partial = true,
            _ => self.is_partial |= self.may_leave(stmt),
        }
    }

    fn may_leave(&self, stmt: &'s Stmt) -> bool {
        let mut may_leave = false;
        let is_loop = matches!(stmt.kind, StmtKind::For { .. } | StmtKind::While { .. });
        visit::scope_statements(std::slice::from_ref(stmt), &mut |inner| {
            may_leave |= match inner.kind {
                StmtKind::Break | StmtKind::Continue => !is_loop,
                StmtKind::If { .. } | StmtKind::Try { .. } => false,
                _ => leaves(inner),
            };
            inner.for_each_expr(&mut |expr| {
                visit::expressions(expr, &mut |part| may_leave |= self.may_never_return(part))
            });
        });
        may_leave
    }

    /// Whether a call is of a function that raises or exits, always or for some arguments.
    fn may_never_return(&self, call: &'s Expr) -> bool {
        let Some((callee, _)) = call.as_call() else { return false };
        let exits = |text: &str| {
            ["exit", "abort", "fail", "raise", "error", "quit", "throw", "execv"].iter().any(|word| text.contains(word))
        };
        match self.site.project.eval(self.env, callee) {
            Value::Function(function) | Value::Method { function, .. } => {
                let text = self.site.project.module(function.module).source(function.def.span);
                exits(text) || text.contains("NoReturn") || text.contains("while True")
            }
            _ => {
                callee.last_name().is_some_and(exits)
                    && !callee.root_name().is_some_and(|root| root.to_lowercase().contains("log"))
            }
        }
    }

    fn enter(&mut self, stmt: &'s Stmt, target: Span) -> Result<(), Blocked> {
        self.has_effect |= !self.tests.is_empty() && !matches!(stmt.kind, StmtKind::If { .. });
        match &stmt.kind {
            StmtKind::If { branches, .. } => {
                let taken = branches.iter().position(|branch| holds(&branch.body, target)).unwrap_or(branches.len());
                let tests = branches.iter().enumerate().take(taken + 1);
                self.tests.extend(tests.map(|(index, branch)| (&branch.test, index == taken)));
            }
            StmtKind::Try { handlers, body, .. } => {
                if let Some(index) = handlers.iter().position(|handler| holds(&handler.body, target)) {
                    let earlier = handlers[..index].iter().find(|earlier| covers(earlier, &handlers[index]));
                    earlier.map_or(Ok(()), |earlier| Err((earlier.span, "this catches it first")))?;
                }
                self.is_partial |= !holds(body, target);
            }
            StmtKind::For { iterable, body, .. } => {
                self.is_partial |= !holds(body, target)
                    || iterable.as_name().is_none()
                    || !self.is_of_parameters(iterable)
                    || !self.tests.is_empty();
            }
            StmtKind::With { .. } => {}
            _ => self.is_partial = true,
        }
        let mut inner = None;
        stmt.for_each_block(&mut |block| inner = inner.or(Some(block).filter(|block| holds(block, target))));
        inner.map_or(Ok(()), |block| self.follow(block, target))
    }
}

/// Whether one handler catches all that a later one would, going by the built-in exceptions.
fn covers(earlier: &Handler, later: &Handler) -> bool {
    fn names(handler: &Handler) -> Vec<Option<&str>> {
        let caught =
            handler.exception.iter().flat_map(|caught| caught.as_items().unwrap_or(std::slice::from_ref(caught)));
        caught.map(Expr::as_name).collect()
    }
    let is_caught = |name: &Option<&str>| {
        name.is_some_and(|name| known::exception_ancestry(name).any(|base| names(earlier).contains(&Some(base))))
    };
    later.exception.is_some() && !later.is_group && names(later).iter().all(is_caught)
}
