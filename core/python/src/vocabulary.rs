//! A quick "no" to the question of whether a text has a word.

use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::in_word;

/// Building a filter costs about as much as this many searches.
const SEARCHES_BEFORE_INDEXING: u32 = 16;
const TEXT_BYTES_PER_BLOCK: usize = 192;
/// Part of every stored filter's checksum. Raise it when the same text would give other bytes.
const FORMAT: u32 = 1;

/// A Bloom filter of a text's words.
pub struct WordFilter {
    blocks: Vec<u64>,
}

impl WordFilter {
    /// `marks` are further things to remember, under names that are not words.
    pub fn of(text: &str, marks: &[&str]) -> Self {
        let mut blocks = vec![0; text.len() / TEXT_BYTES_PER_BLOCK + 1];
        let words = text.as_bytes().split(|&byte| !in_word(byte)).filter(|word| !word.is_empty());
        for word in words.chain(marks.iter().map(|mark| mark.as_bytes())) {
            let (index, bits) = place(word, blocks.len());
            blocks[index] |= bits;
        }
        Self { blocks }
    }

    /// True of anything that is not one word.
    pub fn may_have(&self, word: &str) -> bool {
        self.may_have_mark(word) || word.is_empty() || !word.bytes().all(in_word)
    }

    pub fn may_have_mark(&self, mark: &str) -> bool {
        let (index, bits) = place(mark.as_bytes(), self.blocks.len());
        self.blocks[index] & bits == bits
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.blocks.iter().chain([&checksum(&self.blocks)]).flat_map(|block| block.to_le_bytes()).collect()
    }

    /// `None` if the bytes are damaged, or from a build that hashes differently.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (chunks, []) = bytes.as_chunks() else { return None };
        let mut blocks: Vec<_> = chunks.iter().map(|&chunk| u64::from_le_bytes(chunk)).collect();
        let stored = blocks.pop()?;
        (!blocks.is_empty() && stored == checksum(&blocks)).then_some(Self { blocks })
    }
}

fn checksum(blocks: &[u64]) -> u64 {
    FxBuildHasher.hash_one((FORMAT, place(b"a word longer than sixteen bytes", 1 << 16), blocks))
}

fn place(word: &[u8], blocks: usize) -> (usize, u64) {
    let hash = FxBuildHasher.hash_one(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 16) as u32 as usize % blocks, 1 << (hash >> 58) | 1 << (hash >> 52 & 63) | 1 << (hash >> 46 & 63))
}

/// The filter of a text that is searched many times, built once it would pay.
#[derive(Default)]
pub struct Vocabulary {
    searches: Cell<u32>,
    filter: OnceCell<WordFilter>,
}

impl Vocabulary {
    pub fn may_have(&self, text: &str, word: &str) -> bool {
        self.searches.set(self.searches.get().saturating_add(1));
        self.searches.get() < SEARCHES_BEFORE_INDEXING
            || self.filter.get_or_init(|| WordFilter::of(text, &[])).may_have(word)
    }
}
