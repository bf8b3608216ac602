use yew::prelude::*;

use crate::report::{Quote, Sentence};
use crate::state::{Pane, Place};
use crate::ui::components::{DocumentPane, PlaceLink, Workbench, prose};
use crate::ui::use_store;

#[component]
pub fn CitationsPage() -> Html {
    let hint = "Change `5 times` to `3 times`, and that sentence stands. Cite a record by its name in brackets.";
    html! {
        <Workbench question="Is each sentence backed by what it cites?" {hint} results={html! { <Sentences /> }}>
            <DocumentPane pane={Pane::Answer} title="Answer" />
            <DocumentPane pane={Pane::Records} title="Records" noun="record" />
        </Workbench>
    }
}

#[component]
fn Sentences() -> Html {
    let store = use_store();
    let Some(Ok(report)) = store.verdict() else { return Html::default() };
    html! {
        if !report.verdicts.is_empty() {
            { for report.verdicts.iter().map(sentence) }
            <section class="card" aria-label="Checked answer">
                <h3>{ "Checked answer" }</h3>
                <p class="verbatim">{ &report.answer }</p>
            </section>
        }
    }
}

fn sentence(sentence: &Sentence) -> Html {
    let (tone, label) = if sentence.supported { ("pass", "stands") } else { ("error", "withheld") };
    html! {
        <article class={classes!("card", "finding", tone)}>
            <header><span class="badge">{ label }</span><span class="quiet">{ prose(&sentence.reason) }</span></header>
            <h3>{ &sentence.sentence }</h3>
            { for sentence.evidence.iter().map(quote) }
        </article>
    }
}

fn quote(quote: &Quote) -> Html {
    let place = Place { pane: Pane::Records, name: quote.record.clone(), line: quote.line };
    html! {
        <figure>
            <figcaption><PlaceLink {place} /></figcaption>
            <blockquote>{ &quote.text }</blockquote>
        </figure>
    }
}
