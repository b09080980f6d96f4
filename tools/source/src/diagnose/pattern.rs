//! A small language for describing the tokens around the place where parsing stopped.
//!
//! A pattern is words with spaces between them. `HERE` stands just before the token that the parser
//! refused. Words before it match backwards from there, and words after it forwards.
//!
//! | Word | Matches |
//! |---|---|
//! | `a¦b` | either word |
//! | `«a»` | `a`, which is then underlined in place of the refused token |
//! | `..` | any tokens within the same brackets and logical line |
//! | `START`, `END` | the start and the end of the logical line |
//! | `TIGHT` | no space between two tokens |
//! | `NAME`, `KEYWORD`, `NUMBER`, `STRING`, `SIGN`, `OPEN`, `CLOSE` | a token of that sort |
//! | `VALUE` | a name, a literal, or brackets with all that they hold |
//! | `HEAD` | a keyword that starts a block |
//! | anything else | a token with that text |

use crate::lex::{self, Class, Tokens};

/// The keywords whose line ends with a colon.
pub(super) const HEADS: [&str; 14] = [
    "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with", "async",
    "match", "case",
];

/// The first and last token to underline, if `pattern` fits the tokens around `here`.
pub(super) fn find(pattern: &str, tokens: &Tokens<'_>, here: usize) -> Option<(usize, usize)> {
    let (before, after) = pattern.split_once("HERE")?;
    let mut marked = Vec::new();
    let fits =
        Side { tokens, forwards: true }.fits(&Vec::from_iter(after.split_whitespace()), here, &mut marked)
            && Side { tokens, forwards: false }.fits(
                &Vec::from_iter(before.split_whitespace().rev()),
                here,
                &mut marked,
            );
    fits.then(|| (marked.iter().min().copied().unwrap_or(here), marked.iter().max().copied().unwrap_or(here)))
}

struct Side<'a> {
    tokens: &'a Tokens<'a>,
    forwards: bool,
}

impl Side<'_> {
    /// Whether `words` fit from the gap before the token at index `gap`.
    fn fits(&self, words: &[&str], mut gap: usize, marked: &mut Vec<usize>) -> bool {
        let Some((&word, rest)) = words.split_first() else { return true };
        match word {
            ".." => loop {
                if self.fits(rest, gap, marked) {
                    return true;
                }
                let Some(index) = self.next(gap) else { return false };
                let leaves = if self.forwards { Class::Close } else { Class::Open };
                if self.tokens.class(index) == leaves {
                    return false;
                }
                gap = self.past(self.tokens.partner(index));
            },
            "TIGHT" => {
                let touches = gap > 0 && self.tokens.get(gap - 1).end == self.tokens.get(gap).start;
                touches && self.fits(rest, gap, marked)
            }
            _ => {
                let mut choices = word.trim_matches(['«', '»']).split('¦');
                let Some(index) = self.next(gap) else {
                    return choices.any(|choice| choice == "START" || choice == "END");
                };
                let Some(choice) = choices.find(|choice| self.is(choice, index)) else { return false };
                let last =
                    if matches!(choice, "VALUE" | "STRING") { self.tokens.partner(index) } else { index };
                let fits = self.fits(rest, self.past(last), marked);
                marked.extend((fits && word.starts_with('«')).then_some(index));
                fits
            }
        }
    }

    /// The token on this side of a gap, unless the logical line stops there.
    fn next(&self, gap: usize) -> Option<usize> {
        let index = if self.forwards { gap } else { gap.checked_sub(1)? };
        (!self.tokens.get(index).is_layout()).then_some(index)
    }

    fn past(&self, index: usize) -> usize {
        index + usize::from(self.forwards)
    }

    fn is(&self, word: &str, index: usize) -> bool {
        let (class, text) = (self.tokens.class(index), self.tokens.text(index));
        match word {
            "NAME" => self.tokens.is_name(index),
            "KEYWORD" => class == Class::Word && lex::is_keyword(text),
            "HEAD" => HEADS.contains(&text) && !self.tokens.is_name(index),
            "NUMBER" => class == Class::Number,
            "STRING" => matches!(class, Class::Str | Class::FStringStart | Class::FStringEnd),
            "SIGN" => class == Class::Sign,
            "OPEN" => class == Class::Open,
            "CLOSE" => class == Class::Close,
            "VALUE" => {
                let edge = if self.forwards { "OPEN" } else { "CLOSE" };
                ["NAME", "NUMBER", "STRING", edge, "True", "False", "None"]
                    .iter()
                    .any(|sort| self.is(sort, index))
            }
            "START" | "END" => false,
            _ => text == word,
        }
    }
}
