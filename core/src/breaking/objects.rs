//! Compares what a public name was with what it is.

use super::{Break, Differ, Path, parameters};
use crate::api::Object;
use crate::project::{FunctionRef, Member, Project, Receiver, Symbol};
use crate::python::{ExprKind, is_dunder, unparse};

impl<'s> Differ<'_, 's> {
    pub(super) fn object(&mut self, path: &Path, old: Member<'s>, new: Member<'s>) {
        let (old, new) = (Object::of(self.old, old), Object::of(self.new, new));
        let (Some(was), Some(is)) = (old.place(), new.place()) else { return };
        let found = match (&old, &new) {
            (Object::Class(old), Object::Class(new)) => return self.class(path, *old, *new),
            (
                Object::Function { variants: old, is_rebound: false, .. },
                Object::Function { variants: new, is_rebound: false, .. },
            ) => {
                return self.variants(path, old, new);
            }
            _ => self.changed_kind(path, &old, &new).or_else(|| self.lost_access(path, &old, &new)),
        };
        if let Some(found) = found {
            self.report(path, found, self.new.locate(is.0, is.1), self.old.locate(was.0, was.1));
        }
    }

    fn changed_kind(&self, path: &Path, old: &Object<'s>, new: &Object<'s>) -> Option<Break> {
        let (was, is) = (plain_kind(self.old, old)?, plain_kind(self.new, new)?);
        let usage = &path.usage;
        let witness = match (old, new) {
            _ if was == is => return None,
            (Object::Variable(_) | Object::Property { .. }, Object::Variable(_) | Object::Property { .. }) => {
                return None;
            }
            (Object::Class(_), _) => format!("isinstance(value, {usage})"),
            (Object::Function { variants, .. }, _) => {
                parameters::shortest_call(usage, &self.old.signature(variants[0], variants[0].owner.is_some())?)
            }
            _ => format!("value = {usage}"),
        };
        Some(Break { message: format!("`{}` was {was} and is now {is}", path.local), witness })
    }

    fn lost_access(&self, path: &Path, old: &Object<'s>, new: &Object<'s>) -> Option<Break> {
        let Object::Property { can_set, can_delete, .. } = new else { return None };
        let (could_set, could_delete) = match old {
            Object::Property { getter, can_set, can_delete, .. } => {
                (*can_set, *can_delete && !getter.is_some_and(|getter| self.old.traits(getter).is_cached))
            }
            Object::Variable(symbol) => (is_assignable(self.old, symbol), false),
            _ => return None,
        };
        let (action, witness) = match (could_set && !can_set, could_delete && !can_delete) {
            (true, _) => ("assigned", format!("{} = value", path.usage)),
            (_, true) => ("deleted", format!("del {}", path.usage)),
            _ => return None,
        };
        Some(Break { message: format!("`{}` can no longer be {action}", path.local), witness })
    }

    /// With definitions under conditions, a break counts only if it holds whichever of them is in force.
    fn variants(&mut self, path: &Path, old: &[FunctionRef<'s>], new: &[FunctionRef<'s>]) {
        if old.len() == new.len() && new.len() == 1 {
            return self.function(path, old[0], new[0]);
        }
        let start = self.diff.diagnostics.len();
        let mut kept = None;
        for &old in old {
            let breaks_with_all = new.iter().all(|&new| {
                let before = self.diff.diagnostics.len();
                self.function(path, old, new);
                kept.get_or_insert(before..self.diff.diagnostics.len());
                self.diff.diagnostics.len() > before
            });
            if breaks_with_all && let Some(range) = kept {
                self.diff.diagnostics.truncate(range.end);
                self.diff.diagnostics.drain(start..range.start);
                return;
            }
            kept = None;
        }
        self.diff.diagnostics.truncate(start);
    }

    fn function(&mut self, path: &Path, old: FunctionRef<'s>, new: FunctionRef<'s>) {
        let is_method = old.owner.is_some();
        let (Some(was), Some(is)) = (self.old.signature(old, is_method), self.new.signature(new, is_method)) else {
            self.diff.unresolved += 1;
            return;
        };
        let (old_traits, new_traits) = (self.old.traits(old), self.new.traits(new));
        let call = parameters::shortest_call(&path.usage, &was);
        let returns_awaitable = |function: FunctionRef| {
            function.def.returns.as_ref().is_some_and(|returns| {
                ["Awaitable", "Coroutine", "Future", "Task", "Async"].iter().any(|word| unparse(returns).contains(word))
            })
        };
        let change = match (old.def.is_async, new.def.is_async) {
            _ if old_traits.wraps_result != new_traits.wraps_result => None,
            (false, true) if !returns_awaitable(old) => Some(("is now async", call)),
            (true, false) if !returns_awaitable(new) && old.def.is_generator => {
                Some(("is no longer async", format!("async for item in {call}: ...")))
            }
            (true, false) if !returns_awaitable(new) => Some(("is no longer async", format!("await {call}"))),
            (true, true) if new.def.is_generator && !old.def.is_generator => {
                Some(("is now an async generator", format!("await {call}")))
            }
            _ if is_method
                && old_traits.receiver != Receiver::Instance
                && new_traits.receiver == Receiver::Instance =>
            {
                Some(("now needs an instance", parameters::shortest_call(&path.local, &was)))
            }
            _ => None,
        };
        if let Some((how, witness)) = change {
            let found = Break { message: format!("`{}` {how}", path.local), witness };
            self.report(path, found, self.new.locate(is.module, is.span), self.old.locate(was.module, was.span));
        }
        let name = path.local.rsplit('.').next().unwrap_or_default();
        // Python calls special methods by position.
        self.signature(path, &was, &is, is_method && is_dunder(name) && name != "__call__");
    }
}

/// What the object is for certain. A variable that holds the result of a call may be any kind of thing.
fn plain_kind<'s>(project: &Project<'s>, object: &Object<'s>) -> Option<&'static str> {
    match object {
        Object::Module(_) => Some("a module"),
        Object::Class(class) => (!project.class(*class).style.has_unknown_decorator).then_some("a class"),
        Object::Function { variants, is_rebound, .. } => (!is_rebound && !project.traits(variants[0]).is_opaque)
            .then_some(if variants[0].owner.is_some() { "a method" } else { "a function" }),
        Object::Property { .. } => Some("a property"),
        Object::Variable(symbol) => {
            let is_data = symbol.bindings.iter().all(|binding| {
                let value = binding
                    .value()
                    .map(|value| project.constant(&symbol.env, value).1)
                    .filter(|value| !value.is_none());
                let is_plain_type =
                    binding.annotation().and_then(|annotation| annotation.without_subscript().as_name());
                matches!(
                    is_plain_type,
                    Some("int" | "float" | "str" | "bytes" | "bool" | "list" | "dict" | "set" | "tuple")
                ) || value.is_some_and(|value| {
                    value.as_items().is_some()
                        || matches!(value.kind, ExprKind::Literal(_) | ExprKind::Dict(_) | ExprKind::Formatted { .. })
                })
            });
            is_data.then_some("a value")
        }
        Object::External(_) | Object::Unknown => None,
    }
}

fn is_assignable<'s>(project: &Project<'s>, symbol: &Symbol<'s>) -> bool {
    symbol
        .env
        .class()
        .map(|class| project.class(class))
        .is_some_and(|info| !info.style.is_frozen && !info.is_enum() && !project.is_named_tuple(&info))
}
