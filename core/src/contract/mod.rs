//! What the public API is, and whether INTERFACE.md still says so.

use crate::api::Api;
use crate::files::Tree;
use crate::report::Report;
use crate::{Error, Result};

pub fn show(_tree: &Tree) -> Result<Report<Api>> {
    Err(Error::usage("this build cannot read Python"))
}
