//! Cuts a record into passages, and says what each is read under.

use std::borrow::Cow;

use super::Record;
use super::text::{Block, BlockKind, Layout, LineBreaks, Lines, Span, Splitter, trim};

/// Longer sentences are cut, so that a page without full stops is not one passage that says everything.
const MAX_PASSAGE_BYTES: usize = 600;
const MOST_HEADER_LINES: usize = 5;
const DEEPEST_INDENT: usize = 20;
const LONGEST_LABEL: usize = 60;
/// Below Markdown's six levels: a line that names a version, a date or a section, then a lead-in.
const VERSION_LINE: u8 = 7;
const DATE_LINE: u8 = 8;
const SECTION_LINE: u8 = 9;
const LEAD_IN: u8 = 10;

/// A sentence, a heading, a table row or a field of the record.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub record: &'a Record,
    pub text: &'a str,
    pub line: u32,
    /// What it is read under: its table's header, its heading, or the record's first lines and fields.
    pub context: Option<u32>,
    /// The first passage of its list item or table row. Two entries are separate statements.
    pub entry: Option<u32>,
    pub is_code: bool,
    /// It is in a task list, and not ticked.
    pub is_to_do: bool,
}

pub fn cut<'a>(record: &'a Record, passages: &mut Vec<Passage<'a>>) {
    let text = record.text.trim_start_matches('\u{feff}');
    let mut cutter = Cutter { record, text, lines: Lines::new(text), passages, head: None, headings: Vec::new() };
    cutter.fields();
    let layout = Layout::new(&without_underlines(text));
    let splitter = Splitter { text, opaque: &layout.code_spans, citations: &[], line_breaks: LineBreaks::Significant };
    let (mut table, mut awaits_subject) = (None, record.title.is_none());
    for block in &layout.blocks {
        let content = block.content.clone();
        let is_item = block.kind == BlockKind::Prose && cutter.is_item(block);
        if std::mem::take(&mut awaits_subject) && block.kind == BlockKind::Prose && !is_item {
            let header = cutter.header(block);
            // git puts the author and the date above the subject.
            awaits_subject = header && text[content.clone()].contains("Date:");
            if header {
                continue;
            }
        }
        let level = if is_item { Some(cutter.depth(block)) } else { cutter.level(block) };
        if let Some(level) = level.or((block.kind == BlockKind::Prose && !is_item).then_some(LEAD_IN)) {
            cutter.headings.retain(|(outer, _)| *outer < level);
        }
        let section = cutter.headings.last().map_or(cutter.head, |(_, heading)| *heading);
        let context = if block.kind == BlockKind::TableRow { table } else { section };
        let sentences = match block.kind {
            BlockKind::Prose | BlockKind::Code => splitter.split(content),
            _ => vec![content],
        };
        let entry = (is_item || block.kind == BlockKind::TableRow).then_some(cutter.passages.len() as u32);
        let is_to_do = is_item && text[..block.content.start].trim_end().ends_with("[ ]");
        let mut last = None;
        for span in sentences.into_iter().flat_map(|sentence| pieces(text, sentence)) {
            last = cutter.add(Passage {
                context,
                entry,
                is_code: block.kind == BlockKind::Code && !is_prose(&text[span.clone()]),
                is_to_do,
                ..cutter.passage(span)
            });
        }
        cutter.headings.extend(level.map(|level| (level, if is_item { entry } else { last })));
        if block.kind == BlockKind::TableHead {
            table = last;
        }
    }
}

struct Cutter<'a, 'p> {
    record: &'a Record,
    text: &'a str,
    lines: Lines,
    passages: &'p mut Vec<Passage<'a>>,
    /// The last of the record's fields and first lines.
    head: Option<u32>,
    headings: Vec<(u8, Option<u32>)>,
}

impl<'a> Cutter<'a, '_> {
    fn passage(&self, span: Span) -> Passage<'a> {
        let line = self.lines.number(span.start);
        Passage {
            record: self.record,
            text: &self.text[span],
            line,
            context: self.head,
            entry: None,
            is_code: false,
            is_to_do: false,
        }
    }

    fn add(&mut self, passage: Passage<'a>) -> Option<u32> {
        self.passages.push(passage);
        Some(self.passages.len() as u32 - 1)
    }

    fn fields(&mut self) {
        let Record { id, url, date, author, title, .. } = self.record;
        // A bare number says where a record stands in a list, not what it is about.
        let id = Some(id).filter(|id| !id.bytes().all(|byte| byte.is_ascii_digit()));
        for field in [id, url.as_ref(), date.as_ref(), author.as_ref(), title.as_ref()].into_iter().flatten() {
            let text = &field[..field.floor_char_boundary(MAX_PASSAGE_BYTES)];
            self.head = self.add(Passage { text, line: 0, ..self.passage(0..0) });
        }
    }

    /// Takes the block as the title of an issue or the subject of a commit, if it looks like one.
    fn header(&mut self, block: &Block) -> bool {
        let text = &self.text[block.content.clone()];
        let is_title = |line: &str| line.len() <= MAX_PASSAGE_BYTES / 3 && !line.contains(". ") && !line.contains('。');
        let continued = text.lines().skip(1).any(|line| line.starts_with(char::is_lowercase));
        let ends_sentence = text.ends_with('.') && text.contains('\n');
        let one_of_several = is_version_line(text) && !text.contains('\n');
        if text.lines().nth(MOST_HEADER_LINES).is_some() || continued || ends_sentence || one_of_several {
            return false;
        }
        if !text.lines().all(is_title) {
            return false;
        }
        let mut start = block.content.start;
        for line in text.split_inclusive('\n') {
            self.head = self.add(self.passage(trim(self.text, start..start + line.len())));
            start += line.len();
        }
        true
    }

    fn is_item(&self, block: &Block) -> bool {
        let start = block.content.start;
        let bullet = self.text[self.lines.span(start).start..start].trim_end();
        bullet.ends_with(['-', '*', '+', '.', ')', ']']) || self.text[start..].starts_with('•')
    }

    /// A nested item is read under the item above it.
    fn depth(&self, item: &Block) -> u8 {
        let line = &self.text[self.lines.span(item.content.start)];
        let column = line.len() - line.trim_start().len();
        LEAD_IN + 1 + column.min(DEEPEST_INDENT) as u8
    }

    /// Changelogs often have a plain line where Markdown would have a heading.
    fn level(&self, block: &Block) -> Option<u8> {
        let text = self.text[block.content.clone()].trim_end_matches('*');
        match block.kind {
            BlockKind::Heading(level) => Some(level),
            BlockKind::Prose
                if text.len() > LONGEST_LABEL || text.contains('\n') || text.ends_with(['.', '。', '?', '!']) =>
            {
                text.ends_with(':').then_some(LEAD_IN)
            }
            BlockKind::Prose if is_version_line(text) => Some(VERSION_LINE),
            BlockKind::Prose if text.ends_with(':') => Some(LEAD_IN),
            BlockKind::Prose if text.contains(|c: char| c.is_ascii_digit()) => Some(DATE_LINE),
            BlockKind::Prose => Some(SECTION_LINE),
            _ => None,
        }
    }
}

/// Blanks the `~~~~` and `^^^^` under a reStructuredText title. Markdown would open a code block, or join the lines.
fn without_underlines(text: &str) -> Cow<'_, str> {
    if !text.contains("~~~~") && !text.contains("^^^^") {
        return text.into();
    }
    let (mut blanked, mut title) = (String::with_capacity(text.len()), 0);
    for line in text.split_inclusive('\n') {
        let marks = line.trim_end();
        let is_underline = (1..=marks.len()).contains(&title) && marks.bytes().all(|byte| matches!(byte, b'~' | b'^'));
        blanked.push_str(&if is_underline { Cow::Owned(line.replace(['~', '^'], " ")) } else { line.into() });
        title = marks.chars().count();
    }
    blanked.into()
}

/// `git log` indents its messages, and people paste prose between fences.
fn is_prose(text: &str) -> bool {
    let symbols = text.bytes().filter(|byte| b"=(){}[]<>_/\\$".contains(byte)).count();
    symbols * 12 < text.len()
}

/// "2.4.1 (2021-03-16)", "Version 2.4".
fn is_version_line(line: &str) -> bool {
    let is_version = |word: &str| {
        let word = word.trim_start_matches(['v', '[', '*']);
        word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.')
    };
    line.len() <= LONGEST_LABEL && line.split(' ').take(2).any(is_version)
}

/// Cuts between two plain words where it can, so that dates and quantities stay whole.
pub fn pieces(text: &str, mut rest: Span) -> Vec<Span> {
    let mut pieces = Vec::new();
    while rest.len() > MAX_PASSAGE_BYTES {
        let window = &text[rest.start..][..text[rest.clone()].floor_char_boundary(MAX_PASSAGE_BYTES)];
        let between_words = |bytes: &[u8]| matches!(bytes, [b'a'..=b'z', b' ' | b'\n', b'a'..=b'z']);
        let cut = window.as_bytes().windows(3).rposition(between_words).map(|at| at + 1);
        let cut = cut.or_else(|| window.rfind(char::is_whitespace)).filter(|&at| at > 0).unwrap_or(window.len());
        pieces.push(trim(text, rest.start..rest.start + cut));
        rest = trim(text, rest.start + cut..rest.end);
    }
    pieces.push(rest);
    pieces
}
