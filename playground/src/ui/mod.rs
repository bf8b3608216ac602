//! The browser side: pages lay out components, components draw the state, and one service runs the worker.

mod analyser;
mod app;
mod components;
mod pages;

use std::rc::Rc;

use wasm_bindgen::prelude::wasm_bindgen;
use yew::prelude::*;

use crate::state::{Action, State};

type Store = UseReducerHandle<State>;

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

#[hook]
fn use_store() -> Store {
    use_context().expect("the app provides the store")
}

/// An event handler that dispatches an action.
fn on<E>(store: &Store, action: impl Fn(E) -> Action + 'static) -> Callback<E> {
    let dispatcher = store.dispatcher();
    Callback::from(move |event| dispatcher.dispatch(action(event)))
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    let root = gloo::utils::document().get_element_by_id("app").expect("index.html has #app");
    yew::Renderer::<app::App>::with_root(root).render();
}
