//! The root: owns the state, follows the URL, and asks the analyser for what the state lacks.

use gloo::events::EventListener;
use gloo::utils::window;
use yew::prelude::*;

use super::analyser::Analyser;
use super::components::NoticeBar;
use super::pages::{CitationsPage, ContractsPage, DiffPage};
use super::{Store, on};
use crate::state::{Action, State, View};

#[component]
pub fn App() -> Html {
    let store = use_reducer(|| State::new(view_in_url()));
    let dispatch = on(&store, |action| action);

    let analyser = use_memo((), |()| Analyser::new(dispatch.clone()));
    let wanted = store.wanted();
    use_effect(move || analyser.want(wanted));
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "hashchange", move |_| dispatch.emit(Action::Show(view_in_url())));
        move || drop(listener)
    });

    let current = store.work.view;
    let link = |view: View| {
        html! { <a href={view.fragment()} aria-current={(view == current).then_some("page")}>{ title(view) }</a> }
    };
    let page = match current {
        View::Diff => html! { <DiffPage /> },
        View::Contracts => html! { <ContractsPage /> },
        View::Citations => html! { <CitationsPage /> },
    };
    html! {
        <ContextProvider<Store> context={store}>
            <header class="masthead">
                <h1><img src="icon.svg" alt="" width="26" height="26" />{ "Greenproof" }</h1>
                <nav aria-label="Checks">{ for View::ALL.map(link) }</nav>
                <p>{ "Checks claims about Python code against the code itself. Nothing you type leaves this page." }</p>
            </header>
            { page }
            <NoticeBar />
        </ContextProvider<Store>>
    }
}

fn title(view: View) -> &'static str {
    match view {
        View::Diff => "API diff",
        View::Contracts => "Contracts",
        View::Citations => "Citations",
    }
}

fn view_in_url() -> View {
    let fragment = window().location().hash().unwrap_or_default();
    View::ALL.into_iter().find(|view| view.fragment() == fragment).unwrap_or(View::Diff)
}
