//! The class report: what went wrong for whom, as one HTML file.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use minijinja::{Environment, context};
use pedalier_core::Category;
use pedalier_resolvers::{Record, RecordedFeedback};
use serde::Serialize;

/// How many problems, and how many fixes, the report describes.
const MOST_COMMON: usize = 12;

#[derive(Serialize)]
struct Bar {
    name: String,
    count: usize,
    of: usize,
}

/// Students who share a problem or a fix.
#[derive(Serialize)]
struct Group<'a> {
    title: &'a str,
    label: &'a str,
    /// Places in the table of students.
    students: Vec<usize>,
    /// The member with the shortest code, which makes the clearest example.
    example: &'a Record<'a>,
    feedback: &'a RecordedFeedback<'a>,
}

pub(super) fn render(title: &str, records: &[Record<'_>]) -> anyhow::Result<String> {
    let scores: Vec<f64> = records.iter().filter_map(|record| record.score).collect();
    let titles: HashMap<&str, &str> =
        crate::labels().into_iter().map(|(_, label)| (label.name, label.title)).collect();
    let problems = groups(records, |record| {
        let mut seen = HashSet::new();
        let counts = |one: &&RecordedFeedback<'_>| {
            one.category <= Category::Style && !one.muted && record.correct == Some(false)
        };
        let fired = record.feedback.iter().filter(counts).filter(|one| seen.insert(&one.label));
        fired.map(|one| (titles.get(&*one.label).copied().unwrap_or(&one.label), &*one.label, one)).collect()
    });
    let fixes =
        groups(records, |record| record.fix.iter().map(|fix| (fix.as_str(), "", &record.shown)).collect());

    let mut templates = Environment::new();
    templates.add_template("report.html", include_str!("report.html"))?;
    Ok(templates.get_template("report.html")?.render(context! {
        title, records, problems, fixes,
        graded => scores.len(),
        correct => scores.iter().filter(|score| **score >= 1.0).count(),
        mean => scores.iter().sum::<f64>() / scores.len().max(1) as f64,
        distribution => distribution(&scores),
        tests => pass_rates(records),
    })?)
}

/// A bar for each tenth of the marks, and one for full marks.
fn distribution(scores: &[f64]) -> Vec<Bar> {
    let tenth = |score: f64| if score >= 1.0 { 10 } else { ((score * 10.0 + 1e-9) as usize).min(9) };
    let counts: Vec<usize> =
        (0..=10).map(|bar| scores.iter().filter(|score| tenth(**score) == bar).count()).collect();
    let tallest = counts.iter().copied().max().unwrap_or(0).max(1);
    let name =
        |bar: usize| if bar == 10 { "100".to_owned() } else { format!("{}–{}", bar * 10, bar * 10 + 9) };
    counts.into_iter().enumerate().map(|(bar, count)| Bar { name: name(bar), count, of: tallest }).collect()
}

fn pass_rates(records: &[Record<'_>]) -> Vec<Bar> {
    let mut bars: IndexMap<_, Bar> = IndexMap::new();
    for record in records.iter().filter(|record| record.score.is_some()) {
        // Two cases may have one name.
        let mut repeats: HashMap<_, usize> = HashMap::new();
        for test in &record.tests {
            let key = (&test.section, &test.name);
            let repeat = *repeats.entry(key).and_modify(|count| *count += 1).or_default();
            let name = || {
                test.section
                    .as_ref()
                    .map_or_else(|| test.name.to_string(), |section| format!("{section}: {}", test.name))
            };
            let bar = bars.entry((key, repeat)).or_insert_with(|| Bar { name: name(), count: 0, of: 0 });
            bar.count += usize::from(test.passed);
            bar.of += 1;
        }
    }
    bars.into_values().collect()
}

/// The largest groups, given each record's title, label and feedback for every group that it is in.
fn groups<'a>(
    records: &'a [Record<'a>],
    memberships: impl Fn(&'a Record<'a>) -> Vec<(&'a str, &'a str, &'a RecordedFeedback<'a>)>,
) -> Vec<Group<'a>> {
    let length = |record: &Record<'_>| record.code.as_ref().map_or(usize::MAX, |code| code.len());
    let mut groups: IndexMap<_, Group<'a>> = IndexMap::new();
    for (place, record) in records.iter().enumerate() {
        for (title, label, feedback) in memberships(record) {
            let group = groups.entry((title, label)).or_insert(Group {
                title,
                label,
                students: Vec::new(),
                example: record,
                feedback,
            });
            group.students.push(place);
            if length(record) < length(group.example) {
                (group.example, group.feedback) = (record, feedback);
            }
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.students.len()));
    groups.truncate(MOST_COMMON);
    groups
}
