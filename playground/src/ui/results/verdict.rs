//! The answer in one word and one sentence, or the progress towards it.

use gloo::timers::callback::Interval;
use yew::prelude::*;

use crate::report::{Failure, Report, Severity, Status};
use crate::state::Action;
use crate::ui::components::{Icon, icon, prose};
use crate::ui::use_store;

/// A quicker run shows no progress, so that typing does not flicker.
const TICK_MS: u32 = 400;

#[component]
pub fn VerdictBox() -> Html {
    let store = use_store();
    let (is_busy, is_current) = (store.wanted().is_some(), store.is_verdict_current());
    let waited = use_state(|| 0.0);
    use_effect_with(is_busy, {
        let waited = waited.clone();
        move |&is_busy| {
            let (started, ticking) = (js_sys::Date::now(), waited.clone());
            let timer = is_busy.then(|| Interval::new(TICK_MS, move || ticking.set(js_sys::Date::now() - started)));
            move || timer.into_iter().for_each(|_| waited.set(0.0))
        }
    });
    let is_slow = is_busy && *waited > 0.0;

    let outcome = store.answer(store.view.call()).filter(|_| is_current || !is_slow);
    let ((tone, headline), summary) = match (store.missing_input(), outcome) {
        (Some(pane), _) => (("unknown", "Nothing to check yet"), format!("Paste or drop the {}.", pane.name())),
        (_, None) => (("waiting", "Checking…"), String::new()),
        (_, Some(Err(Failure::Cancelled))) => (("unknown", "Cancelled"), "Nothing was checked.".to_owned()),
        (_, Some(Err(Failure::Message(message)))) => (("unknown", "Could not check"), message.clone()),
        (_, Some(Ok(report))) if report.passes_but_breaks() => {
            let why = "A library may mean this, so `greenproof check` warns and exits with 0.";
            (headline(report), format!("{} {why}", report.summary))
        }
        (_, Some(Ok(report))) => (headline(report), report.summary.clone()),
    };
    let shape = match tone {
        "pass" | "warning" => Icon::TICK,
        "error" => Icon::CROSS,
        _ => Icon::QUERY,
    };
    html! {
        <section class={classes!("verdict", tone, (is_slow && !is_current).then_some("stale"))} role="status"
            aria-label="Verdict" aria-busy={is_busy.to_string()}>
            { icon(shape) }
            <header>
                <strong>{ headline }</strong>
                if let Some(Ok(report)) = outcome {
                    { tally(report) }
                } else if let Some(Err(_)) = outcome {
                    <button onclick={store.on_click(Action::Retry)}>{ "Check again" }</button>
                }
            </header>
            <p>{ prose(&summary) }</p>
            if is_slow {
                <div class="progress">
                    <progress aria-label="Checking" />
                    <span>{ format!("{} s", *waited as u32 / 1000) }</span>
                    <button onclick={store.on_click(Action::Cancel)}>{ "Cancel" }</button>
                </div>
            }
        </section>
    }
}

fn headline(report: &Report) -> (&'static str, &'static str) {
    let warns = report.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Warning);
    match report.status {
        Status::Fail => ("error", "Fail"),
        Status::Inconclusive => ("unknown", "Inconclusive"),
        Status::Pass if report.passes_but_breaks() => ("error", "Breaks the API"),
        Status::Pass if warns => ("warning", "Pass, with warnings"),
        Status::Pass => ("pass", "Pass"),
    }
}

fn tally(report: &Report) -> Html {
    let badge = |severity: Severity| {
        let count = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        let text = format!("{count} {}{}", severity.name(), if count == 1 { "" } else { "s" });
        (count > 0).then(|| html! { <span class={classes!("badge", severity.name())}>{ text }</span> })
    };
    html! {
        <>
            { for [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(badge) }
            if let Some(bump) = &report.version_bump {
                <span class="badge unknown">{ format!("{bump} version") }</span>
            }
        </>
    }
}
