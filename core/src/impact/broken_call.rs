//! `broken-call`.

use super::guards::{self, Guard};
use super::{Analysis, attributes, awaiting, broken_import, overrides, possible_caller};
use crate::project::{Arguments, ClassRef, Member, Mismatch, ModuleId, Place, Project, Signature, Typed, Value};
use crate::python::{Arg, ArgKind, Expr, Name, Span, StmtKind, last_name};
use crate::report::{Diagnostic, Location, Rule, Severity};

pub static RULE: Rule = Rule {
    id: "broken-call",
    severity: Severity::Error,
    summary: "A call or an attribute in this repository now fails.",
    explanation: "\
Reported where the code would fail, with the edit that broke it as evidence: arguments that no longer bind, an \
attribute or name that no longer exists, a property that lost its setter, a class that became abstract, and a call \
left unawaited when its target became async.

Targets are resolved through aliases, re-exports, inheritance, `super()`, `cls`, instances, annotations, pytest \
fixtures, generated constructors and decorators that are known to pass their arguments on. Silent behind an unknown \
decorator, on what `*args` and `**kwargs` may supply, under `hasattr`, and where the exception is expected.

Update the caller, or keep the old signature working.",
    red: "
        #- shop/tax.py
        def _add_tax(amount, rate): ...
        def total(amount):
            return _add_tax(amount, rate=0.2)
        #+ shop/tax.py
        def _add_tax(amount, percent): ...
        def total(amount):
            return _add_tax(amount, rate=0.2)",
    green: "
        #- shop/tax.py
        def _add_tax(amount, rate): ...
        def total(amount):
            return _add_tax(amount, 0.2)
        #+ shop/tax.py
        def _add_tax(amount, percent): ...
        def total(amount):
            return _add_tax(amount, 0.2)",
};

/// What a call passes.
pub(super) struct Given<'s> {
    args: &'s [Arg],
    arguments: Arguments<'s>,
    /// More may be passed than can be seen, so none can be said to be missing.
    is_partial: bool,
}

impl<'s> Given<'s> {
    fn of(args: &'s [Arg]) -> Self {
        Arguments::of(args).map_or_else(|| Self::partial(args), |arguments| Self { args, arguments, is_partial: false })
    }

    fn partial(args: &'s [Arg]) -> Self {
        let mut arguments = Arguments::default();
        for one in args.chunks(1).filter_map(Arguments::of) {
            arguments.positional += one.positional;
            arguments.keywords.extend(one.keywords);
        }
        Self { args, arguments, is_partial: true }
    }

    pub fn mismatch(&self, signature: &Signature) -> Option<Mismatch> {
        signature
            .bind(&self.arguments)
            .err()
            .filter(|found| !(self.is_partial && matches!(found, Mismatch::Missing(_))))
    }
}

pub(super) fn check<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, callee: &'s Expr, args: &'s [Arg]) {
    let target = analysis.project.eval(place.env, callee);
    if (target.external() == "pytest.raises" || callee.last_name() == Some("assertRaises"))
        && let [expected, tested @ Arg { kind: ArgKind::Positional, .. }, rest @ ..] = args
        && guards::catches(&expected.value, "TypeError") == Guard::Absent
    {
        let target = analysis.project.eval(place.env, &tested.value);
        let signature = analysis.project.signatures(&target).pop();
        return check_binding(analysis, place, &tested.value, &target, signature, &Given::of(rest));
    }
    match &target {
        Value::External(path) => return check_handed_over(analysis, place, path, args),
        Value::Unknown => {
            analysis.counts.unresolved += 1;
            check_former_method(analysis, place, callee);
            return possible_caller::check(analysis, place, callee, args);
        }
        Value::Class(Typed { class, is_exact: true }) => check_abstract(analysis, place, callee, *class),
        _ => awaiting::check(analysis, place, callee, &target),
    }
    let (signature, given) = (analysis.project.signatures(&target).pop(), Given::of(args));
    match signature.is_some() && !given.is_partial {
        true => analysis.counts.calls += 1,
        false => analysis.counts.unresolved += 1,
    }
    if signature.as_ref().is_some_and(|signature| given.mismatch(signature).is_none()) {
        return overrides::check(analysis, place, callee, &target, &given);
    }
    check_binding(analysis, place, callee, &target, signature, &given);
}

/// Functions of the standard library that call, or import, their first argument.
fn check_handed_over<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, function: &str, args: &'s [Arg]) {
    let (project, [Arg { kind: ArgKind::Positional, value: first, .. }, rest @ ..]) = (analysis.project, args) else {
        return;
    };
    let target = match function {
        "functools.partial" | "asyncio.to_thread" => project.eval(place.env, first),
        "dataclasses.replace" => project.attribute_value(&project.eval(place.env, first), "__class__"),
        "importlib.import_module" => {
            if let Some(path) = first.as_str().filter(|path| !path.starts_with('.')) {
                broken_import::check_module(analysis, place, 0, path, first.span);
            }
            return;
        }
        _ => return,
    };
    check_binding(analysis, place, first, &target, project.signatures(&target).pop(), &Given::partial(rest));
}

/// A decorator or a raised class, which Python calls though no parentheses say so.
pub(super) fn check_implied<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>) {
    let Some(callee) = place.expr else { return };
    let is_this = |expr: &Expr| std::ptr::eq(expr, callee);
    let positional = match &place.stmt.kind {
        StmtKind::Raise { exception: Some(raised), .. } if is_this(raised) => 0,
        StmtKind::Function(def) if def.decorators.iter().any(is_this) => 1,
        StmtKind::Class(def) if def.decorators.iter().any(is_this) => 1,
        _ => return,
    };
    let target = analysis.project.eval(place.env, callee);
    if positional == 1 || matches!(target, Value::Class(_)) {
        let given = Given { args: &[], arguments: Arguments { positional, keywords: Vec::new() }, is_partial: false };
        check_binding(analysis, place, callee, &target, analysis.project.signatures(&target).pop(), &given);
    }
}

fn check_binding<'s>(
    analysis: &mut Analysis<'_, 's>,
    place: &Place<'_, 's>,
    callee: &'s Expr,
    target: &Value<'s>,
    signature: Option<Signature<'s>>,
    given: &Given<'s>,
) {
    let project = analysis.project;
    let Some((mismatch, signature)) = signature.and_then(|now| Some((given.mismatch(&now)?, now))) else { return };
    let guard = guards::against(analysis, place, "TypeError");
    let earlier =
        analysis.comparison().and_then(|comparison| comparison.before.signatures(&comparison.earlier(target)).pop());
    let used_to_bind = earlier.filter(|earlier| given.mismatch(earlier).is_none());
    let is_of_another_class =
        |(receiver, _)| super::attributes::is_narrowed(project, place, receiver, &project.eval(place.env, receiver));
    if guard == Guard::Expected
        || guards::may_never_run(project, place, used_to_bind.is_some())
        || analysis.is_patched(place, callee)
        || may_be_overridden(analysis, place, target, given, used_to_bind.is_some())
        || (used_to_bind.is_none() && callee.as_attribute().is_some_and(is_of_another_class))
    {
        return;
    }
    let Some((symbol, _)) = definition(project, target) else { return };
    let name = callee.last_name().filter(|_| !matches!(target, Value::Class(_))).unwrap_or_else(|| last_name(&symbol));
    let message = match (&mismatch, &used_to_bind) {
        (Mismatch::UnknownKeyword(keyword), Some(_)) => format!("{name}() no longer accepts `{keyword}`"),
        (Mismatch::GivenTwice(_), _) | (_, None) => format!("{name}() {mismatch}"),
        (_, Some(_)) => format!("{name}() now {mismatch}"),
    };
    // The call's first line is where Python's own traceback points.
    let whole = place.span();
    let source = project.module(place.env.module);
    let on_first_line = |span: &Span| source.line_of(span.start) == source.line_of(name_span(callee).start);
    let keyword = match &mismatch {
        Mismatch::UnknownKeyword(name) | Mismatch::PositionalOnly(name) | Mismatch::GivenTwice(name) => {
            given.args.iter().find(|arg| matches!(&arg.kind, ArgKind::Keyword(keyword) if keyword == name))
        }
        _ => None,
    };
    let span = keyword
        .map(|arg| arg.span)
        .filter(on_first_line)
        .unwrap_or(Span { start: name_span(callee).start, end: whole.end });
    let diagnostic = RULE.at(project.locate(place.env.module, span), message).symbol(symbol.as_str());
    let diagnostic = with_cause(project, diagnostic, &signature, used_to_bind.as_ref(), &mismatch);
    report(
        analysis,
        place.env.module,
        diagnostic,
        guard,
        format!("{name} {:?}", given.arguments),
        used_to_bind.is_some(),
    );
}

/// The last name of `a.b.c`, which is on the line that does the calling.
pub(super) fn name_span(callee: &Expr) -> Span {
    callee
        .as_attribute()
        .map_or(callee.span, |(_, name)| Span { start: callee.span.end - name.len() as u32, ..callee.span })
}

fn with_cause(
    project: &Project,
    diagnostic: Diagnostic,
    now: &Signature,
    earlier: Option<&Signature>,
    mismatch: &Mismatch,
) -> Diagnostic {
    let definition = project.locate(now.module, now.span);
    let Some(earlier) = earlier else { return diagnostic.evidence(definition, "defined here") };
    let at = |name: &str| now.named(name).map_or(definition.clone(), |param| project.locate(param.module, param.span));
    match mismatch {
        Mismatch::UnknownKeyword(name) => {
            let position = earlier.params.iter().position(|param| param.name == name);
            match position
                .and_then(|index| now.params.get(index))
                .filter(|param| !param.kind.is_variadic() && earlier.named(param.name).is_none())
            {
                Some(renamed) => diagnostic
                    .evidence(at(renamed.name), format!("renamed to `{}` here", renamed.name))
                    .help(format!("pass `{}=`", renamed.name)),
                None => diagnostic.evidence(definition, format!("`{name}` was removed here")),
            }
        }
        Mismatch::Missing(names) if earlier.named(&names[0]).is_some() => {
            diagnostic.evidence(at(&names[0]), "now required here")
        }
        Mismatch::Missing(names) => diagnostic.evidence(at(&names[0]), "added here"),
        Mismatch::PositionalOnly(name) => diagnostic.evidence(at(name), "now positional-only here"),
        Mismatch::GivenTwice(name) => diagnostic.evidence(at(name), "moved here"),
        Mismatch::TooMany { .. } => {
            diagnostic.evidence(definition, format!("it took {} before this edit", earlier.positional().len()))
        }
    }
}

/// Whether the call may reach a subclass's method or constructor, which takes other arguments.
fn may_be_overridden<'s>(
    analysis: &Analysis<'_, 's>,
    place: &Place<'_, 's>,
    target: &Value<'s>,
    given: &Given,
    used_to_bind: bool,
) -> bool {
    let project = analysis.project;
    let (typed, name, function) = match target {
        Value::Method { function, receiver, .. } => (receiver, function.def.name.as_str(), Some(*function)),
        Value::Class(typed) => (typed, "__init__", None),
        Value::Instance(typed) => (typed, "__call__", None),
        _ => return false,
    };
    if typed.is_exact {
        return false;
    }
    let is_super = place
        .expr
        .and_then(Expr::as_call)
        .and_then(|(callee, _)| callee.as_attribute())
        .is_some_and(|(receiver, _)| matches!(project.eval(place.env, receiver), Value::Super(_)));
    if is_super {
        // With several bases, a subclass may put another class next in line.
        return !used_to_bind
            && (project.is_subclassed(typed.class) || typed.class.def.name.contains("Mixin"))
            && typed.class.def.args.len() != 1;
    }
    let is_placeholder = function.is_none_or(|function| {
        project.module(function.module).body(function.def).iter().all(|stmt| match &stmt.kind {
            StmtKind::Expr(expr) => expr.as_call().is_none(),
            kind => matches!(kind, StmtKind::Pass | StmtKind::Raise { .. }),
        })
    });
    let narrows = place
        .env
        .function()
        .is_some_and(|user| project.module(user.module).source(user.def.span).contains("isinstance("));
    let accepts = |class: ClassRef<'s>| {
        let callee = match target {
            Value::Class(_) => Value::Class(Typed::exact(class)),
            _ => project.attribute_value(&Value::Instance(Typed::exact(class)), name),
        };
        project.signatures(&callee).iter().all(|signature| given.mismatch(signature).is_none())
    };
    match used_to_bind {
        true => (is_placeholder || narrows) && project.subclasses_defining(typed.class, name).into_iter().any(accepts),
        false if function.is_none() || is_placeholder => !analysis.is_used_as_it_is(typed.class),
        false => project.subclasses_defining(typed.class, name).into_iter().any(accepts),
    }
}

fn check_abstract<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, callee: &'s Expr, class: ClassRef<'s>) {
    let project = analysis.project;
    let Some(methods) = project.abstract_methods(class).filter(|methods| !methods.is_empty()) else { return };
    let guard = guards::against(analysis, place, "TypeError");
    let is_lifted = project.module(place.env.module).mentions("__abstractmethods__")
        || project.class(class).lineage().any(|class| project.class(class).own("__new__").is_some());
    if guard == Guard::Expected || is_lifted {
        return;
    }
    let names = methods.iter().map(|method| method.name).collect::<Vec<_>>().join("` and `");
    let message = format!("`{}` cannot be instantiated: it does not implement `{names}`", class.def.name);
    let diagnostic =
        RULE.at(project.locate(place.env.module, name_span(callee)), message).symbol(project.class_path(class));
    let diagnostic = methods.iter().fold(diagnostic, |diagnostic, method| {
        diagnostic.evidence(project.locate(method.module(), method.primary().span), "abstract here")
    });
    report(analysis, place.env.module, diagnostic, guard, format!("abstract {}", class.def.name), false);
}

/// `x.size()` where `size` has just become a property with the same body.
fn check_former_method<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, callee: &'s Expr) {
    let project = analysis.project;
    let (Some(comparison), Some((receiver, name))) = (analysis.comparison(), callee.as_attribute()) else { return };
    let owner @ Value::Instance(_) = project.eval(place.env, receiver) else { return };
    let Member::Bound(symbol) = project.attribute(&owner, name) else { return };
    let Some(getter) = symbol.primary().function().filter(|_| project.is_property(&symbol)) else { return };
    let Value::Method { function: method, .. } = comparison.before.attribute_value(&comparison.earlier(&owner), name)
    else {
        return;
    };
    let body = |project: &Project<'s>, module, def: &crate::python::Function| {
        project.module(module).source(def.name_span.to(def.span))
    };
    let guard = guards::against(analysis, place, "TypeError");
    if guard != Guard::Expected
        && body(project, symbol.module(), getter) == body(&comparison.before, method.module, method.def)
    {
        let diagnostic = RULE.at(
            project.locate(place.env.module, name_span(callee)),
            format!("`{name}` is now a property, and is still called"),
        );
        let diagnostic = diagnostic
            .symbol(project.symbol_path(&symbol))
            .evidence(project.locate(symbol.module(), getter.name_span), "became a property here");
        report(
            analysis,
            place.env.module,
            diagnostic.help("remove the parentheses"),
            guard,
            attributes::key_of(place),
            true,
        );
    }
}

/// The dotted path and the place of a module, class or function.
pub(super) fn definition<'s>(project: &Project<'s>, value: &Value<'s>) -> Option<(Name, Location)> {
    match *value {
        Value::Module(module) => Some((project.info(module).name.clone(), project.locate(module, Span::default()))),
        Value::Class(Typed { class, .. }) | Value::Instance(Typed { class, .. }) => {
            Some((project.class_path(class), project.locate(class.module, class.def.name_span)))
        }
        Value::Function(function) | Value::Method { function, .. } => {
            Some((project.function_path(function), project.locate(function.module, function.def.name_span)))
        }
        _ => None,
    }
}

/// A failure that a handler for any exception would hide is worth a note, but may be meant.
pub(super) fn report(
    analysis: &mut Analysis,
    module: ModuleId,
    diagnostic: Diagnostic,
    guard: Guard,
    key: impl Into<String>,
    is_proven_new: bool,
) {
    match guard {
        Guard::Absent => analysis.report(module, diagnostic, key, is_proven_new),
        Guard::Blanket if !analysis.is_audit() => {
            analysis.report(module, possible_caller::hidden_by_handler(diagnostic), key, is_proven_new)
        }
        _ => {}
    }
}
