use yew::prelude::*;

use crate::state::Pane;
use crate::ui::components::{Diagnostics, DocumentPane, Workbench};

#[component]
pub fn DiffPage() -> Html {
    let hint = "Rename `vat` back to `rate` under After, and two findings go away.";
    html! {
        <Workbench question="What does this change break?" {hint} results={html! { <Diagnostics /> }}>
            <DocumentPane pane={Pane::Before} title="Before" noun="file" />
            <DocumentPane pane={Pane::After} title="After" noun="file" />
        </Workbench>
    }
}
