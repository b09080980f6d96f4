//! The `compare_with_solution` tool.

mod domain;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use fastrand::Rng;
use pedalier_core::words::shorten;
use pedalier_core::{Component, Context, Feedback, GraderError, Label, Part, Report, Stage, Tool, message};
use pedalier_sandbox::{Assertion, Ending, Run, Sandbox, SandboxReport, Value};
use pedalier_source::Tree;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::domain::MAX_GENERATED_LENGTH;
use self::domain::{Domain, Draw};
use crate::script::{Script, solution_failed};
use crate::verdicts::{check_points, crash, record, test_label};

/// How many inputs are tried, unless a grader says otherwise.
pub const DEFAULT_TRIES: usize = 200;

/// The most inputs that a grader may ask for. Past it, the grader is refused.
pub const MAX_TRIES: usize = 10_000;

/// The most smaller inputs that are tried after a difference. Past it, the smallest so far is shown.
pub const MAX_SHRINK_STEPS: usize = 400;

pub(crate) const WRONG_CHANGE: Label = test_label(
    "wrong_change_to_argument",
    "The argument is not changed as asked",
    "A function that should change its argument in place leaves it in another state than the solution does.",
);

/// Compares the submission with a solution on generated inputs, and shows the smallest on which
/// they differ. Inputs on which the solution raises an exception are left out.
///
/// ```
/// use pedalier_toolkit::CompareWithSolution;
///
/// let test = CompareWithSolution::new("def total(xs):\n    return sum(xs)").function("total", ["list(int(-9, 9))"]);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompareWithSolution {
    /// The right program.
    solution: Script,
    /// The function to call. Without it, the program is run whole and the arguments are typed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    function: Option<String>,
    /// The values that each argument may take, such as `int(1, 9)` or `list(str('ab'), 0, 5)`.
    arguments: Vec<String>,
    /// How many inputs to try. 200 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    tries: Option<usize>,
    /// How far a number may be from the solution's. Rounding errors are always allowed for.
    #[serde(default)]
    tolerance: f64,
    /// What it is worth. 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<f64>,
    /// What to try when it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip)]
    domain: Option<Domain>,
    /// The numbers at which the solution may change its behaviour.
    #[serde(skip)]
    notable: Vec<i64>,
    #[serde(skip)]
    reference: OnceLock<Reference>,
}

/// What the solution does. Only the kinds of effect that it ever has are compared.
#[derive(Clone, Debug)]
struct Reference {
    /// The inputs, the smallest first, with the solution's run on each.
    cases: Vec<(Draw, Run)>,
    returns: bool,
    prints: bool,
    /// Whether it works by changing its arguments.
    changes: bool,
    tolerance: f64,
}

impl Reference {
    fn of(mut cases: Vec<(Draw, Run)>, tolerance: f64) -> Result<Reference, GraderError> {
        cases.sort_by_cached_key(|(draw, _)| draw.weight());
        let ever = |test: fn(&Run) -> bool| cases.iter().any(|(_, run)| test(run));
        let (returns, prints) = (ever(|run| !run.value.is_none()), ever(|run| !run.output.is_empty()));
        let changes = !returns && ever(|run| run.arguments.iter().any(|(before, after)| before != after));
        match returns || prints || changes {
            true => Ok(Reference { cases, returns, prints, changes, tolerance }),
            false => Err(GraderError::new("the solution returns, prints and changes nothing")),
        }
    }

    /// The first claim about `own` that fails.
    fn failed_claim<'r>(&self, own: &'r Run, wanted: &Run) -> Option<Assertion<'r>> {
        let is_near = self.tolerance > 0.0 && own.is_near(&wanted.value, self.tolerance).holds();
        let value = (self.returns && !is_near).then(|| own.equals(&wanted.value));
        let claims = [value, self.prints.then(|| own.prints(&wanted.output)), Some(own.finishes())];
        claims.into_iter().flatten().find(|claim| !claim.holds())
    }

    fn wrong_change(&self, own: &Run, wanted: &Run) -> Option<Feedback> {
        let mut pairs = wanted.arguments.iter().zip(&own.arguments).filter(|_| self.changes);
        let ((_, wanted), (_, after)) = pairs.find(|((_, wanted), (_, after))| wanted != after)?;
        let shown = |value: &Value| shorten(&value.to_string(), 300);
        Some(WRONG_CHANGE.feedback().mistake(message!(
            "After `{call}`, the argument should be `{wanted}`, but it is `{after}`.",
            call = shorten(&own.code, 300),
            wanted = shown(wanted),
            after = shown(after),
        )))
    }

    fn differs(&self, own: &Run, wanted: &Run) -> bool {
        self.failed_claim(own, wanted).is_some() || self.wrong_change(own, wanted).is_some()
    }
}

/// One input on which the programs differ.
struct Difference {
    draw: Draw,
    wanted: Run,
    own: Run,
}

impl CompareWithSolution {
    /// Compares with this Python code. Say how with [`function`](Self::function) or [`input`](Self::input).
    pub fn new(solution: impl Into<String>) -> Self {
        CompareWithSolution {
            solution: Script::Code { code: solution.into() },
            function: None,
            arguments: Vec::new(),
            tries: None,
            tolerance: 0.0,
            points: None,
            hint: None,
            domain: None,
            notable: Vec::new(),
            reference: OnceLock::new(),
        }
    }

    /// Calls this function, with arguments such as `int(1, 9)` or `list(str('ab'), 0, 5)`.
    #[must_use]
    pub fn function(
        self,
        name: impl Into<String>,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        CompareWithSolution { function: Some(name.into()), ..self.input(arguments) }
    }

    /// Runs the program whole, and types in a value of each of these kinds, one to a line.
    #[must_use]
    pub fn input(self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        CompareWithSolution { arguments: lines.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets how many inputs to try.
    #[must_use]
    pub fn tries(self, tries: usize) -> Self {
        CompareWithSolution { tries: Some(tries), ..self }
    }

    /// Lets numbers be this far from the solution's.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        CompareWithSolution { tolerance, ..self }
    }

    crate::verdicts::test_options!();

    fn arguments_of(&self, draw: &Draw) -> Option<Vec<Value>> {
        Some(self.domain.as_ref()?.value(draw)?.items()?.to_vec())
    }

    /// What a program does on one input, unless the draw stands for none.
    fn attempt(&self, sandbox: &mut Sandbox, draw: &Draw) -> Result<Option<Run>, GraderError> {
        let attempt = |arguments: Vec<Value>| match &self.function {
            Some(function) => sandbox.call(function, arguments),
            None => sandbox.queue_input(typed(&arguments)).run(),
        };
        self.arguments_of(draw).map(attempt).transpose()
    }

    fn reference(&self, context: &Context, domain: &Domain) -> Result<&Reference, GraderError> {
        if let Some(known) = self.reference.get() {
            return Ok(known);
        }
        let (tries, mut rng) = (self.tries.unwrap_or(DEFAULT_TRIES), Rng::with_seed(0));
        let draws = domain.all(tries).unwrap_or_else(|| {
            let boundaries = domain.boundaries(&mut rng, &self.notable).into_iter().take(tries / 2);
            boundaries
                .chain(std::iter::repeat_with(|| domain.draw(&mut rng, &self.notable)))
                .take(20 * tries)
                .collect()
        });
        let (mut solution, mut seen) = (self.solution.sandbox(context), BTreeSet::new());
        let (mut cases, mut refusal) = (Vec::new(), None);
        for draw in draws.into_iter().filter(|draw| seen.insert(draw.clone())) {
            match self.attempt(&mut solution, &draw)? {
                Some(run) if run.succeeded() && run.value != run.value.clone() => {
                    let error = GraderError::new(format!("the solution's `{}` cannot be compared", run.code));
                    return Err(
                        error.fix("have it return plain data, such as numbers, strings, lists and dicts")
                    );
                }
                Some(run) if run.succeeded() => cases.push((draw, run)),
                Some(run) if run.exception().is_none() => return Err(solution_failed(&run)),
                other => refusal = other.or(refusal),
            }
            if cases.len() == tries {
                break;
            }
        }
        if cases.is_empty() {
            return Err(refusal
                .as_ref()
                .map_or_else(|| GraderError::new("no input fits `arguments`"), solution_failed));
        }
        let reference = Reference::of(cases, self.tolerance)?;
        Ok(self.reference.get_or_init(|| reference))
    }

    fn shrink(
        &self,
        reference: &Reference,
        mut found: Difference,
        student: &mut Sandbox,
        context: &Context,
    ) -> Result<Difference, GraderError> {
        let simpler = |draw: &Draw| {
            self.domain
                .iter()
                .flat_map(|domain| domain.simpler(draw, &self.notable))
                .collect::<Vec<_>>()
                .into_iter()
        };
        let is_stuck =
            |run: &Run| matches!(run.ending, Ending::Stopped(..) | Ending::Died | Ending::Refused { .. });
        let (mut solution, mut seen, mut waiting) =
            (self.solution.sandbox(context), BTreeSet::new(), simpler(&found.draw));
        let mut stuck = is_stuck(&found.own);
        while let Some(draw) = waiting.next().filter(|_| seen.len() < MAX_SHRINK_STEPS && !stuck) {
            if seen.insert(draw.clone())
                && let Some(wanted) = self.attempt(&mut solution, &draw)?.filter(Run::succeeded)
                && let Some(own) = self.attempt(student, &draw)?.filter(|own| reference.differs(own, &wanted))
            {
                (stuck, waiting) = (is_stuck(&own), simpler(&draw));
                found = Difference { draw, wanted, own };
            }
        }
        Ok(found)
    }

    fn explain(
        &self,
        reference: &Reference,
        found: &Difference,
        report: &Report,
    ) -> Result<Option<Feedback>, GraderError> {
        let Difference { draw, wanted, own } = found;
        let Some(claim) = reference.failed_claim(own, wanted) else {
            return Ok(reference.wrong_change(own, wanted));
        };
        // A copy of the report lends the sandbox's wording, and leaves the test to be recorded here.
        let mut copy = report.clone();
        copy.feedback_mut().clear();
        copy.assert(claim);
        let explanation = crash(own, report).or(copy.feedback_mut().pop());
        // The grader may suppress that explanation, but the test still fails.
        let mut feedback = explanation.unwrap_or_else(|| WRONG_CHANGE.feedback().muted());
        feedback.tool = "".into();
        if self.function.is_none() && !matches!(own.ending, Ending::Refused { .. }) {
            let lines = typed(&self.arguments_of(draw).unwrap_or_default()).join("\n");
            let typed = message!("This was typed in:{input}", input = Part::block(shorten(&lines, 300)));
            feedback.mistakes = Component::List(vec![typed, feedback.mistakes]);
        } else if own.succeeded()
            && self
                .attempt(&mut report.sandbox(), draw)?
                .is_some_and(|fresh| !reference.differs(&fresh, wanted))
        {
            feedback.hints = "This call goes wrong only after other calls. Look for a global variable or a default value that keeps data between them.".into();
        }
        Ok(Some(feedback))
    }
}

/// The lines that stand for arguments at a keyboard. A list takes a line for each item.
fn typed(arguments: &[Value]) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let line = |value: &Value| {
        value
            .items()
            .map_or_else(|| word(value), |items| items.iter().map(word).collect::<Vec<_>>().join(" "))
    };
    let lines = |value: &Value| match value {
        Value::List(items) => items.iter().map(line).collect(),
        _ => vec![line(value)],
    };
    arguments.iter().flat_map(lines).collect()
}

pedalier_core::tool_schema!("compare_with_solution" => CompareWithSolution);

#[typetag::serde(name = "compare_with_solution")]
impl Tool for CompareWithSolution {
    fn name(&self) -> &'static str {
        "compare_with_solution"
    }

    fn stage(&self) -> Stage {
        Stage::Dynamic
    }

    fn announce(&self, context: &mut Context) {
        context.announce::<pedalier_core::TestCalls>().hidden.extend(self.function.clone());
    }

    fn prepare(&mut self, context: &Context) -> Result<(), GraderError> {
        if self.arguments.is_empty() {
            return Err(GraderError::new("there is nothing to generate")
                .fix("describe each argument, as in `int(1, 9)`"));
        }
        if self.tries.is_some_and(|tries| !(1..=MAX_TRIES).contains(&tries)) {
            return Err(GraderError::new("`tries` is out of range").fix(format!("give 1 to {MAX_TRIES}")));
        }
        check_points(self.points)?;
        self.solution.load(context)?;
        let tree = Tree::parse(self.solution.code()).map_err(GraderError::new)?;
        if let Some(name) =
            self.function.as_ref().filter(|name| name.split('.').any(|part| tree.symbol(part).is_none()))
        {
            return Err(GraderError::new(format!("the solution has no `{name}`")).fix("check `function`"));
        }
        let numbers: BTreeSet<_> =
            tree.root().descendants().filter_map(|node| node.as_int()).chain([0, 10]).collect();
        self.notable = numbers.into_iter().collect();
        self.domain = Some(Domain::Tuple(
            self.arguments.iter().map(|text| Domain::parse(text)).collect::<Result<_, _>>()?,
        ));
        Ok(())
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        let (context, Some(domain)) = (report.context(), &self.domain) else { return Ok(()) };
        let reference = self.reference(context, domain)?;
        let (mut student, mut failure) = (report.sandbox(), None);
        let loaded = if self.function.is_some() { crash(&student.import()?, report) } else { None };
        for (draw, wanted) in reference.cases.iter().take_while(|_| loaded.is_none()) {
            if let Some(own) = self.attempt(&mut student, draw)?.filter(|own| reference.differs(own, wanted))
            {
                let found = Difference { draw: draw.clone(), wanted: wanted.clone(), own };
                failure =
                    self.explain(reference, &self.shrink(reference, found, &mut student, context)?, report)?;
                break;
            }
        }
        let name = format!("{} on many inputs", self.function.as_deref().unwrap_or("The program"));
        record(report, &name, self.points.unwrap_or(1.0), loaded.or(failure), self.hint.as_ref());
        Ok(())
    }
}
