//! Finds the calls of a function in the project's own code, tests aside.

use super::constructors::is_model;
use super::inputs::is_registered;
use super::{Leg, Survey};
use crate::project::mentions::{Words, contains};
use crate::project::{ClassRef, Env, FunctionRef, Project, Symbol, Value};
use crate::python::{Expr, is_dunder};

const MAX_FILES: usize = 6;
const PLAIN_DECORATORS: [&str; 7] =
    ["staticmethod", "classmethod", "property", "cached_property", "setter", "cache", "lru_cache"];

#[derive(Debug, Default)]
pub struct Callers<'s> {
    /// Each call, and whether it surely is of this function and not of a namesake.
    pub calls: Vec<(Leg<'s>, bool)>,
    /// Whether the project may call it in other ways: as a callback, through a framework, by an operator.
    pub has_others: bool,
    /// Whether code outside the project is meant to call it with whatever it likes.
    pub is_entry_point: bool,
}

pub fn callers<'s>(project: &Project<'s>, survey: &Survey<'s>, function: FunctionRef<'s>) -> Callers<'s> {
    let class = function.owner.filter(|_| function.def.name == "__init__");
    let name = class.map_or(&function.def.name, |class| &class.def.name).as_str();
    let traits = project.traits(function);
    let is_hook = |owner| project.class(owner).has_foreign_base() && !name.starts_with('_');
    let is_built_otherwise = |class: ClassRef<'s>| {
        survey.is_subclassed(project, class) || contains(project.module(class.module).source(class.def.span), "cls(")
    };
    let mut callers = Callers {
        has_others: traits.is_opaque
            || traits.is_property
            || is_dunder(name)
            || function.owner.is_some_and(is_hook)
            || class.is_some_and(is_built_otherwise),
        ..Callers::default()
    };
    let is_inner = project.env_at(function.module, function.def.span).function().is_some();
    let files = if is_inner { [function.module].into() } else { survey.files(project, name) };
    if is_registered(function) || files.len() > MAX_FILES {
        return Callers { has_others: true, is_entry_point: is_registered(function), ..callers };
    }
    let mut words = Words::default();
    words.insert(name);
    let mut is_used = false;
    for &module in files.iter() {
        // A package that passes it on offers it to other projects.
        callers.has_others |= module != function.module && project.info(module).path.ends_with("__init__.py");
        callers.has_others |=
            project.quotes(module, name) || contains(project.module(module).text(), &format!("{name} as "));
        project.walk(module, Some(&words), &mut |place| {
            let is_use =
                |expr: &&Expr| expr.last_name() == Some(name) && !place.is_in_annotation() && !place.is_target();
            let Some(expr) = place.expr.filter(is_use) else { return };
            let Some(is_certain) = refers_to(project, place.env, expr, function, class) else { return };
            match place
                .parent_expr()
                .filter(|parent| parent.as_call().is_some_and(|(callee, _)| std::ptr::eq(callee, expr)))
            {
                Some(call) => {
                    callers.calls.push((Leg { module, function: place.env.function(), expr: call }, is_certain))
                }
                None => (callers.has_others, is_used) = (true, true),
            }
        });
    }
    let is_public = (is_dunder(name) || !name.starts_with('_'))
        && !is_inner
        && function.owner.is_none_or(|owner| !owner.def.name.starts_with('_'));
    callers.is_entry_point = is_public && callers.calls.is_empty() && !is_used && !is_called_back(project, function);
    callers
}

/// Whether a base class or a decorator may call it, with arguments that keep to rules of their own.
fn is_called_back<'s>(project: &Project<'s>, function: FunctionRef<'s>) -> bool {
    let is_plain =
        |decorator: &Expr| decorator.without_call().last_name().is_some_and(|name| PLAIN_DECORATORS.contains(&name));
    !function.def.decorators.iter().all(is_plain)
        || function.owner.map(|owner| project.class(owner)).is_some_and(|info| {
            (info.has_foreign_base() && !is_model(&info))
                || info.lineage().skip(1).any(|base| project.class(base).own(&function.def.name).is_some())
        })
}

/// Whether a name surely, or only perhaps, stands for the function or its class. `None` if it does not.
fn refers_to<'s>(
    project: &Project<'s>,
    env: &Env<'s>,
    expr: &'s Expr,
    function: FunctionRef<'s>,
    class: Option<ClassRef<'s>>,
) -> Option<bool> {
    let is_variable =
        |symbol: Symbol| symbol.bindings.iter().all(|binding| !binding.is_import() && !binding.is_definition());
    match project.eval(env, expr) {
        Value::Class(typed) => (Some(typed.class) == class).then_some(true),
        Value::Function(found) | Value::Method { function: found, .. } if found == function => Some(true),
        Value::Method { receiver, .. } => {
            (!receiver.is_exact && project.is_subclass(function.owner?, receiver.class)).then_some(false)
        }
        // Only a method is called on an object, and `self.file.write(...)` inside `write` hands the work on.
        Value::Unknown if expr.as_attribute().is_some() => {
            (function.owner.is_some() && env.function() != Some(function)).then_some(false)
        }
        Value::Unknown => (!project.lookup(env, expr).symbol().is_some_and(is_variable)).then_some(false),
        _ => None,
    }
}
