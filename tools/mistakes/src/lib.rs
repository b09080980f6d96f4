//! A library of common beginner mistakes in Python.
