//! The stored form of work, for this browser and for links.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Notice, State, View, Workspace};

const VERSION: u32 = 1;
const CHOSEN_KEY: &str = "chosen";

/// One thing to keep, under a key of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Workspace(Rc<Workspace>),
    Chosen(BTreeMap<View, Rc<str>>),
}

#[derive(Serialize, Deserialize)]
struct Versioned {
    version: u32,
    /// Read only once the version is known.
    entry: serde_json::Value,
}

impl Entry {
    pub fn to_json(&self) -> String {
        let entry = serde_json::to_value(self).unwrap_or_default();
        serde_json::to_string(&Versioned { version: VERSION, entry }).unwrap_or_default()
    }

    pub fn archives(&self) -> Vec<String> {
        match self {
            Self::Workspace(workspace) => workspace.archives(),
            Self::Chosen(_) => Vec::new(),
        }
    }

    fn parse(json: &str) -> Result<Self, &'static str> {
        const DAMAGED: &str = "is damaged";
        match serde_json::from_str(json).map_err(|_| DAMAGED)? {
            Versioned { version: VERSION, entry } => serde_json::from_value(entry).map_err(|_| DAMAGED),
            _ => Err("was made by another version of Greenproof"),
        }
    }
}

impl State {
    /// An example that was not edited is left out, so that a new release can improve it.
    pub fn entries(&self) -> BTreeMap<String, Entry> {
        let is_untouched = |index: usize, workspace: &Workspace| {
            self.examples.get(index).is_some_and(|example| example.workspace.has_content_of(workspace))
        };
        let edited = self.workspaces.iter().enumerate().filter(|(index, workspace)| !is_untouched(*index, workspace));
        let entries = edited.map(|(_, kept)| (format!("workspace:{}", kept.id), Entry::Workspace(kept.clone())));
        entries.chain([(CHOSEN_KEY.to_owned(), Entry::Chosen(self.chosen.clone()))]).collect()
    }

    /// The archives must be known by now. An entry that cannot be read stays in storage.
    pub fn restore(&mut self, saved: impl IntoIterator<Item = String>) {
        for json in saved {
            match self.read_entry(&json) {
                Ok(Entry::Workspace(workspace)) => self.put(workspace),
                Ok(Entry::Chosen(chosen)) => self.chosen = chosen,
                Err(why) => self.notice = Some(Notice::Problem(format!("Some saved work is not shown: it {why}."))),
            }
        }
    }

    /// Follows another tab's edit, so that the next edit here does not save an older text over it.
    pub(super) fn adopt(&mut self, json: &str) {
        let Ok(Entry::Workspace(newer)) = self.read_entry(json) else { return };
        let here = self.workspaces.iter().find(|known| known.id == newer.id).unwrap_or(&newer);
        let (open, contract) = (here.open.clone(), here.contract.clone());
        self.put(Rc::new(Workspace { open, contract, ..Workspace::clone(&newer) }));
    }

    /// A link becomes a workspace of its own, unless there already is one just like it.
    pub(super) fn open_link(&mut self, json: &str) {
        let shared = match self.read_entry(json) {
            Ok(Entry::Workspace(shared)) => shared,
            other => {
                let why = other.err().unwrap_or("holds no work");
                return self.notice = Some(Notice::Problem(format!("This link cannot be opened: it {why}.")));
            }
        };
        match self.workspaces[self.examples.len()..].iter().find(|known| known.has_content_of(&shared)) {
            Some(same) => drop(self.chosen.insert(self.view, same.id.clone())),
            None => {
                let name = format!("Shared: {}", shared.name.trim_start_matches("Shared: ")).into();
                self.create(self.view, Workspace { name, ..Workspace::clone(&shared) });
            }
        }
        self.notice = Some(Notice::Info("Opened the link in a workspace of its own.".into()));
    }

    fn read_entry(&self, json: &str) -> Result<Entry, &'static str> {
        match Entry::parse(json)? {
            Entry::Workspace(kept) if !self.archives.holds(&kept.before) || !self.archives.holds(&kept.after) => {
                Err("lacks the project's files")
            }
            entry => Ok(entry),
        }
    }
}
