//! Type inference and flow analysis of beginners' Python.
