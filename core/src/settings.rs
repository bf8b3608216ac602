//! `[tool.greenproof]` of `pyproject.toml`, or `greenproof.toml`. None is needed.

use serde::Deserialize;

use crate::files::Tree;
use crate::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// All callers are in the repository, so nothing outside it can break.
    pub application: bool,
}

impl Settings {
    pub fn read(tree: &Tree) -> Result<Self> {
        let parse = |path: &str| {
            tree.read_text(path)?
                .parse::<toml::Table>()
                .map_err(|error| Error::input(format!("{path} is not valid TOML: {error}")))
        };
        let (path, table) = if tree.contains("greenproof.toml") {
            ("greenproof.toml", Some(parse("greenproof.toml")?.into()))
        } else if tree.contains("pyproject.toml") {
            ("pyproject.toml", parse("pyproject.toml")?.get("tool").and_then(|tool| tool.get("greenproof")).cloned())
        } else {
            return Ok(Self::default());
        };
        table.map_or(Ok(Self::default()), |table: toml::Value| {
            table.try_into().map_err(|error| Error::input(format!("{path}: {error}")))
        })
    }
}
