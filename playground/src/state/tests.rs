use std::rc::Rc;

use super::*;
use crate::report::{Report, WrittenFile};

fn report(summary: &str) -> Outcome {
    Ok(Rc::new(Report { summary: summary.into(), ..Report::default() }))
}

fn names(state: &State, pane: Pane) -> Vec<&str> {
    state.documents(pane).all().iter().map(|document| &*document.name).collect()
}

fn text(state: &State, pane: Pane) -> &str {
    &state.documents(pane).current().unwrap().text
}

#[test]
fn a_reply_to_earlier_text_is_dropped() {
    let mut state = State::new(View::Diff);
    let first = state.wanted().unwrap();
    state.apply(Action::Edit(Pane::After, "x = 1".into()));
    state.apply(Action::Answered(first, report("old")));
    assert_eq!(state.verdict(), None);

    state.apply(Action::Answered(state.wanted().unwrap(), report("new")));
    assert_eq!(state.verdict(), Some(&report("new")));
    assert_eq!(state.wanted(), None);
}

#[test]
fn opening_a_file_opens_it_on_both_sides_and_needs_no_analysis() {
    let mut state = State::new(View::Diff);
    state.apply(Action::Answered(state.wanted().unwrap(), report("")));
    state.apply(Action::Open(Pane::After, "billing/invoice.py".into()));
    assert!(text(&state, Pane::Before).starts_with("class Invoice"));
    assert!(text(&state, Pane::Code).starts_with("def add_tax"));
    assert_eq!(state.wanted(), None);
}

#[test]
fn a_taken_or_empty_name_changes_nothing() {
    let mut state = State::new(View::Diff);
    let untouched = state.clone();
    for name in ["billing/invoice.py", ""] {
        state.apply(Action::Add(Pane::After, name.into()));
        state.apply(Action::Rename(Pane::After, name.into()));
    }
    assert_eq!(state, untouched);
}

#[test]
fn a_pane_can_be_emptied_and_filled_again() {
    let mut state = State::new(View::Citations);
    state.apply(Action::Open(Pane::Records, "#212".into()));
    for _ in 0..3 {
        state.apply(Action::Remove(Pane::Records));
    }
    assert!(names(&state, Pane::Records).is_empty());
    state.apply(Action::Add(Pane::Records, "a".into()));
    state.apply(Action::Rename(Pane::Records, "b".into()));
    assert_eq!(names(&state, Pane::Records), ["b"]);
}

#[test]
fn undo_restores_what_was_discarded_but_never_discards_a_later_edit() {
    let mut state = State::new(View::Diff);
    state.apply(Action::Edit(Pane::After, "mine".into()));
    for discard in [Action::ResetExample, Action::Remove(Pane::After)] {
        state.apply(discard);
        assert_ne!(text(&state, Pane::After), "mine");
        state.apply(Action::Undo);
        assert_eq!(text(&state, Pane::After), "mine");
    }
    state.apply(Action::ResetExample);
    state.apply(Action::Edit(Pane::After, "later".into()));
    state.apply(Action::Undo);
    assert_eq!(text(&state, Pane::After), "later");
}

#[test]
fn a_contract_written_from_earlier_text_does_not_overwrite_an_edit() {
    let files = vec![WrittenFile { path: "billing/INTERFACE.md".into(), text: "written".into() }];
    let written = Ok(Rc::new(Report { files, ..Report::default() }));
    let mut state = State::new(View::Contracts);
    state.apply(Action::WriteContracts);
    let first = state.wanted().unwrap();
    state.apply(Action::Edit(Pane::Contracts, "prose".into()));
    state.apply(Action::Answered(first, written.clone()));
    assert_eq!(text(&state, Pane::Contracts), "prose");

    state.apply(Action::Answered(state.wanted().unwrap(), written));
    assert_eq!(text(&state, Pane::Contracts), "written");
    assert_eq!(state.wanted().unwrap().call, Call::ContractVerify);
}
