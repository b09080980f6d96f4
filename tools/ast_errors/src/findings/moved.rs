//! Statements that are there, but in the wrong block or order.

use super::{Cause, Fault, Finder, function_name, is_start, target_name};
use crate::align::Alignment;
use crate::shape::{Item, Sort, Statement};

/// A block, named by the solution's statement that holds it. `None` is the top level.
type Home = Option<(usize, Sort)>;

/// A statement of the student's that is not where its partner is.
#[derive(Clone, Copy)]
pub(crate) struct Move<'s> {
    pub written: Statement<'s>,
    pub wanted: Statement<'s>,
    in_right_block: bool,
}

/// The blocks around a statement, from the inside out, each with the statement that holds it.
fn blocks(statement: Statement<'_>) -> impl Iterator<Item = (Statement<'_>, Sort)> {
    statement.ancestors().zip(std::iter::once(statement).chain(statement.ancestors()).map(Statement::block))
}

/// Whether a block is an `else` that could as well follow its `if`, whose body never gets that far.
fn is_needless_else((owner, block): &(Statement<'_>, Sort)) -> bool {
    owner.is(Sort::If)
        && *block == Sort::Else
        && owner.children(Sort::Body).last().is_some_and(Statement::exits)
}

/// The innermost blocks around two paired statements that both programs have.
fn homes(
    alignment: &Alignment<'_>,
    written: Statement<'_>,
    wanted: Statement<'_>,
    lenient: bool,
) -> (Home, Home) {
    let counts = |block: &(Statement<'_>, Sort)| !(lenient && is_needless_else(block));
    let mine = blocks(written).filter(counts).find_map(|(owner, block)| {
        let other = if block == Sort::Body { Sort::Else } else { Sort::Body };
        Some((alignment.wanted(owner)?.index(), if alignment.is_crossed(owner) { other } else { block }))
    });
    let theirs = blocks(wanted).filter(counts).find(|(owner, _)| alignment.written(*owner).is_some());
    (mine, theirs.map(|(owner, block)| (owner.index(), block)))
}

/// Every statement whose place changes what the program does.
pub(crate) fn misplaced<'s>(alignment: &Alignment<'s>) -> Vec<Move<'s>> {
    let (mut moves, mut at_home) = (Vec::new(), Vec::with_capacity(alignment.student.statements().len()));
    for (written, wanted) in alignment.pairs() {
        let lenient = homes(alignment, written, wanted, true);
        match if lenient.0 == lenient.1 { lenient } else { homes(alignment, written, wanted, false) } {
            (mine, theirs) if mine == theirs => at_home.push((mine, written, wanted)),
            _ => moves.push(Move { written, wanted, in_right_block: false }),
        }
    }
    if !at_home.is_sorted_by_key(|(_, _, wanted)| wanted.index()) {
        at_home.sort_by_key(|(home, written, _)| (*home, written.index()));
        for block in at_home.chunk_by(|a, b| a.0 == b.0) {
            let pairs: Vec<_> = block
                .iter()
                .map(|&(_, written, wanted)| Move { written, wanted, in_right_block: true })
                .collect();
            moves.extend(out_of_order(&pairs));
        }
    }
    moves.sort_by_key(|one| one.written.index());
    moves
}

/// The least code in one block that has to move for the rest to be in order.
fn out_of_order<'s>(block: &[Move<'s>]) -> Vec<Move<'s>> {
    let mut chains: Vec<(usize, Option<usize>)> = Vec::with_capacity(block.len());
    for (i, one) in block.iter().enumerate() {
        let before =
            (0..i).filter(|j| block[*j].wanted.index() < one.wanted.index()).max_by_key(|j| chains[*j].0);
        chains.push((one.written.range().len() + before.map_or(0, |j| chains[j].0), before));
    }
    let mut stays = vec![false; block.len()];
    let end = (0..block.len()).max_by_key(|i| chains[*i].0);
    std::iter::successors(end, |i| chains[*i].1).for_each(|i| stays[i] = true);
    let matters = |one: &Move<'s>| {
        let crosses = |other: &&Move<'s>| {
            (other.written.index() < one.written.index()) != (other.wanted.index() < one.wanted.index())
        };
        block
            .iter()
            .filter(crosses)
            .any(|other| !commute(one.written, other.written) || !commute(one.wanted, other.wanted))
    };
    block.iter().zip(stays).filter(|(one, stays)| !stays && matters(one)).map(|(one, _)| *one).collect()
}

/// Whether two statements of one program do the same in either order.
fn commute(a: Statement<'_>, b: Statement<'_>) -> bool {
    a.is_import() && b.is_import()
        || is_defined_apart(a, b) && is_defined_apart(b, a)
        || is_stored_apart(a, b) && is_stored_apart(b, a)
        || can_pass(a, b)
        || can_pass(b, a)
}

/// Whether it is a function or class that does not need `other` until one of them is used.
fn is_defined_apart(definition: Statement<'_>, other: Statement<'_>) -> bool {
    let is_unrelated = |part: Statement<'_>| part.head().all(|item| item.role() != other.item().role());
    let mut members = definition.inside().filter(|inner| inner.parent() == Some(definition));
    match definition.sort() {
        Sort::Function => is_unrelated(definition),
        Sort::Class => {
            is_unrelated(definition) && members.all(|member| only_reads(member) && is_unrelated(member))
        }
        _ => false,
    }
}

/// Whether it only sets an attribute, of which `other` knows nothing.
fn is_stored_apart(store: Statement<'_>, other: Statement<'_>) -> bool {
    only_reads(store)
        && !may_be_caught(store)
        && store.assigned_attribute().is_some_and(|set| other.head().all(|part| part.label() != set.label()))
}

/// Whether it only sets a variable, to a value that is the same on either side of `other`.
fn can_pass(store: Statement<'_>, other: Statement<'_>) -> bool {
    let is_pure = |one: Statement<'_>| one.assigned().is_some() && only_reads(one);
    let may_leave = || std::iter::once(other).chain(other.inside()).any(Statement::exits);
    let calls_own_code =
        || other.item().descendants().any(|part| part.is(Sort::Call) && part.own_role().is_some());
    let mut shared = store.head().filter_map(Item::role).filter(|role| other.item().mentions(*role));
    is_pure(store)
        && !calls_own_code()
        && !may_be_caught(store)
        && (!may_leave() || store.sets_constant() && store.enclosing_loop().is_none())
        && shared
            .all(|role| is_pure(other) && store.assigned() != Some(role) && other.assigned() != Some(role))
}

/// Whether a statement's head calls nothing that could have an effect.
fn only_reads(statement: Statement<'_>) -> bool {
    statement.head().all(|part| !part.is(Sort::Call) || part.calls("len"))
}

fn may_be_caught(statement: Statement<'_>) -> bool {
    statement.ancestors().any(|outer| outer.is(Sort::Compound))
}

impl<'s> Finder<'_, 's> {
    pub(super) fn moved(&mut self) {
        let mut reported: Vec<(Cause, Option<Statement<'s>>)> = Vec::new();
        for one in misplaced(self.alignment) {
            if self.explained[one.written.index()] {
                continue;
            }
            let fault = self.move_fault(one);
            let group = (
                fault.cause,
                one.written
                    .ancestors()
                    .take_while(|outer| outer.is(Sort::If))
                    .last()
                    .or(one.written.parent()),
            );
            if !reported.contains(&group) {
                reported.push(group);
                self.add(fault);
            }
        }
    }

    fn move_fault(&self, Move { written, wanted, in_right_block }: Move<'s>) -> Fault<'s> {
        let alignment = self.alignment;
        let fault = |cause| Fault::at(cause, written).named(target_name(written));
        let has_left =
            |outer: &Statement<'s>| alignment.written(*outer).is_some_and(|mine| !mine.contains(written));
        let has_entered =
            |outer: &Statement<'s>| alignment.wanted(*outer).is_some_and(|theirs| !theirs.contains(wanted));
        let left = |sort| wanted.ancestors().filter(has_left).any(|outer| outer.is(sort));
        let entered = |sort| written.ancestors().filter(has_entered).any(|outer| outer.is(sort));
        let repeats =
            |outer: Statement<'s>| written.loops().any(|mine| alignment.wanted(mine) == Some(outer));

        if left(Sort::Function) || entered(Sort::Function) {
            fault(Cause::WrongSideOfFunction)
        } else if wanted.loops().any(|outer| alignment.written(outer).is_some() && !repeats(outer)) {
            fault(Cause::MovedOut)
        } else if let Some(outer) = written.loops().find(has_entered) {
            match written.sort() {
                Sort::Return => fault(Cause::ReturnInLoop).named(function_name(written)),
                _ if is_start(wanted) && self.resets(written, outer) => fault(Cause::ResetInLoop),
                _ => fault(Cause::MovedIn),
            }
        } else if in_right_block
            || ![written, wanted].iter().any(|one| one.ancestors().any(|outer| outer.is(Sort::If)))
        {
            match written.sort() {
                _ if written.enclosing_loop().is_some() => fault(Cause::StepsOutOfOrder),
                _ if is_start(wanted) => fault(Cause::MisplacedStart),
                _ => fault(Cause::OutOfOrder),
            }
        } else {
            match (left(Sort::If), entered(Sort::If)) {
                (true, false) if wanted.source().is_elif() => fault(Cause::OverlappingBranches),
                (true, false) if written.parent().is_none_or(|outer| !outer.is(Sort::If)) => {
                    fault(Cause::OutsideBranch)
                }
                (false, true) if wanted.parent().is_none_or(|outer| !outer.is(Sort::If)) => {
                    fault(Cause::InsideBranch)
                }
                _ => fault(Cause::WrongBranch),
            }
        }
    }
}
