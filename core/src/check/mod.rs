//! What does this change break?

use serde::{Deserialize, Serialize};

use crate::change::Change;
use crate::files::Tree;
use crate::report::Report;
use crate::{Error, Result};

pub enum Subject {
    /// A change that the user named. An empty one passes.
    Change(Change),
    /// Whatever is not committed yet. If that is nothing, there is nothing to judge.
    Uncommitted(Change),
    /// The whole tree, with no earlier state to compare it to.
    Tree(Tree),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default)]
pub struct CheckOptions {
    /// Also report the faults that the change did not cause.
    pub all: bool,
}

/// The smallest step of semantic versioning that a change allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    Patch,
    Minor,
    Major,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckDetail {
    /// Null for an application, and where no change to Python was judged.
    pub version_bump: Option<Bump>,
}

pub fn check(_subject: &Subject, _options: &CheckOptions) -> Result<Report<CheckDetail>> {
    Err(Error::usage("this build cannot read Python"))
}
