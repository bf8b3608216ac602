//! The changes that a findings file says were made for a finding.

use super::anchor::resolve;
use super::edit::Edit;
use super::site::Site;
use crate::change::lines::{Lines, meet};
use crate::change::{Change, Comparison};
use crate::findings::{Finding, StatedChange};
use crate::project::Project;

pub fn of(finding: &Finding) -> &[StatedChange] {
    finding.changes.as_deref().unwrap_or_default()
}

pub fn covers(comparison: &Comparison, finding: &Finding, edit: &Edit) -> bool {
    of(finding).iter().any(|stated| is_edit(comparison, stated, edit))
}

/// Stated lines are those after the fix; for code that was only removed, those before it.
pub fn is_edit(comparison: &Comparison, stated: &StatedChange, edit: &Edit) -> bool {
    let is_at = |project: &Project, site: &Site| {
        is_lines(comparison.change, stated, &project.info(site.module).path, &site.lines())
    };
    is_at(if edit.after.is_some() { &comparison.after } else { &comparison.before }, edit.site())
}

pub fn is_lines(change: &Change, stated: &StatedChange, path: &str, lines: &Lines) -> bool {
    let given = stated.line..=stated.end_line.unwrap_or(0).max(stated.line);
    (stated.line == 0 || meet(&given, lines)) && resolve(change, &stated.path) == Some(path)
}
