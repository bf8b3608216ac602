//! A Markdown file as an outline of blocks, with the place of each in the text.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading(HeadingLevel),
    Item,
    Paragraph,
    Html,
    /// A code block, a quotation or a rule. Nothing inside it is read.
    Opaque,
}

#[derive(Debug)]
pub struct Block {
    pub kind: Kind,
    /// The list item that holds it, or else the heading that it comes under.
    pub parent: Option<usize>,
    /// With all that is nested in it.
    pub range: Range<usize>,
    /// Its first run of inline content, without the markup, and where that ends in the file.
    pub text: String,
    pub text_end: usize,
    /// Its first code span.
    pub code: Option<CodeSpan>,
    /// Its first emphasis, in the file.
    pub emphasis: Option<Range<usize>>,
}

#[derive(Debug)]
pub struct CodeSpan {
    pub in_file: Range<usize>,
    pub in_text: Range<usize>,
}

impl Block {
    /// The text before the first code span, the span's content, and the text after it.
    pub fn around_code(&self) -> Option<(&str, &str, &str)> {
        let span = &self.code.as_ref()?.in_text;
        Some((&self.text[..span.start], &self.text[span.clone()], &self.text[span.end..]))
    }

    pub fn level(&self) -> Option<HeadingLevel> {
        match self.kind {
            Kind::Heading(level) => Some(level),
            _ => None,
        }
    }
}

pub fn outline(source: &str) -> Vec<Block> {
    let mut outliner = Outliner { source, ..Outliner::default() };
    let mut events = Parser::new(source).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(tag @ (Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::HtmlBlock)) => {
                outliner.open(if tag == Tag::HtmlBlock { Kind::Html } else { Kind::Opaque }, range.clone());
                let end = Event::End(tag.to_end());
                events.find(|(event, closed)| *event == end && *closed == range);
            }
            event => outliner.take(event, range),
        }
    }
    outliner.blocks
}

#[derive(Default)]
struct Outliner<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    headings: Vec<usize>,
    items: Vec<usize>,
    /// The block whose first inline content is being read.
    reading: Option<usize>,
    /// For each open emphasis, the marks to put back.
    marks: Vec<&'a str>,
}

impl Outliner<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) if self.items.is_empty() => {
                self.headings.retain(|&outer| self.blocks[outer].level() < Some(level));
                let heading = self.open(Kind::Heading(level), range);
                self.headings.push(heading);
            }
            Event::Start(Tag::Item) => {
                let item = self.open(Kind::Item, range);
                self.items.push(item);
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. }) if self.reading.is_none() => {
                self.open(Kind::Paragraph, range);
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. }) => {}
            Event::Rule => {
                self.open(Kind::Opaque, range);
            }
            Event::End(TagEnd::Item) => {
                self.items.pop();
                self.reading = None;
            }
            Event::Start(Tag::List(_)) | Event::End(TagEnd::List(_) | TagEnd::Paragraph | TagEnd::Heading(_)) => {
                self.reading = None;
            }
            inline => self.inline(inline, range),
        }
    }

    fn open(&mut self, kind: Kind, range: Range<usize>) -> usize {
        let (index, parent) = (self.blocks.len(), self.items.last().or(self.headings.last()).copied());
        let text_end = range.start;
        self.blocks.push(Block { kind, parent, range, text: String::new(), text_end, code: None, emphasis: None });
        self.reading = (!matches!(kind, Kind::Html | Kind::Opaque)).then_some(index);
        index
    }

    fn inline(&mut self, event: Event, range: Range<usize>) {
        let index = self.reading.unwrap_or_else(|| self.open(Kind::Paragraph, range.clone()));
        let block = &mut self.blocks[index];
        block.text_end = block.text_end.max(range.end);
        match event {
            Event::Text(text) | Event::InlineHtml(text) => block.text.push_str(&text),
            Event::SoftBreak | Event::HardBreak => block.text.push(' '),
            Event::Code(code) => {
                let start = block.text.len();
                block.text.push_str(&code);
                block.code.get_or_insert(CodeSpan { in_file: range, in_text: start..block.text.len() });
            }
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                let marks = &self.source[range.start..range.start + if tag == Tag::Strong { 2 } else { 1 }];
                // Outside a code span, Markdown takes `__init__` and `(*args, **kwargs)` for emphasis.
                let is_python = block.code.is_none() && (marks == "__" || block.text.contains('('));
                self.marks.push(if is_python { marks } else { "" });
                block.text.push_str(if is_python { marks } else { "" });
                if tag == Tag::Emphasis {
                    block.emphasis.get_or_insert(range);
                }
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => block.text.push_str(self.marks.pop().unwrap_or_default()),
            _ => {}
        }
    }
}
