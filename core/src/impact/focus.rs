//! The code that a change can have broken, found mostly by searching text.

use rustc_hash::FxHashSet;

use super::extent::{changes_only_parameters, written};
use crate::change::Comparison;
use crate::files::path;
use crate::project::mentions::Words;
use crate::project::{Binding, BindingKind, Form, ModuleId, Place, Project, Role};
use crate::python::{Expr, ExprKind, Span, StmtKind, is_dunder, visit};

pub struct Focus {
    /// With the parts of each that the change wrote, or `None` to read it whole.
    edited: Vec<(ModuleId, Option<Vec<Span>>)>,
    /// To be read only where they mention one of `words`.
    others: Vec<ModuleId>,
    words: Words,
    /// Whether the class of a variable may have changed. It has not if only functions' parameters did.
    follows_locals: bool,
}

/// What to look at in one module.
#[derive(Clone, Copy)]
pub struct Interest<'f> {
    focus: &'f Focus,
    /// For an edited module.
    written: Option<&'f [Span]>,
}

impl<'f> Interest<'f> {
    /// Functions without one of these need not be parsed.
    pub fn words(self) -> Option<&'f Words> {
        self.written.is_none().then_some(&self.focus.words)
    }

    /// Resolving a place can mean parsing many modules, so it is worth a look at its spelling first.
    pub fn covers<'s>(self, project: &Project<'s>, place: &Place<'_, 's>) -> bool {
        let words = &self.focus.words;
        if self.written.is_some_and(|spans| spans.iter().any(|span| span.contains(place.span()))) {
            return true;
        }
        let Some(mut expr) = place.expr else {
            let is_import = matches!(place.stmt.kind, StmtKind::Import(_) | StmtKind::ImportFrom { .. });
            let is_class = matches!(place.stmt.kind, StmtKind::Class(_));
            return (is_class && self.written.is_some())
                || ((is_import || is_class)
                    && words.appear_in(project.module(place.env.module).source(place.stmt.span)));
        };
        if expr.as_call().is_some_and(|(callee, _)| is_indirect(project, place, callee))
            && self.is_near_a_word(project, place)
        {
            return true;
        }
        loop {
            expr = match &expr.kind {
                _ if expr.last_name().is_some_and(|name| words.contains(name)) => return true,
                ExprKind::Attribute { value, .. }
                | ExprKind::Subscript { value, .. }
                | ExprKind::Call { callee: value, .. }
                | ExprKind::Await(value) => value,
                ExprKind::Name(root) => {
                    let is_local = || {
                        project
                            .name(place.env, root, expr.span.start)
                            .symbol()
                            .is_none_or(|symbol| !symbol.env.is_module())
                    };
                    return self.focus.follows_locals && is_local();
                }
                _ => return false,
            };
        }
    }

    /// A changed name can be given another only in a function that mentions it, or in the class that it names.
    fn is_near_a_word<'s>(self, project: &Project<'s>, place: &Place<'_, 's>) -> bool {
        let (words, source) = (&self.focus.words, project.module(place.env.module));
        let mut definitions = place.enclosing().filter(|outer| outer.expr.is_none()).map(|outer| outer.stmt);
        place.env.function().is_none()
            || definitions.any(|stmt| match &stmt.kind {
                StmtKind::Function(_) => words.appear_in(source.source(stmt.span)),
                StmtKind::Class(class) => words.contains(&class.name),
                _ => false,
            })
    }
}

/// Whether a call's target goes by another name: it is the first argument, or a local alias.
fn is_indirect<'s>(project: &Project<'s>, place: &Place<'_, 's>, callee: &Expr) -> bool {
    let is_alias = |binding: &Binding| binding.is_import() || binding.value().and_then(Expr::last_name).is_some();
    let local = || project.name(place.env, callee.as_name()?, callee.span.start).symbol();
    let is_handed_over = || {
        matches!(callee.last_name(), Some("partial" | "to_thread" | "import_module" | "assertRaises"))
            || callee.as_name() == Some("replace")
            || matches!(
                (callee.root_name(), callee.last_name()),
                (Some("dataclasses"), _) | (Some("pytest"), Some("raises"))
            )
    };
    is_handed_over()
        || (place.env.function().is_some()
            && local().is_some_and(|symbol| !symbol.env.is_module() && symbol.bindings.iter().any(is_alias)))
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
        let edited = project.sources.layout.files().map(|module| (module, None)).collect();
        Self { edited, others: Vec::new(), words: Words::default(), follows_locals: true }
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
                    .filter(|&module| spread.names.appear_in(project.text_for(module, &spread.names)))
                    .collect::<Vec<_>>(),
            };
            for module in project.sources.layout.files() {
                let passes_all_on = |line: &str| line.contains(". import") || spread.carriers.appear_in(line);
                if project.sources.star_imports(module).any(passes_all_on) {
                    is_growing |= spread.add_carrier(project, module);
                }
            }
            for &module in &mentioning {
                if reached.contains(&module) || spread.can_reach(project, module) {
                    reached.insert(module);
                    is_growing |= spread.pass_on(project, module);
                }
            }
            searched = Some((size, mentioning));
        }
        let mocked = super::mocks::names_in_play(comparison);
        let is_concerned = |&module: &ModuleId| {
            let text = project.text_for(module, &spread.anywhere);
            let is_member = |at: usize, _: &str| text[..at].ends_with(['.', '"', '\'', ' ', '(']);
            reached.contains(&module)
                || spread.anywhere.any(text, is_member)
                || (!mocked.is_empty()
                    && project.sources.role(module) == Role::Test
                    && super::mocks::may_patch(project, module, &mocked))
        };
        let others =
            project.sources.layout.files().filter(|module| !edited.contains(module)).filter(is_concerned).collect();
        let mut words = spread.names;
        words.extend(spread.anywhere.iter());
        let edited =
            comparison.edits().iter().filter_map(|edit| Some((edit.after?, written(comparison, edit)))).collect();
        Self {
            edited,
            others,
            words,
            follows_locals: !comparison.edits().iter().all(|edit| changes_only_parameters(comparison, edit)),
        }
    }

    pub fn modules(&self) -> impl Iterator<Item = (ModuleId, Option<Interest<'_>>)> {
        let interest = |written| Interest { focus: self, written };
        let edited = self
            .edited
            .iter()
            .map(move |(module, spans)| (*module, spans.as_deref().map(|spans| interest(Some(spans)))));
        edited.chain(self.others.iter().map(move |&module| (module, Some(interest(None)))))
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
            // A class answers for the members that were used on whatever had its name.
            for class in edit.after.iter().flat_map(|&new| comparison.after.classes_in(new)) {
                if edit.reshaped.contains(&class.def.name) && scope.get(&class.def.name).is_some() {
                    spread.anywhere.extend(comparison.after.class(class).scope.names().filter(|name| !is_dunder(name)));
                }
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
