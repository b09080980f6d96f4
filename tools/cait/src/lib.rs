//! Finds code patterns in Python syntax trees.
