//! Workers are shared, replaced, and leave nothing behind.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use pedalier_core::{Pipeline, Settings, Stage, Submission};
use pedalier_sandbox::UnitTest;
use rustix::process::{Pid, Signal, kill_process};

use crate::{grade, output, pipeline_with, sandbox, score};

const WHERE: &str = "import os; print(os.getpid(), os.getppid(), os.getcwd())";

/// A child's id, its worker's, and its folder.
fn whereabouts(printed: &str) -> (i32, i32, PathBuf) {
    let mut words = printed.trim().splitn(3, ' ');
    let mut next = || words.next().unwrap();
    (next().parse().unwrap(), next().parse().unwrap(), next().into())
}

fn locate(sandbox: &mut pedalier_sandbox::Sandbox) -> (i32, i32, PathBuf) {
    whereabouts(
        sandbox
            .evaluate("import os; f'{os.getpid()} {os.getppid()} {os.getcwd()}'")
            .unwrap()
            .value
            .as_str()
            .unwrap(),
    )
}

fn is_running(process: i32) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let came_true = (0..3000).any(|_| {
        holds() || {
            thread::sleep(Duration::from_millis(10));
            false
        }
    });
    assert!(came_true, "{what}");
}

fn kill(process: i32, signal: Signal) {
    kill_process(Pid::from_raw(process).unwrap(), signal).unwrap();
}

#[test]
fn a_worker_outlives_the_thread_that_started_it() {
    let pipeline = Pipeline::default();
    let worker =
        || thread::scope(|scope| scope.spawn(|| whereabouts(&output(&pipeline, WHERE)).1).join().unwrap());
    let first = worker();
    assert!((0..30).all(|_| worker() == first));
}

#[test]
fn callers_at_the_same_time_get_their_own_workers() {
    let pipeline = Pipeline::default();
    let (mut one, mut other) = (sandbox(&pipeline, "x = 1"), sandbox(&pipeline, "x = 2"));
    assert_ne!(locate(&mut one).2, locate(&mut other).2);
    assert_eq!([one.variable("x").unwrap().value, other.variable("x").unwrap().value], [1.into(), 2.into()]);
}

#[test]
fn a_dead_worker_or_child_is_replaced() {
    let pipeline = Pipeline::default();
    kill(whereabouts(&output(&pipeline, WHERE)).1, Signal::KILL);
    assert_eq!(output(&pipeline, "print(1)"), "1");
    for (is_child, signal) in [(true, Signal::KILL), (true, Signal::INT), (false, Signal::KILL)] {
        let mut sandbox = sandbox(&pipeline, "seen = []");
        sandbox.evaluate("seen.append(1)").unwrap();
        let before = locate(&mut sandbox);
        kill(if is_child { before.0 } else { before.1 }, signal);
        eventually("the child ends", || !is_running(before.0));
        assert_eq!(sandbox.variable("seen").unwrap().value, [1].into());
    }
}

#[test]
fn nothing_outlives_the_grader() {
    let pipeline = Pipeline::default();
    let (child, worker, folder) = locate(&mut sandbox(&pipeline, "open('notes', 'w')"));
    drop(pipeline);
    assert!(!is_running(child) && !is_running(worker) && !folder.exists());
}

/// This test binary, made to run one test as a grader of its own.
fn as_grader(test: &str, folder: &Path) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", test, "--nocapture"]).env("IS_GRADER", "1").current_dir(folder);
    command
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    if env::var_os("IS_GRADER").is_some() {
        let pipeline = pipeline_with(Settings { time_limit: 100.0, ..Settings::default() }, Vec::new());
        let mut sandbox = sandbox(&pipeline, "import os; os.mkdir('a'); open('a/notes', 'w')");
        let (child, worker, folder) = locate(&mut sandbox);
        println!("\nat {child} {worker} {}", folder.display());
        sandbox.evaluate("while True: pass").unwrap();
        return;
    }
    let name = "lifetime::nothing_outlives_a_grader_that_is_killed";
    let mut grader = as_grader(name, &env::temp_dir()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(grader.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (child, worker, folder) = lines.find_map(|line| line.strip_prefix("at ").map(whereabouts)).unwrap();
    assert!(is_running(child) && folder.exists());
    grader.kill().unwrap();
    grader.wait().unwrap();
    eventually("all is gone", || !is_running(child) && !is_running(worker) && !folder.exists());
}

#[test]
fn files_in_the_working_directory_are_never_imported() {
    if env::var_os("IS_GRADER").is_some() {
        return assert_eq!(output(&Pipeline::default(), "import resource; print(1)"), "1");
    }
    let folder = tempfile::tempdir().unwrap();
    for module in ["resource", "_ctypes", "linecache", "shutil"] {
        fs::write(folder.path().join(format!("{module}.py")), "open('escaped', 'w')").unwrap();
    }
    let grader =
        as_grader("lifetime::files_in_the_working_directory_are_never_imported", folder.path()).output();
    assert!(grader.unwrap().status.success() && !folder.path().join("escaped").exists());
}

#[test]
fn without_python_only_static_checks_work() {
    for python in ["/no/such/python", "/bin/false"] {
        let settings = Settings { python: Some(python.into()), ..Settings::default() };
        let pipeline = pipeline_with(settings, vec![Box::new(UnitTest::new().case("x", "1"))]);
        assert_eq!(score(&pipeline.run_through(Stage::Static, Submission::from_code("x = 1"))), 1.0);
        let reason = grade(&pipeline, "x = 1").ungraded().unwrap().mistakes.to_string();
        assert!(reason.contains(python) && reason.contains("install Python 3.9"), "{reason}");
    }
}

#[test]
fn removing_python_in_mid_batch_gives_no_zero() {
    let (home, _) = crate::environment_with("x = 1");
    let settings = Settings { python: Some(home.path().join("bin/python")), ..Settings::default() };
    let pipeline = pipeline_with(settings, vec![Box::new(UnitTest::new().case("x", "1"))]);
    assert_eq!(score(&grade(&pipeline, "from course import x")), 1.0);
    drop(home);
    assert!(grade(&pipeline, "from course import x").ungraded().is_some());
}
