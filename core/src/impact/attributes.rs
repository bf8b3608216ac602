//! Attributes and names that are not there, for `broken-call` and `broken-import`.

use super::absence::Absence;
use super::guards::{self, Guard};
use super::{Analysis, broken_call, broken_import};
use crate::api::Object;
use crate::project::{Binding, Condition, Member, Place, Role, Symbol, Value};
use crate::python::{Expr, Span, StmtKind, is_dunder, unparse};

pub(super) fn check<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, receiver: &'s Expr, name: &'s str) {
    let (project, module) = (analysis.project, place.env.module);
    let owner = project.eval(place.env, receiver);
    if matches!(owner, Value::Unknown | Value::External(_) | Value::Function(_) | Value::Method { .. }) {
        return;
    }
    let found = project.attribute(&owner, name);
    let end = place.span().end;
    let span = Span { start: end - name.len() as u32, end };
    let is_written = place.is_target();
    match &found {
        Member::Bound(symbol) if is_written && matches!(owner, Value::Instance(_)) => {
            return check_setter(analysis, place, &owner, symbol, span);
        }
        Member::Bound(symbol) if matches!(owner, Value::Module(_)) => {
            return broken_import::check_runs(analysis, place, symbol, span);
        }
        _ if found.exists()
            || (is_written && !matches!(place.stmt.kind, StmtKind::AugAssign { .. }))
            || is_unevaluated(analysis, place) =>
        {
            return;
        }
        _ => {}
    }
    let Some(absence) = analysis.absence(module, &owner, name, &found) else { return };
    let guard = guards::against(analysis, place, "AttributeError");
    if guard == Guard::Expected || guards::is_probed(project, place, name) || guards::is_alternative(place) {
        return;
    }
    let is_package =
        matches!(owner, Value::Module(module) if project.info(module).form == crate::project::Form::Package);
    if is_package && !absence.is_removal() && broken_import::may_be_generated(project, module, name) {
        return;
    }
    let owner_name = match &owner {
        Value::Module(module) => format!("module `{}`", project.info(*module).name),
        Value::Class(typed) | Value::Instance(typed) => format!("`{}`", typed.class.def.name),
        _ => "the base class".to_owned(),
    };
    let message = format!(
        "{owner_name} {} attribute `{name}`",
        if absence.is_removal() { "no longer has the" } else { "has no" }
    );
    let mut diagnostic = absence.explain(broken_call::RULE.at(project.locate(module, span), message));
    if let (Absence::Unheard, Some((path, location))) = (&absence, broken_call::definition(project, &owner)) {
        diagnostic = diagnostic.symbol(format!("{path}.{name}")).evidence(location, "defined here");
    }
    broken_call::report(analysis, module, diagnostic, guard, name, absence.is_removal());
}

fn check_setter<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    owner: &Value<'s>,
    symbol: &Symbol<'s>,
    span: Span,
) {
    let (project, Value::Instance(typed)) = (analysis.project, owner) else { return };
    if !project.is_property(symbol) {
        return;
    }
    let Object::Property { can_set: false, getter: Some(getter), .. } =
        Object::of(project, Member::Bound(symbol.clone()))
    else {
        return;
    };
    let guard = guards::against(analysis, place, "AttributeError");
    let intercepts_writes = !matches!(project.inherited(&project.class(typed.class).ancestors, "__setattr__"), Member::External(path) if path.starts_with("builtins."));
    if guard == Guard::Expected
        || intercepts_writes
        || project.traits(getter).is_opaque
        || (!typed.is_exact
            && !project
                .subclasses_defining(typed.class, symbol.name)
                .iter()
                .all(|&class| project.class(class).own(symbol.name).is_none()))
    {
        return;
    }
    let diagnostic = broken_call::RULE
        .at(
            project.locate(place.env.module, span),
            format!("`{}.{}` is a property with no setter", typed.class.def.name, symbol.name),
        )
        .symbol(project.symbol_path(symbol))
        .evidence(project.locate(getter.module, getter.def.name_span), "read-only here");
    broken_call::report(analysis, place.env.module, diagnostic, guard, format!("{} =", symbol.name), false);
}

/// A name that its module no longer binds, or binds only for type checkers.
pub(super) fn check_name<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, name: &'s str) {
    let (project, module, span) = (analysis.project, place.env.module, place.span());
    let found = match project.name(place.env, name, span.start) {
        Member::Bound(symbol) if symbol.env.is_module() => {
            return broken_import::check_runs(analysis, place, &symbol, span);
        }
        found if found.exists() || analysis.is_audit() => return,
        found => found,
    };
    let is_type_parameter = |outer: &Place| match &outer.stmt.kind {
        StmtKind::Function(def) => def.type_params.iter().any(|param| param.name.trim_start_matches('*') == name),
        StmtKind::Class(def) => def.type_params.iter().any(|param| param.name.trim_start_matches('*') == name),
        _ => false,
    };
    // A name that is bound anywhere in the module may be bound by now; a lambda's `:=` is among those.
    let is_bound_somewhere = project.scope(module).get(name).is_some()
        || place.env.class().is_some_and(|class| project.class(class).scope.get(name).is_some());
    if place.is_target()
        || is_dunder(name)
        || is_bound_somewhere
        || is_unevaluated(analysis, place)
        || place.enclosing().any(is_type_parameter)
    {
        return;
    }
    let guard = guards::against(analysis, place, "NameError");
    if guard == Guard::Expected || guards::is_probed(project, place, name) || guards::is_alternative(place) {
        return;
    }
    let removal = analysis.comparison().and_then(|comparison| comparison.removal(&Value::Module(module), name, &found));
    let source = project.module(module);
    // Tools run scripts with names of their own, and programs add to the built-ins.
    let may_be_injected = || {
        project.sources.role(module) == Role::Script
            || name == "_"
            || source.source(source.line_span(source.line_of(span.start))).contains("noqa")
            || project.sources.layout.files().any(|other| {
                project.module(other).mentions("builtins")
                    && (project.quotes(other, name) || project.module(other).mentions(&format!(".{name} =")))
            })
    };
    let rule = if removal.as_ref().is_some_and(|removal| !removal.was_import) {
        &broken_call::RULE
    } else {
        &broken_import::RULE
    };
    let (absence, message) = match removal {
        Some(removal) => (Absence::Removed(removal), format!("`{name}` is no longer defined")),
        // Only a name that the project defines or imports somewhere is taken for a forgotten import.
        None if matches!(found, Member::Missing) && !may_be_injected() && is_known_elsewhere(analysis, name) => {
            (Absence::Unheard, format!("`{name}` is not defined or imported here"))
        }
        None => return,
    };
    let diagnostic =
        absence.explain(rule.at(project.locate(module, span), message).symbol(project.path_of(module, span)));
    broken_call::report(analysis, module, diagnostic, guard, name, absence.is_removal());
}

fn is_known_elsewhere(analysis: &Analysis, name: &str) -> bool {
    let binds = |project: &crate::project::Project| {
        project.mentioning(name).any(|module| project.scope(module).history(name).iter().any(Binding::runs_on_import))
    };
    crate::project::known::is_stdlib_module(name)
        || binds(analysis.project)
        || analysis.comparison().is_some_and(|comparison| binds(&comparison.before))
}

/// Whether this is in an annotation that Python does not evaluate.
pub(super) fn is_unevaluated(analysis: &Analysis, place: &Place) -> bool {
    let (project, module) = (analysis.project, place.env.module);
    let is_local_variable =
        matches!(place.stmt.kind, StmtKind::Assign { .. }) && place.env.class().is_none() && !place.env.is_module();
    let is_deferred = || {
        project.module(module).top_level().iter().take(8).any(|stmt| matches!(&stmt.kind, StmtKind::ImportFrom { module, names, .. } if module == "__future__" && names.iter().any(|alias| alias.name == "annotations")))
    };
    let needs_lazy_python = || {
        project.sources.tree.read_text("pyproject.toml").is_ok_and(|text| {
            text.lines().any(|line| line.starts_with("requires-python") && line.contains("3.14") && !line.contains('<'))
        })
    };
    place.condition == Condition::TypeChecking
        || (place.is_in_annotation()
            && (analysis.is_audit()
                || is_local_variable
                || matches!(place.stmt.kind, StmtKind::TypeAlias { .. })
                || is_deferred()
                || (project.sources.tree.contains("pyproject.toml") && needs_lazy_python())))
}

/// The call or access as one spelling, to match it across a change.
pub(super) fn key_of(place: &Place) -> String {
    place.expr.map(unparse).unwrap_or_default()
}
