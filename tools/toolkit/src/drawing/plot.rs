//! What a program plotted.

use pedalier_sandbox::Value;
use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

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
    pub(super) fn words(self) -> (&'static str, &'static str) {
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

impl Series {
    fn read(record: &Value) -> Option<Series> {
        let [kind, x, y, label, ticks] = record.items()? else { return None };
        let kind: StrDeserializer<'_, Error> = kind.as_str()?.into_deserializer();
        let series = Series {
            kind: PlotKind::deserialize(kind).ok()?,
            x: x.items()?.to_vec(),
            ticks: ticks.items()?.to_vec(),
            y: y.items()?.to_vec(),
            label: label.as_str()?.to_owned(),
        };
        (series.x.len() == series.y.len() && series.x.len() == series.ticks.len()).then_some(series)
    }

    /// The two as one, if they look like one: points, bars, or a line that goes on where this ends.
    fn joined(mut self, next: &Series) -> Option<Series> {
        let shared = match self.kind {
            PlotKind::Scatter | PlotKind::Bar => 0,
            PlotKind::Line if (self.x.last()?, self.y.last()?) == (next.x.first()?, next.y.first()?) => 1,
            _ => return None,
        };
        self.x.extend_from_slice(&next.x[shared..]);
        self.ticks.extend_from_slice(&next.ticks[shared..]);
        self.y.extend_from_slice(&next.y[shared..]);
        Some(self)
    }
}

impl Plot {
    pub(super) fn read(record: &Value) -> Option<Plot> {
        let text = |key: &str| Some(record.get(key)?.as_str()?.trim().to_owned());
        Some(Plot {
            series: record.get("series")?.items()?.iter().filter_map(Series::read).collect(),
            title: text("title")?,
            x_label: text("x_label")?,
            y_label: text("y_label")?,
            legend: record.get("legend")?.is_truthy(),
            shown: record.get("shown")?.is_truthy(),
        })
    }

    /// Its series of one kind, and before them all joined, as a plot may be drawn piece by piece.
    pub(super) fn candidates(&self, kind: PlotKind) -> Vec<Series> {
        let own: Vec<_> = self.series.iter().filter(|series| series.kind == kind).cloned().collect();
        let whole = match &own[..] {
            [first, rest @ ..] if !rest.is_empty() => rest.iter().try_fold(first.clone(), Series::joined),
            _ => None,
        };
        whole.into_iter().chain(own).collect()
    }
}
