use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::*;
use crate::diagram::Diagram;
use crate::outline::outline;
use crate::report::Report;

fn archived(_: &str, path: &str) -> Vec<u8> {
    match path {
        "lib/windows.py" => b"\xef\xbb\xbfa = 1\r\nb = 2\r\n".to_vec(),
        "lib/latin.py" => b"# coding: latin-1\nname = '\xe9'\n".to_vec(),
        _ => b"x = 1\n".to_vec(),
    }
}

fn new_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed).to_string()
}

fn start(view: View) -> State {
    let example = |view: View| {
        let tree = |text: &str| json!({ "edits": { "tax.py": text } });
        let (before, after) = (tree("def tax(): ...\n"), tree("async def tax(): ...\n"));
        let workspace = json!({ "id": view, "name": "Tax", "open": "tax.py", "before": before, "after": after });
        let fault = json!({ "label": "", "pane": "after", "path": "tax.py", "sound": "def", "faulty": "async def" });
        serde_json::from_value(json!({ "view": view, "hint": "", "workspace": workspace, "faults": [fault] })).unwrap()
    };
    State::new(view, View::ALL.map(example).into(), Host { read_archived: archived, new_id })
}

fn happen(state: &mut State, event: Value) {
    state.apply(Action::Happened(serde_json::from_value(event).unwrap()));
}

fn open_project(state: &mut State, pane: Option<Pane>, id: &str, listing: Value) {
    happen(state, json!({ "archive": { "id": id, "listing": listing } }));
    happen(state, json!({ "project": { "pane": pane, "name": id, "archive": id, "emptied": [] } }));
}

fn report(json: Value) -> Outcome {
    Ok(Rc::new(Report::parse(&json.to_string()).unwrap()))
}

fn answer(state: &mut State, json: Value) {
    state.apply(Action::Answered(Rc::new(state.wanted().unwrap()), report(json)));
}

fn text(state: &State, pane: Pane) -> String {
    state.text(pane).unwrap().text.to_string()
}

#[test]
fn a_reply_to_earlier_text_or_another_workspace_is_dropped() {
    for change in [Action::Edit(Pane::After, "x = 1".into()), Action::NewWorkspace] {
        let mut state = start(View::Impact);
        let first = Rc::new(state.wanted().unwrap());
        state.apply(change);
        state.apply(Action::Answered(first, report(json!({ "summary": "old" }))));
        assert!(state.report().is_none());
        answer(&mut state, json!({ "summary": "new" }));
        assert_eq!((state.report().unwrap().summary.as_str(), state.wanted()), ("new", None));
    }
}

#[test]
fn a_cancelled_run_stays_stopped_until_asked_again() {
    let mut state = start(View::Contracts);
    state.apply(Action::Run(Job::WriteContracts));
    state.apply(Action::Cancel);
    assert_eq!(state.wanted(), None);
    state.apply(Action::Retry);
    assert_eq!(state.wanted().unwrap().call, Call::ContractVerify);
}

#[test]
fn faults_come_and_go_around_what_the_user_typed() {
    let mut state = start(View::Impact);
    state.apply(Action::Edit(Pane::After, "# mine\nasync def tax(): ...\n".into()));
    state.apply(Action::Unplant);
    assert_eq!(text(&state, Pane::After), "# mine\ndef tax(): ...\n");
    state.apply(Action::Plant);
    state.apply(Action::Plant);
    assert_eq!(text(&state, Pane::After), "# mine\nasync def tax(): ...\n");
    assert_eq!(state.reveal.unwrap().place.line, 2);
}

#[test]
fn undo_restores_what_was_discarded_but_never_discards_a_later_edit() {
    let mut state = start(View::Impact);
    state.apply(Action::Edit(Pane::After, "mine".into()));
    for discard in [Action::Discard, Action::Delete(Pane::After)] {
        state.apply(discard);
        assert_ne!(state.text(Pane::After).map(|shown| shown.text), Some("mine".into()));
        state.apply(Action::Undo);
        assert_eq!(text(&state, Pane::After), "mine");
    }
    state.apply(Action::Discard);
    state.apply(Action::Edit(Pane::After, "later".into()));
    state.apply(Action::Undo);
    assert_eq!(text(&state, Pane::After), "later");
}

#[test]
fn a_contract_written_from_earlier_text_does_not_overwrite_an_edit() {
    let written = json!({ "files": [{ "path": "INTERFACE.md", "text": "written" }] });
    let mut state = start(View::Contracts);
    state.apply(Action::Add(Pane::After, "INTERFACE.md".into()));
    state.apply(Action::Run(Job::WriteContracts));
    let first = Rc::new(state.wanted().unwrap());
    state.apply(Action::Edit(Pane::Contract, "prose".into()));
    state.apply(Action::Answered(first, report(written.clone())));
    assert_eq!(text(&state, Pane::Contract), "prose");
    answer(&mut state, written);
    assert_eq!(text(&state, Pane::Contract), "written");
}

#[test]
fn an_edit_keeps_line_ends_and_undoing_it_leaves_no_change() {
    let mut state = start(View::Impact);
    open_project(&mut state, None, "zip", json!({ "lib/windows.py": 1, "lib/latin.py": 2 }));
    assert!(state.text(Pane::After).unwrap().is_lossy);
    state.apply(Action::Open("lib/windows.py".into()));
    state.apply(Action::Edit(Pane::After, "a = 1\nb = 3\n".into()));
    assert_eq!(state.workspace().after.edits["lib/windows.py"].as_deref(), Some("a = 1\r\nb = 3\r\n"));
    state.apply(Action::Edit(Pane::After, "a = 1\nb = 2\n".into()));
    assert_eq!(state.workspace().after, state.workspace().before);
}

#[test]
fn the_tree_marks_what_differs_between_two_projects() {
    let mut state = start(View::Impact);
    open_project(&mut state, None, "new", json!({ "a/b/c.py": 1, "a/b/d.py": 2, "a/e.py": 3, "f.py": 4 }));
    open_project(&mut state, Some(Pane::Before), "old", json!({ "a/b/c.py": 1, "a/b/d.py": 9, "a/e.py": 3, "g": 5 }));
    let rows = |closed: &str, filter| {
        let rows = outline(&state, &[(closed.to_owned(), false)].into(), filter).rows;
        rows.iter().map(|row| format!("{}{} {}", row.depth, row.name(), row.change.unwrap_or("-"))).collect::<Vec<_>>()
    };
    assert_eq!(rows("a/b/", ""), ["0a -", "1b changed", "1e.py -", "0f.py added", "0g deleted"]);
    assert_eq!(rows("", "D.py"), ["0a -", "1b -", "2d.py changed"]);
}

#[test]
fn only_edited_work_is_saved_and_it_comes_back() {
    let mut state = start(View::Impact);
    assert_eq!(state.entries().len(), 1);
    state.apply(Action::Edit(Pane::After, "example".into()));
    state.apply(Action::NewWorkspace);
    state.apply(Action::Add(Pane::After, "own.py".into()));
    let mut reloaded = start(View::Impact);
    reloaded.restore(state.entries().values().map(Entry::to_json));
    assert_eq!((reloaded.entries().len(), reloaded.workspace()), (3, state.workspace()));
    assert_eq!(reloaded.workspaces, state.workspaces);
}

#[test]
fn a_link_never_replaces_a_workspace_and_an_unknown_version_is_named() {
    let mut state = start(View::Impact);
    let link = Entry::Workspace(state.workspace().clone()).to_json();
    state.apply(Action::Edit(Pane::After, "mine".into()));
    for _ in 0..2 {
        happen(&mut state, json!({ "link": { "saved": link } }));
    }
    assert_eq!((&*state.workspace().name, state.workspaces.len()), ("Shared: Tax", View::ALL.len() + 1));
    state.apply(Action::Choose("impact".into()));
    assert_eq!(text(&state, Pane::After), "mine");

    happen(&mut state, json!({ "link": { "saved": link.replace(r#""version":1"#, r#""version":2"#) } }));
    assert!(matches!(&state.notice, Some(Notice::Problem(message)) if message.contains("another version")));
}

#[test]
fn a_graph_with_a_cycle_has_no_overlap_and_a_fault_breaks_its_edge() {
    let modules: Vec<_> =
        ["a", "b", "c", "d"].map(|name| json!({ "module": name, "path": name, "change": "updated" })).into();
    let imports = [(0, 1), (1, 2), (2, 1), (3, 2)].map(|(from, to)| json!({ "from": from, "to": to, "line": 1 }));
    let graph = report(json!({ "modules": modules, "imports": imports })).unwrap();
    let cause = [json!({ "path": "c" })];
    let fault = json!({ "rule": "broken-call", "severity": "error", "path": "a", "message": "", "evidence": cause });
    let checked = report(json!({ "diagnostics": [fault] })).unwrap();
    let diagram = Diagram::new(&graph, &checked.diagnostics, "");
    let corners: std::collections::BTreeSet<_> = diagram.nodes.iter().map(|node| (node.x, node.y)).collect();
    assert_eq!(corners.len(), 4);
    assert!(diagram.nodes[0].x < diagram.nodes[1].x && diagram.nodes[3].x < diagram.nodes[2].x);
    let broken = diagram.edges.iter().filter(|edge| !edge.faults.is_empty());
    assert_eq!(broken.map(|edge| (edge.from, edge.to)).collect::<Vec<_>>(), [(0, 2)]);
}
