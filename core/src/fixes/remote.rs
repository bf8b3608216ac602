//! A fix outside the finding's function: in a constant or a function that it uses, in its constructor, in a caller.

use super::clauses::share;
use super::edit::{Edit, Shape};
use super::related::Target;
use super::site::Site;
use super::wording::{is_telling, mentions};
use crate::behaviour::Part;
use crate::python::is_dunder;

impl Target<'_, '_, '_> {
    /// The message spells out the name of another definition in the file, and not because the faulty code uses it.
    pub(super) fn is_also_asked_for(&self, edit: &Edit) -> bool {
        let (name, code) = (edit.owner(), self.code);
        let is_no_prose = name.trim_matches('_').contains('_');
        let own = if code.is_in_function { code.region } else { code.span };
        (edit.is_constant() || (edit.part() == Part::Definition && edit.shape == Shape::Added))
            && edit.path == self.anchor.location.path
            && is_no_prose
            && (self.anchor.wording.has(name) || self.anchor.finding.message.contains(&name.replace('_', "-")))
            && !mentions(code.source.source(own), name)
    }

    pub(super) fn is_remote(&self, edit: &Edit) -> bool {
        let (wording, text) = (&self.anchor.wording, self.code.source.source(self.code.span));
        let is_named = |name: &str| !self.code.owners.contains(&name) && is_telling(name) && wording.names(name);
        let has_wording = self.score(edit) > 1;
        let checks_it = |site: &Site| site.names.variables.iter().any(|name| is_named(name) && mentions(text, name));
        if matches!(edit.owner(), "__init__" | "__post_init__") && edit.sites().any(checks_it) {
            return true;
        }
        if edit.part() == Part::Import || (edit.part() == Part::Definition && edit.shape == Shape::Added) {
            let is_own_module = self.code.successor.as_ref().is_some_and(|(module, _)| *module == edit.site().module);
            let is_wanted = |name: &&str| {
                let is_hook = is_dunder(name) && self.is_in_class(edit) && has_wording;
                is_hook || (wording.has(name) && (mentions(text, name) || is_own_module))
            };
            let own = if edit.part() == Part::Import { edit.site().names.writes.clone() } else { vec![edit.owner()] };
            return own.iter().any(is_wanted);
        }
        let is_used = !self.code.is_broad && mentions(text, edit.owner());
        match edit.is_constant() {
            true => is_named(edit.owner()) || (is_used && (self.named.is_empty() || has_wording)),
            false => {
                (is_named(edit.owner()) && (is_used || has_wording))
                    || (has_wording && (is_used || (self.is_in_caller(edit) && edit.shape != Shape::Tweaked)))
                    || (self.is_in_class(edit) && edit.sites().any(|site| share(&site.names.writes, &self.named)))
            }
        }
    }

    pub(super) fn is_in_caller(&self, edit: &Edit) -> bool {
        self.code.owners.last().is_some_and(|owner| mentions(edit.new_text, owner))
    }

    fn is_in_class(&self, edit: &Edit) -> bool {
        edit.difference.symbol.rsplit('.').nth(1).is_some_and(|class| self.code.owners.contains(&class))
    }
}
