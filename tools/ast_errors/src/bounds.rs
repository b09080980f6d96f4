//! Cheap lower bounds on the edit distance, so that most solutions need no comparing.

use pedalier_source::Op;

use crate::shape::{Item, Shape, Sort};

/// What is needed of a shape to bound its distance from another.
#[derive(Clone, Debug)]
pub(crate) struct Sketch {
    /// How many labels fall in each bucket. Every harmless rewrite leaves it unchanged.
    counts: [u8; 64],
    /// A byte of each label, in pre-order.
    letters: Vec<u8>,
}

impl Sketch {
    pub fn of(shape: &Shape) -> Sketch {
        let letter = |item: Item<'_>| (item.label_with(|role| shape.blind_identity(role)) >> 56) as u8;
        let letters: Vec<u8> = shape.items().map(letter).collect();
        let mut counts = [0u8; 64];
        let mut skipped = 0..0;
        for item in shape.items().filter(|item| !item.is(Sort::Else) && item.op() != Some(Op::Not)) {
            if skipped.contains(&item.index()) {
                continue;
            }
            if item.calls("range") {
                skipped = item.range();
            }
            let bucket = if item.is(Sort::Compare) { 0 } else { letters[item.index()] as usize % 64 };
            counts[bucket] = counts[bucket].saturating_add(1);
        }
        Sketch { counts, letters }
    }

    /// Whether the two may be harmless rewrites of each other.
    pub fn has_same_parts(&self, other: &Sketch) -> bool {
        self.counts == other.counts
    }
}

/// One program's letters, laid out for Myers's bit-parallel string edit distance.
pub(crate) struct Pattern {
    length: usize,
    /// For each run of 64 letters, where in it each letter occurs.
    places: Vec<[u64; 256]>,
    /// For each run, the places where the distance goes up and down from one letter to the next.
    slopes: Vec<(u64, u64)>,
}

impl Pattern {
    pub fn of(sketch: &Sketch) -> Pattern {
        let mut places = vec![[0; 256]; sketch.letters.len().div_ceil(64)];
        for (index, letter) in sketch.letters.iter().enumerate() {
            places[index / 64][*letter as usize] |= 1 << (index % 64);
        }
        Pattern { length: sketch.letters.len(), slopes: vec![(0, 0); places.len()], places }
    }

    /// A bound from the two sizes alone.
    pub fn rough_bound(&self, other: &Sketch) -> usize {
        self.length.abs_diff(other.letters.len())
    }

    /// The edit distance between the two strings of letters. An edit to a tree is at most one edit
    /// to its pre-order, so the trees are no closer than this.
    pub fn bound(&mut self, other: &Sketch) -> usize {
        self.slopes.fill((!0, 0));
        for letter in &other.letters {
            let (mut carry_up, mut carry_down) = (1, 0);
            for (places, (up, down)) in self.places.iter().zip(&mut self.slopes) {
                let equal = places[*letter as usize] | carry_down;
                let level = ((equal & *up).wrapping_add(*up) ^ *up) | equal | *down;
                let (rises, falls) = (*down | !(level | *up), level & *up);
                let (shifted_rises, shifted_falls) = (rises << 1 | carry_up, falls << 1 | carry_down);
                (carry_up, carry_down) = (rises >> 63, falls >> 63);
                (*up, *down) = (shifted_falls | !(level | shifted_rises), shifted_rises & level);
            }
        }
        self.slopes.iter().enumerate().fold(other.letters.len(), |distance, (run, (up, down))| {
            let used = u64::MAX >> (64 * (run + 1)).saturating_sub(self.length);
            distance + (up & used).count_ones() as usize - (down & used).count_ones() as usize
        })
    }
}
