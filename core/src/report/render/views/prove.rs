//! One line for each rule that was tried.

use super::View;
use crate::prove::{Proof, ProofState, ProveDetail};
use crate::report::render::escape::{markdown, markdown_code, unwrapped};
use crate::report::render::page::{DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::settings::level_name;

impl View for ProveDetail {
    fn command() -> &'static str {
        "prove"
    }

    fn text(&self, page: &mut Page) {
        for proof in &self.proofs {
            let style = match proof.state {
                ProofState::Proven => GREEN,
                ProofState::Unused => DIM,
                ProofState::Undecided => YELLOW,
                _ => RED,
            };
            let name = format!("{:<18}{:<21}", proof.gate, proof.rule);
            page.line(&[(style, &format!("{:<10}", state(proof))), (PLAIN, &name), (DIM, &unwrapped(&result(proof)))]);
            if page.options.verbose && proof.severity.is_some() && proof.state == ProofState::Proven {
                page.line(&[(PLAIN, &format!("{:<10}{}", "", unwrapped(&proof.evidence)))]);
            }
        }
    }

    fn markdown(&self) -> Vec<String> {
        let rows = self.proofs.iter().map(|proof| {
            let (gate, rule) = (markdown_code(&proof.gate), markdown_code(&proof.rule));
            format!("\n| {gate} | {rule} | {} | {} |", state(proof), markdown(&result(proof)))
        });
        let table = format!("| Gate | Rule | State | Result |\n|---|---|---|---|{}", rows.collect::<String>());
        if self.proofs.is_empty() { Vec::new() } else { vec![table] }
    }
}

fn state(proof: &Proof) -> &'static str {
    match proof.state {
        ProofState::Proven => "proven",
        ProofState::Disabled => "disabled",
        ProofState::Blind => "blind",
        ProofState::Undecided => "undecided",
        ProofState::Stuck => "stuck",
        ProofState::Unused => "unused",
    }
}

fn result(proof: &Proof) -> String {
    let place = if proof.path.is_empty() { "its example" } else { &proof.path };
    match (proof.state, proof.severity) {
        (ProofState::Proven, Some(_)) => {
            format!("{} on a fault in {place}, silent without it", level_name(proof.severity))
        }
        _ => proof.evidence.clone(),
    }
}
