//! Runs candidates, and keeps count of the work.

use std::hash::BuildHasher;

use pedalier_core::{Basis, GraderError, Report, Stage, Submission, Verdict};
use pedalier_sandbox::{CaseTrial, Trial, Trials};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::exercise::Exercise;
use crate::limits::MAX_STEPS;

/// The work in running one short candidate on one case. The other prices are in proportion.
pub(super) const CANDIDATE: u64 = 300;
const PER_CASE: u64 = 40;
const BYTES_PER_UNIT: u64 = 2;
const STEPS_PER_UNIT: u64 = 4;
/// A candidate that runs out of steps takes its process with it.
const ENDLESS: u64 = 3_000;
/// One that runs out of time or memory within its steps has taken far longer.
const RUNAWAY: u64 = 60_000;

/// How a candidate compares with the program that it was made from.
pub(super) enum Standing {
    Passes,
    /// It gets further in some case. This is how it does in all the tests.
    Advances(Trial),
    Fails,
}

pub(super) struct Judge<'a> {
    report: &'a Report,
    exercise: &'a Exercise,
    trials: Trials<'a>,
    step_budget: u64,
    /// The cases to pass, those that last stopped a candidate first.
    goal: Vec<usize>,
    /// How many of the instructor's rules a candidate may break, as other functions are yet to come.
    tolerated: usize,
    known: FxHashMap<u64, bool>,
    pub spent: u64,
}

impl<'a> Judge<'a> {
    pub fn new(report: &'a Report, exercise: &'a Exercise) -> Result<Self, GraderError> {
        let mut trials = Trials::new(report.context(), report.submission())?;
        trials.add_cases(&exercise.probes)?;
        let (goal, known) = Default::default();
        Ok(Judge { report, exercise, trials, step_budget: 0, goal, tolerated: 0, known, spent: 0 })
    }

    /// Runs the student's own program on every case, and allows candidates a few times its steps.
    pub fn calibrate(&mut self, code: &str) -> Result<Trial, GraderError> {
        self.limit_steps(50 * self.exercise.steps + 2_000);
        self.aim((0..self.exercise.tests + self.exercise.probes.len()).collect(), 0);
        let mut cuts = 0;
        let trial = self.run(code, &self.goal.clone(), |_, case| {
            cuts += usize::from(case.was_cut);
            cuts < 2
        })?;
        let finished = trial.cases.iter().flatten().filter(|case| case.stopped_at.is_none() && !case.was_cut);
        self.limit_steps(4 * finished.map(|case| case.steps).fold(self.exercise.steps, u64::max) + 200);
        Ok(trial)
    }

    fn limit_steps(&mut self, steps: u64) {
        self.step_budget = steps.min(MAX_STEPS);
        self.trials.limit_steps(self.step_budget);
    }

    /// Sets what it means to pass, and starts the count of work again.
    pub fn aim(&mut self, goal: Vec<usize>, tolerated: usize) {
        (self.goal, self.tolerated, self.spent) = (goal, tolerated, 0);
        self.known.clear();
    }

    fn run(
        &mut self,
        code: &str,
        order: &[usize],
        goes_on: impl FnMut(usize, &CaseTrial) -> bool,
    ) -> Result<Trial, GraderError> {
        let trial = self.trials.run_while(code, order, goes_on)?;
        let price = |case: &CaseTrial| match case.was_cut {
            true if case.steps < self.step_budget => RUNAWAY,
            true => ENDLESS + case.steps / STEPS_PER_UNIT,
            false => PER_CASE + case.steps / STEPS_PER_UNIT,
        };
        self.spent += CANDIDATE / 3
            + code.len() as u64 / BYTES_PER_UNIT
            + trial.cases.iter().flatten().map(price).sum::<u64>();
        Ok(trial)
    }

    pub fn has_tried(&self, code: &str) -> bool {
        self.known.contains_key(&FxBuildHasher.hash_one(code))
    }

    pub fn passes(&mut self, code: &str) -> Result<bool, GraderError> {
        let key = FxBuildHasher.hash_one(code);
        if let Some(passes) = self.known.get(&key) {
            return Ok(*passes);
        }
        let failure = self.run(code, &self.goal.clone(), |_, case| case.passed)?.first_failure();
        if self.exercise.is_stateless {
            self.goal.sort_by_key(|case| Some(*case) != failure);
        }
        let passes = failure.is_none() && self.broken_rules(code) <= self.tolerated;
        self.known.insert(key, passes);
        Ok(passes)
    }

    /// How a program does in each test of the goal and, if it passes those, in each probe.
    pub fn profile(&mut self, code: &str) -> Result<Trial, GraderError> {
        let mut order = self.goal.clone();
        order.sort_unstable();
        let last_test = order.iter().copied().rfind(|case| *case < self.exercise.tests);
        let mut failed = false;
        self.run(code, &order, |index, case| {
            failed |= !case.passed;
            !(case.was_cut || failed && Some(index) == last_test)
        })
    }

    /// Tries a candidate first where its parent failed, so that most are done with after one case.
    pub fn compare(&mut self, code: &str, parent: &Trial) -> Result<Standing, GraderError> {
        let before = |case: usize| parent.cases[case].as_ref();
        let failures =
            self.goal.iter().copied().filter(|case| before(*case).is_some_and(|case| !case.passed));
        let order: Vec<usize> = match self.exercise.is_stateless {
            true => failures
                .min_by_key(|case| {
                    before(*case).map(|case| (case.was_cut, std::cmp::Reverse(case.lines.len())))
                })
                .into_iter()
                .collect(),
            false => (0..=failures.min().unwrap_or(0)).collect(),
        };
        let trial = self.run(code, &order, |_, case| case.passed)?;
        let (was, is) = order.last().map_or((None, None), |key| (before(*key), trial.cases[*key].as_ref()));
        let gets_further = |(was, is): (&CaseTrial, &CaseTrial)| match (was.stopped_at, is.stopped_at) {
            _ if is.was_cut => false,
            (Some(_), None) => true,
            (Some(was_at), Some(is_at)) => is_at > was_at && is.steps > was.steps,
            (None, _) => false,
        };
        let passes_there = is.is_none_or(|case| case.passed) && trial.first_failure().is_none();
        if passes_there && self.passes(code)? {
            return Ok(Standing::Passes);
        }
        self.known.insert(FxBuildHasher.hash_one(code), false);
        Ok(if passes_there || was.zip(is).is_some_and(gets_further) {
            Standing::Advances(self.profile(code)?)
        } else {
            Standing::Fails
        })
    }

    fn submission(&self, code: &str) -> Submission {
        let original = self.report.submission();
        original.main().map_or_else(
            || Submission::from_code(code),
            |main| original.clone().with_main(main.with_text(code)),
        )
    }

    pub fn broken_rules(&self, code: &str) -> usize {
        let report = self.report.pipeline().run_through(Stage::Static, self.submission(code));
        report
            .feedback()
            .iter()
            .filter(|feedback| feedback.basis == Basis::Rule && feedback.is_failure())
            .count()
    }

    /// Whether the grader itself calls a program correct.
    pub fn is_correct(&self, code: &str) -> bool {
        let report = self.report.pipeline().run_through(Stage::Dynamic, self.submission(code));
        Verdict::of(&report).is_some_and(|verdict| verdict.correct)
    }
}
