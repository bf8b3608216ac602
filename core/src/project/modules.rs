//! Looks names up in modules, and follows imports to definitions.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::exports::Exports;
use super::scope::live;
use super::{
    Binding, BindingKind, Condition, Doubt, Env, Form, FromImport, Member, ModuleId, Project, Role, Scope, Symbol,
    known,
};
use crate::files::path;
use crate::python::{Expr, ExprKind, Function, Name, Op, Span, Stmt, StmtKind, dotted, last_name};

/// Set on every module by the import system.
const MODULE_ATTRIBUTES: [&str; 13] = [
    "__name__",
    "__file__",
    "__doc__",
    "__path__",
    "__package__",
    "__spec__",
    "__loader__",
    "__dict__",
    "__class__",
    "__builtins__",
    "__cached__",
    "__annotations__",
    "__dir__",
];

/// Ways in which a module's code can bind names that no statement shows.
const DYNAMIC_BINDERS: [&str; 9] = [
    "globals()",
    "locals()",
    "vars()",
    "sys.modules[",
    "modules[__name__]",
    "exec(",
    "global_enum",
    "_convert_(",
    "__path__",
];

const NAMESPACE_WRITES: [&str; 4] = ["globals()[", "globals().update(", "locals()[", "locals().update("];

#[derive(Default)]
pub(super) struct ModuleFacts<'s> {
    scope: OnceCell<Rc<Scope<'s>>>,
    is_dynamic: OnceCell<bool>,
    is_in_namespace: OnceCell<bool>,
    /// What each of its few absolute imports starts from.
    top_levels: RefCell<Vec<(Name, Option<ModuleId>)>>,
    /// The module behind each of its star imports.
    star_sources: RefCell<Vec<(Span, Option<ModuleId>)>>,
    pub exports: OnceCell<Option<Rc<Exports<'s>>>>,
}

impl<'s> Project<'s> {
    pub fn scope(&self, module: ModuleId) -> &Rc<Scope<'s>> {
        self.facts(module).scope.get_or_init(|| Rc::new(Scope::of_block(self.module(module).top_level())))
    }

    /// What `module.name` is once the module has been imported. An import statement is not followed.
    pub fn module_member(&self, module: ModuleId, name: &str) -> Member<'s> {
        match (self.global(module, name, u32::MAX), self.sources.layout.submodule(module, name)) {
            (Member::Bound(symbol), Some(submodule)) if !symbol.bindings.iter().any(Binding::runs_on_import) => {
                Member::Module(submodule)
            }
            (member, _) if member.exists() => member,
            (_, Some(submodule)) => Member::Module(submodule),
            _ if MODULE_ATTRIBUTES.contains(&name) => Member::External(dotted("types.ModuleType", name)),
            _ if self.holds_unseen(module, name) => Member::OPAQUE,
            _ if self.getattr_may_supply(module, name) => Member::Unknown(Doubt::Getattr),
            (member, _) => member,
        }
    }

    /// A name among the module's globals, once it has run up to `offset`.
    pub fn global(&self, module: ModuleId, name: &str, offset: u32) -> Member<'s> {
        self.global_avoiding(module, name, offset, &mut Vec::new())
    }

    fn global_avoiding(&self, module: ModuleId, name: &str, offset: u32, visited: &mut Vec<ModuleId>) -> Member<'s> {
        match self.info(module).form {
            Form::Namespace => return Member::Unknown(Doubt::Foreign),
            Form::Compiled => return Member::OPAQUE,
            _ if self.module(module).outline_problem().is_some() => return Member::OPAQUE,
            _ => {}
        }
        let scope = self.scope(module);
        visited.extend((!scope.stars.is_empty()).then_some(module));
        let known = scope.get(name);
        let bindings = match known.unwrap_or_default() {
            (_, history) if history.len() > super::MAX_BINDINGS => return Member::OPAQUE,
            (_, history) => live(history, offset),
        };
        let bound_at = bindings
            .iter()
            .filter(|binding| binding.runs_on_import())
            .map(|binding| binding.statement.end)
            .max()
            .unwrap_or(0);
        let (mut doubt, mut for_type_checkers) = (None, None);
        for star in scope.stars.iter().rev().filter(|star| (bound_at + 1..=offset).contains(&star.statement.end)) {
            match self.star_member(module, star, name, visited) {
                Member::Unknown(reason) => doubt = doubt.max(Some(reason)),
                Member::Missing => {}
                // At run time it does not come along, and so leaves the name as it was.
                Member::Bound(symbol)
                    if symbol.bindings.iter().all(|binding| binding.condition == Condition::TypeChecking) =>
                {
                    for_type_checkers.get_or_insert(Member::Bound(symbol));
                }
                member => return member,
            }
        }
        match known {
            Some((name, _)) if !bindings.is_empty() => {
                Member::Bound(Symbol { env: Env::of_module(module), name, bindings })
            }
            _ if self.module(module).outer_names().iter().any(|global| global == name) => Member::OPAQUE,
            _ => match doubt.or(self.is_dynamic(module).then_some(Doubt::Dynamic)) {
                Some(doubt) => Member::Unknown(doubt),
                None => for_type_checkers.unwrap_or(Member::Missing),
            },
        }
    }

    fn star_member(&self, module: ModuleId, star: &Binding<'s>, name: &str, visited: &mut Vec<ModuleId>) -> Member<'s> {
        let Some(source) = self.star_source(module, star) else {
            let BindingKind::From(FromImport { level: 0, module, .. }) = star.kind else {
                return Member::Unknown(Doubt::Foreign);
            };
            return match known::star_gives(module, name) {
                Some(true) => Member::External(dotted(module, name)),
                Some(false) => Member::Missing,
                None => Member::Unknown(Doubt::Foreign),
            };
        };
        if visited.contains(&source) {
            return Member::Missing;
        }
        match self.exports(source) {
            Some(exports) if exports.lists(name) => match self.global_avoiding(source, name, u32::MAX, visited) {
                member if member.exists() => member,
                _ => self.sources.layout.submodule(source, name).map_or(Member::OPAQUE, Member::Module),
            },
            Some(exports) if exports.is_complete => Member::Missing,
            None if name.starts_with('_') => Member::Missing,
            _ => match (
                self.global_avoiding(source, name, u32::MAX, visited),
                self.sources.layout.submodule(source, name),
            ) {
                // A submodule comes along if anything has imported it by then.
                (Member::Missing, Some(_)) => Member::OPAQUE,
                (member, _) => member,
            },
        }
    }

    /// Every name that the module binds, itself or through star imports of the project's modules.
    pub fn starred_names(&self, module: ModuleId) -> Vec<&'s str> {
        let mut modules = vec![module];
        let mut names = Vec::new();
        for next in 0.. {
            let Some(&module) = modules.get(next) else { break };
            names.extend(self.scope(module).names());
            for source in self.scope(module).stars.iter().filter_map(|star| self.star_source(module, star)) {
                modules.extend((!modules.contains(&source)).then_some(source));
            }
        }
        names
    }

    /// The project's module that a star import reads.
    pub fn star_source(&self, module: ModuleId, star: &Binding<'s>) -> Option<ModuleId> {
        let BindingKind::From(import) = star.kind else { return None };
        let known = &self.facts(module).star_sources;
        if let Some(&(_, found)) = known.borrow().iter().find(|&&(span, _)| span == star.span) {
            return found;
        }
        let found = match self.import_module(module, import.level, import.module) {
            Member::Module(source) => Some(source),
            _ => None,
        };
        known.borrow_mut().push((star.span, found));
        found
    }

    /// The module that `import path` or `from path import ...` loads.
    pub fn import_module(&self, importer: ModuleId, level: u32, path: &str) -> Member<'s> {
        let layout = &self.sources.layout;
        let mut parts = path.split('.').filter(|part| !part.is_empty());
        let start = match level {
            0 => parts.next().and_then(|first| self.top_level(importer, first)),
            _ => layout.relative_base(importer, level),
        };
        let Some(mut module) = start else {
            return if level == 0 {
                Member::External(known::canonical(path.into()))
            } else {
                Member::Unknown(Doubt::Foreign)
            };
        };
        if level == 0 && self.may_mean_a_sibling(importer, module, path) {
            return Member::OPAQUE;
        }
        for part in parts {
            module = match (layout.submodule(module, part), self.info(module).form) {
                (Some(submodule), _) => submodule,
                (None, Form::Package) if part == "__init__" => module,
                // It can answer for `__path__`, and so pass for a package.
                (None, Form::File) if self.scope(module).get("__getattr__").is_some() => return Member::OPAQUE,
                (None, Form::Namespace) => return Member::Unknown(Doubt::Foreign),
                (None, Form::Compiled) => return Member::OPAQUE,
                (None, _) if self.holds_unseen(module, part) || self.may_register_modules(module) => {
                    return Member::OPAQUE;
                }
                (None, _) => return Member::Missing,
            };
        }
        Member::Module(module)
    }

    /// The module that `import name` finds, if it is the project's. `name` has no dots.
    pub fn top_level(&self, importer: ModuleId, name: &str) -> Option<ModuleId> {
        let known = &self.facts(importer).top_levels;
        if let Some(&(_, found)) = known.borrow().iter().find(|(other, _)| other == name) {
            return found;
        }
        let is_run_as_a_member =
            || self.sources.role(importer) == Role::Product || self.info(importer).short_name() == "__main__";
        let goes_by_short_name = |module| !(is_run_as_a_member() && self.is_in_namespace(module));
        let found = self.sources.layout.top_level(importer, name, goes_by_short_name);
        known.borrow_mut().push((name.into(), found));
        found
    }

    /// In `tool/run.py`, `import tool` finds the package, but `tool/tool.py` if the file is run as a script.
    fn may_mean_a_sibling(&self, importer: ModuleId, found: ModuleId, name: &str) -> bool {
        let layout = &self.sources.layout;
        layout.parent(importer) == Some(found)
            && layout.submodule(found, name).is_some_and(|sibling| sibling != importer)
            && self.sources.role(importer) != Role::Product
    }

    /// Whether it is imported through its folder, which is then a namespace package and not a folder of scripts.
    fn is_in_namespace(&self, module: ModuleId) -> bool {
        let (info, layout) = (self.info(module), &self.sources.layout);
        let folder = layout.parent(module).map_or("", |parent| self.info(parent).short_name());
        let names_it = |other: ModuleId| {
            let is_beside = layout.parent(other) == layout.parent(module);
            let is_through_folder = |path: &str| last_name(path) == folder || (is_beside && path.is_empty());
            self.module(other).imports().iter().any(|stmt| match &stmt.kind {
                StmtKind::Import(aliases) => aliases.iter().any(|alias| alias.name.starts_with(info.name.as_str())),
                StmtKind::ImportFrom { module: path, level, names } => {
                    path.starts_with(info.name.as_str())
                        || (*level == 1 && is_beside && path.split('.').next() == Some(info.short_name()))
                        || (is_through_folder(path) && names.iter().any(|alias| alias.name == info.short_name()))
                }
                _ => false,
            })
        };
        *self.facts(module).is_in_namespace.get_or_init(|| {
            info.name.split('.').next() == Some(info.short_name()) || self.mentioning(info.short_name()).any(names_it)
        })
    }

    /// What `from module import name` binds, not followed any further.
    pub fn import_member(&self, importer: ModuleId, import: FromImport<'s>) -> Member<'s> {
        let name = &import.alias.name;
        match self.import_module(importer, import.level, import.module) {
            // `from . import name` in a package runs before the package has bound the name.
            Member::Module(source) if source == importer => match self.global(source, name, import.alias.span.start) {
                member if member.exists() => member,
                member => self.sources.layout.submodule(source, name).map_or(member, Member::Module),
            },
            Member::Module(source) => self.module_member(source, name),
            Member::External(path) => Member::External(dotted(&path, name)),
            other => other,
        }
    }

    /// What an import statement binds, or `None` for any other binding.
    pub fn import_target(&self, importer: ModuleId, binding: &Binding<'s>) -> Option<Member<'s>> {
        match binding.kind {
            BindingKind::Import(alias) => Some(self.import_module(
                importer,
                0,
                if alias.alias.is_some() { &alias.name } else { alias.bound_name() },
            )),
            BindingKind::From(import) => Some(self.import_member(importer, import)),
            _ => None,
        }
    }

    /// Follows imports, by their primary bindings, to where the object is defined.
    pub fn definition(&self, mut member: Member<'s>) -> Member<'s> {
        for _ in 0..super::MAX_DEPTH {
            let Member::Bound(symbol) = &member else { return member };
            match self.import_target(symbol.module(), &symbol.primary()) {
                Some(target) => member = target,
                None => return member,
            }
        }
        Member::OPAQUE
    }

    fn is_dynamic(&self, module: ModuleId) -> bool {
        let source = self.module(module);
        // As in `forward_missing(__name__, ".old")`.
        let hands_itself_over = |stmt: &Stmt| {
            matches!(&stmt.kind, StmtKind::Expr(expr) if expr.as_call().is_some_and(|(_, args)| {
                args.iter().any(|arg| arg.value.as_name() == Some("__name__"))
            }))
        };
        *self.facts(module).is_dynamic.get_or_init(|| {
            DYNAMIC_BINDERS.iter().any(|binder| source.mentions(binder))
                || source.top_level().iter().any(hands_itself_over)
                || source.mentions(&format!("setattr({},", self.info(module).short_name()))
        })
    }

    /// A git submodule, or a link to what the tree does not hold, is listed under the bare name that imports it.
    fn holds_unseen(&self, package: ModuleId, name: &str) -> bool {
        let info = self.info(package);
        info.form == Form::Package && self.sources.tree.contains(&path::join(&info.location, name))
    }

    /// Whether its package binds computed names, and so may have put something else under the module's name.
    pub fn may_be_rebound_by_package(&self, module: ModuleId) -> bool {
        let package = self.sources.layout.parent(module).map(|package| self.module(package));
        package.is_some_and(|package| NAMESPACE_WRITES.iter().any(|write| package.mentions(write)))
    }

    /// Whether the package, or one above it, may make modules importable that have no file.
    pub fn may_register_modules(&self, module: ModuleId) -> bool {
        let mut packages = std::iter::successors(Some(module), |&inner| self.sources.layout.parent(inner));
        packages.any(|package| {
            ["sys.modules", "meta_path", "__path__", "declare_namespace"]
                .iter()
                .any(|word| self.module(package).mentions(word))
        })
    }

    fn getattr_may_supply(&self, module: ModuleId, name: &str) -> bool {
        match self.scope(module).live("__getattr__", u32::MAX).as_slice() {
            [] => false,
            [only] => {
                !only.function().is_some_and(|shim| self.serves_listed_names(module, shim)) || self.quotes(module, name)
            }
            _ => true,
        }
    }

    /// Whether a `__getattr__` raises for every name that its module does not spell out.
    fn serves_listed_names(&self, module: ModuleId, shim: &'s Function) -> bool {
        let is_spelled_out = |choices: &Expr| {
            let value =
                choices.as_name().map_or(Some(choices), |name| self.scope(module).history(name).last()?.value());
            value.is_some_and(|value| match &value.kind {
                ExprKind::Dict(items) => {
                    !items.is_empty()
                        && items.iter().all(|(key, _)| key.as_ref().is_some_and(|key| key.as_str().is_some()))
                }
                _ => {
                    value.as_str().is_some()
                        || value
                            .as_items()
                            .is_some_and(|items| !items.is_empty() && items.iter().all(|item| item.as_str().is_some()))
                }
            })
        };
        let tests_name = |test: &Expr| match &test.kind {
            ExprKind::Compare { first, rest } => {
                first.as_name() == shim.params.first().map(|param| param.name.as_str())
                    && matches!(&rest[..], [(Op::Eq | Op::In, choices)] if is_spelled_out(choices))
            }
            _ => false,
        };
        let [earlier @ .., last] = self.module(module).body(shim) else { return false };
        matches!(last.kind, StmtKind::Raise { .. })
            && earlier.iter().all(|stmt| match &stmt.kind {
                StmtKind::If { branches, orelse } => {
                    orelse.is_empty() && branches.iter().all(|branch| tests_name(&branch.test))
                }
                kind => matches!(
                    kind,
                    StmtKind::Import(_) | StmtKind::ImportFrom { .. } | StmtKind::Expr(_) | StmtKind::Assign { .. }
                ),
            })
    }
}
