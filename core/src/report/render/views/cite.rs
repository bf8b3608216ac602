//! The sentences that stand, each with its passages, and the answer they leave. Diagnostics cover the rest.

use super::View;
use crate::citations::CiteDetail;
use crate::report::render::escape::{markdown, markdown_block, unwrapped};
use crate::report::render::page::{BOLD, DIM, GREEN, PLAIN, Page};

impl View for CiteDetail {
    fn command() -> &'static str {
        "cite"
    }

    fn text(&self, page: &mut Page) {
        for verdict in self.verdicts.iter().filter(|verdict| verdict.supported) {
            page.gap();
            let label = format!("supported[{}]", verdict.id);
            page.line(&[(GREEN, &label), (PLAIN, ": "), (BOLD, &unwrapped(&verdict.sentence))]);
            for quote in &verdict.evidence {
                page.line(&[(DIM, &format!("  [{}] ", quote.record)), (PLAIN, &unwrapped(&quote.text))]);
            }
        }
    }

    fn conclusion(&self, page: &mut Page) {
        if self.answer.is_empty() {
            return;
        }
        page.gap();
        page.line(&[(BOLD, "The answer as it stands:")]);
        for line in self.answer.lines() {
            page.line(&[(DIM, if line.is_empty() { ">" } else { "> " }), (PLAIN, line)]);
        }
    }

    fn markdown(&self) -> Vec<String> {
        let mut blocks = Vec::new();
        for verdict in self.verdicts.iter().filter(|verdict| verdict.supported) {
            blocks.push(format!("**Supported:** {}", markdown(&verdict.sentence)));
            let quotes = verdict.evidence.iter();
            blocks.extend(quotes.map(|quote| format!("> {}", markdown(&format!("[{}] {}", quote.record, quote.text)))));
        }
        if !blocks.is_empty() {
            blocks.insert(0, "### Supported sentences".to_owned());
        }
        if !self.answer.is_empty() {
            blocks.extend(["### The answer as it stands".to_owned(), markdown_block("text", &self.answer)]);
        }
        blocks
    }
}
