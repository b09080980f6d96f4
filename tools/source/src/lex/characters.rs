//! Characters beyond ASCII: those that may be in a name, and what the others were meant to be.

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

use super::{Lexer, Step};
use crate::slips::{Fault, text};

/// Signs from print and mathematics, and how Python writes them.
#[rustfmt::skip]
const LOOKALIKES: [(&str, &str); 12] = [
    ("‐‑‒–—―−", "-"), ("×✕∗·⋅", "*"), ("÷∕⁄", "/"), ("≤⩽", "<="), ("≥⩾", ">="), ("≠", "!="),
    ("²", "** 2"), ("³", "** 3"), ("。", "."), ("、", ","), ("【", "["), ("】", "]"),
];

impl Lexer<'_> {
    pub(super) fn rest_of_unicode_word(&mut self, start: usize) -> Step {
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80);
        let fits =
            |offset, letter| letter == '_' || is_xid_start(letter) || offset > 0 && is_xid_continue(letter);
        match self.tokens.source[start..self.at]
            .char_indices()
            .find(|(offset, letter)| !fits(*offset, *letter))
        {
            Some((offset, _)) => Err(self.character(start + offset)),
            None => Ok(()),
        }
    }

    /// Explains the character at `offset`, which has no place in code.
    pub(super) fn character(&self, offset: usize) -> Fault {
        let found = self.tokens.source[offset..].chars().next().unwrap_or_default();
        let listed =
            LOOKALIKES.iter().find(|(all, _)| all.contains(found)).map(|(_, plain)| plain.to_string());
        let plain = listed.unwrap_or_else(|| std::iter::once(found).nfkc().collect());
        let is_unseen =
            matches!(found, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{206f}' | '\u{feff}');
        let slip = match found {
            '“' | '”' | '„' | '‘' | '’' | '‚' | '«' | '»' | '´' | '′' | '″' => {
                text::CURLY_QUOTE
            }
            _ if found.is_whitespace() || found.is_control() || is_unseen => text::INVISIBLE_CHARACTER,
            _ if plain.is_ascii() => text::LOOKALIKE_CHARACTER,
            _ => text::INVALID_CHARACTER,
        };
        let fault = self.fault(slip, offset, offset + found.len_utf8());
        fault.with("plain", plain).with("code", format!("U+{:04X}", u32::from(found)))
    }
}
