//! Messages for whoever runs the program.

use std::io::{self, Write};

/// Writes a line to standard error, which may be closed. It may quote a student, so control
/// characters are spelt out.
pub(crate) fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", pedalier_resolvers::harmless(&line.to_string()));
}
