//! The table of finding to change.

use yew::prelude::*;

use crate::report::{FaultCheck, Location, MappedFinding};
use crate::ui::components::{paged, place_link, prose};
use crate::ui::{Store, use_store};

#[component]
pub fn Mapping() -> Html {
    let (store, pages) = (use_store(), use_state(|| 0));
    let Some(report) = store.report().filter(|report| !report.mapping.is_empty()) else { return Html::default() };
    let (rows, more) = paged(&report.mapping, &pages, |mapped| row(&store, mapped));
    let phantoms = report.diagnostics.iter().filter(|found| found.rule == "phantom-change").take(10);
    html! {
        <div class="card mapping">
            <table aria-label="Finding to change">
                <thead><tr><th scope="col">{ "Finding" }</th><th scope="col">{ "Change" }</th></tr></thead>
                <tbody>
                    { rows }
                    for phantom in phantoms {
                        <tr>
                            <td><span class="badge error">{ "no finding" }</span></td>
                            <td>{ link(&store, &phantom.location) }<p>{ prose(&phantom.message) }</p></td>
                        </tr>
                    }
                </tbody>
            </table>
            { more }
        </div>
    }
}

fn row(store: &Store, mapped: &MappedFinding) -> Html {
    html! {
        <tr>
            <td>
                <b>{ &mapped.finding }</b>{ " " }{ link(store, &mapped.location) }
                <p>{ prose(mapped.message.lines().next().unwrap_or_default()) }</p>
            </td>
            <td>
                for change in &mapped.changes {
                    <div>
                        { link(store, &change.location) }{ " " }<span class="badge pass">{ &change.link }</span>
                        <p>{ prose(&change.message) }</p>
                    </div>
                }
                if mapped.changes.is_empty() {
                    <span class="badge error">{ "no change" }</span>
                }
                { for mapped.fault.iter().map(fault) }
            </td>
        </tr>
    }
}

fn fault(check: &FaultCheck) -> Html {
    let (tone, label) = match check.state.as_str() {
        "gone" => ("pass", "fault is gone"),
        "remains" => ("error", "fault remains"),
        "never-there" => ("warning", "fault was never there"),
        _ => ("unknown", "unproven"),
    };
    html! {
        <div>
            <span class={classes!("badge", tone)}>{ label }</span>
            <p class="quiet">{ prose(&check.explanation) }</p>
        </div>
    }
}

fn link(store: &Store, at: &Location) -> Html {
    place_link(store, store.place(at), &format!("{}:{}", at.path, at.line))
}
