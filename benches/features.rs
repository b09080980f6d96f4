//! Times each feature through the library, the command line and HTTP, on short and long programs
//! and on small and large batches.
//!
//! `cargo bench --bench features -- [FILTER]`, with a filter such as `library/` or `/repair/`.

#[path = "support/client.rs"]
mod client;
#[path = "support/programs.rs"]
mod programs;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use pedalier::prelude::*;
use pedalier::server::{Exercises, Options, Server};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::client::Client;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each feature's tools. Source and TIFA run in all of them.
fn features() -> Vec<(&'static str, Value)> {
    let tests = json!({ "type": "unit_test", "cases": [
        { "call": "mean_above0([1, 2, 6], 2)", "expect": "6" },
        { "call": "mean_above0([4, 8], 0)", "expect": "6" },
        { "call": "mean_above0([], 1)", "expect": "0" },
    ]});
    let patterns = [
        "for _x_ in ___:\n    return ___",
        "_t_ = 0\nfor ___ in ___:\n    _t_ = ___",
        "___.sort()",
        "__a__ == __a__",
    ];
    let rules = json!([{ "type": "prevent_call", "name": "eval" }, { "type": "prevent_import", "name": "statistics" }]);
    vec![
        ("check", json!([])),
        (
            "patterns",
            patterns
                .map(|pattern| json!({ "type": "pattern", "pattern": pattern, "mistake": "Found." }))
                .to_vec()
                .into(),
        ),
        ("toolkit", rules),
        ("mistakes", json!([{ "type": "mistakes" }])),
        ("ast_errors", json!([{ "type": "ast_errors", "solutions": ["solution.py"] }])),
        ("tests", json!([tests])),
        ("repair", json!([tests, { "type": "repair", "solutions": ["solution.py"] }])),
    ]
}

/// A folder with a grader, its solution, and a class of wrong answers.
fn exercise(tools: &Value, lines: usize, students: usize) -> TempDir {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let write =
        |name: &str, text: &str| fs::write(folder.path().join(name), text).expect("the folder is writable");
    write("grader.json", &json!({ "tool": tools }).to_string());
    write("solution.py", &programs::solution(lines));
    fs::create_dir(folder.path().join("class")).expect("the folder is writable");
    let code = programs::submission(lines);
    (0..students).for_each(|student| write(&format!("class/{student}.py"), &format!("{code}# {student}\n")));
    folder
}

fn grade_class(folder: &Path, jobs: usize) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pedalier"));
    command.args(["grade", "grader.json", "class", "--format", "json", "--jobs", &jobs.to_string()]);
    let status = command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()), "every submission is graded");
}

/// Times `work` on what `set_up` makes, which is made only if the filter picks this benchmark.
fn time<T>(
    criterion: &mut Criterion,
    group: &str,
    name: String,
    set_up: impl Fn() -> T,
    work: impl Fn(&mut T),
) {
    let mut state = None;
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
        let state = state.get_or_insert_with(&set_up);
        bencher.iter(|| work(state));
    });
}

fn program_lengths(criterion: &mut Criterion) {
    for ((feature, tools), lines) in
        features().iter().flat_map(|feature| [10, 300, 3000].map(|lines| (feature, lines)))
    {
        let (name, code) = (format!("{feature}/{lines}"), programs::submission(lines));
        let load = || {
            let folder = exercise(tools, lines, 1);
            Grader::load(folder.path().join("grader.json"))
                .and_then(Grader::build)
                .expect("the grader is sound")
        };
        let serve = || {
            let options = Options { port: 0, ..Options::default() };
            let server =
                Server::start(Exercises::fixed([("bench", load())]), options).expect("loopback is free");
            (Client::connect(server.address()).expect("the server is listening"), server)
        };
        time(criterion, "library", name.clone(), load, |grader| {
            assert!(grader.grade(&Submission::from_code(&code)).verdict.is_some())
        });
        time(
            criterion,
            "command",
            name.clone(),
            || exercise(tools, lines, 1),
            |folder| grade_class(folder.path(), 1),
        );
        time(criterion, "http", name, serve, |(client, _)| {
            assert!(client.post("grade", &code).is_ok_and(|(status, _)| status == "200"))
        });
    }
}

fn batch_sizes(criterion: &mut Criterion) {
    for (feature, tools) in features() {
        // Ten samples of 100,000 runs of Python would take a quarter of an hour.
        let sizes = if matches!(feature, "tests" | "repair") { &[1000][..] } else { &[1000, 100_000] };
        for (students, jobs) in sizes.iter().flat_map(|students| [(*students, 1), (*students, 2)]) {
            let name = format!("{feature}/{students}/jobs={jobs}");
            time(
                criterion,
                "batch",
                name,
                || exercise(&tools, 10, students),
                |folder| grade_class(folder.path(), jobs),
            );
        }
    }
}

fn main() {
    let brief =
        Criterion::default().sample_size(10).nresamples(1000).warm_up_time(Duration::from_millis(100));
    let mut criterion = brief.measurement_time(Duration::from_millis(500)).configure_from_args();
    program_lengths(&mut criterion);
    batch_sizes(&mut criterion);
}
