//! Markdown structure. Plain text is Markdown with nothing but paragraphs.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Span, trim};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// A paragraph, or the text of a list item.
    Prose,
    Heading(u8),
    Code,
    TableHead,
    TableRow,
    /// `[label]: destination`
    Definition,
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// Without list bullets, heading marks and fences.
    pub content: Span,
    /// With its fences, for a code block.
    pub whole: Span,
}

pub struct Link {
    pub whole: Span,
    pub label: Span,
    /// `[1]` beside a definition `[1]: ...` is a link to Markdown, and may still be a citation.
    pub by_reference: bool,
}

/// Each list is in source order.
#[derive(Default)]
pub struct Layout {
    pub blocks: Vec<Block>,
    /// With their backticks.
    pub code_spans: Vec<Span>,
    pub links: Vec<Link>,
}

impl Layout {
    pub fn new(text: &str) -> Self {
        let events = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS).into_offset_iter();
        let mut builder = Builder::default();
        for (_, definition) in events.reference_definitions().iter() {
            builder.push(BlockKind::Definition, definition.span.clone());
        }
        for (event, span) in events {
            builder.read(text, &event, span);
        }
        builder.layout.blocks.sort_by_key(|block| block.content.start);
        builder.layout
    }
}

#[derive(Default)]
struct Builder {
    layout: Layout,
    /// The block being read, unless it is prose. Tight list items have no tag around their text.
    open: Option<(BlockKind, Span)>,
    content: Option<Span>,
    link_depth: usize,
}

impl Builder {
    fn read(&mut self, text: &str, event: &Event, span: Span) {
        match event {
            Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) => {
                self.link_depth += 1;
                if self.link_depth == 1 {
                    let by_reference = !matches!(link_type, LinkType::Inline | LinkType::Autolink | LinkType::Email);
                    self.layout.links.push(Link { whole: span.clone(), label: span.start..span.start, by_reference });
                }
                self.extend(span);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.link_depth -= 1,
            Event::Start(Tag::Emphasis | Tag::Strong) => self.extend(span),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::TableCell) | Event::Start(Tag::TableCell) => {}
            Event::Start(tag) => {
                self.close(text);
                let kind = match tag {
                    Tag::Heading { level, .. } => BlockKind::Heading(*level as u8),
                    Tag::CodeBlock(_) => BlockKind::Code,
                    Tag::TableHead => BlockKind::TableHead,
                    Tag::TableRow => BlockKind::TableRow,
                    _ => return,
                };
                if matches!(kind, BlockKind::TableHead | BlockKind::TableRow) {
                    self.extend(span.clone());
                }
                self.open = Some((kind, span));
            }
            Event::End(_) | Event::Rule => self.close(text),
            Event::TaskListMarker(_) => {}
            _ => self.inline(event, span),
        }
    }

    fn inline(&mut self, event: &Event, span: Span) {
        if matches!(event, Event::Code(_)) {
            self.layout.code_spans.push(span.clone());
        }
        if let Some(link) = self.layout.links.last_mut().filter(|_| self.link_depth > 0) {
            link.label = if link.label.is_empty() { span.start } else { link.label.start }..span.end;
        }
        self.extend(span);
    }

    fn extend(&mut self, span: Span) {
        let content = self.content.get_or_insert(span.clone());
        content.end = content.end.max(span.end);
    }

    fn close(&mut self, text: &str) {
        let open = self.open.take();
        let Some(content) = self.content.take().map(|content| trim(text, content)) else { return };
        match open {
            _ if content.is_empty() => {}
            Some((kind @ BlockKind::Code, whole)) => {
                self.layout.blocks.push(Block { kind, content, whole: trim(text, whole) });
            }
            Some((kind, _)) => self.push(kind, content),
            None => self.push(BlockKind::Prose, content),
        }
    }

    fn push(&mut self, kind: BlockKind, content: Span) {
        self.layout.blocks.push(Block { kind, whole: content.clone(), content });
    }
}
