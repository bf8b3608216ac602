//! Files of findings, recognised by shape, and written again without some of them.

mod json;
mod markdown;
mod reference;
mod sarif;
mod shapes;
mod text;
mod yaml;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::files::decode_text;
use crate::report::Side;
use crate::{Error, Result};

/// Marks a finding that the change did not cause.
const LABEL: &str = "[pre-existing]";
const MAX_FINDINGS: usize = 50_000;
const MAX_LINE: u32 = 1 << 30;
const MAX_TEXT_BYTES: usize = 256 << 10;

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

pub struct Review {
    pub format: ReviewFormat,
    pub(super) entries: Vec<Entry>,
    document: Document,
}

/// A finding, and what its format adds about where it is.
#[derive(Default)]
pub(super) struct Entry {
    pub finding: Finding,
    /// Code that helps to find the place. Unlike a quote's, its absence proves nothing.
    pub anchor: Option<String>,
    /// Which side's lines the finding counts.
    pub side: Side,
    /// The anchor is the line that was commented on, as the host recorded it.
    pub is_anchor_exact: bool,
}

enum Document {
    Json(json::Document),
    Text(text::Document),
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
        let text = decode_text(name, bytes)?;
        if text.trim().is_empty() {
            return Err(Error::input(format!("{name} is empty; a review with no findings is `[]`")));
        }
        let read = match (json::embedded(&text), yaml::embedded(&text)) {
            (Some(start), _) => json::read(&text, start),
            (None, Some(within)) => yaml::read(text, within),
            (None, None) => text::read(text),
        };
        let mut review = read.map_err(|cause| Error::input(format!("{name}: {cause}")))?;
        if review.entries.len() > MAX_FINDINGS {
            return Err(Error::limit(format!("{name} has more than {MAX_FINDINGS} findings; split it")));
        }
        review.tidy();
        let length = |finding: &Finding| finding.message.len().max(finding.quote.as_ref().map_or(0, String::len));
        if let Some(far) = review.entries.iter().map(|entry| &entry.finding).find(|finding| finding.line > MAX_LINE) {
            return Err(Error::input(format!("{name}: {} is on line {}, which no file has", far.id, far.line)));
        }
        match review.entries.iter().map(|entry| &entry.finding).find(|finding| length(finding) > MAX_TEXT_BYTES) {
            Some(long) => Err(Error::limit(format!("{name}: the text of {} is over 256 KiB; shorten it", long.id))),
            None => Ok(review),
        }
    }

    /// Gives every finding an id of its own, and undoes an earlier run's labels.
    fn tidy(&mut self) {
        let given: FxHashSet<String> = self.entries.iter().map(|entry| entry.finding.id.clone()).collect();
        let mut seen = FxHashSet::default();
        for (index, Entry { finding, .. }) in self.entries.iter_mut().enumerate() {
            if finding.id.is_empty() || !seen.insert(finding.id.clone()) {
                let (base, place) = (&finding.id, index + 1);
                finding.id = if base.is_empty() { format!("F{place}") } else { format!("{base}.{place}") };
                while given.contains(&finding.id) {
                    finding.id.push('+');
                }
            }
            finding.message = finding.message.replace(&format!(" {LABEL}"), "").replace(LABEL, "").trim().to_owned();
            finding.quote.take_if(|quote| quote.trim().is_empty());
            finding.end_line = finding.end_line.filter(|&end| end >= finding.line).map(|end| end.min(MAX_LINE));
        }
    }

    /// `fates` has one for each finding.
    pub(super) fn filtered(&self, fates: &[Fate]) -> String {
        match &self.document {
            Document::Json(document) => document.filtered(fates),
            Document::Text(document) => document.filtered(fates),
        }
    }
}

/// What is wrong with a file, without its name.
type Parsed<T> = std::result::Result<T, String>;
