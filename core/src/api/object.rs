//! What kind of thing a public name is.

use crate::project::{Binding, BindingKind, Bindings, ClassRef, FunctionRef, Member, ModuleId, Project, Symbol, Value};
use crate::python::{Expr, Name, Span, argument};

pub enum Object<'s> {
    Module(ModuleId),
    Class(ClassRef<'s>),
    Function {
        /// More than one under conditions, as for different platforms. Never empty.
        variants: Vec<FunctionRef<'s>>,
        overloads: Vec<FunctionRef<'s>>,
        /// The name is also bound to something that we cannot see into.
        is_rebound: bool,
    },
    Property {
        symbol: Symbol<'s>,
        getter: Option<FunctionRef<'s>>,
        can_set: bool,
        can_delete: bool,
    },
    Variable(Symbol<'s>),
    External(Name),
    Unknown,
}

impl<'s> Object<'s> {
    pub fn of(project: &Project<'s>, member: Member<'s>) -> Self {
        let running = |symbol: &Symbol| symbol.bindings.iter().filter(|binding| binding.runs_on_import()).count();
        let has_fallback =
            matches!(&member, Member::Bound(symbol) if symbol.primary().is_import() && running(symbol) > 1);
        let symbol = match project.definition(member) {
            Member::Bound(symbol) => symbol,
            Member::Module(module) => return Self::Module(module),
            Member::External(path) => return Self::External(path),
            Member::Missing | Member::Unknown(_) => return Self::Unknown,
        };
        let binding = symbol.primary();
        match binding.kind {
            BindingKind::Class(def) => Self::Class(ClassRef { module: symbol.module(), def }),
            _ if symbol.env.class().is_some() && project.is_property(&symbol) => Self::property(project, symbol),
            _ if binding.method.is_some() => Self::Variable(symbol),
            BindingKind::Function(_) => Self::function(project, &symbol, has_fallback),
            _ if history(project, &symbol).iter().any(|earlier| earlier.function().is_some())
                && binding.value().is_some_and(|value| value.as_call().is_some()) =>
            {
                Self::function(project, &symbol, true)
            }
            _ => Self::alias(project, &symbol).unwrap_or(Self::Variable(symbol)),
        }
    }

    /// Where it is defined.
    pub fn place(&self) -> Option<(ModuleId, Span)> {
        match self {
            Self::Module(module) => Some((*module, Span::default())),
            Self::Class(class) => Some((class.module, class.def.name_span)),
            Self::Function { variants, .. } => Some((variants[0].module, variants[0].def.name_span)),
            Self::Property { getter: Some(getter), .. } => Some((getter.module, getter.def.name_span)),
            Self::Property { symbol, .. } | Self::Variable(symbol) => Some((symbol.module(), symbol.primary().span)),
            Self::External(_) | Self::Unknown => None,
        }
    }

    fn function(project: &Project<'s>, symbol: &Symbol<'s>, is_rebound: bool) -> Self {
        let functions = |bindings: &[Binding<'s>]| {
            bindings.iter().filter_map(|binding| project.function_of(symbol, binding)).collect::<Vec<_>>()
        };
        let is_overload = |function: &FunctionRef<'s>| project.traits(*function).is_overload;
        let all = functions(&history(project, symbol));
        let running: Vec<_> = symbol.bindings.iter().copied().filter(Binding::runs_on_import).collect();
        let mut variants = functions(&running);
        let is_rebound = is_rebound || variants.len() < running.len();
        variants.retain(|function| !is_overload(function));
        if variants.is_empty() {
            variants.extend(all.last());
        }
        let overloads = if all.len() > 1 { all.into_iter().filter(is_overload).collect() } else { Vec::new() };
        Self::Function { variants, overloads, is_rebound }
    }

    fn property(project: &Project<'s>, symbol: Symbol<'s>) -> Self {
        let parts: Vec<_> =
            history(project, &symbol).iter().filter_map(|binding| project.function_of(&symbol, binding)).collect();
        let decorators = || parts.iter().flat_map(|part| &part.def.decorators).filter_map(Expr::as_attribute);
        // `@Base.size.setter` extends a property whose other parts are elsewhere.
        let is_extension = decorators().any(|(property, part)| {
            matches!(part, "getter" | "setter" | "deleter") && property.as_name() != Some(symbol.name)
        });
        let args = symbol.primary().value().and_then(Expr::as_call).map_or(&[][..], |(_, args)| args);
        let has = |decorator: &str, position: usize, keyword: &str| {
            is_extension
                || parts.iter().any(|&part| project.traits(part).is_cached)
                || decorators().any(|(_, part)| part == decorator)
                || argument(args, position, keyword).is_some_and(|given| !given.is_none())
        };
        let (can_set, can_delete) = (has("setter", 1, "fset"), has("deleter", 2, "fdel"));
        Self::Property { getter: parts.first().copied(), can_set, can_delete, symbol }
    }

    /// `old_name = new_name` is the function or class itself. `parser_class = Parser` in a class, or
    /// `DEFAULT = parse`, is a variable whose value happens to be one.
    fn alias(project: &Project<'s>, symbol: &Symbol<'s>) -> Option<Self> {
        symbol.primary().value()?.root_name().filter(|_| !is_upper_case(symbol.name))?;
        let is_in_class = symbol.env.class().is_some();
        if let Member::Bound(target) = project.lookup(&symbol.env, symbol.primary().value()?)
            && is_in_class
            && target.env.class().is_some()
            && project.is_property(&target)
        {
            return Some(Self::property(project, target));
        }
        match project.value_of(Member::Bound(symbol.clone())) {
            Value::Class(typed) if !is_in_class => Some(Self::Class(typed.class)),
            Value::Function(function) | Value::Method { function, on_instance: false, .. }
                if function.owner.is_some() == is_in_class =>
            {
                Some(Self::Function { variants: vec![function], overloads: Vec::new(), is_rebound: false })
            }
            _ => None,
        }
    }
}

pub(super) fn is_upper_case(name: &str) -> bool {
    name.chars().any(char::is_uppercase) && !name.chars().any(char::is_lowercase)
}

/// Every binding of the symbol's name in its scope, overwritten ones too.
fn history<'s>(project: &Project<'s>, symbol: &Symbol<'s>) -> Bindings<'s> {
    match symbol.env.class() {
        Some(class) => project.class(class).scope.history(symbol.name).into(),
        None => project.scope(symbol.module()).history(symbol.name).into(),
    }
}
