//! `merge`: the class's gradebook and report, from saved results.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use pedalier_resolvers::{Format, Record};
use serde::Deserialize;

use super::Status;
use super::class::{Class, ClassArgs, Tally};
use super::output::Output;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Results saved by `--format json`
    #[arg(required = true, value_name = "JSON")]
    results: Vec<PathBuf>,
    /// Write the gradebook to this file, which appears only once it is whole
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The heading of the report
    #[arg(long, default_value = "")]
    title: String,
    #[command(flatten)]
    class: ClassArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let mut class = Class::open(&args.class, &args.title)?;
    let mut output = Output::open(args.output.as_deref())?;
    if class.writes_report() {
        output.outlive_reader();
    }
    let (own_gradebook, mut tally, mut seen) = (!class.fills_gradebook(), Tally::default(), HashSet::new());
    output.write(if own_gradebook { Format::Csv.header() } else { "" })?;
    for path in &args.results {
        for record in records(path)? {
            let record = record?;
            ensure!(
                seen.insert(record.submission.to_string()),
                "{}: `{}` is in the results twice",
                path.display(),
                record.submission
            );
            tally.add(record.score.ok_or_else(|| Tally::why_ungraded(&record)));
            output.write(if own_gradebook { record.to_csv() } else { String::new() })?;
            class.add(record);
        }
    }
    class.finish(output, tally)
}

fn records(path: &Path) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Record<'static>>>> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    // PowerShell's `>` saves UTF-16.
    let lines =
        BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file)).lines();
    let lines = (1..).zip(lines).filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
    Ok(lines
        .map(move |(number, line)| parse(line).with_context(|| format!("{}: line {number}", path.display()))))
}

fn parse(line: std::io::Result<String>) -> anyhow::Result<Record<'static>> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    const NOT_A_RESULT: &str = "this is not a result saved by `--format json`";
    let line = line?;
    let Versioned { format_version } = serde_json::from_str(&line).context(NOT_A_RESULT)?;
    ensure!(
        format_version <= Record::VERSION,
        "this result has format version {format_version}; upgrade pedalier to read it"
    );
    serde_json::from_str(&line).context(NOT_A_RESULT)
}
