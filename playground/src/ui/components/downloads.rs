//! What can be saved from the current view.

use yew::prelude::*;

use super::controls::MenuItem;
use crate::request::Call;
use crate::state::{Action, Pane, View};
use crate::ui::{Store, host};

const FORMATS: [(&str, &str, &str); 5] = [
    ("Report as text", "text", "txt"),
    ("Report as Markdown", "markdown", "md"),
    ("Report as JSON", "json", "json"),
    ("Report as SARIF", "sarif", "sarif"),
    ("Report as GitHub annotations", "github", "annotations.txt"),
];

pub fn downloads(store: &Store) -> Vec<MenuItem> {
    let lazily = |call: Call, name: String, format: Option<&'static str>| {
        let state = store.state.clone();
        store.on(move |_| Action::Run(state.download(call, &name, format)))
    };
    let report = |(label, format, extension): (&'static str, &'static str, &str)| {
        let name = format!("greenproof-{}.{extension}", store.view.title().to_ascii_lowercase());
        (label, lazily(store.view.call(), name, Some(format)))
    };
    let mut items = Vec::from(FORMATS.map(report));
    if store.view.has_code() {
        items.push(("INTERFACE.md", lazily(Call::ContractWrite, "contracts.zip".into(), None)));
        items.push(("Contract tests", lazily(Call::ContractTests, "contract-tests.zip".into(), None)));
    }
    let Some(report) = store.report().cloned() else { return items };
    if store.view == View::Findings {
        let plan = store.plan().unwrap_or_else(|| "[]\n".into());
        let name = format!("filtered-{}", store.path(Pane::Findings));
        items.push(("Fix plan", Callback::from(move |_| host::download("fix-plan.json", plan.as_bytes()))));
        items.push(("Review, filtered", Callback::from(move |_| host::download(&name, report.filtered.as_bytes()))));
    } else if store.view == View::Citations {
        let save = move |_| host::download("checked-answer.md", report.answer.as_bytes());
        items.push(("Checked answer", Callback::from(save)));
    }
    items
}
