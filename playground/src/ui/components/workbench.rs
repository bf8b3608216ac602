//! The layout that all pages share: a question, its verdict, the editors and the evidence.

use yew::prelude::*;

use super::prose;
use super::verdict::Verdict;
use crate::state::Action;
use crate::ui::{on, use_store};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub question: AttrValue,
    /// Something to try on the example.
    pub hint: AttrValue,
    pub results: Html,
    /// The editors.
    pub children: Html,
}

#[component]
pub fn Workbench(props: &Props) -> Html {
    let store = use_store();
    let busy = store.wanted().is_some();
    html! {
        <main class="workbench">
            <div class="intro">
                <h2>{ &props.question }</h2>
                <p class="quiet">{ prose(&props.hint) }</p>
                <button onclick={on(&store, |_| Action::ResetExample)}>{ "Reset example" }</button>
            </div>
            <Verdict outcome={store.verdict().cloned()} {busy} />
            <div class="editors">{ props.children.clone() }</div>
            <section class="results" aria-label="Evidence" aria-busy={busy.to_string()} tabindex="0">
                { props.results.clone() }
            </section>
        </main>
    }
}
