//! The arguments and the loop that every command over submissions shares.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};
use pedalier_core::words;

use super::output::Output;
use super::parallel::{cores, map_in_order};
use super::tell;
use crate::ReadyGrader;
use crate::input::{Batch, Read, ReadOptions};

/// How many of the files that were passed over are named.
const NAMED: usize = 10;

#[derive(clap::Args)]
#[command(next_help_heading = None)]
pub(super) struct BatchArgs {
    /// Python files, notebooks, folders, zip exports or ProgSnap2 data sets; `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the results to this file, which appears only once it is whole
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many submissions to work on at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Take only part I of N of the submissions, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The name of the file to grade, where a submission has several
    #[arg(long, value_name = "NAME")]
    main: Option<String>,
    /// Take each PATH as one student's submission, even a folder or a zip
    #[arg(long)]
    one: bool,
    /// Of a ProgSnap2 data set, take only this problem or assignment
    #[arg(long, value_name = "ID", conflicts_with = "one")]
    problem: Option<String>,
}

#[derive(Clone, Copy)]
struct Shard {
    part: usize,
    of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(part, of)| part.parse().ok().zip(of.parse().ok()));
        let (part, of) = numbers
            .filter(|(part, of)| (1..=*of).contains(part))
            .ok_or("write I/N, with I from 1 to N, such as 1/4")?;
        Ok(Shard { part, of })
    }
}

impl BatchArgs {
    /// Lists the submissions. `main` is the file that the grader names.
    pub fn find(&self, main: Option<&str>) -> anyhow::Result<Batch> {
        let options = ReadOptions {
            main: self.main.as_deref().or(main).map(str::to_owned),
            problem: self.problem.clone(),
            one_each: self.one,
        };
        let batch = Batch::find(&self.paths, options)?;
        if let passed_over @ [_, ..] = batch.passed_over() {
            let more = passed_over.len().checked_sub(NAMED + 1).map(|more| format!("{} more", more + 1));
            let names = words::list(passed_over.iter().take(NAMED).cloned().chain(more), "and");
            tell(format_args!("passed over, as no student's work: {names}"));
        }
        Ok(batch)
    }

    /// Lists the answers to the one exercise that `grader` is for.
    pub fn find_for(&self, grader: &ReadyGrader) -> anyhow::Result<Batch> {
        let batch = self.find(grader.settings().main.as_deref())?;
        ensure!(
            batch.problems().len() < 2,
            "the data set answers several problems; choose one with --problem, such as {}",
            words::list(batch.problems().iter().take(5), "or"),
        );
        Ok(batch)
    }

    pub fn is_shard(&self) -> bool {
        self.shard.is_some()
    }

    /// A submission's name without the one folder or archive that all of them share.
    pub fn short_name<'a>(&self, id: &'a str) -> &'a str {
        let [shared] = &self.paths[..] else { return id };
        let rest = Path::new(id).strip_prefix(shared).ok().and_then(Path::to_str);
        rest.filter(|rest| !rest.is_empty()).unwrap_or(id)
    }

    pub fn output(&self) -> anyhow::Result<Output> {
        Output::open(self.output.as_deref())
    }

    /// Gives each submission to `work` on some thread, and each result to `sink` in input order.
    pub fn run<R: Send>(
        &self,
        batch: &Batch,
        work: impl Fn(Read) -> R + Sync,
        mut sink: impl FnMut(R) -> anyhow::Result<()> + Send,
    ) -> anyhow::Result<()> {
        let Shard { part, of } = self.shard.unwrap_or(Shard { part: 1, of: 1 });
        let indices = (part - 1..batch.len()).step_by(of);
        let threads = match indices.len() {
            0 | 1 => 1,
            count => self.jobs.map_or_else(cores, NonZeroUsize::get).min(count),
        };
        let progress = self.progress_bar(indices.len());
        let deliver = |result| {
            if let Some(bar) = &progress {
                bar.inc(1);
            }
            sink(result)
        };
        map_in_order(indices, threads, |index| work(batch.read(index)), deliver)
    }

    /// Results that scroll past on the terminal are their own sign of progress. The bar clears
    /// itself when it is dropped.
    fn progress_bar(&self, total: usize) -> Option<ProgressBar> {
        use std::io::{IsTerminal, stderr, stdout};
        let wanted =
            total > 1 && stderr().is_terminal() && (self.output.is_some() || !stdout().is_terminal());
        let style = || {
            ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left").expect("the template is valid")
        };
        wanted.then(|| ProgressBar::new(total as u64).with_style(style()))
    }
}
