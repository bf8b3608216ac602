//! Rules as a table, or one in full. The Markdown of all of them is `docs/rules.md`.

use super::View;
use crate::report::render::escape::markdown_block;
use crate::report::render::page::{BOLD, DIM, GREEN, PLAIN, Page, RED};
use crate::rules::{ExplainDetail, RuleDescription};
use crate::settings::level_name;

const WIDTH: usize = 100;

impl View for ExplainDetail {
    fn command() -> &'static str {
        "explain"
    }

    fn text(&self, page: &mut Page) {
        if let [rule] = self.rules.as_slice() {
            return write_rule(page, rule);
        }
        let width = self.rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
        for rule in &self.rules {
            let (id, severity) = (format!("{:width$}", rule.id), format!("  {:9}", severity(rule)));
            page.line(&[(BOLD, &id), (DIM, &severity), (PLAIN, &rule.summary)]);
        }
    }

    fn markdown(&self) -> Vec<String> {
        let row = |rule: &RuleDescription| {
            format!("| [`{0}`](#{0}) | `{1}` | {2} | {3} |", rule.id, rule.command, severity(rule), rule.summary)
        };
        let rows: Vec<_> = self.rules.iter().map(row).collect();
        let table = format!("| Rule | Command | Severity | Meaning |\n|---|---|---|---|\n{}", rows.join("\n"));
        let sections = self.rules.iter().flat_map(|rule| {
            let language = if rule.command == "check" { "python" } else { "text" };
            [
                format!("## {}", rule.id),
                rule.summary.clone(),
                rule.explanation.clone(),
                format!("Reported:\n\n{}", markdown_block(language, &rule.red)),
                format!("Not reported:\n\n{}", markdown_block(language, &rule.green)),
            ]
        });
        (rows.len() > 1).then_some(table).into_iter().chain(sections).collect()
    }
}

fn severity(rule: &RuleDescription) -> &'static str {
    level_name(Some(rule.severity))
}

fn write_rule(page: &mut Page, rule: &RuleDescription) {
    page.line(&[(BOLD, &rule.id), (DIM, &format!("  {} of `{}`", severity(rule), rule.command))]);
    page.line(&[(PLAIN, &rule.summary)]);
    page.gap();
    rule.explanation.lines().flat_map(wrapped).for_each(|line| page.line(&[(PLAIN, &line)]));
    for (style, title, example) in [(RED, "Reported:", &rule.red), (GREEN, "Not reported:", &rule.green)] {
        page.gap();
        page.line(&[(style, title)]);
        for line in example.lines() {
            page.line(&[(if line.starts_with("# ") { DIM } else { PLAIN }, format!("    {line}").trim_end())]);
        }
    }
}

fn wrapped(paragraph: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
