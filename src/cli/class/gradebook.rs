//! Fills in one column of a Canvas gradebook or a Moodle grading worksheet.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, bail};
use pedalier_core::{File, words};
use pedalier_resolvers::{Record, spreadsheet_text};

/// The columns that hold what Gradescope knows a student by.
const OUTSIDE_KEYS: [&str; 3] = ["SIS User ID", "SIS Login ID", "Email address"];

pub(super) struct Gradebook {
    rows: Vec<Vec<String>>,
    delimiter: u8,
    column: usize,
    /// Each student's row, by the platform's own number for them.
    by_id: HashMap<String, usize>,
    by_outside_key: HashMap<String, usize>,
    full_marks: FullMarks,
    /// For each row that was filled, the submission behind it and what the cell held before.
    filled: HashMap<usize, (String, String)>,
    left_out: Vec<String>,
}

#[derive(Clone, Copy)]
struct FullMarks {
    points: f64,
    decimal_comma: bool,
}

impl Gradebook {
    pub fn open(path: &Path, column: Option<&str>) -> anyhow::Result<Gradebook> {
        let file = File::from_bytes("", &std::fs::read(path)?);
        let text =
            file.text().context("this is not UTF-8 text; download it again, or save it as \"CSV UTF-8\"")?;
        // Canvas and spreadsheets use semicolons where the decimal sign is a comma.
        let first_line = text.lines().next().unwrap_or_default();
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|sign| first_line.matches(char::from(*sign)).count())
            .unwrap_or(b',');
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let rows: Vec<Vec<String>> = reader.into_deserialize().collect::<Result<_, _>>()?;
        let sheet = Sheet(&rows);

        let (ids, column, full_marks) = if sheet.titled("Student") == Some(0) && sheet.titled("ID") == Some(1)
        {
            let possible = sheet.cells(0).find(|(_, name)| name.eq_ignore_ascii_case("Points Possible"));
            let (possible, _) = possible.context("it has no \"Points Possible\" row; download it again")?;
            let column = sheet.assignment(column)?;
            (sheet.keys(1, |id| Some(id)), column, sheet.cell(possible, column))
        } else if sheet.cells(0).next().is_some()
            && sheet.cells(0).all(|(_, name)| participant(name).is_some())
        {
            let title = column.unwrap_or("Grade");
            let column = sheet.titled(title).with_context(|| {
                format!("it has no column `{title}`; name its grade column with --column")
            })?;
            // Moodle translates the titles, but the maximum always follows the grade.
            let maximum = sheet.titled("Maximum Grade").unwrap_or(column + 1);
            (sheet.keys(0, participant), column, sheet.cells(maximum).next().map_or("", |(_, cell)| cell))
        } else {
            bail!(
                "its first line must hold the titles, and start `Student,ID` as Canvas's does, or `Identifier` as Moodle's does"
            );
        };
        let points = full_marks
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|points: &f64| points.is_finite() && *points > 0.0);
        let points = points.with_context(|| {
            format!("`{}` is not marked out of a number of points, but `{full_marks}`", sheet.cell(0, column))
        })?;
        let full_marks = FullMarks { points, decimal_comma: full_marks.contains(',') };
        let outside = OUTSIDE_KEYS
            .iter()
            .filter_map(|title| sheet.titled(title))
            .flat_map(|column| sheet.keys(column, |key| Some(key)));
        let by_outside_key = outside.collect();
        Ok(Gradebook {
            rows,
            delimiter,
            column,
            by_id: ids,
            by_outside_key,
            full_marks,
            filled: HashMap::new(),
            left_out: Vec::new(),
        })
    }

    /// Enters a grade. An ungraded submission's cell stays as it is.
    pub fn enter(&mut self, record: &Record<'_>) {
        let Some(score) = record.score else { return };
        let student = record.student.clone().unwrap_or_default();
        let rows: Vec<Option<usize>> = if student.email.is_empty() {
            vec![self.by_id.get(&student.id.to_lowercase()).copied()]
        } else {
            let ids = student.id.split(" & ").chain(std::iter::repeat(""));
            let find = |key: &str| self.by_outside_key.get(&key.to_lowercase()).copied();
            student.email.split(" & ").zip(ids).map(|(email, id)| find(email).or_else(|| find(id))).collect()
        };
        for row in rows {
            match row {
                Some(row) => self.fill(row, &record.submission, score),
                None => self.left_out.push(format!("{}: no row has this student's ID", record.submission)),
            }
        }
    }

    fn fill(&mut self, row: usize, submission: &str, score: f64) {
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(self.column + 1), String::new());
        if let Some((earlier, before)) = self.filled.get(&row) {
            cells[self.column].clone_from(before);
            self.left_out
                .push(format!("{submission}: {earlier} is by the same student, so neither is entered"));
            return;
        }
        let points = ((score * self.full_marks.points * 100.0).round() / 100.0).to_string();
        let points = if self.full_marks.decimal_comma { points.replace('.', ",") } else { points };
        self.filled.insert(row, (submission.to_owned(), std::mem::replace(&mut cells[self.column], points)));
    }

    /// Why each graded submission that is not in the gradebook is not.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    pub fn to_csv(&self) -> anyhow::Result<Vec<u8>> {
        let start = Vec::from("\u{feff}");
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.delimiter).flexible(true).from_writer(start);
        // Moodle writes `-` for nothing, and must get it back as it was.
        let is_number = |cell: &str| {
            cell.trim_start_matches('-').chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','))
        };
        for row in &self.rows {
            writer.write_record(row.iter().map(|cell| {
                if is_number(cell) { cell.clone() } else { spreadsheet_text(cell).into_owned() }
            }))?;
        }
        Ok(writer.into_inner()?)
    }
}

/// The number in Moodle's `Participant 12`, in any language.
fn participant(identifier: &str) -> Option<&str> {
    let words = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&identifier[words.len()..]).filter(|number| !number.is_empty() && !words.is_empty())
}

/// Rows under a line of titles.
#[derive(Clone, Copy)]
struct Sheet<'a>(&'a [Vec<String>]);

impl<'a> Sheet<'a> {
    fn cell(self, row: usize, column: usize) -> &'a str {
        self.0.get(row).and_then(|cells| cells.get(column)).map_or("", |cell| cell.trim())
    }

    fn titles(self) -> impl Iterator<Item = (usize, &'a str)> {
        (0..self.0.first().map_or(0, Vec::len)).map(move |column| (column, self.cell(0, column)))
    }

    fn titled(self, title: &str) -> Option<usize> {
        self.titles().find(|(_, other)| other.eq_ignore_ascii_case(title)).map(|(column, _)| column)
    }

    /// The cells of a column that hold something, with their rows.
    fn cells(self, column: usize) -> impl Iterator<Item = (usize, &'a str)> {
        (1..self.0.len()).map(move |row| (row, self.cell(row, column))).filter(|(_, cell)| !cell.is_empty())
    }

    fn keys(self, column: usize, key: fn(&str) -> Option<&str>) -> HashMap<String, usize> {
        self.cells(column).filter_map(|(row, cell)| Some((key(cell)?.to_lowercase(), row))).collect()
    }

    /// The column of the Canvas assignment with this title, or of the only one.
    fn assignment(self, wanted: Option<&str>) -> anyhow::Result<usize> {
        let name = |title: &'a str| {
            let (name, id) = title.strip_suffix(')')?.rsplit_once(" (")?;
            id.parse::<u64>().is_ok().then_some(name)
        };
        let all: Vec<_> =
            self.titles().filter_map(|(column, title)| Some((column, title, name(title)?))).collect();
        let is_wanted =
            |text: &str| wanted.is_none_or(|wanted| text.to_lowercase() == wanted.trim().to_lowercase());
        match all.iter().filter(|(_, title, name)| is_wanted(title) || is_wanted(name)).collect::<Vec<_>>()[..]
        {
            [(column, ..)] => Ok(*column),
            _ if all.is_empty() => bail!("it has no assignment column, with a title like `Lab 1 (123)`"),
            _ => bail!(
                "say which assignment to fill in with --column: {}",
                words::list(all.iter().map(|(_, title, _)| format!("`{title}`")), "or")
            ),
        }
    }
}
