//! `test`: checks a grader against its own solutions and samples.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use pedalier_core::{Outcome, SolutionPaths, words};

use super::Status;
use super::output::Output;
use super::parallel::{cores, map_in_order};
use crate::ReadyGrader;
use crate::input::{Batch, ReadOptions};

const NOTE: &str = "expect:";
const HOW_TO_NOTE: &str =
    "start it with `# expect: correct`, or with a line like `# expect: label=wrong_result score=0.5`";

/// A noted score may be rounded to two places.
const SCORE_TOLERANCE: f64 = 0.005 + 1e-9;

/// What a sample says that it should get.
#[derive(Default)]
struct Expectation {
    note: String,
    correct: Option<bool>,
    label: Option<String>,
    score: Option<f64>,
    line: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "title_case")]
enum Mismatch {
    /// A right answer is marked down.
    FalseAlarm,
    /// A wrong answer does not get what was noted.
    Miss,
    Ungraded,
}

/// The files and folders of right answers, relative to the grader: the usual ones that exist, and
/// those that its tools name.
pub(super) fn solutions(grader: &ReadyGrader) -> Vec<PathBuf> {
    let named = grader.pipeline().context().announced::<SolutionPaths>();
    let usual = ["solutions", "solution.py"].map(PathBuf::from);
    let mut found: Vec<PathBuf> = Vec::new();
    for path in usual.iter().chain(named.into_iter().flat_map(|paths| &paths.0)) {
        if grader.settings().folder.join(path).exists() && !found.iter().any(|known| path.starts_with(known))
        {
            found.push(path.clone());
        }
    }
    found
}

pub(super) fn run(grader: &ReadyGrader) -> anyhow::Result<Status> {
    let context = grader.pipeline().context();
    let solutions: Vec<PathBuf> = solutions(grader).iter().map(|path| context.path(path)).collect();
    let samples = Vec::from_iter(Some(context.path("samples")).filter(|path| path.exists()));
    let find = |paths| {
        Batch::find(paths, ReadOptions { main: grader.settings().main.clone(), ..ReadOptions::default() })
    };
    let (solutions, samples) = (find(&solutions)?, find(&samples)?);
    ensure!(
        solutions.len() + samples.len() > 0,
        "there is nothing to test; put right answers in {} and sample submissions in {}",
        context.path("solutions").display(),
        context.path("samples").display(),
    );

    let all = (0..solutions.len())
        .map(|index| (&solutions, index, true))
        .chain((0..samples.len()).map(|index| (&samples, index, false)));
    let work = |(batch, index, is_solution): (&Batch, usize, bool)| {
        let outcome = grader.grade_read(batch.read(index));
        let submission = outcome.report.submission();
        let expected = match is_solution {
            true => Expectation { note: "correct".to_owned(), correct: Some(true), ..Expectation::default() },
            // Its note could not be read, and it is reported as ungraded.
            false if submission.main().is_none() && outcome.verdict.is_none() => Expectation::default(),
            false => {
                noted_in(submission.code().unwrap_or_default()).with_context(|| submission.id().to_owned())?
            }
        };
        anyhow::Ok(
            mismatch(&expected, &outcome)
                .map(|(kind, why)| (kind, format!("{kind}: {}: {why}\n", submission.id()))),
        )
    };
    let mut found = Vec::new();
    map_in_order(all, cores(), work, |result| result.map(|mismatch| found.extend(mismatch)))?;

    let of_kind = |kind| found.iter().filter(move |(other, _)| *other == kind).map(|(_, text)| text.as_str());
    let [false_alarms, misses, ungraded] =
        [Mismatch::FalseAlarm, Mismatch::Miss, Mismatch::Ungraded].map(of_kind).map(Vec::from_iter);
    Output::print(format!(
        "{}{} and {}: {}, {} missed, {} ungraded\n",
        [&false_alarms[..], &misses, &ungraded].concat().concat(),
        words::count(solutions.len(), "solution"),
        words::count(samples.len(), "sample"),
        words::count(false_alarms.len(), "false alarm"),
        misses.len(),
        ungraded.len(),
    ))?;
    Ok(match (ungraded.is_empty(), found.is_empty()) {
        (false, _) => Status::Ungraded,
        (true, false) => Status::Mismatch,
        (true, true) => Status::Done,
    })
}

fn noted_in(code: &str) -> anyhow::Result<Expectation> {
    let note = code.lines().find_map(|line| line.trim().strip_prefix('#')?.trim().strip_prefix(NOTE));
    let note = note
        .filter(|note| !note.trim().is_empty())
        .with_context(|| format!("the sample does not say what it should get; {HOW_TO_NOTE}"))?;
    let mut expected = Expectation { note: note.trim().to_owned(), ..Expectation::default() };
    for word in note.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
        match word.split_once('=') {
            None if matches!(word, "correct" | "incorrect") => expected.correct = Some(word == "correct"),
            Some(("label", label)) => expected.label = Some(label.to_owned()),
            Some(("score", score)) => {
                let score = score.parse().ok().filter(|score| (0.0..=1.0).contains(score));
                expected.score =
                    Some(score.with_context(|| format!("`{word}`: a score is a number from 0 to 1"))?);
            }
            Some(("line", line)) => {
                expected.line =
                    Some(line.parse().ok().with_context(|| format!("`{word}`: a line is a whole number"))?)
            }
            _ => bail!("`{word}` means nothing in an `expect` note; {HOW_TO_NOTE}"),
        }
    }
    expected.correct = expected.correct.or(expected.score.map(|score| score >= 1.0));
    Ok(expected)
}

fn mismatch(expected: &Expectation, outcome: &Outcome) -> Option<(Mismatch, String)> {
    let Some(verdict) = outcome.verdict else {
        return outcome.report.ungraded().map(|why| (Mismatch::Ungraded, outcome.text_of(why)));
    };
    let is_noted = |label: &str| expected.label.as_ref().is_none_or(|noted| noted == label);
    let shown = outcome.messages.iter().any(|message| {
        is_noted(&message.label) && expected.line.is_none_or(|line| message.line() == Some(line))
    });
    let scored = expected.score.is_none_or(|score| (score - verdict.score).abs() <= SCORE_TOLERANCE);
    if shown && scored && expected.correct.is_none_or(|correct| correct == verdict.correct) {
        return None;
    }
    let message = outcome.message();
    let line = message.line().map(|line| format!(" line={line}")).unwrap_or_default();
    let words = outcome.text_of(message).replace('\n', "\n    ");
    let is_right = expected.correct == Some(true) || expected.label.as_deref() == Some("correct");
    let kind = if is_right && !verdict.correct { Mismatch::FalseAlarm } else { Mismatch::Miss };
    Some((
        kind,
        format!(
            "expected {}, but it gets label={} score={:.2}{line}\n    {words}",
            expected.note, message.label, verdict.score
        ),
    ))
}
