//! The table, and what is left over on either side of it.

use super::anchor::Anchor;
use super::attribution::{self, Fix};
use super::edit::{Edit, Edits, Shape};
use super::plain::Passage;
use super::rules::{orphan_finding, phantom_change};
use super::scope::Scope;
use super::wording::mentions;
use super::{ChangeLink, FaultState, FixesDetail, MappedChange, MappedFinding, fault, regression, stated};
use crate::behaviour::{self, Part};
use crate::change::Comparison;
use crate::findings::{Finding, StatedChange, headline};
use crate::project::Role;
use crate::report::{Diagnostic, Outcome, Report, Rule, Severity, Unchecked, plural};
use crate::syntax_error::Problems;

#[derive(Default)]
pub struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
    mapping: Vec<MappedFinding>,
    problems: Problems,
    /// Why some finding's changes could not be told from others.
    doubts: Vec<Unchecked>,
    explained: usize,
    unexplained: usize,
    files: usize,
    definitions: usize,
}

impl Verdict {
    pub fn of(comparison: &Comparison, findings: &[Finding], scope: &Scope) -> Self {
        let change = comparison.change;
        let edits = Edits::of(comparison);
        let anchors: Vec<_> = findings.iter().map(|finding| Anchor::of(comparison, finding)).collect();
        let faults: Vec<_> = anchors.iter().map(|anchor| fault::check(&edits, anchor)).collect();
        let fixes = attribution::attribute(&edits, &anchors, &faults);
        let mut verdict = Self { files: change.paths.len(), definitions: edits.compared, ..Self::default() };
        verdict.problems.add_changed(comparison, false);
        for ((anchor, fix), fault) in anchors.iter().zip(&fixes).zip(faults) {
            verdict.mapping.push(MappedFinding {
                finding: anchor.finding.id.clone(),
                message: anchor.finding.message.clone(),
                location: anchor.location.clone(),
                changes: fix.edits.iter().map(|&(edit, link)| edits.all[edit].mapped(comparison, link)).collect(),
                fault,
            });
            verdict.doubts.extend(doubt(&edits, anchor, fix));
        }
        verdict.add_edits(&edits, &anchors, &fixes);
        let passages = verdict.add_passages(comparison, &anchors);
        for (row, anchor) in verdict.mapping.iter_mut().zip(&anchors) {
            if row.changes.is_empty() {
                row.changes = anchor.edits_of_form.clone();
                verdict.explained += row.changes.len();
            }
            row.changes.sort_by(|one, other| order(one).cmp(&order(other)));
            verdict.diagnostics.extend(orphan(comparison, anchor, row));
            verdict.diagnostics.extend(misstatements(&edits, &passages, anchor));
        }
        verdict.problems.skipped.retain(|file| scope.has(&file.path));
        verdict.diagnostics.extend(scope.check(change));
        verdict.diagnostics.append(&mut verdict.problems.diagnostics);
        verdict
    }

    fn add_edits(&mut self, edits: &Edits, anchors: &[Anchor], fixes: &[Fix]) {
        for (index, edit) in edits.all.iter().enumerate() {
            if fixes.iter().any(|fix| fix.has(index)) {
                self.explained += 1;
            } else if !goes_unsaid(edits, edit) {
                let claimant = anchors.iter().find(|anchor| stated::covers(edits.comparison, anchor.finding, edit));
                let mut found = phantom(edit.mapped(edits.comparison, ChangeLink::Direct), claimant);
                if regression::only_adds(edit) {
                    found.severity = Severity::Warning;
                }
                let own_rule = |rule: &Rule| Diagnostic {
                    rule: rule.id.to_owned(),
                    message: edit.difference.message.clone(),
                    help: None,
                    ..found.clone()
                };
                self.diagnostics.extend(edit.difference.rule.map(own_rule));
                self.diagnostics.push(found);
                self.unexplained += 1;
            }
        }
    }

    /// Another kind of file is held to its findings if it has any, and is otherwise unchecked. Python that did not
    /// parse is always held to them.
    fn add_passages(&mut self, comparison: &Comparison, anchors: &[Anchor]) -> Vec<Passage> {
        let (change, mut all) = (comparison.change, Vec::new());
        let mended = std::mem::take(&mut self.problems.skipped);
        for (file, is_python) in
            mended.into_iter().map(|file| (file, true)).chain(behaviour::other_files(change).map(|file| (file, false)))
        {
            let is_held = is_python || anchors.iter().any(|anchor| anchor.location.path == file.path);
            let is_cited = |(anchor, row): (&Anchor, &MappedFinding)| {
                stated::of(anchor.finding)
                    .iter()
                    .any(|stated| stated::is_lines(change, stated, &file.path, &(0..=u32::MAX)))
                    || row.fault.iter().flat_map(|fault| &fault.evidence).any(|step| step.location.path == file.path)
            };
            let is_read = is_held || anchors.iter().zip(&self.mapping).any(is_cited);
            let passages = if is_read { Passage::all_in(change, &file.path) } else { Vec::new() };
            for passage in &passages {
                let mut is_explained = false;
                for (anchor, row) in anchors.iter().zip(&mut self.mapping) {
                    let link = passage.link(change, anchor, row.fault.as_ref());
                    row.changes.extend(link.map(|link| passage.mapped(link)));
                    is_explained |= link.is_some();
                }
                self.explained += usize::from(is_explained);
                if !is_explained && is_held && !passage.is_comment() {
                    self.diagnostics.push(phantom(passage.mapped(ChangeLink::Direct), None));
                    self.unexplained += 1;
                }
            }
            all.extend(passages);
            self.problems.skipped.extend((!is_held).then_some(file));
        }
        all
    }

    pub fn summary(&self) -> String {
        let fixed = self.mapping.iter().filter(|row| !row.changes.is_empty()).count();
        format!(
            "Found changes for {fixed} of {}, and a finding for {} of {}.",
            plural(self.mapping.len(), "finding"),
            self.explained,
            plural(self.explained + self.unexplained, "change")
        )
    }

    pub fn finish(self, mut outcome: Outcome) -> Report<FixesDetail> {
        outcome.unchecked.extend(self.problems.skipped);
        if let Some(first) = self.doubts.first() {
            outcome = outcome.inconclusive(format!("{}: {}.", first.path, first.reason));
        }
        if self.mapping.is_empty() {
            outcome = outcome.inconclusive("There are no findings, so there is no fix to check.");
        }
        outcome.unchecked.extend(self.doubts);
        outcome
            .counted("findings", self.mapping.len())
            .counted("changes", self.explained + self.unexplained)
            .counted("explained", self.explained)
            .counted("definitions", self.definitions)
            .counted("files", self.files)
            .with_unreadable(self.problems.unreadable)
            .with(FixesDetail { mapping: self.mapping })
    }
}

fn order(change: &MappedChange) -> (ChangeLink, &str, u32, u32) {
    (change.link, &change.location.path, change.location.line, change.location.column)
}

/// What changes nothing by itself: an import, the removal of dead code, and a new definition that old code uses. Such
/// a use is either harmless, as a helper that was extracted is, or reported in its own right.
fn goes_unsaid(edits: &Edits, edit: &Edit) -> bool {
    let (after, site) = (&edits.comparison.after, edit.site());
    let is_used = || {
        after.mentioning(edit.owner()).any(|module| {
            let (text, range) = (after.module(module).text(), site.statement.range());
            let is_in_product = after.sources.role(module) != Role::Test;
            match module == site.module {
                true => [&text[..range.start], &text[range.end..]].iter().any(|text| is_read_in(text, edit.owner())),
                false => {
                    (is_in_product || edit.is_in_test)
                        && edits.comparison.change.touches(&after.info(module).path)
                        && is_read_in(text, edit.owner())
                }
            }
        })
    };
    edit.difference.rule.is_none() && (edit.part() != Part::Definition || edit.shape != Shape::Added || is_used())
}

/// Not just imported, listed, defined again or mentioned in a comment.
fn is_read_in(text: &str, name: &str) -> bool {
    let is_use = |line: &str| {
        let line = line.split('#').next().unwrap_or_default().trim();
        let is_listed = line.trim_matches([',', '"', '\'']) == name && line.starts_with(['"', '\'']);
        let defines = line.strip_prefix("def ").is_some_and(|rest| rest.starts_with(name));
        mentions(line, name)
            && !is_listed
            && !defines
            && !["from ", "import ", "__all__"].iter().any(|start| line.starts_with(start))
    };
    text.lines().any(is_use)
}

fn phantom(change: MappedChange, claimant: Option<&Anchor>) -> Diagnostic {
    let kind =
        change.rule.filter(|rule| rule != behaviour::rules::behaviour_changed::RULE.id).unwrap_or("change".to_owned());
    let message = match claimant {
        Some(anchor) => {
            format!("nothing ties this {kind} to {}, which states it: {}", anchor.finding.id, change.message)
        }
        None => format!("no finding explains this {kind}: {}", change.message),
    };
    let found =
        phantom_change::RULE.at(change.location, message).help("undo it, or add a finding that gives its reason");
    let found = Diagnostic { symbol: change.symbol, ..found };
    change.before.into_iter().fold(found, |found, before| found.evidence(before, "before the change"))
}

fn orphan(comparison: &Comparison, anchor: &Anchor, row: &MappedFinding) -> Option<Diagnostic> {
    let (id, fault) = (&row.finding, row.fault.as_ref());
    let at = |message| orphan_finding::RULE.at(anchor.current_location(comparison), message);
    let found = match (fault.map(|fault| (fault.state, &fault.explanation)), &anchor.defect) {
        (_, Some(defect)) => at(format!("{id} cannot be matched to a change: {defect}"))
            .help("give the file and line as they were before the fix"),
        (Some((FaultState::NeverThere, why)), _) if row.changes.is_empty() => {
            at(format!("no change fixes {id}, and it needs none: {why}")).help("take it out of the findings file")
        }
        // The edit that did it is reported as unexplained.
        (Some((FaultState::Gone, _)), _) => return None,
        _ if row.changes.is_empty() => at(format!("no change fixes {id}: {}", headline(&row.message)))
            .help("fix it, or take it out of the findings file; comments and formatting fix nothing"),
        (Some((FaultState::Remains, why)), _) => at(format!("the change does not fix {id}: {why}")),
        _ => return None,
    };
    let evidence = fault.filter(|fault| fault.state != FaultState::Unproven).map(|fault| fault.evidence.clone());
    let symbol = anchor.code.as_ref().map(|code| {
        let module = comparison.before.info(code.module).name.as_str();
        [module].iter().chain(&code.owners).copied().collect::<Vec<_>>().join(".")
    });
    Some(Diagnostic { evidence: evidence.unwrap_or_default(), symbol, ..found })
}

/// The changes that a finding states and the diff does not have.
fn misstatements(edits: &Edits, passages: &[Passage], anchor: &Anchor) -> Vec<Diagnostic> {
    let comparison = edits.comparison;
    let is_made = |stated: &&StatedChange| {
        edits.all.iter().any(|edit| stated::is_edit(comparison, stated, edit))
            || passages
                .iter()
                .any(|passage| stated::is_lines(comparison.change, stated, &passage.path, &passage.lines()))
    };
    let report = |stated: &StatedChange| {
        let message = format!(
            "{} states a change at {}:{}, and no behaviour changed there",
            anchor.finding.id, stated.path, stated.line
        );
        orphan_finding::RULE
            .at(anchor.current_location(comparison), message)
            .help("state the lines as they are after the fix")
    };
    stated::of(anchor.finding).iter().filter(|stated| !is_made(stated)).map(report).collect()
}

fn doubt(edits: &Edits, anchor: &Anchor, fix: &Fix) -> Option<Unchecked> {
    let line = |edit: usize| edits.all[edit].site().lines().start().to_string();
    let (first, id) = (fix.edits.first()?.0, &anchor.finding.id);
    let rivals = fix.rivals.iter().map(|&edit| line(edit)).collect::<Vec<_>>().join(", ");
    let trouble = match () {
        () if !rivals.is_empty() => {
            format!("the unrelated changes on lines {} and {rivals} fit {id} equally well", line(first))
        }
        () if fix.is_guess => {
            format!("the change on line {} may fix {id}, but nothing in the finding points to it", line(first))
        }
        () => return None,
    };
    let path = edits.all[first].mapped(edits.comparison, ChangeLink::Related).location.path;
    Some(Unchecked { path, reason: format!("{trouble}; point the finding at the faulty line, or state its changes") })
}
