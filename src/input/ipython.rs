//! Turns what only IPython understands into plain Python, line for line.

use std::sync::LazyLock;

use regex::Regex;

/// Magics whose argument or body is ordinary Python that the rest of the notebook relies on.
const TRANSPARENT_MAGICS: [&str; 3] = ["time", "capture", "prun"];

/// Stands for a magic's result: it runs, and no analysis can know its type.
const UNKNOWN_VALUE: &str = "getattr('', '_', [])";

/// The builtin that stands in for each usual name of `IPython.display`, which a grader's Python may
/// lack. Any code of ours in their place would be judged as the student's.
const DISPLAY_STAND_INS: [(&str, &str); 6] = [
    ("display", "print"),
    // The sandbox's `help` takes any arguments, and does nothing.
    ("clear_output", "help"),
    ("HTML", "str"),
    ("Markdown", "str"),
    ("Latex", "str"),
    ("Math", "str"),
];

/// Statements that start so are magics, even without a `%`.
const BARE_MAGICS: [&str; 2] = ["pip install ", "conda install "];

/// So is one of these commands, where it has a cell to itself.
const SHELL_COMMANDS: [&str; 6] = ["ls", "pwd", "cd", "cat", "mkdir", "pip"];

/// Whether the code calls `display`, which IPython has built in, and has none of its own.
pub(super) fn needs_display(code: &str) -> bool {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"(?m)^(?:[^#\n]*[ \t:;(\[])?display\(",
            r"(?m)^[ \t]*(?:def display\(|display *=|from .* import .*display)",
        ]
        .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
    });
    code.contains("display(") && PATTERNS[0].is_match(code) && !PATTERNS[1].is_match(code)
}

/// A cell as plain Python, line for line.
pub(super) fn python_lines(cell: &str) -> Vec<String> {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let is_cell_magic =
        first.trim_start().strip_prefix("%%").is_some_and(|magic| transparent(magic).is_none());
    if is_cell_magic || is_shell_command(cell.trim()) {
        return cell.lines().map(|_| String::new()).collect();
    }
    // IPython takes the first line's indentation off the whole cell.
    let margin = &first[..first.len() - first.trim_start().len()];
    let prompts: &[&str] =
        if first.trim_start().starts_with(">>>") { &[">>> ", "... ", ">>>", "..."] } else { &[] };
    let (mut open, mut magic_continues) = (Open::default(), false);
    let translate = |line: &str| {
        let line = line.strip_prefix(margin).unwrap_or(line);
        let line = prompts.iter().find_map(|prompt| line.strip_prefix(prompt)).unwrap_or(line);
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

fn is_shell_command(cell: &str) -> bool {
    let could_be_python = cell.contains(['\n', '=', '(']);
    !could_be_python && cell.split(' ').next().is_some_and(|word| SHELL_COMMANDS.contains(&word))
}

/// An import of builtins in place of `from IPython.display import ...`.
fn with_stand_ins(statement: &str) -> Option<String> {
    let names = statement.strip_prefix("from IPython.display import ")?.split('#').next()?;
    let stand_in = |imported: &str| {
        let (name, alias) = imported.split_once(" as ").unwrap_or((imported, imported));
        let (_, builtin) = DISPLAY_STAND_INS.iter().find(|(own, _)| *own == name)?;
        Some(format!("{builtin} as {alias}"))
    };
    let names: Vec<String> = names.split(',').map(str::trim).map(stand_in).collect::<Option<_>>()?;
    Some(format!("from builtins import {}", names.join(", ")))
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
    if let Some(import) = with_stand_ins(statement) {
        return Some(format!("{indent}{import}"));
    }
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let escaped = |code: &str, otherwise: &str| {
        let python = code.strip_prefix('%').and_then(transparent).filter(|python| !python.is_empty());
        python.unwrap_or(otherwise).to_owned()
    };
    let asks_for_help =
        statement.ends_with('?') && statement.trim_end_matches('?').chars().all(|c| is_name(c) || c == '*');
    let is_whole_call = statement.starts_with("get_ipython().") && statement.ends_with(')');
    let is_escaped = statement.starts_with(['%', '!', '?', ',', ';', '/']) && !statement.starts_with("//");
    if is_escaped
        || is_whole_call
        || asks_for_help
        || BARE_MAGICS.iter().any(|magic| statement.starts_with(magic))
    {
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
