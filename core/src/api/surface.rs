//! Which modules, names and members are public, by Python's conventions.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::project::mentions::occurrences;
use crate::project::{Binding, BindingKind, ClassRef, Form, Member, ModuleId, Project};
use crate::python::{Function, Span, is_dunder};

/// The methods that set an instance up. The attributes that they assign are public.
pub const CONSTRUCTORS: [&str; 4] = ["__init__", "__new__", "__post_init__", "__attrs_post_init__"];

/// Comments that tell a linter to keep an unused import.
pub(super) const KEEP_MARKS: [&str; 4] = ["noqa", "NOQA", "unused-import", "reportUnusedImport"];

/// A public name and what it is bound to. Imports are not followed.
pub struct Exposed<'s> {
    pub name: &'s str,
    pub member: Member<'s>,
    /// The definition, import or `__all__` that makes it public.
    pub module: ModuleId,
    pub span: Span,
}

type Names<'s> = IndexMap<&'s str, Span, FxBuildHasher>;

/// Sorted by name.
pub fn public_modules(project: &Project) -> Vec<ModuleId> {
    let mut modules: Vec<_> =
        project.sources.layout.files().filter(|&module| project.sources.is_public(module)).collect();
    modules.sort_by_key(|&module| &project.info(module).name);
    modules
}

/// In source order. Submodules are not among them.
pub fn public_names<'s>(project: &Project<'s>, module: ModuleId) -> Vec<Exposed<'s>> {
    let mut names = Names::default();
    collect_names(project, module, &mut names, &mut Vec::new());
    let exposed = names.into_iter().map(|(name, span)| Exposed {
        name,
        member: project.module_member(module, name),
        module,
        span,
    });
    let is_submodule = |exposed: &Exposed<'s>| {
        let submodule = project.sources.layout.submodule(module, exposed.name);
        submodule.is_some()
            && matches!(project.definition(exposed.member.clone()), Member::Module(found) if Some(found) == submodule)
    };
    let mut exposed: Vec<_> =
        exposed.filter(|exposed| !matches!(exposed.member, Member::Missing) && !is_submodule(exposed)).collect();
    exposed.sort_by_key(|exposed| exposed.span.start);
    exposed
}

fn collect_names<'s>(project: &Project<'s>, module: ModuleId, names: &mut Names<'s>, visited: &mut Vec<ModuleId>) {
    visited.push(module);
    let scope = project.scope(module);
    if let Some(exports) = project.exports(module) {
        for (&name, &listed_at) in &exports.names {
            names.insert(name, scope.live(name, u32::MAX).first().map_or(listed_at, |binding| binding.span));
        }
        if exports.is_complete {
            return;
        }
    }
    for star in scope.stars.iter().filter(|star| star.runs_on_import()) {
        if let Some(source) = project.star_source(module, star).filter(|source| !visited.contains(source)) {
            let mut starred = Names::default();
            collect_names(project, source, &mut starred, visited);
            names.extend(starred.into_keys().filter(|name| !name.starts_with('_')).map(|name| (name, star.span)));
        }
    }
    for name in scope.names().filter(|name| !name.starts_with('_') || *name == "__version__") {
        let bindings = scope.live(name, u32::MAX);
        let is_private_import = |binding: &Binding| {
            binding.is_import() && binding.runs_on_import() && !is_reexport(project, module, binding)
        };
        let offers = |binding: &&Binding| match binding.kind {
            _ if !binding.runs_on_import() => false,
            BindingKind::Import(_) | BindingKind::From(_) => !is_private_import(binding),
            BindingKind::Temporary | BindingKind::Entered(_) | BindingKind::Declaration(_) => false,
            // The fallback for an optional import is as private as the import, and a loop's variable stays one.
            BindingKind::Variable { .. } => {
                !bindings.iter().any(|other| is_private_import(other) || matches!(other.kind, BindingKind::Temporary))
            }
            _ => true,
        };
        if let Some(binding) = bindings.iter().find(offers) {
            names.insert(name, binding.span);
        }
    }
}

/// Whether an import is there for the module's users rather than for its own code.
fn is_reexport(project: &Project, module: ModuleId, binding: &Binding) -> bool {
    let import = match binding.kind {
        BindingKind::From(import) => import,
        BindingKind::Import(alias) => return alias.alias.as_ref() == Some(&alias.name),
        _ => return false,
    };
    if import.alias.alias.as_ref() == Some(&import.alias.name) {
        return true;
    }
    let (info, source) = (project.info(module), project.module(module));
    let lines = source
        .line_span(source.line_of(binding.statement.start))
        .to(source.line_span(source.line_of(binding.statement.end)));
    let is_marked = || KEEP_MARKS.iter().any(|mark| source.source(lines).contains(mark));
    if info.form != Form::Package && !is_marked() {
        return false;
    }
    let Member::Module(origin) = project.import_module(module, import.level, import.module) else { return false };
    let is_from_inside = info.form == Form::Package
        && std::iter::successors(Some(origin), |&inner| project.sources.layout.parent(inner))
            .any(|outer| outer == module);
    let is_in_comment =
        |at: usize| source.text()[..at].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#'));
    let mut mentions = occurrences(source.text(), import.alias.bound_name());
    is_from_inside || mentions.all(|at| lines.range().contains(&at) || is_in_comment(at))
}

/// Special methods are public; other names that start with an underscore are not.
pub fn is_public_member(name: &str, binding: &Binding) -> bool {
    let is_method =
        binding.function().is_some() || binding.value().and_then(|value| value.as_name()).is_some_and(is_dunder);
    let is_offered = binding.runs_on_import()
        && !binding.is_import()
        && !matches!(binding.kind, BindingKind::Temporary | BindingKind::Entered(_));
    is_offered && (!name.starts_with('_') || (is_dunder(name) && is_method))
}

/// A class's own members, then those of bases that users cannot reach from `shown_in` or from their own module.
pub fn public_members<'s>(project: &Project<'s>, class: ClassRef<'s>, shown_in: ModuleId) -> Vec<Exposed<'s>> {
    let info = project.class(class);
    let mut members: Vec<Exposed<'s>> = Vec::new();
    for owner in info.lineage().filter(|&owner| owner == class || is_hidden(project, owner, shown_in)) {
        let owner_info = project.class(owner);
        let start = members.len();
        let in_body = owner_info.scope.names().filter_map(|name| owner_info.own(name));
        let in_constructor = project.instance_scope(&owner_info).names().filter_map(|name| {
            let mut symbol = project.assigned(owner, name)?;
            symbol.bindings.retain(|binding| binding.method.is_some_and(sets_instance_up));
            let is_inherited_property =
                || project.inherited(&info.ancestors, name).symbol().is_some_and(|found| project.is_property(&found));
            (!symbol.bindings.is_empty() && owner_info.own(name).is_none() && !is_inherited_property())
                .then_some(symbol)
        });
        for symbol in in_body.chain(in_constructor) {
            let (name, binding) = (symbol.name, symbol.primary());
            let is_overridden = || {
                let mut nearer = info.lineage().take_while(|&other| other != owner);
                nearer.any(|other| project.class(other).own(name).is_some())
                    || members[..start].iter().any(|listed| listed.name == name)
            };
            if is_public_member(name, &binding) && !is_overridden() {
                members.push(Exposed { name, member: Member::Bound(symbol), module: owner.module, span: binding.span });
            }
        }
        members[start..].sort_by_key(|exposed| exposed.span.start);
    }
    members
}

/// A metaclass's constructor, which takes `(cls, name, bases, ...)`, sets up other classes instead.
fn sets_instance_up(method: &Function) -> bool {
    CONSTRUCTORS.contains(&method.name.as_str()) && method.params.get(2).is_none_or(|param| param.name != "bases")
}

/// Whether a class has no entry of its own, so that only its subclasses can show its members.
fn is_hidden<'s>(project: &Project<'s>, class: ClassRef<'s>, shown_in: ModuleId) -> bool {
    let name = class.def.name.as_str();
    let offers = |module: ModuleId| {
        let is_listed = || match project.exports(module) {
            Some(exports) if exports.is_complete => exports.lists(name),
            _ => {
                !name.starts_with('_')
                    && (module == class.module
                        || project.info(module).form == Form::Package && project.module_member(module, name).exists())
            }
        };
        project.sources.is_public(module) && is_listed()
    };
    !offers(class.module) && !offers(shown_in)
}
