//! Small pieces of running text.

use yew::prelude::*;

use crate::report::{Location, Side};
use crate::state::{Action, Place};
use crate::ui::Store;

const PAGE: usize = 30;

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

/// Moves the caret to a place, if an editor can show it.
pub fn place_link(store: &Store, place: Place, label: &str) -> Html {
    if !store.can_reveal(&place) {
        return html! { <span class="place">{ label }</span> };
    }
    html! { <button class="place" onclick={store.on_click(Action::Reveal(place))}>{ label }</button> }
}

/// A line of code, under its place and a note.
pub fn snippet(store: &Store, location: &Location, note: &str) -> Html {
    let side = if location.side == Side::Before { " (before)" } else { "" };
    let line = if location.line == 0 { String::new() } else { format!(":{}", location.line) };
    let label = format!("{}{line}{side}", location.path);
    let code = &location.code;
    let offset = |column: u32| code.char_indices().nth(column.max(1) as usize - 1).map_or(code.len(), |(at, _)| at);
    let (start, end) = (offset(location.column), offset(location.end_column.max(location.column)));
    html! {
        <figure>
            <figcaption>{ place_link(store, store.place(location), &label) }{ " " }{ prose(note) }</figcaption>
            if start < end {
                <pre>{ code[..start].trim_start() }<mark>{ &code[start..end] }</mark>{ &code[end..] }</pre>
            } else if !code.trim().is_empty() {
                <pre>{ code.trim() }</pre>
            }
        </figure>
    }
}

/// The first items of a long list, and a button for more. `pages` counts the further pages that were asked for.
pub fn paged<T>(items: &[T], pages: &UseStateHandle<usize>, draw: impl FnMut(&T) -> Html) -> (Html, Html) {
    let shown = items.len().min((**pages + 1) * PAGE);
    let pages = pages.clone();
    let more = html! {
        if shown < items.len() {
            <button class="more" onclick={move |_| pages.set(*pages + 1)}>
                { format!("Show more ({} left)", items.len() - shown) }
            </button>
        }
    };
    (items[..shown].iter().map(draw).collect(), more)
}
