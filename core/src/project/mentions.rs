//! Finds names in text without parsing it. A file that does not mention a name cannot use it.

use memchr::memmem::{self, Finder};
use rustc_hash::FxHashSet;

use super::{ModuleId, Project};
use crate::python::{Name, in_word};

/// Up to this many names, a vectorised search for each beats one pass over every word.
const FEW_NAMES: usize = 12;

/// A set of whole words to look for.
#[derive(Default, Clone)]
pub struct Words {
    words: FxHashSet<Name>,
    finders: Vec<Finder<'static>>,
}

impl Words {
    /// Returns whether the word is new.
    pub fn insert(&mut self, word: &str) -> bool {
        let is_new = !word.is_empty() && self.words.insert(word.into());
        if is_new && self.words.len() <= FEW_NAMES {
            self.finders.push(Finder::new(word).into_owned());
        }
        is_new
    }

    pub fn contains(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(Name::as_str)
    }

    pub fn appear_in(&self, text: &str) -> bool {
        self.any(text, |_, _| true)
    }

    /// Whether `accept` holds for some occurrence, given its offset and the word.
    pub fn any(&self, text: &str, mut accept: impl FnMut(usize, &str) -> bool) -> bool {
        if self.words.len() <= FEW_NAMES {
            return self.finders.iter().any(|finder| {
                let length = finder.needle().len();
                finder
                    .find_iter(text.as_bytes())
                    .any(|at| is_whole_word(text, at, length) && accept(at, &text[at..at + length]))
            });
        }
        let mut at = 0;
        text.as_bytes().split(|&byte| !in_word(byte)).any(|word| {
            let start = at;
            at += word.len() + 1;
            !word.is_empty() && self.words.contains(&text[start..at - 1]) && accept(start, &text[start..at - 1])
        })
    }
}

impl<W: AsRef<str>> Extend<W> for Words {
    fn extend<I: IntoIterator<Item = W>>(&mut self, words: I) {
        for word in words {
            self.insert(word.as_ref());
        }
    }
}

fn is_whole_word(text: &str, at: usize, length: usize) -> bool {
    let is_word_at = |offset: usize| text.as_bytes().get(offset).copied().is_some_and(in_word);
    !is_word_at(at.wrapping_sub(1)) && !is_word_at(at + length)
}

pub fn contains(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// The offsets at which `word` stands on its own.
pub fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> {
    memmem::find_iter(text.as_bytes(), word).filter(move |&at| is_whole_word(text, at, word.len()))
}

/// Whether the text has `target = ...`.
pub fn assigns(text: &str, target: &str) -> bool {
    occurrences(text, target).any(|at| starts_assignment(&text[at + target.len()..]))
}

/// The attributes for which the text has `owner.attribute = ...`.
pub fn assigned_attributes<'t>(text: &'t str, owner: &'t str) -> impl Iterator<Item = &'t str> {
    occurrences(text, owner).filter_map(|at| {
        let rest = text[at + owner.len()..].strip_prefix('.')?;
        let (attribute, rest) = rest.split_at(rest.bytes().position(|byte| !in_word(byte))?);
        starts_assignment(rest).then_some(attribute)
    })
}

fn starts_assignment(text: &str) -> bool {
    text.trim_start_matches(' ').strip_prefix('=').is_some_and(|rest| !rest.starts_with('='))
}

impl Project<'_> {
    /// The files that mention a word.
    pub fn mentioning<'p>(&'p self, word: &'p str) -> impl Iterator<Item = ModuleId> {
        self.mentioning_among(self.sources.layout.files(), word)
    }

    pub fn mentioning_among<'p>(
        &'p self,
        files: impl Iterator<Item = ModuleId>,
        word: &'p str,
    ) -> impl Iterator<Item = ModuleId> {
        let finder = Finder::new(word);
        let candidates = files.filter(move |&module| self.sources.may_have_any(module, [word]));
        candidates.filter(move |&module| {
            let (source, text) = (self.module(module), self.module(module).text());
            source.may_mention(word) && finder.find_iter(text.as_bytes()).any(|at| is_whole_word(text, at, word.len()))
        })
    }

    /// The module's text, or none if it is known not to have any of the words.
    pub fn text_for(&self, module: ModuleId, words: &Words) -> &str {
        if !words.is_empty() && self.sources.may_have_any(module, words.iter()) {
            self.module(module).text()
        } else {
            ""
        }
    }

    /// Whether the module has a string that is just this name.
    pub fn quotes(&self, module: ModuleId, name: &str) -> bool {
        let text = self.module(module).text();
        occurrences(text, name)
            .any(|at| text[..at].ends_with(['"', '\'']) && text[at + name.len()..].starts_with(['"', '\'']))
    }
}
