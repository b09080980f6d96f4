//! A loaded program that outlives its process.
//!
//! When a step kills the child, the next one gets a new child in which the program is loaded and
//! the earlier steps are taken again, so that each step fails alone.

use std::sync::Arc;

use pedalier_core::GraderError;

use crate::limits::EXTRA_WAITING_SECONDS;
use crate::process::{Child, Data, Pool, Step};
use crate::{Ending, Limit, Run};

/// How often a child may be ended from outside before the submission is left ungraded.
const MAX_LOSSES: usize = 2;

/// Everything that it takes to load a program in a new child.
pub(crate) struct Launch {
    pub pool: Arc<Pool>,
    pub main: String,
    pub files: Vec<Data>,
    /// The instructor's steps, which must succeed.
    pub setup: Vec<Step>,
    pub program: Step,
}

pub(crate) struct Session {
    launch: Launch,
    child: Option<Child>,
    /// How loading the program went, once it has been tried.
    loaded: Option<Run>,
    /// The steps that were answered, to take again in a new child.
    history: Vec<Step>,
    losses: usize,
    /// The seconds that slow steps may still use. Each new step adds its own time limit.
    allowance: f64,
    /// How many more steps may run out of time.
    pub timeouts_left: usize,
}

impl Session {
    pub fn new(launch: Launch) -> Session {
        Session {
            launch,
            child: None,
            loaded: None,
            history: Vec::new(),
            losses: 0,
            allowance: 0.0,
            timeouts_left: usize::MAX,
        }
    }

    pub fn loaded(&self) -> Option<&Run> {
        self.loaded.as_ref()
    }

    pub fn failed_load(&self) -> Option<Run> {
        self.loaded().filter(|loaded| !loaded.succeeded()).cloned()
    }

    /// Takes `steps` in one request, loading the program first if need be. There are fewer runs
    /// than steps if it does not load or the budget is used up. After the `last`, the child exits.
    pub fn take(&mut self, steps: &[Step], last: bool) -> Result<Vec<Run>, GraderError> {
        let mut runs = Vec::with_capacity(steps.len());
        // Enough for every step to be taken twice.
        let longest = self.launch.pool.settings.time_limit + EXTRA_WAITING_SECONDS;
        self.allowance += 2.0 * longest * (steps.len() + 1) as f64;
        while self.loaded.as_ref().is_none_or(|loaded| loaded.succeeded() && runs.len() < steps.len())
            && self.timeouts_left > 0
            && self.allowance > 0.0
        {
            let is_new = self.child.is_none();
            let mut child = match self.child.take() {
                Some(child) => child,
                None => Child::start(&self.launch.pool, &self.launch.main, &self.launch.files)?,
            };
            let attempt = self.attempt(&mut child, is_new, &steps[runs.len()..], last, &mut runs);
            self.allowance -= std::mem::take(&mut child.spent);
            match attempt {
                Ok(alive) => self.child = (alive && !last).then_some(child),
                Err(Fault::Lost(_)) if self.losses < MAX_LOSSES => self.losses += 1,
                Err(Fault::Lost(error) | Fault::Instructor(error)) => return Err(error),
            }
        }
        Ok(runs)
    }

    /// Takes as many steps as this child survives, and says whether that was all of them.
    fn attempt(
        &mut self,
        child: &mut Child,
        is_new: bool,
        steps: &[Step],
        last: bool,
        runs: &mut Vec<Run>,
    ) -> Result<bool, Fault> {
        if is_new {
            let Launch { setup, program, .. } = &self.launch;
            child.send(setup.iter().chain([program]).chain(&self.history).chain(steps).cloned(), last);
            if !self.reload(child)? {
                return Ok(false);
            }
        } else {
            child.send(steps.iter().cloned(), last);
        }
        for step in steps {
            let run = child.receive()?;
            let (fatal, slow) = (run.ending.is_fatal(), run.ran_out_of_time());
            runs.push(run);
            if fatal {
                self.timeouts_left -= usize::from(slow);
                return Ok(false);
            }
            self.history.push(step.clone());
        }
        Ok(true)
    }

    /// Reads the replies that bring a new child to where the last one was.
    fn reload(&mut self, child: &mut Child) -> Result<bool, Fault> {
        for _ in &self.launch.setup {
            // No student code has run yet, so this reply cannot be forged.
            check_setup(&child.receive()?).map_err(Fault::Instructor)?;
        }
        let loaded = child.receive()?;
        if !loaded.succeeded() {
            // If it loaded before, the steps that were answered stand.
            self.allowance = 0.0;
            self.loaded.get_or_insert(loaded);
            return Ok(false);
        }
        self.loaded.get_or_insert(loaded);
        for index in 0..self.history.len() {
            if child.receive()?.ending.is_fatal() {
                self.history.remove(index);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

enum Fault {
    /// The child was ended from outside, so another may do better.
    Lost(GraderError),
    Instructor(GraderError),
}

impl From<GraderError> for Fault {
    fn from(error: GraderError) -> Self {
        Fault::Lost(error)
    }
}

pub(crate) fn check_setup(run: &Run) -> Result<(), GraderError> {
    let reason = match &run.ending {
        Ending::Finished => return Ok(()),
        Ending::Raised(error) => format!("raised {}: {}", error.class, error.message),
        Ending::Stopped(Limit::Time | Limit::Waiting, _) => "took longer than `time_limit`".to_owned(),
        Ending::Stopped(Limit::Memory, _) => "needs more than `memory_limit`".to_owned(),
        _ => "did not finish".to_owned(),
    };
    Err(GraderError::new(format!("the prelude, or other code that runs before the submission, {reason}")))
}
