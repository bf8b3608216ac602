//! Files of findings.

use super::Finding;
use crate::files::decode_text;
use crate::{Error, Result};

/// Reads the findings in a file. `name` is for messages.
pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Finding>> {
    let mut findings: Vec<Finding> = serde_json::from_str(&decode_text(name, bytes)?)
        .map_err(|error| Error::input(format!("{name} is not a JSON array of {{id, path, line, message}}: {error}")))?;
    for (index, finding) in findings.iter_mut().enumerate().filter(|(_, finding)| finding.id.is_empty()) {
        finding.id = format!("F{}", index + 1);
    }
    Ok(findings)
}
