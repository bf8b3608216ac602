//! A cited record, cut into passages and indexed by what each one says.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::claim::Need;
use super::phrases::{Match, PhraseIndex};
use super::terms::{Stems, Value, identifier_parts, normalize, scan};
use super::text::{BlockKind, Layout, LineBreaks, Lines, Span, Splitter, trim};
use super::{Quote, Record};

/// Longer sentences are cut, so that a page without full stops is not one passage that says everything.
const MAX_PASSAGE_BYTES: usize = 600;
/// For a value that is everywhere, where else it is no longer matters.
const MOST_MERGED: usize = 2_000;

/// A sentence, a heading, a table row or a field of the record.
pub struct Passage<'a> {
    record: &'a Record,
    text: &'a str,
    line: u32,
    /// What it is read under: its table's header, its heading, or the record's first line and fields.
    context: Option<u32>,
}

#[derive(Default)]
pub struct Source<'a> {
    passages: Vec<Passage<'a>>,
    /// The passages that state each value, in order.
    index: FxHashMap<Value, Vec<u32>>,
    words: OnceCell<PhraseIndex>,
    code: OnceCell<PhraseIndex>,
}

impl<'a> Source<'a> {
    pub fn new(chunks: &[&'a Record], stems: &mut Stems) -> Self {
        let mut source = Self::default();
        chunks.iter().for_each(|record| source.cut(record));
        for (number, passage) in (0..).zip(&source.passages) {
            let mut state = |value| {
                let passages = source.index.entry(value).or_default();
                if passages.last() != Some(&number) {
                    passages.push(number);
                }
            };
            for term in scan(&normalize(passage.text), stems) {
                let parts = if term.value == Value::Identifier { identifier_parts(term.text, stems) } else { vec![] };
                parts.into_iter().chain(term.or).chain([term.value]).for_each(|value| value.implications(&mut state));
            }
        }
        source
    }

    /// The passages that meet a need, in order.
    pub fn find(&self, need: &Need) -> Cow<'_, [u32]> {
        match need {
            Need::Phrase(phrase) => {
                let index = if phrase.mode == Match::Code { &self.code } else { &self.words };
                let texts = self.passages.iter().map(|passage| passage.text);
                index.get_or_init(|| PhraseIndex::new(texts, phrase.mode)).find(phrase).into()
            }
            Need::AnyOf(values) => {
                let lists: Vec<_> = values.iter().filter_map(|value| self.index.get(value)).collect();
                if let [only] = lists[..] {
                    return only.into();
                }
                let mut merged: Vec<u32> =
                    lists.iter().flat_map(|list| list.iter().take(MOST_MERGED)).copied().collect();
                merged.sort();
                merged.dedup();
                merged.into()
            }
        }
    }

    /// A passage, then each that it is read under, nearest first.
    pub fn in_context(&self, passage: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(passage), |&passage| self.passages[passage as usize].context)
    }

    pub fn quote(&self, passage: u32) -> Quote {
        let Passage { record, text, line, .. } = self.passages[passage as usize];
        Quote { record: record.id.clone(), line, text: text.replace("\r\n", "\n"), url: record.url.clone() }
    }

    fn cut(&mut self, record: &'a Record) {
        // A bare number says where a record stands in a list, not what it is about.
        let id = Some(&record.id).filter(|id| !id.bytes().all(|byte| byte.is_ascii_digit()));
        let fields = [id, record.url.as_ref(), record.date.as_ref(), record.author.as_ref(), record.title.as_ref()];
        let mut head = None;
        for field in fields.into_iter().flatten() {
            let text = &field[..boundary_before(field, MAX_PASSAGE_BYTES)];
            head = self.add(Passage { record, text, line: 0, context: head });
        }

        let text = record.text.trim_start_matches('\u{feff}');
        let (layout, lines) = (Layout::new(text), Lines::new(text));
        let splitter =
            Splitter { text, opaque: &layout.code_spans, citations: &[], line_breaks: LineBreaks::Significant };
        let mut headings: Vec<(u8, Option<u32>)> = Vec::new();
        let mut table = None;
        for (index, block) in layout.blocks.iter().enumerate() {
            if let BlockKind::Heading(level) = block.kind {
                headings.retain(|(outer, _)| *outer < level);
            }
            let section = headings.last().map_or(head, |(_, heading)| *heading);
            let context = if block.kind == BlockKind::TableRow { table } else { section };
            let sentences = match block.kind {
                BlockKind::Prose | BlockKind::Code => splitter.split(block.content.clone()),
                _ => vec![block.content.clone()],
            };
            let mut first = None;
            for span in sentences.into_iter().flat_map(|sentence| pieces(text, sentence)) {
                let added = self.add(Passage { record, line: lines.number(span.start), text: &text[span], context });
                first = first.or(added);
            }
            match block.kind {
                BlockKind::Heading(level) => headings.push((level, first)),
                BlockKind::TableHead => table = first,
                // The subject of a commit, the title of an issue.
                BlockKind::Prose if index == 0 && record.title.is_none() => head = first,
                _ => {}
            }
        }
    }

    fn add(&mut self, passage: Passage<'a>) -> Option<u32> {
        self.passages.push(passage);
        Some(self.passages.len() as u32 - 1)
    }
}

/// Cuts between two plain words where it can, so that dates and quantities stay whole.
fn pieces(text: &str, mut rest: Span) -> Vec<Span> {
    let mut pieces = Vec::new();
    while rest.len() > MAX_PASSAGE_BYTES {
        let window = &text[rest.start..][..boundary_before(&text[rest.clone()], MAX_PASSAGE_BYTES)];
        let between_words = |bytes: &[u8]| matches!(bytes, [b'a'..=b'z', b' ' | b'\n', b'a'..=b'z']);
        let cut = window.as_bytes().windows(3).rposition(between_words).map(|at| at + 1);
        let cut = cut.or_else(|| window.rfind(char::is_whitespace)).filter(|&at| at > 0).unwrap_or(window.len());
        pieces.push(trim(text, rest.start..rest.start + cut));
        rest = trim(text, rest.start + cut..rest.end);
    }
    pieces.push(rest);
    pieces
}

fn boundary_before(text: &str, limit: usize) -> usize {
    (0..=limit.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}
