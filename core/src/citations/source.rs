//! A cited record, indexed by what each of its passages says.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::claim::Need;
use super::code::Code;
use super::grammar::Reading;
use super::lexicon::may_retract;
use super::passages::{Passage, cut};
use super::phrases::{Match, PhraseIndex};
use super::terms::{Kind, Stems, Value, identifier_parts, normalize, scan};
use super::{Quote, Record};
use crate::api::Entry;

/// Up to this size, reading a record again for a phrase is quicker than indexing it.
const SMALL_BYTES: usize = 8 << 10;

/// A record this short is terse, and so is a somewhat longer one that has code or is wrapped by hand.
const TERSE_BYTES: usize = 400;
const NOTE_BYTES: usize = 1_500;

#[derive(Default)]
pub struct Source<'a> {
    passages: Vec<Passage<'a>>,
    /// For each passage, a bit for each kind of detail that it has.
    kinds: Vec<u8>,
    /// Only the few passages that bear on a claim are parsed.
    readings: Vec<OnceCell<Box<Reading>>>,
    /// The passages that state each value, in order.
    index: FxHashMap<Value, SmallVec<[u32; 4]>>,
    words: OnceCell<PhraseIndex>,
    code: OnceCell<PhraseIndex>,
    api: &'a [Entry],
    bytes: usize,
}

impl<'a> Source<'a> {
    pub fn new(chunks: &[&'a Record], code: Option<&'a Code>, stems: &mut Stems) -> Self {
        let mut source = Self::default();
        match code {
            Some(code) => {
                code.cut(&mut source.passages);
                source.api = &code.entries;
            }
            None => chunks.iter().for_each(|record| cut(record, &mut source.passages)),
        }
        source.bytes = source.passages.iter().map(|passage| passage.text.len()).sum();
        source.index.reserve(source.bytes.min(SMALL_BYTES) / 8);
        source.readings.resize_with(source.passages.len(), OnceCell::new);
        for (number, passage) in (0..).zip(&source.passages) {
            let mut state = |value| {
                let passages = source.index.entry(value).or_default();
                if passages.last() != Some(&number) {
                    passages.push(number);
                }
            };
            let mut kinds = 0;
            for term in scan(&normalize(passage.text), stems) {
                kinds |= term.value.kind(term.or.as_ref()).map_or(0, |kind| 1 << kind as u8);
                stated(term.text, term.value, term.or, stems, &mut state);
            }
            source.kinds.push(kinds);
        }
        source
    }

    /// Lists of the passages that meet a need, each in order.
    pub fn find(&self, need: &Need) -> Vec<Cow<'_, [u32]>> {
        match need {
            Need::Phrase(phrase) => {
                let index = if phrase.mode == Match::Code { &self.code } else { &self.words };
                let texts = self.passages.iter().map(|passage| passage.text);
                let mut found = if self.bytes <= SMALL_BYTES { phrase.wholly_in(texts.clone()) } else { Vec::new() };
                if found.is_empty() {
                    found = index.get_or_init(|| PhraseIndex::new(texts, phrase.mode)).find(phrase);
                }
                if found.is_empty() { vec![] } else { vec![found.into()] }
            }
            Need::AnyOf(values) => values.iter().filter_map(|value| self.stating(value)).map(Cow::from).collect(),
        }
    }

    pub fn stating(&self, value: &Value) -> Option<&[u32]> {
        self.index.get(value).map(SmallVec::as_slice)
    }

    /// Empty unless the record is code.
    pub fn api(&self) -> &'a [Entry] {
        self.api
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.index.keys()
    }

    /// Whether there is such a passage, and it takes back what came before it.
    pub fn retracts(&self, passage: u32, stems: &mut Stems) -> bool {
        let Some(Passage { text, .. }) = self.passages.get(passage as usize) else { return false };
        may_retract(text) && self.reading(passage, stems).retracts_earlier
    }

    pub fn entry(&self, passage: u32) -> Option<u32> {
        self.passages[passage as usize].entry
    }

    /// It mentions code, or its record is as terse as a commit message.
    pub fn is_technical(&self, passage: u32) -> bool {
        let has_code = |text: &str| text.contains(['`', '_']) || text.contains("()");
        let is_note = || self.passages.iter().any(|passage| has_code(passage.text) || passage.text.contains('\n'));
        has_code(self.text(passage)) || self.bytes < TERSE_BYTES || (self.bytes < NOTE_BYTES && is_note())
    }

    pub fn text(&self, passage: u32) -> &'a str {
        self.passages[passage as usize].text
    }

    pub fn is_to_do(&self, passage: u32) -> bool {
        self.passages[passage as usize].is_to_do
    }

    pub fn is_heading(&self, passage: u32) -> bool {
        self.passages.get(passage as usize + 1).is_some_and(|next| next.context == Some(passage))
    }

    pub fn has_kind(&self, passage: u32, kind: Kind) -> bool {
        self.kinds[passage as usize] & 1 << kind as u8 != 0
    }

    pub fn reading(&self, passage: u32, stems: &mut Stems) -> &Reading {
        let Passage { text, is_code, .. } = self.passages[passage as usize];
        self.readings[passage as usize].get_or_init(|| {
            // The `not` and `from` of a program are not English.
            let text = if is_code { format!("`{}`", normalize(text)) } else { normalize(text).into_owned() };
            Box::new(Reading::new(text, stems))
        })
    }

    /// A passage, then each that it is read under, nearest first.
    pub fn in_context(&self, passage: u32) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(Some(passage), |&passage| self.passages[passage as usize].context)
    }

    pub fn quote(&self, passage: u32) -> Quote {
        let Passage { record, text, line, .. } = self.passages[passage as usize];
        Quote { record: record.id.clone(), line, text: text.replace("\r\n", "\n"), url: record.url.clone() }
    }
}

/// All that a record states by holding a term.
pub fn stated(text: &str, value: Value, or: Option<Value>, stems: &mut Stems, state: &mut impl FnMut(Value)) {
    if matches!(value, Value::Word(_)) {
        return state(value);
    }
    let parts = if value == Value::Identifier { identifier_parts(text, stems) } else { vec![] };
    parts.into_iter().chain(or).chain([value]).for_each(|value| value.implications(state));
}
