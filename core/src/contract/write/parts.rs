//! Tells the parts of a generated contract that are ours to rewrite from those that people wrote.

use std::ops::Range;

use super::layout::{COUNTED, DASH, Group, LABELS};
use crate::contract::document::Contract;
use crate::contract::generated::{self, sections};
use crate::contract::markdown::{Block, Kind};

impl Contract {
    /// The whole lines of a block's own text, without what is nested in it.
    pub(super) fn own_lines(&self, block: &Block) -> Range<usize> {
        let end = if block.kind == Kind::Item { block.text_end } else { block.range.end };
        self.line_start(self.first_visible(block))..self.line_end(end)
    }

    fn first_visible(&self, block: &Block) -> usize {
        block.range.end - self.text[block.range.clone()].trim_start().len()
    }

    /// An item's indentation and list marker.
    pub(super) fn bullet(&self, item: &Block) -> Option<&str> {
        let start = item.code.as_ref()?.in_file.start;
        let bullet = &self.text[self.line_start(start)..start];
        let marker = bullet.trim().trim_start_matches(|c: char| c.is_ascii_digit());
        matches!(marker, "-" | "*" | "+" | "." | ")").then_some(bullet)
    }

    /// From the end of an entry's declaration to the end of its notes.
    pub(super) fn entry_notes(&self, entry: &Block) -> Range<usize> {
        let start = entry.code.as_ref().map_or(entry.text_end, |code| code.in_file.end);
        let is_note =
            |emphasis: &&Range<usize>| self.text.get(start..emphasis.start).is_some_and(|gap| gap.trim() == DASH);
        start..entry.emphasis.as_ref().filter(is_note).map_or(start, |emphasis| emphasis.end)
    }

    /// A paragraph of notes on a module, up to where a person may have gone on.
    pub(super) fn module_notes(&self, block: &Block) -> Option<Range<usize>> {
        let emphasis = block.emphasis.as_ref().filter(|_| block.kind == Kind::Paragraph)?;
        let label = self.text[block.range.start..emphasis.start].split_whitespace().collect::<Vec<_>>().join(" ");
        let end =
            if self.text[emphasis.end..block.range.end].trim().is_empty() { block.range.end } else { emphasis.end };
        LABELS.contains(&&*label).then_some(block.range.start..end)
    }

    /// Whether a person has written on an entry's line, or below it.
    pub(super) fn is_annotated(&self, entry: usize) -> bool {
        let block = &self.blocks[entry];
        let nested = self.blocks[entry + 1..].iter().take_while(|inner| inner.range.start < block.range.end);
        !self.text[self.entry_notes(block).end..block.text_end].trim().is_empty()
            || self.bullet(block).is_none()
            || nested.filter(|inner| inner.parent == Some(entry)).any(|inner| generated::entry(inner).is_none())
    }

    /// Each line of the header that gives the counts. A merge may have left several.
    pub(super) fn counts(&self) -> Vec<Range<usize>> {
        let end = sections(self).first().map_or(self.text.len(), |first| self.blocks[first.headings[0]].range.start);
        let is_count =
            |(part, noun): (&str, &str)| part.strip_suffix(noun).is_some_and(|count| count.parse::<u64>().is_ok());
        let is_counts =
            |line: &str| line.split(" | ").count() == 3 && line.trim_end().split(" | ").zip(COUNTED).all(is_count);
        let mut start = 0;
        let lines = self.text[..end].split_inclusive('\n').map(|line| {
            start += line.len();
            start - line.len()..start
        });
        lines.filter(|line| is_counts(&self.text[line.clone()])).collect()
    }

    /// Whether nothing is left but the title, the counts and our comments.
    pub(super) fn is_bare(&self) -> bool {
        let counts = self.counts();
        self.blocks.iter().all(|block| match block.kind {
            Kind::Html => is_our_comment(self.text[block.range.clone()].trim()),
            Kind::Heading(_) => block.parent.is_none() && is_title(block),
            _ => counts.iter().any(|line| line.start == block.range.start) && block.text.ends_with(COUNTED[2]),
        })
    }
}

fn is_our_comment(html: &str) -> bool {
    let inside = html.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->"));
    inside.is_some_and(|inside| inside.contains("greenproof contract") && !inside.contains(['\n', '>']))
}

pub fn is_title(heading: &Block) -> bool {
    heading.text == "Interface"
        || heading.around_code().is_some_and(|(lead, _, rest)| lead == "Interface of " && rest.is_empty())
}

pub fn group_of(heading: &Block) -> Option<Group> {
    Group::ALL.into_iter().find(|group| heading.level().is_some() && heading.text == group.title())
}
