//! The report's diagnostics, each with its evidence, and what went unchecked.

use yew::prelude::*;

use crate::report::Diagnostic;
use crate::ui::components::{paged, prose, snippet};
use crate::ui::{Store, use_store};

#[component]
pub fn Diagnostics() -> Html {
    let (store, pages) = (use_store(), use_state(|| 0));
    let Some(report) = store.report() else { return Html::default() };
    let (cards, more) = paged(&report.diagnostics, &pages, |diagnostic| card(&store, diagnostic));
    html! { <>{ cards }{ more }</> }
}

#[component]
pub fn NotChecked() -> Html {
    let (store, pages) = (use_store(), use_state(|| 0));
    let Some(report) = store.report().filter(|report| !report.unchecked.is_empty()) else { return Html::default() };
    let (items, more) = paged(&report.unchecked, &pages, |item| {
        html! { <p class="quiet"><code>{ &item.path }</code>{ " " }{ prose(&item.reason) }</p> }
    });
    html! { <section class="card" aria-label="Not checked"><h3>{ "Not checked" }</h3>{ items }{ more }</section> }
}

fn card(store: &Store, diagnostic: &Diagnostic) -> Html {
    let severity = diagnostic.severity.name();
    html! {
        <article class={classes!("card", severity)}>
            <header><span class="badge">{ severity }</span><span class="rule">{ &diagnostic.rule }</span></header>
            <h3>{ prose(&diagnostic.message) }</h3>
            { snippet(store, &diagnostic.location, "") }
            <div class="evidence">
                { for diagnostic.evidence.iter().map(|evidence| snippet(store, &evidence.location, &evidence.note)) }
                if let Some(witness) = &diagnostic.witness {
                    <figure class="witness">
                        <figcaption>{ "Worked before; now fails or means something else" }</figcaption>
                        <pre>{ witness }</pre>
                    </figure>
                }
            </div>
            if let Some(help) = &diagnostic.help {
                <p class="quiet">{ prose(help) }</p>
            }
        </article>
    }
}
