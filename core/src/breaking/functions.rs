//! Compares how a function is called: whether it is awaited, what it is reached through, and its parameters.

use super::witness::shortest_call;
use super::{Break, Differ, Path};
use crate::project::{FunctionRef, Project, Receiver, Signature, Value};
use crate::python::{Expr, ParameterKind, unparse};
use crate::report::{Diagnostic, Unchecked};

/// A return annotation with one of these words may promise something to await.
const AWAITABLE_TYPES: [&str; 5] = ["Awaitable", "Coroutine", "Future", "Task", "Async"];

impl<'s> Differ<'_, 's> {
    /// Each side has a definition for each condition, such as a platform. As we cannot pair them up, an old one
    /// is broken only if no new one serves its callers.
    pub(super) fn function(&mut self, path: &Path, old: &[FunctionRef<'s>], new: &[FunctionRef<'s>]) {
        let found = old.iter().find_map(|&old| {
            let attempts = new.iter().map(|&new| self.breaks_between(path, old, new));
            attempts.min_by_key(Vec::len).filter(|fewest| !fewest.is_empty())
        });
        self.diff.diagnostics.extend(found.into_iter().flatten());
    }

    fn breaks_between(&mut self, path: &Path, old: FunctionRef<'s>, new: FunctionRef<'s>) -> Vec<Diagnostic> {
        let signature =
            |project: &Project<'s>, function: FunctionRef<'s>| project.signature(function, function.owner.is_some());
        let (Some(was), Some(is)) = (signature(self.old, old), signature(self.new, new)) else {
            self.diff.unresolved += 1;
            if as_written(old) != as_written(new) {
                let reason = format!("`{}` has other parameters, behind a decorator that may adapt them", path.symbol);
                self.diff.unchecked.push(Unchecked { path: self.new.info(new.module).path.clone(), reason });
            }
            return Vec::new();
        };
        let start = self.diff.diagnostics.len();
        let needed_instance = self.old.traits(old).receiver == Receiver::Instance;
        let path = &if needed_instance || old.owner.is_none() { path.clone() } else { path.on_class() };
        let needs_instance = new.owner.is_some() && self.new.traits(new).receiver == Receiver::Instance;
        let lost_receiver = (needs_instance && !needed_instance)
            .then(|| path.broke("now needs an instance", shortest_call(&path.usage, &was)));
        if let Some(found) = self.changed_awaiting(path, &was, old, new).or(lost_receiver) {
            self.report(found, (was.module, was.span), (is.module, is.span));
        }
        self.signature(path, &was, &is);
        self.diff.diagnostics.split_off(start)
    }

    fn changed_awaiting(
        &self,
        path: &Path,
        was: &Signature,
        old: FunctionRef<'s>,
        new: FunctionRef<'s>,
    ) -> Option<Break> {
        let call = || shortest_call(&path.usage, was);
        let is_wrapped = self.old.traits(old).wraps_result;
        let asynchronous_use = || match (old.def.is_generator, is_wrapped) {
            (true, true) => format!("async with {}: ...", call()),
            (true, false) => format!("async for item in {}: ...", call()),
            (false, _) => format!("await {}", call()),
        };
        let (how, witness) = match (old.def.is_async, new.def.is_async) {
            _ if is_wrapped != self.new.traits(new).wraps_result => return None,
            (false, true) if !returns_awaitable(self.old, old) => ("is now async", call()),
            (true, false) if !returns_awaitable(self.new, new) => ("is no longer async", asynchronous_use()),
            (true, true) if old.def.is_generator != new.def.is_generator => {
                let how = if new.def.is_generator { "is now an async generator" } else { "is no longer a generator" };
                (how, asynchronous_use())
            }
            _ => return None,
        };
        Some(path.broke(how, witness))
    }
}

/// Whether a plain `def` hands its caller something to await.
fn returns_awaitable<'s>(project: &Project<'s>, function: FunctionRef<'s>) -> bool {
    let env = project.function_env(&project.env_at(function.module, function.def.span), function.def);
    let is_coroutine = |value: &'s Expr| {
        value.as_call().is_some_and(|(callee, _)| match project.eval(&env, callee) {
            Value::Function(called) | Value::Method { function: called, .. } => called.def.is_async,
            Value::External(path) => path.starts_with("asyncio.") && path != "asyncio.run",
            _ => matches!(callee.last_name(), Some("run_in_executor" | "create_task" | "__aiter__")),
        })
    };
    let annotation = function.def.returns.as_ref().map(unparse).unwrap_or_default();
    let outermost = annotation.split('[').next().unwrap_or_default();
    let is_plain_class = || {
        function.def.returns.as_ref().is_some_and(|returns| match project.annotated(&env, returns) {
            Value::Instance(typed) => ["__await__", "__aiter__", "__aenter__"]
                .iter()
                .all(|hook| !project.instance_member(typed.class, hook).exists()),
            _ => false,
        })
    };
    (AWAITABLE_TYPES.iter().any(|word| outermost.contains(word)) && !is_plain_class())
        || project.returned_values(function).into_iter().flatten().any(is_coroutine)
}

fn as_written<'s>(function: FunctionRef<'s>) -> Vec<(&'s str, ParameterKind, Option<String>)> {
    let params = function.def.params.iter();
    params.map(|param| (param.name.as_str(), param.kind, param.default.as_ref().map(unparse))).collect()
}
