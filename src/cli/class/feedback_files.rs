//! A file of feedback for each student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use pedalier_resolvers::Format;

use crate::cli::output::Output;

/// File systems allow 255 bytes, and a character takes up to four.
const LONGEST_NAME: usize = 56;

pub(in crate::cli) struct FeedbackFiles {
    folder: PathBuf,
    format: Format,
    /// In lower case, since some file systems do not tell `Ada` from `ada`.
    taken: HashSet<String>,
}

impl FeedbackFiles {
    pub fn open(folder: &Path, format: Format) -> anyhow::Result<Self> {
        ensure!(
            !matches!(format, Format::Json | Format::Csv),
            "feedback files go to students, and `{format}` is for instructors only"
        );
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(FeedbackFiles { folder: folder.to_owned(), format, taken: HashSet::new() })
    }

    /// Writes the file for the submission called `name`, which a student may have chosen.
    pub fn save(&mut self, name: &str, content: &str) -> anyhow::Result<()> {
        let safe = |c: char| if c.is_alphanumeric() || " -_.()".contains(c) { c } else { '_' };
        let name = name.strip_suffix(".py").unwrap_or(name);
        let skipped = name.chars().count().saturating_sub(LONGEST_NAME);
        let stem: String = name.chars().skip(skipped).map(safe).collect();
        let stem = Some(stem.trim_start_matches(['_', '.', '-', ' ']))
            .filter(|stem| !stem.is_empty())
            .unwrap_or("submission");
        let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|copy| format!("{stem} ({copy})")));
        let name =
            names.find(|name| self.taken.insert(name.to_lowercase())).expect("the names never run out");
        Output::save(&self.folder.join(format!("{name}.{}", self.format.extension())), content)
    }
}
