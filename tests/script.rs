//! Packaging and serving a Rust script. Where `AS_SCRIPT` is set, this program is the script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use pedalier::prelude::*;
use serde_json::{Value, json};

const AS_SCRIPT: &str = "AS_SCRIPT";

/// Passes one test of two, and only if it can read the grader's file.
const ANSWER: &str = "def pay():\n    return int(open('rate.txt').read())\n";

fn main() -> ExitCode {
    if env::var_os(AS_SCRIPT).is_some() {
        return Grader::new("Pay")
            .folder("pay")
            .settings(|settings| settings.files.push("rate.txt".into()))
            .tool(UnitTest::new().case("pay()", "7").hidden("pay(2)", "14"))
            .main();
    }
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        let course = tempfile::tempdir().unwrap();
        fs::create_dir(course.path().join("pay")).unwrap();
        fs::write(course.path().join("pay/rate.txt"), "7").unwrap();
        is_packaged_with_its_files(course.path());
        is_served_under_its_name_until_told_to_stop(course.path());
    }
    ExitCode::SUCCESS
}

fn script(course: &Path, words: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(words.split(' ')).env(AS_SCRIPT, "1").current_dir(course);
    command
}

fn is_packaged_with_its_files(course: &Path) {
    assert!(script(course, "package gradescope --max-points 8").output().unwrap().status.success());
    let root = tempfile::tempdir().unwrap();
    let mut zip = zip::ZipArchive::new(fs::File::open(course.join("autograder.zip")).unwrap()).unwrap();
    zip.extract(root.path().join("source")).unwrap();
    fs::create_dir(root.path().join("submission")).unwrap();
    fs::write(root.path().join("submission/answer.py"), ANSWER).unwrap();
    for step in ["source/setup.sh", "source/run_autograder"] {
        let output = Command::new("bash").arg(step).env(AS_SCRIPT, "1").current_dir(&root).output().unwrap();
        assert!(output.status.success(), "{step}: {output:?}");
    }
    let results = fs::read(root.path().join("results/results.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&results).unwrap()["score"], 4.0);
}

fn is_served_under_its_name_until_told_to_stop(course: &Path) {
    let mut server = script(course, "serve --port 0").stderr(Stdio::piped()).spawn().unwrap();
    let mut greeting = String::new();
    BufReader::new(server.stderr.take().unwrap()).read_line(&mut greeting).unwrap();
    let address = greeting.split('/').nth(2).expect(&greeting);

    let (program, body) = (env::current_exe().unwrap(), json!({ "code": ANSWER }).to_string());
    let request = format!(
        "POST /api/exercises/{}/grade HTTP/1.0\r\nHost: {address}\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        program.file_name().unwrap().display(),
        body.len(),
    );
    let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut reply).unwrap();

    Command::new("bash").args(["-c", &format!("kill {}", server.id())]).status().unwrap();
    assert!(server.wait().unwrap().success());
    assert!(reply.contains(r#""score":0.5"#), "{reply}");
}
