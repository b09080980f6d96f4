//! Feedback for beginners on their Python code.
