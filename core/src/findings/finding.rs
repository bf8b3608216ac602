//! One comment of a reviewer, whatever format it came in.

use serde::{Deserialize, Deserializer, Serialize};

use crate::citations::ClaimId;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Finding {
    /// A finding that has none is numbered by its place: `F1`, `F2`.
    #[serde(default, deserialize_with = "id_as_text")]
    #[cfg_attr(test, ts(type = "string | number", optional))]
    pub id: String,
    /// As the reviewer wrote it; empty when the finding names no file.
    pub path: String,
    /// Counted from 1; 0 when the finding is about the whole file.
    #[serde(default)]
    pub line: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
    pub message: String,
    /// Code that the reviewer says is there now; never a proposed fix.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<String>,
    /// The lines that a fix says it changed for this finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<StatedChange>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct StatedChange {
    pub path: String,
    pub line: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_line: Option<u32>,
}

fn id_as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(Option::<ClaimId>::deserialize(deserializer)?.map(|id| id.to_string()).unwrap_or_default())
}
