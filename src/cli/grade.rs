//! `grade` and `check`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pedalier_core::Outcome;
use pedalier_resolvers::{Format, Record, RenderOptions};
use strum::VariantNames;

use super::Status;
use super::batch::BatchArgs;
use super::class::{Class, ClassArgs, FeedbackFiles};
use super::platform::PlatformArgs;
use crate::input::{Batch, Read};
use crate::{Grader, ReadyGrader};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchArgs,
    /// How to write the results. `json` and `csv` are for instructors only [default: text]
    #[arg(long, short, value_parser = formats())]
    format: Option<Format>,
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

impl Args {
    fn format(&self) -> anyhow::Result<Format> {
        if !self.class.fills_gradebook() {
            return Ok(self.format.unwrap_or(Format::Text));
        }
        ensure!(
            self.format.is_none_or(|format| format == Format::Csv),
            "with --gradebook, the results are that gradebook; leave out --format"
        );
        Ok(Format::Csv)
    }
}

/// `check`: a grader of Source and TIFA alone suits the answers to any problem.
pub(super) fn check(args: &Args) -> anyhow::Result<Status> {
    ensure!(
        !args.class.fills_gradebook(),
        "`check` runs no tests, so it has no grades for a gradebook; use `grade` with a grader"
    );
    let grader = Grader::new("").build()?;
    write_all(args, &args.batch.find(None)?, "", |read| grader.grade_read(read).into_check())
}

pub(super) fn grade(grader: &ReadyGrader, args: &Args) -> anyhow::Result<Status> {
    write_all(args, &args.batch.find_for(grader)?, &grader.settings().title, |read| grader.grade_read(read))
}

/// Writes all that was asked for about the outcome of each submission.
fn write_all(
    args: &Args,
    batch: &Batch,
    title: &str,
    outcome_of: impl Fn(Read) -> Outcome + Sync,
) -> anyhow::Result<Status> {
    let format = args.format()?;
    let (scale, attempt) = (args.platform.scale(format)?, args.platform.attempt()?);
    let batch_size = args.batch.is_shard().then(|| batch.len());
    let mut output = args.batch.output()?;
    let options = RenderOptions { colour: output.wants_colour(), ..scale };
    if args.feedback.is_some() {
        output.outlive_reader();
    }
    let mut class = Class::open(&args.class, title, output, format)?;
    let folder = args.feedback.as_deref();
    let mut files = folder.map(|folder| FeedbackFiles::open(folder, args.feedback_format)).transpose()?;

    let work = |read: Read| {
        let outcome = outcome_of(match attempt {
            Some(attempt) => read.map(|submission| submission.with_attempt(attempt)),
            None => read,
        });
        let record = Record { batch_size, ..Record::of(&outcome).out_of(scale.max_points) };
        let text = match format {
            Format::Json => record.to_json(),
            Format::Csv => record.to_csv(),
            for_students => for_students.render(&outcome, &options),
        };
        let feedback = folder.map(|_| {
            let name = args.batch.short_name(&record.submission).to_owned();
            (name, args.feedback_format.document(&outcome, &scale))
        });
        (args.class.entry(text, record), feedback)
    };
    args.batch.run(batch, work, |(entry, feedback)| {
        if let Some((files, (name, document))) = files.as_mut().zip(feedback) {
            files.save(&name, &document)?;
        }
        class.add(entry)
    })?;
    class.finish()
}
