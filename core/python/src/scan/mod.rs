//! Cuts source into tokens, one simple statement or one block header at a time.

mod number;
mod string;
mod token;

pub use token::{Bracket, Piece, PieceRole, Tok, Token};

use super::problem::{Parsed, invalid};
use super::{Op, Span};

/// CPython's own limit.
const MAX_BRACKETS: usize = 200;

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte == b'_' as usize || byte >= 0x80;
        byte += 1;
    }
    table
};

/// Whether a byte can be part of an identifier.
pub fn in_word(byte: u8) -> bool {
    IN_WORD[byte as usize]
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Newline,
    Semicolon,
    /// The colon of a header, which is its last token.
    Colon,
}

pub struct Scanner<'t> {
    pub text: &'t str,
    /// Just past the ending, unless that is a newline.
    pub at: usize,
    pub tokens: Vec<Token>,
    pub pieces: Vec<Piece>,
    /// The token index of each bracket that is open.
    open: Vec<usize>,
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, at: 0, tokens: Vec::with_capacity(64), pieces: Vec::new(), open: Vec::new() }
    }

    /// Scans the statement at `start`. Directly inside `match`, it must be a `case`.
    pub fn statement(&mut self, start: usize, is_case: bool) -> Parsed<Ending> {
        self.at = start;
        self.tokens.clear();
        self.pieces.clear();
        self.open.clear();
        let mut open_lambdas = 0;
        let ending = loop {
            self.skip_trivia();
            match self.peek(0) {
                None | Some(b'\n') => match self.open.last() {
                    Some(&open) => return self.never_closed(open),
                    None => break Ending::Newline,
                },
                Some(b';') if self.open.is_empty() => {
                    self.at += 1;
                    break Ending::Semicolon;
                }
                Some(byte) => self.token(byte)?,
            }
            if !self.open.is_empty() {
                continue;
            }
            if is_case && self.tokens.len() == 1 && self.word(0) == "case" {
                self.tokens[0].kind = Tok::Case;
            }
            match self.tokens[self.tokens.len() - 1].kind {
                Tok::Lambda => open_lambdas += 1,
                Tok::Colon if open_lambdas > 0 => open_lambdas -= 1,
                Tok::Colon if self.tokens[0].kind.opens_block() => break Ending::Colon,
                _ => {}
            }
        };
        Ok(self.promote_soft_keywords(ending))
    }

    /// Moves past spaces, comments and joined lines.
    pub fn skip_trivia(&mut self) {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(self.at) {
            self.at += match byte {
                b' ' | b'\t' | b'\x0c' => 1,
                b'\n' if !self.open.is_empty() => 1,
                b'#' => memchr::memchr(b'\n', &bytes[self.at..]).unwrap_or(bytes.len() - self.at),
                b'\\' if self.peek(1) == Some(b'\n') && self.peek(2).is_some() => 2,
                _ => return,
            };
        }
    }

    pub fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    fn word(&self, index: usize) -> &'t str {
        &self.text[self.tokens[index].span.range()]
    }

    fn promote_soft_keywords(&mut self, ending: Ending) -> Ending {
        match self.tokens.as_slice() {
            [Token { kind: Tok::Name, .. }, Token { kind: Tok::Name, .. }, ..] if self.word(0) == "type" => {
                self.tokens[0].kind = Tok::Type;
            }
            [Token { kind: Tok::Name, .. }, _, .., Token { kind: Tok::Colon, .. }]
                if ending == Ending::Newline && self.word(0) == "match" =>
            {
                self.tokens[0].kind = Tok::Match;
                if self.tokens[1].kind == Tok::Op(Op::Mul) {
                    self.tokens[1].kind = Tok::Unpack;
                }
                return Ending::Colon;
            }
            _ => {}
        }
        ending
    }

    fn token(&mut self, byte: u8) -> Parsed<()> {
        let start = self.at;
        match byte {
            b'0'..=b'9' => self.number(),
            _ if in_word(byte) => self.name(),
            b'(' => self.open(Tok::Open(Bracket::Round)),
            b'[' => self.open(Tok::Open(Bracket::Square)),
            b'{' => self.open(Tok::Open(Bracket::Curly)),
            b')' => self.close(Bracket::Round),
            b']' => self.close(Bracket::Square),
            b'}' => self.close(Bracket::Curly),
            b'"' | b'\'' => self.strings(),
            b'.' if self.peek(1).is_some_and(|next| next.is_ascii_digit()) => self.number(),
            _ => {
                let Some((kind, length)) = Tok::of_symbol(&self.text.as_bytes()[start..]) else {
                    return invalid(Span::new(start, start + 1), format!("unexpected {:?}", char::from(byte)));
                };
                self.at += length;
                let previous = self.tokens.last().map(|token| token.kind);
                let kind = match kind {
                    Tok::Op(Op::MatMul) if previous.is_none() => Tok::Decorator,
                    Tok::Op(Op::Mul) if !previous.is_some_and(|kind| kind.ends_operand() || kind == Tok::Import) => {
                        Tok::Unpack
                    }
                    kind => kind,
                };
                if let (Tok::Comma, Some(star @ Token { kind: Tok::Unpack, .. })) = (kind, self.tokens.last_mut()) {
                    star.kind = Tok::Op(Op::Mul);
                }
                self.push(kind, start);
                Ok(())
            }
        }
    }

    fn push(&mut self, kind: Tok, start: usize) {
        self.tokens.push(Token { kind, span: Span::new(start, self.at) });
    }

    fn word_end(&self, start: usize) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start + rest.iter().position(|&byte| !in_word(byte)).unwrap_or(rest.len())
    }

    fn name(&mut self) -> Parsed<()> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let end = self.word_end(start);
        if matches!(bytes.get(end), Some(b'"' | b'\'')) && self.string_prefix().is_some() {
            return self.strings();
        }
        self.at = end;
        let mut kind = Tok::of_word(&bytes[start..end]);
        while matches!(kind, Tok::Name | Tok::Dotted) && self.peek(0) == Some(b'.') {
            let member = &bytes[self.at + 1..self.word_end(self.at + 1)];
            if member.first().is_none_or(u8::is_ascii_digit) || Tok::of_word(member) != Tok::Name {
                break;
            }
            self.at += 1 + member.len();
            kind = Tok::Dotted;
        }
        self.push(kind, start);
        if bytes[start..self.at].is_ascii() { Ok(()) } else { self.check_unicode_name(start) }
    }

    fn check_unicode_name(&self, start: usize) -> Parsed<()> {
        let mut is_first = true;
        for (offset, c) in self.text[start..self.at].char_indices() {
            let fits = if is_first { unicode_ident::is_xid_start(c) } else { unicode_ident::is_xid_continue(c) };
            if !fits && c != '_' && c != '.' {
                let span = Span::new(start + offset, start + offset + c.len_utf8());
                return invalid(span, format!("invalid character {c:?} (U+{:04X})", c as u32));
            }
            is_first = c == '.';
        }
        Ok(())
    }

    fn open(&mut self, kind: Tok) -> Parsed<()> {
        self.open.push(self.tokens.len());
        self.at += 1;
        self.push(kind, self.at - 1);
        if self.open.len() > MAX_BRACKETS {
            let message = format!("too many nested brackets: Python's limit is {MAX_BRACKETS}");
            return invalid(Span::new(self.at - 1, self.at), message);
        }
        Ok(())
    }

    fn close(&mut self, bracket: Bracket) -> Parsed<()> {
        self.at += 1;
        let span = Span::new(self.at - 1, self.at);
        let closer = &self.text[span.range()];
        match self.open.pop() {
            Some(open) if self.tokens[open].kind == Tok::Open(bracket) => {
                self.push(Tok::Close(bracket), self.at - 1);
                Ok(())
            }
            Some(open) => invalid(span, format!("`{closer}` does not match the opening `{}`", self.word(open))),
            None => invalid(span, format!("unmatched `{closer}`")),
        }
    }

    fn never_closed<T>(&self, open: usize) -> Parsed<T> {
        invalid(self.tokens[open].span, format!("`{}` was never closed", self.word(open)))
    }
}
