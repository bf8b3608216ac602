//! The pytest fixture that a test's parameter asks for.

use super::{FunctionRef, Member, Project, Role};
use crate::files::path;

impl<'s> Project<'s> {
    /// Searches as pytest does: the test's class, its module, then each `conftest.py` above it.
    pub fn fixture(&self, user: FunctionRef<'s>, name: &str) -> Option<FunctionRef<'s>> {
        let is_collected =
            self.sources.role(user.module) == Role::Test && (user.def.name.starts_with("test") || is_fixture(user));
        // `parametrize` names its parameters in a string, and `patch` passes its mocks first.
        let is_supplied_otherwise = || {
            let decorators =
                user.def.decorators.iter().chain(user.owner.iter().flat_map(|class| &class.def.decorators));
            decorators
                .map(|decorator| self.module(user.module).source(decorator.span))
                .any(|text| text.contains("patch") || text.contains(name))
        };
        if !is_collected || is_supplied_otherwise() {
            return None;
        }
        let in_class = user.owner.map(|class| self.inherited(&self.class(class).ancestors, name));
        let conftests = path::ancestors(&self.info(user.module).path)
            .filter_map(|folder| self.sources.layout.at_path(&path::join(folder, "conftest.py")));
        let in_modules =
            std::iter::once(user.module).chain(conftests).map(|module| self.global(module, name, u32::MAX));
        let mut found = in_class.into_iter().chain(in_modules).filter(Member::exists).map(|member| {
            let symbol = self.definition(member).symbol()?;
            self.function_of(&symbol, &symbol.primary()).filter(|&function| is_fixture(function))
        });
        // A fixture that asks for its own name gets the one it overrides.
        found.find(|fixture| *fixture != Some(user))?
    }
}

pub fn is_fixture(function: FunctionRef) -> bool {
    function.def.decorators.iter().any(|decorator| decorator.without_call().last_name() == Some("fixture"))
}
