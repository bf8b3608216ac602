//! "Wrong arguments": whether the calls at a place bind to what they call.

use super::{Assertion, SYMBOL_EXISTS, path_in};
use crate::findings::answer::Answer;
use crate::findings::prose::Clause;
use crate::findings::site::{NEAR, Site, Use};
use crate::project::{Arguments, Project, Signature, Typed, Value};
use crate::python::{ArgKind, ParameterKind, keyword, last_name};

/// Binding says nothing of these.
const ABOUT_VALUES: &str = "order|swapped|reversed|type|types|string|str|int|integer|float|list|dict|tuple|none|\
    ignored|ignores|silently|version|callers|everywhere";
/// The finding says that the arguments are too many or too few, and not only that the call could pass more.
const ABOUT_COUNT: &str = "
    too many|few
    number|count of * argument-|args|parameter-
    argument|parameter count
    arity|unexpected|extra
    no|zero|one|two|three|four|five|six|0|1|2|3|4|5|6|single required? positional? argument-|arg|args|parameter-
    required|mandatory positional|keyword
    keyword|positional only
    multiple values
    signature mismatch
    match * signature";
const ABOUT_OMISSION: &str = "missing|omit-|without|lacks|forgets|required|requires|mandatory|wrong|incorrect";
const ABOUT_FAILURE: &str = "typeerror|fail-|crash-|rais-|throw-";

pub fn check(site: &Site, assertion: &Assertion) -> Option<Answer> {
    let (message, clause) = (assertion.message, assertion.clause);
    let named: Vec<&str> = message.raw_words().map(|word| last_name(path_in(word))).collect();
    let calls = meant_calls(site, &named);
    let answer = Answer::of_all(calls.iter().map(|call| judge_call(site.project, call)))?;
    let is_passed =
        |name: &str| calls.iter().filter_map(|call| call.expr.as_call()).any(|(_, args)| keyword(args, name).is_some());
    let is_about_keyword = clause.has("not|no|unexpected|unknown|invalid|unsupported|unrecogni-|nonexistent")
        && clause.words.iter().any(|word| is_passed(path_in(&word.raw)));
    let is_about_omission = clause.has(ABOUT_OMISSION) && message.has("typeerror")
        || (clause.has("required|mandatory") && message.has(ABOUT_FAILURE));
    let speaks_of_values =
        |clause: &Clause| clause.find(ABOUT_VALUES).is_some_and(|at| at.start < clause.advice_start());
    match () {
        _ if !answer.is_refuted() => Some(answer),
        _ if !is_about_keyword && !is_about_omission && clause.find_any(ABOUT_COUNT).is_none() => None,
        _ if message.clauses.iter().any(speaks_of_values) => {
            Some(answer.doubted("But the finding may be about the values that are passed."))
        }
        _ => Some(answer),
    }
}

/// The nearest calls of a function that the message names, or with a keyword that it names, or else all on the lines.
fn meant_calls<'s>(site: &Site<'_, 's>, named: &[&str]) -> Vec<Use<'s>> {
    let mut calls = Vec::new();
    site.walk(&mut |place| {
        if place.expr.is_some_and(|expr| expr.as_call().is_some() && site.distance(expr.span) <= NEAR) {
            calls.extend(Use::of(site.project, place));
        }
    });
    let callee_is_named = |call: &Use<'s>| {
        let callee = call.expr.without_call();
        let defined = match site.project.eval(&call.env, callee) {
            Value::Function(function) | Value::Method { function, .. } => function.def.name.as_str(),
            Value::Class(typed) => typed.class.def.name.as_str(),
            _ => "",
        };
        named.iter().any(|&name| Some(name) == callee.last_name() || (name == defined && !name.is_empty()))
    };
    let keyword_is_named = |call: &Use| {
        let args = call.expr.as_call().map_or(&[][..], |(_, args)| args);
        args.iter().any(|arg| matches!(&arg.kind, ArgKind::Keyword(name) if named.contains(&name.as_str())))
    };
    if calls.iter().any(callee_is_named) {
        calls.retain(callee_is_named);
    } else if calls.iter().any(keyword_is_named) {
        calls.retain(keyword_is_named);
    } else {
        calls.retain(|call| site.distance(call.expr.span) == 0);
    }
    site.nearest(calls, |call| call.expr.span)
}

fn judge_call<'s>(project: &Project<'s>, call: &Use<'s>) -> Answer {
    let (callee, args) = call.expr.as_call().unwrap_or((call.expr, &[]));
    let (name, at) = (callee.last_name().unwrap_or("it"), project.locate(call.env.module, call.expr.span));
    let target = project.eval(&call.env, callee);
    let (signatures, Some(arguments)) = (project.signatures(&target), Arguments::of(args)) else {
        return Answer::undecided(format!("The call of `{name}` unpacks its arguments."));
    };
    let Some(signature) = signatures.last() else {
        return Answer::undecided(format!("What `{name}` accepts could not be told."));
    };
    let defined = project.locate(signature.module, signature.span);
    let overrides = overrides(project, &target);
    let binds = |signature: &Signature| signature.bind(&arguments).is_ok();
    match signature.bind(&arguments) {
        Err(mismatch) => {
            let answer = Answer::confirmed(format!("`{name}()` {mismatch}, so this raises TypeError."), at.clone());
            let answer = answer.showing(at, "called here").showing(defined, "defined here");
            match call.is_sheltered || overrides.iter().any(|other| other.as_ref().is_none_or(binds)) {
                true => answer.doubted("But the error may be expected, or a subclass may take the call."),
                false => answer,
            }
        }
        Ok(()) => {
            let answer = Answer::refuted(SYMBOL_EXISTS, format!("These arguments bind to `{name}()`."));
            let answer = answer.showing(defined, "it accepts them here");
            let is_absorbed = arguments.keywords.iter().any(|keyword| signature.named(keyword).is_none())
                || arguments.positional > signature.positional().len();
            match () {
                _ if is_absorbed && passes_on(project, signature) => answer.doubted("But it passes some of them on."),
                _ if !overrides.iter().all(|other| other.as_ref().is_some_and(binds)) => {
                    answer.doubted("But a subclass overrides it with other parameters.")
                }
                _ => answer,
            }
        }
    }
}

/// The signatures that the call may reach in subclasses; `None` for one that cannot be told.
fn overrides<'s>(project: &Project<'s>, target: &Value<'s>) -> Vec<Option<Signature<'s>>> {
    let (class, name) = match target {
        Value::Method { function, receiver: Typed { class, is_exact: false }, .. } => {
            (*class, function.def.name.as_str())
        }
        Value::Class(Typed { class, is_exact: false }) => (*class, "__init__"),
        _ => return Vec::new(),
    };
    if !project.is_subclassed(class) {
        return Vec::new();
    }
    let method = |subclass| project.attribute_value(&Value::Instance(Typed::exact(subclass)), name);
    project
        .subclasses_defining(class, name)
        .into_iter()
        .map(|subclass| project.signatures(&method(subclass)).pop())
        .collect()
}

/// Whether the function does anything with its `*args` or `**kwargs` but look into them.
fn passes_on(project: &Project, signature: &Signature) -> bool {
    let Some(function) = signature.function else { return true };
    let body = project.module(function.module).source(function.def.span);
    let variadics = [ParameterKind::VarPositional, ParameterKind::VarKeyword].map(|kind| signature.variadic(kind));
    body.contains("TypeError")
        || variadics.into_iter().flatten().any(|param| body.matches(&format!("*{}", param.name)).count() > 1)
}
