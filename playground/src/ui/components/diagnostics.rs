//! The verdict's findings, each with its evidence, and what went unchecked.

use yew::prelude::*;

use super::{PlaceLink, prose, severity_name};
use crate::report::{Diagnostic, Location};
use crate::state::{Pane, State};
use crate::ui::use_store;

#[component]
pub fn Diagnostics() -> Html {
    let store = use_store();
    let Some(Ok(report)) = store.verdict() else { return Html::default() };
    html! {
        <>
            { for report.diagnostics.iter().map(|diagnostic| finding(&store, diagnostic)) }
            if !report.unchecked.is_empty() {
                <section class="card" aria-label="Not checked">
                    <h3>{ "Not checked" }</h3>
                    for item in &report.unchecked {
                        <p><code>{ &item.path }</code>{ " " }{ prose(&item.reason) }</p>
                    }
                </section>
            }
        </>
    }
}

fn finding(state: &State, diagnostic: &Diagnostic) -> Html {
    let severity = severity_name(diagnostic.severity);
    html! {
        <article class={classes!("card", "finding", severity)}>
            <header><span class="badge">{ severity }</span><span class="quiet">{ &diagnostic.rule }</span></header>
            <h3>{ prose(&diagnostic.message) }</h3>
            { snippet(state, &diagnostic.location, "") }
            { for diagnostic.evidence.iter().map(|evidence| snippet(state, &evidence.location, &evidence.note)) }
            if let Some(witness) = &diagnostic.witness {
                <figure class="witness">
                    <figcaption>{ "Worked before; now fails or means something else" }</figcaption>
                    <pre>{ witness }</pre>
                </figure>
            }
            if let Some(help) = &diagnostic.help {
                <p class="quiet">{ prose(help) }</p>
            }
        </article>
    }
}

fn snippet(state: &State, location: &Location, note: &str) -> Html {
    let place = state.place(location);
    let label = (place.pane == Pane::Before).then(|| format!("{}:{} (before)", place.name, place.line));
    html! {
        <figure>
            <figcaption><PlaceLink {place} {label} />{ " " }{ prose(note) }</figcaption>
            if !location.code.trim().is_empty() {
                <pre>{ location.code.trim() }</pre>
            }
        </figure>
    }
}
