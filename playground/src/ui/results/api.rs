//! The public API of the open file.

use yew::prelude::*;

use crate::request::Call;
use crate::state::{Pane, Place};
use crate::ui::components::{paged, place_link};
use crate::ui::use_store;

#[component]
pub fn PublicApi() -> Html {
    let (store, pages) = (use_store(), use_state(|| 0));
    let Some(Ok(report)) = store.answer(Call::ContractShow) else { return Html::default() };
    let Some((module, entries)) = report.entries.split_first() else { return Html::default() };
    let (rows, more) = paged(entries, &pages, |entry| {
        let is_member = entry.symbol.matches('.').count() > entry.module.matches('.').count() + 1;
        let place = Place { pane: Pane::After, path: entry.path.clone(), line: entry.line, column: 0 };
        html! {
            <li class={is_member.then_some("member")}>
                <span class="quiet">{ &entry.kind }</span>{ place_link(&store, place, &entry.signature) }
            </li>
        }
    });
    html! {
        <section class="card api" aria-label="Public API">
            <h3>{ "Public API of " }<code>{ &module.module }</code></h3>
            <ul>{ rows }</ul>
            { more }
            <p class="quiet">{ "In all: " }{ &report.summary }</p>
        </section>
    }
}
