//! Diagnoses a Python program by its difference from the closest solution.
