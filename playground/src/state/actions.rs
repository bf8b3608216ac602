//! The one reducer.

use std::rc::Rc;

use super::{Baseline, Event, Job, Notice, Pane, Place, Reveal, State, Text, View, Workspace};
use crate::report::{Failure, Outcome};
use crate::request::Request;

#[derive(Clone)]
pub enum Action {
    Show(View),
    Choose(Rc<str>),
    NewWorkspace,
    /// Restores an example, or deletes one of the user's own.
    Discard,
    Open(String),
    ShowPane(Pane),
    ShowGraph(bool),
    CompareWith(Baseline),
    SetRefactor(bool),
    Edit(Pane, String),
    Add(Pane, String),
    Rename(Pane, String),
    Delete(Pane),
    Plant,
    Unplant,
    /// Starts a fix of the findings that were confirmed.
    FixPlan,
    Undo,
    Reveal(Place),
    Revealed,
    Run(Job),
    Cancel,
    Retry,
    Answered(Rc<Request>, Outcome),
    Happened(Event),
    Notify(Option<Notice>),
    StopOpening,
}

impl State {
    pub fn apply(&mut self, action: Action) {
        let subject = (self.view, self.workspace().id.clone());
        self.act(action);
        if subject != (self.view, self.workspace().id.clone()) {
            (self.upper, self.job, self.shows_graph) = (None, None, false);
            self.answers.clear();
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Show(view) => self.view = view,
            Action::Choose(id) => drop(self.chosen.insert(self.view, id)),
            Action::NewWorkspace => self.create_project(Workspace { name: "Untitled".into(), ..Workspace::default() }),
            Action::Discard => self.discard(),
            Action::Open(path) => self.open(&path),
            Action::ShowPane(pane) => self.upper = Some(pane),
            Action::ShowGraph(shows) => self.shows_graph = shows,
            Action::CompareWith(baseline) => {
                self.change().baseline = baseline;
                self.upper = self.baseline_pane();
            }
            Action::SetRefactor(refactor) => self.change().refactor = refactor,
            Action::Edit(pane, text) => self.write(pane, &self.path(pane), Some(&text)),
            Action::Add(pane, path) => self.add(pane, &path, ""),
            Action::Rename(pane, path) => {
                let Some(Text { text, is_lossy: false }) = self.text(pane) else { return };
                if self.objection(pane, &path).is_none() {
                    self.write(pane, &self.path(pane), None);
                    self.add(pane, &path, &text);
                }
            }
            Action::Delete(pane) => {
                let path = self.path(pane);
                self.undoably(format!("Deleted {path}."), |state| state.write(pane, &path, None));
            }
            Action::Plant => self.plant(),
            Action::Unplant => self.unplant(),
            Action::FixPlan => self.fix_plan(),
            Action::Undo => {
                if let Some(Notice::Undoable { earlier, .. }) = self.notice.take() {
                    self.chosen.insert(self.view, earlier.id.clone());
                    self.put(earlier);
                }
            }
            Action::Reveal(place) => self.reveal(Some(Reveal { place, takes_focus: true })),
            Action::Revealed => self.reveal = None,
            Action::Run(job) => self.job = Some(job),
            Action::Cancel => {
                while let Some(request) = self.wanted() {
                    self.accept(Rc::new(request), Err(Failure::Cancelled));
                }
            }
            Action::Retry => self.answers.clear(),
            Action::Answered(request, outcome) => self.accept(request, outcome),
            Action::Happened(event) => self.receive(event),
            Action::Notify(notice) => self.notice = notice,
            Action::StopOpening => self.opening = None,
        }
    }
}
