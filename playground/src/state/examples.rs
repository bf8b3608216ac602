//! The examples in `www/examples`, and the faults that can be planted in them.

use serde::Deserialize;

use super::{Pane, Place, Reveal, State, View, Workspace};

#[derive(Debug, Deserialize)]
pub struct Example {
    pub view: View,
    pub hint: String,
    /// With every fault planted.
    pub workspace: Workspace,
    pub faults: Vec<Fault>,
}

#[derive(Debug, Deserialize)]
pub struct Fault {
    pub label: String,
    pub pane: Pane,
    #[serde(default)]
    pub path: String,
    pub sound: String,
    pub faulty: String,
}

impl State {
    pub fn example(&self) -> Option<&Example> {
        self.examples.iter().find(|example| example.workspace.id == self.workspace().id)
    }

    /// Read from the text, so that it holds whatever the user has typed. One that was edited away is in neither list.
    pub fn faults(&self, planted: bool) -> Vec<&Fault> {
        let is_planted = |fault: &Fault| {
            let text = self.text_at(fault.pane, &fault.path)?.text;
            match (text.contains(&fault.faulty), text.contains(&fault.sound)) {
                (false, false) => None,
                // One is part of the other.
                (true, true) => Some(fault.faulty.len() > fault.sound.len()),
                (is_faulty, _) => Some(is_faulty),
            }
        };
        let all = self.example().into_iter().flat_map(|example| &example.faults);
        all.filter(|fault| is_planted(fault) == Some(planted)).collect()
    }

    pub(super) fn plant(&mut self) {
        let current = self.clone();
        let Some(fault) = current.faults(false).first().copied() else { return };
        let place = self.swap(fault, &fault.sound, &fault.faulty);
        self.reveal(place.map(|place| Reveal { place, takes_focus: false }));
    }

    pub(super) fn unplant(&mut self) {
        let current = self.clone();
        for fault in current.faults(true) {
            self.swap(fault, &fault.faulty, &fault.sound);
        }
    }

    fn swap(&mut self, fault: &Fault, old: &str, new: &str) -> Option<Place> {
        let text = self.text_at(fault.pane, &fault.path)?.text;
        self.write(fault.pane, &fault.path, Some(&text.replacen(old, new, 1)));
        Some(Place::at_offset(fault.pane, &fault.path, &text, text.find(old)?))
    }
}
