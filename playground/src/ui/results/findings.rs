//! A review's findings, each with its verdict and its proof.

use yew::prelude::*;

use crate::report::Verdict;
use crate::state::{Action, Job};
use crate::ui::components::{paged, place_link, prose, snippet};
use crate::ui::{Store, use_store};

#[component]
pub fn Findings() -> Html {
    let (store, pages) = (use_store(), use_state(|| 0));
    let Some(report) = store.report() else { return Html::default() };
    let (cards, more) = paged(&report.verdicts, &pages, |verdict| card(&store, verdict));
    html! {
        <>
            { cards }
            { more }
            if report.plan.as_array().is_some_and(|plan| !plan.is_empty()) {
                <button class="more" onclick={store.on_click(Action::FixPlan)}>{ "Fix what was confirmed" }</button>
            }
        </>
    }
}

fn card(store: &Store, verdict: &Verdict) -> Html {
    let finding = &verdict.finding;
    let decide = |decision, label: &'static str| {
        let onclick = store.on_click(Action::Run(Job::Decide(decision, finding.id.clone())));
        html! { <button {onclick}>{ label }</button> }
    };
    let place = match &verdict.location {
        Some(at) => place_link(store, store.place(at), &format!("{}:{}", at.path, at.line)),
        None => html! { <span class="place">{ format!("{}:{}", finding.path, finding.line) }</span> },
    };
    html! {
        <article class={classes!("card", verdict.tone())} aria-label={format!("Finding {}", finding.id)}>
            <header>
                <b>{ &finding.id }</b>
                <span class="badge">{ verdict.ruling() }</span>
                if let Some(first) = &verdict.duplicate_of {
                    <span class="rule">{ format!("same cause as {first}") }</span>
                } else {
                    <span class="rule">{ &verdict.reason }</span>
                }
                { place }
            </header>
            <blockquote>{ prose(&finding.message) }</blockquote>
            <h3>{ prose(&verdict.explanation) }</h3>
            <div class="evidence">
                { for verdict.evidence.iter().map(|evidence| snippet(store, &evidence.location, &evidence.note)) }
            </div>
            for assumption in &verdict.assumptions {
                <p class="quiet">{ "Assumes: " }{ prose(assumption) }</p>
            }
            if verdict.verdict == "undecided" {
                <footer>{ decide("accept", "Accept as real") }{ decide("dismiss", "Dismiss") }</footer>
            }
        </article>
    }
}
