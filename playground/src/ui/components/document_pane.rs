//! A set of documents: their tabs, the controls that add, rename and remove them, and an editor.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::editor::Editor;
use super::name_form::NameForm;
use super::severity_name;
use crate::report::Severity;
use crate::state::{Action, Document, Pane};
use crate::ui::{Store, on, use_store};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: Pane,
    pub title: AttrValue,
    /// What one document is called. Without it the pane holds a single, fixed document.
    #[prop_or_default]
    pub noun: Option<AttrValue>,
    /// Further controls.
    #[prop_or_default]
    pub children: Html,
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    New,
    Current,
}

#[component]
pub fn DocumentPane(props: &Props) -> Html {
    let store = use_store();
    let naming = use_state(|| None::<Naming>);
    let add_button = use_node_ref();
    let pane = props.pane;
    let documents = store.documents(pane);
    let current = documents.current();

    let ask = |what: Naming| {
        let naming = naming.clone();
        move |_| naming.set(Some(what))
    };
    let name_form = naming.map(|what| {
        let (store, naming, add_button) = (store.clone(), naming.clone(), add_button.clone());
        let on_close = move |name: Option<String>| {
            naming.set(None);
            if let Some(name) = name {
                store.dispatch(if what == Naming::New { Action::Add(pane, name) } else { Action::Rename(pane, name) });
            }
            add_button.cast::<HtmlElement>().map(|button| button.focus());
        };
        let initial = current.filter(|_| what == Naming::Current).map(|document| document.name.clone());
        html! { <NameForm initial={initial.unwrap_or_default()} documents={documents.clone()} {on_close} /> }
    });

    html! {
        <section class="pane" aria-label={&props.title}>
            <header>
                <h3>{ &props.title }</h3>
                { props.children.clone() }
                if let Some(noun) = &props.noun {
                    <button ref={&add_button} onclick={ask(Naming::New)}>{ format!("Add {noun}") }</button>
                    <button disabled={current.is_none()} onclick={ask(Naming::Current)}>{ "Rename" }</button>
                    <button disabled={current.is_none()} onclick={on(&store, move |_| Action::Remove(pane))}>
                        { "Remove" }
                    </button>
                }
            </header>
            { name_form }
            if props.noun.is_some() {
                { tabs(&store, pane) }
            }
            if let Some(document) = current {
                { editor(&store, props, document) }
            } else {
                <p class="empty quiet">{ "Nothing here yet." }</p>
            }
        </section>
    }
}

fn tabs(store: &Store, pane: Pane) -> Html {
    let documents = store.documents(pane);
    let marks = store.marks(pane);
    let tab = |document: &Document| {
        let name = document.name.to_string();
        let fault = marks.iter().find(|(place, severity)| place.name == name && *severity > Severity::Note);
        let severity = fault.map(|&(_, severity)| severity_name(severity));
        html! {
            <button
                class={classes!(severity)}
                title={severity.map(|severity| format!("Has at least one {severity}"))}
                aria-pressed={(documents.current() == Some(document)).to_string()}
                onclick={on(store, move |_| Action::Open(pane, name.clone()))}
            >
                { &*document.name }
            </button>
        }
    };
    html! { <div class="tabs" role="group" aria-label="Open">{ for documents.all().iter().map(tab) }</div> }
}

fn editor(store: &Store, props: &Props, document: &Document) -> Html {
    let pane = props.pane;
    let marks = store.marks(pane).into_iter().filter(|(place, _)| place.name == *document.name);
    // Keyed, so that the caret, the scroll position and the undo history do not pass to another document.
    html! {
        <Editor
            key={document.name.clone()}
            label={format!("{}: {}", props.title, document.name)}
            text={document.text.clone()}
            marks={marks.map(|(place, severity)| (place.line, severity)).collect::<Vec<_>>()}
            reveal={store.reveal.as_ref().filter(|place| place.pane == pane).map(|place| place.line)}
            on_edit={on(store, move |text| Action::Edit(pane, text))}
            on_revealed={on(store, |()| Action::Revealed)}
        />
    }
}
