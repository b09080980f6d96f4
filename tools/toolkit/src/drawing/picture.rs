//! A turtle drawing, compared by how it looks and not by how it was drawn.

use std::collections::BTreeSet;

use pedalier_sandbox::Value;
use rustc_hash::FxHashSet;

/// How many steps apart two lines may be and always count as the same. Three times as far, they never do.
pub const DRAWING_TOLERANCE: f64 = 1.0;

/// The most points along a drawing's lines that are compared. A longer drawing is compared more coarsely.
pub const MAX_DRAWING_SAMPLES: usize = 200_000;

type Point = (f64, f64);

/// One straight stroke. A circle is many short ones, and a dot is one of no length.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Where it starts.
    pub from: (f64, f64),
    /// Where it ends.
    pub to: (f64, f64),
    /// Its colour: a name in lower case, or `#rrggbb`.
    pub color: String,
    /// Its width.
    pub width: f64,
}

impl Line {
    /// Its length in steps.
    pub fn length(&self) -> f64 {
        (self.to.0 - self.from.0).hypot(self.to.1 - self.from.1)
    }

    fn direction(&self) -> f64 {
        (self.to.1 - self.from.1).atan2(self.to.0 - self.from.0)
    }
}

/// All that the turtles of a program drew.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// The strokes, turtle by turtle.
    pub lines: Vec<Line>,
    /// The colour of each filled shape.
    pub fills: Vec<String>,
    /// What was written.
    pub texts: Vec<String>,
}

impl Picture {
    pub(super) fn read(marks: &[Value]) -> Picture {
        let mut picture = Picture::default();
        for mark in marks.iter().filter_map(Value::items) {
            let [Value::Str(kind), Value::Str(text), numbers @ ..] = mark else { continue };
            let numbers: Vec<f64> =
                numbers.iter().filter_map(Value::as_float).filter(|one| one.abs() < 1e12).collect();
            let line = |from, to, width| Line { from, to, color: text.clone(), width };
            match (kind.as_str(), &numbers[..]) {
                ("line", &[a, b, c, d, width]) => picture.lines.push(line((a, b), (c, d), width)),
                ("dot", &[x, y, size]) => picture.lines.push(line((x, y), (x, y), size)),
                ("fill", _) => picture.fills.push(text.clone()),
                ("text", _) => picture.texts.push(text.clone()),
                _ => {}
            }
        }
        picture
    }

    /// The length of all its strokes together.
    pub fn length(&self) -> f64 {
        self.lines.iter().map(Line::length).sum()
    }

    /// Its width and height.
    pub fn size(&self) -> (f64, f64) {
        let (low, high) = self.corners();
        (high.0 - low.0, high.1 - low.1)
    }

    /// The colours of its strokes and fills.
    pub fn colors(&self) -> BTreeSet<&str> {
        self.lines.iter().map(|line| &line.color).chain(&self.fills).map(String::as_str).collect()
    }

    /// Whether it has a stroke wherever `other` has one, of any colour.
    pub fn covers(&self, other: &Picture) -> bool {
        let longest = self.length().max(other.length());
        let size = DRAWING_TOLERANCE.max(2.0 * longest / MAX_DRAWING_SAMPLES as f64);
        let inked: FxHashSet<_> = self.cells(size).collect();
        let around =
            |(x, y)| [0, -1, 1].into_iter().flat_map(move |dx| [0, -1, 1].map(|dy| (x + dx, y + dy)));
        other.cells(size).all(|cell| around(cell).any(|near| inked.contains(&near)))
    }

    /// Whether the two have their strokes in the same places.
    pub fn looks_like(&self, other: &Picture) -> bool {
        self.is_as_large_as(other) && self.covers(other) && other.covers(self)
    }

    pub(super) fn is_as_large_as(&self, other: &Picture) -> bool {
        let (own, other) = (self.size(), other.size());
        (own.0 - other.0).abs().max((own.1 - other.1).abs()) <= 3.0 * DRAWING_TOLERANCE
    }

    /// The squares of a grid that its strokes pass through.
    fn cells(&self, size: f64) -> impl Iterator<Item = (i64, i64)> {
        self.lines.iter().flat_map(move |line| {
            let steps = (2.0 * line.length() / size).ceil().max(1.0);
            let cell = move |from: f64, to: f64, step: u32| {
                ((from + (to - from) * f64::from(step) / steps) / size).round() as i64
            };
            (0..=steps as u32)
                .map(move |step| (cell(line.from.0, line.to.0, step), cell(line.from.1, line.to.1, step)))
        })
    }

    fn corners(&self) -> (Point, Point) {
        let ends = self.lines.iter().flat_map(|line| [line.from, line.to]).map(|end| (end, end));
        let widen = |(low, high): (Point, Point), ((x, y), _): (Point, Point)| {
            ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
        };
        ends.reduce(widen).unwrap_or_default()
    }

    /// Its strokes, with every point changed.
    pub(super) fn map(&self, change: impl Fn(Point) -> Point) -> Picture {
        let line = |line: &Line| Line { from: change(line.from), to: change(line.to), ..line.clone() };
        Picture { lines: self.lines.iter().map(line).collect(), ..Picture::default() }
    }

    /// Its strokes, moved so that their middle is that of `other`.
    pub(super) fn moved_onto(&self, other: &Picture) -> Picture {
        let middle = |(low, high): (Point, Point)| (low.0.midpoint(high.0), low.1.midpoint(high.1));
        let (from, to) = (middle(self.corners()), middle(other.corners()));
        self.map(|(x, y)| (x - from.0 + to.0, y - from.1 + to.1))
    }

    /// Whether it can be turned, mirrored and moved to look like `other`.
    pub(super) fn turns_into(&self, other: &Picture) -> bool {
        const MAX_DIRECTIONS: usize = 360;
        let Some(longest) = self.lines.iter().max_by(|a, b| a.length().total_cmp(&b.length())) else {
            return false;
        };
        let mut seen = BTreeSet::new();
        let is_new = |direction: &f64| seen.insert((direction.to_degrees() * 10.0).round() as i64);
        let both_ways =
            other.lines.iter().flat_map(|line| [line.direction(), line.direction() + std::f64::consts::PI]);
        both_ways.filter(is_new).take(MAX_DIRECTIONS).any(|direction| {
            [1.0, -1.0].into_iter().any(|flip| {
                let (sin, cos) = (direction - flip * longest.direction()).sin_cos();
                let turned = self.map(|(x, y)| (x * cos - flip * y * sin, x * sin + flip * y * cos));
                turned.is_as_large_as(other) && turned.moved_onto(other).looks_like(other)
            })
        })
    }
}
