use super::View;
use crate::check::{Bump, CheckDetail};

impl View for CheckDetail {
    fn command() -> &'static str {
        "check"
    }

    fn traces_edits(&self) -> bool {
        true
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
