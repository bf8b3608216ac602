//! `__all__`, however a module builds it.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Env, Member, ModuleId, Project};
use crate::python::{Expr, ExprKind, Op, Span, StmtKind, positional, visit};

#[derive(Debug, Default)]
pub struct Exports<'s> {
    /// Each name, and the statement that lists it.
    pub names: IndexMap<&'s str, Span, FxBuildHasher>,
    /// False if code that we cannot follow adds to it.
    pub is_complete: bool,
}

impl Exports<'_> {
    pub fn lists(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }
}

impl<'s> Project<'s> {
    /// `None` if the module has no `__all__`.
    pub fn exports(&self, module: ModuleId) -> Option<Rc<Exports<'s>>> {
        let cell = &self.facts(module).exports;
        if let Some(known) = cell.get() {
            return known.clone();
        }
        let exports = self.nested(|| self.read_exports(module)).unwrap_or_else(|| Some(Exports::default()));
        cell.get_or_init(|| exports.map(Rc::new)).clone()
    }

    fn read_exports(&self, module: ModuleId) -> Option<Exports<'s>> {
        let imported = self
            .scope(module)
            .get("__all__")?
            .1
            .iter()
            .filter_map(|binding| Some((binding, self.import_target(module, binding)?)));
        let mut exports = Exports { names: IndexMap::default(), is_complete: true };
        let mut names = Vec::new();
        for (binding, target) in imported {
            exports.is_complete &= self.collect_member(target, &mut names).is_some();
            exports.names.extend(names.drain(..).map(|name| (name, binding.span)));
        }
        let (source, env) = (self.module(module), Env::of_module(module));
        let is_all = |expr: &Expr| expr.as_name() == Some("__all__");
        visit::scope_statements(source.top_level(), &mut |stmt| {
            let understood = match &stmt.kind {
                StmtKind::Assign { targets, value: Some(value), .. } if targets.iter().any(is_all) => {
                    self.collect(&env, value, &mut names)
                }
                StmtKind::AugAssign { target, op: Op::Add, value } if is_all(target) => {
                    self.collect(&env, value, &mut names)
                }
                StmtKind::Expr(call) => {
                    let Some((callee, args)) = call.as_call() else { return };
                    let argument = positional(args).last();
                    match callee.as_attribute().filter(|(list, _)| is_all(list)).map(|(_, method)| method) {
                        None | Some("sort") => return,
                        Some("extend") => argument.and_then(|items| self.collect(&env, items, &mut names)),
                        Some("append" | "insert") => argument.and_then(Expr::as_str).map(|name| names.push(name)),
                        Some("remove") => argument.and_then(Expr::as_str).map(|name| {
                            exports.names.shift_remove(name);
                        }),
                        Some(_) => None,
                    }
                }
                StmtKind::Function(function) if super::mentions::contains(source.source(function.span), "__all__.") => {
                    None
                }
                _ => return,
            };
            exports.is_complete &= understood.is_some();
            exports.names.extend(names.drain(..).map(|name| (name, stmt.span)));
        });
        Some(exports)
    }

    /// Adds the strings that `expr` lists. Fails if there may be more.
    fn collect(&self, env: &Env<'s>, expr: &'s Expr, names: &mut Vec<&'s str>) -> Option<()> {
        let each = |items: &mut dyn Iterator<Item = &'s Expr>, names: &mut Vec<&'s str>| {
            items.map(|item| self.collect(env, item, names)).filter(Option::is_none).last().unwrap_or(Some(()))
        };
        match &expr.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => each(&mut items.iter(), names),
            ExprKind::Literal(_) => expr.as_str().map(|name| names.push(name)),
            ExprKind::Starred(inner) => self.collect(env, inner, names),
            ExprKind::Binary { first, rest } if rest.iter().all(|(op, _)| *op == Op::Add) => {
                each(&mut std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)), names)
            }
            ExprKind::Call { callee, args } => match callee.as_attribute() {
                Some((text, "split")) if args.is_empty() => {
                    text.as_str().map(|text| names.extend(text.split_whitespace()))
                }
                Some((list, "copy")) => self.collect(env, list, names),
                _ if matches!(callee.as_name(), Some("list" | "tuple" | "sorted" | "set")) => {
                    each(&mut positional(args), names)
                }
                _ => None,
            },
            // What it already lists is kept.
            ExprKind::Name(name) if name == "__all__" => Some(()),
            ExprKind::Name(_) | ExprKind::Attribute { .. } => self.collect_member(self.lookup(env, expr), names),
            _ => None,
        }
    }

    fn collect_member(&self, member: Member<'s>, names: &mut Vec<&'s str>) -> Option<()> {
        let symbol = self.definition(member).symbol()?;
        if symbol.name == "__all__" {
            let exports = self.exports(symbol.module())?;
            names.extend(exports.names.keys());
            return exports.is_complete.then_some(());
        }
        let [only] = symbol.bindings.as_slice() else { return None };
        let text = self.module(symbol.module()).text();
        let grows = [".append(", ".extend("].iter().any(|call| text.contains(&format!("{}{call}", symbol.name)));
        self.nested(|| self.collect(&symbol.env, only.value()?, names))?.filter(|()| !grows)
    }
}
