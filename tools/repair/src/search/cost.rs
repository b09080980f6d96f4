//! How large a repair is.

use pedalier_ast_errors::tree_distance;
use pedalier_source::Kind;

use crate::text::Outline;

/// The tree edit distance from the student's program. Code that a repair cuts off is as good as
/// deleted, so it costs a little more than deleting it would.
pub(super) fn cost(student: &Outline, candidate: &Outline) -> usize {
    let distance = tree_distance(student.tree.root(), candidate.tree.root());
    let cut_off = unreachable(candidate).saturating_sub(unreachable(student));
    distance.unwrap_or(student.tree.size() + candidate.tree.size()) + cut_off + cut_off.min(1)
}

/// How many nodes come after a statement that never lets its block go on.
fn unreachable(program: &Outline) -> usize {
    let (mut nodes, mut row) = (0, 0);
    let mut dead_from = vec![None; program.rows.len()];
    while row < program.rows.len() {
        if let Some(end) = dead_from[row] {
            nodes += (row..end)
                .filter(|row| program.kind(*row) != Some(Kind::Pass))
                .map(|row| program.size(row..row + 1))
                .sum::<usize>();
            row = end;
            continue;
        }
        let end = program.rows[row].parent.map_or(program.rows.len(), |header| program.rows[header].after);
        let next = program.statement(row).end;
        if next < end && !program.is_clause(row) && always_leaves(program, row) {
            dead_from[next] = Some(end);
        }
        row += 1;
    }
    nodes
}

fn always_leaves(program: &Outline, row: usize) -> bool {
    match program.kind(row) {
        Some(Kind::Return | Kind::Raise | Kind::Break | Kind::Continue) => true,
        Some(Kind::If) if !program.is_clause(row) => {
            let end = program.statement(row).end;
            let branches = || program.siblings_from(row).take_while(|branch| *branch < end);
            let leaves =
                |branch: usize| program.siblings_from(branch + 1).any(|inner| always_leaves(program, inner));
            branches().any(|branch| program.kind(branch).is_none()) && branches().all(leaves)
        }
        _ => false,
    }
}
