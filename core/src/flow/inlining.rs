//! Puts a helper's body in place of its call.

use super::order::{Search, first_use};
use super::passing::{
    MAX_COPIED_TERMS, drop_final_leaves, is_same_variables, pass_arguments, replace_returns, share_result_variables,
};
use super::{Builder, Kind, Origin, Term, simplify};
use crate::project::{Arguments, FunctionRef, Receiver, Value};
use crate::python::{Arg, ArgKind, Expr, ExprKind, Name, Op, Stmt, StmtKind, visit};

const MAX_DEPTH: usize = 4;
/// In one function. Helpers that each call several others would otherwise multiply.
const MAX_ATTEMPTS: usize = 256;

/// A helper's body with its arguments in place. It still has its `Return`s.
struct Expansion {
    /// Assigns the arguments that could not simply be substituted.
    setup: Vec<Term>,
    body: Term,
    /// Marks the helper's own variables.
    suffix: String,
}

impl Expansion {
    fn as_value(&self) -> Option<Term> {
        simplify::as_value(&self.body).filter(|_| self.setup.is_empty())
    }

    /// Spells out the `return` at the end.
    fn end(&mut self, origin: Origin) {
        if self.body.exit().is_none() && !always_returns(&self.body) {
            self.body.parts.push(Term::of(Kind::Return, vec![Term::leaf(Kind::Literal, "None", origin)], origin));
        }
    }

    /// As statements that leave the result in `target`. If `is_watched`, a handler may read the target too early.
    fn assign(self, target: Option<Term>, is_watched: bool, origin: Origin, out: &mut Vec<Term>) {
        let Self { mut setup, mut body, suffix } = self;
        if let Some(target) = target.as_ref().filter(|_| !is_watched) {
            share_result_variables(&mut setup, &mut body, target, &suffix);
        }
        replace_returns(&mut body, &mut |value, at| {
            let kept = match &target {
                Some(target) if is_same_variables(target, &value) => None,
                Some(target) => Some(Term::of(Kind::Assign, vec![target.clone(), value], at)),
                None => (!value.parts.is_empty()).then(|| Term::of(Kind::Effect, vec![value], at)),
            };
            kept.into_iter().chain([Term::of(Kind::Leave, Vec::new(), at)]).collect()
        });
        drop_final_leaves(&mut body);
        out.append(&mut setup);
        if body.all().any(|term| term.kind == Kind::Leave) {
            out.push(Term::of(Kind::Inlined, vec![body], origin));
        } else {
            out.append(&mut body.parts);
        }
    }
}

/// Unlike `Term::exit`, this looks into a `try`, and takes it that a file or a lock swallows no exception.
fn always_returns(block: &Term) -> bool {
    block.parts.last().is_some_and(|last| match (last.kind, last.parts.as_slice()) {
        (Kind::With, [binding, body]) => {
            let manager = binding.parts[0].name();
            (manager == "open" || manager.ends_with("lock")) && always_returns(body)
        }
        (Kind::Try, [body, handlers @ .., orelse, _]) => {
            (always_returns(body) || always_returns(orelse))
                && handlers.iter().all(|handler| always_returns(&handler.parts[2]))
        }
        _ => last.exit().is_some(),
    })
}

impl<'s> Builder<'_, 's> {
    /// A call of a helper that only returns an expression.
    pub(super) fn inlined_value(&mut self, call: &'s Expr) -> Option<Term> {
        let known = self.inlined.len();
        let value = self.expand(call, false)?.as_value();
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
        let mut expansion = match &value.kind {
            ExprKind::Await(call) => self.expand(call, true),
            _ => self.expand(value, false),
        }?;
        expansion.end(self.origin(stmt.span));
        if matches!(stmt.kind, StmtKind::Return(_)) {
            out.extend(expansion.setup.into_iter().chain(expansion.body.parts));
        } else {
            let target = target.map(|target| self.target(target));
            expansion.assign(target, self.is_trying, self.origin(stmt.span), out);
        }
        Some(())
    }

    /// Puts helpers of several statements in front of the statement that calls them before it does anything else.
    pub(super) fn hoist_helpers(&mut self, stmt: &'s Stmt, out: &mut Vec<Term>) {
        let (header, is_handled): (&'s Expr, bool) = match &stmt.kind {
            _ if !self.lens.resolves() || self.env.function().is_none() => return,
            StmtKind::Expr(value) | StmtKind::Return(Some(value)) | StmtKind::Assign { value: Some(value), .. } => {
                (value, true)
            }
            StmtKind::If { branches, .. } => (&branches[0].test, true),
            StmtKind::AugAssign { target, value, .. } if target.as_name().is_some() => (value, false),
            StmtKind::For { iterable, .. } => (iterable, false),
            _ => return,
        };
        let whole: &Expr = match (&stmt.kind, &header.kind) {
            (StmtKind::If { .. }, ExprKind::Unary { op: Op::Not, operand }) => operand,
            _ => header,
        };
        let mut calls = Vec::new();
        visit::expressions(header, &mut |part| {
            let name = part.as_call().and_then(|(callee, _)| callee.last_name());
            let is_wanted =
                name.is_some_and(|name| self.lens.may_inline(name)) && !(is_handled && part.span == whole.span);
            calls.extend(is_wanted.then_some(part));
        });
        calls.sort_by_key(|call| call.span.end);
        for call in calls.into_iter().take(if self.attempts < MAX_ATTEMPTS { MAX_DEPTH } else { 0 }) {
            let (known, origin) = (self.inlined.len(), self.origin(call.span));
            self.hoisted.push((call.span, "#probe".into()));
            let is_first = matches!(first_use(&mut self.expr(header), "#probe", true), Search::Found(_));
            self.hoisted.pop();
            self.inlined.truncate(known);
            match is_first.then(|| self.expand(call, false)).flatten() {
                Some(mut expansion) if expansion.as_value().is_none() => {
                    let result: Name = ["result", &expansion.suffix, "#"].into_iter().collect();
                    expansion.end(origin);
                    expansion.assign(Some(Term::leaf(Kind::Local, result.clone(), origin)), false, origin, out);
                    self.hoisted.push((call.span, result));
                }
                _ => self.inlined.truncate(known),
            }
        }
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
        if returns * blocks.iter().flat_map(Term::all).count() > MAX_COPIED_TERMS {
            self.inlined.truncate(known);
            return None;
        }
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
            || self.attempts >= MAX_ATTEMPTS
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
        self.attempts += 1;
        let suffix = format!("'{}", self.inlined.len());
        let mut inner = Builder::new(project, self.lens, project.env_at(function.module, function.def.span));
        (inner.callers, inner.inlined) =
            ([self.callers.as_slice(), &[function]].concat(), std::mem::take(&mut self.inlined));
        inner.attempts = self.attempts;
        // The helper's comprehensions go on from the numbers of those around the call.
        inner.variables.numbered = self.variables.numbered;
        let defaults: Vec<_> =
            function.def.params.iter().map(|param| param.default.as_ref().map(|default| inner.expr(default))).collect();
        let mut body = inner.inside(function.def, &suffix, |inner| {
            inner.block(project.module(function.module).body(function.def), function.def.span)
        });
        (self.inlined, self.attempts) = (inner.inlined, inner.attempts);
        self.constants.append(&mut inner.constants);
        // `Leave` could not tell the two helpers apart, and a helper that looks at its frame would see another.
        let returns_from_inside =
            body.all().any(|term| term.kind == Kind::Inlined && term.all().any(|inner| inner.kind == Kind::Return));
        if returns_from_inside || simplify::is_introspective(&body) {
            return None;
        }
        let values = self.bound_arguments(function, receiver, args, defaults, &suffix)?;
        let params: Vec<_> = values.iter().map(|(label, _)| label.as_str()).collect();
        // Put in place, it would find the value that its caller, or its last call, left there.
        if !super::unbound_reads(&body, &params).is_empty() {
            return None;
        }
        simplify::function(&mut body, &params);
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
