//! What a finding's message says, as far as words can tell: the names in it, and the stems of its prose.

use frostem::{Algorithm, Stemmer};

use crate::project::mentions::occurrences;
use crate::python::is_keyword;

/// Words that say nothing about which code is meant.
const COMMON: &str = "a an and are as at be bug but by can cls do does fix for from get has have i if in is it its may \
    no not of on or self set should so test than that the then there this to use was when which will with";

pub struct Wording {
    words: Vec<String>,
    quoted: Vec<String>,
    stems: Vec<String>,
}

impl Wording {
    pub fn of(message: &str) -> Self {
        let owned = |text| words(text).map(str::to_lowercase);
        let quoted = message.split('`').skip(1).step_by(2).flat_map(owned).collect();
        Self { words: owned(message).collect(), quoted, stems: stems(message) }
    }

    /// Whether it has this very word. A word of ordinary prose counts only in backticks.
    pub fn has(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        if is_common(&word) { self.quoted.contains(&word) } else { self.words.contains(&word) }
    }

    /// Whether it has a name, or all its parts: "the maximum of retries" does not name `max_retries`, "max retry" does.
    pub fn names(&self, name: &str) -> bool {
        let parts = stems(name);
        self.has(name) || (!parts.is_empty() && parts.iter().all(|part| self.stems.contains(part)))
    }

    pub fn has_any(&self, list: &str) -> bool {
        words(list).any(|word| self.has(word))
    }

    /// Whether it has any of these words, in any inflection.
    pub fn speaks_of(&self, words: &str) -> bool {
        self.shared_with(words) > 0
    }

    /// How many distinct stems it has in common with some code or prose.
    pub fn shared_with(&self, text: &str) -> usize {
        stems(text).iter().filter(|stem| self.stems.contains(stem)).count()
    }
}

/// Names, keywords, numbers and the words inside strings.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn mentions(text: &str, word: &str) -> bool {
    !word.is_empty() && occurrences(text, word).next().is_some()
}

pub fn is_same_code(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| text.chars().filter(|c| !c.is_whitespace()));
    one.eq(other)
}

/// Whether two pieces of code that both have this word are likely to be about one thing.
pub fn is_telling(word: &str) -> bool {
    word.len() > 2 && !is_keyword(word) && !is_common(word)
}

fn is_common(lower: &str) -> bool {
    COMMON.split(' ').any(|common| common == lower)
}

fn stems(text: &str) -> Vec<String> {
    let stemmer = Stemmer::new(Algorithm::English);
    let mut spaced = String::new();
    for (previous, c) in " ".chars().chain(text.chars()).zip(text.chars()) {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(if c == '_' { ' ' } else { c }.to_lowercase());
    }
    let parts = words(&spaced).filter(|part| part.len() > 1 && !is_common(part));
    let mut stems: Vec<String> = parts.map(|part| stemmer.stem(part).into()).collect();
    stems.sort_unstable();
    stems.dedup();
    stems
}
