//! One message at the foot of the page, and the progress of opening a project.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{Icon, icon_button};
use super::prose;
use crate::state::{Action, Notice, Opening};
use crate::ui::{Store, host, use_store};

#[component]
pub fn NoticeBar() -> Html {
    let store = use_store();
    let content = match (&store.opening, &store.notice) {
        (Some(opening), _) => progress(&store, opening),
        (None, Some(notice)) => message(&store, notice),
        (None, None) => Html::default(),
    };
    html! { <div class="notice" role="status" aria-label="Notice">{ content }</div> }
}

fn progress(store: &Store, Opening { name, done, total }: &Opening) -> Html {
    let cancel = store.on(|_| {
        host::cancel_opening();
        Action::StopOpening
    });
    html! {
        <div>
            <p>{ format!("Opening {name}…") }</p>
            <progress aria-label="Files read" max={total.max(&1).to_string()} value={done.to_string()} />
            <button onclick={cancel}>{ "Cancel" }</button>
        </div>
    }
}

fn message(store: &Store, notice: &Notice) -> Html {
    let (text, control) = match notice {
        Notice::Info(message) | Notice::Problem(message) => (message.as_str(), Html::default()),
        Notice::Undoable { message, .. } => {
            (message.as_str(), html! { <button onclick={store.on_click(Action::Undo)}>{ "Undo" }</button> })
        }
        Notice::Release => (
            "A new version of Greenproof is ready.",
            html! { <button onclick={|_| host::update()}>{ "Reload" }</button> },
        ),
        Notice::Shared { url, copied } => {
            let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
            let text = match copied {
                true => "Link copied. It holds every file of this workspace.",
                false => "Copy this link. It holds every file of this workspace.",
            };
            (text, html! { <input readonly=true aria-label="Link" value={url.clone()} onfocus={select} /> })
        }
    };
    html! {
        <div class={matches!(notice, Notice::Problem(_)).then_some("error")}>
            <p>{ prose(text) }</p>
            { control }
            { icon_button(Icon::CROSS, "Close this notice", store.on_click(Action::Notify(None))) }
        </div>
    }
}
