//! Two versions of a file, line by line, without indentation, blank lines and lines of comment.

use std::hash::BuildHasher;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxBuildHasher;
use similar::{Algorithm, DiffOp, capture_diff_slices};

pub type Lines = RangeInclusive<u32>;

/// A run of lines that differ. A side that has none holds an empty range, at the line that follows.
#[derive(Clone, PartialEq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

pub struct LineDiff {
    pub hunks: Vec<Hunk>,
    /// The numbers of each line that is on both sides.
    kept: Vec<(u32, u32)>,
}

impl LineDiff {
    pub fn of_code(old: &str, new: &str) -> Self {
        Self::of(old, new, |line| Some(line.trim()).filter(|line| !line.is_empty() && !line.starts_with('#')))
    }

    /// Here a line that starts with `#` may be what matters.
    pub fn of_text(old: &str, new: &str) -> Self {
        Self::of(old, new, |line| Some(line.trim_end()).filter(|line| !line.is_empty()))
    }

    fn of(old: &str, new: &str, gist: fn(&str) -> Option<&str>) -> Self {
        let [(old, old_keys), (new, new_keys)] = [old, new].map(|text| -> (Vec<u32>, Vec<u64>) {
            let lines = (1..).zip(text.lines());
            lines.filter_map(|(number, line)| Some((number, FxBuildHasher.hash_one(gist(line)?)))).unzip()
        });
        let numbers = |lines: &[u32], range: Range<usize>| {
            let start = lines.get(range.start).copied().unwrap_or(lines.last().map_or(1, |last| last + 1));
            start..lines[range].last().map_or(start, |last| last + 1)
        };
        let mut diff = Self { hunks: Vec::new(), kept: Vec::new() };
        for operation in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
            let (olds, news) = (operation.old_range(), operation.new_range());
            match operation {
                DiffOp::Equal { .. } => diff.kept.extend(old[olds].iter().copied().zip(new[news].iter().copied())),
                _ => diff.hunks.push(Hunk { old: numbers(&old, olds), new: numbers(&new, news) }),
            }
        }
        diff
    }

    /// Where some old lines are now, with whatever replaced any of them.
    pub fn forward(&self, old: &Lines) -> Option<Lines> {
        let kept = self.kept.iter().filter(|(line, _)| old.contains(line)).map(|&(_, new)| new);
        let replacing = self.hunks.iter().filter(|hunk| touches(&hunk.old, old)).flat_map(|hunk| hunk.new.clone());
        let all: Vec<u32> = kept.chain(replacing).collect();
        Some(*all.iter().min()?..=*all.iter().max()?)
    }
}

pub fn touches(range: &Range<u32>, lines: &Lines) -> bool {
    !range.is_empty() && range.start <= *lines.end() && *lines.start() < range.end
}

pub fn meet(one: &Lines, other: &Lines) -> bool {
    one.start() <= other.end() && other.start() <= one.end()
}
