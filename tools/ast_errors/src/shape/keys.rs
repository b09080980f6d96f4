//! Hashes of a shape's subtrees and statements, under one naming of its variables.

use pedalier_source::Op;

use super::{Item, Shape, Sort};
use crate::hash::mix;

/// What a statement is compared by.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Key {
    /// A hash of its own label.
    pub label: u64,
    /// A hash of its head.
    pub head: u64,
    /// A hash of all of it.
    pub whole: u64,
    /// A bit for each label in its head.
    pub head_bits: u128,
    /// A bit for each label in the statements that it holds.
    pub body_bits: u128,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Keys {
    /// Equal for subtrees that mean the same, whichever way round their operands are.
    pub nodes: Vec<u64>,
    pub statements: Vec<Key>,
}

impl Keys {
    pub fn of(shape: &Shape, identity: impl Fn(usize) -> u64 + Copy) -> Keys {
        let mut nodes = vec![0; shape.size()];
        for item in shape.items().rev() {
            let label = item.label_with(identity);
            nodes[item.index()] = unordered(item, &nodes).unwrap_or_else(|| {
                item.children().fold(label, |hash, child| mix(hash, nodes[child.index()]))
            });
        }
        let mut statements = vec![Key::default(); shape.statements().len()];
        for statement in shape.statements().rev() {
            let item = statement.item();
            let key = &mut statements[statement.index()];
            (key.label, key.whole) = (item.label_with(identity), nodes[item.index()]);
            key.head = match item.sort().has_block() {
                true => {
                    statement.head_children().fold(key.label, |hash, child| mix(hash, nodes[child.index()]))
                }
                false => key.whole,
            };
            key.head_bits =
                statement.head().fold(0, |bits, item| bits | 1 << (item.label_with(identity) >> 57));
            let all_bits = key.head_bits | key.body_bits;
            if let Some(parent) = statement.parent() {
                statements[parent.index()].body_bits |= all_bits;
            }
        }
        Keys { nodes, statements }
    }
}

/// The hash of a product or a comparison that can be written either way round.
fn unordered(item: Item<'_>, nodes: &[u64]) -> Option<u64> {
    let op = item.op()?;
    let mirrored = if item.is(Sort::Compare) { op.mirrored()? } else { (op == Op::Mult).then_some(op)? };
    let (left, right) = item.operands().map(|(left, right)| (nodes[left.index()], nodes[right.index()]))?;
    let (op, left, right) = (op, left, right).min((mirrored, right, left));
    Some(mix(mix(op as u64, left), right))
}
