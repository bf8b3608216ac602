//! What lapses when code runs that is not followed.

use rustc_hash::FxHashSet;

use super::library::{GROWING, is_harmless};
use super::{Form, Id, Run, Type};
use crate::project::Scope;
use crate::python::{Expr, ExprKind, Literal, Op, Stmt, StmtKind, visit};

/// What some code does to the thing that an expression stands for.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Rebinds,
    /// `+=`, and whether the operand is never negative.
    Adds(bool),
    Grows,
    Alters,
}

impl<'s> Run<'_, 's> {
    /// Any part of `block` may have run, any number of times.
    pub(super) fn forget(&mut self, block: &'s [Stmt]) {
        self.forget_as(block, "");
    }

    /// What is only added to becomes `Grown`, with this label.
    pub(super) fn forget_as(&mut self, block: &'s [Stmt], label: &str) {
        let (mut effects, calls_out) = effects(block);
        // An inner function that is called, or passed on, alters the variables around it.
        let (env, source) = (self.frame().env.clone(), self.project.module(self.frame().env.module));
        let used = effects.iter().filter_map(|(expr, _)| env.scope()?.history(expr.as_name()?).first()?.function());
        let inner: Vec<_> = used
            .flat_map(|def| self::effects(source.body(def)).0)
            .filter(|(_, effect)| !matches!(effect, Effect::Adds(_)))
            .collect();
        effects.extend(inner);
        self.era += u32::from(calls_out);
        self.survey.spend(effects.len());
        let scope = Scope::of_block(block);
        let additions = |name| {
            let own = effects.iter().filter(move |(expr, _)| expr.as_name() == Some(name));
            own.filter_map(|(_, effect)| if let Effect::Adds(rises) = effect { Some(*rises) } else { None })
        };
        for &(expr, effect) in &effects {
            self.suffer(expr, effect, label);
        }
        for name in scope.names() {
            let history = scope.history(name);
            if history.iter().all(|binding| binding.is_import() || binding.is_definition()) {
                self.frame_mut().variables.remove(name);
                continue;
            }
            let old = self.frame().variables.get(name).map(|&old| self.current(old));
            let new = match old.filter(|_| additions(name).count() == history.len()) {
                Some(old) if matches!(self.kind(old), Type::Text | Type::Sequence) => self.grown(old, label),
                Some(old) if self.kind(old).is_number() && additions(name).all(|rises| rises) => {
                    self.fresh(Form::Grown, "", &[old], Type::Number)
                }
                Some(old) => self.fresh(Form::Function, "sum so far", &[old], Type::Unknown),
                None => self.opaque(&[]),
            };
            self.bind(name, new);
        }
    }

    fn suffer(&mut self, expr: &'s Expr, effect: Effect, label: &str) {
        match (&expr.kind, effect) {
            (ExprKind::Name(_), Effect::Rebinds | Effect::Adds(_)) => {}
            (ExprKind::Attribute { value: owner, name }, Effect::Rebinds | Effect::Adds(_)) => match self.peek(owner) {
                Some(owner) => {
                    let unknown = self.opaque(&[]);
                    self.set_field(owner, name, unknown);
                }
                None => self.touched.push(name.clone()),
            },
            (ExprKind::Subscript { value: container, .. }, _) => self.suffer(container, Effect::Grows, ""),
            (ExprKind::Starred(inner), _) => self.suffer(inner, effect, label),
            (ExprKind::List(items) | ExprKind::Tuple(items), _) => {
                items.iter().for_each(|item| self.suffer(item, effect, label))
            }
            _ => match self.peek(expr) {
                Some(old) if effect == Effect::Grows => {
                    let new = self.grown(old, label);
                    self.alter(old, new);
                }
                Some(old) => self.hand_over(old),
                None => self.touched.extend(expr.last_name().map(Into::into)),
            },
        }
    }

    pub(super) fn grown(&mut self, old: Id, label: &str) -> Id {
        if self.is(old, Form::Grown, label) && self.kind(old) == Type::Text {
            return old;
        }
        let new = self.fresh(Form::Grown, label, &[old], self.kind(old));
        self.node_mut(new).meaning = self.node(old).meaning.clone();
        new
    }

    /// The value of a variable or an attribute, if it is already known.
    pub(super) fn peek(&self, expr: &Expr) -> Option<Id> {
        let known =
            match &expr.kind {
                ExprKind::Name(name) => self.frame().variables.get(name.as_str()).copied().or_else(|| {
                    self.globals.iter().find(|((_, known), _)| known == name).map(|(_, &(value, _))| value)
                }),
                ExprKind::Attribute { value, name } => {
                    self.fields.get(&(self.identity(self.peek(value)?), name.clone())).map(|&(value, _)| value)
                }
                _ => None,
            };
        known.map(|value| self.current(value))
    }

    pub(super) fn alter(&mut self, old: Id, new: Id) {
        let old = self.current(old);
        if old < new {
            self.successors.insert(old, new);
        }
    }

    /// Unknown code has the value: it may alter it, or refuse it.
    pub(super) fn hand_over(&mut self, value: Id) {
        let mut seen = FxHashSet::default();
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            let value = self.current(value);
            if self.is_constant(value) || self.form(value) == Form::Named || !seen.insert(self.core(value)) {
                continue;
            }
            if matches!(self.form(value), Form::Sequence | Form::Mapping | Form::Closure) {
                pending.extend(self.parts(value));
            }
            self.handed.push(self.core(value));
            if self.kind(value).is_number()
                || self.kind(value) == Type::Text
                || self.is(value, Form::Sequence, "tuple")
                || self.form(value) == Form::Closure
            {
                continue;
            }
            let changed = self.fresh(Form::Changed, "", &[self.core(value)], self.kind(value));
            self.node_mut(changed).meaning = self.node(value).meaning.clone();
            self.alter(value, changed);
        }
    }
}

/// All that a block does to named things, and whether it runs unknown code.
fn effects(block: &[Stmt]) -> (Vec<(&Expr, Effect)>, bool) {
    let (mut effects, mut calls_out) = (Vec::new(), false);
    visit::scope_statements(block, &mut |stmt| {
        match &stmt.kind {
            StmtKind::AugAssign { target, op: Op::Add, value } => {
                let rises = matches!(value.kind, ExprKind::Literal(Literal::Number(_)))
                    || value.as_call().is_some_and(|(callee, _)| matches!(callee.as_name(), Some("len" | "abs")));
                effects.push((&**target, Effect::Adds(rises)));
            }
            StmtKind::Delete(targets) => effects.extend(targets.iter().map(|target| match &target.kind {
                ExprKind::Subscript { value, .. } => (&**value, Effect::Alters),
                _ => (target, Effect::Rebinds),
            })),
            _ => stmt.for_each_target(&mut |target| match &target.kind {
                ExprKind::Subscript { value, index } if matches!(index.kind, ExprKind::Slice(_)) => {
                    effects.push((&**value, Effect::Alters))
                }
                _ => effects.push((target, Effect::Rebinds)),
            }),
        }
        stmt.for_each_expr(&mut |root| {
            visit::expressions(root, &mut |expr| match &expr.kind {
                ExprKind::Await(_) | ExprKind::Yield(_) | ExprKind::YieldFrom(_) => calls_out = true,
                ExprKind::Call { callee, args } => match callee.as_attribute() {
                    Some((owner, name)) if GROWING.contains(&name) => effects.push((owner, Effect::Grows)),
                    _ if is_harmless(callee) => {}
                    method => {
                        calls_out = true;
                        effects.push((method.map_or(&**callee, |(owner, _)| owner), Effect::Alters));
                        effects.extend(args.iter().map(|arg| (&arg.value, Effect::Alters)));
                    }
                },
                _ => {}
            });
        });
    });
    (effects, calls_out)
}
