//! The functions that a test can run, as far as its calls can be followed.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::patches::Patch;
use crate::project::{ClassRef, FunctionRef, Member, Project, Role, Value, is_fixture};
use crate::python::{Function, StmtKind, is_dunder, visit};

const MAX_FUNCTIONS: usize = 400;
const IMPLICIT_METHODS: [&str; 6] = ["__init__", "__new__", "__post_init__", "__call__", "__enter__", "__exit__"];

#[derive(Default)]
pub struct Reach<'s> {
    /// How many calls into the product it takes to get to each function.
    depths: FxHashMap<*const Function, usize>,
    /// The attributes that were read on objects of unknown class.
    unresolved: FxHashSet<&'s str>,
    pub is_complete: bool,
}

impl<'s> Reach<'s> {
    pub fn of(project: &Project<'s>, patch: &Patch<'s>) -> Self {
        let mut reach = Self::default();
        let mut pending: VecDeque<_> = tests_under(project, patch).into_iter().map(|test| (test, 0)).collect();
        let mut classes: Vec<(ClassRef<'s>, usize)> = Vec::new();
        while let Some((function, depth)) = pending.pop_front().filter(|_| reach.depths.len() < MAX_FUNCTIONS) {
            if reach.depth(function).is_none() {
                reach.depths.insert(function.def, depth);
                reach.follow(project, function, depth, &mut pending, &mut classes);
            }
            if pending.is_empty() {
                // A method of a class in sight may be the one that an unresolved call goes to.
                let methods = classes.iter().flat_map(|&(class, depth)| {
                    reach.unresolved.iter().chain(&IMPLICIT_METHODS).map(move |name| (class, name, depth))
                });
                let found = methods.filter_map(|(class, name, depth)| Some((method(project, class, name)?, depth)));
                pending.extend(found.filter(|&(method, _)| reach.depth(method).is_none()));
                pending.make_contiguous().sort_by_key(|&(method, depth)| (depth, method.module, method.def.span));
            }
        }
        Self { is_complete: !reach.depths.is_empty() && reach.depths.len() < MAX_FUNCTIONS, ..reach }
    }

    pub fn depth(&self, function: FunctionRef<'s>) -> Option<usize> {
        self.depths.get(&std::ptr::from_ref(function.def)).copied()
    }

    /// False only if nothing that the test runs seems able to call the function.
    pub fn may_include(&self, function: FunctionRef<'s>) -> bool {
        let name = function.def.name.as_str();
        !self.is_complete
            || self.depth(function).is_some()
            || self.unresolved.contains(name)
            || is_dunder(name)
            || !function.def.decorators.is_empty()
    }

    fn follow(
        &mut self,
        project: &Project<'s>,
        function: FunctionRef<'s>,
        depth: usize,
        pending: &mut VecDeque<(FunctionRef<'s>, usize)>,
        classes: &mut Vec<(ClassRef<'s>, usize)>,
    ) {
        let next = |module| depth + usize::from(project.sources.role(module) != Role::Test);
        project.walk_function(function, &mut |place| {
            let Some(expr) = place.expr.filter(|expr| expr.last_name().is_some()) else { return };
            match project.eval(place.env, expr) {
                Value::Function(callee) | Value::Method { function: callee, .. } => {
                    pending.push_back((callee, next(callee.module)))
                }
                Value::Class(typed) | Value::Instance(typed)
                    if !classes.iter().any(|&(known, _)| known == typed.class) =>
                {
                    classes.push((typed.class, next(typed.class.module)))
                }
                Value::Unknown => self.unresolved.extend(expr.as_attribute().map(|(_, name)| name)),
                _ => {}
            }
        });
    }
}

fn method<'s>(project: &Project<'s>, class: ClassRef<'s>, name: &str) -> Option<FunctionRef<'s>> {
    let Member::Bound(symbol) = project.inherited(&project.class(class).ancestors, name) else { return None };
    project.function_of(&symbol, &symbol.primary())
}

/// The functions of its own module that run while the patch is in force.
pub fn tests_under<'s>(project: &Project<'s>, patch: &Patch<'s>) -> Vec<FunctionRef<'s>> {
    let module = patch.module;
    let mut functions = Vec::new();
    let blocks = project.classes_in(module).into_iter().map(|class| (Some(class), class.def.body.as_slice()));
    for (owner, block) in blocks.chain([(None, project.module(module).top_level())]) {
        visit::scope_statements(block, &mut |stmt| {
            if let StmtKind::Function(def) = &stmt.kind {
                functions.push(FunctionRef { module, def, owner });
            }
        });
    }
    let is_in_class = |function: &FunctionRef<'s>| {
        patch.class.is_none_or(|class| function.owner.is_some_and(|owner| project.is_subclass(owner, class)))
    };
    let is_test = |function: &FunctionRef<'s>| function.def.name.starts_with("test") && is_in_class(function);
    match patch.function {
        None => functions.retain(is_test),
        Some(host)
            if host.def.name.to_ascii_lowercase().replace('_', "").contains("setup")
                || host
                    .def
                    .decorators
                    .iter()
                    .any(|decorator| project.module(module).source(decorator.span).contains("autouse")) =>
        {
            functions.retain(|function| is_test(function) || *function == host);
        }
        Some(host) => functions.retain(|function| {
            *function == host
                || (is_fixture(host) && function.def.params.iter().any(|param| param.name == host.def.name))
        }),
    }
    functions
}
