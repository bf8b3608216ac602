//! `init` and `baseline`.

use super::View;
use crate::init::baseline::{BaselineDetail, BaselineEntry};
use crate::init::{HookState, InitDetail};
use crate::report::render::escape::markdown;
use crate::report::render::page::{BOLD, PLAIN, Page};

const DRY_RUN: &str = "Dry run: nothing was saved. Without --dry-run, these would be:";

impl View for InitDetail {
    fn command() -> &'static str {
        "init"
    }

    fn text(&self, page: &mut Page) {
        if self.dry_run {
            page.line(&[(BOLD, DRY_RUN)]);
        }
        self.changes.text(page);
        hook_line(self).iter().for_each(|line| page.line(&[(PLAIN, line)]));
    }

    fn markdown(&self) -> Vec<String> {
        let heading = self.dry_run.then(|| markdown(DRY_RUN));
        heading.into_iter().chain(self.changes.markdown()).chain(hook_line(self).map(|line| markdown(&line))).collect()
    }

    fn advice(&self) -> Option<String> {
        Some(format!(
            "This looks like an application: {}. If no other project imports it, put `application = true` in \
             greenproof.toml, or under `[tool.greenproof]` in pyproject.toml.",
            self.application.as_ref()?
        ))
    }
}

fn hook_line(detail: &InitDetail) -> Option<String> {
    let hook = detail.hook.as_ref().filter(|hook| hook.state == HookState::Installed)?;
    Some(format!(
        "installed in {}{}",
        hook.path,
        hook.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default()
    ))
}

impl View for BaselineDetail {
    fn command() -> &'static str {
        "baseline"
    }

    fn text(&self, page: &mut Page) {
        super::contract::write_list(page, "", entry_lines(self).collect());
        self.changes.text(page);
    }

    fn markdown(&self) -> Vec<String> {
        let items: Vec<_> = entry_lines(self).map(|line| format!("- {}", markdown(&line))).collect();
        (!items.is_empty()).then(|| items.join("\n")).into_iter().collect()
    }
}

fn entry_lines(detail: &BaselineDetail) -> impl Iterator<Item = String> {
    let line =
        |done: &str, entry: &BaselineEntry| format!("{done} {} {} of `{}`", entry.count, entry.rule, entry.symbol);
    let added = detail.added.iter().map(move |entry| line("added", entry));
    added.chain(detail.removed.iter().map(move |entry| line("removed", entry)))
}
