//! What all the rules of this crate share.

use pedalier_core::{Category, Label};

/// The catalogue entry of a rule. It has no example, since what is wrong depends on the grader.
pub(crate) const fn label(name: &'static str, title: &'static str, about: &'static str) -> Label {
    Label { name, title, category: Category::Instructor, about, wrong: "", repaired: "" }
}
