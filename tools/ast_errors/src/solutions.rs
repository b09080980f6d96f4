//! An exercise's solutions, prepared once, and the search for the closest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pedalier_core::{Context, File, GraderError};
use pedalier_source::{Field, code_of};
use rustc_hash::FxHashSet;

use crate::bounds::{Probe, Sketch};
use crate::{Diff, Shape};

/// The most solutions, beyond those asked for, whose edit distance is worked out in one search.
/// They are those with the least lower bounds.
pub const MAX_RIVALS: usize = 8;

/// One right answer, or one function of it.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Its path, or "solution 1" and so on if it was given as code.
    pub name: String,
    /// Its shape, which holds its syntax tree.
    pub shape: Arc<Shape>,
    sketch: Sketch,
}

/// The solutions of an exercise. Of those that are the same after normalising, the first is kept.
///
/// ```
/// use pedalier_ast_errors::{Shape, Solutions};
///
/// let mut solutions = Solutions::default();
/// solutions.add("first", Shape::parse("n = 2\nprint(n)")?);
/// solutions.add("renamed", Shape::parse("two = 2\nprint(two)")?);
/// solutions.add("short", Shape::parse("print(2)")?);
/// assert_eq!(solutions.all().len(), 2);
///
/// let student = Shape::parse("print(3)")?;
/// assert_eq!(solutions.closest(&student, 1)[0].0.name, "short");
/// # Ok::<(), pedalier_core::GraderError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Solutions {
    all: Vec<Solution>,
    fingerprints: FxHashSet<u64>,
}

impl Solutions {
    /// Reads files and folders of `.py` files, relative to the grader, and adds the solutions that
    /// are given as code. It is an error if one does not parse, or if there are none.
    pub fn load(context: &Context, paths: &[PathBuf], code: &[String]) -> Result<Solutions, GraderError> {
        let mut solutions = Solutions::default();
        for path in paths {
            let path = context.path(path);
            for file in files_in(&path).map_err(|error| unreadable(&path, error))? {
                let name = file.display().to_string();
                let bytes = fs::read(&file).map_err(|error| unreadable(&file, error))?;
                let file = File::from_bytes(&name, &bytes);
                let not_text = || GraderError::new("this is not text").fix("save it as UTF-8").within(&name);
                solutions.add_code(file.name(), &code_of(&file).ok_or_else(not_text)?)?;
            }
        }
        for (index, code) in code.iter().enumerate() {
            solutions.add_code(&format!("solution {}", index + 1), code)?;
        }
        if solutions.all.is_empty() {
            return Err(
                GraderError::new("there are no solutions").fix("name a `.py` file, or a folder that has one")
            );
        }
        Ok(solutions)
    }

    fn add_code(&mut self, name: &str, code: &str) -> Result<(), GraderError> {
        let shape = Shape::parse(code).and_then(|shape| match shape.size() {
            1 => Err(GraderError::new("this solution does nothing")),
            _ => Ok(shape),
        });
        self.add(name, shape.map_err(|error| error.fix("mend this solution, or leave it out").within(name))?);
        Ok(())
    }

    /// Adds a solution, unless one like it is already here.
    pub fn add(&mut self, name: &str, shape: Shape) {
        if self.fingerprints.insert(shape.exact().nodes[0]) {
            self.all.push(Solution {
                name: name.to_owned(),
                sketch: Sketch::of(&shape),
                shape: Arc::new(shape),
            });
        }
    }

    /// The distinct solutions, in the order that they were added.
    pub fn all(&self) -> &[Solution] {
        &self.all
    }

    /// The distinct versions of one top-level function, to compare with a
    /// [`Shape::of_function`]. They are prepared anew on each call, so keep them.
    pub fn functions(&self, name: &str) -> Solutions {
        let mut functions = Solutions::default();
        for solution in &self.all {
            let tree = solution.shape.tree();
            let defs =
                tree.root().list(Field::Body).filter(|def| def.kind().is_def() && def.name() == Some(name));
            if let Some(Ok(shape)) = defs.last().map(|def| Shape::of_function(tree.clone(), def.id())) {
                functions.add(&solution.name, shape);
            }
        }
        functions
    }

    /// The solution to judge a program by: one that it is a harmless rewrite of, or else the closest.
    pub fn best<'s>(&'s self, student: &'s Shape) -> Option<(&'s Solution, Diff<'s>)> {
        let compare = |solution: &'s Solution| (solution, Diff::new(student, &solution.shape));
        if let [only] = &self.all[..] {
            return Some(compare(only));
        }
        let sketch = Sketch::of(student);
        let alike = self.all.iter().filter(|solution| solution.sketch.has_same_parts(&sketch));
        let equivalent = alike.map(compare).find(|(_, diff)| diff.faults().is_empty());
        equivalent.or_else(|| self.search(student, &sketch, 1).pop())
    }

    /// The `count` solutions at the least [`distance`](Diff::distance), the closest first. One too
    /// large for a distance is ranked by a lower bound. See [`MAX_RIVALS`].
    pub fn closest<'s>(&'s self, student: &'s Shape, count: usize) -> Vec<(&'s Solution, Diff<'s>)> {
        self.search(student, &Sketch::of(student), count)
    }

    /// Always works on the solution with the least bound, tightening it until it is the distance.
    fn search<'s>(
        &'s self,
        student: &'s Shape,
        sketch: &Sketch,
        count: usize,
    ) -> Vec<(&'s Solution, Diff<'s>)> {
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        enum Known {
            /// The distance itself, and where its comparison is kept.
            Distance(usize),
            Bound,
            RoughBound,
        }
        let mut probe = Probe::of(sketch);
        let rough = |(index, solution): (usize, &Solution)| {
            Reverse((sketch.rough_bound(&solution.sketch), Known::RoughBound, index))
        };
        let mut queue: BinaryHeap<_> = self.all.iter().enumerate().map(rough).collect();
        let (mut compared, mut closest) = (Vec::new(), Vec::new());
        while closest.len() < count
            && let Some(Reverse((bound, known, index))) = queue.pop()
        {
            let solution = &self.all[index];
            match known {
                Known::RoughBound | Known::Bound if compared.len() >= count.saturating_add(MAX_RIVALS) => {}
                Known::RoughBound => {
                    queue.push(Reverse((bound.max(probe.bound(&solution.sketch)), Known::Bound, index)))
                }
                Known::Bound => {
                    let diff = Diff::new(student, &solution.shape);
                    queue.push(Reverse((
                        diff.distance().unwrap_or(bound),
                        Known::Distance(compared.len()),
                        index,
                    )));
                    compared.push(Some((solution, diff)));
                }
                Known::Distance(slot) => closest.extend(compared[slot].take()),
            }
        }
        closest
    }
}

/// The file itself, or the `.py` files of a folder in order of name.
fn files_in(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "py") && file.is_file());
    files.sort();
    Ok(files)
}

fn unreadable(path: &Path, error: std::io::Error) -> GraderError {
    GraderError::new(format!("cannot read the solution {}: {error}", path.display()))
        .fix("check the path; in a grader file it is relative to that file")
}
