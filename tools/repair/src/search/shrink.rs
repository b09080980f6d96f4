//! Drops every change that a passing candidate can do without.

use std::cmp::Reverse;

use indexmap::IndexMap;
use pedalier_core::GraderError;

use crate::text::{Change, Outline, Step};

/// With at most this many changes left, every two of them are also dropped together.
const FEW: usize = 7;

/// A set of changes, by their places in a list.
type Group = Vec<usize>;

/// The fewest of `changes` whose result is still good.
pub(super) fn shrink(
    program: &Outline,
    mut changes: Vec<Change>,
    mut is_good: impl FnMut(&str) -> Result<bool, GraderError>,
) -> Result<Vec<Change>, GraderError> {
    loop {
        let mut is_kept = vec![true; changes.len()];
        for group in groups(program, &changes) {
            let rest: Vec<bool> =
                (0..changes.len()).map(|index| is_kept[index] && !group.contains(&index)).collect();
            if rest != is_kept
                && rest.contains(&true)
                && is_good(&apply(program, &changes, |index| rest[index]))?
            {
                is_kept = rest;
            }
        }
        if !is_kept.contains(&false) {
            return Ok(changes);
        }
        changes = changes
            .into_iter()
            .zip(is_kept)
            .filter_map(|(change, is_kept)| is_kept.then_some(change))
            .collect();
    }
}

pub(super) fn apply(program: &Outline, changes: &[Change], is_kept: impl Fn(usize) -> bool) -> String {
    let kept = changes.iter().enumerate().filter(|(index, _)| is_kept(*index));
    program.apply(kept.flat_map(|(_, change)| &change.steps))
}

/// What changes can have in common, so that they may only be dropped together.
#[derive(PartialEq, Eq, Hash)]
enum Bond<'a> {
    /// They are in the statement with this first row, or on that row alone.
    Statement(usize),
    Row(usize),
    /// They are next to each other, with no row that is left as it was in between.
    Run(usize),
    /// They write or take away the same code.
    Code(&'a str),
    /// They take rows away. A student's extra lines are often harmless.
    Removal,
}

/// The sets of changes that are worth dropping, the costliest first.
pub(super) fn groups(program: &Outline, changes: &[Change]) -> Vec<Group> {
    let mut bonds: IndexMap<Bond<'_>, Group> = IndexMap::new();
    let (mut run, mut last_row) = (0, 0);
    for (index, step) in
        changes.iter().enumerate().filter_map(|(index, change)| Some((index, change.steps.first()?)))
    {
        let row = program.row_of(step);
        run += usize::from(row > last_row + 1);
        last_row = row;
        let (id, block, code) = match step {
            Step::Insert { id, block, code, .. } => (*id, block.clone(), code.as_str()),
            Step::Splice { text, .. } => (row, program.headers(row).collect(), text.as_str()),
            _ => (row, program.headers(row).collect(), program.code(row)),
        };
        let statements = block.into_iter().chain([id]).map(Bond::Statement);
        let removal = matches!(step, Step::Remove(_)).then_some(Bond::Removal);
        for bond in statements.chain([Bond::Row(id), Bond::Run(run), Bond::Code(code)]).chain(removal) {
            bonds.entry(bond).or_default().push(index);
        }
    }
    let mut groups: Vec<Group> = bonds.into_values().collect();
    // Halves, quarters and so on make short work of a long list.
    let all = Group::from_iter(0..changes.len());
    let lengths = std::iter::successors(Some(all.len() / 2), |length| Some(length / 2));
    for length in lengths.take_while(|length| *length > FEW).chain([1]) {
        groups.extend(all.chunks(length).map(<[usize]>::to_vec));
    }
    if changes.len() <= FEW {
        groups
            .extend((0..changes.len()).flat_map(|second| (0..second).map(move |first| vec![first, second])));
    }
    groups.sort_by_cached_key(|group| {
        (Reverse(group.iter().map(|index| changes[*index].cost).sum::<usize>()), group.clone())
    });
    groups.dedup();
    groups
}
