//! Loading, merging and searching solutions, and what other tools read from a comparison.

use std::fs;

use pedalier_ast_errors::{Diff, MAX_STATEMENTS, Shape, Solutions};
use pedalier_core::{Context, Settings};
use pedalier_source::Kind;

fn load(files: &[(&str, &str)], paths: &[&str]) -> Result<Solutions, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("more")).unwrap();
    files.iter().for_each(|(name, code)| fs::write(folder.path().join(name), code).unwrap());
    let context = Context::new(Settings { folder: folder.path().into(), ..Settings::default() });
    Solutions::load(&context, &paths.iter().map(Into::into).collect::<Vec<_>>(), &[])
        .map_err(|error| error.to_string())
}

#[test]
fn folders_are_read_in_order_and_equal_solutions_are_merged() {
    let files = [
        ("a.py", "n = 1\nn += 1"),
        ("more/c.py", "go()"),
        ("more/b.py", "k = 1\nk = k + 1"),
        ("more/notes.txt", "?"),
    ];
    let solutions = load(&files, &["a.py", "more"]).unwrap();
    let names: Vec<_> = solutions.all().iter().map(|one| &one.name[one.name.len() - 4..]).collect();
    assert_eq!(names, ["a.py", "c.py"]);
}

#[test]
fn a_faulty_solution_is_the_instructors_error() {
    let long = "go()\n".repeat(MAX_STATEMENTS + 1);
    for (code, says) in [("go()\nif x", "a.py: line 2"), ("# later", "does nothing"), (&long, "too long")] {
        let error = load(&[("a.py", code)], &["a.py"]).unwrap_err();
        assert!(error.contains(says) && error.contains("fix:"), "{error}");
    }
    assert!(load(&[], &["gone.py"]).unwrap_err().contains("gone.py"));
    assert!(load(&[], &["more"]).unwrap_err().contains("no solutions"));
}

#[test]
fn the_closest_of_hundreds_is_found() {
    let code: Vec<_> =
        (0..500).map(|n| format!("for k in range({}):\n    go({}, {})", n % 10, n / 10, n / 10)).collect();
    let solutions = Solutions::load(&Context::default(), &[], &code).unwrap();
    let student = Shape::parse("for i in range(7):\n    go(31, 31)\nstop()").unwrap();
    let (solution, diff) = solutions.best(&student).unwrap();
    assert_eq!((solution.name.as_str(), diff.distance()), ("solution 318", Some(1)));
}

#[test]
fn one_function_can_be_compared_alone() {
    let code = [
        "def f(a):\n    return g(a) + 1\ndef g(a):\n    return 1",
        "def f(b):\n    return g(b) + 1\ndef g(a):\n    return 2",
    ];
    let solutions = Solutions::load(&Context::default(), &[], &code.map(String::from)).unwrap();
    let versions = solutions.functions("f");
    assert_eq!([versions.all().len(), solutions.functions("g").all().len()], [1, 2]);

    let tree = Shape::parse("print(0)\ndef f(x):\n    return g(x) - 1").unwrap().tree().clone();
    let def = tree.root().find_all(Kind::FunctionDef).next().unwrap().id();
    let function = Shape::of_function(tree, def).unwrap();
    assert_eq!(versions.closest(&function, 3)[0].1.distance(), Some(1));
}

#[test]
fn variables_and_statements_are_paired_by_role() {
    let student = Shape::parse("n = 0\ns = 0\nfor v in xs:\n    s += v\n    n += 2").unwrap();
    let solution =
        Shape::parse("total = 0\ncount = 0\nfor x in xs:\n    total += x\n    count += 1").unwrap();
    let (diff, mine, theirs) = (Diff::new(&student, &solution), student.tree(), solution.tree());
    let variables = diff.variables().into_iter();
    let names: Vec<_> = variables
        .map(|(a, b)| (mine.scopes().variable(a).name(mine), theirs.scopes().variable(b).name(theirs)))
        .collect();
    assert_eq!(names, [("n", "count"), ("s", "total"), ("v", "x")]);
    let changed = diff.statements().into_iter().filter(|pair| !pair.same);
    let texts: Vec<_> =
        changed.map(|pair| (mine.node(pair.student).text(), theirs.node(pair.solution).text())).collect();
    assert_eq!(texts, [("n += 2", "count += 1")]);
}

#[test]
fn past_the_limit_of_the_edit_distance_there_are_still_findings() {
    let middle = "go(a, b, c, d)\n".repeat(1_000);
    let found =
        crate::compare(&format!("up(1)\n{middle}down(1)"), &format!("up(2)\n{middle}down(2)"), |diff| {
            (diff.distance(), diff.findings().len())
        });
    assert_eq!(found, (None, 2));
}

#[test]
fn long_programs_stay_aligned_around_a_large_gap() {
    let steps = |range: std::ops::Range<i32>| range.map(|n| format!("go({})\n", n % 3)).collect::<String>();
    let solution = format!("up(1)\n{}{}{}down(1)", steps(0..300), "stop()\n".repeat(250), steps(0..300));
    let student = format!("up(2)\n{}{}down(2)", steps(0..300), steps(0..300));
    let lines = crate::compare(&student, &solution, |diff| {
        diff.findings().iter().map(|one| one.line()).collect::<Vec<_>>()
    });
    assert_eq!(lines, [1, 602, 301]);
}
