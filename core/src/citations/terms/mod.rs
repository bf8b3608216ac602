//! What a piece of text says: its typed details and the stems of its other words.
//!
//! Claims and records go through the same scanner, so a value is equal to itself however it is spelled.

mod dates;
mod numbers;
mod scan;
mod value;
mod words;

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

pub use dates::is_month;
pub use scan::{identifier_parts, scan};
pub use value::{Kind, SHORT_SHA, Unit, Value};
pub use words::{Stems, is_english, is_function_word, is_past, is_unspaced, is_word_char, stem_of};

/// One spelling for what looks the same: composed accents and Hangul, ASCII digits, no invisible characters.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let shifted = |c: char, from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32);
    let fold = |c: char| match c {
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        '\u{a0}' | '\u{2009}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{2010}' | '\u{2011}' | '\u{2212}' => Some('-'),
        // A full-width comma separates clauses, never thousands.
        '，' => Some('、'),
        '！'..='～' => shifted(c, '！', '!'),
        '٠'..='٩' => shifted(c, '٠', '0'),
        '۰'..='۹' => shifted(c, '۰', '0'),
        '०'..='९' => shifted(c, '०', '0'),
        _ => Some(c),
    };
    Cow::Owned(text.chars().filter_map(fold).nfc().collect())
}

/// The unread rest of a text. A reader works on a copy, and hands it back only if it found something.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, prefix: &str) -> Option<()> {
        self.eat(prefix).then_some(())
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.0.split_at(self.0.find(|c| !wanted(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    fn digits(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_digit())
    }

    fn letters(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphabetic() && !is_unspaced(c))
    }

    fn spaces(&mut self) -> bool {
        !self.take_while(char::is_whitespace).is_empty()
    }

    /// Runs `read`, and stays in place if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        let found = read(&mut copy)?;
        *self = copy;
        Some(found)
    }

    fn at_digit(self) -> bool {
        self.0.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Not in the middle of a word, nor of a dotted number.
    fn at_boundary(mut self) -> bool {
        !(self.0.starts_with(is_word_char) || (self.eat(".") && self.at_digit()))
    }
}
