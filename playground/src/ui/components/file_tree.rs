//! The files of both sides, with what changed and what is at fault. It is one Tab stop, used with the arrow keys.

use std::collections::BTreeMap;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::controls::{Icon, icon, icon_button};
use super::name_form::NameForm;
use crate::outline::{Outline, Row, SMALL_PROJECT, outline};
use crate::state::{Action, Pane, View};
use crate::ui::use_store;

const MAX_ROWS: usize = 400;

#[component]
pub fn FileTree() -> Html {
    let store = use_store();
    let (toggled, filter, is_adding) = (use_state(BTreeMap::new), use_state(String::new), use_state(|| false));
    let Outline { mut rows, files } = outline(&store, &toggled, &filter);
    let left_out = rows.len().saturating_sub(MAX_ROWS);
    rows.truncate(MAX_ROWS);
    let rows: Rc<[Row]> = rows.into();

    let activate = Callback::from({
        let (toggled, dispatch) = (toggled.clone(), store.dispatch.clone());
        move |row: Row| match row.is_open {
            Some(is_open) => {
                toggled.set(toggled.iter().map(|(a, b)| (a.clone(), *b)).chain([(row.path, !is_open)]).collect())
            }
            None => dispatch.emit(Action::Open(row.path)),
        }
    });
    let workspace = store.workspace();
    let is_shown =
        |row: &Row| row.path == *workspace.open || (store.view == View::Contracts && row.path == *workspace.contract);
    let tab_stop = rows.iter().position(is_shown).unwrap_or(0);
    let item = |(index, row): (usize, &Row)| {
        let onclick = activate.reform({
            let rows = rows.clone();
            move |_| rows[index].clone()
        });
        let onkeydown = {
            let (rows, activate) = (rows.clone(), activate.clone());
            move |event| steer(&event, &rows, index, &activate)
        };
        let traits = [Some(row.name()), row.change, row.severity.map(|severity| severity.name())];
        html! {
            <li key={row.path.as_str()} role="treeitem" title={row.path.clone()}
                aria-level={(row.depth + 1).to_string()}
                aria-label={traits.into_iter().flatten().collect::<Vec<_>>().join(", ")}
                aria-expanded={row.is_open.map(|is_open| is_open.to_string())}
                aria-selected={is_shown(row).to_string()} tabindex={if index == tab_stop { "0" } else { "-1" }}
                class={classes!(row.change, row.severity.map(|severity| severity.name()))} {onclick} {onkeydown}>
                { icon(Icon::CHEVRON) }
                <span>{ row.name() }</span>
                <i />
            </li>
        }
    };
    let oninput = {
        let filter = filter.clone();
        move |event: InputEvent| filter.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let set_adding = |value: bool| {
        let is_adding = is_adding.clone();
        move || is_adding.set(value)
    };
    let (start, close) = (set_adding(true), set_adding(false));
    html! {
        <section class="files" aria-label="Files">
            <header>
                <h3>{ "Files" }</h3>
                <span class="quiet">{ files }</span>
                { icon_button(Icon::PLUS, "Add a file", Callback::from(move |_| start())) }
            </header>
            if *is_adding {
                <NameForm pane={Pane::After} renames=false on_close={move |()| close()} />
            }
            if files > SMALL_PROJECT || !filter.is_empty() {
                <input type="search" aria-label="Find a file" placeholder="Find a file" {oninput} />
            }
            if rows.is_empty() {
                <p class="quiet">{ if files == 0 { "Add a file, or drop a project." } else { "No path matches." } }</p>
            } else {
                <ul role="tree" aria-label="Files" aria-multiselectable={(store.view == View::Contracts).to_string()}>
                    { for rows.iter().enumerate().map(item) }
                </ul>
            }
            if left_out > 0 {
                <p class="quiet">{ format!("{left_out} more. Type part of a path to find one.") }</p>
            }
        </section>
    }
}

fn steer(event: &KeyboardEvent, rows: &[Row], index: usize, activate: &Callback<Row>) {
    let row = &rows[index];
    let target = match (event.key().as_str(), row.is_open) {
        ("Enter" | " ", _) | ("ArrowRight", Some(false)) | ("ArrowLeft", Some(true)) => {
            activate.emit(row.clone());
            index
        }
        ("ArrowDown", _) | ("ArrowRight", Some(true)) => index + 1,
        ("ArrowUp", _) => index.saturating_sub(1),
        ("ArrowLeft", _) => rows[..index].iter().rposition(|above| above.depth < row.depth).unwrap_or(index),
        ("Home", _) => 0,
        ("End", _) => rows.len() - 1,
        _ => return,
    };
    event.prevent_default();
    let selector = format!("[role=tree] > :nth-child({})", target + 1);
    if let Ok(Some(item)) = gloo::utils::document().query_selector(&selector) {
        item.unchecked_into::<HtmlElement>().focus().ok();
    }
}
