//! A file, socket, connection or lock that is left open on some path.

use super::Judgement;
use super::scene::{Scene, Site, Spot};
use super::wording::Mention;
use crate::project::Value;
use crate::project::mentions::occurrences;
use crate::python::{Expr, ExprKind, Op, Span, Stmt, StmtKind, visit};

const OPENERS: [&str; 14] = [
    "open",
    "connect",
    "socket",
    "create_connection",
    "urlopen",
    "Session",
    "ClientSession",
    "TemporaryFile",
    "NamedTemporaryFile",
    "ZipFile",
    "cursor",
    "fdopen",
    "SMTP",
    "acquire",
];
const CLOSERS: [&str; 4] = ["close", "aclose", "release", "quit"];
/// A `with` on one of their connections ends a transaction, and leaves the connection open.
const NOT_CLOSED_BY_WITH: [&str; 2] = ["sqlite3.connect", "psycopg2.connect"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    /// By `return`, `raise` or the end of the function.
    Plainly,
    Break,
    Continue,
    /// By an exception from a call.
    Failure,
}

/// Follows one variable through a function.
struct Watch<'w, 's> {
    scene: &'w Scene<'w, 's>,
    opening: Span,
    variable: &'s str,
    /// The ways out that are taken while it is open.
    exits: Vec<(Way, Span)>,
    closes: Vec<Span>,
}

pub fn judge<'s>(scene: &Scene<'_, 's>) -> Option<Judgement> {
    let calls = scene.spots.iter().filter_map(|spot| {
        let name = spot.expr.as_call()?.0.last_name().filter(|name| OPENERS.contains(name))?;
        let is_named = variable_of(scene, spot)
            .is_some_and(|variable| scene.wording.mention(variable) != Mention::Absent)
            || (name != "open" && scene.wording.has_word(name));
        Some(Site {
            mention: if is_named { Mention::Whole } else { Mention::Absent },
            ..scene.site(spot, spot.expr, Vec::new())
        })
    });
    let calls: Vec<_> = calls.collect();
    // The claim may be on the `return` that skips the close.
    let sites = Some(scene.meant(calls.clone())).filter(|sites| !sites.is_empty()).unwrap_or(calls);
    Judgement::of_all(sites.iter().filter_map(|site| scene.spot(site.subject)).map(|spot| judge_opening(scene, spot)))
}

fn variable_of<'s>(scene: &Scene<'_, 's>, opening: &Spot<'s>) -> Option<&'s str> {
    let is_whole = opening.parent.is_none_or(|parent| matches!(parent.kind, ExprKind::Await(_)));
    match &opening.stmt.kind {
        StmtKind::Expr(_) if is_whole => opening
            .expr
            .without_call()
            .as_attribute()
            .filter(|(_, name)| *name == "acquire")
            .map(|(lock, _)| scene.text(lock)),
        StmtKind::Assign { targets, .. } if is_whole => targets[0].as_name(),
        StmtKind::With { items, .. } => {
            items.iter().find(|item| item.manager.span == opening.expr.span)?.target.as_ref()?.as_name()
        }
        _ => None,
    }
}

fn judge_opening<'s>(scene: &Scene<'_, 's>, opening: &Spot<'s>) -> Judgement {
    let (shown, at) = (scene.shown(opening.expr), scene.locate(opening.expr.span));
    let undecided = || {
        Judgement::undecided(format!("Code that was not followed may close what {shown} opens."))
            .showing(at.clone(), "opened here")
    };
    let called = scene.project.eval(&opening.env, opening.expr.without_call());
    let is_closed_by_with = !NOT_CLOSED_BY_WITH.contains(&called.external());
    let wrapper = opening.parent.and_then(Expr::as_call).and_then(|(callee, _)| callee.last_name());
    let is_entered = matches!(opening.stmt.kind, StmtKind::With { .. })
        && if opening.parent.is_none() { is_closed_by_with } else { matches!(wrapper, Some("closing" | "aclosing")) };
    if is_entered || (matches!(wrapper, Some("enter_context" | "enter_async_context")) && is_closed_by_with) {
        return Judgement::refuted("handled", format!("A `with` statement closes what {shown} opens, on every path."))
            .showing(at, "managed here");
    }
    // Only a library's own opener surely gives something that needs closing.
    let is_sure = matches!(called, Value::External(_)) || opening.expr.without_call().last_name() == Some("acquire");
    let Some((variable, function)) = variable_of(scene, opening).zip(opening.env.function()) else {
        let is_dropped = match opening.parent.map(|parent| &parent.kind) {
            Some(ExprKind::Attribute { name, .. }) => !CLOSERS.contains(&name.as_str()) && name != "__enter__",
            Some(ExprKind::Call { .. }) => {
                matches!(wrapper, Some("load" | "dump" | "safe_load" | "list" | "reader" | "DictReader"))
            }
            Some(kind) => matches!(kind, ExprKind::Comprehension(_)),
            None => matches!(opening.stmt.kind, StmtKind::For { .. }),
        };
        let explanation = format!("Nothing keeps what {shown} opens, so only the garbage collector can close it.");
        return if is_dropped && is_sure {
            Judgement::confirmed(at.clone(), explanation).showing(at, "opened here")
        } else {
            undecided()
        };
    };
    let mut watch = Watch { scene, opening: opening.stmt.span, variable, exits: Vec::new(), closes: Vec::new() };
    let body = scene.source.body(function.def);
    if watch.block(body, false, is_closed_by_with) {
        watch.exits.push((Way::Plainly, body.last().map_or(function.def.span, |last| last.span)));
    }
    let refuted = || {
        let judgement = Judgement::refuted("handled", format!("`{variable}` is closed on every path."));
        watch.closes.iter().fold(judgement, |judgement, &close| judgement.showing(scene.locate(close), "closed here"))
    };
    let fears_failure = scene.wording.says("exception*/error*/raise*/throw*/fail*/finally");
    let (way, exit) = match watch.exits.iter().min() {
        None if watch.closes.is_empty() => return undecided(),
        None => return refuted(),
        Some((Way::Failure, _))
            if !fears_failure
                && (scene.wording.says("early/return*/branch*")
                    || (scene.wording.says("never/not closed/t closed")
                        && !scene.wording.says("context manager/with statement/with block"))) =>
        {
            return refuted().assuming("nothing raises while it is open");
        }
        Some(&exit) => exit,
    };
    if !is_sure
        || (way == Way::Failure && !fears_failure)
        || may_be_closed_elsewhere(scene, opening, variable, &watch.closes)
    {
        return undecided();
    }
    let (how, note) = if way == Way::Failure {
        ("if an exception is raised", "this can raise")
    } else {
        ("on some path", "this leaves it open")
    };
    Judgement::confirmed(at.clone(), format!("`{variable}` is not closed {how}."))
        .showing(at, "opened here")
        .showing(scene.locate(exit), note)
}

/// Whether other code gets hold of it, or it is opened and closed under conditions that may go together.
fn may_be_closed_elsewhere<'s>(scene: &Scene<'_, 's>, opening: &Spot<'s>, variable: &str, closes: &[Span]) -> bool {
    let is_under_if = |span: Span| {
        scene.spots.iter().any(|spot| {
            matches!(spot.stmt.kind, StmtKind::If { .. })
                && spot.stmt.span.contains(span)
                && !closes.iter().chain([&opening.expr.span]).all(|&all| spot.stmt.span.contains(all))
        })
    };
    let uses = scene.spots.iter().filter(|spot| {
        scene.text(spot.expr) == variable && spot.expr.span.start > opening.expr.span.end && !spot.is_target
    });
    let escapes = |spot: &Spot<'s>| match (spot.parent.map(|parent| &parent.kind), &spot.stmt.kind) {
        _ if spot.env.function() != opening.env.function() => true,
        // `atexit.register(handle.close)`
        (Some(ExprKind::Attribute { name, .. }), _) => {
            CLOSERS.contains(&name.as_str())
                && spot.parent.is_some_and(|method| !scene.source.text()[method.span.end as usize..].starts_with('('))
        }
        (Some(ExprKind::Call { callee, .. }), _) => match scene.project.eval(&spot.env, callee) {
            Value::External(path) => !["json.", "csv.", "pickle.", "yaml.", "tomllib.", "builtins.", "shutil."]
                .iter()
                .any(|reader| path.starts_with(reader)),
            Value::Function(function) => ["close", "with ", "append", "global "]
                .iter()
                .any(|word| scene.project.module(function.module).source(function.def.span).contains(word)),
            _ => true,
        },
        (Some(ExprKind::Compare { .. } | ExprKind::Unary { .. } | ExprKind::Comprehension(_)), _) => false,
        (None, kind) => !matches!(kind, StmtKind::For { .. } | StmtKind::If { .. } | StmtKind::With { .. }),
        _ => true,
    };
    let is_shared = opening.env.scope().is_some_and(|scope| scope.outer_names.contains(&variable))
        || (opening.expr.without_call().last_name() == Some("acquire") && closes.is_empty());
    is_shared
        || uses.into_iter().any(escapes)
        || (is_under_if(opening.expr.span) && closes.iter().any(|&close| is_under_if(close)))
}

impl<'s> Watch<'_, 's> {
    /// Returns whether the block can end with the resource open.
    fn block(&mut self, block: &'s [Stmt], is_open: bool, with_closes: bool) -> bool {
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
                calls |= part.as_call().is_some() || matches!(part.kind, ExprKind::Subscript { .. })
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
