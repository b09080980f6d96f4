//! Chooses pedalier's feedback and renders it for each frontend.
