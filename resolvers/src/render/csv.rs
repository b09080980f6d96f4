//! A gradebook for a spreadsheet.

use std::borrow::Cow;

use super::record::Record;

/// The byte order mark makes Excel read accented names rightly.
pub(super) const HEADER: &str =
    "\u{feff}submission,student,student_id,email,late,status,score,points,possible,label,line,message\n";

/// `text` as a cell that no spreadsheet takes for a formula.
///
/// ```
/// assert_eq!(pedalier_resolvers::spreadsheet_text("=1+1"), "'=1+1");
/// ```
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    // Where the list separator is a semicolon or a tab, a spreadsheet starts a cell after each of
    // those, and after each line end, quoted or not.
    let pieces = text.split_inclusive([';', '\t', '\n', '\r']);
    let is_formula = |piece: &str| {
        piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_SIGNS)
    };
    if !pieces.clone().any(is_formula) {
        return Cow::Borrowed(text);
    }
    pieces.flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece]).collect()
}

impl Record<'_> {
    /// The record as a row under [`Format::Csv`](crate::Format::Csv)'s header.
    pub fn to_csv(&self) -> String {
        let student = self.student.clone().unwrap_or_default();
        let number = |value: Option<f64>| {
            value.map(|value| ((value * 1e4).round() / 1e4).to_string()).unwrap_or_default()
        };
        let status = match self.correct {
            Some(true) => "correct",
            Some(false) => "incorrect",
            None => "ungraded",
        };
        let cells: [&str; 12] = [
            &self.submission,
            &student.name,
            &student.id,
            &student.email,
            if student.late { "late" } else { "" },
            status,
            &number(self.score),
            &number(self.score.zip(self.possible).map(|(score, possible)| score * possible)),
            &number(self.possible),
            &self.shown.label,
            &number(self.shown.line.map(f64::from)),
            &self.shown.message.split_whitespace().collect::<Vec<_>>().join(" "),
        ];
        let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
        writer
            .write_record(cells.map(|cell| spreadsheet_text(cell).into_owned()))
            .expect("memory takes any write");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any write")).into_owned()
    }
}
