//! The gate's view, without a claimed score: no other tool took part.

use super::View;
use crate::mutation::MutantCounts;
use crate::mutation::run::MutateDetail;
use crate::report::render::escape::{markdown, unwrapped};
use crate::report::render::page::{BOLD, PLAIN, Page};

impl View for MutateDetail {
    fn command() -> &'static str {
        "mutate"
    }

    fn conclusion(&self, page: &mut Page) {
        page.gap();
        for (label, text) in self.rows() {
            page.line(&[(BOLD, &format!("{label:<14}")), (PLAIN, &unwrapped(&text))]);
        }
    }

    fn markdown(&self) -> Vec<String> {
        let rows: Vec<_> =
            self.rows().iter().map(|(label, text)| format!("- **{label}:** {}", markdown(text))).collect();
        if rows.is_empty() { rows } else { vec![rows.join("\n")] }
    }
}

impl MutateDetail {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = self.0.rows();
        rows.retain(|(label, _)| self.0.counts != MutantCounts::default() && !label.starts_with("Tool"));
        rows
    }
}
