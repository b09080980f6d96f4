//! `grade` and `check`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pedalier_resolvers::{Format, RenderOptions};
use strum::VariantNames;

use super::Status;
use super::batch::BatchArgs;
use crate::ReadyGrader;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchArgs,
    /// How to write the results. `json` and `csv` are for instructors only
    #[arg(long, short, default_value = "text")]
    #[arg(value_parser = PossibleValuesParser::new(Format::VARIANTS).try_map(|name| name.parse::<Format>()))]
    format: Format,
}

pub(super) fn run(grader: &ReadyGrader, args: &Args) -> anyhow::Result<Status> {
    let batch = args.batch.find(grader.settings().main.as_deref())?;
    let mut output = args.batch.output()?;
    let options = RenderOptions { colour: output.wants_colour(), ..RenderOptions::default() };
    let mut status = Status::Done;
    output.write(args.format.header())?;
    let work = |read| {
        let outcome = grader.grade_read(read);
        (args.format.render(&outcome, &options), outcome.verdict)
    };
    args.batch.run(&batch, work, |(text, verdict)| {
        if verdict.is_none() {
            status = Status::Ungraded;
        }
        output.write(text)
    })?;
    output.write(args.format.footer())?;
    output.finish()?;
    Ok(status)
}
