//! Changes that can only be matched by their lines: outside Python, in a file that did not parse, and in text that does
//! not run.

use super::anchor::Anchor;
use super::wording::{is_same_code, is_telling, words};
use super::{ChangeLink, FaultCheck, FaultState, MappedChange, stated};
use crate::change::Change;
use crate::change::lines::{Hunk, LineDiff, Lines, meet, touches};
use crate::report::{Location, Side};

/// Findings that a change of no behaviour can mend, in code and in prose.
const ABOUT_FORM: &str = "unused unreachable redundant duplicated annotation annotations annotated hint hints mypy \
    rename renamed naming shadows readability magic simplify simplified misspelled typo";
const ABOUT_PROSE: &str = "docstring undocumented comment documentation misspelled typo";
/// How far ahead a line's replacement is looked for.
const MAX_SHIFT: usize = 50;

/// A run of changed lines.
pub struct Passage {
    pub path: String,
    hunk: Hunk,
    old: String,
    new: String,
}

impl Passage {
    /// A file that is not text is one passage.
    pub fn all_in(change: &Change, path: &str) -> Vec<Self> {
        let read = |tree: &crate::files::Tree| {
            if tree.contains(path) { tree.read_text(path).ok() } else { Some(String::new()) }
        };
        let whole = || {
            vec![Self {
                path: path.to_owned(),
                hunk: Hunk { old: 0..0, new: 0..1 },
                old: String::new(),
                new: String::new(),
            }]
        };
        let Some((old, new)) = read(&change.before).zip(read(&change.after)) else { return whole() };
        if old.is_empty() && new.is_empty() {
            return whole();
        }
        let (old_lines, new_lines): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
        let text = |lines: &[&str], range: &std::ops::Range<u32>| {
            lines.get(range.start as usize - 1..range.end as usize - 1).unwrap_or_default().join("\n")
        };
        let hunks =
            LineDiff::of_text(&old, &new).hunks.into_iter().flat_map(|hunk| line_by_line(hunk, &old_lines, &new_lines));
        hunks
            .map(|hunk| Self {
                path: path.to_owned(),
                old: text(&old_lines, &hunk.old),
                new: text(&new_lines, &hunk.new),
                hunk,
            })
            .collect()
    }

    /// Those of the later side, unless it has none.
    pub fn lines(&self) -> Lines {
        let range = if self.hunk.new.is_empty() { &self.hunk.old } else { &self.hunk.new };
        range.start..=range.end.saturating_sub(1)
    }

    pub fn is_comment(&self) -> bool {
        let code = |text: &str| -> String {
            text.lines().flat_map(|line| line.split('#').next()).map(str::trim_end).collect()
        };
        !self.path.ends_with(".md") && self.hunk.new.start > 0 && code(&self.old) == code(&self.new)
    }

    pub fn link(&self, change: &Change, anchor: &Anchor, fault: Option<&FaultCheck>) -> Option<ChangeLink> {
        let is_own_file = anchor.location.path == self.path && anchor.defect.is_none();
        let is_named = || words(&self.new).next().is_some_and(|key| is_telling(key) && anchor.wording.names(key));
        let is_next_to = |lines: &Lines| {
            self.hunk.old.is_empty() && meet(lines, &(self.hunk.old.start.saturating_sub(1)..=self.hunk.old.start))
        };
        let is_on = anchor.lines.as_ref().is_none_or(|lines| touches(&self.hunk.old, lines) || is_next_to(lines));
        let proof = fault.iter().filter(|fault| fault.state == FaultState::Gone).flat_map(|fault| &fault.evidence);
        let is_in_proof = proof.clone().any(|step| {
            step.location.path == self.path && touches(&self.hunk.new, &(step.location.line..=step.location.line))
        });
        let is_stated =
            stated::of(anchor.finding).iter().any(|stated| stated::is_lines(change, stated, &self.path, &self.lines()));
        match () {
            () if self.is_comment() && !anchor.wording.has_any(ABOUT_PROSE) => None,
            () if is_own_file && is_on => Some(ChangeLink::Direct),
            () if is_in_proof || (is_own_file && self.old.is_empty() && is_named()) => Some(ChangeLink::Related),
            () => {
                (is_stated && (is_own_file || anchor.wording.shared_with(&self.new) > 0)).then_some(ChangeLink::Stated)
            }
        }
    }

    pub fn mapped(&self, link: ChangeLink) -> MappedChange {
        let at = |line, text: &str| Location::line(&self.path, line, shortened(text, 400));
        let before = (!self.hunk.old.is_empty()).then(|| at(self.hunk.old.start, &self.old).on(Side::Before));
        let after = (!self.hunk.new.is_empty()).then(|| at(self.hunk.new.start, &self.new));
        let (was, is) = (shortened(self.old.trim_start(), 70), shortened(self.new.trim_start(), 70));
        let message = match (was.is_empty(), is.is_empty()) {
            (true, true) => "the file changed".to_owned(),
            (true, false) => format!("`{is}` was added"),
            (false, true) => format!("`{was}` was removed"),
            (false, false) => format!("`{was}` became `{is}`"),
        };
        let location = after.clone().or(before.clone()).unwrap_or_default();
        MappedChange { location, before: after.and(before), symbol: None, rule: None, message, link }
    }
}

/// Neighbouring lines are separate changes, so that one cannot hide beside another. A line is replaced by the one in
/// its place or, if the numbers of lines differ, by the one that starts with the same word.
fn line_by_line(hunk: Hunk, old_lines: &[&str], new_lines: &[&str]) -> Vec<Hunk> {
    let pair = |old: u32, new: u32| Hunk { old: old..old + 1, new: new..new + 1 };
    if hunk.old.len() == hunk.new.len() {
        return hunk.old.zip(hunk.new).map(|(old, new)| pair(old, new)).collect();
    }
    let (mut parts, mut rest) = (Vec::new(), hunk.clone());
    for old in hunk.old {
        let key = words(old_lines[old as usize - 1]).next();
        let mut candidates = rest.new.clone().take(MAX_SHIFT);
        if let Some(new) = candidates.find(|&new| key.is_some() && words(new_lines[new as usize - 1]).next() == key) {
            parts.extend([Hunk { old: rest.old.start..old, new: rest.new.start..new }, pair(old, new)]);
            (rest.old.start, rest.new.start) = (old + 1, new + 1);
        }
    }
    parts.push(rest);
    parts.retain(|part| !part.old.is_empty() || !part.new.is_empty());
    parts
}

fn shortened(text: &str, max_bytes: usize) -> &str {
    let line = text.lines().next().unwrap_or_default();
    &line[..line.floor_char_boundary(max_bytes)]
}

pub fn edits_of_form(change: &Change, anchor: &Anchor) -> Vec<MappedChange> {
    let path = &anchor.location.path;
    let is_about_form = anchor.wording.has_any(ABOUT_FORM) || anchor.wording.has_any(ABOUT_PROSE);
    let Some((code, lines)) =
        anchor.code.as_ref().zip(anchor.lines.as_ref()).filter(|_| is_about_form && change.touches(path))
    else {
        return Vec::new();
    };
    let is_prose = |passage: &Passage| {
        let line = code.source.line_span(passage.hunk.old.start);
        let holders = super::clauses::around(code.source, line);
        passage.is_comment()
            || holders.last().is_some_and(|clause| clause.is_docstring())
            || passage.new.trim_start().starts_with("\"\"\"")
    };
    let is_meant = |passage: &Passage| {
        let is_on = touches(&passage.hunk.old, lines)
            || (passage.old.is_empty() && passage.hunk.old.start == lines.end() + 1 && is_prose(passage));
        // A finding about what code does with comments is not mended by adding one.
        let is_new_comment = passage.is_comment() && !passage.old.contains('#');
        is_on
            && !is_new_comment
            && !is_same_code(&passage.old, &passage.new)
            && anchor.wording.has_any(if is_prose(passage) { ABOUT_PROSE } else { ABOUT_FORM })
    };
    Passage::all_in(change, path)
        .into_iter()
        .filter(is_meant)
        .map(|passage| passage.mapped(ChangeLink::Direct))
        .collect()
}
