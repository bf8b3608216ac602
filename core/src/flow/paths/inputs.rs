//! Where a path begins: with parameters that may be anything their declarations allow.

use super::calls::{Arguments, Missing};
use super::run::{Flow, Frame};
use super::{Form, Id, Run, Type};
use crate::project::{Env, Fallback, FunctionRef, Parameter, Project, Receiver, Typed, Value};
use crate::python::{Expr, ExprKind, Literal, Op, ParameterKind, visit};

/// Decorators that register a function with a framework, and leave its arguments to whoever calls from outside.
const REGISTERING: [&str; 13] = [
    "route",
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "command",
    "task",
    "shared_task",
    "api_view",
    "login_required",
    "csrf_exempt",
    "websocket",
];

impl<'s> Run<'_, 's> {
    pub(super) fn enter(&mut self) -> Flow<()> {
        let leg = self.question.route[0];
        let mut frame = Frame::new(Env::of_module(leg.module));
        let Some(function) = leg.function else {
            (frame.leg, frame.slice) = (Some(0), Some(self.slices[0].clone()));
            return self.within(frame, |run| run.block(run.project.module(leg.module).top_level()));
        };
        self.within(frame, |run| {
            let traits = run.project.traits(function);
            run.is_doubtful |= (traits.is_opaque || traits.wraps_result) && !is_registered(function);
            // `with` has called the other half first.
            run.is_doubtful |= matches!(function.def.name.as_str(), "__exit__" | "__aexit__");
            let receiver = run.step(function.def.name_span, |run| Ok(run.receiver(function)))?;
            run.invoke(function, &Arguments::of(receiver.as_slice(), Missing::Input), Some(0)).map(drop)
        })
    }

    fn receiver(&mut self, function: FunctionRef<'s>) -> Option<Id> {
        let typed = Typed::or_subclass(function.owner?);
        match self.project.traits(function).receiver {
            Receiver::Static => None,
            Receiver::Class => Some(self.named(Value::Class(typed))),
            Receiver::Instance if function.def.name == "__init__" => Some(self.instance(typed)),
            Receiver::Instance => {
                let object = self.fresh(Form::Input, "self", &[], Type::Unknown);
                self.node_mut(object).meaning = Value::Instance(typed);
                Some(object)
            }
        }
    }

    pub(super) fn input(&mut self, param: &Parameter<'s>) -> Flow {
        let env = self.frame().env.clone();
        let default = match param.default {
            Some(Fallback::Value(default)) => Some(default),
            _ => None,
        };
        let annotation = param.annotation.filter(|_| !param.kind.is_variadic());
        let is_optional = default.is_some_and(Expr::is_none)
            || annotation.is_some_and(|annotation| allows_none(self.project, &env, annotation));
        let kind = match param.kind {
            ParameterKind::VarPositional => Type::Sequence,
            ParameterKind::VarKeyword => Type::Mapping,
            _ => annotation.map_or(Type::Unknown, declared_kind),
        };
        let value = self.fresh(Form::Input, param.name, &[], kind);
        self.node_mut(value).is_optional = is_optional;
        if let Some(annotation) = annotation {
            self.declare(value, annotation)?;
        }
        // A framework fills in `Depends(...)` and checks `Query(gt=0)`.
        let is_entry = self.frames.len() <= 2;
        let is_enforced = self.question.route[0].function.is_some_and(|function| {
            is_registered(function)
                || function
                    .def
                    .decorators
                    .iter()
                    .any(|decorator| decorator.without_call().last_name() == Some("validate_call"))
        });
        if is_entry && is_enforced {
            self.constrain(value, param.annotation, default).map_err(|_| super::run::Jump::Stop)?;
            if default.is_some_and(|default| default.without_call().last_name() == Some("Depends")) {
                self.hand_over(value);
            }
            if kind.is_number() && !is_optional {
                self.checked_numbers.push(value);
            }
        } else if is_entry && annotation.is_some_and(|annotation| self.has_constraints(annotation)) {
            self.hand_over(value);
        }
        Ok(value)
    }

    /// Takes in what an annotation says of a value's class, or of the few values that it may have.
    pub(super) fn declare(&mut self, value: Id, annotation: &'s Expr) -> Flow<()> {
        let env = self.frame().env.clone();
        let (env, annotation) = self.project.constant(&env, annotation);
        let choices = match (&annotation.kind, self.project.annotated(&env, annotation)) {
            (ExprKind::Subscript { value: form, index }, _) if form.last_name() == Some("Literal") => {
                let choices = index.as_items().unwrap_or(std::slice::from_ref(index));
                self.within(Frame::new(env), |run| {
                    choices.iter().map(|choice| run.eval(choice)).collect::<Flow<Vec<_>>>()
                })?
            }
            (ExprKind::Subscript { value: form, index }, _)
                if let (Some("tuple" | "Tuple"), Some(items)) = (form.last_name(), index.as_items())
                    && !items.iter().any(|item| matches!(item.kind, ExprKind::Literal(Literal::Ellipsis))) =>
            {
                self.suppose(value, format!("`{}` is as long as its annotation says", self.spelling(value)));
                let (length, declared) = (self.length(value), self.whole(items.len() as f64));
                return self.require(length, Op::Eq, declared);
            }
            (_, Value::Instance(typed))
                if self.project.class(typed.class).is_enum() && !self.node(value).is_optional =>
            {
                let info = self.project.class(typed.class);
                let members = info
                    .scope
                    .names()
                    .filter(|name| !name.starts_with('_') && info.scope.history(name)[0].value().is_some());
                members.map(|name| self.member(typed.class, name)).collect()
            }
            (_, meaning) => {
                // These answer for keys that they do not hold.
                if matches!(annotation.without_subscript().last_name(), Some("defaultdict" | "DefaultDict" | "Counter"))
                {
                    self.hand_over(value);
                }
                self.node_mut(value).meaning = meaning;
                return Ok(());
            }
        };
        self.suppose(value, format!("`{}` is one of the values that its annotation lists", self.spelling(value)));
        let choices = self.sequence("tuple", &choices);
        self.require(value, Op::In, choices)
    }
}

pub fn is_registered(function: FunctionRef) -> bool {
    let decorators = &function.def.decorators;
    !decorators.is_empty()
        && decorators
            .iter()
            .all(|decorator| decorator.without_call().last_name().is_some_and(|name| REGISTERING.contains(&name)))
}

pub fn allows_none<'s>(project: &Project<'s>, env: &Env<'s>, annotation: &'s Expr) -> bool {
    let (_, annotation) = project.constant(env, annotation);
    match &annotation.kind {
        ExprKind::Binary { .. } => {
            let mut has_none = false;
            annotation.for_each_child(&mut |choice| has_none |= choice.is_none());
            has_none
        }
        ExprKind::Subscript { value, index } => match value.last_name() {
            Some("Union" | "Annotated") => {
                let mut has_none = false;
                visit::expressions(index, &mut |part| {
                    has_none |= part.is_none() || part.last_name() == Some("Optional")
                });
                has_none
            }
            name => name == Some("Optional"),
        },
        _ => annotation.as_str().is_some_and(|text| text.starts_with("Optional[") || text.ends_with("| None")),
    }
}

pub fn declared_kind(annotation: &Expr) -> Type {
    match (&annotation.kind, annotation.without_subscript().last_name().unwrap_or_default()) {
        (ExprKind::Subscript { index, .. }, "Annotated") => {
            index.as_items().and_then(<[_]>::first).map_or(Type::Unknown, declared_kind)
        }
        (_, "int" | "PositiveInt" | "NonNegativeInt") => Type::Whole,
        (_, "float" | "Decimal" | "PositiveFloat" | "NonNegativeFloat") => Type::Number,
        (_, "str") => Type::Text,
        (_, "list" | "List" | "tuple" | "Tuple" | "Sequence") => Type::Sequence,
        (_, "dict" | "Dict" | "Mapping") => Type::Mapping,
        _ => Type::Unknown,
    }
}
