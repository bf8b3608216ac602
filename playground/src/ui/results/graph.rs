//! The module graph as a picture. A module opens its file, and a broken edge leads to the fault.

use yew::prelude::*;

use crate::diagram::{Diagram, Edge, NODE_HEIGHT, Node};
use crate::report::Failure;
use crate::request::Call;
use crate::state::Action;
use crate::ui::{Store, use_store};

/// A wider picture scrolls, or its text would be too small to read.
const WIDEST_TO_SHRINK: usize = 1000;
const LEGEND: [(&str, &str); 4] =
    [("kept", "imports"), ("created", "new import"), ("deleted", "removed import"), ("broken", "broken")];

#[component]
pub fn Graph() -> Html {
    let store = use_store();
    let diagnostics = store.report().map_or(&[][..], |report| &report.diagnostics);
    let absent = |text: &str| html! { <div class="absent"><p>{ text }</p></div> };
    let (picture, is_truncated) = match store.answer(Call::ModuleGraph) {
        Some(Ok(graph)) if graph.modules.is_empty() => (absent("No Python module has changed."), false),
        Some(Ok(graph)) => {
            (picture(&store, &Diagram::new(graph, diagnostics, &store.workspace().open)), graph.truncated)
        }
        Some(Err(Failure::Message(message))) => (absent(message), false),
        _ => (absent("The graph follows the verdict."), false),
    };
    html! {
        <section class="graph" aria-label="Module graph">
            { picture }
            <ul class="legend" aria-label="Legend">
                for (class, label) in LEGEND {
                    <li><svg {class} viewBox="0 0 28 8" aria-hidden="true"><path d="M0 4h28" /></svg>{ label }</li>
                }
                if is_truncated {
                    <li>{ "More modules are involved than these." }</li>
                }
            </ul>
        </section>
    }
}

fn picture(store: &Store, diagram: &Diagram) -> Html {
    let (width, height) = (diagram.width.to_string(), diagram.height.to_string());
    html! {
        <div class={classes!("canvas", (diagram.width <= WIDEST_TO_SHRINK).then_some("shrinks"))}>
            <svg role="group" aria-label="Modules and imports" viewBox={format!("0 0 {width} {height}")}
                {width} {height}>
                <defs>
                    for (class, _) in LEGEND {
                        <marker id={format!("arrow-{class}")} {class} viewBox="0 0 10 10" refX="10" refY="5"
                            markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">
                            <path d="M0 0L10 5 0 10z" />
                        </marker>
                    }
                </defs>
                { for diagram.edges.iter().map(|edge| line(diagram, edge)) }
                { for diagram.nodes.iter().map(|node| module(store, node)) }
                { for diagram.edges.iter().filter_map(|edge| cross(store, diagram, edge)) }
            </svg>
        </div>
    }
}

fn line(diagram: &Diagram, edge: &Edge) -> Html {
    let class = if edge.faults.is_empty() { edge.change.unwrap_or("kept") } else { "broken" };
    let (d, _) = diagram.curve(edge);
    html! { <path class={classes!("edge", class.to_owned())} {d} marker-end={format!("url(#arrow-{class})")} /> }
}

fn module(store: &Store, node: &Node) -> Html {
    let change = match node.module.change.as_deref() {
        Some("created") => "added",
        Some("updated") => "changed",
        Some(_) => "deleted",
        None => "unchanged",
    };
    let shapes = html! {
        <>
            <rect width={node.width.to_string()} height={NODE_HEIGHT.to_string()} rx="8" />
            <text x="12" y="19">{ &node.name }</text>
            <text x="12" y="35" class="detail">{ change }</text>
        </>
    };
    let action = Action::Open(node.module.path.clone());
    button(store, classes!("node", change), (node.x, node.y), None, action, shapes)
}

fn cross(store: &Store, diagram: &Diagram, edge: &Edge) -> Option<Html> {
    let fault = edge.faults.first()?;
    let name = |index: usize| &diagram.nodes[index].module.module;
    let label = format!("{}: {} to {}", fault.rule, name(edge.from), name(edge.to));
    let shapes = html! {
        <>
            <circle r="11" />
            <path d="M-4-4l8 8M4-4l-8 8" />
            <text y="-17" class="detail">{ &fault.rule }</text>
        </>
    };
    let action = Action::Reveal(store.place(&fault.location));
    Some(button(store, classes!("cross"), diagram.curve(edge).1, Some(label), action, shapes))
}

/// Without a `label`, its text is its name.
fn button(
    store: &Store,
    class: Classes,
    (x, y): (usize, usize),
    label: Option<String>,
    action: Action,
    shapes: Html,
) -> Html {
    let (onclick, dispatch) = (store.on_click(action.clone()), store.dispatch.clone());
    let onkeydown = move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), "Enter" | " ") {
            event.prevent_default();
            dispatch.emit(action.clone());
        }
    };
    let transform = format!("translate({x} {y})");
    html! { <g {class} role="button" tabindex="0" aria-label={label} {transform} {onclick} {onkeydown}>{ shapes }</g> }
}
