//! Asks for the path of a new or renamed file.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::state::{Action, Pane};
use crate::ui::use_store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: Pane,
    pub renames: bool,
    pub on_close: Callback<()>,
}

#[component]
pub fn NameForm(&Props { pane, renames, ref on_close }: &Props) -> Html {
    let store = use_store();
    let input = use_node_ref();
    let objection = use_state(|| None::<String>);
    let initial = if renames { store.path(pane) } else { String::new() };
    use_effect_with((input.clone(), initial.clone()), |(input, initial)| {
        let opener = gloo::utils::document().active_element();
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.set_value(initial);
            input.focus().ok();
        }
        move || drop(opener.map(|opener| opener.unchecked_into::<HtmlElement>().focus()))
    });

    let onsubmit = {
        let (input, objection, on_close) = (input.clone(), objection.clone(), on_close.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let path =
                input.cast::<HtmlInputElement>().map(|input| input.value().trim().to_owned()).unwrap_or_default();
            match store.objection(pane, &path) {
                None => store.dispatch.emit(if renames { Action::Rename(pane, path) } else { Action::Add(pane, path) }),
                Some(_) if renames && path == initial => {}
                reason => return objection.set(reason),
            }
            on_close.emit(());
        }
    };
    let onkeydown = on_close.filter_reform(|event: KeyboardEvent| (event.key() == "Escape").then_some(()));
    html! {
        <form class="naming" {onsubmit} onkeydown={move |event| { onkeydown.emit(event); }}>
            <input ref={input} aria-label="Path" placeholder="shop/tax.py" spellcheck="false" autocapitalize="off" />
            <button type="submit" class="primary">{ if renames { "Rename" } else { "Add" } }</button>
            <button type="button" onclick={on_close.reform(|_| ())}>{ "Cancel" }</button>
            if let Some(objection) = &*objection {
                <p role="alert">{ objection }</p>
            }
        </form>
    }
}
