//! Calls of the npm package, as the worker receives them.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// Serialises as the name of the package's function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Call {
    Check,
    ContractShow,
    ContractVerify,
    ContractWrite,
    Cite,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Request {
    pub call: Call,
    pub input: Input,
}

pub type Files = BTreeMap<Rc<str>, Rc<str>>;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Input {
    Change { files: Files, before: Files },
    Tree { files: Files },
    Answer { answer: Rc<str>, records: Vec<Record> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub id: Rc<str>,
    pub text: Rc<str>,
}
