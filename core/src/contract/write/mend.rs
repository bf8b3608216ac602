//! Brings a generated contract up to date with the smallest edits, which keeps prose and makes for clean merges.
//!
//! What is false is first taken out, and then what is missing is put in.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::layout::{self, Group, Subject};
use super::parts::{group_of, is_title};
use super::splice::Splices;
use crate::Result;
use crate::contract::code::Offer;
use crate::contract::document::{Contract, Marker};
use crate::contract::generated::{Claim, Claims, Pairing, Section, entry, sections};
use crate::report::render::escape::markdown_code;

const CONFLICT_MARKS: [&str; 4] = ["<<<<<<< ", "||||||| ", "=======", ">>>>>>> "];

pub struct Mender<'a> {
    pub marker: &'a Marker,
    pub subjects: &'a [Subject<'a>],
    /// The sections of modules whose API is not known. They stay as they are.
    pub frozen: &'a FxHashSet<String>,
    /// Also rewrite the notes and the counts, which never drift.
    pub refresh: bool,
}

/// Keeps both sides of each conflict. Mending then drops whatever is not true.
pub fn without_conflicts(contract: &Contract) -> String {
    let mut is_inside = false;
    let is_kept = |line: &&str| {
        is_inside |= line.starts_with(CONFLICT_MARKS[0]);
        let is_mark = is_inside && CONFLICT_MARKS.iter().any(|mark| line.starts_with(mark));
        is_inside &= !line.starts_with(CONFLICT_MARKS[3]);
        !is_mark
    };
    contract.text.split_inclusive('\n').filter(is_kept).collect()
}

/// Follows a package or a module to its new name.
pub fn renamed(contract: &Contract, old: &str, new: &str) -> String {
    let mut splices = Splices::default();
    let titles = contract.blocks.iter().filter(|block| block.level().is_some() && is_title(block));
    let headings = sections(contract).into_iter().flat_map(|section| section.headings);
    for heading in titles.chain(headings.map(|heading| &contract.blocks[heading])) {
        let Some((code, (_, name, _))) = heading.code.as_ref().zip(heading.around_code()) else { continue };
        if let Some(inner) = name.strip_prefix(old).filter(|inner| inner.is_empty() || inner.starts_with('.')) {
            splices.replace(code.in_file.clone(), markdown_code(&format!("{new}{inner}")));
        }
    }
    splices.apply(&contract.text)
}

impl Mender<'_> {
    pub fn mend(&self, contract: &Contract) -> Result<Contract> {
        let pruned = Contract::from_text(&contract.path, self.prune(contract))?;
        Contract::from_text(&contract.path, self.complete(&pruned))
    }

    fn subject(&self, name: &str) -> Option<&Subject<'_>> {
        let position = self.subjects.binary_search_by(|subject| subject.name.as_str().cmp(name)).ok()?;
        Some(&self.subjects[position])
    }

    fn prune(&self, contract: &Contract) -> String {
        let mut splices = Splices::default();
        let sections = sections(contract);
        if let Some(block) = contract.marker_block().filter(|_| contract.marker.as_ref() != Some(self.marker)) {
            let end =
                contract.text[block.range.clone()].find("-->").map_or(block.range.end, |at| block.range.start + at + 3);
            splices.replace(block.range.start..end, layout::marker(self.marker).trim_end());
        }
        // Were the counts rewritten for each new function, any two branches would conflict on their line.
        let counts = contract.counts();
        if self.refresh || counts.len() > 1 || sections.len() != self.subjects.len() + self.frozen.len() {
            for (position, line) in counts.into_iter().enumerate() {
                splices.replace(line, if position == 0 { layout::counts(self.subjects) + "\n" } else { String::new() });
            }
        }
        for section in sections.iter().filter(|section| !self.frozen.contains(section.name)) {
            let mut pruner = Pruner { contract, splices: &mut splices, refresh: self.refresh };
            pruner.section(section, self.subject(section.name));
        }
        splices.apply(&contract.text)
    }

    fn complete(&self, contract: &Contract) -> String {
        let mut splices = Splices::default();
        let sections: BTreeMap<&str, Section> =
            sections(contract).into_iter().map(|section| (section.name, section)).collect();
        for section in sections.values().filter(|section| !self.frozen.contains(section.name)) {
            match self.subject(section.name) {
                Some(subject) => Completer { contract, section, subject, splices: &mut splices }.complete(self.refresh),
                None => retire(contract, section, &mut splices),
            }
        }
        for subject in self.subjects.iter().filter(|subject| !sections.contains_key(&*subject.name)) {
            let (name, heading) = (subject.name.as_str(), |(_, section): (&&str, &Section)| section.headings[0]);
            let next =
                sections.range(name..).next().map(heading).map(|next| contract.own_lines(&contract.blocks[next]).start);
            let last = || sections.range(..name).next_back().map(heading).map(|last| end_of(contract, last));
            let section = subject.section(layout::module_level(self.marker.form));
            splices.insert_block(next.or_else(last).unwrap_or(contract.text.len()), section);
        }
        splices.apply(&contract.text)
    }
}

struct Pruner<'a> {
    contract: &'a Contract,
    splices: &'a mut Splices,
    refresh: bool,
}

impl Pruner<'_> {
    fn section(&mut self, section: &Section, subject: Option<&Subject>) {
        let contract = self.contract;
        for block in section.blocks().filter(|_| self.refresh || subject.is_none()) {
            if let Some(notes) = contract.module_notes(&contract.blocks[block]) {
                self.splices.remove(notes);
            }
        }
        for (name, claims) in section.claims(contract) {
            match subject.and_then(|subject| Some((subject, subject.offers.by_name.get(name)?))) {
                Some((subject, offer)) => self.correct(subject, name, offer, &claims),
                None => claims.iter().for_each(|claim| self.remove(claim)),
            }
        }
    }

    fn correct(&mut self, subject: &Subject, name: &str, offer: &Offer, claims: &[Claim]) {
        let blocks = &self.contract.blocks;
        let Pairing { false_claims, repeated, unclaimed } = Pairing::new(claims, &offer.declarations);
        let mut unclaimed = unclaimed.into_iter();
        for claim in claims {
            let block = &blocks[claim.block];
            let is = |among: &[Claim]| among.iter().any(|other| other.block == claim.block);
            let (notes, Some(code)) = (self.contract.entry_notes(block), &block.code) else { continue };
            if is(&false_claims) {
                let group = block.parent.and_then(|parent| group_of(&blocks[parent]));
                let is_misplaced = group.is_some_and(|group| group != Group::of(name, offer));
                match unclaimed.next().filter(|_| !is_misplaced || self.contract.is_annotated(claim.block)) {
                    Some(actual) => self.splices.replace(
                        code.in_file.start..notes.end,
                        markdown_code(actual) + &subject.entry_notes(offer, actual),
                    ),
                    None => self.remove(claim),
                }
            } else if is(&repeated) && !self.contract.is_annotated(claim.block) {
                self.remove(claim);
            } else if self.refresh {
                let declaration = if claim.text.starts_with("@overload ") { "" } else { offer.declaration() };
                self.splices.replace(notes, subject.entry_notes(offer, declaration));
            }
        }
    }

    /// An entry that a person has written on is struck out, so that their words keep their subject.
    fn remove(&mut self, claim: &Claim) {
        let block = &self.contract.blocks[claim.block];
        match block.code.as_ref().filter(|_| self.contract.is_annotated(claim.block)) {
            Some(code) => {
                let end = self.contract.entry_notes(block).end;
                self.splices.replace(code.in_file.start..end, format!("~~{}~~", markdown_code(claim.text)));
            }
            None => self.splices.remove(self.contract.own_lines(block)),
        }
    }
}

struct Completer<'a> {
    contract: &'a Contract,
    section: &'a Section<'a>,
    subject: &'a Subject<'a>,
    splices: &'a mut Splices,
}

impl Completer<'_> {
    fn complete(&mut self, refresh: bool) {
        let (contract, heading) = (self.contract, self.section.headings[0]);
        let level = contract.blocks[heading].level().map_or(2, |level| level as usize);
        if refresh && !self.subject.notes().is_empty() {
            self.splices.insert_block(
                contract.own_lines(&contract.blocks[heading]).end,
                self.subject.notes().trim_start().to_owned(),
            );
        }
        let headings: Vec<_> =
            self.section.blocks().filter_map(|block| Some((group_of(&contract.blocks[block])?, block))).collect();
        let (claims, groups) = (self.section.claims(contract), self.subject.groups());
        let mut refilled = Vec::new();
        for (&group, names) in &groups {
            if names.iter().any(|name| claims.contains_key(name)) {
                self.fill(names, &claims);
                continue;
            }
            let text = self.subject.group(level + 1, group, names);
            match headings.iter().find(|(other, _)| *other >= group) {
                Some(&(other, own)) if other == group => {
                    refilled.push(own);
                    let items = text.split_once("\n\n").map_or("", |(_, items)| items);
                    self.splices.insert_block(end_of(contract, own), items.to_owned());
                }
                Some(&(_, next)) => self.splices.insert_block(contract.own_lines(&contract.blocks[next]).start, text),
                None => self.splices.insert_block(end_of(contract, heading), text),
            }
        }
        for (_, empty) in headings.iter().filter(|(_, block)| is_empty(contract, *block) && !refilled.contains(block)) {
            self.splices.remove(contract.own_lines(&contract.blocks[*empty]));
        }
    }

    /// Puts each missing entry after the one that it should follow, in the style of its neighbours.
    fn fill(&mut self, names: &[&str], claims: &Claims) {
        let (contract, blocks) = (self.contract, &self.contract.blocks);
        let style = |is_member: bool| {
            let mut listed =
                names.iter().filter(|name| name.contains('.') == is_member).filter_map(|name| claims.get(name));
            listed.find_map(|claims| contract.bullet(&blocks[claims[0].block]))
        };
        let outer = style(false).unwrap_or("- ");
        let inner = style(true).map_or_else(|| format!("{}- ", " ".repeat(outer.len())), str::to_owned);
        let Some(first) = names.iter().find_map(|name| claims.get(name)) else { return };
        // Where a member would go next, and where a top-level entry would.
        let start = contract.own_lines(&blocks[first[0].block]).start;
        let (mut member_at, mut top_at) = (start, start);
        for name in names {
            let (offer, is_member) = (&self.subject.offers.by_name[*name], name.contains('.'));
            let bullet = if is_member { &inner } else { outer };
            let Some(claims) = claims.get(name) else {
                member_at = if is_member { member_at } else { top_at };
                self.splices.insert(member_at, self.subject.items(name, bullet));
                continue;
            };
            let last = claims[claims.len() - 1].block;
            for declaration in Pairing::new(claims, &offer.declarations).unclaimed {
                self.splices
                    .insert(contract.own_lines(&blocks[last]).start, self.subject.item(offer, declaration, bullet));
            }
            let end = contract.line_end(blocks[last].range.end);
            let nested = blocks[last + 1..]
                .iter()
                .take_while(|inner| inner.range.start < end)
                .find(|inner| entry(inner).is_some());
            member_at = nested.map_or(end, |member| contract.own_lines(member).start);
            top_at = if is_member { top_at.max(end) } else { end };
        }
    }
}

/// Takes away what is left of the section of a module that is gone. Its prose stays, under a heading struck out.
fn retire(contract: &Contract, section: &Section, splices: &mut Splices) {
    for &heading in &section.headings {
        let (block, end) = (&contract.blocks[heading], end_of(contract, heading));
        let inside = (heading + 1..contract.blocks.len()).take_while(|&inner| contract.blocks[inner].range.start < end);
        let (empty, kept): (Vec<_>, Vec<_>) =
            inside.partition(|&inner| group_of(&contract.blocks[inner]).is_some() && is_empty(contract, inner));
        empty.iter().for_each(|&inner| splices.remove(contract.own_lines(&contract.blocks[inner])));
        let lines = contract.own_lines(block);
        match block.code.as_ref().filter(|code| !kept.is_empty() || code.in_file.end < block.text_end) {
            Some(code) => {
                let start = contract.text[..code.in_file.start].rfind("Module").unwrap_or(code.in_file.start);
                splices.replace(start..code.in_file.end, format!("~~Module {}~~", markdown_code(section.name)));
            }
            None => splices.remove(lines),
        }
    }
}

/// Where the text under a heading ends.
fn end_of(contract: &Contract, heading: usize) -> usize {
    let level = contract.blocks[heading].level();
    let next =
        contract.blocks[heading + 1..].iter().find(|block| block.level().is_some_and(|other| Some(other) <= level));
    next.map_or(contract.text.len(), |next| contract.own_lines(next).start)
}

fn is_empty(contract: &Contract, heading: usize) -> bool {
    contract.blocks.get(heading + 1).is_none_or(|next| next.parent != Some(heading))
}
