//! Runs and tests student code on a confined CPython.
