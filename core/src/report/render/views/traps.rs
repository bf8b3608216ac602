//! The scenario's files, or what a review got right. Diagnostics cover what it got wrong.

use super::View;
use crate::findings::{PlantedKind, PlantedResult, TrapsDetail};
use crate::report::render::caption;
use crate::report::render::escape::markdown;
use crate::report::render::page::{GREEN, PLAIN, Page};

impl View for TrapsDetail {
    fn command() -> &'static str {
        "traps"
    }

    fn text(&self, page: &mut Page) {
        for (label, text) in self.lines() {
            page.line(&[(GREEN, label), (PLAIN, ": "), (PLAIN, &text)]);
        }
    }

    fn markdown(&self) -> Vec<String> {
        let items: Vec<_> = self.lines().iter().map(|(label, text)| format!("- {label}: {}", markdown(text))).collect();
        vec![items.join("\n")]
    }
}

impl TrapsDetail {
    fn lines(&self) -> Vec<(&'static str, String)> {
        let Some(score) = &self.score else { return self.files.keys().map(|path| ("file", path.clone())).collect() };
        let success = |planted: &PlantedResult| {
            let text = caption(&planted.location, &planted.description);
            match (planted.kind, planted.findings.is_empty()) {
                (PlantedKind::Bug, false) => Some(("caught", format!("{text} ({})", planted.findings.join(", ")))),
                (PlantedKind::Trap, true) => Some(("avoided", text)),
                _ => None,
            }
        };
        score.planted.iter().filter_map(success).collect()
    }
}
