//! A Jupyter notebook's code cells as one program, with IPython's own syntax passed over.

use std::sync::LazyLock;

use indexmap::IndexMap;
use pedalier_core::File;
use regex::Regex;
use serde::Deserialize;

use super::fault::Fault;

/// Magics whose argument or body is ordinary Python that the rest of the notebook relies on.
const TRANSPARENT_MAGICS: [&str; 3] = ["time", "capture", "prun"];

/// Stands for a magic's result: it runs, and no analysis can know its type.
const UNKNOWN_VALUE: &str = "getattr('', '_', [])";

/// The most bytes that file systems allow in a name.
const LONGEST_NAME: usize = 255;

/// IPython takes these for magics even without a `%`.
const BARE_MAGICS: [&str; 2] = ["pip install ", "conda install "];

#[derive(Deserialize)]
#[serde(expecting = "an object with `cells`")]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: Kind,
    #[serde(default)]
    source: Option<Text>,
}

/// A cell of any other kind might be code, so passing over it could cost the student their marks.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Code,
    Markdown,
    Heading,
    Raw,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's `source` must be text, or a list of texts")]
enum Text {
    Whole(String),
    Pieces(Vec<String>),
}

/// The program, and the files that its `%%writefile` cells make.
pub(super) fn read(file: &File) -> Result<(File, Vec<File>), Fault> {
    let json = file.text().ok_or_else(|| Fault::not_a_notebook(file.name(), "it is not UTF-8 text"))?;
    let notebook: Notebook =
        serde_json::from_str(json).map_err(|error| Fault::not_a_notebook(file.name(), error))?;
    let (mut lines, mut starts) = (Vec::new(), Vec::new());
    let mut written = IndexMap::new();
    for (number, cell) in (1..).zip(notebook.cells).filter(|(_, cell)| cell.cell_type == Kind::Code) {
        let source = match cell.source {
            Some(Text::Whole(text)) => text,
            Some(Text::Pieces(pieces)) => pieces.concat(),
            None => continue,
        };
        starts.push((number, lines.len() as u32 + 1));
        let source = File::new("", &source);
        let source = source.text().unwrap_or_default();
        lines.extend(python_lines(source));
        write_file(source, &mut written);
    }
    let mut code = lines.join("\n") + "\n";
    if needs_display(&code) {
        code.insert_str(0, "display = print\n");
        starts.iter_mut().for_each(|(_, line)| *line += 1);
    }
    let written = written.into_iter().map(|(name, text)| File::new(name, &text)).collect();
    Ok((File::new(file.name(), &code).with_cells(starts), written))
}

/// Carries out a `%%writefile` cell, if it names a file beside the notebook.
fn write_file(cell: &str, files: &mut IndexMap<String, String>) {
    let Some((magic, body)) = cell.trim_start().split_once('\n') else { return };
    let (name, appends) = match Vec::from_iter(magic.split_whitespace())[..] {
        ["%%writefile" | "%%file", name] => (name, false),
        ["%%writefile" | "%%file", "-a" | "--append", name] => (name, true),
        _ => return,
    };
    let name = name.trim_matches(['"', '\'']);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if is_plain && name.starts_with(|c: char| c != '.') && name.len() <= LONGEST_NAME {
        let text = files.entry(name.to_owned()).or_default();
        if !appends {
            text.clear();
        }
        text.extend(body.lines().flat_map(|line| [line, "\n"]));
    }
}

/// Whether the code calls `display`, which IPython has built in, and has none of its own.
fn needs_display(code: &str) -> bool {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"(?m)^[ \t]*display\(", r"(?m)^[ \t]*(?:def display\(|display *=|from .* import .*display)"]
            .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    code.contains("display(") && PATTERNS[0].is_match(code) && !PATTERNS[1].is_match(code)
}

/// A cell as plain Python, line for line.
fn python_lines(cell: &str) -> Vec<String> {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if first.trim_start().strip_prefix("%%").is_some_and(|magic| transparent(magic).is_none()) {
        return cell.lines().map(|_| String::new()).collect();
    }
    // IPython takes the first line's indentation off the whole cell.
    let margin = &first[..first.len() - first.trim_start().len()];
    let (mut open, mut magic_continues) = (Open::default(), false);
    let translate = |line: &str| {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let python = if magic_continues {
            Some(String::new())
        } else {
            open.at_statement().then(|| without_magic(line)).flatten()
        };
        magic_continues = python.is_some()
            && line.ends_with('\\')
            && !python.as_ref().is_some_and(|python| python.ends_with('\\'));
        let python = python.unwrap_or_else(|| line.to_owned());
        open.scan(&python);
        python
    };
    cell.lines().map(translate).collect()
}

/// What follows a transparent magic's name.
fn transparent(magic: &str) -> Option<&str> {
    let (name, rest) = magic.split_once(' ').unwrap_or((magic, ""));
    TRANSPARENT_MAGICS.contains(&name).then_some(rest.trim_start())
}

/// The Python to put in place of a line, if the line is IPython's own.
fn without_magic(line: &str) -> Option<String> {
    let statement = line.trim();
    let indent = &line[..line.len() - line.trim_start().len()];
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let escaped = |code: &str, otherwise: &str| {
        let python = code.strip_prefix('%').and_then(transparent).filter(|python| !python.is_empty());
        python.unwrap_or(otherwise).to_owned()
    };
    let asks_for_help =
        statement.ends_with('?') && statement.trim_end_matches('?').chars().all(|c| is_name(c) || c == '*');
    let is_escaped = statement.starts_with(['%', '!', '?', ',', ';', '/']) && !statement.starts_with("//");
    if is_escaped || asks_for_help || BARE_MAGICS.iter().any(|magic| statement.starts_with(magic)) {
        return Some(format!("{indent}{}", escaped(statement, if indent.is_empty() { "" } else { "pass" })));
    }
    let (targets, value) = statement.split_once('=')?;
    let value = value.trim_start();
    let assigns_magic =
        value.starts_with(['%', '!']) && targets.chars().all(|c| is_name(c) || matches!(c, ' ' | ','));
    assigns_magic.then(|| format!("{indent}{targets}= {}", escaped(value, UNKNOWN_VALUE)))
}

/// What earlier lines left unfinished. Inside any of it, a `%` or `!` is Python's.
#[derive(Default)]
struct Open {
    brackets: usize,
    quote: Option<&'static str>,
    continued: bool,
}

impl Open {
    fn at_statement(&self) -> bool {
        self.brackets == 0 && self.quote.is_none() && !self.continued
    }

    fn scan(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.continued = false;
        while let Some(&byte) = rest.first() {
            let starts = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut step = 1;
            match (self.quote, byte) {
                (_, b'\\') => (step, self.continued) = (2, rest.len() == 1),
                (Some(quote), _) if starts(&quote) => (step, self.quote) = (quote.len(), None),
                (None, b'"' | b'\'') => {
                    self.quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(starts);
                    step = self.quote.map_or(1, str::len);
                }
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            rest = rest.get(step..).unwrap_or_default();
        }
        self.quote = self.quote.filter(|quote| quote.len() == 3 || self.continued);
    }
}
