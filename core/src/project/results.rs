//! What calling a function gives.

use super::{Env, FunctionRef, Project, Typed, Value};
use crate::python::{Expr, ExprKind, StmtKind, visit};

/// Longer bodies are not read to infer a result: few of them return one class.
const MAX_INFERRED_BYTES: usize = 2000;

impl<'s> Project<'s> {
    pub(super) fn returned(
        &self,
        function: FunctionRef<'s>,
        receiver: Option<Typed<'s>>,
        is_awaited: bool,
    ) -> Value<'s> {
        let traits = self.traits(function);
        if traits.is_opaque || traits.wraps_result || function.def.is_generator || function.def.is_async != is_awaited {
            return Value::Unknown;
        }
        let same_class = || receiver.map_or(Value::Unknown, |typed| Value::Instance(Typed::or_subclass(typed.class)));
        match &function.def.returns {
            Some(returns) if returns.last_name() == Some("Self") => same_class(),
            Some(returns) => self.annotated(&self.env_at(function.module, function.def.span), returns),
            // An override may return anything.
            None if receiver.is_some_and(|typed| !typed.is_exact) => Value::Unknown,
            None => match self.inferred_result(function) {
                Value::Instance(typed) if Some(typed.class) == function.owner && !typed.is_exact => same_class(),
                value => value,
            },
        }
    }

    /// What a function under `@contextmanager` hands to its `with`.
    pub(super) fn yielded_to_with(&self, callee: &Value<'s>) -> Option<Value<'s>> {
        let (function, may_be_overridden) = match *callee {
            Value::Function(function) => (function, false),
            Value::Method { function, receiver, .. } => (function, !receiver.is_exact),
            _ => return None,
        };
        let [decorator] = &function.def.decorators[..] else { return None };
        let env = self.env_at(function.module, function.def.span);
        if !matches!(
            self.eval(&env, decorator).external(),
            "contextlib.contextmanager" | "contextlib.asynccontextmanager"
        ) {
            return None;
        }
        Some(match function.def.returns.as_ref().map(|returns| &returns.kind) {
            Some(ExprKind::Subscript { index, .. }) => {
                self.annotated(&env, index.as_items().and_then(<[_]>::first).unwrap_or(index))
            }
            _ if may_be_overridden => Value::Unknown,
            _ => self.inferred_result(function),
        })
    }

    /// The instance that every `return` or `yield` of the function gives.
    pub(super) fn inferred_result(&self, function: FunctionRef<'s>) -> Value<'s> {
        if function.def.span.range().len() > MAX_INFERRED_BYTES {
            return Value::Unknown;
        }
        self.remembered(function.module, function.def.span, || {
            let (env, results) = self.results(function);
            let mut values = results.into_iter().map(|result| self.eval(&env, result));
            match values.next() {
                Some(first @ Value::Instance(_)) if values.all(|other| other == first) => first,
                _ => Value::Unknown,
            }
        })
    }

    /// What the function returns or yields, other than `None`, and the scope that it is in.
    pub fn results(&self, function: FunctionRef<'s>) -> (Env<'s>, Vec<&'s Expr>) {
        let mut results = Vec::new();
        visit::scope_statements(self.module(function.module).body(function.def), &mut |stmt| match &stmt.kind {
            StmtKind::Return(Some(value)) if !value.is_none() => results.push(value),
            StmtKind::Expr(value) | StmtKind::Assign { value: Some(value), .. } => match &value.kind {
                ExprKind::Yield(Some(yielded)) => results.push(&**yielded),
                ExprKind::YieldFrom(_) => results.push(value),
                _ => {}
            },
            _ => {}
        });
        (self.function_env(&self.env_at(function.module, function.def.span), function.def), results)
    }
}
