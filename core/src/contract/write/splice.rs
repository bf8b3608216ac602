//! Small edits to a text, made all at once so that each can be given by its place in the original.

use std::ops::Range;

#[derive(Default)]
pub struct Splices(Vec<Splice>);

struct Splice {
    range: Range<usize>,
    text: String,
    /// It needs an empty line on each side.
    is_block: bool,
}

impl Splices {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push(Splice { range, text: text.into(), is_block: false });
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn insert_block(&mut self, at: usize, text: String) {
        self.0.push(Splice { range: at..at, text, is_block: true });
    }

    /// Insertions at one place keep their order, except that blocks follow lines.
    pub fn apply(mut self, original: &str) -> String {
        self.0.sort_by_key(|splice| (splice.range.start, splice.range.end, splice.is_block));
        let mut text = String::with_capacity(original.len());
        let (mut copied, mut is_gap_due, mut is_after_removal) = (0, false, false);
        let last = Splice { range: original.len()..original.len(), text: String::new(), is_block: false };
        for splice in self.0.into_iter().chain([last]) {
            let mut kept = &original[copied..splice.range.start.max(copied)];
            if is_after_removal && (text.is_empty() || text.ends_with("\n\n")) {
                kept = kept.trim_start_matches('\n');
            }
            if is_gap_due && !kept.is_empty() && !kept.starts_with('\n') {
                text.push('\n');
            }
            text.push_str(kept);
            while splice.is_block && !text.is_empty() && !text.ends_with("\n\n") {
                text.push('\n');
            }
            text.push_str(&splice.text);
            is_gap_due = splice.is_block || (is_gap_due && kept.is_empty());
            (copied, is_after_removal) = (splice.range.end.max(copied), splice.text.is_empty());
        }
        text.truncate(text.trim_end_matches('\n').len());
        text + "\n"
    }
}
