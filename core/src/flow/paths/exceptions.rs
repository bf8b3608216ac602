//! Raising and catching.

use super::run::{Flow, Jump};
use super::{Run, Type};
use crate::flow::Origin;
use crate::project::{Ancestor, Env, Project, Value, known};
use crate::python::{Expr, ExprKind, Handler, Name, Stmt, StmtKind, WithItem, last_name, positional, visit};

/// The parents of the library exceptions that reviewers name most, as `package.Class parent...`.
const LIBRARY_PARENTS: &str = include_str!("exceptions.txt");

/// An exception's class, then its ancestors.
#[derive(Debug, Clone, Default)]
pub struct Exception {
    pub classes: Vec<Name>,
    /// Whether all of its ancestors are listed.
    is_known: bool,
}

/// A handler, or an argument of `suppress`, around the running code.
pub struct Catcher<'s> {
    env: Env<'s>,
    caught: Option<&'s Expr>,
    handler: Option<&'s Handler>,
    origin: Origin,
    /// Equal for the handlers of one `try`, of which only the first that fits is run.
    group: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Catch {
    No,
    Maybe,
    /// By a handler for every exception.
    Blanket(Origin),
    Yes(Origin),
}

impl Exception {
    /// By its dotted path. The modules between the package and the class do not count.
    pub fn external(path: &str) -> Self {
        let (package, class) = (path.split('.').next().unwrap_or_default(), last_name(path));
        let name = match (package, class) {
            ("builtins", "IOError" | "EnvironmentError") | ("IOError", _) | ("socket" | "os", "error") => {
                "OSError".to_owned()
            }
            _ if package == "builtins" || package == path => class.to_owned(),
            _ => format!("{package}.{class}"),
        };
        let mut classes = vec![Name::from(name)];
        let mut next = 0;
        while let Some(class) = classes.get(next).cloned() {
            let listed =
                LIBRARY_PARENTS.lines().filter_map(|line| line.strip_prefix(class.as_str())?.strip_prefix(' '));
            classes.extend(
                listed.flat_map(str::split_whitespace).chain(known::exception_ancestry(&class).nth(1)).map(Name::from),
            );
            next += 1;
        }
        Self { is_known: classes.iter().any(|class| class == "BaseException"), classes }
    }

    /// The class that an expression names or calls.
    pub fn of<'s>(project: &Project<'s>, env: &Env<'s>, expr: &'s Expr) -> Self {
        Self::of_class(project, &project.eval(env, expr.without_call()))
    }

    pub fn of_class<'s>(project: &Project<'s>, class: &Value<'s>) -> Self {
        let Value::Class(typed) = class else {
            return if class.external().is_empty() { Self::default() } else { Self::external(class.external()) };
        };
        let mut whole = Self { classes: Vec::new(), is_known: true };
        for ancestor in &project.class(typed.class).ancestors {
            let part = match ancestor {
                Ancestor::Class(class) => Self { classes: vec![project.class_path(*class)], is_known: true },
                Ancestor::External(path) => Self::external(path),
                Ancestor::Unknown => Self::default(),
            };
            whole.classes.extend(part.classes);
            whole.is_known &= part.is_known;
        }
        whole
    }

    pub fn name(&self) -> &str {
        self.classes.first().map_or("an exception", |class| last_name(class))
    }

    /// Whether it, or an ancestor, has this name in any package.
    pub fn is_a(&self, name: &str) -> bool {
        self.classes.iter().any(|class| last_name(class) == name)
    }

    /// `None` if that cannot be told.
    fn is_caught_by<'s>(&self, project: &Project<'s>, env: &Env<'s>, caught: Option<&'s Expr>) -> Option<bool> {
        let Some(caught) = caught else {
            return Some(true);
        };
        let (env, caught) = project.constant(env, caught);
        let mut answer = Some(false);
        for choice in caught.as_items().unwrap_or(std::slice::from_ref(caught)) {
            let caught = Self::of(project, &env, choice);
            match caught.classes.first() {
                Some(class) if self.classes.contains(class) || class == "BaseException" => {
                    return Some(true);
                }
                Some(class) if class == "Exception" && !self.is_known => return Some(true),
                // A library's class may be another name for one that is known.
                Some(_) if self.is_known && (caught.is_known || !self.is_a(caught.name())) => {}
                _ => answer = None,
            }
        }
        answer
    }
}

impl<'s> Run<'_, 's> {
    /// What becomes of an exception that is raised now.
    pub fn catch(&self, exception: &Exception) -> Catch {
        let mut passed = None;
        for catcher in self.catchers.iter().rev() {
            if passed == Some(catcher.group) {
                continue;
            }
            match exception.is_caught_by(self.project, &catcher.env, catcher.caught) {
                None => return Catch::Maybe,
                Some(false) => {}
                Some(true) => match catcher.handler.map_or(Some(false), raises_again) {
                    None => return Catch::Maybe,
                    Some(true) => passed = Some(catcher.group),
                    Some(false) => {
                        let is_blanket = catcher
                            .caught
                            .is_none_or(|caught| matches!(caught.last_name(), Some("Exception" | "BaseException")));
                        return if is_blanket { Catch::Blanket(catcher.origin) } else { Catch::Yes(catcher.origin) };
                    }
                },
            }
        }
        Catch::No
    }

    /// Whether a handler waits for this built-in exception, so that the code relies on an operation to raise it.
    pub(super) fn expects(&self, name: &str) -> bool {
        !self.catchers.is_empty() && self.catch(&Exception::external(name)) != Catch::No
    }

    pub(super) fn raise(&mut self, exception: Option<&'s Expr>) -> Flow<()> {
        let Some(exception) = exception else {
            return Err(Jump::Raise(Exception::default()));
        };
        if self.holds_goal(exception.span) {
            self.eval(exception)?;
        }
        Err(Jump::Raise(Exception::of(self.project, &self.frame().env, exception)))
    }

    pub(super) fn attempt(
        &mut self,
        whole: &'s Stmt,
        body: &'s [Stmt],
        handlers: &'s [Handler],
        orelse: &'s [Stmt],
        finally: &'s [Stmt],
    ) -> Flow<()> {
        if finally.iter().any(|stmt| self.holds_goal(stmt.span)) && self.choose(2) == 1 {
            // Anything before it may have been cut short.
            self.is_doubtful = true;
            self.forget(std::slice::from_ref(whole));
            return self.block(finally).and(Err(Jump::Stop));
        }
        let (env, group, follows) = (self.frame().env.clone(), self.origin(whole.span), self.frame().follows);
        let catchers = handlers.iter().rev().map(|handler| Catcher {
            env: env.clone(),
            caught: handler.exception.as_ref(),
            handler: Some(handler),
            origin: self.origin(handler.span),
            group,
        });
        let result = match self.guarded(body, catchers.collect()) {
            Ok(None) => self.block(orelse),
            Ok(Some(index)) => {
                let handler = &handlers[index];
                if let Some(name) = &handler.name {
                    let error = self.fresh(super::Form::Function, "exception", &[], Type::Unknown);
                    self.bind(name, error);
                }
                self.branch(&handler.body, follows)
            }
            Err(jump) => Err(jump),
        };
        if !matches!(result, Err(Jump::Stop)) {
            self.block(finally)?;
        }
        result
    }

    pub(super) fn with(&mut self, items: &'s [WithItem], body: &'s [Stmt]) -> Flow<()> {
        let mut catchers = Vec::new();
        for item in items {
            let (env, origin) = (self.frame().env.clone(), self.origin(item.manager.span));
            match item.manager.as_call().map(|(callee, args)| (callee.last_name().unwrap_or_default(), args)) {
                Some(("suppress" | "raises" | "assertRaises", args)) => {
                    catchers.extend(positional(args).map(|caught| Catcher {
                        env: env.clone(),
                        caught: Some(caught),
                        handler: None,
                        origin,
                        group: origin,
                    }))
                }
                _ => {
                    let manager = self.eval(&item.manager)?;
                    let is_file = self.is(manager, super::Form::Function, "open");
                    // One of the project's own managers may swallow exceptions.
                    let called = self.project.eval(&env, item.manager.without_call());
                    self.is_doubtful |= matches!(called, Value::Function(_) | Value::Class(_) | Value::Method { .. });
                    if let Some(target) = &item.target {
                        let entered = if is_file { manager } else { self.opaque(&[manager]) };
                        self.assign(target, entered)?;
                    }
                }
            }
        }
        self.guarded(body, catchers).map(drop)
    }

    /// Runs a block under catchers, the last of which is tried first. Returns which one took over, counted in that
    /// order.
    fn guarded(&mut self, body: &'s [Stmt], catchers: Vec<Catcher<'s>>) -> Flow<Option<usize>> {
        let (depth, count) = (self.catchers.len(), catchers.len());
        self.catchers.extend(catchers);
        let mut result = Ok(None);
        for stmt in body {
            let may_reach_handler = count > 0 && (!self.holds_goal(stmt.span) || self.unrolled > 0);
            if may_reach_handler && may_raise(stmt) && self.choose(2) == 1 {
                self.interrupt(stmt);
                result = Ok(Some(self.choose(count)));
            } else if let Err(jump) = self.statement(stmt) {
                result = Err(jump);
            }
            if !matches!(result, Ok(None)) {
                break;
            }
        }
        let catchers = self.catchers.split_off(depth);
        let Err(Jump::Raise(exception)) = &result else {
            return result;
        };
        for (index, catcher) in catchers.iter().rev().enumerate() {
            let is_caught = exception.is_caught_by(self.project, &catcher.env, catcher.caught);
            self.is_doubtful |= is_caught.is_none();
            if is_caught.unwrap_or_else(|| self.choose(2) == 0) {
                return Ok(Some(index));
            }
        }
        result
    }

    /// The statement raised somewhere along the way.
    fn interrupt(&mut self, stmt: &'s Stmt) {
        let kept = match &stmt.kind {
            StmtKind::Assign { targets, value: Some(value), .. } => {
                let (env, project) = (&self.frame().env, self.project);
                // A conversion or a lookup can surely fail. Of the project's own functions, only following them tells.
                let is_sure = match &value.kind {
                    ExprKind::Call { callee, .. } => {
                        matches!(project.eval(env, callee), Value::External(_))
                    }
                    _ => false,
                };
                self.is_doubtful |= !is_sure;
                targets.iter().filter_map(Expr::as_name).collect()
            }
            _ => {
                self.is_doubtful = true;
                Vec::new()
            }
        };
        let kept: Vec<_> =
            kept.into_iter().filter_map(|name| Some((name, *self.frame().variables.get(name)?))).collect();
        self.forget(std::slice::from_ref(stmt));
        self.frame_mut().variables.extend(kept);
    }
}

fn may_raise(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Assign { targets, value: Some(value), .. } => {
            !(targets.iter().all(|target| target.as_name().is_some())
                && matches!(value.kind, ExprKind::Literal(_) | ExprKind::Name(_)))
        }
        kind => !matches!(kind, StmtKind::Pass | StmtKind::Break | StmtKind::Continue | StmtKind::Return(None)),
    }
}

/// Whether a handler passes on what it caught. `None` if it does so only sometimes.
fn raises_again(handler: &Handler) -> Option<bool> {
    let passes_on = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Raise { exception: Some(exception), .. } => {
            let same_class = handler.exception.as_ref().and_then(Expr::last_name);
            let raised = exception.without_call().last_name();
            raised.is_some() && (raised == handler.name.as_deref() || raised == same_class)
        }
        kind => matches!(kind, StmtKind::Raise { .. }),
    };
    let (mut sometimes, mut escapes) = (false, false);
    visit::scope_statements(&handler.body, &mut |stmt| {
        sometimes |= passes_on(stmt);
        escapes |= matches!(stmt.kind, StmtKind::Return(_) | StmtKind::Continue | StmtKind::Break);
    });
    let always = !escapes && handler.body.iter().any(passes_on);
    if always { Some(true) } else { (!sometimes).then_some(false) }
}
