//! Parses Python for pedalier and explains syntax errors to beginners.
