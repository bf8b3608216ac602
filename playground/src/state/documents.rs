//! The named texts in one pane: files, or a citation check's records.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub name: Rc<str>,
    pub text: Rc<str>,
}

/// Names are unique, and one document is open unless there are none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Documents {
    all: Vec<Document>,
    open: usize,
}

impl Documents {
    pub fn new<T: Into<Rc<str>>>(documents: impl IntoIterator<Item = (T, T)>) -> Self {
        let all = documents.into_iter().map(|(name, text)| Document { name: name.into(), text: text.into() });
        Self { all: all.collect(), open: 0 }
    }

    pub fn all(&self) -> &[Document] {
        &self.all
    }

    pub fn current(&self) -> Option<&Document> {
        self.all.get(self.open)
    }

    pub fn get(&self, name: &str) -> Option<&Document> {
        self.position(name).map(|index| &self.all[index])
    }

    /// Why a new document cannot have this name.
    pub fn objection(&self, name: &str) -> Option<String> {
        if name.is_empty() {
            return Some("Type a name.".into());
        }
        self.get(name).map(|_| format!("{name} already exists."))
    }

    pub(super) fn open(&mut self, name: &str) {
        self.open = self.position(name).unwrap_or(self.open);
    }

    /// Replaces or adds a document, and opens it.
    pub(super) fn put(&mut self, name: &str, text: &str) {
        self.open = self.position(name).unwrap_or(self.all.len());
        let document = Document { name: name.into(), text: text.into() };
        match self.all.get_mut(self.open) {
            Some(old) => *old = document,
            None => self.all.push(document),
        }
    }

    pub(super) fn add(&mut self, name: &str) {
        if self.objection(name).is_none() {
            self.put(name, "");
        }
    }

    pub(super) fn edit(&mut self, text: &str) {
        if let Some(document) = self.all.get_mut(self.open) {
            document.text = text.into();
        }
    }

    pub(super) fn rename(&mut self, name: &str) {
        if let (None, Some(document)) = (self.objection(name), self.all.get_mut(self.open)) {
            document.name = name.into();
        }
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.all.retain(|document| &*document.name != name);
        self.open = self.open.min(self.all.len().saturating_sub(1));
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|document| &*document.name == name)
    }
}
