//! Mocks that stand for a class or function, and use what it no longer has.

use super::RULE;
use super::patches::{self, Patcher, Target, mock_function};
use crate::impact::guards::{self, Guard};
use crate::impact::{Analysis, broken_call};
use crate::project::{Arguments, BindingKind, Env, FunctionRef, Place, Project, Value};
use crate::python::{Arg, ArgKind, Expr, ExprKind, Param, Span, argument, keyword, positional};

const CALL_ASSERTIONS: [&str; 6] = [
    "assert_called_with",
    "assert_called_once_with",
    "assert_any_call",
    "assert_awaited_with",
    "assert_awaited_once_with",
    "assert_any_await",
];
/// How many variables and fixtures a mock is followed through.
const MAX_STEPS: u32 = 8;

/// What a mock stands for.
#[derive(Clone)]
struct Spec<'s> {
    value: Value<'s>,
    /// Its members and results have specs too, and its calls are checked.
    is_auto: bool,
}

pub fn check<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>) {
    let finder = Finder { project: analysis.project };
    let Some(expr) = place.expr else { return };
    match &expr.kind {
        ExprKind::Attribute { value, name } => {
            if let Some(spec) = finder.spec(place.env, value, 0) {
                check_member(analysis, place, &spec, name, broken_call::name_span(expr));
            }
        }
        ExprKind::Call { callee, args } => {
            let (mock, method) = callee.as_attribute().unwrap_or((callee, ""));
            let configured = if method == "configure_mock" {
                finder.spec(place.env, mock, 0)
            } else {
                finder.made_by(place.env, callee, args)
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
        (ArgKind::Keyword(name), _)
            if !matches!(name.as_str(), "spec" | "spec_set" | "name" | "wraps" | "instance" | "unsafe") =>
        {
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
    ["assert_", "call", "await_", "mock_", "_mock_", "__"].iter().any(|prefix| name.starts_with(prefix))
        || matches!(
            name,
            "return_value" | "side_effect" | "method_calls" | "reset_mock" | "configure_mock" | "attach_mock" | "mock"
        )
}

fn check_member<'s>(analysis: &mut Analysis<'_, 's>, place: &Place<'_, 's>, spec: &Spec<'s>, name: &str, span: Span) {
    let (project, module) = (analysis.project, place.env.module);
    let owner = match spec.value {
        Value::Class(typed) | Value::Instance(typed) => Value::Instance(crate::project::Typed::exact(typed.class)),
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
    let removal = analysis
        .comparison()
        .and_then(|comparison| comparison.removal(&owner, name, &found))
        .map(crate::impact::absence::Absence::Removed);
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
            ExprKind::Attribute { value, name } => match self.spec(env, value, steps).filter(|spec| spec.is_auto) {
                Some(spec) if name == "return_value" => result_of(spec),
                Some(spec) => {
                    // A class's autospec leaves `self` out of its methods.
                    let owner = result_of(spec.clone()).unwrap_or(spec).value;
                    Some(self.project.attribute_value(&owner, name))
                        .filter(|member| matches!(member, Value::Method { .. } | Value::Function(_)))
                        .map(|value| Spec { value, is_auto: true })
                }
                None => value
                    .as_name()
                    .filter(|receiver| matches!(*receiver, "self" | "cls"))
                    .and_then(|_| self.variable(env, expr, steps)),
            },
            ExprKind::Call { callee, args } => match callee.as_attribute() {
                Some((patcher, "start")) => self.spec(env, patcher, steps + 1),
                Some((_, "enterContext" | "enter_context")) => self.spec(env, positional(args).next()?, steps + 1),
                _ => self.made_by(env, callee, args),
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
            BindingKind::Variable { value: Some(value), .. } | BindingKind::Entered(value) => {
                self.spec(&env, value, steps + 1)
            }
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
        let passing = function.def.decorators.iter().rev().filter_map(Expr::as_call).filter(|(callee, args)| {
            match patches::patcher(project, &env, callee) {
                Some(Patcher::Patch) => argument(args, 1, "new").is_none(),
                Some(Patcher::Object) => argument(args, 2, "new").is_none(),
                _ => false,
            }
        });
        let params = function.def.params.iter().skip(usize::from(function.owner.is_some()));
        let ((callee, args), _) = passing.zip(params).find(|(_, given)| given.name == param.name)?;
        self.made_by(&env, callee, args)
    }

    /// The spec of the mock that a call makes.
    fn made_by(&self, env: &Env<'s>, callee: &'s Expr, args: &'s [Arg]) -> Option<Spec<'s>> {
        let project = self.project;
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
            Some(_) => match patches::targets(project, env, patches::patcher(project, env, callee)?, args).pop()? {
                Target::Dotted { owner, name } => {
                    project.attribute_value(&project.resolve_dotted(env.module, &owner).ok()?, &name)
                }
                Target::Attribute { owner, name } => project.attribute_value(&project.eval(env, owner), &name),
            },
            None => project.eval(env, given),
        };
        let spec = Spec { value, is_auto };
        if option("instance").is_some() { result_of(spec) } else { Some(spec) }
    }
}

fn result_of(spec: Spec) -> Option<Spec> {
    match spec.value {
        Value::Class(typed) => Some(Spec { value: Value::Instance(typed), ..spec }),
        _ => None,
    }
}
