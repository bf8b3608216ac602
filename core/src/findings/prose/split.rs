//! Cuts Markdown prose into clauses and words.

use super::{CODE, Clause, Word};
use crate::python::is_identifier;

/// Words that change no claim.
const FILLERS: [&str; 16] = [
    "actually",
    "ever",
    "even",
    "currently",
    "apparently",
    "simply",
    "really",
    "completely",
    "entirely",
    "yet",
    "still",
    "just",
    "being",
    "been",
    "likely",
    "probably",
];
const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", "vs", "cf", "approx"];
/// After `and`, these start a clause with a subject of its own.
const SUBJECTS: &str = "the|it|this|there|also|its|these|they|we|you|nothing|no";

const VERBS: &str = "is|are|was|were|may|might|can|could|will|has|does|raises|returns";

/// The message without fenced blocks, folded sections and HTML comments.
pub fn visible_prose(message: &str) -> String {
    let mut text: String = fence_parts(message).filter(|(is_code, _)| !is_code).map(|(_, line)| line).collect();
    for (open, close) in [("<!--", "-->"), ("<details", "</details>")] {
        let mut parts = text.split(open);
        let start = parts.next().unwrap_or_default();
        let outside = start.to_owned() + &parts.filter_map(|part| Some(part.split_once(close)?.1)).collect::<String>();
        // A comment that is folded whole is still a comment.
        if outside.contains(char::is_alphabetic) {
            text = outside;
        }
    }
    text
}

pub fn fenced_blocks(message: &str) -> Vec<String> {
    let parts: Vec<_> = fence_parts(message).collect();
    let blocks = parts.split(|(is_code, _)| !is_code).filter(|lines| !lines.is_empty());
    blocks.map(|lines| lines.iter().map(|(_, line)| *line).collect()).collect()
}

/// Each line, and whether it is inside a fence. A fence itself becomes an empty line.
fn fence_parts(message: &str) -> impl Iterator<Item = (bool, &str)> {
    let mut is_inside = false;
    message.split_inclusive('\n').map(move |line| {
        let trimmed = line.trim_start();
        let is_fence = trimmed.starts_with("~~~")
            || trimmed.strip_prefix("```").is_some_and(|rest| !rest.trim_start_matches('`').contains('`'));
        is_inside ^= is_fence;
        if is_fence { (false, "\n") } else { (is_inside, line) }
    })
}

pub fn clauses(message: &str) -> Vec<Clause> {
    let mut builder = Builder::default();
    for line in visible_prose(message).lines().map(str::trim) {
        let first = line.split(' ').next().unwrap_or_default();
        let is_item = matches!(first, "-" | "*" | "+" | "•")
            || first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
        let is_title = line.starts_with('#') || (line.starts_with("**") && line.ends_with("**"));
        if line.is_empty() || is_item || is_title || line.starts_with("**") {
            builder.end(is_item);
        }
        builder.line(if is_item { &line[first.len()..] } else { line });
        if is_title {
            builder.end(false);
        }
    }
    builder.end(false);
    builder.clauses
}

#[derive(Default)]
struct Builder {
    clauses: Vec<Clause>,
    current: Clause,
}

impl Builder {
    fn line(&mut self, mut rest: &str) {
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '`' | '\'' | '"' | '‘' | '“' => self.quoted(rest, first),
                _ if first.is_alphanumeric() || first == '_' => self.word(rest),
                _ => self.mark(rest, first),
            };
            rest = &rest[length..];
        }
    }

    fn quoted(&mut self, text: &str, open: char) -> usize {
        let inner = text.trim_start_matches(open);
        let opening = &text[..text.len() - inner.len()];
        let closing = match open {
            '‘' => "’",
            '“' => "”",
            _ => opening,
        };
        let is_code = |code: &str| open == '`' || code.trim_end_matches("()").split('.').all(is_identifier);
        match inner.split_once(closing).filter(|(code, _)| is_code(code)) {
            Some((code, _)) => {
                self.push(CODE, code.trim());
                opening.len() + code.len() + closing.len()
            }
            None => opening.len(),
        }
    }

    fn word(&mut self, text: &str) -> usize {
        let goes_on = |at: usize, c: char| {
            c.is_alphanumeric()
                || c == '_'
                || (".'’".contains(c)
                    && text[at + c.len_utf8()..].starts_with(|c: char| c.is_alphanumeric() || c == '_'))
        };
        let end = text.char_indices().find(|&(at, c)| !goes_on(at, c)).map_or(text.len(), |(at, _)| at);
        let end = if text[end..].starts_with("()") { end + 2 } else { end };
        let subscript =
            text[end..].strip_prefix('[').and_then(|rest| rest.bytes().take(40).position(|byte| byte == b']'));
        if let Some(length) = subscript {
            self.push(CODE, &text[..end + length + 2]);
            return end + length + 2;
        }
        let raw = &text[..end];
        let lower = raw.to_lowercase().replace('’', "'");
        match (lower.as_str(), lower.split_once('\'')) {
            ("cannot" | "can't", _) => ["can", "not"].into_iter().for_each(|word| self.push(word, word)),
            ("won't", _) => ["will", "not"].into_iter().for_each(|word| self.push(word, word)),
            (_, Some((verb, "t"))) => {
                [verb.trim_end_matches('n'), "not"].into_iter().for_each(|word| self.push(word, word))
            }
            (_, Some((subject @ ("it" | "there" | "that"), "s"))) => {
                [subject, "is"].into_iter().for_each(|word| self.push(word, word))
            }
            (abbreviation, _) if ABBREVIATIONS.contains(&abbreviation) => {
                return end + usize::from(text[end..].starts_with('.'));
            }
            (filler, _) if FILLERS.contains(&filler) => {}
            _ if is_code_like(raw) => self.push(CODE, raw.split(['\'', '’']).next().unwrap_or(raw)),
            _ => self.push(&lower, raw),
        }
        end
    }

    fn mark(&mut self, text: &str, mark: char) -> usize {
        let rest = text[mark.len_utf8()..].trim_start_matches(['*', '_', ')']);
        let is_at_gap = rest.is_empty() || rest.starts_with(char::is_whitespace);
        match mark {
            '.' | '!' | '?' | ';' | '|' if is_at_gap => self.end(false),
            '—' | '。' => self.end(false),
            ',' | ':' | '(' if !self.current.words.is_empty() => {
                let mark = mark.to_string();
                self.push(&mark, &mark);
            }
            _ => {}
        }
        mark.len_utf8()
    }

    fn push(&mut self, text: &str, raw: &str) {
        // An exception is what a claim leads to, and is matched as a word.
        let is_exception = text == CODE && is_identifier(raw) && (raw.ends_with("Error") || raw.starts_with("None"));
        let word = Word { text: if is_exception { raw.to_lowercase() } else { text.to_owned() }, raw: raw.to_owned() };
        let starts_clause = match &self.current.words[..] {
            [.., before, comma, and] if comma.is(",") && and.is("and|but|plus") => {
                word.is(SUBJECTS) || (before.code().is_none() && and.is("and|plus"))
            }
            [.., before, and] if and.is("and") => {
                word.is(SUBJECTS)
                    || (word.code().is_some() && before.is("imported|defined|used|unused|undefined|called"))
            }
            _ => false,
        };
        if starts_clause {
            self.current.words.pop();
            self.end(true);
        } else if let [earlier @ .., and, subject] = &self.current.words[..]
            && and.is("and")
            && word.is(VERBS)
            && !word.is("are|were")
            && earlier.iter().any(|word| word.is(VERBS))
        {
            let subject = subject.clone();
            self.current.words.truncate(earlier.len());
            self.end(true);
            self.current.words.push(subject);
        }
        self.current.words.push(word);
    }

    fn end(&mut self, is_next_added: bool) {
        let mut clause = std::mem::replace(&mut self.current, Clause { words: Vec::new(), is_added: is_next_added });
        clause.words.truncate(clause.words.iter().rposition(|word| !word.is(",|:|(")).map_or(0, |last| last + 1));
        if !clause.words.is_empty() {
            self.clauses.push(clause);
        }
    }
}

/// `snake_case`, `camelCase`, `a.b` or `call()`: what is code even without backticks.
pub fn is_code_like(word: &str) -> bool {
    let has_hump = word.chars().zip(word.chars().skip(1)).any(|(one, next)| one.is_lowercase() && next.is_uppercase());
    let is_emphasis = word.starts_with('_') && word.ends_with('_') && !word.starts_with("__");
    !word.starts_with(|c: char| c.is_ascii_digit())
        && !is_emphasis
        && (has_hump || word.contains(['_', '.']) || word.ends_with("()"))
}
