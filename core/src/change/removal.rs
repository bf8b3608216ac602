//! Whether a name that existed before a change is really gone.
//!
//! Dynamic code can supply any name. But if the same code was there while the name was still spelled out in a
//! definition, it is not what supplies that name now.

use super::Comparison;
use crate::project::{ClassRef, Doubt, Member, ModuleId, Project};
use crate::python::Function;

/// No code defines it, so looking it up shows which doubts a module or class raises.
const UNUSED_NAME: &str = "no such name";

impl<'s> Comparison<'s> {
    /// `found` is the result of looking `name` up in `new`.
    pub fn is_gone_from_module(&self, old: ModuleId, new: ModuleId, name: &str, found: &Member) -> bool {
        let stars = |project: &Project<'s>, module| {
            let foreign = project.scope(module).stars.iter().filter(|star| project.star_source(module, star).is_none());
            foreign.map(|star| project.module(module).source(star.statement).to_owned()).collect::<Vec<_>>()
        };
        let had_doubt =
            |doubt| matches!(self.before.module_member(old, UNUSED_NAME), Member::Unknown(earlier) if earlier == doubt);
        match found {
            Member::Missing => true,
            Member::Unknown(Doubt::Dynamic) => had_doubt(Doubt::Dynamic) && !self.after.quotes(new, name),
            // The package lost its `__init__.py`, and with it every name but its submodules.
            Member::Unknown(Doubt::Foreign) if !self.after.info(new).has_source() => self.before.info(old).has_source(),
            Member::Unknown(Doubt::Foreign) => {
                let renamed = self.before.scope(old).history(name).last().and_then(|binding| binding.function());
                let scope = self.after.scope(new);
                let mut added = scope
                    .names()
                    .filter(|name| self.before.scope(old).get(name).is_none())
                    .flat_map(|name| scope.history(name));
                stars(&self.before, old) == stars(&self.after, new)
                    && renamed.is_some_and(|def| {
                        added.any(|binding| {
                            binding.function().is_some_and(|twin| self.is_renamed((old, def), (new, twin)))
                        })
                    })
            }
            _ => false,
        }
    }

    /// `found` is the result of looking `name` up on an instance of `new`.
    pub fn is_gone_from_class(&self, old: ClassRef<'s>, new: ClassRef<'s>, name: &str, found: &Member) -> bool {
        let (before, after) = (self.before.class(old), self.after.class(new));
        let is_quoted = || after.lineage().any(|class| self.after.quotes(class.module, name));
        let decorators = |class: ClassRef| class.def.decorators.len();
        match found {
            Member::Missing => true,
            Member::Unknown(Doubt::Dynamic) => {
                matches!(self.before.instance_member(old, UNUSED_NAME), Member::Unknown(Doubt::Dynamic))
                    && decorators(old) == decorators(new)
                    && !is_quoted()
            }
            // It may have overridden a method of the unknown base, but an override cannot take another name.
            Member::Unknown(Doubt::Foreign) => {
                before.externals().eq(after.externals())
                    && !is_quoted()
                    && self.renamed_method(old, new, name).is_some()
            }
            _ => false,
        }
    }

    /// The new method of `new` or its bases that is the old method `name` under another name.
    pub fn renamed_method(&self, old: ClassRef<'s>, new: ClassRef<'s>, name: &str) -> Option<(ModuleId, &'s Function)> {
        let symbol = self.before.class(old).lineage().find_map(|class| self.before.class(class).own(name))?;
        let def = symbol
            .primary()
            .function()
            .filter(|def| !self.before.module(symbol.module()).source(def.span).contains("super("))?;
        self.after.class(new).lineage().find_map(|class| {
            let scope = std::rc::Rc::clone(&self.after.class(class).scope);
            let added = scope.names().filter(|name| !self.before.instance_member(old, name).exists());
            let mut twins = added.filter_map(|name| scope.history(name).first()?.function());
            twins
                .find(|twin| self.is_renamed((symbol.module(), def), (class.module, twin)))
                .map(|twin| (class.module, twin))
        })
    }

    /// Whether two functions have the same text, but for their names.
    pub fn is_renamed(&self, old: (ModuleId, &Function), new: (ModuleId, &Function)) -> bool {
        let text = |project: &Project, (module, def): (ModuleId, &Function)| {
            let words = project.module(module).source(def.span).split(|c: char| !c.is_alphanumeric() && c != '_');
            words.filter(|word| !word.is_empty() && *word != old.1.name && *word != new.1.name).collect::<String>()
        };
        text(&self.before, old) == text(&self.after, new)
    }
}
