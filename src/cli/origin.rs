//! Where a command's grader comes from.

use std::path::PathBuf;

use clap::Args;
use pedalier_core::GraderError;

use crate::{Grader, ReadyGrader};

/// The arguments that name a grader.
pub(super) trait GraderArgs: Args {
    /// What the program itself brings.
    type Script;

    fn origin(self, script: Self::Script) -> Origin;
}

#[derive(Args)]
pub(super) struct GraderFile {
    /// The grader file, TOML or JSON, or the folder that has grader.toml
    grader: PathBuf,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Args)]
pub(super) struct ThisScript {
    /// Where the grader's files are, if they have moved since it was compiled
    #[arg(long, value_name = "FOLDER")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

// Settings that belong to the machine and not to the exercise. A doc comment would replace each
// command's own line in the help.
#[derive(Args, Clone)]
#[command(next_help_heading = "Running student code")]
pub(super) struct Machine {
    /// The interpreter to use, in place of the grader's own or `python3`
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// Run student code even where this machine cannot confine it
    #[arg(long)]
    unconfined: bool,
}

/// A grader that is not yet built.
pub(super) enum Origin {
    Path(PathBuf, Machine),
    Script(Box<Grader>, Machine),
}

impl GraderArgs for GraderFile {
    type Script = ();

    fn origin(self, (): ()) -> Origin {
        Origin::Path(self.grader, self.machine)
    }
}

impl GraderArgs for ThisScript {
    type Script = Grader;

    fn origin(self, script: Grader) -> Origin {
        let script = match self.folder {
            Some(folder) => script.folder(folder),
            None => script,
        };
        Origin::Script(Box::new(script), self.machine)
    }
}

impl Origin {
    pub fn build(self) -> Result<ReadyGrader, GraderError> {
        match self {
            Origin::Path(path, machine) => machine.build(Grader::load(path)?),
            Origin::Script(grader, machine) => machine.build(*grader),
        }
    }
}

impl Machine {
    pub fn build(&self, grader: Grader) -> Result<ReadyGrader, GraderError> {
        // A grader's own paths start at its folder, and this one at the working directory.
        let is_path = |python: &PathBuf| python.components().count() > 1;
        let python = self.python.clone().map(|python| {
            if is_path(&python) { std::path::absolute(&python).unwrap_or(python) } else { python }
        });
        grader
            .settings(|settings| {
                settings.python = python.or(settings.python.take());
                settings.unconfined |= self.unconfined;
            })
            .build()
    }
}
