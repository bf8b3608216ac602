//! Compares what kind of thing a public name was with what it is.

use super::witness::shortest_call;
use super::{Break, Differ, Path};
use crate::api::Object;
use crate::project::{Binding, ClassRef, FunctionRef, Member, Project, Symbol};
use crate::python::{Expr, ExprKind, Op};

/// Built-ins whose instances, or results, cannot be called.
const PLAIN_DATA: [&str; 12] =
    ["int", "float", "str", "bytes", "bool", "list", "dict", "set", "frozenset", "tuple", "len", "sorted"];

impl<'s> Differ<'_, 's> {
    pub(super) fn object(&mut self, path: &Path, old: Member<'s>, new: Member<'s>) {
        let (old, new) = (Object::of(self.old, old), Object::of(self.new, new));
        let (Some(was), Some(is)) = (old.place(), new.place()) else { return };
        match (&old, &new) {
            (Object::Class(old), Object::Class(new)) => self.class(path, *old, *new),
            (
                Object::Function { variants: old, is_rebound: false, .. },
                Object::Function { variants: new, is_rebound: false, .. },
            ) => self.function(path, old, new),
            (Object::Function { variants, .. }, Object::Class(class)) if self.is_factory_of(variants[0], *class) => {
                let signatures = (self.old.signature(variants[0], false), self.new.constructors(*class).pop());
                if let (Some(old), Some(new)) = signatures {
                    self.signature(path, &old, &new);
                }
            }
            _ => {
                if let Some(found) = self.changed_kind(path, &old, &new).or_else(|| self.lost_access(path, &old, &new))
                {
                    self.report(found, was, is);
                }
            }
        }
    }

    /// Whether an instance of the class may serve wherever the function's result did.
    fn is_factory_of(&self, function: FunctionRef<'s>, class: ClassRef<'s>) -> bool {
        if function.def.is_generator {
            return !matches!(self.new.instance_member(class, "__iter__"), Member::Missing);
        }
        let is_object = |value: &Expr| match &value.kind {
            ExprKind::Name(name) => function.def.params.iter().all(|param| param.name != *name),
            ExprKind::Call { callee, .. } => !is_plain_type(callee),
            _ => false,
        };
        function.owner.is_none() && self.old.returned_values(function).into_iter().flatten().any(is_object)
    }

    fn changed_kind(&self, path: &Path, old: &Object<'s>, new: &Object<'s>) -> Option<Break> {
        let is = plain_kind(self.new, new)?;
        let was = plain_kind(self.old, old).or_else(|| self.became_accessor(old, new).then_some("a value"))?;
        let usage = &path.usage;
        let witness = match (old, new) {
            _ if was == is => return None,
            (Object::Variable(_) | Object::Property { .. }, Object::Variable(_) | Object::Property { .. }) => {
                return None;
            }
            (Object::Class(_), _) => format!("isinstance(value, {usage})"),
            (Object::Function { variants, .. }, _) => {
                shortest_call(usage, &self.old.signature(variants[0], variants[0].owner.is_some())?)
            }
            _ => format!("value = {usage}"),
        };
        Some(path.broke(format!("was {was} and is now {is}"), witness))
    }

    /// A field, or a stored argument, that nothing called has become a method without parameters.
    fn became_accessor(&self, old: &Object<'s>, new: &Object<'s>) -> bool {
        let (Object::Variable(symbol), Object::Function { variants, .. }) = (old, new) else { return false };
        let may_be_callable =
            |annotation: &Expr| self.old.module(symbol.module()).source(annotation.span).contains("Callable");
        let is_given = |binding: &Binding| match (binding.method, binding.value()) {
            (Some(method), Some(value)) => method.params.iter().any(|param| {
                value.as_name() == Some(&param.name) && !param.annotation.as_ref().is_some_and(may_be_callable)
            }),
            (_, value) => {
                value.is_none() && binding.annotation().is_some_and(|annotation| !may_be_callable(annotation))
            }
        };
        variants[0].owner.is_some()
            && self.new.signature(variants[0], true).is_some_and(|signature| signature.params.is_empty())
            && symbol.bindings.iter().any(|binding| is_given(binding) || holds_data(self.old, symbol, binding))
            && !self.old.module(symbol.module()).text().contains(&format!(".{}(", symbol.name))
    }

    fn lost_access(&self, path: &Path, old: &Object<'s>, new: &Object<'s>) -> Option<Break> {
        let Object::Property { can_set, can_delete, .. } = *new else { return None };
        let (could_set, could_delete) = match *old {
            Object::Property { getter, can_set, can_delete, .. } => {
                (can_set, can_delete && !getter.is_some_and(|getter| self.old.traits(getter).is_cached))
            }
            Object::Variable(ref symbol) => (is_assignable(self.old, symbol), false),
            _ => return None,
        };
        if could_set && !can_set {
            return Some(path.broke("can no longer be assigned", format!("{} = value", path.usage)));
        }
        (could_delete && !can_delete).then(|| path.broke("can no longer be deleted", format!("del {}", path.usage)))
    }
}

/// What the object is for certain. A variable that holds the result of a call may be any kind of thing.
fn plain_kind<'s>(project: &Project<'s>, object: &Object<'s>) -> Option<&'static str> {
    match object {
        Object::Module(_) => Some("a module"),
        Object::Class(class) => (!project.class(*class).style.has_unknown_decorator).then_some("a class"),
        Object::Function { variants, is_rebound, .. } => (!is_rebound && !project.traits(variants[0]).is_opaque)
            .then_some(if variants[0].owner.is_some() { "a method" } else { "a function" }),
        Object::Property { .. } => Some("a property"),
        Object::Variable(symbol) => {
            symbol.bindings.iter().all(|binding| holds_data(project, symbol, binding)).then_some("a value")
        }
        Object::External(_) | Object::Unknown => None,
    }
}

fn holds_data<'s>(project: &Project<'s>, symbol: &Symbol<'s>, binding: &Binding<'s>) -> bool {
    // In a method, a name may be a local variable.
    let resolved = |value| if binding.method.is_some() { value } else { project.constant(&symbol.env, value).1 };
    binding.annotation().is_some_and(is_plain_type) || binding.value().map(resolved).is_some_and(is_data)
}

fn is_data(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Literal(_) => !value.is_none(),
        ExprKind::Call { callee, .. } => is_plain_type(callee),
        ExprKind::Unary { operand, .. } => is_data(operand),
        // `Item | None` is a type.
        ExprKind::Binary { rest, .. } => rest.iter().all(|(op, _)| *op != Op::BitOr),
        ExprKind::Dict(_) | ExprKind::Formatted { .. } | ExprKind::Comprehension(_) | ExprKind::Compare { .. } => true,
        _ => value.as_items().is_some(),
    }
}

fn is_plain_type(expr: &Expr) -> bool {
    expr.without_subscript().as_name().is_some_and(|name| PLAIN_DATA.contains(&name))
}

fn is_assignable<'s>(project: &Project<'s>, symbol: &Symbol<'s>) -> bool {
    let class = symbol.env.class().map(|class| project.class(class));
    class.is_some_and(|info| !info.style.is_frozen && !info.is_enum() && !project.is_named_tuple(&info))
}
