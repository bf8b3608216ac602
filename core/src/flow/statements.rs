//! Turns statements into terms.

use super::{Builder, Kind, Origin, Term, assertions, idioms, operators};
use crate::project::{Condition, for_each_conditional_block};
use crate::python::{Class, Expr, ExprKind, Function, Op, Span, Stmt, StmtKind, WithItem};

impl<'s> Builder<'_, 's> {
    pub(super) fn block(&mut self, block: &'s [Stmt], span: Span) -> Term {
        self.declarations(block, block.first().zip(block.last()).map_or(span, |(first, last)| first.span.to(last.span)))
    }

    pub(super) fn statement(&mut self, stmt: &'s Stmt, out: &mut Vec<Term>) {
        self.hoist_helpers(stmt, out);
        if self.inline_statement(stmt, out).is_some() {
            return;
        }
        let (span, origin) = (stmt.span, self.origin(stmt.span));
        let plain = |label: &str, parts| Term::new(Kind::Statement, label, parts, origin);
        let term = match &stmt.kind {
            StmtKind::Pass | StmtKind::Expr(Expr { kind: ExprKind::Literal(_), .. }) => return,
            StmtKind::Assign { value: None, .. } if self.env.class().is_none() => return,
            StmtKind::Assign { targets, annotation, value } => {
                let mut parts: Vec<_> = targets.iter().map(|target| self.target(target)).collect();
                // In a class, an annotation may make a field.
                let annotation = annotation.as_deref().filter(|_| self.env.class().is_some());
                parts.extend(annotation.map(|annotation| {
                    Term::new(Kind::Other, "annotation", self.exprs([annotation]), self.origin(annotation.span))
                }));
                parts
                    .push(value.as_ref().map_or(Term::leaf(Kind::Other, "no value", origin), |value| self.expr(value)));
                assignment(parts, origin)
            }
            StmtKind::AugAssign { target, op, value } => {
                Term::of(Kind::Update(*op), vec![self.target(target), self.expr(value)], origin)
            }
            StmtKind::TypeAlias { name, value } => {
                Term::of(Kind::Assign, vec![self.variable(name, span), self.expr(value)], origin)
            }
            StmtKind::Expr(value) => Term::of(Kind::Effect, vec![self.expr(value)], origin),
            StmtKind::Return(value) => Term::of(Kind::Return, vec![self.optional(value.as_ref(), span)], origin),
            StmtKind::Raise { exception, cause } => {
                let mut parts = self.exprs(exception.iter().chain(cause.as_deref()));
                // `raise Error()` is `raise Error`.
                if let Some(call) = parts.first_mut().filter(|first| {
                    first.kind == Kind::Call && first.parts.len() == 1 && first.name().starts_with(char::is_uppercase)
                }) {
                    *call = call.parts.remove(0);
                }
                Term::of(Kind::Raise, parts, origin)
            }
            StmtKind::Assert { test, message } => {
                let message = message.as_deref().filter(|_| !self.is_test);
                Term::of(Kind::Assert, self.exprs([test].into_iter().chain(message)), origin)
            }
            StmtKind::Delete(targets) => plain("del", targets.iter().map(|target| self.target(target)).collect()),
            StmtKind::Import(_) | StmtKind::ImportFrom { .. } => return out.extend(self.imports(stmt)),
            StmtKind::Global(names) | StmtKind::Nonlocal(names) => {
                plain("outer", names.iter().map(|name| self.variable(name, span)).collect())
            }
            StmtKind::If { .. } if is_for_type_checkers(stmt) => return,
            StmtKind::If { branches, orelse } => {
                let mut parts: Vec<_> = branches
                    .iter()
                    .flat_map(|branch| [self.expr(&branch.test), self.block(&branch.body, span)])
                    .collect();
                parts.push(self.block(orelse, span));
                Term::of(Kind::If, parts, origin)
            }
            StmtKind::While { test, body, orelse } => {
                Term::of(Kind::While, vec![self.expr(test), self.block(body, span), self.block(orelse, span)], origin)
            }
            StmtKind::For { is_async, target, iterable, body, orelse } => {
                let parts = vec![self.target(target), operators::iterated(self.searched(iterable))];
                let binding = Term::new(
                    Kind::Binding,
                    if *is_async { "async for" } else { "for" },
                    parts,
                    self.origin(span.to(iterable.span)),
                );
                Term::of(Kind::For, vec![binding, self.block(body, span), self.block(orelse, span)], origin)
            }
            StmtKind::With { is_async, items, body } => self.with(*is_async, items, body, span),
            StmtKind::Try { body, handlers, orelse, finally } => {
                let was_trying = std::mem::replace(&mut self.is_trying, true);
                let mut parts = vec![self.block(body, span)];
                for handler in handlers {
                    let caught = self.optional(handler.exception.as_ref(), handler.span);
                    let block = self.block(&handler.body, handler.span);
                    let variable = handler
                        .name
                        .as_ref()
                        .map(|name| self.variable(name, handler.span))
                        .filter(|variable| variable.kind != Kind::Local || block.uses(&variable.label) > 0);
                    let variable = variable.unwrap_or_else(|| self.optional(None, handler.span));
                    parts.push(Term::new(
                        Kind::Handler,
                        if handler.is_group { "*" } else { "" },
                        vec![caught, variable, block],
                        self.origin(handler.span),
                    ));
                }
                self.is_trying = was_trying;
                parts.extend([self.block(orelse, span), self.block(finally, span)]);
                Term::of(Kind::Try, parts, origin)
            }
            StmtKind::Match { subject, cases } => {
                let mut parts = vec![self.expr(subject)];
                for case in cases {
                    let mut pattern = vec![Term::leaf(Kind::Literal, idioms::pattern(case), self.origin(case.span))];
                    pattern.extend(case.captures.iter().map(|name| self.variable(name, case.span)));
                    pattern.extend(self.exprs(case.values.iter().chain(&case.guard)));
                    parts.extend([
                        Term::new(Kind::Other, "case", pattern, self.origin(case.span)),
                        self.block(&case.body, span),
                    ]);
                }
                Term::of(Kind::Match, parts, origin)
            }
            StmtKind::Break => Term::of(Kind::Break, Vec::new(), origin),
            StmtKind::Continue => Term::of(Kind::Continue, Vec::new(), origin),
            // Outside a function, a definition is compared on its own, and only its place counts here.
            StmtKind::Function(def) if self.env.function().is_none() => {
                plain("define", vec![self.variable(&def.name, def.name_span)])
            }
            StmtKind::Class(def) if self.env.function().is_none() => {
                plain("define", vec![self.variable(&def.name, def.name_span)])
            }
            StmtKind::Function(def) => self.nested_function(def),
            StmtKind::Class(def) => self.nested_class(def, stmt),
            StmtKind::Invalid => plain(self.project.module(self.module()).source(span), Vec::new()),
        };
        out.push(if self.is_test { assertions::plain(term) } else { term });
    }

    /// `with a, b:` is `with a:` around `with b:`.
    fn with(&mut self, is_async: bool, items: &'s [WithItem], body: &'s [Stmt], span: Span) -> Term {
        let bindings: Vec<_> = items
            .iter()
            .map(|item| {
                let manager = self.expr(&item.manager);
                let manager = if self.is_test { assertions::plain_manager(manager) } else { manager };
                let parts =
                    [manager].into_iter().chain(item.target.as_ref().map(|target| self.target(target))).collect();
                Term::new(
                    Kind::Binding,
                    if is_async { "async with" } else { "with" },
                    parts,
                    self.origin(item.manager.span),
                )
            })
            .collect();
        let origin = self.origin(span);
        let nest =
            |inner, binding| Term::of(Kind::Block, vec![Term::of(Kind::With, vec![binding, inner], origin)], origin);
        bindings.into_iter().rev().fold(self.block(body, span), nest).parts.remove(0)
    }

    /// Where names are resolved, an import matters only if it may fail on purpose, or is there for its effects.
    fn imports(&mut self, stmt: &'s Stmt) -> Vec<Term> {
        let (prefix, aliases) = match &stmt.kind {
            StmtKind::ImportFrom { level, module, names } => {
                (self.project.absolute_name(self.module(), *level, module), names)
            }
            StmtKind::Import(aliases) => (Default::default(), aliases),
            _ => return Vec::new(),
        };
        let source = self.project.module(self.module());
        let is_used = |name: &str| {
            self.env.function().is_some_and(|function| {
                let is_only_import = self.env.scope().is_some_and(|scope| scope.history(name).len() == 1);
                is_only_import
                    && crate::project::mentions::occurrences(source.source(function.def.span), name).nth(1).is_some()
            })
        };
        let kept =
            aliases.iter().filter(|alias| !self.lens.resolves() || self.is_trying || !is_used(alias.bound_name()));
        let import = |alias: &crate::python::Alias| {
            let origin = self.origin(alias.span);
            let parts = vec![
                Term::leaf(Kind::Global, crate::python::dotted(&prefix, &alias.name), origin),
                Term::leaf(Kind::Other, alias.bound_name(), origin),
            ];
            Term::new(Kind::Statement, "import", parts, origin)
        };
        kept.map(import).collect()
    }

    fn nested_function(&mut self, def: &'s Function) -> Term {
        let mut parts = self.exprs(&def.decorators);
        parts.extend(self.parameters(&def.params));
        // A decorator may read annotations.
        let annotations = def.params.iter().filter_map(|param| param.annotation.as_ref()).chain(&def.returns);
        parts.extend(self.exprs(
            annotations.filter(|_| {
                def.decorators.iter().any(|decorator| decorator.without_call().last_name() != Some("wraps"))
            }),
        ));
        let body = self.project.module(self.module()).body(def);
        let (names, mut block) = self.inside(def, "", |builder| {
            (
                def.params.iter().map(|param| builder.variable(&param.name, param.span)).collect::<Vec<_>>(),
                builder.block(body, def.span),
            )
        });
        super::simplify::function(&mut block, &names.iter().map(|name| name.label.as_str()).collect::<Vec<_>>());
        parts.extend(names);
        parts.push(block);
        let origin = self.origin(def.span);
        let label = [["def", "generator def"], ["async def", "async generator def"]];
        let value =
            Term::new(Kind::Deferred, label[usize::from(def.is_async)][usize::from(def.is_generator)], parts, origin);
        Term::of(Kind::Assign, vec![self.variable(&def.name, def.name_span), value], origin)
    }

    fn nested_class(&mut self, def: &'s Class, stmt: &'s Stmt) -> Term {
        let mut parts = self.exprs(&def.decorators);
        parts.extend(self.arguments(&def.args));
        let inner = self.project.env_inside(&self.env, stmt);
        let depth = self.variables.depth();
        // The names that its body binds become attributes, so they are not variables that could be renamed.
        let members = inner.scope().into_iter().flat_map(|scope| scope.names());
        let members: Vec<_> = members.filter(|name| !self.variables.has(name)).collect();
        parts.extend(
            inner
                .scope()
                .into_iter()
                .flat_map(|scope| scope.names())
                .map(|name| Term::leaf(Kind::Other, name, self.origin(def.name_span))),
        );
        members.into_iter().for_each(|name| self.variables.add(name, None));
        let outer = std::mem::replace(&mut self.env, inner);
        parts.push(self.block(&def.body, def.span));
        self.env = outer;
        self.variables.return_to(depth);
        let origin = self.origin(def.span);
        Term::of(
            Kind::Assign,
            vec![
                self.variable(&def.name, def.name_span),
                Term::new(Kind::Deferred, format!("class {}", def.name), parts, origin),
            ],
            origin,
        )
    }
}

/// `x = x + 1` is `x += 1` when the operand is a literal, since then `x` is no list.
fn assignment(mut parts: Vec<Term>, origin: Origin) -> Term {
    if let [target @ Term { kind: Kind::Local, .. }, Term { kind: Kind::Binary, parts: sum, .. }] = parts.as_slice()
        && let [
            same,
            Term { kind: Kind::Operator(op @ (Op::Add | Op::Sub)), .. },
            literal @ Term { kind: Kind::Literal, .. },
        ] = sum.as_slice()
        && same.is(Kind::Local, &target.label)
    {
        let (op, literal) = (*op, literal.clone());
        return Term::of(Kind::Update(op), vec![parts.remove(0), literal], origin);
    }
    Term::of(Kind::Assign, parts, origin)
}

fn is_for_type_checkers(stmt: &Stmt) -> bool {
    let mut never_runs = true;
    for_each_conditional_block(stmt, &mut |block, when| {
        never_runs &= when == Condition::TypeChecking || block.is_empty()
    });
    never_runs && matches!(&stmt.kind, StmtKind::If { branches, .. } if branches[0].test.last_name().is_some())
}
