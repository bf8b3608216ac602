//! The functions that were never called, by name: as notes they would be folded away.

use super::View;
use crate::contract::observe::ObserveDetail;
use crate::contract::observe::rules::UNEXERCISED_RULE;
use crate::report::Diagnostic;
use crate::report::render::escape::markdown_code;
use crate::report::render::page::{BOLD, PLAIN, Page};

const SHOWN: usize = 20;

impl View for ObserveDetail {
    fn command() -> &'static str {
        "contract observe"
    }

    fn repeats(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.rule == UNEXERCISED_RULE.id
    }

    fn conclusion(&self, page: &mut Page) {
        if self.unexercised.is_empty() || self.functions.is_empty() {
            return;
        }
        let shown = if page.options.verbose { usize::MAX } else { SHOWN };
        page.gap();
        page.line(&[(BOLD, "Never called")]);
        self.unexercised.iter().take(shown).for_each(|symbol| page.line(&[(PLAIN, "  "), (PLAIN, symbol)]));
        if self.unexercised.len() > shown {
            page.line(&[(PLAIN, &format!("  and {} more, which --verbose lists", self.unexercised.len() - shown))]);
        }
    }

    fn markdown(&self) -> Vec<String> {
        let names: Vec<String> = self.unexercised.iter().map(|symbol| markdown_code(symbol)).collect();
        if names.is_empty() { names } else { vec!["### Never called".to_owned(), names.join(", ")] }
    }
}
