//! Calls: of the project's own small functions, which are followed, and of everything else.

use super::globals::UNREAD;
use super::library::{is_harmless, never_gives_none};
use super::run::{Flow, Frame, Jump};
use super::{Form, Id, Run};
use crate::project::{Fallback, FunctionRef, Parameter, Receiver, Signature, Value};
use crate::python::{Arg, ArgKind, Expr, ExprKind, Name, ParameterKind, StmtKind, visit};

const MAX_FRAMES: usize = 7;
const MAX_FOLLOWED_STATEMENTS: usize = 30;
const MAX_FOLLOWED_BYTES: usize = 5000;

#[derive(Default)]
pub struct Arguments {
    pub positional: Vec<Id>,
    pub keywords: Vec<(Name, Id)>,
    /// What is unpacked with `*` or `**`, and the positional arguments after that.
    pub spread: Vec<Id>,
    pub missing: Missing,
}

/// What a parameter is when it is given nothing.
#[derive(Default, Clone, Copy, PartialEq)]
pub enum Missing {
    #[default]
    Default,
    Opaque,
    Input,
}

impl Arguments {
    pub fn of(positional: &[Id], missing: Missing) -> Self {
        Self { positional: positional.to_vec(), missing, ..Self::default() }
    }

    pub fn keyword(&self, name: &str) -> Option<Id> {
        self.keywords.iter().find(|(given, _)| given == name).map(|&(_, value)| value)
    }

    pub fn all(&self) -> Vec<Id> {
        self.positional
            .iter()
            .chain(self.keywords.iter().map(|(_, value)| value))
            .chain(&self.spread)
            .copied()
            .collect()
    }
}

impl<'s> Run<'_, 's> {
    pub(super) fn awaited(&mut self, value: &'s Expr) -> Flow {
        let outer = self.awaiting.replace(value.span);
        let result = self.eval(value);
        self.awaiting = outer;
        match value.as_call() {
            Some(_) => result,
            None => {
                self.era += 1;
                result.map(|future| self.opaque(&[future]))
            }
        }
    }

    pub(super) fn call(&mut self, whole: &'s Expr, callee: &'s Expr, args: &'s [Arg]) -> Flow {
        if self.question.watched.iter().any(|&watched| std::ptr::eq(watched, callee)) && callee.as_attribute().is_some()
        {
            self.eval(callee)?;
        }
        let (owner, target) = self.callee(callee)?;
        let args = self.arguments(args)?;
        let owner = owner.map(|owner| self.current(owner));
        let is_awaited = self.awaiting == Some(whole.span);
        let next_leg = self.frame().leg.map(|leg| leg + 1).filter(|&leg| leg < self.question.route.len());
        if let Some(leg) = next_leg.filter(|_| self.goal() == Some(whole.span)) {
            return self.take_route(leg, owner, &target, args, is_awaited);
        }
        let result = match &target {
            Value::External(path) => self.library_function(path, &args)?,
            Value::Class(typed) if self.frame().follows => self.construct(*typed, &args)?,
            Value::Function(function) | Value::Method { function, .. } => {
                if let Some(outer) = self.frame().function.filter(|outer| {
                    outer.module == function.module && outer != function && outer.def.span.contains(function.def.span)
                }) {
                    // An inner function shares the variables of the one around it.
                    self.forget(self.project.module(outer.module).body(function.def));
                    None
                } else if self.frame().follows
                    && function.def.is_async == is_awaited
                    && self.can_follow(*function)
                    && !self.may_be_overridden(&target, callee)
                {
                    let args = self.with_receiver(*function, owner, &target, args);
                    return self.invoke(*function, &args, None);
                } else {
                    None
                }
            }
            _ => match owner.zip(callee.last_name()).filter(|&(owner, _)| self.may_be_built_in(owner)) {
                Some((owner, name)) => self.library_method(owner, name, callee, &args),
                None => None,
            },
        };
        Ok(result.unwrap_or_else(|| {
            let given: Vec<_> = owner.into_iter().chain(args.all()).collect();
            if !is_harmless(callee) || matches!(target, Value::Function(_) | Value::Method { .. }) {
                self.era += 1;
                given.iter().for_each(|&value| self.hand_over(value));
            }
            let is_object = matches!(target, Value::Class(_)) || never_gives_none(target.external());
            let result = self.fresh(
                if is_object { Form::Object } else { Form::Opaque },
                target.external(),
                &given,
                super::Type::Unknown,
            );
            if let Value::Class(_) = target {
                self.node_mut(result).meaning = self.project.eval(&self.frame().env, whole);
            }
            result
        }))
    }

    fn may_be_built_in(&self, value: Id) -> bool {
        let is_unread = || self.ancestry(value).iter().any(|&part| self.is(part, Form::Opaque, UNREAD));
        self.node(value).meaning == Value::Unknown && !(self.slices[0].is_narrow && is_unread())
    }

    /// The object that a method is called on, and what is called.
    fn callee(&mut self, callee: &'s Expr) -> Flow<(Option<Id>, Value<'s>)> {
        let Some((owner_expr, name)) = callee.as_attribute() else {
            let called = self.eval(callee)?;
            if self.form(called) == Form::Closure {
                self.hand_over(called);
            }
            return Ok((
                None,
                if self.form(called) == Form::Named { self.node(called).meaning.clone() } else { Value::Unknown },
            ));
        };
        if owner_expr.as_call().is_some_and(|(called, _)| called.as_name() == Some("super")) {
            let first = self.frame().function.and_then(|function| function.def.params.first());
            let receiver = first.and_then(|param| self.frame().variables.get(param.name.as_str())).copied();
            let target = self.project.eval(&self.frame().env, callee);
            return Ok((receiver, if receiver.is_some() { target } else { Value::Unknown }));
        }
        let owner = self.eval(owner_expr)?;
        let meaning = self.meaning_of(owner, owner_expr);
        let is_plain_name = self.form(owner) == Form::Named && !matches!(meaning, Value::Class(_));
        Ok(((!is_plain_name).then_some(owner), self.project.attribute_value(&meaning, name)))
    }

    fn arguments(&mut self, args: &'s [Arg]) -> Flow<Arguments> {
        let mut given = Arguments::default();
        for arg in args {
            let value = self.eval(&arg.value)?;
            match &arg.kind {
                ArgKind::Keyword(name) => given.keywords.push((name.clone(), value)),
                ArgKind::Positional if given.spread.is_empty() && !matches!(arg.value.kind, ExprKind::Starred(_)) => {
                    given.positional.push(value)
                }
                _ => {
                    given.spread.push(value);
                    given.missing = Missing::Opaque;
                }
            }
        }
        Ok(given)
    }

    fn take_route(
        &mut self,
        leg: usize,
        owner: Option<Id>,
        target: &Value<'s>,
        mut args: Arguments,
        is_awaited: bool,
    ) -> Flow {
        let Some(function) = self.question.route[leg].function else {
            return self.give_up();
        };
        let traits = self.project.traits(function);
        self.is_doubtful |= traits.is_opaque || traits.wraps_result;
        if let Value::Class(typed) = target {
            args.positional.insert(0, self.instance(*typed));
        } else {
            args = self.with_receiver(function, owner, target, args);
        }
        // Its body runs later, outside the handlers around the call.
        let is_deferred = function.def.is_generator || function.def.is_async != is_awaited;
        let hidden = if is_deferred { std::mem::take(&mut self.catchers) } else { Vec::new() };
        let result = self.invoke(function, &args, Some(leg));
        self.catchers.extend(hidden);
        self.arrived()?;
        result
    }

    fn with_receiver(
        &mut self,
        function: FunctionRef<'s>,
        owner: Option<Id>,
        target: &Value<'s>,
        mut args: Arguments,
    ) -> Arguments {
        let is_unbound = matches!(target, Value::Function(_) | Value::Method { on_instance: false, .. });
        let receiver = match (self.project.traits(function).receiver, target) {
            (Receiver::Class, Value::Method { receiver, .. }) => Some(self.named(Value::Class(*receiver))),
            (Receiver::Instance, _) if is_unbound || function.owner.is_none() => None,
            (Receiver::Static, _) => None,
            _ => Some(owner.unwrap_or_else(|| self.opaque(&[]))),
        };
        args.positional.splice(0..0, receiver);
        args
    }

    fn may_be_overridden(&self, target: &Value<'s>, callee: &Expr) -> bool {
        let is_super = callee.as_attribute().is_some_and(|(owner, _)| owner.without_call().as_name() == Some("super"));
        let Value::Method { function, receiver, .. } = target else { return false };
        !is_super && self.survey.is_overridden(self.project, *receiver, &function.def.name)
    }

    pub(super) fn can_follow(&self, function: FunctionRef<'s>) -> bool {
        let traits = self.project.traits(function);
        !traits.is_opaque && !traits.wraps_result && !traits.is_abstract && self.can_run(function)
    }

    /// Whatever its decorators do.
    pub(super) fn can_run(&self, function: FunctionRef<'s>) -> bool {
        let is_running = self.frames.iter().any(|frame| frame.function == Some(function));
        if is_running
            || function.def.is_generator
            || self.frames.len() >= MAX_FRAMES
            || function.def.span.range().len() > MAX_FOLLOWED_BYTES
        {
            return false;
        }
        let (mut statements, mut does_something) = (0, false);
        visit::scope_statements(self.project.module(function.module).body(function.def), &mut |stmt| {
            statements += 1;
            does_something |= match &stmt.kind {
                StmtKind::Pass | StmtKind::Expr(Expr { kind: ExprKind::Literal(_), .. }) => false,
                StmtKind::Raise { exception: Some(raised), .. } => {
                    raised.without_call().last_name() != Some("NotImplementedError")
                }
                _ => true,
            };
        });
        does_something && statements <= MAX_FOLLOWED_STATEMENTS
    }

    pub(super) fn invoke(&mut self, function: FunctionRef<'s>, args: &Arguments, leg: Option<usize>) -> Flow {
        let params = Signature::of(function).params;
        let outer = self.project.env_at(function.module, function.def.span);
        let mut frame = Frame::new(self.project.function_env(&outer, function.def));
        (frame.leg, frame.slice) = (leg, leg.map(|leg| self.slices[leg].clone()));
        for (index, param) in params.iter().enumerate() {
            frame.variables.insert(param.name, self.argument(&params, index, args)?);
        }
        self.within(frame, |run| match run.block(run.project.module(function.module).body(function.def)) {
            Ok(()) => run.step(function.def.name_span, |run| Ok(run.none())),
            Err(Jump::Return(value)) => Ok(value),
            Err(other) => Err(other),
        })
    }

    /// The value of one parameter.
    pub(super) fn argument(&mut self, params: &[Parameter<'s>], index: usize, args: &Arguments) -> Flow {
        let param = &params[index];
        let by_position = args.positional.get(index).copied().filter(|_| param.kind.takes_position());
        if let Some(given) = by_position.or_else(|| args.keyword(param.name)).filter(|_| !param.kind.is_variadic()) {
            return Ok(given);
        }
        let is_all_known = args.missing == Missing::Default;
        match param.kind {
            ParameterKind::VarPositional if is_all_known => {
                return Ok(self.sequence("tuple", args.positional.get(index..).unwrap_or_default()));
            }
            ParameterKind::VarKeyword if is_all_known => {
                let extra = args.keywords.iter().filter(|(name, _)| !params.iter().any(|param| param.name == name));
                let entries: Vec<_> = extra.flat_map(|(name, value)| [self.text(name), *value]).collect();
                return Ok(self.mapping(&entries));
            }
            _ => {}
        }
        self.at_parameter(param, |run| match (args.missing, param.default) {
            (Missing::Input, _) => run.input(param),
            (Missing::Default, Some(Fallback::Value(default))) => run.eval(default),
            (Missing::Default, Some(Fallback::Factory(factory)))
                if let Some(name @ ("list" | "dict")) = factory.as_name() =>
            {
                Ok(if name == "list" { run.sequence("list", &[]) } else { run.mapping(&[]) })
            }
            _ => Ok(run.opaque(&args.spread)),
        })
    }

    /// Runs in the scope in which the parameter's default and annotation are written.
    pub(super) fn at_parameter<T>(&mut self, param: &Parameter<'s>, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let mut frame = Frame::new(self.project.env_at(param.module, param.span));
        frame.function = None;
        self.within(frame, |inner| inner.step(param.span, run))
    }
}
