//! An instructor's Python program, such as a solution.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pedalier_core::{Context, File, GraderError, Submission};
use pedalier_sandbox::{Ending, Run, Sandbox};
use pedalier_source::{Tree, code_of};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An instructor's program: a path from the grader, or `{ code = "..." }`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a path, or a table with the key `code`")]
pub(crate) enum Script {
    Path(PathBuf),
    Code { code: String },
}

/// A solution for each function that has one, announced for the rule on the student's own tests.
#[derive(Default)]
pub(crate) struct RightVersions(pub BTreeMap<String, Script>);

impl Script {
    /// Reads the file, if it is one, and parses it.
    pub fn load(&mut self, context: &Context) -> Result<Tree, GraderError> {
        let mut place = "the instructor's code".to_owned();
        if let Script::Path(path) = self {
            place = path.display().to_string();
            *self = Script::Code { code: read(&context.path(path)).map_err(|error| error.within(&place))? };
        }
        Tree::parse(self.code()).map_err(|error| GraderError::new(error).within(place))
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
    let text = code_of(&File::from_bytes("", &bytes)).map(String::from);
    text.ok_or_else(|| GraderError::new("it is not UTF-8 text").fix("save it as UTF-8"))
}

/// The fault of an instructor's `program` whose run did not end normally.
pub(crate) fn failed(program: &str, run: &Run) -> GraderError {
    GraderError::new(match &run.ending {
        Ending::Raised(error) => format!("{program} raised {}: {}", error.class, error.message),
        Ending::Refused { message, .. } => format!("Python cannot read {program}: {message}"),
        _ => format!("{program} did not finish within the limits"),
    })
}
