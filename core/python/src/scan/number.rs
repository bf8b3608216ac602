//! Where a number ends. Whatever follows a malformed one becomes a stray token, which the grammar rejects.

use super::{Scanner, Tok};
use crate::Span;
use crate::problem::{Parsed, invalid};

impl Scanner<'_> {
    pub(super) fn number(&mut self) -> Parsed<()> {
        let start = self.at;
        let radix = match (self.peek(0), self.peek(1).map(|letter| letter.to_ascii_lowercase())) {
            (Some(b'0'), Some(b'x')) => 16,
            (Some(b'0'), Some(b'o')) => 8,
            (Some(b'0'), Some(b'b')) => 2,
            _ => 10,
        };
        if radix == 10 {
            self.decimal()?;
        } else {
            self.at += 2;
            self.digits(radix);
            if self.at == start + 2 {
                return invalid(Span::new(start, self.at), "this number has no digits");
            }
        }
        self.push(Tok::Number, start);
        Ok(())
    }

    fn decimal(&mut self) -> Parsed<()> {
        let start = self.at;
        self.digits(10);
        let whole = &self.text[start..self.at];
        if self.peek(0) == Some(b'.') {
            self.at += 1;
            if self.is_digit(0, 10) {
                self.digits(10);
            }
        }
        let sign = usize::from(matches!(self.peek(1), Some(b'+' | b'-')));
        if matches!(self.peek(0), Some(b'e' | b'E')) && self.is_digit(1 + sign, 10) {
            self.at += 1 + sign;
            self.digits(10);
        }
        self.at += usize::from(matches!(self.peek(0), Some(b'j' | b'J')));
        if self.at == start + whole.len() && whole.starts_with('0') && !whole.trim_matches(['0', '_']).is_empty() {
            return invalid(Span::new(start, self.at), "leading zeros are not allowed; write `0o` for an octal number");
        }
        Ok(())
    }

    fn digits(&mut self, radix: u32) {
        loop {
            let underscore = usize::from(self.peek(0) == Some(b'_'));
            if !self.is_digit(underscore, radix) {
                return;
            }
            self.at += underscore + 1;
        }
    }

    fn is_digit(&self, ahead: usize, radix: u32) -> bool {
        self.peek(ahead).is_some_and(|byte| char::from(byte).is_digit(radix))
    }
}
