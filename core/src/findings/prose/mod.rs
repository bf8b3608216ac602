//! A reviewer's message as clauses of words and code.

mod roles;
mod split;

use std::ops::Range;

pub use split::{fenced_blocks, is_code_like};

const MAX_HEADLINE_CHARS: usize = 240;
/// How many words a `*` in a pattern may stand for.
const MAX_GAP: usize = 4;

/// Stands for code among the words of a clause, and in patterns.
pub const CODE: &str = "§";

#[derive(Debug, Clone)]
pub struct Word {
    /// In lower case, with contractions spelt out.
    pub text: String,
    /// As written, without backticks or quotes.
    pub raw: String,
}

#[derive(Debug, Clone, Default)]
pub struct Clause {
    pub words: Vec<Word>,
    /// It goes on from the clause before it with `and`, or is an item of a list.
    pub is_added: bool,
}

pub struct Message {
    /// Fenced blocks and folded sections are left out: they hold fixes and logs, not claims.
    pub clauses: Vec<Clause>,
}

impl Message {
    pub fn new(text: &str) -> Self {
        Self { clauses: split::clauses(text) }
    }

    pub fn has(&self, pattern: &str) -> bool {
        self.clauses.iter().any(|clause| clause.has(pattern))
    }

    /// The code that is described, as opposed to proposed.
    pub fn described_code(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().flat_map(|clause| &clause.words[..clause.advice_start()]).filter_map(Word::code)
    }

    /// Every word and piece of code, as written.
    pub fn raw_words(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().flat_map(|clause| &clause.words).map(|word| word.raw.as_str())
    }
}

impl Word {
    pub fn code(&self) -> Option<&str> {
        (self.text == CODE).then_some(&self.raw)
    }

    /// `choices` is such as `a|an|the`. One that ends in `-` is a prefix.
    pub fn is(&self, choices: &str) -> bool {
        choices.split('|').any(|choice| match choice.strip_suffix('-') {
            Some(prefix) => self.text.starts_with(prefix),
            None => self.text == choice,
        })
    }
}

impl Clause {
    /// The first words that fit. A pattern's parts are as for `Word::is`, optional if they end in `?`, or `*`.
    pub fn find(&self, pattern: &str) -> Option<Range<usize>> {
        let parts: Vec<&str> = pattern.split(' ').collect();
        (0..self.words.len()).find_map(|start| Some(start..self.end_of_match(start, &parts)?))
    }

    pub fn has(&self, pattern: &str) -> bool {
        self.find(pattern).is_some()
    }

    /// `patterns` has one on each line.
    pub fn find_any(&self, patterns: &str) -> Option<Range<usize>> {
        patterns.lines().map(str::trim).filter(|pattern| !pattern.is_empty()).find_map(|pattern| self.find(pattern))
    }

    pub fn fits_at(&self, start: usize, pattern: &str) -> bool {
        self.end_of_match(start, &pattern.split(' ').collect::<Vec<_>>()).is_some()
    }

    fn end_of_match(&self, at: usize, parts: &[&str]) -> Option<usize> {
        let Some((&part, rest)) = parts.split_first() else { return Some(at) };
        if part == "*" {
            return (at..=(at + MAX_GAP).min(self.words.len())).find_map(|next| self.end_of_match(next, rest));
        }
        let choices = part.trim_end_matches('?');
        let taken = self.words.get(at).filter(|word| word.is(choices)).and_then(|_| self.end_of_match(at + 1, rest));
        taken.or_else(|| self.end_of_match(at, rest).filter(|_| choices != part))
    }

    /// As a message of its own.
    pub fn text(&self) -> String {
        let written = |word: &Word| word.code().map_or_else(|| word.raw.clone(), |code| format!("`{code}`"));
        self.words.iter().map(written).collect::<Vec<_>>().join(" ")
    }
}

/// The start of a message, on one line.
pub fn headline(message: &str) -> String {
    let text = split::visible_prose(message).split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(MAX_HEADLINE_CHARS) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text,
    }
}
