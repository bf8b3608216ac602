//! Small pieces of running text.

use yew::prelude::*;

use crate::state::{Action, Place};
use crate::ui::{on, use_store};

/// A message, with what stands between backticks set as code.
pub fn prose(message: &str) -> Html {
    if message.matches('`').count() % 2 == 1 {
        return html! { message };
    }
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => html! { part },
        _ => html! { <code>{ part }</code> },
    };
    message.split('`').enumerate().map(part).collect()
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub place: Place,
    /// Shown instead of `name:line`.
    #[prop_or_default]
    pub label: Option<AttrValue>,
}

/// Moves the caret to a line of a document.
#[component]
pub fn PlaceLink(Props { place, label }: &Props) -> Html {
    let store = use_store();
    let label = label.clone().unwrap_or_else(|| format!("{}:{}", place.name, place.line).into());
    let place = place.clone();
    html! { <button class="link" onclick={on(&store, move |_| Action::Reveal(place.clone()))}>{ label }</button> }
}
