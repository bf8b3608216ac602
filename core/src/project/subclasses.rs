//! The project's classes that derive from a class.

use super::{ClassRef, Project};

impl<'s> Project<'s> {
    /// The subclasses whose body or methods bind `name`. Only files that mention the name are parsed.
    pub fn subclasses_defining(&self, base: ClassRef<'s>, name: &str) -> Vec<ClassRef<'s>> {
        let classes = self.mentioning(name).flat_map(|module| self.classes_in(module));
        let defines =
            |class: ClassRef<'s>| self.class(class).own(name).is_some() || self.assigned(class, name).is_some();
        classes.filter(|&class| class != base && self.is_subclass(class, base) && defines(class)).collect()
    }

    /// Whether any `class` statement, in a function too, names this class among its bases.
    pub fn is_subclassed(&self, base: ClassRef<'s>) -> bool {
        self.mentioning(&base.def.name).any(|module| {
            let text = self.module(module).text();
            super::mentions::occurrences(text, &base.def.name).any(|at| {
                let header = text[..at].rfind("class ").map(|start| &text[start..at]);
                header.is_some_and(|header| header.contains('(') && !header.contains(':'))
            })
        })
    }
}
