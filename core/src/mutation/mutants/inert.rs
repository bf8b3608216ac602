//! Code that no reasonable test pins down, so that a mutant in it would only be noise.

use crate::python::{Expr, Module, is_dunder};

const LOG_LEVELS: [&str; 8] = ["debug", "info", "warning", "warn", "error", "exception", "critical", "log"];
const NAMING_CALLS: [&str; 7] =
    ["TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypedDict", "getLogger", "get_logger"];

/// A test that comes out the same way in every run of the suite, and guards code that the suite is not meant to reach.
pub fn is_switch(module: &Module, test: &Expr) -> bool {
    let text = module.source(test.span);
    test.last_name() == Some("TYPE_CHECKING")
        || (text.starts_with("__name__") && text.contains("__main__"))
        || text.starts_with("sys.version_info")
}

/// `__all__`, `__version__` and type aliases.
pub fn is_declaration(module: &Module, targets: &[Expr], annotation: Option<&Expr>, value: &Expr) -> bool {
    targets.iter().any(|target| target.as_name().is_some_and(is_dunder))
        || annotation.is_some_and(|annotation| annotation.last_name() == Some("TypeAlias"))
        || is_call(module, value)
}

/// Logging, and calls that only name a type.
pub fn is_call(module: &Module, call: &Expr) -> bool {
    let Some((callee, _)) = call.as_call() else { return false };
    let is_logger = |owner: &Expr| {
        let text = module.source(owner.span).to_ascii_lowercase();
        text.split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| matches!(word, "log" | "logging" | "warnings") || word.ends_with("logger"))
    };
    callee.last_name().is_some_and(|name| NAMING_CALLS.contains(&name))
        || callee.as_attribute().is_some_and(|(owner, method)| LOG_LEVELS.contains(&method) && is_logger(owner))
}

pub fn marks_abstract(exception: &Expr) -> bool {
    exception.without_call().last_name() == Some("NotImplementedError")
}

pub fn is_exception(callee: &Expr) -> bool {
    callee.last_name().is_some_and(|name| ["Error", "Exception", "Warning"].iter().any(|end| name.ends_with(end)))
}

/// `Optional` or `Literal`, as against `prices` or `PRICES`.
pub fn is_type(subscripted: &Expr) -> bool {
    subscripted
        .last_name()
        .is_some_and(|name| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase))
}
