//! What comparing one module with one contract found.

use std::rc::Rc;

use super::document::Contract;
use crate::project::ModuleId;

pub struct Verdict {
    pub contract: Rc<Contract>,
    /// None if the contract speaks of a module that is not there.
    pub module: Option<ModuleId>,
    pub name: String,
    /// The block that names the module.
    pub heading: Option<usize>,
    pub code_count: usize,
    pub doc_count: usize,
    pub findings: Vec<Finding>,
    /// Documented names that the code may supply as it runs.
    pub unresolved: Vec<String>,
}

pub struct Finding {
    /// Within the module. Empty for the module itself.
    pub name: String,
    /// The block that documents it.
    pub block: Option<usize>,
    pub fault: Fault,
}

pub enum Fault {
    MissingInDoc,
    MissingInCode,
    Changed { documented: String, actual: String, difference: String },
}

impl Verdict {
    pub fn new(contract: &Rc<Contract>, module: Option<ModuleId>, name: &str, heading: Option<usize>) -> Self {
        let (contract, name, findings, unresolved) = (Rc::clone(contract), name.to_owned(), Vec::new(), Vec::new());
        Self { contract, module, name, heading, code_count: 0, doc_count: 0, findings, unresolved }
    }

    pub fn add(&mut self, name: &str, block: Option<usize>, fault: Fault) {
        self.findings.push(Finding { name: name.to_owned(), block, fault });
    }

    pub fn holds(&self) -> bool {
        self.module.is_some() && self.findings.is_empty()
    }

    pub fn symbol(&self, name: &str) -> String {
        if name.is_empty() { self.name.clone() } else { crate::python::dotted(&self.name, name).into() }
    }
}

impl Fault {
    pub fn changed(documented: &str, actual: &str, difference: impl Into<String>) -> Self {
        Self::Changed { documented: documented.to_owned(), actual: actual.to_owned(), difference: difference.into() }
    }
}
