//! A rule's identity and documentation. Each rule's own file holds one, beside its logic.

use super::{Diagnostic, Location, Severity};

pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    /// One line.
    pub summary: &'static str,
    /// Markdown: what is reported, what is left alone, and how to mend it.
    pub explanation: &'static str,
    /// An input that the rule reports. For `check`, a change in the format of `fixture`.
    pub red: &'static str,
    /// A harmless lookalike of `red`.
    pub green: &'static str,
}

impl Rule {
    pub fn at(&self, location: Location, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            rule: self.id.to_owned(),
            severity: self.severity,
            location,
            symbol: None,
            message: message.into(),
            evidence: Vec::new(),
            witness: None,
            help: None,
        }
    }
}
