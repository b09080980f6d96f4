//! What is made from a whole class's results: the summary, a gradebook and the class report.

mod feedback_files;
mod gradebook;
mod report;
mod tally;

use std::path::PathBuf;

use anyhow::Context;
use pedalier_resolvers::Record;

pub(super) use self::feedback_files::FeedbackFiles;
use self::gradebook::Gradebook;
pub(super) use self::tally::Tally;
use super::output::Output;
use super::{Status, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "For a whole class")]
pub(super) struct ClassArgs {
    /// Fill in a gradebook downloaded from Canvas, or a Moodle grading worksheet, and write that as the results
    #[arg(long, value_name = "CSV")]
    gradebook: Option<PathBuf>,
    /// The title of the column to fill in, where the gradebook has several assignments
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// Write a report on the class, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl ClassArgs {
    pub fn writes_report(&self) -> bool {
        self.report.is_some()
    }

    pub fn fills_gradebook(&self) -> bool {
        self.gradebook.is_some()
    }
}

/// Collects records for whichever of the gradebook and the report were asked for.
pub(super) struct Class {
    title: String,
    gradebook: Option<Gradebook>,
    report: Option<(Output, Vec<Record<'static>>)>,
}

impl Class {
    /// Opens every file now, so that a wrong path shows before the grading and not after it.
    pub fn open(args: &ClassArgs, title: &str) -> anyhow::Result<Class> {
        let open = |path: &PathBuf| {
            Gradebook::open(path, args.column.as_deref()).with_context(|| path.display().to_string())
        };
        let report = args.report.as_deref().map(|path| Output::open(Some(path))).transpose()?;
        Ok(Class {
            title: title.to_owned(),
            gradebook: args.gradebook.as_ref().map(open).transpose()?,
            report: report.map(|output| (output, Vec::new())),
        })
    }

    pub fn wants_records(&self) -> bool {
        self.gradebook.is_some() || self.report.is_some()
    }

    pub fn add(&mut self, record: Record<'static>) {
        self.gradebook.iter_mut().for_each(|gradebook| gradebook.enter(&record));
        if let Some((_, records)) = &mut self.report {
            records.push(record);
        }
    }

    /// Completes every file, and then tells the instructor how it went.
    pub fn finish(self, mut output: Output, tally: Tally) -> anyhow::Result<Status> {
        if let Some((mut file, records)) = self.report {
            file.write(report::render(&self.title, &records)?)?;
            file.finish()?;
        }
        if let Some(gradebook) = &self.gradebook {
            output.write(gradebook.to_csv()?)?;
        }
        output.finish()?;
        let left_out = self.gradebook.as_ref().map_or(&[][..], Gradebook::left_out);
        left_out.iter().for_each(|why| tell(format_args!("not in the gradebook: {why}")));
        tally.summarise();
        self.gradebook.iter().for_each(|gradebook| tell(gradebook.summary()));
        Ok(if tally.all_graded() && left_out.is_empty() { Status::Done } else { Status::Ungraded })
    }
}
