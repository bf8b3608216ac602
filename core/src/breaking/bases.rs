//! The base classes that a class has lost.

use super::Differ;
use crate::api::is_public_member;
use crate::project::{Ancestor, ClassInfo, ClassRef, Member, ModuleId, Value, known};
use crate::python::last_name;

/// Bases that say nothing to `isinstance`, or nothing that users rely on.
const MARKER_BASES: [&str; 4] = ["abc.ABC", "typing.Generic", "typing.Protocol", "typing.TypedDict"];

impl<'s> Differ<'_, 's> {
    /// The names of the public bases that `isinstance` no longer finds. What a lost base itself inherits goes unsaid.
    pub(super) fn lost_bases(&self, was: &ClassInfo<'s>, is: &ClassInfo<'s>) -> Vec<String> {
        let is_new_and_foreign = |base| known::class_has(base, "").is_none() && !was.externals().any(|old| old == base);
        if is.ancestors.contains(&Ancestor::Unknown) || is.externals().any(is_new_and_foreign) {
            return Vec::new();
        }
        let mut lost = Vec::new();
        let mut implied: Vec<Ancestor<'s>> = Vec::new();
        for ancestor in was.ancestors.iter().skip(1) {
            match ancestor {
                _ if implied.contains(ancestor) => {}
                Ancestor::Class(base) if !self.derives_from(is, &base.def.name) && self.is_missed(*base, is) => {
                    lost.push(base.def.name.to_string());
                    implied.extend(self.old.class(*base).ancestors.iter().cloned());
                }
                Ancestor::External(base) if !MARKER_BASES.contains(&base.as_str()) => {
                    let name = if base == "typing.NamedTuple" { "tuple" } else { last_name(base) };
                    lost.extend((!self.derives_from(is, name)).then(|| name.to_owned()));
                }
                _ => {}
            }
        }
        lost
    }

    /// By inheritance, or by registration with an abstract base.
    fn derives_from(&self, class: &ClassInfo<'s>, base: &str) -> bool {
        let is_registered = |class: ClassRef| {
            let source = self.new.module(class.module);
            source.mentions(&format!("{base}.register({})", class.def.name))
                || source.mentions(&format!("@{base}.register"))
        };
        class.lineage().any(|class| class.def.name == base)
            || class.lineage().any(is_registered)
            || class.externals().flat_map(known::implied_bases).any(|implied| last_name(implied) == base)
    }

    /// Whether users can tell that a class no longer has this base of the earlier side.
    fn is_missed(&self, base: ClassRef<'s>, class: &ClassInfo<'s>) -> bool {
        let Some(module) = self.offered_by(base) else { return false };
        let successor = self.comparison.counterpart(self.old, module);
        match successor.map_or(Member::Missing, |module| self.new.module_member(module, &base.def.name)) {
            // It is reported as removed. That says it all, unless the class lost members with it.
            Member::Missing => {
                let info = self.old.class(base);
                let mut members = info.scope.names().filter_map(|name| info.own(name));
                members.any(|member| {
                    is_public_member(member.name, &member.primary())
                        && matches!(self.new.instance_member(class.class, member.name), Member::Missing)
                })
            }
            member => {
                matches!(self.new.value_of(member), Value::Class(typed) if !self.new.is_subclass(class.class, typed.class))
            }
        }
    }

    /// The nearest public module by which users could name a class of the earlier side.
    fn offered_by(&self, class: ClassRef<'s>) -> Option<ModuleId> {
        let name = Some(class.def.name.as_str()).filter(|name| !name.starts_with('_'))?;
        let mut modules = std::iter::successors(Some(class.module), |&module| self.old.sources.layout.parent(module));
        modules.find(|&module| self.old.sources.is_public(module) && self.old.module_member(module, name).exists())
    }
}
