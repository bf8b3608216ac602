//! The honest score beside the tool's own, and everything that was let through.

use super::View;
use crate::mutation::MutationDetail;
use crate::report::render::escape::{markdown, unwrapped};
use crate::report::render::page::{BOLD, PLAIN, Page};

impl View for MutationDetail {
    fn command() -> &'static str {
        "mutation"
    }

    fn conclusion(&self, page: &mut Page) {
        page.gap();
        for (label, text) in self.rows() {
            page.line(&[(BOLD, &format!("{label:<14}")), (PLAIN, &unwrapped(&text))]);
        }
    }

    fn markdown(&self) -> Vec<String> {
        let rows = self.rows().into_iter().map(|(label, text)| format!("- **{label}:** {}", markdown(&text)));
        vec!["### Scores".to_owned(), rows.collect::<Vec<_>>().join("\n")]
    }

    fn advice(&self) -> Option<String> {
        self.baseline.as_ref().map(|_| "The baseline is updated; commit it.".to_owned())
    }
}

impl MutationDetail {
    pub(super) fn rows(&self) -> Vec<(&'static str, String)> {
        let percent = |score: Option<f64>| score.map_or("none".to_owned(), |score| format!("{score}%"));
        let tools = if self.tools.is_empty() { String::new() } else { format!(" ({})", self.tools.join(", ")) };
        let other = [
            (self.other.false_kills, "falsely killed"),
            (self.other.crashed, "crashed"),
            (self.other.unviable, "unviable"),
            (self.other.skipped, "skipped"),
            (self.other.pending, "pending"),
        ];
        let other: Vec<String> = other.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")).collect();
        let other = if other.is_empty() { String::new() } else { format!(" ({})", other.join(", ")) };
        let mut rows = vec![
            ("Honest score", percent(self.score)),
            ("Tool's score", percent(self.claimed_score) + &tools),
            ("Mutants", format!("{}{other}", self.counts)),
        ];
        for mutant in &self.excused {
            rows.push(("Excused", format!("{}:{} ({}): {}", mutant.path, mutant.line, mutant.change, mutant.evidence)));
        }
        for package in &self.excluded {
            rows.push(("Excluded", format!("`{}` ({}): {}", package.package, package.counts, package.reason)));
        }
        rows
    }
}
