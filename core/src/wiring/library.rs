//! A library's public modules are its API, unless the "library" is plainly a program.

use super::graph::{Item, Level, Site, Use, User};
use super::survey::Survey;
use super::{conventions, items, launchers};
use crate::api::public_names;
use crate::project::{ModuleId, Role};
use crate::python::is_dunder;

/// How many modules are tried as a quick proof that entry points do not reach everything.
const SAMPLED_MODULES: usize = 8;

impl Survey<'_, '_> {
    /// The public modules that nothing in the product reaches.
    pub fn unreached_api(&self) -> Vec<ModuleId> {
        let modules = self.graph.unwired().filter(|(_, item)| item.definition.is_none()).map(|(_, item)| item.module);
        modules.filter(|&module| !self.is_application && self.project.sources.is_public(module)).collect()
    }

    pub fn link_api(&mut self, modules: &[ModuleId]) {
        let used = Use::new(User::Given(Level::Outside), Site::Itself, "public API");
        modules.iter().for_each(|&module| self.graph.link_module(module, &used));
    }

    /// With no change to say which module is new, a package that exports names is taken at its word.
    pub fn is_program_but_for_one(&self, unreached: &[ModuleId]) -> bool {
        let layout = &self.project.sources.layout;
        let with_code: Vec<_> = unreached.iter().copied().filter(|&module| self.has_product_code(module)).collect();
        let [only] = with_code[..] else { return false };
        let exports_names = |package| public_names(self.project, package).iter().any(|name| !is_dunder(name.name));
        !std::iter::successors(layout.parent(only), |&inner| layout.parent(inner)).any(exports_names)
            && self.runs_all_but(&with_code)
    }

    /// Whether there are entry points, and they reach all of the product but `left_out`. For a survey of every module.
    fn runs_all_but(&self, left_out: &[ModuleId]) -> bool {
        let modules = || self.graph.nodes.iter().filter(|node| node.item.definition.is_none());
        let is_entry = |cause: &Use| [conventions::STARTED, launchers::LAUNCHED].contains(&cause.how);
        let others =
            || modules().filter(|node| !left_out.contains(&node.item.module) && self.must_be_reached(node.item.module));
        modules().any(|node| node.cause.as_ref().is_some_and(is_entry))
            && others().next().is_some()
            && others().all(|node| matches!(node.level, Level::Product | Level::Doubt))
    }

    /// The same, for a survey of some modules.
    pub fn program_runs_all_but(&self, left_out: &[ModuleId]) -> bool {
        let project = self.project;
        let survey = |items: Vec<Item<'_>>| {
            let mut survey = Survey::new(project, items.iter().map(|item| Item::module(item.module)).collect(), false);
            survey.read_product(project.sources.layout.files());
            survey
        };
        // Long names are mentioned by few files, and what its package does not import is often imported by nothing.
        let is_loose = |&Item { module, .. }: &Item| {
            let package = project.sources.layout.parent(module);
            !package.is_some_and(|package| project.module(package).text().contains(project.info(module).short_name()))
        };
        let mut sample: Vec<_> =
            items::modules(project).filter(|item| !left_out.contains(&item.module)).filter(is_loose).collect();
        sample.sort_by_key(|item| std::cmp::Reverse(project.info(item.module).short_name().len()));
        let sample = sample.into_iter().filter(|item| self.must_be_reached(item.module)).take(SAMPLED_MODULES);
        survey(sample.collect()).graph.unwired().next().is_none()
            && survey(items::modules(project).collect()).runs_all_but(left_out)
    }

    fn must_be_reached(&self, module: ModuleId) -> bool {
        self.project.sources.role(module) == Role::Product
            && self.has_product_code(module)
            && conventions::root(self.project, module).is_none_or(|root| root.level == Level::Product)
    }
}
