//! Runs one tool's cases.

use pedalier_core::{GraderError, Report};

use super::{TestCase, record, syntax};
use crate::code::Code;
use crate::limits::MAX_TIMEOUTS;
use crate::process::Step;
use crate::sandbox::{Role, typed};
use crate::{Ending, Run, Sandbox, SandboxReport};

/// One tool's cases, the visible ones first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Suite {
    pub cases: Vec<TestCase>,
    max_timeouts: usize,
}

/// What running a suite gave.
pub(crate) struct Runs {
    /// How loading went, if it failed in a way that no case can get past.
    pub failed_load: Option<Run>,
    /// A run for each case, as far as the budget went.
    pub runs: Vec<Run>,
}

impl Suite {
    pub fn new(
        cases: impl Iterator<Item = Result<TestCase, GraderError>>,
        max_timeouts: Option<usize>,
    ) -> Result<Suite, GraderError> {
        let numbered = |(index, case): (usize, Result<TestCase, GraderError>)| {
            case.and_then(TestCase::checked).map_err(|error| error.within(format!("case {}", index + 1)))
        };
        let mut cases = cases.enumerate().map(numbered).collect::<Result<Vec<_>, _>>()?;
        if cases.is_empty() {
            return Err(GraderError::new("there are no cases").fix("add one to `cases`"));
        }
        if max_timeouts == Some(0) {
            return Err(GraderError::new("`max_timeouts` cannot be 0").fix("use 1 to stop at the first"));
        }
        cases.sort_by_key(|case| case.hidden);
        Ok(Suite { cases, max_timeouts: max_timeouts.unwrap_or(MAX_TIMEOUTS) })
    }

    pub fn grade(&self, report: &mut Report) -> Result<(), GraderError> {
        let runs = if crate::explain::is_blank(report) || !syntax::is_runnable(report)? {
            let refusal = Ending::Refused { message: String::new(), line: None };
            Runs { failed_load: Some(Run::ended(refusal)), runs: Vec::new() }
        } else {
            self.run(&report.sandbox())?
        };
        record::suite(report, &self.cases, runs);
        Ok(())
    }

    pub fn run(&self, sandbox: &Sandbox) -> Result<Runs, GraderError> {
        match self.cases.first() {
            Some(TestCase { call: Some(_), .. }) => self.run_calls(sandbox),
            _ => self.run_programs(sandbox),
        }
    }

    /// The step that makes each case's call. A case without one has a step that does nothing.
    pub fn steps(cases: &[TestCase], sandbox: &Sandbox) -> Result<Vec<Step>, GraderError> {
        let codes: Vec<&Code> = cases.iter().map(|case| &case.code).collect();
        let mut steps = Code::compiled_steps(&sandbox.pool, &codes)?;
        if cases.iter().any(|case| !case.input.is_empty()) {
            steps.iter_mut().zip(cases).for_each(|(step, case)| step.input = Some(typed(&case.input)));
        }
        Ok(steps)
    }

    fn run_calls(&self, sandbox: &Sandbox) -> Result<Runs, GraderError> {
        let steps = Suite::steps(&self.cases, sandbox)?;
        let (visible, hidden) = steps.split_at(self.cases.partition_point(|case| !case.hidden));
        let mut session = sandbox.open(Role::Module, None)?;
        session.timeouts_left = self.max_timeouts;
        // Hidden calls enter the process only when the last visible answer has left it.
        let mut runs = session.take(visible, hidden.is_empty())?;
        if runs.len() == visible.len() {
            runs.extend(session.take(hidden, true)?);
        }
        if runs
            .iter()
            .filter_map(Run::exception)
            .any(|error| error.is("SyntaxError") && error.frames.is_empty())
        {
            // A call may be too new for this interpreter. Asking again compiles them apart from the program.
            Suite::steps(&self.cases, sandbox)?;
        }
        for (run, case) in runs.iter_mut().zip(&self.cases) {
            run.code = case.call.clone().unwrap_or_default();
        }
        Ok(Runs { failed_load: session.failed_load(), runs })
    }

    fn run_programs(&self, sandbox: &Sandbox) -> Result<Runs, GraderError> {
        let (mut runs, mut timeouts) = (Vec::new(), 0);
        for case in &self.cases {
            let mut session = sandbox.open(Role::Main, Some(typed(&case.input)))?;
            session.take(&[], true)?;
            let run = session.loaded().cloned().unwrap_or_else(|| Run::ended(Ending::Died));
            // A program can forge a refusal to get its input into the message, so ask again without running it.
            if runs.is_empty()
                && matches!(run.ending, Ending::Refused { .. })
                && let Some(refusal) = sandbox.refusal()?
            {
                return Ok(Runs { failed_load: Some(refusal), runs });
            }
            timeouts += usize::from(run.ran_out_of_time());
            runs.push(run);
            if timeouts >= self.max_timeouts {
                break;
            }
        }
        Ok(Runs { failed_load: None, runs })
    }
}
