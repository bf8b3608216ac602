//! What decorators do to functions and classes.

use super::{Binding, Env, FunctionRef, Project, Symbol, Value};
use crate::python::{Arg, ArgKind, Class, Expr, ExprKind, Function, ParameterKind, Stmt, StmtKind, keyword, visit};

/// These leave a function's parameters and result alone.
const TRANSPARENT: [&str; 12] = [
    "functools.cache",
    "functools.lru_cache",
    "typing.final",
    "typing.override",
    "typing.no_type_check",
    "typing.deprecated",
    "typing.runtime_checkable",
    "typing.dataclass_transform",
    "warnings.deprecated",
    "atexit.register",
    "enum.unique",
    "reprlib.recursive_repr",
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Receiver {
    /// A plain function: a method gets the instance first.
    #[default]
    Instance,
    Class,
    Static,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Traits {
    pub receiver: Receiver,
    pub is_property: bool,
    /// A cached property, which can be assigned without a setter.
    pub is_cached: bool,
    pub is_abstract: bool,
    pub is_overload: bool,
    /// A decorator keeps the parameters but may change what a call returns.
    pub wraps_result: bool,
    /// A decorator may have changed anything.
    pub is_opaque: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldStyle {
    Dataclass,
    /// `attrs.define`, whose fields are annotations or `field()` calls.
    Attrs,
    /// `attr.s`, whose fields are `attr.ib()` calls unless `auto_attribs` is set.
    ClassicAttrs,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ClassStyle<'s> {
    pub fields: Option<FieldStyle>,
    /// The arguments of the decorator that makes the fields.
    pub options: &'s [Arg],
    pub is_frozen: bool,
    has_total_ordering: bool,
    pub has_unknown_decorator: bool,
}

impl ClassStyle<'_> {
    pub fn option(&self, name: &str) -> Option<bool> {
        keyword(self.options, name).and_then(Expr::as_bool)
    }

    /// Whether a decorator writes this method.
    pub fn generates(&self, name: &str) -> bool {
        match (name, self.fields) {
            ("__lt__" | "__le__" | "__gt__" | "__ge__", fields) => {
                self.has_total_ordering || self.option("order").unwrap_or(fields == Some(FieldStyle::ClassicAttrs))
            }
            (_, None) => false,
            ("__init__", _) => self.option("init") != Some(false),
            ("__eq__", _) => self.option("eq") != Some(false),
            _ => matches!(
                name,
                "__match_args__"
                    | "__dataclass_fields__"
                    | "__attrs_attrs__"
                    | "__attrs_init__"
                    | "__replace__"
                    | "__slots__"
            ),
        }
    }
}

/// How one of the project's own decorators treats what it is given.
#[derive(PartialEq, Clone, Copy)]
enum Effect {
    ReturnsIt,
    ForwardsArguments,
}

impl<'s> Project<'s> {
    pub fn traits(&self, function: FunctionRef<'s>) -> Traits {
        let mut traits = Traits::default();
        if function.owner.is_some()
            && matches!(&*function.def.name, "__new__" | "__init_subclass__" | "__class_getitem__")
        {
            traits.receiver = Receiver::Class;
        }
        if function.def.decorators.is_empty() {
            return traits;
        }
        let env = self.env_at(function.module, function.def.span);
        for decorator in &function.def.decorators {
            let callee = decorator.without_call();
            let written = callee.last_name().unwrap_or_default();
            if matches!(written, "setter" | "getter" | "deleter") && callee.as_attribute().is_some() {
                traits.is_property = true;
                continue;
            }
            let value = self.eval(&env, callee);
            match value.external() {
                "builtins.staticmethod" if function.def.name != "__new__" => traits.receiver = Receiver::Static,
                "builtins.staticmethod" | "builtins.classmethod" => traits.receiver = Receiver::Class,
                "abc.abstractmethod" => traits.is_abstract = true,
                "abc.abstractproperty" => (traits.is_abstract, traits.is_property) = (true, true),
                "builtins.property" => traits.is_property = true,
                "typing.overload" => traits.is_overload = true,
                "contextlib.contextmanager" | "contextlib.asynccontextmanager" => traits.wraps_result = true,
                path if TRANSPARENT.contains(&path) => {}
                _ if written.to_ascii_lowercase().ends_with("property") => {
                    (traits.is_property, traits.is_cached) = (true, true)
                }
                _ => match self.own_decorator_effect(&value, decorator) {
                    Some(Effect::ReturnsIt) => {}
                    Some(Effect::ForwardsArguments) => traits.wraps_result = true,
                    None => traits.is_opaque = true,
                },
            }
        }
        traits
    }

    pub fn function_of(&self, symbol: &Symbol<'s>, binding: &Binding<'s>) -> Option<FunctionRef<'s>> {
        Some(FunctionRef { module: symbol.module(), def: binding.function()?, owner: symbol.env.class() })
    }

    /// The value of each of a function's own `return` statements.
    pub fn returned_values(&self, function: FunctionRef<'s>) -> Vec<Option<&'s Expr>> {
        returned(self.module(function.module).body(function.def))
    }

    pub fn is_property(&self, symbol: &Symbol<'s>) -> bool {
        let binding = symbol.primary();
        match self.function_of(symbol, &binding) {
            Some(function) => self.traits(function).is_property,
            None => {
                binding.value().and_then(Expr::as_call).is_some_and(|(callee, _)| callee.as_name() == Some("property"))
            }
        }
    }

    pub(super) fn class_style(&self, env: &Env<'s>, class: &'s Class) -> ClassStyle<'s> {
        let mut style = ClassStyle::default();
        for decorator in &class.decorators {
            let value = self.eval(env, decorator.without_call());
            let fields = match value.external() {
                "dataclasses.dataclass" => FieldStyle::Dataclass,
                "attrs.define" | "attrs.mutable" | "attrs.frozen" | "attr.define" | "attr.mutable" | "attr.frozen"
                | "attr.dataclass" => FieldStyle::Attrs,
                "attr.s" | "attr.attrs" | "attr.attributes" => FieldStyle::ClassicAttrs,
                path => {
                    style.has_total_ordering |= path == "functools.total_ordering";
                    style.has_unknown_decorator |= path != "functools.total_ordering" && !TRANSPARENT.contains(&path);
                    continue;
                }
            };
            style.fields = Some(fields);
            style.options = decorator.as_call().map_or(&[], |(_, args)| args);
            style.is_frozen = value.external().ends_with(".frozen") || style.option("frozen") == Some(true);
            style.has_unknown_decorator |=
                ["these", "field_transformer"].iter().any(|hook| keyword(style.options, hook).is_some())
                    || style.options.iter().any(|arg| arg.kind == ArgKind::Mapping);
        }
        style
    }

    fn own_decorator_effect(&self, value: &Value<'s>, decorator: &Expr) -> Option<Effect> {
        let Value::Function(outer) = value else { return None };
        let body_of = |function| self.module(outer.module).body(function);
        let mut def = outer.def;
        if decorator.as_call().is_some() {
            let [only] = returned(body_of(def))[..] else { return None };
            def = inner_function(body_of(def), only?)?;
        }
        let given =
            def.params.first().filter(|_| def.decorators.is_empty() && outer.def.decorators.is_empty())?.name.as_str();
        let body = body_of(def);
        if super::Scope::of_block(body).get(given).is_some() {
            return None;
        }
        let effect_of = |value: Option<&Expr>| match value? {
            value if value.as_name() == Some(given) => Some(Effect::ReturnsIt),
            value => inner_function(body, value)
                .filter(|wrapper| forwards(wrapper, body_of(wrapper), given))
                .map(|_| Effect::ForwardsArguments),
        };
        let effects: Vec<Effect> = returned(body).into_iter().map(effect_of).collect::<Option<_>>()?;
        effects.iter().copied().find(|&effect| effect == Effect::ForwardsArguments).or(effects.first().copied())
    }
}

fn returned(body: &[Stmt]) -> Vec<Option<&Expr>> {
    let mut values = Vec::new();
    visit::scope_statements(body, &mut |stmt| {
        if let StmtKind::Return(value) = &stmt.kind {
            values.push(value.as_ref());
        }
    });
    values
}

fn inner_function<'s>(body: &'s [Stmt], name: &Expr) -> Option<&'s Function> {
    match super::Scope::of_block(body).history(name.as_name()?) {
        [only] => only
            .function()
            .filter(|def| def.decorators.iter().all(|decorator| decorator.without_call().last_name() == Some("wraps"))),
        _ => None,
    }
}

/// Whether `wrapper(*args, **kwargs)` calls `wrapped` with just those, untouched.
fn forwards(wrapper: &Function, body: &[Stmt], wrapped: &str) -> bool {
    let [args, kwargs] = wrapper.params.as_slice() else { return false };
    let (mut forwarding_calls, mut calls, mut uses, mut catches) = (0, 0, 0, false);
    visit::statements(body, &mut |stmt| {
        catches |= matches!(&stmt.kind, StmtKind::Try { handlers, .. } if !handlers.is_empty());
        stmt.for_each_expr(&mut |root| {
            visit::expressions(root, &mut |expr| {
                uses += usize::from(expr.as_name().is_some_and(|name| name == args.name || name == kwargs.name));
                let Some((_, given)) = expr.as_call().filter(|(callee, _)| callee.as_name() == Some(wrapped)) else {
                    return;
                };
                calls += 1;
                forwarding_calls += usize::from(matches!(given, [first, second]
                    if matches!(&first.value.kind, ExprKind::Starred(inner) if inner.as_name() == Some(&args.name))
                        && second.kind == ArgKind::Mapping && second.value.as_name() == Some(&kwargs.name)));
            });
        });
    });
    args.kind == ParameterKind::VarPositional && !catches && calls > 0 && calls == forwarding_calls && uses == 2 * calls
}
