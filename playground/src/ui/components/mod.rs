//! The parts that pages are made of. Users' text only ever becomes text nodes.

mod diagnostics;
mod document_pane;
mod editor;
mod name_form;
mod notice;
mod text;
mod verdict;
mod workbench;

pub use diagnostics::Diagnostics;
pub use document_pane::DocumentPane;
pub use notice::NoticeBar;
pub use text::{PlaceLink, prose};
pub use workbench::Workbench;

use crate::report::Severity;

/// Both the word shown and the class that colours it.
fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Note => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}
