//! Calls that fit a base class's method but no longer a subclass's override of it, for `broken-call`.

use super::broken_call::{self, Given};
use super::guards::{self, Guard};
use super::{Analysis, attributes, possible_caller};
use crate::project::{ClassRef, Place, Project, Signature, Typed, Value};
use crate::python::{Expr, ExprKind, StmtKind, visit};

/// Either the override changed, or the base and its caller did and the override was left behind.
pub(super) fn check<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    callee: &'s Expr,
    target: &Value<'s>,
    given: &Given<'s>,
) {
    let (project, Some(comparison), Some((object, name))) =
        (analysis.project, analysis.comparison(), callee.as_attribute())
    else {
        return;
    };
    let Value::Method { receiver: Typed { class: base, is_exact: false }, on_instance: true, .. } = *target else {
        return;
    };
    let edits = comparison.edits().iter().filter(|edit| edit.members.contains(name));
    let edited: Vec<_> = edits.filter_map(|edit| edit.before.and(edit.after)).collect();
    if edited.is_empty() || !matches!(project.eval(place.env, object), Value::Instance(_)) {
        return;
    }
    let earlier = |class| signature_on(&comparison.before, comparison.earlier_class(class)?, name);
    let has_base_grown = earlier(base).is_some_and(|was| given.mismatch(&was).is_some());
    let subclasses = match has_base_grown {
        true => project.subclasses_defining(base, name),
        false => {
            let classes = edited.into_iter().flat_map(|module| project.classes_in(module));
            classes.filter(|&class| class != base && project.is_subclass(class, base)).collect()
        }
    };
    let broken = subclasses.into_iter().filter_map(|class| {
        let (now, was) = (signature_on(project, class, name)?, earlier(class)?);
        let is_new = has_base_grown || given.mismatch(&was).is_none();
        Some((class, given.mismatch(&now).filter(|_| is_new)?, now))
    });
    let Some((class, mismatch, signature)) =
        broken.min_by_key(|&(class, ..)| !always_reaches(project, place, object, class))
    else {
        return;
    };
    let guard = guards::against(analysis, place, "TypeError");
    if guard == Guard::Expected || guards::may_never_run(project, place, true) {
        return;
    }
    let is_certain = guard == Guard::Absent && always_reaches(project, place, object, class);
    let rule = if is_certain { &broken_call::RULE } else { &possible_caller::RULE };
    let message = format!("on a `{}`, {name}() {mismatch}", class.def.name);
    let note = if has_base_grown { "this override was left as it was" } else { "the override changed here" };
    let diagnostic = rule
        .at(project.locate(place.env.module, broken_call::name_span(callee)), message)
        .symbol(format!("{}.{name}", project.class_path(class)))
        .evidence(project.locate(signature.module, signature.span), note);
    analysis.report(place.env.module, diagnostic, attributes::key_of(place), true);
}

fn signature_on<'s>(project: &Project<'s>, class: ClassRef<'s>, name: &str) -> Option<Signature<'s>> {
    project.signatures(&project.attribute_value(&Value::Instance(Typed::exact(class)), name)).pop()
}

/// Whether the call is on `self`, in a method that the subclass inherits, and under no test that may keep it out.
fn always_reaches<'s>(project: &Project<'s>, place: &Place<'_, 's>, object: &Expr, class: ClassRef<'s>) -> bool {
    let Some(caller) = place.env.function().filter(|_| object.as_name() == Some("self")) else { return false };
    let source = project.module(caller.module);
    let is_inherited = project
        .inherited(&project.class(class).ancestors, &caller.def.name)
        .symbol()
        .is_some_and(|symbol| symbol.env.class() == caller.owner);
    // A subclass can steer a test through a flag or a method of its own.
    let steers = |test: &Expr| {
        let (text, scope) = (source.source(test.span), &project.class(class).scope);
        text.contains("(self") || scope.names().any(|name| text.contains(&format!("self.{name}")))
    };
    let mut is_steered = place.enclosing().filter_map(|outer| outer.expr).any(|outer| match &outer.kind {
        ExprKind::Conditional { test, .. } => steers(test),
        ExprKind::Logical { operands, .. } => {
            operands.iter().filter(|operand| operand.span.end < place.span().start).any(steers)
        }
        _ => false,
    });
    visit::statements(source.body(caller.def), &mut |stmt| {
        if let StmtKind::If { branches, .. } = &stmt.kind {
            is_steered |=
                branches.iter().any(|branch| branch.test.span.end < place.span().start && steers(&branch.test));
        }
    });
    is_inherited && !is_steered
}
