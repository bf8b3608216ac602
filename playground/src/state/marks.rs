//! Where a report points, and what the editors show there.

use serde::Serialize;

use super::{Pane, Place, State, View, is_contract};
use crate::report::{Evidence, Location, Report, Side};

/// More in one file would bury its code.
const MAX_MARKS: usize = 300;
const MAX_LINKS: usize = 4;

/// `Mark` in `www/js/editor/marks.ts`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Mark {
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
    /// The class that colours it.
    pub tone: &'static str,
    /// It bears out a statement about another place.
    pub is_evidence: bool,
    /// Without one, the text is only highlighted.
    pub label: String,
    pub message: String,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Link {
    pub text: String,
    pub place: Place,
}

/// A statement about one place, and the other places that bear it out.
struct Claim<'r> {
    location: &'r Location,
    tone: &'static str,
    label: String,
    message: &'r str,
    evidence: &'r [Evidence],
    evidence_label: String,
}

impl Mark {
    fn rank(&self) -> usize {
        ["error", "warning"].iter().position(|&tone| tone == self.tone).unwrap_or(2)
    }

    fn add_links(&mut self, links: impl IntoIterator<Item = Link>) {
        for link in links {
            if self.links.len() < MAX_LINKS && self.links.iter().all(|known| known.text != link.text) {
                self.links.push(link);
            }
        }
    }
}

impl State {
    pub fn place(&self, location: &Location) -> Place {
        let pane = match (self.view, location.side) {
            (View::Citations, _) => Pane::Answer,
            (View::Contracts, _) if is_contract(&location.path) => Pane::Contract,
            (_, Side::Before) => Pane::Before,
            (_, Side::After) => Pane::After,
        };
        let path = if pane.holds_files() { location.path.clone() } else { self.path(pane) };
        Place { pane, path, line: location.line, column: location.column }
    }

    /// A patch, for one, leaves no earlier file to show.
    pub fn can_reveal(&self, place: &Place) -> bool {
        let (upper, lower) = self.panes();
        let exists = || self.archives.version(self.workspace().tree(place.pane), &place.path).is_some();
        (upper.contains(&place.pane) || lower == place.pane) && (!place.pane.holds_files() || exists())
    }

    /// Where a cited passage is in the records' JSON, and its length there. Failing that, where its record is.
    pub fn passage(&self, quote: &Evidence) -> Option<(Place, u32)> {
        let escaped = |text: &str| serde_json::to_string(text).unwrap_or_default();
        let records = self.text(Pane::Records)?.text;
        let record = records.find(&escaped(&quote.record)).or_else(|| records.find(&quote.record))?;
        let passage = escaped(&quote.text);
        let passage = &passage[1..passage.len() - 1];
        let found = records[record..].find(passage).map(|offset| record + offset).or_else(|| records.find(passage));
        let place = Place::at_offset(Pane::Records, &self.path(Pane::Records), &records, found.unwrap_or(record));
        Some((place, found.map_or(quote.record.as_str(), |_| passage).chars().count() as u32))
    }

    /// What the verdict says about the pane's open document, the gravest first.
    pub fn marks(&self, pane: Pane) -> Vec<Mark> {
        let Some(report) = self.report() else { return Vec::new() };
        if pane == Pane::Records {
            return self.passages(report);
        }
        let path = self.path(pane);
        let is_here =
            |location: &Location| (!pane.holds_files() || location.path == path) && self.place(location).pane == pane;
        let (mut marks, mut supporting) = (Vec::new(), Vec::<Mark>::new());
        for claim in self.claims(report) {
            let others = || claim.evidence.iter().filter(|item| !same_line(&item.location, claim.location));
            if is_here(claim.location) {
                let mut new = mark(claim.location, claim.tone, &claim.label, claim.message);
                new.add_links(others().filter_map(|item| self.link(&item.location, claim.location)));
                marks.push(new);
            }
            for item in others().filter(|item| is_here(&item.location)) {
                let links = self.link(claim.location, &item.location).into_iter().collect();
                // The proof of a fault is often correct code, such as the sibling that converts rightly.
                let tone = if self.view == View::Findings && claim.tone != "pass" { "note" } else { claim.tone };
                let new = mark(&item.location, tone, &claim.evidence_label, &item.note);
                let new = Mark { links, is_evidence: true, ..new };
                match supporting.iter_mut().find(|known| (known.line, &known.message) == (new.line, &new.message)) {
                    Some(known) => known.add_links(new.links),
                    None => supporting.push(new),
                }
            }
            if marks.len() + supporting.len() >= MAX_MARKS {
                break;
            }
        }
        // A note beside a graver mark says the same again.
        let graver: Vec<_> = marks.iter().chain(&supporting).filter(|one| one.rank() < 2).map(|one| one.line).collect();
        marks.extend(supporting);
        marks.retain(|one| one.tone != "note" || self.view != View::Impact || !graver.contains(&one.line));
        marks.sort_by_key(Mark::rank);
        marks
    }

    fn claims<'r>(&self, report: &'r Report) -> Vec<Claim<'r>> {
        if self.view == View::Findings {
            let firsts = report.verdicts.iter().filter(|verdict| verdict.duplicate_of.is_none());
            let claims = firsts.filter_map(|verdict| {
                let (id, is_proven) = (&verdict.finding.id, verdict.verdict != "undecided");
                Some(Claim {
                    location: verdict.location.as_ref()?,
                    tone: verdict.tone(),
                    label: format!("{id} {}", verdict.ruling()),
                    message: &verdict.explanation,
                    evidence: &verdict.evidence,
                    evidence_label: format!("{} {id}", if is_proven { "proof for" } else { "bears on" }),
                })
            });
            return claims.collect();
        }
        let claim = |location, tone, label, message, evidence, evidence_label| Claim {
            location,
            tone,
            label,
            message,
            evidence,
            evidence_label,
        };
        let mut claims = Vec::new();
        for found in &report.diagnostics {
            let evidence = if self.view == View::Citations { &[][..] } else { &found.evidence };
            let (tone, rule) = (found.severity.name(), found.rule.clone());
            claims.push(claim(&found.location, tone, rule.clone(), found.message.as_str(), evidence, rule));
        }
        for row in &report.mapping {
            let (id, headline) = (&row.finding, row.message.lines().next().unwrap_or_default());
            claims.push(claim(&row.location, "note", format!("finding {id}"), headline, &[], String::new()));
            for change in &row.changes {
                claims.push(claim(
                    &change.location,
                    "pass",
                    format!("fixes {id}"),
                    &change.message,
                    &[],
                    String::new(),
                ));
            }
        }
        claims
    }

    fn passages(&self, report: &Report) -> Vec<Mark> {
        let quotes = report.verdicts.iter().filter(|verdict| verdict.supported).flat_map(|verdict| &verdict.evidence);
        let highlight = |(Place { line, column, .. }, length)| Mark {
            line,
            column,
            end_column: column + length,
            ..mark(&Location::default(), "pass", "", "")
        };
        quotes.take(50).filter_map(|quote| self.passage(quote)).map(highlight).collect()
    }

    fn link(&self, to: &Location, from: &Location) -> Option<Link> {
        let place = Some(self.place(to)).filter(|place| self.can_reveal(place))?;
        let text = match (to.path == from.path, to.side == from.side) {
            (false, _) => format!("{}:{}", to.path, to.line),
            (true, true) => format!("line {}", to.line),
            (true, false) => format!("{}, line {}", place.pane.name(), to.line),
        };
        Some(Link { text, place })
    }
}

fn mark(at: &Location, tone: &'static str, label: &str, message: &str) -> Mark {
    let (label, message) = (label.to_owned(), message.to_owned());
    let &Location { line, column, end_column, .. } = at;
    Mark { line, column, end_column, tone, is_evidence: tone == "pass", label, message, links: Vec::new() }
}

fn same_line(one: &Location, other: &Location) -> bool {
    (&one.path, one.line, one.side) == (&other.path, other.line, other.side)
}
