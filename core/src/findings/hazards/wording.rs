//! What a reviewer's words claim, and which code they name.

use super::phrases::{
    ADVICE, CRASH, FURTHER_POINTS, NOT_A_CRASH, NOT_A_SHELL, NOT_A_UNIT, NOT_FOR_A_HANDLER, OTHER_CONCERNS, PHRASES,
    RAISES, WRONG_RESULT,
};
use super::{Claim, Hazard};
use crate::project::mentions::occurrences;
use crate::python::{in_word, last_name};

pub struct Wording {
    /// As written, without fenced blocks, and with one kind of quotation mark.
    prose: String,
    /// In lower case, with a space around every word. The category comes first.
    sentences: Vec<String>,
}

/// How the message mentions a piece of code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    Absent,
    /// As the start of something longer, as `user` in `user.name`.
    Prefix,
    Whole,
}

impl Wording {
    pub fn of(claim: &Claim) -> Self {
        let prose = claim.message.split("```").step_by(2).collect::<Vec<_>>().join("\n").replace(['"', '’'], "'");
        let parted = prose
            .replace(". ", "\n")
            .replace("; ", "\n")
            .replace("? ", "\n")
            .replace("! ", "\n")
            .replace(']', " subscript ");
        let sentences = claim.category.into_iter().chain(parted.lines()).map(spaced).collect();
        Self { prose, sentences }
    }

    /// All that it claims, the most specific first.
    pub fn hazards(&self) -> Vec<Hazard> {
        let among = |sentences: &[&String]| {
            let is_said = |ways: &str| {
                ways.split('|')
                    .any(|way| sentences.iter().any(|sentence| way.split(" & ").all(|phrase| has(sentence, phrase))))
            };
            PHRASES.iter().filter(|(_, ways)| is_said(ways)).map(|&(hazard, _)| hazard).collect::<Vec<_>>()
        };
        let mut hazards = among(&self.statements().collect::<Vec<_>>());
        if hazards.iter().all(|&hazard| hazard == Hazard::UnhandledException) {
            hazards = among(&[&self.statements().map(String::as_str).collect()]);
        }
        if hazards.is_empty() {
            hazards = among(&self.sentences.iter().collect::<Vec<_>>());
        }
        if hazards.is_empty() && self.says(RAISES) && !self.exceptions().is_empty() && !self.says(NOT_FOR_A_HANDLER) {
            hazards.push(Hazard::UnhandledException);
        }
        hazards.retain(|hazard| match hazard {
            _ if self.says(OTHER_CONCERNS) => false,
            Hazard::SqlInjection | Hazard::MissingAwait => true,
            Hazard::UnitMismatch => !self.says(NOT_A_UNIT),
            Hazard::UnclosedResource => !self.says("secret*/password*/credential*/sensitive/information/memory leak"),
            Hazard::ShellInjection => !self.says(NOT_A_SHELL),
            _ => {
                !self.says(NOT_A_CRASH)
                    && (!self.says(WRONG_RESULT) || self.says(CRASH) || !self.exceptions().is_empty())
            }
        });
        hazards
    }

    /// The sentences that are not advice.
    fn statements(&self) -> impl Iterator<Item = &String> {
        let is_advice = |sentence: &str| ADVICE.split('/').any(|start| matches_at(sentence, 0, start));
        self.sentences.iter().filter(move |sentence| !is_advice(sentence))
    }

    /// Whether it has one of the phrases, which `/` parts. Code between backticks does not count.
    pub fn says(&self, phrases: &str) -> bool {
        let outside_code = self
            .prose
            .split('`')
            .enumerate()
            .filter(|(index, part)| index % 2 == 0 || part.ends_with("Error") || *part == "None");
        has(&spaced(&outside_code.map(|(_, part)| part).collect::<Vec<_>>().join(" ")), phrases)
    }

    pub fn has_more_to_say(&self) -> bool {
        self.statements().any(|sentence| has(sentence, FURTHER_POINTS))
    }

    pub fn mention(&self, code: &str) -> Mention {
        let code = code.replace('"', "'");
        let is_word = code.bytes().all(in_word);
        let mentions = self.prose.match_indices(&code).filter(|_| !code.is_empty()).map(|(at, _)| {
            let (before, after) = (&self.prose[..at], &self.prose[at + code.len()..]);
            let goes_on = after.starts_with('[')
                || after
                    .strip_prefix('.')
                    .is_some_and(|rest| rest.starts_with(|next: char| next.is_alphabetic() || next == '_'));
            match after.bytes().next().is_some_and(in_word)
                || before.bytes().last().is_some_and(|last| in_word(last) || last == b'.')
            {
                true => Mention::Absent,
                // The article is no variable.
                false if is_word && code == "a" && !before.ends_with('`') => Mention::Absent,
                false if goes_on => Mention::Prefix,
                false => Mention::Whole,
            }
        });
        mentions.max().unwrap_or(Mention::Absent)
    }

    /// Whether the word is anywhere in the message, after a dot too.
    pub fn has_word(&self, word: &str) -> bool {
        !word.is_empty() && occurrences(&self.prose, word).next().is_some()
    }

    /// Whether the code is named as what fails, as in "`user.name` raises", rather than as what has a bad value.
    pub fn blames(&self, code: &str) -> bool {
        let code = code.replace('"', "'");
        let mut mentions = self.prose.match_indices(&code).peekable();
        mentions.peek().is_some()
            && mentions.all(|(at, _)| {
                let after =
                    spaced(&self.prose[at + code.len()..]).split(' ').take(4).collect::<Vec<_>>().join(" ") + " ";
                let before = self.prose[..at].split_whitespace().rfind(|word| *word != "`").unwrap_or_default();
                (has(&after, "raise*/throw*/crash*/fail*/blow*/accessed") && !has(&after, "none/null"))
                    || has(&spaced(before), "access*/reading/reads")
            })
    }

    /// The exceptions that it says can be raised, as they are written. Those that it says are caught are left out.
    pub fn exceptions(&self) -> Vec<&str> {
        let words: Vec<_> = self
            .prose
            .split(|letter: char| !(letter.is_alphanumeric() || letter == '_' || letter == '.'))
            .map(|word| word.trim_matches('.'))
            .filter(|word| !word.is_empty())
            .collect();
        let mut named = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            let class = last_name(word);
            let is_exception = class.starts_with(char::is_uppercase)
                && [
                    "Error",
                    "Exception",
                    "Timeout",
                    "Expired",
                    "NotFound",
                    "NotExist",
                    "Denied",
                    "StopIteration",
                    "InvalidOperation",
                ]
                .iter()
                .any(|end| class.ends_with(end))
                && !matches!(class, "Error" | "Exception");
            let before = spaced(&words[index.saturating_sub(3)..index].join(" "));
            let after = spaced(&words[index + 1..words.len().min(index + 3)].join(" "));
            let is_caught = (has(&before, "catches/except/handles/only/covers/catching")
                && !has(&before, "not/nothing/never/t/raise*/throw*"))
                || has(&after, "is caught/is handled/handler");
            if is_exception && !is_caught && !named.contains(&word) {
                named.push(word);
            }
        }
        named
    }

    /// The factors in phrases such as "100x" and "1,000 times".
    pub fn factors(&self) -> Vec<f64> {
        let prose = self.prose.replace('×', "x ").replace([',', '_'], "");
        let words: Vec<_> =
            prose.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let factor = |index: usize| {
            let is_marked = words.get(index + 1).is_some_and(|next| matches!(*next, "times" | "x"))
                || (index >= 2 && words[index - 2..index] == ["factor", "of"]);
            words[index].strip_suffix('x').or(is_marked.then_some(words[index]))?.parse().ok()
        };
        (0..words.len()).filter_map(factor).collect()
    }
}

fn spaced(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |spaced, word| spaced + &word.to_lowercase() + " ")
}

fn has(sentence: &str, phrases: &str) -> bool {
    phrases.split('/').any(|phrase| {
        if phrase == "CRASH" {
            return has(sentence, CRASH);
        }
        sentence
            .match_indices(phrase.trim_end_matches('*'))
            .any(|(at, _)| at > 0 && matches_at(sentence, at - 1, phrase))
    })
}

/// `space` is the offset of the space before the phrase.
fn matches_at(sentence: &str, space: usize, phrase: &str) -> bool {
    let rest =
        sentence.get(space..).and_then(|rest| rest.strip_prefix(' ')?.strip_prefix(phrase.trim_end_matches('*')));
    rest.is_some_and(|rest| phrase.ends_with('*') || rest.starts_with(' '))
}
