//! The output of a `vpl_execution` in Moodle's Virtual Programming Lab.

use super::RenderOptions;
use super::rows::on_scale;
use super::view::View;

/// The top of the scale that VPL's own scripts assume.
const DEFAULT_MAX: f64 = 10.0;

pub(super) fn render(view: &View<'_>, options: &RenderOptions) -> String {
    let mut lines = vec!["<|--".to_owned(), format!("- {}", view.summary())];
    for message in &view.messages {
        if message.title != view.heading() {
            lines.push(format!("- {}: {}", message.tone.word(), message.title));
        }
        if let Some(quote) = &message.quote {
            // VPL makes a link of `file.py:12`.
            lines.push(match quote.cell {
                Some(cell) => format!("At line {} of cell {cell}", quote.number),
                None => format!("At {}:{}", quote.file, quote.number),
            });
            lines.push(format!(">{}", quote.line()));
        }
        lines.extend(view.body(message).lines().map(comment));
    }
    if !view.rows.is_empty() {
        lines.push("- Tests".to_owned());
    }
    for row in &view.rows {
        lines.push(format!(">{}  {}", row.result(), row.name));
        if !row.passed {
            lines.extend(view.detail(row).lines().map(|line| format!(">        {line}")));
        }
    }
    lines.push("--|>".to_owned());
    // With no grade line, VPL proposes no grade.
    if let Some(verdict) = view.verdict {
        let (least, most) = (options.min_points, options.max_points.unwrap_or(DEFAULT_MAX));
        lines.push(format!("Grade :=>> {}", on_scale(verdict.score, least, most)));
    }
    lines.join("\n") + "\n"
}

/// VPL has no quoting, so any line that is not plainly a sentence is marked as preformatted.
fn comment(line: &str) -> String {
    let is_sentence = line.starts_with(|first: char| first.is_alphanumeric() || first == '`');
    if is_sentence && !line.contains(":=>>") { line.to_owned() } else { format!(">{line}") }
}
