//! The table of finding to change.

use super::View;
use crate::findings::headline;
use crate::fixes::{FaultState, FixesDetail, MappedFinding};
use crate::report::render::escape::{markdown, markdown_code, unwrapped};
use crate::report::render::page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::report::render::place;
use crate::report::{Diagnostic, Side};

const NO_CHANGE: &str = "no change";

impl View for FixesDetail {
    fn command() -> &'static str {
        "fixes"
    }

    fn repeats(&self, diagnostic: &Diagnostic) -> bool {
        crate::behaviour::rules::ALL.iter().any(|rule| rule.id == diagnostic.rule)
    }

    fn text(&self, page: &mut Page) {
        for row in &self.mapping {
            page.gap();
            page.line(&[(BOLD, &row.finding), (DIM, &format!(" {} ", origin(row))), (PLAIN, &headline(&row.message))]);
            let places: Vec<_> = row.changes.iter().map(|change| place(&change.location)).collect();
            let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
            for (change, place) in row.changes.iter().zip(places) {
                let (link, place) = (format!("  {:7}  ", change.link.label()), format!("{place:width$}  "));
                page.line(&[(GREEN, &link), (DIM, &place), (PLAIN, &unwrapped(&change.message))]);
            }
            if row.changes.is_empty() {
                page.line(&[(PLAIN, "  "), (RED, NO_CHANGE)]);
            }
            if let Some(fault) = &row.fault {
                let style = match fault.state {
                    FaultState::Gone => GREEN,
                    FaultState::Remains => RED,
                    FaultState::NeverThere | FaultState::Unproven => YELLOW,
                };
                let explanation = format!(": {}", unwrapped(&fault.explanation));
                page.line(&[(PLAIN, "  "), (style, fault.state.label()), (PLAIN, &explanation)]);
                for assumption in &fault.assumptions {
                    page.line(&[(DIM, &format!("    assumes: {}", unwrapped(assumption)))]);
                }
            }
        }
    }

    fn markdown(&self) -> Vec<String> {
        if self.mapping.is_empty() {
            return Vec::new();
        }
        let mut table = vec!["| Finding | Link | Where | Change |".to_owned(), "|---|---|---|---|".to_owned()];
        for row in &self.mapping {
            let mut finding = format!(
                "{} {}: {}",
                markdown(&row.finding),
                markdown_code(&origin(row)),
                markdown(&headline(&row.message))
            );
            let mut add = |link: &str, place: String, what: String| {
                let cells = [std::mem::take(&mut finding), link.to_owned(), place, what];
                table.push(format!("| {} |", cells.map(|cell| in_table(&cell)).join(" | ")));
            };
            for change in &row.changes {
                add(change.link.label(), markdown_code(&place(&change.location)), markdown(&change.message));
            }
            if row.changes.is_empty() {
                add("", String::new(), format!("**{NO_CHANGE}**"));
            }
            if let Some(fault) = &row.fault {
                let assumptions = fault.assumptions.iter().map(|assumption| format!(" (assumes: {assumption})"));
                let explanation = markdown(&format!("{}{}", fault.explanation, assumptions.collect::<String>()));
                add("", String::new(), format!("**{}**: {explanation}", fault.state.label()));
            }
        }
        vec!["### Findings and their changes".to_owned(), table.join("\n")]
    }
}

/// Every finding is of the earlier state, so that goes unsaid.
fn origin(row: &MappedFinding) -> String {
    place(&row.location.clone().on(Side::After))
}

/// A table ends a cell at each `|` with no backslash before it, even inside code.
fn in_table(cell: &str) -> String {
    cell.replace("\\|", "|").replace('|', "\\|")
}
