//! A mutation tool's own score beside the honest one.

use yew::prelude::*;

use crate::ui::use_store;

#[component]
pub fn Scores() -> Html {
    let store = use_store();
    let Some(report) = store.report() else { return Html::default() };
    let counts = ["killed", "survived", "timeout", "no_coverage", "other"].map(|key| report.counts[key].to_string());
    let [killed, survived, timeout, uncovered, other] = counts;
    html! {
        <section class="card scores" aria-label="Scores">
            <h3>{ "Claimed against honest score" }</h3>
            { bar("Claimed", "warning", report.claimed_score) }
            { bar("Honest", "note", report.score) }
            <p class="quiet">
                { format!("{killed} killed, {survived} survived, {timeout} timed out, {uncovered} uncovered, {other} other. ") }
                { "Only a test that failed is a kill." }
            </p>
        </section>
    }
}

fn bar(label: &'static str, tone: &'static str, score: Option<f64>) -> Html {
    let figure = score.map_or("none".to_owned(), |score| format!("{score}%"));
    html! {
        <div class={classes!("score", tone)} role="img" aria-label={format!("{label} score: {figure}")}>
            <span>{ label }</span>
            <svg><rect width={format!("{}%", score.unwrap_or(0.0))} height="100%" /></svg>
            <strong>{ figure }</strong>
        </div>
    }
}
