//! A verified repair, put into words.

use pedalier_ast_errors::{FaultClass, Finding, tree_distance};
use pedalier_core::ToolResult;
use pedalier_source::{Field, Kind, Node, Op};
use serde::{Deserialize, Serialize};

use crate::text::{Outline, Step, changes_between, span};

/// With more kinds of edit than this, a title does not list them.
const LONGEST_TITLE: usize = 2;

/// A change to a student's program that the grader has called correct. It may hold solution code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// The whole program, with the student's own names, comments and layout.
    pub repaired: String,
    /// The fix in a few words, which are the same for all students who need it.
    pub title: String,
    /// The kind of mistake, if the fix is of one kind.
    pub class: Option<FaultClass>,
    /// The tree edit distance of the fix, over the size of the student's tree.
    pub size: f64,
    /// What changes, from top to bottom.
    pub edits: Vec<Edit>,
}

#[typetag::serde(name = "repair")]
impl ToolResult for Patch {}

/// One changed statement or header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// The student's line. For new code, the line that it follows, or else the first.
    pub line: u32,
    /// The student's code, unless the edit only adds.
    pub old: Option<String>,
    /// The code that it becomes, unless the edit only removes. It equals `old` if that only moves.
    pub new: Option<String>,
    /// The kind of edit in a few words, such as "Add a missing `return`".
    pub title: String,
}

impl Patch {
    pub(crate) fn new(student: &Outline, repaired: &Outline, findings: &[Finding]) -> Patch {
        let edits = edits(student, repaired);
        let distance =
            tree_distance(student.tree.root(), repaired.tree.root()).unwrap_or(repaired.tree.size());
        let size = distance as f64 / student.tree.size() as f64;
        let mut titles: Vec<&str> = edits.iter().map(|edit| edit.title.as_str()).collect();
        titles.sort_unstable();
        titles.dedup();
        let title = match titles[..] {
            _ if is_rewrite(&edits, size) => "Rewrite much of the program".to_owned(),
            [only] => only.to_owned(),
            [first, second] => format!("{first}, and {}{}", second[..1].to_lowercase(), &second[1..]),
            _ => "Make several changes".to_owned(),
        };
        Patch {
            repaired: repaired.text().to_owned(),
            title,
            class: findings.first().map(Finding::class),
            size,
            edits,
        }
    }

    /// Whether so much changes that no one line is to blame.
    pub(crate) fn is_rewrite(&self) -> bool {
        is_rewrite(&self.edits, self.size)
    }

    /// The student's lines that change, in order.
    pub(crate) fn lines(&self) -> Vec<u32> {
        let mut lines: Vec<u32> = self.edits.iter().map(|edit| edit.line).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }
}

fn is_rewrite(edits: &[Edit], size: f64) -> bool {
    edits.len() > LONGEST_TITLE + 1 && size > 0.5
}

fn edits(student: &Outline, repaired: &Outline) -> Vec<Edit> {
    let changes = changes_between(student, repaired);
    let mut steps: Vec<&Step> = changes.iter().flat_map(|change| &change.steps).collect();
    steps.sort_by_key(|step| student.order(step));
    let is_splice = |step: &Step| matches!(step, Step::Splice { .. });
    let mut edits: Vec<Edit> = Vec::new();
    for group in steps.chunk_by(|a, b| is_splice(a) && is_splice(b) && student.row_of(a) == student.row_of(b))
    {
        let row = student.row_of(group[0]);
        let old = (row < student.rows.len()).then(|| student.code(row).to_owned());
        let line = if old.is_some() { student.line(row) } else { 1 };
        let (line, old, new, title) = match group[0] {
            Step::Splice { .. } => {
                (line, old, Some(student.spliced(row, group).into_owned()), changed(student, row, group))
            }
            Step::Remove(_) => (line, old, None, format!("Remove {}", named(student, row))),
            Step::Shift { block, .. }
                if block.first().is_some_and(|header| *header >= student.rows.len()) =>
            {
                continue;
            }
            Step::Shift { block, .. } => {
                let way = if block.len() < student.rows[row].depth { "out of" } else { "into" };
                (line, old.clone(), old, format!("Move {} {way} a block", named(student, row)))
            }
            Step::Insert { id, block, code, .. } => {
                let title = match edits
                    .last()
                    .filter(|_| block.first().is_some_and(|header| *header >= student.rows.len()))
                {
                    Some(header) => header.title.clone(),
                    None => added(repaired, id - student.rows.len()).to_owned(),
                };
                (if old.is_some() { student.last_line(row) } else { 1 }, None, Some(code.clone()), title)
            }
        };
        edits.push(Edit { line, old, new, title });
    }
    join_moves(edits)
}

/// Code that is removed in one place and added in another has moved.
fn join_moves(mut edits: Vec<Edit>) -> Vec<Edit> {
    let bare =
        |code: &str| code.strip_prefix("el").filter(|rest| rest.starts_with("if")).unwrap_or(code).to_owned();
    for index in (0..edits.len()).rev() {
        let Edit { old: None, new: Some(code), .. } = edits[index].clone() else { continue };
        let is_source =
            |edit: &&mut Edit| edit.new.is_none() && edit.old.as_deref().map(bare) == Some(bare(&code));
        if let Some(source) = edits.iter_mut().find(is_source) {
            (source.new, source.title) = (source.old.clone(), "Change the order of the lines".to_owned());
            edits.remove(index);
        }
    }
    edits
}

fn named(program: &Outline, row: usize) -> &'static str {
    match program.kind(row) {
        Some(Kind::Return) => "a `return`",
        Some(Kind::Break) => "a `break`",
        Some(Kind::If) => "an `if`",
        Some(Kind::For | Kind::While) => "a loop",
        None => "an `else`",
        _ => "a line",
    }
}

fn added(repaired: &Outline, row: usize) -> &'static str {
    let is_first_value = |node: Node<'_>| {
        let target = node.child(Field::Targets);
        target.is_some_and(|name| {
            name.variable().is_some_and(|variable| variable.bindings.first() == Some(&name.id()))
        })
    };
    match repaired.node(row).map(|node| (node.kind(), node)) {
        Some((Kind::Return, _)) => "Add a missing `return`",
        Some((Kind::Break, _)) => "Add a missing `break`",
        Some((Kind::If, _)) | None => "Handle a missing case",
        Some((Kind::For | Kind::While, _)) => "Add a missing loop",
        Some((Kind::FunctionDef, _)) => "Add a missing function",
        Some((Kind::Import | Kind::ImportFrom, _)) => "Add a missing `import`",
        Some((Kind::Assign, node)) if is_first_value(node) => "Give a variable a starting value",
        _ => "Add a missing step",
    }
}

/// The title for splices within one row.
fn changed(student: &Outline, row: usize, splices: &[&Step]) -> String {
    let Step::Splice { span: place, text: new } = splices[0] else { return String::new() };
    let old = &student.text()[place.clone()];
    let is_symbol = |text: &str| {
        Op::all().iter().any(|op| op.symbol() == text)
            || ["if", "elif", "True", "False", "break", "continue"].contains(&text)
    };
    let is_word = new.starts_with(char::is_alphabetic)
        && new.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let node = student
        .parts(row)
        .filter(|node| span(*node).start <= place.start && place.end <= span(*node).end)
        .last();
    let is_called = node.is_some_and(|node| node.field() == Field::Func && node.name() == Some(old));
    let is_own = node.and_then(Node::variable).is_some_and(|variable| !variable.bindings.is_empty());
    let wraps = |before: &str, after: &str| {
        new.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)) == Some(old)
    };
    let is_alone = splices.len() == 1;
    let title = match (student.kind(row), node) {
        _ if splices.iter().all(|step| matches!(step, Step::Splice { text, .. } if text == new))
            && is_word
            && !is_called
            && node.is_some_and(|node| node.is(Kind::Name))
            && !is_symbol(new) =>
        {
            if is_own {
                "Use a different variable"
            } else {
                "Correct a name"
            }
        }
        _ if is_alone && (is_symbol(old) && is_symbol(new) || is_called && is_word && !is_own) => {
            return format!("Change `{old}` to `{new}`");
        }
        _ if is_alone && wraps("", "()") => "Add `()` to call a function",
        _ if is_alone && wraps("[", "]") => "Put a value in a list",
        (Some(Kind::Expr), None) if new.starts_with("return") && old.starts_with("print") => {
            "Change `print` to `return`"
        }
        (_, None) if new.starts_with("return") && !old.starts_with("return") => "Add a missing `return`",
        (Some(Kind::FunctionDef), _) => "Change a function's name or parameters",
        (Some(Kind::If), _) => "Change a condition",
        (Some(Kind::While), _) => "Change when a loop stops",
        (Some(Kind::For), _) => "Change what a loop goes through",
        (Some(Kind::Return), _) => "Change what is returned",
        (Some(Kind::Assign | Kind::AugAssign | Kind::AnnAssign), _) => "Change an assignment",
        (Some(Kind::Expr), _) if student.code(row).starts_with("print(") => "Change what is printed",
        (Some(Kind::Expr), Some(_)) => "Change a call",
        _ => "Change a line",
    };
    title.to_owned()
}
