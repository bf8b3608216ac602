//! The verdict's findings, each with its evidence, and what went unchecked.

use yew::prelude::*;

use super::{PlaceLink, prose, severity_name};
use crate::report::{Diagnostic, Location};
use crate::state::State;
use crate::ui::use_store;

#[component]
pub fn Diagnostics() -> Html {
    let store = use_store();
    let Some(Ok(report)) = store.verdict() else { return Html::default() };
    html! {
        <>
            { for report.diagnostics.chunk_by(same_fault).map(|group| finding(&store, group)) }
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

/// A re-exported object is reported once for each of its public paths.
fn same_fault(a: &Diagnostic, b: &Diagnostic) -> bool {
    (&a.rule, &a.location, &a.message) == (&b.rule, &b.location, &b.message)
}

fn finding(state: &State, group: &[Diagnostic]) -> Html {
    let diagnostic = &group[0];
    let symbols: Vec<_> = group.iter().filter_map(|diagnostic| diagnostic.symbol.as_deref()).collect();
    let severity = severity_name(diagnostic.severity);
    html! {
        <article class={classes!("card", "finding", severity)}>
            <header>
                <span class="badge">{ severity }</span>
                <span class="quiet">{ &diagnostic.rule }</span>
                <code class="quiet">{ symbols.join(", ") }</code>
            </header>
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
    html! {
        <figure>
            <figcaption><PlaceLink {place} />{ " " }{ prose(note) }</figcaption>
            if !location.code.trim().is_empty() {
                <pre>{ location.code.trim() }</pre>
            }
        </figure>
    }
}
