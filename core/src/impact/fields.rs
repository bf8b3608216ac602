//! Fields from which Python refuses to write a constructor, for `broken-call`.

use super::{Analysis, broken_call, guards};
use crate::project::{Binding, BindingKind, ClassRef, Fallback, Parameter, Place, Project};
use crate::python::{Arg, ArgKind, Class, ExprKind, StmtKind};

/// A field without a default after one that has a default fails as the class is defined.
pub(super) fn check_order<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, def: &'s Class) {
    let (project, class) = (analysis.project, ClassRef { module: place.env.module, def });
    if def.decorators.is_empty() && !def.args.iter().any(|base| base.value.last_name() == Some("NamedTuple")) {
        return;
    }
    let Some(constructor) = project.generated_constructor(class).filter(|made| made.span == def.name_span) else {
        return;
    };
    let mut fields = constructor.params.iter().filter(|field| field.kind.takes_position());
    let Some(optional) = fields.find(|field| has_plain_default(project, field)) else { return };
    let Some(required) = fields.find(|field| field.default.is_none() && is_only_declared(project, class, field)) else {
        return;
    };
    if !is_plain(project, class) || guards::is_alternative(place) {
        return;
    }
    let message = format!(
        "`{}` cannot be defined: `{}` has no default, and follows `{}`",
        def.name, required.name, optional.name
    );
    let is_own = required.module == class.module && def.span.contains(required.span);
    let diagnostic = broken_call::RULE
        .at(project.locate(class.module, if is_own { required.span } else { def.name_span }), message)
        .symbol(project.class_path(class))
        .evidence(project.locate(optional.module, optional.span), "this has a default");
    let guard = guards::against(analysis, place, "TypeError").max(guards::against(analysis, place, "ValueError"));
    broken_call::report(analysis, class.module, diagnostic, guard, format!("order {}", def.name), false);
}

/// A call or a variable may stand for a field with any options.
fn has_plain_default(project: &Project, field: &Parameter) -> bool {
    let line = project.module(field.module).lines_of(field.span);
    let is_plain = match field.default {
        Some(Fallback::Value(value)) => {
            matches!(value.kind, ExprKind::Literal(_) | ExprKind::Unary { .. } | ExprKind::Tuple(_))
        }
        default => matches!(default, Some(Fallback::Factory(_))),
    };
    is_plain && line.contains('=')
}

/// Anything else under its name, such as a property, is its default.
fn is_only_declared<'s>(project: &Project<'s>, class: ClassRef<'s>, field: &Parameter) -> bool {
    let is_declaration = |binding: &Binding| matches!(binding.kind, BindingKind::Declaration(_));
    let is_bare_in = |class| project.class(class).scope.history(field.name).iter().all(is_declaration);
    field.name != "_" && project.class(class).lineage().all(is_bare_in)
}

/// Whether all that decides its fields is in plain sight.
fn is_plain<'s>(project: &Project<'s>, class: ClassRef<'s>) -> bool {
    !project.has_metaclass(class)
        && project.class(class).lineage().all(|class| {
            let info = project.class(class);
            let mut calls = info
                .scope
                .names()
                .flat_map(|name| info.scope.history(name))
                .filter_map(|binding| binding.value()?.as_call());
            !info.style.has_unknown_decorator
                && info.own("__init_subclass__").is_none()
                && is_spelled_out(info.style.options)
                && calls.all(|(_, args)| is_spelled_out(args))
                && !class.def.body.iter().any(|stmt| matches!(stmt.kind, StmtKind::If { .. } | StmtKind::Try { .. }))
        })
}

fn is_spelled_out(options: &[Arg]) -> bool {
    options.iter().all(|option| match &option.kind {
        ArgKind::Keyword(name) if name == "kw_only" || name == "init" => option.value.as_bool().is_some(),
        kind => *kind != ArgKind::Mapping,
    })
}
