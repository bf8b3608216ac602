//! A tree of Python files as a program: modules, scopes, imports and classes. The one name resolver.
//!
//! Everything is worked out on demand, so a question costs only the files that its answer depends on.

mod classes;
mod constructors;
mod decorators;
mod eval;
mod exports;
mod fixtures;
mod imports;
mod items;
pub mod known;
mod layout;
pub mod mentions;
mod modules;
mod results;
mod role;
mod roots;
mod scope;
mod signature;
mod sources;
mod strings;
mod subclasses;
mod unread;
mod value;
mod walk;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use classes::{Ancestor, ClassInfo};
pub use decorators::{Receiver, Traits};
pub use exports::Exports;
pub use fixtures::{is_autouse, is_fixture};
pub use imports::Dependency;
pub use layout::{Form, Layout, ModuleId, ModuleInfo};
pub use role::Role;
pub use scope::{Binding, BindingKind, Bindings, Condition, FromImport, Scope, for_each_conditional_block};
pub use signature::{Arguments, Fallback, Mismatch, Parameter, Signature};
pub use sources::Sources;
pub use value::{ClassRef, Doubt, Env, FunctionRef, Member, Symbol, Typed, Value};
pub use walk::Place;

use crate::python::{Function, Module, Name, Span, StmtKind, dotted};
use crate::report::Location;

/// A longer chain of aliases, re-exports or base classes resolves to "unknown".
const MAX_DEPTH: u32 = 60;
/// So does a name that one scope binds more often than this.
const MAX_BINDINGS: usize = 2000;

pub struct Project<'s> {
    pub sources: &'s Sources,
    modules: Vec<modules::ModuleFacts<'s>>,
    classes: RefCell<FxHashMap<ClassRef<'s>, Rc<ClassInfo<'s>>>>,
    function_scopes: RefCell<FxHashMap<*const Function, Rc<Scope<'s>>>>,
    values: RefCell<FxHashMap<(ModuleId, Span), Value<'s>>>,
    depth: Cell<u32>,
}

impl<'s> Project<'s> {
    pub fn new(sources: &'s Sources) -> Self {
        let modules = sources.layout.all().map(|_| Default::default()).collect();
        Self {
            sources,
            modules,
            classes: RefCell::default(),
            function_scopes: RefCell::default(),
            values: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub fn info(&self, module: ModuleId) -> &'s ModuleInfo {
        self.sources.info(module)
    }

    pub fn module(&self, module: ModuleId) -> &'s Module {
        self.sources.module(module)
    }

    pub fn locate(&self, module: ModuleId, span: Span) -> Location {
        self.sources.locate(module, span)
    }

    /// The dotted path of the innermost function or class that holds `span`, or else of the module.
    pub fn path_of(&self, module: ModuleId, span: Span) -> Name {
        let env = self.env_at(module, span);
        let mut names: Vec<&str> = env
            .frames()
            .filter_map(|frame| match frame.kind {
                value::FrameKind::Class(class) => Some(class.def.name.as_str()),
                value::FrameKind::Function(function) => Some(function.def.name.as_str()),
                value::FrameKind::Inline => None,
            })
            .collect();
        names.reverse();
        names.into_iter().fold(self.info(module).name.clone(), |path, name| dotted(&path, name))
    }

    /// The dotted path at which a class is defined.
    pub fn class_path(&self, class: ClassRef<'s>) -> Name {
        dotted(&self.path_of(class.module, class.def.span), &class.def.name)
    }

    pub fn function_path(&self, function: FunctionRef<'s>) -> Name {
        dotted(&self.path_of(function.module, function.def.span), &function.def.name)
    }

    pub fn symbol_path(&self, symbol: &Symbol<'s>) -> Name {
        let owner =
            symbol.env.class().map_or_else(|| self.info(symbol.module()).name.clone(), |class| self.class_path(class));
        dotted(&owner, symbol.name)
    }

    /// The classes of a module at any depth, except those inside functions.
    pub fn classes_in(&self, module: ModuleId) -> Vec<ClassRef<'s>> {
        let mut classes = Vec::new();
        crate::python::visit::statements(self.module(module).top_level(), &mut |stmt| {
            if let StmtKind::Class(def) = &stmt.kind {
                classes.push(ClassRef { module, def });
            }
        });
        classes
    }

    fn facts(&self, module: ModuleId) -> &modules::ModuleFacts<'s> {
        &self.modules[module.index()]
    }

    /// Runs one more level of resolution, unless that is too deep.
    fn nested<T>(&self, resolve: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let result = (depth < MAX_DEPTH).then(resolve);
        self.depth.set(depth);
        result
    }

    /// Works out the value of the binding at `span` once. A binding that depends on itself is unknown.
    fn remembered(&self, module: ModuleId, span: Span, resolve: impl FnOnce() -> Value<'s>) -> Value<'s> {
        if let Some(value) = self.values.borrow().get(&(module, span)) {
            return value.clone();
        }
        self.values.borrow_mut().insert((module, span), Value::Unknown);
        let value = self.nested(resolve).unwrap_or(Value::Unknown);
        self.values.borrow_mut().insert((module, span), value.clone());
        value
    }
}
