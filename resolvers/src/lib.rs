//! Chooses which of a report's feedback to show, and renders it for each frontend.

mod fcfs;

pub use fcfs::Fcfs;
