//! The public API as plain data.

use serde::{Deserialize, Serialize};

pub use crate::python::ParameterKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Module,
    Class,
    Function,
    Method,
    Property,
    Attribute,
    Constant,
}

/// One public object at one public path.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entry {
    /// The dotted path that users reach it by.
    pub symbol: String,
    /// The module that `symbol` starts with.
    pub module: String,
    pub kind: EntryKind,
    /// The file and line of the definition.
    pub path: String,
    pub line: u32,
    /// As Python declares it, on one line: `def f(a, *, b: int = 1) -> str`, `class C(Base)`, `size: int`.
    pub signature: String,
    /// Without a method's `self` or `cls`. For a class, those of its constructor.
    pub parameters: Vec<Parameter>,
    /// The return annotation, or a variable's annotation.
    pub returns: Option<String>,
    pub doc: Option<String>,
    /// The exceptions that its own `raise` statements name.
    pub raises: Vec<String>,
    #[serde(rename = "async")]
    pub is_async: bool,
    /// Without the `@`. A property that can be set or deleted lists `name.setter` or `name.deleter`.
    pub decorators: Vec<String>,
    pub bases: Vec<String>,
    /// The signatures of its `@overload` declarations.
    pub overloads: Vec<String>,
    /// For a re-export or an alias, the dotted path of the definition.
    pub defined_as: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    pub annotation: Option<String>,
    pub default: Option<String>,
}

/// A public module and its place in the import graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModuleSummary {
    pub module: String,
    pub path: String,
    pub lines: u32,
    /// The modules it imports, by absolute name.
    pub dependencies: Vec<String>,
    /// The project's modules that import it.
    pub imported_by: Vec<String>,
}

/// Entries are ordered by module, then by source line, with each class followed by its members.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Api {
    pub modules: Vec<ModuleSummary>,
    pub entries: Vec<Entry>,
}
