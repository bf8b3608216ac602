use yew::prelude::*;

use crate::report::Entry;
use crate::request::Call;
use crate::state::{Action, Pane, Place};
use crate::ui::components::{Diagnostics, DocumentPane, PlaceLink, Workbench};
use crate::ui::{on, use_store};

#[component]
pub fn ContractsPage() -> Html {
    let store = use_store();
    let hint = "Mend the code, edit the contract, or write the contract again from the code.";
    let results = html! { <><Diagnostics /><PublicApi /></> };
    html! {
        <Workbench question="Does INTERFACE.md still match the code?" {hint} {results}>
            <DocumentPane pane={Pane::Code} title="Code" noun="file" />
            <DocumentPane pane={Pane::Contracts} title="Contract" noun="contract">
                <button class="primary" onclick={on(&store, |_| Action::WriteContracts)}>
                    { "Write INTERFACE.md" }
                </button>
            </DocumentPane>
        </Workbench>
    }
}

#[component]
fn PublicApi() -> Html {
    let store = use_store();
    let Some(Ok(report)) = store.answer(Call::ContractShow) else { return Html::default() };
    let modules = report.entries.chunk_by(|a, b| a.module == b.module).map(|entries| {
        html! {
            <>
                <h4>{ &entries[0].module }</h4>
                <ul>{ for entries.iter().filter(|entry| entry.kind != "module").map(row) }</ul>
            </>
        }
    });
    html! {
        <section class="card api" aria-label="Public API">
            <h3>{ "Public API" }</h3>
            <p class="quiet">{ &report.summary }</p>
            { for modules }
        </section>
    }
}

fn row(entry: &Entry) -> Html {
    let is_member = entry.symbol.matches('.').count() > entry.module.matches('.').count() + 1;
    let place = Place { pane: Pane::Code, name: entry.path.clone(), line: entry.line };
    html! {
        <li class={classes!(is_member.then_some("member"))}>
            <span class="quiet">{ &entry.kind }</span>
            <PlaceLink {place} label={entry.signature.clone()} />
        </li>
    }
}
