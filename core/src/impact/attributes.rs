//! Attributes and names that are not there, for `broken-call` and `broken-import`.

use rustc_hash::FxHashSet;

use super::absence::Absence;
use super::guards::{self, Guard};
use super::mocks::stand_ins::patching;
use super::{Analysis, broken_call, broken_import};
use crate::api::Object;
use crate::project::{Binding, Condition, Member, ModuleId, Place, Project, Role, Symbol, Typed, Value};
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
        // A bare annotation neither reads nor writes.
        _ if is_written && matches!(place.stmt.kind, StmtKind::Assign { value: None, .. }) => return,
        Member::Bound(symbol) if is_written && matches!(owner, Value::Instance(_)) => {
            return check_write(analysis, place, &owner, symbol, span);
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
    if guard == Guard::Expected
        || guards::is_probed(project, place, name)
        || (project.sources.role(module) == Role::Test && !absence.is_removal() && analysis.is_patched(place, receiver))
        || guards::may_never_run(project, place, absence.is_removal())
        || (is_narrowed(project, place, receiver, &owner) && analysis.is_supplied(name))
    {
        return;
    }
    if !absence.is_removal() && broken_import::may_be_built(project, module, &owner, name) {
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

/// Whether the function tests the object's class, so that its annotation may not be the whole truth.
pub(super) fn is_narrowed(project: &Project, place: &Place, receiver: &Expr, owner: &Value) -> bool {
    let (Value::Instance(Typed { class, is_exact: false }), Some(user)) = (owner, place.env.function()) else {
        return false;
    };
    let (text, receiver) = (project.module(user.module).source(user.def.span), unparse(receiver));
    let is_other = |rest: &str| !rest.starts_with(&format!("{})", class.def.name));
    text.split(&format!("isinstance({receiver}, ")).skip(1).any(is_other)
        || text.contains(&format!("match {receiver}:"))
}

fn check_write<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    owner: &Value<'s>,
    symbol: &Symbol<'s>,
    span: Span,
) {
    let (project, Value::Instance(typed)) = (analysis.project, owner) else { return };
    let (class, name) = (project.class(typed.class), symbol.name);
    if patching(project, place, owner, name)
        .or_else(|| patching(project, place, &Value::Unknown, &typed.class.def.name))
        .is_some()
    {
        return;
    }
    let (why, cause, note) = if class.style.is_frozen && class.own(name).is_some() {
        ("is frozen", project.locate(typed.class.module, typed.class.def.span), "frozen here")
    } else if project.is_property(symbol)
        && let Object::Property { can_set: false, getter: Some(getter), .. } =
            Object::of(project, Member::Bound(symbol.clone()))
        && !project.traits(getter).is_opaque
    {
        ("is a property with no setter", project.locate(getter.module, getter.def.name_span), "read-only here")
    } else {
        return;
    };
    if project.sources.role(place.env.module) == Role::Test && analysis.has_property_mock(owner, name) {
        return;
    }
    let guard =
        guards::against(analysis, place, "AttributeError").max(guards::against(analysis, place, "FrozenInstanceError"));
    let intercepts_writes = !matches!(project.inherited(&class.ancestors, "__setattr__"), Member::External(path) if path.starts_with("builtins."));
    let is_overridden =
        || project.subclasses_defining(typed.class, name).iter().any(|&class| project.class(class).own(name).is_some());
    if guard == Guard::Expected || intercepts_writes || (!typed.is_exact && is_overridden()) {
        return;
    }
    let diagnostic = broken_call::RULE
        .at(project.locate(place.env.module, span), format!("`{}.{name}` {why}", typed.class.def.name))
        .symbol(project.symbol_path(symbol))
        .evidence(cause, note);
    broken_call::report(analysis, place.env.module, diagnostic, guard, format!("{name} ="), false);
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
    let removal = analysis.comparison().and_then(|comparison| {
        let local =
            || comparison.local_removal(place.env.function()?, name).filter(|_| matches!(found, Member::Missing));
        comparison.removal(&Value::Module(module), name, &found).or_else(local)
    });
    if (removal.is_none() && !matches!(found, Member::Missing))
        || guard == Guard::Expected
        || guards::is_probed(project, place, name)
        || guards::may_never_run(project, place, removal.is_some())
        || analysis.is_injected(name)
    {
        return;
    }
    let source = project.module(module);
    let is_in_edited_module = || {
        analysis.comparison().is_none_or(|comparison| comparison.edits().iter().any(|edit| edit.after == Some(module)))
    };
    // Tools run scripts with names of their own, and programs add to the built-ins.
    let may_be_injected = || {
        project.sources.role(module) == Role::Script
            || name == "_"
            || was_read_unbound(analysis, module, name)
            || source.source(source.line_span(source.line_of(span.start))).contains("noqa")
            || project.mentioning(name).any(|other| {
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
        None if is_in_edited_module() && !may_be_injected() && is_known_elsewhere(analysis, name) => {
            (Absence::Unheard, format!("`{name}` is not defined or imported here"))
        }
        None => return,
    };
    let diagnostic =
        absence.explain(rule.at(project.locate(module, span), message).symbol(project.path_of(module, span)));
    broken_call::report(analysis, module, diagnostic, guard, name, absence.is_removal());
}

/// A module that got by without binding the name is given it from outside.
fn was_read_unbound(analysis: &Analysis, module: ModuleId, name: &str) -> bool {
    let Some(comparison) = analysis.comparison() else { return false };
    let (before, Some(old)) = (&comparison.before, comparison.earlier_module(module)) else { return false };
    let find = || {
        let mut unbound = FxHashSet::default();
        before.walk(old, None, &mut |place| {
            let is_missing = |name: &&str| matches!(before.name(place.env, name, place.span().start), Member::Missing);
            let name = place.expr.and_then(Expr::as_name).filter(is_missing);
            unbound.extend(name.filter(|_| !place.is_target() && !place.is_in_annotation()));
        });
        unbound
    };
    analysis.unbound.borrow_mut().entry(module).or_insert_with(find).contains(name)
}

fn is_known_elsewhere(analysis: &Analysis, name: &str) -> bool {
    let binds = |project: &Project| {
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
