//! `grade` and `check`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pedalier_core::{Submission, words};
use pedalier_resolvers::{Format, Record, RenderOptions};
use strum::VariantNames;

use super::Status;
use super::batch::BatchArgs;
use super::class::{Class, ClassArgs, FeedbackFiles, Tally};
use super::platform::PlatformArgs;
use crate::ReadyGrader;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchArgs,
    /// How to write the results. `json` and `csv` are for instructors only
    #[arg(long, short, default_value = "text", value_parser = formats())]
    format: Format,
    #[command(flatten)]
    class: ClassArgs,
    /// Write a file of feedback for each student into this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    /// The format of those files
    #[arg(long, value_name = "FORMAT", default_value = "text", value_parser = formats(), requires = "feedback")]
    feedback_format: Format,
    #[command(flatten)]
    platform: PlatformArgs,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::VARIANTS).try_map(|name| name.parse::<Format>())
}

/// `check`: a grader of Source and TIFA alone suits the answers to any problem.
pub(super) fn check(args: &Args) -> anyhow::Result<Status> {
    ensure!(
        !args.class.fills_gradebook(),
        "`check` runs no tests, so it has no grades for a gradebook; use `grade` with a grader"
    );
    run(&crate::Grader::new("").build()?, args, true)
}

pub(super) fn grade(grader: &ReadyGrader, args: &Args) -> anyhow::Result<Status> {
    run(grader, args, false)
}

fn run(grader: &ReadyGrader, args: &Args, only_checked: bool) -> anyhow::Result<Status> {
    let batch = args.batch.find(grader.settings().main.as_deref())?;
    ensure!(
        only_checked || batch.problems().len() < 2,
        "the data set answers several problems; choose one with --problem, such as {}",
        words::list(batch.problems().iter().take(5), "or"),
    );
    let (scale, attempt) = args.platform.read(args.format)?;
    let scale = RenderOptions { only_checked, ..scale };
    let mut class = Class::open(&args.class, &grader.settings().title)?;
    let mut files = args
        .feedback
        .as_deref()
        .map(|folder| FeedbackFiles::open(folder, args.feedback_format))
        .transpose()?;
    let mut output = args.batch.output()?;
    if args.class.writes_report() || files.is_some() {
        output.outlive_reader();
    }
    let format = (!args.class.fills_gradebook()).then_some(args.format);
    let options = RenderOptions { colour: output.wants_colour(), ..scale };
    let (wants_records, mut tally) = (class.wants_records(), Tally::new(only_checked));
    let batch_size = args.batch.is_shard().then(|| batch.len());

    output.write(format.map_or("", Format::header))?;
    let work = |read: Result<Submission, _>| {
        let read = read.map(|submission| attempt.into_iter().fold(submission, Submission::with_attempt));
        let outcome = grader.grade_read(read);
        let id = outcome.report.submission().id();
        let file =
            args.feedback.as_ref().map(|_| (id.to_owned(), args.feedback_format.document(&outcome, &scale)));
        let record = wants_records.then(|| Record::of(&outcome).to_json());
        let grade = outcome.score().ok_or_else(|| Tally::why_ungraded(&Record::of(&outcome)));
        let text = format.map(|format| match format {
            Format::Json => Record { batch_size, ..Record::of(&outcome) }.to_json(),
            format => format.render(&outcome, &options),
        });
        (text, file, record, grade)
    };
    args.batch.run(&batch, work, |(text, file, record, grade)| {
        tally.add(grade);
        if let Some((files, (id, content))) = files.as_mut().zip(file) {
            files.save(args.batch.short_name(&id), &content)?;
        }
        if let Some(record) = record {
            class.add(serde_json::from_str(&record)?);
        }
        output.write(text.unwrap_or_default())
    })?;
    output.write(format.map_or("", Format::footer))?;
    class.finish(output, tally)
}
