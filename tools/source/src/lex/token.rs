//! Tokens as spans of the text, and questions about them.

use std::ops::Range;

use rustpython_parser::Tok;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A name or a keyword.
    Word,
    /// `match`, `case` or `type` where it is a keyword.
    SoftKeyword,
    Number,
    /// A whole string or bytes literal, with its prefix and quotes.
    Str,
    /// The prefix and opening quotes of an f-string.
    FStringStart,
    /// Literal text in an f-string.
    FStringText,
    FStringEnd,
    /// The `:` that starts the format of an f-string's field.
    Format,
    Open,
    Close,
    /// An operator or punctuation, or a character such as `$` that is neither.
    Sign,
    Newline,
    Indent,
    Dedent,
    /// The end of the text, or of as much as could be read. Always the last token.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub class: Class,
    pub start: u32,
    pub end: u32,
    /// The index of the other end of a closed bracket or f-string. Otherwise its own index.
    pub partner: u32,
}

impl Token {
    pub fn span(self) -> Range<u32> {
        self.start..self.end
    }

    /// Whether it stands between logical lines.
    pub fn is_layout(self) -> bool {
        matches!(self.class, Class::Newline | Class::Indent | Class::Dedent | Class::End)
    }
}

/// A text with its tokens.
pub(crate) struct Tokens<'s> {
    pub source: &'s str,
    pub all: Vec<Token>,
}

impl<'s> Tokens<'s> {
    /// The token at `index`, or else the last.
    #[inline]
    pub fn get(&self, index: usize) -> Token {
        self.all[index.min(self.all.len() - 1)]
    }

    #[inline]
    pub fn class(&self, index: usize) -> Class {
        self.get(index).class
    }

    #[inline]
    pub fn text(&self, index: usize) -> &'s str {
        let token = self.get(index);
        &self.source[token.start as usize..token.end as usize]
    }

    #[inline]
    pub fn partner(&self, index: usize) -> usize {
        self.get(index).partner as usize
    }

    /// The token that holds `offset`, or else the next one.
    pub fn at(&self, offset: u32) -> usize {
        self.all.partition_point(|token| token.end <= offset).min(self.all.len() - 1)
    }

    /// The tokens from `index` on, stepping over the inside of brackets and f-strings.
    pub fn level_from(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |at| {
            Some(self.partner(*at).max(*at) + 1).filter(|next| *next < self.all.len())
        })
    }

    /// The tokens before `index`, nearest first, stepping over the inside of brackets and f-strings.
    pub fn level_before(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(index.checked_sub(1), |at| self.partner(*at).min(*at).checked_sub(1))
    }

    /// The first token of the logical line that holds `index`.
    pub fn line_start(&self, index: usize) -> usize {
        self.all[..index].iter().rposition(|token| token.is_layout()).map_or(0, |layout| layout + 1)
    }

    /// `last`, moved past any closing parentheses whose partners come at or after `first`.
    pub fn with_parentheses(&self, first: usize, last: usize) -> usize {
        (last..).find(|at| self.text(at + 1) != ")" || self.partner(at + 1) < first).unwrap_or(last)
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.class(index) == Class::Word && !is_keyword(self.text(index))
    }
}

pub(crate) fn is_keyword(word: &str) -> bool {
    keyword(word.as_bytes()).is_some()
}

macro_rules! spellings {
    ($(fn $function:ident { $($text:literal $token:ident)* })*) => {$(
        #[inline]
        pub(crate) fn $function(text: &[u8]) -> Option<Tok> {
            match text {
                $($text => Some(Tok::$token),)*
                _ => None,
            }
        }
    )*};
}

spellings! {
    fn keyword {
        b"False" False b"None" None b"True" True b"and" And b"as" As b"assert" Assert b"async" Async
        b"await" Await b"break" Break b"class" Class b"continue" Continue b"def" Def b"del" Del
        b"elif" Elif b"else" Else b"except" Except b"finally" Finally b"for" For b"from" From
        b"global" Global b"if" If b"import" Import b"in" In b"is" Is b"lambda" Lambda
        b"nonlocal" Nonlocal b"not" Not b"or" Or b"pass" Pass b"raise" Raise b"return" Return
        b"try" Try b"while" While b"with" With b"yield" Yield
    }
    fn soft_keyword { b"match" Match b"case" Case b"type" Type }
    fn sign {
        b"(" Lpar b")" Rpar b"[" Lsqb b"]" Rsqb b"{" Lbrace b"}" Rbrace b":" Colon b"," Comma b";" Semi
        b"+" Plus b"-" Minus b"*" Star b"/" Slash b"|" Vbar b"&" Amper b"<" Less b">" Greater b"=" Equal
        b"." Dot b"%" Percent b"~" Tilde b"^" CircumFlex b"@" At b"==" EqEqual b"!=" NotEqual
        b"<=" LessEqual b">=" GreaterEqual b"<<" LeftShift b">>" RightShift b"**" DoubleStar
        b"//" DoubleSlash b"+=" PlusEqual b"-=" MinusEqual b"*=" StarEqual b"/=" SlashEqual
        b"%=" PercentEqual b"&=" AmperEqual b"|=" VbarEqual b"^=" CircumflexEqual b"@=" AtEqual
        b":=" ColonEqual b"->" Rarrow b"**=" DoubleStarEqual b"//=" DoubleSlashEqual
        b"<<=" LeftShiftEqual b">>=" RightShiftEqual b"..." Ellipsis
    }
}
