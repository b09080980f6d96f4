//! Checks the tables, and the rules for operators, against `PEDALIER_PYTHON` or else `python3`.

use std::process::Command;

use pedalier_tifa::TifaReport;

use crate::{check, errors, words};

/// `oracle.py` tries many expressions and says how each went. TIFA may stay silent, but it must
/// not accuse one that works or give it the wrong type.
#[test]
fn the_tables_agree_with_cpython() {
    let folder = env!("CARGO_MANIFEST_DIR");
    let scratch = tempfile::tempdir().unwrap();
    let output = Command::new(std::env::var_os("PEDALIER_PYTHON").unwrap_or("python3".into()))
        .args([format!("{folder}/tests/it/oracle.py"), format!("{folder}/src/library")])
        .current_dir(scratch.path())
        .output()
        .expect("python3 is on PATH");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let trials: Vec<(String, String)> = serde_json::from_slice(&output.stdout).unwrap();
    let (mut wrong, mut refused, mut foreseen) = (Vec::new(), 0, 0);
    for (code, outcome) in &trials {
        let report = check(code);
        let is_accused = !errors(&report).is_empty();
        let inferred = report.variable("x").map(|x| x.final_type).unwrap_or_default();
        if outcome == "TypeError" {
            refused += 1;
            foreseen += usize::from(is_accused);
        } else if is_accused {
            wrong.push(format!("{code:?} works, but: {}", words(&report.feedback()[0])));
        } else if !outcome.is_empty() && inferred.name() != "Any" && !inferred.may_be(outcome) {
            wrong.push(format!("{code:?} gives {outcome}, not {inferred}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(refused > 1000 && foreseen * 100 >= refused * 85, "foresaw {foreseen} of {refused}");
}
