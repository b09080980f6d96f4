//! The `student_tests` rule.

use std::collections::BTreeSet;

use pedalier_core::words::count;
use pedalier_core::{
    Category, Context, Feedback, GraderError, Label, Location, Part, Report, Rule, Stage, Tool, message,
};
use pedalier_sandbox::{Ending, Run, SandboxReport, Value, args};
use pedalier_source::{Field, Kind, Node, SourceReport, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::StandIn;
use crate::calls::reachable;
use crate::code::{is_bare_string, is_identifier, top_level_bindings};
use crate::rule::{label, rule_options};
use crate::script::Script;
use crate::section::has_sections;

const DRIVER: &str = include_str!("python/pedalier_student_tests.py");

const fn student_label(name: &'static str, title: &'static str, about: &'static str) -> Label {
    Label { category: Category::Student, ..label(name, title, about) }
}

const TOO_FEW: Label = student_label(
    "too_few_tests",
    "Write more tests",
    "The student has written fewer tests than the exercise asks for.",
);
const FAILS: Label = student_label(
    "own_test_fails",
    "One of your tests fails",
    "One of the student's own tests fails, so either it or the code that it tests is wrong.",
);
const UNCOVERED: Label = student_label(
    "low_coverage",
    "Some code is never tested",
    "The student's tests leave too many statements unrun.",
);
const UNCAUGHT: Label = student_label(
    "bug_not_caught",
    "Your tests miss a bug",
    "The student's tests all pass on a version that the instructor broke on purpose.",
);
pub(crate) const LABELS: &[Label] = &[TOO_FEW, FAILS, UNCOVERED, UNCAUGHT];

/// Checks the student's own tests: that there are enough, that they pass, how much they cover,
/// and that they catch broken versions.
///
/// Tests may be `assert` statements, `assert_equal` calls, doctests, or `pytest` or `unittest`
/// tests, in the main file or in a file named like `test_*.py`.
///
/// ```
/// use pedalier_core::RuleOptions;
/// use pedalier_toolkit::StudentTests;
///
/// let rule = StudentTests::new("is_even").at_least(2).catches("def is_even(n):\n    return True", "Try an odd number.").points(2);
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StudentTests {
    /// The function or class that they test.
    function: String,
    /// How many there must be. Tests that repeat a call count once. 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<usize>,
    /// Accepts tests that fail on the student's own code.
    #[serde(default)]
    may_fail: bool,
    /// The percentage of the statements of the function and its helpers that must run.
    #[serde(default)]
    coverage: f64,
    /// Wrong versions, on each of which a test must fail that passes on the student's own.
    #[serde(default)]
    broken: Vec<Broken>,
    /// The lines to type in, for a program that asks for input before its tests run.
    #[serde(default)]
    input: Vec<String>,
    #[serde(flatten)]
    rule: Rule,
}

/// A wrong version of the function.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Broken {
    /// The program that defines it.
    version: Script,
    /// What to tell a student whose tests miss it.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

rule_options!(StudentTests, "student_tests");

/// One assertion that ran.
struct Check {
    place: Location,
    passed: bool,
    detail: String,
}

/// What came of running the student's tests.
struct Results {
    run: Run,
    checks: Vec<Check>,
    /// How many different calls the function got, unless it is a class.
    calls: Option<usize>,
}

impl Results {
    fn failures(&self) -> BTreeSet<(Option<&String>, u32)> {
        let failed = self.checks.iter().filter(|check| !check.passed);
        failed.map(|check| (check.place.file.as_ref(), check.place.line)).collect()
    }
}

impl StudentTests {
    /// Requires a test of this function or class, and that all the student's tests pass.
    pub fn new(function: impl Into<String>) -> Self {
        StudentTests { function: function.into(), ..Self::default() }
    }

    /// Sets how many tests there must be.
    #[must_use]
    pub fn at_least(self, tests: usize) -> Self {
        StudentTests { at_least: Some(tests), ..self }
    }

    /// Accepts tests that fail on the student's own code.
    #[must_use]
    pub fn may_fail(self) -> Self {
        StudentTests { may_fail: true, ..self }
    }

    /// Sets the percentage of the statements of the function and its helpers that must run.
    #[must_use]
    pub fn coverage(self, percent: impl Into<f64>) -> Self {
        StudentTests { coverage: percent.into(), ..self }
    }

    /// Sets the lines to type in, for a program that asks for input before its tests run.
    #[must_use]
    pub fn input(self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        StudentTests { input: lines.into_iter().map(Into::into).collect(), ..self }
    }

    /// Requires a test to fail on this wrong version, and gives `hint` if none does.
    #[must_use]
    pub fn catches(mut self, code: impl Into<String>, hint: impl Into<String>) -> Self {
        self.broken.push(Broken { version: Script::Code { code: code.into() }, hint: Some(hint.into()) });
        self
    }

    fn results(&self, report: &Report, broken: Option<&str>) -> Result<Results, GraderError> {
        let is_test = |name: &str| {
            name.ends_with("_test.py")
                || name.ends_with(".py") && name.rsplit('/').next().is_some_and(|own| own.starts_with("test"))
        };
        let files = report
            .submission()
            .files()
            .enumerate()
            .filter(|(index, file)| *index == 0 || is_test(file.name()));
        let files: Vec<_> = files.filter_map(|(_, file)| Some([file.name(), file.text()?])).collect();
        let mut sandbox = report.sandbox();
        sandbox.replace_code("pass").mock_module("pedalier_student_tests", DRIVER).queue_input(&self.input);
        if self.coverage > 0.0 && broken.is_none() {
            sandbox.track_coverage();
        }
        let function = "(lambda *given: __import__('pedalier_student_tests').run(globals(), *given))";
        let run = sandbox.call(function, args![files.clone(), &self.function, broken])?;
        let check = |check: &Value| {
            let [file, line, passed, detail] = check.items()? else { return None };
            let file = file.as_str().filter(|name| files.iter().skip(1).any(|[own, _]| own == name));
            let place = Location {
                line: line.as_int()?.try_into().ok().filter(|line| *line > 0)?,
                span: None,
                file: file.map(str::to_owned),
            };
            Some(Check { place, passed: passed.is_truthy(), detail: detail.as_str()?.to_owned() })
        };
        let parts = run.value.items().unwrap_or_default();
        let checks =
            parts.first().and_then(Value::items).unwrap_or_default().iter().filter_map(check).collect();
        let calls = parts.get(1).and_then(Value::as_int).and_then(|calls| calls.try_into().ok());
        Ok(Results { run, checks, calls })
    }

    fn breach(&self, report: &Report, tree: &Tree) -> Result<Option<Feedback>, GraderError> {
        let own = self.results(report, None)?;
        if !own.run.succeeded() {
            let reason = match own.run.exception() {
                Some(error) => message!("Your tests could not be run: {reason}", reason = &error.message),
                None => "Your tests did not finish. Look for a loop that never ends.".into(),
            };
            return Ok(Some(FAILS.feedback().mistake(reason)));
        }
        let breach =
            self.failing(&own).or_else(|| self.too_few(&own, tree)).or_else(|| self.uncovered(&own, tree));
        if breach.is_some() {
            return Ok(breach);
        }
        let mut missed = Vec::new();
        for broken in &self.broken {
            // Only yes or no comes back from this run, so the student cannot have its code shown.
            let results = self.results(report, Some(broken.version.code()))?;
            if results.run.ending == Ending::Finished && results.failures().is_subset(&own.failures()) {
                missed.push(broken);
            }
        }
        Ok(missed.first().map(|first| {
            let mistake = message!(
                "Your tests still pass when a bug is put into `{name}` on purpose. They catch {caught} of the {all} tried.",
name = &self.function,
caught = self.broken.len() - missed.len(),
all = count(self.broken.len(), "bug"),
            );
            let hint = first.hint.as_deref().unwrap_or("Test each kind of case that the task describes, and the borders between them.");
            UNCAUGHT.feedback().mistake(mistake).hint(hint.to_owned())
        }))
    }

    fn failing(&self, own: &Results) -> Option<Feedback> {
        let check = own.checks.iter().find(|check| !check.passed && !self.may_fail)?;
        let line = crate::code::line_phrase(&check.place);
        let mistake = match check.detail.as_str() {
            "" => message!("Your test on {line} fails.", line = line),
            detail => {
                message!("Your test on {line} fails:{detail}", line = line, detail = Part::block(detail))
            }
        };
        let hint = message!(
            "Work out the right answer by hand, to see whether the test or `{name}` is wrong.",
            name = &self.function
        );
        Some(FAILS.feedback().at(check.place.clone()).mistake(mistake).hint(hint))
    }

    fn too_few(&self, own: &Results, tree: &Tree) -> Option<Feedback> {
        let (found, wanted) =
            (own.checks.len().min(own.calls.unwrap_or(usize::MAX)), self.at_least.unwrap_or(1));
        if found >= wanted {
            return None;
        }
        let say = |template| {
            message!(template, name = &self.function, found = count(found, "test"), wanted = wanted)
        };
        let feedback = TOO_FEW
            .feedback()
            .mistake(say("You have {found} of `{name}`, and this exercise asks for at least {wanted}."));
        let feedback = feedback.hint(say(match found < own.checks.len() {
            true => "A test counts only if it calls `{name}` with arguments that no other test uses.",
            false => "A test is a line such as `assert {name}(...) == ...`, below the function.",
        }));
        // Where the function itself is missing, other tools say so better.
        let is_missing = top_level_bindings(tree, &self.function).is_empty();
        Some(if is_missing { feedback.priority(Category::Style) } else { feedback })
    }

    fn uncovered(&self, own: &Results, tree: &Tree) -> Option<Feedback> {
        let subject = top_level_bindings(tree, &self.function)
            .iter()
            .filter_map(|id| tree.node(*id).statement())
            .next_back();
        let runs_code = |node: &Node<'_>| {
            let is_declaration = matches!(
                node.kind(),
                Kind::Global | Kind::Nonlocal | Kind::Pass | Kind::Try | Kind::ClassDef
            ) || node.kind().is_def()
                || node.is(Kind::AnnAssign) && node.child(Field::Value).is_none()
                || node.is(Kind::Expr)
                    && node.children().all(|value| is_bare_string(value) || value.literal().is_some());
            node.kind().is_statement() && !is_declaration
        };
        let mut statements: Vec<_> =
            reachable(tree, subject).into_iter().flat_map(Node::descendants).filter(runs_code).collect();
        statements.sort_by_key(|statement| statement.id());
        statements.dedup();
        let is_unrun = |statement: &&Node<'_>| {
            own.run.lines.range(statement.line()..=statement.end_line()).next().is_none()
        };
        let unrun: Vec<_> = statements.iter().filter(is_unrun).collect();
        let percent = 100.0 * (statements.len() - unrun.len()) as f64 / statements.len().max(1) as f64;
        let first = unrun.first().filter(|_| percent < self.coverage)?;
        let say = |template| {
            message!(
                template,
                percent = percent as usize,
                wanted = self.coverage.to_string(),
                name = &self.function,
                line = Part::Line(first.line())
            )
        };
        let feedback = UNCOVERED
            .feedback()
            .at(**first)
            .mistake(say("Your tests run {percent}% of `{name}`, and this exercise asks for {wanted}%."));
        Some(feedback.hint(say("No test reaches {line}. Add one with arguments that lead there.")))
    }
}

#[typetag::serde(name = "student_tests")]
impl Tool for StudentTests {
    fn name(&self) -> &'static str {
        "student_tests"
    }

    fn needs(&self) -> &'static [&'static str] {
        &["source"]
    }

    fn stage(&self) -> Stage {
        Stage::Dynamic
    }

    fn announce(&self, context: &mut Context) {
        StandIn::PYTEST.announce(context);
    }

    fn prepare(&mut self, context: &Context) -> Result<(), GraderError> {
        if !is_identifier(&self.function) {
            return Err(GraderError::new(format!("`{}` is not a name", self.function))
                .fix("name the function or class under test"));
        }
        if !(0.0..=100.0).contains(&self.coverage) || self.coverage > 0.0 && self.coverage <= 1.0 {
            return Err(GraderError::new(format!("`coverage` cannot be {}", self.coverage))
                .fix("give a percentage, such as 80"));
        }
        for (index, Broken { version, .. }) in self.broken.iter_mut().enumerate() {
            version.load(context)?;
            if Tree::parse(version.code())
                .is_ok_and(|tree| top_level_bindings(&tree, &self.function).is_empty())
            {
                return Err(GraderError::new(format!("it does not define `{}`", self.function))
                    .within(format!("broken {}", index + 1)));
            }
        }
        self.rule.check()
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        if let Some(tree) = report.tree() {
            let breach = self.breach(report, &tree)?;
            self.rule.judge_as(report, "Your own tests", breach);
        } else if let Some(points) = self.rule.points.filter(|_| has_sections(report.context())) {
            report.add(FAILS.feedback().points(points).muted());
        }
        Ok(())
    }
}
