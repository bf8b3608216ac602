//! Files of findings.

use serde::{Deserialize, Serialize};

use super::Finding;
use crate::files::decode_text;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ReviewFormat {
    Native,
    Sarif,
    Rdjson,
    Github,
    Codex,
    ClaudeSecurity,
    CcaAudit,
    PrAgent,
    Markdown,
    Lines,
}

/// A file of findings, which can be written again with some left out.
pub struct Review {
    pub format: ReviewFormat,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub finding: Finding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Kept,
    /// Kept, and marked as pre-existing.
    Labelled,
    Removed,
}

/// Reads the findings in a file. `name` is for messages.
pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Finding>> {
    Ok(Review::read(name, bytes)?.entries.into_iter().map(|entry| entry.finding).collect())
}

impl Review {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        let mut findings: Vec<Finding> = serde_json::from_str(&decode_text(name, bytes)?).map_err(|error| {
            Error::input(format!("{name} is not a JSON array of {{id, path, line, message}}: {error}"))
        })?;
        for (index, finding) in findings.iter_mut().enumerate().filter(|(_, finding)| finding.id.is_empty()) {
            finding.id = format!("F{}", index + 1);
        }
        Ok(Self { format: ReviewFormat::Native, entries: findings.into_iter().map(|finding| Entry { finding }).collect() })
    }

    pub(super) fn filtered(&self, fates: &[Fate]) -> String {
        let kept = self.entries.iter().zip(fates).filter(|(_, fate)| **fate != Fate::Removed);
        serde_json::to_string_pretty(&kept.map(|(entry, _)| &entry.finding).collect::<Vec<_>>()).unwrap_or_default()
    }
}
