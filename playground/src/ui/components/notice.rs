//! A passing message at the foot of the window.

use yew::prelude::*;

use super::prose;
use crate::state::{Action, Notice};
use crate::ui::{on, use_store};

#[component]
pub fn NoticeBar() -> Html {
    let store = use_store();
    let content = store.notice.as_ref().map(|notice| match notice {
        Notice::WorkerRestarted(cause) => {
            html! { <p>{ format!("The analyser stopped ({cause}) and was restarted.") }</p> }
        }
        Notice::WriteFailed(message) => html! { <p>{ prose(message) }</p> },
        Notice::Undoable { message, .. } => html! {
            <><p>{ prose(message) }</p><button onclick={on(&store, |_| Action::Undo)}>{ "Undo" }</button></>
        },
    });
    // Always present: screen readers announce changes to a live region, not its arrival.
    html! {
        <div role="status" aria-label="Notice">
            if let Some(content) = content {
                <div class="notice">
                    { content }
                    <button onclick={on(&store, |_| Action::Dismiss)}>{ "Dismiss" }</button>
                </div>
            }
        </div>
    }
}
