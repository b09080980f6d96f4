//! End to end, through the public API and the binary.

#![cfg(feature = "cli")]

mod authoring;
mod class;
mod diff;
mod docs;
mod exports;
mod grader_files;
mod inputs;
mod matching;
mod repair;
mod support;
