//! The answer in one word and one sentence.

use yew::prelude::*;

use super::prose;
use crate::report::{Outcome, Report, Severity, Status};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub outcome: Option<Outcome>,
    /// The outcome is for earlier text.
    pub busy: bool,
}

#[component]
pub fn Verdict(Props { outcome, busy }: &Props) -> Html {
    let ((tone, headline), summary, bump) = match outcome {
        None => (("waiting", "Checking…"), "Starting the analyser.", None),
        Some(Err(message)) => (("unknown", "Could not check"), message.as_str(), None),
        Some(Ok(report)) => (headline(report), report.summary.as_str(), report.version_bump.as_ref()),
    };
    html! {
        <section class={classes!("verdict", tone)} role="status" aria-label="Verdict" aria-busy={busy.to_string()}>
            <strong>{ headline }</strong>
            if let Some(bump) = bump {
                <span class="badge">{ format!("needs a {bump} version") }</span>
            }
            <p>
                { prose(summary) }
                if matches!(outcome, Some(Ok(report)) if report.passes_but_breaks()) {
                    { prose(" A library may mean this, so `greenproof check` warns and exits with 0.") }
                }
            </p>
        </section>
    }
}

fn headline(report: &Report) -> (&'static str, &'static str) {
    let warns = report.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Warning);
    match report.status {
        Status::Fail => ("error", "Fail"),
        Status::Inconclusive => ("unknown", "Inconclusive"),
        Status::Pass if report.passes_but_breaks() => ("error", "Breaks the API"),
        Status::Pass if warns => ("warning", "Pass, with warnings"),
        Status::Pass => ("pass", "Pass"),
    }
}
