//! Builds an object as its class would: by `__init__`, as a dataclass, or as a pydantic model.

use super::calls::{Arguments, Missing};
use super::inputs::{allows_none, declared_kind};
use super::run::Flow;
use super::{Form, Id, Run, Type};
use crate::project::{ClassInfo, Fallback, FunctionRef, Parameter, Typed, Value};
use crate::python::{Arg, Expr, ExprKind, Op, ParameterKind, argument, keyword, positional};

impl<'s> Run<'_, 's> {
    pub(super) fn instance(&mut self, typed: Typed<'s>) -> Id {
        let object = self.fresh(Form::Instance, "", &[], Type::Unknown);
        self.node_mut(object).meaning = Value::Instance(typed);
        object
    }

    /// `None` if the constructor cannot be followed.
    pub(super) fn construct(&mut self, typed: Typed<'s>, args: &Arguments) -> Flow<Option<Id>> {
        let info = self.project.class(typed.class);
        let defines = |name| info.lineage().any(|class| self.project.class(class).own(name).is_some());
        let is_odd = info.is_enum()
            || defines("__new__")
            || defines("__setattr__")
            || self.project.has_metaclass(typed.class)
            || info.lineage().any(|class| self.project.class(class).style.has_unknown_decorator);
        if is_odd {
            return Ok(None);
        }
        let has_init = defines("__init__");
        let object = self.instance(typed);
        let is_built = match self.project.generated_constructor(typed.class) {
            Some(signature) => {
                for (index, param) in signature.params.iter().enumerate() {
                    let value = self.argument(&signature.params, index, args)?;
                    let field =
                        info.lineage().find_map(|class| self.project.class(class).own(param.name)?.primary().value());
                    // A dataclass enforces nothing.
                    let field = field.filter(|field| {
                        field.as_call().is_some_and(|(_, options)| {
                            keyword(options, "validator").or(keyword(options, "converter")).is_some()
                        })
                    });
                    self.at_parameter(param, |run| run.constrain(value, None, field))?;
                    let is_converted = field
                        .and_then(Expr::as_call)
                        .is_some_and(|(_, options)| keyword(options, "converter").is_some());
                    let value = if is_converted { self.opaque(&[value]) } else { value };
                    self.set_field(object, param.name, value);
                    if self.project.module(param.module).mentions(&format!("@{}.validator", param.name)) {
                        self.hand_over(value);
                    }
                }
                self.run_hooks(object, typed, &["__post_init__", "__attrs_post_init__"])?
            }
            None if is_model(&info) && !has_init => {
                self.validate(object, &info, args)? && self.run_hooks(object, typed, &["model_post_init"])?
            }
            None => match self.project.attribute_value(&Value::Instance(typed), "__init__") {
                Value::Method { function, .. } if self.can_follow(function) => {
                    let positional = [&[object], &args.positional[..]].concat();
                    self.invoke(
                        function,
                        &Arguments {
                            positional,
                            keywords: args.keywords.clone(),
                            spread: args.spread.clone(),
                            missing: args.missing,
                        },
                        None,
                    )?;
                    true
                }
                _ => !has_init && !info.has_foreign_base() && info.style.fields.is_none(),
            },
        };
        Ok(is_built.then_some(object))
    }

    /// Returns false if one of them cannot be followed.
    fn run_hooks(&mut self, object: Id, typed: Typed<'s>, names: &[&str]) -> Flow<bool> {
        for name in names {
            if self.survey.is_overridden(self.project, typed, name) {
                return Ok(false);
            }
            let Value::Method { function, .. } = self.project.attribute_value(&Value::Instance(typed), name) else {
                continue;
            };
            if !self.run_hook(function, object)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn run_hook(&mut self, hook: FunctionRef<'s>, object: Id) -> Flow<bool> {
        // When the question is about the hook itself, it has yet to run.
        if self.question.route.iter().any(|leg| leg.function == Some(hook)) {
            return Ok(true);
        }
        Ok(self.can_run(hook) && self.invoke(hook, &Arguments::of(&[object], Missing::Opaque), None).map(|_| true)?)
    }

    fn validate(&mut self, object: Id, info: &ClassInfo<'s>, args: &Arguments) -> Flow<bool> {
        let (fields, validators) = (self.model_fields(info), self.validators(info));
        let params: Vec<_> = fields.iter().map(|(param, _)| *param).collect();
        // Settings are read from the environment, whatever the arguments.
        let is_settings = info.externals().any(|base| base.ends_with("BaseSettings"));
        let args = Arguments {
            keywords: args.keywords.clone(),
            missing: if is_settings { Missing::Input } else { args.missing },
            ..Arguments::default()
        };
        let nothing = Arguments::default();
        for (index, (param, field)) in fields.iter().enumerate() {
            // A default is not validated.
            let is_left_out = args.keyword(param.name).is_none()
                && match (args.missing, param.default) {
                    (Missing::Default, _) => true,
                    (_, Some(Fallback::Value(default))) => is_empty_literal(default) && self.choose(2) == 1,
                    (_, default) => default.is_some() && self.choose(2) == 1,
                };
            let mut value = self.argument(&params, index, if is_left_out { &nothing } else { &args })?;
            let own = validators.iter().filter(|(_, name, args)| {
                matches!(*name, "field_validator" | "validator")
                    && positional(args)
                        .any(|named| named.as_str().is_none_or(|named| named == param.name || named == "*"))
            });
            let (before, after): (Vec<_>, Vec<_>) = own.partition(|(_, _, args)| is_early(args));
            if !is_left_out {
                value = self.run_validators(&before, info, value)?;
                self.at_parameter(param, |run| run.check_field(value, param, *field))?;
                value = self.run_validators(&after, info, value)?;
            }
            self.set_field(object, param.name, value);
        }
        for &(validator, name, options) in &validators {
            let is_followed = match name {
                "model_validator" if !is_early(options) => self.run_hook(validator, object)?,
                name => !matches!(name, "model_validator" | "root_validator"),
            };
            if !is_followed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn check_field(&mut self, value: Id, param: &Parameter<'s>, field: Option<&'s Expr>) -> Flow<()> {
        let Some(annotation) = param.annotation else {
            return Ok(());
        };
        let is_optional = allows_none(self.project, &self.frame().env, annotation);
        if !is_optional && !matches!(annotation.last_name(), Some("Any" | "object")) {
            let none = self.none();
            self.raise_unless(value, Op::IsNot, none, "ValueError")?;
            if declared_kind(annotation).is_number() {
                self.checked_numbers.push(value);
            }
        } else if self.is_open(value) {
            self.node_mut(value).is_optional |= is_optional && self.form(value) == Form::Input;
            let none = self.none();
            if self.compare(value, Op::Is, none) {
                return Ok(());
            }
        }
        self.constrain(value, Some(annotation), field)
    }

    fn run_validators(&mut self, validators: &[&Validator<'s>], info: &ClassInfo<'s>, mut value: Id) -> Flow {
        for &&(validator, ..) in validators {
            let class = self.named(Value::Class(Typed::or_subclass(info.class)));
            value = match self.can_run(validator) {
                true => self.invoke(validator, &Arguments::of(&[class, value], Missing::Opaque), None)?,
                false => self.opaque(&[value]),
            };
        }
        Ok(value)
    }

    /// Each as a parameter, with its `Field(...)`.
    fn model_fields(&self, info: &ClassInfo<'s>) -> Vec<(Parameter<'s>, Option<&'s Expr>)> {
        let mut fields: Vec<(Parameter, _)> = Vec::new();
        for class in info.lineage().rev() {
            let scope = self.project.class(class).scope.clone();
            for (name, binding) in scope.names().filter_map(|name| Some((name, *scope.history(name).last()?))) {
                let Some(annotation) = binding.annotation().filter(|_| !name.starts_with('_')) else {
                    continue;
                };
                let field = binding
                    .value()
                    .filter(|value| value.as_call().is_some_and(|(callee, _)| callee.last_name() == Some("Field")));
                let default = match field.and_then(Expr::as_call) {
                    Some((_, args)) => keyword(args, "default_factory")
                        .map(Fallback::Factory)
                        .or(argument(args, 0, "default").map(Fallback::Value)),
                    None => binding.value().map(Fallback::Value),
                };
                let kind = ParameterKind::KeywordOnly;
                fields.retain(|(earlier, _)| earlier.name != name);
                fields.push((
                    Parameter {
                        name,
                        kind,
                        annotation: Some(annotation),
                        default,
                        module: class.module,
                        span: binding.span,
                    },
                    field,
                ));
            }
        }
        fields
    }

    fn validators(&self, info: &ClassInfo<'s>) -> Vec<Validator<'s>> {
        let mut validators = Vec::new();
        for class in info.lineage() {
            let scope = self.project.class(class).scope.clone();
            for def in scope.names().filter_map(|name| scope.history(name).last()?.function()) {
                for decorator in &def.decorators {
                    let name = decorator.without_call().last_name().unwrap_or_default();
                    let args = decorator.as_call().map_or(&[][..], |(_, args)| args);
                    validators.push((FunctionRef { module: class.module, def, owner: Some(class) }, name, args));
                }
            }
        }
        validators
    }
}

/// A method, and the name and arguments of a decorator on it.
type Validator<'s> = (FunctionRef<'s>, &'s str, &'s [Arg]);

pub fn is_model(info: &ClassInfo) -> bool {
    info.externals()
        .any(|base| base.starts_with("pydantic") && (base.ends_with("BaseModel") || base.ends_with("BaseSettings")))
}

fn is_early(options: &[Arg]) -> bool {
    keyword(options, "mode").is_some_and(|mode| mode.as_str() != Some("after")) || keyword(options, "pre").is_some()
}

fn is_empty_literal(default: &Expr) -> bool {
    let is_zero =
        matches!(&default.kind, ExprKind::Literal(crate::python::Literal::Number(repr)) if repr.parse() == Ok(0.0));
    is_zero || default.is_none() || default.as_str() == Some("") || default.as_items().is_some_and(<[_]>::is_empty)
}
