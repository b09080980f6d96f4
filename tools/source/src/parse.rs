//! From text to a tree, or to the reason that there is none.

use std::fmt;

use pedalier_core::{Feedback, Part};
use rustpython_parser::{Parse, ast};

use crate::{Tree, lower, tool};

/// Why some text has no tree.
#[derive(Clone, Debug)]
pub struct ParseError(Box<Feedback>);

impl ParseError {
    /// The explanation for a beginner, with its label and location.
    pub fn feedback(&self) -> &Feedback {
        &self.0
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.line()
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line().into_iter().try_for_each(|line| write!(f, "line {line}: "))?;
        self.0.mistakes.fmt(f)
    }
}

impl std::error::Error for ParseError {}

impl Tree {
    /// Parses a program, refusing whatever CPython would refuse to compile.
    pub fn parse(text: &str) -> Result<Tree, ParseError> {
        Tree::parse_fragment(text)
    }

    /// Parses code that need not stand alone, such as a pattern with a bare `return`.
    pub fn parse_fragment(text: &str) -> Result<Tree, ParseError> {
        let file = pedalier_core::File::new("", text);
        let text = file.text().unwrap_or_default();
        match ast::Suite::parse(text, "") {
            Ok(body) => Ok(lower::lower(text, body)),
            Err(error) => {
                let line =
                    text.bytes().take(error.offset.into()).filter(|byte| *byte == b'\n').count() as u32 + 1;
                Err(ParseError(Box::new(
                    tool::SYNTAX_ERROR.feedback().at(line).mistake(Part::from(error.error.to_string())),
                )))
            }
        }
    }
}
