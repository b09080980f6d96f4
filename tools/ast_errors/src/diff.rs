//! The comparison of one program with one solution.

use std::cell::OnceCell;

use pedalier_source::{NodeId, VariableId};

use crate::align::Alignment;
use crate::distance::{self, Cell};
use crate::findings::{self, Fault, Finding};
use crate::shape::{Item, Shape};

/// One step of an edit script, in terms of the two syntax trees.
///
/// The script is over labelled trees, so several steps can name one syntax node: `x += 1` is an
/// assignment and an operation, and a loop also stands for its `Condition:` and `Body:`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The student's node is the solution's.
    Keep(NodeId, NodeId),
    /// The student's node is to be relabelled as the solution's.
    Update(NodeId, NodeId),
    /// The student's node is to go.
    Delete(NodeId),
    /// The solution's node is to be added.
    Insert(NodeId),
}

/// One of the student's statements and the solution's that it stands for, in whatever place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatementPair {
    /// The student's statement.
    pub student: NodeId,
    /// The solution's statement.
    pub solution: NodeId,
    /// Whether they mean the same, apart from the blocks that they hold.
    pub same: bool,
}

/// How a student's program differs from a solution.
///
/// Making one pairs statements and variables, which is all that [`findings`](Self::findings) need.
/// The costlier edit distance is only worked out when it is asked for.
///
/// ```
/// use pedalier_ast_errors::{Diff, FaultClass, Shape};
///
/// let student = Shape::parse("for step in range(5):\n    avancer(step)")?;
/// let solution = Shape::parse("for k in range(4):\n    avancer(k)")?;
/// let diff = Diff::new(&student, &solution);
/// assert_eq!(diff.distance(), Some(1));
/// assert_eq!(diff.findings()[0].class(), FaultClass::LoopOffByOneError);
/// # Ok::<(), pedalier_core::GraderError>(())
/// ```
pub struct Diff<'s> {
    pub(crate) alignment: Alignment<'s>,
    distance: OnceCell<Option<usize>>,
    steps: OnceCell<Option<Vec<Step<'s>>>>,
}

/// A node of the student's and the solution's that it becomes. One of them may be absent.
pub(crate) type Step<'s> = (Option<Item<'s>>, Option<Item<'s>>);

impl<'s> Diff<'s> {
    /// Compares two shapes.
    pub fn new(student: &'s Shape, solution: &'s Shape) -> Self {
        Diff {
            alignment: Alignment::of(student, solution),
            distance: OnceCell::new(),
            steps: OnceCell::new(),
        }
    }

    /// The solution that the program is compared with.
    pub fn solution(&self) -> &'s Shape {
        self.alignment.solution
    }

    /// The student's faults, the likeliest cause first. None if it is a harmless rewrite.
    pub fn findings(&self) -> Vec<Finding> {
        self.faults().iter().map(Fault::finding).collect()
    }

    pub(crate) fn faults(&self) -> Vec<Fault<'s>> {
        findings::find(&self.alignment)
    }

    /// Each of the student's variables, with the solution's that plays the same role. A variable
    /// that several loops take turns with can be in several pairs.
    pub fn variables(&self) -> Vec<(VariableId, VariableId)> {
        let Alignment { student, solution, roles, .. } = &self.alignment;
        let pairs = student.roles.iter().zip(roles);
        pairs
            .filter_map(|(mine, theirs)| Some((mine.variable, solution.roles[(*theirs)?].variable)))
            .collect()
    }

    /// The statements that stand for each other. Any other is extra, missing, or does nothing.
    pub fn statements(&self) -> Vec<StatementPair> {
        let pairs = self.alignment.pairs().map(|(written, wanted)| StatementPair {
            student: written.source().id(),
            solution: wanted.source().id(),
            same: self.alignment.same_head(written, wanted),
        });
        pairs.collect()
    }

    /// The edit distance between the labelled trees, with variables named by role. `None` past
    /// [`MAX_NODE_PAIRS`](crate::MAX_NODE_PAIRS) or [`MAX_DISTANCE_STEPS`](crate::MAX_DISTANCE_STEPS).
    pub fn distance(&self) -> Option<usize> {
        *self.distance.get_or_init(|| {
            let (student, solution) = self.cells();
            distance::distance(&student, &solution)
        })
    }

    /// A shortest edit script, in pre-order. `None` where the [`distance`](Self::distance) is.
    pub fn edits(&self) -> Option<Vec<Edit>> {
        let id = |item: Item<'_>| item.source().id();
        let edit = |step: Step<'_>| match step {
            (Some(old), Some(new)) if self.is_relabelled(old, new) => Some(Edit::Update(id(old), id(new))),
            (Some(old), Some(new)) => Some(Edit::Keep(id(old), id(new))),
            (old, new) => old.map(id).map(Edit::Delete).or(new.map(id).map(Edit::Insert)),
        };
        Some(self.steps()?.iter().copied().filter_map(edit).collect())
    }

    pub(crate) fn steps(&self) -> Option<&[Step<'s>]> {
        self.steps.get_or_init(|| self.shortest_script()).as_deref()
    }

    fn shortest_script(&self) -> Option<Vec<Step<'s>>> {
        let (student, solution) = self.cells();
        let mapping = distance::mapping(&student, &solution)?;
        let (mut steps, mut wanted) = (Vec::new(), self.alignment.solution.items().peekable());
        for (old, new) in self.alignment.student.items().zip(mapping) {
            while let Some(inserted) = wanted.next_if(|item| Some(item.index()) < new) {
                steps.push((None, Some(inserted)));
            }
            steps.push((Some(old), new.and_then(|_| wanted.next())));
        }
        steps.extend(wanted.map(|inserted| (None, Some(inserted))));
        Some(steps)
    }

    pub(crate) fn is_relabelled(&self, old: Item<'_>, new: Item<'_>) -> bool {
        self.student_label(old) != self.alignment.solution_label(new)
    }

    /// A name that the student never sets keeps its spelling here, as the lower bounds assume.
    fn student_label(&self, item: Item<'_>) -> u64 {
        match item.own_role() {
            Some(_) => self.alignment.student_label(item),
            None => item.label_with(|role| item.shape().blind_identity(role)),
        }
    }

    fn cells(&self) -> (Vec<Cell>, Vec<Cell>) {
        let cell =
            |item: Item<'_>, label| Cell { label, size: item.size() as u32, family: item.sort() as u8 };
        let Alignment { student, solution, .. } = self.alignment;
        (
            student.items().map(|item| cell(item, self.student_label(item))).collect(),
            solution.items().map(|item| cell(item, self.alignment.solution_label(item))).collect(),
        )
    }
}
