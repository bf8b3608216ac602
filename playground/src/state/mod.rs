//! All that the page remembers, and the one reducer that changes it.

mod documents;
mod examples;
mod questions;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use documents::{Document, Documents};

use crate::report::Outcome;
use crate::request::{Call, Request};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum View {
    Diff,
    Contracts,
    Citations,
}

impl View {
    pub const ALL: [Self; 3] = [Self::Diff, Self::Contracts, Self::Citations];

    pub fn fragment(self) -> &'static str {
        match self {
            Self::Diff => "#diff",
            Self::Contracts => "#contracts",
            Self::Citations => "#citations",
        }
    }

    fn panes(self) -> [Pane; 2] {
        match self {
            Self::Diff => [Pane::Before, Pane::After],
            Self::Contracts => [Pane::Code, Pane::Contracts],
            Self::Citations => [Pane::Answer, Pane::Records],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pane {
    Before,
    After,
    Code,
    Contracts,
    Answer,
    Records,
}

/// What the user made, as opposed to what can be computed from it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub view: View,
    panes: BTreeMap<Pane, Documents>,
}

/// A line of a document, counted from 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub pane: Pane,
    pub name: String,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Notice {
    WorkerRestarted(String),
    WriteFailed(String),
    /// Text was discarded; `earlier` brings it back.
    Undoable {
        message: String,
        earlier: Work,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct State {
    pub work: Work,
    pub notice: Option<Notice>,
    /// Where the caret is about to go.
    pub reveal: Option<Place>,
    /// The latest answer to each call, with the request that it answers.
    answers: BTreeMap<Call, (Request, Outcome)>,
    writing: bool,
}

#[derive(Debug)]
pub enum Action {
    Show(View),
    Open(Pane, String),
    Edit(Pane, String),
    Add(Pane, String),
    Rename(Pane, String),
    Remove(Pane),
    ResetExample,
    Undo,
    Reveal(Place),
    Revealed,
    WriteContracts,
    Answered(Request, Outcome),
    WorkerRestarted(String),
    Dismiss,
}

impl State {
    pub fn new(view: View) -> Self {
        let panes = View::ALL.into_iter().flat_map(View::panes).map(|pane| (pane, examples::documents(pane)));
        let work = Work { view, panes: panes.collect() };
        Self { work, notice: None, reveal: None, answers: BTreeMap::new(), writing: false }
    }

    pub fn documents(&self, pane: Pane) -> &Documents {
        &self.work.panes[&pane]
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Show(view) => {
                self.work.view = view;
                self.notice = None;
            }
            Action::Open(pane, name) => self.open(pane, &name),
            Action::Edit(pane, text) => self.change(pane).edit(&text),
            Action::Add(pane, name) => self.change(pane).add(&name),
            Action::Rename(pane, name) => self.change(pane).rename(&name),
            Action::Remove(pane) => {
                let Some(document) = self.documents(pane).current() else { return };
                let name = document.name.clone();
                self.undoably(format!("Removed {name}."), |state| state.change(pane).remove(&name));
            }
            Action::ResetExample => self.undoably("Restored the example.".into(), |state| {
                for pane in state.work.view.panes() {
                    *state.change(pane) = examples::documents(pane);
                }
            }),
            Action::Undo => {
                if let Some(Notice::Undoable { earlier, .. }) = self.notice.take() {
                    self.work = earlier;
                }
            }
            Action::Reveal(place) => {
                self.open(place.pane, &place.name);
                self.reveal = self.documents(place.pane).get(&place.name).is_some().then_some(place);
            }
            Action::Revealed => self.reveal = None,
            Action::WriteContracts => self.writing = true,
            Action::Answered(request, outcome) => self.accept(request, outcome),
            Action::WorkerRestarted(cause) => self.notice = Some(Notice::WorkerRestarted(cause)),
            Action::Dismiss => self.notice = None,
        }
    }

    /// Also opens the document of the same name in the view's other pane, so that before and after stay in step.
    fn open(&mut self, pane: Pane, name: &str) {
        let linked = View::Diff.panes().contains(&pane);
        for (&other, documents) in &mut self.work.panes {
            if other == pane || (linked && View::Diff.panes().contains(&other)) {
                documents.open(name);
            }
        }
    }

    /// Withdraws any offer to undo, which would now discard this change too.
    fn change(&mut self, pane: Pane) -> &mut Documents {
        self.notice = None;
        self.work.panes.entry(pane).or_default()
    }

    fn undoably(&mut self, message: String, change: impl FnOnce(&mut Self)) {
        let earlier = self.work.clone();
        change(self);
        self.notice = Some(Notice::Undoable { message, earlier });
    }

    fn accept(&mut self, request: Request, outcome: Outcome) {
        let stale = request != self.request(request.call);
        if stale {
            return;
        }
        if request.call != Call::ContractWrite {
            self.answers.insert(request.call, (request, outcome));
            return;
        }
        self.writing = false;
        match outcome {
            Ok(report) => self.undoably(report.summary.clone(), |state| {
                for path in &report.deleted {
                    state.change(Pane::Contracts).remove(path);
                }
                for file in &report.files {
                    state.change(Pane::Contracts).put(&file.path, &file.text);
                }
            }),
            Err(message) => self.notice = Some(Notice::WriteFailed(message)),
        }
    }
}
