//! An instructor's Python program, such as a solution.

use std::path::{Path, PathBuf};

use pedalier_core::{Context, File, GraderError, Submission};
use pedalier_sandbox::{Ending, Run, Sandbox};
use pedalier_source::Tree;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An instructor's program: a path from the grader, or `{ code = "..." }`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a path, or a table with the key `code`")]
pub(crate) enum Script {
    Path(PathBuf),
    Code { code: String },
}

impl Script {
    /// Reads the file, if it is one, and checks its syntax.
    pub fn load(&mut self, context: &Context) -> Result<(), GraderError> {
        let mut place = "the instructor's code".to_owned();
        if let Script::Path(path) = self {
            place = path.display().to_string();
            *self = Script::Code { code: read(&context.path(path)).map_err(|error| error.within(&place))? };
        }
        Tree::parse(self.code()).map(drop).map_err(|error| GraderError::new(error).within(place))
    }

    /// Its text, once it is loaded.
    pub fn code(&self) -> &str {
        if let Script::Code { code } = self { code } else { "" }
    }

    /// A sandbox that holds it and nothing of the student's.
    pub fn sandbox(&self, context: &Context) -> Sandbox {
        Sandbox::new(context, &Submission::from_code(self.code()))
    }
}

fn read(path: &Path) -> Result<String, GraderError> {
    let bytes =
        std::fs::read(path).map_err(|error| GraderError::new(error).fix("give its path from the grader"))?;
    let text = File::from_bytes("", &bytes).text().map(str::to_owned);
    text.ok_or_else(|| GraderError::new("it is not UTF-8 text").fix("save it as UTF-8"))
}

/// The fault of a solution whose run did not end normally.
pub(crate) fn solution_failed(run: &Run) -> GraderError {
    GraderError::new(match &run.ending {
        Ending::Raised(error) => format!("the solution raised {}: {}", error.class, error.message),
        Ending::Refused { message, .. } => format!("Python cannot read the solution: {message}"),
        _ => "the solution did not finish within the limits".to_owned(),
    })
}
