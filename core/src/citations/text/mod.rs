//! The shape of prose: blocks, quotation marks and sentences. Everything is a byte range of the input.

mod blocks;
mod quotes;
mod sentences;

pub use blocks::{Block, BlockKind, Layout};
pub use quotes::quotations;
pub use sentences::{LineBreaks, Splitter};

pub type Span = std::ops::Range<usize>;

/// The items that start inside `span`, of a list ordered by start.
pub fn within<'a, T>(items: &'a [T], span: &Span, start: impl Fn(&T) -> usize) -> &'a [T] {
    let first = items.partition_point(|item| start(item) < span.start);
    let end = items.partition_point(|item| start(item) < span.end);
    &items[first..end]
}

/// `span` without the white space at its ends.
pub fn trim(text: &str, span: Span) -> Span {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Finds the line of an offset.
pub struct Lines {
    starts: Vec<usize>,
    length: usize,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self { starts: std::iter::once(0).chain(later).collect(), length: text.len() }
    }

    /// Counted from 1.
    pub fn number(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn span(&self, offset: usize) -> Span {
        let next = self.number(offset) as usize;
        self.starts[next - 1]..self.starts.get(next).map_or(self.length, |start| start - 1)
    }
}
