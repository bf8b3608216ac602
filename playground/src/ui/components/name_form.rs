//! Asks for the name of a new or renamed document.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::state::Documents;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// The name to start from, which may be kept.
    pub initial: AttrValue,
    pub documents: Documents,
    /// Receives the name, or nothing if there is no change.
    pub on_close: Callback<Option<String>>,
}

#[component]
pub fn NameForm(props: &Props) -> Html {
    let input = use_node_ref();
    let objection = use_state(|| None::<String>);
    use_effect_with((input.clone(), props.initial.clone()), |(input, initial)| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.set_value(initial);
            input.focus().ok();
        }
    });

    let onsubmit = {
        let (input, objection, initial) = (input.clone(), objection.clone(), props.initial.clone());
        let (documents, on_close) = (props.documents.clone(), props.on_close.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let name = input.cast::<HtmlInputElement>().map(|input| input.value().trim().to_owned());
            let name = name.unwrap_or_default();
            match documents.objection(&name) {
                None => on_close.emit(Some(name)),
                Some(_) if !name.is_empty() && name == *initial => on_close.emit(None),
                reason => objection.set(reason),
            }
        }
    };
    let on_close = props.on_close.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            on_close.emit(None);
        }
    };
    html! {
        <form class="naming" {onsubmit} {onkeydown}>
            <label>{ "Name" }<input ref={input} spellcheck="false" autocapitalize="off" autocomplete="off" /></label>
            <button type="submit" class="primary">{ "Save" }</button>
            <button type="button" onclick={props.on_close.reform(|_| None)}>{ "Cancel" }</button>
            if let Some(objection) = &*objection {
                <p role="alert">{ objection }</p>
            }
        </form>
    }
}
