//! The pytest fixtures that a test gets.

use super::mentions::occurrences;
use super::{ClassRef, FunctionRef, Member, ModuleId, Project, Role};
use crate::files::path;
use crate::python::{Expr, keyword, positional, visit};

impl<'s> Project<'s> {
    /// The fixture that is certain to give a parameter its value.
    pub fn fixture(&self, user: FunctionRef<'s>, name: &str) -> Option<FunctionRef<'s>> {
        let is_collected =
            self.sources.role(user.module) == Role::Test && (user.def.name.starts_with("test") || is_fixture(user));
        // `parametrize` names its parameters in a string, and each `patch` may pass a mock ahead of the fixtures.
        let is_supplied_otherwise = || {
            let decorators =
                user.def.decorators.iter().chain(user.owner.iter().flat_map(|class| &class.def.decorators));
            let mut texts = decorators.map(|decorator| self.module(user.module).source(decorator.span));
            let mocks = texts.clone().filter(|text| text.contains("patch")).count();
            let mut mocked = user.def.params.iter().skip(usize::from(user.owner.is_some())).take(mocks);
            mocked.any(|param| param.name == name) || texts.any(|text| occurrences(text, name).next().is_some())
        };
        if !is_collected || is_supplied_otherwise() {
            return None;
        }
        // A fixture that asks for its own name gets the one it overrides.
        self.fixtures_named(user.module, user.owner, name).into_iter().find(|&fixture| fixture != user)
    }

    /// In the order of pytest's search: the test's class, its module, then each `conftest.py` above it.
    pub fn fixtures_named(&self, module: ModuleId, class: Option<ClassRef<'s>>, name: &str) -> Vec<FunctionRef<'s>> {
        let in_class = class.map(|class| self.inherited(&self.class(class).ancestors, name));
        let in_modules = self.fixture_modules(module).map(|module| self.global(module, name, u32::MAX));
        let members = in_class.into_iter().chain(in_modules).filter(Member::exists);
        members.map_while(|member| self.function_in(member).filter(|&function| is_fixture(function))).collect()
    }

    /// The fixtures that a test gets through `autouse` and `usefixtures`.
    pub fn unasked_fixtures(&self, test: FunctionRef<'s>, class: Option<ClassRef<'s>>) -> Vec<FunctionRef<'s>> {
        let module = class.map_or(test.module, |class| class.module);
        let in_modules = self.fixture_modules(module).flat_map(|module| self.functions_of_module(module));
        let in_sight = class.into_iter().flat_map(|class| self.functions_of_class(class)).chain(in_modules);
        let mut names: Vec<&str> = in_sight.filter(|&found| is_autouse(found)).map(|found| &*found.def.name).collect();
        let module_marks = self.scope(module).history("pytestmark").iter().filter_map(|binding| binding.value());
        let marks = test.def.decorators.iter().chain(class.iter().flat_map(|class| &class.def.decorators));
        for mark in marks.chain(module_marks) {
            visit::expressions(mark, &mut |expr| {
                if let Some((_, args)) = expr.as_call().filter(|(callee, _)| callee.last_name() == Some("usefixtures"))
                {
                    names.extend(positional(args).filter_map(Expr::as_str));
                }
            });
        }
        names.into_iter().filter_map(|name| self.fixtures_named(module, class, name).first().copied()).collect()
    }

    /// Those that it defines, and those that it imports from the tests.
    pub fn functions_of_module(&self, module: ModuleId) -> Vec<FunctionRef<'s>> {
        let scope = self.scope(module);
        let is_at_hand = |name: &&str| {
            scope.history(name).iter().any(|binding| match binding.kind {
                super::BindingKind::From(import) => matches!(self.import_module(module, import.level, import.module),
                    Member::Module(source) if self.sources.role(source) == Role::Test),
                _ => binding.function().is_some(),
            })
        };
        scope
            .names()
            .filter(is_at_hand)
            .filter_map(|name| self.function_in(self.global(module, name, u32::MAX)))
            .collect()
    }

    /// Its own, and those that it inherits and does not override.
    pub fn functions_of_class(&self, class: ClassRef<'s>) -> Vec<FunctionRef<'s>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut functions = Vec::new();
        for ancestor in self.class(class).lineage().map(|ancestor| self.class(ancestor)) {
            let symbols =
                ancestor.scope.names().filter(|&name| seen.insert(name)).filter_map(|name| ancestor.own(name));
            functions.extend(symbols.filter_map(|symbol| self.function_of(&symbol, &symbol.primary())));
        }
        functions
    }

    /// The `def` behind a name, even if it is a property or one of several definitions.
    pub fn function_in(&self, member: Member<'s>) -> Option<FunctionRef<'s>> {
        let symbol = self.definition(member).symbol()?;
        self.function_of(&symbol, &symbol.primary())
    }

    fn fixture_modules(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        let conftests = path::ancestors(&self.info(module).path)
            .filter_map(|folder| self.sources.layout.at_path(&path::join(folder, "conftest.py")));
        std::iter::once(module).chain(conftests.filter(move |&conftest| conftest != module))
    }
}

pub fn is_fixture(function: FunctionRef) -> bool {
    function.def.decorators.iter().any(|decorator| decorator.without_call().last_name() == Some("fixture"))
}

pub fn is_autouse(function: FunctionRef) -> bool {
    let mut options = function.def.decorators.iter().filter_map(Expr::as_call);
    options.any(|(_, args)| keyword(args, "autouse").is_some_and(|value| value.as_bool() != Some(false)))
}
