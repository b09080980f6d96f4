//! How often a loop over a `range` runs.

use pedalier_source::Op;

use crate::align::Alignment;
use crate::shape::Item;

/// A value of the form `base + offset`.
#[derive(Clone, Copy)]
struct Bound<'s> {
    base: Option<Item<'s>>,
    offset: i128,
}

impl<'s> Bound<'s> {
    fn of(mut item: Item<'s>) -> Self {
        let mut offset = 0;
        while let Some(sign) =
            [(Op::Add, 1), (Op::Sub, -1)].into_iter().find(|(op, _)| item.op() == Some(*op))
            && let Some((left, right)) = item.operands()
            && let Some(number) = right.as_int()
        {
            (item, offset) = (left, offset + sign.1 * i128::from(number));
        }
        match item.as_int() {
            Some(number) => Bound { base: None, offset: offset + i128::from(number) },
            None => Bound { base: Some(item), offset },
        }
    }

    /// How much more the student's value is than the solution's, if that is always the same.
    fn excess(self, wanted: Bound<'_>, alignment: &Alignment<'_>) -> Option<i128> {
        let same_base = match (self.base, wanted.base) {
            (Some(mine), Some(theirs)) => alignment.same(mine, theirs),
            (mine, theirs) => mine.is_none() && theirs.is_none(),
        };
        same_base.then_some(self.offset - wanted.offset)
    }
}

/// A call of `range` whose step is a number.
#[derive(Clone, Copy)]
pub(super) struct Range<'s> {
    start: Bound<'s>,
    stop: Bound<'s>,
    step: i128,
}

impl<'s> Range<'s> {
    pub fn of(call: Item<'s>) -> Option<Self> {
        let mut arguments = call.calls("range").then(|| call.children())?;
        let first = Bound::of(arguments.next()?);
        let zero = Bound { base: None, offset: 0 };
        let (start, stop) = arguments.next().map_or((zero, first), |stop| (first, Bound::of(stop)));
        let step = arguments.next().map_or(Some(1), Item::as_int).filter(|step| *step != 0)?.into();
        arguments.next().is_none().then_some(Range { start, stop, step })
    }

    /// How many values it has, if all its arguments are numbers.
    pub fn passes(self) -> Option<i128> {
        let span = (self.stop.offset - self.start.offset) * self.step.signum();
        (self.start.base.is_none() && self.stop.base.is_none())
            .then(|| (span.max(0) + self.step.abs() - 1) / self.step.abs())
    }

    /// How many more values the student's range has than the solution's, if that can be told.
    pub fn extra_passes(self, wanted: Range<'_>, alignment: &Alignment<'_>) -> Option<i128> {
        if let Some((mine, theirs)) = self.passes().zip(wanted.passes()) {
            return Some(mine - theirs);
        }
        let longer =
            self.stop.excess(wanted.stop, alignment)? - self.start.excess(wanted.start, alignment)?;
        (self.step == wanted.step && self.step.abs() == 1).then_some(longer * self.step)
    }

    /// Whether both start with the same value and go on in the same steps.
    pub fn starts_like(self, wanted: Range<'_>, alignment: &Alignment<'_>) -> bool {
        self.step == wanted.step && self.start.excess(wanted.start, alignment) == Some(0)
    }
}
