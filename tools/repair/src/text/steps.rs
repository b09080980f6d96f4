//! Edits to a program's rows, and the text that results. Whatever they do not touch is kept.

use std::borrow::Cow;
use std::ops::Range;

use pedalier_source::Node;

use super::{Expression, Outline, Snippet, span};

const USUAL_INDENT: &str = "    ";

/// One edit. A block is named by its headers, the innermost first: where one of them is absent from
/// the result, the next one out takes its place. So any choice of steps can be applied together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    /// Replaces some text within a row.
    Splice { span: Range<usize>, text: String },
    /// Takes out one row. The rows of its block stay.
    Remove(usize),
    /// Indents a row so that it is in another block.
    Shift { row: usize, block: Vec<usize> },
    /// Adds a row. Its `id` is past those of the program, and orders it among the new rows.
    Insert { before: usize, id: usize, block: Vec<usize>, code: String, is_header: bool },
}

/// Steps that only make sense together.
#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    pub steps: Vec<Step>,
    /// About how many nodes it touches.
    pub cost: usize,
}

impl Step {
    pub fn replace(node: Node<'_>, new: &Expression) -> Step {
        Step::Splice { span: span(node), text: new.in_place_of(node) }
    }
}

/// A row of the result.
struct Line<'a> {
    id: usize,
    /// Its header's place among the lines.
    parent: Option<usize>,
    code: Cow<'a, str>,
}

/// The text around a row.
#[derive(Default)]
struct Margins<'a> {
    /// Comments and blank lines.
    above: &'a str,
    /// The indentation, or what parts it from the row before it on the same line.
    left: &'a str,
    is_inline: bool,
    right: &'a str,
}

#[derive(Default)]
struct Lines<'a> {
    all: Vec<Line<'a>>,
    /// The headers whose blocks can still grow.
    open: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn add(
        &mut self,
        id: usize,
        mut block: impl Iterator<Item = usize>,
        mut code: Cow<'a, str>,
        is_header: bool,
    ) {
        let depth = block.find_map(|header| self.open.iter().position(|open| self.all[*open].id == header));
        let kept = depth.map_or(0, |depth| depth + 1);
        let before = self.open.get(kept).map_or("", |sibling| first_word(&self.all[*sibling].code));
        match (first_word(&code), before) {
            ("elif" | "else", "if" | "elif") | ("else", "for" | "while" | "async" | "except") => {}
            ("elif", _) => code = code[2..].to_owned().into(),
            ("else", _) => return self.close(kept),
            _ => {}
        }
        self.close(kept);
        self.all.push(Line { id, parent: self.open.last().copied(), code });
        if is_header {
            self.open.push(self.all.len() - 1);
        }
    }

    /// Ends all but the outermost `kept` blocks. None may be empty.
    fn close(&mut self, kept: usize) {
        while self.open.len() > kept
            && let Some(header) = self.open.pop()
        {
            if header + 1 < self.all.len() {
                continue;
            }
            if first_word(&self.all[header].code) == "else" {
                self.all.pop();
            } else {
                self.all.push(Line { id: usize::MAX, parent: Some(header), code: "pass".into() });
            }
        }
    }
}

fn first_word(code: &str) -> &str {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

impl Outline {
    /// The steps that put a snippet in front of a row, in the block of `header`.
    pub fn insert(&self, snippet: &Snippet, before: usize, header: Option<usize>) -> Vec<Step> {
        let mut block = self.block(header);
        let (outer, mut steps) = (block.len(), Vec::new());
        for (index, (depth, code)) in snippet.rows.iter().enumerate() {
            let id = self.rows.len() + index;
            let is_header = snippet.rows.get(index + 1).is_some_and(|(next, _)| next > depth);
            block.drain(..block.len() - outer - depth);
            steps.push(Step::Insert { before, id, block: block.clone(), code: code.clone(), is_header });
            block.insert(0, id);
        }
        steps
    }

    /// The row that a step is about. For an insertion, that is the one before it, if any.
    pub fn row_of(&self, step: &Step) -> usize {
        match step {
            Step::Splice { span, .. } => self.row_at(span.start),
            Step::Remove(row) | Step::Shift { row, .. } => *row,
            Step::Insert { before, .. } => before.saturating_sub(1),
        }
    }

    /// The program's text after these steps.
    pub fn apply<'a>(&'a self, steps: impl IntoIterator<Item = &'a Step>) -> String {
        let mut steps: Vec<_> = steps.into_iter().map(|step| (self.order(step), step)).collect();
        steps.sort_by_key(|(order, _)| *order);
        let (mut rest, mut lines) = (&steps[..], Lines::default());
        for row in 0..=self.rows.len() {
            let (here, later) = rest.split_at(rest.partition_point(|((at, _), _)| *at == row));
            rest = later;
            let (mut is_kept, mut shifted, mut splices) = (row < self.rows.len(), None, Vec::new());
            for (_, step) in here {
                match step {
                    Step::Insert { id, block, code, is_header, .. } => {
                        lines.add(*id, block.iter().copied(), code.into(), *is_header);
                    }
                    Step::Remove(_) => is_kept = false,
                    Step::Shift { block, .. } => shifted = Some(block),
                    Step::Splice { .. } => splices.push(*step),
                }
            }
            if is_kept {
                let (code, is_header) = (self.spliced(row, &splices), self.is_header(row));
                match shifted {
                    Some(block) => lines.add(row, block.iter().copied(), code, is_header),
                    None => lines.add(row, self.headers(row), code, is_header),
                }
            }
        }
        lines.close(0);
        self.print(&lines.all)
    }

    /// The key that sorts steps as the text does.
    pub fn order(&self, step: &Step) -> (usize, usize) {
        match step {
            Step::Insert { before, id, .. } => (*before, *id),
            Step::Splice { span, .. } => (self.row_of(step), span.start),
            _ => (self.row_of(step), 0),
        }
    }

    /// The code of a row after some splices, which are in order.
    pub fn spliced(&self, row: usize, splices: &[&Step]) -> Cow<'_, str> {
        if splices.is_empty() {
            return self.code(row).into();
        }
        let (mut code, mut done) = (String::new(), self.rows[row].code.start);
        for step in splices {
            let Step::Splice { span, text } = step else { continue };
            code.extend([self.text().get(done..span.start).unwrap_or_default(), text]);
            done = span.end;
        }
        (code + self.text().get(done..self.rows[row].code.end).unwrap_or_default()).into()
    }

    /// The margins of a row. One past the last row, `above` is what ends the file.
    fn margins(&self, row: usize) -> Margins<'_> {
        let gap = |row: usize| {
            let start = row.checked_sub(1).map_or(0, |before| self.rows[before].code.end);
            &self.text()[start..self.rows.get(row).map_or(self.text().len(), |row| row.code.start)]
        };
        let own = if row == 0 { Some(gap(0)) } else { gap(row).split_once('\n').map(|(_, own)| own) };
        if row == self.rows.len() {
            return Margins { above: own.unwrap_or_default(), ..Margins::default() };
        }
        let is_last = row + 1 == self.rows.len();
        let right = gap(row + 1).split_once('\n').map(|(right, _)| right).or(is_last.then(|| gap(row + 1)));
        let (above, left) =
            own.map_or(("", gap(row)), |own| own.split_at(own.rfind('\n').map_or(0, |end| end + 1)));
        Margins { above, left, is_inline: own.is_none(), right: right.unwrap_or_default() }
    }

    /// How much further than this header its block is indented.
    fn indent_step(&self, header: usize) -> Option<&str> {
        let inner = (header < self.rows.len() && self.is_header(header)).then(|| self.margins(header + 1))?;
        inner
            .left
            .strip_prefix(self.margins(header).left)
            .filter(|step| !inner.is_inline && !step.is_empty() && !step.contains('\x0c'))
    }

    fn print(&self, lines: &[Line<'_>]) -> String {
        let count = self.rows.len();
        let margins: Vec<_> = (0..=count).map(|row| self.margins(row)).collect();
        let usual = (0..count).find_map(|row| self.indent_step(row)).unwrap_or(USUAL_INDENT);
        let follows_as_before = |index: usize| {
            let Line { id, parent, .. } = lines[index];
            (id < count && margins[id].is_inline && index > 0 && lines[index - 1].id == id - 1)
                && parent.map(|parent| lines[parent].id) == self.rows[id].parent
        };
        // A block can share its header's line only if all of it does.
        let mut is_spread = vec![false; lines.len()];
        for index in (0..lines.len()).filter(|index| !follows_as_before(*index)) {
            lines[index].parent.into_iter().for_each(|header| is_spread[header] = true);
        }

        let mut text = String::with_capacity(self.text().len() + 64);
        let (mut indents, mut next_above) = (Vec::<String>::new(), 0);
        for (index, line) in lines.iter().enumerate() {
            let indent =
                |header: usize| indents[header].clone() + self.indent_step(lines[header].id).unwrap_or(usual);
            indents.push(line.parent.map(indent).unwrap_or_default());
            let is_first = index > 0 && line.parent == Some(index - 1);
            if follows_as_before(index) && !(is_first && is_spread[index - 1]) {
                text.pop();
                text.push_str(margins[line.id].left);
            } else {
                // The comments above rows that were removed stay too.
                while line.id < count && next_above <= line.id {
                    text.push_str(margins[next_above].above);
                    next_above += 1;
                }
                text.push_str(&indents[index]);
            }
            text.extend([&*line.code, margins.get(line.id).map_or("", |margins| margins.right), "\n"]);
        }
        text.extend(margins[next_above..].iter().map(|margins| margins.above));
        if !self.text().ends_with('\n') && text.ends_with('\n') {
            text.pop();
        }
        text
    }
}
