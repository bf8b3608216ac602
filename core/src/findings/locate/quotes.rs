//! Finds quoted code in a file, whatever its spacing, quote marks and comments.

use std::ops::RangeInclusive;

use crate::python::{in_word, is_keyword};

/// The pieces of a quote with `...` in it may be this many lines apart.
const MAX_ELIDED_LINES: u32 = 60;
/// A quote is found by its first tokens; comparing more would only cost time.
const MAX_QUOTE_TOKENS: usize = 400;

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    pub line: u32,
    is_comment: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.bytes().all(in_word)
    }
}

/// Words and single marks. It needs no valid Python, and knows of strings only to tell a `#` in one from a comment.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    for (line, mut rest) in (1..).zip(text.lines()) {
        let (mut open_quote, mut is_comment) = (None, false);
        while let Some(first) = {
            rest = rest.trim_start();
            rest.chars().next()
        } {
            let length = rest.bytes().position(|byte| !in_word(byte)).unwrap_or(rest.len()).max(first.len_utf8());
            let mut text = &rest[..length];
            rest = &rest[length..];
            match first {
                '"' | '\'' => {
                    open_quote = if open_quote == Some(first) { None } else { open_quote.or(Some(first)) };
                    text = "\"";
                }
                '#' if open_quote.is_none() => is_comment = true,
                ')' | ']' | '}' => drop(tokens.pop_if(|last| last.text == ",")),
                '\\' if rest.is_empty() => continue,
                _ => {}
            }
            tokens.push(Token { text, line, is_comment });
        }
    }
    tokens
}

/// A reviewer's quote as code: without a fence, diff marks or line numbers.
pub fn cleaned(quote: &str) -> String {
    let lines: Vec<&str> = quote.trim().lines().filter(|line| !line.trim_start().starts_with("```")).collect();
    let is_diff = lines.iter().any(|line| line.starts_with('+')) || lines.iter().all(|line| line.starts_with("- "));
    let has_additions = lines.iter().any(|line| line.starts_with('+'));
    let unnumbered = |line: &'_ str| {
        let digits = line.trim_start().bytes().take_while(u8::is_ascii_digit).count();
        let rest = line.trim_start()[digits..].to_owned();
        [": ", " | ", "| ", "\t", "  ", "→"]
            .iter()
            .find_map(|gap| rest.strip_prefix(gap))
            .filter(|_| digits > 0)
            .map(str::to_owned)
    };
    let kept = lines.iter().filter(|line| !(line.starts_with("@@") || (has_additions && line.starts_with('-'))));
    let bare = kept.map(|line| if is_diff { line.strip_prefix(['+', '-']).unwrap_or(line) } else { line });
    let text = bare.map(|line| unnumbered(line).unwrap_or_else(|| line.to_owned())).collect::<Vec<_>>().join("\n");
    text.trim().trim_matches('`').to_owned()
}

/// False for a sentence: code has no three plain names in a row.
pub fn is_code(quote: &str) -> bool {
    let tokens = tokens(quote);
    let mut before_strings = tokens.iter().take_while(|token| token.text != "\"" && !token.is_comment);
    let mut run = 0;
    !tokens.is_empty()
        && before_strings.all(|token| {
            run = if token.is_word() && !is_keyword(token.text) { run + 1 } else { 0 };
            run < 3
        })
}

pub struct Text<'t> {
    all: Vec<Token<'t>>,
    code: Vec<Token<'t>>,
}

impl<'t> Text<'t> {
    pub fn new(text: &'t str) -> Self {
        let all = tokens(text);
        Self { code: all.iter().filter(|token| !token.is_comment).copied().collect(), all }
    }

    /// The lines of each place that has the quote.
    pub fn find(&self, quote: &str) -> Vec<RangeInclusive<u32>> {
        let whole = |text| vec![tokens(text)];
        let elided = quote.split("...").flat_map(|piece| piece.split('…'));
        // As written, then with `...` for anything, then with lines left out.
        let readings =
            [whole(quote), elided.clone().map(tokens).collect(), elided.flat_map(str::lines).map(tokens).collect()];
        for mut pieces in readings {
            let is_all_comment = pieces.iter().flatten().all(|token| token.is_comment);
            pieces.iter_mut().for_each(|piece| piece.retain(|token| is_all_comment || !token.is_comment));
            pieces.retain(|piece| !piece.is_empty());
            let found = places(if is_all_comment { &self.all } else { &self.code }, &pieces);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.all.iter().any(|token| token.text == word)
    }

    pub fn on(&self, lines: &RangeInclusive<u32>) -> &[Token<'t>] {
        let start = self.code.partition_point(|token| token.line < *lines.start());
        &self.code[start..self.code.partition_point(|token| token.line <= *lines.end()).max(start)]
    }

    /// The lines that are most like the quote, and the share of it that they have. Of equals, those nearest to `line`.
    pub fn most_like(&self, quote: &[Token], line: u32) -> Option<(RangeInclusive<u32>, f64)> {
        let quote = &quote[..quote.len().min(MAX_QUOTE_TOKENS)];
        let height = quote.last()?.line - quote[0].line;
        let weight = |token: &Token| if token.is_word() { 2.0 } else { 1.0 };
        let total: f64 = quote.iter().map(weight).sum();
        let mut starts: Vec<u32> = self.code.iter().map(|token| token.line).collect();
        starts.dedup();
        starts.sort_by_key(|start| start.abs_diff(line));
        starts.truncate(if height == 0 { 5000 } else { 200 });
        let likeness = |start: u32| {
            let mut unmatched: Vec<&str> =
                self.on(&(start..=start + height)).iter().take(MAX_QUOTE_TOKENS).map(|token| token.text).collect();
            let is_matched = |token: &&Token| {
                unmatched.iter().position(|text| *text == token.text).map(|at| unmatched.swap_remove(at)).is_some()
            };
            let shared = quote.iter().filter(is_matched).map(weight).sum::<f64>() / total;
            // Far from the stated line, a chance likeness is more probable.
            (
                start..=start + height,
                shared - f64::from(start.abs_diff(line).min(40)) / 200.0 * f64::from(u8::from(line > 0)),
            )
        };
        starts.into_iter().rev().map(likeness).max_by(|one, other| one.1.total_cmp(&other.1))
    }
}

fn places(tokens: &[Token], pieces: &[Vec<Token>]) -> Vec<RangeInclusive<u32>> {
    let Some((first, rest)) = pieces.split_first() else { return Vec::new() };
    let has_at = |at: usize, piece: &[Token]| {
        let mut pairs = tokens[at..].iter().zip(piece).take(MAX_QUOTE_TOKENS);
        at + piece.len() <= tokens.len() && pairs.all(|(one, other)| one.text == other.text)
    };
    let place = |start: usize| {
        let end = rest.iter().take(50).try_fold(start + first.len(), |from, piece| {
            let reach = tokens[from - 1].line + MAX_ELIDED_LINES;
            Some(
                (from..tokens.len()).take_while(|&at| tokens[at].line <= reach).find(|&at| has_at(at, piece))?
                    + piece.len(),
            )
        })?;
        Some(tokens[start].line..=tokens[end - 1].line)
    };
    let mut found: Vec<_> =
        (0..tokens.len()).filter(|&start| has_at(start, first)).take(2000).filter_map(place).collect();
    found.dedup();
    found
}
