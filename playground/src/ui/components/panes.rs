//! The middle of the page: what the code is compared with, then two editors or the module graph.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{Icon, choice, icon_button, menu};
use super::editor::Editor;
use super::name_form::NameForm;
use crate::state::{Action, Baseline, Job, Pane, View};
use crate::ui::results::Graph;
use crate::ui::{Store, host, use_store};

#[component]
pub fn Editors() -> Html {
    let store = use_store();
    let panes = store.upper_pane().into_iter().chain([store.panes().1]);
    html! {
        <div class="editors" id="editors" tabindex="-1">
            if store.view.baselines().len() > 1 {
                { options(&store) }
            }
            <div class="panes">
                if store.shows_graph {
                    <Graph />
                } else {
                    { for panes.map(|pane| html! { <PaneView key={pane.title()} {pane} /> }) }
                }
            </div>
        </div>
    }
}

fn options(store: &Store) -> Html {
    let baseline = |&baseline: &Baseline| {
        let label = match baseline {
            Baseline::Before => "Before",
            Baseline::Patch => "Patch",
            Baseline::Nothing => "Nothing (audit)",
        };
        choice(label, baseline == store.baseline(), store.on_click(Action::CompareWith(baseline)))
    };
    let switch = |event: Event| Action::SetRefactor(event.target_unchecked_into::<HtmlInputElement>().checked());
    html! {
        <div class="options">
            <span class="quiet" id="compare">{ "Compare with" }</span>
            <div class="choices" role="group" aria-labelledby="compare">
                { for store.view.baselines().iter().map(baseline) }
            </div>
            if store.view == View::Behaviour {
                <label class="switch">
                    <input type="checkbox" role="switch" checked={store.workspace().refactor}
                        onchange={store.on(switch)} />
                    { "Meant as a refactor" }
                </label>
            }
            <div class="choices last" role="group" aria-label="Show">
                { choice("Code", !store.shows_graph, store.on_click(Action::ShowGraph(false))) }
                { choice("Module graph", store.shows_graph, store.on_click(Action::ShowGraph(true))) }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    pane: Pane,
}

#[component]
fn PaneView(&Props { pane }: &Props) -> Html {
    let store = use_store();
    let is_renaming = use_state(|| false);
    let (path, text) = (store.path(pane), store.text(pane));
    let title = if pane == Pane::After && store.baseline() == Baseline::Nothing { "Code" } else { pane.title() };
    let tabs = Some(store.panes().0).filter(|tabs| tabs.len() > 1 && tabs.contains(&pane));
    let tab = |other: Pane| choice(other.title(), other == pane, store.on_click(Action::ShowPane(other)));
    let set_renaming = |value: bool| {
        let is_renaming = is_renaming.clone();
        Callback::from(move |()| is_renaming.set(value))
    };
    html! {
        <section class="pane" data-pane={pane.name()} aria-label={title}>
            <header>
                if let Some(tabs) = tabs {
                    <div class="choices" role="group" aria-label="Upper editor">{ for tabs.into_iter().map(tab) }</div>
                } else {
                    <h3>{ title }</h3>
                }
                <span class="path">{ if pane.holds_files() { path.as_str() } else { "" } }</span>
                if text.as_ref().is_some_and(|text| text.is_lossy) {
                    <span class="quiet">{ "Read-only: not UTF-8" }</span>
                }
                if pane == Pane::Contract {
                    <button onclick={store.on_click(Action::Run(Job::WriteContracts))}>{ "Write INTERFACE.md" }</button>
                } else {
                    { opener(pane) }
                }
                if let Some(text) = text.as_ref().filter(|_| pane.holds_files()) {
                    { icon_button(Icon::DOWNLOAD, "Download this file", save(&store, pane)) }
                    if !text.is_lossy {
                        { icon_button(Icon::PENCIL, "Rename this file", set_renaming(true).reform(|_| ())) }
                    }
                    { icon_button(Icon::BIN, "Delete this file", store.on_click(Action::Delete(pane))) }
                }
            </header>
            if *is_renaming {
                <NameForm {pane} renames=true on_close={set_renaming(false)} />
            }
            if text.is_some() {
                <Editor {pane} />
            } else {
                { absent(&store, pane, path) }
            }
        </section>
    }
}

fn opener(pane: Pane) -> Html {
    let choose = |kind: &'static str| Callback::from(move |_| host::choose(kind, Some(pane.name())));
    if !pane.holds_files() {
        return icon_button(Icon::FOLDER, "Open a file", choose("file"));
    }
    let items = vec![("Folder…", choose("folder")), ("Zip or wheel…", choose("zip"))];
    menu(&pane.name(), "bare", Icon::FOLDER, "Open a project on this side", items)
}

fn save(store: &Store, pane: Pane) -> Callback<MouseEvent> {
    let (state, path) = (store.state.clone(), store.path(pane));
    Callback::from(move |_| {
        let bytes = state.archives.bytes(state.workspace().tree(pane), &path).unwrap_or_default();
        host::download(path.rsplit('/').next().unwrap_or_default(), &bytes);
    })
}

fn absent(store: &Store, pane: Pane, path: String) -> Html {
    html! {
        <div class="absent">
            if pane == Pane::Contract {
                <p>{ "No contract is open. Write one from the code." }</p>
            } else if path.is_empty() {
                <p>{ "No file is open. Drop a folder or a zip here." }</p>
            } else {
                <p>{ "This side has no such file." }</p>
                <button onclick={store.on_click(Action::Add(pane, path))}>{ "Create it" }</button>
            }
        </div>
    }
}
