//! Which sections, list items, table rows and paragraphs of a Markdown review are findings.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::reference;
use super::text::{Stretch, labels_file, line_in_prose, listed, message, without_id, without_marker};

/// Blocks that are nested deeper belong to the one that holds them.
const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A heading of this level, with all that is under it.
    Section(u8),
    List,
    Item,
    Row,
    Paragraph,
    Code,
}

struct Block {
    kind: Kind,
    /// Whole lines.
    range: Range<usize>,
    children: Vec<Block>,
}

pub fn stretches(text: &str) -> Vec<Stretch> {
    let mut reader = Reader { text, found: Vec::new() };
    reader.blocks(&parse(text), None);
    reader.found
}

fn parse(text: &str) -> Vec<Block> {
    let mut open = vec![Block { kind: Kind::Section(0), range: 0..text.len(), children: Vec::new() }];
    let close = |open: &mut Vec<Block>, at: usize| {
        let Some(mut block) = open.pop() else { return };
        block.range.end = block.range.end.min(at).max(block.range.start);
        open.last_mut().into_iter().zip([block]).for_each(|(parent, block)| parent.children.push(block));
    };
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        let kind = match event {
            Event::Start(Tag::Heading { level, .. }) => Kind::Section(level as u8),
            Event::Start(Tag::List(_) | Tag::Table(_)) => Kind::List,
            Event::Start(Tag::Item) => Kind::Item,
            Event::Start(Tag::TableRow) => Kind::Row,
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) => Kind::Paragraph,
            Event::Start(Tag::CodeBlock(_)) => Kind::Code,
            _ => continue,
        };
        let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
        let last = range.start + text[range.clone()].trim_end().len();
        let end = text[last..].find('\n').map_or(text.len(), |at| last + at + 1);
        let is_over = |block: &Block| match (block.kind, kind) {
            (Kind::Section(outer), Kind::Section(inner)) => outer >= inner,
            _ => block.range.end <= range.start,
        };
        while open.len() > 1 && open.last().is_some_and(is_over) {
            close(&mut open, start);
        }
        let parent_end = open.last().map_or(text.len(), |parent| parent.range.end);
        let end = if matches!(kind, Kind::Section(_)) { parent_end } else { end.min(parent_end) };
        if open.len() < MAX_DEPTH {
            open.push(Block { kind, range: start..end, children: Vec::new() });
        }
    }
    while open.len() > 1 {
        close(&mut open, text.len());
    }
    open.pop().map(|root| root.children).unwrap_or_default()
}

struct Reader<'t> {
    text: &'t str,
    found: Vec<Stretch>,
}

impl Reader<'_> {
    /// `path` is the file that everything here is about, if a heading or an item above has named one.
    fn blocks(&mut self, blocks: &[Block], path: Option<&str>) {
        let has_findings = blocks.iter().any(|block| self.is_finding(block, path));
        let mut previous: Option<&Block> = None;
        for block in blocks {
            let count = self.found.len();
            // A finding with no place must not go missing from a list of findings.
            let is_sibling = has_findings && (matches!(block.kind, Kind::Item | Kind::Row) || self.is_numbered(block));
            match block.kind {
                _ if previous.is_some_and(|previous| self.continues(previous, block, path)) => {
                    self.found.last_mut().into_iter().for_each(|last| last.range.end = block.range.end);
                    continue;
                }
                Kind::Paragraph | Kind::Code => self.paragraph(block, path),
                _ if self.is_finding(block, path) => self.add(block.range.clone(), path),
                _ => {
                    let named = self.group_path(block);
                    self.blocks(&block.children, named.as_deref().or(path));
                    if self.found.len() == count && (is_sibling || (named.is_some() && !block.children.is_empty())) {
                        self.add(block.range.clone(), path);
                    }
                }
            }
            previous = Some(block).filter(|block| block.kind == Kind::Paragraph && self.found.len() > count);
        }
    }

    fn paragraph(&mut self, block: &Block, path: Option<&str>) {
        let lines = listed(self.text, block.range.clone());
        if lines.len() > 1 || block.kind == Kind::Code {
            lines.into_iter().for_each(|line| self.add(line.range, None));
        } else if self.has_place(&self.text[block.range.clone()], path) {
            self.add(block.range.clone(), path);
        }
    }

    fn add(&mut self, range: Range<usize>, path: Option<&str>) {
        if self.found.last().is_none_or(|last| last.range.end <= range.start) {
            self.found.push(Stretch { range, path: path.map(str::to_owned) });
        }
    }

    /// A paragraph that is a finding takes in the code after it, and the prose too if it is only a title.
    fn continues(&self, paragraph: &Block, next: &Block, path: Option<&str>) -> bool {
        let (title, text) = (&self.text[paragraph.range.clone()], &self.text[next.range.clone()]);
        let is_title = title.starts_with("**") || message(title).is_empty();
        let is_field = text.split_once(':').is_some_and(|(label, _)| label.split(' ').count() <= 2);
        match next.kind {
            Kind::Code => true,
            Kind::Section(_) => false,
            _ => !self.has_place(text, path) && (is_field || (is_title && !text.starts_with("**"))),
        }
    }

    fn is_finding(&self, block: &Block, path: Option<&str>) -> bool {
        let whole = &self.text[block.range.clone()];
        let has_one_label = || whole.lines().filter(|line| labels_file(line)).count() == 1;
        let has_parts = block.children.iter().any(|child| matches!(child.kind, Kind::Section(_)));
        match block.kind {
            Kind::Row => self.has_place(whole, path) || reference::find(whole).is_some(),
            _ if self.group_path(block).is_some() => false,
            Kind::Section(_) => {
                self.has_place(self.head(block), path)
                    || (self.is_numbered(block) && self.has_place(whole, path) && self.placed_items(block, path) < 2)
                    || (!has_parts && has_one_label() && self.is_label_its_own(block))
            }
            Kind::Item => {
                let head = self.head(block);
                self.has_place(head, path)
                    || has_one_label()
                    || starts_with_file(head)
                    || (self.has_place(whole, path) && self.placed_items(block, path) < 2)
            }
            _ => false,
        }
    }

    /// Whether a section's `File:` line is not inside one of several findings that it lists.
    fn is_label_its_own(&self, section: &Block) -> bool {
        let items = section.children.iter().flat_map(|list| &list.children);
        !items.flat_map(|item| self.text[item.range.clone()].lines().skip(1)).any(labels_file)
    }

    fn placed_items(&self, block: &Block, path: Option<&str>) -> usize {
        let items = block.children.iter().flat_map(|list| &list.children);
        items.filter(|item| self.has_place(self.head(item), path)).count()
    }

    fn has_place(&self, text: &str, path: Option<&str>) -> bool {
        let prose = text.split("```").next().unwrap_or_default();
        reference::find(prose).is_some_and(|place| place.line > 0)
            || prose.lines().any(labels_file)
            || (path.is_some() && line_in_prose(prose).is_some())
    }

    /// A heading's line, or an item up to its first nested list.
    fn head(&self, block: &Block) -> &str {
        let whole = &self.text[block.range.clone()];
        let nested = block.children.iter().find(|child| child.kind != Kind::Paragraph);
        match (block.kind, nested) {
            (Kind::Section(_), _) => whole.lines().next().unwrap_or_default(),
            (_, Some(nested)) => &self.text[block.range.start..nested.range.start.max(block.range.start)],
            _ => whole,
        }
    }

    /// `### 2. Title` or `### BUG-002: Title`.
    fn is_numbered(&self, block: &Block) -> bool {
        let title = self.head(block).trim_start_matches(|c: char| !c.is_alphanumeric());
        let counted = ["Issue ", "Finding ", "Bug "].iter().find_map(|word| title.strip_prefix(word)).unwrap_or(title);
        matches!(block.kind, Kind::Section(_))
            && (counted.trim_start_matches('#').starts_with(|c: char| c.is_ascii_digit())
                || !without_id(title.to_owned()).0.is_empty())
    }

    /// The file, if the heading or the item is nothing but its name.
    fn group_path(&self, block: &Block) -> Option<String> {
        let head = without_marker(self.head(block));
        let place = reference::find(head).filter(|place| place.line == 0)?;
        let rest = [&head[..place.span.start], &head[place.span.end..]].concat().to_lowercase();
        let is_group =
            matches!(block.kind, Kind::Section(_)) || (block.kind == Kind::Item && !block.children.is_empty());
        let is_bare = matches!(rest.trim_matches(|c: char| !c.is_alphanumeric()), "" | "file" | "in");
        (is_group && is_bare).then_some(place.path)
    }
}

fn starts_with_file(item: &str) -> bool {
    let text = without_marker(item);
    reference::find(text).is_some_and(|place| place.leads(text))
}
