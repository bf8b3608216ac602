//! Icons, buttons and menus.

use yew::prelude::*;

/// Strokes on a 16 by 16 grid.
#[derive(Clone, Copy)]
pub struct Icon(&'static str);

impl Icon {
    pub const FOLDER: Self = Self("M2 4h4l1.5 1.5H14V13H2z");
    pub const LINK: Self = Self("M6.5 9.5l3-3M7 4.5l1-1a3 3 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3 3 0 0 1 3.5 8l1-1");
    pub const DOWNLOAD: Self = Self("M8 2.5V10M5 7l3 3 3-3M3 13h10");
    pub const THEME: Self = Self("M13.5 9.5a5.75 5.75 0 1 1-7-7 5 5 0 0 0 7 7z");
    pub const CHEVRON: Self = Self("M6.5 4.5L10 8l-3.5 3.5");
    pub const PLUS: Self = Self("M8 3v10M3 8h10");
    pub const PENCIL: Self = Self("M3 13l.6-3L11 2.6 13.4 5 6 12.4z");
    pub const BIN: Self = Self("M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9");
    pub const BOLT: Self = Self("M9 2L3.5 9h4L7 14l5.5-7h-4z");
    pub const UNDO: Self = Self("M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7");
    pub const TICK: Self = Self("M3.5 8.5l3 3 6-7");
    pub const CROSS: Self = Self("M4.5 4.5l7 7M11.5 4.5l-7 7");
    pub const QUERY: Self = Self("M5.5 6A2.5 2.5 0 1 1 8 8.5v1M8 12.5v.1");
}

pub fn icon(Icon(path): Icon) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

pub fn icon_button(shape: Icon, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! { <button class="bare" aria-label={label.clone()} title={label} {onclick}>{ icon(shape) }</button> }
}

/// One of a row of buttons, of which one is pressed.
pub fn choice(label: &'static str, is_chosen: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button aria-pressed={is_chosen.to_string()} {onclick}>{ label }</button> }
}

pub type MenuItem = (&'static str, Callback<MouseEvent>);

/// A popover, which the browser itself closes on Escape or a click elsewhere.
pub fn menu(id: &str, class: &'static str, shape: Icon, label: &str, items: Vec<MenuItem>) -> Html {
    let (id, label) = (AttrValue::from(format!("menu-{id}")), AttrValue::from(label.to_owned()));
    let item = |(text, onclick): MenuItem| {
        html! { <button popovertarget={id.clone()} popovertargetaction="hide" {onclick}>{ text }</button> }
    };
    html! {
        <div class="menu">
            <button {class} popovertarget={id.clone()} aria-label={label.clone()} title={label.clone()}>
                { icon(shape) }<span>{ label }</span>
            </button>
            <div id={id.clone()} popover="auto">{ for items.into_iter().map(item) }</div>
        </div>
    }
}
