//! Finds quotations and code, token for token, without rereading the record for each.

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, StrExt};

use super::terms::{is_unspaced, is_word_char, normalize};
use super::text::Span;

/// Token comparisons for one search. Only text that repeats a few tokens thousands of times uses them up.
const SEARCH_BUDGET: usize = 200_000;
const MOST_MATCHES: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Match {
    /// Words in order, whatever the case and punctuation.
    Words,
    /// Symbols too.
    Code,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Phrase {
    pub mode: Match,
    tokens: Vec<SmolStr>,
}

impl Phrase {
    pub fn new(text: &str, mode: Match) -> Option<Self> {
        let mut tokens = Vec::new();
        tokenize(text, mode, |token, _| tokens.push(token));
        (!tokens.is_empty()).then_some(Self { mode, tokens })
    }

    /// The passages that have all of it. One that runs on into the next passage needs a `PhraseIndex`.
    pub fn wholly_in<'a>(&self, passages: impl Iterator<Item = &'a str>) -> Vec<u32> {
        let longest = self.tokens.iter().max_by_key(|token| token.len()).map(|token| token.to_ascii_lowercase());
        let may_have = |text: &str| {
            !text.is_ascii() || longest.as_ref().is_some_and(|token| text.to_ascii_lowercase().contains(token))
        };
        (0..)
            .zip(passages)
            .filter(|(_, text)| may_have(text) && !self.spans_in(text).is_empty())
            .map(|(at, _)| at)
            .collect()
    }

    /// Where it is in one normalised passage.
    pub fn spans_in(&self, text: &str) -> Vec<Span> {
        let mut tokens = Vec::new();
        tokenize(text, self.mode, |token, span| tokens.push((token, span)));
        let runs = tokens.windows(self.tokens.len()).filter(|run| run.iter().map(|(token, _)| token).eq(&self.tokens));
        runs.map(|run| run[0].1.start..run[run.len() - 1].1.end).collect()
    }
}

#[derive(Default)]
pub struct PhraseIndex {
    vocabulary: FxHashMap<SmolStr, u32>,
    /// For each word of the vocabulary, its positions in `stream`.
    positions: Vec<Vec<u32>>,
    stream: Vec<u32>,
    /// For each passage, the position just past it.
    ends: Vec<u32>,
}

impl PhraseIndex {
    pub fn new<'a>(passages: impl Iterator<Item = &'a str>, mode: Match) -> Self {
        let mut index = Self::default();
        for passage in passages {
            tokenize(passage, mode, |token, _| {
                let word = *index.vocabulary.entry(token).or_insert_with(|| {
                    index.positions.push(Vec::new());
                    index.positions.len() as u32 - 1
                });
                index.positions[word as usize].push(index.stream.len() as u32);
                index.stream.push(word);
            });
            index.ends.push(index.stream.len() as u32);
        }
        index
    }

    /// The passages in which the phrase starts, in order.
    pub fn find(&self, phrase: &Phrase) -> Vec<u32> {
        let words: Option<Vec<u32>> = phrase.tokens.iter().map(|token| self.vocabulary.get(token).copied()).collect();
        let Some(words) = words else { return Vec::new() };
        let occurrences = words.iter().map(|&word| &self.positions[word as usize]).enumerate();
        let Some((offset, rarest)) = occurrences.min_by_key(|(_, positions)| positions.len()) else {
            return Vec::new();
        };
        let starts = rarest.iter().take(1 + SEARCH_BUDGET / words.len()).filter_map(|at| at.checked_sub(offset as u32));
        let matches = starts.filter(|&start| self.stream[start as usize..].starts_with(&words)).take(MOST_MATCHES);
        let mut passages: Vec<u32> = matches.map(|at| self.ends.partition_point(|&end| end <= at) as u32).collect();
        passages.dedup();
        passages
    }
}

fn tokenize(text: &str, mode: Match, mut found: impl FnMut(SmolStr, Span)) {
    let text = normalize(text);
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = if is_word_char(c) { word_length(rest, mode) } else { c.len_utf8() };
        let token = &rest[..length];
        let mut emit = |token| found(token, at..at + length);
        match (c, mode) {
            (_, Match::Words) if is_word_char(c) || is_unspaced(c) => {
                emit(token.trim_matches('_').to_lowercase_smolstr())
            }
            (_, Match::Words) | ('`' | '\\', _) => {}
            ('\'' | '‘' | '’' | '“' | '”', _) => emit("\"".into()),
            _ if c.is_whitespace() => {}
            // `MAX_SIZE` is not `max_size`, nor `-V` `-v`; but prose capitalises `redis`.
            _ if token.contains('_') || (length == 1 && text[..at].ends_with('-')) => emit(token.into()),
            _ => emit(token.to_lowercase_smolstr()),
        }
        at += length;
    }
}

/// `1.5` is one token, and in code so is `dry-run`: neither backs a claim of its first half.
fn word_length(text: &str, mode: Match) -> usize {
    let mut end = 0;
    loop {
        end += text[end..].find(|c| !is_word_char(c)).unwrap_or(text.len() - end);
        let bytes = text.as_bytes();
        let joined = match (bytes[end - 1], bytes.get(end), bytes.get(end + 1)) {
            (b'0'..=b'9', Some(b'.'), Some(b'0'..=b'9')) => true,
            (b'a'..=b'z', Some(b'-'), Some(b'a'..=b'z')) => mode == Match::Code,
            _ => false,
        };
        if !joined {
            return end;
        }
        end += 1;
    }
}
