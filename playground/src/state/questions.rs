//! What the state needs from the analyser, and where the answers point.

use super::{Pane, Place, State, View};
use crate::report::{Location, Outcome, Severity, Side};
use crate::request::{Call, Files, Input, Record, Request};

impl View {
    /// The calls whose answers the view shows. The first gives its verdict.
    fn calls(self) -> &'static [Call] {
        match self {
            Self::Diff => &[Call::Check],
            Self::Contracts => &[Call::ContractVerify, Call::ContractShow],
            Self::Citations => &[Call::Cite],
        }
    }
}

impl State {
    /// The next request that the current view lacks an answer to.
    pub fn wanted(&self) -> Option<Request> {
        if self.writing {
            return Some(self.request(Call::ContractWrite));
        }
        let mut requests = self.work.view.calls().iter().map(|&call| self.request(call));
        requests.find(|request| self.answers.get(&request.call).is_none_or(|(answered, _)| answered != request))
    }

    /// The latest answer, which is for earlier text while something is still `wanted`.
    pub fn answer(&self, call: Call) -> Option<&Outcome> {
        self.answers.get(&call).map(|(_, outcome)| outcome)
    }

    pub fn verdict(&self) -> Option<&Outcome> {
        self.answer(self.work.view.calls()[0])
    }

    /// The line that a report's location means in the current view.
    pub fn place(&self, location: &Location) -> Place {
        let pane = match (self.work.view, location.side) {
            (View::Diff, Side::Before) => Pane::Before,
            (View::Diff, Side::After) => Pane::After,
            (View::Contracts, _) if self.documents(Pane::Code).get(&location.path).is_some() => Pane::Code,
            (View::Contracts, _) => Pane::Contracts,
            (View::Citations, _) => Pane::Answer,
        };
        let name = match (pane, self.documents(pane).current()) {
            // The package is given the answer without a name.
            (Pane::Answer, Some(answer)) => answer.name.to_string(),
            _ => location.path.clone(),
        };
        Place { pane, name, line: location.line }
    }

    /// The places in a pane that the verdict blames or gives as evidence, the gravest first.
    pub fn marks(&self, pane: Pane) -> Vec<(Place, Severity)> {
        let Some(Ok(report)) = self.verdict() else { return Vec::new() };
        let mut marks = Vec::new();
        for diagnostic in &report.diagnostics {
            marks.push((self.place(&diagnostic.location), diagnostic.severity));
            if self.work.view != View::Citations {
                marks.extend(diagnostic.evidence.iter().map(|item| (self.place(&item.location), Severity::Note)));
            }
        }
        for quote in report.verdicts.iter().flat_map(|sentence| &sentence.evidence) {
            marks.push((Place { pane: Pane::Records, name: quote.record.clone(), line: quote.line }, Severity::Note));
        }
        marks.retain(|(place, _)| place.pane == pane);
        marks.sort_by_key(|(_, severity)| std::cmp::Reverse(*severity));
        marks
    }

    pub(super) fn request(&self, call: Call) -> Request {
        let input = match call {
            Call::Check => Input::Change { files: self.files(&[Pane::After]), before: self.files(&[Pane::Before]) },
            Call::ContractShow => Input::Tree { files: self.files(&[Pane::Code]) },
            Call::ContractVerify | Call::ContractWrite => {
                Input::Tree { files: self.files(&[Pane::Code, Pane::Contracts]) }
            }
            Call::Cite => Input::Answer {
                answer: self.documents(Pane::Answer).current().map(|answer| answer.text.clone()).unwrap_or_default(),
                records: self.files(&[Pane::Records]).into_iter().map(|(id, text)| Record { id, text }).collect(),
            },
        };
        Request { call, input }
    }

    fn files(&self, panes: &[Pane]) -> Files {
        let documents = panes.iter().flat_map(|&pane| self.documents(pane).all());
        documents.map(|document| (document.name.clone(), document.text.clone())).collect()
    }
}
