//! The limits of the search. All are counts, so that every machine finds the same repair.

/// The most statements in a program that is searched. A longer one gets no repair.
pub const MAX_STATEMENTS: usize = 500;

/// The most syntax nodes in a program that is searched. A larger one gets no repair.
pub const MAX_PROGRAM_NODES: usize = 5_000;

/// The default `budget`: about how many short candidates are run for each function that fails.
/// A longer or slower candidate counts as several.
pub const DEFAULT_BUDGET: u32 = 1_000;

/// The most lines that a solution may run in one test. One that needs more is not used.
pub const MAX_STEPS: u64 = 2_000_000;

/// The most inputs that are derived from the tests of one function, to catch special-casing.
pub const MAX_PROBES: usize = 64;
