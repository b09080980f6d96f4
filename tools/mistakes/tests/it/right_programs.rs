//! Right programs that come close to a mistake. Lines of `# ---` separate them.

use crate::{check, shown};

#[test]
fn right_programs_are_left_alone() {
    let accused: Vec<_> = (include_str!("right_programs.txt").split("# ---\n"))
        .map(|code| (shown(&check(code)).join(" "), code))
        .filter(|(labels, _)| !labels.is_empty())
        .collect();
    assert!(accused.is_empty(), "{accused:#?}");
}
