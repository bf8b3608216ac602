//! Which declarations of a module a change touched. Editing only a function's logic touches none.

use std::collections::BTreeSet;

use super::Comparison;
use crate::project::{Binding, BindingKind, ClassRef, Condition, ModuleId, Project, Scope};
use crate::python::{Expr, Name, unparse_args};

const CONSTRUCTORS: [&str; 3] = ["__init__", "__new__", "__call__"];

pub struct ModuleEdit {
    pub before: Option<ModuleId>,
    pub after: Option<ModuleId>,
    /// Module-level names whose declaration differs, or that entered or left `__all__`.
    pub names: BTreeSet<Name>,
    /// The members that differ in the classes among `names`.
    pub members: BTreeSet<Name>,
    /// The classes among `names` whose bases, decorators, fields or abstract methods differ.
    pub reshaped: BTreeSet<Name>,
    /// The classes among `names` that may now be called differently, the reshaped ones included.
    pub constructed: BTreeSet<Name>,
    /// Its star imports or its `__getattr__` differ, so any name may have come or gone.
    pub changes_stars: bool,
}

/// A scope on one side.
#[derive(Clone, Copy)]
struct Side<'p, 's> {
    project: &'p Project<'s>,
    module: ModuleId,
    scope: &'p Scope<'s>,
}

impl ModuleEdit {
    pub(super) fn new(comparison: &Comparison, before: Option<ModuleId>, after: Option<ModuleId>) -> Self {
        let (names, members, reshaped, constructed) = Default::default();
        let mut edit = Self { before, after, names, members, reshaped, constructed, changes_stars: false };
        let sides: Vec<_> = comparison
            .sides(&edit)
            .map(|(project, module)| Side { project, module, scope: project.scope(module) })
            .collect();
        let exports: Vec<_> = sides.iter().map(|side| side.project.exports(side.module)).collect();
        let listed = exports.iter().flatten().flat_map(|exports| exports.names.keys().copied());
        for name in sides.iter().flat_map(|side| side.scope.names()).chain(listed).collect::<BTreeSet<_>>() {
            let is_listed = |side: usize| exports[side].as_ref().map(|exports| exports.lists(name));
            if edit.differs(&sides, name) || is_listed(0) != is_listed(1) {
                edit.names.insert(name.into());
            }
        }
        let stars = |side: &Side| side.scope.stars.iter().map(|star| declaration(*side, star)).collect::<Vec<_>>();
        let shim = |side: &Side| {
            side.scope
                .history("__getattr__")
                .iter()
                .map(|shim| side.project.module(side.module).source(shim.statement).to_owned())
                .collect::<Vec<_>>()
        };
        edit.changes_stars = match &sides[..] {
            [old, new] => stars(old) != stars(new) || shim(old) != shim(new),
            _ => sides.iter().any(|side| !side.scope.stars.is_empty()),
        };
        edit
    }

    /// Also notes the members that differ, if the name is a class.
    fn differs<'s>(&mut self, sides: &[Side<'_, 's>], name: &str) -> bool {
        let declarations = |side: &Side| {
            side.scope.history(name).iter().map(|binding| declaration(*side, binding)).collect::<Vec<_>>()
        };
        let header_differs = sides.len() < 2 || declarations(&sides[0]) != declarations(&sides[1]);
        let classes = sides.iter().flat_map(|side| {
            side.scope.history(name).iter().filter_map(move |binding| match binding.kind {
                BindingKind::Class(def) => Some((*side, ClassRef { module: side.module, def })),
                _ => None,
            })
        });
        let classes: Vec<_> = classes.collect();
        let text = |(side, class): &(Side<'_, 's>, ClassRef)| side.project.module(side.module).source(class.def.span);
        let (old, new) = classes.split_at(classes.len() / 2);
        if !header_differs && old.iter().map(text).eq(new.iter().map(text)) {
            return false;
        }
        let mut differs = header_differs;
        if header_differs {
            for alone in classes.chunks(1) {
                self.compare_classes(alone, name);
            }
        } else {
            old.iter().zip(new).for_each(|(&old, &new)| differs |= self.compare_classes(&[old, new], name));
        }
        differs
    }

    fn compare_classes<'s>(&mut self, classes: &[(Side<'_, 's>, ClassRef<'s>)], name: &str) -> bool {
        let infos: Vec<_> = classes.iter().map(|(side, class)| side.project.class(*class)).collect();
        let with_infos = || classes.iter().map(|(side, _)| *side).zip(&infos);
        let bodies: Vec<_> = with_infos().map(|(side, info)| Side { scope: &info.scope, ..side }).collect();
        let instances: Vec<_> =
            with_infos().map(|(side, info)| Side { scope: side.project.instance_scope(info), ..side }).collect();
        let has_fields =
            with_infos().any(|(side, info)| info.style.fields.is_some() || side.project.is_named_tuple(info));
        let field_order = |side: &Side<'_, 's>| {
            side.scope
                .names()
                .filter(|name| side.scope.history(name).iter().all(|binding| binding.function().is_none()))
                .collect::<Vec<_>>()
        };
        let mut is_reshaped = classes.len() < 2 || (has_fields && field_order(&bodies[0]) != field_order(&bodies[1]));
        let mut differs = is_reshaped;
        for member in bodies.iter().chain(&instances).flat_map(|side| side.scope.names()).collect::<BTreeSet<_>>() {
            if self.differs(&bodies, member) | self.differs(&instances, member) {
                self.members.insert(member.into());
                differs = true;
                is_reshaped |=
                    bodies.iter().flat_map(|side| side.scope.history(member)).any(|binding| match binding.function() {
                        Some(def) => def
                            .decorators
                            .iter()
                            .filter_map(Expr::last_name)
                            .any(|decorator| decorator.starts_with("abstract")),
                        None => has_fields,
                    });
                if CONSTRUCTORS.contains(&member) {
                    self.constructed.insert(name.into());
                }
            }
        }
        if is_reshaped {
            self.reshaped.insert(name.into());
            self.constructed.insert(name.into());
        }
        differs
    }
}

/// Equal for two bindings that offer the same thing. A function's body and a class's are left out.
fn declaration(side: Side, binding: &Binding) -> (Condition, String) {
    let source = side.project.module(side.module);
    let text = match binding.kind {
        BindingKind::Function(def) => {
            let last_part =
                def.returns.as_ref().map(|returns| returns.span).or(def.params.last().map(|param| param.span));
            // A `/` may follow the last parameter.
            let last_kind = def.params.last().map(|param| param.kind);
            format!(
                "{} {last_kind:?} {}",
                source.source(def.span.to(last_part.unwrap_or(def.name_span))),
                def.is_generator
            )
        }
        BindingKind::Class(def) => {
            format!("{}({})", source.source(def.span.to(def.name_span)), unparse_args(&def.args))
        }
        BindingKind::Import(alias) => alias.name.to_string(),
        BindingKind::From(import) => {
            format!("{} {}", side.project.absolute_name(side.module, import.level, import.module), import.alias.name)
        }
        _ => format!("{} {}", binding.method.map_or("", |method| &method.name), source.source(binding.statement)),
    };
    (binding.condition, text)
}
