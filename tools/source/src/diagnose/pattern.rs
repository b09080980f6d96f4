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
//! | `BLOCK` | the end of a line that has indented lines under it |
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

/// How many tokens the `..` of one pattern may try, so that a huge line is still quick to explain.
const MAX_STEPS: usize = 50_000;

/// The first and last token to underline, if `pattern` fits the tokens around `here`.
pub(super) fn find(pattern: &str, tokens: &Tokens<'_>, here: usize) -> Option<(usize, usize)> {
    let (before, after) = pattern.split_once("HERE")?;
    let mut search = Search { tokens, forwards: true, marked: Vec::new(), steps: 0 };
    search.fits(&Vec::from_iter(after.split_whitespace()), here).then_some(())?;
    search.forwards = false;
    search.fits(&Vec::from_iter(before.split_whitespace().rev()), here).then_some(())?;
    let marked = search.marked.into_iter();
    Some((marked.clone().min().unwrap_or(here), marked.max().unwrap_or(here)))
}

struct Search<'a> {
    tokens: &'a Tokens<'a>,
    forwards: bool,
    marked: Vec<usize>,
    steps: usize,
}

impl Search<'_> {
    /// Whether `words` fit from the gap before the token at index `gap`.
    fn fits(&mut self, words: &[&str], mut gap: usize) -> bool {
        let Some((&word, rest)) = words.split_first() else { return true };
        match word {
            ".." => loop {
                if self.fits(rest, gap) {
                    return true;
                }
                let Some(index) = self.next(gap) else { return false };
                let leaves = if self.forwards { Class::Close } else { Class::Open };
                self.steps += 1;
                if self.tokens.class(index) == leaves || self.steps > MAX_STEPS {
                    return false;
                }
                gap = self.past(self.tokens.partner(index));
            },
            "TIGHT" => {
                let touches = gap > 0 && self.tokens.get(gap - 1).end == self.tokens.get(gap).start;
                touches && self.fits(rest, gap)
            }
            _ => {
                let mut choices = word.trim_matches(['«', '»']).split('¦');
                let Some(index) = self.next(gap) else {
                    let starts_block = self.tokens.class(gap + 1) == Class::Indent;
                    return choices.any(|choice| {
                        matches!(choice, "START" | "END") || choice == "BLOCK" && starts_block
                    });
                };
                let Some(choice) = choices.find(|choice| self.is(choice, index)) else { return false };
                let last =
                    if matches!(choice, "VALUE" | "STRING") { self.tokens.partner(index) } else { index };
                let fits = self.fits(rest, self.past(last));
                self.marked.extend((fits && word.starts_with('«')).then_some(index));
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
            "START" | "END" | "BLOCK" => false,
            _ => text == word,
        }
    }
}
