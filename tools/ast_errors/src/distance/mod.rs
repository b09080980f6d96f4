//! Zhang and Shasha's tree edit distance, with the mapping behind it.
//!
//! Trees are in pre-order, so this is the mirror image of the usual algorithm: it follows each
//! node's last child. That suits programs, whose blocks come last.

use std::ops::Range;

use pedalier_source::Node;

use crate::hash;

/// The most pairs of nodes, in the parts of two trees that differ, for which the edit distance is
/// worked out. Each pair takes four bytes.
pub const MAX_NODE_PAIRS: usize = 16_000_000;

/// The most steps that one edit distance may take.
pub const MAX_DISTANCE_STEPS: u64 = 400_000_000;

/// A node of a tree in pre-order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cell {
    pub label: u64,
    pub size: u32,
    /// Among equally short scripts, one that relabels within a family is preferred.
    pub family: u8,
}

/// The fewest insertions, deletions and relabellings that turn one syntax tree into another, with
/// nothing normalised. `None` past [`MAX_NODE_PAIRS`] or [`MAX_DISTANCE_STEPS`].
///
/// ```
/// use pedalier_ast_errors::tree_distance;
/// use pedalier_source::Tree;
///
/// let (before, after) = (Tree::parse("y = x")?, Tree::parse("y = x + 1")?);
/// assert_eq!(tree_distance(before.root(), after.root()), Some(2));
/// # Ok::<(), pedalier_source::ParseError>(())
/// ```
pub fn tree_distance(from: Node<'_>, to: Node<'_>) -> Option<usize> {
    let cells = |root: Node<'_>| -> Vec<Cell> {
        let cell = |node: Node<'_>| Cell { label: hash::of_node(node), size: node.size() as u32, family: 0 };
        root.descendants().map(cell).collect()
    };
    distance(&cells(from), &cells(to))
}

pub(crate) fn distance(a: &[Cell], b: &[Cell]) -> Option<usize> {
    let (in_a, in_b) = differing(a, b);
    if in_a.is_empty() || in_b.is_empty() {
        return Some(in_a.len() + in_b.len());
    }
    Some(Tables::fill(&a[in_a], &b[in_b])?.forests[0].into())
}

/// For each node of `a`, the node of `b` that a shortest script turns it into.
pub(crate) fn mapping(a: &[Cell], b: &[Cell]) -> Option<Vec<Option<usize>>> {
    let (in_a, in_b) = differing(a, b);
    let mut mapping: Vec<_> = (0..in_a.start).map(Some).collect();
    mapping.resize(in_a.end, None);
    mapping.extend((in_b.end..b.len()).map(Some));
    if !in_a.is_empty() && !in_b.is_empty() {
        let mut tables = Tables::fill(&a[in_a.clone()], &b[in_b.clone()])?;
        tables.trace(|i, j| mapping[in_a.start + i] = Some(in_b.start + j));
    }
    Some(mapping)
}

/// The forests that are left once equal roots, and equal trees at either end, are set aside. Some
/// shortest script leaves all of those alone.
fn differing(a: &[Cell], b: &[Cell]) -> (Range<usize>, Range<usize>) {
    let (mut in_a, mut in_b) = (0..a.len(), 0..b.len());
    loop {
        let (roots_a, roots_b) = (trees(a, in_a.clone()), trees(b, in_b.clone()));
        let equal = |(x, y): &(&Range<usize>, &Range<usize>)| a[(*x).clone()] == b[(*y).clone()];
        let first = roots_a.iter().zip(&roots_b).take_while(equal).count();
        let last = roots_a[first..].iter().rev().zip(roots_b[first..].iter().rev()).take_while(equal).count();
        let nodes = |trees: &[Range<usize>]| trees.iter().map(Range::len).sum::<usize>();
        let (before, after) = (nodes(&roots_a[..first]), nodes(&roots_a[roots_a.len() - last..]));
        (in_a, in_b) = (in_a.start + before..in_a.end - after, in_b.start + before..in_b.end - after);
        let is_one_tree_each = roots_a.len() == first + last + 1 && roots_b.len() == roots_a.len();
        if !is_one_tree_each || a[in_a.start].label != b[in_b.start].label {
            return (in_a, in_b);
        }
        in_a.start += 1;
        in_b.start += 1;
    }
}

fn trees(cells: &[Cell], forest: Range<usize>) -> Vec<Range<usize>> {
    let at = |start: usize| (start < forest.end).then(|| subtree(cells, start));
    std::iter::successors(at(forest.start), |tree| at(tree.end)).collect()
}

fn subtree(cells: &[Cell], root: usize) -> Range<usize> {
    root..root + cells[root].size as usize
}

/// The subtrees that are not a last child, inner ones first, and then the whole forest. Leaves are
/// left out.
fn key_forests(cells: &[Cell]) -> Vec<Range<usize>> {
    let mut end_taken = vec![false; cells.len() + 1];
    end_taken[cells.len()] = true;
    let subtrees = (0..cells.len()).map(|root| subtree(cells, root));
    let keys = subtrees.filter(|tree| !std::mem::replace(&mut end_taken[tree.end], true) && tree.len() > 1);
    let mut forests: Vec<_> = std::iter::once(0..cells.len()).chain(keys).collect();
    forests.reverse();
    forests
}

struct Tables<'c> {
    a: &'c [Cell],
    b: &'c [Cell],
    /// The distance between each subtree of `a` and each of `b`.
    trees: Vec<u16>,
    /// The distance between each pair of tails of the two forests last compared.
    forests: Vec<u16>,
}

impl<'c> Tables<'c> {
    fn fill(a: &'c [Cell], b: &'c [Cell]) -> Option<Tables<'c>> {
        let (keys_a, keys_b) = (key_forests(a), key_forests(b));
        let steps = |keys: &[Range<usize>]| keys.iter().map(|key| key.len() as u64).sum::<u64>();
        if a.len() + b.len() >= u16::MAX.into()
            || a.len() * b.len() > MAX_NODE_PAIRS
            || steps(&keys_a) * steps(&keys_b) > MAX_DISTANCE_STEPS
        {
            return None;
        }
        let (trees, forests) = (vec![0; a.len() * b.len()], vec![0; (a.len() + 1) * (b.len() + 1)]);
        let mut tables = Tables { a, b, trees, forests };
        from_leaves(a, b, |i, j, distance| tables.trees[i * b.len() + j] = distance);
        from_leaves(b, a, |j, i, distance| tables.trees[i * b.len() + j] = distance);
        for in_a in &keys_a {
            keys_b.iter().for_each(|in_b| tables.compare(in_a.clone(), in_b.clone()));
        }
        Some(tables)
    }

    fn compare(&mut self, in_a: Range<usize>, in_b: Range<usize>) {
        let (a, b) = (&self.a[in_a.clone()], &self.b[in_b.clone()]);
        let width = b.len() + 1;
        let last_row = &mut self.forests[a.len() * width..][..width];
        last_row.iter_mut().rev().zip(0..).for_each(|(cell, inserted)| *cell = inserted);
        for (i, x) in a.iter().enumerate().rev() {
            let (row, later) = self.forests[i * width..].split_at_mut(width);
            let (below, past_x) = (&later[..width], &later[(x.size as usize - 1) * width..][..width]);
            let trees = &mut self.trees[(in_a.start + i) * self.b.len() + in_b.start..][..b.len()];
            let x_is_last = i + x.size as usize == a.len();
            let mut best = (a.len() - i) as u16;
            row[b.len()] = best;
            for (j, y) in b.iter().enumerate().rev() {
                let past_y = j + y.size as usize;
                let dropped = best.min(below[j]) + 1;
                if x_is_last && past_y == b.len() {
                    best = dropped.min(below[j + 1] + u16::from(x.label != y.label));
                    trees[j] = best;
                } else {
                    best = dropped.min(trees[j] + past_x[past_y]);
                }
                row[j] = best;
            }
        }
    }

    /// Reports each pair of nodes that a shortest script keeps.
    fn trace(&mut self, mut keep: impl FnMut(usize, usize)) {
        let mut pending = vec![(0..self.a.len(), 0..self.b.len())];
        while let Some((in_a, in_b)) = pending.pop() {
            self.compare(in_a.clone(), in_b.clone());
            let at = |i: usize, j: usize| self.forests[(i - in_a.start) * (in_b.len() + 1) + j - in_b.start];
            let (mut i, mut j) = (in_a.start, in_b.start);
            while i < in_a.end && j < in_b.end {
                let (x, y) = (subtree(self.a, i), subtree(self.b, j));
                let both_last = x.end == in_a.end && y.end == in_b.end;
                let if_kept = match both_last {
                    true => at(i + 1, j + 1) + u16::from(self.a[i].label != self.b[j].label),
                    false => at(x.end, y.end) + self.trees[i * self.b.len() + j],
                };
                let is_natural = if_kept == at(i, j) && self.a[i].family == self.b[j].family;
                if !is_natural && at(i + 1, j) + 1 == at(i, j) {
                    i += 1;
                } else if !is_natural && at(i, j + 1) + 1 == at(i, j) {
                    j += 1;
                } else if both_last {
                    keep(i, j);
                    (i, j) = (i + 1, j + 1);
                } else {
                    (i, j) = (x.end, y.end);
                    pending.push((x, y));
                }
            }
        }
    }
}

/// Reports the distance from each leaf of `a` to each subtree of `b`, which needs no table.
fn from_leaves(a: &[Cell], b: &[Cell], mut report: impl FnMut(usize, usize, u16)) {
    for (i, leaf) in a.iter().enumerate().filter(|(_, cell)| cell.size == 1) {
        let mut next_equal = usize::MAX;
        for (j, y) in b.iter().enumerate().rev() {
            if y.label == leaf.label {
                next_equal = j;
            }
            report(i, j, y.size as u16 - u16::from(next_equal < j + y.size as usize));
        }
    }
}

#[cfg(test)]
mod tests;
