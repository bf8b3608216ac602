use super::{View, contract, modules};
use crate::check::{Bump, CheckDetail};
use crate::report::render::page::Page;

impl View for CheckDetail {
    fn command() -> &'static str {
        "check"
    }

    fn traces_edits(&self) -> bool {
        true
    }

    fn conclusion(&self, page: &mut Page) {
        modules::write(page, &self.modules);
        contract::write_edits(page, &self.contract_edits);
    }

    fn markdown(&self) -> Vec<String> {
        contract::edits_as_markdown(&self.contract_edits)
    }

    fn advice(&self) -> Option<String> {
        let bump = match self.version_bump? {
            Bump::Patch => "patch",
            Bump::Minor => "minor",
            Bump::Major => "major",
        };
        Some(format!("This change needs a {bump} version bump."))
    }
}
