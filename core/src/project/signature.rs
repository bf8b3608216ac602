//! What a callable accepts, and whether given arguments bind to it.

use std::fmt;

use super::{FunctionRef, ModuleId, Project, Receiver, Value};
use crate::python::{Arg, ArgKind, Expr, ExprKind, ParameterKind, Span, unparse};

#[derive(Debug, Clone)]
pub struct Signature<'s> {
    /// Those that a caller supplies.
    pub params: Vec<Parameter<'s>>,
    /// The function behind it. A generated constructor has none.
    pub function: Option<FunctionRef<'s>>,
    /// The name in its definition.
    pub module: ModuleId,
    pub span: Span,
}

#[derive(Debug, Clone, Copy)]
pub struct Parameter<'s> {
    pub name: &'s str,
    pub kind: ParameterKind,
    pub annotation: Option<&'s Expr>,
    pub default: Option<Fallback<'s>>,
    pub module: ModuleId,
    pub span: Span,
}

#[derive(Debug, Clone, Copy)]
pub enum Fallback<'s> {
    Value(&'s Expr),
    /// Called for each instance.
    Factory(&'s Expr),
    /// A method works it out.
    Computed,
}

impl Fallback<'_> {
    pub fn text(self) -> String {
        match self {
            Self::Value(value) => unparse(value),
            Self::Factory(Expr { kind: ExprKind::Lambda { body, .. }, .. }) => unparse(body),
            Self::Factory(factory) => format!("{}()", unparse(factory)),
            Self::Computed => "...".to_owned(),
        }
    }
}

impl Parameter<'_> {
    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.kind.is_variadic()
    }
}

/// A call's arguments, as far as binding goes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Arguments<'a> {
    pub positional: usize,
    pub keywords: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    /// `None` if the call unpacks `*args` or `**kwargs`.
    pub fn of(args: &'a [Arg]) -> Option<Self> {
        let mut arguments = Self::default();
        for arg in args {
            match (&arg.kind, &arg.value.kind) {
                (ArgKind::Mapping, _) | (_, ExprKind::Starred(_)) => return None,
                (ArgKind::Positional, _) => arguments.positional += 1,
                (ArgKind::Keyword(name), _) => arguments.keywords.push(name),
            }
        }
        Some(arguments)
    }
}

/// The `TypeError` that a call would raise.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mismatch {
    TooMany { accepted: usize, given: usize },
    UnknownKeyword(String),
    PositionalOnly(String),
    GivenTwice(String),
    Missing(Vec<String>),
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooMany { accepted, given } => {
                write!(f, "takes {} but is given {given}", crate::report::plural(*accepted, "positional argument"))
            }
            Self::UnknownKeyword(name) => write!(f, "does not accept `{name}`"),
            Self::PositionalOnly(name) => write!(f, "takes `{name}` by position only"),
            Self::GivenTwice(name) => write!(f, "is given `{name}` both by position and by keyword"),
            Self::Missing(names) => write!(f, "needs `{}`", names.join("` and `")),
        }
    }
}

impl<'s> Signature<'s> {
    pub fn of(function: FunctionRef<'s>) -> Self {
        let params = function.def.params.iter().map(|param| Parameter {
            name: &param.name,
            kind: param.kind,
            annotation: param.annotation.as_ref(),
            default: param.default.as_ref().map(Fallback::Value),
            module: function.module,
            span: param.span,
        });
        Self {
            params: params.collect(),
            function: Some(function),
            module: function.module,
            span: function.def.name_span,
        }
    }

    /// Without `self` or `cls`.
    pub fn bound(mut self) -> Self {
        if self.params.first().is_some_and(|first| first.kind.takes_position()) {
            self.params.remove(0);
        }
        self
    }

    pub fn positional(&self) -> &[Parameter<'s>] {
        &self.params[..self.params.iter().take_while(|param| param.kind.takes_position()).count()]
    }

    pub fn named(&self, name: &str) -> Option<&Parameter<'s>> {
        self.params.iter().find(|param| param.name == name && !param.kind.is_variadic())
    }

    pub fn variadic(&self, kind: ParameterKind) -> Option<&Parameter<'s>> {
        self.params.iter().find(|param| param.kind == kind)
    }

    pub fn bind(&self, arguments: &Arguments) -> Result<(), Mismatch> {
        let positional = self.positional();
        let filled = &positional[..arguments.positional.min(positional.len())];
        for &keyword in &arguments.keywords {
            match self.named(keyword).map(|param| param.kind.takes_keyword()) {
                Some(true) if filled.iter().any(|param| param.name == keyword) => {
                    return Err(Mismatch::GivenTwice(keyword.to_owned()));
                }
                Some(true) => {}
                _ if self.variadic(ParameterKind::VarKeyword).is_some() => {}
                Some(false) => return Err(Mismatch::PositionalOnly(keyword.to_owned())),
                None => return Err(Mismatch::UnknownKeyword(keyword.to_owned())),
            }
        }
        if arguments.positional > positional.len() && self.variadic(ParameterKind::VarPositional).is_none() {
            return Err(Mismatch::TooMany { accepted: positional.len(), given: arguments.positional });
        }
        let is_given = |param: &Parameter| param.kind.takes_keyword() && arguments.keywords.contains(&param.name);
        let missing: Vec<_> = self.params[filled.len()..]
            .iter()
            .filter(|param| param.is_required() && !is_given(param))
            .map(|param| param.name.to_owned())
            .collect();
        if missing.is_empty() { Ok(()) } else { Err(Mismatch::Missing(missing)) }
    }
}

impl<'s> Project<'s> {
    /// Every signature that a call of `callee` must fit: a class may have both `__new__` and `__init__`.
    /// Empty if that cannot be told.
    pub fn signatures(&self, callee: &Value<'s>) -> Vec<Signature<'s>> {
        match *callee {
            Value::Function(function) => self.signature(function, false).into_iter().collect(),
            Value::Method { function, on_instance, .. } => self.signature(function, on_instance).into_iter().collect(),
            Value::Class(typed) => self.constructors(typed.class),
            Value::Instance(_) => match self.attribute_value(callee, "__call__") {
                method @ Value::Method { .. } => self.signatures(&method),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// `None` behind an unknown decorator.
    pub fn signature(&self, function: FunctionRef<'s>, on_instance: bool) -> Option<Signature<'s>> {
        let traits = self.traits(function);
        let signature = Some(Signature::of(function))
            .filter(|_| !traits.is_opaque && !traits.is_property && !traits.is_overload)?;
        Some(match traits.receiver {
            Receiver::Class if function.def.name != "__new__" => signature.bound(),
            Receiver::Instance if on_instance => signature.bound(),
            _ => signature,
        })
    }
}
