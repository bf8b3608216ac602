//! Workflow commands, which GitHub Actions shows as annotations on a pull request.

use super::escape::{workflow_data, workflow_property};
use super::text::verdict;
use super::{RenderOptions, View, caption};
use crate::report::{Diagnostic, Outcome, Severity, Side, Status};

pub fn render(outcome: &Outcome, view: &dyn View, options: &RenderOptions) -> String {
    let mut commands: Vec<String> = outcome.diagnostics.iter().map(|found| annotation(found, options)).collect();
    for item in &outcome.unchecked {
        let properties = [("title", "unchecked".to_owned()), ("file", options.repository_path(&item.path))];
        commands.push(command("notice", &properties, &item.reason));
    }
    let level = if outcome.status == Status::Pass { "notice" } else { "error" };
    let summary: Vec<String> = [outcome.summary.clone()].into_iter().chain(view.advice()).collect();
    commands.push(command(level, &[("title", format!("Greenproof {}", verdict(outcome)))], &summary.join("\n")));
    commands.concat()
}

fn annotation(diagnostic: &Diagnostic, options: &RenderOptions) -> String {
    let level = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let at = &diagnostic.location;
    let mut properties = vec![("title", diagnostic.rule.clone()), ("file", options.repository_path(&at.path))];
    // A line of the earlier state would put the annotation on unrelated code.
    if at.side == Side::After && at.line > 0 {
        properties.push(("line", at.line.to_string()));
        if at.column > 0 {
            properties
                .extend([("col", at.column.to_string()), ("endColumn", at.end_column.max(at.column).to_string())]);
        }
    }
    // The log shows only the message, so it repeats the place.
    let mut lines = vec![caption(at, &diagnostic.message)];
    lines.extend(diagnostic.evidence.iter().map(|evidence| caption(&evidence.location, &evidence.note)));
    lines.extend(diagnostic.witness.iter().map(|witness| format!("witness: {witness}")));
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    command(level, &properties, &lines.join("\n"))
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let properties: Vec<String> =
        properties.iter().map(|(name, value)| format!("{name}={}", workflow_property(value))).collect();
    format!("::{level} {}::{}\n", properties.join(","), workflow_data(message))
}
