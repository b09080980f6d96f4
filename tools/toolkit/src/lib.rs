//! Ready-made rules for pedalier graders.
