//! The failing programs that are worth changing further, and which change to try next.

use pedalier_core::GraderError;
use pedalier_sandbox::{CaseTrial, Trial};

use super::cost::Scale;
use super::judge::{Judge, has_crashed};
use crate::propose::{Material, Proposal, propose};
use crate::text::Outline;

/// The promise of a change that gets further, and what it adds by getting all the way.
const ANY_ADVANCE: f64 = 0.3;
const FULL_ADVANCE: f64 = 1.5;

/// The promise of a repair with a part left out, for each node of that part.
const PER_NODE_SAVED: f64 = 0.05;

/// A program to make changes to.
struct Base {
    code: String,
    /// How likely it is to lie on the way to a repair.
    promise: f64,
    profile: Option<Trial>,
    /// The lines on which analysis foresaw trouble.
    foreseen: Vec<u32>,
    opened: Option<Opened>,
    /// How many of its changes have got further.
    advances: usize,
}

struct Opened {
    outline: Outline,
    cost: usize,
    /// The changes not yet tried, the likeliest last.
    proposals: Vec<Proposal>,
}

#[derive(Default)]
pub(super) struct Frontier {
    bases: Vec<Base>,
    /// The odds of the proposal that was handed out last.
    latest_odds: f64,
}

impl Base {
    fn new(code: String, promise: f64, profile: Option<Trial>) -> Base {
        Base { code, promise, profile, foreseen: Vec::new(), opened: None, advances: 0 }
    }

    fn priority(&self) -> f64 {
        let odds = |opened: &Opened| opened.proposals.last().map_or(0.0, |proposal| proposal.odds);
        self.promise * self.opened.as_ref().map_or(0.5, odds)
    }
}

/// From 0 to 1: how near to passing a program is. A wrong answer is nearer than a crash.
fn merit(profile: &Trial, tests: impl Iterator<Item = usize> + Clone) -> f64 {
    let of_case = |case: &CaseTrial| {
        if case.passed {
            1.0
        } else if has_crashed(case) {
            0.0
        } else {
            0.25
        }
    };
    tests.clone().filter_map(|test| profile.cases[test].as_ref()).map(of_case).sum::<f64>()
        / tests.count().max(1) as f64
}

impl Frontier {
    pub fn start(&mut self, student: &Outline, profile: Trial, foreseen: &[u32]) {
        self.bases.push(Base {
            foreseen: foreseen.to_vec(),
            ..Base::new(student.text().to_owned(), 1.0, Some(profile))
        });
    }

    pub fn profile(&self, base: usize) -> &Trial {
        self.bases[base].profile.as_ref().expect("a base is run before it is changed")
    }

    /// Adds a repair from which changes that cost `saved` have been left out.
    pub fn add_remainder(&mut self, code: String, saved: usize) {
        if self.bases.iter().all(|base| base.code != code) {
            self.bases.push(Base::new(code, PER_NODE_SAVED * saved.min(10) as f64, None));
        }
    }

    /// Adds the latest change to `origin`, which got further in some case.
    pub fn add_advance(&mut self, origin: usize, code: String, profile: Trial) {
        let before = self.profile(origin);
        let cases = (0..before.cases.len()).filter(|case| before.cases[*case].is_some());
        let (was, is) = (merit(before, cases.clone()), merit(&profile, cases));
        if is >= was {
            let base = &mut self.bases[origin];
            base.advances += 1;
            let gain = (is - was) / (1.0 - was).max(0.01);
            // Many changes get further by chance, so the unlikely and the later ones count for less.
            let trust = (self.latest_odds.min(1.0) / base.advances as f64).sqrt();
            let promise = base.promise * (ANY_ADVANCE + FULL_ADVANCE * gain) * trust;
            self.bases.push(Base::new(code, promise.min(1.0), Some(profile)));
        }
    }

    /// The likeliest untried candidate that may cost less than `bound`, and the base it came from.
    pub fn next(
        &mut self,
        scale: &Scale<'_>,
        material: &Material<'_>,
        judge: &mut Judge<'_>,
        bound: usize,
    ) -> Result<Option<(usize, String)>, GraderError> {
        loop {
            let best = self
                .bases
                .iter_mut()
                .enumerate()
                .rev()
                .max_by(|(_, a), (_, b)| a.priority().total_cmp(&b.priority()));
            let Some((index, base)) = best.filter(|(_, base)| base.priority() > 0.0) else { return Ok(None) };
            let Some(opened) = &mut base.opened else {
                let parsed = Outline::parse(&base.code).map(|outline| (scale.cost(&outline), outline));
                let Some((cost, outline)) = parsed.filter(|(cost, _)| cost + 1 < bound) else {
                    base.promise = 0.0;
                    continue;
                };
                let profile = match base.profile.take() {
                    Some(profile) => profile,
                    None => judge.profile(&base.code)?,
                };
                let proposals = propose(&outline, &profile, &base.foreseen, material, bound - cost);
                judge.spent += (proposals.len() + 15 * outline.tree.size()) as u64;
                (base.profile, base.opened) = (Some(profile), Some(Opened { outline, cost, proposals }));
                continue;
            };
            if let Some(proposal) =
                opened.proposals.pop().filter(|proposal| opened.cost + proposal.change.cost < bound)
            {
                self.latest_odds = proposal.odds;
                return Ok(Some((index, opened.outline.apply(&proposal.change.steps))));
            }
        }
    }
}
