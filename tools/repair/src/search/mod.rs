//! The search, from two sides: a solution is shrunk towards the student's program, and the program
//! is changed a little at a time for as long as that could give a smaller repair.

mod cost;
mod frontier;
mod judge;
mod shrink;

use pedalier_ast_errors::Solutions;
use pedalier_core::{GraderError, Report};

use self::cost::cost;
use self::frontier::Frontier;
use self::judge::{CANDIDATE, Judge, Standing};
use crate::donors::{self, Donor};
use crate::exercise::{Exercise, Unit};
use crate::propose::Material;
use crate::text::{Change, Outline, changes_between};

/// Searches for a program near the student's that the grader calls correct.
pub(crate) fn repair(
    report: &Report,
    student: &Outline,
    exercise: &Exercise,
    solutions: &Solutions,
    budget: u32,
) -> Result<Option<Outline>, GraderError> {
    let budget = u64::from(budget) * CANDIDATE;
    let mut judge = Judge::new(report, exercise)?;
    let before = judge.calibrate(student.text())?;
    let foreseen: Vec<u32> =
        report.feedback().iter().filter(|one| one.tool == "tifa").filter_map(|one| one.line()).collect();
    let mut mended: Option<Outline> = None;
    let mut runners_up = Vec::new();
    for (index, unit) in exercise.units.iter().enumerate() {
        let start = mended.as_ref().unwrap_or(student);
        let is_last = index + 1 == exercise.units.len();
        // A probe that the student fails is no part of the trouble, unless a test of its unit fails.
        let tolerated = if is_last { 0 } else { judge.broken_rules(start.text()) };
        judge.aim(unit.cases.iter().copied().filter(|case| *case < exercise.tests).collect(), tolerated);
        if judge.passes(start.text())? {
            continue;
        }
        let is_met = |case: usize| before.cases[case].as_ref().is_some_and(|case| case.passed);
        let earlier = index.checked_sub(1).map_or(&[][..], |earlier| &exercise.units[earlier].cases);
        let is_due = |case: &usize| *case < exercise.tests || is_met(*case) || !earlier.contains(case);
        judge.aim(unit.cases.iter().copied().filter(is_due).collect(), tolerated);
        let mut search =
            Search { start, judge: &mut judge, budget, found: Vec::new(), frontier: Frontier::default() };
        search.run(exercise, unit, solutions, if mended.is_none() { &foreseen } else { &[] })?;
        runners_up = search.found;
        mended = runners_up.pop().map(|(_, outline)| outline).or(mended);
    }
    let Some(mended) = mended else { return Ok(None) };

    // Of a repair that is right in general, the student needs only the part that the tests call for.
    let is_due =
        |case: &usize| *case < exercise.tests || before.cases[*case].as_ref().is_some_and(|case| case.passed);
    judge.aim((0..before.cases.len()).filter(is_due).collect(), 0);
    let mut least = None;
    if judge.passes(mended.text())? {
        let changes = shrink::shrink(student, changes_between(student, &mended), &mut judge, budget)?;
        least = Outline::parse(&shrink::apply(student, &changes, |_| true))
            .filter(|least| cost(student, least) < cost(student, &mended));
    }
    let mut choices =
        least.into_iter().chain([mended]).chain(runners_up.into_iter().rev().map(|(_, outline)| outline));
    Ok(choices.find(|choice| judge.is_correct(choice.text())))
}

/// The search for one unit's repair.
struct Search<'s, 'a> {
    start: &'s Outline,
    judge: &'s mut Judge<'a>,
    budget: u64,
    /// Passing programs with their costs, each cheaper than the one before.
    found: Vec<(usize, Outline)>,
    frontier: Frontier,
}

impl Search<'_, '_> {
    fn run(
        &mut self,
        exercise: &Exercise,
        unit: &Unit,
        solutions: &Solutions,
        foreseen: &[u32],
    ) -> Result<(), GraderError> {
        let count = (32 * 100 / self.start.tree.size().max(100)).max(2);
        let donors = match &unit.function {
            Some((name, versions)) => donors::functions(self.start, exercise, name, versions, count),
            None => donors::programs(self.start, solutions, count),
        };
        let donors = self.ranked(donors);
        let material = Material::gather(&donors, unit);
        let profile = self.judge.profile(self.start.text())?;
        self.frontier.start(self.start, profile, foreseen);

        self.explore(&material, self.budget / 20)?;
        self.borrow(&donors, (self.budget as f64 * 0.3) as u64)?;
        if self.found.is_empty() && unit.function.is_some() {
            let donors = self.ranked(donors::programs(self.start, solutions, count));
            self.borrow(&donors, self.budget / 2)?;
        }
        self.explore(&material, self.budget)
    }

    /// The cost that a candidate must stay below.
    fn bound(&self) -> usize {
        self.found.last().map_or(usize::MAX, |(cost, _)| *cost)
    }

    fn ranked(&self, mut donors: Vec<Donor>) -> Vec<Donor> {
        donors.sort_by_cached_key(|donor| cost(self.start, &donor.outline));
        donors
    }

    /// Shrinks one donor after another. Until one passes, it goes on past `limit`.
    fn borrow(&mut self, donors: &[Donor], limit: u64) -> Result<(), GraderError> {
        for donor in donors {
            if self.bound() <= 2
                || self.judge.spent >= if self.found.is_empty() { limit + self.budget } else { limit }
            {
                break;
            }
            let whole = shrink::apply(self.start, &donor.changes, |_| true);
            if self.judge.passes(&whole)? {
                self.accept(donor.changes.clone(), &whole)?;
            }
        }
        Ok(())
    }

    /// Shrinks changes that are known to give the passing program `code`, and keeps the result.
    fn accept(&mut self, changes: Vec<Change>, code: &str) -> Result<(), GraderError> {
        let limit = self.judge.spent + self.budget / 2;
        let changes = shrink::shrink(self.start, changes, self.judge, limit)?;
        let shrunk = shrink::apply(self.start, &changes, |_| true);
        for code in [code, &shrunk] {
            if self.judge.passes(code)?
                && let Some(outline) = Outline::parse(code)
            {
                let cost = cost(self.start, &outline);
                if cost < self.bound() {
                    self.found.push((cost, outline));
                }
            }
        }
        if self.found.last().is_some_and(|(_, best)| best.text() == shrunk) {
            // What a large change does, a smaller one may do too.
            for group in shrink::groups(self.start, &changes) {
                let saved: usize = group.iter().map(|index| changes[*index].cost).sum();
                if saved > 1 && group.len() < changes.len() && group.len() <= 3 {
                    let rest = shrink::apply(self.start, &changes, |index| !group.contains(&index));
                    self.frontier.add_remainder(rest, saved);
                }
            }
        }
        Ok(())
    }

    /// Tries the likeliest small changes to the student's program and to the best partial repairs.
    fn explore(&mut self, material: &Material<'_>, limit: u64) -> Result<(), GraderError> {
        while self.judge.spent < limit && self.bound() > 1 {
            let bound = self.bound();
            let Some((origin, code)) = self.frontier.next(self.start, material, self.judge, bound)? else {
                break;
            };
            if self.judge.has_tried(&code) {
                continue;
            }
            self.judge.spent += CANDIDATE / 6;
            let Some(candidate) =
                Outline::parse(&code).filter(|candidate| cost(self.start, candidate) < bound)
            else {
                continue;
            };
            match self.judge.compare(&code, self.frontier.profile(origin))? {
                Standing::Passes => {
                    self.accept(changes_between(self.start, &candidate), &code)?;
                }
                Standing::Advances(profile) => self.frontier.add_advance(origin, code, profile),
                Standing::Fails => {}
            }
        }
        Ok(())
    }
}
