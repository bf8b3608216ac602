//! The findings that were refuted or dismissed, each with its proof. Diagnostics cover the rest.

use super::View;
use crate::findings::{FindingVerdict, FindingsDetail, headline};
use crate::report::Evidence;
use crate::report::render::escape::{markdown, markdown_code, unwrapped};
use crate::report::render::page::{BOLD, DIM, GREEN, PLAIN, Page, YELLOW};
use crate::report::render::{caption, place};

impl View for FindingsDetail {
    fn command() -> &'static str {
        "findings"
    }

    fn text(&self, page: &mut Page) {
        for verdict in self.set_aside() {
            page.gap();
            let style = if verdict.is_pre_existing() { YELLOW } else { GREEN };
            page.line(&[(style, &label(verdict)), (PLAIN, ": "), (BOLD, &claim(verdict))]);
            page.line(&[(DIM, "  at "), (PLAIN, &stated_place(verdict))]);
            page.line(&[(PLAIN, "  "), (PLAIN, &unwrapped(&verdict.explanation))]);
            for Evidence { location, note } in &verdict.evidence {
                page.line(&[(DIM, "  --> "), (PLAIN, &caption(location, &unwrapped(note)))]);
                if !location.code.trim().is_empty() {
                    page.line(&[(DIM, "      | "), (PLAIN, location.code.trim())]);
                }
            }
            for assumption in &verdict.assumptions {
                page.line(&[(DIM, "  assumes: "), (PLAIN, &unwrapped(assumption))]);
            }
        }
    }

    fn markdown(&self) -> Vec<String> {
        let mut blocks = Vec::new();
        for verdict in self.set_aside() {
            blocks.push(format!("### {}", markdown(&label(verdict))));
            blocks.push(format!("{}: {}", markdown_code(&stated_place(verdict)), markdown(&claim(verdict))));
            let evidence = verdict.evidence.iter().map(|Evidence { location, note }| {
                let code = Some(location.code.trim()).filter(|code| !code.is_empty());
                let code = code.map_or(String::new(), |code| format!(": {}", markdown_code(code)));
                format!("\n- {} {}{code}", markdown_code(&place(location)), markdown(note))
            });
            let assumptions = verdict.assumptions.iter().map(|text| format!("\n- Assumes: {}", markdown(text)));
            let details: String = evidence.chain(assumptions).collect();
            blocks.push(format!("**Why:** {}{details}", markdown(&verdict.explanation)));
        }
        blocks
    }
}

impl FindingsDetail {
    fn set_aside(&self) -> impl Iterator<Item = &FindingVerdict> {
        self.verdicts.iter().filter(|verdict| !verdict.needs_fix() && !verdict.is_open())
    }
}

fn label(verdict: &FindingVerdict) -> String {
    if verdict.decision.is_some() { "dismissed".to_owned() } else { format!("refuted[{}]", verdict.reason) }
}

fn claim(verdict: &FindingVerdict) -> String {
    format!("{}: {}", verdict.id, headline(&verdict.finding.message))
}

fn stated_place(verdict: &FindingVerdict) -> String {
    let finding = &verdict.finding;
    let stated = if finding.line == 0 { finding.path.clone() } else { format!("{}:{}", finding.path, finding.line) };
    match &verdict.location {
        Some(location) if verdict.relocated => format!("{} (given as {stated})", place(location)),
        Some(location) => place(location),
        None => stated,
    }
}
