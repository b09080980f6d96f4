//! Labels and subtrees are compared by 64-bit hashes, which are the same on every run.

use std::hash::BuildHasher;

use pedalier_source::{Literal, Node};
use rustc_hash::FxBuildHasher;

/// Folds `more` into `hash`. The order matters.
#[inline]
pub(crate) fn mix(hash: u64, more: u64) -> u64 {
    let mixed = (hash.rotate_left(23) ^ 0x243f_6a88_85a3_08d3).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ more;
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ (mixed >> 29)
}

pub(crate) fn of_text(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

pub(crate) fn of_literal(literal: Literal<'_>) -> u64 {
    let (kind, value) = match literal {
        Literal::None => (1, 0),
        Literal::Ellipsis => (2, 0),
        Literal::Bool(value) => (3, value.into()),
        Literal::Int(value) => (4, value as u64),
        Literal::BigInt(digits) => (5, of_text(digits)),
        Literal::Float(value) => (6, value.to_bits()),
        Literal::Imaginary(value) => (7, value.to_bits()),
        Literal::Str(text) => (8, of_text(text)),
        Literal::Bytes(bytes) => (9, of_text(bytes)),
    };
    mix(kind, value)
}

/// All that a node holds besides its children.
pub(crate) fn of_node(node: Node<'_>) -> u64 {
    let held = node.name().map(of_text).or_else(|| node.literal().map(of_literal));
    mix(node.kind() as u64, held.or(node.op().map(|op| op as u64 + 1)).unwrap_or(0))
}
