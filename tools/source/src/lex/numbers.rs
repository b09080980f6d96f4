//! Number literals.

use super::{Class, Inside, Lexer, Step};
use crate::limits::MAX_NUMBER_LENGTH;
use crate::slips::{Fault, Slip, text};

/// CPython refuses to convert a longer run of decimal digits.
const MAX_DECIMAL_DIGITS: usize = 4_300;

/// Keywords that may touch the number before them, as in `1if x else 2`.
const TOUCHING: [&str; 8] = ["and", "else", "for", "if", "in", "is", "not", "or"];

impl Lexer<'_> {
    pub(super) fn number(&mut self) -> Step {
        let start = self.at;
        let slip = match (self.peek(0), self.peek(1).to_ascii_lowercase()) {
            (b'0', b'x') => self.prefixed(16),
            (b'0', b'o') => self.prefixed(8),
            (b'0', b'b') => self.prefixed(2),
            _ => self.decimal(),
        };
        if self.at - start > MAX_NUMBER_LENGTH {
            return Err(Fault::limit(start as u32, MAX_NUMBER_LENGTH, "characters in one number"));
        }
        let end = self.at;
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let (number, tail) = (&self.tokens.source[start..end], &self.tokens.source[end..self.at]);
        let slip = match slip {
            None if tail.is_empty() || TOUCHING.contains(&tail) => {
                self.at = end;
                self.push(Class::Number, start);
                return Ok(());
            }
            None if tail == "f" && matches!(self.open.last(), Some((_, Inside::Field(_)))) => {
                text::FORMAT_WITHOUT_COLON
            }
            None if tail.starts_with(char::is_alphabetic) => text::NUMBER_TOUCHES_NAME,
            Some(text::LEADING_ZERO) if matches!(self.bytes[..start], [.., b'0'..=b'9', b',']) => {
                text::THOUSANDS
            }
            _ => slip.unwrap_or(text::INVALID_NUMBER),
        };
        let fault = self.fault(slip, start, self.at).with("tail", tail);
        Err(fault
            .with("number", if slip == text::LEADING_ZERO { number.trim_start_matches('0') } else { number }))
    }

    /// Reads digits with single underscores before any of them, and counts the digits.
    fn digits(&mut self, radix: u32) -> usize {
        let mut count = 0;
        loop {
            let underscore = usize::from(self.peek(0) == b'_' && (count > 0 || radix != 10));
            if !char::from(self.peek(underscore)).is_digit(radix) {
                return count;
            }
            self.at += underscore + 1;
            count += 1;
        }
    }

    fn prefixed(&mut self, radix: u32) -> Option<Slip> {
        self.at += 2;
        (self.digits(radix) == 0).then_some(text::INVALID_NUMBER)
    }

    fn decimal(&mut self) -> Option<Slip> {
        let start = self.at;
        let count = self.digits(10);
        let whole = &self.bytes[start..self.at];
        if self.peek(0) == b'.' {
            self.at += 1;
            self.digits(10);
        }
        let sign = usize::from(matches!(self.peek(1), b'+' | b'-'));
        if matches!(self.peek(0), b'e' | b'E') && self.peek(1 + sign).is_ascii_digit() {
            self.at += 1 + sign;
            self.digits(10);
        }
        self.at += usize::from(matches!(self.peek(0), b'j' | b'J'));
        match whole {
            _ if self.at > start + whole.len() => None,
            [b'0', rest @ ..] => rest.iter().any(|byte| !b"0_".contains(byte)).then_some(text::LEADING_ZERO),
            _ => (count > MAX_DECIMAL_DIGITS).then_some(text::TOO_MANY_DIGITS),
        }
    }
}
