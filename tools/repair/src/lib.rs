//! Finds the smallest change that makes a student's program pass.
