//! Puts a helper's body in place of its call.

use super::{Builder, Kind, Origin, Term, simplify};
use crate::project::{Arguments, FunctionRef, Receiver, Value};
use crate::python::{Arg, ArgKind, Expr, ExprKind, Name, Op, Stmt, StmtKind};

const MAX_DEPTH: usize = 4;
/// In one function. Helpers that each call several others would otherwise multiply.
const MAX_INLINED: usize = 64;

/// A helper's body with its arguments in place. It still has its `Return`s.
struct Expansion {
    /// Assigns the arguments that could not simply be substituted.
    setup: Vec<Term>,
    body: Term,
    /// Marks the helper's own variables.
    suffix: String,
}

impl<'s> Builder<'_, 's> {
    /// A call of a helper that only returns an expression.
    pub(super) fn inlined_value(&mut self, call: &'s Expr) -> Option<Term> {
        let known = self.inlined.len();
        let Expansion { setup, body, .. } = self.expand(call, false)?;
        let value = simplify::as_value(&body).filter(|_| setup.is_empty());
        self.inlined.truncate(if value.is_some() { usize::MAX } else { known });
        value
    }

    /// `helper()`, `x = helper()`, `return helper()`, or `if helper():` with no other branch.
    pub(super) fn inline_statement(&mut self, stmt: &'s Stmt, out: &mut Vec<Term>) -> Option<()> {
        let (value, target) = match &stmt.kind {
            _ if !self.lens.resolves() => return None,
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) => (value, None),
            StmtKind::Assign { targets, value: Some(value), .. }
                if targets.len() == 1 && self.env.function().is_some() =>
            {
                (value, Some(&targets[0]))
            }
            StmtKind::If { branches, .. } if branches.len() == 1 => {
                return self.inline_test(stmt, &branches[0].test, out);
            }
            _ => return None,
        };
        let origin = self.origin(stmt.span);
        let Expansion { mut setup, mut body, suffix } = match &value.kind {
            ExprKind::Await(call) => self.expand(call, true),
            _ => self.expand(value, false),
        }?;
        if body.exit().is_none() {
            body.parts.push(Term::of(Kind::Return, vec![Term::leaf(Kind::Literal, "None", origin)], origin));
        }
        if matches!(stmt.kind, StmtKind::Return(_)) {
            out.extend(setup.into_iter().chain(body.parts));
            return Some(());
        }
        let target = target.map(|target| self.target(target));
        if let Some(target) = &target {
            share_result_variables(&mut setup, &mut body, target, &suffix);
        }
        replace_returns(&mut body, &mut |value, at| {
            let kept = match &target {
                Some(target) if is_same_variables(target, &value) => None,
                Some(target) => Some(Term::of(Kind::Assign, vec![target.clone(), value], at)),
                None => value.has_effects().then(|| Term::of(Kind::Effect, vec![value], at)),
            };
            kept.into_iter().chain([Term::of(Kind::Leave, Vec::new(), at)]).collect()
        });
        out.append(&mut setup);
        let leaves = body.all().filter(|term| term.kind == Kind::Leave).count();
        if leaves == 0 || (leaves == 1 && body.parts.pop_if(|last| last.kind == Kind::Leave).is_some()) {
            out.append(&mut body.parts);
        } else {
            out.push(Term::of(Kind::Inlined, vec![body], origin));
        }
        Some(())
    }

    /// A helper of several statements whose results are all `True` or `False` decides between the branches itself.
    fn inline_test(&mut self, stmt: &'s Stmt, test: &'s Expr, out: &mut Vec<Term>) -> Option<()> {
        let StmtKind::If { branches, orelse } = &stmt.kind else { return None };
        let (call, holds) = match &test.kind {
            ExprKind::Unary { op: Op::Not, operand } => (&**operand, false),
            _ => (test, true),
        };
        let known = self.inlined.len();
        let Expansion { mut setup, mut body, .. } = self.expand(call, false)?;
        let returns = body.all().filter(|term| term.kind == Kind::Return).count();
        let is_flat = body
            .all()
            .all(|term| !matches!(term.kind, Kind::For | Kind::While | Kind::Try | Kind::With | Kind::Inlined));
        if body.exit().is_none() || returns > 8 || !is_flat || (setup.is_empty() && simplify::as_value(&body).is_some())
        {
            self.inlined.truncate(known);
            return None;
        }
        let mut blocks = [self.block(&branches[0].body, stmt.span), self.block(orelse, stmt.span)];
        if !holds {
            blocks.reverse();
        }
        replace_returns(&mut body, &mut |value, at| {
            let chosen = match value.label.as_str() {
                "True" if value.kind == Kind::Literal => blocks[0].parts.clone(),
                "False" | "None" if value.kind == Kind::Literal => blocks[1].parts.clone(),
                _ => vec![Term::of(Kind::If, vec![value, blocks[0].clone(), blocks[1].clone()], at)],
            };
            chosen.into_iter().chain([Term::of(Kind::Leave, Vec::new(), at)]).collect()
        });
        out.append(&mut setup);
        out.push(Term::of(Kind::Inlined, vec![body], self.origin(stmt.span)));
        Some(())
    }

    fn expand(&mut self, call: &'s Expr, is_awaited: bool) -> Option<Expansion> {
        let project = self.project;
        let (callee, args) =
            call.as_call().filter(|(callee, _)| self.lens.may_inline(callee.last_name().unwrap_or_default()))?;
        let target = project.eval(&self.env, callee);
        let (Value::Function(function) | Value::Method { function, .. }) = target else { return None };
        let is_plain = function
            .def
            .decorators
            .iter()
            .all(|decorator| matches!(decorator.as_name(), Some("staticmethod" | "classmethod")))
            && !function.def.is_generator
            && function.def.is_async == is_awaited
            && !function.def.params.iter().any(|param| param.kind.is_variadic());
        let is_recursive = self.callers.contains(&function) || self.env.function() == Some(function);
        let is_nested = project.env_at(function.module, function.def.span).function().is_some();
        if !is_plain
            || is_recursive
            || is_nested
            || self.callers.len() >= MAX_DEPTH
            || self.inlined.len() >= MAX_INLINED
            || !self.lens.inlines(function)
        {
            return None;
        }
        project.signatures(&target).pop()?.bind(&Arguments::of(args)?).ok()?;
        let receiver = match (&target, project.traits(function).receiver, callee.as_attribute()) {
            (Value::Method { on_instance: true, .. }, Receiver::Instance, Some((receiver, _)))
            | (Value::Method { on_instance: false, .. }, Receiver::Class, Some((receiver, _))) => Some(receiver),
            (Value::Method { on_instance: true, .. }, Receiver::Instance | Receiver::Class, _) => return None,
            _ => None,
        };
        self.inlined.push(function);
        let suffix = format!("'{}", self.inlined.len());
        let mut inner = Builder::new(project, self.lens, project.env_at(function.module, function.def.span));
        (inner.callers, inner.inlined) =
            ([self.callers.as_slice(), &[function]].concat(), std::mem::take(&mut self.inlined));
        let defaults: Vec<_> =
            function.def.params.iter().map(|param| param.default.as_ref().map(|default| inner.expr(default))).collect();
        let mut body = inner.inside(function.def, &suffix, |inner| {
            inner.block(project.module(function.module).body(function.def), function.def.span)
        });
        self.inlined = inner.inlined;
        let values = self.bound_arguments(function, receiver, args, defaults, &suffix)?;
        simplify::function(&mut body, &values.iter().map(|(label, _)| label.as_str()).collect::<Vec<_>>());
        let setup = pass_arguments(values, &mut body, self.origin(call.span));
        Some(Expansion { setup, body, suffix })
    }

    /// Each parameter's label and value, in the order in which the call evaluates them.
    fn bound_arguments(
        &mut self,
        function: FunctionRef<'s>,
        receiver: Option<&'s Expr>,
        args: &'s [Arg],
        defaults: Vec<Option<Term>>,
        suffix: &str,
    ) -> Option<Vec<(Name, Term)>> {
        let label = |name: &str| [name, suffix].into_iter().collect::<Name>();
        let mut params = function.def.params.iter();
        let mut values = Vec::new();
        for (kind, value) in receiver
            .map(|receiver| (&ArgKind::Positional, receiver))
            .into_iter()
            .chain(args.iter().map(|arg| (&arg.kind, &arg.value)))
        {
            let name = if let ArgKind::Keyword(name) = kind { name } else { &params.next()?.name };
            values.push((label(name), self.expr(value)));
        }
        for (param, default) in function.def.params.iter().zip(defaults) {
            if !values.iter().any(|(given, _)| *given == label(&param.name)) {
                // A default that can be changed is shared between calls.
                values.push((
                    label(&param.name),
                    default.filter(|default| matches!(default.kind, Kind::Literal | Kind::Global))?,
                ));
            }
        }
        Some(values)
    }
}

fn pass_arguments(values: Vec<(Name, Term)>, body: &mut Term, origin: Origin) -> Vec<Term> {
    let writes_objects =
        body.all().any(|term| matches!(term.kind, Kind::Assign | Kind::Update(_)) && term.parts[0].kind != Kind::Local);
    let mut setup = Vec::new();
    for (label, value) in values {
        let is_stable = matches!(value.kind, Kind::Local | Kind::Global | Kind::Literal)
            || (!value.has_effects()
                && !writes_objects
                && value.all().all(|part| !matches!(part.kind, Kind::Collection | Kind::Deferred))
                && body.uses(&label) > 0);
        if is_stable && simplify::assignments(body, &label) == 0 {
            body.rewrite(&mut |term| {
                if term.is(Kind::Local, &label) {
                    *term = value.clone();
                }
            });
        } else {
            setup.push(Term::of(Kind::Assign, vec![Term::leaf(Kind::Local, label, origin), value], origin));
        }
    }
    if !setup.is_empty() {
        // An argument that is used once, and first, is as good as written there.
        let count = body.parts.len();
        body.parts.splice(0..0, setup);
        simplify::inline_temporaries(body, &[]);
        setup = body.parts.drain(..body.parts.len().saturating_sub(count)).collect();
    }
    setup
}

/// In `total = helper(...)`, the variable that the helper always returns is `total` itself.
fn share_result_variables(setup: &mut Vec<Term>, body: &mut Term, target: &Term, suffix: &str) {
    let variables = |term: &Term| {
        let items = if term.is(Kind::Collection, "tuple") { term.parts.as_slice() } else { std::slice::from_ref(term) };
        items.iter().map(|item| (item.kind == Kind::Local).then(|| item.label.clone())).collect::<Option<Vec<_>>>()
    };
    let mut returned = Vec::new();
    replace_returns(&mut body.clone(), &mut |value, _| {
        returned.extend(variables(&value));
        Vec::new()
    });
    let (Some(results), Some(targets)) = (returned.first(), variables(target)) else { return };
    for (result, target) in
        results.iter().zip(&targets).filter(|(result, _)| results.len() == targets.len() && result.ends_with(suffix))
    {
        let is_passed_in = |stmt: &Term| stmt.parts[0].is(Kind::Local, result) && stmt.parts[1].is(Kind::Local, target);
        if body.uses(target) == 0 && setup.iter().all(|stmt| stmt.uses(target) == 0 || is_passed_in(stmt)) {
            setup.retain(|stmt| !is_passed_in(stmt));
            let mut rename = |term: &mut Term| {
                if term.is(Kind::Local, result) {
                    term.label = target.clone();
                }
            };
            setup.iter_mut().chain([&mut *body]).for_each(|term| term.rewrite(&mut rename));
        }
    }
}

fn is_same_variables(target: &Term, value: &Term) -> bool {
    let is_variable = |term: &Term| term.kind == Kind::Local || term.is(Kind::Collection, "tuple");
    target.all().count() == value.all().count()
        && target.all().zip(value.all()).all(|(one, other)| is_variable(one) && one.is(other.kind, &other.label))
}

fn replace_returns(term: &mut Term, replace: &mut impl FnMut(Term, Origin) -> Vec<Term>) {
    for mut part in std::mem::take(&mut term.parts) {
        match part.kind {
            Kind::Return => term.parts.extend(replace(part.parts.remove(0), part.origin)),
            kind => {
                if kind != Kind::Deferred {
                    replace_returns(&mut part, replace);
                }
                term.parts.push(part);
            }
        }
    }
}
