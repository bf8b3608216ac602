//! What a collection holds, as its annotation says.

use super::{Env, Project, Value};
use crate::python::{Expr, ExprKind, Op};

const SEQUENCES: [&str; 11] = [
    "list",
    "set",
    "frozenset",
    "deque",
    "sequence",
    "mutablesequence",
    "collection",
    "iterable",
    "iterator",
    "asynciterable",
    "asynciterator",
];
const MAPPINGS: [&str; 5] = ["dict", "defaultdict", "ordereddict", "mapping", "mutablemapping"];

impl<'s> Project<'s> {
    /// The variable of a loop over `iterable`.
    pub(super) fn iterated(&self, env: &Env<'s>, iterable: &'s Expr) -> Value<'s> {
        let viewed = iterable.as_call().and_then(|(callee, _)| callee.as_attribute());
        let item = match viewed {
            Some((mapping, "values")) => self.contents(env, mapping).map(|(env, _, value)| (env, value)),
            _ => self.contents(env, iterable).map(|(env, key, value)| (env, key.unwrap_or(value))),
        };
        item.map_or(Value::Unknown, |(env, annotation)| self.annotated(&env, annotation))
    }

    /// `collection[index]`.
    pub(super) fn indexed(&self, env: &Env<'s>, collection: &'s Expr, index: &'s Expr) -> Value<'s> {
        let contents = self.contents(env, collection).filter(|_| !matches!(index.kind, ExprKind::Slice(_)));
        contents.map_or(Value::Unknown, |(env, _, value)| self.annotated(&env, value))
    }

    /// The annotations of a collection's keys, if it is a mapping, and of its values.
    fn contents(&self, env: &Env<'s>, collection: &'s Expr) -> Option<(Env<'s>, Option<&'s Expr>, &'s Expr)> {
        let (env, annotation) = self.annotation_of(env, collection)?;
        let annotation = match &annotation.kind {
            ExprKind::Binary { first, rest } if matches!(&rest[..], [(Op::BitOr, none)] if none.is_none()) => first,
            _ => annotation,
        };
        let ExprKind::Subscript { value: form, index } = &annotation.kind else { return None };
        let form = self.eval(&env, form).external().to_ascii_lowercase();
        let (module, form) = form.rsplit_once('.')?;
        match index.as_items() {
            _ if !matches!(module, "builtins" | "typing" | "collections" | "collections.abc") => None,
            None if SEQUENCES.contains(&form) => Some((env, None, index)),
            Some([key, value]) if MAPPINGS.contains(&form) => Some((env, Some(key), value)),
            _ => None,
        }
    }

    fn annotation_of(&self, env: &Env<'s>, expr: &'s Expr) -> Option<(Env<'s>, &'s Expr)> {
        if let Some((callee, _)) = expr.as_call() {
            let (Value::Function(function) | Value::Method { function, .. }) = self.eval(env, callee) else {
                return None;
            };
            let traits = self.traits(function);
            let returns = function.def.returns.as_ref().filter(|_| !traits.is_opaque && !traits.wraps_result)?;
            return Some((self.env_at(function.module, function.def.span), returns));
        }
        let symbol = self.definition(self.lookup(env, expr)).symbol()?;
        match symbol.bindings[..] {
            [only] if self.is_property(&symbol) => Some((symbol.env, only.function()?.returns.as_ref()?)),
            [only] => Some((symbol.env, only.annotation()?)),
            _ => None,
        }
    }
}
