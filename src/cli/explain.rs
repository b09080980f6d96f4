//! `explain`: the catalogue of labels.

use std::fmt::Write;

use anyhow::bail;
use pedalier_core::{Label, words};

use super::Status;
use super::output::Output;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The label to explain. Without one, all are listed
    label: Option<String>,
    /// Write the whole catalogue as Markdown
    #[arg(long, conflicts_with = "label")]
    markdown: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Status> {
    let labels = crate::labels();
    let text = match &args.label {
        None if args.markdown => catalogue(&labels)?,
        None => labels
            .iter()
            .map(|(group, label)| format!("{:<44} {group:<11} {}\n", label.name, label.title))
            .collect(),
        Some(name) => match labels.iter().find(|(_, label)| label.name.eq_ignore_ascii_case(name)) {
            Some((group, label)) => explanation(group, label),
            None => match words::near_miss(name, labels.iter().map(|(_, label)| label.name)) {
                Some(meant) => bail!("there is no label `{name}`; did you mean `{meant}`?"),
                None => bail!("there is no label `{name}`; `pedalier explain` lists them"),
            },
        },
    };
    Output::print(text)?;
    Ok(Status::Done)
}

fn explanation(group: &str, label: &Label) -> String {
    let Label { name, title, category, about, wrong, repaired } = *label;
    let mut text = format!("{name}: {title}\n{group}, category {category}\n\n{about}\n");
    for (heading, code) in examples(wrong, repaired) {
        text += &format!("\n{heading}:\n    {}\n", code.replace('\n', "\n    "));
    }
    text
}

fn examples<'a>(wrong: &'a str, repaired: &'a str) -> impl Iterator<Item = (&'static str, &'a str)> {
    [("Wrong", wrong.trim_end()), ("Repaired", repaired.trim_end())]
        .into_iter()
        .filter(|(_, code)| !code.is_empty())
}

fn catalogue(labels: &[(&str, Label)]) -> Result<String, std::fmt::Error> {
    let mut page = String::from(
        "# Labels\n\nEvery kind of feedback that the built-in tools give. `pedalier explain LABEL` shows one entry, and\n\
         `pedalier explain --markdown` writes this page.\n",
    );
    for group in labels.chunk_by(|a, b| a.0 == b.0) {
        writeln!(page, "\n## {}", group[0].0)?;
        for (_, Label { name, title, category, about, wrong, repaired }) in group {
            writeln!(page, "\n### `{name}`\n\n**{title}** (`{category}`). {about}")?;
            for (heading, code) in examples(wrong, repaired) {
                writeln!(page, "\n{heading}:\n\n````python\n{code}\n````")?;
            }
        }
    }
    Ok(page)
}
