//! The code that a change can have broken, found mostly by searching text.

use rustc_hash::FxHashSet;

use crate::change::Comparison;
use crate::files::path;
use crate::project::mentions::Words;
use crate::project::{BindingKind, Form, ModuleId, Project, Role};
use crate::python::{is_dunder, visit};

pub struct Focus {
    /// To be read whole.
    edited: Vec<ModuleId>,
    /// To be read only where they mention one of `words`.
    others: Vec<ModuleId>,
    words: Words,
}

/// The changed names, grown through every module that passes one on.
#[derive(Default)]
struct Spread {
    /// Module-level names. Code can reach one only through a module that binds it: a carrier.
    names: Words,
    carriers: Words,
    carrier_folders: Vec<String>,
    /// Members and modules, which any code may reach.
    anywhere: Words,
}

impl Focus {
    pub fn everything(project: &Project) -> Self {
        Self { edited: project.sources.layout.files().collect(), others: Vec::new(), words: Words::default() }
    }

    pub fn of(comparison: &Comparison) -> Self {
        let project = &comparison.after;
        let edited: Vec<_> = comparison.edits().iter().filter_map(|edit| edit.after).collect();
        let mut spread = Spread::seeded(comparison);
        let mut reached: FxHashSet<ModuleId> = edited.iter().copied().collect();
        let mut is_growing = !spread.names.is_empty() || !spread.anywhere.is_empty();
        let mut searched = None;
        while std::mem::take(&mut is_growing) {
            // The text search is repeated only when there are new names to look for.
            let size = spread.names.iter().count();
            let mentioning = match searched.take().filter(|(earlier, _)| *earlier == size) {
                Some((_, modules)) => modules,
                None => project
                    .sources
                    .layout
                    .files()
                    .filter(|&module| spread.names.appear_in(project.module(module).text()))
                    .collect::<Vec<_>>(),
            };
            let starred = project.sources.layout.files();
            for module in
                mentioning.iter().copied().chain(starred.filter(|&module| project.module(module).mentions("import *")))
            {
                if reached.contains(&module) || spread.can_reach(project, module) {
                    reached.insert(module);
                    is_growing |= spread.pass_on(project, module);
                }
            }
            searched = Some((size, mentioning));
        }
        let mocked = super::mocks::names_in_play(comparison);
        let is_concerned = |&module: &ModuleId| {
            let text = || project.module(module).text();
            let is_member = |at: usize, _: &str| text()[..at].ends_with(['.', '"', '\'', ' ', '(']);
            reached.contains(&module)
                || (!spread.anywhere.is_empty() && spread.anywhere.any(text(), is_member))
                || (!mocked.is_empty()
                    && project.sources.role(module) == Role::Test
                    && super::mocks::may_patch(text(), &mocked))
        };
        let others =
            project.sources.layout.files().filter(|module| !edited.contains(module)).filter(is_concerned).collect();
        let mut words = spread.names;
        words.extend(spread.anywhere.iter());
        Self { edited, others, words }
    }

    pub fn modules(&self) -> impl Iterator<Item = (ModuleId, Option<&Words>)> {
        self.edited
            .iter()
            .map(|&module| (module, None))
            .chain(self.others.iter().map(|&module| (module, Some(&self.words))))
    }
}

impl Spread {
    /// What is only added breaks nothing, so the seeds are what existed before.
    fn seeded(comparison: &Comparison) -> Self {
        let (before, mut spread) = (&comparison.before, Self::default());
        for edit in comparison.edits() {
            let Some(old) = edit.before else { continue };
            spread.add_carrier(before, old);
            let scope = before.scope(old);
            if edit.after.is_none() {
                let packages = std::iter::successors(Some(old), |&inner| before.sources.layout.parent(inner));
                let gone = packages.filter(|&module| {
                    module == old || comparison.after.sources.layout.named(&before.info(module).name).is_empty()
                });
                spread.anywhere.extend(gone.map(|module| before.info(module).short_name()));
            }
            if edit.changes_stars {
                spread.anywhere.insert(before.info(old).short_name());
                spread.names.extend(before.starred_names(old));
            }
            let is_only_edited_inside = |name: &str| {
                !edit.constructed.contains(name)
                    && scope.history(name).iter().all(|binding| matches!(binding.kind, BindingKind::Class(_)))
                    && edit.after.is_some_and(|new| lists(before, old, name) == lists(&comparison.after, new, name))
            };
            let is_known =
                |name: &str| scope.get(name).is_some() || !scope.stars.is_empty() || lists(before, old, name).is_some();
            spread.names.extend(
                edit.names.iter().filter(|name| is_known(name) && !is_dunder(name) && !is_only_edited_inside(name)),
            );
            if before.exports(old).is_none() && edit.after.is_some_and(|new| comparison.after.exports(new).is_some()) {
                spread.names.extend(before.starred_names(old));
            }
            for class in before.classes_in(old) {
                let info = before.class(class);
                if edit.reshaped.contains(&class.def.name) {
                    for ancestor in info.lineage().map(|ancestor| before.class(ancestor)) {
                        spread.anywhere.extend(
                            ancestor
                                .scope
                                .names()
                                .chain(before.instance_scope(&ancestor).names())
                                .filter(|name| !is_dunder(name)),
                        );
                    }
                }
                if edit.constructed.contains(&class.def.name) {
                    spread.names.insert(&class.def.name);
                }
                let owner = before.path_of(old, class.def.span);
                if edit.names.contains(&class.def.name) || owner != before.info(old).name {
                    spread.anywhere.extend(
                        edit.members
                            .iter()
                            .filter(|name| !is_dunder(name) && before.instance_member(class, name).exists()),
                    );
                }
            }
        }
        spread
    }

    fn add_carrier(&mut self, project: &Project, module: ModuleId) -> bool {
        let info = project.info(module);
        // The modules of a package can import from it, and tests get their fixtures, without naming it.
        let folder = path::parent(&info.path);
        let is_implicit = info.form == Form::Package || path::file_name(&info.path) == "conftest.py";
        let is_new_folder = is_implicit && !self.carrier_folders.iter().any(|known| known == folder);
        self.carrier_folders.extend(is_new_folder.then(|| folder.to_owned()));
        self.carriers.insert(info.short_name()) | is_new_folder
    }

    fn can_reach(&self, project: &Project, module: ModuleId) -> bool {
        self.carrier_folders.iter().any(|folder| path::relative_to(&project.info(module).path, folder).is_some())
            || self.carriers.appear_in(project.module(module).text())
    }

    /// Adds the module's aliases, subclasses and instances of changed names.
    fn pass_on(&mut self, project: &Project, module: ModuleId) -> bool {
        let scope = project.scope(module);
        let mut is_carrier = !scope.stars.is_empty();
        let mut has_grown = false;
        for name in scope.names() {
            let derives = scope.history(name).iter().any(|binding| match binding.kind {
                BindingKind::From(import) => self.names.contains(&import.alias.name),
                BindingKind::Variable { value: Some(value), .. } => {
                    let origin = value.without_call().without_subscript().last_name();
                    let is_function = || {
                        matches!(
                            project.eval(&crate::project::Env::of_module(module), value.without_call()),
                            crate::project::Value::Function(_)
                        )
                    };
                    origin.is_some_and(|origin| self.names.contains(origin) || self.anywhere.contains(origin))
                        && (value.as_call().is_none() || !is_function())
                }
                BindingKind::Class(class) => {
                    let mut derives = false;
                    class.args.iter().for_each(|base| {
                        visit::expressions(&base.value, &mut |part| {
                            derives |= part.last_name().is_some_and(|base| self.names.contains(base))
                        })
                    });
                    derives
                }
                _ => false,
            });
            is_carrier |= derives;
            has_grown |= derives && self.names.insert(name);
        }
        has_grown | (is_carrier && self.add_carrier(project, module))
    }
}

fn lists(project: &Project, module: ModuleId, name: &str) -> Option<()> {
    project.exports(module)?.lists(name).then_some(())
}
