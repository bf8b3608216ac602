//! Mocks that stand for a class or function, and use what it no longer has.

use super::RULE;
use super::patches::{PatchCall, mock_function};
use super::suite::is_test;
use crate::impact::absence::Absence;
use crate::impact::guards::{self, Guard};
use crate::impact::{Analysis, broken_call};
use crate::project::{Arguments, BindingKind, Env, FunctionRef, Member, Place, Project, Typed, Value};
use crate::python::{Arg, ArgKind, Expr, ExprKind, Param, Span, argument, keyword, positional};

const CALL_ASSERTIONS: [&str; 6] = [
    "assert_called_with",
    "assert_called_once_with",
    "assert_any_call",
    "assert_awaited_with",
    "assert_awaited_once_with",
    "assert_any_await",
];
#[rustfmt::skip]
const MOCK_MEMBERS: [&str; 17] = [
    "return_value", "side_effect", "called", "call_count", "call_args", "call_args_list", "await_count", "await_args",
    "await_args_list", "method_calls", "mock_calls", "mock_add_spec", "reset_mock", "configure_mock", "attach_mock",
    "mock", "awaited",
];
/// The keywords of `Mock`, `create_autospec` and `patch` that set no member.
#[rustfmt::skip]
const OPTIONS: [&str; 12] = [
    "spec", "spec_set", "name", "wraps", "instance", "unsafe", "autospec", "create", "new", "new_callable", "target",
    "attribute",
];
/// How many variables and fixtures a mock is followed through.
const MAX_STEPS: u32 = 8;

/// What a mock stands for.
#[derive(Clone)]
struct Spec<'s> {
    value: Value<'s>,
    /// Its members and results have specs too, and its calls are checked.
    is_auto: bool,
    /// `patch` gives a class's spec to the instances too.
    is_patch: bool,
    /// It is still what `patch` returned, which may be a patcher that has not been started.
    may_be_patcher: bool,
}

pub fn check<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>) {
    let finder = Finder { project: analysis.project };
    let Some(expr) = place.expr else { return };
    match &expr.kind {
        ExprKind::Attribute { value, name } => {
            let is_of_a_patcher = |spec: &Spec| spec.may_be_patcher && matches!(name.as_str(), "start" | "stop");
            if let Some(spec) = finder.spec(place.env, value, 0).filter(|spec| !is_of_a_patcher(spec)) {
                check_member(analysis, place, &spec, name, broken_call::name_span(expr));
            }
        }
        ExprKind::Call { callee, args } => {
            let (mock, method) = callee.as_attribute().unwrap_or((callee, ""));
            let configured = if method == "configure_mock" {
                finder.spec(place.env, mock, 0)
            } else {
                finder.made_by(place.env, expr)
            };
            if let Some(spec) = configured {
                settings(args).for_each(|(name, span)| check_member(analysis, place, &spec, name, span));
            }
            if let Some(spec) = finder
                .spec(place.env, if CALL_ASSERTIONS.contains(&method) { mock } else { callee }, 0)
                .filter(|spec| spec.is_auto)
            {
                check_arguments(analysis, place, &spec, args);
            }
        }
        _ => {}
    }
}

/// The members that `Mock(fetch=..., **{"save.return_value": ...})` sets.
fn settings(args: &[Arg]) -> impl Iterator<Item = (&str, Span)> {
    args.iter().flat_map(|arg| match (&arg.kind, &arg.value.kind) {
        (ArgKind::Keyword(name), _) if !OPTIONS.contains(&name.as_str()) => {
            vec![(name.as_str(), arg.span)]
        }
        (ArgKind::Mapping, ExprKind::Dict(items)) => items
            .iter()
            .filter_map(|(key, _)| Some((key.as_ref()?.as_str()?.split('.').next()?, key.as_ref()?.span)))
            .collect(),
        _ => Vec::new(),
    })
}

fn is_of_the_mock_itself(name: &str) -> bool {
    MOCK_MEMBERS.contains(&name) || ["assert_", "_mock_", "__"].iter().any(|prefix| name.starts_with(prefix))
}

fn check_member<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, spec: &Spec<'s>, name: &str, span: Span) {
    let (project, module) = (analysis.project, place.env.module);
    let owner = match spec.value {
        Value::Class(typed) | Value::Instance(typed) => Value::Instance(Typed::exact(typed.class)),
        Value::Module(module) => Value::Module(module),
        _ => return,
    };
    let found = project.attribute(&owner, name);
    if found.exists()
        || is_of_the_mock_itself(name)
        || guards::against(analysis, place, "AttributeError") != Guard::Absent
    {
        return;
    }
    // A test may add what it likes to a mock, so setting a member counts only if the class has lost it.
    let is_read = place.expr.is_some_and(|expr| expr.as_attribute().is_some()) && !place.is_target();
    let removal =
        analysis.comparison().and_then(|comparison| comparison.removal(&owner, name, &found)).map(Absence::Removed);
    let Some(absence) = removal.or_else(|| analysis.absence(module, &owner, name, &found).filter(|_| is_read)) else {
        return;
    };
    let Some((path, location)) = broken_call::definition(project, &owner) else { return };
    let message = format!(
        "this mock stands for `{path}`, which {} `{name}`",
        if absence.is_removal() { "no longer has" } else { "has no" }
    );
    let diagnostic = RULE.at(project.locate(module, span), message).symbol(format!("{path}.{name}"));
    let diagnostic =
        if absence.is_removal() { absence.explain(diagnostic) } else { diagnostic.evidence(location, "defined here") };
    analysis.report(module, diagnostic, format!("{path}.{name}"), absence.is_removal());
}

fn check_arguments<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, spec: &Spec<'s>, args: &[Arg]) {
    let (project, module) = (analysis.project, place.env.module);
    let (Some(signature), Some(arguments)) = (project.signatures(&spec.value).pop(), Arguments::of(args)) else {
        return;
    };
    // A class's mock takes its signature from `__init__`, and `object`'s accepts anything.
    if matches!(spec.value, Value::Class(typed) if project.generated_constructor(typed.class).is_none()
        && !matches!(project.attribute(&spec.value, "__init__"), Member::Bound(_)))
    {
        return;
    }
    let (Err(mismatch), Some((path, _))) = (signature.bind(&arguments), broken_call::definition(project, &spec.value))
    else {
        return;
    };
    if ["TypeError", "AssertionError"].iter().all(|error| guards::against(analysis, place, error) == Guard::Absent) {
        let diagnostic = RULE
            .at(project.locate(module, place.span()), format!("this mock stands for `{path}`, which {mismatch}"))
            .symbol(path.as_str());
        analysis.report(
            module,
            diagnostic.evidence(project.locate(signature.module, signature.span), "its signature is here"),
            format!("{path} {mismatch}"),
            false,
        );
    }
}

struct Finder<'p, 's> {
    project: &'p Project<'s>,
}

impl<'s> Finder<'_, 's> {
    fn spec(&self, env: &Env<'s>, expr: &'s Expr, steps: u32) -> Option<Spec<'s>> {
        match &expr.kind {
            _ if steps > MAX_STEPS => None,
            ExprKind::Name(_) => self.variable(env, expr, steps),
            ExprKind::Attribute { value, name } => match self.spec(env, value, steps) {
                Some(spec) if name == "return_value" => result_of(spec).filter(|spec| spec.is_auto || spec.is_patch),
                Some(spec) if !spec.is_auto => None,
                Some(spec) => {
                    // A class's autospec leaves `self` out of its methods.
                    let owner = result_of(spec.clone()).map_or_else(|| spec.value.clone(), |instance| instance.value);
                    Some(self.project.attribute_value(&owner, name))
                        .filter(|member| matches!(member, Value::Method { .. } | Value::Function(_)))
                        .map(|value| Spec { value, ..spec })
                }
                None => value
                    .as_name()
                    .filter(|receiver| matches!(*receiver, "self" | "cls"))
                    .and_then(|_| self.variable(env, expr, steps)),
            },
            ExprKind::Call { callee, args } => match callee.as_attribute() {
                Some((patcher, "start")) => {
                    self.spec(env, patcher, steps + 1).filter(|spec| spec.may_be_patcher).map(started)
                }
                Some((_, "enterContext" | "enter_context")) => {
                    self.spec(env, positional(args).next()?, steps + 1).map(started)
                }
                _ => self
                    .made_by(env, expr)
                    .or_else(|| result_of(self.spec(env, callee, steps + 1).filter(|spec| spec.is_auto)?)),
            },
            _ => None,
        }
    }

    fn variable(&self, env: &Env<'s>, expr: &'s Expr, steps: u32) -> Option<Spec<'s>> {
        let symbol = self.project.lookup(env, expr).symbol()?;
        let [binding] = symbol.bindings.as_slice() else { return None };
        let env =
            binding.method.map_or_else(|| symbol.env.clone(), |method| self.project.function_env(&symbol.env, method));
        match binding.kind {
            BindingKind::Variable { value: Some(value), .. } => self.spec(&env, value, steps + 1),
            BindingKind::Entered(value) => self.spec(&env, value, steps + 1).map(started),
            BindingKind::Parameter(param) => self.parameter(env.function()?, param, steps),
            _ => None,
        }
    }

    /// A mock that a `patch` decorator passes in, or that a fixture returns.
    fn parameter(&self, function: FunctionRef<'s>, param: &Param, steps: u32) -> Option<Spec<'s>> {
        let project = self.project;
        if let Some(fixture) = project.fixture(function, &param.name) {
            let (env, results) = project.results(fixture);
            let [only] = results[..] else { return None };
            return self.spec(&env, only, steps + 1);
        }
        let env = project.env_at(function.module, function.def.span);
        // A class's decorators pass their mocks after the method's own.
        let of_class = function.owner.filter(|_| is_test(function)).map_or(&[][..], |class| &class.def.decorators);
        let decorators = function.def.decorators.iter().rev().chain(of_class.iter().rev());
        let passing =
            decorators.filter(|call| PatchCall::of(project, &env, call).is_some_and(|call| call.passes_mock()));
        let is_receiver = |param: &&Param| matches!(param.name.as_str(), "self" | "cls");
        let params = function.def.params.iter().skip_while(is_receiver);
        let (call, _) = passing.zip(params).find(|(_, given)| given.name == param.name)?;
        self.made_by(&env, call).map(started)
    }

    /// The spec of the mock that a call makes.
    fn made_by(&self, env: &Env<'s>, call: &'s Expr) -> Option<Spec<'s>> {
        let (project, (callee, args)) = (self.project, call.as_call()?);
        let name = callee
            .last_name()
            .filter(|name| name.ends_with("Mock") || matches!(*name, "create_autospec" | "patch" | "object"))?;
        mock_function(project, env, callee)?;
        let option = |name| keyword(args, name).filter(|value| value.as_bool() != Some(false) && !value.is_none());
        let (given, is_auto) = match name {
            "create_autospec" => (argument(args, 0, "spec")?, true),
            "patch" | "object" => (
                option("autospec").or_else(|| option("spec")).or_else(|| option("spec_set"))?,
                option("autospec").is_some(),
            ),
            _ => (argument(args, 0, "spec").or_else(|| option("spec_set"))?, false),
        };
        let value = match given.as_bool() {
            Some(_) => {
                let target = PatchCall::of(project, env, call)?.targets(project, env).pop()?;
                project.attribute_value(&target.owner(project, env), &target.name)
            }
            None => project.eval(env, given),
        };
        let is_patch = matches!(name, "patch" | "object");
        let spec = Spec { value, is_auto, is_patch, may_be_patcher: is_patch && callee.root_name() != Some("mocker") };
        if option("instance").is_some() { result_of(spec) } else { Some(spec) }
    }
}

fn started(spec: Spec) -> Spec {
    Spec { may_be_patcher: false, ..spec }
}

fn result_of(spec: Spec) -> Option<Spec> {
    match spec.value {
        Value::Class(typed) => Some(Spec { value: Value::Instance(typed), ..spec }),
        _ => None,
    }
}
