//! A quick "no" to the question of whether a text has a word, for a text that is searched many times.

use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::in_word;

/// Building the filter costs about as much as this many searches.
const SEARCHES_BEFORE_INDEXING: u32 = 16;
const TEXT_BYTES_PER_BLOCK: usize = 256;

/// A Bloom filter of the text's words, built once it would pay.
#[derive(Default)]
pub struct Vocabulary {
    searches: Cell<u32>,
    blocks: OnceCell<Vec<u64>>,
}

impl Vocabulary {
    pub fn may_have(&self, text: &str, word: &str) -> bool {
        self.searches.set(self.searches.get().saturating_add(1));
        if self.searches.get() < SEARCHES_BEFORE_INDEXING || !word.bytes().all(in_word) {
            return true;
        }
        let blocks = self.blocks.get_or_init(|| {
            let mut blocks = vec![0; text.len() / TEXT_BYTES_PER_BLOCK + 1];
            for word in text.as_bytes().split(|&byte| !in_word(byte)).filter(|word| !word.is_empty()) {
                let (index, bits) = place(word, blocks.len());
                blocks[index] |= bits;
            }
            blocks
        });
        let (index, bits) = place(word.as_bytes(), blocks.len());
        blocks[index] & bits == bits
    }
}

fn place(word: &[u8], blocks: usize) -> (usize, u64) {
    let hash = FxBuildHasher.hash_one(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 16) as u32 as usize % blocks, 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
}
