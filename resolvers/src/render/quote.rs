//! The line of a student's code that a message is about.

use std::ops::Range;

use pedalier_core::{Location, Submission};

use super::escape::{harmless, one_line};

/// The most characters of a quoted line to show before, within and after its marked part.
pub const QUOTE_WIDTH: usize = 100;

/// One line, made harmless and split around the part to underline.
pub(super) struct Quote {
    /// The file's name.
    pub file: String,
    /// In a notebook, the cell's number.
    pub cell: Option<u32>,
    /// The line's number within the cell or file.
    pub number: u32,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Quote {
    /// `None` if the submission has no such line.
    pub fn of(submission: &Submission, location: &Location) -> Option<Quote> {
        let file = submission.file(location.file.as_deref())?;
        let mut lines = file.text()?.split('\n');
        let start: usize =
            lines.by_ref().take(location.line.checked_sub(1)? as usize).map(|line| line.len() + 1).sum();
        let line = lines.next()?;
        let code = line.trim_end();
        let whole = code.len() - code.trim_start().len()..code.len();
        let within = |span: &Range<u32>| {
            let from = (span.start as usize).checked_sub(start)?;
            let marked = from..(span.end as usize).checked_sub(start)?.min(line.len());
            line.get(marked.clone()).map(|_| marked)
        };
        let marked = location.span.as_ref().and_then(within).unwrap_or(whole);
        let cell = file.cell_of(location.line);
        let end = |text: &str| pedalier_core::words::shorten(text, QUOTE_WIDTH);
        let before = match line[..marked.start].char_indices().nth_back(QUOTE_WIDTH) {
            Some((cut, _)) => format!("…{}", &line[cut..marked.start]),
            None => line[..marked.start].to_owned(),
        };
        Some(Quote {
            file: one_line(file.name()),
            cell: cell.map(|(cell, _)| cell),
            number: cell.map_or(location.line, |(_, line)| line),
            before: harmless(&before).into_owned(),
            marked: harmless(&end(&line[marked.clone()])).into_owned(),
            after: harmless(&end(&line[marked.end..])).into_owned(),
        })
    }

    pub fn line(&self) -> String {
        [&*self.before, &self.marked, &self.after].concat()
    }
}
