//! What a program plotted or drew, and tests of it.

mod picture;
pub(crate) mod plot;
pub(crate) mod turtle;

use pedalier_core::{GraderError, Label, Tool};
use pedalier_sandbox::{Run, Sandbox, Value};

pub use self::picture::{DRAWING_TOLERANCE, Line, MAX_DRAWING_SAMPLES, Picture};
pub use self::plot::{Plot, PlotKind, Series};
use crate::StandIn;

pub(crate) const LABELS: &[Label] =
    &[plot::NO_PLOT, plot::WRONG_DATA, plot::UNLABELLED, plot::NOT_SHOWN, turtle::WRONG];

/// Reads what the program in a sandbox has drawn so far. The grader needs the [`StandIn`].
///
/// ```
/// use pedalier_core::{PipelineBuilder, Submission};
/// use pedalier_sandbox::SandboxReport;
/// use pedalier_toolkit::{Drawings, StandIn};
///
/// let mut tools = PipelineBuilder::default();
/// tools.add_tool(Box::new(StandIn::TURTLE));
/// let report = tools.build()?.run(Submission::from_code("import turtle\nturtle.forward(50)"));
///
/// let mut sandbox = report.sandbox();
/// sandbox.run()?;
/// assert_eq!(sandbox.picture()?.length(), 50.0);
/// # Ok::<(), pedalier_core::GraderError>(())
/// ```
pub trait Drawings {
    /// Each set of axes that was used, in order. There are none if the program did not load.
    fn plots(&mut self) -> Result<Vec<Plot>, GraderError>;

    /// What the turtles drew. It is empty if the program did not load.
    fn picture(&mut self) -> Result<Picture, GraderError>;
}

impl Drawings for Sandbox {
    fn plots(&mut self) -> Result<Vec<Plot>, GraderError> {
        Ok(ask(self, &StandIn::MATPLOTLIB, "_recorded")?.iter().filter_map(Plot::read).collect())
    }

    fn picture(&mut self) -> Result<Picture, GraderError> {
        Ok(Picture::read(&ask(self, &StandIn::TURTLE, "_recorded")?))
    }
}

/// Calls one of a stand-in's own functions, and gives the items that it returns.
fn ask(sandbox: &mut Sandbox, stand_in: &StandIn, function: &str) -> Result<Vec<Value>, GraderError> {
    let run =
        sandbox.evaluate(&format!("__import__('sys').modules['{}'].{function}()", stand_in.module().0))?;
    Ok(run.value.items().unwrap_or_default().to_vec())
}

/// Runs the program as `__main__`, or else imports it and evaluates `call`.
fn perform(sandbox: &mut Sandbox, call: Option<&String>, input: &[String]) -> Result<Run, GraderError> {
    sandbox.queue_input(input);
    match call {
        Some(call) => sandbox.evaluate(call),
        None => sandbox.run(),
    }
}

/// Tells the grader of a test's stand-in and call.
fn announce(context: &mut pedalier_core::Context, stand_in: &StandIn, call: Option<&String>) {
    stand_in.announce(context);
    context.announce::<pedalier_core::TestCalls>().visible.extend(call.cloned());
}

fn check_call(call: Option<&String>) -> Result<(), GraderError> {
    let parse = |call: &String| pedalier_source::Tree::parse(call.trim()).map(drop);
    call.map_or(Ok(()), parse).map_err(|error| GraderError::new(error).within("call"))
}

/// The builder methods that say how to run a program that draws, and what that is worth.
macro_rules! run_options {
    () => {
        /// Imports the program and evaluates this call, instead of running it whole.
        #[must_use]
        pub fn call(self, call: impl Into<String>) -> Self {
            Self { call: Some(call.into()), ..self }
        }

        /// Sets the lines to type in.
        #[must_use]
        pub fn input(self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
            Self { input: lines.into_iter().map(Into::into).collect(), ..self }
        }

        $crate::verdicts::test_options!();
    };
}
use run_options;
