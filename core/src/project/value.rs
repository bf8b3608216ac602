//! What a name or an expression stands for.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{Binding, Bindings, ModuleId, Scope};
use crate::python::{Class, Function, Name};

#[derive(Debug, Clone, Copy)]
pub struct ClassRef<'s> {
    pub module: ModuleId,
    pub def: &'s Class,
}

#[derive(Debug, Clone, Copy)]
pub struct FunctionRef<'s> {
    pub module: ModuleId,
    pub def: &'s Function,
    /// The class whose body defines it.
    pub owner: Option<ClassRef<'s>>,
}

impl ClassRef<'_> {
    pub fn is_nested_in(self, outer: Self) -> bool {
        self != outer && self.module == outer.module && outer.def.span.contains(self.def.span)
    }
}

impl PartialEq for ClassRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.def, other.def)
    }
}

impl Eq for ClassRef<'_> {}

impl Hash for ClassRef<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.def, state);
    }
}

impl PartialEq for FunctionRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.def, other.def)
    }
}

/// The scopes that are in sight at some place in a module.
#[derive(Debug, Clone)]
pub struct Env<'s> {
    pub module: ModuleId,
    pub(super) frame: Option<Rc<Frame<'s>>>,
}

#[derive(Debug)]
pub(super) struct Frame<'s> {
    pub outer: Env<'s>,
    pub kind: FrameKind<'s>,
    pub scope: Rc<Scope<'s>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum FrameKind<'s> {
    Class(ClassRef<'s>),
    Function(FunctionRef<'s>),
    /// A lambda or a comprehension.
    Inline,
}

impl<'s> Env<'s> {
    pub fn of_module(module: ModuleId) -> Self {
        Self { module, frame: None }
    }

    pub(super) fn enter(&self, kind: FrameKind<'s>, scope: Rc<Scope<'s>>) -> Self {
        Self { module: self.module, frame: Some(Rc::new(Frame { outer: self.clone(), kind, scope })) }
    }

    /// Inside a lambda or a comprehension that binds the names of `scope`.
    pub fn inline(&self, scope: Scope<'s>) -> Self {
        self.enter(FrameKind::Inline, Rc::new(scope))
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &Frame<'s>> {
        std::iter::successors(self.frame.as_deref(), |frame| frame.outer.frame.as_deref())
    }

    /// The innermost scope, unless that is the module's.
    pub fn scope(&self) -> Option<&Scope<'s>> {
        self.frame.as_ref().map(|frame| &*frame.scope)
    }

    pub fn is_module(&self) -> bool {
        self.frame.is_none()
    }

    /// The class, if this is directly in its body.
    pub fn class(&self) -> Option<ClassRef<'s>> {
        match self.frame.as_ref()?.kind {
            FrameKind::Class(class) => Some(class),
            _ => None,
        }
    }

    /// The innermost `def` around this place.
    pub fn function(&self) -> Option<FunctionRef<'s>> {
        self.frames().find_map(|frame| match frame.kind {
            FrameKind::Function(function) => Some(function),
            _ => None,
        })
    }
}

/// A name in one scope, with the bindings that may give it its value.
#[derive(Debug, Clone)]
pub struct Symbol<'s> {
    pub env: Env<'s>,
    pub name: &'s str,
    /// Never empty.
    pub bindings: Bindings<'s>,
}

impl<'s> Symbol<'s> {
    pub fn module(&self) -> ModuleId {
        self.env.module
    }

    /// The binding that best describes it: a definition before an import, and either before a fallback value.
    pub fn primary(&self) -> Binding<'s> {
        use super::BindingKind::{Class, Function};
        let rank = |binding: &&Binding| {
            (!binding.runs_on_import(), !matches!(binding.kind, Function(_) | Class(_)), !binding.is_import())
        };
        *self.bindings.iter().min_by_key(rank).unwrap_or(&self.bindings[0])
    }
}

/// The answer to looking a name up.
#[derive(Debug, Clone)]
pub enum Member<'s> {
    Bound(Symbol<'s>),
    Module(ModuleId),
    /// Outside the project, by its dotted path.
    External(Name),
    Missing,
    Unknown(Doubt),
}

/// Why a name that is not in sight may exist all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Code adds names as it runs: `globals()`, `setattr`, a class decorator or a metaclass.
    Dynamic,
    /// It may come from a base class, a star import or a package that is not in sight.
    Foreign,
    /// A `__getattr__` may supply it.
    Getattr,
    /// Its module is compiled or does not parse, or the thing it is looked up on is unknown.
    Opaque,
}

impl<'s> Member<'s> {
    pub const OPAQUE: Self = Self::Unknown(Doubt::Opaque);

    pub fn symbol(self) -> Option<Symbol<'s>> {
        match self {
            Self::Bound(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Missing | Self::Unknown(_))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value<'s> {
    Module(ModuleId),
    Class(Typed<'s>),
    Instance(Typed<'s>),
    Function(FunctionRef<'s>),
    /// A function reached through a class or an instance.
    Method {
        function: FunctionRef<'s>,
        receiver: Typed<'s>,
        on_instance: bool,
    },
    /// `super()` in a method of this class.
    Super(ClassRef<'s>),
    External(Name),
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Typed<'s> {
    pub class: ClassRef<'s>,
    /// False if it may be a subclass, as `self` or an annotated parameter may.
    pub is_exact: bool,
}

impl<'s> Typed<'s> {
    pub fn exact(class: ClassRef<'s>) -> Self {
        Self { class, is_exact: true }
    }

    pub fn or_subclass(class: ClassRef<'s>) -> Self {
        Self { class, is_exact: false }
    }
}

impl Value<'_> {
    /// The dotted path of an object outside the project, or else nothing.
    pub fn external(&self) -> &str {
        match self {
            Self::External(path) => path,
            _ => "",
        }
    }
}
