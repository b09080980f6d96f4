//! The `source` tool.

use std::sync::Arc;

use pedalier_core::{Feedback, File, GraderError, Report, Submission, Tool, ToolResult, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::slips::files;
use crate::{ParseError, Tree, decode, imports, parse};

/// The most file names that a message lists.
const MAX_LISTED_FILES: usize = 10;

/// Parses the main file and the files that it imports, and explains why if it cannot. Every grader starts with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {}

pedalier_core::tool_schema!("source" => Source);

#[typetag::serde(name = "source")]
impl Tool for Source {
    fn name(&self) -> &'static str {
        "source"
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        let submission = report.submission();
        let tree =
            match submission.main().ok_or_else(|| missing(submission)).and_then(|main| read(main, None)) {
                Ok(tree) => tree,
                Err(problem) => {
                    problem.file_in(report);
                    return Ok(());
                }
            };
        let problem = match tree.root().children().next() {
            Some(_) => imports::check(submission, &tree, |file| read(file, Some(file.name()))).err(),
            None if tree.text().contains('#') => Some(files::ONLY_COMMENTS.feedback(&[]).into()),
            None => Some(files::BLANK.feedback(&[]).into()),
        };
        report.set_result(self.name(), Program(Arc::new(tree)));
        problem.into_iter().for_each(|problem| problem.file_in(report));
        Ok(())
    }
}

/// Why a submission cannot run.
enum Problem {
    Student(Box<Feedback>),
    Limit(String),
}

impl From<Feedback> for Problem {
    fn from(feedback: Feedback) -> Self {
        Problem::Student(Box::new(feedback))
    }
}

impl Problem {
    fn file_in(self, report: &mut Report) {
        match self {
            Problem::Student(feedback) => report.add(*feedback),
            Problem::Limit(reason) => report.send_back(
                "too_large",
                reason,
                "Your program is too long or too deeply nested to be read. Take out any pasted data or \
                 repeated code, and hand it in again.",
            ),
        }
    }
}

/// Parses a file, which is the main one unless `name` is given.
fn read(file: &File, name: Option<&str>) -> Result<Tree, Problem> {
    let text = &*decode::code_of(file).ok_or_else(|| decode::not_text(file))?;
    parse::program(text).map_err(|fault| match ParseError::new(&fault, text, name) {
        error if error.is_limit() => Problem::Limit(format!("{}, {error}", file.name())),
        _ if decode::is_document(file) || text.contains('\0') => decode::not_text(file).into(),
        error => error.feedback().clone().into(),
    })
}

fn missing(submission: &Submission) -> Problem {
    let mut names: Vec<_> = submission.files().map(|file| file.name().to_owned()).collect();
    if names.len() > MAX_LISTED_FILES {
        let more = names.drain(MAX_LISTED_FILES..).count();
        names.push(format!("{more} more"));
    }
    let slip = if names.is_empty() { files::NO_FILES } else { files::MISSING_FILE };
    slip.feedback(&[("files", words::list(names, "and").into())]).into()
}

/// The result of [`Source`]: the main file's tree. It is saved as its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Program(pub Arc<Tree>);

#[typetag::serde(name = "source")]
impl ToolResult for Program {}

impl From<Program> for String {
    fn from(program: Program) -> String {
        program.0.text().to_owned()
    }
}

impl TryFrom<String> for Program {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Tree::parse(&text).map(|tree| Program(Arc::new(tree)))
    }
}

/// Reads [`Source`]'s result from a report.
pub trait SourceReport {
    /// The main file's tree, unless it could not be parsed.
    fn tree(&self) -> Option<Arc<Tree>>;
}

impl SourceReport for Report {
    fn tree(&self) -> Option<Arc<Tree>> {
        self.result::<Program>().map(|program| program.0.clone())
    }
}
