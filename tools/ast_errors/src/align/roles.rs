//! Pairs variables by the part that they play, whatever their names and order.

use std::cmp::Reverse;

use super::Pairing;
use crate::shape::{Item, Shape, Sort, Statement};

/// How many of the variables in a solution's statement are tried for one of the student's.
const REACH: usize = 8;

/// What a pair of statements says for two variables in the same place in both.
fn weight(written: Statement<'_>, wanted: Statement<'_>, is_same: bool) -> u32 {
    match written.sort() {
        Sort::Function if is_same => 12,
        // Starting values look alike, so their order says little.
        _ if written.sets_constant() && wanted.sets_constant() => 2 + u32::from(is_same),
        _ if is_same => 8,
        _ => 4,
    }
}

fn mentions(statement: Statement<'_>) -> impl Iterator<Item = Item<'_>> + Clone {
    statement.head().filter(|item| item.role().is_some())
}

/// For each of the student's roles, the solution's role that it most often stands in for.
pub(super) fn by_votes(student: &Shape, solution: &Shape, pairing: &Pairing) -> Vec<Option<usize>> {
    // A name that the student never sets may be a variable whose parameter or first value is missing.
    let may_vary = |role: usize| {
        let role = &student.roles[role];
        !role.is_free || solution.roles.iter().all(|other| other.identity != role.identity)
    };
    let mut votes = Vec::with_capacity(student.size() / 2);
    for written in student.statements() {
        let Some(wanted) = pairing.wanted[written.index()].map(|index| solution.statement(index)) else {
            continue;
        };
        let is_same =
            student.blind.statements[written.index()].head == solution.blind.statements[wanted.index()].head;
        let weight = weight(written, wanted, is_same);
        side_by_side(written, wanted, |mine, theirs| {
            if let Some(roles) = mine.role().zip(theirs.own_role()).filter(|(mine, _)| may_vary(*mine)) {
                votes.push((roles, written.index(), weight));
            }
        });
        // Such a name can also have turned its operation round, so it may stand for any neighbour.
        let variables = |statement| mentions(statement).filter(|item| item.is(Sort::Var)).take(REACH);
        for unset in variables(written)
            .filter(|item| item.own_role().is_none())
            .filter_map(Item::role)
            .filter(|role| may_vary(*role))
        {
            votes.extend(
                variables(wanted)
                    .filter_map(Item::own_role)
                    .map(|theirs| ((unset, theirs), written.index(), 1)),
            );
        }
    }
    votes.sort_unstable();
    votes.dedup();
    let total = |same: &[((usize, usize), usize, u32)]| {
        let (mine, theirs) = same[0].0;
        let spelled_alike = student.role_name(mine) == solution.role_name(theirs);
        let weight = same.iter().map(|vote| vote.2).sum::<u32>() + u32::from(spelled_alike);
        (student.roles[mine].is_free, Reverse(weight), mine, theirs)
    };
    let mut totals: Vec<_> = votes.chunk_by(|a, b| a.0 == b.0).map(total).collect();
    totals.sort_unstable();

    let (mut roles, mut taken) = (vec![None; student.roles.len()], vec![false; solution.roles.len()]);
    for (_, _, mine, theirs) in totals {
        if roles[mine].is_none() && !std::mem::replace(&mut taken[theirs], true) {
            roles[mine] = Some(theirs);
        }
    }
    // Calls may have the right name even though the definition has not.
    for def in solution.statements().filter(|one| one.is(Sort::Function) && one.parent().is_none()) {
        let is_called = |role: &usize| {
            student.roles[*role].is_free && def.source().name() == Some(student.role_name(*role))
        };
        if let Some(mine) = (0..roles.len()).find(is_called) {
            roles[mine] = def.item().role();
        }
    }
    roles
}

/// Reports the variables that hold the same place in two statements.
fn side_by_side<'s>(
    written: Statement<'s>,
    wanted: Statement<'s>,
    mut report: impl FnMut(Item<'s>, Item<'s>),
) {
    let all: Vec<_> = mentions(wanted).collect();
    let same_count = mentions(written).count() == all.len();
    let outer = |item: Item<'_>| item.parent().filter(|_| !item.is_statement()).map(Item::sort);
    let mut rest = all.iter().copied();
    for mine in mentions(written) {
        let fits =
            |theirs: &Item<'_>| theirs.sort() == mine.sort() && (same_count || outer(*theirs) == outer(mine));
        let mut ahead = rest.clone();
        let found = ahead.by_ref().take(if same_count { 1 } else { REACH }).find(fits);
        if found.is_some() || same_count {
            rest = ahead;
        }
        found.into_iter().for_each(|theirs| report(mine, theirs));
    }
}
