//! Plots, and the `plot_test` tool.

use pedalier_core::words::{count, shorten};
use pedalier_core::{Component, Context, Feedback, GraderError, Label, Part, Report, Stage, Tool, message};
use pedalier_sandbox::{SandboxReport, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Drawings;
use crate::StandIn;
use crate::verdicts::{check_points, crash, record, test_label};

pub(super) const NO_PLOT: Label = test_label(
    "no_plot",
    "The plot is missing",
    "The program plots nothing, or not the kind of plot asked for.",
);
pub(super) const WRONG_DATA: Label =
    test_label("wrong_plot_data", "The plot shows other data", "A plot does not show the values asked for.");
pub(super) const UNLABELLED: Label = test_label(
    "plot_label_missing",
    "Label your plot",
    "A plot lacks the title, axis label or legend that tells a reader what it shows.",
);
pub(super) const NOT_SHOWN: Label = test_label(
    "plot_not_shown",
    "The plot is never shown",
    "A plot is made, but is neither shown nor saved.",
);

/// How data is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlotKind {
    /// Points joined by a line.
    Line,
    /// Points alone, from `scatter` or from `plot` with a style such as `"o"`.
    Scatter,
    /// Bars, upright or on their side.
    Bar,
    /// From `hist`.
    Histogram,
    /// From `boxplot`.
    Box,
    /// From `pie`.
    Pie,
}

impl PlotKind {
    /// How to say it, and the function that draws it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            PlotKind::Line => ("a line plot", "plot"),
            PlotKind::Scatter => ("a scatter plot", "scatter"),
            PlotKind::Bar => ("a bar chart", "bar"),
            PlotKind::Histogram => ("a histogram", "hist"),
            PlotKind::Box => ("a box plot", "boxplot"),
            PlotKind::Pie => ("a pie chart", "pie"),
        }
    }
}

/// The data of one call such as `plt.plot(x, y)`.
#[derive(Clone, Debug)]
pub struct Series {
    /// How it is drawn.
    pub kind: PlotKind,
    /// The positions, or the labels of a pie's slices. They count from 0 if none were given.
    pub x: Vec<Value>,
    /// The positions as a reader sees them: each by the label of its tick, if one was set.
    pub ticks: Vec<Value>,
    /// The values.
    pub y: Vec<Value>,
    /// Its name in the legend, or nothing.
    pub label: String,
}

/// One set of axes. A text that was not set is empty.
#[derive(Clone, Debug, Default)]
pub struct Plot {
    /// What is drawn on it, in order.
    pub series: Vec<Series>,
    /// Its title, or its figure's.
    pub title: String,
    /// The label of its x axis.
    pub x_label: String,
    /// The label of its y axis.
    pub y_label: String,
    /// Whether it has a legend.
    pub legend: bool,
    /// Whether it was shown or saved with data on it.
    pub shown: bool,
}

impl Plot {
    pub(super) fn read(record: &Value) -> Option<Plot> {
        let series = |series: &Value| {
            let [kind, x, y, label, ticks] = series.items()? else { return None };
            let kind = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(kind.as_str()?);
            let (x, y, label) = (x.items()?.to_vec(), y.items()?.to_vec(), label.as_str()?.to_owned());
            let ticks = ticks.items()?.to_vec();
            (x.len() == y.len() && x.len() == ticks.len()).then_some(Series {
                ticks,
                kind: PlotKind::deserialize(kind).ok()?,
                x,
                y,
                label,
            })
        };
        let text = |key: &str| Some(record.get(key)?.as_str()?.trim().to_owned());
        Some(Plot {
            series: record.get("series")?.items()?.iter().filter_map(series).collect(),
            title: text("title")?,
            x_label: text("x_label")?,
            y_label: text("y_label")?,
            legend: record.get("legend")?.is_truthy(),
            shown: record.get("shown")?.is_truthy(),
        })
    }

    /// Its series of one kind, and before them all joined, as points and bars may be drawn one by one.
    fn candidates(&self, kind: PlotKind) -> Vec<Series> {
        let own: Vec<_> = self.series.iter().filter(|series| series.kind == kind).cloned().collect();
        let join = |mut all: Series, next: Series| {
            all.x.extend(next.x);
            all.ticks.extend(next.ticks);
            all.y.extend(next.y);
            all
        };
        let joins = own.len() > 1 && matches!(kind, PlotKind::Scatter | PlotKind::Bar);
        own.clone().into_iter().reduce(join).filter(|_| joins).into_iter().chain(own).collect()
    }
}

/// Runs a program that uses `matplotlib.pyplot`, and checks a plot that it makes.
///
/// The data, each label asked for, and that the plot is shown or saved, are one test each.
///
/// ```
/// use pedalier_toolkit::{PlotKind, PlotTest};
///
/// let test = PlotTest::new(PlotKind::Bar).x(["Mon", "Tue"]).y([3, 5]).title("").y_label("mm");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlotTest {
    /// The kind of plot.
    kind: PlotKind,
    /// The positions, or the labels of a pie's slices, as a Python list. Without it, any will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<String>,
    /// The values, as a Python list. Without it, any will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<String>,
    /// Words that the title must have, in any case. `""` accepts any title.
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// Words that the label of the x axis must have. `""` accepts any label.
    #[serde(skip_serializing_if = "Option::is_none")]
    x_label: Option<String>,
    /// Words that the label of the y axis must have. `""` accepts any label.
    #[serde(skip_serializing_if = "Option::is_none")]
    y_label: Option<String>,
    /// Whether it must have a legend.
    #[serde(default)]
    legend: bool,
    /// Accepts a plot that is neither shown nor saved, as in a notebook.
    #[serde(default)]
    unshown: bool,
    /// A call to evaluate after importing the program. Without it, the program is run whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<String>,
    /// The lines to type in.
    #[serde(default)]
    input: Vec<String>,
    /// What its tests are worth together. 1 each by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<f64>,
    /// What to try when it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip)]
    wanted: [Option<Vec<Value>>; 2],
}

impl PlotTest {
    /// Requires a plot of this kind, shown or saved.
    pub fn new(kind: PlotKind) -> Self {
        PlotTest {
            kind,
            x: None,
            y: None,
            title: None,
            x_label: None,
            y_label: None,
            legend: false,
            unshown: false,
            call: None,
            input: Vec::new(),
            points: None,
            hint: None,
            wanted: [None, None],
        }
    }

    /// Requires these positions, or labels of a pie's slices.
    #[must_use]
    pub fn x(self, values: impl Into<Value>) -> Self {
        PlotTest { x: Some(values.into().to_string()), ..self }
    }

    /// Requires these values.
    #[must_use]
    pub fn y(self, values: impl Into<Value>) -> Self {
        PlotTest { y: Some(values.into().to_string()), ..self }
    }

    /// Requires a title with these words in it. `""` accepts any.
    #[must_use]
    pub fn title(self, words: impl Into<String>) -> Self {
        PlotTest { title: Some(words.into()), ..self }
    }

    /// Requires a label on the x axis with these words in it. `""` accepts any.
    #[must_use]
    pub fn x_label(self, words: impl Into<String>) -> Self {
        PlotTest { x_label: Some(words.into()), ..self }
    }

    /// Requires a label on the y axis with these words in it. `""` accepts any.
    #[must_use]
    pub fn y_label(self, words: impl Into<String>) -> Self {
        PlotTest { y_label: Some(words.into()), ..self }
    }

    /// Requires a legend.
    #[must_use]
    pub fn legend(self) -> Self {
        PlotTest { legend: true, ..self }
    }

    /// Accepts a plot that is neither shown nor saved, as in a notebook.
    #[must_use]
    pub fn unshown(self) -> Self {
        PlotTest { unshown: true, ..self }
    }

    super::run_options!();

    /// Whether two columns hold the wanted data. Order counts only where it changes the picture.
    fn fits(&self, x: &[Value], y: &[Value]) -> bool {
        let [wanted_x, wanted_y] = &self.wanted;
        if self.wanted.iter().flatten().any(|wanted| wanted.len() != y.len()) {
            return false;
        }
        let agree = |own: usize, wanted: usize| {
            [(wanted_x, x), (wanted_y, y)]
                .iter()
                .all(|(all, given)| all.as_ref().is_none_or(|all| all[wanted] == given[own]))
        };
        if self.kind == PlotKind::Line || self.kind == PlotKind::Bar && wanted_x.is_none() {
            return (0..y.len()).all(|index| agree(index, index)) && !y.is_empty();
        }
        let mut unused: Vec<usize> = (0..y.len()).rev().collect();
        let mut take =
            |wanted| unused.iter().rposition(|own| agree(*own, wanted)).map(|found| unused.remove(found));
        (0..y.len()).all(|wanted| take(wanted).is_some()) && !y.is_empty()
    }

    fn wrong_data(&self, plot: &Plot) -> Option<Feedback> {
        let (kind, function) = self.kind.words();
        let candidates = plot.candidates(self.kind);
        if candidates
            .iter()
            .any(|series| self.fits(&series.x, &series.y) || self.fits(&series.ticks, &series.y))
        {
            return None;
        }
        let Some(series) = candidates.first() else {
            let made = plot.series.first().map_or("nothing", |series| series.kind.words().0);
            let say = |template| message!(template, made = made, kind = kind, function = function);
            let feedback =
                NO_PLOT.feedback().mistake(say("Your program draws {made}, but it should draw {kind}."));
            return Some(feedback.hint(say("Use `plt.{function}`.")));
        };
        let feedback = WRONG_DATA.feedback();
        if self.fits(&series.y, &series.x) {
            let feedback = feedback.mistake("Your plot has its x and y values the wrong way round.");
            return Some(feedback.hint("The x values come first."));
        }
        let columns = [("y", &self.wanted[1], &series.y), ("x", &self.wanted[0], &series.x)];
        let differs = columns.into_iter().find_map(|(axis, wanted, own)| {
            Some((axis, wanted.as_ref().filter(|wanted| *wanted != own)?, own))
        });
        let Some((axis, wanted, own)) = differs else {
            return Some(feedback.mistake("Your plot has no data in it."));
        };
        let listed = |values: &[Value]| Part::block(shorten(&Value::from(values).to_string(), 300));
        let feedback = feedback.mistake(message!(
            "Your plot shows {count}:{own}It should show:{wanted}",
            count = count(own.len(), &format!("{axis} value")),
            own = listed(own),
            wanted = listed(wanted),
        ));
        let is_text = |values: &[Value]| values.first().is_some_and(|first| first.as_str().is_some());
        Some(match is_text(own) && !is_text(wanted) {
            true => feedback.hint("Your values are strings. Turn them into numbers with `float` first."),
            false if candidates.len() > 2 => {
                feedback.hint("Collect all the values first, and plot once, after the loop.")
            }
            false => feedback,
        })
    }

    /// The name of each test, and how `plot` fails it.
    fn tests(&self, plot: &Plot, all: &[Plot]) -> Vec<(&'static str, Option<Feedback>)> {
        type Text = fn(&Plot) -> &String;
        let texts: [(_, _, _, _, Text); 3] = [
            ("The plot's title", "title", "title", &self.title, |plot| &plot.title),
            ("The label of the x axis", "label on its x axis", "xlabel", &self.x_label, |plot| &plot.x_label),
            ("The label of the y axis", "label on its y axis", "ylabel", &self.y_label, |plot| &plot.y_label),
        ];
        let mut tests = vec![("The plot's data", self.wrong_data(plot))];
        for (name, noun, function, wanted, text) in texts {
            let Some(wanted) = wanted else { continue };
            let say = |template| {
                message!(
                    template,
                    name = name,
                    noun = noun,
                    function = function,
                    own = text(plot),
                    wanted = wanted
                )
            };
            let is_late = all.iter().any(|other| other.series.is_empty() && !text(other).is_empty());
            let failure = if text(plot).is_empty() {
                let hint = if is_late {
                    "Call `plt.{function}` before `plt.show`, not after."
                } else {
                    "Call `plt.{function}(\"...\")`."
                };
                Some(UNLABELLED.feedback().mistake(say("Your plot has no {noun}.")).hint(say(hint)))
            } else {
                let lacks = !text(plot).to_lowercase().contains(&wanted.to_lowercase());
                lacks.then(|| {
                    UNLABELLED.feedback().mistake(say("{name} is `{own}`, but it should mention `{wanted}`."))
                })
            };
            tests.push((name, failure));
        }
        let lack = |label: Label, mistake: &'static str, hint: &'static str| {
            label.feedback().mistake(Component::from(mistake)).hint(hint)
        };
        if self.legend {
            let failure = lack(
                UNLABELLED,
                "Your plot has no legend.",
                "Give each series a `label`, and call `plt.legend()`.",
            );
            tests.push(("The plot's legend", (!plot.legend).then_some(failure)));
        }
        if !self.unshown {
            let failure = lack(
                NOT_SHOWN,
                "Your plot is never shown.",
                "Call `plt.show()`, with its brackets, after you have drawn it.",
            );
            tests.push(("The plot is shown", (!plot.shown).then_some(failure)));
        }
        tests
    }
}

pedalier_core::tool_schema!("plot_test" => PlotTest);

#[typetag::serde(name = "plot_test")]
impl Tool for PlotTest {
    fn name(&self) -> &'static str {
        "plot_test"
    }

    fn stage(&self) -> Stage {
        Stage::Dynamic
    }

    fn announce(&self, context: &mut Context) {
        super::announce(context, &StandIn::MATPLOTLIB, self.call.as_ref());
    }

    fn prepare(&mut self, _: &Context) -> Result<(), GraderError> {
        let list = |text: &String| {
            let error =
                || GraderError::new(format!("`{text}` is not a list")).fix("write it as in Python: `[1, 2]`");
            text.parse::<Value>()?.items().map(<[Value]>::to_vec).ok_or_else(error)
        };
        self.wanted = [self.x.as_ref().map(list).transpose()?, self.y.as_ref().map(list).transpose()?];
        if matches!(&self.wanted, [Some(x), Some(y)] if x.len() != y.len()) {
            return Err(GraderError::new("`x` and `y` differ in length").fix("give one `x` for each `y`"));
        }
        check_points(self.points).and(super::check_call(self.call.as_ref()))
    }

    fn run(&self, report: &mut Report) -> Result<(), GraderError> {
        let mut sandbox = report.sandbox();
        let run = super::perform(&mut sandbox, self.call.as_ref(), &self.input)?;
        let crash = crash(&run, report);
        let plots = if crash.is_none() { sandbox.plots()? } else { Vec::new() };
        // Of several plots, the one that does best is taken for the answer.
        let failures = |tests: &Vec<(_, Option<Feedback>)>| {
            (tests[0].1.is_some(), tests.iter().filter(|test| test.1.is_some()).count())
        };
        let drawn = plots.iter().filter(|plot| !plot.series.is_empty());
        let tests = drawn.map(|plot| self.tests(plot, &plots)).min_by_key(failures).unwrap_or_else(|| {
            let tests = self.tests(&Plot::default(), &[]);
            let reason = crash.or_else(|| tests[0].1.clone());
            tests.into_iter().map(|(name, _)| (name, reason.clone())).collect()
        });
        let each = self.points.map_or(1.0, |points| points / tests.len() as f64);
        tests.into_iter().for_each(|(name, failure)| record(report, name, each, failure, self.hint.as_ref()));
        Ok(())
    }
}
